//! Splits launches that would wait for each other by way of a third launch, or of an op without a device.

use super::Cluster;
use crate::ir::{Block, Ir, Op, Reason, Why};
use rustc_hash::FxHashMap;

static CYCLE: Reason = Reason::new(
    "launch-cycle",
    "{0} starts a new launch: {1} needs the launch of {2} first, or launches would wait for each other",
);

pub fn split_cycles(ir: &Ir, block: Block, clusters: Vec<Cluster>, refusals: &mut Vec<Why>) -> Vec<Cluster> {
    if clusters.iter().filter(|cluster| cluster.ops.len() > 1).count() < 2 {
        return clusters;
    }
    // The clusters are the first nodes, and every other op is one of its own.
    let mut nodes = FxHashMap::<Op, usize>::default();
    for (index, cluster) in clusters.iter().enumerate() {
        nodes.extend(cluster.ops.iter().map(|&op| (op, index)));
    }
    for (index, op) in (clusters.len()..).zip(ir.ops(block)) {
        nodes.entry(op).or_insert(index);
    }
    let users = |op| ir.op_users(op).filter_map(|user| ir.ancestor_in_block(block, user));
    let mut edges = Vec::new();
    for op in ir.ops(block) {
        edges.extend(users(op).map(|user| (nodes[&op], nodes[&user])).filter(|(from, to)| from != to));
    }
    let count = clusters.len() + nodes.len();
    let after_cycle = reached_from_cycles(count, &mut edges);
    edges.iter_mut().for_each(|(from, to)| std::mem::swap(from, to));
    let before_cycle = reached_from_cycles(count, &mut edges);

    let mut split = Vec::new();
    for (index, cluster) in clusters.into_iter().enumerate() {
        if !(after_cycle[index] && before_cycle[index]) {
            split.push(cluster);
            continue;
        }
        // Launches that each end before their first outside user cannot form a cycle.
        let (mut ops, mut first_user) = (Vec::<Op>::new(), None);
        for op in cluster.ops {
            if let Some(user) = first_user.take_if(|&mut user| ir.is_before(user, op)) {
                refusals.push(CYCLE.of((op, user, ops[0])));
                split.push(Cluster { device: cluster.device, ops: std::mem::take(&mut ops) });
            }
            ops.push(op);
            let outside = users(op).filter(|user| nodes[user] != index);
            first_user = outside.chain(first_user).min_by_key(|&user| ir.order(user));
        }
        split.push(Cluster { device: cluster.device, ops });
    }
    split
}

/// For each node, whether a topological sort never comes to it.
fn reached_from_cycles(count: usize, edges: &mut [(usize, usize)]) -> Vec<bool> {
    edges.sort_unstable();
    let mut waits_for = vec![0usize; count];
    edges.iter().for_each(|&(_, to)| waits_for[to] += 1);
    let mut ready: Vec<usize> = (0..count).filter(|&node| waits_for[node] == 0).collect();
    while let Some(node) = ready.pop() {
        let outgoing = &edges[edges.partition_point(|&(from, _)| from < node)..];
        for &(_, to) in outgoing.iter().take_while(|&&(from, _)| from == node) {
            waits_for[to] -= 1;
            ready.extend((waits_for[to] == 0).then_some(to));
        }
    }
    waits_for.into_iter().map(|count| count > 0).collect()
}
