//! TensorFlow's TPU and replication passes.

use crate::rewrite::Pass;

#[rustfmt::skip]
pub static PASSES: &[&Pass] = &[
];
