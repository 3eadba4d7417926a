//! The custom syntax and result names of `arith` ops.

use super::folds::sides;
use crate::ir::{Attr, Ir, Op, Type, Value};
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub fn parse_select(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let first = parser.ty()?;
    let (condition, ty) = if parser.eat(",") { (first, parser.ty()?) } else { (Type::i1(), first) };
    state.results.push(ty);
    parser.add_operands(state, &operands, &[condition, ty, ty])
}

pub fn print_select(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write(" ");
    printer.values(ir.operands(op));
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    let mask = ir.operand_types(op).next().filter(|ty| ty.is_shaped());
    printer.types(mask.into_iter().chain(ir.result_types(op)));
}

pub fn constant_name(ir: &Ir, result: Value) -> Option<String> {
    let ty = ir.ty(result);
    Some(match ir.constant(result)?.as_int() {
        None => "cst".into(),
        Some(truth) if ty.is_i1() => (!truth.is_zero()).to_string(),
        Some(value) if ty.is_index() => format!("c{}", value.to_i64()?),
        Some(value) => format!("c{}_{ty}", value.to_signed()),
    })
}

/// A constant multiple of the hardware's vector scale.
pub fn product_name(ir: &Ir, result: Value) -> Option<String> {
    let (lhs, rhs) =
        sides(ir, ir.defining_op(result).filter(|&op| ir.ty(result).is_index() && ir.operand_count(op) == 2)?);
    let factor = |(factor, scale)| {
        ir.defined_by(scale, "vector.vscale").and_then(|_| ir.constant(factor)).and_then(Attr::as_i64)
    };
    Some(format!("c{}_vscale", factor((lhs, rhs)).or_else(|| factor((rhs, lhs)))?))
}
