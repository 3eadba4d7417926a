//! One parameter of a type or attribute.

use crate::ir::{Attr, EnumDef, Int, Type};
use crate::syntax::{AttrParser, AttrPrinter, Cursor, PResult};
use crate::tablegen::{self, ParameterKind};

pub struct Parameter {
    pub name: String,
    kind: ParameterKind,
    /// Of the parameter or its items, if they are enumerations.
    pub(super) cases: Option<&'static EnumDef>,
    /// Its value when it is left out; `None` if it must be written.
    pub default: Option<Attr>,
}

fn unsigned(value: u64) -> Attr {
    Attr::int(Type::i64(), Int::from_u64(64, value))
}

impl Parameter {
    /// `read` gives a parser of a text.
    pub(in crate::syntax) fn new(
        entry: tablegen::Parameter,
        enum_named: &dyn Fn(&str) -> Option<&'static EnumDef>,
        read: &dyn Fn(&str) -> AttrParser,
    ) -> Option<Self> {
        let item = if let ParameterKind::List(item) = &entry.kind { item } else { &entry.kind };
        let cases = match item {
            ParameterKind::Enum(name) | ParameterKind::QuotedEnum(name) => Some(enum_named(name)?),
            ParameterKind::List(_) => return None,
            _ => None,
        };
        let mut parameter = Self { name: entry.name, kind: entry.kind, cases, default: None };
        parameter.default = match parameter.kind {
            _ if !entry.is_optional => None,
            ParameterKind::List(_) => Some(Attr::array(&[])),
            // Reading one of these could ask for the notation that is being made.
            ParameterKind::Attr
            | ParameterKind::Type
            | ParameterKind::StrippedAttr(_)
            | ParameterKind::StrippedType(_) => Some(Attr::unit()),
            _ => Some(parameter.parse(&mut read(&entry.default)).unwrap_or_else(|_| Attr::unit())),
        };
        Some(parameter)
    }

    pub(super) fn parse(&self, parser: &mut AttrParser) -> PResult<Attr> {
        let ParameterKind::List(item) = &self.kind else { return self.parse_one(&self.kind, parser) };
        let mut items = Vec::new();
        // A comma may also lead on to the next parameter.
        while !matches!(parser.peek(), b'>' | b']' | b')' | b'}') {
            let before = Cursor::clone(parser);
            if !items.is_empty() && (!parser.eat(",") || parser.is_at_key()) {
                **parser = before;
                break;
            }
            items.push(self.parse_one(item, parser)?);
        }
        Ok(Attr::array(&items))
    }

    fn parse_one(&self, kind: &ParameterKind, parser: &mut AttrParser) -> PResult<Attr> {
        Ok(match (kind, self.cases) {
            (_, Some(cases)) => unsigned(parser.enum_value(cases, &self.name)?),
            (ParameterKind::Type, _) => Attr::of_type(parser.ty()?),
            (ParameterKind::StrippedAttr(name), _) => parser.stripped_attr(name)?,
            (ParameterKind::StrippedType(name), _) => Attr::of_type(parser.stripped_type(name)?),
            (ParameterKind::Integer, _) => Attr::i64(parser.integer()?),
            (ParameterKind::Unsigned, _) => parser.number_attr(Some(Type::i64()))?,
            (ParameterKind::Bool, _) if parser.eat("true") => Attr::bool(true),
            (ParameterKind::Bool, _) if parser.eat("false") => Attr::bool(false),
            (ParameterKind::Bool, _) => Attr::bool(parser.integer()? != 0),
            (ParameterKind::Float, _) => Attr::f64(parser.float_literal()?),
            (ParameterKind::String, _) => Attr::bytes(&parser.string()?),
            (ParameterKind::Keyword, _) => Attr::string(parser.word().ok_or_else(|| parser.expected("a keyword"))?),
            _ => parser.attr()?,
        })
    }

    /// Whether a parameter that may be left out comes next.
    pub(super) fn comes_next(&self, parser: &mut AttrParser) -> bool {
        let next = parser.peek();
        let item = if let ParameterKind::List(item) = &self.kind { item } else { &self.kind };
        match (item, self.cases) {
            (_, Some(cases)) => next == b'"' || cases.value_of(parser.peek_word()).is_some(),
            (ParameterKind::Integer | ParameterKind::Unsigned | ParameterKind::Float, _) => {
                next == b'-' || next.is_ascii_digit()
            }
            (ParameterKind::Bool, _) => parser.is_at("true") || parser.is_at("false"),
            (ParameterKind::String, _) => next == b'"',
            (ParameterKind::Type, _) => parser.is_at_type(),
            _ => !matches!(next, b'>' | b']' | b')' | b'}' | b',' | b':' | 0),
        }
    }

    pub(super) fn print(&self, printer: &mut AttrPrinter, value: Attr) {
        match (&self.kind, value.as_array()) {
            (ParameterKind::List(item), Some(items)) => printer.list(items, |it, &one| self.print_one(item, it, one)),
            (kind, _) => self.print_one(kind, printer, value),
        }
    }

    fn print_one(&self, kind: &ParameterKind, printer: &mut AttrPrinter, value: Attr) {
        match (kind, self.cases, value.as_int().and_then(Int::to_u64), value.as_type()) {
            (ParameterKind::QuotedEnum(_), Some(cases), Some(number), _) => printer.quoted_enum_value(cases, number),
            (_, Some(cases), Some(number), _) => printer.enum_value(cases, number),
            (ParameterKind::Unsigned, _, Some(number), _) => printer.integer(number),
            (ParameterKind::Type, .., Some(ty)) => printer.ty(ty),
            (ParameterKind::StrippedType(name), .., Some(ty)) => printer.stripped_type(name, ty),
            (ParameterKind::StrippedAttr(_), ..) => printer.stripped_attr(value),
            (ParameterKind::Keyword, ..) => printer.key(value.as_bytes().unwrap_or_default()),
            (ParameterKind::Attr, ..) => printer.attr(value),
            _ => printer.attr_without_type(value),
        }
    }

    /// The same parameter, with its types and attributes under their full names.
    pub(super) fn qualify(&mut self) {
        let item = if let ParameterKind::List(item) = &mut self.kind { &mut **item } else { &mut self.kind };
        match item {
            ParameterKind::StrippedAttr(_) => *item = ParameterKind::Attr,
            ParameterKind::StrippedType(_) => *item = ParameterKind::Type,
            _ => {}
        }
    }
}
