//! The StableHLO ops that the quantization passes meet. The tolerant reader takes the others.

pub mod convolution;
mod dot;
pub mod syntax;
mod views;

pub use views::*;

use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "stablehlo",
    ops: &[OPS],
    custom: &[
        CustomSyntax { op: "stablehlo.constant", parse: syntax::parse_constant, print: syntax::print_constant },
        CustomSyntax { op: "stablehlo.convolution", parse: convolution::parse, print: convolution::print },
        CustomSyntax { op: "stablehlo.dot_general", parse: dot::parse, print: dot::print },
        syntax::elementwise("stablehlo.add"),
        syntax::elementwise("stablehlo.clamp"),
        syntax::elementwise("stablehlo.maximum"),
        syntax::elementwise("stablehlo.uniform_dequantize"),
        syntax::elementwise("stablehlo.uniform_quantize"),
    ],
    parse_attr: Some(|name, parser| match name {
        "stablehlo.conv" => Some(convolution::parse_attr(name, parser)),
        dot::DIMENSIONS => Some(dot::parse_attr(parser)),
        _ => None,
    }),
    constant_op: Some(|value, _| value.is_elements().then_some("stablehlo.constant")),
    ..Dialect::DEFAULT
};

const TENSOR: TypeRule = TypeRule::new("tensor", Type::is_tensor);
const UNARY: OpDef = OpDef {
    operands: &[one("operand", TENSOR)],
    results: &[one("result", TENSOR)],
    traits: &[Trait::Pure],
    ..OpDef::DEFAULT
};
const BINARY: OpDef = OpDef { operands: &[one("lhs", TENSOR), one("rhs", TENSOR)], ..UNARY };

static OPS: &[OpDef] = &[
    OpDef {
        name: "stablehlo.constant",
        summary: "A constant tensor.",
        operands: &[],
        attrs: &[required_attr("value", AttrRule::new("constant tensor attribute", Attr::is_elements))],
        traits: &[Trait::Pure, Trait::ConstantLike],
        name_hint: Some(|ir, value| Some(if ir.ty(value).element_or_self().is_int() { "c" } else { "cst" }.to_owned())),
        ..UNARY
    },
    OpDef {
        name: "stablehlo.convolution",
        summary: "Slides a kernel over its input, and sums the products in each window.",
        attrs: convolution::ATTRS,
        ..BINARY
    },
    OpDef {
        name: "stablehlo.dot_general",
        summary: "Multiplies two tensors, and sums over their contracting dimensions.",
        attrs: dot::ATTRS,
        ..BINARY
    },
    OpDef { name: "stablehlo.add", summary: "Adds, element by element.", ..BINARY },
    OpDef { name: "stablehlo.maximum", summary: "Takes the larger of each two elements.", ..BINARY },
    OpDef {
        name: "stablehlo.clamp",
        summary: "Keeps each element between two bounds.",
        operands: &[one("min", TENSOR), one("operand", TENSOR), one("max", TENSOR)],
        ..UNARY
    },
    OpDef {
        name: "stablehlo.uniform_quantize",
        summary: "Rounds floats, or quantized values of another type, to a quantized type.",
        ..UNARY
    },
    OpDef {
        name: "stablehlo.uniform_dequantize",
        summary: "Gives the floats that quantized values stand for.",
        ..UNARY
    },
];

/// For a convolution or a product, the axis of its second operand that becomes the result's channels.
pub fn output_channel_axis(ir: &Ir, op: Op) -> Option<i64> {
    convolution::kernel_output_axis(ir, op).or_else(|| dot::first_free_rhs_axis(ir, op))
}
