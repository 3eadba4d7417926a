//! The types of numbers, and what their bits mean.
//!
//! A scalar is a `u64`: an integer zero-extended, a float in its own format. Every NaN that arithmetic makes has the
//! same bits, since hosts differ in theirs.

use super::{Outcome, cannot_run};
use crate::dialects::llvm::types::is_pointer;
use crate::dialects::quant::Storage;
use crate::ir::{Float, FloatKind, Type, TypeKind};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// From 1 to 64 bits. `unsigned` says only how the bits read as a number.
    Int {
        width: u8,
        unsigned: bool,
    },
    /// Of at most 64 bits.
    Float(FloatKind),
    Complex(FloatKind),
}

const QUIET_NAN: u64 = 0x7FF8 << 48;

impl Element {
    pub const BOOL: Self = Self::Int { width: 1, unsigned: true };
    pub const I32: Self = Self::Int { width: 32, unsigned: false };
    pub const I64: Self = Self::Int { width: 64, unsigned: false };
    pub const F32: Self = Self::Float(FloatKind::F32);
    pub const F64: Self = Self::Float(FloatKind::F64);

    /// Of the type or its elements. An index and a pointer are 64 bits, and a quantized number is its storage.
    pub fn of(ty: Type) -> Outcome<Self> {
        let ty = ty.element_or_self();
        let narrow = |part: Type| part.float_kind().filter(|kind| kind.width() <= 64);
        let element = match ty.kind() {
            TypeKind::Int { width: 1, .. } => Some(Self::BOOL),
            TypeKind::Int { width: width @ 2..=64, .. } => {
                Some(Self::Int { width: *width as u8, unsigned: ty.is_unsigned_int() })
            }
            TypeKind::Index => Some(Self::I64),
            TypeKind::Float(_) => narrow(ty).map(Self::Float),
            TypeKind::Complex(part) => narrow(*part).map(Self::Complex),
            _ if is_pointer(ty) => Some(Self::I64),
            _ => Storage::of(ty).map(|storage| Self::Int { width: storage.width as u8, unsigned: !storage.is_signed }),
        };
        element.ok_or_else(|| cannot_run(format_args!("works on {ty}, which the interpreter cannot hold")))
    }

    /// The real part of a complex number; anything else itself.
    pub fn part(self) -> Self {
        if let Self::Complex(kind) = self { Self::Float(kind) } else { self }
    }

    pub fn parts(self) -> usize {
        if let Self::Complex(_) = self { 2 } else { 1 }
    }

    /// The bits of one part.
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            Self::Int { width, .. } => width.into(),
            Self::Float(kind) | Self::Complex(kind) => kind.width(),
        }
    }

    /// The room of a whole element in memory.
    pub fn bytes(self) -> usize {
        self.width().div_ceil(8).next_power_of_two() as usize * self.parts()
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Int { unsigned: true, .. })
    }

    /// Whether the two differ at most in signedness.
    pub fn is_like(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Int { width: a, .. }, Self::Int { width: b, .. }) if a == b)
    }

    #[inline]
    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.width();
        (bits << unused) as i64 >> unused
    }

    #[inline]
    pub fn to_i64(self, bits: u64) -> i64 {
        if self.is_unsigned() { bits as i64 } else { self.signed(bits) }
    }

    #[inline]
    pub fn wrap(self, value: i64) -> u64 {
        value as u64 & u64::MAX >> (64 - self.width())
    }

    #[inline]
    pub fn to_f64(self, bits: u64) -> f64 {
        match self {
            Self::Int { unsigned: true, .. } => bits as f64,
            Self::Int { .. } => self.signed(bits) as f64,
            Self::Float(kind) | Self::Complex(kind) => match kind {
                FloatKind::F32 => f32::from_bits(bits as u32).into(),
                FloatKind::F64 => f64::from_bits(bits),
                FloatKind::BF16 => f32::from_bits((bits as u32) << 16).into(),
                _ => Float::from_bits(kind, bits.into()).to_f64(),
            },
        }
    }

    /// The nearest float, ties to even; or the integer towards zero, saturated.
    #[inline]
    pub fn round(self, value: f64) -> u64 {
        match self {
            Self::Int { unsigned: true, .. } => (value as u64).min(self.wrap(-1)),
            Self::Int { width, .. } => {
                let most = i64::MAX >> (64 - width);
                self.wrap((value as i64).clamp(!most, most))
            }
            Self::Float(kind) | Self::Complex(kind) => match kind {
                _ if value.is_nan() => Float::from_f64(kind, f64::from_bits(QUIET_NAN)).bits() as u64,
                FloatKind::F32 => (value as f32).to_bits().into(),
                FloatKind::F64 => value.to_bits(),
                _ => Float::from_f64(kind, value).bits() as u64,
            },
        }
    }

    /// A float gets the fewest digits that tell it from its neighbours, in `f32` if it is narrower.
    pub fn show(self, bits: u64) -> String {
        match self.part() {
            Self::Int { unsigned: true, .. } => bits.to_string(),
            Self::Int { .. } => self.signed(bits).to_string(),
            _ if self.to_f64(bits).is_nan() => "nan".into(),
            Self::F64 => format!("{:?}", self.to_f64(bits)),
            _ => format!("{:?}", self.to_f64(bits) as f32),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Int { width: width @ 2.., unsigned: true } => write!(f, "ui{width}"),
            Self::Int { width, .. } => write!(f, "i{width}"),
            Self::Float(kind) => f.write_str(kind.name()),
            Self::Complex(kind) => write!(f, "complex<{}>", kind.name()),
        }
    }
}
