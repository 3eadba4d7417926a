//! Numeric verification: the float model is kept beside the quantized one, and their results are compared.

use super::super::pairs;
use super::settings::Verifier;
use crate::dialects::{arith, tfl};
use crate::ir::{Attr, Ir, Op, PassResult, Reason, Type, Value, View};
use crate::rewrite::{At, Edit, Mapping, NewOp, Rewriter};

/// While the pass runs, these tell the two copies of an op that has no quantized form apart.
const IN_FLOAT_MODEL: &str = "debug_float";
const IN_QUANTIZED_MODEL: &str = "debug_quant";

static FLOAT_COPY: Reason =
    Reason::new("float-copy", "{0} has no quantized form, so each of the two models gets a copy");
static UNMARKED: Reason = Reason::new("unmarked", "{0} no longer needs the mark that says which model it is in");

pub fn is_verified(ir: &Ir, op: Op) -> bool {
    ir.op_users(op).any(|user| tfl::NumericVerify::is(ir, user))
}

pub fn compare(edit: &mut Edit, float: Op, quantized: Op, verifier: Verifier, is_whole_model: bool) {
    // The float op is the reference, so it gets the weights as they were before rounding.
    for index in 0..edit.operand_count(quantized) {
        let marked = tfl::Quantize::defining(edit, edit.operand(quantized, index)).map(|mark| mark.input(edit));
        if let Some(weight) = marked.filter(|&weight| pairs::float_constant(edit, weight).is_some()) {
            let exact = if arith::Constant::defines(edit, weight) { None } else { edit.constant(weight) };
            let weight = exact.map_or(weight, |value| edit.create_value(At::Before(float), arith::constant(value)));
            edit.set_operand(float, index, weight);
        }
    }
    for (reference, result) in edit.results(float).zip(edit.results(quantized)) {
        if !edit.ty(reference).element_or_self().is_float() {
            continue;
        }
        let new = NewOp::new(tfl::NumericVerify::NAME).operands([result, reference]).results([edit.ty(result)]);
        let new = new.attr(tfl::NumericVerify::ATTR.tolerance, Attr::f32(verifier.tolerance));
        let new = new.attr(tfl::NumericVerify::ATTR.log_if_failed, Attr::bool(verifier.logs));
        edit.create(At::After(quantized), new);
        if is_whole_model {
            feed_float_model(edit, result, reference);
        }
    }
}

/// Says whether it made a copy; an op gets only one.
pub fn copy_for_float_model(rw: &mut Rewriter, op: Op) -> PassResult<bool> {
    if rw.has_attr(op, IN_FLOAT_MODEL) || rw.has_attr(op, IN_QUANTIZED_MODEL) {
        return Ok(false);
    }
    rw.rewrite(FLOAT_COPY.of(op), |edit| {
        let copy = edit.clone_op(op, At::Before(op), &mut Mapping::default());
        edit.set_attr(op, IN_QUANTIZED_MODEL, Attr::unit());
        edit.set_attr(copy, IN_FLOAT_MODEL, Attr::unit());
        for (result, reference) in edit.results(op).zip(edit.results(copy)) {
            let quantize = edit.users(result).next().and_then(|user| tfl::Quantize::cast(edit, user));
            if let Some(quantize) = quantize {
                feed_float_model(edit, quantize.output(edit), reference);
            }
        }
        true
    })
}

/// Ops of the float model that dequantize `quantized`, perhaps after a change of scale, take `reference` instead.
fn feed_float_model(edit: &mut Edit, quantized: Value, reference: Value) {
    if edit.ty(reference).element_or_self() != Type::f32() {
        return;
    }
    let past_rescale = |user: Op| if tfl::Quantize::is(edit, user) { edit.op_users(user).next() } else { Some(user) };
    let ends = edit.users(quantized).filter_map(past_rescale).filter_map(|op| tfl::Dequantize::cast(edit, op));
    for dequantized in ends.map(|end| end.output(edit)).collect::<Vec<_>>() {
        edit.replace_uses_if(dequantized, reference, |ir, operand| !ir.has_attr(ir.owner(operand), IN_QUANTIZED_MODEL));
    }
}

pub fn remove_marks(rw: &mut Rewriter, function: Op) -> PassResult {
    for mark in [IN_FLOAT_MODEL, IN_QUANTIZED_MODEL] {
        for op in rw.walk(function).filter(|&op| rw.has_attr(op, mark)).collect::<Vec<_>>() {
            rw.rewrite(UNMARKED.of(op), |edit| edit.remove_attr(op, mark))?;
        }
    }
    Ok(())
}
