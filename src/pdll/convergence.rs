//! Stops patterns that never converge, early enough that each of their rewrites can still be looked at.
//!
//! Each rewrite remembers the one that made its root. If one of those ancestors was of the same pattern with the same
//! bindings, it built just what this one would, and so all that led from there to here happens again. Patterns that
//! grow the IR never repeat their bindings, and are stopped once the line of ancestors is much longer than the module.

use super::matcher::Bindings;
use super::pattern::{Pattern, Term};
use crate::ir::{Ir, Op, PassResult};
use rustc_hash::FxHashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// How many ancestors are compared.
const LONGEST_CYCLE: usize = 32;
const SPARE_DEPTH: usize = 64;

#[derive(Clone, Copy)]
pub struct Rewrite {
    parent: Option<usize>,
    depth: usize,
    pattern: &'static str,
    digest: u64,
}

pub struct Ancestry {
    rewrites: Vec<Rewrite>,
    makers: FxHashMap<Op, usize>,
    max_depth: usize,
}

impl Ancestry {
    /// `size` counts the ops and the patterns.
    pub fn new(size: usize) -> Self {
        Self { rewrites: Vec::new(), makers: FxHashMap::default(), max_depth: SPARE_DEPTH + 2 * size }
    }

    /// Fails if the rewrite would go round in a circle.
    pub fn admit(&self, ir: &Ir, root: Op, pattern: &Pattern, bindings: &Bindings) -> PassResult<Rewrite> {
        let (parent, digest) = (self.makers.get(&root).copied(), digest(pattern, bindings));
        let at = |index: Option<usize>| Some(&self.rewrites[index?]);
        let ancestors = std::iter::successors(at(parent), |rewrite| at(rewrite.parent)).take(LONGEST_CYCLE);
        let is_same = |earlier: &Rewrite| earlier.pattern == pattern.name && earlier.digest == digest;
        if let Some(distance) = ancestors.clone().position(is_same) {
            let mut names: Vec<_> = ancestors.take(distance + 1).map(|rewrite| rewrite.pattern).collect();
            names.reverse();
            let cycle = names.join(", then ");
            return Err(ir.error(
                root,
                format_args!(
                    "the patterns never converge: after {cycle}, the first of them matches just as it did before"
                ),
            ));
        }
        let depth = at(parent).map_or(1, |parent| parent.depth + 1);
        if depth > self.max_depth {
            let (name, count) = (pattern.name, self.max_depth);
            return Err(ir.error(
                root,
                format_args!(
                    "the patterns do not converge: {name} still matches after {count} rewrites, \
                     each of an op that the one before made"
                ),
            ));
        }
        Ok(Rewrite { parent, depth, pattern: pattern.name, digest })
    }

    pub fn note(&mut self, rewrite: Rewrite, root: Op, made: &[Op]) {
        self.makers.extend(made.iter().chain([&root]).map(|&op| (op, self.rewrites.len())));
        self.rewrites.push(rewrite);
    }
}

/// Of all but the root itself, which is another op each time.
fn digest(pattern: &Pattern, bindings: &Bindings) -> u64 {
    let (mut hasher, root) = (DefaultHasher::new(), pattern.root.node);
    for (index, (node, bound)) in pattern.nodes.iter().zip(&bindings.0).enumerate() {
        if index != root && !matches!(node.term, Term::Results(op, _) if op.node == root) {
            bound.hash(&mut hasher);
        }
    }
    hasher.finish()
}
