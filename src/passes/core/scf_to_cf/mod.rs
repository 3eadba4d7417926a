//! Replaces structured loops and conditionals with blocks and branches.

mod conditionals;
mod loops;
mod parallel;

use super::branches::{lies_in_single_block, split_before};
use crate::dialects::scf;
use crate::ir::limits::MAX_NESTING;
use crate::ir::{Block, DestinationStyle, Evidence, Ir, Op, PassResult, Reason, Region, Trait, Value, View, Why};
use crate::rewrite::{Edit, OptionDef, OptionKind, Options, Pass, Rewriter};

pub static PASS: Pass =
    Pass::new("convert-scf-to-cf", "Replaces structured loops and conditionals with blocks and branches.", run)
        .with_options(&[OptionDef::new(
            "allow-pattern-rollback",
            OptionKind::Bool,
            "true",
            "Accepted, and changes nothing.",
        )])
        .looking_at("the loops and conditionals of scf", is_structured)
        .differing(
            "An `scf.index_switch` whose cases do not fit 32 bits switches on 64, where MLIR cuts them short. \
         An op whose parent must stay one block is left alone, where MLIR ends with invalid IR.",
        );

static FOR: Reason =
    Reason::new("for-lowered", "{0} becomes a block that tests the counter, and a body that steps it and jumps back");
static IF: Reason = Reason::new("if-lowered", "{0} becomes a branch on {1} to arms that meet again");
static NEGATED_IF: Reason =
    Reason::new("negated-if-lowered", "{0} tests a negation, so it becomes a branch on {1} with its arms swapped");
static WHILE: Reason =
    Reason::new("while-lowered", "{0} becomes a block that tests its condition, and a body that jumps back");
static DO_WHILE: Reason = Reason::new(
    "do-while-lowered",
    "the second region of {0} only hands its values back, so the first branches to itself",
);
static SWITCH: Reason = Reason::new("switch-lowered", "{0} becomes a switch on {1} to arms that meet again");
static REGION: Reason = Reason::new("region-lowered", "the blocks of {0} join those around it");
static PARALLEL: Reason = Reason::new("parallel-lowered", "{0} becomes a nest of sequential loops");
static ONE_BLOCK: Reason =
    Reason::new("one-block-parent", "{0} lies in {1}, which may not be able to hold several blocks");
static UNREAD: Reason = Reason::new("unknown-syntax", "the parts of {0} are unknown");

/// The two halves of the block in which the op stood.
#[derive(Clone, Copy)]
struct Gap {
    region: Region,
    head: Block,
    tail: Block,
}

impl Gap {
    /// Moves the region's blocks to the end of the gap.
    fn take_blocks(self, edit: &mut Edit, from: Region) -> Vec<Block> {
        let blocks = edit.blocks(from).collect();
        edit.move_blocks(from, self.region, Some(self.tail));
        blocks
    }
}

/// Fills the gap, and gives the values that stand for the op's results.
type Lowering = fn(&mut Edit, Op, Gap) -> Option<Vec<Value>>;

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    // Outer ops go first, as an inner one's blocks need a parent that can hold them.
    let mut pending: Vec<Op> = rw.walk(root).skip(1).filter(|&op| is_structured(rw, op)).collect();
    pending.reverse();
    while let Some(op) = pending.pop() {
        if let Err(why) = check_lowerable(rw, op) {
            rw.refuse(why);
        } else if let Some((why, lower)) = lowering(rw, op) {
            let is_lowered = rw.rewrite(why, |edit| {
                let (head, tail) = split_before(edit, op)?;
                let results = lower(edit, op, Gap { region: edit.block_region(head)?, head, tail })?;
                edit.replace_op(op, &results);
                Some(())
            })?;
            rw.require(op, is_lowered.is_some(), "has an empty region, so the pass failed to legalize the operation")?;
        } else if rw.interface::<DestinationStyle>(op).is_none_or(|style| style.inits(rw, op).is_empty()) {
            let dimensions = rw.body(op).map_or(0, |body| rw.arguments(body).len());
            let message = format_args!("would become loops that nest past the limit of {MAX_NESTING} levels");
            rw.require(op, rw.ancestors(op).count() + dimensions < MAX_NESTING, message)?;
            let nest = rw.rewrite(PARALLEL.of(op), |edit| parallel::lower(edit, op))?;
            pending.extend(nest.into_iter().flatten().rev());
        } else {
            return Err(rw.error(
                op,
                "failed to legalize operation 'scf.forall': only one without shared outputs can be lowered",
            ));
        }
    }
    Ok(())
}

fn is_structured(ir: &Ir, op: Op) -> bool {
    ir.dialect(op) == "scf" && !ir.regions(op).is_empty() && !ir.has_trait(op, Trait::Terminator)
}

fn check_lowerable(ir: &Ir, op: Op) -> Result<(), Why> {
    if ir.def(op).is_none() {
        return Err(UNREAD.of(op).not_knowing(ir, op));
    }
    let (Some(parent), Some(region)) = (ir.parent_op(op), ir.parent_region(op)) else { return Ok(()) };
    // Of the ops in unknown syntax, only functions are taken to allow branches.
    let is_doubtful =
        ir.inferred_syntax(parent).is_some() && ir.only_block(region).is_some() && !ir.name(parent).ends_with("func");
    if is_doubtful
        || lies_in_single_block(ir, op)
        || (ir.dialect(parent) == "scf" && !scf::ExecuteRegion::is(ir, parent))
    {
        return Err(ONE_BLOCK.of((op, parent)).seeing(Evidence::ParentRegionOfOp(op)).not_knowing(ir, parent));
    }
    Ok(())
}

/// `None` for the parallel loops, which first become other structured ops.
fn lowering(ir: &Ir, op: Op) -> Option<(Why, Lowering)> {
    Some(match ir.name(op) {
        scf::For::NAME => (FOR.of(op), loops::lower_for),
        scf::While::NAME if loops::is_do_while(ir, op) => (DO_WHILE.of(op), loops::lower_while),
        scf::While::NAME => (WHILE.of(op), loops::lower_while),
        scf::If::NAME => match conditionals::plain_condition(ir, op) {
            (condition, true) => (
                NEGATED_IF.of((op, condition)).seeing(Evidence::DefiningOp(scf::Choice::wrap(op).selector(ir))),
                conditionals::lower_if,
            ),
            (condition, false) => (IF.of((op, condition)), conditionals::lower_if),
        },
        scf::IndexSwitch::NAME => (SWITCH.of((op, scf::Choice::wrap(op).selector(ir))), conditionals::lower_switch),
        scf::ExecuteRegion::NAME => (REGION.of(op), conditionals::lower_region),
        _ => return None,
    })
}
