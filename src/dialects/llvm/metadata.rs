//! The attributes for debug info and alias analysis that no declarative format describes.

use crate::ir::{Attr, Signedness, Type};
use crate::syntax::{AttrParser, AttrPrinter, CustomNotation, PResult};

/// Nothing follows its name, but only an attribute with a notation gets an alias.
pub const NULL_TYPE: CustomNotation =
    CustomNotation { name: "#llvm.di_null_type", parse: |_| Ok(vec![Attr::unit()]), print: |_, _| {} };

/// `DW_OP_LLVM_convert(8, DW_ATE_signed)`. Parameters: the operation, then its arguments.
pub const EXPRESSION_ELEMENT: CustomNotation =
    CustomNotation { name: "#llvm.di_expression_elem", parse: parse_operation, print: print_operation };

/// `<id = "int", members = {<#root, 0>}>`. Parameters: the name, then the members.
pub const TYPE_DESCRIPTOR: CustomNotation =
    CustomNotation { name: "#llvm.tbaa_type_desc", parse: parse_descriptor, print: print_descriptor };

fn parse_operation(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    let operation = parser.word().ok_or_else(|| parser.expected("a DWARF operation"))?;
    let mut parameters = vec![Attr::string(operation)];
    if parser.eat("(") {
        parameters.extend(parser.list_until(")", |parser| match parser.word() {
            Some(encoding) => Ok(Attr::string(encoding)),
            None => parser.attr_with_type(Type::int_with_sign(64, Signedness::Unsigned)),
        })?);
    }
    Ok(parameters)
}

fn print_operation(printer: &mut AttrPrinter, parameters: &[Attr]) {
    let print = |printer: &mut AttrPrinter, part: &Attr| match part.as_bytes() {
        Some(word) => printer.key(word),
        None => printer.attr_without_type(*part),
    };
    let Some((operation, arguments)) = parameters.split_first() else { return };
    print(printer, operation);
    if !arguments.is_empty() {
        printer.out.push('(');
        printer.list(arguments, print);
        printer.out.push(')');
    }
}

fn parse_descriptor(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    ["<", "id", "="].iter().try_for_each(|token| parser.expect(token))?;
    let mut parameters = vec![Attr::bytes(&parser.string()?)];
    [",", "members", "=", "{"].iter().try_for_each(|token| parser.expect(token))?;
    parameters.extend(parser.list_until("}", |parser| parser.stripped_attr("llvm.tbaa_member"))?);
    parser.expect(">").map(|()| parameters)
}

fn print_descriptor(printer: &mut AttrPrinter, parameters: &[Attr]) {
    let Some((&name, members)) = parameters.split_first() else { return };
    printer.out.push_str("<id = ");
    printer.attr(name);
    printer.out.push_str(", members = {");
    printer.list(members, |printer, &member| printer.stripped_attr(member));
    printer.out.push_str("}>");
}
