//! Moving a group of ops of one block into a region of their own.

use crate::dialects::tf_device;
use crate::ir::{Ir, Op, Value};
use crate::rewrite::{At, Edit, NewOp};
use rustc_hash::FxHashSet;

/// The results of these ops that are used anywhere but in them.
pub fn live_outs(ir: &Ir, ops: &[Op]) -> Vec<Value> {
    let inside: FxHashSet<Op> = ops.iter().flat_map(|&op| ir.walk(op)).collect();
    let results = ops.iter().flat_map(|&op| ir.results(op));
    results.filter(|&result| ir.users(result).any(|user| !inside.contains(&user))).collect()
}

/// Moves the ops into a new `tf_device.launch` or `tf_device.cluster`, which returns their live-out values.
pub fn wrap_ops(edit: &mut Edit, ops: &[Op], at: At, wrapper: NewOp) -> Op {
    let outputs = live_outs(edit, ops);
    let wrapper = wrapper.results(outputs.iter().map(|&output| edit.ty(output))).regions(1);
    let wrapper = edit.create(at, wrapper);
    let body = edit.create_block(edit.region(wrapper, 0), None, &[]);
    edit.move_ops(ops, At::End(body));
    for (&output, result) in outputs.iter().zip(edit.results(wrapper)) {
        edit.replace_uses_if(output, result, |ir, operand| !ir.is_ancestor(wrapper, ir.owner(operand)));
    }
    edit.create(At::End(body), NewOp::new(tf_device::Return::NAME).operands(outputs));
    wrapper
}

/// Moves whatever depends on the op's results, yet stands in front of it, to just behind it.
pub fn sink_early_users(edit: &mut Edit, wrapper: Op) {
    let Some(block) = edit.parent_block(wrapper) else { return };
    let (mut early, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![wrapper]);
    while let Some(op) = pending.pop() {
        for user in edit.op_users(op).filter_map(|user| edit.ancestor_in_block(block, user)) {
            if edit.is_before(user, wrapper) && seen.insert(user) {
                early.push(user);
                pending.push(user);
            }
        }
    }
    early.sort_unstable_by_key(|&op| edit.order(op));
    edit.move_ops(&early, At::After(wrapper));
}
