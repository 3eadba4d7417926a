//! Which values an affine op may take as dimensions and symbols.
//!
//! A symbol does not change within the op's affine scope, usually its function: it is defined at the top of that
//! scope or outside it, or computed from symbols without effects. A dimension may also follow the counters of affine
//! loops. Only what is certain to be neither is rejected, so an unknown op passes as a scope and as a source.

use super::views::{Apply, Delinearize, For, Linearize, Parallel};
use crate::ir::{Ir, Op, PassResult, Trait, Value, View};
use smallvec::{SmallVec, smallvec};

/// A longer chain of definitions passes, which keeps verification linear.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Dimension,
    Symbol,
}

/// The operands of a map or set with so many dimensions and symbols.
pub fn verify_inputs(
    ir: &Ir,
    op: Op,
    (dims, symbols): (u32, u32),
    operands: impl ExactSizeIterator<Item = Value>,
) -> PassResult {
    let (wanted, given) = (dims as usize + symbols as usize, operands.len());
    ir.require(op, wanted == given, format_args!("has {given} operands for {wanted} dimensions and symbols"))?;
    let scope = scope_of(ir, op);
    for (index, value) in operands.enumerate() {
        let (role, what) =
            if index < dims as usize { (Role::Dimension, "dimension id") } else { (Role::Symbol, "symbol") };
        let is_valid = ir.ty(value).is_index() && may_serve(ir, scope, value, role);
        ir.require(op, is_valid, format_args!("operand cannot be used as a {what}"))?;
    }
    Ok(())
}

/// Whether the value counts an affine loop within the op's scope.
pub fn is_counter_for(ir: &Ir, op: Op, value: Value) -> bool {
    is_counter(ir, value) && !is_fixed(ir, scope_of(ir, op), value)
}

fn scope_of(ir: &Ir, op: Op) -> Op {
    let may_be_scope = |&outer: &Op| {
        ir.has_trait(outer, Trait::IsolatedFromAbove)
            || (ir.dialect(outer) != ir.dialect(op) && ir.def(outer).is_none_or(|def| def.declares("AffineScope")))
    };
    ir.ancestors(op).find(may_be_scope).unwrap_or(ir.root())
}

fn is_counter(ir: &Ir, value: Value) -> bool {
    let holder = ir.argument_owner(value).and_then(|block| ir.block_op(block));
    holder.is_some_and(|op| (For::is(ir, op) && ir.value_index(value) == 0) || Parallel::is(ir, op))
}

fn is_fixed(ir: &Ir, scope: Op, value: Value) -> bool {
    let holder = ir.value_block(value).and_then(|block| ir.block_op(block));
    holder.is_none_or(|holder| holder == scope || !ir.is_ancestor(scope, holder))
}

fn may_serve(ir: &Ir, scope: Op, value: Value, role: Role) -> bool {
    let mut pending: SmallVec<[(Value, Role); 8]> = smallvec![(value, role)];
    for _ in 0..MAX_STEPS {
        let Some((value, role)) = pending.pop() else { break };
        if (role == Role::Dimension && is_counter(ir, value)) || is_fixed(ir, scope, value) {
            continue;
        }
        let Some(source) = ir.defining_op(value) else { return false };
        let is_size = matches!(ir.name(source), "memref.dim" | "tensor.dim");
        if is_size || ir.def(source).is_none_or(|def| def.has_hidden_effects()) {
            continue;
        }
        if ir.own_effects(source).is_none_or(|effects| !effects.is_empty()) {
            return false;
        }
        let is_affine = Apply::is(ir, source) || Linearize::is(ir, source) || Delinearize::is(ir, source);
        let role = if is_affine { role } else { Role::Symbol };
        pending.extend(ir.operands(source).take(MAX_STEPS).map(|operand| (operand, role)));
    }
    true
}
