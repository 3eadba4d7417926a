//! Aligns the unpaired ops that lie between the same two pairs, as a line diff would.

use super::few_edits::common_subsequence;
use super::matcher::{Matcher, Rule};
use super::moves::longest_increasing;
use super::side::Node;
use std::collections::BTreeMap;

/// The most cells in a gap's table for each op in the gap. A larger gap gets as many steps without a table.
const MAX_CELLS_PER_OP: usize = 64;

impl Matcher<'_> {
    /// Goes from the outside in, so that the ops within a newly paired loop get their turn.
    pub fn align_gaps(&mut self, key: fn(&Node) -> u32) {
        for x in 0..self.sides[0].nodes.len() {
            let Node { partner, body, .. } = self.sides[0].nodes[x];
            if body != 0 && !self.sides[0].is_free(x) {
                self.align_children(x, partner as usize, key);
            }
        }
    }

    fn align_children(&mut self, x: usize, y: usize, key: fn(&Node) -> u32) {
        let [old, new] = &self.sides;
        let (old, new): (Vec<_>, Vec<_>) = (old.children(x).collect(), new.children(y).collect());
        self.align_lists(&old, &new, key);
    }

    /// Goes by the order of the text alone, for ops whose loops or blocks were replaced around them.
    pub fn align_scopes(&mut self, key: fn(&Node) -> u32) {
        let mut scopes = BTreeMap::<u32, [Vec<usize>; 2]>::new();
        for (which, side) in self.sides.iter().enumerate() {
            for (index, node) in side.nodes.iter().enumerate() {
                scopes.entry(node.scope).or_default()[which].push(index);
            }
        }
        scopes.values().for_each(|[old, new]| self.align_lists(old, new, key));
    }

    fn align_lists(&mut self, old_list: &[usize], new_list: &[usize], key: fn(&Node) -> u32) {
        let [old, new] = &self.sides;
        let free = [(old, old_list), (new, new_list)].map(|(side, list)| {
            let key = |node: &Node| u64::from(key(node)) << 32 | u64::from(node.symbol);
            list.iter()
                .filter(|&&index| side.is_free(index))
                .map(|&index| (key(&side.nodes[index]), index))
                .collect::<Vec<_>>()
        });
        if free.iter().any(Vec::is_empty) {
            return;
        }
        let pairs = old_list.iter().map(|&x| (x, old.nodes[x].partner as usize));
        let fences = longest_increasing(&pairs.filter(|(_, y)| new_list.binary_search(y).is_ok()).collect::<Vec<_>>());
        let [mut old_rest, mut new_rest] = [&free[0][..], &free[1][..]];
        for (old_fence, new_fence) in fences.into_iter().chain([(usize::MAX, usize::MAX)]) {
            let (old_gap, new_gap);
            (old_gap, old_rest) = old_rest.split_at(old_rest.partition_point(|&(_, index)| index < old_fence));
            (new_gap, new_rest) = new_rest.split_at(new_rest.partition_point(|&(_, index)| index < new_fence));
            self.align(old_gap, new_gap);
        }
    }

    /// In order is the last resort: there, one edit shifts every later pair of its key.
    fn align_long(&mut self, old: &[(u64, usize)], new: &[(u64, usize)]) {
        let [old_keys, new_keys] = [old, new].map(|gap| gap.iter().map(|&(key, _)| key).collect::<Vec<_>>());
        match common_subsequence(&old_keys, &new_keys, MAX_CELLS_PER_OP * (old.len() + new.len())) {
            Some(pairs) => pairs.into_iter().for_each(|(i, j)| self.pair(old[i].1, new[j].1)),
            None => self.pair_keyed([old.to_vec(), new.to_vec()], Rule::InOrder),
        }
    }

    /// Pairs a longest common subsequence of keys, early ops first.
    fn align(&mut self, old: &[(u64, usize)], new: &[(u64, usize)]) {
        let cells = old.len().saturating_mul(new.len());
        if cells == 0 {
            return;
        } else if cells / (old.len() + new.len()) > MAX_CELLS_PER_OP {
            return self.align_long(old, new);
        }
        let width = new.len() + 1;
        let mut longest = vec![0u16; (old.len() + 1) * width];
        for i in (0..old.len()).rev() {
            for j in (0..new.len()).rev() {
                let at = i * width + j;
                longest[at] = if old[i].0 == new[j].0 {
                    longest[at + width + 1] + 1
                } else {
                    longest[at + width].max(longest[at + 1])
                };
            }
        }
        let (mut i, mut j) = (0, 0);
        while i < old.len() && j < new.len() {
            if old[i].0 == new[j].0 {
                self.pair(old[i].1, new[j].1);
                (i, j) = (i + 1, j + 1);
            } else if longest[(i + 1) * width + j] >= longest[i * width + j + 1] {
                i += 1;
            } else {
                j += 1;
            }
        }
    }
}
