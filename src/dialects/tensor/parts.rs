//! The ops that cut, join, pad and reshape tensors.

use super::elements::verify_element_body;
use super::{UPDATES_DESTINATION, folds};
use crate::dialects::shaped::{self, IndexList, Slice};
use crate::dialects::type_rules::sizes_agree;
use crate::ir::*;

pub const PADDINGS: [(&str, &str); 2] = [("low", "static_low"), ("high", "static_high")];

const INSERTION: OpDef = OpDef {
    verify: Some(|ir, op| Slice::of(ir, op).verify(ir, op, ir.ty(ir.operand(op, 1)), ir.ty(ir.operand(op, 0)))),
    ..OpDef::DEFAULT
};

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "tensor.extract_slice",
        summary: "Gives a part of a tensor, picked by offsets, sizes and strides.",
        verify: Some(|ir, op| Slice::of(ir, op).verify(ir, op, ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)))),
        fold: Some(folds::extract_slice),
        name_hint: Some(|_, _| Some("extracted_slice".into())),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.insert_slice",
        summary: "Gives a copy of a tensor in which a part is replaced.",
        fold: Some(folds::insert_slice),
        interfaces: UPDATES_DESTINATION,
        name_hint: Some(|_, _| Some("inserted_slice".into())),
        ..INSERTION
    },
    OpDef {
        name: "tensor.parallel_insert_slice",
        summary: "Says which part of a shared tensor one thread fills in.",
        ..INSERTION
    },
    OpDef {
        name: "tensor.collapse_shape",
        summary: "Gives the same elements with groups of dimensions joined.",
        name_hint: Some(|_, _| Some("collapsed".into())),
        ..shaped::COLLAPSE
    },
    OpDef {
        name: "tensor.expand_shape",
        summary: "Gives the same elements with dimensions split into groups.",
        name_hint: Some(|_, _| Some("expanded".into())),
        ..shaped::EXPAND
    },
    OpDef {
        name: "tensor.reshape",
        summary: "Gives the same elements in the shape that another tensor holds.",
        fold: Some(folds::reshape),
        ..shaped::RESHAPE
    },
    OpDef {
        name: "tensor.concat",
        summary: "Joins tensors along one dimension.",
        verify: Some(verify_concat),
        fold: Some(folds::concat),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.gather",
        summary: "Gives the parts of a tensor at each of a list of coordinates.",
        verify: Some(|ir, op| {
            let [whole, coordinates] = [0, 1].map(|index| ir.ty(ir.operand(op, index)));
            verify_gathered(ir, op, "gather_dims", (whole, coordinates), ir.ty(ir.result(op, 0)))
        }),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.scatter",
        summary: "Gives a copy of a tensor in which the parts at each of a list of coordinates are replaced.",
        verify: Some(|ir, op| {
            let [parts, whole, coordinates] = [0, 1, 2].map(|index| ir.ty(ir.operand(op, index)));
            ir.require(op, ir.has_attr(op, "unique"), "requires 'unique' attribute to be set")?;
            verify_gathered(ir, op, "scatter_dims", (whole, coordinates), parts)
        }),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.pad",
        summary: "Surrounds a tensor with elements that its region computes.",
        verify: Some(verify_pad),
        fold: Some(folds::pad),
        name_hint: Some(|ir, value| ir.defining_op(value).map(|_| "padded".into())),
        ..OpDef::DEFAULT
    },
];

fn total(sizes: impl IntoIterator<Item = i64>) -> i64 {
    sizes.into_iter().try_fold(0i64, |sum, size| sum.checked_add(size).filter(|_| size != DYNAMIC)).unwrap_or(DYNAMIC)
}

fn verify_concat(ir: &Ir, op: Op) -> PassResult {
    let ty = ir.ty(ir.result(op, 0));
    let shape = ty.shape().unwrap_or_default();
    ir.require(op, ir.operand_count(op) > 0, "requires at least one input")?;
    let are_alike = ir.operand_types(op).all(|input| input.rank() == ty.rank() && input.element() == ty.element());
    ir.require(op, are_alike, "rank and element type of concatenated inputs must match the result")?;
    let joined = ir.int_attr(op, "dim").unwrap_or(0);
    ir.require(op, (0..shape.len() as i64).contains(&joined), "concatenation dim must be less than the tensor rank")?;
    for (index, &size) in shape.iter().enumerate() {
        let mut sizes = ir.operand_types(op).filter_map(Type::shape).map(|input| input[index]);
        let agrees = if index as i64 == joined {
            sizes_agree(total(sizes), size)
        } else {
            sizes.all(|input| sizes_agree(input, size))
        };
        ir.require(op, agrees, format_args!("static concatenation size mismatch along dimension {index}"))?;
    }
    Ok(())
}

fn verify_pad(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)));
    let (inner, outer) = (source.shape().unwrap_or_default(), result.shape().unwrap_or_default());
    let [low, high] = PADDINGS.map(|padding| IndexList::of(ir, op, padding));
    low.verify(ir, op, "low paddings", inner.len())?;
    high.verify(ir, op, "high paddings", inner.len())?;
    let padded = |index: usize| total([low.entries[index], inner[index], high.entries[index]]);
    let fits = inner.len() == outer.len()
        && outer.iter().enumerate().all(|(index, &size)| [size, DYNAMIC].contains(&padded(index)));
    ir.require(
        op,
        fits && source.element() == result.element(),
        format_args!("specified type '{result}' does not match the padded type"),
    )?;
    verify_element_body(ir, op)
}

/// The parts have the shape of the list of coordinates, and then that of the whole, in which each dimension that a
/// coordinate picks is one or is dropped.
fn verify_gathered(ir: &Ir, op: Op, name: &str, (whole, coordinates): (Type, Type), parts: Type) -> PassResult {
    let picked = ir.attr(op, name).and_then(Attr::as_i64_array).unwrap_or_default();
    let (shape, list) = (whole.shape().unwrap_or_default(), coordinates.shape().unwrap_or_default());
    let is_ordered = picked.is_sorted_by(|a, b| a < b) && picked.iter().all(|it| (0..shape.len() as i64).contains(it));
    ir.require(
        op,
        !picked.is_empty() && is_ordered,
        format_args!("{name} must be dimensions of '{whole}', in rising order"),
    )?;
    let list = list.strip_suffix(&[picked.len() as i64]);
    let list = list.ok_or_else(|| ir.op_error(op, format_args!("{name} must be as long as each coordinate")))?;
    let expected = |unit: Option<i64>| {
        let sizes = shape
            .iter()
            .zip(0..)
            .filter_map(move |(&size, index)| if picked.contains(&index) { unit } else { Some(size) });
        Type::tensor(&list.iter().copied().chain(sizes).collect::<Vec<_>>(), whole.element_or_self())
    };
    let fits = [Some(1), None]
        .iter()
        .any(|&unit| (expected(unit).shape(), whole.element()) == (parts.shape(), parts.element()));
    ir.require(
        op,
        fits,
        format_args!("expected '{}' or its rank-reduced variant, but got '{parts}'", expected(Some(1))),
    )
}
