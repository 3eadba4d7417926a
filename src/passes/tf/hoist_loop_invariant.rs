//! Loop-invariant code motion that also moves reads of variables which the function never writes.

use crate::analysis::tf::holds_resource;
use crate::dialects::tf;
use crate::ir::{EffectKind, Evidence, Ir, Op, PassResult, Reason, Trait, View, Why};
use crate::passes::core::hoist_invariants;
use crate::rewrite::{Options, Pass, Rewriter};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass::new(
    "tf-hoist-loop-invariant",
    "Moves invariant ops, and reads of variables that are never written, out of their loop.",
    run,
)
.on_functions();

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

/// A variable's container, name and device.
type Variable = [&'static str; 3];

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let loops: Vec<Op> = rw.walk_post_order(function).filter(|&op| rw.has_trait(op, Trait::LoopLike)).collect();
    let arguments = rw.body(function).map_or(&[][..], |body| rw.arguments(body));
    if let Some(handle) = arguments.iter().copied().find(|&argument| holds_resource(rw.ty(argument))) {
        for lp in loops {
            rw.refuse(RESOURCE_ARGUMENT.of((lp, handle)).seeing(Evidence::DefiningOp(handle)));
        }
        return Ok(());
    }
    let writers = first_writers(rw, function);
    for lp in loops {
        // TensorFlow does not count the condition as part of the loop.
        let regions = tf::WhileRegion::cast(rw, lp).map_or_else(|| rw.regions(lp).to_vec(), |lp| vec![lp.body(rw)]);
        for region in regions {
            hoist_invariants(rw, lp, region, &|ir, op| may_move(ir, op, &writers))?;
        }
    }
    Ok(())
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
        let handle = handle.ok_or_else(|| UNNAMED.of((op, resource)).seeing(Evidence::DefiningOp(resource)))?;
        return match writers.get(&variable(ir, handle)) {
            Some(&writer) => Err(WRITTEN.of((op, writer)).seeing(Evidence::Users(resource))),
            None => Ok(&HOISTED_READ),
        };
    }
    match (ir.is_effect_free(op), ir.is_speculatable(op)) {
        (false, _) => Err(EFFECTS.of(op)),
        (true, false) => Err(MAY_TRAP.of(op)),
        (true, true) => Ok(&HOISTED),
    }
}
