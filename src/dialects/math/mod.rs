//! The math dialect: elementary functions and bit counts.

mod folds;

use super::arith::{self, FLOAT_BINARY, FLOAT_UNARY, INT_BINARY};
use super::type_rules::{BOOL_LIKE, FLOAT_LIKE, INT_LIKE, bools_of_same_shape};
use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect =
    Dialect { name: "math", ops: &[OPS], constant_op: Some(arith::constant_op), is_core: true, ..Dialect::DEFAULT };

const MIXED_TYPES: &[Trait] = &[Trait::Pure, Trait::Elementwise];
const FUNCTION: OpDef = FLOAT_UNARY.folding(folds::function);
const ROUNDING: OpDef = FLOAT_UNARY.folding(folds::rounding);
const BIT_FUNCTION: OpDef =
    OpDef { operands: &[one("operand", INT_LIKE)], format: "$operand attr-dict `:` type($result)", ..INT_BINARY }
        .folding(folds::bit_function);
const CLASSIFICATION: OpDef = OpDef {
    results: &[one("result", BOOL_LIKE).derived_from("operand", bools_of_same_shape)],
    traits: MIXED_TYPES,
    format: "$operand attr-dict `:` type($operand)",
    fold: Some(folds::classification),
    ..FLOAT_UNARY
};

#[rustfmt::skip]
static OPS: &[OpDef] = &[
    FLOAT_UNARY.named("math.absf", "Clears the sign of a float.").folding(folds::absf),
    FUNCTION.named("math.acos", "Gives the inverse cosine."),
    FUNCTION.named("math.acosh", "Gives the inverse hyperbolic cosine."),
    FUNCTION.named("math.asin", "Gives the inverse sine."),
    FUNCTION.named("math.asinh", "Gives the inverse hyperbolic sine."),
    FUNCTION.named("math.atan", "Gives the inverse tangent."),
    FUNCTION.named("math.atanh", "Gives the inverse hyperbolic tangent."),
    FUNCTION.named("math.cos", "Gives the cosine."),
    FUNCTION.named("math.cosh", "Gives the hyperbolic cosine."),
    FUNCTION.named("math.erf", "Gives the error function."),
    FUNCTION.named("math.erfc", "Gives one minus the error function."),
    FUNCTION.named("math.exp", "Raises e to a power."),
    FUNCTION.named("math.exp2", "Raises 2 to a power."),
    FUNCTION.named("math.expm1", "Raises e to a power and subtracts one, accurately near zero."),
    FUNCTION.named("math.log", "Gives the natural logarithm."),
    FUNCTION.named("math.log10", "Gives the logarithm to base 10."),
    FUNCTION.named("math.log1p", "Gives the natural logarithm of one plus the operand, accurately near zero."),
    FUNCTION.named("math.log2", "Gives the logarithm to base 2."),
    FUNCTION.named("math.sin", "Gives the sine."),
    FUNCTION.named("math.sinh", "Gives the hyperbolic sine."),
    FUNCTION.named("math.sqrt", "Gives the square root."),
    FUNCTION.named("math.tan", "Gives the tangent."),
    FUNCTION.named("math.tanh", "Gives the hyperbolic tangent."),
    FUNCTION.named("math.round", "Rounds to the nearest integer, and halves away from zero."),
    ROUNDING.named("math.roundeven", "Rounds to the nearest integer, and halves to the even one."),
    FUNCTION.named("math.trunc", "Rounds towards zero."),
    ROUNDING.named("math.ceil", "Rounds up."),
    ROUNDING.named("math.floor", "Rounds down."),
    FLOAT_UNARY.named("math.cbrt", "Gives the cube root."),
    FLOAT_UNARY.named("math.rsqrt", "Gives one over the square root."),
    FLOAT_BINARY.named("math.atan2", "Gives the angle of the point at these y and x.").folding(folds::atan2),
    FLOAT_BINARY.named("math.copysign", "Gives the first float with the sign of the second.").folding(folds::copysign),
    FLOAT_BINARY.named("math.powf", "Raises a float to a float power.").folding(folds::powf),
    INT_BINARY.named("math.ipowi", "Raises an integer to a signed integer power.").folding(folds::ipowi),
    BIT_FUNCTION.named("math.absi", "Gives the magnitude of a signed integer."),
    BIT_FUNCTION.named("math.ctlz", "Counts the leading zero bits."),
    BIT_FUNCTION.named("math.cttz", "Counts the trailing zero bits."),
    BIT_FUNCTION.named("math.ctpop", "Counts the bits that are set."),
    CLASSIFICATION.named("math.isfinite", "Tells whether a float is neither infinite nor NaN."),
    CLASSIFICATION.named("math.isinf", "Tells whether a float is infinite."),
    CLASSIFICATION.named("math.isnan", "Tells whether a float is NaN."),
    CLASSIFICATION.named("math.isnormal", "Tells whether a float is finite, and neither zero nor subnormal."),
    OpDef {
        name: "math.clampf",
        summary: "Limits a float to a range.",
        operands: &[one("value", FLOAT_LIKE), one("min", FLOAT_LIKE), one("max", FLOAT_LIKE)],
        format: "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        ..FLOAT_BINARY
    },
    OpDef {
        name: "math.fma",
        summary: "Multiplies and adds, with one rounding.",
        operands: &[one("a", FLOAT_LIKE), one("b", FLOAT_LIKE), one("c", FLOAT_LIKE)],
        format: "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
        ..FLOAT_BINARY
    },
    OpDef {
        name: "math.fpowi",
        summary: "Raises a float to a signed integer power.",
        operands: &[one("lhs", FLOAT_LIKE), one("rhs", INT_LIKE)],
        results: &[one("result", FLOAT_LIKE).same_as("lhs")],
        traits: MIXED_TYPES,
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
        verify: Some(|ir, op| {
            let are_alike = ir.ty(ir.operand(op, 0)).is_shaped() == ir.ty(ir.operand(op, 1)).is_shaped();
            ir.require(op, are_alike, "requires the same shape for all operands and results")
        }),
        ..FLOAT_BINARY
    },
    OpDef {
        name: "math.sincos",
        summary: "Gives both the sine and the cosine.",
        results: &[one("sin", FLOAT_LIKE).same_as("operand"), one("cos", FLOAT_LIKE).same_as("operand")],
        traits: MIXED_TYPES,
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)",
        name_hint: Some(port_name),
        ..FLOAT_UNARY
    },
];
