//! MLIR's declarative assembly formats, compiled once and then used to read and to print.
//!
//! A format holds `` `literals` ``, `$names`, `operands`, `attr-dict`, `attr-dict-with-keyword`, `type(...)`,
//! `functional-type(..., ...)`, `index-list($operands, $array)` and optional groups: `( ... $anchor^ ... )?` or `( ... ) : ( ... )?`.

mod compile;
mod parse;
mod print;

use crate::ir::{Ident, OpDef, Type, TypeMap};

/// The most groups of operands and results, together, of an op that has a format.
const MAX_PORTS: usize = 10;

pub(super) struct Format {
    def: &'static OpDef,
    elements: Vec<Element>,
    /// For each operand group, then each result group.
    type_sources: Vec<TypeSource>,
    /// The attributes that the format spells, and `attr-dict` leaves out.
    spelled_attrs: Vec<&'static str>,
    /// The format has `operands`, rather than each group.
    has_one_list: bool,
}

/// Operands or results.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    /// Counts through the operand groups, then the result groups.
    Port(usize),
    AllOperands,
    AllResults,
}

#[derive(Clone)]
enum Element {
    Literal(&'static str),
    Space,
    Operands(Group),
    /// A group of operands, among the entries of this attribute.
    IndexList(usize, &'static str),
    Types(Group),
    FunctionType(Group, Group),
    Attr(usize, Ident),
    Region(usize),
    Successor(usize),
    AttrDict {
        has_keyword: bool,
    },
    Optional {
        anchor: Box<Element>,
        present: Vec<Element>,
        absent: Vec<Element>,
    },
}

#[derive(Clone, Copy)]
enum TypeSource {
    Written,
    Fixed(Type),
    SameAs(usize),
    OfPort(usize, TypeMap),
    OfAttr(&'static str, TypeMap),
}
