//! A small language that chains MLIR's own queries: `op("tf.Conv2D").getUsers().getParentRegion()`.

mod complete;
mod filters;
mod functions;
mod parse;
mod sources;
#[cfg(test)]
mod tests;

pub use complete::completions;
pub use parse::{QueryError, parse};

use crate::ir::{Ir, Op, Region, Use, Value};
use crate::syntax::Names;
use functions::Function;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Op(Op),
    Value(Value),
    Use(Use),
    Region(Region),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Op,
    Value,
    Use,
    Region,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Op => "op",
            Self::Value => "value",
            Self::Use => "use",
            Self::Region => "region",
        }
    }
}

impl Item {
    /// The op that is, defines, owns or holds it.
    pub fn op(self, ir: &Ir) -> Option<Op> {
        match self {
            Self::Op(op) => Some(op),
            Self::Value(value) => ir.value_op(value),
            Self::Use(operand) => Some(ir.owner(operand)),
            Self::Region(region) => ir.region_op(region),
        }
    }
}

/// What stands between a call's brackets.
#[derive(Default)]
struct Arguments {
    texts: Vec<String>,
    /// `2` is `2..=2`, and `> 2` is `3..`.
    range: Option<std::ops::RangeInclusive<usize>>,
    filters: Calls,
}

type Calls = Vec<(&'static Function, Arguments)>;

/// What a filter could not judge, each with what of it is hidden.
type Unjudged = RefCell<IndexMap<Item, &'static str, FxBuildHasher>>;

/// A chain of calls whose kinds fit together.
pub struct Query {
    calls: Calls,
    pub kind: Kind,
}

pub struct Found {
    /// Each comes once, in order of discovery.
    pub items: Vec<Item>,
    /// Why there may be more.
    pub caveat: Option<String>,
}

impl Query {
    pub fn run(&self, ir: &Ir, names: &Names) -> Found {
        let unjudged = Unjudged::default();
        let items = run_calls(&self.calls, ir, names, Vec::new(), &unjudged);
        let unjudged = unjudged.into_inner();
        let ops: IndexSet<Op, FxBuildHasher> = unjudged.keys().filter_map(|item| item.op(ir)).collect();
        let caveat = ops.first().map(|&first| {
            let hidden: Vec<_> = ["types", "attributes"]
                .into_iter()
                .filter(|part| unjudged.values().any(|hidden| hidden == part))
                .collect();
            let which = if ops.len() == 1 { String::new() } else { format!("{} ops such as ", ops.len()) };
            let (hidden, name) = (hidden.join(" and "), ir.written_name(first));
            format!("Unknown syntax hides the {hidden} of {which}'{name:.80}', so the query may miss some answers")
        });
        Found { items, caveat }
    }
}

fn run_calls(calls: &Calls, ir: &Ir, names: &Names, items: Vec<Item>, unjudged: &Unjudged) -> Vec<Item> {
    calls.iter().fold(items, |items, (function, arguments)| {
        let found = (function.run)(&functions::Call { ir, names, arguments, items, unjudged });
        found.into_iter().collect::<IndexSet<Item, FxBuildHasher>>().into_iter().collect()
    })
}
