//! Floats of every MLIR format, held as bits. Results never depend on the host's NaNs.

use super::Int;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    F32,
    F64,
    F16,
    BF16,
    TF32,
    F80,
    F128,
    F8E5M2,
    F8E4M3,
    F8E3M4,
    F8E4M3FN,
    F8E5M2FNUZ,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E8M0FNU,
    F6E2M3FN,
    F6E3M2FN,
    F4E2M1FN,
}

/// Which bit patterns are not numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Ieee,
    NanIsAllOnes,
    NanIsNegativeZero,
    None,
}

struct Format {
    kind: FloatKind,
    name: &'static str,
    exponent_bits: u32,
    /// Without the leading one, which only `f80` stores.
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

const fn format(
    kind: FloatKind,
    name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
) -> Format {
    Format { kind, name, exponent_bits, fraction_bits, bias, specials }
}

/// In the order of `FloatKind`.
static FORMATS: [Format; 18] = [
    format(FloatKind::F32, "f32", 8, 23, 127, Specials::Ieee),
    format(FloatKind::F64, "f64", 11, 52, 1023, Specials::Ieee),
    format(FloatKind::F16, "f16", 5, 10, 15, Specials::Ieee),
    format(FloatKind::BF16, "bf16", 8, 7, 127, Specials::Ieee),
    format(FloatKind::TF32, "tf32", 8, 10, 127, Specials::Ieee),
    format(FloatKind::F80, "f80", 15, 63, 16383, Specials::Ieee),
    format(FloatKind::F128, "f128", 15, 112, 16383, Specials::Ieee),
    format(FloatKind::F8E5M2, "f8E5M2", 5, 2, 15, Specials::Ieee),
    format(FloatKind::F8E4M3, "f8E4M3", 4, 3, 7, Specials::Ieee),
    format(FloatKind::F8E3M4, "f8E3M4", 3, 4, 3, Specials::Ieee),
    format(FloatKind::F8E4M3FN, "f8E4M3FN", 4, 3, 7, Specials::NanIsAllOnes),
    format(FloatKind::F8E5M2FNUZ, "f8E5M2FNUZ", 5, 2, 16, Specials::NanIsNegativeZero),
    format(FloatKind::F8E4M3FNUZ, "f8E4M3FNUZ", 4, 3, 8, Specials::NanIsNegativeZero),
    format(FloatKind::F8E4M3B11FNUZ, "f8E4M3B11FNUZ", 4, 3, 11, Specials::NanIsNegativeZero),
    format(FloatKind::F8E8M0FNU, "f8E8M0FNU", 8, 0, 127, Specials::NanIsAllOnes),
    format(FloatKind::F6E2M3FN, "f6E2M3FN", 2, 3, 1, Specials::None),
    format(FloatKind::F6E3M2FN, "f6E3M2FN", 3, 2, 3, Specials::None),
    format(FloatKind::F4E2M1FN, "f4E2M1FN", 2, 1, 1, Specials::None),
];

const fn low_bits(count: u32) -> u128 {
    if count >= 128 { u128::MAX } else { (1 << count) - 1 }
}

impl FloatKind {
    fn format(self) -> &'static Format {
        &FORMATS[self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        FORMATS.iter().find(|format| format.name == name).map(|format| format.kind)
    }

    pub fn name(self) -> &'static str {
        self.format().name
    }

    pub fn width(self) -> u32 {
        self.format().exponent_bits
            + self.format().fraction_bits
            + u32::from(self == Self::F80)
            + u32::from(!self.is_scale())
    }

    /// The bits of the significand, the leading one included.
    pub fn precision(self) -> u32 {
        self.format().fraction_bits + 1
    }

    /// The exponent of the largest number.
    pub fn max_exponent(self) -> i32 {
        (self.largest() >> self.format().fraction_bits) as i32 - self.format().bias
    }

    /// Whether `other` has at least this format's precision and range.
    pub fn fits_in(self, other: Self) -> bool {
        self.precision() <= other.precision()
            && self.max_exponent() <= other.max_exponent()
            && self.format().bias <= other.format().bias
    }

    /// A bare power of two: no sign, no zero and no subnormals.
    fn is_scale(self) -> bool {
        self == Self::F8E8M0FNU
    }

    fn sign_bit(self) -> u128 {
        if self.is_scale() { 0 } else { 1 << (self.width() - 1) }
    }

    /// The exponent and fraction fields of the largest number.
    fn largest(self) -> u128 {
        let format = self.format();
        let all_ones = low_bits(format.exponent_bits + format.fraction_bits);
        match format.specials {
            Specials::Ieee => all_ones - (1 << format.fraction_bits),
            Specials::NanIsAllOnes => all_ones - 1,
            Specials::NanIsNegativeZero | Specials::None => all_ones,
        }
    }
}

/// A float without its sign, whatever the format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatValue {
    /// `significand` times two to the `exponent`.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The payload is aligned to the top bit.
    Nan {
        payload: u128,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    kind: FloatKind,
    // Halves, because a `u128` would widen every attribute by its alignment.
    bits: [u64; 2],
}

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

impl Float {
    pub fn from_bits(kind: FloatKind, bits: u128) -> Self {
        let bits = bits & low_bits(kind.width());
        Self { kind, bits: [bits as u64, (bits >> 64) as u64] }
    }

    /// Rounds to the nearest, ties to even, as every conversion here does.
    pub fn from_f64(kind: FloatKind, value: f64) -> Self {
        Self::from_bits(FloatKind::F64, value.to_bits().into()).convert(kind)
    }

    pub fn from_int(kind: FloatKind, value: &Int, is_signed: bool) -> Self {
        let value = if is_signed { value.to_signed() } else { value.to_unsigned().into() };
        let excess = value.bits().saturating_sub(126);
        let is_inexact = value.trailing_zeros().is_some_and(|zeros| zeros < excess);
        let significand = (value.magnitude() >> excess).to_u128().unwrap_or(0) | u128::from(is_inexact);
        Self::compose(kind, value.is_negative(), FloatValue::Finite { significand, exponent: excess as i32 })
    }

    pub fn kind(self) -> FloatKind {
        self.kind
    }

    pub fn bits(self) -> u128 {
        u128::from(self.bits[1]) << 64 | u128::from(self.bits[0])
    }

    pub fn value(self) -> FloatValue {
        let format = self.kind.format();
        let fraction = self.bits() & low_bits(format.fraction_bits);
        let field = self.bits() >> (format.fraction_bits + u32::from(self.kind == FloatKind::F80))
            & low_bits(format.exponent_bits);
        if (field << format.fraction_bits | fraction) > self.kind.largest() {
            return match format.specials {
                Specials::Ieee if fraction == 0 => FloatValue::Infinite,
                Specials::Ieee => FloatValue::Nan { payload: fraction << (128 - format.fraction_bits) },
                _ => FloatValue::Nan { payload: 0 },
            };
        }
        if format.specials == Specials::NanIsNegativeZero && self.bits() == self.kind.sign_bit() {
            return FloatValue::Nan { payload: 0 };
        }
        let is_normal = field != 0 || self.kind.is_scale();
        let exponent = if is_normal { field as i32 } else { 1 } - format.bias - format.fraction_bits as i32;
        FloatValue::Finite { significand: fraction | u128::from(is_normal) << format.fraction_bits, exponent }
    }

    fn compose(kind: FloatKind, is_negative: bool, value: FloatValue) -> Self {
        let format = kind.format();
        let fields = match value {
            FloatValue::Finite { significand, exponent } => round(kind, significand, exponent),
            FloatValue::Nan { payload } if format.specials == Specials::Ieee => {
                kind.largest() + 1 + ((payload | 1 << 127) >> (128 - format.fraction_bits))
            }
            FloatValue::Nan { .. } if format.specials == Specials::None => 0,
            FloatValue::Infinite | FloatValue::Nan { .. } => kind.largest() + 1,
        };
        let sign = if is_negative { kind.sign_bit() } else { 0 };
        let bits = match format.specials {
            Specials::NanIsNegativeZero if fields > kind.largest() => kind.sign_bit(),
            Specials::NanIsNegativeZero if fields == 0 => 0,
            Specials::None => sign | fields.min(kind.largest()),
            _ if kind == FloatKind::F80 => {
                sign | fields >> 63 << 64 | u128::from(fields >> 63 != 0) << 63 | fields & low_bits(63)
            }
            _ => sign | fields,
        };
        Self::from_bits(kind, bits)
    }

    pub fn convert(self, kind: FloatKind) -> Self {
        if kind == self.kind { self } else { Self::compose(kind, self.is_negative(), self.value()) }
    }

    /// The same value in another format, if that loses nothing.
    pub fn convert_exactly(self, kind: FloatKind) -> Option<Self> {
        let converted = self.convert(kind);
        (converted.convert(self.kind) == self).then_some(converted)
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatKind::F64).bits[0])
    }

    /// Rounds towards zero. `None` if the result does not fit.
    pub fn to_int(self, width: u32, is_signed: bool) -> Option<Int> {
        let FloatValue::Finite { significand, exponent } = self.value() else { return None };
        let magnitude = BigInt::from(significand) << exponent.max(0) >> (-exponent).max(0);
        let value = if self.is_negative() { -magnitude } else { magnitude };
        let int = Int::from_big(width, value.clone());
        (value == if is_signed { int.to_signed() } else { int.to_unsigned().into() }).then_some(int)
    }

    /// Whether the sign bit is set, on zeros and NaNs too.
    pub fn is_negative(self) -> bool {
        self.bits() & self.kind.sign_bit() != 0
    }

    pub fn is_nan(self) -> bool {
        matches!(self.value(), FloatValue::Nan { .. })
    }

    pub fn is_infinite(self) -> bool {
        self.value() == FloatValue::Infinite
    }

    /// Of either sign.
    pub fn is_zero(self) -> bool {
        matches!(self.value(), FloatValue::Finite { significand: 0, .. })
    }

    pub fn is_one(self) -> bool {
        self == Self::from_f64(self.kind, 1.0)
    }

    pub fn neg(self) -> Self {
        let has_no_opposite =
            self.kind.format().specials == Specials::NanIsNegativeZero && (self.is_zero() || self.is_nan());
        if has_no_opposite { self } else { Self::from_bits(self.kind, self.bits() ^ self.kind.sign_bit()) }
    }

    pub fn abs(self) -> Self {
        if self.is_negative() { self.neg() } else { self }
    }

    /// Numeric order, unlike `==`, which compares bits. `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let rank = |float: Self| if float.is_negative() { -(float.abs().bits() as i128) } else { float.bits() as i128 };
        (!self.is_nan() && !other.is_nan()).then(|| rank(self).cmp(&rank(other)))
    }

    pub fn add(self, other: Self) -> Self {
        self.apply(Operation::Add, other)
    }

    pub fn sub(self, other: Self) -> Self {
        self.apply(Operation::Sub, other)
    }

    pub fn mul(self, other: Self) -> Self {
        self.apply(Operation::Mul, other)
    }

    pub fn div(self, other: Self) -> Self {
        self.apply(Operation::Div, other)
    }

    /// C's `fmod`.
    pub fn rem(self, other: Self) -> Self {
        self.apply(Operation::Rem, other)
    }

    fn apply(self, operation: Operation, other: Self) -> Self {
        if let Some(nan) = [self, other].into_iter().find(|operand| operand.is_nan()) {
            return Self::compose(self.kind, nan.is_negative(), nan.value());
        }
        let (a, b) = (self.bits(), other.bits());
        let result = match self.kind {
            FloatKind::F80 => Self::from_bits(
                self.kind,
                operation.apply(X87DoubleExtended::from_bits(a), X87DoubleExtended::from_bits(b)).to_bits(),
            ),
            FloatKind::F128 => {
                Self::from_bits(self.kind, operation.apply(Quad::from_bits(a), Quad::from_bits(b)).to_bits())
            }
            // A double has over twice the precision of any narrower format, so rounding twice is harmless.
            _ => Self::from_f64(self.kind, operation.apply_to_doubles(self.to_f64(), other.to_f64())),
        };
        if result.is_nan() { Self::compose(self.kind, false, FloatValue::Nan { payload: 0 }) } else { result }
    }
}

impl Operation {
    fn apply<F: rustc_apfloat::Float>(self, a: F, b: F) -> F {
        match self {
            Self::Add => (a + b).value,
            Self::Sub => (a - b).value,
            Self::Mul => (a * b).value,
            Self::Div => (a / b).value,
            Self::Rem => a.c_fmod(b).value,
        }
    }

    fn apply_to_doubles(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => libm::fmod(a, b),
        }
    }
}

/// The exponent and fraction fields nearest to a magnitude; one past the largest on overflow.
fn round(kind: FloatKind, significand: u128, exponent: i32) -> u128 {
    if significand == 0 {
        return 0;
    }
    let format = kind.format();
    let least_field = i32::from(!kind.is_scale());
    let field = (exponent + significand.ilog2() as i32 + format.bias).max(least_field);
    if field >> format.exponent_bits != 0 {
        return kind.largest() + 1;
    }
    let kept = match field - format.bias - format.fraction_bits as i32 - exponent {
        dropped @ ..=0 => significand << -dropped,
        dropped @ 1..128 => {
            let (kept, rest, half) =
                (significand >> dropped, significand & low_bits(dropped as u32), 1 << (dropped - 1));
            kept + u128::from(rest > half || (rest == half && kept & 1 == 1))
        }
        _ => 0,
    };
    // The leading one of `kept`, and any carry out of it, lands in the exponent field.
    let fields = ((field as u128) << format.fraction_bits) + kept;
    fields.saturating_sub(1 << format.fraction_bits).min(kind.largest() + 1)
}
