//! How a dialect's type or attribute is written: what follows its name, and stands for its parameters.
//!
//! Such a type or attribute holds no text, only its parameters, each as an attribute: a type as a type
//! attribute, a number or an enumeration's value as an `i64`, a list as an array, and one that is absent as
//! `unit`. Its parts are printed one by one, so they get their aliases. One without parameters needs no notation.

mod declared;
mod parameter;

pub(super) use declared::DeclaredNotation;
pub(super) use parameter::Parameter;

use super::registry::Strictness;
use super::{AttrParser, AttrPrinter, PResult};
use crate::ir::{Attr, EnumDef};

/// A notation that is C++ upstream.
pub struct CustomNotation {
    /// With its sigil: `!llvm.struct`, `#ttg.blocked`.
    pub name: &'static str,
    /// Stands after the name. Gives at least one parameter.
    pub parse: fn(&mut AttrParser) -> PResult<Vec<Attr>>,
    /// Must cope with any parameters, as bytecode may hold any.
    pub print: fn(&mut AttrPrinter, &[Attr]),
}

pub(super) enum Body {
    Declared(DeclaredNotation),
    Custom(&'static CustomNotation),
}

/// Gives the name of the alias, such as `#blocked`, from the full name and the parameters.
pub type AliasStem = fn(&str, &[Attr]) -> Option<&'static str>;

pub struct Notation {
    pub(super) body: Body,
    /// An attribute that may be followed by `: type`.
    pub(super) is_typed: bool,
    pub(super) alias: Option<&'static str>,
    pub(super) alias_by_dialect: Option<AliasStem>,
    pub(super) strictness: Strictness,
    /// Without its name, it starts with no space.
    pub(super) is_tight: bool,
}

impl Notation {
    pub(super) fn parse(&self, parser: &mut AttrParser) -> PResult<Vec<Attr>> {
        match &self.body {
            Body::Declared(declared) => declared.parse(parser),
            Body::Custom(custom) => (custom.parse)(parser),
        }
    }

    pub(super) fn print(&self, printer: &mut AttrPrinter, parameters: &[Attr]) {
        match &self.body {
            Body::Declared(declared) => declared.print(printer, parameters),
            Body::Custom(custom) => (custom.print)(printer, parameters),
        }
    }

    pub(super) fn alias_stem(&self, name: &str, parameters: &[Attr]) -> Option<&'static str> {
        self.alias_by_dialect.and_then(|stem| stem(name, parameters)).or(self.alias)
    }

    /// The cases of an attribute whose one parameter is an enumeration.
    pub fn cases(&self) -> Option<&'static EnumDef> {
        let Body::Declared(declared) = &self.body else { return None };
        if let [only] = &declared.parameters[..] { only.cases } else { None }
    }

    /// Where the parameter of this name stands, if the notation is declared.
    pub fn position_of(&self, is_named: impl Fn(&str) -> bool) -> Option<usize> {
        let Body::Declared(declared) = &self.body else { return None };
        declared.parameters.iter().position(|parameter| is_named(&parameter.name))
    }
}
