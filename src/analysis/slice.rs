//! The ops that an op or a value comes from, or goes to.

use crate::ir::{Ir, Op, Trait, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy)]
pub struct Reach {
    pub backward: bool,
    pub forward: bool,
    /// In steps along def-use edges.
    pub depth: usize,
    pub most_ops: usize,
}

/// The ops that give a value: its defining op or, for an argument, the op or the branches that pass it.
pub fn producers(ir: &Ir, value: Value) -> Vec<Op> {
    match ir.argument_owner(value) {
        None => ir.defining_op(value).into_iter().collect(),
        Some(block) if ir.is_entry_block(block) => {
            ir.block_op(block).into_iter().filter(|&op| !is_boundary(ir, op)).collect()
        }
        Some(block) => ir.incoming_edges(block).map(|(branch, _)| branch).collect(),
    }
}

fn is_boundary(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::IsolatedFromAbove) || ir.symbol_name(op).is_some()
}

/// Values flow out of an op's regions through their terminators.
fn upstream(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let exits = blocks
        .filter_map(|block| ir.terminator(block))
        .filter(|&last| ir.operand_count(last) > 0 && ir.successor_count(last) == 0);
    ir.operands(op).flat_map(|value| producers(ir, value)).chain(exits)
}

/// An op's operands flow into its results, its regions and its successors; a terminator's into the op around it.
fn downstream(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    let blocks = ir.regions(op).iter().filter_map(|&region| ir.entry_block(region)).chain(ir.successors(op));
    let values = ir.results(op).chain(blocks.flat_map(|block| ir.arguments(block)).copied());
    let is_exit = ir.next_op(op).is_none()
        && ir.result_count(op) + ir.successor_count(op) == 0
        && ir.might_have_trait(op, Trait::Terminator);
    values
        .flat_map(|value| ir.users(value))
        .chain(ir.parent_op(op).filter(|&parent| is_exit && !is_boundary(ir, parent)))
}

/// The seeds and what they reach, nearest first. With both directions it is a neighbourhood, and may turn at each op.
pub fn slice(ir: &Ir, seeds: impl IntoIterator<Item = Op>, reach: Reach) -> IndexSet<Op, FxBuildHasher> {
    let mut ops: IndexSet<Op, FxBuildHasher> = seeds.into_iter().take(reach.most_ops).collect();
    let mut frontier = 0..ops.len();
    for _ in 0..reach.depth {
        for index in frontier.clone() {
            let (backward, forward) =
                (reach.backward.then(|| upstream(ir, ops[index])), reach.forward.then(|| downstream(ir, ops[index])));
            for next in backward.into_iter().flatten().chain(forward.into_iter().flatten()) {
                if ops.len() >= reach.most_ops {
                    return ops;
                }
                ops.insert(next);
            }
        }
        frontier = frontier.end..ops.len();
        if frontier.is_empty() {
            break;
        }
    }
    ops
}
