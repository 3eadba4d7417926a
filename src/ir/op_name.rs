//! An op's name, resolved once to all that is known about it.

use super::intern::compare_by_address;
use super::{Attr, Context, Dict, Ident, OpDef, Trait, Type};
use std::any::Any;

/// Knows the dialects. The core asks it, so that it need not import them.
pub trait OpRegistry: Sync {
    fn resolve(&'static self, name: &str) -> OpName;

    /// The name with nothing known about it, for an op whose text did not match its definition.
    fn resolve_as_unknown(&'static self, name: &str) -> OpName;

    /// The op whose `value` attribute can hold a constant that an op of this dialect folded to.
    fn constant_op(&self, dialect: &str, value: Attr, ty: Type) -> Option<&'static str>;
}

struct OpInfo {
    name: &'static str,
    dialect: &'static str,
    /// What passes match on.
    matched_name: &'static str,
    def: Option<&'static OpDef>,
    traits: u64,
    defaults: Defaults,
    syntax: Option<Box<dyn Any + Send + Sync>>,
}

/// The values of attributes that the custom form leaves out.
#[derive(Clone, Copy, Default)]
pub struct Defaults {
    /// Those that an op gets when it is read or built without them.
    pub filled: Dict,
    pub implied: Dict,
}

fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

fn bits_of(traits: &[Trait]) -> u64 {
    traits.iter().fold(0, |bits, listed| bits | listed.with_implied())
}

#[derive(Clone, Copy)]
pub struct OpName(&'static OpInfo);
compare_by_address!(OpName);

impl OpName {
    /// For registries, which call it once for each name and context. `syntax` is opaque to the core.
    pub fn register(
        name: &str,
        def: Option<&'static OpDef>,
        defaults: Defaults,
        syntax: Option<Box<dyn Any + Send + Sync>>,
    ) -> Self {
        let (name, traits) = (Ident::new(name).as_str(), def.map_or(0, |def| bits_of(def.traits)));
        let dialect = dialect_of(name);
        Self(Context::keep(OpInfo { name, dialect, matched_name: name, def, traits, defaults, syntax }))
    }

    /// For an op that bears a known name, but whose operands and attributes are not known to be its definition's.
    /// No pass takes it for that op, and of its traits it has only these.
    pub fn register_inexact(name: &str, traits: &[Trait]) -> Self {
        let name = Ident::new(name).as_str();
        Self(Context::keep(OpInfo {
            name,
            dialect: dialect_of(name),
            matched_name: Ident::new(&format!("{name} in another syntax")).as_str(),
            def: None,
            traits: bits_of(traits),
            defaults: Defaults::default(),
            syntax: None,
        }))
    }

    pub fn is_misfit(self) -> bool {
        self.matched() != self.as_str()
    }

    #[inline]
    pub(super) fn matched(self) -> &'static str {
        self.0.matched_name
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        self.0.name
    }

    pub fn dialect(self) -> &'static str {
        self.0.dialect
    }

    #[inline]
    pub fn def(self) -> Option<&'static OpDef> {
        self.0.def
    }

    #[inline]
    pub fn has_trait(self, wanted: Trait) -> bool {
        self.0.traits & wanted.bit() != 0
    }

    /// The attributes that an op gets when it is read or built without them.
    #[inline]
    pub fn defaults(self) -> Dict {
        self.0.defaults.filled
    }

    #[inline]
    pub fn is_default(self, name: &str, value: Attr) -> bool {
        let Defaults { filled, implied } = self.0.defaults;
        filled.get(name).or_else(|| implied.get(name)) == Some(value)
    }

    #[inline]
    pub fn fill_defaults(self, attrs: Dict) -> Dict {
        if attrs.is_empty() {
            return self.defaults();
        }
        let missing = |(name, _): &&(Ident, Attr)| attrs.entries().iter().all(|(present, _)| present != name);
        let mut missing = self.defaults().entries().iter().filter(missing).peekable();
        if missing.peek().is_none() { attrs } else { Dict::new(attrs.entries().iter().chain(missing).copied()) }
    }

    #[inline]
    pub fn syntax<T: Any>(self) -> Option<&'static T> {
        self.0.syntax.as_ref()?.downcast_ref()
    }
}
