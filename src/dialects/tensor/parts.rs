//! The ops that cut, join, pad and reshape tensors.

use super::elements::{YIELD, verify_element_body};
use super::{RANKED, TENSOR, folds};
use crate::dialects::shaped::{self, IndexList, OFFSETS, SIZES, STRIDES, Slice};
use crate::dialects::type_rules::{I64_LIST_ATTR, UNTYPED_I64_ATTR, sizes_agree};
use crate::ir::Trait::{AttrSizedOperands, Pure};
use crate::ir::*;

pub const PADDINGS: [(&str, &str); 2] = [("low", "static_low"), ("high", "static_high")];

const INSERTION: OpDef = OpDef {
    operands: &[one("source", RANKED), one("dest", RANKED), OFFSETS, SIZES, STRIDES],
    format: "$source `into` $dest `` custom<DynamicIndexList>($offsets, $static_offsets) custom<DynamicIndexList>($sizes, $static_sizes) \
             custom<DynamicIndexList>($strides, $static_strides) attr-dict `:` type($source) `into` type($dest)",
    verify: Some(|ir, op| Slice::of(ir, op).verify(ir, op, ir.ty(ir.operand(op, 1)), ir.ty(ir.operand(op, 0)))),
    ..shaped::SLICE
};

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "tensor.extract_slice",
        summary: "Gives a part of a tensor, picked by offsets, sizes and strides.",
        operands: &[one("source", RANKED), OFFSETS, SIZES, STRIDES],
        results: &[one("extracted_slice", RANKED)],
        verify: Some(|ir, op| Slice::of(ir, op).verify(ir, op, ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)))),
        fold: Some(folds::extract_slice),
        ..shaped::SLICE
    },
    OpDef {
        name: "tensor.insert_slice",
        summary: "Gives a copy of a tensor in which a part is replaced.",
        results: &[one("inserted_slice", RANKED).same_as("dest")],
        fold: Some(folds::insert_slice),
        ..INSERTION
    },
    OpDef {
        name: "tensor.parallel_insert_slice",
        summary: "Says which part of a shared tensor one thread fills in.",
        traits: &[AttrSizedOperands],
        ..INSERTION
    },
    OpDef {
        name: "tensor.collapse_shape",
        summary: "Gives the same elements with groups of dimensions joined.",
        operands: &[one("src", RANKED)],
        results: &[one("collapsed", RANKED)],
        ..shaped::COLLAPSE
    },
    OpDef {
        name: "tensor.expand_shape",
        summary: "Gives the same elements with dimensions split into groups.",
        operands: &[one("src", RANKED), variadic("output_shape", INDEX)],
        results: &[one("expanded", RANKED)],
        ..shaped::EXPAND
    },
    OpDef {
        name: "tensor.reshape",
        summary: "Gives the same elements in the shape that another tensor holds.",
        operands: &[one("source", TENSOR), one("shape", RANKED)],
        results: &[one("reshape", TENSOR)],
        fold: Some(folds::reshape),
        ..shaped::RESHAPE
    },
    OpDef {
        name: "tensor.concat",
        summary: "Joins tensors along one dimension.",
        operands: &[variadic("inputs", RANKED)],
        results: &[one("concat", RANKED)],
        attrs: &[required_attr("dim", UNTYPED_I64_ATTR)],
        traits: &[Pure],
        format: "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
        verify: Some(verify_concat),
        fold: Some(folds::concat),
        name_hint: Some(port_name),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tensor.pad",
        summary: "Surrounds a tensor with elements that its region computes.",
        operands: &[one("source", RANKED), variadic(PADDINGS[0].0, INDEX), variadic(PADDINGS[1].0, INDEX)],
        results: &[one("padded", RANKED)],
        attrs: &[
            required_attr(PADDINGS[0].1, I64_LIST_ATTR),
            required_attr(PADDINGS[1].1, I64_LIST_ATTR),
            optional_attr("nofold", UNIT_ATTR),
        ],
        regions: &[named("region")],
        traits: &[Pure, AttrSizedOperands, Trait::SingleBlock],
        implicit_terminator: YIELD,
        format: "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) `high` `` custom<DynamicIndexList>($high, $static_high) \
                 $region attr-dict `:` type($source) `to` type($padded)",
        verify: Some(verify_pad),
        fold: Some(folds::pad),
        name_hint: Some(port_name),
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
