//! How the functions and calls of every dialect write a signature, with the attributes of its inputs and results.

use super::{ARGUMENT_ATTRS, RESULT_ATTRS, argument_attrs, attrs_array, result_attrs};
use crate::ir::{Dict, Op, Type};
use crate::syntax::{Argument, OpParser, OpPrinter, OpState, PResult, RegionStyle};

pub struct WrittenSignature<'a> {
    /// Empty if the inputs have no names.
    pub arguments: Vec<Argument<'a>>,
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    /// The inputs end in `...`.
    pub is_variadic: bool,
}

/// `(inputs) -> results`, where the arrow may be left out. The attributes go to the op.
pub fn parse_signature<'a>(
    parser: &mut OpParser<'a>,
    state: &mut OpState,
    may_be_variadic: bool,
) -> PResult<WrittenSignature<'a>> {
    parser.expect("(")?;
    let (has_names, mut is_variadic) = (parser.peek() == b'%', false);
    let (mut arguments, mut inputs) = (Vec::new(), Vec::new());
    while parser.has_next_item(inputs.is_empty(), ")")? {
        if may_be_variadic && parser.eat("...") {
            is_variadic = true;
            parser.expect(")")?;
            break;
        }
        inputs.push(if has_names {
            let argument = parser.typed_argument(true)?;
            arguments.push(argument);
            (argument.ty, argument.attrs)
        } else {
            parse_attributed_type(parser)?
        });
    }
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
    Ok(WrittenSignature { arguments, inputs, results, is_variadic })
}

fn parse_attributed_type(parser: &mut OpParser) -> PResult<(Type, Dict)> {
    let ty = parser.ty()?;
    let attrs = if parser.peek() == b'{' { parser.dict()? } else { Dict::empty() };
    parser.trailing_location()?;
    Ok((ty, attrs))
}

/// A declaration has none.
pub fn parse_body<'a>(parser: &mut OpParser<'a>, state: &mut OpState, arguments: &[Argument<'a>]) -> PResult<()> {
    let (body_at, has_body) = (parser.at(), parser.peek() == b'{');
    let body = parser.optional_region(arguments)?;
    if has_body && parser.ir.entry_block(body).is_none() {
        return Err(parser.error_at(body_at, "expected non-empty function body"));
    }
    state.regions.push(body);
    Ok(())
}

/// The inputs have names if the op has a body. Without results there is no arrow.
pub fn print_signature(printer: &mut OpPrinter, op: Op, (inputs, results): (&[Type], &[Type]), is_variadic: bool) {
    let ir = printer.ir;
    printer.write("(");
    match ir.body(op) {
        Some(body) => printer.separated(
            ir.arguments(body).iter().take(inputs.len()).enumerate(),
            |printer, (index, &argument)| {
                printer.typed_argument(argument, argument_attrs(ir, op, index));
            },
        ),
        None => print_attributed_types(printer, inputs, |index| argument_attrs(ir, op, index)),
    }
    if is_variadic {
        printer.write(if inputs.is_empty() { "..." } else { ", ..." });
    }
    printer.write(")");
    if let Some(first) = results.first() {
        let is_bracketed = results.len() > 1 || first.as_function().is_some() || !result_attrs(ir, op, 0).is_empty();
        printer.write(if is_bracketed { " -> (" } else { " -> " });
        print_attributed_types(printer, results, |index| result_attrs(ir, op, index));
        printer.write(if is_bracketed { ")" } else { "" });
    }
}

fn print_attributed_types(printer: &mut OpPrinter, types: &[Type], attrs: impl Fn(usize) -> Dict) {
    printer.separated(types.iter().enumerate(), |printer, (index, &ty)| {
        printer.ty(ty);
        printer.entries(" {", attrs(index).entries(), "}");
    });
}

pub fn print_body(printer: &mut OpPrinter, op: Op) {
    if printer.ir.body(op).is_some() {
        printer.write(" ");
        printer.region(printer.ir.region(op, 0), RegionStyle::BODY);
    }
}
