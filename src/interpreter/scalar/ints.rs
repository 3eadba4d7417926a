//! Integers of up to 64 bits. A test holds these to `ir::Int`, which the folders and wider integers use.

use super::{Computed, Fault, Format, NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, PROMISE};

#[inline(always)]
fn unless(is_poison: bool, bits: u64) -> Computed {
    if is_poison { Err(Fault::Poison) } else { Ok(bits) }
}

/// The wrapped result, unless it differs from a true one that the op's flags promise.
#[inline(always)]
pub fn wrapping(f: &Format, result: u64, signed: impl Fn() -> i128, unsigned: impl Fn() -> i128) -> Computed {
    let bits = f.wrap(result);
    if f.flags == 0 {
        return Ok(bits);
    }
    let breaks_signed = f.has(NO_SIGNED_WRAP) && signed() != f.to.signed(bits).into();
    unless(breaks_signed || f.has(NO_UNSIGNED_WRAP) && unsigned() != bits.into(), bits)
}

pub fn add(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    wrapping(f, a.wrapping_add(b), || f.signed(a) as i128 + f.signed(b) as i128, || a as i128 + b as i128)
}

pub fn sub(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    wrapping(f, a.wrapping_sub(b), || f.signed(a) as i128 - f.signed(b) as i128, || a as i128 - b as i128)
}

pub fn mul(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    let unsigned = || (a as i128).wrapping_mul(b as i128);
    wrapping(f, a.wrapping_mul(b), || f.signed(a) as i128 * f.signed(b) as i128, unsigned)
}

pub fn and(_: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(a & b)
}

pub fn or(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    unless(f.has(PROMISE) && a & b != 0, a | b)
}

pub fn xor(_: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(a ^ b)
}

pub fn shl(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    unless(b >= f.width().into(), 0)?;
    wrapping(f, a << b, || (f.signed(a) as i128) << b, || (a as i128) << b)
}

pub fn shr_unsigned(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    unless(b >= f.width().into(), 0)?;
    unless(f.has(PROMISE) && a >> b << b != a, a >> b)
}

pub fn shr_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    shr_unsigned(f, a, b, 0)?;
    Ok(f.wrap((f.signed(a) >> b) as u64))
}

fn divide_unsigned(a: u64, b: u64) -> Result<(u64, u64), Fault> {
    a.checked_div(b).zip(a.checked_rem(b)).ok_or(Fault::ZeroDivisor)
}

/// The quotient towards zero, and its remainder.
fn divide_signed(f: &Format, a: u64, b: u64) -> Result<(i64, i64), Fault> {
    match f.signed(b) {
        0 => Err(Fault::ZeroDivisor),
        -1 if a == 1 << (f.width() - 1) => Err(Fault::DivisionOverflows),
        b => Ok((f.signed(a) / b, f.signed(a) % b)),
    }
}

pub fn div_unsigned(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    let (quotient, rest) = divide_unsigned(a, b)?;
    unless(f.has(PROMISE) && rest != 0, quotient)
}

pub fn rem_unsigned(_: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(divide_unsigned(a, b)?.1)
}

pub fn ceil_div_unsigned(_: &Format, a: u64, b: u64, _: u64) -> Computed {
    divide_unsigned(a, b).map(|(quotient, rest)| quotient + u64::from(rest != 0))
}

pub fn div_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    let (quotient, rest) = divide_signed(f, a, b)?;
    unless(f.has(PROMISE) && rest != 0, f.wrap(quotient as u64))
}

/// Like LLVM's, to which every lowering turns it, this is undefined where the quotient overflows.
pub fn rem_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(f.wrap(divide_signed(f, a, b)?.1 as u64))
}

pub fn ceil_div_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    let (quotient, rest) = divide_signed(f, a, b)?;
    Ok(f.wrap((quotient + i64::from(rest != 0 && (rest < 0) == (f.signed(b) < 0))) as u64))
}

pub fn floor_div_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    let (quotient, rest) = divide_signed(f, a, b)?;
    Ok(f.wrap((quotient - i64::from(rest != 0 && (rest < 0) != (f.signed(b) < 0))) as u64))
}

pub fn max_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(if f.signed(a) > f.signed(b) { a } else { b })
}

pub fn min_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(if f.signed(a) < f.signed(b) { a } else { b })
}

pub fn max_unsigned(_: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(a.max(b))
}

pub fn min_unsigned(_: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(a.min(b))
}

/// In the order in which arith, index and LLVM all number their predicates.
pub static COMPARISONS: [super::Scalar; 10] = [
    |_, a, b, _| Ok((a == b) as u64),
    |_, a, b, _| Ok((a != b) as u64),
    less_signed,
    |f, a, b, _| Ok((f.signed(a) <= f.signed(b)) as u64),
    |f, a, b, _| less_signed(f, b, a, 0),
    |f, a, b, _| Ok((f.signed(a) >= f.signed(b)) as u64),
    less_unsigned,
    |_, a, b, _| Ok((a <= b) as u64),
    |_, a, b, _| Ok((a > b) as u64),
    |_, a, b, _| Ok((a >= b) as u64),
];

pub fn less_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok((f.signed(a) < f.signed(b)) as u64)
}

pub fn less_unsigned(_: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok((a < b) as u64)
}

/// The nearest signed number of the result's width.
#[inline]
pub fn saturate_signed(f: &Format, value: i128) -> Computed {
    let most = (f.wrap(u64::MAX) >> 1) as i128;
    Ok(f.wrap(value.clamp(!most, most) as u64))
}

pub fn saturating_add_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    saturate_signed(f, f.signed(a) as i128 + f.signed(b) as i128)
}

pub fn saturating_add_unsigned(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(a.saturating_add(b).min(f.wrap(u64::MAX)))
}

pub fn mul_high_signed(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(f.wrap(((f.signed(a) as i128 * f.signed(b) as i128) >> f.width()) as u64))
}

pub fn mul_high_unsigned(f: &Format, a: u64, b: u64, _: u64) -> Computed {
    Ok(((a as u128 * b as u128) >> f.width()) as u64)
}

pub fn abs(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    unless(f.has(PROMISE) && a == 1 << (f.width() - 1), f.wrap(f.signed(a).unsigned_abs()))
}

pub fn leading_zeros(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    unless(f.has(PROMISE) && a == 0, f.wrap((a.leading_zeros() + f.width() - 64).into()))
}

pub fn trailing_zeros(f: &Format, a: u64, _: u64, _: u64) -> Computed {
    unless(f.has(PROMISE) && a == 0, f.wrap(a.trailing_zeros().min(f.width()).into()))
}

/// A negative power is one divided by the positive one, rounded towards zero.
pub fn power(f: &Format, base: u64, exponent: u64, _: u64) -> Computed {
    match (f.signed(base), f.signed(exponent)) {
        (0, ..0) => return Err(Fault::Poison),
        (base, ..0) if base.unsigned_abs() > 1 => return Ok(0),
        _ => {}
    }
    let square_and_multiply =
        |power: u64, bit: u32| power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 });
    Ok(f.wrap((0..f.width()).rev().fold(1, square_and_multiply)))
}

/// The upper half of `a` and `b` side by side, shifted left.
pub fn funnel_left(f: &Format, a: u64, b: u64, by: u64) -> Computed {
    Ok(f.wrap((((a as u128) << f.width() | b as u128) << (by % f.width() as u64) >> f.width()) as u64))
}

pub fn funnel_right(f: &Format, a: u64, b: u64, by: u64) -> Computed {
    Ok(f.wrap((((a as u128) << f.width() | b as u128) >> (by % f.width() as u64)) as u64))
}
