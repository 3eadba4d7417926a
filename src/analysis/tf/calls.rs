//! The ways in which a TensorFlow op runs a function.

use super::views::{Case, If, While, XlaCallModule};
use crate::analysis::callee_reference;
use crate::ir::{Attr, Call, Ir, Op, SymbolTables, Value, View};

/// The numbers of the operands that a call passes to its callee.
pub fn call_arguments(ir: &Ir, call: Op) -> std::ops::Range<usize> {
    ir.interface::<Call>(call).map_or(0..ir.operand_count(call), |interface| interface.arguments(ir, call))
}

pub(super) fn call_argument(ir: &Ir, call: Op, index: usize) -> Option<Value> {
    call_arguments(ir, call).nth(index).map(|operand| ir.operand(call, operand))
}

/// The functions whose effects count as the op's own. As in TensorFlow, a loop's condition is not one.
pub(super) fn functions_run_by(ir: &Ir, symbols: &mut SymbolTables, op: Op) -> Option<Vec<Op>> {
    let references: Vec<Attr> = match ir.name(op) {
        If::NAME => [If::wrap(op).then_branch(ir), If::wrap(op).else_branch(ir)].into_iter().flatten().collect(),
        While::NAME => Vec::from_iter(While::wrap(op).body(ir)),
        Case::NAME => Case::wrap(op).branches(ir).unwrap_or_default().to_vec(),
        XlaCallModule::NAME => XlaCallModule::wrap(op).function_list(ir).unwrap_or_default().to_vec(),
        _ => vec![callee_reference(ir, op)?],
    };
    Some(references.into_iter().filter_map(|reference| symbols.resolve(ir, op, reference)).collect())
}
