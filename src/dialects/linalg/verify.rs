//! The rules that all structured ops keep.

use super::structured::{element_of, shape_of, verify_destinations};
use super::views::Structured;
use crate::ir::*;
use smallvec::{SmallVec, smallvec};

/// The results and the body's arguments against the operands.
pub fn verify_body(ir: &Ir, op: Op) -> PassResult {
    let has = |kind: fn(Type) -> bool| ir.operand_types(op).any(kind);
    ir.require(
        op,
        !(has(Type::is_tensor) && has(Type::is_memref)),
        "expected to have pure tensor or buffer semantics",
    )?;
    verify_destinations(ir, op, Structured(op).inits(ir))?;
    let body = ir.body(op).ok_or_else(|| ir.op_error(op, "expects to have 1 region with 1 block"))?;
    let (arguments, message) = (ir.arguments(body), "expected as many region arguments as input and output operands");
    ir.require(op, arguments.len() == ir.operand_count(op), message)?;
    for (index, (&argument, ty)) in arguments.iter().zip(ir.operand_types(op)).enumerate() {
        let (found, wanted) = (ir.ty(argument), element_of(ty));
        if found != wanted {
            let message =
                format_args!("expected type of bb argument #{index} ('{found}') to match the element type '{wanted}'");
            return Err(ir.op_error(op, message));
        }
    }
    Ok(())
}

/// An array of maps against the operands. Without a number of loops, the first map tells it.
pub fn verify_indexing(ir: &Ir, op: Op, maps: Option<Attr>, loops: Option<usize>) -> PassResult {
    let maps = maps.and_then(Attr::as_array).unwrap_or_default().iter();
    let maps: SmallVec<[&AffineMap; 4]> = maps.filter_map(|map| map.as_affine_map()).collect();
    verify_maps(ir, op, &maps, loops.or(maps.first().map(|map| map.dims as usize)).unwrap_or(0))
}

pub fn verify_maps(ir: &Ir, op: Op, maps: &[&AffineMap], loops: usize) -> PassResult {
    let (given, wanted) = (maps.len(), ir.operand_count(op));
    let message =
        format_args!("expected the number of indexing_map ({given}) to equal the number of operands ({wanted})");
    ir.require(op, given == wanted, message)?;
    // Each loop runs over the first dimension that its counter alone indexes.
    let mut sizes: SmallVec<[Option<i64>; 8]> = smallvec![None; loops];
    for (index, (map, shape)) in maps.iter().zip(ir.operand_types(op).map(shape_of)).enumerate() {
        ir.require(op, map.symbols == 0, format_args!("unexpected symbols in indexing_map #{index}"))?;
        let message =
            format_args!("expected indexing_map #{index} to have {loops} dim(s) to match the number of loops");
        ir.require(op, map.dims as usize == loops, message)?;
        let (rank, results) = (shape.len(), map.results.len());
        let message = format_args!(
            "expected operand rank ({rank}) to match the result rank of indexing_map #{index} ({results})"
        );
        ir.require(op, rank == results, message)?;
        for (result, &size) in map.results.iter().zip(shape) {
            if let Some(slot) = result.as_dim().and_then(|dim| sizes.get_mut(dim)) {
                slot.get_or_insert(size);
            }
        }
    }
    ir.require(op, !sizes.contains(&None), "invalid indexing maps are non-invertible: no operand gives a loop's size")?;
    if sizes.contains(&Some(DYNAMIC)) { Ok(()) } else { verify_extents(ir, op, maps, &sizes) }
}

/// As MLIR does, looks only at the first and the last point of the loop nest.
fn verify_extents(ir: &Ir, op: Op, maps: &[&AffineMap], sizes: &[Option<i64>]) -> PassResult {
    let last_of = |dim: usize| (*sizes.get(dim)?)?.checked_sub(1);
    for (index, (map, shape)) in maps.iter().zip(ir.operand_types(op).map(shape_of)).enumerate() {
        for (dim, (result, &size)) in map.results.iter().zip(shape).enumerate() {
            if size <= 0 || result.as_dim().is_some_and(|counter| last_of(counter) == Some(size - 1)) {
                continue;
            }
            let Some((first, last)) = result.evaluate(&|_| Some(0)).zip(result.evaluate(&last_of)) else { continue };
            let message = format_args!("unexpected result less than 0 at expression #{dim} in indexing_map #{index}");
            ir.require(op, first.min(last) >= 0, message)?;
            let (needed, is_exact) = (first.max(last).saturating_add(1), result.as_dim().is_some());
            if is_exact || needed > size {
                let at_least = if is_exact { "" } else { "greater than or equal to " };
                let message = format_args!(
                    "inferred input/output operand #{index} has shape's dimension #{dim} to be {at_least}{needed}, but found {size}"
                );
                return Err(ir.op_error(op, message));
            }
        }
    }
    Ok(())
}
