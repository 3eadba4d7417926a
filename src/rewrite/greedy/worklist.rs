//! The ops that are still to be looked at: a stack that holds each op at most once.

use crate::ir::{IdTable, Ir, Op, Region};
use smallvec::SmallVec;

/// How often in one iteration a change inside an op brings that op back. Looking at an op can take
/// as long as its contents, so without a bound a large loop body would cost quadratic time.
const MAX_REVISITS: u8 = 48;
/// The same bound holds for an op with more operands and successors than this.
const MANY_OPERANDS: usize = 64;

#[derive(Clone, Copy, Default)]
struct State {
    is_queued: bool,
    revisits: u8,
}

pub struct Worklist {
    scope: Region,
    stack: Vec<Op>,
    states: IdTable<Op, State>,
}

impl Worklist {
    pub fn new(scope: Region) -> Self {
        Self { scope, stack: Vec::new(), states: IdTable::default() }
    }

    #[inline]
    pub fn push(&mut self, op: Op) {
        if !std::mem::replace(&mut self.states.entry(op).is_queued, true) {
            self.stack.push(op);
        }
    }

    /// Does nothing for an op outside the scope.
    pub fn push_with_ancestors(&mut self, ir: &Ir, op: Op) {
        if ir.is_erased(op) {
            return;
        }
        let mut ancestors = SmallVec::<[Op; 8]>::new();
        let mut region = ir.parent_region(op);
        while region != Some(self.scope) {
            let Some(outer) = region.and_then(|region| ir.region_op(region)) else { return };
            ancestors.push(outer);
            region = ir.parent_region(outer);
        }
        if ir.operand_count(op) + ir.successor_count(op) > MANY_OPERANDS {
            self.revisit(op)
        } else {
            self.push(op)
        }
        ancestors.into_iter().for_each(|outer| self.revisit(outer));
    }

    /// For a change inside `outer` that leaves no op to push.
    pub fn push_around(&mut self, ir: &Ir, outer: Op) {
        if !ir.is_erased(outer) && ir.ancestor_in_region(self.scope, outer).is_some() {
            let scope = Some(self.scope);
            let inside = |&op: &Op| ir.parent_op(op).filter(|_| ir.parent_region(op) != scope);
            std::iter::successors(Some(outer), inside).for_each(|op| self.revisit(op));
        }
    }

    fn revisit(&mut self, op: Op) {
        let state = self.states.entry(op);
        if !state.is_queued && state.revisits < MAX_REVISITS {
            state.revisits += 1;
            self.push(op);
        }
    }

    pub fn len(&self) -> usize {
        self.stack.len()
    }

    /// Once an op is gone, a producer that has at most one user left may be dead or match a new pattern.
    pub fn push_producers(&mut self, ir: &Ir, erased: Op) {
        const USES_TO_CHECK: usize = 16;
        for value in ir.operands(erased) {
            let Some(producer) = ir.defining_op(value) else { continue };
            let mut users = ir.users(value).take(USES_TO_CHECK);
            if users.next().is_none_or(|first| users.all(|user| user == first)) {
                self.push_with_ancestors(ir, producer);
            }
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Op> {
        let op = self.stack.pop()?;
        self.states.entry(op).is_queued = false;
        Some(op)
    }

    pub fn reverse(&mut self) {
        self.stack.reverse();
    }
}
