//! Applies folds and patterns until nothing changes, in the order in which MLIR's greedy driver does.

mod constants;
mod dead_code;
mod folding;
mod forwarding;
mod merge_blocks;
mod obstacles;
mod pattern;
mod worklist;

pub use constants::constant_region;
pub use obstacles::refuse_unmatched;
pub use pattern::{LONG_RUN, Outcome, Pattern};

use super::Rewriter;
use crate::ir::{Change, Evidence, Ir, Loop, Op, PassResult, Reason, Region, Trait};
use constants::ConstantPool;
use pattern::PatternIndex;
use worklist::Worklist;

pub static UNUSED: Reason = Reason::new("unused", "nothing uses {0}, and it has no effect");
static UNUSED_LOOP: Reason = UNUSED.cautioning(MAY_NOT_END);
static UNUSED_WITH_EFFECTS: Reason = Reason::new("effects", "nothing uses {0}, but it may have side effects");
static UNTYPED: Reason = Reason::new("unknown-type", "{0} uses {1}, whose type is hidden in unknown syntax");

pub const MAY_NOT_END: &str =
    "MLIR erases a loop without effects even if it may never end; a program that hung there now goes on.";

/// Whether the op is or holds a loop that no counter ends.
pub fn may_not_end(ir: &Ir, op: Op) -> bool {
    !ir.regions(op).is_empty()
        && ir.walk(op).any(|inner| {
            ir.interface::<Loop>(inner).is_some()
                && ir.induction_values(inner).is_empty()
                && ir.trip_count(inner).is_none()
        })
}

/// Far more than an iteration needs.
const STEPS_PER_OP: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegionSimplification {
    Disabled,
    /// Erases unreachable blocks, and values that only feed each other.
    Normal,
    /// Also merges identical blocks and drops arguments that are always the same value.
    Aggressive,
}

#[derive(Clone, Copy)]
pub struct GreedyConfig {
    pub is_top_down: bool,
    pub region_simplification: RegionSimplification,
    pub max_iterations: usize,
    /// Counts the patterns applied in one iteration, but not the folds.
    pub max_rewrites: usize,
    pub folds: bool,
    pub merges_constants: bool,
    /// The patterns take care of types that unknown syntax hides.
    pub takes_untyped_ops: bool,
}

impl GreedyConfig {
    pub const DEFAULT: Self = Self {
        is_top_down: false,
        region_simplification: RegionSimplification::Aggressive,
        max_iterations: 10,
        max_rewrites: usize::MAX,
        folds: true,
        merges_constants: true,
        takes_untyped_ops: false,
    };
}

/// Rewrites all that is inside `root`, and tells whether it settled within the allowed iterations.
pub fn apply_patterns(rw: &mut Rewriter, root: Op, patterns: &[Pattern], config: GreedyConfig) -> PassResult<bool> {
    let mut patterns = PatternIndex::new(patterns);
    rw.watching(|rw| {
        let mut has_settled = true;
        for scope in rw.regions(root).to_vec() {
            let mut driver = Driver { rw, patterns: &mut patterns, config, scope, worklist: Worklist::new(scope) };
            has_settled &= driver.run()?;
        }
        Ok(has_settled)
    })
}

/// Rewrites these ops, the last first, and whatever that affects. Constants and regions stay as they are.
pub fn apply_patterns_to(rw: &mut Rewriter, ops: &[Op], patterns: &[Pattern]) -> PassResult {
    let widen = |scope: Region, &op: &Op| {
        let mut outwards = std::iter::successors(Some(scope), |&region| rw.parent_region(rw.region_op(region)?));
        outwards.find(|&region| rw.ancestor_in_region(region, op).is_some())
    };
    let innermost = ops.first().and_then(|&op| rw.parent_region(op));
    let Some(scope) = innermost.and_then(|region| ops.iter().try_fold(region, widen)) else { return Ok(()) };
    let (mut patterns, mut worklist) = (PatternIndex::new(patterns), Worklist::new(scope));
    ops.iter().for_each(|&op| worklist.push(op));
    rw.watching(|rw| {
        Driver { rw, patterns: &mut patterns, config: GreedyConfig::DEFAULT, scope, worklist }.drain_worklist()
    })
}

struct Driver<'a, 'ir, 'p> {
    rw: &'a mut Rewriter<'ir>,
    patterns: &'a mut PatternIndex<'p>,
    config: GreedyConfig,
    scope: Region,
    worklist: Worklist,
}

impl Driver<'_, '_, '_> {
    fn run(&mut self) -> PassResult<bool> {
        for _ in 0..self.config.max_iterations {
            let branching_regions = self.fill_worklist()?;
            let rewrites = self.rw.rewrite_count();
            dead_code::erase_unreachable_blocks(self.rw, &branching_regions)?;
            self.follow_changes();
            self.drain_worklist()?;
            self.simplify_regions()?;
            self.rw.drain_changes(|_, _| ());
            if self.rw.rewrite_count() == rewrites {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Also merges and hoists the constants on the way. Returns the regions that have several blocks.
    fn fill_worklist(&mut self) -> PassResult<Vec<Region>> {
        let ir = &**self.rw;
        let mut ops = Vec::new();
        if self.config.is_top_down {
            ir.list_region(self.scope, &mut ops);
        } else {
            ops.extend(ir.region_ops(self.scope).flat_map(|op| ir.walk_post_order(op)));
        }
        let branching_regions = dead_code::branching_regions(ir, self.scope, &ops);
        let mut constants = ConstantPool::new(self.scope);
        self.worklist = Worklist::new(self.scope);
        for op in ops {
            if self.config.merges_constants && self.rw.has_trait(op, Trait::ConstantLike) {
                if constants.admit(self.rw, op)? {
                    self.rw.drain_changes(|_, _| ());
                } else {
                    self.follow_changes();
                    continue;
                }
            }
            if self.config.is_top_down {
                self.worklist.push(op)
            } else {
                self.worklist.push_with_ancestors(self.rw, op)
            }
        }
        if self.config.is_top_down {
            self.worklist.reverse();
        }
        Ok(branching_regions)
    }

    fn drain_worklist(&mut self) -> PassResult {
        // Where values may be defined in a cycle, patterns can chase each other round it for ever.
        let last_step = self.rw.rewrite_count() + STEPS_PER_OP * (self.worklist.len() + 100);
        let mut rewrites = 0;
        while rewrites < self.config.max_rewrites
            && self.rw.rewrite_count() < last_step
            && let Some(op) = self.worklist.pop()
        {
            if self.rw.is_erased(op) {
                continue;
            }
            if self.erase_if_dead(op)? {
                self.follow_changes();
                continue;
            }
            let untyped = self.rw.untyped_operand(op);
            if let (Some(untyped), false) = (untyped, self.config.takes_untyped_ops) {
                self.rw.refuse(UNTYPED.of((op, untyped)).not_knowing_source(self.rw, untyped));
            } else if self.config.folds && untyped.is_none() && folding::fold(self.rw, op)? {
                self.follow_changes();
            } else if self.patterns.apply_first(self.rw, op)? {
                self.follow_changes();
                rewrites += 1;
            }
        }
        Ok(())
    }

    fn erase_if_dead(&mut self, op: Op) -> PassResult<bool> {
        let rw = &mut *self.rw;
        if rw.has_used_results(op) {
            return Ok(false);
        }
        let result = rw.results(op).next();
        if rw.would_be_trivially_dead(op) {
            let reason = if may_not_end(rw, op) { &UNUSED_LOOP } else { &UNUSED };
            let why = result.into_iter().map(Evidence::Uses).fold(reason.of(op), |why, seen| why.seeing(seen));
            return rw.rewrite(why, |edit| edit.erase(op)).map(|()| true);
        }
        if let Some(result) = result
            && rw.is_recording()
        {
            let why = UNUSED_WITH_EFFECTS.of(op).seeing(Evidence::Uses(result));
            rw.refuse(why.not_knowing(rw, rw.first_observable(op).unwrap_or(op)));
        }
        Ok(false)
    }

    fn follow_changes(&mut self) {
        let worklist = &mut self.worklist;
        self.rw.drain_changes(|ir, change| match change {
            Change::PlaceOp { op, to: Some(_), .. }
            | Change::Operands { op, .. }
            | Change::Successors { op, .. }
            | Change::Attrs { op, .. } => worklist.push_with_ancestors(ir, op),
            Change::Retarget { operand, .. } => worklist.push_with_ancestors(ir, ir.owner(operand)),
            Change::Retype { value, .. } => {
                ir.defining_op(value).into_iter().for_each(|op| worklist.push_with_ancestors(ir, op))
            }
            Change::Erase(op) => worklist.push_producers(ir, op),
            // A producer that went in the same rewrite can no longer bring back the ops around it.
            Change::PlaceOp { op, from: Some((block, _)), to: None }
                if ir
                    .operands(op)
                    .filter_map(|operand| ir.defining_op(operand))
                    .any(|producer| ir.is_erased(producer)) =>
            {
                ir.block_op(block).into_iter().for_each(|outer| worklist.push_around(ir, outer))
            }
            _ => {}
        });
    }

    fn simplify_regions(&mut self) -> PassResult {
        let (rw, level) = (&mut *self.rw, self.config.region_simplification);
        if level == RegionSimplification::Disabled {
            return Ok(());
        }
        let mut ops = Vec::new();
        rw.list_region(self.scope, &mut ops);
        let regions = dead_code::branching_regions(rw, self.scope, &ops);
        dead_code::erase_unreachable_blocks(rw, &regions)?;
        dead_code::erase_dead_values(rw, &ops, &regions)?;
        if level == RegionSimplification::Aggressive {
            for region in regions {
                if rw.region_op(region).is_some_and(|op| !rw.is_erased(op)) {
                    merge_blocks::merge_identical_blocks(rw, region)?;
                    merge_blocks::drop_redundant_arguments(rw, region)?;
                }
            }
        }
        Ok(())
    }
}
