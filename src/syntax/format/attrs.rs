//! An attribute as a variable of a format spells it.

use crate::ir::{Attr, AttrDef, AttrSpelling, Int, Type};
use crate::syntax::{AttrParser, AttrPrinter, Cursor, PResult};

pub(super) fn parse_attr(parser: &mut AttrParser, def: &AttrDef) -> PResult<Attr> {
    let at = parser.at();
    let of_width = |width, value| Attr::int(Type::int(width), Int::from_u64(width, value));
    let attr = match def.rule.spelling {
        AttrSpelling::Full => parser.attr()?,
        AttrSpelling::Untyped(ty) => parser.attr_with_type(ty.call(()))?,
        AttrSpelling::SymbolName => parser.symbol_name()?,
        AttrSpelling::Flag => Attr::unit(),
        AttrSpelling::Stripped(name) => parser.stripped_attr(name)?,
        AttrSpelling::List(element) if parser.eat("[") => parser.dense_array_until(element.call(()), "]")?,
        AttrSpelling::List(_) => parser.attr()?,
        AttrSpelling::Enum(cases) => of_width(cases.width, parser.enum_value(cases, def.name)?),
        AttrSpelling::NamedEnum(mnemonic, cases) => {
            parser.expect(mnemonic)?;
            parser.expect("<")?;
            let value = parser.enum_value(cases, def.name)?;
            parser.expect(">").map(|()| of_width(cases.width, value))?
        }
    };
    if def.rule.accepts(attr) {
        return Ok(attr);
    }
    Err(parser.error_at(at, format!("invalid kind of attribute specified: '{}' must be {}", def.name, def.rule.what)))
}

/// Whether an attribute that may be left out comes next.
pub(super) fn is_at_attr(parser: &mut AttrParser, def: &AttrDef) -> bool {
    match def.rule.spelling {
        AttrSpelling::NamedEnum(mnemonic, _) => parser.is_at(mnemonic),
        AttrSpelling::Flag => false,
        AttrSpelling::Stripped(_) if parser.peek() == b'<' => true,
        _ if matches!(parser.peek(), b'%' | b':' | b',' | b')' | b']' | b'}') => false,
        _ => {
            let start = Cursor::clone(parser);
            let is_there = parse_attr(parser, def).is_ok();
            **parser = start;
            is_there
        }
    }
}

pub(super) fn print_attr(printer: &mut AttrPrinter, def: &AttrDef, attr: Attr, is_qualified: bool) {
    let number = attr.as_int().and_then(Int::to_u64).unwrap_or(u64::MAX);
    match def.rule.spelling {
        AttrSpelling::Flag => {}
        AttrSpelling::Untyped(_) => printer.attr_without_type(attr),
        AttrSpelling::SymbolName => printer.symbol_name(attr.as_str().unwrap_or_default()),
        AttrSpelling::Stripped(_) if !is_qualified => printer.stripped_attr(attr),
        AttrSpelling::List(_) if !is_qualified => {
            printer.out.push('[');
            printer.dense_array_items(attr);
            printer.out.push(']');
        }
        AttrSpelling::Enum(cases) if def.is_native => printer.enum_value(cases, number),
        AttrSpelling::Enum(cases) => printer.quoted_enum_value(cases, number),
        AttrSpelling::NamedEnum(mnemonic, cases) => {
            printer.out.extend([mnemonic, "<"]);
            printer.enum_value(cases, number);
            printer.out.push('>');
        }
        _ => printer.attr(attr),
    }
}
