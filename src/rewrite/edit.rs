//! The edits that a rewrite can make to ops and values.

use super::NewOp;
use crate::ir::{Attr, Block, Change, Dict, Ir, Mention, Op, OpParts, OpSlot, Region, Type, Use, Value, Why};
use smallvec::SmallVec;

/// Where an op goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    Before(Op),
    After(Op),
    Start(Block),
    End(Block),
}

pub struct Edit<'a> {
    pub(super) ir: &'a mut Ir,
    pub(super) changes: &'a mut Vec<Change>,
    pub(super) why: Why,
    pub(super) origin: Op,
}

impl std::ops::Deref for Edit<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl Edit<'_> {
    pub(super) fn apply(&mut self, change: Change) {
        self.ir.apply(change);
        self.changes.push(change);
    }

    /// Adds the next mention to the rewrite's sentence, such as an op that the rewrite has just made.
    pub fn mention(&mut self, mention: impl Into<Mention>) {
        self.why.mentions.push(mention.into());
    }

    pub(super) fn slot(&self, at: At) -> Option<OpSlot> {
        match at {
            At::Before(op) => Some((self.parent_block(op)?, Some(op))),
            At::After(op) => Some((self.parent_block(op)?, self.next_op(op))),
            At::Start(block) => Some((block, self.first_op(block))),
            At::End(block) => Some((block, None)),
        }
    }

    pub fn create(&mut self, at: At, new: NewOp) -> Op {
        let name = new.model.map_or_else(|| self.registry().resolve(new.name), |model| self.op_name(model));
        let origin = new.model.unwrap_or(self.origin);
        let regions: SmallVec<[Region; 2]> = (0..new.region_count).map(|_| self.ir.allocate_region()).collect();
        let op = self.ir.allocate_op(OpParts {
            name,
            operands: &new.operands,
            results: &new.results,
            attrs: name.fill_defaults(new.attrs),
            successors: &new.successors,
            regions: &regions,
            at: self.offset(origin),
            location: self.location(origin),
        });
        if let Some(extras) = new.model.and_then(|model| self.extras(model)).cloned() {
            self.ir.set_extras(op, extras);
        }
        self.apply(Change::Create(op));
        self.apply(Change::PlaceOp { op, from: None, to: self.slot(at) });
        op
    }

    /// Creates an op and gives its first result.
    pub fn create_value(&mut self, at: At, new: NewOp) -> Value {
        let op = self.create(at, new);
        self.result(op, 0)
    }

    pub fn move_op(&mut self, op: Op, at: At) {
        let (from, to) = (self.slot(At::After(op)), self.slot(at));
        if to != from && to != self.slot(At::Before(op)) {
            self.apply(Change::PlaceOp { op, from, to });
        }
    }

    /// Erases the op and all inside it. Uses of its results must be gone by the end of the pass.
    pub fn erase(&mut self, op: Op) {
        if !self.is_erased(op) {
            self.kill(op);
            self.apply(Change::PlaceOp { op, from: self.slot(At::After(op)), to: None });
        }
    }

    pub(super) fn kill(&mut self, op: Op) {
        if self.regions(op).is_empty() {
            return self.apply(Change::Erase(op));
        }
        for inner in self.walk_post_order(op).collect::<Vec<_>>() {
            self.apply(Change::Erase(inner));
        }
    }

    /// Gives the uses of the op's results to `values`, and erases it.
    pub fn replace_op(&mut self, op: Op, values: &[Value]) {
        if let Some(new) = values.first().and_then(|&value| self.defining_op(value)) {
            self.note_replacement(op, new);
        }
        for (old, &new) in self.results(op).zip(values) {
            self.replace_value(old, new);
        }
        self.erase(op);
    }

    /// Gives the uses of the op's results to the first results of `new`, and erases it.
    pub fn replace_op_with(&mut self, op: Op, new: Op) {
        self.note_replacement(op, new);
        for (old, new) in self.results(op).zip(self.results(new)) {
            self.replace_value(old, new);
        }
        self.erase(op);
    }

    /// Creates an op in the place of `op`.
    pub fn replace_with_new(&mut self, op: Op, new: NewOp) -> Op {
        let new = self.create(At::Before(op), new);
        self.replace_op_with(op, new);
        new
    }

    /// Tells history that `new` carries on for `old`. The `replace_` edits do so themselves.
    pub fn note_replacement(&mut self, old: Op, new: Op) {
        self.changes.push(Change::OpReplaced { old, new });
    }

    /// `replace_all_uses` for a value that is about to go: a new value without a name takes over its name.
    pub fn replace_value(&mut self, old: Value, new: Value) {
        if !self.is_source_value(new) && self.name_offset(new).is_none() {
            self.ir.set_name(new, self.name_offset(old));
        }
        self.changes.push(Change::ValueReplaced { old, new });
        self.replace_all_uses(old, new);
    }

    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        let next_use = |ir: &Ir| ir.uses(old).next().filter(|_| old != new);
        while let Some(operand) = next_use(self) {
            self.set_use(operand, new);
        }
    }

    pub fn replace_uses_if(&mut self, old: Value, new: Value, mut wanted: impl FnMut(&Ir, Use) -> bool) {
        let chosen: SmallVec<[Use; 8]> = self.uses(old).filter(|&operand| wanted(self, operand)).collect();
        chosen.into_iter().for_each(|operand| self.set_use(operand, new));
    }

    pub fn set_use(&mut self, operand: Use, value: Value) {
        if self.used_value(operand) != value && !self.is_erased(self.owner(operand)) {
            self.apply(Change::retarget(self, operand, value));
        }
    }

    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        if let Some(operand) = self.operand_uses(op).nth(index) {
            self.set_use(operand, value);
        }
    }

    /// The caller keeps `operandSegmentSizes` right. If the count changes, the op's old `Use`s are void.
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        if values.len() == self.operand_count(op) {
            self.operand_uses(op).zip(values).for_each(|(operand, &value)| self.set_use(operand, value));
        } else if !self.is_erased(op) {
            let change = Change::operands(self.ir, op, values);
            self.apply(change);
        }
    }

    pub fn set_successor(&mut self, op: Op, index: usize, block: Block) {
        if index < self.successor_count(op) && self.used_value(self.successor_use(op, index)) != self.label(block) {
            self.apply(Change::retarget(self, self.successor_use(op, index), self.label(block)));
        }
    }

    pub fn set_successors(&mut self, op: Op, blocks: &[Block]) {
        let change = Change::successors(self.ir, op, blocks);
        self.apply(change);
    }

    pub fn set_attrs(&mut self, op: Op, attrs: Dict) {
        if self.attrs(op) != attrs {
            self.apply(Change::Attrs { op, from: self.attrs(op), to: attrs });
        }
    }

    pub fn set_attr(&mut self, op: Op, name: &str, value: Attr) {
        self.set_attrs(op, self.attrs(op).with(name, value));
    }

    pub fn remove_attr(&mut self, op: Op, name: &str) {
        self.set_attrs(op, self.attrs(op).without(name));
    }

    pub fn relocate(&mut self, op: Op, location: Attr) {
        self.apply(Change::Relocate { op, from: self.location(op), to: location });
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        if self.ty(value) != ty {
            self.apply(Change::Retype { value, from: self.ty(value), to: ty });
        }
    }
}
