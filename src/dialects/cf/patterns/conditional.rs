//! Patterns on `cf.cond_br`.

use super::{ALREADY_DECIDED, jump, jump_on_constant, only_entrance};
use crate::dialects::cf::{CondBr, Target, branch, targets};
use crate::dialects::{arith, ub};
use crate::ir::{Block, Evidence, Ir, Op, Reason, Use, Value, View};
use crate::rewrite::{At, Outcome, Rewriter};

static SAME_TARGET: Reason = Reason::new("same-target", "{0} goes to {1} either way");
static CONDITION_KNOWN: Reason =
    Reason::new("condition-known", "a block that only {0} leads to knows whether {1} holds");
static UNREACHABLE_TARGET: Reason =
    Reason::new("unreachable-target", "{0} never goes to {1}, which is declared unreachable");

#[inline]
fn successors(ir: &Ir, op: Op) -> Option<[Block; 2]> {
    let mut successors = ir.successors(op);
    Some([successors.next()?, successors.next()?])
}

pub fn take_constant_branch(rw: &mut Rewriter, op: Op) -> Outcome {
    let is_true = rw.constant(CondBr::wrap(op).condition(rw))?.as_bool()?;
    jump_on_constant(rw, op, usize::from(!is_true))
}

/// Where the two edges pass different values, a select chooses between them.
pub fn merge_targets(rw: &mut Rewriter, op: Op) -> Outcome {
    let [block, _] = successors(rw, op).filter(|[first, second]| first == second)?;
    let [if_true, if_false] = <[Target; 2]>::try_from(targets(rw, op)).ok()?;
    if if_true != if_false && rw.incoming_edges(block).any(|(branch, _)| branch != op) {
        return None;
    }
    Some(rw.rewrite(SAME_TARGET.of((op, block)), |edit| {
        let choose = |(&first, &second): (&Value, &Value)| match first == second {
            true => first,
            false => {
                edit.create_value(At::Before(op), arith::select(edit, CondBr::wrap(op).condition(edit), first, second))
            }
        };
        let values = if_true.values.iter().zip(&if_false.values).map(choose).collect();
        edit.replace_with_new(op, branch(&Target { block, values }));
    }))
}

pub fn follow_earlier_branch(rw: &mut Rewriter, op: Op) -> Outcome {
    let (earlier, successor) = only_entrance(rw, rw.parent_block(op)?)?;
    let condition = CondBr::wrap(op).condition(rw);
    if !CondBr::is(rw, earlier) || rw.operands(earlier).next() != Some(condition) {
        return None;
    }
    jump(rw, ALREADY_DECIDED.of((op, earlier)).seeing(Evidence::Users(condition)), op, successor)
}

pub fn propagate_condition(rw: &mut Rewriter, op: Op) -> Outcome {
    let condition = Some(CondBr::wrap(op).condition(rw)).filter(|&condition| !rw.has_one_use(condition))?;
    let uses_in = |block| -> Vec<Use> {
        let uses =
            only_entrance(rw, block).into_iter().flat_map(|_| rw.ops(block)).flat_map(|user| rw.operand_uses(user));
        uses.filter(|&operand| rw.used_value(operand) == condition).collect()
    };
    let uses = successors(rw, op)?.map(uses_in);
    let why = CONDITION_KNOWN.of((op, condition)).seeing(Evidence::Uses(condition));
    uses.iter().any(|uses| !uses.is_empty()).then(|| rw.rewrite(why, |edit| arith::assume(edit, op, &uses)))
}

pub fn avoid_unreachable(rw: &mut Rewriter, op: Op) -> Outcome {
    let blocks = successors(rw, op)?;
    let avoided =
        blocks.iter().position(|&block| rw.first_op(block).is_some_and(|first| rw.is(first, ub::UNREACHABLE)))?;
    jump(rw, UNREACHABLE_TARGET.of((op, blocks[avoided])), op, 1 - avoided)
}
