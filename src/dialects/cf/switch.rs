//! `cf.switch`: its syntax, its rules and its cases.

use super::{Target, targets};
use crate::ir::*;
use crate::rewrite::NewOp;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub const CASE_VALUES: &str = "case_values";

fn values_attr(flag: Type, values: Vec<Int>) -> Option<Attr> {
    let ty =
        Type::new(TypeKind::Vector { shape: [values.len() as i64].into(), scalable: [false].into(), element: flag });
    (!values.is_empty()).then(|| Attr::dense(Dense::from_ints(ty, values)))
}

pub fn case_values(ir: &Ir, op: Op) -> impl Iterator<Item = Int> {
    ir.attr(op, CASE_VALUES).and_then(Attr::as_dense).into_iter().flat_map(Dense::ints)
}

pub fn switch(ir: &Ir, flag: Value, default: &Target, cases: &[(Int, Target)]) -> NewOp {
    let passed: Vec<Value> = cases.iter().flat_map(|(_, target)| target.values.iter().copied()).collect();
    let sizes: Vec<i32> = cases.iter().map(|(_, target)| target.values.len() as i32).collect();
    let new = NewOp::new("cf.switch")
        .operand_groups(&[&[flag], &default.values, &passed])
        .attr(CASE_OPERAND_SEGMENTS, Attr::i32_array(&sizes))
        .successors([default.block].into_iter().chain(cases.iter().map(|(_, target)| target.block)));
    let values = values_attr(ir.ty(flag), cases.iter().map(|(value, _)| value.clone()).collect());
    values.into_iter().fold(new, |new, values| new.attr(CASE_VALUES, values))
}

fn case_sizes(ir: &Ir, op: Op) -> &'static [i32] {
    ir.attr(op, CASE_OPERAND_SEGMENTS).and_then(Attr::as_i32_array).unwrap_or_default()
}

pub fn verify(ir: &Ir, op: Op) -> PassResult {
    let (sizes, cases, flag) = (case_sizes(ir, op), ir.successor_count(op) - 1, ir.ty(ir.operand(op, 0)));
    let total: i64 = sizes.iter().map(|&size| i64::from(size)).sum();
    let divides =
        sizes.len() == cases && sizes.iter().all(|&size| size >= 0) && total == ir.operand_range_at(op, 2).len() as i64;
    ir.require(
        op,
        divides,
        format_args!("'{CASE_OPERAND_SEGMENTS}' must divide the case operands among the {cases} cases"),
    )?;
    let values = ir.attr(op, CASE_VALUES).and_then(Attr::as_dense);
    let ty = values.map_or(flag, |values| values.ty().element_or_self());
    ir.require(op, ty == flag, format_args!("'flag' type ('{flag}') should match case value type ('{ty}')"))?;
    let count = values.map_or(0, Dense::len);
    ir.require(
        op,
        count == cases,
        format_args!("number of case values ({count}) should match number of case destinations ({cases})"),
    )
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let flag = parser.operand()?;
    parser.expect(":")?;
    let at = parser.at();
    let ty = parser.ty()?;
    let width =
        ty.int_width().ok_or_else(|| parser.error_at(at, format!("the flag must be an integer, but is '{ty}'")))?;
    parser.add_operands_of(state, &[flag], ty)?;
    [",", "[", "default"].iter().try_for_each(|token| parser.expect(token))?;
    let default_size = parse_target(parser, state)?;
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    while parser.eat(",") {
        let value = parser.attr_with_type(Type::i64())?.as_i64();
        values.push(Int::new(width, value.ok_or_else(|| parser.expected("an integer case value"))?));
        sizes.push(parse_target(parser, state)? as i32);
    }
    parser.expect("]")?;
    if let Some(values) = values_attr(ty, values) {
        state.set_attr(CASE_VALUES, values);
    }
    state.set_attr(CASE_OPERAND_SEGMENTS, Attr::i32_array(&sizes));
    state.set_segment_sizes([1, default_size, state.operands.len() - 1 - default_size]);
    parser.attr_dict(state)
}

/// Reads `: ^block(operands : types)`, and gives the number of operands.
fn parse_target(parser: &mut OpParser, state: &mut OpState) -> PResult<usize> {
    parser.expect(":")?;
    state.successors.push(parser.successor()?);
    if !parser.eat("(") {
        return Ok(0);
    }
    let operands = parser.operand_list()?;
    parser.expect(":")?;
    let types = parser.type_list()?;
    parser.expect(")")?;
    parser.add_operands(state, &operands, &types).map(|()| operands.len())
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, flag) = (printer.ir, printer.ir.operand(op, 0));
    printer.write(" ");
    printer.value(flag);
    printer.write(" : ");
    printer.types_of([flag]);
    printer.write(", [");
    let labels = case_values(ir, op)
        .map(|value| value.to_u64().map_or_else(|| value.to_signed().to_string(), |value| value.to_string()));
    for (index, (label, target)) in ["default".to_owned()].into_iter().chain(labels).zip(targets(ir, op)).enumerate() {
        printer.write(if index == 0 { "" } else { "," });
        printer.newline();
        printer.write(&format!("  {label}: "));
        printer.successor(target.block);
        if !target.values.is_empty() {
            printer.write("(");
            printer.values(target.values.iter().copied());
            printer.write(" : ");
            printer.types_of(target.values);
            printer.write(")");
        }
    }
    if ir.has_attr(op, CASE_VALUES) {
        printer.newline();
    }
    printer.write("]");
    printer.attr_dict(op, &[CASE_VALUES, CASE_OPERAND_SEGMENTS, OPERAND_SEGMENT_SIZES]);
}
