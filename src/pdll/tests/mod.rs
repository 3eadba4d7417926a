//! The accepted texts, the lines of errors and the results here are those of `mlir-pdll` and `mlir-opt` 22,
//! except where a test is about what only opscope does.

mod errors;
mod fuzz;
mod rewriting;

use super::{Patterns, supply};
use crate::dialects::read;
use crate::ir::{Ir, PassResult};
use crate::passes::PASSES;
use crate::rewrite::{Journal, parse_pipeline, run_stage};
use std::sync::Arc;

fn run(patterns: &Arc<Patterns>, module: &str) -> (Ir, Journal, PassResult) {
    let (mut ir, mut journal) = (read(module.to_owned()).unwrap(), Journal::recording());
    let mut stages = parse_pipeline("apply-patterns", &PASSES).unwrap();
    supply(&mut stages, patterns);
    let outcome = run_stage(&mut ir, &mut journal, &stages[0]);
    (ir, journal, outcome)
}
