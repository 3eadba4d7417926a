//! MLIR's declarative assembly formats of ops, compiled once and then used to read and to print.
//!
//! `grammar` takes a format's text apart. `compile` binds its names to the op's definition, fixes where the
//! blanks go, and works out how each type that the text leaves out follows from the others.

mod attrs;
mod compile;
mod directive;
pub(super) mod grammar;
mod parse;
mod print;
mod typing;

pub use directive::{Directive, Slot};

use crate::ir::{GroupDef, Ident, OpDef};
use typing::TypeSource;

pub(super) struct Format {
    def: &'static OpDef,
    elements: Vec<Element>,
    /// The groups whose types are not written, each after any that it depends on.
    unwritten_types: Vec<(usize, TypeSource)>,
    /// The attributes that the format spells, and `attr-dict` leaves out.
    spelled_attrs: Vec<&'static str>,
    /// Those that `prop-dict` holds, if the format has one.
    property_attrs: Vec<&'static str>,
    /// The format has `operands`, rather than each group.
    has_one_list: bool,
    /// The result types come from `OpDef::infer_results`.
    infers_results: bool,
}

/// Operands or results.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    /// Counts through the operand groups, then the result groups.
    Declared(usize),
    AllOperands,
    AllResults,
}

#[derive(Clone)]
enum Element {
    Literal(&'static str),
    Space,
    Newline,
    Operands(Group),
    /// A lone type is written without its name, if that is given.
    Types(Group, &'static str),
    FunctionType(Group, Group),
    Attr {
        index: usize,
        name: Ident,
        is_qualified: bool,
        /// It is optional, and no group tells whether it is there.
        may_be_absent: bool,
    },
    /// `None` is all of them.
    Regions(Option<usize>),
    Successors(Option<usize>),
    AttrDict {
        has_keyword: bool,
    },
    PropDict,
    Optional {
        anchor: Box<Element>,
        /// The anchor stands in the second branch.
        is_inverted: bool,
        first: Vec<Element>,
        second: Vec<Element>,
    },
    /// Clauses that each start with a keyword, and come in any order.
    Clauses(Vec<Vec<Element>>),
    Custom(&'static Directive, Vec<DirectiveArgument>),
}

#[derive(Clone)]
enum DirectiveArgument {
    Bound(Element),
    /// What an earlier element has read.
    Ref(Element),
    Text(&'static str),
}

fn group_of(def: &OpDef, group: usize) -> &GroupDef {
    def.operands.get(group).unwrap_or_else(|| &def.results[group - def.operands.len()])
}

fn group_named(def: &OpDef, name: &str) -> Option<usize> {
    def.operands.iter().chain(def.results).position(|group| group.name == name)
}
