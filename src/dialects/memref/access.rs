//! The ops that read and write buffers, and ask for their shapes.

use super::{folds, layout};
use crate::dialects::shaped;
use crate::ir::*;

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "memref.load",
        summary: "Reads one element of a buffer.",
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 0)),
        fold: Some(folds::skip_cast),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.store",
        summary: "Writes one element of a buffer.",
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 1)),
        fold: Some(folds::skip_cast_of_target),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.atomic_rmw",
        summary: "Updates one element of a buffer in one indivisible step, and gives its old value.",
        verify: Some(verify_atomic),
        fold: Some(folds::skip_cast_of_target),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.generic_atomic_rmw",
        summary: "Replaces one element of a buffer, in one indivisible step, with what its region makes of it.",
        format: "$memref `[` $indices `]` `:` type($memref) $atomic_body attr-dict",
        verify: Some(verify_atomic_region),
        ..OpDef::DEFAULT
    },
    OpDef::new("memref.atomic_yield", "Gives the element's new value."),
    OpDef {
        name: "memref.copy",
        summary: "Copies all elements of one buffer to another.",
        fold: Some(folds::copy),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.cast",
        summary: "Gives the same buffer under a type that says more, or less, about its shape and layout.",
        verify: Some(|ir, op| shaped::verify_cast(ir, op, layout::are_cast_compatible)),
        fold: Some(folds::cast),
        ..shaped::CAST
    },
    OpDef {
        name: "memref.dim",
        summary: "Gives the size of one dimension of a buffer.",
        fold: Some(folds::dim),
        ..shaped::DIM
    },
    OpDef { name: "memref.rank", summary: "Gives the number of dimensions of a buffer.", ..shaped::RANK },
];

fn verify_atomic(ir: &Ir, op: Op) -> PassResult {
    shaped::verify_indices(ir, op, 1)?;
    let kind = ir.case_name(op, "kind").unwrap_or_default();
    let (ty, needs_float) = (ir.ty(ir.operand(op, 0)), kind.ends_with('f'));
    let fits = (ty.is_float() || ty.is_signless_int()) && (kind == "assign" || ty.is_float() == needs_float);
    ir.require(
        op,
        fits,
        format_args!("with kind '{kind}' expects {} type", if needs_float { "a floating-point" } else { "an integer" }),
    )
}

fn verify_atomic_region(ir: &Ir, op: Op) -> PassResult {
    shaped::verify_indices(ir, op, 0)?;
    let (body, element) = (ir.body(op), || ir.result_types(op));
    let arguments = body.iter().flat_map(|&body| ir.arguments(body)).map(|&argument| ir.ty(argument));
    ir.require(op, arguments.eq(element()), "expected one block argument, of the result's type")?;
    let yields_element =
        body.and_then(|body| ir.last_op(body)).is_some_and(|last| ir.operand_types(last).eq(element()));
    ir.require(op, yields_element, "expected its region to yield a value of the result's type")?;
    match ir.children(op).find(|&inner| !ir.is_effect_free(inner) && ir.def(inner).is_some()) {
        Some(inner) => Err(ir.error(inner, "the body of 'memref.generic_atomic_rmw' may have no side effects")),
        None => Ok(()),
    }
}
