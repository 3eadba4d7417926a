//! Finds the fewest paired ops whose moving explains the new order.

use super::matcher::Matcher;
use super::side::Side;

/// A longest run of the pairs whose second halves increase.
pub fn longest_increasing(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the index of the lowest end that a run of that length has.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, &(_, value)) in pairs.iter().enumerate() {
        let is_lower = |&end: &usize| pairs[end].1 < value;
        // Most pairs are in order.
        let len = if ends.last().is_none_or(is_lower) { ends.len() } else { ends.partition_point(is_lower) };
        previous.push(len.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(len) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut run: Vec<_> =
        std::iter::successors(ends.last().copied(), |&index| previous[index]).map(|index| pairs[index]).collect();
    run.reverse();
    run
}

/// For each op, the nearest paired op around it, and which of its regions. When a lowering
/// replaces a loop with another kind, the ops within have not moved.
fn homes(side: &Side) -> Vec<(usize, usize)> {
    let mut homes = vec![(0, 0); side.nodes.len()];
    for (index, node) in side.nodes.iter().enumerate().skip(1) {
        let parent = node.parent as usize;
        let region = side.ir.parent_region(node.op).map_or(0, |region| side.ir.region_index(region));
        homes[index] = if side.is_free(parent) { homes[parent] } else { (parent, region) };
    }
    homes
}

/// For each op of the new module, whether it moved.
pub fn find_moves(matcher: &Matcher) -> Vec<bool> {
    let [old, new] = &matcher.sides;
    let (old_homes, new_homes) = (homes(old), homes(new));
    let mut at_home: Vec<_> = matcher.pairs().skip(1).collect();
    at_home.retain(|&(x, y)| (old.nodes[old_homes[x].0].partner as usize, old_homes[x].1) == new_homes[y]);
    at_home.sort_by_key(|&(x, _)| old_homes[x]);

    let mut moved = vec![true; new.nodes.len()];
    moved[0] = false;
    for siblings in at_home.chunk_by(|a, b| old_homes[a.0] == old_homes[b.0]) {
        longest_increasing(siblings).into_iter().for_each(|(_, y)| moved[y] = false);
    }
    moved
}
