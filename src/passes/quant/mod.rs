//! The quantization and TFLite passes.

mod cast_bf16;
mod default_quant;
mod hashtables;
mod insert_weight_param;
mod kernels;
mod merge_fusion;
mod pairs;
mod prepare_drq;
mod prepare_dynamic_range;
mod quantize;
mod quantize_weights;
mod rounding;
mod scales;
mod top_k;
mod weight_method;

use crate::rewrite::Pass;

#[rustfmt::skip]
pub static PASSES: &[&Pass] = &[
    &prepare_dynamic_range::PASS,
    &default_quant::PASS,
    &quantize::PASS,
    &hashtables::PASS,
    &top_k::PASS,
    &quantize_weights::PASS,
    &prepare_drq::PASS,
    &cast_bf16::PASS,
    &insert_weight_param::PASS,
    &merge_fusion::PASS,
];
