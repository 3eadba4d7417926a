//! What is known of the values that stand for collections.

use super::site::{is_identity, is_site};
use crate::dialects::tf;
use crate::ir::{Block, Ir, Op, PassResult, SymbolTables, Value};
use crate::rewrite::Rewriter;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A variable for the buffer, with one for its size.
    Stack,
    /// A variable for the buffer, with one for each gradient.
    Array,
    /// The buffer itself, with its size.
    List,
}

/// Replaces one of the collection's own ops; `None` for any other op.
pub type Lower = fn(&mut Rewriter, &mut Tracked, Op) -> Option<PassResult>;

pub struct Family {
    pub kind: Kind,
    pub noun: &'static str,
    /// How the names of its ops start.
    pub op_prefixes: &'static [&'static str],
    /// Ends the name of a public function's private copy.
    pub copy_suffix: &'static str,
    pub lower: Lower,
}

impl Family {
    /// Whether the op is one of the collection's own.
    pub fn owns(&self, ir: &Ir, op: Op) -> bool {
        self.op_prefixes.iter().any(|prefix| ir.name(op).starts_with(prefix))
    }

    /// Whether the pass may change the op.
    pub fn concerns(&self, ir: &Ir, op: Op) -> bool {
        let works_on_lists = matches!(ir.name(op), tf::StopGradient::NAME | tf::AddN::NAME | tf::ZerosLike::NAME);
        self.owns(ir, op) || is_identity(ir, op) || is_site(ir, op) || (self.kind == Kind::List && works_on_lists)
    }
}

/// The name of a stack's or list's one companion. An array's are named for their gradients' sources.
pub const SIZE: &str = "size";

#[derive(Clone, Default)]
pub struct Collection {
    /// The values that must go wherever it goes.
    pub companions: Vec<(&'static str, Value)>,
    /// A list whose size never changes.
    pub is_fixed: bool,
    /// A gradient array, in which a write adds to what is there.
    pub accumulates: bool,
}

impl Collection {
    pub fn sized(size: Value, is_fixed: bool) -> Self {
        Self { companions: vec![(SIZE, size)], is_fixed, accumulates: false }
    }

    pub fn gradient() -> Self {
        Self { accumulates: true, ..Self::default() }
    }

    pub fn companion(&self, name: &str) -> Option<Value> {
        self.companions.iter().find(|(own, _)| *own == name).map(|&(_, value)| value)
    }
}

pub struct Tracked {
    pub family: &'static Family,
    pub collections: FxHashMap<Value, Collection>,
    /// For each body, the numbers of the results that are lists, and whether each is fixed. Their sizes follow the results.
    pub returned_lists: FxHashMap<Block, Vec<(usize, bool)>>,
    pub symbols: SymbolTables,
}

impl Tracked {
    /// The collection that `op` takes as this value.
    pub fn require(&self, ir: &Ir, op: Op, value: Value) -> PassResult<&Collection> {
        let unknown = || {
            ir.op_error(
                op,
                format_args!("uses an unknown {}: no op that creates one is found to lead here", self.family.noun),
            )
        };
        self.collections.get(&value).ok_or_else(unknown)
    }

    /// The size of the stack or list that `op` takes as this value.
    pub fn require_size(&self, ir: &Ir, op: Op, value: Value) -> PassResult<Value> {
        let size = self.require(ir, op, value)?.companion(SIZE);
        size.ok_or_else(|| ir.op_error(op, format_args!("uses a {} of unknown size", self.family.noun)))
    }
}
