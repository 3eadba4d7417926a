//! Whether a call may be inlined, and is worth it.

use super::splice::is_straight;
use crate::analysis::CallGraph;
use crate::ir::{Evidence, Ir, Op, Reason, Trait, Why, limits};
use rustc_hash::{FxHashMap, FxHashSet};

static RECURSIVE: Reason = Reason::new("recursive", "{0} calls {1}, which calls itself");
static CALLS_BACK: Reason = Reason::new("calls-back", "{0} calls {1}, which calls {2} in turn");
static FORBIDDEN: Reason = Reason::new("no-inline", "{0} stays, because {1} is marked no_inline");
static MANY_BLOCKS: Reason =
    Reason::new("needs-blocks", "{0} calls {1}, which needs several blocks, from {2}, which holds only one");
static UNKNOWN_PARENT: Reason =
    Reason::new("unknown-parent", "{0} lies in {1}, which is not known to accept inlined ops");
static UNKNOWN_OP: Reason =
    Reason::new("unknown-op", "{0} calls {1}, which holds {2}, an op that is not known to be safe to inline");
static TOO_LARGE: Reason =
    Reason::new("too-large", "{0} calls {1}, which has {2}% as many ops as the caller, and the threshold is {3}%");
static TOO_DEEP: Reason =
    Reason::new("too-deep", "{0} calls {1}, whose regions would nest past the limit of {2} levels");

/// What a walk of a function's body finds, kept so that it is not walked again for each call.
#[derive(Clone, Copy)]
struct Summary {
    op_count: usize,
    depth: usize,
    unknown_op: Option<Op>,
}

pub struct Legality<'a> {
    /// As it was before the pass, as in MLIR.
    graph: &'a CallGraph,
    threshold: Option<usize>,
    summaries: FxHashMap<Op, Summary>,
    /// The functions that will have several blocks once a call that waits in them is inlined.
    branching_later: FxHashSet<Op>,
}

impl<'a> Legality<'a> {
    pub fn new(graph: &'a CallGraph, threshold: i64) -> Self {
        Self {
            graph,
            threshold: u32::try_from(threshold).ok().map(|percent| percent as usize),
            summaries: FxHashMap::default(),
            branching_later: FxHashSet::default(),
        }
    }

    pub fn check(&mut self, ir: &Ir, call: Op, caller: Op, callee: Op) -> Result<(), Why> {
        if self.graph.calls(callee, callee) || ir.is_ancestor(callee, call) {
            return Err(RECURSIVE.of((call, callee)));
        }
        if self.graph.calls(callee, caller) {
            return Err(CALLS_BACK.of((call, callee, caller)));
        }
        if let Some(marked) = [call, callee].into_iter().find(|&op| ir.has_attr(op, "no_inline")) {
            return Err(FORBIDDEN.of((call, marked)));
        }
        let parent = ir.parent_op(call).unwrap_or(caller);
        if !is_inlinable(ir, parent) {
            return Err(UNKNOWN_PARENT.of((call, parent)).seeing(Evidence::ParentRegionOfOp(call)));
        }
        if self.needs_blocks(ir, callee) && !matches!(ir.name(parent), "func.func" | "scf.execute_region") {
            return Err(MANY_BLOCKS.of((call, callee, parent)).seeing(Evidence::ParentRegionOfOp(call)));
        }
        let body = self.summary(ir, callee);
        if let Some(op) = body.unknown_op {
            return Err(UNKNOWN_OP.of((call, callee, op)));
        }
        if ir.ancestors(call).count() + body.depth >= limits::MAX_NESTING {
            return Err(TOO_DEEP.of((call, callee, limits::MAX_NESTING)));
        }
        let Some(threshold) = self.threshold else { return Ok(()) };
        let percent = body.op_count * 100 / self.summary(ir, caller).op_count.max(1);
        if threshold == 0 || percent > threshold {
            Err(TOO_LARGE.of((call, callee, percent, threshold)))
        } else {
            Ok(())
        }
    }

    fn needs_blocks(&self, ir: &Ir, function: Op) -> bool {
        !is_straight(ir, function) || self.branching_later.contains(&function)
    }

    pub fn note_waiting(&mut self, ir: &Ir, caller: Op, callee: Op) {
        if self.needs_blocks(ir, callee) {
            self.branching_later.insert(caller);
        }
    }

    pub fn has_threshold(&self) -> bool {
        self.threshold.is_some()
    }

    /// The function's body has changed.
    pub fn forget(&mut self, function: Op) {
        self.summaries.remove(&function);
    }

    /// To be told just before. Gives the number of ops that arrive.
    pub fn note_inlining(&mut self, ir: &Ir, call: Op, caller: Op, callee: Op) -> usize {
        if self.branching_later.contains(&callee) {
            self.branching_later.insert(caller);
        }
        let body = self.summary(ir, callee);
        if let Some(summary) = self.summaries.get_mut(&caller) {
            // The call goes, and so does a lone return.
            summary.op_count = summary.op_count + body.op_count - 1 - usize::from(is_straight(ir, callee));
            summary.depth = summary.depth.max(depth_in(ir, caller, call) + body.depth);
        }
        body.op_count
    }

    fn summary(&mut self, ir: &Ir, function: Op) -> Summary {
        *self.summaries.entry(function).or_insert_with(|| {
            let body = ir.walk(function).skip(1);
            let holders = body.clone().filter(|&op| !ir.regions(op).is_empty());
            Summary {
                op_count: body.clone().count(),
                depth: holders.map(|op| 1 + depth_in(ir, function, op)).max().unwrap_or(0),
                unknown_op: body.clone().find(|&op| !is_inlinable(ir, op)),
            }
        })
    }
}

fn is_inlinable(ir: &Ir, op: Op) -> bool {
    ir.def(op).is_some() && !ir.has_trait(op, Trait::SymbolTable)
}

/// How many ops lie between the function and the op.
fn depth_in(ir: &Ir, function: Op, op: Op) -> usize {
    ir.ancestors(op).take_while(|&outer| outer != function).count()
}
