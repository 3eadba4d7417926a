//! `custom<Name>(…)`: a piece of a format that is C++ upstream, and written by hand here.

use crate::ir::{Attr, Block, Region, Type, Value};
use crate::syntax::{OpParser, OpPrinter, Operand, PResult};
use smallvec::SmallVec;

/// One argument of a directive. Of its fields, only that of the argument's kind is used: `$operand`, `type(…)`,
/// `$attr` or `attr-dict`, `$region`, `$successor`, or C++ in quotes. A `ref(…)` comes filled in to the parser.
pub struct Slot<V> {
    pub operands: SmallVec<[V; 4]>,
    /// Goes with a list of lists of operands: the length of each.
    pub segments: Vec<i32>,
    pub types: SmallVec<[Type; 2]>,
    pub attr: Option<Attr>,
    pub regions: SmallVec<[Region; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    pub text: &'static str,
}

impl<V> Default for Slot<V> {
    fn default() -> Self {
        Self {
            operands: SmallVec::new(),
            segments: Vec::new(),
            types: SmallVec::new(),
            attr: None,
            regions: SmallVec::new(),
            successors: SmallVec::new(),
            text: "",
        }
    }
}

pub struct Directive {
    pub name: &'static str,
    /// How many arguments it takes, not counting C++ in quotes; `None` for any number.
    pub arity: Option<usize>,
    pub parse: for<'a> fn(&mut OpParser<'a>, &mut [Slot<Operand<'a>>]) -> PResult<()>,
    pub print: fn(&mut OpPrinter, &[Slot<Value>]),
    /// Whether it comes next. Needed only to start an optional group.
    pub starts: Option<fn(&OpParser) -> bool>,
}

/// Those that MLIR itself offers to every dialect.
pub(super) static COMMON: &[Directive] = &[Directive {
    name: "DynamicIndexList",
    arity: Some(2),
    parse: |parser, slots| {
        let entries = parser.index_list(delimiters(slots), &mut slots[0].operands)?;
        slots[1].attr = Some(Attr::i64_array(&entries));
        Ok(())
    },
    print: |printer, slots| {
        let entries = slots[1].attr.and_then(Attr::as_i64_array).unwrap_or_default();
        printer.index_list(delimiters(slots), entries, slots[0].operands.iter().copied());
    },
    starts: None,
}];

fn delimiters<V>(slots: &[Slot<V>]) -> [&'static str; 2] {
    if slots.iter().any(|slot| slot.text.ends_with("Paren")) { ["(", ")"] } else { ["[", "]"] }
}
