//! Moves an op that gives the same result on every iteration in front of its loop.

use super::obstacles::check_effect_free;
use crate::ir::{Evidence, Ir, Loop, Op, PassResult, Reason, Region, Trait, Why};
use crate::rewrite::{At, Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "loop-invariant-code-motion",
    "Moves ops that give the same result on every iteration out of their loop.",
    run,
);

static HOISTED: Reason = Reason::new("hoisted", "{0} has no effects and needs nothing from inside {1}");
static MAY_TRAP: Reason = Reason::new("may-trap", "{0} may {1}, and the loop's body may never run");
static MAY_TRAP_EARLY: Reason =
    Reason::new("may-trap", "{0} may {1}, and the pass moves no such op, even out of a loop that is sure to run");
static HOLDS_TRAP: Reason =
    Reason::new("inner-may-trap", "{0} holds {1}, which may {2}, and the loop's body may never run");
static VARIES: Reason = Reason::new("varies", "{0} needs {1}, which the loop defines");
static NESTED: Reason = Reason::new("nested", "{0} lies inside {1}, and only ops directly in a loop's body are moved");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    // Inner loops go first, so that an op can climb out of a whole nest.
    let loops: Vec<Op> = rw
        .walk_post_order(root)
        .filter(|&op| op != root && rw.has_trait(op, Trait::LoopLike) && !rw.has_trait(op, Trait::IsolatedFromAbove))
        .collect();
    for lp in loops {
        for region in rw.interface::<Loop>(lp).map(|looping| looping.repeated_regions(rw, lp)).unwrap_or_default() {
            hoist_invariants(rw, lp, region, &|ir, op| check_pure(ir, op, lp).map(|()| &HOISTED))?;
        }
    }
    Ok(())
}

/// Gives the reason for which an op may run before its loop, with the op as `{0}` and the loop as `{1}`.
pub type MayMove<'a> = &'a dyn Fn(&Ir, Op) -> Result<&'static Reason, Why>;

/// Moves each op of the region that `may_move` allows, and that needs nothing from the loop, in front of it.
pub fn hoist_invariants(rw: &mut Rewriter, lp: Op, region: Region, may_move: MayMove) -> PassResult {
    let body: Vec<Op> = rw.region_ops(region).filter(|&op| !rw.has_trait(op, Trait::Terminator)).collect();
    // Definitions precede their uses, so a single sweep frees a whole chain.
    for op in body {
        match may_move(rw, op).and_then(|reason| check_invariant(rw, op, lp).map(|()| reason)) {
            Ok(reason) => {
                let why = rw.operands(op).map(Evidence::ParentRegion).fold(reason.of((op, lp)), Why::seeing);
                rw.rewrite(why, |edit| edit.move_op(op, At::Before(lp)))?;
            }
            Err(why) => refuse_with_contents(rw, op, why),
        }
    }
    Ok(())
}

fn check_pure(ir: &Ir, op: Op, lp: Op) -> Result<(), Why> {
    check_effect_free(ir, op)?;
    match ir.first_unspeculatable(op) {
        Some(culprit) if culprit == op && ir.trip_count(lp).is_some_and(|count| count > 0) => {
            Err(MAY_TRAP_EARLY.of((op, risk(ir, op))))
        }
        Some(culprit) if culprit == op => Err(MAY_TRAP.of((op, risk(ir, op)))),
        Some(culprit) => Err(HOLDS_TRAP.of((op, culprit, risk(ir, culprit)))),
        None => Ok(()),
    }
}

fn check_invariant(ir: &Ir, op: Op, lp: Op) -> Result<(), Why> {
    // A region can capture a value that is not among the op's own operands.
    match ir.free_values(op).find(|&value| ir.is_defined_in(value, lp)) {
        Some(value) => {
            Err(VARIES.of((op, value)).seeing(Evidence::DefiningOp(value)).seeing(Evidence::ParentRegion(value)))
        }
        None => Ok(()),
    }
}

fn risk(ir: &Ir, op: Op) -> &'static str {
    ir.speculation_risk(op).unwrap_or(if ir.has_trait(op, Trait::LoopLike) { "never end" } else { "trap" })
}

/// The ops of an inner loop have had their own turn.
fn refuse_with_contents(rw: &mut Rewriter, op: Op, why: Why) {
    if !rw.is_recording() {
        return;
    }
    rw.refuse(why);
    let contents = rw.walk_through(op, |outer| !rw.has_trait(outer, Trait::LoopLike)).skip(1);
    for inner in contents.filter(|&inner| !rw.has_trait(inner, Trait::Terminator)).collect::<Vec<_>>() {
        rw.refuse(NESTED.of((inner, op)).seeing(Evidence::ParentRegionOfOp(inner)));
    }
}
