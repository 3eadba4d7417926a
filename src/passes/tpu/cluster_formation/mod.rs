//! Gathers the ops that share a `_replication_info` into a `tf_device.cluster`, and replicates it.

mod gather;
mod groups;
mod partitioned_outputs;
mod replicate;

use super::attributes::{COMPILE_DEVICE_TYPE, REPLICATION_INFO};
use crate::analysis::tf::SideEffects;
use crate::dialects::{func, tf};
use crate::ir::{Block, Dict, Evidence, Ir, Op, PassResult, Reason, Severity, Value, View};
use crate::passes::tf::why_not::{ONLY_IF, entered_function};
use crate::rewrite::{Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-tpu-cluster-formation",
    "Gathers the ops that share a `_replication_info` into a cluster, and replicates it.",
    run,
)
.on_modules().looking_at("ops with a `_replication_info`, constants and replication markers", |ir, op| { tf::Const::is(ir, op) || is_clustered(ir, op) }).explaining(obstacles)
.differing(
    "The clusters of a block are formed in the order of their first ops; TensorFlow's order comes from a hash table. \
     A partitioned output that is not the cluster's first result is wired to its own pieces; TensorFlow misnumbers them.",
);

static SCRUBBED: Reason =
    Reason::new("constant-scrubbed", "{0} keeps only its value, as equal constants may have been merged");
static NO_METADATA: Reason =
    Reason::new("no-metadata", "{0} belongs to {1}, which no tf.TPUReplicateMetadata in its block describes");
static FORWARDED: Reason = Reason::new("single-replica", "{0} has one replica, so it only passes {1} on");
static UNUSED: Reason = Reason::new("unused", "nothing uses {0} any more");

static BARE: Reason = Reason::new("constant-bare", "{0} has only its value, and a constant joins no cluster").routine();
static OTHER_DEVICE: Reason =
    Reason::new("not-for-tpu", "{0} is not compiled for a TPU: its `_xla_compile_device_type` says otherwise");
static NOT_ENTERED: Reason = Reason::new(
    "region-not-entered",
    "{0} lies in {1}, and the pass enters no op of a block that has a tf.TPUReplicateMetadata",
);

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    for constant in tf::Const::collect(rw, module) {
        if let Some(value) = constant.value(rw) {
            let attrs = Dict::empty().with(tf::Const::ATTR.value, value);
            if attrs == rw.attrs(constant.op()) {
                rw.refuse(BARE.of(constant));
            }
            rw.rewrite(SCRUBBED.of(constant), |edit| edit.set_attrs(constant.op(), attrs))?;
        }
    }
    let effects = SideEffects::of(rw, module);
    let functions: Vec<Op> =
        rw.children(module).filter(|&op| func::Func::is(rw, op) && rw.body(op).is_some()).collect();
    for function in functions {
        let body = rw.only_block(func::Func::wrap(function).body(rw));
        let body =
            body.ok_or_else(|| rw.op_error(function, "has several blocks; expecting a single block function"))?;
        form_clusters(rw, &effects, body)?;
        remove_replication_markers(rw, function)?;
    }
    Ok(())
}

fn is_clustered(ir: &Ir, op: Op) -> bool {
    ir.has_attr(op, REPLICATION_INFO) || tf::ReplicationMarker::is(ir, op)
}

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    if is_clustered(rw, op) {
        entered_function(rw, module, op);
    } else if tf::TPUPartitionedInputV2::is(rw, op) {
        rw.refuse(ONLY_IF.of((op, "it joins replicated inputs for a cluster of several replicas")));
    } else if tf::TPUPartitionedOutputV2::is(rw, op) {
        rw.refuse(ONLY_IF.of((op, "it alone splits a replicated output of a cluster of several replicas")));
    }
}

fn refuse_other_device(rw: &mut Rewriter, op: Op) {
    if rw.has_attr(op, REPLICATION_INFO)
        && !tf::TPUReplicateMetadata::is(rw, op)
        && rw.str_attr(op, COMPILE_DEVICE_TYPE) != Some("TPU")
    {
        rw.refuse(OTHER_DEVICE.of(op));
    }
}

/// What is still marked inside the block's other ops stays so.
fn refuse_nested(rw: &mut Rewriter, block: Block) {
    for holder in rw.ops(block).collect::<Vec<_>>() {
        refuse_other_device(rw, holder);
        for op in rw.walk(holder).skip(1).filter(|&op| rw.has_attr(op, REPLICATION_INFO)).collect::<Vec<_>>() {
            rw.refuse(NOT_ENTERED.of((op, holder)).seeing(Evidence::ParentRegionOfOp(op)));
        }
    }
}

fn form_clusters(rw: &mut Rewriter, effects: &SideEffects, block: Block) -> PassResult {
    let metadata = groups::metadata_by_name(rw, block)?;
    if metadata.is_empty() {
        return form_nested_clusters(rw, effects, block);
    }
    let groups = groups::ops_by_name(rw, block)?;
    for (name, &op) in &metadata {
        if !groups.contains_key(name) {
            rw.rewrite(UNUSED.of(op), |edit| edit.erase(op))?;
        }
    }
    for (name, ops) in groups {
        if let Some(&metadata) = metadata.get(&name) {
            let replicas = tf::TPUReplicateMetadata::wrap(metadata).num_replicas(rw).unwrap_or(0);
            let cluster = gather::form_cluster(rw, effects, &ops, metadata)?;
            replicate::replicate(rw, cluster, replicas)?;
        } else {
            let missing = format!("the TPUReplicateMetadata for the '{REPLICATION_INFO}' of this op is missing");
            rw.report(ops[0], Severity::Warning, missing);
            ops.into_iter().for_each(|op| rw.refuse(NO_METADATA.of((op, name)).seeing(Evidence::ParentRegionOfOp(op))));
        }
    }
    if rw.is_recording() {
        refuse_nested(rw, block);
    }
    Ok(())
}

fn form_nested_clusters(rw: &mut Rewriter, effects: &SideEffects, block: Block) -> PassResult {
    for op in rw.ops(block).collect::<Vec<_>>() {
        if let Some(name) = rw.attr(op, REPLICATION_INFO) {
            refuse_other_device(rw, op);
            rw.refuse(NO_METADATA.of((op, name)).seeing(Evidence::ParentRegionOfOp(op)));
        }
        for region in rw.regions(op).to_vec() {
            let inner =
                rw.only_block(region).ok_or_else(|| rw.op_error(op, "is expected to have single block regions"))?;
            form_clusters(rw, effects, inner)?;
        }
    }
    Ok(())
}

fn remove_replication_markers(rw: &mut Rewriter, function: Op) -> PassResult {
    for marker in tf::ReplicationMarker::collect(rw, function).map(View::op) {
        let inputs: Vec<Value> = rw.operands(marker).collect();
        let first_use = rw.results(marker).find_map(|result| rw.uses(result).next());
        match first_use {
            None => rw.rewrite(UNUSED.of(marker), |edit| edit.erase(marker))?,
            Some(_)
                if let [value] = inputs[..]
                    && rw.result_count(marker) == 1 =>
            {
                rw.rewrite(FORWARDED.of((marker, value)), |edit| edit.replace_op(marker, &[value]))?;
            }
            Some(operand) => {
                let (index, user) = (rw.operand_number(operand), rw.name(rw.owner(operand)));
                return Err(rw.op_error(
                    marker,
                    format_args!("is expected to have no uses, but is operand #{index} of '{user}'"),
                ));
            }
        }
    }
    Ok(())
}
