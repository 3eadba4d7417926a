//! What the table cannot say about `arith` ops.

use super::folds::casts::element_width;
use crate::dialects::type_rules::{encoding, shapes_agree};
use crate::ir::{Attr, Ir, Op, PassResult, Type, TypeKind};
use std::cmp::Ordering;

pub fn is_number_or_elements(value: Attr) -> bool {
    value.as_int().is_some() || value.as_float().is_some() || value.is_elements()
}

pub fn constant(ir: &Ir, op: Op) -> PassResult {
    let (ty, value) = (ir.ty(ir.result(op, 0)), ir.attr(op, "value"));
    ir.require(op, ty.is_signless_int() || !ty.is_int(), "integer return type must be signless")?;
    ir.require(op, value.is_some_and(is_number_or_elements), "value must be an integer, float, or elements attribute")?;
    let is_scalable = matches!(ty.kind(), TypeKind::Vector { scalable, .. } if scalable.contains(&true));
    let is_splat = value.and_then(Attr::as_dense).is_some_and(|dense| dense.is_splat());
    ir.require(op, is_splat || !is_scalable, "can initialize a scalable vector only with a splat")
}

pub fn select(ir: &Ir, op: Op) -> PassResult {
    let (condition, ty) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)));
    let fits = condition.is_i1() || condition == ty.with_element(Type::i1());
    ir.require(
        op,
        fits,
        format_args!("condition must be a signless i1 or have the shape of '{ty}', but is '{condition}'"),
    )
}

/// `suits` judges the element types.
fn cast(ir: &Ir, op: Op, suits: impl Fn(Type, Type) -> bool) -> PassResult {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)));
    let has_same_container = match (from.kind(), to.kind()) {
        (TypeKind::Tensor { .. }, TypeKind::Tensor { .. }) => {
            from.shape() == to.shape() && encoding(from) == encoding(to)
        }
        (TypeKind::MemRef { .. }, TypeKind::MemRef { .. }) => shapes_agree(from, to),
        _ => from.with_element(to.element_or_self()) == to,
    };
    ir.require(op, has_same_container, format_args!("requires the same shape for '{from}' and '{to}'"))?;
    let message = format_args!("operand type '{from}' and result type '{to}' are cast incompatible");
    ir.require(op, suits(from.element_or_self(), to.element_or_self()), message)
}

fn resizing_cast(ir: &Ir, op: Op, wanted: Ordering) -> PassResult {
    cast(ir, op, |_, _| element_width(ir, ir.result(op, 0)).cmp(&element_width(ir, ir.operand(op, 0))) == wanted)
}

pub fn conversion(ir: &Ir, op: Op) -> PassResult {
    cast(ir, op, |_, _| true)
}

pub fn extension(ir: &Ir, op: Op) -> PassResult {
    resizing_cast(ir, op, Ordering::Greater)
}

pub fn truncation(ir: &Ir, op: Op) -> PassResult {
    resizing_cast(ir, op, Ordering::Less)
}

pub fn bitcast(ir: &Ir, op: Op) -> PassResult {
    resizing_cast(ir, op, Ordering::Equal)
}

pub fn index_cast(ir: &Ir, op: Op) -> PassResult {
    cast(ir, op, |from, to| from.is_index() != to.is_index())
}
