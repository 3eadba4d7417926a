//! Prints the types and attributes of dialects.

use super::AttrPrinter;
use crate::ir::{Attr, AttrKind, EnumDef, Part, Type, TypeKind};
use crate::syntax::Notation;
use crate::syntax::registry::notation_in_context;
use crate::syntax::scan::is_bare_identifier;

/// A dialect's type or attribute, taken apart.
pub(super) struct DialectPart {
    pub name: &'static str,
    pub parameters: &'static [Attr],
    pub text: &'static str,
    is_type: bool,
}

impl DialectPart {
    pub fn of(part: Part) -> Option<Self> {
        let (name, parameters, text) = match part {
            Part::Type(ty) => match ty.kind() {
                TypeKind::Dialect { name, params, text } => (name, params, text),
                _ => return None,
            },
            Part::Attr(attr) => match attr.kind() {
                AttrKind::Dialect { name, params, text } => (name, params, text),
                _ => return None,
            },
        };
        Some(Self { name: name.as_str(), parameters, text, is_type: matches!(part, Part::Type(_)) })
    }

    /// `None` if it is printed from its text.
    pub fn notation(&self) -> Option<&'static Notation> {
        if self.text.is_empty() && !self.parameters.is_empty() {
            notation_in_context(self.name, self.is_type)
        } else {
            None
        }
    }
}

impl AttrPrinter {
    fn dialect_body(&mut self, part: &DialectPart) {
        match part.notation() {
            Some(notation) => notation.print(self, part.parameters),
            None => self.out.push_str(part.text),
        }
    }

    /// `#dialect.name<…>`, or `#dialect<name …>` if what follows the name is not in brackets.
    pub(super) fn dialect_part(&mut self, part: Part) {
        let Some(part) = DialectPart::of(part) else { return };
        let start = self.out.len() + 1;
        self.out.extend([if part.is_type { "!" } else { "#" }, part.name]);
        self.dialect_body(&part);
        let body = &self.out[start + part.name.len()..];
        let is_pretty = body.is_empty() || (body.starts_with('<') && body.ends_with('>'));
        if let Some(dot) = part.name.find('.')
            && !is_pretty
        {
            self.out.replace_range(start + dot..=start + dot, "<");
            self.out.push('>');
        }
    }

    /// Without its name, unless it has an alias or there is nothing else to it.
    fn stripped(&mut self, whole: Part, name: Option<&str>) {
        if self.alias(whole) {
            return;
        }
        let start = self.out.len();
        if let Some(part) =
            DialectPart::of(whole).filter(|it| name.map_or(it.name.contains('.'), |name| it.name == name))
        {
            self.dialect_body(&part);
            if self.out[start..].starts_with(' ') && part.notation().is_some_and(|notation| notation.is_tight) {
                self.out.remove(start);
            }
        }
        match whole {
            _ if self.out.len() > start => {}
            Part::Type(ty) => self.type_in_full(ty),
            Part::Attr(attr) => self.attr_in_full(attr),
        }
    }

    pub fn stripped_attr(&mut self, attr: Attr) {
        self.stripped(Part::Attr(attr), None);
    }

    /// Any other type than the one of this name is printed in full.
    pub fn stripped_type(&mut self, name: &str, ty: Type) {
        self.stripped(Part::Type(ty), Some(name));
    }

    pub fn enum_value(&mut self, cases: &EnumDef, value: u64) {
        match cases.spell(value) {
            Some(words) => self.out.push_str(&words),
            None => self.integer(value),
        }
    }

    /// In quotes, unless it is one word.
    pub fn quoted_enum_value(&mut self, cases: &EnumDef, value: u64) {
        match cases.spell(value) {
            Some(words) if !is_bare_identifier(words.as_bytes()) => self.string(words.as_bytes()),
            _ => self.enum_value(cases, value),
        }
    }
}
