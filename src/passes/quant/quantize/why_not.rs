//! Why `tfl-quantize` left an op as it is.

use super::super::pairs::TFL;
use super::settings::Settings;
use super::{SHARED, absorb, verify};
use crate::dialects::tfl;
use crate::ir::{Evidence, Ir, Op, Reason, Trait, View, Why};

static NOTHING_TO_ABSORB: Reason = Reason::new(
    "nothing-to-absorb",
    "{0} has no dequantize op before it, or quantize op after it, that it could absorb",
);
static VERIFIED: Reason =
    Reason::new("verified", "{0} stays, as the float reference or the copy that is compared with it");
static NOT_TRIED: Reason =
    Reason::new("not-tried", "{0} could absorb its neighbours now, but the pass did not come to it from any of them");
static RESCALES: Reason = Reason::new("other-type", "{0} does not just undo {1}: it gives another type than {2} has");
static NOT_ABSORBED: Reason = Reason::new("not-absorbed", "{0} stays as long as {1} does not absorb it");

pub fn obstacles(ir: &Ir, op: Op, settings: &Settings) -> Vec<Why> {
    if let Some(quantize) = tfl::Quantize::cast(ir, op) {
        let input = quantize.input(ir);
        let producer = ir.defining_op(input).filter(|&producer| !ir.has_trait(producer, Trait::ConstantLike));
        return Vec::from_iter(producer.and_then(|producer| match TFL.source(ir, input) {
            Some(source) => (ir.ty(source) != ir.ty(quantize.output(ir))).then(|| RESCALES.of((op, producer, source))),
            None => Some(NOT_ABSORBED.of((op, producer))),
        }));
    }
    if tfl::Dequantize::is(ir, op) {
        return ir.op_users(op).map(|user| NOT_ABSORBED.of((op, user))).collect();
    }
    if absorb::is_boundary(ir, op) || ir.has_trait(op, Trait::ConstantLike) {
        return Vec::new();
    }
    let Ok(plan) = absorb::plan(ir, op, settings) else { return absorb::obstacles(ir, op, settings) };
    let cause = match plan.weights_only {
        Some(why) => why,
        None if settings.verifier.is_some() && verify::is_verified(ir, op) => VERIFIED.of(op),
        None if plan.absorbs_nothing(ir, op) => NOTHING_TO_ABSORB.of(op),
        None => float_sibling(ir, op, settings).unwrap_or_else(|| NOT_TRIED.of(op)),
    };
    vec![cause]
}

/// The users of a dequantize op are tried in turn, up to the first that stays float.
fn float_sibling(ir: &Ir, op: Op, settings: &Settings) -> Option<Why> {
    ir.operands(op).filter(|&value| tfl::Dequantize::defines(ir, value)).find_map(|value| {
        let mut earlier = ir.users(value).take_while(|&user| user != op);
        let sibling =
            earlier.find(|&user| absorb::is_boundary(ir, user) || absorb::plan(ir, user, settings).is_err())?;
        Some(SHARED.of((op, value, sibling)).seeing(Evidence::Users(value)))
    })
}
