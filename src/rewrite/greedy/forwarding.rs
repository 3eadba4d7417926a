//! What a branch passes to one argument of one successor, without a walk of all its successors each time.

use crate::ir::{Ir, Op, Value};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Past this many, a look at one successor of a branch costs too much to be repeated for each.
pub const FEW_SUCCESSORS: usize = 8;

/// Good until the number of a branch's operands changes.
#[derive(Default)]
pub struct Forwarding {
    wide_branches: FxHashMap<Op, Option<Vec<Range<usize>>>>,
}

impl Forwarding {
    pub fn passed(&mut self, ir: &Ir, branch: Op, successor: usize, argument: usize) -> Option<Value> {
        let mut operands = if ir.successor_count(branch) > FEW_SUCCESSORS {
            let ranges = self.wide_branches.entry(branch).or_insert_with(|| ir.forwarded_ranges(branch));
            ranges.as_ref()?.get(successor)?.clone()
        } else {
            ir.successor_operands(branch, successor)?
        };
        operands.nth(argument).map(|index| ir.operand(branch, index))
    }
}
