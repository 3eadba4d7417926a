//! Patterns that replace an op by the one region that it is known to run.

use super::replace_with_block;
use crate::dialects::cf::{Target, branch};
use crate::dialects::scf::{Choice, ExecuteRegion, NO_INLINE, YIELD, case_values};
use crate::ir::{Evidence, Op, PassResult, Reason, Trait, Type, View};
use crate::rewrite::{At, Edit, LONG_RUN, Outcome, Rewriter};

static INLINED: Reason = Reason::new("region-inlined", "{0} runs its region exactly once, so that can take its place");
static KEPT_APART: Reason = Reason::new("no-inline", "{0} is marked no_inline");
static NEEDS_BLOCKS: Reason =
    Reason::new("single-block-parent", "{0} has several blocks, and {1} may not be able to hold them");
static CONSTANT_CASE: Reason = Reason::new("constant-case", "{1} is a constant, so it is known what {0} runs");

fn take_region(rw: &mut Rewriter, op: Op, region: usize) -> Outcome {
    let selector = Choice::wrap(op).selector(rw);
    let why = CONSTANT_CASE.of((op, selector)).seeing(Evidence::DefiningOp(selector));
    Some(rw.rewrite(why, |edit| match edit.entry_block(edit.region(op, region)) {
        Some(block) => replace_with_block(edit, op, block, &[]),
        None => edit.erase(op),
    }))
}

pub fn take_constant_branch(rw: &mut Rewriter, op: Op) -> Outcome {
    let is_true = rw.constant(Choice::wrap(op).selector(rw))?.as_bool()?;
    take_region(rw, op, usize::from(!is_true))
}

pub fn take_constant_case(rw: &mut Rewriter, op: Op) -> Outcome {
    let selector = rw.constant(Choice::wrap(op).selector(rw))?.as_i64()?;
    take_region(rw, op, case_values(rw, op).iter().position(|&case| case == selector).map_or(0, |case| case + 1))
}

pub fn inline_region(rw: &mut Rewriter, op: Op) -> Outcome {
    let parent = rw.parent_op(op)?;
    let yielding_block =
        rw.only_block(rw.region(op, 0)).filter(|&block| rw.last_op(block).is_some_and(|last| rw.is(last, YIELD)));
    let holds_blocks = rw.has_trait(parent, Trait::FunctionLike) || ExecuteRegion::is(rw, parent);
    let refusal = match yielding_block {
        _ if rw.has_attr(op, NO_INLINE) => KEPT_APART.of(op),
        Some(block) => return Some(rw.rewrite(INLINED.of(op), |edit| replace_with_block(edit, op, block, &[]))),
        None if holds_blocks => return Some(splice_run(rw, op)),
        None => NEEDS_BLOCKS.of((op, parent)).seeing(Evidence::ParentRegionOfOp(op)),
    };
    rw.refuse(refusal);
    None
}

/// Each splice moves the rest of the block, so many of them in one block go last first.
fn splice_run(rw: &mut Rewriter, op: Op) -> PassResult {
    let has_blocks = |&other: &Op| {
        rw.op_name(other) == rw.op_name(op)
            && !rw.has_attr(other, NO_INLINE)
            && rw.only_block(rw.region(other, 0)).is_none()
    };
    let later: Vec<Op> = std::iter::successors(rw.next_op(op), |&next| rw.next_op(next)).filter(has_blocks).collect();
    let others = if later.len() < LONG_RUN { &[] } else { &later[..] };
    others.iter().rev().chain([&op]).try_for_each(|&op| rw.rewrite(INLINED.of(op), |edit| _ = splice_blocks(edit, op)))
}

fn splice_blocks(edit: &mut Edit, op: Op) -> Option<()> {
    let (region, entry, before) = (edit.region(op, 0), edit.body(op)?, edit.parent_block(op)?);
    let after = edit.split_block(op)?;
    edit.create(At::End(before), branch(&Target { block: entry, values: Vec::new() }));
    let exits: Vec<Op> =
        edit.blocks(region).filter_map(|block| edit.last_op(block)).filter(|&last| edit.is(last, YIELD)).collect();
    for exit in exits {
        edit.replace_with_new(exit, branch(&Target { block: after, values: edit.operands(exit).collect() }));
    }
    edit.move_blocks(region, edit.block_region(after)?, Some(after));
    let types: Vec<Type> = edit.result_types(op).collect();
    let results: Vec<_> = types.into_iter().map(|ty| edit.add_argument(after, ty)).collect();
    edit.replace_op(op, &results);
    Some(())
}
