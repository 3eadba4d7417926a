//! Runs one stage of a pipeline on each op that it is meant for.

use super::{Journal, Rewriter, Stage, suggestion};
use crate::analysis::verify;
use crate::ir::{Code, Diagnostic, Ir, Op, PassResult, Trait};
use std::collections::BTreeSet;

/// Verifies afterwards if anything changed. After a failure the journal holds the rewrites up to it.
pub fn run_stage(ir: &mut Ir, journal: &mut Journal, stage: &Stage) -> PassResult {
    if run_unverified(ir, journal, stage)? { verify(ir) } else { Ok(()) }
}

/// Whether the pass changed anything.
pub fn run_unverified(ir: &mut Ir, journal: &mut Journal, stage: &Stage) -> PassResult<bool> {
    let anchors = anchors(ir, stage)?;
    let mut rewriter = Rewriter::new(ir, journal);
    let rewrites_before = rewriter.rewrite_count();
    for anchor in anchors {
        (stage.pass.run)(&mut rewriter, anchor, &stage.options)?;
    }
    Ok(rewriter.rewrite_count() != rewrites_before)
}

/// A warning if the stage is nested under a name that no op has, so that its pass runs on nothing.
pub fn unmatched_anchor(ir: &Ir, stage: &Stage) -> Option<Diagnostic> {
    let is_unmatched = |&depth: &usize| nested_ops(ir, &stage.nesting[..=depth]).is_ok_and(|ops| ops.is_empty());
    let depth = (0..stage.nesting.len()).find(is_unmatched)?;
    let (name, outer) = (&stage.nesting[depth], nested_ops(ir, &stage.nesting[..depth]).ok()?);
    let present: BTreeSet<&str> = outer.iter().flat_map(|&op| ir.children(op)).map(|op| ir.written_name(op)).collect();
    let (holder, hint) = (ir.written_name(outer[0]), suggestion(name, present.into_iter()));
    let message = format!("no '{name:.80}' lies directly in '{holder}', so {} ran on nothing{hint}", stage.pass.flag);
    Some(Diagnostic::warning(Code::Pass, ir.offset(outer[0]).unwrap_or(0), message))
}

fn children_named(ir: &Ir, ops: &[Op], name: &str) -> Vec<Op> {
    ops.iter().flat_map(|&op| ir.children(op)).filter(|&op| fits(ir, op, name)).collect()
}

/// The op that the stage runs on and that is or holds `op`. It takes time for the op's depth only.
pub(super) fn anchor_around(ir: &Ir, stage: &Stage, op: Op) -> Option<Op> {
    let mut inwards: Vec<Op> = std::iter::once(op).chain(ir.ancestors(op)).collect();
    let mut anchor = inwards.pop()?;
    for name in below_root(ir, &stage.nesting) {
        anchor = inwards.pop().filter(|&inner| fits(ir, inner, name))?;
    }
    let own = stage.pass.anchor;
    if own.is_empty() || ir.is(anchor, own) { Some(anchor) } else { inwards.pop().filter(|&inner| ir.is(inner, own)) }
}

pub(super) fn fits(ir: &Ir, op: Op, name: &str) -> bool {
    ir.is(op, name) || (name == "any" && ir.has_trait(op, Trait::IsolatedFromAbove))
}

/// The outermost name may stand for the root itself or, as a shorthand, for ops inside it.
pub(super) fn below_root<'a>(ir: &Ir, nesting: &'a [String]) -> &'a [String] {
    let names_root = nesting.first().is_some_and(|name| fits(ir, ir.root(), name));
    &nesting[usize::from(names_root)..]
}

fn nested_ops(ir: &Ir, nesting: &[String]) -> PassResult<Vec<Op>> {
    let mut ops = vec![ir.root()];
    for name in below_root(ir, nesting) {
        ops = children_named(ir, &ops, name);
        if let Some(&op) = ops.iter().find(|&&op| !ir.has_trait(op, Trait::IsolatedFromAbove)) {
            let message = match ir.def(op) {
                Some(_) => "is not isolated from above, so no pass can be scheduled on it",
                None => {
                    "is not known to be isolated from above, so no pass can be scheduled on it; \
                         --dialect loads a dialect's definitions"
                }
            };
            return Err(ir.op_error(op, message));
        }
    }
    Ok(ops)
}

pub(super) fn anchors(ir: &Ir, stage: &Stage) -> PassResult<Vec<Op>> {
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
