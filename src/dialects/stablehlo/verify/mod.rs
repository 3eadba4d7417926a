//! The rules of the StableHLO specification on shapes, axes and element types.
//!
//! Most compute the shape that the result must have; a dynamic size fits any other. The rules on quantization, on the
//! bounds of dynamic sizes and on channels are not checked.

pub mod calls;
mod collectives;
pub mod elementwise;
mod indexing;
mod linear_algebra;
mod regions;
mod shapes;
mod windows;

use super::subject::Subject;
use crate::ir::{Ir, Op, OpDef, PassResult, Type, TypeRule};

pub type Rule = fn(Subject) -> PassResult;

/// No rule can say anything of an unranked tensor, which CHLO and custom calls allow.
pub fn apply(ir: &Ir, op: Op, rule: Rule) -> PassResult {
    let is_unranked = |ty: Type| ty.is_tensor() && ty.shape().is_none();
    if ir.operand_types(op).chain(ir.result_types(op)).any(is_unranked) { Ok(()) } else { rule(Subject { ir, op }) }
}

/// A rule as an op's verifier.
macro_rules! checking {
    ($rule:expr) => {
        Some(|ir, op| $crate::dialects::stablehlo::verify::apply(ir, op, $rule))
    };
}
pub(in crate::dialects) use checking;

pub fn verifier(name: &str, def: &OpDef) -> Option<fn(&Ir, Op) -> PassResult> {
    match name {
        "abs" | "imag" | "real" => checking!(elementwise::to_real),
        "add" => checking!(elementwise::add),
        "bitcast_convert" => checking!(elementwise::bitcast_convert),
        "clamp" => checking!(elementwise::clamp),
        "compare" => checking!(elementwise::compare),
        "complex" => checking!(elementwise::complex),
        "constant" => checking!(elementwise::constant),
        "select" => checking!(elementwise::select),
        "broadcast" => checking!(shapes::broadcast),
        "broadcast_in_dim" => checking!(shapes::broadcast_in_dim),
        "concatenate" => checking!(shapes::concatenate),
        "dynamic_broadcast_in_dim" => checking!(shapes::dynamic_broadcast_in_dim),
        "dynamic_iota" => checking!(shapes::dynamic_iota),
        "dynamic_reshape" => checking!(shapes::dynamic_reshape),
        "dynamic_slice" => checking!(shapes::dynamic_slice),
        "dynamic_update_slice" => checking!(shapes::dynamic_update_slice),
        "get_dimension_size" | "set_dimension_size" => checking!(shapes::dimension_size),
        "get_tuple_element" => checking!(shapes::get_tuple_element),
        "iota" => checking!(shapes::iota),
        "collective_permute" | "optimization_barrier" => checking!(shapes::results_like_operands),
        "pad" => checking!(shapes::pad),
        "reshape" => checking!(shapes::reshape),
        "reverse" => checking!(shapes::reverse),
        "slice" => checking!(shapes::slice),
        "transpose" => checking!(shapes::transpose),
        "tuple" => checking!(shapes::tuple),
        "batch_norm_grad" | "batch_norm_inference" | "batch_norm_training" => checking!(linear_algebra::batch_norm),
        "cholesky" => checking!(linear_algebra::cholesky),
        "dot" => checking!(linear_algebra::dot),
        "dot_general" => checking!(linear_algebra::dot_general),
        "fft" => checking!(linear_algebra::fft),
        "triangular_solve" => checking!(linear_algebra::triangular_solve),
        "case" | "if" => checking!(regions::branches),
        "map" => checking!(regions::map),
        "reduce" => checking!(regions::reduce),
        "sort" => checking!(regions::sort),
        "while" => checking!(regions::while_loop),
        "convolution" | "dynamic_conv" => checking!(windows::convolution),
        "reduce_window" => checking!(windows::reduce_window),
        "select_and_scatter" => checking!(windows::select_and_scatter),
        "dynamic_gather" | "gather" => checking!(indexing::gather),
        "scatter" => checking!(indexing::scatter),
        "all_gather" => checking!(collectives::all_gather),
        "all_reduce" => checking!(collectives::all_reduce),
        "all_to_all" => checking!(collectives::all_to_all),
        "reduce_scatter" => checking!(collectives::reduce_scatter),
        "custom_call" => checking!(calls::custom_call),
        _ if def.declares("CompatibleOperandsAndResultType") => checking!(elementwise::same_types),
        _ => None,
    }
}

/// The table cannot say which elements an op takes if quantized ones are among them, since that test is C++.
pub fn first_operand_rule(name: &str) -> Option<TypeRule> {
    const FLOATS: TypeRule = TypeRule::new("ranked tensor of floats or quantized values", |ty| {
        has_elements(ty, |element| !element.is_int_or_index() && !element.is_complex())
    });
    const INEXACT: TypeRule = TypeRule::new("ranked tensor of floats, complex numbers or quantized values", |ty| {
        has_elements(ty, |element| !element.is_int_or_index())
    });
    const NUMBERS: TypeRule =
        TypeRule::new("ranked tensor of numbers", |ty| has_elements(ty, |element| !element.is_i1()));
    Some(match name {
        "batch_norm_grad"
        | "batch_norm_inference"
        | "batch_norm_training"
        | "ceil"
        | "floor"
        | "is_finite"
        | "reduce_precision"
        | "round_nearest_afz"
        | "round_nearest_even"
        | "uniform_quantize" => FLOATS,
        "atan2"
        | "cbrt"
        | "cholesky"
        | "cosine"
        | "exponential"
        | "exponential_minus_one"
        | "log"
        | "log_plus_one"
        | "logistic"
        | "rsqrt"
        | "sine"
        | "sqrt"
        | "tan"
        | "tanh" => INEXACT,
        "abs" | "divide" | "negate" | "power" | "remainder" | "sign" | "subtract" => NUMBERS,
        _ => return None,
    })
}

fn has_elements(ty: Type, accepts: fn(Type) -> bool) -> bool {
    ty.is_tensor() && ty.rank().is_some() && accepts(ty.element_or_self())
}
