//! The custom syntax of functions and indirect calls.

use super::signature_syntax::{parse_body, parse_signature, print_body, print_signature};
use super::{ARGUMENT_ATTRS, RESULT_ATTRS};
use crate::ir::{Attr, FUNCTION_TYPE, Op, SYMBOL_NAME, SYMBOL_VISIBILITY, Type};
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub fn parse_function(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if let Some(visibility) = ["public", "private", "nested"].into_iter().find(|word| parser.eat(word)) {
        state.set_attr(SYMBOL_VISIBILITY, Attr::string(visibility));
    }
    state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    let signature = parse_signature(parser, state, false)?;
    state.set_attr(FUNCTION_TYPE, Attr::of_type(Type::function(&signature.inputs, &signature.results)));
    parse_extra_attrs(parser, state)?;
    parse_body(parser, state, &signature.arguments)
}

fn parse_extra_attrs(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let at = parser.at();
    if parser.eat("attributes") {
        let dict = parser.dict()?;
        if let Some(name) =
            [SYMBOL_VISIBILITY, SYMBOL_NAME, FUNCTION_TYPE].into_iter().find(|name| dict.get(name).is_some())
        {
            let message =
                format!("'{name}' is an inferred attribute and should not be specified in the attribute dictionary");
            return Err(parser.error_at(at, message));
        }
        state.add_dict(dict);
    }
    Ok(())
}

pub fn print_function(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let (inputs, results) = ir.signature(op).unwrap_or_default();
    if let Some(visibility) = ir.str_attr(op, SYMBOL_VISIBILITY) {
        printer.write(" ");
        printer.write(visibility);
    }
    printer.write(" ");
    printer.symbol_name(ir.symbol_name(op).unwrap_or_default());
    print_signature(printer, op, (inputs, results), false);
    printer.attr_dict_with_keyword(op, &[SYMBOL_NAME, SYMBOL_VISIBILITY, FUNCTION_TYPE, ARGUMENT_ATTRS, RESULT_ATTRS]);
    print_body(printer, op);
}

pub fn parse_indirect_call(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let callee = parser.operand()?;
    let operands = parser.operands_between("(", ")")?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let (inputs, results) = parser.function_type()?;
    parser.add_operands_of(state, &[callee], Type::function(inputs, results))?;
    state.results.extend_from_slice(results);
    parser.add_operands(state, &operands, inputs)
}

pub fn print_indirect_call(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write(" ");
    printer.values(ir.operands(op).take(1));
    printer.write("(");
    printer.values(ir.operands(op).skip(1));
    printer.write(")");
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.types_of(ir.operands(op).take(1));
}
