//! The ops that have no body: packing, softmax and the Winograd transforms.

use super::structured::verify_destinations;
use super::views::{Pack, Relayout, Softmax, Unpack};
use crate::dialects::type_rules::{dynamic_count, is_permutation, shapes_agree, sizes_agree};
use crate::ir::*;

const RELAYOUT: OpDef = OpDef {
    verify: Some(verify_relayout),
    name_hint: Some(|ir, value| Some(super::mnemonic(ir.name(ir.defining_op(value)?)).into())),
    interfaces: Interfaces { speculation: Some(&Speculation::risking(relayout_risk)), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

pub static OPS: &[OpDef] = &[
    RELAYOUT.named(Pack::NAME, "Cuts some dimensions into tiles, which become the innermost dimensions."),
    RELAYOUT.named(Unpack::NAME, "Joins the tiles of a packed tensor again."),
    OpDef { verify: Some(verify_softmax), effects: Some(softmax_effects), ..OpDef::DEFAULT }
        .named(Softmax::NAME, "Computes the softmax along one dimension."),
    OpDef::DEFAULT.named("linalg.winograd_filter_transform", "Prepares the filter of a Winograd convolution."),
    OpDef::DEFAULT.named("linalg.winograd_input_transform", "Prepares the input's tiles for a Winograd convolution."),
    OpDef::DEFAULT
        .named("linalg.winograd_output_transform", "Makes the output of a Winograd convolution from its tiles."),
];

/// The shapes of a pack or unpack op's two sides, and its tiles' sizes.
struct Tiling {
    plain: &'static [i64],
    packed: &'static [i64],
    tiles: &'static [i64],
    dynamic_tiles: Vec<Value>,
    padding: Option<Value>,
}

impl Tiling {
    fn of(ir: &Ir, op: Op) -> Self {
        let view = Relayout::wrap(op);
        let [source, dest] = [view.source(ir), view.dest(ir)].map(|value| ir.ty(value).shape().unwrap_or_default());
        let (plain, packed, dynamic_tiles, padding) = match Pack::cast(ir, op) {
            Some(pack) => (source, dest, pack.inner_tiles(ir).collect(), pack.padding_value(ir)),
            None => (dest, source, Unpack::wrap(op).inner_tiles(ir).collect(), None),
        };
        Self { plain, packed, tiles: view.static_inner_tiles(ir).unwrap_or_default(), dynamic_tiles, padding }
    }
}

fn relayout_risk(ir: &Ir, op: Op) -> Option<&'static str> {
    let tiling = Tiling::of(ir, op);
    let are_fixed = tiling.dynamic_tiles.iter().all(|&tile| ir.constant(tile).is_some())
        && tiling.packed.iter().rev().take(tiling.tiles.len()).all(|&size| size != DYNAMIC);
    (!are_fixed && tiling.padding.is_none()).then_some("have tiles that do not divide the tensor")
}

fn verify_relayout(ir: &Ir, op: Op) -> PassResult {
    let (view, Tiling { plain, packed, tiles, dynamic_tiles, padding }) = (Relayout::wrap(op), Tiling::of(ir, op));
    let (rank, tiled) = (plain.len(), view.inner_dims_pos(ir).unwrap_or_default());
    let order = view.outer_dims_perm(ir).unwrap_or_default();
    ir.require(op, dynamic_count(tiles) == dynamic_tiles.len(), "expected an operand for each dynamic tile size")?;
    ir.require(op, !tiles.contains(&0), "invalid zero tile factor")?;
    ir.require(op, order.is_empty() || is_permutation(order, rank), "outer_dims_perm must be a permutation or empty")?;
    ir.require(op, tiles.len() == tiled.len(), "tiling factors must equal the number of dimensions to tile")?;
    ir.require(op, packed.len() == rank + tiles.len(), "packed rank != (unpacked rank + num tiling factors)")?;
    let mut outer: Vec<(i64, bool)> = plain.iter().map(|&size| (size, false)).collect();
    for ((&dimension, &tile), &inner) in tiled.iter().zip(tiles).zip(&packed[rank..]) {
        let entry = usize::try_from(dimension).ok().and_then(|index| outer.get_mut(index)).filter(|entry| !entry.1);
        let (size, is_tiled) = entry.ok_or_else(|| ir.op_error(op, "invalid inner_dims_pos vector"))?;
        let message = "mismatch in inner tile sizes specified and shape of tiled dimension in the packed type";
        ir.require(op, sizes_agree(tile, inner), message)?;
        let is_static = *size >= 0 && tile > 0;
        let leaves_part = is_static && *size % tile != 0 && padding.is_none() && Pack::is(ir, op);
        ir.require(
            op,
            !leaves_part,
            "invalid tile factor: only full tiles are supported when padding_value is not set",
        )?;
        (*size, *is_tiled) = (if is_static { (*size as u64).div_ceil(tile as u64) as i64 } else { DYNAMIC }, true);
    }
    let wanted = |index: usize| outer[order.get(index).map_or(index, |&dimension| dimension as usize)].0;
    let fits = (0..rank).all(|index| sizes_agree(wanted(index), packed[index]));
    ir.require(op, fits, "expected the packed type to have one outer element for each tile of the unpacked type")?;
    let is_element = |value| Some(ir.ty(value)) == ir.ty(view.source(ir)).element();
    ir.require(op, padding.is_none_or(is_element), "expected padding_value to have the source's element type")
}

fn verify_softmax(ir: &Ir, op: Op) -> PassResult {
    let softmax = Softmax::wrap(op);
    let (input, output) = (ir.ty(softmax.input(ir)), softmax.output(ir));
    ir.require(op, shapes_agree(input, ir.ty(output)), "incompatible output shape")?;
    let is_dimension = |(dimension, rank): (i64, usize)| (0..rank as i64).contains(&dimension);
    ir.require(op, softmax.dimension(ir).zip(input.rank()).is_none_or(is_dimension), "incorrect dimension specified")?;
    verify_destinations(ir, op, [output].into_iter())
}

fn softmax_effects(ir: &Ir, op: Op) -> Vec<Effect> {
    let (input, output) = (Softmax::wrap(op).input(ir), Softmax::wrap(op).output(ir));
    let accesses = [(EffectKind::Read, input), (EffectKind::Read, output), (EffectKind::Write, output)].into_iter();
    let on_buffers = accesses.filter(|&(_, value)| ir.ty(value).is_memref());
    on_buffers.map(|(kind, buffer)| Effect { kind, on: Some(buffer), resource: "" }).collect()
}
