//! Folds of comparisons and of `arith.select`.

use super::casts::element_width;
use super::{SAME_OPERANDS, input_of, sides};
use crate::dialects::arith::elements::{evaluate, filled, uniform};
use crate::dialects::arith::predicates::FloatPredicate;
use crate::dialects::arith::{CmpI, ExtSI, ExtUI, IntPredicate, Select};
use crate::dialects::ub;
use crate::ir::{Attr, Dense, Float, Fold, Int, Ir, Op, Reason, Value, View};

static SAME_TRUTH: Reason = Reason::new("same-truth", "{0} is true exactly when {1} is");
static WITH_NAN: Reason =
    Reason::new("compared-with-nan", "{0} compares with NaN, so it is {1} whatever the other operand");
static SAME_CHOICES: Reason = Reason::new("same-choices", "{0} gives {1} either way");
static CHOSEN: Reason = Reason::new("constant-choice", "the condition of {0} is a constant, and chooses {1}");
static NOT_POISON: Reason = Reason::new("poison-choice", "one choice of {0} is poison, so it may as well be {1}");
static EQUAL_CHOICES: Reason = Reason::new("equal-choices", "{0} picks the other value only when that equals {1}");

type Constants<'a> = &'a [Option<Attr>];

pub fn cmpi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (lhs, rhs) = sides(ir, op);
    let Some(predicate) = IntPredicate::of(ir, op) else { return Fold::NoMatch };
    if lhs == rhs {
        let truth = filled(ir.ty(ir.result(op, 0)), predicate.relation().equal.into());
        return truth.map_or(Fold::NoMatch, Fold::Constant).because(&SAME_OPERANDS);
    }
    if let Some(flag) = uniform(constants[1]).and_then(|rhs| tested_flag(ir, predicate, lhs, &rhs)) {
        return Fold::Value(flag).because(&SAME_TRUTH);
    }
    if constants.iter().any(|constant| constant.is_none_or(ub::is_poison)) {
        return Fold::NoMatch;
    }
    evaluate(ir, op, constants, &|operands| Ok(Int::from_bool(predicate.holds(&operands[0], &operands[1]))))
}

/// The `i1` that a comparison with a constant merely tests for being set.
fn tested_flag(ir: &Ir, predicate: IntPredicate, lhs: Value, rhs: &Int) -> Option<Value> {
    let is_flag = |&value: &Value| element_width(ir, value) == 1;
    match predicate {
        IntPredicate::Ne if rhs.is_zero() => {
            let source = [ExtSI::NAME, ExtUI::NAME].iter().find_map(|name| input_of(ir, lhs, name));
            Some(source.filter(|&source| !ir.ty(source).is_tensor()).unwrap_or(lhs)).filter(is_flag)
        }
        IntPredicate::Eq if rhs.is_one() => Some(lhs).filter(is_flag),
        _ => None,
    }
}

pub fn cmpf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let Some(predicate) = FloatPredicate::of(ir, op) else { return Fold::NoMatch };
    let (lhs, rhs) = (constants[0].and_then(Attr::as_float), constants[1].and_then(Attr::as_float));
    match lhs.into_iter().chain(rhs).find(|operand| operand.is_nan()) {
        Some(nan) => Fold::Constant(Attr::bool(predicate.holds(nan, nan))).because(&WITH_NAN),
        None if lhs.is_some() && rhs.is_some() => evaluate(ir, op, constants, &|operands: &[Float]| {
            Ok(Int::from_bool(predicate.holds(operands[0], operands[1])))
        }),
        None => Fold::NoMatch,
    }
}

pub fn select(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let select = Select::wrap(op);
    let (condition, if_true, if_false) = (select.condition(ir), select.true_value(ir), select.false_value(ir));
    let truth = |index: usize| uniform::<Int>(constants[index]).map(|value| !value.is_zero());
    let is_poison = |index: usize| constants[index].is_some_and(ub::is_poison);
    match truth(0) {
        _ if if_true == if_false => Fold::Value(if_true).because(&SAME_CHOICES),
        Some(is_true) => Fold::Value(if is_true { if_true } else { if_false }).because(&CHOSEN),
        _ if is_poison(1) => Fold::Value(if_false).because(&NOT_POISON),
        _ if is_poison(2) => Fold::Value(if_true).because(&NOT_POISON),
        _ if ir.ty(if_true).is_i1() && (truth(1), truth(2)) == (Some(true), Some(false)) => {
            Fold::Value(condition).because(&SAME_TRUTH)
        }
        _ => match choice_between_equals(ir, condition, (if_true, if_false)) {
            Some(value) => Fold::Value(value).because(&EQUAL_CHOICES),
            None => choose_elements(constants).map_or(Fold::NoMatch, Fold::Constant).because(&CHOSEN),
        },
    }
}

fn choice_between_equals(ir: &Ir, condition: Value, (if_true, if_false): (Value, Value)) -> Option<Value> {
    let compare = ir.defined_by_known(condition, CmpI::NAME)?;
    let predicate = IntPredicate::of(ir, compare).filter(|predicate| predicate.is_equality())?;
    let compares_the_choices = [(if_true, if_false), (if_false, if_true)].contains(&sides(ir, compare));
    compares_the_choices.then_some(if predicate == IntPredicate::Ne { if_true } else { if_false })
}

fn choose_elements(constants: Constants) -> Option<Attr> {
    let (mask, if_true, if_false) = (constants[0]?.as_dense()?, constants[1]?.as_dense()?, constants[2]?.as_dense()?);
    let size = Dense::element_size(if_true.ty().element()?)?;
    let mut bytes = Vec::new();
    for (index, bit) in mask.ints().enumerate() {
        let chosen = if bit.is_zero() { if_false } else { if_true };
        let start = if chosen.is_splat() { 0 } else { index * size };
        bytes.extend_from_slice(chosen.bytes().get(start..start + size)?);
    }
    Some(Attr::dense(Dense::from_bytes(if_true.ty(), bytes)))
}
