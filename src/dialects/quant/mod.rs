//! Quantized types, and the casts between them, floats and their storage.

pub mod forks;
mod types;
mod uniform;
mod views;

pub use types::is_legal_scale;
pub use uniform::{Granularity, Grid, Storage, Uniform, is_quantized};
pub use views::*;

use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect =
    Dialect { name: "quant", ops: &[OPS], parse_type: Some(types::parse_type), is_core: true, ..Dialect::DEFAULT };

const FLOAT: TypeRule = TypeRule::new("scalar or tensor of floating-point", |ty| scalar(ty).is_float());
const QUANTIZED: TypeRule =
    TypeRule::new("scalar or tensor of quantized type", |ty| is_quantized(ty) && !scalar(ty).is_shaped());
const STORED: TypeRule = TypeRule::new("scalar or tensor of signless integer or quantized type", |ty| {
    scalar(ty).is_signless_int() || QUANTIZED.accepts(ty)
});

const CAST: OpDef = OpDef {
    traits: &[Trait::Pure],
    format: "$input attr-dict `:` type($input) `to` type($result)",
    verify: Some(verify_cast),
    fold: Some(fold_round_trip),
    ..OpDef::DEFAULT
};

static OPS: &[OpDef] = &[
    OpDef {
        name: "quant.qcast",
        summary: "Rounds floats to a quantized type.",
        operands: &[one("input", FLOAT)],
        results: &[one("result", QUANTIZED)],
        ..CAST
    },
    OpDef {
        name: "quant.dcast",
        summary: "Gives the floats that quantized values stand for.",
        operands: &[one("input", QUANTIZED)],
        results: &[one("result", FLOAT)],
        ..CAST
    },
    OpDef {
        name: "quant.scast",
        summary: "Reads quantized values as the integers that store them, or the reverse.",
        operands: &[one("input", STORED)],
        results: &[one("result", STORED)],
        ..CAST
    },
];

static ROUND_TRIP: Reason = Reason::new("round-trip", "{0} undoes the cast before it, so {1} serves");
static OTHER_TYPE: Reason =
    Reason::new("other-type", "{0} stays: the cast before it starts from {1}, which has another type");

fn scalar(ty: Type) -> Type {
    if ty.is_tensor() { ty.element_or_self() } else { ty }
}

fn verify_cast(ir: &Ir, op: Op) -> PassResult {
    let (input, result) = (ir.ty(Cast::wrap(op).input(ir)), ir.ty(Cast::wrap(op).result(ir)));
    let is_alike = input.is_tensor() == result.is_tensor() && input.shape() == result.shape();
    ir.require(
        op,
        is_alike,
        "failed to verify that input and result are both scalars or both tensors with matching shape",
    )?;
    let is_mixed = is_quantized(input) != is_quantized(result);
    ir.require(
        op,
        is_mixed,
        "failed to verify that input must be integer and result must be quantized, or vice versa",
    )?;
    let (quantized, plain) = if is_quantized(input) { (input, scalar(result)) } else { (result, scalar(input)) };
    let (part, wanted) = match plain.is_float() {
        true => ("expressed", uniform::expressed_type(scalar(quantized))),
        false => ("storage", Storage::of(scalar(quantized)).map(Storage::ty)),
    };
    ir.require(op, wanted == Some(plain), format_args!("{part} type in quantized type expected to match {plain}"))?;
    Uniform::of(quantized)
        .map_or(Ok(()), |uniform| check_grids(quantized, &uniform))
        .map_err(|cause| ir.op_error(op, cause))
}

/// Checks that the container has an element, or a block of them, for each scale.
fn check_grids(container: Type, uniform: &Uniform) -> Result<(), &'static str> {
    if uniform.granularity != Granularity::Tensor && !container.is_tensor() {
        return Err("scalar types may not use per-axis or sub-channel quantization");
    }
    match (&uniform.granularity, container.shape()) {
        (Granularity::Axis(axis), Some(shape)) => {
            let &size = shape.get(*axis).ok_or("quantized dimension must be less than tensor rank")?;
            let fits = size == DYNAMIC || size == uniform.grids.len() as i64;
            fits.then_some(()).ok_or("quantized dimension size does not match number of scales")
        }
        (Granularity::Blocks { .. }, None) => Err("a tensor with a sub-channel quantized type must be ranked"),
        (Granularity::Blocks { sizes, shape: found }, Some(shape)) => {
            let mut wanted = vec![1; shape.len()];
            for pair in sizes.chunks_exact(2) {
                let (axis, block) = (pair[0] as usize, pair[1]);
                wanted[axis] = match *shape.get(axis).ok_or("quantized dimension must be less than tensor rank")? {
                    DYNAMIC => found.get(axis).copied().unwrap_or(1),
                    size if size % block == 0 => size / block,
                    _ => return Err("tensor dimension size must be divisible by the corresponding block size"),
                };
            }
            (wanted == *found)
                .then_some(())
                .ok_or("the shape of the scales must be the tensor's, divided by the block sizes")
        }
        _ => Ok(()),
    }
}

/// A cast of the opposite cast, back to the first type.
fn fold_round_trip(ir: &Ir, op: Op, _: &[Option<Attr>]) -> Fold {
    let opposite = match ir.name(op) {
        QCast::NAME => DCast::NAME,
        DCast::NAME => QCast::NAME,
        storage_cast => storage_cast,
    };
    let cast = Cast::wrap(op);
    let middle = cast.input(ir);
    match ir.defined_by(middle, opposite).map(|first| Cast::wrap(first).input(ir)) {
        Some(source) if ir.ty(source) == ir.ty(cast.result(ir)) => Fold::Value(source).because(&ROUND_TRIP),
        Some(source) => Fold::Refused(OTHER_TYPE.of((op, source)).seeing(Evidence::DefiningOp(middle))),
        None => Fold::NoMatch,
    }
}
