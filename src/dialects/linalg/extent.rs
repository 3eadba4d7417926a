//! How much a structured op iterates over, and what it touches.

use super::named::maps_of;
use super::structured::shape_of;
use super::views::Structured;
use crate::ir::{Attr, DYNAMIC, Ir, Op, Type};

/// The product of the loops' sizes, each taken from an operand that the loop alone indexes.
pub fn points(maps: Attr, operands: impl Iterator<Item = Type>) -> Option<u64> {
    let maps = maps.as_array()?;
    let mut sizes = vec![DYNAMIC; maps.first()?.as_affine_map()?.dims as usize];
    for (map, operand) in maps.iter().zip(operands) {
        for (index, &size) in map.as_affine_map()?.results.iter().zip(operand.shape().unwrap_or_default()) {
            if let Some(known) = index.as_dim().and_then(|dim| sizes.get_mut(dim)) {
                *known = size.max(*known);
            }
        }
    }
    sizes.into_iter().try_fold(1u64, |count, size| count.checked_mul(size.try_into().ok()?))
}

/// How often the op runs its body; `None` if a size is dynamic.
pub fn iteration_count(ir: &Ir, op: Op) -> Option<u64> {
    if let Some(maps) = maps_of(ir, op) {
        return points(maps, ir.operand_types(op));
    }
    // Any other op visits each element of its operand of the highest rank.
    let rank = ir.operand_types(op).map(|ty| shape_of(ty).len()).max()?;
    ir.operand_types(op).filter(|ty| ty.rank() == Some(rank)).find_map(Type::element_count)
}

/// The type of each operand that is read, and again of each that is written.
pub fn accessed_types(ir: &Ir, op: Op) -> Vec<Type> {
    let inputs = Structured(op).inputs(ir).len();
    let elements = ir.body(op).map_or(&[][..], |body| ir.arguments(body));
    let is_read = |index: usize| index < inputs || elements.get(index).is_some_and(|&element| ir.is_used(element));
    let read = ir.operand_types(op).enumerate().filter(|&(index, _)| is_read(index)).map(|(_, ty)| ty);
    read.chain(ir.operand_types(op).skip(inputs)).collect()
}
