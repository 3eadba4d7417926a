//! TFLite's folds of shapes and of plain arithmetic.

use super::views::*;
use crate::ir::*;

static NO_CHANGE: Reason = Reason::new("no-change", "{0} changes nothing, so {1} serves");
static EVALUATED: Reason = Reason::new("evaluated", "all that {0} needs is known, and it computes {1}");

type Constants<'a> = &'a [Option<Attr>];

pub fn folder(name: &str) -> Option<fn(&Ir, Op, Constants) -> Fold> {
    Some(match name {
        Reshape::NAME | Squeeze::NAME => fold_reshape,
        Slice::NAME => |ir, op, _| unchanged(ir, op, Slice::wrap(op).input(ir)).unwrap_or(Fold::NoMatch),
        Shape::NAME => {
            |ir, op, _| describe_input(ir, op, |ty| ty.has_static_shape().then(|| ty.shape().map(Vec::from))?)
        }
        Rank::NAME => |ir, op, _| describe_input(ir, op, |ty| Some(vec![ty.rank()? as i64])),
        Add::NAME => |ir, op, constants| fold_arithmetic(ir, op, constants, Float::add, Some(0.0)),
        Mul::NAME => |ir, op, constants| fold_arithmetic(ir, op, constants, Float::mul, Some(1.0)),
        Sub::NAME => |ir, op, constants| fold_arithmetic(ir, op, constants, Float::sub, None),
        Div::NAME => |ir, op, constants| fold_arithmetic(ir, op, constants, Float::div, None),
        _ => return None,
    })
}

fn result_type(ir: &Ir, op: Op) -> Type {
    ir.ty(ir.result(op, 0))
}

fn evaluated(dense: Option<Dense>) -> Fold {
    dense.map_or(Fold::NoMatch, |dense| Fold::Constant(Attr::dense(dense)).because(&EVALUATED))
}

/// The operand, if it has the result's static type.
fn unchanged(ir: &Ir, op: Op, operand: Value) -> Option<Fold> {
    let ty = result_type(ir, op);
    (ir.ty(operand) == ty && ty.has_static_shape()).then(|| Fold::Value(operand).because(&NO_CHANGE))
}

fn fold_reshape(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let ty = result_type(ir, op);
    let fits =
        |dense: &&Dense| dense.ty().element() == ty.element() && dense.ty().element_count() == ty.element_count();
    let reshaped = || constants[0]?.as_dense().filter(fits).map(|dense| dense.with_type(ty));
    unchanged(ir, op, ShapeOp::wrap(op).input(ir)).unwrap_or_else(|| evaluated(reshaped()))
}

fn describe_input(ir: &Ir, op: Op, describe: fn(Type) -> Option<Vec<i64>>) -> Fold {
    let ty = result_type(ir, op);
    let fits = |facts: &Vec<i64>| ty.element_count() == Some(facts.len() as u64) && ty.element_or_self().is_int();
    evaluated(describe(ir.ty(ShapeOp::wrap(op).input(ir))).filter(fits).map(|facts| Dense::from_i64s(ty, facts)))
}

fn fold_arithmetic(
    ir: &Ir,
    op: Op,
    constants: Constants,
    apply: fn(Float, Float) -> Float,
    neutral: Option<f64>,
) -> Fold {
    let binary = Binary::wrap(op);
    if binary.fused_activation_function(ir) != Some("NONE") {
        return Fold::NoMatch;
    }
    let ty = result_type(ir, op);
    let floats = |index: usize| {
        let is_alike = |dense: &&Dense| dense.ty().element() == ty.element() && ty.element_or_self().is_float();
        constants[index]?.as_dense().filter(is_alike)
    };
    if let (Some(lhs), Some(rhs)) = (floats(0), floats(1)) {
        return evaluated(combine(ty, lhs, rhs, apply));
    }
    let is_neutral =
        |&index: &usize| neutral.is_some() && floats(index).and_then(|dense| dense.splat_value()?.as_f64()) == neutral;
    let other_side = [binary.rhs(ir), binary.lhs(ir)];
    (0..2).find(is_neutral).and_then(|side| unchanged(ir, op, other_side[side])).unwrap_or(Fold::NoMatch)
}

/// An operand may be a splat, or repeat along the result's outer dimensions.
fn combine(ty: Type, lhs: &Dense, rhs: &Dense, apply: fn(Float, Float) -> Float) -> Option<Dense> {
    let (shape, count) = (ty.shape()?, usize::try_from(ty.element_count()?).ok()?);
    let repeats = |dense: &Dense| dense.is_splat() || dense.ty().shape().is_some_and(|own| shape.ends_with(own));
    let count = if lhs.is_splat() && rhs.is_splat() { count.min(1) } else { count };
    if !repeats(lhs) || !repeats(rhs) || count > limits::MAX_FOLDED_ELEMENTS {
        return None;
    }
    let at = |dense: &Dense, index: usize| dense.float_at(index.checked_rem(dense.len())?);
    let results = (0..count).map(|index| Some(apply(at(lhs, index)?, at(rhs, index)?)));
    Some(Dense::from_floats(ty, results.collect::<Option<Vec<_>>>()?))
}
