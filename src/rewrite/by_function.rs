//! Runs passes that stay within a function on one function after another, where nobody watches the order.
//!
//! A pass walks what it runs on several times. One function stays in the processor's cache through a whole pipeline,
//! and a large module does not. The module is verified once, at the end.

use super::manager::below_root;
use super::{Journal, Rewriter, Stage};
use crate::analysis::verify;
use crate::ir::{Ir, Op, PassResult};

const FUNCTION: &str = "func.func";

/// Whether `run_by_function` gives what running each stage in turn gives.
pub fn can_run_by_function(ir: &Ir, stages: &[Stage]) -> bool {
    // An option may count rewrites over the whole module.
    let is_local = |stage: &Stage| stage.pass.is_local && stage.text == stage.pass.flag;
    let covers_functions = |stage: &Stage| match below_root(ir, &stage.nesting) {
        [] => true,
        [name] => name == FUNCTION,
        _ => false,
    };
    stages.iter().all(|stage| is_local(stage) && covers_functions(stage))
        && ir.children(ir.root()).next().is_some()
        && ir.children(ir.root()).all(|op| ir.is(op, FUNCTION) && ir.def(op).is_some())
}

pub fn run_by_function(ir: &mut Ir, journal: &mut Journal, stages: &[Stage]) -> PassResult {
    let functions: Vec<Op> = ir.children(ir.root()).collect();
    let mut rw = Rewriter::new(ir, journal);
    let rewrites_before = rw.rewrite_count();
    for function in functions {
        stages.iter().try_for_each(|stage| (stage.pass.run)(&mut rw, function, &stage.options))?;
    }
    if rw.rewrite_count() == rewrites_before { Ok(()) } else { verify(ir) }
}
