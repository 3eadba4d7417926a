//! The MHLO ops that TensorFlow's passes meet or make, with one op of `shape`.

mod syntax;
mod verify;
mod views;

pub use views::*;

use super::stablehlo::{convolution, regions, syntax as shared};
use super::tf::rules::{ELEMENTS, TENSOR};
use super::tf::{Arithmetic, is_all};
use crate::ir::*;
use crate::rewrite::NewOp;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "mhlo",
    ops: &[OPS],
    custom: &[
        CustomSyntax { op: "mhlo.constant", parse: shared::parse_constant, print: shared::print_constant },
        CustomSyntax { op: "mhlo.convolution", parse: convolution::parse, print: convolution::print },
        CustomSyntax { op: "mhlo.compare", parse: syntax::parse_compare, print: syntax::print_compare },
        CustomSyntax { op: "mhlo.reduce", parse: regions::parse_reduce, print: regions::print_reduce },
        CustomSyntax { op: "mhlo.while", parse: regions::parse_while, print: regions::print_while },
        shared::elementwise("mhlo.add"),
        shared::elementwise("mhlo.maximum"),
        shared::elementwise("mhlo.minimum"),
        shared::elementwise("mhlo.multiply"),
    ],
    parse_attr: Some(|name, parser| (name == "mhlo.conv").then(|| convolution::parse_attr(name, parser))),
    constant_op: Some(|value, ty| (value.is_elements() && value.ty() == Some(ty)).then_some("mhlo.constant")),
    ..Dialect::DEFAULT
};

pub static SHAPE_DIALECT: Dialect = Dialect {
    name: "shape",
    ops: &[&[OpDef {
        name: "shape.shape_of",
        summary: "Gives the dimensions of a value.",
        operands: &[one("arg", ANY)],
        results: &[one("result", ANY)],
        format: "$arg attr-dict `:` type($arg) `->` type($result)",
        ..UNARY
    }]],
    ..Dialect::DEFAULT
};

const BROADCAST_DIMENSIONS: &str = "broadcast_dimensions";

const UNARY: OpDef = OpDef {
    operands: &[one("operand", TENSOR)],
    results: &[one("result", TENSOR)],
    traits: &[Trait::Pure],
    ..OpDef::DEFAULT
};
const BINARY: OpDef = OpDef { operands: &[one("lhs", TENSOR), one("rhs", TENSOR)], ..UNARY };
const COMMUTATIVE: OpDef = OpDef { traits: &[Trait::Pure, Trait::Commutative], fold: Some(fold_arithmetic), ..BINARY };
const WITH_BODY: OpDef = OpDef {
    operands: &[variadic("operands", ANY)],
    results: &[variadic("results", ANY)],
    regions: &[named("body")],
    traits: &[Trait::SingleBlock, Trait::RecursiveEffects],
    implicit_terminator: "mhlo.return",
    ..OpDef::DEFAULT
};

static OPS: &[OpDef] = &[
    OpDef {
        name: "mhlo.constant",
        summary: "A constant tensor.",
        operands: &[],
        attrs: &[required_attr("value", ELEMENTS)],
        traits: &[Trait::Pure, Trait::ConstantLike],
        ..UNARY
    },
    OpDef { name: "mhlo.add", summary: "Adds, element by element.", ..COMMUTATIVE },
    OpDef { name: "mhlo.multiply", summary: "Multiplies, element by element.", ..COMMUTATIVE },
    OpDef { name: "mhlo.maximum", summary: "Takes the larger of each two elements.", fold: None, ..COMMUTATIVE },
    OpDef { name: "mhlo.minimum", summary: "Takes the smaller of each two elements.", fold: None, ..COMMUTATIVE },
    OpDef {
        name: "mhlo.compare",
        summary: "Compares, element by element.",
        attrs: &[required_attr("comparison_direction", ANY_ATTR), optional_attr("compare_type", ANY_ATTR)],
        ..BINARY
    },
    OpDef {
        name: "mhlo.convolution",
        summary: "Slides a kernel over its input, and sums the products in each window.",
        attrs: convolution::ATTRS,
        ..BINARY
    },
    OpDef {
        name: "mhlo.dot",
        summary: "Multiplies two vectors or matrices.",
        attrs: &[optional_attr("precision_config", ARRAY_ATTR)],
        ..BINARY
    },
    OpDef {
        name: "mhlo.reshape",
        summary: "Gives the same elements another shape.",
        format: "$operand attr-dict `:` functional-type(operands, results)",
        ..UNARY
    },
    OpDef {
        name: "mhlo.broadcast_in_dim",
        summary: "Repeats a tensor to fill a larger shape; its own dimensions go where the attribute says.",
        attrs: &[required_attr(BROADCAST_DIMENSIONS, ELEMENTS)],
        fold: Some(fold_broadcast),
        ..UNARY
    },
    OpDef {
        name: "mhlo.dynamic_broadcast_in_dim",
        summary: "Repeats a tensor to fill a shape that is known only at run time.",
        operands: &[one("operand", TENSOR), one("output_dimensions", TENSOR)],
        attrs: &[
            required_attr(BROADCAST_DIMENSIONS, ELEMENTS),
            optional_attr("known_expanding_dimensions", ELEMENTS),
            optional_attr("known_nonexpanding_dimensions", ELEMENTS),
        ],
        ..UNARY
    },
    OpDef {
        name: "mhlo.reduce",
        summary: "Combines the elements along some dimensions, by its region.",
        operands: &[variadic("inputs", TENSOR), variadic("init_values", TENSOR)],
        attrs: &[required_attr("dimensions", ELEMENTS)],
        verify: Some(verify::verify_reduce),
        ..WITH_BODY
    },
    OpDef {
        name: "mhlo.all_reduce",
        summary: "Combines a tensor across a group of replicas, by its region; each gets the result.",
        attrs: &[
            required_attr("replica_groups", ELEMENTS),
            optional_attr("channel_handle", ANY_ATTR),
            optional_attr("use_global_device_ids", UNIT_ATTR),
        ],
        traits: &[Trait::SingleBlock],
        ..WITH_BODY
    },
    OpDef {
        name: "mhlo.while",
        summary: "Runs its second region as long as the first returns true.",
        regions: &[named("cond"), named("body")],
        verify: Some(verify::verify_while),
        name_hint: Some(regions::name_in_while),
        ..WITH_BODY
    },
    OpDef {
        name: "mhlo.return",
        summary: "Ends a region and hands its operands to the op around it.",
        operands: &[variadic("results", ANY)],
        traits: &[Trait::Pure, Trait::Terminator],
        format: "$results attr-dict (`:` type($results)^)?",
        ..OpDef::DEFAULT
    },
];

pub fn constant(value: Dense) -> NewOp {
    NewOp::new("mhlo.constant").results([value.ty()]).attr("value", Attr::dense(value))
}

fn fold_broadcast(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Fold {
    let (input, ty) = (ir.operand(op, 0), ir.ty(ir.result(op, 0)));
    if ir.ty(input) == ty {
        let axes =
            ir.attr(op, BROADCAST_DIMENSIONS).and_then(Attr::as_dense).filter(|axes| Some(axes.len()) == ty.rank());
        let is_identity = axes.and_then(Dense::to_i64s).is_some_and(|axes| axes.is_sorted());
        return if is_identity { Fold::Value(input) } else { Fold::NoMatch };
    }
    let element = constants[0].and_then(|input| input.as_dense()?.splat_value());
    match element.filter(|element| ty.element_count().is_some() && element.ty() == ty.element()) {
        Some(element) => Fold::Constant(Attr::dense(Dense::splat(ty, element))),
        None => Fold::NoMatch,
    }
}

fn fold_arithmetic(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Fold {
    let (name, neutral) = if ir.is(op, "mhlo.add") { (Arithmetic::Add, 0.0) } else { (Arithmetic::Multiply, 1.0) };
    let ty = ir.ty(ir.result(op, 0));
    let dense = |side: usize| constants[side].and_then(Attr::as_dense).filter(|dense| dense.ty() == ty);
    if let Some(side) =
        (0..2).find(|&side| dense(side).is_some_and(|it| is_all(it, neutral)) && ir.ty(ir.operand(op, 1 - side)) == ty)
    {
        return Fold::Value(ir.operand(op, 1 - side));
    }
    dense(0)
        .zip(dense(1))
        .and_then(|(lhs, rhs)| name.evaluate(lhs, rhs))
        .map_or(Fold::NoMatch, |it| Fold::Constant(Attr::dense(it)))
}
