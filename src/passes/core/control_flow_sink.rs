//! Moves an op into the branch that alone uses it, so that it runs only when needed.

use super::obstacles::check_effect_free;
use crate::analysis::{has_region_flow, runs_regions_at_most_once};
use crate::ir::limits::MAX_NESTING;
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Region, Why};
use crate::rewrite::{At, Options, Pass, Rewriter};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub static PASS: Pass =
    Pass::new("control-flow-sink", "Moves ops into the conditional region that alone uses them.", run)
        .looking_at("ops whose results are used", Ir::has_used_results)
        .explaining(obstacles);

static SUNK: Reason = Reason::new("sunk", "{0} has no effects, and all its users are in one region of {1}");
static USED_OUTSIDE: Reason =
    Reason::new("used-outside", "{0} is also used by {1}, which is not in the same region of {2}");
static MAY_REPEAT: Reason =
    Reason::new("may-repeat", "{0} stays out of {1}, which is not known to run its body at most once");
static NO_REGION: Reason = Reason::new("no-inner-user", "{0} has no user inside a region that it could move into");
static ONLY_DEEPER: Reason = Reason::new(
    "used-only-deeper",
    "{0} is used only deeper inside {1}, and the pass follows the operands of a region's own ops",
);
static TOO_DEEP: Reason =
    Reason::new("too-deep", "{0} stays out of {1}, where its regions would nest past the limit of {2} levels");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    let is_holder = |&op: &Op| op != root && (has_region_flow(rw, op) || runs_regions_at_most_once(rw, op));
    let holders: Vec<Op> = rw.walk_post_order(root).filter(is_holder).collect();
    let mut sinker = Sinker::default();
    rw.walk_post_order(root).for_each(|op| sinker.note_position(rw, op));
    for holder in holders {
        for region in rw.regions(holder).to_vec() {
            if runs_regions_at_most_once(rw, holder) {
                sinker.sink_into(rw, holder, region)?;
            } else if rw.is_recording() {
                let candidates: IndexSet<Op, FxBuildHasher> =
                    rw.region_ops(region).flat_map(|user| outer_producers(rw, user, region)).collect();
                candidates.into_iter().for_each(|op| rw.refuse(MAY_REPEAT.of((op, holder))));
            }
        }
    }
    Ok(())
}

fn obstacles(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    let (Some(home), true) = (rw.parent_region(op), rw.has_used_results(op)) else { return };
    let mut all: Vec<Why> = check_effect_free(rw, op).err().into_iter().collect();
    // Each user, with the op beside this one that holds it.
    let places = rw.op_users(op).filter_map(|user| Some((user, rw.ancestor_in_region(home, user)?)));
    let inner: Vec<(Op, Op)> = places.filter(|(user, holder)| user != holder).collect();
    let into_once = inner.iter().find_map(|&(user, _)| {
        let holder = rw.parent_op(user)?;
        runs_regions_at_most_once(rw, holder).then_some((rw.parent_region(user)?, holder))
    });
    match (into_once, inner.first()) {
        (Some((region, holder)), _) => {
            let outsiders = rw.op_users(op).filter(|&user| rw.ancestor_in_region(region, user).is_none());
            all.extend(outsiders.map(|outsider| with_users(rw, op, USED_OUTSIDE.of((op, outsider, holder)))));
        }
        (None, Some(&(user, outermost))) => {
            let holder = rw.parent_op(user).unwrap_or(outermost);
            all.push(MAY_REPEAT.of((op, holder)).not_knowing(rw, holder));
            all.extend(runs_regions_at_most_once(rw, outermost).then(|| ONLY_DEEPER.of((op, outermost))));
        }
        (None, None) => all.push(with_users(rw, op, NO_REGION.of(op))),
    }
    all.into_iter().for_each(|why| rw.refuse(why));
}

fn outer_producers(ir: &Ir, user: Op, region: Region) -> impl Iterator<Item = Op> {
    ir.operands(user)
        .filter_map(|operand| ir.defining_op(operand))
        .filter(move |&op| ir.parent_region(op) != Some(region))
}

/// What is remembered of ops from one region to the next.
#[derive(Default)]
struct Sinker {
    users: FxHashMap<Op, Vec<Op>>,
    /// How many levels of regions each op holds.
    heights: FxHashMap<Op, usize>,
}

impl Sinker {
    fn sink_into(&mut self, rw: &mut Rewriter, holder: Op, region: Region) -> PassResult {
        let Some(entry) = rw.entry_block(region) else { return Ok(()) };
        let room = MAX_NESTING.saturating_sub(rw.ancestors(holder).count() + 2);
        // How many of each candidate's users are known to be inside. They never leave, so no user is looked at twice.
        let mut inside_counts = IndexMap::<Op, usize, FxBuildHasher>::default();
        let mut stack: Vec<Op> = rw.region_ops(region).collect();
        while let Some(user) = stack.pop() {
            for op in outer_producers(rw, user, region).collect::<Vec<_>>() {
                let users = self.users.entry(op).or_insert_with(|| rw.op_users(op).collect());
                let inside = inside_counts.entry(op).or_default();
                *inside +=
                    users[*inside..].iter().take_while(|&&user| rw.ancestor_in_region(region, user).is_some()).count();
                let is_only_used_inside = *inside == users.len() && op != holder;
                if is_only_used_inside
                    && rw.parent_region(op) != Some(region)
                    && self.height(op) <= room
                    && rw.is_effect_free(op)
                {
                    rw.rewrite(with_users(rw, op, SUNK.of((op, holder))), |edit| edit.move_op(op, At::Start(entry)))?;
                    self.note_position(rw, op);
                    stack.push(op);
                }
            }
        }
        if rw.is_recording() {
            inside_counts.retain(|&op, _| rw.parent_region(op) != Some(region) && op != holder);
            for (op, inside) in inside_counts {
                rw.refuse(check_effect_free(rw, op).err().unwrap_or_else(|| match self.users[&op].get(inside) {
                    Some(&outsider) => with_users(rw, op, USED_OUTSIDE.of((op, outsider, holder))),
                    None => TOO_DEEP.of((op, holder, MAX_NESTING)),
                }));
            }
        }
        Ok(())
    }

    fn height(&self, op: Op) -> usize {
        self.heights.get(&op).copied().unwrap_or(0)
    }

    /// Raises the heights of the ops around this one to hold it.
    fn note_position(&mut self, ir: &Ir, op: Op) {
        for (outer, needed) in ir.ancestors(op).zip(self.height(op) + 1..) {
            if self.height(outer) >= needed {
                break;
            }
            self.heights.insert(outer, needed);
        }
    }
}

fn with_users(ir: &Ir, op: Op, why: Why) -> Why {
    ir.results(op).map(Evidence::Users).fold(why, Why::seeing)
}
