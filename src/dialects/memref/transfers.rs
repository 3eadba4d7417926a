//! The ops that move data ahead of its use.

use crate::dialects::shaped;
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, Operands, PResult};
use std::ops::Range;

const LOCALITY: &str = "localityHint";
/// Each attribute, with the words for false and true.
const DIRECTION: (&str, [&str; 2]) = ("isWrite", ["read", "write"]);
const CACHE: (&str, [&str; 2]) = ("isDataCache", ["instr", "data"]);

pub static OPS: &[OpDef] = &[
    OpDef {
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 0)),
        ..OpDef::new("memref.prefetch", "Asks for an element to be brought into a cache.")
    },
    OpDef {
        verify: Some(|ir, op| {
            let message = "expects a source, a target, a count and a tag, each buffer with an index for each dimension";
            ir.require(op, dma_buffers(ir, op).is_some(), message)
        }),
        ..OpDef::new("memref.dma_start", "Starts to copy elements between two buffers, and does not wait.")
    },
    OpDef {
        verify: Some(|ir, op| {
            let (given, rank) = (ir.operand_count(op) - 2, ir.ty(ir.operand(op, 0)).rank().unwrap_or(0));
            ir.require(op, given == rank, format_args!("expected {rank} indices for the tag, but got {given}"))
        }),
        ..OpDef::new("memref.dma_wait", "Waits for the copy that has this tag.")
    },
];

/// The operand numbers of the source, the target and the tag, each with its indices. The count comes before the tag,
/// and a stride and the elements per stride may follow it.
fn dma_buffers(ir: &Ir, op: Op) -> Option<[Range<usize>; 3]> {
    let types: Vec<Type> = ir.operand_types(op).collect();
    let buffer = |start: usize| Some(start..start + 1 + types.get(start).filter(|ty| ty.is_memref())?.rank()?);
    let source = buffer(0)?;
    let target = buffer(source.end)?;
    let tag = buffer(target.end + 1)?;
    let is_buffer = |index: &usize| [source.start, target.start, tag.start].contains(index);
    let are_indices = (0..types.len()).filter(|index| !is_buffer(index)).all(|index| types[index].is_index());
    (are_indices && [tag.end, tag.end + 2].contains(&types.len())).then_some([source, target, tag])
}

/// `%buffer[%i, %j]`, as one list.
fn parse_element<'a>(parser: &mut OpParser<'a>) -> PResult<Operands<'a>> {
    let buffer = parser.operand()?;
    let mut operands = parser.operands_between("[", "]")?;
    operands.insert(0, buffer);
    Ok(operands)
}

fn print_element(printer: &mut OpPrinter, op: Op, operands: Range<usize>) {
    let ir = printer.ir;
    printer.write(" ");
    printer.value(ir.operand(op, operands.start));
    printer.write("[");
    printer.values(operands.skip(1).map(|index| ir.operand(op, index)));
    printer.write("]");
}

pub fn parse_dma(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let source = parse_element(parser)?;
    parser.expect(",")?;
    let mut target = parse_element(parser)?;
    parser.expect(",")?;
    target.push(parser.operand()?);
    parser.expect(",")?;
    let mut tag = parse_element(parser)?;
    if parser.eat(",") {
        tag.extend(parser.operand_list()?);
    }
    parser.attr_dict(state)?;
    for (separator, operands) in [(":", source), (",", target), (",", tag)] {
        parser.expect(separator)?;
        let ty = parser.ty()?;
        parser.add_operands_of(state, &operands[..1], ty)?;
        parser.add_operands_of(state, &operands[1..], Type::index())?;
    }
    Ok(())
}

pub fn print_dma(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let Some([source, target, tag]) = dma_buffers(ir, op) else { return printer.generic_after_name(op) };
    print_element(printer, op, source.clone());
    printer.write(",");
    print_element(printer, op, target.clone());
    printer.write(", ");
    printer.value(ir.operand(op, target.end));
    printer.write(",");
    print_element(printer, op, tag.clone());
    for stride in ir.operands(op).skip(tag.end) {
        printer.write(", ");
        printer.value(stride);
    }
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.types_of([source, target, tag].map(|buffer| ir.operand(op, buffer.start)));
}

fn parse_choice(parser: &mut OpParser, state: &mut OpState, (name, [no, yes]): (&str, [&str; 2])) -> PResult<()> {
    parser.expect(",")?;
    let is_yes = parser.eat(yes);
    if !is_yes && !parser.eat(no) {
        return Err(parser.expected(format_args!("'{no}' or '{yes}'")));
    }
    state.set_attr(name, Attr::bool(is_yes));
    Ok(())
}

pub fn parse_prefetch(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parse_element(parser)?;
    parse_choice(parser, state, DIRECTION)?;
    [",", "locality", "<"].iter().try_for_each(|token| parser.expect(token))?;
    state.set_attr(LOCALITY, parser.attr_with_type(Type::i32())?);
    parser.expect(">")?;
    parse_choice(parser, state, CACHE)?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    parser.add_operands_of(state, &operands[..1], ty)?;
    parser.add_operands_of(state, &operands[1..], Type::index())
}

pub fn print_prefetch(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let [direction, cache] =
        [DIRECTION, CACHE].map(|(name, words)| words[usize::from(ir.bool_attr(op, name) == Some(true))]);
    print_element(printer, op, 0..ir.operand_count(op));
    printer.write(&format!(", {direction}, locality<{}>, {cache}", ir.int_attr(op, LOCALITY).unwrap_or(0)));
    printer.attr_dict(op, &[DIRECTION.0, LOCALITY, CACHE.0]);
    printer.write(" : ");
    printer.types(ir.operand_types(op).take(1));
}
