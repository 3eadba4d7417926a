//! The ops that give another view of the same memory.

use super::folds;
use super::layout::{Strided, layout, memory_space, product, sum};
use crate::dialects::shaped::{self, Slice};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "memref.subview",
        summary: "Views a part of a buffer, picked by offsets, sizes and strides.",
        verify: Some(verify_subview),
        fold: Some(folds::subview),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.reinterpret_cast",
        summary: "Views the memory under a buffer with a new offset, and new sizes and strides.",
        verify: Some(verify_reinterpretation),
        fold: Some(folds::reinterpret_cast),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.collapse_shape",
        summary: "Views a buffer with groups of its dimensions joined.",
        ..shaped::COLLAPSE
    },
    OpDef {
        name: "memref.expand_shape",
        summary: "Views a buffer with its dimensions split into groups.",
        ..shaped::EXPAND
    },
    OpDef {
        name: "memref.reshape",
        summary: "Views a buffer with the shape that another buffer holds.",
        ..shaped::RESHAPE
    },
    OpDef {
        name: "memref.transpose",
        summary: "Views a buffer with its dimensions in another order.",
        verify: Some(verify_transpose),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.distinct_objects",
        summary: "Gives the same buffers, with a promise that no two overlap.",
        infer_results: Some(|operands, _| Some(operands.to_vec())),
        verify: Some(|ir, op| {
            let fits = ir.operand_count(op) > 0 && ir.operand_types(op).eq(ir.result_types(op));
            ir.require(op, fits, "expects at least one operand, and results of its operands' types")
        }),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.view",
        summary: "Views a buffer of bytes, from an offset on, as a buffer of another type.",
        verify: Some(verify_view),
        name_hint: Some(shaped::op_mnemonic),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.memory_space_cast",
        summary: "Views a buffer through another memory space.",
        verify: Some(|ir, op| {
            shaped::verify_cast(ir, op, |from, to| {
                (from.shape(), from.element(), layout(from)) == (to.shape(), to.element(), layout(to))
            })
        }),
        fold: Some(folds::memory_space_cast),
        name_hint: Some(|_, _| Some("memspacecast".into())),
        ..shaped::CAST
    },
    OpDef {
        name: "memref.assume_alignment",
        summary: "Gives the same buffer, with a promise that its address is a multiple of this many bytes.",
        fold: Some(folds::assume_alignment),
        name_hint: Some(|_, _| Some("assume_align".into())),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.extract_aligned_pointer_as_index",
        summary: "Gives the address of the memory under a buffer.",
        name_hint: Some(|_, _| Some("intptr".into())),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.extract_strided_metadata",
        summary: "Gives the memory under a buffer, and its offset, sizes and strides.",
        verify: Some(verify_metadata),
        name_hint: Some(group_name),
        ..OpDef::DEFAULT
    },
];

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

const PERMUTATION: &str = "permutation";

fn permutation(ir: &Ir, op: Op) -> Option<&'static AffineMap> {
    if let AttrKind::AffineMap(map) = ir.attr(op, PERMUTATION)?.kind() { Some(map) } else { None }
}

fn verify_transpose(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = verify_same_memory(ir, op)?;
    let dimension =
        |expr: &AffineExpr| if let AffineKind::Dim(index) = expr.kind() { Some(index as usize) } else { None };
    let order = permutation(ir, op).and_then(|map| map.results.iter().map(dimension).collect::<Option<Vec<_>>>());
    let (order, shape) = (order.unwrap_or_default(), source.shape().unwrap_or_default());
    let is_permutation = order.len() == shape.len() && (0..shape.len()).all(|index| order.contains(&index));
    ir.require(op, is_permutation, "expected a permutation map of the same rank as the input")?;
    let permuted = |entries: &[i64]| order.iter().map(|&index| entries[index]).collect::<Vec<_>>();
    let layout = Strided::of(source).map(|it| Strided { strides: permuted(&it.strides), offset: it.offset });
    let fits = result.shape() == Some(&permuted(shape))
        && result.element() == source.element()
        && Strided::of(result) == layout;
    ir.require(op, fits, format_args!("result type '{result}' is not that of '{source}' transposed"))
}

pub fn parse_transpose(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let source = parser.operand()?;
    state.set_attr(PERMUTATION, parser.bare_affine_map()?);
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    parser.expect("to")?;
    state.results.push(parser.ty()?);
    parser.add_operands_of(state, &[source], ty)
}

pub fn print_transpose(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write(" ");
    printer.values(ir.operands(op));
    printer.write(" ");
    permutation(ir, op).into_iter().for_each(|map| printer.bare_affine_map(map));
    printer.attr_dict(op, &[PERMUTATION]);
    printer.write(" : ");
    printer.types(ir.operand_types(op));
    printer.write(" to ");
    printer.types(ir.result_types(op));
}
