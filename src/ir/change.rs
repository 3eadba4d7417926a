//! The primitive edits. Each holds both of its states, so one journal can drive several copies of a module.

use super::ids::Span;
use super::{Attr, Block, Dict, Ir, Op, Region, Type, Use, Value, ValueDef};

/// A place in a block: before an op, or at the end.
pub type OpSlot = (Block, Option<Op>);
/// A place in a region: before a block, or at the end.
pub type BlockSlot = (Region, Option<Block>);

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Create(Op),
    /// Recorded for each op inside an erased op too.
    Erase(Op),
    PlaceOp {
        op: Op,
        from: Option<OpSlot>,
        to: Option<OpSlot>,
    },
    PlaceBlock {
        block: Block,
        from: Option<BlockSlot>,
        to: Option<BlockSlot>,
    },
    /// One operand or successor. `after` is its old place in the use list.
    Retarget {
        operand: Use,
        from: Value,
        after: Option<Use>,
        to: Value,
    },
    Operands {
        op: Op,
        from: Span,
        to: Span,
    },
    Successors {
        op: Op,
        from: Span,
        to: Span,
    },
    Arguments {
        block: Block,
        from: Span,
        to: Span,
    },
    Attrs {
        op: Op,
        from: Dict,
        to: Dict,
    },
    Retype {
        value: Value,
        from: Type,
        to: Type,
    },
    Relocate {
        op: Op,
        from: Option<Attr>,
        to: Attr,
    },
    /// Edits nothing; it lets history follow an op to what took its place.
    OpReplaced {
        old: Op,
        new: Op,
    },
    /// Edits nothing, likewise.
    ValueReplaced {
        old: Value,
        new: Value,
    },
}

impl Ir {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Create(op) => self.set_live(op, true),
            Change::Erase(op) => self.set_live(op, false),
            Change::PlaceOp { op, to, .. } => self.place_op(op, to),
            Change::PlaceBlock { block, to, .. } => self.place_block(block, to),
            Change::Retarget { operand, to, .. } => self.retarget(operand, to, None),
            Change::Operands { from, to, .. } | Change::Successors { from, to, .. } => {
                self.unlink_uses(from);
                self.link_uses(to);
                self.set_use_span(change, to);
            }
            Change::Arguments { block, from, to } => self.set_arguments(block, from, to),
            Change::Attrs { op, to, .. } => self.ops[op].attrs = to,
            Change::Retype { value, to, .. } => self.values[value].ty = to,
            Change::Relocate { op, to, .. } => self.ops[op].location = Some(to),
            Change::OpReplaced { .. } | Change::ValueReplaced { .. } => {}
        }
    }

    /// Takes back the change that was applied last, down to the order of use lists.
    pub fn revert(&mut self, change: Change) {
        match change {
            Change::Create(op) => self.set_live(op, false),
            Change::Erase(op) => {
                self.ops[op].is_live = true;
                self.relink_uses(self.ops[op].successors);
                self.relink_uses(self.ops[op].operands);
            }
            Change::PlaceOp { op, from, .. } => self.place_op(op, from),
            Change::PlaceBlock { block, from, .. } => self.place_block(block, from),
            Change::Retarget { operand, from, after, .. } => self.retarget(operand, from, after),
            Change::Operands { from, to, .. } | Change::Successors { from, to, .. } => {
                self.unlink_uses(to);
                self.relink_uses(from);
                self.set_use_span(change, from);
            }
            Change::Arguments { block, from, to } => self.set_arguments(block, to, from),
            Change::Attrs { op, from, .. } => self.ops[op].attrs = from,
            Change::Retype { value, from, .. } => self.values[value].ty = from,
            Change::Relocate { op, from, .. } => self.ops[op].location = from,
            Change::OpReplaced { .. } | Change::ValueReplaced { .. } => {}
        }
    }

    fn place_op(&mut self, op: Op, slot: Option<OpSlot>) {
        self.unlink_op(op);
        if let Some((block, before)) = slot {
            self.link_op(op, block, before);
        }
    }

    fn place_block(&mut self, block: Block, slot: Option<BlockSlot>) {
        self.unlink_block(block);
        if let Some((region, before)) = slot {
            self.link_block(block, region, before);
        }
    }

    fn set_use_span(&mut self, change: Change, span: Span) {
        match change {
            Change::Operands { op, .. } => self.ops[op].operands = span,
            Change::Successors { op, .. } => self.ops[op].successors = span,
            _ => {}
        }
    }

    fn set_arguments(&mut self, block: Block, old: Span, new: Span) {
        self.blocks[block].arguments = new;
        // A list that only grew or shrank in place has its numbers already.
        if old.start != new.start {
            for (index, &argument) in self.argument_pool[new.range()].iter().enumerate() {
                self.values[argument].def = ValueDef::Argument(block, index as u32);
            }
        }
    }
}

/// The changes whose old state lies in private tables.
impl Change {
    pub fn retarget(ir: &Ir, operand: Use, to: Value) -> Self {
        let data = ir.uses[operand.index()];
        Self::Retarget { operand, from: data.value, after: data.previous, to }
    }

    pub fn operands(ir: &mut Ir, op: Op, values: &[Value]) -> Self {
        Self::Operands { op, from: ir.ops[op].operands, to: ir.allocate_uses(op, values) }
    }

    pub fn successors(ir: &mut Ir, op: Op, blocks: &[Block]) -> Self {
        Self::Successors { op, from: ir.ops[op].successors, to: ir.allocate_successors(op, blocks) }
    }

    pub fn arguments(ir: &Ir, block: Block, to: Span) -> Self {
        Self::Arguments { block, from: ir.blocks[block].arguments, to }
    }
}
