//! TensorFlow's TPU and replication passes.

mod attributes;
mod cluster_formation;
mod copy_with_dynamic_shape;
mod devices;
mod dynamic_layout;
mod head_tail;
mod hoist_broadcast_read;
mod hoist_invariant_ops;
mod hoist_invariant_writes;
mod host_expansion;
mod merge_variables;
mod outside_compilation;
mod parameter_replication;
mod program_key;
mod protos;
mod read_for_write;
mod region_ops;
mod resource_partition;
mod sharding_identification;
mod signature_attrs;
mod variables;

pub use protos::decoded_attrs;

use crate::rewrite::Pass;

type IndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

pub static PASSES: &[&Pass] = &[
    &cluster_formation::PASS,
    &sharding_identification::PASS,
    &parameter_replication::PASS,
    &host_expansion::PASS,
    &head_tail::PASS,
    &outside_compilation::PASS,
    &hoist_invariant_ops::PASS,
    &hoist_invariant_writes::PASS,
    &hoist_broadcast_read::PASS,
    &resource_partition::PASS,
    &read_for_write::PASS,
    &merge_variables::PASS,
    &dynamic_layout::PASS,
    &copy_with_dynamic_shape::PASS,
    &program_key::PASS,
];

#[cfg(test)]
mod tests;
