//! The operands, results, regions, successors and attributes that an op's definition declares.

use super::{Attr, Context, EnumDef, Type};

/// A function that is written in the source, or put together from an imported definition.
pub enum Func<A: 'static, R: 'static> {
    Plain(fn(A) -> R),
    Made(&'static (dyn Fn(A) -> R + Send + Sync)),
}

impl<A, R> Clone for Func<A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, R> Copy for Func<A, R> {}

impl<A, R> Func<A, R> {
    /// The current context keeps the closure.
    pub fn of(closure: impl Fn(A) -> R + Send + Sync + 'static) -> Self {
        Self::Made(Context::keep(closure))
    }

    #[inline]
    pub fn call(self, argument: A) -> R {
        match self {
            Self::Plain(function) => function(argument),
            Self::Made(closure) => closure(argument),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

/// A type that a definition fixes. It is made on demand, as types belong to a context.
pub type FixedType = Func<(), Type>;

#[derive(Clone, Copy)]
pub struct TypeRule {
    /// Completes "operand #0 must be ...".
    pub what: &'static str,
    pub test: Func<Type, bool>,
    /// The type, if the rule admits just one; syntax can then leave it out.
    pub only: Option<FixedType>,
    /// The one dialect type that the rule admits, if any. A format leaves out its name.
    pub stripped: &'static str,
}

impl TypeRule {
    pub const fn new(what: &'static str, accepts: fn(Type) -> bool) -> Self {
        Self { what, test: Func::Plain(accepts), only: None, stripped: "" }
    }

    pub const fn only(self, make: fn(()) -> Type) -> Self {
        Self { only: Some(Func::Plain(make)), ..self }
    }

    #[inline]
    pub fn accepts(&self, ty: Type) -> bool {
        self.test.call(ty)
    }
}

pub const ANY: TypeRule = TypeRule::new("any type", |_| true);

/// Makes one group's type from another's; `None` if that one is unfit.
pub type TypeMap = Func<Type, Option<Type>>;

/// A named group of operands, results, regions or successors.
#[derive(Clone, Copy)]
pub struct GroupDef {
    pub name: &'static str,
    pub arity: Arity,
    pub rule: TypeRule,
    /// The operand, result or attribute whose type decides this one's. Parser and verifier both apply it.
    pub derived: Option<(&'static str, TypeMap)>,
    /// For a list of lists of operands, the attribute that holds their lengths.
    pub segments: &'static str,
    /// The fewest and the most blocks of a region.
    pub blocks: (u32, u32),
}

pub const fn one(name: &'static str, rule: TypeRule) -> GroupDef {
    GroupDef { name, arity: Arity::One, rule, derived: None, segments: "", blocks: (0, u32::MAX) }
}

pub const fn variadic(name: &'static str, rule: TypeRule) -> GroupDef {
    GroupDef { arity: Arity::Variadic, ..one(name, rule) }
}

/// One region or successor.
pub const fn named(name: &'static str) -> GroupDef {
    one(name, ANY)
}

impl GroupDef {
    pub const fn derived_from(self, source: &'static str, map: fn(Type) -> Option<Type>) -> Self {
        Self { derived: Some((source, Func::Plain(map))), ..self }
    }
}

/// What the types of several operands, results or attributes must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Type,
    ElementType,
    Shape,
    Rank,
}

/// How a declarative format spells an attribute.
#[derive(Clone, Copy)]
pub enum AttrSpelling {
    Full,
    /// Without its type, which is always this one.
    Untyped(FixedType),
    /// An integer, as the name of its case.
    Enum(&'static EnumDef),
    /// Likewise, within `mnemonic<…>`.
    NamedEnum(&'static str, &'static EnumDef),
    /// The dialect attribute of this name, without that name.
    Stripped(&'static str),
    /// A string, as `@name`.
    SymbolName,
    /// A unit attribute: the optional group that it anchors is its spelling.
    Flag,
    /// A dense array of this element type, as `[1, 2]`.
    List(FixedType),
}

#[derive(Clone, Copy)]
pub struct AttrRule {
    /// Completes "failed to satisfy constraint: ...".
    pub what: &'static str,
    pub test: Func<Attr, bool>,
    pub spelling: AttrSpelling,
}

impl AttrRule {
    pub const fn new(what: &'static str, accepts: fn(Attr) -> bool) -> Self {
        Self { what, test: Func::Plain(accepts), spelling: AttrSpelling::Full }
    }

    pub const fn spelled(self, spelling: AttrSpelling) -> Self {
        Self { spelling, ..self }
    }

    #[inline]
    pub fn accepts(&self, attr: Attr) -> bool {
        self.test.call(attr)
    }
}

pub const ANY_ATTR: AttrRule = AttrRule::new("any attribute", |_| true);
pub const STRING_ATTR: AttrRule = AttrRule::new("string attribute", |attr| attr.as_bytes().is_some());
pub const SYMBOL_NAME_ATTR: AttrRule = STRING_ATTR.spelled(AttrSpelling::SymbolName);
pub const SYMBOL_ATTR: AttrRule = AttrRule::new("symbol reference attribute", |attr| attr.as_symbol().is_some());
pub const ARRAY_ATTR: AttrRule = AttrRule::new("array attribute", |attr| attr.as_array().is_some());
pub const UNIT_ATTR: AttrRule = AttrRule::new("unit attribute", Attr::is_unit).spelled(AttrSpelling::Flag);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// Filled in from this text when missing, and left out of the custom form.
    Default(&'static str),
    /// Left out of the custom form when it is this, but never filled in.
    Implied(&'static str),
}

#[derive(Clone, Copy)]
pub struct AttrDef {
    pub name: &'static str,
    pub rule: AttrRule,
    pub presence: Presence,
    /// MLIR holds it as a plain C++ value, which bytecode writes as such. Text shows an attribute all the same.
    pub is_native: bool,
}

pub const fn required_attr(name: &'static str, rule: AttrRule) -> AttrDef {
    AttrDef { name, rule, presence: Presence::Required, is_native: false }
}

pub const fn optional_attr(name: &'static str, rule: AttrRule) -> AttrDef {
    AttrDef { presence: Presence::Optional, ..required_attr(name, rule) }
}

pub const fn default_attr(name: &'static str, rule: AttrRule, text: &'static str) -> AttrDef {
    AttrDef { presence: Presence::Default(text), ..required_attr(name, rule) }
}

impl AttrDef {
    /// Whether an attribute of another kind bears the name of this native enumeration, as in IR from when that was an
    /// attribute. MLIR leaves it in the dictionary, where it means nothing.
    pub fn is_stray(&self, value: Attr) -> bool {
        self.is_native
            && matches!(self.rule.spelling, AttrSpelling::Enum(_) | AttrSpelling::NamedEnum(..))
            && value.as_int().is_none()
    }
}
