//! Moves an op that gives the same result on every iteration in front of its loop.

use super::obstacles::check_effect_free;
use crate::ir::{Evidence, Ir, Loop, Op, PassResult, Reason, Region, Trait, Why};
use crate::rewrite::{At, Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "loop-invariant-code-motion",
    "Moves ops that give the same result on every iteration out of their loop.",
    run,
)
.local()
.explaining(obstacles);

static HOISTED: Reason = Reason::new("hoisted", "{0} has no effects and needs nothing from inside {1}");
static HOISTED_TRAP: Reason = HOISTED.cautioning(
    "MLIR 22 takes every remainder and arith.floordivsi to be safe, but this divisor may trap, and now does so even if the loop never runs.",
);
static MAY_TRAP: Reason = Reason::new("may-trap", "{0} may {1}, and the loop's body may never run");
static MAY_TRAP_EARLY: Reason =
    Reason::new("may-trap", "{0} may {1}, and the pass moves no such op, whether or not the loop is sure to run");
static HOLDS_TRAP: Reason =
    Reason::new("inner-may-trap", "{0} holds {1}, which may {2}, and the loop's body may never run");
static HOLDS_TRAP_EARLY: Reason = Reason::new(
    "inner-may-trap",
    "{0} holds {1}, which may {2}, and the pass moves no such op, whether or not the loop is sure to run",
);
static NO_LOOP: Reason = Reason::new("not-in-loop", "{0} lies in no loop, and the pass moves only ops that do");
static UNKNOWN_HOLDER: Reason = Reason::new("not-in-loop", "{0} lies in {1}, which is not known to be a loop");
static NOT_LOOP_LIKE: Reason =
    Reason::new("not-loop-like", "{0} lies in {1}, which does not offer this region to MLIR's LoopLikeOpInterface");
static UNKNOWN_LOOP: Reason = Reason::new("unknown-loop", "{0} is not known to be a loop, so nothing moves out of it");
static TERMINATOR: Reason = Reason::new("terminator", "{0} ends its block, and so cannot move");
static VARIES: Reason = Reason::new("varies", "{0} needs {1}, which the loop defines");
static NESTED: Reason = Reason::new("nested", "{0} lies inside {1}, and only ops directly in a loop's body are moved");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    // Inner loops go first, so that an op can climb out of a whole nest.
    let holders: Vec<Op> = rw.walk_post_order(root).filter(|&op| op != root && !rw.regions(op).is_empty()).collect();
    for holder in holders {
        for region in loop_regions(rw, holder) {
            hoist_invariants(rw, holder, region, &|ir, op| may_move(ir, op, holder))?;
        }
        if rw.is_recording() && rw.def(holder).is_none() && rw.symbol_name(holder).is_none() {
            rw.refuse(UNKNOWN_LOOP.of(holder).not_knowing(rw, holder));
        }
    }
    Ok(())
}

/// The regions out of which ops are moved.
fn loop_regions(ir: &Ir, op: Op) -> Vec<Region> {
    match ir.interface::<Loop>(op) {
        Some(lp) if ir.has_trait(op, Trait::LoopLike) && !ir.has_trait(op, Trait::IsolatedFromAbove) => {
            lp.repeated_regions(ir, op)
        }
        _ => Vec::new(),
    }
}

fn obstacles(rw: &mut Rewriter, root: Op, op: Op, _: &Options) {
    if rw.has_trait(op, Trait::Terminator) {
        return rw.refuse(TERMINATOR.of(op));
    }
    let outwards: Vec<Op> = std::iter::once(op).chain(rw.ancestors(op)).take_while(|&outer| outer != root).collect();
    let is_in_loop = |pair: &&[Op]| rw.parent_region(pair[0]).is_some_and(|it| loop_regions(rw, pair[1]).contains(&it));
    let Some(&[outermost, lp]) = outwards.windows(2).find(is_in_loop) else {
        let may_repeat = |&&holder: &&Op| rw.def(holder).is_none() || rw.interface::<Loop>(holder).is_some();
        return rw.refuse(match outwards.iter().skip(1).find(may_repeat) {
            Some(&holder) if rw.def(holder).is_some() => NOT_LOOP_LIKE.of((op, holder)),
            Some(&holder) => UNKNOWN_HOLDER.of((op, holder)).not_knowing(rw, holder),
            None => NO_LOOP.of(op),
        });
    };
    if outermost != op {
        rw.refuse(NESTED.of((op, outermost)).seeing(Evidence::ParentRegionOfOp(op)).not_knowing(rw, outermost));
    }
    // An op whose effects are in the way is seldom declared speculatable, and that is no second obstacle.
    let has_risk =
        rw.is_effect_free(op) || rw.first_unspeculatable(op).is_some_and(|it| rw.speculation_risk(it).is_some());
    let trap = if has_risk { check_speculatable(rw, op, lp).err() } else { None };
    let all: Vec<Why> = check_effect_free(rw, op).err().into_iter().chain(trap).chain(varying(rw, op, lp)).collect();
    all.into_iter().for_each(|why| rw.refuse(why));
}

/// Gives the reason for which an op may run before its loop, with the op as `{0}` and the loop as `{1}`.
pub type MayMove<'a> = &'a dyn Fn(&Ir, Op) -> Result<&'static Reason, Why>;

/// Moves each op of the region that `may_move` allows, and that needs nothing from the loop, in front of it.
pub fn hoist_invariants(rw: &mut Rewriter, lp: Op, region: Region, may_move: MayMove) -> PassResult {
    let body: Vec<Op> = rw.region_ops(region).filter(|&op| !rw.has_trait(op, Trait::Terminator)).collect();
    // Definitions precede their uses, so a single sweep frees a whole chain.
    for op in body {
        match may_move(rw, op).and_then(|reason| varying(rw, op, lp).next().map_or(Ok(reason), Err)) {
            Ok(reason) => {
                let why = rw.operands(op).map(Evidence::ParentRegion).fold(reason.of((op, lp)), Why::seeing);
                rw.rewrite(why, |edit| edit.move_op(op, At::Before(lp)))?;
            }
            Err(why) => refuse_with_contents(rw, op, why),
        }
    }
    Ok(())
}

fn may_move(ir: &Ir, op: Op, lp: Op) -> Result<&'static Reason, Why> {
    check_effect_free(ir, op)?;
    check_speculatable(ir, op, lp)?;
    let may_trap = ir.walk(op).any(|inner| ir.speculation_risk(inner).is_some());
    Ok(if may_trap && !is_sure_to_run(ir, lp) { &HOISTED_TRAP } else { &HOISTED })
}

fn is_sure_to_run(ir: &Ir, lp: Op) -> bool {
    ir.trip_count(lp).is_some_and(|count| count > 0)
}

fn check_speculatable(ir: &Ir, op: Op, lp: Op) -> Result<(), Why> {
    let Some(culprit) = ir.first_unspeculatable(op) else { return Ok(()) };
    let undeclared = match ir.has_trait(culprit, Trait::LoopLike) {
        _ if ir.def(culprit).is_some_and(|def| def.has_hidden_speculation()) => {
            "be unsafe to run early: only C++ says when it is safe, which opscope cannot read"
        }
        true => "not run early, as nothing promises that it ends",
        false => "not run early, as nothing declares that safe",
    };
    let risk = ir.speculation_risk(culprit).unwrap_or(undeclared);
    // A loop without a counter may well run this region at least once.
    let why = match (culprit == op, is_sure_to_run(ir, lp) || ir.induction_values(lp).is_empty()) {
        (true, false) => MAY_TRAP.of((op, risk)),
        (true, true) => MAY_TRAP_EARLY.of((op, risk)),
        (false, false) => HOLDS_TRAP.of((op, culprit, risk)),
        (false, true) => HOLDS_TRAP_EARLY.of((op, culprit, risk)),
    };
    Err(why.not_knowing(ir, culprit))
}

/// A refusal for each value that the op takes from the loop. A region can capture one that is not among its operands.
pub fn varying(ir: &Ir, op: Op, lp: Op) -> impl Iterator<Item = Why> {
    let values = ir.free_values(op).filter(move |&value| ir.is_defined_in(value, lp));
    values.map(move |it| VARIES.of((op, it)).seeing(Evidence::DefiningOp(it)).seeing(Evidence::ParentRegion(it)))
}

/// The ops of an inner loop have had their own turn.
fn refuse_with_contents(rw: &mut Rewriter, op: Op, why: Why) {
    if !rw.is_recording() {
        return;
    }
    rw.refuse(why);
    let contents = rw.walk_through(op, |outer| !rw.has_trait(outer, Trait::LoopLike)).skip(1);
    for inner in contents.filter(|&inner| !rw.has_trait(inner, Trait::Terminator)).collect::<Vec<_>>() {
        rw.refuse(NESTED.of((inner, op)).seeing(Evidence::ParentRegionOfOp(inner)).not_knowing(rw, op));
    }
}
