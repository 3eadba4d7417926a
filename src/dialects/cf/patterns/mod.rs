//! The canonicalization patterns of `cf`, in the order in which they are tried.

mod conditional;
mod switch;

use super::{Target, branch, targets};
use crate::dialects::cf::{Assert, Br, Choice, CondBr, Switch};
use crate::ir::{Attr, Block, Evidence, Ir, Op, PassResult, Reason, Value, View, Why};
use crate::rewrite::{At, LONG_RUN, Outcome, Pattern, Rewriter};
use smallvec::SmallVec;

const COND_BR: &[&str] = &[CondBr::NAME];
const SWITCH: &[&str] = &[Switch::NAME];

#[rustfmt::skip]
pub const PATTERNS: &[Pattern] = &[
    Pattern::new("assertion-holds", &[Assert::NAME], &erase_true_assertion)
        .needing("the constant true as its condition"),
    Pattern::new("blocks-joined", &[Br::NAME], &join_blocks)
        .needing("a target that no other branch leads to"),
    Pattern::new("constant-branch", COND_BR, &conditional::take_constant_branch)
        .needing("a constant condition"),
    Pattern::new("only-default", SWITCH, &switch::take_only_target)
        .needing("no case but the default"),
    Pattern::new("same-as-default", SWITCH, &switch::drop_default_cases)
        .needing("a case that does the same as the default"),
    Pattern::new("constant-branch", SWITCH, &switch::take_constant_case)
        .needing("a constant flag"),
    Pattern::new("block-bypassed", &[Br::NAME, CondBr::NAME, Switch::NAME], &bypass_forwarding_blocks)
        .needing("a target that holds nothing but a cf.br, and leads into no cycle of those"),
    Pattern::new("same-target", COND_BR, &conditional::merge_targets)
        .needing("one block as both targets, which gets the same values or has no other predecessor"),
    Pattern::new("already-decided", COND_BR, &conditional::follow_earlier_branch)
        .needing("a block that is reached only from a branch on the same condition"),
    Pattern::new("condition-known", COND_BR, &conditional::propagate_condition)
        .needing("a use of the condition in a block that only this edge leads to"),
    Pattern::new("unreachable-target", COND_BR, &conditional::avoid_unreachable)
        .needing("a target that starts with ub.unreachable"),
    Pattern::new("already-decided", SWITCH, &switch::follow_earlier_switch)
        .needing("a block that is reached only from a switch on the same flag, which rules out a case"),
];

static ASSERTION_HOLDS: Reason = Reason::new("assertion-holds", "{0} can never fail, as {1} is true");
static JOINED: Reason = Reason::new("blocks-joined", "{0} is the only way into {1}, so the two blocks become one");
static BYPASSED: Reason = Reason::new("block-bypassed", "{0} can skip {1}, which only branches on");
static CONSTANT_BRANCH: Reason = Reason::new("constant-branch", "{0} always goes to {2}, as {1} is a constant");
static ALREADY_DECIDED: Reason =
    Reason::new("already-decided", "{0} is reached only from {1}, which has tested the same value");

/// How far a chain of jumps is followed, to see that it is no cycle.
const MAX_CHAIN: usize = 32;

fn erase_true_assertion(rw: &mut Rewriter, op: Op) -> Outcome {
    let condition = Assert::wrap(op).arg(rw);
    let why = ASSERTION_HOLDS.of((op, condition)).seeing(Evidence::DefiningOp(condition));
    rw.constant(condition).and_then(Attr::as_bool)?.then(|| rw.rewrite(why, |edit| edit.erase(op)))
}

/// The branch that holds the block's only incoming edge, and which of its successors that is.
#[inline]
fn only_entrance(ir: &Ir, block: Block) -> Option<(Op, usize)> {
    let mut edges = ir.incoming_edges(block);
    edges.next().filter(|_| edges.next().is_none())
}

fn jump(rw: &mut Rewriter, why: Why, op: Op, successor: usize) -> Outcome {
    let new = branch(targets(rw, op).get(successor)?);
    Some(rw.rewrite(why, |edit| _ = edit.replace_with_new(op, new)))
}

fn jump_on_constant(rw: &mut Rewriter, op: Op, successor: usize) -> Outcome {
    let (selector, block) = (Choice::wrap(op).selector(rw), rw.successors(op).nth(successor)?);
    jump(rw, CONSTANT_BRANCH.of((op, selector, block)).seeing(Evidence::DefiningOp(selector)), op, successor)
}

/// The block that only this jump leads to.
fn joinable_block(ir: &Ir, jump: Op) -> Option<Block> {
    let next = ir.successors(jump).next().filter(|&next| ir.parent_block(jump) != Some(next))?;
    only_entrance(ir, next)?;
    // Only in code that cannot be reached does a block get its own values as arguments.
    ir.operands(jump).all(|value| ir.value_block(value) != Some(next)).then_some(next)
}

fn join(rw: &mut Rewriter, jump: Op, block: Block, next: Block) -> PassResult {
    let values: Vec<Value> = rw.operands(jump).collect();
    rw.rewrite(JOINED.of((jump, next)), |edit| {
        edit.erase(jump);
        edit.inline_block(next, At::End(block), &values);
    })
}

fn join_blocks(rw: &mut Rewriter, op: Op) -> Outcome {
    let (block, next) = (rw.parent_block(op)?, joinable_block(rw, op)?);
    let earlier_block = |&later: &Block| {
        let earlier = rw.parent_block(only_entrance(rw, later)?.0).filter(|&earlier| earlier != block)?;
        (joinable_block(rw, final_jump(rw, earlier)?)? == later).then_some(earlier)
    };
    // A chain that is joined from its far end would move its ops again at each link.
    let Some(head) = std::iter::successors(Some(block), earlier_block).skip(LONG_RUN).last() else {
        return Some(join(rw, op, block, next));
    };
    while let Some(jump) = final_jump(rw, head)
        && let Some(next) = joinable_block(rw, jump)
    {
        if let Err(error) = join(rw, jump, head, next) {
            return Some(Err(error));
        }
    }
    Some(Ok(()))
}

#[inline]
fn final_jump(ir: &Ir, block: Block) -> Option<Op> {
    ir.last_op(block).filter(|&op| Br::is(ir, op))
}

/// Whether jumps alone lead from this one into an endless loop, or may do so. Bypassing those would never end.
fn may_lead_to_cycle(ir: &Ir, jump: Op) -> bool {
    let chain = std::iter::successors(Some(jump), |&op| final_jump(ir, ir.successors(op).next()?));
    let chain: SmallVec<[Op; MAX_CHAIN]> = chain.take(MAX_CHAIN).collect();
    let [earlier @ .., last] = &chain[..] else { return false };
    chain.len() == MAX_CHAIN && (earlier.contains(last) || chain.iter().all(|&op| ir.previous_op(op).is_none()))
}

/// The branch by which the block, which holds nothing else, passes control and its arguments on.
#[inline]
fn forwarding_branch(ir: &Ir, block: Block) -> Option<Op> {
    let onward = final_jump(ir, block).filter(|&op| ir.previous_op(op).is_none())?;
    let keeps_to_itself = |&argument: &Value| ir.users(argument).all(|user| user == onward);
    (!may_lead_to_cycle(ir, onward) && ir.arguments(block).iter().all(keeps_to_itself)).then_some(onward)
}

fn bypass_forwarding_blocks(rw: &mut Rewriter, op: Op) -> Outcome {
    let skipped = rw.successors(op).find(|&block| forwarding_branch(rw, block).is_some())?;
    let bypass = |Target { block, values }: Target| {
        let Some(onward) = forwarding_branch(rw, block) else { return Some(Target { block, values }) };
        let passed =
            |value| if rw.argument_owner(value) == Some(block) { values[rw.value_index(value)] } else { value };
        Some(Target { block: rw.successors(onward).next()?, values: rw.operands(onward).map(passed).collect() })
    };
    let targets: SmallVec<[Target; 2]> = targets(rw, op).into_iter().map(bypass).collect::<Option<_>>()?;
    Some(rw.rewrite(BYPASSED.of((op, skipped)), |edit| {
        edit.set_successors(op, &targets.iter().map(|target| target.block).collect::<Vec<_>>());
        edit.edit_successor_operands(op, |successor, passed| passed.clone_from(&targets[successor].values));
    }))
}
