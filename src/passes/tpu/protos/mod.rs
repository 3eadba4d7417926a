//! The protocol buffers that TPU ops carry in string attributes.

mod compile_metadata;
mod describe;
mod sharding;
mod sharding_text;

pub use compile_metadata::CompileMetadata;
pub use describe::decoded_attrs;
pub use sharding::{Sharding, ShardingKind};

use crate::ir::{Op, Severity};
use crate::rewrite::Rewriter;

/// `tensorflow.tpu.TopologyProto`
#[derive(Clone, PartialEq, prost::Message)]
pub struct Topology {
    #[prost(int32, repeated, tag = "1")]
    pub mesh_shape: Vec<i32>,
    #[prost(int32, tag = "2")]
    pub num_tasks: i32,
    #[prost(int32, tag = "3")]
    pub num_tpu_devices_per_task: i32,
    /// Four numbers for each device, task by task.
    #[prost(int32, repeated, tag = "4")]
    pub device_coordinates: Vec<i32>,
}

/// Only a warning, because TensorFlow goes on as well.
pub fn warn_malformed(rw: &mut Rewriter, op: Op, what: &str) {
    let message = format!("'{}' op has malformed {what}, which cannot be decoded", rw.name(op));
    rw.report(op, Severity::Warning, message);
}
