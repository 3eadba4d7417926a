//! Runs passes that stay within a function on one function after another, where nobody watches the order.
//!
//! A pass walks what it runs on several times. One function stays in the processor's cache through a whole pipeline,
//! and a large module does not. The module is verified once, at the end.
//!
//! In a large module, a second thread takes the later functions. It works in a copy of the module, which is why there is no third.

use super::manager::below_root;
use super::{Journal, Rewriter, Stage};
use crate::analysis::verify;
use crate::ir::{Ir, Op, PassResult, beside};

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
    let Some((functions, half)) = ir.halves() else {
        let functions: Vec<Op> = ir.children(ir.root()).collect();
        return run_on_two_threads(ir, journal, stages, &functions, &[]);
    };
    run_on_two_threads(ir, journal, stages, &functions[..half], &functions[half..])
}

/// The result is that of running on `own` and then on `others`. The journal gets no record of the latter.
pub fn run_on_two_threads(
    ir: &mut Ir,
    journal: &mut Journal,
    stages: &[Stage],
    own: &[Op],
    others: &[Op],
) -> PassResult {
    let rewrites_before = journal.rewrite_count;
    let (outcome, finished) = if others.is_empty() {
        (run_in_turn(ir, journal, stages, own), None)
    } else {
        let mut fork = ir.fork();
        let run_others = move || {
            let mut journal = Journal::default();
            run_in_turn(&mut fork.ir, &mut journal, stages, others).ok()?;
            Some((fork, journal.rewrite_count, journal.diagnostics))
        };
        beside(|| run_in_turn(ir, journal, stages, own), run_others)
    };
    outcome?;
    match finished.flatten() {
        Some((fork, rewrite_count, diagnostics)) => {
            ir.join(&fork, others);
            journal.rewrite_count += rewrite_count;
            journal.diagnostics.extend(diagnostics);
        }
        // A failure must name an op of this module, so it is met again here.
        None => run_in_turn(ir, journal, stages, others)?,
    }
    if journal.rewrite_count == rewrites_before { Ok(()) } else { verify(ir) }
}

fn run_in_turn(ir: &mut Ir, journal: &mut Journal, stages: &[Stage], functions: &[Op]) -> PassResult {
    let mut rw = Rewriter::new(ir, journal);
    for &function in functions {
        stages.iter().try_for_each(|stage| (stage.pass.run)(&mut rw, function, &stage.options))?;
    }
    Ok(())
}
