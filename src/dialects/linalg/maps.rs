//! The indexing maps of any structured op, whether it states them or implies them.

use super::named::maps_of;
use super::structured::shape_of;
use super::views::{Broadcast, Reduce, Transpose};
use crate::ir::{AffineExpr, AffineMap, Ir, Op, View};

/// One map for each operand.
pub fn indexing_maps(ir: &Ir, op: Op) -> Option<Vec<AffineMap>> {
    if let Some(maps) = maps_of(ir, op) {
        return maps.as_array()?.iter().map(|map| map.as_affine_map().cloned()).collect();
    }
    let ranks: Vec<usize> = ir.operand_types(op).map(|ty| shape_of(ty).len()).collect();
    let loops = ranks.iter().copied().max()?;
    let map = |dims: Vec<usize>| AffineMap {
        dims: loops as u32,
        symbols: 0,
        results: dims.into_iter().map(AffineExpr::dim).collect(),
    };
    if let Some(transpose) = Transpose::cast(ir, op) {
        let order = transpose.permutation(ir)?;
        let inverse =
            (0..loops as i64).map(|axis| order.iter().position(|&from| from == axis)).collect::<Option<_>>()?;
        return Some(vec![map(inverse), map((0..loops).collect())]);
    }
    // An operand of lower rank lacks the reduced or the added dimensions, or is a scalar.
    let lacking = match (Reduce::cast(ir, op), Broadcast::cast(ir, op)) {
        (Some(reduce), _) => reduce.dimensions(ir),
        (_, Some(broadcast)) => broadcast.dimensions(ir),
        _ => None,
    };
    let has =
        |rank: usize, dim: usize| rank == loops || lacking.is_some_and(|lacking| !lacking.contains(&(dim as i64)));
    Some(ranks.into_iter().map(|rank| map((0..loops).filter(|&dim| has(rank, dim)).collect())).collect())
}
