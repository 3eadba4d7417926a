//! The syntax of constants and elementwise ops, and pieces that other ops share. MHLO spells them alike.

use crate::ir::Op;
use crate::syntax::{AttrParser, CustomSyntax, OpParser, OpPrinter, OpState, Operand, PResult};

/// `%a, %b : type`, with a function type unless all types are the same.
pub const fn elementwise(op: &'static str) -> CustomSyntax {
    CustomSyntax { op, parse: parse_elementwise, print: print_elementwise }
}

fn parse_elementwise(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parse_tail(parser, state, &operands)
}

fn print_elementwise(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write(" ");
    printer.values(ir.operands(op));
    let ty = ir.ty(ir.result(op, 0));
    if ir.operand_types(op).any(|operand| operand != ty) {
        return print_tail(printer, op, &[]);
    }
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.ty(ty);
}

/// `{attributes} : types`.
pub fn parse_tail<'a>(parser: &mut OpParser<'a>, state: &mut OpState, operands: &[Operand<'a>]) -> PResult<()> {
    parser.attr_dict(state)?;
    parser.expect(":")?;
    if parser.peek() != b'(' {
        let ty = parser.ty()?;
        state.results.push(ty);
        return parser.add_operands_of(state, operands, ty);
    }
    let (inputs, results) = parser.function_type()?;
    state.results.extend_from_slice(results);
    parser.add_operands(state, operands, inputs)
}

pub fn print_tail(printer: &mut OpPrinter, op: Op, elided: &[&str]) {
    printer.attr_dict(op, elided);
    printer.write(" : ");
    printer.op_type(op);
}

pub fn parse_constant(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if parser.peek() == b'(' {
        return parser.generic_after_name(state);
    }
    parser.attr_dict(state)?;
    let (at, value) = (parser.at(), parser.attr()?);
    state.set_attr("value", value);
    state.results.push(value.ty().ok_or_else(|| parser.error_at(at, "expected a constant tensor"))?);
    Ok(())
}

pub fn print_constant(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let Some(value) = ir.attr(op, "value").filter(|value| value.ty() == ir.result_types(op).next()) else {
        return printer.generic_after_name(op);
    };
    printer.attr_dict(op, &["value"]);
    printer.write(" ");
    printer.attr(value);
}

/// `[1, 2]`.
pub fn integers(parser: &mut AttrParser) -> PResult<Vec<i64>> {
    parser.expect("[")?;
    parser.list_until("]", |parser| parser.integer())
}

/// `name =`.
pub(super) fn key<'a>(parser: &mut AttrParser<'a>) -> PResult<&'a str> {
    let name = parser.word().ok_or_else(|| parser.expected("a keyword"))?;
    parser.expect("=").map(|()| name)
}

pub fn bracketed(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
