//! Folds of conversions.

use super::{UNDONE, input_of};
use crate::dialects::arith::elements::evaluate;
use crate::dialects::arith::flags::FASTMATH;
use crate::dialects::arith::{ExtF, ExtSI, ExtUI, FPToSI, SIToFP, TruncF, Unary};
use crate::dialects::ub;
use crate::ir::{Attr, Float, FloatKind, Fold, Int, Ir, Op, Reason, Type, Value, View};

static ONE_CAST: Reason =
    Reason::new("casts-joined", "{0} converts the result of a conversion, and can convert {1} directly");
static SAME_TYPE: Reason = Reason::new("same-type", "{0} converts {1} to the type that it has");
static INEXACT: Reason = Reason::new("inexact", "{0} cannot hold {1} exactly");
static OUT_OF_RANGE: Reason = Reason::new("out-of-range", "{1} is outside the range of {0}");
static SAME_BITS: Reason = Reason::new("bits-reread", "{0} reads the bits of a constant as {1}");

type Constants<'a> = &'a [Option<Attr>];

pub fn element_width(ir: &Ir, value: Value) -> u32 {
    ir.ty(value).element_or_self().bit_width().unwrap_or(0)
}

fn target(ir: &Ir, op: Op) -> Type {
    ir.ty(ir.result(op, 0))
}

fn target_kind(ir: &Ir, op: Op) -> FloatKind {
    target(ir, op).element_or_self().float_kind().unwrap_or(FloatKind::F64)
}

/// Forwards the operand of a cast that does not change the type.
pub fn trivial_cast(ir: &Ir, op: Op, _: Constants) -> Fold {
    let input = Unary::wrap(op).input(ir);
    if ir.ty(input) == target(ir, op) { Fold::Value(input).because(&SAME_TYPE) } else { Fold::NoMatch }
}

fn resize(ir: &Ir, op: Op, constants: Constants, convert: fn(&Int, u32) -> Int) -> Fold {
    let width = element_width(ir, ir.result(op, 0));
    evaluate(ir, op, constants, &|operands| Ok(convert(&operands[0], width)))
}

fn resize_once(ir: &Ir, op: Op, constants: Constants, convert: fn(&Int, u32) -> Int) -> Fold {
    match input_of(ir, Unary::wrap(op).input(ir), ir.name(op)) {
        Some(source) => Fold::Operands(vec![source]).because(&ONE_CAST),
        None => resize(ir, op, constants, convert),
    }
}

pub fn extui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    resize_once(ir, op, constants, Int::zext)
}

pub fn extsi(ir: &Ir, op: Op, constants: Constants) -> Fold {
    resize_once(ir, op, constants, Int::sext)
}

/// For a truncation of an extension of `source`.
fn skip_extension(ir: &Ir, op: Op, source: Value) -> Option<Fold> {
    if element_width(ir, source) > element_width(ir, ir.result(op, 0)) {
        return Some(Fold::Operands(vec![source]).because(&ONE_CAST));
    }
    (ir.ty(source) == target(ir, op)).then(|| Fold::Value(source).because(&UNDONE))
}

pub fn trunci(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let source = [ExtUI::NAME, ExtSI::NAME].iter().find_map(|name| input_of(ir, Unary::wrap(op).input(ir), name));
    source
        .and_then(|source| skip_extension(ir, op, source))
        .unwrap_or_else(|| resize_once(ir, op, constants, Int::sext))
}

pub fn index_cast(ir: &Ir, op: Op, constants: Constants) -> Fold {
    resize(ir, op, constants, Int::sext)
}

pub fn index_castui(ir: &Ir, op: Op, constants: Constants) -> Fold {
    resize(ir, op, constants, Int::zext)
}

fn convert_exactly(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let kind = target_kind(ir, op);
    evaluate(ir, op, constants, &|operands: &[Float]| operands[0].convert_exactly(kind).ok_or(&INEXACT))
}

pub fn extf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    if let Some(truncation) = ir.defined_by_known(Unary::wrap(op).input(ir), TruncF::NAME)
        && ir.ty(Unary::wrap(truncation).input(ir)) == target(ir, op)
        && [op, truncation].iter().all(|&cast| FASTMATH.is_set(ir, cast, "contract"))
    {
        return Fold::Value(Unary::wrap(truncation).input(ir)).because(&UNDONE);
    }
    convert_exactly(ir, op, constants)
}

pub fn truncf(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let extended = Unary::wrap(op).input(ir);
    let kind = |value| ir.ty(value).element_or_self().float_kind();
    let is_lossless =
        |&source: &Value| kind(source).zip(kind(extended)).is_some_and(|(narrow, wide)| narrow.fits_in(wide));
    let source = input_of(ir, extended, ExtF::NAME).filter(is_lossless);
    source.and_then(|source| skip_extension(ir, op, source)).unwrap_or_else(|| convert_exactly(ir, op, constants))
}

pub fn int_to_float(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (kind, is_signed) = (target_kind(ir, op), SIToFP::is(ir, op));
    evaluate(ir, op, constants, &|operands| Ok(Float::from_int(kind, &operands[0], is_signed)))
}

pub fn float_to_int(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (width, is_signed) = (element_width(ir, ir.result(op, 0)), FPToSI::is(ir, op));
    evaluate(ir, op, constants, &|operands: &[Float]| operands[0].to_int(width, is_signed).ok_or(&OUT_OF_RANGE))
}

pub fn bitcast(ir: &Ir, op: Op, constants: Constants) -> Fold {
    match constants[0].and_then(|constant| reread(constant, target(ir, op))) {
        Some(constant) => Fold::Constant(constant).because(&SAME_BITS),
        None => trivial_cast(ir, op, constants),
    }
}

fn reread(constant: Attr, ty: Type) -> Option<Attr> {
    if ty.is_shaped() {
        return Some(Attr::dense(constant.as_dense().filter(|_| ty.has_static_shape())?.with_type(ty)));
    }
    if ub::is_poison(constant) {
        return Some(constant);
    }
    let bits = match constant.as_float() {
        Some(float) => Int::from_big(float.kind().width(), float.bits().into()),
        None => constant.as_int()?.clone(),
    };
    Some(match ty.float_kind() {
        Some(kind) => Attr::float(Float::from_bits(kind, bits.to_unsigned().try_into().ok()?)),
        None => Attr::int(ty, bits),
    })
}
