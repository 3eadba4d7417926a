//! Runs one stage of a pipeline on each op that it is meant for.

use super::{Journal, Rewriter, Stage, suggestion};
use crate::analysis::verify;
use crate::ir::{Diagnostic, Ir, Op, PassResult, Severity, Trait};
use std::collections::BTreeSet;

/// Verifies afterwards if anything changed. After a failure the journal holds the rewrites up to it.
pub fn run_stage(ir: &mut Ir, journal: &mut Journal, stage: &Stage) -> PassResult {
    let anchors = anchors(ir, stage)?;
    let mut rewriter = Rewriter::new(ir, journal);
    let rewrites_before = rewriter.rewrite_count();
    for anchor in anchors {
        (stage.pass.run)(&mut rewriter, anchor, &stage.options)?;
    }
    if rewriter.rewrite_count() == rewrites_before { Ok(()) } else { verify(ir) }
}

/// A warning if the stage is nested under a name that no op has, so that its pass runs on nothing.
pub fn unmatched_anchor(ir: &Ir, stage: &Stage) -> Option<Diagnostic> {
    let is_unmatched = |&depth: &usize| nested_ops(ir, &stage.nesting[..=depth]).is_ok_and(|ops| ops.is_empty());
    let depth = (0..stage.nesting.len()).find(is_unmatched)?;
    let (name, outer) = (&stage.nesting[depth], nested_ops(ir, &stage.nesting[..depth]).ok()?);
    let present: BTreeSet<&str> = outer.iter().flat_map(|&op| ir.children(op)).map(|op| ir.written_name(op)).collect();
    let (holder, hint) = (ir.written_name(outer[0]), suggestion(name, present.into_iter()));
    let message = format!("no '{name:.80}' lies directly in '{holder}', so {} ran on nothing{hint}", stage.pass.flag);
    Some(Diagnostic { severity: Severity::Warning, at: ir.offset(outer[0]).unwrap_or(0), message })
}

fn children_named(ir: &Ir, ops: &[Op], name: &str) -> Vec<Op> {
    ops.iter().flat_map(|&op| ir.children(op)).filter(|&op| fits(ir, op, name)).collect()
}

fn fits(ir: &Ir, op: Op, name: &str) -> bool {
    ir.is(op, name) || (name == "any" && ir.has_trait(op, Trait::IsolatedFromAbove))
}

fn nested_ops(ir: &Ir, nesting: &[String]) -> PassResult<Vec<Op>> {
    // The outermost name may stand for the root itself or, as a shorthand, for ops inside it.
    let names_root = nesting.first().is_some_and(|name| fits(ir, ir.root(), name));
    let mut ops = vec![ir.root()];
    for name in &nesting[usize::from(names_root)..] {
        ops = children_named(ir, &ops, name);
        if let Some(&op) = ops.iter().find(|&&op| !ir.has_trait(op, Trait::IsolatedFromAbove)) {
            return Err(ir.op_error(op, "is not known to be isolated from above, so no pass can be scheduled on it"));
        }
    }
    Ok(ops)
}

fn anchors(ir: &Ir, stage: &Stage) -> PassResult<Vec<Op>> {
    let Stage { pass, .. } = stage;
    let mut anchors = Vec::new();
    for op in nested_ops(ir, &stage.nesting)? {
        if pass.anchor.is_empty() || ir.is(op, pass.anchor) {
            anchors.push(op);
        } else if ir.has_trait(op, Trait::SymbolTable) {
            anchors.extend(children_named(ir, &[op], pass.anchor));
        } else {
            return Err(
                ir.op_error(op, format_args!("cannot run '{}', which is restricted to '{}'", pass.flag, pass.anchor))
            );
        }
    }
    Ok(anchors)
}
