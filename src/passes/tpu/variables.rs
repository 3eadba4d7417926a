//! Resource variables: the ops that read and write them, and the device that holds one.

use super::attributes::DEVICE;
use crate::analysis::tf::holds_resource;
use crate::dialects::func::argument_attrs;
use crate::dialects::tf;
use crate::ir::{Attr, Ir, Op, Type, Value};
use crate::rewrite::NewOp;

pub fn resource_operands(ir: &Ir, op: Op) -> impl Iterator<Item = Value> + '_ {
    ir.operands(op).filter(|&operand| holds_resource(ir.ty(operand)))
}

pub fn new_read(variable: Value, ty: Type) -> NewOp {
    NewOp::new(tf::ReadVariableOp::NAME).operands([variable]).results([ty])
}

/// The `device` of the op that makes the value, or the `tf.device` of a function's argument.
pub fn device_of(ir: &Ir, value: Value) -> Option<Attr> {
    if let Some(op) = ir.defining_op(value) {
        return ir.attr(op, DEVICE);
    }
    let block = ir.argument_owner(value).filter(|&block| ir.is_entry_block(block))?;
    argument_attrs(ir, ir.block_op(block)?, ir.value_index(value)).get("tf.device")
}

/// A packed variable's device stands for a set of devices, each with a copy.
pub fn is_composite(device: Attr) -> bool {
    device.as_str().is_some_and(|name| name.contains("COMPOSITE"))
}
