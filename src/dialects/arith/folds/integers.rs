//! Folds of integer arithmetic.

use super::{ABSORBED, SAME_OPERANDS, UNDONE, lhs_unchanged, rhs_decides, sides, sides_of};
use crate::dialects::arith::elements::{Computed, evaluate, evaluate_result, filled, uniform, uniform_int};
use crate::dialects::arith::flags::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, OVERFLOW};
use crate::dialects::arith::{AddI, AndI, Binary, MulI, SubI, XOrI};
use crate::dialects::ub;
use crate::ir::{Attr, Evidence, Fold, Int, Ir, Op, Reason, Value, View};
use std::cmp::Ordering;

static ZERO_DIVISOR: Reason =
    Reason::new("zero-divisor", "{0} divides by {1}, which is zero; any result would hide that fault");
static OVERFLOWS: Reason = Reason::new("division-overflows", "dividing by {1} in {0} overflows");
static LEAST_VALUE: Reason =
    Reason::new("negation-overflows", "{0} has the least integer as an operand, whose negation overflows");
static SHIFT_TOO_FAR: Reason = Reason::new("shift-too-far", "{0} shifts by {1}, which is not less than the width");
static MAY_WRAP: Reason =
    Reason::new("may-wrap", "{0} would undo {1}, but that product may wrap: it lacks the flag {2}");
static WITH_COMPLEMENT: Reason =
    Reason::new("with-complement", "{0} combines a value with its own complement, which gives {1}");
static ALREADY_MASKED: Reason =
    Reason::new("already-masked", "{0} masks {1} with a value that it is already masked with");

type Constants<'a> = &'a [Option<Attr>];
type Operation<'a> = &'a dyn Fn(&Int, &Int) -> Int;

#[inline]
fn rhs_is(constants: Constants, test: fn(&Int) -> bool) -> bool {
    uniform(constants[1]).is_some_and(|rhs| test(&rhs))
}

fn zero(ir: &Ir, op: Op) -> Fold {
    filled(ir.ty(ir.result(op, 0)), 0).map_or(Fold::NoMatch, Fold::Constant)
}

#[inline]
fn compute(ir: &Ir, op: Op, constants: Constants, operation: fn(&Int, &Int) -> Int) -> Fold {
    evaluate(ir, op, constants, &|operands| Ok(operation(&operands[0], &operands[1])))
}

/// If `value` is an op of this name with `known` as one operand, the other one.
#[inline]
fn other_operand(ir: &Ir, value: Value, name: &str, known: Value) -> Option<Value> {
    let (lhs, rhs) = sides_of(ir, value, name)?;
    if rhs == known { Some(lhs) } else { (lhs == known).then_some(rhs) }
}

pub fn addi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    if rhs_is(constants, Int::is_zero) {
        return lhs_unchanged(ir, op);
    }
    for (difference, addend) in [(lhs, rhs), (rhs, lhs)] {
        if let Some((minuend, _)) = sides_of(ir, difference, SubI::NAME).filter(|&(_, taken)| taken == addend) {
            return Fold::Value(minuend).because(&UNDONE);
        }
    }
    compute(ir, op, constants, Int::add)
}

pub fn subi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    if lhs == rhs {
        return zero(ir, op).because(&SAME_OPERANDS);
    }
    if rhs_is(constants, Int::is_zero) {
        return lhs_unchanged(ir, op);
    }
    match other_operand(ir, lhs, AddI::NAME, rhs) {
        Some(rest) => Fold::Value(rest).because(&UNDONE),
        None => compute(ir, op, constants, Int::sub),
    }
}

pub fn muli(ir: &Ir, op: Op, constants: Constants) -> Fold {
    match uniform::<Int>(constants[1]) {
        Some(factor) if factor.is_zero() => rhs_decides(ir, op),
        Some(factor) if factor.is_one() => lhs_unchanged(ir, op),
        _ => compute(ir, op, constants, Int::mul),
    }
}

fn both_results(ir: &Ir, op: Op, constants: Constants, operations: [Operation; 2]) -> Fold {
    let fold = |result: usize| {
        evaluate_result(ir, op, result, constants, &|operands| Ok(operations[result](&operands[0], &operands[1])))
    };
    match (fold(0).split_reason(), fold(1).split_reason()) {
        ((first @ Fold::Constant(_), Some(reason)), (second @ Fold::Constant(_), _)) => {
            Fold::Each(vec![first, second]).because(reason)
        }
        ((refused @ Fold::Refused(_), _), _) => refused,
        _ => Fold::NoMatch,
    }
}

fn lhs_and_zero(ir: &Ir, op: Op) -> Fold {
    let both =
        |zero| Fold::Each(vec![Fold::Value(Binary::wrap(op).lhs(ir)), Fold::Constant(zero)]).because(&super::IDENTITY);
    filled(ir.ty(ir.result(op, 1)), 0).map_or(Fold::NoMatch, both)
}

pub fn addui_extended(ir: &Ir, op: Op, constants: Constants) -> Fold {
    if uniform_int(ir, Binary::wrap(op).rhs(ir)).is_some_and(|addend| addend.is_zero()) {
        return lhs_and_zero(ir, op);
    }
    both_results(ir, op, constants, [&Int::add, &|lhs, rhs| Int::from_bool(lhs.add(rhs).unsigned_cmp(lhs).is_lt())])
}

fn multiply_extended(ir: &Ir, op: Op, constants: Constants, extend: fn(&Int, u32) -> Int) -> Fold {
    if let Some(zero) = constants[1].filter(|_| rhs_is(constants, Int::is_zero)) {
        return Fold::Each(vec![Fold::Constant(zero), Fold::Constant(zero)]).because(&ABSORBED);
    }
    let high = |lhs: &Int, rhs: &Int| {
        let width = lhs.width();
        extend(lhs, 2 * width).mul(&extend(rhs, 2 * width)).ashr(width).sext(width)
    };
    both_results(ir, op, constants, [&Int::mul, &high])
}

pub fn mulsi_extended(ir: &Ir, op: Op, constants: Constants) -> Fold {
    multiply_extended(ir, op, constants, Int::sext)
}

pub fn mului_extended(ir: &Ir, op: Op, constants: Constants) -> Fold {
    if rhs_is(constants, Int::is_one) { lhs_and_zero(ir, op) } else { multiply_extended(ir, op, constants, Int::zext) }
}

fn divide(ir: &Ir, op: Op, constants: Constants, operation: fn(&Int, &Int) -> Computed<Int>) -> Fold {
    if rhs_is(constants, Int::is_zero) && !constants[0].is_some_and(ub::is_poison) {
        let divisor = Binary::wrap(op).rhs(ir);
        return Fold::Refused(ZERO_DIVISOR.of((op, divisor)).seeing(Evidence::DefiningOp(divisor)));
    }
    let checked = |operands: &[Int]| {
        if operands[1].is_zero() { Err(&ZERO_DIVISOR) } else { operation(&operands[0], &operands[1]) }
    };
    evaluate(ir, op, constants, &checked)
}

fn quotient(ir: &Ir, op: Op, constants: Constants, operation: fn(&Int, &Int) -> Computed<Int>) -> Fold {
    if rhs_is(constants, Int::is_one) { lhs_unchanged(ir, op) } else { divide(ir, op, constants, operation) }
}

/// `(a * b) / b` is `a` only if the product does not wrap.
fn quotient_of_product(
    ir: &Ir,
    op: Op,
    constants: Constants,
    flag: &'static str,
    operation: fn(&Int, &Int) -> Computed<Int>,
) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    let product = ir.defining_op(lhs).zip(other_operand(ir, lhs, MulI::NAME, rhs));
    match product.filter(|_| !rhs_is(constants, Int::is_one)) {
        Some((product, factor)) if OVERFLOW.is_set(ir, product, flag) => Fold::Value(factor).because(&UNDONE),
        Some(_) if constants[0].is_none() => {
            Fold::Refused(MAY_WRAP.of((op, lhs, flag)).seeing(Evidence::DefiningOp(lhs)))
        }
        _ => quotient(ir, op, constants, operation),
    }
}

pub fn divui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    quotient_of_product(ir, op, constants, NO_UNSIGNED_WRAP, |lhs, rhs| lhs.unsigned_div(rhs).ok_or(&OVERFLOWS))
}

pub fn divsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    quotient_of_product(ir, op, constants, NO_SIGNED_WRAP, |lhs, rhs| lhs.signed_div(rhs).ok_or(&OVERFLOWS))
}

pub fn ceildivui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    quotient(ir, op, constants, |lhs, rhs| lhs.unsigned_div_ceil(rhs).ok_or(&OVERFLOWS))
}

pub fn ceildivsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    quotient(ir, op, constants, |lhs, rhs| {
        if !lhs.is_zero() && (lhs.is_signed_min() || rhs.is_signed_min()) {
            return Err(&LEAST_VALUE);
        }
        lhs.signed_div_ceil(rhs).ok_or(&OVERFLOWS)
    })
}

pub fn floordivsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    quotient(ir, op, constants, |lhs, rhs| lhs.signed_div_floor(rhs).ok_or(&OVERFLOWS))
}

fn remainder(ir: &Ir, op: Op, constants: Constants, operation: fn(&Int, &Int) -> Computed<Int>) -> Fold {
    if rhs_is(constants, Int::is_one) { zero(ir, op).because(&ABSORBED) } else { divide(ir, op, constants, operation) }
}

pub fn remui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    remainder(ir, op, constants, |lhs, rhs| lhs.unsigned_rem(rhs).ok_or(&ZERO_DIVISOR))
}

pub fn remsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    remainder(ir, op, constants, |lhs, rhs| lhs.signed_rem(rhs).ok_or(&ZERO_DIVISOR))
}

/// If one operand is the other with all bits flipped, the constant that flips them.
fn complement_mask(ir: &Ir, op: Op) -> Option<Value> {
    let (lhs, rhs) = sides(ir, op);
    [(rhs, lhs), (lhs, rhs)].into_iter().find_map(|(flipped, plain)| {
        let (input, mask) = sides_of(ir, flipped, XOrI::NAME)?;
        (input == plain && uniform_int(ir, mask)?.is_all_ones()).then_some(mask)
    })
}

fn compute_idempotent(ir: &Ir, op: Op, constants: Constants, operation: fn(&Int, &Int) -> Int) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    match compute(ir, op, constants, operation) {
        Fold::NoMatch if lhs == rhs => Fold::Value(lhs).because(&SAME_OPERANDS),
        computed => computed,
    }
}

pub fn andi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    let is_masked = |&(masked, mask): &(Value, Value)| other_operand(ir, masked, AndI::NAME, mask).is_some();
    match uniform::<Int>(constants[1]) {
        Some(mask) if mask.is_zero() => rhs_decides(ir, op),
        Some(mask) if mask.is_all_ones() => lhs_unchanged(ir, op),
        _ if complement_mask(ir, op).is_some() => zero(ir, op).because(&WITH_COMPLEMENT),
        _ => match [(lhs, rhs), (rhs, lhs)].into_iter().find(is_masked) {
            Some((masked, _)) => Fold::Value(masked).because(&ALREADY_MASKED),
            None => compute_idempotent(ir, op, constants, Int::and),
        },
    }
}

pub fn ori(ir: &Ir, op: Op, constants: Constants) -> Fold {
    match (constants[1].zip(uniform::<Int>(constants[1])), complement_mask(ir, op)) {
        (Some((_, mask)), _) if mask.is_zero() => lhs_unchanged(ir, op),
        (Some((all_ones, mask)), _) if mask.is_all_ones() => Fold::Constant(all_ones).because(&ABSORBED),
        (_, Some(all_ones)) => Fold::Value(all_ones).because(&WITH_COMPLEMENT),
        _ => compute_idempotent(ir, op, constants, Int::or),
    }
}

pub fn xori(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    if rhs_is(constants, Int::is_zero) {
        return lhs_unchanged(ir, op);
    }
    if lhs == rhs {
        return zero(ir, op).because(&SAME_OPERANDS);
    }
    match other_operand(ir, lhs, XOrI::NAME, rhs).or_else(|| other_operand(ir, rhs, XOrI::NAME, lhs)) {
        Some(rest) => Fold::Value(rest).because(&UNDONE),
        None => compute(ir, op, constants, Int::xor),
    }
}

fn shift(ir: &Ir, op: Op, constants: Constants, operation: fn(&Int, u32) -> Int) -> Fold {
    if rhs_is(constants, Int::is_zero) {
        return lhs_unchanged(ir, op);
    }
    if constants.iter().flatten().any(|&constant| ub::is_poison(constant)) {
        return Fold::NoMatch;
    }
    evaluate(ir, op, constants, &|operands: &[Int]| {
        let amount = operands[1].to_u64().filter(|&amount| amount < operands[0].width().into());
        Ok(operation(&operands[0], amount.ok_or(&SHIFT_TOO_FAR)? as u32))
    })
}

pub fn shli(ir: &Ir, op: Op, constants: Constants) -> Fold {
    shift(ir, op, constants, Int::shl)
}

pub fn shrui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    shift(ir, op, constants, Int::lshr)
}

pub fn shrsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    shift(ir, op, constants, Int::ashr)
}

/// `bounds` tell the constant that always wins and the one that never does.
fn extreme(
    ir: &Ir,
    op: Op,
    constants: Constants,
    bounds: [fn(&Int) -> bool; 2],
    order: fn(&Int, &Int) -> Ordering,
) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    match uniform::<Int>(constants[1]) {
        _ if lhs == rhs => Fold::Value(rhs).because(&SAME_OPERANDS),
        Some(bound) if bounds[0](&bound) => rhs_decides(ir, op),
        Some(bound) if bounds[1](&bound) => lhs_unchanged(ir, op),
        _ => evaluate(ir, op, constants, &|operands: &[Int]| {
            Ok(operands[usize::from(order(&operands[0], &operands[1]).is_lt())].clone())
        }),
    }
}

pub fn maxsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, [Int::is_signed_max, Int::is_signed_min], Int::signed_cmp)
}

pub fn maxui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, [Int::is_all_ones, Int::is_zero], Int::unsigned_cmp)
}

pub fn minsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, [Int::is_signed_min, Int::is_signed_max], |lhs, rhs| rhs.signed_cmp(lhs))
}

pub fn minui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    extreme(ir, op, constants, [Int::is_zero, Int::is_all_ones], |lhs, rhs| rhs.unsigned_cmp(lhs))
}
