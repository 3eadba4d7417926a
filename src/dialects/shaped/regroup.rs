//! The ops that split dimensions into groups, or join groups into one.

use super::{IndexList, op_mnemonic};
use crate::dialects::type_rules::sizes_agree;
use crate::ir::*;

static UNCHANGED: Reason = Reason::new("same-type", "{0} converts {1} to the type that it has");
static UNDONE: Reason = Reason::new("undone", "{0} undoes the op before it, which leaves {1}");
static RESHAPED: Reason =
    Reason::new("constant-reshaped", "{0} gives the elements of a constant a new shape, which is {1}");

const GROUPS: &str = "reassociation";
const OUTPUT_SHAPE: (&str, &str) = ("output_shape", "static_output_shape");

pub const COLLAPSE: OpDef = OpDef {
    verify: Some(|ir, op| verify_groups(ir, op, ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)))),
    fold: Some(fold),
    name_hint: Some(op_mnemonic),
    ..OpDef::DEFAULT
};

pub const EXPAND: OpDef = OpDef { verify: Some(verify_expansion), ..COLLAPSE };

fn groups(attr: Attr) -> Option<Vec<Vec<i64>>> {
    attr.as_array()?.iter().map(|group| group.as_array()?.iter().map(|index| index.as_i64()).collect()).collect()
}

fn verify_expansion(ir: &Ir, op: Op) -> PassResult {
    let (expanded, sizes) = (ir.ty(ir.result(op, 0)), IndexList::of(ir, op, OUTPUT_SHAPE));
    let shape = expanded.shape().unwrap_or_default();
    sizes.verify(ir, op, "output sizes", shape.len())?;
    let agrees = shape.iter().zip(&sizes.entries).all(|(&size, &given)| size == given || size == DYNAMIC);
    ir.require(op, agrees, "output_shape does not match the shape of the result")?;
    verify_groups(ir, op, expanded, ir.ty(ir.operand(op, 0)))
}

fn verify_groups(ir: &Ir, op: Op, expanded: Type, collapsed: Type) -> PassResult {
    let groups = ir.attr(op, GROUPS).and_then(groups).unwrap_or_default();
    let (fine, coarse) = (expanded.shape().unwrap_or_default(), collapsed.shape().unwrap_or_default());
    ir.require(op, expanded.element() == collapsed.element(), "expected the same element type for source and result")?;
    let message = format_args!(
        "expected collapsed rank ({}) to equal the number of reassociation groups ({})",
        coarse.len(),
        groups.len()
    );
    ir.require(op, groups.len() == coarse.len(), message)?;
    if groups.is_empty() {
        return ir.require(
            op,
            fine.iter().all(|&size| sizes_agree(size, 1)),
            "can only reshape dimensions of size 1 to or from rank 0",
        );
    }
    let are_contiguous =
        groups.iter().all(|group| !group.is_empty()) && groups.iter().flatten().copied().eq(0..fine.len() as i64);
    ir.require(op, are_contiguous, "expected the reassociation groups to list each expanded dimension once, in order")?;
    for (index, (group, &size)) in groups.iter().zip(coarse).enumerate() {
        let multiply = |product: i64, &dimension: &i64| {
            product.checked_mul(Some(fine[dimension as usize]).filter(|&size| size != DYNAMIC)?)
        };
        let product = group.iter().try_fold(1, multiply).unwrap_or(DYNAMIC);
        ir.require(
            op,
            product == size,
            format_args!("expected dimension {index} of the collapsed type to be the product of its group"),
        )?;
    }
    Ok(())
}

fn fold(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Fold {
    let (source, ty) = (ir.operand(op, 0), ir.ty(ir.result(op, 0)));
    if ir.ty(source) == ty {
        return Fold::Value(source).because(&UNCHANGED);
    }
    if let Some(dense) = constants[0].and_then(Attr::as_dense).filter(|_| ty.has_static_shape()) {
        return Fold::Constant(Attr::dense(dense.with_type(ty))).because(&RESHAPED);
    }
    let is_inverse = |&earlier: &Op| {
        let is_opposite =
            ir.def(earlier).is_some() && ir.has_attr(earlier, GROUPS) && ir.op_name(earlier) != ir.op_name(op);
        is_opposite && ir.operand_types(earlier).next() == Some(ty)
    };
    // With two unknown sizes, equal types need not mean equal shapes.
    let is_determined = |&earlier: &Op| {
        let is_collapse = !ir.has_attr(op, OUTPUT_SHAPE.1);
        super::dynamic_count(ty.shape().unwrap_or_default()) < 2
            || (is_collapse && ir.attr(earlier, GROUPS) == ir.attr(op, GROUPS))
    };
    let earlier = ir.defining_op(source).filter(is_inverse).filter(is_determined);
    earlier.map_or(Fold::NoMatch, |earlier| Fold::Value(ir.operand(earlier, 0)).because(&UNDONE))
}

/// For `tensor.reshape` and `memref.reshape`, whose second operand holds the new shape.
pub fn verify_reshape(ir: &Ir, op: Op) -> PassResult {
    let (source, shape, result) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)), ir.ty(ir.result(op, 0)));
    ir.require(op, source.element() == result.element(), "element types of source and destination should be the same")?;
    let has_list_of_sizes = shape.rank() == Some(1) && shape.element_or_self().is_int_or_index();
    ir.require(op, has_list_of_sizes, format_args!("operand #1 must be a 1D list of integers, but got '{shape}'"))?;
    let has_rank = result.rank().is_none_or(|rank| shape.shape() == Some(&[rank as i64]));
    ir.require(op, has_rank, "length of shape operand differs from the result's rank")?;
    let keeps_count =
        source.is_memref() || source.element_count().zip(result.element_count()).is_none_or(|(old, new)| old == new);
    ir.require(op, keeps_count, "source and destination should have the same number of elements")
}
