//! Loop-invariant code motion that also moves reads of variables which the function never writes.

use super::why_not::{TERMINATOR, refuse_all};
use crate::analysis::tf::holds_resource;
use crate::dialects::tf;
use crate::ir::{EffectKind, Evidence, Ir, Op, PassResult, Reason, Region, Trait, Value, View, Why};
use crate::passes::core::{hoist_invariants, varying};
use crate::rewrite::{Options, Pass, Rewriter};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass::new(
    "tf-hoist-loop-invariant",
    "Moves invariant ops, and reads of variables that are never written, out of their loop.",
    run,
)
.on_functions()
.looking_at("ops inside a loop", |ir, op| loop_around(ir, op).is_some())
.explaining(obstacles);

static HOISTED: Reason = Reason::new("hoisted", "{0} has no effects and needs nothing from inside {1}");
static HOISTED_READ: Reason =
    Reason::new("hoisted-read", "{0} reads a variable that the function only ever reads, so {1} cannot change it");
static RESOURCE_ARGUMENT: Reason =
    Reason::new("resource-argument", "{0} is left alone, as the function's argument {1} may be any variable");
static WRITTEN: Reason = Reason::new("variable-written", "{0} reads a variable that {1} may change");
static UNNAMED: Reason =
    Reason::new("unknown-variable", "{0} reads through {1}, which does not come straight from a tf.VarHandleOp");
static EFFECTS: Reason = Reason::new("effects", "{0} may have side effects");
static MAY_TRAP: Reason = Reason::new("may-trap", "{0} is not known to be safe to run when the loop's body would not");

static NESTED: Reason = Reason::new("nested", "{0} lies inside {1}, and only ops directly in a loop's body are moved");
static IN_CONDITION: Reason = Reason::new(
    "in-condition",
    "{0} lies in the condition of {1}, which TensorFlow does not count as part of the loop",
);

/// A variable's container, name and device.
type Variable = [&'static str; 3];

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let loops: Vec<Op> = rw.walk_post_order(function).filter(|&op| rw.has_trait(op, Trait::LoopLike)).collect();
    if let Some(handle) = resource_argument(rw, function) {
        for lp in loops {
            rw.refuse(RESOURCE_ARGUMENT.of((lp, handle)).seeing(Evidence::DefiningOp(handle)));
        }
        return Ok(());
    }
    let writers = first_writers(rw, function);
    for lp in loops {
        for region in repeated_regions(rw, lp) {
            hoist_invariants(rw, lp, region, &|ir, op| may_move(ir, op, &writers))?;
        }
    }
    Ok(())
}

fn resource_argument(ir: &Ir, function: Op) -> Option<Value> {
    ir.arguments(ir.body(function)?).iter().copied().find(|&argument| holds_resource(ir.ty(argument)))
}

/// TensorFlow does not count the condition as part of the loop.
fn repeated_regions(ir: &Ir, lp: Op) -> Vec<Region> {
    tf::WhileRegion::cast(ir, lp).map_or_else(|| ir.regions(lp).to_vec(), |lp| vec![lp.body(ir)])
}

/// The nearest loop around the op, and the op directly in it that is or holds this one.
fn loop_around(ir: &Ir, op: Op) -> Option<(Op, Op)> {
    let outwards = std::iter::once(op).chain(ir.ancestors(op));
    ir.ancestors(op).zip(outwards).find(|&(outer, _)| ir.has_trait(outer, Trait::LoopLike))
}

fn obstacles(rw: &mut Rewriter, function: Op, op: Op, _: &Options) {
    let Some((lp, outermost)) = loop_around(rw, op) else { return };
    if rw.has_trait(op, Trait::Terminator) {
        return rw.refuse(TERMINATOR.of(op));
    }
    let mut all = Vec::from_iter(resource_argument(rw, function).map(|handle| RESOURCE_ARGUMENT.of((op, handle))));
    if !rw.parent_region(outermost).is_some_and(|region| repeated_regions(rw, lp).contains(&region)) {
        all.push(IN_CONDITION.of((op, lp)).seeing(Evidence::ParentRegionOfOp(op)));
    }
    if outermost != op {
        all.push(NESTED.of((op, outermost)).seeing(Evidence::ParentRegionOfOp(op)).not_knowing(rw, outermost));
    }
    all.extend(may_move(rw, op, &first_writers(rw, function)).err().into_iter().chain(varying(rw, op, lp)));
    refuse_all(rw, all);
}

fn variable(ir: &Ir, handle: tf::VarHandleOp) -> Variable {
    [handle.container(ir), handle.shared_name(ir), ir.str_attr(handle.op(), "device")].map(Option::unwrap_or_default)
}

/// For each variable that is not read-only, an op that does more than read it.
fn first_writers(ir: &Ir, function: Op) -> FxHashMap<Variable, Op> {
    let only_reads = |user| {
        let effects = ir.own_effects(user).unwrap_or_default();
        !effects.is_empty() && effects.iter().all(|effect| effect.kind == EffectKind::Read)
    };
    let mut writers = FxHashMap::default();
    for handle in tf::VarHandleOp::collect(ir, function) {
        if let Some(writer) = ir.users(handle.resource(ir)).find(|&user| !only_reads(user)) {
            writers.entry(variable(ir, handle)).or_insert(writer);
        }
    }
    writers
}

fn may_move(ir: &Ir, op: Op, writers: &FxHashMap<Variable, Op>) -> Result<&'static Reason, Why> {
    if let Some(resource) = tf::ReadVariableOp::cast(ir, op).map(|read| read.resource(ir)) {
        let handle = tf::VarHandleOp::defining(ir, resource);
        let handle = handle.ok_or_else(|| {
            UNNAMED.of((op, resource)).seeing(Evidence::DefiningOp(resource)).not_knowing_source(ir, resource)
        })?;
        return match writers.get(&variable(ir, handle)) {
            Some(&writer) => Err(WRITTEN.of((op, writer)).seeing(Evidence::Users(resource)).not_knowing(ir, writer)),
            None => Ok(&HOISTED_READ),
        };
    }
    match (ir.is_effect_free(op), ir.is_speculatable(op)) {
        (false, _) => Err(EFFECTS.of(op).not_knowing(ir, ir.first_with_effects(op).unwrap_or(op))),
        (true, false) => Err(MAY_TRAP.of(op)),
        (true, true) => Ok(&HOISTED),
    }
}
