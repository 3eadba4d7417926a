//! The passes: one file each, in four families.

mod core;
mod quant;
mod tf;
mod tpu;

#[cfg(test)]
mod file_tests;
#[cfg(test)]
mod manual;
#[cfg(test)]
pub mod mutation_tests;
#[cfg(test)]
mod tutorial;

#[cfg(not(target_arch = "wasm32"))]
pub use self::core::missing_rewrites;
pub use tpu::decoded_attrs;

use crate::rewrite::Pass;
use std::sync::LazyLock;

pub struct Family {
    pub title: &'static str,
    pub passes: &'static [&'static Pass],
}

pub static FAMILIES: &[Family] = &[
    Family { title: "MLIR core", passes: core::PASSES },
    Family { title: "TensorFlow graphs", passes: tf::PASSES },
    Family { title: "TPU and replication", passes: tpu::PASSES },
    Family { title: "Quantization and TFLite", passes: quant::PASSES },
];

pub static PASSES: LazyLock<Vec<&'static Pass>> =
    LazyLock::new(|| FAMILIES.iter().flat_map(|family| family.passes).copied().collect());
