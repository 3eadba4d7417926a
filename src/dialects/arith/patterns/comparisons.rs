//! Patterns on comparisons and on `arith.select`.

use super::casts::common_extension;
use super::{replace, through};
use crate::dialects::arith::elements::uniform_int;
use crate::dialects::arith::folds::{input_of, sides};
use crate::dialects::arith::predicates::{FloatPredicate, PREDICATE, Relation};
use crate::dialects::arith::{
    Binary, CmpI, ExtUI, IntPredicate, SIToFP, Select, UIToFP, compare, constant, convert, negate, negated_condition,
    select,
};
use crate::ir::limits::MAX_INT_VALUE_BITS;
use crate::ir::{Attr, Float, FloatValue, Int, Op, Reason, View};
use crate::rewrite::{At, Outcome, Rewriter};
use std::cmp::Ordering;

static NEGATED: Reason = Reason::new("comparison-negated", "{0} negates {1}, which is the opposite comparison");
static SWAPPED: Reason = Reason::new("comparison-swapped", "{0} is mirrored, so that the constant {1} comes last");
static NARROW: Reason =
    Reason::new("compare-narrow", "both operands of {0} are extended like {1}, which does not affect equality");
static AS_INTEGERS: Reason =
    Reason::new("compare-as-integers", "{0} can compare the integer that {1} was converted from");
static ROUNDING_MATTERS: Reason = Reason::new("rounding-matters", "{0} may depend on how {1} is rounded");
static NESTED: Reason =
    Reason::new("nested-select", "{0} has the same condition as {1}, so it knows what that chooses");
static CHOICES_SWAPPED: Reason =
    Reason::new("choices-swapped", "{0} can swap its choices instead of using the negation {1}");
static IS_CONDITION: Reason =
    Reason::new("select-is-condition", "{0} chooses between 0 and 1, which its condition {1} already does");

pub fn negate_comparison(rw: &mut Rewriter, op: Op) -> Outcome {
    let condition = Binary::wrap(op).lhs(rw);
    let inner = rw.defined_by_known(condition, CmpI::NAME)?;
    negated_condition(rw, rw.result(op, 0))?;
    let (lhs, rhs) = sides(rw, inner);
    replace(rw, through(&NEGATED, op, condition), op, compare(rw, IntPredicate::of(rw, inner)?.negated(), lhs, rhs))
}

pub fn move_constant_right(rw: &mut Rewriter, op: Op) -> Outcome {
    let (lhs, rhs) = sides(rw, op);
    rw.constant(lhs).filter(|_| rw.constant(rhs).is_none())?;
    let predicate = IntPredicate::of(rw, op)?.swapped();
    Some(rw.rewrite(through(&SWAPPED, op, lhs), |edit| {
        edit.set_attr(op, PREDICATE, predicate.attr());
        edit.set_operands(op, &[rhs, lhs]);
    }))
}

pub fn compare_before_extension(rw: &mut Rewriter, op: Op) -> Outcome {
    let (_, lhs, rhs) = common_extension(rw, op)?;
    let predicate = IntPredicate::of(rw, op).filter(|predicate| predicate.is_equality())?;
    replace(rw, through(&NARROW, op, Binary::wrap(op).lhs(rw)), op, compare(rw, predicate, lhs, rhs))
}

/// A converted integer against a float constant.
pub fn compare_as_integers(rw: &mut Rewriter, op: Op) -> Outcome {
    let (converted, bound) = sides(rw, op);
    let bound = rw.constant(bound)?.as_float().filter(|bound| !bound.is_nan())?;
    let unsigned = input_of(rw, converted, UIToFP::NAME);
    let integer = unsigned.or_else(|| input_of(rw, converted, SIToFP::NAME))?;
    let (ty, is_unsigned) = (rw.ty(integer), unsigned.is_some());
    let width = ty.int_width().filter(|&width| width <= MAX_INT_VALUE_BITS)?;
    if rounding_matters(bound, width.saturating_sub((!is_unsigned).into())) {
        rw.refuse(through(&ROUNDING_MATTERS, op, converted));
        return None;
    }
    let relation = FloatPredicate::of(rw, op).filter(|predicate| !predicate.is_constant())?.relation();
    let test = integer_test(relation, bound, width, is_unsigned)?;
    Some(rw.rewrite(through(&AS_INTEGERS, op, converted), |edit| {
        let new = match test {
            IntegerTest::Decided(truth) => constant(Attr::bool(truth)),
            IntegerTest::Compare(predicate, bound) => {
                let bound = edit.create_value(At::Before(op), constant(Attr::int(ty, bound)));
                compare(edit, predicate, integer, bound)
            }
        };
        edit.replace_with_new(op, new);
    }))
}

/// Whether the bound lies among the integers of this many bits that its format cannot tell apart.
fn rounding_matters(bound: Float, bits: u32) -> bool {
    let (kind, bits) = (bound.kind(), i64::from(bits));
    let precision = i64::from(kind.precision());
    match bound.value() {
        FloatValue::Finite { significand: 0, .. } => false,
        FloatValue::Finite { significand, exponent } => {
            (precision..=bits).contains(&(i64::from(exponent) + i64::from(significand.ilog2())))
        }
        _ => i64::from(kind.max_exponent()) < bits,
    }
}

enum IntegerTest {
    Decided(bool),
    Compare(IntPredicate, Int),
}

fn integer_test(mut relation: Relation, bound: Float, width: u32, is_unsigned: bool) -> Option<IntegerTest> {
    let as_float = |integer: &Int| Float::from_int(bound.kind(), integer, !is_unsigned);
    let (least, greatest) = if is_unsigned {
        (Int::zero(width), Int::all_ones(width))
    } else {
        (Int::signed_min(width), Int::signed_max(width))
    };
    if IntPredicate::from_relation(relation, is_unsigned).is_none() || as_float(&greatest).compare(bound)?.is_lt() {
        return Some(IntegerTest::Decided(relation.less));
    }
    if as_float(&least).compare(bound)?.is_gt() {
        return Some(IntegerTest::Decided(relation.greater));
    }
    let truncated = bound.to_int(width, !is_unsigned)?;
    // An integer that equals the truncated bound lies to one side of the real one.
    let side: Ordering = as_float(&truncated).compare(bound)?;
    relation.equal = relation.admits(side);
    Some(match IntPredicate::from_relation(relation, is_unsigned) {
        Some(predicate) => IntegerTest::Compare(predicate, truncated),
        None => IntegerTest::Decided(relation.equal),
    })
}

pub fn skip_nested_select(rw: &mut Rewriter, op: Op) -> Outcome {
    let mut operands = [0, 1, 2].map(|index| rw.operand(op, index));
    let same_condition = |side: usize| {
        let inner = rw.defined_by_known(operands[side], Select::NAME).filter(|&inner| inner != op)?;
        (Select::wrap(inner).condition(rw) == operands[0]).then_some((side, inner))
    };
    let (side, inner) = [2, 1].into_iter().find_map(same_condition)?;
    let why = through(&NESTED, op, operands[side]);
    operands[side] = rw.operand(inner, side);
    replace(rw, why, op, select(rw, operands[0], operands[1], operands[2]))
}

pub fn swap_choices(rw: &mut Rewriter, op: Op) -> Outcome {
    let negation = Select::wrap(op).condition(rw);
    let swapped =
        select(rw, negated_condition(rw, negation)?, Select::wrap(op).false_value(rw), Select::wrap(op).true_value(rw));
    replace(rw, through(&CHOICES_SWAPPED, op, negation), op, swapped)
}

pub fn select_zero_or_one(rw: &mut Rewriter, op: Op) -> Outcome {
    let (condition, ty) =
        (Select::wrap(op).condition(rw), Some(rw.ty(rw.result(op, 0))).filter(|ty| ty.is_signless_int())?);
    let choice = |index| uniform_int(rw, rw.operand(op, index))?.to_u64();
    let is_negated = match (choice(1)?, choice(2)?) {
        (1, 0) => false,
        (0, 1) => true,
        _ => return None,
    };
    Some(rw.rewrite(IS_CONDITION.of((op, condition)), |edit| {
        let mut value = if is_negated { negate(edit, At::Before(op), condition) } else { condition };
        if !ty.is_i1() {
            value = edit.create_value(At::Before(op), convert(ExtUI::NAME, value, ty));
        }
        edit.replace_op(op, &[value]);
    }))
}
