//! Host ops that share one exchange with the device, and the values that cross in it.
//!
//! A group is one op, unless it gives a dynamic shape to later host ops: the device must know the shape of all that
//! it receives, so the ops that settle the shape go together.

use crate::analysis::tf::holds_resource;
use crate::dialects::tf::{self, string_type, subtypes};
use crate::dialects::tf_device;
use crate::ir::{Ir, Op, Type, Value, View};
use crate::passes::tpu::attributes::OUTSIDE_COMPILATION;
use crate::passes::tpu::region_ops::{ancestor_beside, operands_within};
use crate::passes::tpu::{IndexMap, IndexSet};

/// Whether XLA has this type, so that a value of it can go to or from the device.
pub fn can_cross(ty: Type) -> bool {
    !holds_resource(ty) && ty.element_or_self() != string_type()
}

pub fn is_dynamic(ty: Type) -> bool {
    let has_subtypes = matches!(ty.element_or_self().dialect_name(), Some("tf_type.resource" | "tf_type.variant"));
    let is_vague = |held: Vec<Type>| held.is_empty() || held.into_iter().any(is_dynamic);
    ty.is_shaped() && (!ty.has_static_shape() || (has_subtypes && is_vague(subtypes(ty))))
}

pub fn has_dynamic_result(ir: &Ir, op: Op) -> bool {
    ir.result_types(op).any(is_dynamic)
}

pub fn is_on_host(ir: &Ir, op: Op) -> bool {
    std::iter::once(op).chain(ir.ancestors(op)).any(|op| ir.has_attr(op, OUTSIDE_COMPILATION))
}

fn is_dynamic_and_can_cross(ir: &Ir, value: Value) -> bool {
    is_dynamic(ir.ty(value)) && can_cross(ir.ty(value))
}

#[derive(Default)]
pub struct Group {
    pub ops: IndexSet<Op>,
    /// How many uses of the group's dynamic results lie outside it, returns aside.
    open_uses: usize,
}

/// What a group gives to the ops outside it.
#[derive(Default)]
pub struct Outputs {
    pub to_device: Vec<Value>,
    /// What the cluster only returns, once for each time that it does. It need not visit the device.
    pub returned: Vec<Value>,
}

impl Group {
    /// Adds the next host op of the block. Tells whether the group is then complete.
    pub fn add(&mut self, ir: &Ir, op: Op) -> bool {
        let settled =
            ir.operands(op).filter(|&value| self.makes(ir, value) && is_dynamic_and_can_cross(ir, value)).count();
        let results = ir.results(op).filter(|&result| is_dynamic_and_can_cross(ir, result));
        let users = results.flat_map(|result| ir.users(result)).filter(|&user| !tf_device::Return::is(ir, user));
        self.open_uses = self.open_uses.saturating_sub(settled) + users.clone().count();
        self.ops.insert(op);
        self.open_uses == 0 || users.clone().any(|user| !is_on_host(ir, user))
    }

    fn makes(&self, ir: &Ir, value: Value) -> bool {
        ir.defining_op(value).is_some_and(|maker| self.ops.contains(&maker))
    }

    /// Whether the op is one of the group's, or inside one.
    pub fn holds(&self, ir: &Ir, op: Op) -> bool {
        self.ops.first().and_then(|&first| ancestor_beside(ir, first, op)).is_some_and(|op| self.ops.contains(&op))
    }

    fn gives_dynamic_shape(&self, ir: &Ir) -> bool {
        let results = self.ops.iter().flat_map(|&op| ir.results(op)).filter(|&result| is_dynamic(ir.ty(result)));
        results.flat_map(|result| ir.users(result)).any(|user| !self.ops.contains(&user))
    }

    /// What the device sends to the host. To work out a dynamic shape, it must be shown every input.
    pub fn inputs(&self, ir: &Ir, cluster: Op) -> Vec<Value> {
        let shows_all = self.gives_dynamic_shape(ir);
        let mut inputs = IndexSet::default();
        for &op in &self.ops {
            let is_from_device = |value: Value| match ir.defining_op(value) {
                Some(maker) => {
                    ir.is_ancestor(cluster, maker) && !is_on_host(ir, maker) && !tf::HostReceive::is(ir, maker)
                }
                None => ir.value_region(value) == ir.parent_region(op),
            };
            let users = ir.walk_post_order(op).filter(|&user| !tf::HostTransfer::is(ir, user));
            let values = users.flat_map(|user| ir.operands(user)).filter(|&value| can_cross(ir.ty(value)));
            let values = values.filter(|&value| !self.makes(ir, value) && !ir.is_defined_in(value, op));
            inputs.extend(values.filter(|&value| shows_all || is_from_device(value)));
        }
        inputs.into_iter().collect()
    }

    pub fn outputs(&self, ir: &Ir) -> Outputs {
        let shows_all = self.gives_dynamic_shape(ir);
        let needs_device = |user: Op| {
            !self.ops.contains(&user) && (shows_all || !is_on_host(ir, user) || has_dynamic_result(ir, user))
        };
        let (mut to_device, mut returned) = (IndexSet::default(), Vec::new());
        for (user, value) in
            self.ops.iter().flat_map(|&op| uses_by_user(ir, op)).filter(|&(user, _)| needs_device(user))
        {
            if tf_device::Return::is(ir, user) {
                returned.push(value);
            } else if can_cross(ir.ty(value)) {
                to_device.insert(value);
            }
        }
        returned.retain(|value| !to_device.contains(value));
        Outputs { to_device: to_device.into_iter().collect(), returned }
    }
}

pub fn has_dynamic_input(ir: &Ir, op: Op) -> bool {
    operands_within(ir, op).any(|value| is_dynamic(ir.ty(value)))
}

/// The uses of the op's results: user by user, and in the order of each user's operands.
fn uses_by_user(ir: &Ir, op: Op) -> Vec<(Op, Value)> {
    let mut by_user = IndexMap::<Op, Vec<_>>::default();
    for operand in ir.results(op).flat_map(|result| ir.uses(result)) {
        by_user.entry(ir.owner(operand)).or_default().push(operand);
    }
    by_user.values_mut().for_each(|operands| operands.sort_by_key(|&operand| ir.operand_number(operand)));
    by_user.into_values().flatten().map(|operand| (ir.owner(operand), ir.used_value(operand))).collect()
}
