//! The ops on a tensor's type and on its single elements.

use super::{CAST, UPDATES_DESTINATION, folds};
use crate::dialects::shaped;
use crate::dialects::type_rules::shapes_agree;
use crate::ir::*;

pub static OPS: &[OpDef] = &[
    OpDef {
        name: CAST,
        summary: "Gives the same tensor under a type that says more, or less, about its shape.",
        verify: Some(|ir, op| shaped::verify_cast(ir, op, are_cast_compatible)),
        ..shaped::CAST
    },
    OpDef {
        name: "tensor.bitcast",
        summary: "Reads the bits of each element as another type.",
        verify: Some(|ir, op| shaped::verify_cast(ir, op, are_bitcast_compatible)),
        name_hint: None,
        ..shaped::CAST
    },
    OpDef {
        name: "tensor.dim",
        summary: "Gives the size of one dimension of a tensor.",
        fold: Some(folds::dim),
        ..shaped::DIM
    },
    OpDef {
        name: "tensor.rank",
        summary: "Gives the number of dimensions of a tensor.",
        name_hint: Some(shaped::op_mnemonic),
        ..shaped::RANK
    },
    OpDef {
        name: "tensor.empty",
        summary: "Gives a tensor that has a shape, but no particular contents.",
        verify: Some(|ir, op| shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op))),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.extract",
        summary: "Gives one element of a tensor.",
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 0)),
        fold: Some(folds::extract),
        name_hint: Some(|_, _| Some("extracted".into())),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.insert",
        summary: "Gives a copy of a tensor in which one element is replaced.",
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 1)),
        fold: Some(folds::insert),
        interfaces: UPDATES_DESTINATION,
        name_hint: Some(|_, _| Some("inserted".into())),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.from_elements",
        summary: "Builds a tensor from its elements, in row-major order.",
        operands: &[variadic("elements", ANY).derived_from("result", Type::element)],
        verify: Some(|ir, op| {
            let (given, ty) = (ir.operand_count(op) as u64, ir.ty(ir.result(op, 0)));
            ir.require(
                op,
                ty.element_count() == Some(given),
                format_args!("number of operands ({given}) does not match '{ty}'"),
            )
        }),
        fold: Some(folds::build),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.splat",
        summary: "Builds a tensor in which every element is one value.",
        verify: Some(|ir, op| shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op) - 1)),
        fold: Some(folds::build),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.generate",
        summary: "Builds a tensor by running its region for the indices of each element.",
        verify: Some(|ir, op| {
            shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op)).and_then(|()| verify_element_body(ir, op))
        }),
        name_hint: Some(|ir, value| ir.defining_op(value).map(|_| "generated".into())),
        ..OpDef::DEFAULT
    },
    OpDef { name: YIELD, summary: "Gives the element that its region computed.", ..OpDef::DEFAULT },
];

pub const YIELD: &str = "tensor.yield";

fn are_bitcast_compatible(from: Type, to: Type) -> bool {
    from.element_or_self().bit_width() == to.element_or_self().bit_width() && shapes_agree(from, to)
}

fn are_cast_compatible(from: Type, to: Type) -> bool {
    from.element() == to.element() && shapes_agree(from, to)
}

/// The op's region must map the indices of an element of its result to that element.
pub fn verify_element_body(ir: &Ir, op: Op) -> PassResult {
    let (ty, Some(body)) = (ir.ty(ir.result(op, 0)), ir.body(op)) else { return Ok(()) };
    let takes_indices =
        Some(ir.arguments(body).len()) == ty.rank() && ir.arguments(body).iter().all(|&index| ir.ty(index).is_index());
    ir.require(op, takes_indices, "must have one body argument of index type per dimension")?;
    let yields_element = ir.last_op(body).is_some_and(|last| ir.operand_types(last).eq(ty.element()));
    ir.require(op, yields_element, "body must end by yielding a value of the tensor's element type")
}
