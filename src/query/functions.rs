//! The calls that a query can make.

use super::{Arguments, Item, Kind, Unjudged, filters, sources};
use crate::analysis::{Reach, slice};
use crate::ir::{Ir, Op, Region, Value};
use crate::syntax::Names;

pub struct Call<'a> {
    pub ir: &'a Ir,
    pub names: &'a Names,
    pub(super) arguments: &'a Arguments,
    pub items: Vec<Item>,
    pub(super) unjudged: &'a Unjudged,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    /// From the first to the second number of strings.
    Texts(usize, usize),
    OptionalNumber,
    Comparison,
    TextAndNumber,
    /// A chain of filters.
    Filters,
}

pub struct Function {
    pub name: &'static str,
    /// What it can be called on; empty for a call that starts a query.
    pub on: &'static [Kind],
    /// `None` for a filter.
    pub gives: Option<Kind>,
    pub takes: Takes,
    pub summary: &'static str,
    pub run: fn(&Call) -> Vec<Item>,
}

const OPS: &[Kind] = &[Kind::Op];
const OPS_OR_VALUES: &[Kind] = &[Kind::Op, Kind::Value];

const fn function(
    name: &'static str,
    on: &'static [Kind],
    gives: Option<Kind>,
    takes: Takes,
    summary: &'static str,
    run: fn(&Call) -> Vec<Item>,
) -> Function {
    Function { name, on, gives, takes, summary, run }
}

pub static FUNCTIONS: &[Function] = &[
    function("op", &[], Some(Kind::Op), Takes::Texts(0, 1), "ops by name; * stands for any text", |call| {
        call.ir.walk(call.ir.root()).filter(|&op| call.is_named(op)).map(Item::Op).collect()
    }),
    function("value", &[], Some(Kind::Value), Takes::Texts(0, 1), "values by name, such as %arg*", |call| {
        let ir = call.ir;
        let arguments = |op| {
            ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.arguments(block)).copied()
        };
        let values = ir.walk(ir.root()).flat_map(|op| ir.results(op).chain(arguments(op)));
        // `%r` stands for all of `%r:2`.
        let is_named = |&value: &Value| {
            call.matches(0, &call.names.text(ir, value)) || call.matches(0, &call.names.group_text(ir, value))
        };
        values.filter(is_named).map(Item::Value).collect()
    }),
    function("getUsers", OPS_OR_VALUES, Some(Kind::Op), Takes::Nothing, "the ops that use them", |call| {
        call.values().flat_map(|value| call.ir.users(value)).map(Item::Op).collect()
    }),
    function("getUses", OPS_OR_VALUES, Some(Kind::Use), Takes::Nothing, "each operand that uses them", |call| {
        call.values().flat_map(|value| call.ir.uses(value)).map(Item::Use).collect()
    }),
    function("getDefiningOp", &[Kind::Value], Some(Kind::Op), Takes::Nothing, "the ops that define them", |call| {
        call.values().filter_map(|value| call.ir.defining_op(value)).map(Item::Op).collect()
    }),
    function(
        "getParentRegion",
        &[Kind::Op, Kind::Value, Kind::Region],
        Some(Kind::Region),
        Takes::Nothing,
        "the regions around them",
        |call| {
            let parent = |item: &Item| match *item {
                Item::Value(value) => call.ir.value_region(value),
                _ => call.ir.parent_region(item.op(call.ir)?),
            };
            call.items.iter().filter_map(parent).map(Item::Region).collect()
        },
    ),
    function("getParentOp", &[Kind::Op, Kind::Region], Some(Kind::Op), Takes::Nothing, "the ops around them", |call| {
        let parent = |&item: &Item| if let Item::Op(op) = item { call.ir.parent_op(op) } else { item.op(call.ir) };
        call.items.iter().filter_map(parent).map(Item::Op).collect()
    }),
    function("getOwner", &[Kind::Use], Some(Kind::Op), Takes::Nothing, "the ops that hold the uses", |call| {
        call.ops().map(Item::Op).collect()
    }),
    function(
        "getOperands",
        OPS,
        Some(Kind::Value),
        Takes::OptionalNumber,
        "their operands, or the one of this number",
        |call| call.ops().flat_map(|op| call.picked(call.ir.operands(op))).map(Item::Value).collect(),
    ),
    function(
        "getResults",
        OPS,
        Some(Kind::Value),
        Takes::OptionalNumber,
        "their results, or the one of this number",
        |call| call.ops().flat_map(|op| call.picked(call.ir.results(op))).map(Item::Value).collect(),
    ),
    function(
        "getRegions",
        OPS,
        Some(Kind::Region),
        Takes::OptionalNumber,
        "their regions, or the one of this number",
        |call| call.ops().flat_map(|op| call.picked(call.ir.regions(op).iter().copied())).map(Item::Region).collect(),
    ),
    function(
        "getArguments",
        &[Kind::Region],
        Some(Kind::Value),
        Takes::Nothing,
        "the arguments of their blocks",
        |call| {
            call.regions()
                .flat_map(|region| call.ir.blocks(region))
                .flat_map(|block| call.ir.arguments(block))
                .copied()
                .map(Item::Value)
                .collect()
        },
    ),
    function("getOps", &[Kind::Region], Some(Kind::Op), Takes::Nothing, "the ops directly in them", |call| {
        call.regions().flat_map(|region| call.ir.region_ops(region)).map(Item::Op).collect()
    }),
    function(
        "getBackwardSlice",
        OPS,
        Some(Kind::Op),
        Takes::OptionalNumber,
        "them and all that they come from, to this depth",
        |call| call.slice(true),
    ),
    function(
        "getForwardSlice",
        OPS,
        Some(Kind::Op),
        Takes::OptionalNumber,
        "them and all that they go to, to this depth",
        |call| call.slice(false),
    ),
    function("isa", OPS, None, Takes::Texts(1, 1), "keeps the ops of this name", |call| {
        call.ops().filter(|&op| call.is_named(op)).map(Item::Op).collect()
    }),
    function(
        "hasAttr",
        OPS,
        None,
        Takes::Texts(1, 2),
        "keeps the ops with this attribute, and perhaps this value",
        filters::has_attr,
    ),
    function(
        "hasType",
        OPS_OR_VALUES,
        None,
        Takes::Texts(1, 1),
        "keeps what has a value of this type, such as tensor<*>",
        filters::has_type,
    ),
    function(
        "hasUses",
        OPS_OR_VALUES,
        None,
        Takes::Comparison,
        "keeps what has this many uses: 0, > 2, <= 1",
        |call| call.with_uses(|count| call.arguments.range.as_ref().is_some_and(|range| range.contains(&count))),
    ),
    function("hasOneUse", OPS_OR_VALUES, None, Takes::Nothing, "keeps what has exactly one use", |call| {
        call.with_uses(|count| count == 1)
    }),
    function("fromFile", OPS, None, Takes::Texts(1, 1), "keeps the ops that this source file made", sources::from_file),
    function(
        "fromLine",
        OPS,
        None,
        Takes::TextAndNumber,
        "keeps the ops that a line made, as in fromLine(\"model.py\", 12)",
        sources::from_file,
    ),
    function("inScope", OPS, None, Takes::Texts(1, 1), "keeps the ops in this name scope", sources::in_scope),
    function(
        "not",
        OPS_OR_VALUES,
        None,
        Takes::Filters,
        "keeps what a filter would drop, as in not(isa(\"scf.*\"))",
        filters::not,
    ),
];

/// A value itself, or an op's results.
pub(super) fn values_of(ir: &Ir, item: Item) -> impl Iterator<Item = Value> {
    let (value, op) = if let Item::Value(value) = item { (Some(value), None) } else { (None, item.op(ir)) };
    value.into_iter().chain(op.into_iter().flat_map(|op| ir.results(op)))
}

impl Call<'_> {
    pub(super) fn ops(&self) -> impl Iterator<Item = Op> {
        self.items.iter().filter_map(|item| item.op(self.ir))
    }

    fn regions(&self) -> impl Iterator<Item = Region> {
        self.items.iter().filter_map(|&item| if let Item::Region(region) = item { Some(region) } else { None })
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.items.iter().flat_map(|&item| values_of(self.ir, item))
    }

    fn picked<T>(&self, all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let (skipped, count) = self.arguments.range.as_ref().map_or((0, usize::MAX), |range| (*range.start(), 1));
        all.skip(skipped).take(count)
    }

    fn with_uses(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Item> {
        let has_values = |&item: &Item| values_of(self.ir, item).next().is_some();
        let use_count = |item| values_of(self.ir, item).flat_map(|value| self.ir.uses(value)).count();
        self.items.iter().copied().filter(has_values).filter(|&item| is_wanted(use_count(item))).collect()
    }

    fn slice(&self, backward: bool) -> Vec<Item> {
        let depth = self.arguments.range.as_ref().map_or(usize::MAX, |range| *range.start());
        slice(self.ir, self.ops(), Reach { backward, forward: !backward, depth, most_ops: usize::MAX })
            .into_iter()
            .map(Item::Op)
            .collect()
    }

    /// Whether the text fits the argument, in which `*` stands for anything. A missing argument fits all.
    pub(super) fn matches(&self, argument: usize, text: &str) -> bool {
        let Some(pattern) = self.arguments.texts.get(argument) else { return true };
        let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
        let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inside = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
        inside
            .and_then(|inside| middle.split('*').try_fold(inside, |rest, piece| Some(rest.split_once(piece)?.1)))
            .is_some()
    }
}
