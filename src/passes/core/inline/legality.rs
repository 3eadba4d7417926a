//! Whether a call may be inlined, and is worth it.

use super::splice::{is_return, is_straight};
use crate::analysis::{CallGraph, call_operands};
use crate::dialects::inlining;
use crate::ir::{CallSite, Callable, Evidence, InlineRule, Inlining, Ir, Op, Reason, Trait, Why, limits};
use crate::passes::core::branches::lies_in_single_block;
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
static NOT_INLINED_KIND: Reason =
    Reason::new("call-not-inlinable", "{0} is a kind of call that opscope has no rule to inline");
static TERMINATOR: Reason = Reason::new("terminator-call", "{0} ends its block, and such a call is not inlined");
static OTHER_TYPES: Reason =
    Reason::new("signature-differs", "{0} does not pass and take exactly the types that {1} declares");
static NO_JUMP: Reason =
    Reason::new("no-jump", "{0} calls {1}, which has several blocks, and opscope knows no branch to stand for {2}");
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
    /// Some op in it may be inlined only at some sites.
    is_choosy: bool,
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

    /// All that keeps the call from being inlined.
    pub fn obstacles(&mut self, ir: &Ir, call: Op, caller: Op, callee: Op) -> Vec<Why> {
        let (site, parent) = (CallSite { call, callee }, ir.parent_op(call).unwrap_or(caller));
        let unwelcome = || UNKNOWN_PARENT.of((call, parent)).seeing(Evidence::ParentRegionOfOp(call));
        let checks = [
            self.check_recursion(ir, site, caller),
            check_marks(ir, site),
            ask(ir, call, site, |rules| rules.calls, || NOT_INLINED_KIND.of(call)),
            check_types(ir, site),
            ask(ir, parent, site, |rules| rules.regions, unwelcome),
            self.check_blocks(ir, site, parent),
            self.check_body(ir, site),
            self.check_size(ir, site, caller),
        ];
        checks.into_iter().filter_map(Result::err).collect()
    }

    fn check_recursion(&self, ir: &Ir, CallSite { call, callee }: CallSite, caller: Op) -> Result<(), Why> {
        if self.graph.calls(callee, callee) || ir.is_ancestor(callee, call) {
            return Err(RECURSIVE.of((call, callee)));
        }
        if self.graph.calls(callee, caller) { Err(CALLS_BACK.of((call, callee, caller))) } else { Ok(()) }
    }

    fn check_blocks(&self, ir: &Ir, CallSite { call, callee }: CallSite, parent: Op) -> Result<(), Why> {
        if !self.needs_blocks(ir, callee) || ir.def(parent).is_none() {
            return Ok(());
        }
        if ir.has_trait(parent, Trait::Unmodelled) || lies_in_single_block(ir, call) {
            return Err(MANY_BLOCKS.of((call, callee, parent)).seeing(Evidence::ParentRegionOfOp(call)));
        }
        let mut exits = ir.blocks(ir.region(callee, 0)).filter_map(|block| ir.last_op(block));
        let lacks_jump = |exit| inlining(ir, exit).is_some_and(|rules| rules.jump.is_empty());
        let exit = exits.find(|&exit| is_return(ir, exit) && lacks_jump(exit));
        exit.map_or(Ok(()), |exit| Err(NO_JUMP.of((call, callee, exit))))
    }

    fn check_body(&mut self, ir: &Ir, site @ CallSite { call, callee }: CallSite) -> Result<(), Why> {
        let body = self.summary(ir, callee);
        if let Some(op) = body.unknown_op {
            return Err(UNKNOWN_OP.of((call, callee, op)).not_knowing(ir, op));
        }
        if body.is_choosy {
            for op in ir.walk(callee).skip(1) {
                ask(ir, op, site, |rules| rules.ops, || UNKNOWN_OP.of((call, callee, op)))?;
            }
        }
        Ok(())
    }

    fn check_size(&mut self, ir: &Ir, CallSite { call, callee }: CallSite, caller: Op) -> Result<(), Why> {
        let body = self.summary(ir, callee);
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
            summary.is_choosy |= body.is_choosy;
            summary.depth = summary.depth.max(depth_in(ir, caller, call) + body.depth);
        }
        body.op_count
    }

    fn summary(&mut self, ir: &Ir, function: Op) -> Summary {
        *self.summaries.entry(function).or_insert_with(|| {
            let body = ir.walk(function).skip(1);
            let holders = body.clone().filter(|&op| !ir.regions(op).is_empty());
            let rule = |op| inlining(ir, op).map_or(InlineRule::Never, |rules| rules.ops);
            Summary {
                op_count: body.clone().count(),
                depth: holders.map(|op| 1 + depth_in(ir, function, op)).max().unwrap_or(0),
                unknown_op: body.clone().find(|&op| matches!(rule(op), InlineRule::Never)),
                is_choosy: body.clone().any(|op| matches!(rule(op), InlineRule::If(_))),
            }
        })
    }
}

/// Applies one of the op's rules.
fn ask(ir: &Ir, op: Op, site: CallSite, pick: fn(&Inlining) -> InlineRule, never: impl Fn() -> Why) -> Result<(), Why> {
    match inlining(ir, op).map_or(InlineRule::Never, pick) {
        InlineRule::Never => Err(never().not_knowing(ir, op)),
        InlineRule::Always => Ok(()),
        InlineRule::If(check) => check(ir, op, site),
    }
}

fn check_marks(ir: &Ir, CallSite { call, callee }: CallSite) -> Result<(), Why> {
    if let Some(marked) = [call, callee].into_iter().find(|&op| ir.has_attr(op, "no_inline")) {
        return Err(FORBIDDEN.of((call, marked)));
    }
    if ir.has_trait(call, Trait::Terminator) { Err(TERMINATOR.of(call)) } else { Ok(()) }
}

fn check_types(ir: &Ir, CallSite { call, callee }: CallSite) -> Result<(), Why> {
    let parameters = ir.body(callee).map_or(&[][..], |body| ir.arguments(body));
    let takes_arguments = call_operands(ir, call).map(|it| ir.ty(it)).eq(parameters.iter().map(|&it| ir.ty(it)));
    let gives_results = match ir.interface::<Callable>(callee).and_then(|callable| (callable.signature)(ir, callee)) {
        Some((_, results)) => ir.result_types(call).eq(results),
        None => {
            let exits = ir.blocks(ir.region(callee, 0)).filter_map(|block| ir.last_op(block));
            exits.filter(|&exit| is_return(ir, exit)).all(|exit| ir.operand_types(exit).eq(ir.result_types(call)))
        }
    };
    // The verifier has matched all types that it can see.
    let is_checked = ir.untyped_operand(call).is_none();
    if (takes_arguments || (!is_checked && call_operands(ir, call).len() == parameters.len())) && gives_results {
        Ok(())
    } else {
        Err(OTHER_TYPES.of((call, callee)))
    }
}

/// How many ops lie between the function and the op.
fn depth_in(ir: &Ir, function: Op, op: Op) -> usize {
    ir.ancestors(op).take_while(|&outer| outer != function).count()
}
