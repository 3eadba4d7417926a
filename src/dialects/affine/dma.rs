//! `affine.dma_start` and `affine.dma_wait`, which MLIR defines without TableGen.
//!
//! The operands are each memref with the inputs of its map, then the number of elements, and perhaps a stride and
//! the elements for each stride. The maps are ordinary attributes, outside the properties.

use super::subscripts::{Subscripted, print_subscripted};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub const START: &str = "affine.dma_start";
pub const WAIT: &str = "affine.dma_wait";

const DMA: OpDef = OpDef { operands: &[variadic("operands", ANY)], verify: Some(verify), ..OpDef::DEFAULT };

pub static OPS: &[OpDef] = &[
    OpDef { effects: Some(start_effects), ..DMA }.named(START, "Starts to copy between two buffers, without waiting."),
    DMA.named(WAIT, "Waits until the copy with this tag is done."),
];

fn map_names(op_name: &str) -> &'static [&'static str] {
    if op_name == START { &["src_map", "dst_map", "tag_map"] } else { &["tag_map"] }
}

struct Place {
    memref: Value,
    map: &'static AffineMap,
    indices: Vec<Value>,
}

/// The places that have a map and a memref, and the operands after them.
fn split_operands(ir: &Ir, op: Op) -> (Vec<Place>, Vec<Value>) {
    let mut operands = ir.operands(op);
    let place = |name: &&str| {
        let map = ir.attr(op, name)?.as_affine_map()?;
        Some(Place { memref: operands.next()?, map, indices: operands.by_ref().take(map.input_count()).collect() })
    };
    (map_names(ir.name(op)).iter().map_while(place).collect(), operands.collect())
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (names, mut places) = (map_names(state.name.as_str()), Vec::new());
    for _ in names {
        places.push(Subscripted::parse(parser)?);
        parser.expect(",")?;
    }
    let counts = parser.operand_list()?;
    for (index, (place, name)) in places.iter().zip(names).enumerate() {
        parser.expect(if index == 0 { ":" } else { "," })?;
        let ty = parser.ty()?;
        place.add_to(parser, state, name, ty)?;
    }
    parser.add_operands_of(state, &counts, Type::index())
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let (places, counts) = split_operands(printer.ir, op);
    printer.write(" ");
    for place in &places {
        print_subscripted(printer, place.memref, Some(place.map), place.indices.iter().copied());
        printer.write(", ");
    }
    printer.values(counts);
    printer.write(" : ");
    printer.types_of(places.iter().map(|place| place.memref));
}

fn verify(ir: &Ir, op: Op) -> PassResult {
    let ((places, counts), names) = (split_operands(ir, op), map_names(ir.name(op)));
    ir.require(op, places.len() == names.len(), format_args!("requires a memref for each of {}", names.join(", ")))?;
    ir.require(op, counts.len() == 1 || (counts.len() == 3 && ir.is(op, START)), "incorrect number of operands")?;
    ir.require(op, places.iter().all(|it| ir.ty(it.memref).is_memref()), "expected DMA buffers to be of memref type")?;
    let mut indices = places.iter().flat_map(|place| &place.indices);
    ir.require(op, indices.all(|&index| ir.ty(index).is_index()), "DMA indices must have 'index' type")
}

fn start_effects(ir: &Ir, op: Op) -> Vec<Effect> {
    let (places, kinds) = (split_operands(ir, op).0, [EffectKind::Read, EffectKind::Write, EffectKind::Read]);
    let effect = |(index, kind)| Effect { kind, on: places.get(index).map(|it: &Place| it.memref), resource: "" };
    kinds.into_iter().enumerate().map(effect).collect()
}
