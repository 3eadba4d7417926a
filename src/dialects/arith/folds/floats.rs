//! Folds of floating-point arithmetic.

use super::{SAME_OPERANDS, UNDONE, input_of, lhs_unchanged, rhs_decides, sides};
use crate::dialects::arith::elements::{evaluate, uniform};
use crate::dialects::arith::flags::FASTMATH;
use crate::dialects::arith::{Binary, NegF, Unary};
use crate::ir::{Attr, Evidence, Float, Fold, Ir, Op, Reason, View};

static ZERO_HAS_A_SIGN: Reason = Reason::new("signed-zero", "{0} is not a no-op: with {1} it turns -0.0 into +0.0");
static TIMES_ZERO: Reason = Reason::new(
    "times-zero",
    "{0} need not be {1}: it can be NaN or -0.0, unless its fastmath flags include nnan and nsz",
);

type Constants<'a> = &'a [Option<Attr>];

fn compute(ir: &Ir, op: Op, constants: Constants, operation: fn(Float, Float) -> Float) -> Fold {
    evaluate(ir, op, constants, &|operands| Ok(operation(operands[0], operands[1])))
}

fn refuse(ir: &Ir, op: Op, reason: &'static Reason) -> Fold {
    let rhs = Binary::wrap(op).rhs(ir);
    Fold::Refused(reason.of((op, rhs)).seeing(Evidence::DefiningOp(rhs)))
}

pub fn negf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    match input_of(ir, Unary::wrap(op).input(ir), NegF::NAME) {
        Some(input) => Fold::Value(input).because(&UNDONE),
        None => evaluate(ir, op, constants, &|operands: &[Float]| Ok(operands[0].neg())),
    }
}

fn sum(ir: &Ir, op: Op, constants: Constants, neutral_is_negative: bool, operation: fn(Float, Float) -> Float) -> Fold {
    match uniform::<Float>(constants[1]).filter(|rhs| rhs.is_zero()) {
        Some(zero) if zero.is_negative() == neutral_is_negative => lhs_unchanged(ir, op),
        Some(_) if constants[0].is_none() => refuse(ir, op, &ZERO_HAS_A_SIGN),
        _ => compute(ir, op, constants, operation),
    }
}

pub fn addf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    sum(ir, op, constants, true, Float::add)
}

pub fn subf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    sum(ir, op, constants, false, Float::sub)
}

pub fn mulf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let may_drop_sign_and_nan = || FASTMATH.is_set(ir, op, "nnan") && FASTMATH.is_set(ir, op, "nsz");
    match uniform::<Float>(constants[1]) {
        Some(factor) if factor.is_one() => lhs_unchanged(ir, op),
        Some(factor) if factor.is_zero() && may_drop_sign_and_nan() => rhs_decides(ir, op),
        Some(factor) if factor.is_zero() && constants[0].is_none() => refuse(ir, op, &TIMES_ZERO),
        _ => compute(ir, op, constants, Float::mul),
    }
}

pub fn divf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    if uniform(constants[1]).is_some_and(Float::is_one) {
        lhs_unchanged(ir, op)
    } else {
        compute(ir, op, constants, Float::div)
    }
}

pub fn remf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    compute(ir, op, constants, Float::rem)
}

fn extreme(ir: &Ir, op: Op, constants: Constants, is_maximum: bool, nan_wins: bool) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    if lhs == rhs {
        return Fold::Value(rhs).because(&SAME_OPERANDS);
    }
    let never_wins =
        |rhs: Float| if nan_wins { rhs.is_infinite() && rhs.is_negative() == is_maximum } else { rhs.is_nan() };
    if uniform(constants[1]).is_some_and(never_wins) {
        return lhs_unchanged(ir, op);
    }
    evaluate(ir, op, constants, &|operands: &[Float]| {
        let (lhs, rhs) = (operands[0], operands[1]);
        let lhs_wins = match lhs.compare(rhs) {
            Some(ordering) => ordering.then(rhs.is_negative().cmp(&lhs.is_negative())).is_gt() == is_maximum,
            None => lhs.is_nan() == nan_wins,
        };
        Ok(if lhs_wins { lhs } else { rhs })
    })
}

pub fn maximumf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, true, true)
}

pub fn minimumf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, false, true)
}

pub fn maxnumf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, true, false)
}

pub fn minnumf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, false, false)
}
