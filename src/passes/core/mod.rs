//! MLIR's core passes.

use crate::rewrite::Pass;

#[rustfmt::skip]
pub static PASSES: &[&Pass] = &[
];
