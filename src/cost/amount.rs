//! Sums of which some terms are unknown, and how they are worded.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// Exactly `known` or, if `is_partial`, at least that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount {
    pub known: u64,
    pub is_partial: bool,
}

impl Amount {
    pub const ZERO: Self = Self { known: 0, is_partial: false };
    pub const UNKNOWN: Self = Self { known: 0, is_partial: true };

    pub fn exact(self) -> Option<u64> {
        (!self.is_partial).then_some(self.known)
    }

    /// What is known of the larger of the two.
    pub fn larger(self, other: Self) -> Self {
        Self { known: self.known.max(other.known), is_partial: self.is_partial || other.is_partial }
    }

    /// Nothing, however often, is still nothing.
    pub fn times(self, other: Self) -> Self {
        if self == Self::ZERO || other == Self::ZERO {
            return Self::ZERO;
        }
        Self::saturated(self.known.checked_mul(other.known), self.is_partial || other.is_partial)
    }

    fn saturated(known: Option<u64>, is_partial: bool) -> Self {
        Self { known: known.unwrap_or(u64::MAX), is_partial: is_partial || known.is_none() }
    }

    /// Such as "1.25 G" or, with the unit `B`, "≥ 340 kB". The prefixes are powers of 1,000.
    pub fn worded(self, unit: &str) -> String {
        if self == Self::UNKNOWN {
            return "unknown".into();
        }
        let (mut number, mut prefix) = (self.known as f64, "");
        for larger in ["k", "M", "G", "T", "P", "E"] {
            if number >= 999.5 {
                (number, prefix) = (number / 1000.0, larger);
            }
        }
        let decimals = if prefix.is_empty() { 0 } else { usize::from(number < 99.95) + usize::from(number < 9.995) };
        let bound = if self.is_partial { "≥ " } else { "" };
        format!("{bound}{number:.decimals$} {prefix}{unit}").trim_end().into()
    }
}

impl From<u64> for Amount {
    fn from(known: u64) -> Self {
        Self { known, is_partial: false }
    }
}

impl From<Option<u64>> for Amount {
    fn from(known: Option<u64>) -> Self {
        known.map_or(Self::UNKNOWN, Self::from)
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::saturated(self.known.checked_add(other.known), self.is_partial || other.is_partial)
    }
}

impl Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

/// Arithmetic done, and memory read and written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work {
    pub flops: Amount,
    pub bytes: Amount,
}

impl Work {
    pub const UNKNOWN: Self = Self { flops: Amount::UNKNOWN, bytes: Amount::UNKNOWN };

    pub fn times(self, runs: Amount) -> Self {
        Self { flops: self.flops.times(runs), bytes: self.bytes.times(runs) }
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        *self = Self { flops: self.flops + other.flops, bytes: self.bytes + other.bytes };
    }
}
