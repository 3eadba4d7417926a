//! The ops that give another view of the same memory.

use super::layout::{Strided, layout, memory_space, product, sum};
use super::{MEMREF, RANKED, folds, is_alignment};
use crate::dialects::shaped::{self, OFFSETS, SIZES, STRIDES, Slice};
use crate::ir::Trait::Pure;
use crate::ir::*;

const STRIDED: TypeRule =
    TypeRule::new("strided memref of any type values", |ty| ty.is_memref() && Strided::of(ty).is_some());
const BYTES: TypeRule = TypeRule::new("1D memref of 8-bit signless integer values", |ty| {
    ty.is_memref() && ty.rank() == Some(1) && ty.element() == Some(Type::i8())
});
const ALIGNMENT: AttrRule = AttrRule::new("32-bit signless integer attribute whose value is a power of two", |attr| {
    attr.ty() == Some(Type::i32()) && is_alignment(attr)
})
.spelled(AttrSpelling::Untyped(Func::Plain(|()| Type::i32())));

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "memref.subview",
        summary: "Views a part of a buffer, picked by offsets, sizes and strides.",
        operands: &[one("source", STRIDED), OFFSETS, SIZES, STRIDES],
        results: &[one("subview", STRIDED)],
        verify: Some(verify_subview),
        fold: Some(folds::subview),
        ..shaped::SLICE
    },
    OpDef {
        name: "memref.reinterpret_cast",
        summary: "Views the memory under a buffer with a new offset, and new sizes and strides.",
        operands: &[one("source", MEMREF), OFFSETS, SIZES, STRIDES],
        results: &[one("reinterpret_cast", STRIDED)],
        format: "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) `` `,` \
                 `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) `` `,` \
                 `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) attr-dict `:` type($source) `to` type(results)",
        verify: Some(verify_reinterpretation),
        fold: Some(folds::reinterpret_cast),
        ..shaped::SLICE
    },
    OpDef {
        name: "memref.collapse_shape",
        summary: "Views a buffer with groups of its dimensions joined.",
        operands: &[one("src", STRIDED)],
        results: &[one("collapse_shape", STRIDED)],
        ..shaped::COLLAPSE
    },
    OpDef {
        name: "memref.expand_shape",
        summary: "Views a buffer with its dimensions split into groups.",
        operands: &[one("src", STRIDED), variadic("output_shape", INDEX)],
        results: &[one("expand_shape", STRIDED)],
        ..shaped::EXPAND
    },
    OpDef {
        name: "memref.reshape",
        summary: "Views a buffer with the shape that another buffer holds.",
        operands: &[one("source", MEMREF), one("shape", RANKED)],
        results: &[one("reshape", MEMREF)],
        ..shaped::RESHAPE
    },
    OpDef {
        name: "memref.view",
        summary: "Views a buffer of bytes, from an offset on, as a buffer of another type.",
        operands: &[one("source", BYTES), one("byte_shift", INDEX), SIZES],
        results: &[one("view", RANKED)],
        traits: &[Pure],
        format: "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($view)",
        verify: Some(verify_view),
        name_hint: Some(port_name),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.memory_space_cast",
        summary: "Views a buffer through another memory space.",
        operands: &[one("source", MEMREF)],
        results: &[one("memspacecast", MEMREF)],
        verify: Some(|ir, op| {
            shaped::verify_cast(ir, op, |from, to| {
                (from.shape(), from.element(), layout(from)) == (to.shape(), to.element(), layout(to))
            })
        }),
        fold: Some(folds::memory_space_cast),
        ..shaped::CAST
    },
    OpDef {
        name: "memref.assume_alignment",
        summary: "Gives the same buffer, with a promise that its address is a multiple of this many bytes.",
        operands: &[one("memref", RANKED)],
        results: &[one("assume_align", RANKED).same_as("memref")],
        attrs: &[required_attr("alignment", ALIGNMENT)],
        traits: &[Pure],
        format: "$memref `,` $alignment attr-dict `:` type($memref)",
        fold: Some(folds::assume_alignment),
        name_hint: Some(port_name),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.extract_aligned_pointer_as_index",
        summary: "Gives the address of the memory under a buffer.",
        operands: &[one("source", MEMREF)],
        results: &[one("intptr", INDEX)],
        ..METADATA
    },
    OpDef {
        name: "memref.extract_strided_metadata",
        summary: "Gives the memory under a buffer, and its offset, sizes and strides.",
        operands: &[one("source", STRIDED)],
        results: &[one("base_buffer", STRIDED), one("offset", INDEX), SIZES, STRIDES],
        verify: Some(verify_metadata),
        ..METADATA
    },
];

const METADATA: OpDef = OpDef {
    traits: &[Pure],
    format: "$source `:` type($source) `->` type(results) attr-dict",
    name_hint: Some(port_name),
    ..OpDef::DEFAULT
};

/// The layout that a slice of a buffer has, in all the buffer's dimensions.
pub fn slice_layout(whole: Type, slice: &Slice) -> Option<Strided> {
    let Strided { strides, offset } = Strided::of(whole)?;
    let scaled = |entries: &[i64]| {
        entries.iter().zip(&strides).map(|(&entry, &stride)| product(entry, stride)).collect::<Vec<_>>()
    };
    Some(Strided {
        offset: scaled(&slice.offsets.entries).into_iter().fold(offset, sum),
        strides: scaled(&slice.strides.entries),
    })
}

/// For each dimension of a subview, the one of its source that it stands for. Strides tell dimensions of size one apart.
pub fn kept_dimensions(whole: Type, slice: &Slice, part: Type) -> Option<Vec<usize>> {
    let (full, given, shape) = (slice_layout(whole, slice)?, Strided::of(part)?, part.shape()?);
    let mut kept = Vec::new();
    for (index, (&size, &stride)) in slice.sizes.entries.iter().zip(&full.strides).enumerate() {
        if shape.get(kept.len()) == Some(&size) && given.strides.get(kept.len()) == Some(&stride) {
            kept.push(index);
        } else if size != 1 {
            return None;
        }
    }
    (kept.len() == shape.len() && given.offset == full.offset).then_some(kept)
}

fn verify_same_memory(ir: &Ir, op: Op) -> PassResult<(Type, Type)> {
    let (source, result) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)));
    let message = format_args!("different memory spaces specified for '{source}' and '{result}'");
    ir.require(op, memory_space(source) == memory_space(result), message).map(|()| (source, result))
}

fn verify_subview(ir: &Ir, op: Op) -> PassResult {
    let ((whole, part), slice) = (verify_same_memory(ir, op)?, Slice::of(ir, op));
    slice.verify(ir, op, whole, part)?;
    ir.require(
        op,
        kept_dimensions(whole, &slice, part).is_some(),
        format_args!("mismatch of result layout: '{part}' lacks the slice's offset or strides"),
    )
}

fn verify_reinterpretation(ir: &Ir, op: Op) -> PassResult {
    let ((source, result), slice) = (verify_same_memory(ir, op)?, Slice::of(ir, op));
    slice.verify_counts(ir, op, 1, result.rank().unwrap_or(0))?;
    ir.require(
        op,
        source.element() == result.element(),
        format_args!("different element types specified for '{source}' and '{result}'"),
    )?;
    let given = slice.offsets.entries.iter().chain(&slice.strides.entries).chain(&slice.sizes.entries);
    let layout: Vec<i64> = Strided::of(result).map_or(Vec::new(), |layout| layout.entries().collect());
    let agrees = layout
        .iter()
        .chain(result.shape().unwrap_or_default())
        .zip(given)
        .all(|(&wanted, &given)| wanted == DYNAMIC || wanted == given);
    ir.require(op, agrees, format_args!("expected the offset, sizes and strides to match those of '{result}'"))
}

fn verify_view(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = verify_same_memory(ir, op)?;
    ir.require(op, layout(source).or(layout(result)).is_none(), "supports only the identity layout")?;
    shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op) - 2)
}

fn verify_metadata(ir: &Ir, op: Op) -> PassResult {
    let (source, base) = verify_same_memory(ir, op)?;
    let fits = base.rank() == Some(0)
        && base.element() == source.element()
        && source.rank().map(|rank| 2 + 2 * rank) == Some(ir.result_count(op));
    ir.require(op, fits, "expects as results a buffer of rank 0, an offset, and a size and a stride for each dimension")
}
