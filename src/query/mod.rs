//! A small language that chains MLIR's own queries: `op("tf.Conv2D").getUsers().getParentRegion()`.

mod complete;
mod functions;
mod parse;
#[cfg(test)]
mod tests;

pub use complete::completions;
pub use parse::{QueryError, parse};

use crate::ir::{Ir, Op, Region, Use, Value};
use crate::syntax::Names;
use functions::Function;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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
}

/// A chain of calls whose kinds fit together.
pub struct Query {
    calls: Vec<(&'static Function, Arguments)>,
    pub kind: Kind,
}

impl Query {
    /// Each answer comes once, in order of discovery.
    pub fn run(&self, ir: &Ir, names: &Names) -> Vec<Item> {
        self.calls.iter().fold(Vec::new(), |items, (function, arguments)| {
            let found = (function.run)(&functions::Call { ir, names, arguments, items });
            found.into_iter().collect::<IndexSet<Item, FxBuildHasher>>().into_iter().collect()
        })
    }
}
