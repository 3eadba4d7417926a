//! Finds the cluster results that each replica splits among its cores.

use crate::dialects::tf;
use crate::ir::{Ir, Op, PassResult, Value, View};

/// What stands between one result of a cluster and its pieces.
#[derive(Default)]
pub struct Partitioning {
    /// One `tf.TPUPartitionedOutputV2` for each replica; empty if the result stays whole.
    pub splits: Vec<Op>,
    /// The identities between the replicated output and the splits.
    pub identities: Vec<tf::Identity>,
}

impl Partitioning {
    pub fn of(ir: &Ir, result: Value, replicas: i64) -> PassResult<Self> {
        let mut found = Self::default();
        let Some((replicated, _)) = only_user(ir, result, tf::TPUReplicatedOutput::NAME) else { return Ok(found) };
        for (split, identities) in
            ir.results(replicated).filter_map(|copy| only_user(ir, copy, tf::TPUPartitionedOutputV2::NAME))
        {
            found.splits.push(split);
            found.identities.extend(identities);
        }
        let (Some(&first), count) = (found.splits.first(), found.splits.len()) else { return Ok(found) };
        let wanted = format_args!(
            "expected zero or {replicas} 'TPUPartitionedOutput' ops, one for each replica, but got {count}"
        );
        ir.require(first, count as i64 == replicas, wanted)?;
        let is_alike = found.splits.iter().all(|&split| ir.result_count(split) == ir.result_count(first));
        ir.require(first, is_alike, "is expected to have as many results in every replica")?;
        Ok(found)
    }
}

/// The op of this name that alone uses the value, and the identities on the way to it.
fn only_user(ir: &Ir, mut value: Value, name: &str) -> Option<(Op, Vec<tf::Identity>)> {
    let mut identities = Vec::new();
    loop {
        let user = ir.owner(ir.only_use(value)?);
        let Some(identity) = tf::Identity::cast(ir, user) else {
            return ir.is(user, name).then_some((user, identities));
        };
        identities.push(identity);
        value = identity.output(ir);
    }
}
