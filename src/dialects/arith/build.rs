//! The `arith` ops that patterns and passes create.

use super::IntPredicate;
use super::folds::sides_of;
use super::predicates::PREDICATE;
use crate::dialects::arith::{CmpI, Constant, Select, XOrI};
use crate::ir::{Attr, Ir, Op, Type, Use, Value};
use crate::rewrite::{At, Edit, NewOp};

/// `value` is an integer, a float or an elements attribute.
pub fn constant(value: Attr) -> NewOp {
    NewOp::new(Constant::NAME).attr("value", value).results(value.ty())
}

pub fn binary(ir: &Ir, name: &'static str, lhs: Value, rhs: Value) -> NewOp {
    NewOp::new(name).operands([lhs, rhs]).results([ir.ty(lhs)])
}

pub fn convert(name: &'static str, value: Value, ty: Type) -> NewOp {
    NewOp::new(name).operands([value]).results([ty])
}

pub fn compare(ir: &Ir, predicate: IntPredicate, lhs: Value, rhs: Value) -> NewOp {
    let ty = ir.ty(lhs).with_element(Type::i1());
    NewOp::new(CmpI::NAME).attr(PREDICATE, predicate.attr()).operands([lhs, rhs]).results([ty])
}

pub fn select(ir: &Ir, condition: Value, if_true: Value, if_false: Value) -> NewOp {
    NewOp::new(Select::NAME).operands([condition, if_true, if_false]).results([ir.ty(if_true)])
}

/// The opposite of an `i1`.
pub fn negate(edit: &mut Edit, at: At, condition: Value) -> Value {
    let truth = edit.create(at, constant(Attr::bool(true)));
    edit.create_value(At::After(truth), binary(edit, XOrI::NAME, condition, edit.result(truth, 0)))
}

/// The `i1` whose opposite this value is.
pub fn negated_condition(ir: &Ir, negation: Value) -> Option<Value> {
    let (condition, mask) = sides_of(ir, negation, XOrI::NAME)?;
    (ir.constant(mask)?.as_bool()? && condition != negation).then_some(condition)
}

/// Gives the first list of uses `true` and the second `false`, as constants in front of `op`.
pub fn assume(edit: &mut Edit, op: Op, uses: &[Vec<Use>; 2]) {
    for (uses, truth) in uses.iter().zip([true, false]).filter(|(uses, _)| !uses.is_empty()) {
        let truth = edit.create_value(At::Before(op), constant(Attr::bool(truth)));
        uses.iter().for_each(|&operand| edit.set_use(operand, truth));
    }
}
