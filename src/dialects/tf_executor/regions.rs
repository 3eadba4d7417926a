//! The syntax of graphs and islands. Both take their result types from their terminators.

use super::control_type;
use super::views::*;
use crate::ir::{Ir, Op, Region, Type};
use crate::syntax::{OpParser, OpPrinter, OpState, PResult, RegionStyle};

/// The one op of an island that yields exactly that op's results.
pub fn wrapped_op(ir: &Ir, island: Op) -> Option<Op> {
    let body = ir.body(island)?;
    let (op, end) = (ir.first_op(body)?, ir.last_op(body)?);
    (ir.next_op(op) == Some(end) && ir.results(op).eq(ir.operands(end))).then_some(op)
}

/// Ends the region if need be, and gives the types that it hands out.
fn close_body(
    parser: &mut OpParser,
    state: &mut OpState,
    body: Region,
    terminator: &'static str,
) -> PResult<Vec<Type>> {
    parser.ensure_terminator(body, terminator);
    state.regions.push(body);
    parser.attr_dict(state)?;
    let end = parser.ir.last_block(body).and_then(|block| parser.ir.last_op(block));
    Ok(end.into_iter().flat_map(|end| parser.ir.operand_types(end)).collect())
}

pub fn parse_graph(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let body = parser.region(&[])?;
    let fetched = close_body(parser, state, body, Fetch::NAME)?;
    state.results.extend(fetched.into_iter().take_while(|&ty| ty != control_type()));
    Ok(())
}

pub fn print_body(printer: &mut OpPrinter, op: Op) {
    printer.write(" ");
    printer.region(printer.ir.region(op, 0), RegionStyle::FULL);
    printer.attr_dict(op, &[]);
}

pub fn parse_island(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if parser.peek() == b'(' {
        let controls = parser.operands_between("(", ")")?;
        parser.add_operands_of(state, &controls, control_type())?;
    }
    let body = if parser.eat("wraps") { parse_wrapped(parser, state)? } else { parser.region(&[])? };
    let yielded = close_body(parser, state, body, Yield::NAME)?;
    state.results.extend(yielded.into_iter().chain([control_type()]));
    Ok(())
}

fn parse_wrapped(parser: &mut OpParser, state: &mut OpState) -> PResult<Region> {
    let body = parser.ir.allocate_region();
    let block = parser.append_block(body);
    let op = parser.generic_op(block)?;
    let mut end = parser.implicit_op(Yield::NAME);
    end.operands.extend(parser.ir.results(op));
    (end.location, state.location) = (parser.ir.location(op), parser.ir.location(op));
    parser.append(block, &end);
    Ok(body)
}

pub fn print_island(printer: &mut OpPrinter, island: Op) {
    let ir = printer.ir;
    if ir.operand_count(island) > 0 {
        printer.write("(");
        printer.values(ir.operands(island));
        printer.write(")");
    }
    match wrapped_op(ir, island).filter(|&op| ir.attrs(island).is_empty() && share_location(ir, island, op)) {
        Some(op) => {
            printer.write(" wraps ");
            printer.generic_op(op);
        }
        None => print_body(printer, island),
    }
}

/// The short form has room for one location. Without a `loc(...)`, an op's location is its place in the text.
fn share_location(ir: &Ir, island: Op, op: Op) -> bool {
    let location = ir.location(op);
    let text_before = ir.offset(op).and_then(|at| ir.source().get(..at as usize)).unwrap_or_default();
    ir.location(island) == location
        && ir.next_op(op).is_some_and(|end| ir.location(end) == location)
        && (location.is_some() || ir.offset(island) == ir.offset(op) || text_before.trim_end().ends_with("wraps"))
}
