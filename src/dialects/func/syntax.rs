//! The custom syntax of functions and indirect calls.

use super::{ARGUMENT_ATTRS, RESULT_ATTRS, argument_attrs, attrs_array, result_attrs};
use crate::ir::{Attr, Dict, FUNCTION_TYPE, Op, SYMBOL_NAME, SYMBOL_VISIBILITY, Type};
use crate::syntax::{Argument, OpParser, OpPrinter, OpState, PResult, RegionStyle};

pub fn parse_function(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if let Some(visibility) = ["public", "private", "nested"].into_iter().find(|word| parser.eat(word)) {
        state.set_attr(SYMBOL_VISIBILITY, Attr::string(visibility));
    }
    state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    parser.expect("(")?;
    let mut arguments: Vec<Argument> = Vec::new();
    let inputs = if parser.peek() == b'%' {
        arguments = parser.items_until(")", |parser| parser.typed_argument(true))?;
        arguments.iter().map(|argument| (argument.ty, argument.attrs)).collect()
    } else {
        parser.items_until(")", parse_attributed_type)?
    };
    let results = match parser.eat("->") {
        true if parser.eat("(") => parser.items_until(")", parse_attributed_type)?,
        true => vec![(parser.ty()?, Dict::empty())],
        false => Vec::new(),
    };
    let [inputs, results] = [(ARGUMENT_ATTRS, inputs), (RESULT_ATTRS, results)].map(|(name, list)| {
        let (types, dicts): (Vec<Type>, Vec<Dict>) = list.into_iter().unzip();
        attrs_array(&dicts).into_iter().for_each(|array| state.set_attr(name, array));
        types
    });
    state.set_attr(FUNCTION_TYPE, Attr::of_type(Type::function(&inputs, &results)));
    parse_extra_attrs(parser, state)?;
    let (body_at, has_body) = (parser.at(), parser.peek() == b'{');
    let body = parser.optional_region(&arguments)?;
    if has_body && parser.ir.entry_block(body).is_none() {
        return Err(parser.error_at(body_at, "expected non-empty function body"));
    }
    state.regions.push(body);
    Ok(())
}

fn parse_attributed_type(parser: &mut OpParser) -> PResult<(Type, Dict)> {
    let ty = parser.ty()?;
    let attrs = if parser.peek() == b'{' { parser.dict()? } else { Dict::empty() };
    parser.trailing_location()?;
    Ok((ty, attrs))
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
    printer.write("(");
    match ir.body(op) {
        Some(body) => printer.separated(ir.arguments(body).iter().enumerate(), |printer, (index, &argument)| {
            printer.typed_argument(argument, argument_attrs(ir, op, index));
        }),
        None => print_attributed_types(printer, inputs, |index| argument_attrs(ir, op, index)),
    }
    printer.write(")");
    if let Some(first) = results.first() {
        let is_bracketed = results.len() > 1 || first.as_function().is_some() || !result_attrs(ir, op, 0).is_empty();
        printer.write(if is_bracketed { " -> (" } else { " -> " });
        print_attributed_types(printer, results, |index| result_attrs(ir, op, index));
        printer.write(if is_bracketed { ")" } else { "" });
    }
    printer.attr_dict_with_keyword(op, &[SYMBOL_NAME, SYMBOL_VISIBILITY, FUNCTION_TYPE, ARGUMENT_ATTRS, RESULT_ATTRS]);
    if ir.body(op).is_some() {
        printer.write(" ");
        printer.region(ir.region(op, 0), RegionStyle::BODY);
    }
}

fn print_attributed_types(printer: &mut OpPrinter, types: &[Type], attrs: impl Fn(usize) -> Dict) {
    printer.separated(types.iter().enumerate(), |printer, (index, &ty)| {
        printer.ty(ty);
        printer.entries(" {", attrs(index).entries(), "}");
    });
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
