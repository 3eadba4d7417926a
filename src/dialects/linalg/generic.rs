//! `linalg.generic`, and the ops that stand in bodies.

use super::iterators;
use super::operands::{Signature, print_attrs, print_operands, print_results};
use super::structured::{INTERFACE, argument_name};
use super::verify::{verify_body, verify_indexing};
use super::views::{Generic, Index, Structured, Yield};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult, RegionStyle};

pub static OPS: &[OpDef] = &[
    OpDef {
        name: Generic::NAME,
        summary: "Runs its body at each point of a loop nest, on the elements that the indexing maps pick.",
        verify: Some(verify_generic),
        name_hint: Some(|ir, value| argument_name(ir, value, "out")),
        ..OpDef::DEFAULT
    },
    OpDef { verify: Some(verify_index), ..OpDef::DEFAULT }
        .named(Index::NAME, "Gives the counter of one loop of the structured op around it."),
    OpDef { verify: Some(verify_yield), ..OpDef::DEFAULT }
        .named(Yield::NAME, "Ends a body, and gives the new element of each output."),
];

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let at = parser.at();
    let leading = if parser.peek() == b'{' { Some(parser.dict()?) } else { parser.attr()?.as_dict() };
    state.add_dict(leading.ok_or_else(|| parser.error_at(at, "expected a dictionary of attributes"))?);
    let signature = Signature::parse(parser, state)?;
    if parser.eat("attrs") {
        parser.expect("=")?;
        parser.attr_dict(state)?;
    }
    signature.complete_attrs(state, |attrs| iterators::from_strings(attrs, "linalg.iterator_type"));
    state.regions.push(parser.region(&[])?);
    state.results.extend(parser.arrow_types()?);
    Ok(())
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, names) = (printer.ir, Generic::ATTR);
    let spelled = [OPERAND_SEGMENT_SIZES, names.indexing_maps, names.iterator_types, names.doc, names.library_call];
    iterators::print_with_strings(printer, ir.attrs(op), &spelled[1..]);
    print_operands(printer, op);
    print_attrs(printer, " attrs =  {", op, &spelled);
    printer.write(" ");
    printer.region(Generic::wrap(op).region(ir), RegionStyle::FULL);
    print_results(printer, op);
}

fn verify_generic(ir: &Ir, op: Op) -> PassResult {
    let generic = Generic::wrap(op);
    verify_indexing(ir, op, generic.indexing_maps(ir), generic.iterator_types(ir).map(<[Attr]>::len))?;
    verify_body(ir, op)
}

pub fn parse_yield(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parser.attr_dict(state)?;
    if operands.is_empty() {
        return Ok(());
    }
    parser.expect(":")?;
    let types = parser.type_list()?;
    parser.add_operands(state, &operands, &types)
}

pub fn print_yield(printer: &mut OpPrinter, op: Op) {
    let operands = printer.ir.operands(op);
    if operands.len() == 0 {
        return printer.attr_dict(op, &[]);
    }
    printer.write(" ");
    printer.values(operands.clone());
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.types_of(operands);
}

/// The op whose body holds this one; `None` if that is of a dialect whose rules are unknown.
fn holder(ir: &Ir, op: Op) -> PassResult<Option<Structured>> {
    let Some(parent) = ir.parent_op(op) else { return Ok(None) };
    let structured = Structured::cast(ir, parent);
    let may_hold = structured.is_some() || ir.def(parent).is_none_or(|def| def.declares(INTERFACE));
    ir.require(op, may_hold, "expected parent op with LinalgOp interface").map(|()| structured)
}

fn verify_index(ir: &Ir, op: Op) -> PassResult {
    let generic = holder(ir, op)?.and_then(|holder| Generic::cast(ir, holder.0));
    let loops = generic.and_then(|generic| generic.iterator_types(ir)).map(<[Attr]>::len);
    let Some((dim, loops)) = Index::wrap(op).dim(ir).zip(loops) else { return Ok(()) };
    let message = format_args!("expected dim ({dim}) to be lower than the number of loops ({loops})");
    ir.require(op, dim < loops as i64, message)
}

fn verify_yield(ir: &Ir, op: Op) -> PassResult {
    let Some(inits) = holder(ir, op)?.map(|holder| holder.inits(ir)) else { return Ok(()) };
    let (given, wanted) = (ir.operand_count(op), inits.len());
    let message = format_args!("expected number of yield values ({given}) to match the number of outs ({wanted})");
    ir.require(op, given == wanted, message)?;
    for (index, (ty, init)) in ir.operand_types(op).zip(inits).enumerate() {
        let element = super::structured::element_of(ir.ty(init));
        if ty != element && !element.is_unknown() {
            let message =
                format_args!("type of yield operand {index} ('{ty}') doesn't match the element type '{element}'");
            return Err(ir.op_error(op, message));
        }
    }
    Ok(())
}
