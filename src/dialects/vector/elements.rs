//! Taking vectors apart and putting them together.

use super::views::*;
use super::{
    Dim, checked, dims, require_result, require_same_elements, result_type, sizes, vector_of, vector_or_scalar,
};
use crate::dialects::type_rules::dynamic_count;
use crate::ir::*;

/// A position that gives poison.
const POISON: i64 = -1;

pub static OPS: &[OpDef] = &[
    checked(Extract::NAME, verify_extract, "Gives the element or the inner vector at a position."),
    checked(Insert::NAME, verify_insert, "Replaces the element or the inner vector at a position."),
    checked(ExtractSlice::NAME, verify_extract_slice, "Gives a part of a vector."),
    checked(InsertSlice::NAME, verify_insert_slice, "Replaces a part of a vector."),
    OpDef {
        operands: &[variadic("elements", ANY).derived_from("dest", Type::element)],
        ..checked(FromElements::NAME, verify_from_elements, "Makes a vector of its operands.")
    },
    OpDef {
        infer_results: Some(|operands, _| element_types(*operands.first()?)),
        ..checked(ToElements::NAME, verify_to_elements, "Gives each element of a vector.")
    },
    OpDef {
        infer_results: Some(|operands, attrs| {
            Some(vec![shuffled(*operands.first()?, attrs.get(Shuffle::ATTR.mask)?)?])
        }),
        ..checked(Shuffle::NAME, verify_shuffle, "Picks elements from two vectors, by their numbers.")
    },
    checked(ScalableExtract::NAME, verify_scalable, "Gives a part of a scalable vector."),
    checked(ScalableInsert::NAME, verify_scalable, "Replaces a part of a scalable vector."),
    OpDef::DEFAULT.named("vector.step", "Gives the indices 0, 1, 2 and so on."),
    OpDef::DEFAULT.named("vector.print", "Prints a value or a string, for tests."),
    OpDef { name_hint: Some(|_, _| Some("vscale".into())), ..OpDef::DEFAULT }
        .named("vector.vscale", "Gives the factor by which scalable vectors are longer on this machine."),
];

/// The type of what lies at the position.
fn part_at(ir: &Ir, op: Op, whole: Type, position: Option<&[i64]>, dynamic: usize) -> PassResult<Type> {
    let (position, dims) = (position.unwrap_or_default(), dims(whole));
    ir.require(op, dynamic_count(position) == dynamic, "mismatch between dynamic and static positions")?;
    ir.require(op, position.len() <= dims.len(), "expected position attribute of rank no greater than vector rank")?;
    for (number, (&index, dim)) in (1..).zip(position.iter().zip(&dims)) {
        let message =
            format_args!("expected position attribute #{number} to lie within its dimension, or be poison (-1)");
        ir.require(op, index == DYNAMIC || (POISON..dim.size).contains(&index), message)?;
    }
    Ok(vector_or_scalar(&dims[position.len()..], whole.element_or_self()))
}

fn verify_extract(ir: &Ir, op: Op) -> PassResult {
    let extract = Extract::wrap(op);
    let (whole, found) = (ir.ty(extract.source(ir)), ir.ty(extract.result(ir)));
    let part = part_at(ir, op, whole, extract.static_position(ir), extract.dynamic_position(ir).len())?;
    // MLIR takes a vector of one element for that element.
    if sizes(found) == [1] && found.element() == Some(part) { Ok(()) } else { require_result(ir, op, part) }
}

fn verify_insert(ir: &Ir, op: Op) -> PassResult {
    let insert = Insert::wrap(op);
    let (whole, given) = (ir.ty(insert.dest(ir)), ir.ty(insert.value_to_store(ir)));
    let part = part_at(ir, op, whole, insert.static_position(ir), insert.dynamic_position(ir).len())?;
    let message = "expected position attribute rank + source rank to match dest vector rank";
    ir.require(op, sizes(given).len() == sizes(part).len(), message)?;
    require_same_elements(ir, op, given, whole)
}

fn integers(list: Option<Attr>) -> Vec<i64> {
    list.and_then(Attr::as_array).unwrap_or_default().iter().filter_map(|item| item.as_i64()).collect()
}

/// A part with these offsets and sizes must lie in the leading dimensions.
fn verify_within(ir: &Ir, op: Op, whole: &[Dim], offsets: &[i64], sizes: &[i64], strides: &[i64]) -> PassResult {
    ir.require(op, strides.iter().all(|&stride| stride == 1), "expected strides to be 1")?;
    for (index, ((dim, &offset), &size)) in whole.iter().zip(offsets).zip(sizes).enumerate() {
        let fits = offset >= 0 && size > 0 && offset.saturating_add(size) <= dim.size;
        ir.require(op, fits, format_args!("expected the slice to lie within dimension {index}, of size {}", dim.size))?;
    }
    Ok(())
}

fn verify_extract_slice(ir: &Ir, op: Op) -> PassResult {
    let slice = ExtractSlice::wrap(op);
    let [offsets, sizes, strides] = [slice.offsets(ir), slice.sizes(ir), slice.strides(ir)].map(integers);
    let (whole, count) = (ir.ty(slice.source(ir)), offsets.len());
    let mut dims = dims(whole);
    let message = "expected offsets, sizes and strides of one length, no greater than the vector's rank";
    ir.require(op, count == sizes.len() && count == strides.len() && count <= dims.len(), message)?;
    verify_within(ir, op, &dims, &offsets, &sizes, &strides)?;
    dims.iter_mut().zip(sizes).for_each(|(dim, size)| dim.size = size);
    require_result(ir, op, vector_of(&dims, whole.element_or_self()))
}

fn verify_insert_slice(ir: &Ir, op: Op) -> PassResult {
    let slice = InsertSlice::wrap(op);
    let [offsets, strides] = [slice.offsets(ir), slice.strides(ir)].map(integers);
    let (part, whole) = (ir.ty(slice.value_to_store(ir)), ir.ty(slice.dest(ir)));
    ir.require(op, offsets.len() == sizes(whole).len(), "expected offsets of same size as destination vector rank")?;
    ir.require(op, strides.len() == sizes(part).len(), "expected strides of same size as source vector rank")?;
    ir.require(op, strides.len() <= offsets.len(), "expected source rank to be no greater than destination rank")?;
    let padded = [&vec![1; offsets.len() - strides.len()], sizes(part)].concat();
    verify_within(ir, op, &dims(whole), &offsets, &padded, &strides)?;
    require_same_elements(ir, op, part, whole)
}

fn verify_scalable(ir: &Ir, op: Op) -> PassResult {
    let part = ScalableInsert::cast(ir, op).map_or(result_type(ir, op), |insert| ir.ty(insert.value_to_store(ir)));
    let (position, length) = (ScalablePart::wrap(op).pos(ir).unwrap_or(0) as u64, part.element_count().unwrap_or(1));
    ir.require(op, position.is_multiple_of(length), "expected the position to be a multiple of the part's length")
}

fn verify_from_elements(ir: &Ir, op: Op) -> PassResult {
    let (ty, given) = (ir.ty(FromElements::wrap(op).dest(ir)), ir.operand_count(op));
    ir.require(op, ty.element_count() == Some(given as u64), format_args!("has {given} operands for '{ty}'"))
}

fn element_types(vector: Type) -> Option<Vec<Type>> {
    let count = usize::try_from(vector.element_count()?).ok().filter(|&count| count <= limits::MAX_RESULTS)?;
    Some(vec![vector.element()?; count])
}

fn verify_to_elements(ir: &Ir, op: Op) -> PassResult {
    let wanted = element_types(ir.ty(Unary::wrap(op).source(ir)));
    ir.require(op, wanted.is_some_and(|it| ir.result_types(op).eq(it)), "must have one result for each element")
}

fn shuffled(first: Type, mask: Attr) -> Option<Type> {
    let picked = Dim { size: mask.as_i64_array()?.len() as i64, is_scalable: false };
    let dims: Vec<Dim> = [picked].into_iter().chain(dims(first).into_iter().skip(1)).collect();
    Some(vector_of(&dims, first.element()?))
}

fn verify_shuffle(ir: &Ir, op: Op) -> PassResult {
    let (mask, result) = (Shuffle::wrap(op).mask(ir).unwrap_or_default(), result_type(ir, op));
    ir.require(op, !mask.is_empty(), "invalid mask length")?;
    let mut count = 0i64;
    for ty in ir.operand_types(op) {
        let fits = ir.attr(op, Shuffle::ATTR.mask).and_then(|mask| shuffled(ty, mask)) == Some(result);
        ir.require(op, fits, format_args!("cannot shuffle '{ty}' into '{result}' by this mask"))?;
        count = count.saturating_add(sizes(ty).first().copied().unwrap_or(1));
    }
    ir.require(op, mask.iter().all(|index| (POISON..count).contains(index)), "mask index out of range")
}
