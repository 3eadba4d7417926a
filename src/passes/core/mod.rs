//! MLIR's core passes.

pub mod canonicalize;
mod control_flow_sink;
mod cse;
mod licm;
mod obstacles;
mod sccp;
mod symbol_dce;
mod topological_sort;

pub use licm::hoist_invariants;

use crate::rewrite::Pass;

#[rustfmt::skip]
pub static PASSES: &[&Pass] = &[
    &canonicalize::PASS,
    &cse::PASS,
    &sccp::PASS,
    &licm::PASS,
    &symbol_dce::PASS,
    &control_flow_sink::PASS,
    &topological_sort::PASS,
];
