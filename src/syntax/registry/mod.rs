//! From the name of an op, a type or an attribute to what is known of it.
//!
//! The registry itself is constant: the hand-written dialects, and where the built-in tables come from. All that
//! it loads belongs to the current context, and is made when a file first names it.

mod checks;
mod dialect;
mod load;
mod notations;
mod spelling;
mod tables;

pub use dialect::{CustomSyntax, Dialect, NamedTypeMap};
pub(super) use notations::{keeps_aliases_in_context, notation_in_context};
pub use tables::BuiltInTables;

use super::format::Format;
use super::{AttrParser, Notation};
use crate::ir::{Attr, Context, Defaults, Dict, Ident, OpDef, OpName, OpRegistry, Presence, Trait, Type, locked};
use crate::tablegen::{EntryKind, HAS_CUSTOM_SYNTAX, OpEntry};
use rustc_hash::FxHashMap;
use std::sync::{Mutex, OnceLock};
use tables::Tables;

pub(super) struct OpSyntax {
    pub form: CustomForm,
    pub strictness: Strictness,
}

pub(super) enum CustomForm {
    Declarative(Format),
    Custom(&'static CustomSyntax),
}

/// What to make of text that does not fit its known syntax.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strictness {
    /// It is wrong.
    Exact,
    /// It is wrong for MLIR 22, but one more keyword may be that of a later version.
    Core,
    /// It is probably of another version.
    Versioned,
}

impl Strictness {
    fn of(built_in: &Dialect) -> Self {
        if built_in.is_core { Self::Core } else { Self::Versioned }
    }
}

/// How much of an op's definition holds for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reading {
    Exact,
    /// Only C++ knows its syntax, so its operands and attributes are inferred.
    Inferred,
    Misfit,
}

/// The traits that hold whatever the op's operands and attributes are.
const TRAITS_OF_INFERRED: &[Trait] = &[
    Trait::NoMemoryEffect,
    Trait::AlwaysSpeculatable,
    Trait::RecursiveEffects,
    Trait::RecursivelySpeculatable,
    Trait::Terminator,
    Trait::SymbolTable,
];

pub struct Registry {
    pub dialects: &'static [&'static Dialect],
    pub built_in: BuiltInTables,
}

/// What a context has loaded.
#[derive(Default)]
struct Loaded {
    /// For printers, which are handed no registry.
    registry: OnceLock<&'static Registry>,
    is_known: OnceLock<fn(&str) -> bool>,
    tables: Tables,
    names: Mutex<FxHashMap<(Ident, Reading), OpName>>,
    notations: Mutex<FxHashMap<(Ident, bool), Option<&'static Notation>>>,
}

/// An op's definition, and the hand-written code that goes with it.
struct Definition {
    def: &'static OpDef,
    dialect: &'static Dialect,
    strictness: Strictness,
}

static NOTHING_BY_HAND: Dialect = Dialect::DEFAULT;

fn prefix_of(name: &str) -> Option<&str> {
    Some(name.split_once('.')?.0)
}

impl Registry {
    fn loaded(&'static self) -> &'static Loaded {
        let loaded = Context::local::<Loaded>();
        loaded.registry.get_or_init(|| self);
        loaded
    }

    /// Has the current context, which must be new, take all other ops as unknown.
    pub fn know_only(&'static self, is_known: fn(&str) -> bool) {
        self.loaded().is_known.get_or_init(|| is_known);
    }

    /// The hand-written part of the dialect of this op, type or attribute.
    pub fn dialect_of(&self, name: &str) -> Option<&'static Dialect> {
        self.dialect_named(prefix_of(name)?)
    }

    pub fn dialect_named(&self, name: &str) -> Option<&'static Dialect> {
        self.dialects.iter().copied().find(|dialect| dialect.name == name)
    }

    /// Registering may ask for other names, so it runs outside the lock.
    fn cached(&'static self, name: &str, reading: Reading, register: impl FnOnce() -> OpName) -> OpName {
        let (names, key) = (&self.loaded().names, (Ident::new(name), reading));
        let known = locked(names).get(&key).copied();
        known.unwrap_or_else(|| {
            let made = register();
            *locked(names).entry(key).or_insert(made)
        })
    }

    /// A user's entry wins where it differs from ours, which is then of another version. The code that was
    /// written for ours does not come with it.
    fn definition(&'static self, name: &str) -> Option<Definition> {
        if self.loaded().is_known.get().is_some_and(|is_known| !is_known(name)) {
            return None;
        }
        let (prefix, dialect) = (prefix_of(name)?, self.dialect_of(name).unwrap_or(&NOTHING_BY_HAND));
        let own = Strictness::of(dialect);
        let listed = dialect.ops.iter().copied().flatten().find(|def| def.name == name);
        if let Some(def) = listed.or_else(|| dialect.lookup?(name)) {
            let strictness = if dialect.is_core { own } else { Strictness::Exact };
            return Some(Definition { def, dialect, strictness });
        }
        let ours = self.built_in_table(prefix).and_then(|table| Some((table, table.get(EntryKind::Op, name)?)));
        let theirs = if dialect.is_core { None } else { self.users_entry::<OpEntry>(EntryKind::Op, name) };
        let ((table, entry), dialect, strictness) = match (ours, theirs) {
            (Some((table, ours)), Some((_, theirs))) if load::are_alike(&ours, &theirs) => {
                ((table, OpEntry { summary: theirs.summary, ..ours }), dialect, own)
            }
            (_, Some(theirs)) => (theirs, &NOTHING_BY_HAND, Strictness::Exact),
            (ours, None) => (ours?, dialect, own),
        };
        let def = Context::keep(load::op_def(self, table, dialect, name, entry)?);
        Some(Definition { def, dialect, strictness })
    }

    /// The op exactly as TableGen defines it, with nothing written by hand. The user's entry wins.
    pub fn imported_definition(&'static self, name: &str) -> Option<OpDef> {
        let ours =
            || self.built_in_table(prefix_of(name)?).and_then(|table| Some((table, table.get(EntryKind::Op, name)?)));
        let (table, entry) = self.users_entry::<OpEntry>(EntryKind::Op, name).or_else(ours)?;
        load::op_def(self, table, &NOTHING_BY_HAND, name, entry)
    }

    fn register(&'static self, name: &str) -> Option<OpName> {
        let definition = self.definition(name)?;
        let defaults = |is_filled: bool| {
            Dict::new(definition.def.attrs.iter().filter_map(|attr| match attr.presence {
                Presence::Default(text) if is_filled => Some((Ident::new(attr.name), self.attr_of(text)?)),
                Presence::Implied(text) if !is_filled => Some((Ident::new(attr.name), self.attr_of(text)?)),
                _ => None,
            }))
        };
        let defaults = Defaults { filled: defaults(true), implied: defaults(false) };
        let syntax =
            definition.syntax().ok().flatten().map(|form| OpSyntax { form, strictness: definition.strictness });
        Some(OpName::register(name, Some(definition.def), defaults, syntax.map(|it| Box::new(it) as _)))
    }

    fn attr_of(&'static self, text: &str) -> Option<Attr> {
        AttrParser::new(text, self).attr().ok()
    }

    fn type_of(&'static self, text: &str) -> Option<Type> {
        AttrParser::new(text, self).ty().ok()
    }

    /// The name for an op in custom form whose definition has no syntax.
    pub(super) fn resolve_as_inferred(&'static self, known: OpName) -> OpName {
        self.cached(known.as_str(), Reading::Inferred, || {
            let traits: Vec<Trait> = TRAITS_OF_INFERRED.iter().copied().filter(|&it| known.has_trait(it)).collect();
            OpName::register_inexact(known.as_str(), &traits)
        })
    }

    /// Why the custom form of a known op can only be inferred; `None` if it is read exactly, or there is none.
    pub fn missing_syntax(&'static self, name: &str) -> Option<String> {
        self.definition(name)?.syntax().err()
    }
}

impl Definition {
    fn syntax(&self) -> Result<Option<CustomForm>, String> {
        let Self { def, dialect, .. } = *self;
        let custom = dialect.custom.iter().find(|custom| custom.op == def.name);
        match custom.or_else(|| dialect.family_syntax?(def)) {
            Some(custom) => Ok(Some(CustomForm::Custom(custom))),
            None if def.format.is_empty() && def.declares(HAS_CUSTOM_SYNTAX) => Err("its syntax is C++".into()),
            None if def.format.is_empty() => Ok(None),
            None => Format::compile(def, dialect.directives).map(|format| Some(CustomForm::Declarative(format))),
        }
    }
}

impl OpRegistry for Registry {
    fn constant_op(&self, dialect: &str, value: Attr, ty: Type) -> Option<&'static str> {
        self.dialect_named(dialect)?.constant_op?(value, ty)
    }

    fn resolve(&'static self, name: &str) -> OpName {
        let unknown = || OpName::register(name, None, Defaults::default(), None);
        self.cached(name, Reading::Exact, || self.register(name).unwrap_or_else(unknown))
    }

    fn resolve_as_unknown(&'static self, name: &str) -> OpName {
        let resolved = self.resolve(name);
        if resolved.def().is_none() {
            return resolved;
        }
        self.cached(name, Reading::Misfit, || OpName::register_inexact(name, &[]))
    }
}
