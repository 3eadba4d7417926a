//! A rewrite that the greedy driver tries on each op of some names.

use crate::ir::{Op, OpName, PassResult};
use crate::rewrite::Rewriter;
use rustc_hash::FxHashMap;

/// `None` if the pattern does not match. It has applied if one of its rewrites changed something.
pub type Outcome = Option<PassResult>;

/// From this length on, a pattern takes a run of like ops at once, where MLIR's order would be quadratic.
pub const LONG_RUN: usize = 8;

#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    pub name: &'static str,
    /// What it looks for, in words that follow "needs"; empty if it gives its own refusals.
    pub(super) needs: &'static str,
    /// The ops that it starts from; empty for any op.
    roots: &'a [&'a str],
    apply: &'a dyn Fn(&mut Rewriter, Op) -> Outcome,
}

impl<'a> Pattern<'a> {
    pub const fn new(
        name: &'static str,
        roots: &'a [&'a str],
        apply: &'a dyn Fn(&mut Rewriter, Op) -> Outcome,
    ) -> Self {
        Self { name, needs: "", roots, apply }
    }

    pub const fn needing(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }

    pub(super) fn try_on(&self, rw: &mut Rewriter, op: Op) -> Outcome {
        (self.apply)(rw, op)
    }

    /// An op that was read from unknown syntax has not been verified, whatever its name.
    pub fn starts_from(&self, name: OpName) -> bool {
        // Many names are alike in length and dialect, and each run of the driver asks every pattern.
        let is_name = |root: &&str| root.as_bytes().last() == name.as_str().as_bytes().last() && *root == name.as_str();
        self.roots.is_empty() || (name.def().is_some() && self.roots.iter().any(is_name))
    }
}

/// Finds the patterns for an op name when that name first turns up.
pub(super) struct PatternIndex<'a> {
    all: &'a [Pattern<'a>],
    by_name: FxHashMap<OpName, Vec<&'a Pattern<'a>>>,
}

impl<'a> PatternIndex<'a> {
    pub fn new(all: &'a [Pattern<'a>]) -> Self {
        Self { all, by_name: FxHashMap::default() }
    }

    pub fn apply_first(&mut self, rw: &mut Rewriter, op: Op) -> PassResult<bool> {
        let (name, rewrites) = (rw.op_name(op), rw.rewrite_count());
        let matching = || self.all.iter().filter(|pattern| pattern.starts_from(name)).collect();
        for pattern in self.by_name.entry(name).or_insert_with(matching) {
            pattern.try_on(rw, op).transpose()?;
            if rw.rewrite_count() != rewrites {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
