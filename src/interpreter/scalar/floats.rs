//! Floats of up to 64 bits.
//!
//! Each function is computed on doubles and rounded once more. A double has over twice the precision of any narrower
//! format, so for `+ - * /` and the square root that is the correctly rounded result. The rest come from the same libm
//! as in the folders, which gives the same bits on every platform.

use super::{Computed, Fault, Format, NO_INFINITIES, NO_NANS};
use crate::interpreter::Element;

/// Poison if a number breaks a promise of the op's fast-math flags. The other flags only permit other results.
#[inline(always)]
fn check(f: &Format, numbers: impl Fn() -> [f64; 3]) -> Result<(), Fault> {
    let breaks = |x: &f64| f.has(NO_NANS) && x.is_nan() || f.has(NO_INFINITIES) && x.is_infinite();
    if f.has(NO_NANS | NO_INFINITIES) && numbers().iter().any(breaks) { Err(Fault::Poison) } else { Ok(()) }
}

#[inline(always)]
pub fn binary(f: &Format, a: u64, b: u64, function: impl Fn(f64, f64) -> f64) -> Computed {
    let (x, y) = (f.from.to_f64(a), f.from.to_f64(b));
    let bits = f.to.round(function(x, y));
    check(f, || [x, y, f.to.to_f64(bits)])?;
    Ok(bits)
}

pub fn unary(f: &Format, a: u64, function: fn(f64) -> f64) -> Computed {
    binary(f, a, a, |x, _| function(x))
}

pub fn add(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| x + y)
}

pub fn sub(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| x - y)
}

pub fn mul(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| x * y)
}

pub fn div(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| x / y)
}

/// For numbers, with -0 less than +0.
fn ordered(x: f64, y: f64) -> [f64; 2] {
    if x < y || x == y && x.is_sign_negative() { [x, y] } else { [y, x] }
}

pub fn maximum(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| if x.is_nan() || y.is_nan() { f64::NAN } else { ordered(x, y)[1] })
}

pub fn minimum(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| if x.is_nan() || y.is_nan() { f64::NAN } else { ordered(x, y)[0] })
}

pub fn max_number(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| if x.is_nan() || y.is_nan() { x.max(y) } else { ordered(x, y)[1] })
}

pub fn min_number(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    binary(f, a, b, |x, y| if x.is_nan() || y.is_nan() { x.min(y) } else { ordered(x, y)[0] })
}

/// Changes only the sign, so that a NaN keeps its payload.
pub fn neg(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    check(f, || [f.from.to_f64(a); 3])?;
    let Element::Float(kind) = f.from else { return Err(Fault::Poison) };
    Ok(crate::ir::Float::from_bits(kind, a.into()).neg().bits() as u64)
}

pub fn copy_sign(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    check(f, || [a, b, b].map(|bits| f.from.to_f64(bits)))?;
    if (a ^ b) >> (f.width() - 1) == 0 { Ok(a) } else { neg(f, a, a, a) }
}

pub fn abs(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    copy_sign(f, a, 0, 0)
}

pub fn fused_multiply_add(f: &Format, a: u64, b: u64, c: u64) -> Computed {
    let z = f.from.to_f64(c);
    check(f, || [z; 3])?;
    binary(f, a, b, |x, y| {
        if f.from == Element::F64 {
            return libm::fma(x, y, z);
        }
        // The product is exact. An inexact sum is moved to its odd neighbour, which makes the second rounding harmless.
        let (product, sum) = (x * y, x * y + z);
        let error = (product - (sum - (sum - product))) + (z - (sum - product));
        match sum.to_bits() & 1 {
            0 if error > 0.0 => sum.next_up(),
            0 if error < 0.0 => sum.next_down(),
            _ => sum,
        }
    })
}

/// The mode is the width of the exponent.
pub fn with_integer(f: &Format, a: u64, b: u64, function: fn(f64, i64) -> f64) -> Computed {
    let integer = Element::Int { width: f.mode, unsigned: false }.signed(b);
    binary(f, a, a, |x, _| function(x, integer))
}

/// The mode is the predicate, as arith and LLVM number them.
pub fn compare(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    // For each predicate, whether it holds for less, equal, greater and unordered, from the lowest bit up.
    const HOLDS: [u8; 16] = [0, 2, 4, 6, 1, 3, 5, 7, 10, 12, 14, 9, 11, 13, 8, 15];
    let (x, y) = (f.from.to_f64(a), f.from.to_f64(b));
    check(f, || [x, y, y])?;
    let relation = x.partial_cmp(&y).map_or(3, |ordering| ordering as i8 + 1);
    Ok((HOLDS[f.mode as usize & 15] >> relation & 1).into())
}

pub fn is_normal(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    let Element::Float(kind) = f.from else { return Err(Fault::Poison) };
    let exponent_field = (a & f.from.wrap(-1) >> 1) >> (kind.precision() - 1);
    Ok((f.from.to_f64(a).is_finite() && exponent_field != 0).into())
}
