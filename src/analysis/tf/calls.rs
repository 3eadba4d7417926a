//! The ways in which a TensorFlow op runs a function.

use crate::analysis::callee_reference;
use crate::ir::{Attr, Call, Ir, Op, SymbolTables, Value};

/// The numbers of the operands that a call passes to its callee.
pub fn call_arguments(ir: &Ir, call: Op) -> std::ops::Range<usize> {
    ir.interface::<Call>(call).map_or(0..ir.operand_count(call), |interface| interface.arguments(ir, call))
}

pub(super) fn call_argument(ir: &Ir, call: Op, index: usize) -> Option<Value> {
    call_arguments(ir, call).nth(index).map(|operand| ir.operand(call, operand))
}

/// The functions whose effects count as the op's own. As in TensorFlow, a loop's condition is not one.
pub(super) fn functions_run_by(ir: &Ir, symbols: &mut SymbolTables, op: Op) -> Option<Vec<Op>> {
    let listed = |name| ir.attr(op, name).and_then(Attr::as_array).unwrap_or_default().to_vec();
    let named = |names: &[&str]| names.iter().filter_map(|name| ir.attr(op, name)).collect();
    let references: Vec<Attr> = match ir.name(op) {
        "tf.If" => named(&["then_branch", "else_branch"]),
        "tf.While" => named(&["body"]),
        "tf.Case" => listed("branches"),
        "tf.XlaCallModule" => listed("function_list"),
        _ => vec![callee_reference(ir, op)?],
    };
    Some(references.into_iter().filter_map(|reference| symbols.resolve(ir, op, reference)).collect())
}
