//! The ops that give the same elements, or bits, in another shape.

use super::views::*;
use super::{Dims, UNIT, checked, dims, require_result, require_same_elements, result_type, vector_of};
use crate::dialects::type_rules::is_permutation;
use crate::ir::*;

pub static OPS: &[OpDef] = &[
    checked(Bitcast::NAME, verify_bitcast, "Takes a vector's bits for elements of another type."),
    checked(Broadcast::NAME, verify_broadcast, "Repeats a scalar or a vector to fill a larger vector."),
    checked(ShapeCast::NAME, verify_shape_cast, "Gives the same elements, in order, in another shape."),
    checked(Transpose::NAME, verify_transpose, "Puts a vector's dimensions in another order."),
    checked(Interleave::NAME, verify_interleave, "Takes the elements of two vectors in turn."),
    checked(Deinterleave::NAME, verify_deinterleave, "Splits a vector into its even and its odd elements."),
    checked(TypeCast::NAME, verify_type_cast, "Views a buffer of scalars as a buffer that holds one vector."),
];

fn source_and_result(ir: &Ir, op: Op) -> (Type, Type) {
    (ir.ty(Unary::wrap(op).source(ir)), result_type(ir, op))
}

fn verify_bitcast(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = source_and_result(ir, op);
    let [(outer, bits), (new_outer, new_bits)] = [source, result].map(|ty| {
        let mut dims = dims(ty);
        let (last, element) = (dims.pop().unwrap_or(UNIT), ty.element_or_self());
        let width = if element.is_index() { None } else { element.bit_width() };
        (dims, width.map(|width| i128::from(last.size) * i128::from(width)))
    });
    ir.require(
        op,
        outer.iter().map(|dim| dim.size).eq(new_outer.iter().map(|dim| dim.size)),
        "dimension size mismatch",
    )?;
    let are_as_wide = bits.zip(new_bits).is_none_or(|(old, new)| old == new);
    ir.require(op, are_as_wide, "source/result bitwidth of the minor 1-D vectors must be equal")
}

fn verify_broadcast(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = source_and_result(ir, op);
    require_same_elements(ir, op, source, result)?;
    let (from, to) = (dims(source), dims(result));
    ir.require(op, from.len() <= to.len(), "source rank higher than destination rank")?;
    let fits = from.iter().rev().zip(to.iter().rev()).all(|(from, to)| from == to || *from == UNIT);
    ir.require(op, fits, format_args!("dimension mismatch between '{source}' and '{result}'"))
}

fn verify_shape_cast(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = source_and_result(ir, op);
    require_same_elements(ir, op, source, result)?;
    let extent = |ty: Type| (ty.element_count(), dims(ty).iter().filter(|dim| dim.is_scalable).count());
    ir.require(op, extent(source) == extent(result), "has different number of elements at source and result")
}

fn verify_transpose(ir: &Ir, op: Op) -> PassResult {
    let transpose = Transpose::wrap(op);
    let (source, order) = (ir.ty(transpose.vector(ir)), transpose.permutation(ir).unwrap_or_default());
    let dims = dims(source);
    ir.require(op, is_permutation(order, dims.len()), "permutation is not valid for the vector's rank")?;
    let permuted: Dims = order.iter().map(|&index| dims[index as usize]).collect();
    let result = result_type(ir, op);
    require_same_elements(ir, op, source, result)?;
    let fits = permuted.iter().map(|dim| &dim.size).eq(super::sizes(result));
    ir.require(op, fits, format_args!("dimension size mismatch between '{source}', permuted, and '{result}'"))
}

fn verify_type_cast(ir: &Ir, op: Op) -> PassResult {
    let [source, result] = [ir.ty(TypeCast::wrap(op).memref(ir)), result_type(ir, op)].map(|ty| {
        let element = ty.element_or_self();
        ([ty.shape().unwrap_or_default(), super::sizes(element)].concat(), element.element_or_self())
    });
    ir.require(op, source == result, "expects the same scalars and concatenated shapes in operand and result")
}

fn doubled(half: Type) -> Type {
    let mut dims = dims(half);
    let last = dims.pop().unwrap_or(UNIT);
    dims.push(super::Dim { size: last.size.saturating_mul(2), ..last });
    vector_of(&dims, half.element_or_self())
}

fn verify_interleave(ir: &Ir, op: Op) -> PassResult {
    require_result(ir, op, doubled(ir.ty(Interleave::wrap(op).lhs(ir))))
}

fn verify_deinterleave(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = source_and_result(ir, op);
    ir.require(op, doubled(result) == source, "expected each result to have half of the source's trailing dimension")
}
