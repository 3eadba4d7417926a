//! Removes the values that no effect and no outside caller depends on, from ops, blocks and private signatures.

mod plan;
mod removal;

use super::canonicalize;
use crate::analysis::{Liveness, Propagation, has_region_flow};
use crate::ir::{Op, PassResult, Trait};
use crate::rewrite::{OptionDef, OptionKind, Options, Pass, Rewriter, apply_patterns_to};

pub static PASS: Pass = Pass::new("remove-dead-values", "Removes ops, arguments and results that nothing observable depends on.", run)
    .with_options(&[OptionDef::new("canonicalize", OptionKind::Bool, "true", "Then simplify loops and conditionals, to drop their dead values.")])
    .looking_at("functions, and ops that are neither terminators nor other symbols", |ir, op| {
        ir.has_trait(op, Trait::FunctionLike) || !(ir.has_trait(op, Trait::Terminator) || ir.has_trait(op, Trait::Symbol))
    })
    .differing("Where a dead value is still needed to keep the IR valid, `ub.poison` takes its place; MLIR fails there. A function that is referred to other than by calls keeps its signature.");

fn run(rw: &mut Rewriter, root: Op, options: &Options) -> PassResult {
    let propagation = Propagation::new(rw, root);
    let liveness = Liveness::new(rw, root, &propagation);
    let plan = plan::plan(rw, root, &propagation, &liveness);
    plan.refusals.into_iter().for_each(|why| rw.refuse(why));
    removal::carry_out(rw, plan.handovers, plan.removals)?;
    if options.flag("canonicalize") {
        let structured: Vec<Op> =
            rw.walk_post_order(root).filter(|&op| op != root && has_region_flow(rw, op)).collect();
        apply_patterns_to(rw, &structured, &canonicalize::all_patterns())?;
    }
    Ok(())
}
