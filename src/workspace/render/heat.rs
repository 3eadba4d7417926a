//! Tints by cost. Each tint is a power of ten, and the last of them is the one that the costliest op reaches.

use crate::cost::{Amount, Priced, Work};
use crate::ir::Op;
use crate::workspace::protocol::COST_TINTS;
use crate::workspace::scene::Side;
use rustc_hash::FxHashSet;

const LEVELS: u32 = 5;

pub struct Heat {
    is_bytes: bool,
    /// The power of ten at which the first tint starts.
    lowest: u32,
    has_unknown: bool,
}

impl Heat {
    /// `None` unless the name is one of `COST_TINTS`.
    pub fn named(side: &Side, name: &str) -> Option<Self> {
        let is_bytes = COST_TINTS.iter().position(|&(known, _)| known == name)? == 1;
        let heat = Self { is_bytes, lowest: 0, has_unknown: false };
        let most = side.cost().listed(&side.ir).map(|it| heat.measure(it, it.own)).fold(Amount::ZERO, Amount::larger);
        Some(Self {
            is_bytes,
            lowest: most.known.max(1).ilog10().saturating_sub(LEVELS - 1),
            has_unknown: most.is_partial,
        })
    }

    /// Over all the op's runs.
    fn measure(&self, priced: &Priced, work: Work) -> Amount {
        if self.is_bytes { work.bytes } else { work.flops }.times(priced.runs)
    }

    /// Of the sum of the ops, each with all that it holds or calls. What is unknown has a tint of its own.
    pub fn of_ops(&self, side: &Side, ops: &[Op]) -> Option<u32> {
        let (ir, estimate) = (&side.ir, side.cost());
        let all: FxHashSet<Op> = ops.iter().copied().collect();
        let outermost = ops.iter().filter(|&&op| !ir.ancestors(op).any(|outer| all.contains(&outer)));
        // The body of a reduction or the like is part of its holder.
        let priced =
            outermost.filter_map(|&op| std::iter::once(op).chain(ir.ancestors(op)).find_map(|op| estimate.get(op)));
        let sum: Amount = priced.filter(|it| it.is_listed(ir)).map(|it| self.measure(it, it.whole)).sum();
        match sum.exact() {
            Some(sum) => Some(sum.checked_ilog10()?.checked_sub(self.lowest)?.min(LEVELS - 1)),
            None => Some(LEVELS),
        }
    }

    pub fn legend(&self) -> Vec<String> {
        let unit = if self.is_bytes { "B" } else { "" };
        let start = |level| Amount::from(10u64.pow(self.lowest + level)).worded(unit);
        let label = |level| format!("from {}", start(level).replace(".00 ", " ").replace(".0 ", " "));
        (0..LEVELS).map(label).chain(self.has_unknown.then(|| "unknown".into())).collect()
    }
}
