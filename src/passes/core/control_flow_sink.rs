//! Moves an op into the branch that alone uses it, so that it runs only when needed.

use super::obstacles::check_effect_free;
use crate::analysis::{has_region_flow, runs_regions_at_most_once};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Region, Why};
use crate::rewrite::{At, Options, Pass, Rewriter};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub static PASS: Pass =
    Pass::new("control-flow-sink", "Moves ops into the conditional region that alone uses them.", run);

static SUNK: Reason = Reason::new("sunk", "{0} has no effects, and all its users are in one region of {1}");
static USED_OUTSIDE: Reason =
    Reason::new("used-outside", "{0} is also used by {1}, which is not in the same region of {2}");
static MAY_REPEAT: Reason =
    Reason::new("may-repeat", "{0} stays out of {1}, which is not known to run its body at most once");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    let is_holder = |&op: &Op| op != root && (has_region_flow(rw, op) || runs_regions_at_most_once(rw, op));
    let holders: Vec<Op> = rw.walk_post_order(root).filter(is_holder).collect();
    let mut users = FxHashMap::default();
    for holder in holders {
        for region in rw.regions(holder).to_vec() {
            if runs_regions_at_most_once(rw, holder) {
                sink_into(rw, holder, region, &mut users)?;
            } else if rw.is_recording() {
                let candidates: IndexSet<Op, FxBuildHasher> =
                    rw.region_ops(region).flat_map(|user| outer_producers(rw, user, region)).collect();
                candidates.into_iter().for_each(|op| rw.refuse(MAY_REPEAT.of((op, holder))));
            }
        }
    }
    Ok(())
}

fn outer_producers(ir: &Ir, user: Op, region: Region) -> impl Iterator<Item = Op> {
    ir.operands(user)
        .filter_map(|operand| ir.defining_op(operand))
        .filter(move |&op| ir.parent_region(op) != Some(region))
}

fn sink_into(rw: &mut Rewriter, holder: Op, region: Region, users: &mut FxHashMap<Op, Vec<Op>>) -> PassResult {
    let Some(entry) = rw.entry_block(region) else { return Ok(()) };
    // How many of each candidate's users are known to be inside. They never leave, so no user is looked at twice.
    let mut inside_counts = IndexMap::<Op, usize, FxBuildHasher>::default();
    let mut stack: Vec<Op> = rw.region_ops(region).collect();
    while let Some(user) = stack.pop() {
        for op in outer_producers(rw, user, region).collect::<Vec<_>>() {
            let all_users = users.entry(op).or_insert_with(|| rw.op_users(op).collect());
            let inside = inside_counts.entry(op).or_default();
            *inside +=
                all_users[*inside..].iter().take_while(|&&user| rw.ancestor_in_region(region, user).is_some()).count();
            if *inside == all_users.len()
                && rw.parent_region(op) != Some(region)
                && op != holder
                && rw.is_effect_free(op)
            {
                rw.step(with_users(rw, op, SUNK.of((op, holder))), |edit| edit.move_op(op, At::Start(entry)))?;
                stack.push(op);
            }
        }
    }
    if rw.is_recording() {
        for (op, inside) in inside_counts {
            if let Err(why) = check_effect_free(rw, op) {
                rw.refuse(why);
            } else if let Some(&outsider) = users[&op].get(inside) {
                rw.refuse(with_users(rw, op, USED_OUTSIDE.of((op, outsider, holder))));
            }
        }
    }
    Ok(())
}

fn with_users(ir: &Ir, op: Op, why: Why) -> Why {
    ir.results(op).map(Evidence::Users).fold(why, Why::seeing)
}
