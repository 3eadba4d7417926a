//! MLIR's core passes.

mod apply_patterns;
mod branches;
mod canonicalize;
mod control_flow_sink;
mod cse;
mod inline;
mod licm;
mod mem2reg;
mod obstacles;
mod remove_dead_values;
mod sccp;
mod scf_to_cf;
mod symbol_dce;
mod topological_sort;

#[cfg(test)]
mod properties;

#[cfg(not(target_arch = "wasm32"))]
pub use canonicalize::missing_rewrites;
pub use licm::{hoist_invariants, varying};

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
    &inline::PASS,
    &mem2reg::PASS,
    &remove_dead_values::PASS,
    &scf_to_cf::PASS,
    &apply_patterns::PASS,
];
