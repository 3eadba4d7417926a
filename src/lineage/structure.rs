//! Infers origins without locations. An old op with no partner in the diff is *lost*; a new one is *fresh*.
//!
//! Each rule explains only the fresh ops that the surer rules before it have left:
//! 1. A symbol comes from the lost symbol of its name, and an inlined op from its original: see `inlining`.
//! 2. Where an op used a lost op's value and now uses a fresh op's, the fresh op replaced the lost one.
//! 3. Where an op stood in a lost op and now stands in a fresh one, likewise.
//! 4. Between the same two explained ops, fresh ops come from lost ones: see `gaps`.
//! 5. What is left was made for its neighbours: the ops that it holds, feeds, stands in or uses.

use super::{Basis, Order, Parentage, PerOp, gaps, inlining};
use crate::diff::Diff;
use crate::ir::{Ir, Op, Trait, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// An op that was put around others, such as a tile loop, comes from at most this many of them.
const MAX_WRAPPED: usize = 8;

pub struct Inference<'a> {
    pub old: &'a Order<'a>,
    pub new: &'a Order<'a>,
    pub diff: &'a Diff,
    origins: PerOp<Vec<Op>>,
    /// By new op, the old one whose very place it takes.
    pub counterpart: PerOp<Option<Op>>,
    /// By old op.
    pub has_heir: PerOp<bool>,
    /// Old values and the new ones that stand for them.
    pub replaced: FxHashMap<Value, Value>,
}

pub fn is_constant(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::ConstantLike)
}

pub fn infer(old: &Order, new: &Order, diff: &Diff) -> PerOp<Parentage> {
    let (origins, counterpart, has_heir) = (PerOp::new(new.ir), PerOp::new(new.ir), PerOp::new(old.ir));
    let mut inference = Inference { old, new, diff, origins, counterpart, has_heir, replaced: FxHashMap::default() };
    for &op in &new.ops {
        diff.op_before(op).into_iter().for_each(|partner| inference.pair(partner, op));
    }
    if new.ops.iter().any(|&op| inference.is_open(op)) {
        inference.pair_symbols();
        inlining::follow_calls(&mut inference);
        inference.follow_replaced_values();
        inference.follow_holders();
        gaps::align(&mut inference);
        inference.follow_holders();
        gaps::share_out(&mut inference);
        inference.pair_constants();
        inference.ask_neighbours();
    }
    let mut found = PerOp::new(new.ir);
    for &op in &new.ops {
        let origins = std::mem::take(&mut inference.origins[op]);
        found[op] = Parentage { origins, absorbed: Vec::new(), basis: Basis::Structure };
    }
    found
}

impl Inference<'_> {
    pub fn is_lost(&self, old: Op) -> bool {
        self.diff.op_after(old).is_none()
    }

    fn is_fresh(&self, new: Op) -> bool {
        self.diff.op_before(new).is_none()
    }

    /// Whether the new op is yet to be explained.
    pub fn is_open(&self, new: Op) -> bool {
        self.origins[new].is_empty()
    }

    /// A terminator that goes with its loop or the like is a part of that op. A function's is an op in its own right.
    fn whole_of(&self, old: Op) -> Op {
        let ir = self.old.ir;
        let is_part = self.is_lost(old) && ir.has_trait(old, Trait::Terminator) && ir.successor_count(old) == 0;
        match ir.parent_op(old) {
            Some(parent) if is_part && ir.symbol_name(parent).is_none() => parent,
            _ => old,
        }
    }

    pub fn derive(&mut self, sources: &[Op], new: Op) {
        if self.is_open(new) {
            self.origins[new] = sources.iter().map(|&old| self.whole_of(old)).collect();
            sources.iter().for_each(|&old| self.has_heir[old] = true);
        }
    }

    pub fn pair(&mut self, old: Op, new: Op) {
        if self.is_open(new) {
            self.counterpart[new] = Some(old);
            self.derive(&[old], new);
        }
    }

    fn pair_symbols(&mut self) {
        let (before, after) = (self.old.ir, self.new.ir);
        let mut lost = FxHashMap::<&str, Vec<Op>>::default();
        for &op in self.old.ops.iter().rev().filter(|&&op| self.is_lost(op)) {
            before.symbol_name(op).into_iter().for_each(|name| lost.entry(name).or_default().push(op));
        }
        for &op in &self.new.ops {
            if self.is_open(op)
                && let Some(old) = after.symbol_name(op).and_then(|name| lost.get_mut(name)?.pop())
            {
                self.pair(old, op);
            }
        }
    }

    fn follow_replaced_values(&mut self) {
        let (before, after) = (self.old.ir, self.new.ir);
        let mut seen = FxHashSet::default();
        for &user in &self.new.ops {
            let Some(old_user) = self.diff.op_before(user) else { continue };
            if before.operand_count(old_user) != after.operand_count(user) {
                continue;
            }
            for (old, new) in before.operands(old_user).zip(after.operands(user)) {
                let Some(owner) = before.value_op(old) else { continue };
                if !self.is_lost(owner) || !seen.insert((old, new)) {
                    continue;
                }
                let is_first = *self.replaced.entry(old).or_insert(new) == new;
                match (before.defining_op(old), after.defining_op(new)) {
                    // Further stand-ins for one result are copies, which were made for their users.
                    (Some(_), Some(definer)) if is_first => self.pair(owner, definer),
                    (None, Some(definer)) => self.derive(&[owner], definer),
                    (_, None) => self.derive_control_flow(owner, new),
                    _ => {}
                }
            }
        }
    }

    /// A value of `owner` is now a block's argument: the branches that pass it, and those that it decides, replace it.
    fn derive_control_flow(&mut self, owner: Op, argument: Value) {
        let after = self.new.ir;
        let Some(block) = after.argument_owner(argument) else { return };
        if after.is_entry_block(block) {
            return;
        }
        after.incoming_edges(block).for_each(|(branch, _)| self.derive(&[owner], branch));
        for user in after.users(argument) {
            if self.is_open(user)
                && let Some(branch) = after.op_users(user).find(|&next| after.successor_count(next) > 0)
            {
                self.derive(&[owner], user);
                self.derive(&[owner], branch);
            }
        }
    }

    /// Goes outwards on both sides. If the new nest is deeper, its outer ops all come from the outermost lost one.
    fn follow_holders(&mut self) {
        let (before, after) = (self.old.ir, self.new.ir);
        for &op in &self.new.ops {
            let Some(old) = self.counterpart[op] else { continue };
            if is_constant(after, op) || !after.parent_op(op).is_some_and(|parent| self.is_open(parent)) {
                continue;
            }
            let is_replaced = |&outer: &Op| self.is_lost(outer) && before.symbol_name(outer).is_none();
            let lost: Vec<Op> = before.ancestors(old).take_while(is_replaced).collect();
            let fresh: Vec<Op> = after.ancestors(op).take_while(|&outer| self.is_open(outer)).collect();
            let Some(outermost) = lost.len().checked_sub(1) else { continue };
            for (depth, &holder) in fresh.iter().enumerate() {
                self.pair(lost[depth.min(outermost)], holder);
            }
        }
    }

    /// Constants are hoisted and shared, so their place says nothing. Their value does.
    fn pair_constants(&mut self) {
        let (before, after) = (self.old.ir, self.new.ir);
        let key = |ir: &Ir, op: Op| Some((gaps::scope(ir, op), ir.constant(ir.results(op).next()?)?));
        let lost = self.old.ops.iter().rev().filter(|&&op| !self.has_heir[op]);
        let mut lost: FxHashMap<_, Op> = lost.filter_map(|&op| Some((key(before, op)?, op))).collect();
        for &op in &self.new.ops {
            if self.is_open(op)
                && let Some(old) = key(after, op).and_then(|key| lost.remove(&key))
            {
                self.derive(&[old], op);
            }
        }
    }

    fn share(&mut self, op: Op, neighbour: Option<Op>) {
        if let Some(neighbour) = neighbour {
            self.origins[op] = self.origins[neighbour].clone();
        }
    }

    fn ask_contents(&mut self, op: Op) {
        let after = self.new.ir;
        let is_work = |&inner: &Op| !is_constant(after, inner) && !after.has_trait(inner, Trait::Terminator);
        let mut origins = Vec::new();
        for &origin in after.children(op).filter(is_work).flat_map(|inner| &self.origins[inner]) {
            if origins.len() < MAX_WRAPPED && !origins.contains(&origin) {
                origins.push(origin);
            }
        }
        self.origins[op] = origins;
    }

    fn ask_users(&mut self) {
        let after = self.new.ir;
        for &op in self.new.ops.iter().rev() {
            if self.is_open(op) {
                self.ask_contents(op);
            }
            if self.is_open(op) {
                let users = after.op_users(op).filter(|&user| !self.is_open(user));
                self.share(op, users.min_by_key(|&user| self.new.rank[user]));
            }
        }
    }

    fn ask_neighbours(&mut self) {
        let after = self.new.ir;
        self.ask_users();
        for &op in &self.new.ops {
            if self.is_open(op) {
                let tells = |&other: &Op| !self.is_open(other) && !is_constant(after, other);
                let producers = || after.operands(op).filter_map(|value| after.defining_op(value)).filter(tells);
                let holder = after.parent_op(op).filter(|&outer| after.symbol_name(outer).is_none());
                let near = holder.into_iter().chain(producers()).chain(after.previous_op(op));
                let fresh = near.filter(tells).find(|&other| self.is_fresh(other));
                self.share(op, fresh.or_else(|| producers().next()));
            }
        }
        self.ask_users();
    }
}
