//! Runs a pipeline in MLIR's order, which dumps show: neighbouring nested pipelines are merged, and all of their passes
//! run on one op before any runs on the next. The result is that of running each stage on all of its ops.

use super::manager::{anchors, below_root, fits};
use super::{Journal, Rewriter, Stage};
use crate::analysis::{verify, verify_isolated};
use crate::ir::{Ir, Op, PassResult};

/// A stage, with the names of the ops that lie between the op at hand and those that it runs on.
#[derive(Clone, Copy)]
struct Pending<'a> {
    stage: &'a Stage,
    path: &'a [String],
}

impl<'a> Pending<'a> {
    /// The name of the children of `op` that it goes on to. None if it runs on `op` itself.
    fn next_name(self, ir: &Ir, op: Op) -> Option<&'a str> {
        let own = self.stage.pass.anchor;
        match self.path.first() {
            Some(name) => Some(name),
            None if own.is_empty() || ir.is(op, own) => None,
            None => Some(own),
        }
    }
}

pub fn run_op_by_op(ir: &mut Ir, journal: &mut Journal, stages: &[Stage]) -> PassResult {
    let pending: Vec<_> = stages.iter().map(|stage| Pending { stage, path: below_root(ir, &stage.nesting) }).collect();
    let root = ir.root();
    for group in groups(ir, root, &pending) {
        group.iter().try_for_each(|pending| anchors(ir, pending.stage).map(drop))?;
        let mut rw = Rewriter::new(ir, journal);
        let rewrites_before = rw.rewrite_count();
        run_group(&mut rw, root, group)?;
        if rw.rewrite_count() != rewrites_before && group[0].next_name(&rw, root).is_some() {
            verify(&rw)?;
        }
    }
    Ok(())
}

/// Each is one pass on `op`, or nested pipelines that can be merged: one on `any` could meet the ops of any other.
fn groups<'a, 'b>(ir: &Ir, op: Op, pending: &'b [Pending<'a>]) -> Vec<&'b [Pending<'a>]> {
    let can_merge = |first: &Pending, second: &Pending| match (first.next_name(ir, op), second.next_name(ir, op)) {
        (Some(first), Some(second)) => (first == "any") == (second == "any"),
        _ => false,
    };
    pending.chunk_by(can_merge).collect()
}

fn run_group(rw: &mut Rewriter, op: Op, group: &[Pending]) -> PassResult {
    if group[0].next_name(rw, op).is_none() {
        // An op with operands cannot be verified apart from what is around it.
        let check = |ir: &Ir, op| if ir.operands(op).len() == 0 { verify_isolated(ir, op) } else { verify(ir) };
        return rw.run_pass(group[0].stage, op, check);
    }
    for child in rw.children(op).collect::<Vec<_>>() {
        let meant = group.iter().filter(|it| it.next_name(rw, op).is_some_and(|name| fits(rw, child, name)));
        let inner: Vec<_> = meant.map(|it| Pending { path: it.path.get(1..).unwrap_or_default(), ..*it }).collect();
        for group in groups(rw, child, &inner) {
            run_group(rw, child, group)?;
        }
    }
    Ok(())
}
