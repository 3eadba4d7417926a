//! Says which ops of one module each op of the next came from, and composes that over the steps of a log.
//!
//! The structural diff tells which ops survive. `structure` explains the others from those, and `locations` overrules
//! it wherever both modules say where an op came from. `merges` then finds a home for the ops that left no heir.
//! An op that the text leaves implicit has no lineage of its own: the op that implies it stands for it.

#[cfg(not(target_arch = "wasm32"))]
mod compose;
mod gaps;
mod inlining;
mod likeness;
mod locations;
mod merges;
mod structure;
#[cfg(test)]
mod tests;

#[cfg(not(target_arch = "wasm32"))]
pub use compose::{Ancestry, follow};

use crate::diff::Diff;
use crate::ir::{Ir, Op};
use std::ops::{Index, IndexMut};

/// What an answer rests on, the surest first. A chain of answers is as sure as its weakest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    #[default]
    Locations,
    Structure,
}

impl Basis {
    pub fn word(self) -> &'static str {
        match self {
            Self::Locations => "locations",
            Self::Structure => "structure",
        }
    }
}

/// A table with an entry for each op of one module.
pub struct PerOp<T>(Vec<T>);

impl<T: Clone + Default> PerOp<T> {
    pub fn new(ir: &Ir) -> Self {
        Self(vec![T::default(); ir.op_count() + 1])
    }
}

impl<T> Index<Op> for PerOp<T> {
    type Output = T;

    fn index(&self, op: Op) -> &T {
        &self.0[op.number() as usize]
    }
}

impl<T> IndexMut<Op> for PerOp<T> {
    fn index_mut(&mut self, op: Op) -> &mut T {
        &mut self.0[op.number() as usize]
    }
}

/// Where one op came from. Both lists are of ops in the older module.
#[derive(Clone, Default)]
pub struct Parentage {
    /// Empty if nothing tells.
    pub origins: Vec<Op>,
    /// The ops that were fused into it, or dropped as its duplicates. Only structure tells those.
    pub absorbed: Vec<Op>,
    pub basis: Basis,
}

/// The ops of a module in the order of its text.
struct Order<'a> {
    ir: &'a Ir,
    ops: Vec<Op>,
    rank: PerOp<usize>,
}

impl<'a> Order<'a> {
    fn new(ir: &'a Ir) -> Self {
        let (ops, mut rank): (Vec<Op>, _) = (ir.walk(ir.root()).collect(), PerOp::new(ir));
        ops.iter().enumerate().for_each(|(index, &op)| rank[op] = index);
        Self { ir, ops, rank }
    }
}

/// The op itself, or the one whose syntax implies it.
fn written(ir: &Ir, op: Op) -> Op {
    std::iter::once(op).chain(ir.ancestors(op)).find(|&op| ir.offset(op).is_some()).unwrap_or(op)
}

/// The parentage of each op of `after`. `diff` must be that of the two modules.
pub fn parentage(before: &Ir, after: &Ir, diff: &Diff) -> PerOp<Parentage> {
    let (old, new) = (Order::new(before), Order::new(after));
    let mut found = structure::infer(&old, &new, diff);
    merges::credit_consumers(&old, &new, diff, &mut found);
    locations::overrule(&old, &new, diff, &mut found);
    for &op in &new.ops {
        let origins = &mut found[op].origins;
        origins.iter_mut().for_each(|origin| *origin = written(before, *origin));
        origins.sort_unstable_by_key(|&origin| old.rank[origin]);
        origins.dedup();
        if after.offset(op).is_none() {
            origins.clear();
        }
    }
    merges::absorb_heirless(&old, &new, diff, &mut found);
    found
}
