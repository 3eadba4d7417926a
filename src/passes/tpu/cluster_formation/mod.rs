//! Gathers the ops that share a `_replication_info` into a `tf_device.cluster`, and replicates it.

mod gather;
mod groups;
mod partitioned_outputs;
mod replicate;

use super::attributes::REPLICATION_INFO;
use crate::analysis::tf::SideEffects;
use crate::dialects::{func, tf};
use crate::ir::{Block, Dict, Evidence, Op, PassResult, Reason, Severity, Value, View};
use crate::rewrite::{Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-tpu-cluster-formation",
    "Gathers the ops that share a `_replication_info` into a cluster, and replicates it.",
    run,
)
.on_modules()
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

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    for constant in tf::Const::collect(rw, module) {
        if let Some(value) = constant.value(rw) {
            let attrs = Dict::empty().with(tf::Const::ATTR.value, value);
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
    Ok(())
}

fn form_nested_clusters(rw: &mut Rewriter, effects: &SideEffects, block: Block) -> PassResult {
    for op in rw.ops(block).collect::<Vec<_>>() {
        if let Some(name) = rw.attr(op, REPLICATION_INFO).filter(|_| rw.dialect(op) == "tf") {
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
