//! The math dialect: elementary functions and bit counts.

mod folds;
mod views;

use super::arith;
use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "math",
    refinements: &[OPS],
    constant_op: Some(arith::constant_op),
    is_core: true,
    ..Dialect::DEFAULT
};

const FUNCTION: OpDef = OpDef::DEFAULT.folding(folds::function);
const ROUNDING: OpDef = OpDef::DEFAULT.folding(folds::rounding);
const BIT_FUNCTION: OpDef = OpDef::DEFAULT.folding(folds::bit_function);
const CLASSIFICATION: OpDef = OpDef::DEFAULT.folding(folds::classification);

#[rustfmt::skip]
static OPS: &[OpDef] = &[
    OpDef::new("math.absf", "Clears the sign of a float.").folding(folds::absf),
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
    OpDef::new("math.cbrt", "Gives the cube root."),
    OpDef::new("math.rsqrt", "Gives one over the square root."),
    OpDef::new("math.atan2", "Gives the angle of the point at these y and x.").folding(folds::atan2),
    OpDef::new("math.copysign", "Gives the first float with the sign of the second.").folding(folds::copysign),
    OpDef::new("math.powf", "Raises a float to a float power.").folding(folds::powf),
    OpDef::new("math.ipowi", "Raises an integer to a signed integer power.").folding(folds::ipowi),
    BIT_FUNCTION.named("math.absi", "Gives the magnitude of a signed integer."),
    BIT_FUNCTION.named("math.ctlz", "Counts the leading zero bits."),
    BIT_FUNCTION.named("math.cttz", "Counts the trailing zero bits."),
    BIT_FUNCTION.named("math.ctpop", "Counts the bits that are set."),
    CLASSIFICATION.named("math.isfinite", "Tells whether a float is neither infinite nor NaN."),
    CLASSIFICATION.named("math.isinf", "Tells whether a float is infinite."),
    CLASSIFICATION.named("math.isnan", "Tells whether a float is NaN."),
    CLASSIFICATION.named("math.isnormal", "Tells whether a float is finite, and neither zero nor subnormal."),
    OpDef::new("math.clampf", "Limits a float to a range."),
    OpDef::new("math.fma", "Multiplies and adds, with one rounding."),
    OpDef::new("math.sincos", "Gives both the sine and the cosine."),
    OpDef { verify: Some(verify_power), ..OpDef::new("math.fpowi", "Raises a float to a signed integer power.") },
];

fn verify_power(ir: &Ir, op: Op) -> PassResult {
    let shaped = ir.operand_types(op).filter(|ty| ty.is_shaped()).count();
    ir.require(op, shaped != 1, "requires the same shape for all operands and results")
}
