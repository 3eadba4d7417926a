//! Conversions between scalars of up to 64 bits.

use super::ints::wrapping;
use super::{Computed, Fault, Format, PROMISE, floats};
use crate::interpreter::Element;
use crate::ir::{Float, Int};

/// Sign-extends or truncates.
pub fn signed(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    wrapping(f, f.signed(a) as u64, || f.signed(a).into(), || a.into())
}

/// Zero-extends or truncates.
pub fn unsigned(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    if f.has(PROMISE) && f.signed(a) < 0 { Err(Fault::Poison) } else { Ok(f.wrap(a)) }
}

fn to_float(f: &Format, value: i128) -> Computed {
    Ok(match f.to {
        // Through a double, a larger integer would be rounded twice.
        Element::Float(kind) if value.unsigned_abs() >> 53 != 0 => {
            Float::from_int(kind, &Int::from_big(128, value.into()), true).bits() as u64
        }
        to => to.round(value as i64 as f64),
    })
}

pub fn signed_to_float(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    to_float(f, f.signed(a).into())
}

pub fn unsigned_to_float(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    if f.has(PROMISE) && f.signed(a) < 0 { Err(Fault::Poison) } else { to_float(f, a.into()) }
}

/// Poison if the whole number does not fit.
pub fn whole_to_signed(f: &Format, whole: f64) -> Computed {
    let end = (1u64 << (f.to.width() - 1)) as f64;
    if (-end..end).contains(&whole) { Ok(f.wrap(whole as i64 as u64)) } else { Err(Fault::Poison) }
}

pub fn float_to_signed(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    whole_to_signed(f, libm::trunc(f.from.to_f64(a)))
}

pub fn float_to_unsigned(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    let (value, end) = (f.from.to_f64(a), (1u128 << f.to.width()) as f64);
    if value > -1.0 && value < end { Ok(value as u64) } else { Err(Fault::Poison) }
}

/// The mode is arith's rounding mode. A directed one gives the nearest float or the one beside it.
pub fn float(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    const DOWNWARD: u8 = 1;
    const UPWARD: u8 = 2;
    const TOWARD_ZERO: u8 = 3;
    let nearest = floats::binary(f, a, a, |x, _| x)?;
    if f.mode == 0 {
        return Ok(nearest);
    }
    let (exact, found) = (f.from.to_f64(a), f.to.to_f64(nearest));
    if found == exact || found.is_nan() {
        return Ok(nearest);
    }
    let [inner, outer] =
        if found.abs() > exact.abs() { [nearest.wrapping_sub(1), nearest] } else { [nearest, nearest + 1] };
    let goes_out = match f.mode {
        DOWNWARD => exact < 0.0,
        UPWARD => exact > 0.0,
        TOWARD_ZERO => false,
        _ => nearest == outer || exact - f.to.to_f64(inner) == f.to.to_f64(outer) - exact,
    };
    Ok(f.wrap(if goes_out { outer } else { inner }))
}
