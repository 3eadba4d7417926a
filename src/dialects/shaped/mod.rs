//! What the memref and tensor dialects have in common.

use super::arith::trivial_cast;
use super::type_rules::dynamic_count;
use crate::ir::*;

static KNOWN_RANK: Reason = Reason::new("known-rank", "the type that {0} asks about has {1} dimensions");

pub const CAST: OpDef = OpDef {
    traits: &[Trait::Pure],
    format: "$source attr-dict `:` type($source) `to` type(results)",
    fold: Some(trivial_cast),
    name_hint: Some(port_name),
    ..OpDef::DEFAULT
};

pub const DIM: OpDef = OpDef {
    results: &[one("dim", INDEX)],
    traits: &[Trait::NoMemoryEffect],
    format: "attr-dict $source `,` $index `:` type($source)",
    speculatable: Some(|ir, op| asked_dimension(ir.ty(ir.operand(op, 0)), ir.constant(ir.operand(op, 1))).is_some()),
    name_hint: Some(port_name),
    ..OpDef::DEFAULT
};

pub const RANK: OpDef = OpDef {
    results: &[one("rank", INDEX)],
    traits: &[Trait::Pure],
    format: "$source attr-dict `:` type($source)",
    fold: Some(|ir, op, _| match ir.ty(ir.operand(op, 0)).rank() {
        Some(rank) => Fold::Constant(Attr::index(rank as i64)).because(&KNOWN_RANK),
        None => Fold::NoMatch,
    }),
    ..OpDef::DEFAULT
};

/// The dimension of this number, if the type is known to have it.
fn asked_dimension(ty: Type, index: Option<Attr>) -> Option<usize> {
    usize::try_from(index?.as_i64()?).ok().filter(|&index| ty.rank().is_some_and(|rank| index < rank))
}

/// Names a result after its op, as in `%alloc`.
pub fn op_mnemonic(ir: &Ir, result: Value) -> Option<String> {
    Some(ir.name(ir.defining_op(result)?).split_once('.')?.1.into())
}

/// The operands after number `container` must be one index for each of its dimensions.
pub fn verify_indices(ir: &Ir, op: Op, container: usize) -> PassResult {
    let (given, rank) = (ir.operand_count(op) - container - 1, ir.ty(ir.operand(op, container)).rank().unwrap_or(0));
    ir.require(op, given == rank, format_args!("incorrect number of indices: has {given}, expected {rank}"))
}

pub fn verify_dynamic_sizes(ir: &Ir, op: Op, given: usize) -> PassResult {
    let wanted = dynamic_count(ir.ty(ir.result(op, 0)).shape().unwrap_or_default());
    ir.require(op, given == wanted, format_args!("incorrect number of dynamic sizes, has {given}, expected {wanted}"))
}

pub fn verify_cast(ir: &Ir, op: Op, are_compatible: fn(Type, Type) -> bool) -> PassResult {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)));
    ir.require(
        op,
        are_compatible(from, to),
        format_args!("operand type '{from}' and result type '{to}' are cast incompatible"),
    )
}
