//! Runs one stage of a pipeline on each op that it is meant for.

use super::{Journal, Rewriter, Stage};
use crate::analysis::verify;
use crate::ir::{Ir, Op, PassResult, Trait};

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

fn anchors(ir: &Ir, stage: &Stage) -> PassResult<Vec<Op>> {
    let fits = |op: Op, name: &str| ir.is(op, name) || (name == "any" && ir.has_trait(op, Trait::IsolatedFromAbove));
    let children = |ops: &[Op], name: &str| -> Vec<Op> {
        ops.iter().flat_map(|&op| ir.children(op)).filter(|&op| fits(op, name)).collect()
    };
    // The outermost name may stand for the root itself or, as a shorthand, for ops inside it.
    let names_root = stage.nesting.first().is_some_and(|name| fits(ir.root(), name));
    let mut ops = vec![ir.root()];
    for name in &stage.nesting[usize::from(names_root)..] {
        ops = children(&ops, name);
        if let Some(&op) = ops.iter().find(|&&op| !ir.has_trait(op, Trait::IsolatedFromAbove)) {
            return Err(ir.op_error(op, "is not known to be isolated from above, so no pass can be scheduled on it"));
        }
    }
    let Stage { pass, .. } = stage;
    let mut anchors = Vec::new();
    for op in ops {
        if pass.anchor.is_empty() || ir.is(op, pass.anchor) {
            anchors.push(op);
        } else if ir.has_trait(op, Trait::SymbolTable) {
            anchors.extend(children(&[op], pass.anchor));
        } else {
            return Err(
                ir.op_error(op, format_args!("cannot run '{}', which is restricted to '{}'", pass.flag, pass.anchor))
            );
        }
    }
    Ok(anchors)
}
