//! The short form of binary ops, `tfl.add %a, %b {…} : type`, for operands of the result's type.

use crate::ir::{Op, Type};
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult};

const fn binary(op: &'static str) -> CustomSyntax {
    CustomSyntax { op, parse, print }
}

pub const CUSTOM: &[CustomSyntax] = &[
    binary("tfl.add"),
    binary("tfl.div"),
    binary("tfl.floor_div"),
    binary("tfl.greater"),
    binary("tfl.greater_equal"),
    binary("tfl.less"),
    binary("tfl.less_equal"),
    binary("tfl.logical_and"),
    binary("tfl.logical_or"),
    binary("tfl.mul"),
    binary("tfl.not_equal"),
    binary("tfl.pow"),
    binary("tfl.squared_difference"),
    binary("tfl.sub"),
];

fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if parser.peek() == b'(' {
        return parser.generic_after_name(state);
    }
    let operands = parser.operand_list()?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    state.results.push(ty);
    parser.add_operands_of(state, &operands, ty)
}

fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let is_throughout = |ty: &Type| ir.operand_types(op).all(|operand| operand == *ty);
    let Some(ty) = ir.result_types(op).next().filter(is_throughout) else { return printer.generic_after_name(op) };
    printer.write(" ");
    printer.values(ir.operands(op));
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.ty(ty);
}
