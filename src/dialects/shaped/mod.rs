//! What the memref and tensor dialects have in common.

mod patterns;
mod regroup;
mod slice;

pub use patterns::{because_of_constant, make_sizes_static, replace_and_cast_back, result_sizes};
pub use regroup::{COLLAPSE, EXPAND};
pub use slice::{IndexList, Slice};

use super::arith::trivial_cast;
use super::type_rules::dynamic_count;
use crate::ir::*;

pub static WHOLE: Reason = Reason::new("whole-slice", "the slice of {0} covers everything, which leaves {1}");
static STATIC_SIZE: Reason = Reason::new("known-size", "the type that {0} asks about says that the size is {1}");
static GIVEN_SIZE: Reason = Reason::new("given-size", "the size that {0} asks for was given as {1}");
static KNOWN_RANK: Reason = Reason::new("known-rank", "the type that {0} asks about has {1} dimensions");

pub const CAST: OpDef = OpDef { fold: Some(trivial_cast), name_hint: Some(op_mnemonic), ..OpDef::DEFAULT };

pub const DIM: OpDef = OpDef {
    interfaces: Interfaces {
        speculation: Some(&Speculation::risking(|ir, op| {
            let asked = asked_dimension(ir.ty(ir.operand(op, 0)), ir.constant(ir.operand(op, 1)));
            asked.is_none().then_some("ask for a dimension that its source lacks")
        })),
        ..Interfaces::NONE
    },
    name_hint: Some(op_mnemonic),
    ..OpDef::DEFAULT
};

pub const RANK: OpDef = OpDef {
    fold: Some(|ir, op, _| match ir.ty(ir.operand(op, 0)).rank() {
        Some(rank) => Fold::Constant(Attr::index(rank as i64)).because(&KNOWN_RANK),
        None => Fold::NoMatch,
    }),
    ..OpDef::DEFAULT
};

pub const RESHAPE: OpDef =
    OpDef { verify: Some(regroup::verify_reshape), name_hint: Some(op_mnemonic), ..OpDef::DEFAULT };

/// Folds a `dim` op; `None` unless it asks for a dimension that exists.
/// `size_operand` knows which operand of a producer gives a dynamic dimension of its result.
pub fn known_size(
    ir: &Ir,
    op: Op,
    index: Option<Attr>,
    size_operand: &dyn Fn(Op, usize) -> Option<Value>,
) -> Option<Fold> {
    let source = ir.operand(op, 0);
    let dimension = asked_dimension(ir.ty(source), index)?;
    let size = ir.ty(source).shape()?[dimension];
    if size != DYNAMIC {
        return Some(Fold::Constant(Attr::index(size)).because(&STATIC_SIZE));
    }
    let producer = ir.defining_op(source).and_then(|producer| ir.defined_by_known(source, ir.name(producer)));
    Some(
        producer
            .and_then(|producer| size_operand(producer, dimension))
            .map_or(Fold::NoMatch, Fold::Value)
            .because(&GIVEN_SIZE),
    )
}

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
