//! The custom directives in the formats of GPU ops.

use crate::ir::{Attr, Type, Value};
use crate::syntax::{Directive, OpParser, OpPrinter, Operands, PResult};

const DEFAULT_HANDLER: &str = "gpu.select_object";

pub fn token_type() -> Type {
    Type::dialect("gpu.async.token", &[], "")
}

/// `async [%tokens]`, each part if it comes next: the type of the op's own token, and those that it waits for.
pub fn parse_dependencies<'a>(parser: &mut OpParser<'a>) -> PResult<(Option<Type>, Operands<'a>)> {
    let token = parser.eat("async").then(token_type);
    Ok((token, if parser.peek() == b'[' { parser.operands_between("[", "]")? } else { Operands::new() }))
}

pub fn print_dependencies(printer: &mut OpPrinter, is_async: bool, tokens: &[Value]) {
    printer.write(if is_async { "async" } else { "" });
    if !tokens.is_empty() {
        printer.write(if is_async { " [" } else { "[" });
        printer.values(tokens.iter().copied());
        printer.write("]");
    }
}

fn default_handler() -> Attr {
    Attr::dialect(DEFAULT_HANDLER, &[Attr::unit()], "")
}

pub static DIRECTIVES: &[Directive] = &[
    Directive {
        name: "AsyncDependencies",
        arity: Some(2),
        parse: |parser, slots| {
            let token;
            (token, slots[1].operands) = parse_dependencies(parser)?;
            slots[0].types.extend(token);
            Ok(())
        },
        print: |printer, slots| print_dependencies(printer, !slots[0].types.is_empty(), &slots[1].operands),
        starts: None,
    },
    Directive {
        name: "AllReduceOperation",
        arity: Some(1),
        parse: |parser, slots| {
            if !parser.peek_word().is_empty() {
                slots[0].attr = Some(parser.stripped_attr("gpu.all_reduce_op")?);
            }
            Ok(())
        },
        print: |printer, slots| slots[0].attr.into_iter().for_each(|operation| printer.stripped_attr(operation)),
        starts: None,
    },
    Directive {
        name: "OffloadingHandler",
        arity: Some(1),
        parse: |parser, slots| {
            slots[0].attr = Some(default_handler());
            if parser.eat("<") {
                slots[0].attr = Some(parser.attr()?);
                parser.expect(">")?;
            }
            Ok(())
        },
        print: |printer, slots| {
            if let Some(handler) = slots[0].attr.filter(|&handler| handler != default_handler()) {
                printer.write("<");
                printer.attr(handler);
                printer.write(">");
            }
        },
        starts: None,
    },
    // Slots: the type of the grid's sizes, the first size of a cluster, and the types of its three sizes.
    Directive {
        name: "LaunchDimType",
        arity: Some(5),
        parse: |parser, slots| {
            let ty = if parser.eat(":") { parser.ty()? } else { Type::index() };
            slots[0].types.push(ty);
            if !slots[1].operands.is_empty() {
                slots[2..].iter_mut().for_each(|slot| slot.types.push(ty));
            }
            Ok(())
        },
        print: |printer, slots| {
            if let Some(&ty) = slots[0].types.iter().find(|ty| !ty.is_index()) {
                printer.write(": ");
                printer.ty(ty);
            }
        },
        starts: None,
    },
    Directive {
        name: "LaunchFuncOperands",
        arity: Some(2),
        parse: |parser, slots| {
            if parser.eat("args") {
                parser.expect("(")?;
                parser.items_until(")", |parser| {
                    slots[0].operands.push(parser.operand()?);
                    parser.expect(":")?;
                    parser.ty().map(|ty| slots[1].types.push(ty))
                })?;
            }
            Ok(())
        },
        print: |printer, slots| {
            if !slots[0].operands.is_empty() {
                printer.write("args(");
                printer.separated(&slots[0].operands, |printer, &argument| {
                    printer.value(argument);
                    printer.write(" : ");
                    printer.types_of([argument]);
                });
                printer.write(")");
            }
        },
        starts: None,
    },
];
