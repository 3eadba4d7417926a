//! `vector.transfer_read` and `transfer_write`, whose text leaves out the usual map and bounds, and the mask's type.

use super::memory::verify_index_count;
use super::views::{Transfer, TransferRead, TransferWrite};
use super::{Dims, UNIT, checked, dims, sizes, vector_of};
use crate::dialects::linalg::{ON_TENSORS_ONLY, verify_destinations};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, Operand, Operands, PResult};

const MAP: &str = Transfer::ATTR.permutation_map;
const IN_BOUNDS: &str = Transfer::ATTR.in_bounds;
const INTERFACES: Interfaces = Interfaces { speculation: Some(&ON_TENSORS_ONLY), ..Interfaces::NONE };

pub static OPS: &[OpDef] = &[
    OpDef {
        effects: Some(|ir, op| buffer_effects(ir, EffectKind::Read, TransferRead::wrap(op).base(ir))),
        interfaces: INTERFACES,
        ..checked(TransferRead::NAME, verify_read, "Reads a vector from a buffer or tensor, padded where it runs out.")
    },
    OpDef {
        effects: Some(|ir, op| buffer_effects(ir, EffectKind::Write, TransferWrite::wrap(op).base(ir))),
        interfaces: Interfaces { destination_style: Some(&DestinationStyle { inits: "base" }), ..INTERFACES },
        ..checked(TransferWrite::NAME, verify_write, "Writes a vector into a buffer or tensor, as far as that reaches.")
    },
];

fn buffer_effects(ir: &Ir, kind: EffectKind, base: Value) -> Vec<Effect> {
    ir.ty(base).is_memref().then_some(Effect { kind, on: Some(base), resource: "" }).into_iter().collect()
}

/// How many of the vector's dimensions are indexed. The others are those of the base's own elements.
fn transfer_rank(base: Type, vector: Type) -> usize {
    sizes(vector).len().saturating_sub(sizes(base.element_or_self()).len())
}

/// A mask follows the order of the base's dimensions, and has none for one that is broadcast.
fn mask_type(vector: Type, map: &AffineMap) -> Type {
    let mut used: Vec<_> =
        map.results.iter().zip(dims(vector)).filter_map(|(it, dim)| Some((it.as_dim()?, dim))).collect();
    used.sort_by_key(|&(position, _)| position);
    let dims: Dims = used.into_iter().map(|(_, dim)| dim).collect();
    vector_of(if dims.is_empty() { &[UNIT] } else { &dims }, Type::i1())
}

fn parse_place<'a>(parser: &mut OpParser<'a>) -> PResult<(Operand<'a>, Operands<'a>)> {
    Ok((parser.operand()?, parser.operands_between("[", "]")?))
}

/// From the optional mask to the two types.
fn parse_rest<'a>(parser: &mut OpParser<'a>, state: &mut OpState) -> PResult<(Option<Operand<'a>>, [Type; 2])> {
    let mask = if parser.eat(",") { Some(parser.operand()?) } else { None };
    parser.attr_dict(state)?;
    let mut after = |token| parser.expect(token).and_then(|()| parser.ty());
    Ok((mask, [after(":")?, after(",")?]))
}

/// Adds the attributes that were left out, and the mask as the last operand.
fn finish<'a>(
    parser: &mut OpParser<'a>,
    state: &mut OpState,
    mask: Option<Operand<'a>>,
    (base, vector): (Type, Type),
) -> PResult<()> {
    let (rank, kept) = (base.rank().unwrap_or(0), transfer_rank(base, vector));
    if state.attr(MAP).is_none() {
        if kept > rank {
            return Err(
                parser.invalid_op(state, "expected a custom permutation_map when rank(source) != rank(destination)")
            );
        }
        state.set_attr(MAP, Attr::affine_map(AffineMap::minor_identity(rank, kept)));
    }
    let map = state.attr(MAP).and_then(Attr::as_affine_map);
    let map = map.ok_or_else(|| parser.invalid_op(state, "expected permutation_map to be an affine map"))?;
    if state.attr(IN_BOUNDS).is_none() {
        state.set_attr(IN_BOUNDS, Attr::array(&vec![Attr::bool(false); map.results.len()]));
    }
    mask.map_or(Ok(()), |mask| parser.add_operands_of(state, &[mask], mask_type(vector, map)))
}

pub fn parse_read(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (source, indices) = parse_place(parser)?;
    parser.expect(",")?;
    let padding = parser.operand()?;
    let (mask, [base, vector]) = parse_rest(parser, state)?;
    parser.add_operands_of(state, &[source], base)?;
    parser.add_operands_of(state, &indices, Type::index())?;
    parser.add_operands_of(state, &[padding], base.element_or_self())?;
    state.set_segment_sizes([1, indices.len(), 1, mask.iter().len()]);
    state.results.push(vector);
    finish(parser, state, mask, (base, vector))
}

pub fn parse_write(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let value = parser.operand()?;
    parser.expect(",")?;
    let (dest, indices) = parse_place(parser)?;
    let (mask, [vector, base]) = parse_rest(parser, state)?;
    parser.add_operands(state, &[value, dest], &[vector, base])?;
    parser.add_operands_of(state, &indices, Type::index())?;
    state.set_segment_sizes([1, 1, indices.len(), mask.iter().len()]);
    state.results.extend(base.is_tensor().then_some(base));
    finish(parser, state, mask, (base, vector))
}

/// From the base to the types, which are those of `typed`.
fn print_from_base(
    printer: &mut OpPrinter,
    op: Op,
    (base, indices): (Value, impl Iterator<Item = Value>),
    further: [Option<Value>; 2],
    typed: [Value; 2],
) {
    let (ir, transfer) = (printer.ir, Transfer::wrap(op));
    printer.value(base);
    printer.write("[");
    printer.values(indices);
    printer.write("]");
    for operand in further.into_iter().flatten() {
        printer.write(", ");
        printer.value(operand);
    }
    let is_usual = |map: &AffineMap| *map == AffineMap::minor_identity(map.dims as usize, map.results.len());
    let map = if transfer.permutation_map(ir).is_some_and(is_usual) { MAP } else { "" };
    let is_promised = transfer.in_bounds(ir).unwrap_or_default().iter().any(|flag| flag.as_bool() == Some(true));
    printer.attr_dict(op, &[OPERAND_SEGMENT_SIZES, map, if is_promised { "" } else { IN_BOUNDS }]);
    printer.write(" : ");
    printer.types_of(typed);
}

pub fn print_read(printer: &mut OpPrinter, op: Op) {
    let (ir, read) = (printer.ir, TransferRead::wrap(op));
    let (base, further) = (read.base(ir), [Some(read.padding(ir)), read.mask(ir)]);
    printer.write(" ");
    print_from_base(printer, op, (base, read.indices(ir)), further, [base, read.vector(ir)]);
}

pub fn print_write(printer: &mut OpPrinter, op: Op) {
    let (ir, write) = (printer.ir, TransferWrite::wrap(op));
    let (value, base) = (write.value_to_store(ir), write.base(ir));
    printer.write(" ");
    printer.value(value);
    printer.write(", ");
    print_from_base(printer, op, (base, write.indices(ir)), [write.mask(ir), None], [value, base]);
}

fn verify_transfer(ir: &Ir, op: Op, (base, indices): (Type, usize), vector: Type, mask: Option<Value>) -> PassResult {
    verify_index_count(ir, op, base, indices)?;
    let Some(map) = Transfer::wrap(op).permutation_map(ir) else { return Ok(()) };
    let rank = transfer_rank(base, vector);
    ir.require(
        op,
        map.results.len() == rank,
        "requires a permutation_map with result dims of the same rank as the vector type",
    )?;
    let message = "requires a permutation_map without symbols, and with input dims of the same rank as the source type";
    ir.require(op, (map.dims as usize, map.symbols) == (indices, 0), message)?;
    let mut is_seen = vec![false; indices];
    for result in &map.results {
        let is_fit = match result.as_dim().and_then(|dim| is_seen.get_mut(dim)) {
            Some(is_seen) => !std::mem::replace(is_seen, true),
            None => result.as_constant() == Some(0) && TransferRead::is(ir, op),
        };
        ir.require(op, is_fit, "requires a projected permutation_map, which may broadcast only in a read")?;
    }
    let flags = Transfer::wrap(op).in_bounds(ir).unwrap_or_default();
    ir.require(op, flags.len() == rank, "expects the in_bounds attr of same rank as permutation_map results")?;
    let Some(mask) = mask else { return Ok(()) };
    let (found, wanted) = (ir.ty(mask), mask_type(vector, map));
    ir.require(
        op,
        found == wanted,
        format_args!("inferred mask type ('{wanted}') and mask operand type ('{found}') don't match"),
    )
}

fn verify_read(ir: &Ir, op: Op) -> PassResult {
    let read = TransferRead::wrap(op);
    let base = ir.ty(read.base(ir));
    verify_transfer(ir, op, (base, read.indices(ir).len()), ir.ty(read.vector(ir)), read.mask(ir))?;
    let is_element = base.element() == Some(ir.ty(read.padding(ir)));
    ir.require(op, is_element, "requires formal padding and source of the same elemental type")
}

fn verify_write(ir: &Ir, op: Op) -> PassResult {
    let write = TransferWrite::wrap(op);
    let place = (ir.ty(write.base(ir)), write.indices(ir).len());
    verify_transfer(ir, op, place, ir.ty(write.value_to_store(ir)), write.mask(ir))?;
    verify_destinations(ir, op, [write.base(ir)].into_iter())
}
