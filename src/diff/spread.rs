//! Spreads from each pair to the ops next to it: its producers, its users and its parent.

use super::matcher::{Matcher, Rule};
use super::side::{NONE, Side, mix};
use crate::ir::Op;
use rustc_hash::FxHashMap;

impl Matcher<'_> {
    /// Pairs neighbours that have the same content.
    pub fn spread_to_alike(&mut self) {
        while !self.fresh.is_empty() {
            let first = self.half_spread.len();
            while !self.fresh.is_empty() {
                let mut fresh = std::mem::take(&mut self.fresh);
                fresh.sort_unstable();
                fresh.iter().for_each(|&pair| self.pair_neighbours(pair, true));
                self.half_spread.extend(fresh);
            }
            let parents = self.rank_parents(&self.half_spread[first..]);
            self.pair_parents(parents, true);
        }
    }

    /// Pairs neighbours that only have the same name too, whenever those that are alike have found each other.
    pub fn spread(&mut self) {
        self.spread_to_alike();
        while !self.half_spread.is_empty() {
            let pairs = std::mem::take(&mut self.half_spread);
            let parents = self.rank_parents(&pairs);
            self.pair_parents(parents, false);
            self.spread_to_alike();
            pairs.into_iter().for_each(|pair| self.pair_neighbours(pair, false));
            self.spread_to_alike();
        }
    }

    fn pair_neighbours(&mut self, (x, y): (usize, usize), alike_only: bool) {
        if !self.sides[0].nodes[x].may_have_free_neighbour {
            return;
        }
        let (before, after) = (self.sides[0].ir, self.sides[1].ir);
        let (old_op, new_op) = (self.sides[0].nodes[x].op, self.sides[1].nodes[y].op);
        if before.operand_count(old_op) == after.operand_count(new_op) {
            for (old_value, new_value) in before.operands(old_op).zip(after.operands(new_op)) {
                let [old, new] = &self.sides;
                if let (Some(x), Some(y)) = (old.definer(old_value), new.definer(new_value))
                    && (!alike_only || old.nodes[x].content == new.nodes[y].content)
                    && (!alike_only || old.nodes[x].scope == new.nodes[y].scope)
                {
                    self.pair(x, y);
                }
            }
        }
        let free_users = |side: &Side, op: Op| {
            let users = side.ir.op_users(op).filter_map(|user| side.index(user)).filter(|&user| side.is_free(user));
            let key = |user: usize| if alike_only { side.nodes[user].content } else { side.nodes[user].name };
            let mut keyed: Vec<_> = users.map(|user| (mix(0, key(user)), user)).collect();
            keyed.dedup();
            keyed
        };
        let old_users = free_users(&self.sides[0], old_op);
        if !old_users.is_empty() {
            self.pair_keyed([old_users, free_users(&self.sides[1], new_op)], Rule::Unique);
        }
    }

    /// Each pair votes for its parents, and the parents with most votes go first.
    fn rank_parents(&self, pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
        let [old, new] = &self.sides;
        let mut votes = FxHashMap::default();
        for &(x, y) in pairs {
            let (x, y) = (old.nodes[x].parent, new.nodes[y].parent);
            if x != NONE && y != NONE && old.is_free(x as usize) && new.is_free(y as usize) {
                *votes.entry((x as usize, y as usize)).or_insert(0) += 1;
            }
        }
        let mut ranked: Vec<_> =
            votes.into_iter().map(|(parents, votes)| (std::cmp::Reverse::<u32>(votes), parents)).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, parents)| parents).collect()
    }

    fn pair_parents(&mut self, parents: Vec<(usize, usize)>, alike_only: bool) {
        for (x, y) in parents {
            let (old, new) = (&self.sides[0].nodes[x], &self.sides[1].nodes[y]);
            // Two functions are not one just because an op went from one to the other.
            if (!alike_only || old.content == new.content) && (old.symbol == new.symbol || self.shares_most(x, y)) {
                self.pair(x, y);
            }
        }
    }

    /// Only a sample is looked at, as the question can come up once for each child.
    fn shares_most(&self, x: usize, y: usize) -> bool {
        let [old, new] = &self.sides;
        let stays = |&child: &usize| {
            new.nodes.get(old.nodes[child].partner as usize).is_some_and(|node| node.parent as usize == y)
        };
        let sample = || old.children(x).take(32);
        2 * sample().filter(stays).count() >= sample().count()
    }
}
