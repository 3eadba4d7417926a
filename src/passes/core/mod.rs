//! MLIR's core passes.

mod control_flow_sink;
mod cse;
mod licm;
mod obstacles;
mod symbol_dce;
mod topological_sort;

pub use licm::hoist_invariants;

use crate::rewrite::Pass;

#[rustfmt::skip]
pub static PASSES: &[&Pass] = &[
    &cse::PASS,
    &licm::PASS,
    &symbol_dce::PASS,
    &control_flow_sink::PASS,
    &topological_sort::PASS,
];
