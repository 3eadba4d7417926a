//! The operands, results, regions, successors and attributes that a table entry declares.

use super::{Attr, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

#[derive(Clone, Copy)]
pub struct TypeRule {
    /// Completes "operand #0 must be ...".
    pub what: &'static str,
    pub accepts: fn(Type) -> bool,
    /// The type, if the rule admits just one; syntax can then leave it out.
    pub only: Option<fn() -> Type>,
}

impl TypeRule {
    pub const fn new(what: &'static str, accepts: fn(Type) -> bool) -> Self {
        Self { what, accepts, only: None }
    }
}

pub const ANY: TypeRule = TypeRule::new("any type", |_| true);
pub const I1: TypeRule =
    TypeRule { what: "1-bit signless integer", accepts: |ty| ty == Type::i1(), only: Some(Type::i1) };
pub const INDEX: TypeRule = TypeRule { what: "index", accepts: |ty| ty == Type::index(), only: Some(Type::index) };

/// Makes one port's type from another's; `None` if that one is unfit.
pub type TypeMap = fn(Type) -> Option<Type>;

#[derive(Clone, Copy)]
pub struct Port {
    pub name: &'static str,
    pub arity: Arity,
    pub rule: TypeRule,
    /// The operand, result or attribute whose type decides this one's. Parser and verifier both apply it.
    pub derived: Option<(&'static str, TypeMap)>,
}

pub const fn one(name: &'static str, rule: TypeRule) -> Port {
    Port { name, arity: Arity::One, rule, derived: None }
}

pub const fn optional(name: &'static str, rule: TypeRule) -> Port {
    Port { arity: Arity::Optional, ..one(name, rule) }
}

pub const fn variadic(name: &'static str, rule: TypeRule) -> Port {
    Port { arity: Arity::Variadic, ..one(name, rule) }
}

/// One region or successor.
pub const fn named(name: &'static str) -> Port {
    one(name, ANY)
}

impl Port {
    pub const fn same_as(self, source: &'static str) -> Self {
        self.derived_from(source, Some)
    }

    pub const fn derived_from(self, source: &'static str, map: TypeMap) -> Self {
        Self { derived: Some((source, map)), ..self }
    }
}

/// How a declarative format spells an attribute.
#[derive(Clone, Copy)]
pub enum AttrSpelling {
    Full,
    /// Without its type, which is always this one.
    Untyped(fn() -> Type),
    /// An integer of this type, as the keyword at that position.
    Keyword(fn() -> Type, &'static [&'static str]),
    /// The dialect attribute of this name, from its `<` on.
    Stripped(&'static str),
    /// A string, as `@name`.
    SymbolName,
    /// A unit attribute: the optional group that it anchors is its spelling.
    Flag,
    /// A dense `i64` array, as `[1, 2]`.
    I64List,
    I32List,
}

#[derive(Clone, Copy)]
pub struct AttrRule {
    /// Completes "failed to satisfy constraint: ...".
    pub what: &'static str,
    pub accepts: fn(Attr) -> bool,
    pub spelling: AttrSpelling,
}

impl AttrRule {
    pub const fn new(what: &'static str, accepts: fn(Attr) -> bool) -> Self {
        Self { what, accepts, spelling: AttrSpelling::Full }
    }

    pub const fn spelled(self, spelling: AttrSpelling) -> Self {
        Self { spelling, ..self }
    }
}

pub const ANY_ATTR: AttrRule = AttrRule::new("any attribute", |_| true);
pub const STRING_ATTR: AttrRule = AttrRule::new("string attribute", |attr| attr.as_bytes().is_some());
pub const SYMBOL_NAME_ATTR: AttrRule = STRING_ATTR.spelled(AttrSpelling::SymbolName);
pub const SYMBOL_ATTR: AttrRule = AttrRule::new("symbol reference attribute", |attr| attr.as_symbol().is_some());
pub const ARRAY_ATTR: AttrRule = AttrRule::new("array attribute", |attr| attr.as_array().is_some());
pub const UNIT_ATTR: AttrRule =
    AttrRule::new("unit attribute", |attr| attr == Attr::unit()).spelled(AttrSpelling::Flag);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// Filled in from this text when missing, and left out of the custom form.
    Default(&'static str),
}

#[derive(Clone, Copy)]
pub struct AttrDef {
    pub name: &'static str,
    pub rule: AttrRule,
    pub presence: Presence,
}

pub const fn required_attr(name: &'static str, rule: AttrRule) -> AttrDef {
    AttrDef { name, rule, presence: Presence::Required }
}

pub const fn optional_attr(name: &'static str, rule: AttrRule) -> AttrDef {
    AttrDef { name, rule, presence: Presence::Optional }
}

pub const fn default_attr(name: &'static str, rule: AttrRule, text: &'static str) -> AttrDef {
    AttrDef { name, rule, presence: Presence::Default(text) }
}
