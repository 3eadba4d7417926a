//! A lowering puts the new ops where the old one stood. So in each function, the ops that are explained and still in
//! order are fences, and the unexplained ops between two fences come from the lost ops between the same two.
//!
//! `align` first pairs the ops that are alike, in order, which makes more fences. `share_out` then cuts what is left
//! of a gap after each op whose value leaves it, and gives one such run to each lost op.

use super::likeness::Likeness;
use super::structure::{Inference, is_constant};
use crate::diff::longest_increasing;
use crate::ir::{Ir, Op, Trait};
use std::collections::BTreeMap;

/// A gap is aligned if its table has no more cells than this.
const MAX_CELLS: usize = 4 << 20;
/// If a gap cannot be cut, its ops come from all its lost ops, unless there are more than this.
const MAX_SHARED_ORIGINS: usize = 3;

struct Gap {
    lost: Vec<Op>,
    open: Vec<Op>,
    /// The rank of the new op that closes it.
    end: usize,
}

/// The name of the innermost symbol around the op.
pub fn scope(ir: &Ir, op: Op) -> &'static str {
    ir.ancestors(op).find_map(|outer| ir.symbol_name(outer)).unwrap_or("")
}

/// For each scope, its old and its new ops, without constants.
fn scopes(inference: &Inference) -> Vec<[Vec<Op>; 2]> {
    let mut scopes = BTreeMap::<&str, [Vec<Op>; 2]>::new();
    for (side, order) in [inference.old, inference.new].into_iter().enumerate() {
        for &op in order.ops.iter().filter(|&&op| !is_constant(order.ir, op)) {
            scopes.entry(scope(order.ir, op)).or_default()[side].push(op);
        }
    }
    scopes.into_values().collect()
}

fn cut(inference: &Inference, [old, new]: &[Vec<Op>; 2]) -> Vec<Gap> {
    let index_of = |op: Op| old.binary_search_by_key(&inference.old.rank[op], |&op| inference.old.rank[op]).ok();
    let pairs = new.iter().enumerate().filter_map(|(y, &op)| Some((index_of(inference.counterpart[op]?)?, y)));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs.dedup_by_key(|pair| pair.0);
    let (mut gaps, mut next) = (Vec::new(), (0, 0));
    for (x, y) in longest_increasing(&pairs).into_iter().chain([(old.len(), new.len())]) {
        let lost: Vec<Op> = old[next.0..x].iter().copied().filter(|&op| !inference.has_heir[op]).collect();
        let open: Vec<Op> = new[next.1..y].iter().copied().filter(|&op| inference.is_open(op)).collect();
        if !lost.is_empty() && !open.is_empty() {
            gaps.push(Gap { lost, open, end: new.get(y).map_or(usize::MAX, |&op| inference.new.rank[op]) });
        }
        next = (x + 1, y + 1);
    }
    gaps
}

/// A conversion that keeps the blocks has as many branches after as before.
fn pair_branches(inference: &mut Inference, gap: &Gap) {
    let (before, after) = (inference.old.ir, inference.new.ir);
    let [old, new] = [(before, &gap.lost), (after, &gap.open)]
        .map(|(ir, ops)| ops.iter().copied().filter(|&op| ir.successor_count(op) > 0).collect::<Vec<_>>());
    if old.iter().map(|&op| before.successor_count(op)).eq(new.iter().map(|&op| after.successor_count(op))) {
        old.into_iter().zip(new).for_each(|(old, new)| inference.pair(old, new));
    }
}

/// The pairs of indices, in order on both sides, whose scores have the highest sum. Of equal choices it takes the
/// later, as an expansion ends in its main op.
pub fn best_pairs(rows: usize, columns: usize, score: &dyn Fn(usize, usize) -> u32) -> Vec<(usize, usize)> {
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Vec::new();
    }
    let width = columns + 1;
    let mut best = vec![0u32; (rows + 1) * width];
    for x in 0..rows {
        for y in 0..columns {
            let at = x * width + y;
            best[at + width + 1] = (best[at] + score(x, y)).max(best[at + 1]).max(best[at + width]);
        }
    }
    let (mut pairs, mut x, mut y) = (Vec::new(), rows, columns);
    while x > 0 && y > 0 {
        let (at, score) = (x * width + y, score(x - 1, y - 1));
        if score > 0 && best[at] == best[at - width - 1] + score {
            (x, y) = (x - 1, y - 1);
            pairs.push((x, y));
        } else if best[at] == best[at - 1] {
            y -= 1;
        } else {
            x -= 1;
        }
    }
    pairs
}

fn pair_alike(inference: &mut Inference, lost: &[Op], open: &[Op]) {
    if lost.len().saturating_mul(open.len()) <= MAX_CELLS {
        let likeness = Likeness::new(inference, lost, open);
        for (x, y) in best_pairs(lost.len(), open.len(), &|x, y| likeness.of(x, y)) {
            inference.pair(lost[x], open[y]);
        }
    }
}

pub fn align(inference: &mut Inference) {
    let mut outlined = Vec::new();
    for scope in scopes(inference) {
        cut(inference, &scope).iter().for_each(|gap| pair_branches(inference, gap));
        cut(inference, &scope).iter().for_each(|gap| pair_alike(inference, &gap.lost, &gap.open));
        if scope[0].is_empty() {
            outlined.extend(scope[1].iter().filter(|&&op| inference.is_open(op)));
        }
    }
    // The body of a new function comes from wherever ops of the same names were lost.
    outlined.sort_unstable_by_key(|&op| inference.new.rank[op]);
    let (before, after) = (inference.old.ir, inference.new.ir);
    let names: rustc_hash::FxHashSet<_> = outlined.iter().map(|&op| after.written_name(op)).collect();
    let is_candidate = |&op: &Op| !inference.has_heir[op] && names.contains(before.written_name(op));
    let lost: Vec<Op> = inference.old.ops.iter().copied().filter(is_candidate).collect();
    pair_alike(inference, &lost, &outlined);
}

pub fn share_out(inference: &mut Inference) {
    let (before, new) = (inference.old.ir, inference.new);
    for scope in scopes(inference) {
        for Gap { mut lost, open, end } in cut(inference, &scope) {
            lost.retain(|&op| before.offset(op).is_some() && !before.has_trait(op, Trait::Terminator));
            let leaves_gap = |&op: &Op| new.ir.op_users(op).any(|user| new.rank[user] > end);
            let mut runs: Vec<&[Op]> = open.split_inclusive(leaves_gap).collect();
            // What follows the last such value only prepares the op that closes the gap.
            if runs.len() > lost.len() && !open.last().is_some_and(leaves_gap) {
                runs.pop();
            }
            if runs.len() >= lost.len() {
                for (run, &old) in runs.iter().rev().zip(lost.iter().rev()) {
                    run.iter().for_each(|&op| inference.derive(&[old], op));
                }
            } else if lost.len() <= MAX_SHARED_ORIGINS {
                open.iter().for_each(|&op| inference.derive(&lost, op));
            }
        }
    }
}
