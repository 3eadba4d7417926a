//! Building `tf_device`'s region ops, and changing what they return.

use crate::dialects::tf_device;
use crate::ir::{Attr, Block, Ir, Op, Trait, Use, Value, View};
use crate::rewrite::{At, Edit, NewOp};

pub fn new_launch(device: Attr) -> NewOp {
    NewOp::new(tf_device::Launch::NAME).attr(tf_device::Launch::ATTR.device, device).regions(1)
}

/// The ops in the op's first block, but for the terminator.
pub fn body_ops(ir: &Ir, op: Op) -> Vec<Op> {
    ir.body(op).map(|body| ir.ops_without_terminator(body).collect()).unwrap_or_default()
}

pub fn body_terminator(ir: &Ir, op: Op) -> Option<Op> {
    ir.last_op(ir.body(op)?)
}

/// What the op's first block returns.
pub fn returned(ir: &Ir, op: Op) -> Vec<Value> {
    body_terminator(ir, op).map(|terminator| ir.operands(terminator).collect()).unwrap_or_default()
}

/// Whether the op lies directly in an op of this kind, and does not end its block.
pub fn is_body_op<Parent: View>(ir: &Ir, op: Op) -> bool {
    Parent::parent_of(ir, op).is_some() && !ir.has_trait(op, Trait::Terminator)
}

/// Whether the op's block holds only the op, and returns exactly its results.
pub fn fills_its_block(ir: &Ir, op: Op) -> bool {
    let returns_it = |last: Op| ir.next_op(last).is_none() && ir.operands(last).eq(ir.results(op));
    ir.previous_op(op).is_none() && ir.next_op(op).is_some_and(returns_it)
}

/// The launch that wraps this op and nothing else.
pub fn own_launch(ir: &Ir, op: Op) -> Option<Op> {
    if fills_its_block(ir, op) { tf_device::Launch::parent_of(ir, op).map(View::op) } else { None }
}

/// The operands of all that is inside the op, then its own. TensorFlow orders new arguments and results this way.
pub fn uses_within(ir: &Ir, op: Op) -> impl Iterator<Item = Use> + '_ {
    ir.walk_post_order(op).flat_map(|inner| ir.operand_uses(inner))
}

pub fn operands_within(ir: &Ir, op: Op) -> impl Iterator<Item = Value> + '_ {
    uses_within(ir, op).map(|operand| ir.used_value(operand))
}

/// The op's inputs that come from other ops of its own block, each with the op that makes it.
pub fn inputs_from_siblings(ir: &Ir, op: Op) -> impl Iterator<Item = (Value, Op)> + '_ {
    let made = operands_within(ir, op).filter_map(|value| Some((value, ir.defining_op(value)?)));
    made.filter(move |&(_, maker)| ir.parent_block(maker) == ir.parent_block(op))
}

/// The op in the block of `sibling` that is or holds `op`.
pub fn ancestor_beside(ir: &Ir, sibling: Op, op: Op) -> Option<Op> {
    ir.ancestor_in_block(ir.parent_block(sibling)?, op)
}

pub fn end_block(edit: &mut Edit, block: Block, values: impl IntoIterator<Item = Value>) -> Op {
    edit.create(At::End(block), NewOp::new(tf_device::Return::NAME).operands(values))
}

/// Creates an op of one region that holds `ops` and returns `values`. Their uses stay as they are.
pub fn enclose(edit: &mut Edit, at: At, new: NewOp, ops: &[Op], values: &[Value]) -> Op {
    let new = new.results(values.iter().map(|&value| edit.ty(value)));
    let wrapper = edit.create(at, new);
    let body = edit.create_block(edit.region(wrapper, 0), None, &[]);
    edit.move_ops(ops, At::End(body));
    end_block(edit, body, values.iter().copied());
    wrapper
}

/// Makes the ops that follow `wrapper` use its results in place of the values that it returns.
pub fn use_results_outside(edit: &mut Edit, wrapper: Op) {
    let follows = |ir: &Ir, operand: Use| {
        ancestor_beside(ir, wrapper, ir.owner(operand)).is_none_or(|user| ir.is_before(wrapper, user))
    };
    for (value, result) in returned(edit, wrapper).into_iter().zip(edit.results(wrapper)) {
        edit.replace_uses_if(value, result, follows);
    }
}

/// Makes the users of the op's results use the values that it returns. The IR is broken until they are routed again.
pub fn bypass_results(edit: &mut Edit, op: Op) {
    for (result, value) in edit.results(op).zip(returned(edit, op)) {
        edit.replace_all_uses(result, value);
    }
}

/// Creates `new` in front of `op` and moves the regions into it. The caller erases `op`.
pub fn take_regions(edit: &mut Edit, op: Op, new: NewOp) -> Op {
    let successor = edit.create(At::Before(op), new);
    for (from, to) in edit.regions(op).to_vec().into_iter().zip(edit.regions(successor).to_vec()) {
        edit.move_blocks(from, to, None);
    }
    edit.note_replacement(op, successor);
    successor
}

pub fn set_returned(edit: &mut Edit, op: Op, values: &[Value]) {
    if let Some(terminator) = body_terminator(edit, op) {
        edit.set_operands(terminator, values);
    }
}

/// Replaces a cluster or launch whose results are bypassed with `new`, which has its body and returns `values`.
pub fn return_instead(edit: &mut Edit, op: Op, new: NewOp, values: &[Value]) -> Op {
    let new = new.results(values.iter().map(|&value| edit.ty(value)));
    let successor = take_regions(edit, op, new);
    set_returned(edit, successor, values);
    edit.erase(op);
    use_results_outside(edit, successor);
    successor
}

pub fn replica_count(ir: &Ir, replicate: Op) -> usize {
    tf_device::Replicate::wrap(replicate).n(ir).and_then(|count| usize::try_from(count).ok()).unwrap_or(1)
}

/// The operands behind an argument of a `tf_device.replicate`: one for each replica, or one for all if it is packed.
pub fn replica_operands(ir: &Ir, replicate: Op, argument: Value) -> std::ops::Range<usize> {
    let (replicas, index) = (replica_count(ir, replicate).max(1), ir.value_index(argument));
    let unpacked_operands = tf_device::Replicate::wrap(replicate).replicated_inputs(ir).len();
    match index.checked_sub(unpacked_operands / replicas) {
        Some(packed) => unpacked_operands + packed..unpacked_operands + packed + 1,
        None => index * replicas..(index + 1) * replicas,
    }
}

pub fn is_argument_of(ir: &Ir, op: Op, value: Value) -> bool {
    ir.argument_owner(value).and_then(|block| ir.block_op(block)) == Some(op)
}

/// The real devices, one for each replica, that the replicate gives this alias.
pub fn devices_behind(ir: &Ir, replicate: Op, alias: &str) -> Option<&'static [Attr]> {
    tf_device::Replicate::wrap(replicate).devices(ir)?.as_dict()?.get(alias)?.as_array()
}
