//! What all structured ops have in common: effects, speculation and destinations.

use super::views::Structured;
use super::{mnemonic, named, summaries::summary};
use crate::ir::*;

pub const INTERFACE: &str = "LinalgOp";

/// For an op that is safe on tensors, and on buffers reads or writes where the program might not.
pub const ON_TENSORS_ONLY: Speculation = Speculation::risking(|ir, op| {
    ir.operand_types(op).any(Type::is_memref).then_some("touch a buffer that is not valid there")
});

pub fn refine(def: &mut OpDef) {
    // Each op of the dialect that has destinations lists them second.
    if let (true, Some(inits)) = (def.declares("DestinationStyleOpInterface"), def.operands.get(1)) {
        def.interfaces.destination_style = Some(Context::keep(DestinationStyle { inits: inits.name }));
    }
    if !def.declares(INTERFACE) {
        return;
    }
    def.effects = Some(effects);
    def.interfaces.speculation = Some(&ON_TENSORS_ONLY);
    def.traits = Context::keep_all(def.traits.iter().copied().chain([Trait::RecursivelySpeculatable]));
    def.verify = def.verify.or(Some(named::verify));
    if def.summary.is_empty() {
        def.summary = summary(mnemonic(def.name));
    }
}

/// An output is read only if the body uses its element.
fn effects(ir: &Ir, op: Op) -> Vec<Effect> {
    let mut effects = Vec::new();
    for (index, buffer) in ir.operands(op).enumerate().filter(|&(_, operand)| ir.ty(operand).is_memref()) {
        let is_input = index < Structured(op).inputs(ir).len();
        let element = ir.body(op).and_then(|body| ir.arguments(body).get(index));
        let is_read = is_input || element.is_none_or(|&element| ir.is_used(element));
        let kinds = [is_read.then_some(EffectKind::Read), (!is_input).then_some(EffectKind::Write)];
        effects.extend(kinds.into_iter().flatten().map(|kind| Effect { kind, on: Some(buffer), resource: "" }));
    }
    effects
}

/// What the body gets of an operand. A vector counts as one element.
pub fn element_of(ty: Type) -> Type {
    if ty.is_vector() { ty } else { ty.element_or_self() }
}

pub fn shape_of(ty: Type) -> &'static [i64] {
    if ty.is_vector() { &[] } else { ty.shape().unwrap_or_default() }
}

/// Calls the body's arguments `in`, and those of the outputs by the given name.
pub fn argument_name(ir: &Ir, value: Value, output: &str) -> Option<String> {
    let op = ir.block_op(ir.argument_owner(value)?)?;
    Some(if ir.value_index(value) < Structured(op).inputs(ir).len() { "in" } else { output }.into())
}

/// The op must give a new value for each of these that is a tensor.
pub fn verify_destinations(ir: &Ir, op: Op, inits: impl Group<Value>) -> PassResult {
    let tensors = inits.map(|init| ir.ty(init)).filter(|ty| !ty.is_memref());
    if tensors.clone().eq(ir.result_types(op)) {
        return Ok(());
    }
    let (results, wanted) = (ir.result_count(op), tensors.count());
    let message =
        format_args!("expected the number of tensor results ({results}) to equal that of output tensors ({wanted})");
    ir.require(op, results == wanted, message)?;
    Err(ir.op_error(op, "expected the type of each output tensor to match the type of the corresponding result"))
}
