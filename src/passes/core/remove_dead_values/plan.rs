//! Decides what goes, on the module as it came in.

use super::removal::{Handover, Removal};
use crate::analysis::{
    Liveness, Need, Propagation, SymbolUses, call_operands, callee_reference, has_region_flow, is_plain_return,
    region_edges,
};
use crate::ir::{Block, Branch, Call, Evidence, Ir, Op, Reason, Trait, Value, Why};
use crate::passes::core::obstacles::check_effect_free;
use crate::rewrite::Rewriter;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;

static KEPT: Reason = Reason::new("needed-by-op", "{0} is needed by {1}, which {2}");
static FEEDS: Reason = Reason::new("feeds-live-value", "{0} goes into {1}, which is live");
static PUBLIC: Reason = Reason::new("public-signature", "{0} is public, so its arguments and results stay");
static OPAQUE: Reason = Reason::new("fixed-signature", "{0} has {1}, so its signature stays").routine();
static NOT_ONLY_CALLED: Reason =
    Reason::new("not-only-called", "{0} is referred to by {1}, which is no plain call, so its signature stays");
static UNKNOWN_EXIT: Reason = Reason::new(
    "unknown-exit",
    "{0} ends in {1}, which is not known to return its operands as they are, so its signature stays",
);
static PASSED_LIVE: Reason =
    Reason::new("passed-live-value", "{0} is dead, but {1} passes it {2}, which is live for another reason");

/// The operands that each known branch passes to each of its successors.
type Ranges = FxHashMap<Op, Vec<Range<usize>>>;

#[derive(Default)]
pub struct Plan {
    pub handovers: Vec<Handover>,
    pub removals: Vec<Removal>,
    pub refusals: Vec<Why>,
}

struct Planner<'a> {
    ir: &'a Ir,
    liveness: &'a Liveness,
    uses: SymbolUses,
    is_explaining: bool,
    plan: Plan,
}

pub fn plan(rw: &Rewriter, root: Op, propagation: &Propagation, liveness: &Liveness) -> Plan {
    let uses = SymbolUses::new(rw, root);
    let mut planner = Planner { ir: rw, liveness, uses, is_explaining: rw.is_recording(), plan: Plan::default() };
    let mut next = rw.children(root).next();
    planner.plan_blocks(root);
    while let Some(op) = next {
        let can_run = rw.parent_block(op).is_some_and(|block| propagation.is_executable(block));
        let stays = planner.plan_op(op, can_run);
        if stays {
            planner.plan_blocks(op);
        }
        next = rw.children(op).next().filter(|_| stays).or_else(|| rw.next_skipping(op, root));
    }
    planner.plan
}

impl Planner<'_> {
    fn is_dead(&self, value: Value) -> bool {
        !self.liveness.is_live(value)
    }

    /// Tells whether the op stays.
    fn plan_op(&mut self, op: Op, can_run: bool) -> bool {
        let ir = self.ir;
        let dead_operand = || ir.unforwarded_operands(op).find(|&operand| self.is_dead(operand));
        let is_idle = || ir.results(op).all(|result| self.is_dead(result)) && ir.is_effect_free(op);
        let removal = if ir.has_trait(op, Trait::FunctionLike) {
            self.plan_function(op);
            return true;
        } else if has_region_flow(ir, op) {
            // Liveness keeps the bounds of a loop that only reads for its results alone, so without those it must go.
            let is_needless = ir.results(op).all(|result| self.is_dead(result)) && ir.would_be_trivially_dead(op);
            is_needless.then_some(Removal::Op { op, can_run, dead_operand: None })
        } else if ir.interface::<Branch>(op).is_some() {
            dead_operand().map(|_| Removal::Branch(op))
        } else if ir.has_trait(op, Trait::Terminator)
            || ir.interface::<Call>(op).is_some()
            || ir.inferred_syntax(op).is_some()
        {
            None
        } else {
            // An unknown op at the end of a block may be its terminator.
            let dead_operand = dead_operand().filter(|_| ir.def(op).is_some() || ir.next_op(op).is_some());
            (dead_operand.is_some() || is_idle()).then_some(Removal::Op {
                op,
                can_run,
                dead_operand: dead_operand.filter(|_| !is_idle()),
            })
        };
        if let Some(removal) = removal {
            self.plan.removals.push(removal);
            return false;
        }
        if has_region_flow(ir, op) {
            self.plan_handovers(op);
        }
        if self.is_explaining && !ir.has_trait(op, Trait::Terminator) && !ir.has_trait(op, Trait::Symbol) {
            let why =
                ir.results(op).find_map(|result| self.why_live(result)).or_else(|| check_effect_free(ir, op).err());
            self.plan.refusals.extend(why);
        }
        true
    }

    fn why_live(&self, value: Value) -> Option<Why> {
        let ir = self.ir;
        let why = match self.liveness.need(value)? {
            Need::Feeds(live) => FEEDS.of((value, live)),
            Need::Kept(op) if ir.has_trait(op, Trait::ReturnLike) => {
                KEPT.of((value, op, "hands it to code that cannot be seen"))
            }
            Need::Kept(op) if ir.has_trait(op, Trait::Terminator) => KEPT.of((value, op, "steers control")),
            Need::Kept(op) => KEPT.of((value, op, "may have effects")).not_knowing(ir, op),
        };
        Some(why.seeing(Evidence::Users(value)))
    }

    /// The operands that a structured op or its terminators hand only to dead values.
    fn plan_handovers(&mut self, op: Op) {
        let ir = self.ir;
        let mut handed = IndexMap::<Op, Vec<Option<bool>>, FxBuildHasher>::default();
        for edge in region_edges(ir, op) {
            let is_needed = handed.entry(edge.from).or_insert_with(|| vec![None; ir.operand_count(edge.from)]);
            for (index, (operand, input)) in edge.operands.clone().zip(edge.pairs(ir)) {
                *is_needed[index].get_or_insert(false) |= !self.is_dead(operand) && !self.is_dead(input);
            }
        }
        for (from, is_needed) in handed {
            let operands: Vec<usize> = (0..is_needed.len()).filter(|&index| is_needed[index] == Some(false)).collect();
            if !operands.is_empty() {
                self.plan.handovers.push(Handover { from, operands });
            }
        }
    }

    fn plan_blocks(&mut self, op: Op) {
        let ir = self.ir;
        for &region in ir.regions(op).iter().filter(|&&region| ir.only_block(region).is_none()) {
            let branches = ir.blocks(region).filter_map(|block| ir.last_op(block));
            let ranges: Ranges = branches.filter_map(|branch| Some((branch, ir.forwarded_ranges(branch)?))).collect();
            // The targets of switches go in one rewrite, or a switch would be rebuilt once for each case.
            let mut switched = Vec::new();
            for block in ir.blocks(region) {
                match self.dead_arguments(block, &ranges) {
                    Some(marks) if ir.incoming_edges(block).any(|(branch, _)| ir.successor_count(branch) > 2) => {
                        switched.push((block, marks))
                    }
                    Some(marks) => self.plan.removals.push(Removal::BlockArguments(vec![(block, marks)])),
                    None => {}
                }
            }
            self.plan.removals.extend((!switched.is_empty()).then_some(Removal::BlockArguments(switched)));
        }
    }

    /// As in MLIR, a dead argument stays if all that is passed to it is live.
    fn dead_arguments(&mut self, block: Block, ranges: &Ranges) -> Option<Vec<bool>> {
        let ir = self.ir;
        let edges = ir
            .incoming_edges(block)
            .map(|(branch, successor)| Some((branch, ranges.get(&branch)?.get(successor)?.start)));
        let edges = edges.collect::<Option<Vec<_>>>().filter(|edges| !edges.is_empty())?;
        let mut is_erased = Vec::new();
        for (index, &argument) in ir.arguments(block).iter().enumerate() {
            let passed = |&(branch, first): &(Op, usize)| ir.operand(branch, first + index);
            let gets_dead_value = edges.iter().any(|edge| self.is_dead(passed(edge)));
            is_erased.push(self.is_dead(argument) && gets_dead_value);
            if self.is_explaining && self.is_dead(argument) && !gets_dead_value {
                self.plan.refusals.push(PASSED_LIVE.of((argument, edges[0].0, passed(&edges[0]))));
            }
        }
        is_erased.contains(&true).then_some(is_erased)
    }

    fn plan_function(&mut self, function: Op) {
        let ir = self.ir;
        let (Some(body), Some((inputs, results))) = (ir.body(function), ir.signature(function)) else {
            return self.plan.refusals.push(OPAQUE.of((
                function,
                if ir.body(function).is_none() { "no body" } else { "a type that opscope cannot edit" },
            )));
        };
        if inputs.len() != ir.arguments(body).len() {
            return self.plan.refusals.push(OPAQUE.of((function, "more arguments than its type lists")));
        }
        let calls = self.uses.users(function);
        let is_plain_call = |op: Op| {
            callee_reference(ir, op).and_then(|name| name.as_symbol()) == ir.symbol_name(function)
                && ir.dialect(op) == ir.dialect(function)
                && !ir.has_trait(op, Trait::AttrSizedOperands)
                && call_operands(ir, op).len() == ir.operand_count(op)
                && (ir.operand_count(op), ir.result_count(op)) == (ir.arguments(body).len(), results.len())
        };
        if ir.visibility(function) == "public" {
            return self.plan.refusals.push(PUBLIC.of(function));
        }
        if let Some(&user) = calls.iter().find(|&&user| !is_plain_call(user)) {
            return self.plan.refusals.push(NOT_ONLY_CALLED.of((function, user)).not_knowing(ir, user));
        }
        let may_return = |exit| ir.successor_count(exit) == 0 && (ir.def(exit).is_none() || ir.operand_count(exit) > 0);
        let mut exits = ir.blocks(ir.region(function, 0)).filter_map(|block| ir.last_op(block));
        if let Some(exit) = exits.find(|&exit| !results.is_empty() && may_return(exit) && !is_plain_return(ir, exit)) {
            return self.plan.refusals.push(UNKNOWN_EXIT.of((function, exit)).not_knowing(ir, exit));
        }
        let arguments: Vec<bool> = ir.arguments(body).iter().map(|&argument| self.is_dead(argument)).collect();
        let results: Vec<bool> =
            (0..results.len()).map(|index| calls.iter().all(|&call| self.is_dead(ir.result(call, index)))).collect();
        if self.is_explaining {
            let reasons: Vec<Why> = ir.arguments(body).iter().filter_map(|&argument| self.why_live(argument)).collect();
            self.plan.refusals.extend(reasons);
        }
        if results.contains(&true) {
            self.plan.removals.push(Removal::Results(function, results, calls.to_vec()));
        }
        if arguments.contains(&true) {
            self.plan.removals.push(Removal::Arguments(function, arguments, calls.to_vec()));
        }
    }
}
