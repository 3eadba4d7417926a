//! Prints floats as MLIR does: six digits if they read back, else all digits, else the bits.

use crate::ir::{Float, FloatKind, FloatValue};
use num_bigint::BigUint;
use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};

/// `digits`, which end in no zero, times ten to the `exponent`.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// LLVM first cuts off digits by an estimate, and only then rounds half up. Its last digit
    /// can differ from the nearest one, and ours must be the same.
    fn new(significand: u128, exponent: i32, precision: usize) -> Self {
        if significand == 0 {
            return Self { digits: "0".into(), exponent: 0 };
        }
        let zeros = significand.trailing_zeros();
        let (mut value, twos) = (BigUint::from(significand >> zeros), exponent + zeros as i32);
        value = if twos >= 0 { value << twos } else { value * BigUint::from(5u8).pow(twos.unsigned_abs()) };
        let cut = value.bits().saturating_sub((precision as u64 * 196).div_ceil(59)) * 59 / 196;
        let mut digits = (value / BigUint::from(10u8).pow(cut as u32)).to_string().into_bytes();
        let mut magnitude = twos.min(0) + cut as i32 + digits.len() as i32;
        let rounds_up = digits.get(precision).is_some_and(|&digit| digit >= b'5');
        digits.truncate(precision);
        while digits.pop_if(|digit| *digit == if rounds_up { b'9' } else { b'0' }).is_some() {}
        match digits.last_mut() {
            Some(last) => *last += u8::from(rounds_up),
            None => (digits, magnitude) = (vec![b'1'], magnitude + 1),
        }
        Self { exponent: magnitude - digits.len() as i32, digits: digits.into_iter().map(char::from).collect() }
    }

    fn leading_exponent(&self) -> i32 {
        self.exponent + self.digits.len() as i32 - 1
    }

    fn six_places(&self) -> String {
        format!("{}.{:0<6}e{:+03}", &self.digits[..1], &self.digits[1..], self.leading_exponent())
    }

    /// `None` for a whole number that would have no decimal point.
    fn natural(&self, precision: usize) -> Option<String> {
        let (digits, leading) = (&self.digits, self.leading_exponent());
        if self.exponent > 3 || (self.exponent >= 0 && leading >= precision as i32) || leading < -3 {
            return Some(format!("{}.{:0<1}E{leading:+}", &digits[..1], &digits[1..]));
        }
        match usize::try_from(leading + 1) {
            _ if self.exponent >= 0 => None,
            Ok(point @ 1..) => Some(format!("{}.{}", &digits[..point], &digits[point..])),
            _ => Some(format!("0.{}{digits}", "0".repeat((-leading - 1) as usize))),
        }
    }
}

fn read_bits(kind: FloatKind, text: &str) -> Option<u128> {
    match kind {
        FloatKind::F32 => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        FloatKind::F80 => text.parse().ok().map(X87DoubleExtended::to_bits),
        FloatKind::F128 => text.parse().ok().map(Quad::to_bits),
        _ => text.parse().ok().map(|value| Float::from_f64(kind, value).bits()),
    }
}

fn magnitude_in_decimal(float: Float) -> Option<String> {
    let FloatValue::Finite { significand, exponent } = float.value() else { return None };
    let short = Decimal::new(significand, exponent, 6).six_places();
    if read_bits(float.kind(), &short) == Some(float.abs().bits()) {
        return Some(short);
    }
    let precision = 2 + float.kind().precision() as usize * 59 / 196;
    Decimal::new(significand, exponent, precision).natural(precision)
}

pub fn write_float(out: &mut String, float: Float) {
    match magnitude_in_decimal(float) {
        Some(magnitude) => out.extend([if float.is_negative() { "-" } else { "" }, &magnitude]),
        None => out.push_str(&format!("0x{:X}", float.bits())),
    }
}
