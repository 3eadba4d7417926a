//! Merges an op into an earlier one that computes the same, and drops unused ops on the way.
//!
//! Every decision is made on the module as it came in, as in MLIR, where erasing waits for the end of the pass.

mod equivalence;
mod known;

use super::obstacles::{blame_effects, deed};
use crate::analysis::{Dominance, DominatorTree};
use crate::ir::{Block, EffectKind, Evidence, Ir, Op, PassResult, Reason, Region, Trait, Use, Why};
use crate::rewrite::{MAY_NOT_END, Options, Pass, Rewriter, may_not_end};
use equivalence::Leaders;
use known::{Known, Twin};

pub static PASS: Pass = Pass::new("cse", "Merges ops that compute the same value, and drops unused ones.", run)
    .local()
    .looking_at("ops that are neither terminators nor symbols", is_candidate);

static MERGED: Reason = Reason::new("merged", "{0} computes the same as {1}, which dominates it");
static MERGED_READ: Reason = Reason::new("merged-read", "{0} reads the same as {1}, and nothing between them writes");
static UNUSED: Reason = Reason::new("unused", "{0} has no uses, and no effect that could be seen");
static UNUSED_LOOP: Reason = UNUSED.cautioning(MAY_NOT_END);
static FIRST: Reason =
    Reason::new("first-of-its-kind", "no op before {0} that it could be merged with computes the same").routine();
static NOT_DOMINATED: Reason = Reason::new("not-dominated", "{0} computes the same as {1}, which does not dominate it");
static OTHER_BLOCK: Reason =
    Reason::new("read-in-other-block", "{0} reads the same as {1}, but reads merge only within a block");
static OVERWRITTEN: Reason =
    Reason::new("write-between", "{0} comes after {1}, which {2}, so it may not read what {3} read");
static MANY_BLOCKS: Reason =
    Reason::new("many-blocks", "{0} has a region of several blocks, and those are not compared");
static UNREACHABLE: Reason = Reason::new("unreachable", "{0} lies in {1}, which no branch reaches");

enum Decision {
    Erase(Op),
    Merge(Op, Op),
    /// In a graph region, the uses held by ops that came earlier stay.
    Redirect(Op, Op, Box<[Use]>),
    Refuse(Box<Why>),
}

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    let mut planner =
        Planner { ir: rw, is_explaining: rw.is_recording(), leaders: Leaders::default(), decisions: Vec::new() };
    planner.plan_regions(root, &mut Known::default());
    for decision in planner.decisions {
        match decision {
            Decision::Erase(op) => {
                let reason = if may_not_end(rw, op) { &UNUSED_LOOP } else { &UNUSED };
                let why = rw.results(op).map(Evidence::Uses).fold(reason.of(op), Why::seeing);
                rw.rewrite(why, |edit| edit.erase(op))?;
            }
            Decision::Merge(op, twin) => rw.rewrite(merged(rw, op, twin), |edit| edit.replace_op_with(op, twin))?,
            Decision::Redirect(op, twin, uses) => rw.rewrite(merged(rw, op, twin), |edit| {
                for operand in uses {
                    edit.set_use(operand, edit.result(twin, edit.value_index(edit.used_value(operand))));
                }
            })?,
            Decision::Refuse(why) => rw.refuse(*why),
        }
    }
    Ok(())
}

fn is_candidate(ir: &Ir, op: Op) -> bool {
    op != ir.root() && !ir.has_trait(op, Trait::Terminator) && !ir.has_trait(op, Trait::Symbol)
}

fn merged(ir: &Ir, op: Op, twin: Op) -> Why {
    let reason = if ir.is_effect_free(op) { &MERGED } else { &MERGED_READ };
    ir.results(twin).map(Evidence::Uses).fold(reason.of((op, twin)), Why::seeing)
}

struct Planner<'a> {
    ir: &'a Ir,
    is_explaining: bool,
    leaders: Leaders,
    decisions: Vec<Decision>,
}

impl Planner<'_> {
    fn plan_regions(&mut self, op: Op, known: &mut Known) {
        let ir = self.ir;
        for &region in ir.regions(op) {
            let depth = known.depth();
            match ir.only_block(region) {
                Some(block) => self.plan_block(block, Dominance::is_ordered(ir, region), known),
                None => self.plan_blocks(region, known),
            }
            known.close_scopes(depth);
        }
    }

    fn plan_blocks(&mut self, region: Region, known: &mut Known) {
        let (ir, outer_depth) = (self.ir, known.depth());
        let tree = DominatorTree::new(ir, region);
        for (block, depth) in tree.preorder() {
            known.close_scopes(outer_depth + depth as usize);
            self.plan_block(block, true, known);
        }
        if self.is_explaining {
            for block in ir.blocks(region).filter(|&block| !tree.is_reachable(block)) {
                let candidates = ir.ops(block).flat_map(|op| ir.walk(op)).filter(|&op| is_candidate(ir, op));
                candidates.for_each(|op| self.refuse(|| UNREACHABLE.of((op, block))));
            }
        }
    }

    fn plan_block(&mut self, block: Block, is_ordered: bool, known: &mut Known) {
        let ir = self.ir;
        known.open_scope();
        let mut last_writer = None;
        for op in ir.ops(block) {
            if !ir.regions(op).is_empty() {
                if ir.might_have_trait(op, Trait::IsolatedFromAbove) {
                    self.plan_regions(op, &mut Known::default());
                } else {
                    self.plan_regions(op, known);
                }
            }
            if !is_candidate(ir, op) {
                continue;
            }
            let effect_source = ir.first_with_effects(op);
            let obstacle = if effect_source.is_some() && only_reads(ir, op) { None } else { effect_source };
            let has_many_blocks = ir.regions(op).iter().any(|&region| ir.blocks(region).nth(1).is_some());
            if ir.is_trivially_dead(op) {
                self.decisions.push(Decision::Erase(op));
            } else if obstacle.is_some() || has_many_blocks {
                if has_many_blocks {
                    self.refuse(|| MANY_BLOCKS.of(op));
                }
                obstacle.into_iter().for_each(|source| self.refuse(|| blame_effects(ir, op, source)));
            } else {
                match self.find_twin(op, effect_source.is_some(), last_writer, known) {
                    Some(twin) if is_ordered => self.merge(op, twin),
                    Some(twin) => self.merge_in_graph(op, twin, known),
                    None => {}
                }
            }
            if effect_source.is_some() && may_write(ir, op) {
                last_writer = Some(op);
            }
        }
    }

    /// Failing that, the op becomes known itself.
    fn find_twin(&mut self, op: Op, is_read: bool, last_writer: Option<Op>, known: &mut Known) -> Option<Op> {
        let ir = self.ir;
        let hash = self.leaders.hash(ir, op);
        let found = known.find(hash, |other| self.leaders.are_equivalent(ir, op, other));
        match found.twin {
            Twin::InScope(twin) if !is_read => return Some(twin),
            Twin::InScope(twin) if ir.parent_block(twin) != ir.parent_block(op) => {
                self.refuse(|| OTHER_BLOCK.of((op, twin)).seeing(Evidence::ParentRegionOfOp(twin)));
            }
            Twin::InScope(twin) => match last_writer.filter(|&writer| ir.is_before(twin, writer)) {
                Some(writer) => self.refuse(|| {
                    OVERWRITTEN
                        .of((op, writer, deed(ir, writer).unwrap_or("may write to memory"), twin))
                        .not_knowing(ir, writer)
                }),
                None => return Some(twin),
            },
            Twin::OutOfScope(twin) => {
                self.refuse(|| NOT_DOMINATED.of((op, twin)).seeing(Evidence::ParentRegionOfOp(twin)))
            }
            Twin::None => self.refuse(|| FIRST.of(op)),
        }
        known.add(hash, op, found);
        None
    }

    fn merge(&mut self, op: Op, twin: Op) {
        self.leaders.merge(self.ir, op, twin);
        self.decisions.push(Decision::Merge(op, twin));
    }

    /// A known op is filed under its operands, so those must not change.
    fn merge_in_graph(&mut self, op: Op, twin: Op, known: &mut Known) {
        let ir = self.ir;
        let mut is_known = |user: Op| {
            let found = known.find(self.leaders.hash(ir, user), |other| self.leaders.are_equivalent(ir, user, other));
            matches!(found.twin, Twin::InScope(_))
        };
        let uses = ir.results(op).flat_map(|result| ir.uses(result));
        let (kept, moved): (Vec<Use>, Vec<Use>) = uses.partition(|&operand| is_known(ir.owner(operand)));
        if kept.is_empty() {
            return self.merge(op, twin);
        }
        self.leaders.merge(ir, op, twin);
        self.leaders.exempt(kept);
        self.decisions.push(Decision::Redirect(op, twin, moved.into()));
    }

    #[inline]
    fn refuse(&mut self, why: impl FnOnce() -> Why) {
        if self.is_explaining {
            self.decisions.push(Decision::Refuse(Box::new(why())));
        }
    }
}

fn only_reads(ir: &Ir, op: Op) -> bool {
    !ir.has_trait(op, Trait::RecursiveEffects)
        && ir.own_effects(op).is_some_and(|effects| effects.iter().all(|effect| effect.kind == EffectKind::Read))
}

fn may_write(ir: &Ir, op: Op) -> bool {
    ir.effect_sources(op).any(|source| {
        ir.own_effects(source).is_none_or(|effects| effects.iter().any(|effect| effect.kind == EffectKind::Write))
    })
}
