//! Loads, stores and prefetches.

use super::subscripts::{Subscripted, print_subscripted};
use super::validity::verify_inputs;
use super::views::*;
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult};

const MAP: &str = AnyLoad::ATTR.map;
const READING: OpDef = OpDef { verify: Some(verify_load), ..OpDef::DEFAULT };
const WRITING: OpDef = OpDef { verify: Some(verify_store), ..OpDef::DEFAULT };

pub static OPS: &[OpDef] = &[
    READING.named(Load::NAME, "Reads the element of a buffer at affine indices."),
    READING.named(VectorLoad::NAME, "Reads a vector that starts at affine indices of a buffer."),
    WRITING.named(Store::NAME, "Writes the element of a buffer at affine indices."),
    WRITING.named(VectorStore::NAME, "Writes a vector into a buffer, starting at affine indices."),
    OpDef { verify: Some(verify_prefetch), ..OpDef::DEFAULT }
        .named(Prefetch::NAME, "Hints that an element of a buffer will soon be used."),
];

pub const LOAD: CustomSyntax = CustomSyntax {
    op: "",
    parse: |parser, state| {
        let place = Subscripted::parse(parser)?;
        let (memref, loaded) = parse_types(parser, state, VectorLoad::NAME)?;
        state.results.push(loaded);
        place.add_to(parser, state, MAP, memref)
    },
    print: |printer, op| {
        let (ir, load) = (printer.ir, AnyLoad::wrap(op));
        printer.write(" ");
        print_subscripted(printer, load.memref(ir), load.map(ir), load.indices(ir));
        print_types(printer, op, load.memref(ir), VectorLoad::is(ir, op).then(|| load.result(ir)));
    },
};

pub const STORE: CustomSyntax = CustomSyntax {
    op: "",
    parse: |parser, state| {
        let value = parser.operand()?;
        parser.expect(",")?;
        let place = Subscripted::parse(parser)?;
        let (memref, stored) = parse_types(parser, state, VectorStore::NAME)?;
        parser.add_operands_of(state, &[value], stored)?;
        place.add_to(parser, state, MAP, memref)
    },
    print: |printer, op| {
        let (ir, store) = (printer.ir, AnyStore::wrap(op));
        printer.write(" ");
        printer.value(store.value(ir));
        printer.write(", ");
        print_subscripted(printer, store.memref(ir), store.map(ir), store.indices(ir));
        print_types(printer, op, store.memref(ir), VectorStore::is(ir, op).then(|| store.value(ir)));
    },
};

/// Reads from the attributes on, and gives the types of the memref and of what is moved.
fn parse_types(parser: &mut OpParser, state: &mut OpState, vector_form: &str) -> PResult<(Type, Type)> {
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let memref = parser.ty()?;
    if state.name.as_str() != vector_form {
        return Ok((memref, memref.element_or_self()));
    }
    parser.expect(",")?;
    Ok((memref, parser.ty()?))
}

fn print_types(printer: &mut OpPrinter, op: Op, memref: Value, vector: Option<Value>) {
    printer.attr_dict(op, &[MAP]);
    printer.write(" : ");
    printer.types_of([memref].into_iter().chain(vector));
}

/// `, yes` or `, no`.
fn parse_choice(parser: &mut OpParser, yes: &str, no: &str) -> PResult<Attr> {
    parser.expect(",")?;
    let is_yes = parser.eat(yes);
    if is_yes || parser.eat(no) {
        Ok(Attr::bool(is_yes))
    } else {
        Err(parser.expected(format_args!("'{yes}' or '{no}'")))
    }
}

pub fn parse_prefetch(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let place = Subscripted::parse(parser)?;
    state.set_attr(Prefetch::ATTR.is_write, parse_choice(parser, "write", "read")?);
    [",", "locality", "<"].into_iter().try_for_each(|token| parser.expect(token))?;
    state.set_attr(Prefetch::ATTR.locality, parser.attr_with_type(Type::i32())?);
    parser.expect(">")?;
    state.set_attr(Prefetch::ATTR.is_data, parse_choice(parser, "data", "instr")?);
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let memref = parser.ty()?;
    place.add_to(parser, state, MAP, memref)
}

pub fn print_prefetch(printer: &mut OpPrinter, op: Op) {
    let (ir, prefetch, names) = (printer.ir, Prefetch::wrap(op), Prefetch::ATTR);
    printer.write(" ");
    print_subscripted(printer, prefetch.memref(ir), prefetch.map(ir), prefetch.indices(ir));
    printer.write(if prefetch.is_write(ir) == Some(true) { ", write, locality<" } else { ", read, locality<" });
    printer.integer(prefetch.locality(ir).unwrap_or_default());
    printer.write(if prefetch.is_data(ir) == Some(true) { ">, data" } else { ">, instr" });
    printer.attr_dict(op, &[MAP, names.is_write, names.locality, names.is_data]);
    printer.write(" : ");
    printer.types_of([prefetch.memref(ir)]);
}

fn verify_subscripts(ir: &Ir, op: Op, memref: Value, indices: impl Group<Value>) -> PassResult {
    let map =
        ir.attr(op, MAP).and_then(Attr::as_affine_map).filter(|map| Some(map.results.len()) == ir.ty(memref).rank());
    let map = map.ok_or_else(|| ir.op_error(op, "affine map num results must equal memref rank"))?;
    verify_inputs(ir, op, (map.dims, map.symbols), indices)
}

fn verify_element(ir: &Ir, op: Op, memref: Value, moved: Value, is_vector: bool) -> PassResult {
    let element = if is_vector { ir.ty(moved).element() } else { Some(ir.ty(moved)) };
    let message =
        format_args!("cannot move '{}' to or from '{}': the element types differ", ir.ty(moved), ir.ty(memref));
    ir.require(op, element == ir.ty(memref).element(), message)
}

fn verify_load(ir: &Ir, op: Op) -> PassResult {
    let load = AnyLoad::wrap(op);
    verify_element(ir, op, load.memref(ir), load.result(ir), VectorLoad::is(ir, op))?;
    verify_subscripts(ir, op, load.memref(ir), load.indices(ir))
}

fn verify_store(ir: &Ir, op: Op) -> PassResult {
    let store = AnyStore::wrap(op);
    verify_element(ir, op, store.memref(ir), store.value(ir), VectorStore::is(ir, op))?;
    verify_subscripts(ir, op, store.memref(ir), store.indices(ir))
}

fn verify_prefetch(ir: &Ir, op: Op) -> PassResult {
    let prefetch = Prefetch::wrap(op);
    verify_subscripts(ir, op, prefetch.memref(ir), prefetch.indices(ir))
}
