//! TensorFlow's graph passes.

use crate::rewrite::Pass;

#[rustfmt::skip]
pub static PASSES: &[&Pass] = &[
];
