//! The syntax of the nodes that route values: `operands : type`, where one data type stands for the usual signature.

use super::{Enter, Switch, SwitchN, control_type};
use crate::ir::limits::MAX_RESULTS;
use crate::ir::{Attr, Op, Type, View};
use crate::syntax::{OpParser, OpPrinter, OpState, Operand, PResult};

const DEFAULT_PARALLEL_ITERATIONS: i64 = 10;

/// The data operands and data results that a data type stands for.
type ShortForm<'a> = &'a dyn Fn(Type) -> (Vec<Type>, Vec<Type>);

fn parse_types<'a>(
    parser: &mut OpParser<'a>,
    state: &mut OpState,
    operands: &[Operand<'a>],
    short: ShortForm,
) -> PResult<()> {
    parser.expect(":")?;
    let ty = parser.ty()?;
    let (inputs, results) = match ty.as_function() {
        Some((inputs, results)) => (inputs.to_vec(), results.to_vec()),
        None => {
            let (mut inputs, mut results) = short(ty);
            inputs.resize(operands.len().max(inputs.len()), control_type());
            results.push(control_type());
            (inputs, results)
        }
    };
    parser.add_operands(state, operands, &inputs)?;
    state.results.extend(results);
    parser.attr_dict(state)
}

fn print_operands(printer: &mut OpPrinter, op: Op) {
    printer.write(" ");
    printer.values(printer.ir.operands(op));
}

fn print_types(printer: &mut OpPrinter, op: Op, is_short: bool, elided: &[&str]) {
    printer.write(" : ");
    if is_short {
        printer.types_of(printer.ir.results(op).take(1));
    } else {
        printer.op_type(op);
    }
    printer.attr_dict(op, elided);
}

fn keeps_type(printer: &OpPrinter, op: Op, results: usize) -> bool {
    let data = printer.ir.operand_types(op).next();
    printer.ir.result_types(op).take(results).all(|ty| Some(ty) == data)
}

fn scalar(element: Type) -> Type {
    Type::tensor(&[], element)
}

pub fn parse_forwarding(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parse_types(parser, state, &operands, &|ty| (vec![ty], vec![ty]))
}

pub fn print_forwarding(printer: &mut OpPrinter, op: Op) {
    print_operands(printer, op);
    print_types(printer, op, keeps_type(printer, op, 1), &[]);
}

pub fn parse_switch(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parse_types(parser, state, &operands, &|ty| (vec![ty, scalar(Type::i1())], vec![ty; 2]))
}

pub fn print_switch(printer: &mut OpPrinter, op: Op) {
    let has_scalar_predicate = printer.ir.ty(Switch::wrap(op).predicate(printer.ir)) == scalar(Type::i1());
    print_operands(printer, op);
    print_types(printer, op, has_scalar_predicate && keeps_type(printer, op, 2), &[]);
}

pub fn parse_switch_n(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let mut operands = parser.operand_list()?;
    parser.expect("of")?;
    let (at, count) = (parser.at(), parser.integer()?);
    if !(1..MAX_RESULTS as i64).contains(&count) {
        return Err(
            parser.error_at(at, format!("expects a positive number of outputs, below the limit of {MAX_RESULTS}"))
        );
    }
    state.set_attr(SwitchN::ATTR.num_outs, Attr::i64(count));
    if parser.peek() == b'(' {
        operands.extend(parser.operands_between("(", ")")?);
    }
    parse_types(parser, state, &operands, &|ty| (vec![ty, scalar(Type::i32())], vec![ty; count as usize]))
}

pub fn print_switch_n(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let (switch, count) = (SwitchN::wrap(op), ir.result_count(op).saturating_sub(1));
    printer.write(" ");
    printer.values([switch.data(ir), switch.index(ir)]);
    printer.write(" of ");
    printer.integer(count);
    if switch.control_inputs(ir).len() > 0 {
        printer.write(" (");
        printer.values(switch.control_inputs(ir));
        printer.write(")");
    }
    print_types(printer, op, true, &[SwitchN::ATTR.num_outs]);
}

pub fn parse_merge(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parse_types(parser, state, &operands, &|ty| (vec![ty; 2], vec![ty, scalar(Type::i32())]))
}

pub fn print_merge(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let data = ir.operand_types(op).take_while(|&ty| ty != control_type());
    print_operands(printer, op);
    print_types(printer, op, data.eq(ir.result_types(op).take(1).flat_map(|ty| [ty; 2])), &[]);
}

pub fn parse_enter(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parser.expect("frame")?;
    state.set_attr(Enter::ATTR.frame_name, Attr::bytes(&parser.string()?));
    let iterations = if parser.eat("parallel_iterations") { parser.integer()? } else { DEFAULT_PARALLEL_ITERATIONS };
    state.set_attr(Enter::ATTR.parallel_iterations, Attr::i64(iterations));
    state.set_attr(Enter::ATTR.is_constant, Attr::bool(parser.eat("constant")));
    parse_types(parser, state, &operands, &|ty| (vec![ty], vec![ty]))
}

pub fn print_enter(printer: &mut OpPrinter, op: Op) {
    let (ir, enter) = (printer.ir, Enter::wrap(op));
    print_operands(printer, op);
    printer.write(" frame ");
    printer.string(enter.frame_name(ir).and_then(Attr::as_bytes).unwrap_or_default());
    if let Some(iterations) = enter.parallel_iterations(ir).filter(|&count| count != DEFAULT_PARALLEL_ITERATIONS) {
        printer.write(" parallel_iterations ");
        printer.integer(iterations);
    }
    if enter.is_constant(ir) == Some(true) {
        printer.write(" constant ");
    }
    let elided = [Enter::ATTR.frame_name, Enter::ATTR.parallel_iterations, Enter::ATTR.is_constant];
    print_types(printer, op, keeps_type(printer, op, 1), &elided);
}
