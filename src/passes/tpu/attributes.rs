//! The attributes through which the TPU passes talk to each other.

use crate::dialects::tf;
use crate::ir::limits::MAX_CORES;
use crate::ir::{Attr, Ir, Op, PassResult};
use crate::rewrite::NewOp;

pub const DEVICE: &str = "device";
pub const COMPILE_DEVICE_TYPE: &str = "_xla_compile_device_type";
pub const REPLICATION_INFO: &str = "_replication_info";
pub const OUTSIDE_COMPILATION: &str = "_xla_outside_compilation";
pub const MAP_OUTSIDE_COMPILATION: &str = "_xla_map_outside_compilation";
pub const MIRRORED_VARIABLES: &str = "_mirrored_variable_indices";
pub const CORES_PER_REPLICA: &str = "num_cores_per_replica";
pub const USE_SPMD: &str = "use_spmd_for_xla_partitioning";
pub const SHARDING: &str = "_XlaSharding";
pub const SHARDING_V2: &str = "_XlaShardingV2";

/// The attribute, if it is a string of any bytes.
pub fn string_attr(ir: &Ir, op: Op, name: &str) -> Option<Attr> {
    ir.attr(op, name).filter(|attr| attr.as_bytes().is_some())
}

pub fn is_marked_for_host(ir: &Ir, op: Op) -> bool {
    string_attr(ir, op, OUTSIDE_COMPILATION).is_some()
}

pub fn cores_per_replica(ir: &Ir, op: Op) -> PassResult<Option<usize>> {
    let Some(cores) = ir.int_attr(op, CORES_PER_REPLICA) else { return Ok(None) };
    match usize::try_from(cores) {
        Ok(cores @ 1..=MAX_CORES) => Ok(Some(cores)),
        _ => Err(ir.op_error(op, format_args!("needs '{CORES_PER_REPLICA}' from 1 to {MAX_CORES}, not {cores}"))),
    }
}

/// Gives `new` those of the named attributes that `from` has.
pub fn copy_attrs(ir: &Ir, from: Op, names: &[&str], new: NewOp) -> NewOp {
    names
        .iter()
        .filter_map(|&name| Some((name, ir.attr(from, name)?)))
        .fold(new, |new, (name, attr)| new.attr(name, attr))
}

/// A `tf.TPUPartitionedOutputV2` or `tf.TPUPartitionedInputV2` that splits a tensor as `model` does.
pub fn partitioned_like(ir: &Ir, model: Op, name: &'static str) -> NewOp {
    copy_attrs(ir, model, &[tf::TPUPartitionedInputV2::ATTR.partition_dims, SHARDING, SHARDING_V2], NewOp::new(name))
}

/// `[1, 2]`, as opposed to `array<i64: 1, 2>`.
pub fn i64_list(numbers: impl IntoIterator<Item = i64>) -> Attr {
    Attr::array(&numbers.into_iter().map(Attr::i64).collect::<Vec<_>>())
}
