//! Patterns on conversions.

use super::{replace, through};
use crate::dialects::arith::elements::uniform_int;
use crate::dialects::arith::folds::casts::element_width;
use crate::dialects::arith::folds::{input_of, sides};
use crate::dialects::arith::{
    Binary, Bitcast, ExtSI, ExtUI, IndexCast, SIToFP, ShRSI, ShRUI, UIToFP, Unary, binary, convert,
};
use crate::ir::{Ir, Op, Reason, Value, View};
use crate::rewrite::{At, NewOp, Outcome, Rewriter};

static EXTEND_LATER: Reason =
    Reason::new("extend-later", "both operands of {0} are extended like {1}, so it can work on the narrow values");
static CASTS_CANCEL: Reason = Reason::new("casts-cancel", "{0} converts {1} back to the type that it came from");
static NARROW_CASTS_CANCEL: Reason = CASTS_CANCEL.cautioning(
    "MLIR 22 drops both casts although the type between them is narrower, so a value that they would have cut short now stays whole.",
);
static EXTENSION_SKIPPED: Reason = Reason::new("extension-skipped", "{0} extends by itself, so it does not need {1}");
static ONE_CAST: Reason = Reason::new("one-cast", "one conversion does the work of {1} and {0}");
static ONE_ROUNDING: Reason = ONE_CAST.cautioning(
    "MLIR 22 rounds once where the program rounded twice, which can change the last bit for a large integer.",
);
static SIGN_DROPPED: Reason = Reason::new("sign-bits-dropped", "{0} cuts off all the sign bits that {1} shifts in");

const EXTENSIONS: [&str; 2] = [ExtUI::NAME, ExtSI::NAME];

/// The name of the op that extends both operands from one type, and the narrow values.
pub fn common_extension(ir: &Ir, op: Op) -> Option<(&'static str, Value, Value)> {
    let (lhs, rhs) = sides(ir, op);
    let narrow = |name| Some((name, input_of(ir, lhs, name)?, input_of(ir, rhs, name)?));
    EXTENSIONS.into_iter().find_map(narrow).filter(|&(_, lhs, rhs)| ir.ty(lhs) == ir.ty(rhs))
}

pub fn extend_later(rw: &mut Rewriter, op: Op) -> Outcome {
    let (extension, lhs, rhs) = common_extension(rw, op)?;
    Some(rw.rewrite(through(&EXTEND_LATER, op, Binary::wrap(op).lhs(rw)), |edit| {
        let narrow = edit.create_value(At::Before(op), binary(edit, edit.name(op), lhs, rhs));
        edit.replace_with_new(op, convert(extension, narrow, edit.ty(edit.result(op, 0))));
    }))
}

pub fn cancel_index_casts(rw: &mut Rewriter, op: Op) -> Outcome {
    let input = Unary::wrap(op).input(rw);
    let source = input_of(rw, input, rw.name(op)).filter(|&source| rw.ty(source) == rw.ty(rw.result(op, 0)))?;
    let reason =
        if element_width(rw, input) < element_width(rw, source) { &NARROW_CASTS_CANCEL } else { &CASTS_CANCEL };
    (source != rw.result(op, 0)).then(|| rw.rewrite(through(reason, op, input), |edit| edit.replace_op(op, &[source])))
}

/// Replaces `op` by the conversion `name` of what an op named `inner` converts for it.
fn convert_source(rw: &mut Rewriter, op: Op, reason: &'static Reason, inner: &str, name: &'static str) -> Outcome {
    let input = Unary::wrap(op).input(rw);
    let source = input_of(rw, input, inner).filter(|&source| source != input && source != rw.result(op, 0))?;
    replace(rw, through(reason, op, input), op, convert(name, source, rw.ty(rw.result(op, 0))))
}

pub fn skip_extension(rw: &mut Rewriter, op: Op) -> Outcome {
    let extension = if IndexCast::is(rw, op) { ExtSI::NAME } else { ExtUI::NAME };
    convert_source(rw, op, &EXTENSION_SKIPPED, extension, rw.name(op))
}

pub fn join_bitcasts(rw: &mut Rewriter, op: Op) -> Outcome {
    convert_source(rw, op, &ONE_CAST, Bitcast::NAME, Bitcast::NAME)
}

/// After an unsigned extension the sign bit is clear.
pub fn join_extensions(rw: &mut Rewriter, op: Op) -> Outcome {
    convert_source(rw, op, &ONE_CAST, ExtUI::NAME, ExtUI::NAME)
}

pub fn extend_less(rw: &mut Rewriter, op: Op) -> Outcome {
    let is_narrower = |source| element_width(rw, source) < element_width(rw, rw.result(op, 0));
    let extension =
        EXTENSIONS.into_iter().find(|name| input_of(rw, Unary::wrap(op).input(rw), name).is_some_and(is_narrower))?;
    convert_source(rw, op, &ONE_CAST, extension, extension)
}

pub fn convert_directly(rw: &mut Rewriter, op: Op) -> Outcome {
    if rw.has_attr(op, "roundingmode") {
        return None;
    }
    let middle = Unary::wrap(op).input(rw);
    let precision = rw.ty(middle).element_or_self().float_kind()?.precision();
    [(SIToFP::NAME, 1), (UIToFP::NAME, 0)].into_iter().find_map(|(name, sign_bits)| {
        let rounds_twice = element_width(rw, input_of(rw, middle, name)?) > precision + sign_bits;
        convert_source(rw, op, if rounds_twice { &ONE_ROUNDING } else { &ONE_CAST }, name, name)
    })
}

pub fn shift_without_sign(rw: &mut Rewriter, op: Op) -> Outcome {
    let shifted = Unary::wrap(op).input(rw);
    let shift = rw.defined_by_known(shifted, ShRSI::NAME)?;
    let (value, amount) = sides(rw, shift);
    let dropped = element_width(rw, value) - element_width(rw, rw.result(op, 0));
    uniform_int(rw, amount)?.to_u64().filter(|&amount| amount == u64::from(dropped))?;
    Some(rw.rewrite(through(&SIGN_DROPPED, op, shifted), |edit| {
        let shifted =
            edit.create_value(At::Before(op), binary(edit, ShRUI::NAME, value, amount).attrs(edit.attrs(shift)));
        edit.replace_with_new(op, NewOp::like(edit, op).operands([shifted]).results(edit.result_types(op)));
    }))
}
