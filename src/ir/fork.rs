//! A copy of a module in which another thread edits some isolated ops, and the way back for its edits.
//!
//! Nothing outside an isolated op names a record inside it. So the records that such an op had at the fork are simply
//! overwritten, and those that the copy has made since go to the ends of the tables, with their ids shifted. The ids are
//! then the same as if the copy's edits had followed the original's.

use super::ids::Span;
use super::store::{BlockData, NOWHERE, OpData, RegionData, UseData, ValueData};
use super::{Block, Ir, Op, Region, Use, Value, ValueDef, beside};
use slotmap::{Key, SlotMap};

/// A number for each table.
#[derive(Clone, Copy)]
struct Lengths {
    ops: u32,
    values: u32,
    blocks: u32,
    regions: u32,
    uses: u32,
    region_pool: u32,
    extras: u32,
}

pub struct Fork {
    pub ir: Ir,
    common: Lengths,
}

/// From the ids of a fork to those of the module that it joins.
struct Shift {
    common: Lengths,
    own: Lengths,
}

fn shifted(index: u32, common: u32, own: u32) -> u32 {
    if index < common { index } else { index - common + own }
}

impl Shift {
    fn op(&self, op: Op) -> Op {
        Op::from_number(shifted(op.number() - 1, self.common.ops, self.own.ops) + 1)
    }

    fn value(&self, value: Value) -> Value {
        Value::from_number(shifted(value.number() - 1, self.common.values, self.own.values) + 1)
    }

    fn block(&self, block: Block) -> Block {
        Block::from_number(shifted(block.number() - 1, self.common.blocks, self.own.blocks) + 1)
    }

    fn region(&self, region: Region) -> Region {
        Region::from_number(shifted(region.number() - 1, self.common.regions, self.own.regions) + 1)
    }

    fn operand(&self, operand: Use) -> Use {
        Use::at_index(shifted(operand.index() as u32, self.common.uses, self.own.uses))
    }

    fn op_data(&self, data: OpData) -> OpData {
        let Self { common, own } = self;
        let span = |span: Span, common, own| Span { start: shifted(span.start, common, own), ..span };
        OpData {
            block: data.block.map(|block| self.block(block)),
            previous: data.previous.map(|op| self.op(op)),
            next: data.next.map(|op| self.op(op)),
            operands: span(data.operands, common.uses, own.uses),
            successors: span(data.successors, common.uses, own.uses),
            results: span(data.results, common.values + 1, own.values + 1),
            regions: span(data.regions, common.region_pool, own.region_pool),
            extras: if data.extras == NOWHERE { NOWHERE } else { shifted(data.extras, common.extras, own.extras) },
            ..data
        }
    }

    fn value_data(&self, data: ValueData) -> ValueData {
        let def = match data.def {
            ValueDef::Result(op, index) => ValueDef::Result(self.op(op), index),
            ValueDef::Argument(block, index) => ValueDef::Argument(self.block(block), index),
            ValueDef::Label(block) => ValueDef::Label(self.block(block)),
            ValueDef::Undefined => ValueDef::Undefined,
        };
        ValueData { def, first_use: data.first_use.map(|operand| self.operand(operand)), ..data }
    }

    fn use_data(&self, data: UseData) -> UseData {
        UseData {
            value: self.value(data.value),
            owner: self.op(data.owner),
            previous: data.previous.map(|operand| self.operand(operand)),
            next: data.next.map(|operand| self.operand(operand)),
        }
    }

    fn region_data(&self, data: RegionData) -> RegionData {
        RegionData {
            parent: data.parent.map(|op| self.op(op)),
            first: data.first.map(|block| self.block(block)),
            last: data.last.map(|block| self.block(block)),
            ..data
        }
    }

    /// A list of arguments may grow in place across the common length, so each is entered anew in `into`.
    fn block_data(&self, from: &Ir, block: Block, into: &mut Ir) -> BlockData {
        let (data, start) = (from.blocks[block], into.argument_pool.len() as u32);
        for &argument in from.arguments(block) {
            into.argument_pool.push(self.value(argument));
            if let Some(location) = from.argument_location(argument) {
                into.set_argument_location(self.value(argument), location);
            }
        }
        BlockData {
            region: data.region.map(|region| self.region(region)),
            previous: data.previous.map(|block| self.block(block)),
            next: data.next.map(|block| self.block(block)),
            first: data.first.map(|op| self.op(op)),
            last: data.last.map(|op| self.op(op)),
            arguments: Span { start, ..data.arguments },
            label: self.value(data.label),
        }
    }
}

/// A plain clone would be copied again at its first new entry.
fn roomy_copy<K: Key, V: Clone>(table: &SlotMap<K, V>) -> SlotMap<K, V> {
    let mut copy = SlotMap::with_capacity_and_key(2 * table.len());
    copy.clone_from(table);
    copy
}

impl Ir {
    fn lengths(&self) -> Lengths {
        Lengths {
            ops: self.ops.len() as u32,
            values: self.values.len() as u32,
            blocks: self.blocks.len() as u32,
            regions: self.regions.len() as u32,
            uses: self.uses.len() as u32,
            region_pool: self.region_pool.len() as u32,
            extras: self.extras.len() as u32,
        }
    }

    pub fn fork(&self) -> Fork {
        let copy_values_and_uses = || {
            let mut uses = Vec::with_capacity(2 * self.uses.len());
            uses.extend_from_slice(&self.uses);
            (roomy_copy(&self.values), uses)
        };
        let (ops, copied) = beside(|| roomy_copy(&self.ops), copy_values_and_uses);
        let (values, uses) = copied.unwrap_or_else(copy_values_and_uses);
        let ir = Self {
            ops,
            values,
            uses,
            blocks: self.blocks.clone(),
            regions: self.regions.clone(),
            argument_pool: self.argument_pool.clone(),
            region_pool: self.region_pool.clone(),
            extras: self.extras.clone(),
            argument_locations: self.argument_locations.clone(),
            source: self.source.clone(),
            preamble: self.preamble.clone(),
            context: self.context.clone(),
            ..*self
        };
        Fork { ir, common: self.lengths() }
    }

    /// Takes over the fork's edits. They must all lie within `isolated`, ops that this module has left alone since.
    pub fn join(&mut self, Fork { ir: from, common }: &Fork, isolated: &[Op]) {
        let shift = Shift { common: *common, own: self.lengths() };
        let mut pending = isolated.to_vec();
        while let Some(op) = pending.pop() {
            self.overwrite_op(from, &shift, op, &mut pending);
        }
        let added = |common: u32, len: usize| common + 1..=len as u32;
        for op in added(common.ops, from.ops.len()).map(Op::from_number) {
            self.ops.insert(shift.op_data(from.ops[op]));
        }
        for value in added(common.values, from.values.len()).map(Value::from_number) {
            self.values.insert(shift.value_data(from.values[value]));
        }
        for block in added(common.blocks, from.blocks.len()).map(Block::from_number) {
            let data = shift.block_data(from, block, self);
            self.blocks.insert(data);
        }
        for region in added(common.regions, from.regions.len()).map(Region::from_number) {
            self.regions.insert(shift.region_data(from.regions[region]));
        }
        self.uses.extend(from.uses[common.uses as usize..].iter().map(|&data| shift.use_data(data)));
        self.region_pool.extend(from.region_pool[common.region_pool as usize..].iter().map(|&it| shift.region(it)));
        self.extras.extend_from_slice(&from.extras[common.extras as usize..]);
    }

    /// Overwrites the records that the op had at the fork, and lists the ops that it held then.
    fn overwrite_op(&mut self, from: &Ir, shift: &Shift, op: Op, inner: &mut Vec<Op>) {
        let OpData { operands, successors, regions, .. } = self.ops[op];
        for index in operands.range().chain(successors.range()) {
            self.uses[index] = shift.use_data(from.uses[index]);
        }
        self.results(op).for_each(|result| self.values[result] = shift.value_data(from.values[result]));
        for &region in &from.region_pool[regions.range()] {
            for block in self.blocks(region).collect::<Vec<_>>() {
                inner.extend(self.ops(block));
                let BlockData { arguments, label, .. } = self.blocks[block];
                for &value in self.argument_pool[arguments.range()].iter().chain([&label]) {
                    self.values[value] = shift.value_data(from.values[value]);
                }
                self.blocks[block] = shift.block_data(from, block, self);
            }
            self.regions[region] = shift.region_data(from.regions[region]);
        }
        self.ops[op] = shift.op_data(from.ops[op]);
    }
}
