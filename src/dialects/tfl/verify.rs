//! The rule of ops that only move or pick elements: they cannot change the scale.

use super::views::*;
use crate::dialects::quant::{Granularity, Uniform, is_quantized};
use crate::ir::{Ir, Op, PassResult, Type};

pub fn same_scales(ir: &Ir, op: Op) -> PassResult {
    let mut elements =
        ir.operand_types(op).chain(ir.result_types(op)).filter(|&ty| is_quantized(ty)).map(Type::element_or_self);
    let Some(first) = elements.next() else { return Ok(()) };
    match elements.find(|&other| other != first && !may_differ(ir.name(op), first, other)) {
        Some(other) => Err(ir.op_error(
            op,
            format_args!("quantization parameters violate the same scale constraint: {first} vs. {other}"),
        )),
        None => Ok(()),
    }
}

fn may_differ(name: &str, first: Type, other: Type) -> bool {
    let Some(pair) = Uniform::of(first).zip(Uniform::of(other)).map(<[Uniform; 2]>::from) else { return false };
    match name {
        // Only the kernel for u8 rescales.
        Concatenation::NAME => pair.iter().all(|ty| !ty.storage.is_signed && ty.storage.width == 8),
        // The channels may move to another axis.
        Reshape::NAME | Transpose::NAME => {
            pair.iter().all(|ty| matches!(ty.granularity, Granularity::Axis(_)))
                && (&pair[0].grids, pair[0].storage.width) == (&pair[1].grids, pair[1].storage.width)
        }
        _ => false,
    }
}
