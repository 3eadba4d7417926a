//! The custom syntax of the sequential `scf` ops.

use super::{CASES, NO_INLINE, UNSIGNED, YIELD, case_values};
use crate::ir::{Attr, Op, Region, Type, Value};
use crate::syntax::{Argument, OpParser, OpPrinter, OpState, PResult, RegionStyle};

/// A region whose arguments the op declares, and whose terminator is implied unless the op has results.
pub fn print_body(printer: &mut OpPrinter, op: Op, region: Region) {
    printer.write(" ");
    printer.region(region, RegionStyle { terminators: printer.ir.result_count(op) > 0, ..RegionStyle::BODY });
}

/// ` -> (types)`, if the op has results.
pub fn print_arrow_types(printer: &mut OpPrinter, op: Op) {
    if printer.ir.result_count(op) > 0 {
        printer.write(" -> (");
        printer.types(printer.ir.result_types(op));
        printer.write(")");
    }
}

/// Likewise, but a single type needs no brackets.
pub fn print_bare_arrow_types(printer: &mut OpPrinter, op: Op) {
    let types: Vec<Type> = printer.ir.result_types(op).collect();
    if !types.is_empty() {
        printer.write(" -> ");
        printer.result_types(&types);
    }
}

pub fn print_assignments(
    printer: &mut OpPrinter,
    keyword: &str,
    arguments: &[Value],
    operands: impl Iterator<Item = Value>,
) {
    if !arguments.is_empty() {
        printer.write(keyword);
        printer.write("(");
        printer.assignments(arguments, operands);
        printer.write(")");
    }
}

pub fn body_arguments<'a>(printer: &OpPrinter<'a>, op: Op) -> &'a [Value] {
    printer.ir.body(op).map_or(&[], |body| printer.ir.arguments(body))
}

pub fn give_types(parser: &OpParser, state: &OpState, arguments: &mut [Argument], types: &[Type]) -> PResult<()> {
    if arguments.len() != types.len() {
        let message = format!(
            "mismatch in number of loop-carried values ({}) and their types ({})",
            arguments.len(),
            types.len()
        );
        return Err(parser.error_at(state.at.unwrap_or(0), message));
    }
    arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
    Ok(())
}

pub fn parse_body<'a>(parser: &mut OpParser<'a>, state: &mut OpState, arguments: &[Argument<'a>]) -> PResult<()> {
    let region = parser.region(arguments)?;
    parser.ensure_terminator(region, state.name.def().map_or(YIELD, |def| def.implicit_terminator));
    state.regions.push(region);
    Ok(())
}

pub fn parse_for(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if parser.eat("unsigned") {
        state.set_attr(UNSIGNED, Attr::unit());
    }
    let mut counter = parser.argument_name(Type::index())?;
    let mut operand_after = |keyword| parser.expect(keyword).and_then(|()| parser.operand());
    let bounds = [operand_after("=")?, operand_after("to")?, operand_after("step")?];
    let (mut arguments, mut inits, mut types) = Default::default();
    if parser.eat("iter_args") {
        (arguments, inits) = parser.assignments()?;
        types = parser.arrow_types()?;
        give_types(parser, state, &mut arguments, &types)?;
    }
    if parser.eat(":") {
        counter.ty = parser.ty()?;
    }
    parser.add_operands_of(state, &bounds, counter.ty)?;
    parser.add_operands(state, &inits, &types)?;
    state.results.extend(types);
    arguments.insert(0, counter);
    parse_body(parser, state, &arguments)?;
    parser.attr_dict(state)
}

pub fn print_for(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let Some((&counter, carried)) = body_arguments(printer, op).split_first() else { return };
    printer.write(if ir.has_attr(op, UNSIGNED) { " unsigned " } else { " " });
    printer.argument_name(counter);
    for (keyword, bound) in [" = ", " to ", " step "].into_iter().zip(ir.operands(op)) {
        printer.write(keyword);
        printer.value(bound);
    }
    print_assignments(printer, " iter_args", carried, ir.operands(op).skip(3));
    print_arrow_types(printer, op);
    if !ir.ty(counter).is_index() {
        printer.write("  : ");
        printer.types_of([counter]);
    }
    print_body(printer, op, ir.region(op, 0));
    printer.attr_dict(op, &[UNSIGNED]);
}

pub fn parse_if(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let condition = parser.operand()?;
    parser.add_operands_of(state, &[condition], Type::i1())?;
    parse_branches(parser, state)
}

/// All that follows the condition of an `if`.
pub fn parse_branches(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    state.results.extend(parser.arrow_types()?);
    parse_body(parser, state, &[])?;
    if parser.eat("else") {
        parse_body(parser, state, &[])?;
    } else {
        state.regions.push(parser.ir.allocate_region());
    }
    parser.attr_dict(state)
}

pub fn print_if(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write(" ");
    printer.value(ir.operand(op, 0));
    print_arrow_types(printer, op);
    print_body(printer, op, ir.region(op, 0));
    if ir.entry_block(ir.region(op, 1)).is_some() {
        printer.write(" else");
        print_body(printer, op, ir.region(op, 1));
    }
    printer.attr_dict(op, &[]);
}

pub fn parse_while(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (mut arguments, inits) = if parser.is_at("(") { parser.assignments()? } else { Default::default() };
    parser.expect(":")?;
    let (inputs, results) = parser.function_type()?;
    give_types(parser, state, &mut arguments, inputs)?;
    parser.add_operands(state, &inits, inputs)?;
    state.results.extend_from_slice(results);
    state.regions.push(parser.region(&arguments)?);
    parser.expect("do")?;
    state.regions.push(parser.region(&[])?);
    parser.attr_dict_with_keyword(state)
}

pub fn print_while(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    print_assignments(printer, " ", body_arguments(printer, op), ir.operands(op));
    printer.write(" : ");
    printer.op_type(op);
    printer.write(" ");
    printer.region(ir.region(op, 0), RegionStyle::BODY);
    printer.write(" do ");
    printer.region(ir.region(op, 1), RegionStyle::FULL);
    printer.attr_dict_with_keyword(op, &[]);
}

pub fn parse_execute_region(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    state.results.extend(parser.arrow_types()?);
    if parser.eat(NO_INLINE) {
        state.set_attr(NO_INLINE, Attr::unit());
    }
    state.regions.push(parser.region(&[])?);
    parser.attr_dict(state)
}

pub fn print_execute_region(printer: &mut OpPrinter, op: Op) {
    print_bare_arrow_types(printer, op);
    printer.write(if printer.ir.has_attr(op, NO_INLINE) { " no_inline " } else { " " });
    printer.region(printer.ir.region(op, 0), RegionStyle::BODY);
    printer.attr_dict(op, &[NO_INLINE]);
}

pub fn parse_index_switch(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let selector = parser.operand()?;
    parser.add_operands_of(state, &[selector], Type::index())?;
    parser.attr_dict(state)?;
    if parser.eat("->") {
        state.results.extend(parser.type_list()?);
    }
    let mut cases = Vec::new();
    while parser.eat("case") {
        cases.push(parser.integer()?);
        state.regions.push(parser.region(&[])?);
    }
    state.set_attr(CASES, Attr::i64_array(&cases));
    parser.expect("default")?;
    parse_body(parser, state, &[])?;
    state.regions.rotate_right(1);
    Ok(())
}

pub fn print_index_switch(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write(" ");
    printer.value(ir.operand(op, 0));
    printer.attr_dict(op, &[CASES]);
    if ir.result_count(op) > 0 {
        printer.write(" -> ");
        printer.types(ir.result_types(op));
    }
    printer.write(" ");
    for (case, &region) in case_values(ir, op).iter().zip(&ir.regions(op)[1..]) {
        printer.newline();
        printer.write(&format!("case {case} "));
        printer.region(region, RegionStyle::BODY);
    }
    printer.newline();
    printer.write("default");
    print_body(printer, op, ir.region(op, 0));
}
