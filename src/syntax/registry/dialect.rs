//! What is written by hand for a dialect. `docs/dialects.md` tells how it joins the dialect's imported table.

use crate::ir::{Attr, Op, OpDef, Type};
use crate::syntax::notation::AliasStem;
use crate::syntax::{AttrParser, CustomNotation, Directive, OpParser, OpPrinter, OpState, PResult};

/// Gets the full name, such as `tf_type.resource`, and stands after it. `None` leaves it to the notations.
pub type ParseHook<T> = fn(&str, &mut AttrParser) -> Option<PResult<T>>;

/// A C++ function that a definition applies to a type, or a class whose one type it builds, by its name.
pub type NamedTypeMap = (&'static str, fn(Type) -> Option<Type>);

pub struct Dialect {
    /// The prefix of its ops, types and attributes.
    pub name: &'static str,
    /// Whole definitions, for ops that no table has.
    pub ops: &'static [&'static [OpDef]],
    /// Makes such definitions on demand, for a dialect too large to list. Called once for each name.
    pub lookup: Option<fn(&str) -> Option<&'static OpDef>>,
    /// What imported ops have beyond their table entries. An operand, result or attribute here replaces
    /// the table's of its name, as does a format; traits are added.
    pub refinements: &'static [&'static [OpDef]],
    /// Runs on each imported op after that, for what a family of them shares.
    pub refine: Option<fn(&mut OpDef)>,
    /// What imported ops do, by their names without the prefix, where no refinement says it.
    pub summaries: &'static [(&'static str, &'static str)],
    /// For ops whose syntax no declarative format describes.
    pub custom: &'static [CustomSyntax],
    /// Likewise for a family of them. The syntax's `op` is not looked at.
    pub family_syntax: Option<fn(&OpDef) -> Option<&'static CustomSyntax>>,
    pub directives: &'static [Directive],
    pub type_maps: &'static [NamedTypeMap],
    pub notations: &'static [CustomNotation],
    pub alias: Option<AliasStem>,
    /// Its own tools give aliases to attributes that keep their text here, so those of the file are printed.
    pub keeps_aliases: bool,
    /// As in MLIR 24, a type or attribute that is printed without its name starts with no space.
    pub has_tight_notations: bool,
    /// For types and attributes that keep their text, as their parts need no aliases.
    pub parse_type: Option<ParseHook<Type>>,
    pub parse_attr: Option<ParseHook<Attr>>,
    /// Its known ops have no custom forms but those given here, so any other is an error.
    pub has_all_custom_forms: bool,
    /// Passes and folds build on its ops, so a user's table cannot replace it, and text that does not fit is an error.
    pub is_core: bool,
    /// Names the op whose `value` attribute can hold a constant that one of the dialect's ops folded to.
    pub constant_op: Option<fn(Attr, Type) -> Option<&'static str>>,
}

impl Dialect {
    pub const DEFAULT: Self = Self {
        name: "",
        ops: &[],
        lookup: None,
        refinements: &[],
        refine: None,
        summaries: &[],
        custom: &[],
        family_syntax: None,
        directives: &[],
        type_maps: &[],
        notations: &[],
        alias: None,
        keeps_aliases: false,
        has_tight_notations: false,
        parse_type: None,
        parse_attr: None,
        has_all_custom_forms: false,
        is_core: false,
        constant_op: None,
    };
}

/// Both functions start after the op's name and stop before its location.
pub struct CustomSyntax {
    pub op: &'static str,
    pub parse: fn(&mut OpParser, &mut OpState) -> PResult<()>,
    pub print: fn(&mut OpPrinter, Op),
}
