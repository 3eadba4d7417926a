//! Evaluates `math` ops on constants, with a libm that gives the same bits on every platform.

use super::views::*;
use crate::dialects::arith::elements::{Computed, evaluate, uniform};
use crate::ir::{Attr, Float, FloatKind, FloatValue, Fold, Int, Ir, Op, Reason};

static OUTSIDE_DOMAIN: Reason =
    Reason::new("outside-domain", "{0} is not evaluated for {1}, which is too far below zero or has its sign");
static UNUSUAL_FORMAT: Reason =
    Reason::new("unusual-format", "{0} is evaluated only for f32 and f64, and {1} is neither");
static ZERO_TO_NEGATIVE: Reason = Reason::new("zero-divisor", "{0} raises zero to the negative power {1}");

type Constants<'a> = &'a [Option<Attr>];

/// An `f32` is computed as a double and rounded, which is the nearest `f32` in all but the rarest cases.
fn in_doubles(model: Float, result: f64) -> Computed<Float> {
    if !matches!(model.kind(), FloatKind::F32 | FloatKind::F64) {
        return Err(&UNUSUAL_FORMAT);
    }
    // Hosts differ in the sign and payload of the NaN that they produce.
    const QUIET_NAN: u64 = 0x7FF8 << 48;
    Ok(match result.is_nan() {
        true if model.is_nan() => model.add(model),
        true => Float::from_f64(model.kind(), f64::from_bits(QUIET_NAN)),
        false => Float::from_f64(model.kind(), result),
    })
}

fn real_function(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name.strip_prefix("math.")? {
        "acos" => libm::acos,
        "acosh" => libm::acosh,
        "asin" => libm::asin,
        "asinh" => libm::asinh,
        "atan" => libm::atan,
        "atanh" => libm::atanh,
        "cos" => libm::cos,
        "cosh" => libm::cosh,
        "erf" => libm::erf,
        "erfc" => libm::erfc,
        "exp" => libm::exp,
        "exp2" => libm::exp2,
        "expm1" => libm::expm1,
        "log" => libm::log,
        "log10" => libm::log10,
        "log1p" => libm::log1p,
        "log2" => libm::log2,
        "round" => libm::round,
        "sin" => libm::sin,
        "sinh" => libm::sinh,
        "sqrt" => libm::sqrt,
        "tan" => libm::tan,
        "tanh" => libm::tanh,
        "trunc" => libm::trunc,
        _ => return None,
    })
}

pub fn function(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let name = ir.name(op);
    let Some(function) = constants[0].and_then(|_| real_function(name)) else { return Fold::NoMatch };
    evaluate(ir, op, constants, &|operands: &[Float]| {
        let is_outside = match name {
            Log::NAME | Log2::NAME | Log10::NAME | Sqrt::NAME => operands[0].is_negative(),
            Log1p::NAME => operands[0].to_f64() < -1.0,
            _ => false,
        };
        if is_outside { Err(&OUTSIDE_DOMAIN) } else { in_doubles(operands[0], function(operands[0].to_f64())) }
    })
}

/// Exact in every format.
pub fn rounding(ir: &Ir, op: Op, constants: Constants) -> Fold {
    evaluate(ir, op, constants, &|operands: &[Float]| {
        let float = operands[0];
        let FloatValue::Finite { significand, exponent: exponent @ ..0 } = float.value() else { return Ok(float) };
        let whole = significand.checked_shr(exponent.unsigned_abs()).unwrap_or(0);
        let fraction = significand - whole.checked_shl(exponent.unsigned_abs()).unwrap_or(0);
        let half = 1u128.checked_shl(exponent.unsigned_abs() - 1).unwrap_or(u128::MAX);
        let rounds_away = match ir.name(op) {
            RoundEven::NAME => fraction > half || (fraction == half && whole % 2 == 1),
            name => fraction != 0 && float.is_negative() == (name == Floor::NAME),
        };
        let magnitude = whole + u128::from(rounds_away);
        Ok(with_sign_of(Float::from_int(float.kind(), &Int::from_big(128, magnitude.into()), false), float))
    })
}

fn with_sign_of(float: Float, model: Float) -> Float {
    if float.is_negative() == model.is_negative() { float } else { float.neg() }
}

pub fn absf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    evaluate(ir, op, constants, &|operands: &[Float]| Ok(operands[0].abs()))
}

pub fn copysign(ir: &Ir, op: Op, constants: Constants) -> Fold {
    evaluate(ir, op, constants, &|operands| Ok(with_sign_of(operands[0], operands[1])))
}

pub fn atan2(ir: &Ir, op: Op, constants: Constants) -> Fold {
    evaluate(ir, op, constants, &|operands: &[Float]| {
        let (y, x) = (operands[0], operands[1]);
        in_doubles(y, if y.is_zero() && x.is_zero() { f64::NAN } else { libm::atan2(y.to_f64(), x.to_f64()) })
    })
}

pub fn powf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    evaluate(ir, op, constants, &|operands: &[Float]| {
        in_doubles(operands[0], libm::pow(operands[0].to_f64(), operands[1].to_f64()))
    })
}

pub fn ipowi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    evaluate(ir, op, constants, &|operands: &[Int]| {
        let (base, power) = (&operands[0], &operands[1]);
        let one = Int::new(base.width(), 1);
        if power.is_negative() && base.is_zero() {
            return Err(&ZERO_TO_NEGATIVE);
        }
        if power.is_negative() && base.abs() != one {
            return Ok(Int::zero(base.width()));
        }
        // Wrapping powers repeat, so the low bits of a negative power serve for a base of 1 or -1.
        let bits = if power.is_negative() { power.and(&one) } else { power.clone() }.to_unsigned();
        let step = |result: Int, bit| if bits.bit(bit) { result.mul(&result).mul(base) } else { result.mul(&result) };
        Ok((0..bits.bits()).rev().fold(one, step))
    })
}

pub fn bit_function(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let count: fn(&Int) -> u32 = match ir.name(op) {
        Ctlz::NAME => Int::leading_zeros,
        Cttz::NAME => Int::trailing_zeros,
        CtPop::NAME => Int::count_ones,
        _ => return evaluate(ir, op, constants, &|operands: &[Int]| Ok(operands[0].abs())),
    };
    evaluate(ir, op, constants, &|operands: &[Int]| Ok(Int::new(operands[0].width(), count(&operands[0]).into())))
}

pub fn classification(ir: &Ir, op: Op, constants: Constants) -> Fold {
    if constants[0].is_some() && uniform::<Float>(constants[0]).is_none() {
        return Fold::NoMatch;
    }
    let test: fn(Float) -> bool = match ir.name(op) {
        IsInf::NAME => Float::is_infinite,
        IsNaN::NAME => Float::is_nan,
        IsFinite::NAME => |float| matches!(float.value(), FloatValue::Finite { .. }),
        _ => {
            |float| matches!(float.value(), FloatValue::Finite { significand, .. } if significand >> (float.kind().precision() - 1) != 0)
        }
    };
    evaluate(ir, op, constants, &|operands| Ok(Int::from_bool(test(operands[0]))))
}
