//! TensorFlow's graph passes.

mod cluster_ops_by_policy;
pub mod clusters;
mod collections;
mod control_to_data;
mod dependents;
mod device_cluster_formation;
mod fuse_mhlo_convolution;
mod fused_kernel_matcher;
mod group_by_dialect;
mod guarantee_one_use;
mod hoist_loop_invariant;
mod legalize_collective;
mod merge_control_flow;
mod order_by_dialect;
mod remove_unused_arguments;
mod tensor_device_copy;
mod test_clustering_policy;
pub mod why_not;

use crate::rewrite::Pass;

/// How each pass that folds as it goes differs from TensorFlow's.
const FOLDS_FEWER: &str =
    "TensorFlow runs any kernel on constants; only arithmetic, casts and changes of shape fold here.";

#[rustfmt::skip]
pub static PASSES: &[&Pass] = &[
    &hoist_loop_invariant::PASS,
    &device_cluster_formation::PASS,
    &group_by_dialect::PASS,
    &order_by_dialect::PASS,
    &merge_control_flow::PASS,
    &test_clustering_policy::PASS,
    &cluster_ops_by_policy::PASS,
    &fused_kernel_matcher::PASS,
    &fuse_mhlo_convolution::PASS,
    &guarantee_one_use::PASS,
    &remove_unused_arguments::PASS,
    &control_to_data::PASS,
    &tensor_device_copy::PASS,
    &collections::stack::PASS,
    &collections::tensor_array::PASS,
    &collections::tensor_list::PASS,
    &legalize_collective::PASS,
];
