//! Fusion and CSE make one op of several. It comes from one of them, and has absorbed the others.

use super::structure::is_constant;
use super::{Order, Parentage, PerOp};
use crate::diff::Diff;
use crate::ir::{Ir, Op, Trait};

/// The ops in an op's regions that tell it from others of its name.
fn body(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    ir.children(op).filter(|&inner| !is_constant(ir, inner) && !ir.has_trait(inner, Trait::Terminator))
}

/// A fused op takes the place of its consumer, which stood last, even if the diff pairs it with a producer.
pub fn credit_consumers(old: &Order, new: &Order, diff: &Diff, found: &mut PerOp<Parentage>) {
    let (before, after) = (old.ir, new.ir);
    let mut keeps_body = PerOp::<bool>::new(before);
    for &op in &old.ops {
        let Some(partner) = diff.op_after(op) else { continue };
        let mut holders = body(before, op).filter_map(|inner| after.parent_op(diff.op_after(inner)?)).peekable();
        keeps_body[op] = holders.peek().is_none() || holders.any(|holder| holder == partner);
    }
    for &op in &new.ops {
        let Some(partner) = diff.op_before(op) else { continue };
        let holders = body(after, op).filter_map(|inner| before.parent_op(diff.op_before(inner)?));
        let fused = holders.filter(|&holder| {
            !keeps_body[holder]
                && before.op_name(holder) == before.op_name(partner)
                && before.parent_block(holder) == before.parent_block(partner)
                && before.symbol_name(holder).is_none()
        });
        if let Some(last) = fused.max_by_key(|&holder| old.rank[holder])
            && (old.rank[last] > old.rank[partner] || !keeps_body[partner])
        {
            found[op].origins = vec![last];
        }
    }
}

/// The new op that does the work of an old one from which nothing came. `heirs` has one for each old op that has any.
fn absorber(old: &Order, new: &Order, diff: &Diff, heirs: &PerOp<Option<Op>>, op: Op) -> Option<Op> {
    let (before, after) = (old.ir, new.ir);
    let holds_its_body = || {
        let mut holders = body(before, op).filter_map(|inner| after.parent_op(diff.op_after(inner)?));
        holders.find(|&holder| after.symbol_name(holder).is_none() && holder != after.root())
    };
    let uses = || before.results(op).flat_map(|result| before.uses(result));
    let is_its_twin = || {
        uses().find_map(|operand| {
            let user = diff.op_after(before.owner(operand))?;
            let twin = after.defining_op(after.operands(user).nth(before.operand_number(operand))?)?;
            let inputs = before.operands(op).map(|value| diff.value_after(value));
            let has_same_inputs = before.operand_count(op) == after.operand_count(twin)
                && inputs.zip(after.operands(twin)).all(|(old, new)| old.is_none_or(|old| old == new));
            (after.op_name(twin) == before.op_name(op) && has_same_inputs).then_some(twin)
        })
    };
    // Only an op with a body can take in its producer's work; any other has just looked through it.
    let is_its_consumer = || {
        let mut consumers = uses().filter_map(|operand| heirs[before.owner(operand)]);
        consumers.find(|&consumer| !before.regions(op).is_empty() && !after.regions(consumer).is_empty())
    };
    holds_its_body().or(diff.op_after(op)).or_else(is_its_twin).or_else(is_its_consumer)
}

pub fn absorb_heirless(old: &Order, new: &Order, diff: &Diff, found: &mut PerOp<Parentage>) {
    let mut heirs = PerOp::<Option<Op>>::new(old.ir);
    for &op in &new.ops {
        found[op].origins.iter().for_each(|&origin| heirs[origin] = heirs[origin].or(Some(op)));
    }
    // Consumers go first, so that a whole chain finds the op that it was fused into.
    for &op in old.ops.iter().rev() {
        let is_work = old.ir.offset(op).is_some() && !old.ir.has_trait(op, Trait::Terminator);
        if heirs[op].is_none()
            && is_work
            && let Some(absorber) = absorber(old, new, diff, &heirs, op)
        {
            heirs[op] = Some(absorber);
            found[absorber].absorbed.push(op);
        }
    }
}
