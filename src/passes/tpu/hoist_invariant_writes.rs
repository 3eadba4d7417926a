//! Moves the last write to a variable that all replicas share behind the replicate.

use super::region_ops::{body_ops, replica_count, returned, set_returned, take_regions};
use super::variables::resource_operands;
use crate::dialects::{tf, tf_device};
use crate::ir::{Evidence, Op, PassResult, Reason, Value, View, limits};
use crate::passes::tf::why_not::{or_refuse, unless};
use crate::rewrite::{At, Edit, NewOp, Options, Pass, Rewriter};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass::new(
    "tf-hoist-replicate-invariant-resource-writes",
    "Moves the last write to a variable that all replicas share behind the replicate.",
    run,
)
.on_functions()
.looking_at("tf.AssignVariableOp ops directly in a tf_device.replicate", |ir, op| {
    tf::AssignVariableOp::is(ir, op) && tf_device::Replicate::parent_of(ir, op).is_some()
});

static WIDENED: Reason =
    Reason::new("returns-written-values", "{0} also returns what is last written to shared variables");
static SUNK: Reason = Reason::new(
    "write-moved-out",
    "{0} is the last access to the shared {1}, so the first replica's value is written once",
);
static PER_REPLICA: Reason = Reason::new(
    "per-replica",
    "{0} writes {1}, which the replicate defines, so it may be another variable in each replica",
);
static NO_WRITES: Reason = Reason::new("no-writes-move", "{0} has no write that can move behind it").routine();
static NOT_LAST: Reason = Reason::new("not-last", "{0} is followed by {1}, which also takes {2}");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    for replicate in rw.collect_named(function, tf_device::Replicate::NAME) {
        let writes = last_shared_writes(rw, replicate);
        if writes.is_empty() {
            rw.refuse(NO_WRITES.of(replicate));
            continue;
        }
        let (kept, replicas) = (rw.result_count(replicate), replica_count(rw, replicate));
        let fits = writes.len().saturating_mul(replicas).saturating_add(kept) <= limits::MAX_RESULTS;
        rw.require(replicate, fits, format_args!("would be past the limit of {} results", limits::MAX_RESULTS))?;
        let values: Vec<Value> = writes.iter().map(|&write| write.value(rw)).collect();
        let replicate = rw.rewrite(WIDENED.of(replicate), |edit| also_return(edit, replicate, &values))?;
        for (index, write) in writes.into_iter().enumerate() {
            let variable = write.resource(rw);
            rw.rewrite(SUNK.of((write, variable)).seeing(Evidence::ParentRegion(variable)), |edit| {
                edit.move_op(write.op(), At::After(replicate));
                edit.set_use(write.uses(edit).value(), edit.result(replicate, kept + index * replicas));
            })?;
        }
    }
    Ok(())
}

/// The last one comes first.
fn last_shared_writes(rw: &mut Rewriter, replicate: Op) -> Vec<tf::AssignVariableOp> {
    let (mut writes, mut next_access) = (Vec::new(), FxHashMap::<Value, Op>::default());
    for op in body_ops(rw, replicate).into_iter().rev() {
        if let Some(write) = tf::AssignVariableOp::cast(rw, op) {
            let variable = write.resource(rw);
            let per_replica = rw
                .is_defined_in(variable, replicate)
                .then(|| PER_REPLICA.of((op, variable)).seeing(Evidence::ParentRegion(variable)));
            let followed = next_access
                .get(&variable)
                .map(|&later| NOT_LAST.of((op, later, variable)).seeing(Evidence::Users(variable)));
            writes.extend(or_refuse(rw, unless(per_replica.into_iter().chain(followed).collect(), write)));
        }
        next_access.extend(resource_operands(rw, op).map(|resource| (resource, op)));
    }
    writes
}

fn also_return(edit: &mut Edit, replicate: Op, values: &[Value]) -> Op {
    let replicas = replica_count(edit, replicate);
    let added = values.iter().flat_map(|&value| std::iter::repeat_n(edit.ty(value), replicas));
    let new = NewOp::like(edit, replicate)
        .operands(edit.operands(replicate))
        .results(edit.result_types(replicate).chain(added));
    let wider = take_regions(edit, replicate, new);
    set_returned(edit, wider, &[&returned(edit, wider), values].concat());
    edit.replace_op_with(replicate, wider);
    wider
}
