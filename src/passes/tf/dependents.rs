//! Finds the ops of a block that depend on a growing group, without ever looking at one op twice.

use crate::analysis::tf::SideEffects;
use crate::ir::limits::MAX_DEPENDENCES;
use crate::ir::{Block, Ir, Op, PassResult};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The dependences that a pass has followed. Each group follows its own, so many groups over one stretch multiply.
#[derive(Default)]
pub struct Budget(usize);

/// Good until the next edit. Members must be added in text order.
pub struct Dependents<'a> {
    ir: &'a Ir,
    block: Block,
    /// With these, an op that must stay after another depends on it too.
    effects: Option<&'a SideEffects>,
    pending: BinaryHeap<Reverse<(u64, Op)>>,
    members: FxHashSet<Op>,
    reached: FxHashSet<Op>,
}

impl<'a> Dependents<'a> {
    pub fn new(ir: &'a Ir, block: Block, effects: Option<&'a SideEffects>) -> Self {
        Self { ir, block, effects, pending: BinaryHeap::new(), members: <_>::default(), reached: <_>::default() }
    }

    pub fn add_member(&mut self, op: Op) {
        self.members.insert(op);
        self.follow(op);
    }

    /// Finds the dependents in front of `limit`, and gives those that are new, in text order.
    pub fn advance_to(&mut self, limit: Op, budget: &mut Budget) -> PassResult<Vec<Op>> {
        let mut found = Vec::new();
        while let Some(&Reverse((_, op))) = self.pending.peek().filter(|next| next.0.0 < self.ir.order(limit)) {
            self.pending.pop();
            budget.0 += 1;
            if !self.members.contains(&op) && self.reached.insert(op) {
                found.push(op);
                self.follow(op);
            }
        }
        let message = format_args!("would take the pass past the limit of {MAX_DEPENDENCES} dependences followed");
        self.ir.require(limit, budget.0 <= MAX_DEPENDENCES, message).map(|()| found)
    }

    /// Whether the op was found to depend on the group without belonging to it.
    pub fn contains(&self, op: Op) -> bool {
        self.reached.contains(&op)
    }

    fn follow(&mut self, op: Op) {
        let ir = self.ir;
        let ordered_after = self.effects.map_or(&[][..], |effects| effects.successors(op)).iter().copied();
        let next = ir.op_users(op).chain(ordered_after).filter_map(|user| ir.ancestor_in_block(self.block, user));
        self.pending.extend(next.map(|user| Reverse((ir.order(user), user))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_budget_is_named() {
        let text = "%0 = \"a.b\"() : () -> i1\n\"a.c\"(%0) : (i1) -> ()\n\"a.d\"() : () -> ()";
        let ir = crate::dialects::read(text.to_owned()).unwrap();
        let ops: Vec<Op> = ir.children(ir.root()).collect();
        let advance = |spent| {
            let mut dependents = Dependents::new(&ir, ir.body(ir.root()).unwrap(), None);
            dependents.add_member(ops[0]);
            dependents.advance_to(ops[2], &mut Budget(spent))
        };
        assert_eq!(advance(MAX_DEPENDENCES - 1).unwrap(), [ops[1]]);
        assert!(advance(MAX_DEPENDENCES).unwrap_err().message.contains("past the limit of 30000000 dependences"));
    }
}
