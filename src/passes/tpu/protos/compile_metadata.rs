//! What the TPU compiler is told of a program: `tensorflow.tpu.TPUCompileMetadataProto`.
//!
//! A pass writes it back, so every field is declared. Inner messages that no pass changes stay bytes.

use super::{Sharding, ShardingKind};
use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct CompileMetadata {
    #[prost(message, repeated, tag = "1")]
    pub arguments: Vec<Argument>,
    #[prost(message, repeated, tag = "2")]
    pub results: Vec<ReturnValue>,
    #[prost(int32, tag = "3")]
    pub num_replicas: i32,
    #[prost(int32, tag = "4")]
    pub num_cores_per_replica: i32,
    #[prost(uint64, tag = "6")]
    function_library_fingerprint: u64,
    #[prost(bytes = "vec", optional, tag = "8")]
    device_assignment: Option<Vec<u8>>,
    #[prost(string, tag = "9")]
    session_handle: String,
    #[prost(string, tag = "10")]
    guaranteed_const_fingerprint: String,
    #[prost(bytes = "vec", repeated, tag = "11")]
    padding_maps: Vec<Vec<u8>>,
    #[prost(int32, tag = "12")]
    step_marker_location: i32,
    #[prost(int64, tag = "13")]
    fusion_autotuner_threshold: i64,
    #[prost(bool, tag = "14")]
    automatic_model_parallelism: bool,
    #[prost(bool, tag = "15")]
    pub use_spmd: bool,
    #[prost(uint64, tag = "17")]
    mlir_fingerprint: u64,
    #[prost(bool, tag = "18")]
    use_auto_spmd: bool,
    #[prost(int64, repeated, tag = "19")]
    auto_spmd_mesh_shape: Vec<i64>,
    #[prost(int64, repeated, tag = "20")]
    auto_spmd_mesh_ids: Vec<i64>,
    #[prost(bytes = "vec", optional, tag = "21")]
    compile_options: Option<Vec<u8>>,
    #[prost(string, tag = "22")]
    module_name: String,
    #[prost(bool, tag = "23")]
    use_shardy: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Argument {
    #[prost(int32, tag = "1")]
    pub dtype: i32,
    #[prost(bytes = "vec", optional, tag = "2")]
    pub shape: Option<Vec<u8>>,
    #[prost(int32, tag = "3")]
    pub kind: i32,
    #[prost(bytes = "vec", optional, tag = "4")]
    pub sharding: Option<Vec<u8>>,
    #[prost(bool, tag = "5")]
    pub is_same_across_replicas: bool,
    #[prost(int32, tag = "6")]
    enable_xla_sharding: i32,
    #[prost(bool, tag = "7")]
    fast_memory: bool,
    #[prost(int32, tag = "8")]
    result_index_for_sharding: i32,
    #[prost(bool, tag = "9")]
    pub unrestricted_layout: bool,
    #[prost(string, tag = "10")]
    name: String,
    #[prost(bool, tag = "11")]
    requires_broadcast: bool,
    #[prost(bool, repeated, tag = "12")]
    is_bounded_dynamic_dim: Vec<bool>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ReturnValue {
    #[prost(bytes = "vec", optional, tag = "1")]
    pub sharding: Option<Vec<u8>>,
}

impl CompileMetadata {
    /// For each of the first `cores` cores, the numbers of the arguments that it is given.
    pub fn arguments_by_core(&self, cores: usize) -> Option<Vec<Vec<usize>>> {
        let all_cores = usize::try_from(self.num_cores_per_replica).ok()?;
        let mut by_core = vec![Vec::new(); cores.min(all_cores)];
        for (index, argument) in self.arguments.iter().enumerate() {
            let sharding = Sharding::decode(argument.sharding()).ok()?;
            if all_cores == 1 || sharding.kind() == ShardingKind::Replicated {
                by_core.iter_mut().for_each(|arguments| arguments.push(index));
                continue;
            }
            for &core in &sharding.devices {
                let core = usize::try_from(core).ok().filter(|&core| core < all_cores)?;
                if let Some(arguments) = by_core.get_mut(core) {
                    arguments.push(index);
                }
            }
        }
        Some(by_core)
    }
}
