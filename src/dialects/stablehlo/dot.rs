//! The syntax of `dot` and `dot_general`: `batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = […]`.

use super::numbers::DOT;
use super::syntax::{bracketed, integers};
use crate::ir::{Attr, Ir, Op, Value};
use crate::syntax::{OpParser, OpPrinter, Operand, PResult, Slot};

pub fn first_free_rhs_axis(ir: &Ir, op: Op) -> Option<i64> {
    let [_, batching, _, contracting] = DOT.lists(ir.attr(op, "dot_dimension_numbers")?)?;
    (0..ir.operand_types(op).nth(1)?.rank()? as i64)
        .find(|axis| !batching.contains(axis) && !contracting.contains(axis))
}

/// `= [0] x [1]`.
fn parse_pair(parser: &mut OpParser) -> PResult<[Vec<i64>; 2]> {
    parser.expect("=")?;
    let lhs = integers(parser)?;
    parser.expect("x")?;
    Ok([lhs, integers(parser)?])
}

pub fn parse_dimensions(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    let mut batching = Default::default();
    if parser.eat("batching_dims") {
        batching = parse_pair(parser)?;
        parser.expect(",")?;
    }
    parser.expect("contracting_dims")?;
    slots[0].attr = Some(DOT.attr(&[batching, parse_pair(parser)?].concat()));
    Ok(())
}

pub fn print_dimensions(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    let [lhs_batching, rhs_batching, lhs, rhs] =
        slots[0].attr.and_then(|numbers| DOT.lists(numbers)).unwrap_or_default();
    if !lhs_batching.is_empty() || !rhs_batching.is_empty() {
        printer.write(&format!("batching_dims = {} x {}, ", bracketed(lhs_batching), bracketed(rhs_batching)));
    }
    printer.write(&format!("contracting_dims = {} x {}", bracketed(lhs), bracketed(rhs)));
}

/// The precisions, and the algorithm if there is a slot for one.
pub fn parse_precision(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    while parser.eat(",") {
        if slots.len() > 1 && parser.eat("algorithm") {
            parser.expect("=")?;
            slots[1].attr = Some(parser.stripped_attr("stablehlo.dot_algorithm")?);
        } else {
            ["precision", "=", "["].into_iter().try_for_each(|token| parser.expect(token))?;
            slots[0].attr =
                Some(Attr::array(&parser.list_until("]", |parser| parser.stripped_attr("stablehlo.precision"))?));
        }
    }
    Ok(())
}

pub fn print_precision(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    if let Some(precisions) = slots[0].attr.and_then(Attr::as_array) {
        printer.write(", precision = [");
        printer.separated(precisions, |printer, &precision| printer.stripped_attr(precision));
        printer.write("]");
    }
    if let Some(algorithm) = slots.get(1).and_then(|slot| slot.attr) {
        printer.write(", algorithm = ");
        printer.stripped_attr(algorithm);
    }
}
