//! Turns a cluster's reads and writes of a partitioned variable into reads and writes of its parts.

use super::IndexMap;
use super::attributes::{SHARDING, USE_SPMD, copy_attrs, cores_per_replica, partitioned_like};
use super::protos::{Sharding, ShardingKind, warn_malformed};
use super::region_ops::{body_ops, returned};
use super::variables::{device_of, is_composite, new_read};
use crate::dialects::tf::{self, subtypes};
use crate::dialects::tf_device;
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, Type, Value, View, Why};
use crate::passes::tf::why_not::{ONLY_IF, STAYS_ITSELF, refuse_all};
use crate::rewrite::{At, NewOp, Options, Pass, Rewriter};
use rustc_hash::FxHashSet;

pub static PASS: Pass = Pass::new(
    "tf-tpu-resource-partition",
    "Turns a cluster's reads and writes of a partitioned variable into reads and writes of its parts.",
    run,
)
.on_functions()
.looking_at("tf_device.cluster_func, and the reads and writes of variables around it", tf_device::ClusterFunc::is)
.explaining(obstacles);

static WRITE_SPLIT: Reason =
    Reason::new("write-partitioned", "{0} writes the partitioned {1}, so each of {2} cores writes its part");
static READ_SPLIT: Reason =
    Reason::new("read-partitioned", "{0} reads the partitioned {1}, so each part is read by itself");
static UNWRAPPED: Reason = Reason::new("unwrapped", "{0} has only one region");
static NOT_SPMD: Reason = Reason::new("not-spmd", "the cluster {0} does not use SPMD partitioning");
static UNTYPED_PART: Reason =
    Reason::new("untyped-part", "{0} accesses the part {1}, whose type does not say what it holds");
static OTHER_USES: Reason = Reason::new("other-uses", "{0} is not the only use of {1}");

static WHOLE: Reason = Reason::new("not-partitioned", "{0} accesses {1}, which no tf.TPUPartitionedInputV2 joins");
static NO_CLUSTER: Reason = Reason::new("no-cluster", "{0} {1} tf_device.cluster_func");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let mut done = FxHashSet::default();
    for call in rw.collect_named(function, tf_device::ClusterFunc::NAME) {
        if rw.bool_attr(call, USE_SPMD) != Some(true) {
            rw.refuse(NOT_SPMD.of(call));
            continue;
        }
        rw.refuse(STAYS_ITSELF.of((call, "splits the reads and writes around it")));
        let parallel = rw.enclosing(call, tf_device::ParallelExecute::NAME);
        let outermost = parallel.unwrap_or(call);
        if done.insert(outermost) {
            rw.results(outermost).try_for_each(|result| partition_write(rw, call, result))?;
        }
        for index in 0..rw.operand_count(call) {
            if let Some(read) = tf::ReadVariableOp::defining(rw, rw.operand(call, index)) {
                partition_read(rw, read)?;
            }
        }
        if let Some(parallel) = parallel.filter(|&parallel| rw.regions(parallel).len() == 1) {
            let ops = body_ops(rw, parallel);
            rw.require(parallel, ops.len() == 1, "is expected to hold 2 ops: a cluster and its return")?;
            rw.rewrite(UNWRAPPED.of(parallel), |edit| {
                edit.move_ops(&ops, At::Before(parallel));
                edit.replace_op(parallel, &returned(edit, parallel));
            })?;
        }
    }
    Ok(())
}

fn obstacles(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    let is_call = |&op: &Op| tf_device::ClusterFunc::is(rw, op);
    let mut all = Vec::new();
    let (variable, calls, relation): (_, Vec<Op>, _) = if let Some(read) = tf::ReadVariableOp::cast(rw, op) {
        (read.resource(rw), rw.users(read.value(rw)).filter(is_call).collect(), "feeds no")
    } else if let Some(write) = tf::AssignVariableOp::cast(rw, op) {
        let value = write.value(rw);
        all.extend((!rw.has_one_use(value)).then(|| OTHER_USES.of((op, value)).seeing(Evidence::Uses(value))));
        let makers = rw.defining_op(value).into_iter().flat_map(|maker| rw.walk(maker));
        let gives_value = |&call: &Op| {
            Some(rw.enclosing(call, tf_device::ParallelExecute::NAME).unwrap_or(call)) == rw.defining_op(value)
        };
        (write.resource(rw), makers.filter(is_call).filter(gives_value).collect(), "writes no result of a")
    } else {
        let condition = match rw.name(op) {
            tf::TPUPartitionedInputV2::NAME => "its last use is a read that is split",
            tf_device::ParallelExecute::NAME => "it has one region, which holds a cluster that uses SPMD",
            _ => return,
        };
        return rw.refuse(ONLY_IF.of((op, condition)));
    };
    match tf::TPUPartitionedInputV2::defining(rw, variable) {
        Some(whole) => all.extend(typed_parts(rw, op, whole.op()).err()),
        None => all.push(WHOLE.of((op, variable)).seeing(Evidence::DefiningOp(variable))),
    }
    if calls.is_empty() {
        all.push(NO_CLUSTER.of((op, relation)));
    } else if calls.iter().all(|&call| rw.bool_attr(call, USE_SPMD) != Some(true)) {
        all.extend(calls.into_iter().map(|call| NOT_SPMD.of(call)));
    }
    refuse_all(rw, all);
}

/// The variables that `whole` joins, each with the type that it holds.
fn typed_parts(ir: &Ir, access: Op, whole: Op) -> Result<Vec<(Value, Type)>, Why> {
    let typed = |part: Value| match subtypes(ir.ty(part))[..] {
        [held] => Some((part, held)),
        _ => None,
    };
    ir.operands(whole).map(|part| typed(part).ok_or_else(|| UNTYPED_PART.of((access, part)))).collect()
}

fn is_packed(ir: &Ir, whole: Op) -> bool {
    tf::TPUPartitionedInputV2::wrap(whole).is_packed(ir) == Some(true)
}

fn partition_write(rw: &mut Rewriter, call: Op, value: Value) -> PassResult {
    let stores = rw
        .users(value)
        .filter_map(|user| tf::AssignVariableOp::cast(rw, user))
        .filter(|write| write.value(rw) == value);
    let found =
        stores.filter_map(|write| Some((write, tf::TPUPartitionedInputV2::defining(rw, write.resource(rw))?))).next();
    let Some((write, whole)) = found else { return Ok(()) };
    let (variable, write, whole) = (write.resource(rw), write.op(), whole.op());
    let parts = match rw.has_one_use(value) {
        true => typed_parts(rw, write, whole),
        false => Err(OTHER_USES.of((write, value)).seeing(Evidence::Uses(value))),
    };
    let Ok(mut parts) = parts.map_err(|why| rw.refuse(why)) else { return Ok(()) };
    match cores_per_replica(rw, call)? {
        None => {
            rw.require(whole, !is_packed(rw, whole), "is packed, but the num of cores per replica is unavailable")?
        }
        Some(cores) => {
            let (expected, found) = (if is_packed(rw, whole) { 1 } else { cores }, parts.len());
            rw.require(whole, expected == found, format_args!("expects {expected} operands but found {found}"))?;
            parts.resize(cores, parts[0]);
        }
    }

    rw.rewrite(WRITE_SPLIT.of((write, variable, parts.len())).seeing(Evidence::DefiningOp(variable)), |edit| {
        let split = partitioned_like(edit, whole, tf::TPUPartitionedOutputV2::NAME)
            .operands([value])
            .results(parts.iter().map(|part| part.1));
        let split = edit.create(At::Before(write), split);
        for (&(part, _), piece) in parts.iter().zip(edit.results(split)) {
            let assign = NewOp::new(tf::AssignVariableOp::NAME).operands([part, piece]);
            edit.create(At::Before(write), assign.attr(tf::AssignVariableOp::ATTR.validate_shape, Attr::bool(false)));
        }
        edit.erase(write);
    })
}

fn partition_read(rw: &mut Rewriter, read: tf::ReadVariableOp) -> PassResult {
    let (read, variable, value) = (read.op(), read.resource(rw), read.value(rw));
    let Some(whole) = rw.defined_by(variable, tf::TPUPartitionedInputV2::NAME) else { return Ok(()) };
    let Ok(parts) = typed_parts(rw, read, whole).map_err(|why| rw.refuse(why)) else { return Ok(()) };
    if rw.users(value).any(|user| !tf_device::ClusterFunc::is(rw, user)) {
        check_first_part_is_whole(rw, whole)?;
    }
    rw.rewrite(READ_SPLIT.of((read, variable)).seeing(Evidence::DefiningOp(variable)), |edit| {
        // A variable that stands for several parts is read once.
        let mut reads = IndexMap::default();
        for &(part, ty) in &parts {
            reads.entry(part).or_insert_with(|| edit.create_value(At::Before(whole), new_read(part, ty)));
        }
        if let Some((_, &first)) = reads.first() {
            edit.replace_uses_if(value, first, |ir, operand| !tf_device::ClusterFunc::is(ir, ir.owner(operand)));
        }
        let joined = partitioned_like(edit, whole, tf::TPUPartitionedInputV2::NAME);
        let joined = copy_attrs(edit, whole, &[tf::TPUPartitionedInputV2::ATTR.is_packed], joined);
        let joined = joined.operands(parts.iter().map(|(part, _)| reads[part])).results([edit.ty(value)]);
        let joined = edit.create(At::Before(whole), joined);
        edit.replace_op_with(read, joined);
        if !edit.is_used(variable) {
            edit.erase(whole);
        }
    })
}

/// Host code is given the first part in place of the whole variable.
fn check_first_part_is_whole(rw: &mut Rewriter, whole: Op) -> PassResult {
    let sharding = rw.attr(whole, SHARDING).map(Sharding::from_attr);
    if sharding == Some(None) {
        warn_malformed(rw, whole, "sharding");
    }
    let is_replicated = sharding.flatten().is_none_or(|sharding| sharding.kind() == ShardingKind::Replicated);
    let used = "joins a variable that is used in outside compiled code, which is only supported";
    rw.require(whole, is_replicated, format_args!("{used} with REPLICATED sharding"))?;
    let is_packed =
        is_packed(rw, whole) || rw.operands(whole).any(|part| device_of(rw, part).is_some_and(is_composite));
    rw.require(
        whole,
        !is_packed,
        format_args!("{used} when UNPACKED; wrap the value in tf.identity, or turn off packing"),
    )
}
