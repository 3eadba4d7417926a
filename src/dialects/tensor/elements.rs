//! The ops on a tensor's type and on its single elements.

use super::{CAST, RANKED, TENSOR, folds};
use crate::dialects::type_rules::shapes_agree;
use crate::dialects::{scf, shaped};
use crate::ir::Trait::Pure;
use crate::ir::*;

const NUMERIC: TypeRule = TypeRule::new("tensor of integer or floating-point values", |ty| {
    ty.is_tensor() && (ty.element_or_self().is_int() || ty.element_or_self().is_float())
});
const STATIC: TypeRule =
    TypeRule::new("statically shaped tensor of any type values", |ty| ty.is_tensor() && ty.has_static_shape());

pub static OPS: &[OpDef] = &[
    OpDef {
        name: CAST,
        summary: "Gives the same tensor under a type that says more, or less, about its shape.",
        operands: &[one("source", TENSOR)],
        results: &[one("cast", TENSOR)],
        verify: Some(|ir, op| shaped::verify_cast(ir, op, are_cast_compatible)),
        ..shaped::CAST
    },
    OpDef {
        name: "tensor.bitcast",
        summary: "Reads the bits of each element as another type.",
        operands: &[one("source", NUMERIC)],
        results: &[one("dest", NUMERIC)],
        verify: Some(|ir, op| shaped::verify_cast(ir, op, are_bitcast_compatible)),
        name_hint: None,
        ..shaped::CAST
    },
    OpDef {
        name: "tensor.dim",
        summary: "Gives the size of one dimension of a tensor.",
        operands: &[
            one(
                "source",
                TypeRule::new("non-0-ranked or unranked tensor", |ty| ty.is_tensor() && ty.rank() != Some(0)),
            ),
            one("index", INDEX),
        ],
        fold: Some(folds::dim),
        ..shaped::DIM
    },
    OpDef {
        name: "tensor.rank",
        summary: "Gives the number of dimensions of a tensor.",
        operands: &[one("source", TENSOR)],
        name_hint: Some(port_name),
        ..shaped::RANK
    },
    OpDef {
        name: "tensor.empty",
        summary: "Gives a tensor that has a shape, but no particular contents.",
        operands: &[variadic("dynamicSizes", INDEX)],
        results: &[one("result", RANKED)],
        traits: &[Pure],
        format: "`(` $dynamicSizes `)` attr-dict `:` type($result)",
        verify: Some(|ir, op| shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op))),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.extract",
        summary: "Gives one element of a tensor.",
        operands: &[one("tensor", RANKED), variadic("indices", INDEX)],
        results: &[one("extracted", ANY).derived_from("tensor", Type::element)],
        traits: &[Pure],
        format: "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 0)),
        name_hint: Some(port_name),
        fold: Some(folds::extract),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.insert",
        summary: "Gives a copy of a tensor in which one element is replaced.",
        operands: &[
            one("scalar", ANY).derived_from("dest", Type::element),
            one("dest", RANKED),
            variadic("indices", INDEX),
        ],
        results: &[one("inserted", RANKED).same_as("dest")],
        traits: &[Pure],
        format: "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 1)),
        name_hint: Some(port_name),
        fold: Some(folds::insert),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.from_elements",
        summary: "Builds a tensor from its elements, in row-major order.",
        operands: &[variadic("elements", ANY).derived_from("from_elements", Type::element)],
        results: &[one("from_elements", STATIC)],
        traits: &[Pure],
        format: "$elements attr-dict `:` type($from_elements)",
        verify: Some(|ir, op| {
            let (given, ty) = (ir.operand_count(op) as u64, ir.ty(ir.result(op, 0)));
            ir.require(
                op,
                ty.element_count() == Some(given),
                format_args!("number of operands ({given}) does not match '{ty}'"),
            )
        }),
        name_hint: Some(port_name),
        fold: Some(folds::build),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.splat",
        summary: "Builds a tensor in which every element is one value.",
        operands: &[one("input", ANY).derived_from("splat", Type::element), variadic("dynamicSizes", INDEX)],
        results: &[one("splat", RANKED)],
        traits: &[Pure],
        format: "$input (`[` $dynamicSizes^ `]`)? attr-dict `:` type($splat)",
        verify: Some(|ir, op| shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op) - 1)),
        name_hint: Some(port_name),
        fold: Some(folds::build),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.generate",
        summary: "Builds a tensor by running its region for the indices of each element.",
        operands: &[variadic("dynamicExtents", INDEX)],
        results: &[one("generated", RANKED)],
        regions: &[named("body")],
        traits: &[Trait::SingleBlock, Trait::RecursiveEffects],
        implicit_terminator: YIELD,
        format: "$dynamicExtents $body attr-dict `:` type($generated)",
        verify: Some(|ir, op| {
            shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op)).and_then(|()| verify_element_body(ir, op))
        }),
        name_hint: Some(port_name),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: YIELD,
        summary: "Gives the element that its region computed.",
        operands: &[one("value", ANY)],
        traits: &[Pure, Trait::ReturnLike],
        parents: &["tensor.generate", "tensor.pad"],
        format: "$value attr-dict `:` type($value)",
        ..OpDef::DEFAULT
    },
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
    scf::one_block_each(ir, op)?;
    let (ty, Some(body)) = (ir.ty(ir.result(op, 0)), ir.body(op)) else { return Ok(()) };
    let takes_indices =
        Some(ir.arguments(body).len()) == ty.rank() && ir.arguments(body).iter().all(|&index| ir.ty(index).is_index());
    ir.require(op, takes_indices, "must have one body argument of index type per dimension")?;
    let yields_element = ir.last_op(body).is_some_and(|last| ir.operand_types(last).eq(ty.element()));
    ir.require(op, yields_element, "body must end by yielding a value of the tensor's element type")
}
