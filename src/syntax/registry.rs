//! What a dialect tells the reader and the printer, and the lookup from an op's name to that.

use super::format::Format;
use super::{AttrParser, DialectHooks, OpParser, OpPrinter, OpState, PResult};
use crate::ir::{Attr, Dict, Ident, Op, OpDef, OpName, OpRegistry, Presence, Type};
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

/// Gets the full name, such as `tf_type.resource`, and stands after it. `None` keeps the text as it is.
pub type ParseHook<T> = fn(&str, &mut AttrParser) -> Option<PResult<T>>;

pub struct Dialect {
    /// The prefix of its ops, types and attributes.
    pub name: &'static str,
    pub ops: &'static [&'static [OpDef]],
    /// For ops whose syntax no declarative format describes.
    pub custom: &'static [CustomSyntax],
    /// Its known ops have no custom forms but those given here, so any other is an error.
    pub has_all_custom_forms: bool,
    /// Makes entries on demand, for a dialect too large to list. Called once for each name.
    pub lookup: Option<fn(&str) -> Option<&'static OpDef>>,
    pub parse_type: Option<ParseHook<Type>>,
    pub parse_attr: Option<ParseHook<Attr>>,
    /// Names the op whose `value` attribute can hold a constant that one of the dialect's ops folded to.
    pub constant_op: Option<fn(Attr, Type) -> Option<&'static str>>,
}

impl Dialect {
    pub const DEFAULT: Self = Self {
        name: "",
        ops: &[],
        custom: &[],
        has_all_custom_forms: false,
        lookup: None,
        parse_type: None,
        parse_attr: None,
        constant_op: None,
    };
}

/// Both functions start after the op's name and stop before its location.
pub struct CustomSyntax {
    pub op: &'static str,
    pub parse: fn(&mut OpParser, &mut OpState) -> PResult<()>,
    pub print: fn(&mut OpPrinter, Op),
}

pub(super) enum OpSyntax {
    Declarative(Format),
    Custom(&'static CustomSyntax),
}

pub struct Registry {
    pub dialects: &'static [&'static Dialect],
    names: LazyLock<Mutex<FxHashMap<(Ident, bool), OpName>>>,
}

impl Registry {
    pub const fn new(dialects: &'static [&'static Dialect]) -> Self {
        Self { dialects, names: LazyLock::new(Mutex::default) }
    }

    pub fn dialect_of(&self, name: &str) -> Option<&'static Dialect> {
        let prefix = name.split_once('.')?.0;
        self.dialects.iter().copied().find(|dialect| dialect.name == prefix)
    }

    fn cached(&self, name: &str, may_be_known: bool, register: impl FnOnce() -> OpName) -> OpName {
        let mut names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        *names.entry((Ident::new(name), may_be_known)).or_insert_with(register)
    }

    fn register(&'static self, name: &str) -> Option<OpName> {
        let dialect = self.dialect_of(name)?;
        let listed = dialect.ops.iter().copied().flatten().find(|def| def.name == name);
        let def = listed.or_else(|| dialect.lookup?(name))?;
        let syntax = match dialect.custom.iter().find(|custom| custom.op == name) {
            Some(custom) => Some(OpSyntax::Custom(custom)),
            None if def.format.is_empty() => None,
            None => Some(OpSyntax::Declarative(Format::compile(def))),
        };
        let defaults = def.attrs.iter().filter_map(|attr| match attr.presence {
            Presence::Default(text) => {
                let value = AttrParser::new(text, self).attr();
                Some((Ident::new(attr.name), value.unwrap_or_else(|error| panic!("{name}: {}", error.message))))
            }
            _ => None,
        });
        Some(OpName::register(name, Some(def), Dict::new(defaults), syntax.map(|syntax| Box::new(syntax) as _)))
    }
}

fn unknown(name: &str) -> OpName {
    OpName::register(name, None, Dict::empty(), None)
}

impl OpRegistry for Registry {
    fn constant_op(&self, dialect: &str, value: Attr, ty: Type) -> Option<&'static str> {
        self.dialects.iter().find(|known| known.name == dialect)?.constant_op?(value, ty)
    }

    fn resolve(&'static self, name: &str) -> OpName {
        self.cached(name, true, || self.register(name).unwrap_or_else(|| unknown(name)))
    }

    fn resolve_as_unknown(&'static self, name: &str) -> OpName {
        let resolved = self.resolve(name);
        if resolved.def().is_none() { resolved } else { self.cached(name, false, || OpName::register_misfit(name)) }
    }
}

impl DialectHooks for Registry {
    fn parse_type(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Type>> {
        self.dialect_of(name)?.parse_type?(name, parser)
    }

    fn parse_attr(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Attr>> {
        self.dialect_of(name)?.parse_attr?(name, parser)
    }
}
