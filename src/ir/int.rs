//! Two's complement integers of any width. Operands of one operation have one width.

use super::Type;
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, Signed, ToPrimitive, Zero};
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    signed: Magnitude,
}

/// The value read as signed. It is `Small` whenever it fits, so equal values are equal bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Magnitude {
    Small(i64),
    Big(Box<BigInt>),
}

impl Int {
    /// `value`, sign-extended or wrapped to the width.
    pub fn new(width: u32, value: i64) -> Self {
        let value = match width {
            0 => 0,
            1..64 => value << (64 - width) >> (64 - width),
            _ => value,
        };
        Self { width, signed: Magnitude::Small(value) }
    }

    /// `value`, zero-extended or wrapped to the width.
    pub fn from_u64(width: u32, value: u64) -> Self {
        if width <= 64 { Self::new(width, value as i64) } else { Self::from_big(width, value.into()) }
    }

    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    /// `value`, wrapped to the width.
    pub fn from_big(width: u32, mut value: BigInt) -> Self {
        if value.bits() >= u64::from(width) {
            let modulus = BigInt::one() << width;
            value &= &modulus - 1;
            if width > 0 && value.bit(u64::from(width) - 1) {
                value -= modulus;
            }
        }
        Self { width, signed: value.to_i64().map_or_else(|| Magnitude::Big(Box::new(value)), Magnitude::Small) }
    }

    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        if bytes.len() > 8 {
            return Self::from_big(width, BigInt::from_bytes_le(Sign::Plus, bytes));
        }
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        Self::from_u64(width, u64::from_le_bytes(word))
    }

    /// Appends the fewest whole bytes that hold the width.
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.width.div_ceil(8) as usize;
        match self.to_u64() {
            Some(value) => out.extend_from_slice(&value.to_le_bytes()),
            None => out.extend(self.to_unsigned().to_bytes_le()),
        }
        out.resize(end, 0);
    }

    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    pub fn all_ones(width: u32) -> Self {
        Self::new(width, -1)
    }

    pub fn signed_min(width: u32) -> Self {
        Self::new(width, 1).shl(width.saturating_sub(1))
    }

    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.signed {
            Magnitude::Small(value) => Some(value),
            Magnitude::Big(_) => None,
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match &self.signed {
            Magnitude::Small(value @ 0..) => Some(*value as u64),
            Magnitude::Small(value) => (self.width <= 64).then(|| *value as u64 & (u64::MAX >> (64 - self.width))),
            Magnitude::Big(value) => value.to_u64(),
        }
    }

    /// The value as `ty` reads it, if it fits: signed, unless the type is unsigned or `i1`.
    pub fn to_i64_as(&self, ty: Type) -> Option<i64> {
        if ty.is_unsigned_int() || ty.is_i1() { self.to_u64()?.try_into().ok() } else { self.to_i64() }
    }

    pub fn to_signed(&self) -> BigInt {
        match &self.signed {
            Magnitude::Small(value) => BigInt::from(*value),
            Magnitude::Big(value) => BigInt::clone(value),
        }
    }

    pub fn to_unsigned(&self) -> BigUint {
        let signed = self.to_signed();
        if signed.is_negative() { signed + (BigInt::one() << self.width) } else { signed }.into_parts().1
    }

    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.width == 0 || self.to_i64() == Some(-1)
    }

    pub fn is_negative(&self) -> bool {
        match &self.signed {
            Magnitude::Small(value) => *value < 0,
            Magnitude::Big(value) => value.is_negative(),
        }
    }

    pub fn is_signed_min(&self) -> bool {
        *self == Self::signed_min(self.width)
    }

    pub fn is_signed_max(&self) -> bool {
        *self == Self::signed_max(self.width)
    }

    /// Applies an operation to the signed values, and wraps.
    fn combine(&self, other: &Self, small: fn(i64, i64) -> i64, big: fn(BigInt, BigInt) -> BigInt) -> Self {
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) if self.width <= 64 => Self::new(self.width, small(a, b)),
            _ => Self::from_big(self.width, big(self.to_signed(), other.to_signed())),
        }
    }

    fn combine_unsigned(&self, other: &Self, small: fn(u64, u64) -> u64, big: fn(BigUint, BigUint) -> BigUint) -> Self {
        match (self.to_u64(), other.to_u64()) {
            (Some(a), Some(b)) if self.width <= 64 => Self::from_u64(self.width, small(a, b)),
            _ => Self::from_big(self.width, big(self.to_unsigned(), other.to_unsigned()).into()),
        }
    }

    pub fn add(&self, other: &Self) -> Self {
        self.combine(other, i64::wrapping_add, |a, b| a + b)
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.combine(other, i64::wrapping_sub, |a, b| a - b)
    }

    pub fn mul(&self, other: &Self) -> Self {
        self.combine(other, i64::wrapping_mul, |a, b| a * b)
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    pub fn xor(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    pub fn not(&self) -> Self {
        self.xor(&Self::all_ones(self.width))
    }

    pub fn neg(&self) -> Self {
        Self::zero(self.width).sub(self)
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// Rounds towards zero. `None` if the divisor is zero or the quotient overflows.
    pub fn signed_div(&self, other: &Self) -> Option<Self> {
        let is_undefined = other.is_zero() || (other.is_all_ones() && self.is_signed_min());
        (!is_undefined).then(|| self.combine(other, i64::wrapping_div, |a, b| a / b))
    }

    /// Has the sign of `self`. `None` if the divisor is zero.
    pub fn signed_rem(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.combine(other, i64::wrapping_rem, |a, b| a % b))
    }

    pub fn signed_div_floor(&self, other: &Self) -> Option<Self> {
        let rounded_up = !self.signed_rem(other)?.is_zero() && self.is_negative() != other.is_negative();
        Some(self.signed_div(other)?.sub(&Self::new(self.width, rounded_up.into())))
    }

    pub fn signed_div_ceil(&self, other: &Self) -> Option<Self> {
        let rounded_down = !self.signed_rem(other)?.is_zero() && self.is_negative() == other.is_negative();
        Some(self.signed_div(other)?.add(&Self::new(self.width, rounded_down.into())))
    }

    pub fn unsigned_div(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.combine_unsigned(other, |a, b| a / b, |a, b| a / b))
    }

    pub fn unsigned_rem(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.combine_unsigned(other, |a, b| a % b, |a, b| a % b))
    }

    pub fn unsigned_div_ceil(&self, other: &Self) -> Option<Self> {
        let rounded_down = !self.unsigned_rem(other)?.is_zero();
        Some(self.unsigned_div(other)?.add(&Self::new(self.width, rounded_down.into())))
    }

    pub fn shl(&self, amount: u32) -> Self {
        match self.to_i64() {
            _ if amount >= self.width => Self::zero(self.width),
            Some(value) if self.width <= 64 => Self::new(self.width, value << amount),
            _ => Self::from_big(self.width, self.to_signed() << amount),
        }
    }

    /// Shifts zeros in.
    pub fn lshr(&self, amount: u32) -> Self {
        match self.to_u64() {
            Some(value) => Self::from_u64(self.width, value.checked_shr(amount).unwrap_or(0)),
            None => Self::from_big(self.width, (self.to_unsigned() >> amount).into()),
        }
    }

    /// Shifts copies of the sign in.
    pub fn ashr(&self, amount: u32) -> Self {
        match self.to_i64() {
            Some(value) => Self::new(self.width, value >> amount.min(63)),
            None => Self::from_big(self.width, self.to_signed() >> amount),
        }
    }

    /// Sign-extends or truncates.
    pub fn sext(&self, width: u32) -> Self {
        self.to_i64().map_or_else(|| Self::from_big(width, self.to_signed()), |value| Self::new(width, value))
    }

    /// Zero-extends or truncates.
    pub fn zext(&self, width: u32) -> Self {
        self.to_u64()
            .map_or_else(|| Self::from_big(width, self.to_unsigned().into()), |value| Self::from_u64(width, value))
    }

    pub fn signed_cmp(&self, other: &Self) -> Ordering {
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.to_signed().cmp(&other.to_signed()),
        }
    }

    pub fn unsigned_cmp(&self, other: &Self) -> Ordering {
        self.is_negative().cmp(&other.is_negative()).then_with(|| self.signed_cmp(other))
    }

    pub fn count_ones(&self) -> u32 {
        self.to_unsigned().count_ones() as u32
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width - self.to_unsigned().bits() as u32
    }

    pub fn trailing_zeros(&self) -> u32 {
        let value = self.to_signed();
        if value.is_zero() { self.width } else { value.trailing_zeros().unwrap_or(0) as u32 }
    }
}
