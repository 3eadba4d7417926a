//! What TensorFlow's ops simplify to. TensorFlow runs its kernels on constants; these cover the common ones.

use super::arithmetic::{Arithmetic, is_all};
use super::facts::Facts;
use super::views::*;
use crate::ir::limits::MAX_FOLDED_ELEMENTS;
use crate::ir::{Attr, Dense, Fold, Ir, Op, Type, Value, View};

type Folder = fn(&Ir, Op, &[Option<Attr>]) -> Fold;

pub fn folder(name: &str, facts: Facts) -> Option<Folder> {
    Some(match name {
        Add::NAME | AddV2::NAME | Sub::NAME | Mul::NAME | Div::NAME | RealDiv::NAME => fold_arithmetic,
        Cast::NAME => fold_cast,
        Reshape::NAME => fold_reshape,
        Transpose::NAME => fold_transpose,
        Shape::NAME | Rank::NAME | Size::NAME => fold_measure,
        Fill::NAME => |ir, op, constants| filled(ir, op, constants[1]),
        BroadcastTo::NAME => |ir, op, constants| match static_input(ir, op) {
            Some(input) => Fold::Value(input),
            None => filled(ir, op, constants[0]),
        },
        _ if facts.has_flag("idempotent") => |ir, op, _| or_no_match(repeated(ir, op).map(Fold::Value)),
        _ if facts.has_flag("involution") => |ir, op, _| {
            let inner = ir.defined_by_known(data_operand(ir, op), ir.name(op));
            or_no_match(inner.and_then(|inner| if_same_type(ir, op, data_operand(ir, inner))).map(Fold::Value))
        },
        _ => return None,
    })
}

fn or_no_match(fold: Option<Fold>) -> Fold {
    fold.unwrap_or(Fold::NoMatch)
}

fn constant(dense: Option<Dense>) -> Fold {
    or_no_match(dense.map(Attr::dense).map(Fold::Constant))
}

/// Every op that folds takes its data first and has one result, whatever their names.
fn data_operand(ir: &Ir, op: Op) -> Value {
    ir.operand(op, 0)
}

fn result_type(ir: &Ir, op: Op) -> Type {
    ir.ty(ir.result(op, 0))
}

fn if_same_type(ir: &Ir, op: Op, value: Value) -> Option<Value> {
    (ir.ty(value) == result_type(ir, op)).then_some(value)
}

/// The first operand, if it already has the result's static type.
fn static_input(ir: &Ir, op: Op) -> Option<Value> {
    if_same_type(ir, op, data_operand(ir, op)).filter(|&input| ir.ty(input).has_static_shape())
}

/// The operand of an idempotent op that would be applied twice.
fn repeated(ir: &Ir, op: Op) -> Option<Value> {
    let first = if_same_type(ir, op, data_operand(ir, op))?;
    let is_repeat = match ir.operands(op).nth(1) {
        Some(second) => second == first,
        None => ir.defined_by_known(first, ir.name(op)).is_some(),
    };
    is_repeat.then_some(first)
}

fn filled(ir: &Ir, op: Op, value: Option<Attr>) -> Fold {
    let ty = result_type(ir, op);
    let element = value.and_then(|value| value.as_dense()?.splat_value());
    let fits = |element: &Attr| ty.element_count().is_some() && element.ty() == ty.element();
    constant(element.filter(fits).map(|element| Dense::splat(ty, element)))
}

fn fold_arithmetic(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Fold {
    let dense = |index: usize| constants[index].and_then(Attr::as_dense);
    // With the number that changes nothing, and the sides on which TensorFlow looks for it.
    let (arithmetic, neutral, sides): (_, _, &[usize]) = match ir.name(op) {
        Add::NAME => (Arithmetic::Add, 0.0, &[]),
        AddV2::NAME => (Arithmetic::Add, 0.0, &[1, 0]),
        Sub::NAME => (Arithmetic::Subtract, 0.0, &[1]),
        Mul::NAME => (Arithmetic::Multiply, 1.0, &[1, 0]),
        _ => (Arithmetic::Divide, 1.0, &[1]),
    };
    for &side in sides {
        let (Some(known), Some(other)) = (dense(side), if_same_type(ir, op, ir.operand(op, 1 - side))) else {
            continue;
        };
        if is_all(known, neutral) && (known.ty().rank() == Some(0) || ir.ty(other).has_static_shape()) {
            return Fold::Value(other);
        }
    }
    constant(dense(0).zip(dense(1)).and_then(|(lhs, rhs)| arithmetic.evaluate(lhs, rhs)))
}

fn fold_cast(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Fold {
    if let Some(input) = if_same_type(ir, op, Cast::wrap(op).x(ir)) {
        return Fold::Value(input);
    }
    if Cast::wrap(op).truncate(ir) == Some(true) {
        return Fold::NoMatch;
    }
    constant(constants[0].and_then(|input| cast(input.as_dense()?, result_type(ir, op).element()?)))
}

fn cast(input: &Dense, element: Type) -> Option<Dense> {
    let ty = input.ty().with_element(element);
    if input.len() > MAX_FOLDED_ELEMENTS || !(element.is_float() || element.is_int()) {
        return None;
    }
    let numbers = match input.to_i64s() {
        Some(ints) if element.is_int() && !element.is_i1() => return Some(Dense::from_i64s(ty, ints)),
        Some(ints) => ints.into_iter().map(|int| int as f64).collect(),
        None => input.to_f64s()?,
    };
    Some(match element {
        _ if element.is_float() => Dense::from_f64s(ty, numbers),
        _ if element.is_i1() => Dense::from_i64s(ty, numbers.into_iter().map(|number| i64::from(number != 0.0))),
        _ => Dense::from_i64s(ty, numbers.into_iter().map(|number| number as i64)),
    })
}

fn fold_reshape(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Fold {
    if let Some(input) = static_input(ir, op) {
        return Fold::Value(input);
    }
    let ty = result_type(ir, op);
    let fits =
        |input: &&Dense| input.ty().element_count() == ty.element_count() && input.ty().element() == ty.element();
    constant(constants[1].and(constants[0]).and_then(Attr::as_dense).filter(fits).map(|input| input.with_type(ty)))
}

/// The axes, if they are a permutation.
fn permutation(constant: Option<Attr>) -> Option<Vec<usize>> {
    let dense = constant?.as_dense().filter(|dense| dense.len() <= u8::MAX.into())?;
    let axes: Vec<usize> =
        dense.to_i64s()?.into_iter().map(|axis| usize::try_from(axis).ok()).collect::<Option<_>>()?;
    (0..axes.len()).all(|axis| axes.contains(&axis)).then_some(axes)
}

fn fold_transpose(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Fold {
    let Some(axes) = permutation(constants[1]) else { return Fold::NoMatch };
    let input = Transpose::wrap(op).x(ir);
    let undone = ir.defined_by_known(input, Transpose::NAME).map(Transpose::wrap).filter(|inner| {
        let first = permutation(ir.constant(inner.perm(ir))).unwrap_or_default();
        first.len() == axes.len() && axes.iter().map(|&axis| first[axis]).is_sorted()
    });
    let source = if axes.is_sorted() { Some(input) } else { undone.map(|inner| inner.x(ir)) };
    match source.and_then(|source| if_same_type(ir, op, source)) {
        Some(source) => Fold::Value(source),
        None => constant(constants[0].and_then(|input| transpose(input.as_dense()?, &axes))),
    }
}

fn transpose(input: &Dense, axes: &[usize]) -> Option<Dense> {
    let shape = input.ty().shape().filter(|shape| shape.len() == axes.len())?;
    let ty = input.ty().with_shape(&axes.iter().map(|&axis| shape[axis]).collect::<Vec<_>>());
    if input.is_splat() || input.len() == 0 {
        return Some(input.with_type(ty));
    }
    let size = Dense::element_size(ty.element()?)?;
    let strides: Vec<usize> = (0..shape.len()).map(|axis| shape[axis + 1..].iter().product::<i64>() as usize).collect();
    let source_of = |mut index: usize| {
        let offset = |&axis: &usize| {
            let coordinate = index % shape[axis] as usize;
            index /= shape[axis] as usize;
            coordinate * strides[axis]
        };
        axes.iter().rev().map(offset).sum::<usize>()
    };
    let bytes = (0..input.len()).flat_map(|index| &input.bytes()[source_of(index) * size..][..size]);
    Some(Dense::from_bytes(ty, bytes.copied().collect()))
}

fn fold_measure(ir: &Ir, op: Op, _: &[Option<Attr>]) -> Fold {
    let (input, result) = (ir.ty(Measure::wrap(op).input(ir)), result_type(ir, op));
    if !result.element_or_self().is_int() {
        return Fold::NoMatch;
    }
    let scalar = |number: Option<i64>| (result.rank() == Some(0)).then_some((result, vec![number?]));
    let measured = match ir.name(op) {
        Rank::NAME => scalar(input.rank().map(|rank| rank as i64)),
        Size::NAME => scalar(input.element_count().map(|count| count as i64)),
        _ if input.has_static_shape() => {
            input.shape().map(|shape| (result.with_shape(&[shape.len() as i64]), shape.to_vec()))
        }
        _ => None,
    };
    constant(measured.map(|(ty, numbers)| Dense::from_i64s(ty, numbers)))
}
