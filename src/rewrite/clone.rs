//! Copying ops and regions.

use super::{At, Edit, NewOp};
use crate::ir::{Block, Op, Region, Type, Value};
use rustc_hash::FxHashMap;

/// What stands for each original in a copy: MLIR's `IRMapping`.
#[derive(Clone, Default)]
pub struct Mapping {
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    /// The value's copy, or else the value itself.
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

impl Edit<'_> {
    /// Copies the op with its regions, and adds what it defines to the mapping.
    pub fn clone_op(&mut self, op: Op, at: At, mapping: &mut Mapping) -> Op {
        let mut copies = Vec::new();
        let copy = self.copy_op(op, at, mapping, &mut copies);
        self.remap_forward_uses(&copies, mapping);
        copy
    }

    /// Copies the blocks of `from` into `to`. An argument that the mapping already has is left out of the copy.
    pub fn clone_region(&mut self, from: Region, to: Region, before: Option<Block>, mapping: &mut Mapping) {
        let mut copies = Vec::new();
        self.copy_region(from, (to, before), mapping, &mut copies);
        self.remap_forward_uses(&copies, mapping);
    }

    fn copy_op(&mut self, op: Op, at: At, mapping: &mut Mapping, copies: &mut Vec<(Op, Op)>) -> Op {
        let new = NewOp::like(self, op)
            .operands(self.operands(op).map(|value| mapping.value(value)))
            .results(self.result_types(op))
            .successors(self.successors(op).map(|block| mapping.block(block)));
        let copy = self.create(at, new);
        for index in 0..self.regions(op).len() {
            self.copy_region(self.region(op, index), (self.region(copy, index), None), mapping, copies);
        }
        for (old, new) in self.results(op).zip(self.results(copy)) {
            self.map_value(old, new, mapping);
        }
        copies.push((op, copy));
        copy
    }

    fn copy_region(
        &mut self,
        from: Region,
        to: (Region, Option<Block>),
        mapping: &mut Mapping,
        copies: &mut Vec<(Op, Op)>,
    ) {
        let blocks: Vec<Block> = self.blocks(from).collect();
        for &block in &blocks {
            let is_kept = |argument: &Value| !mapping.values.contains_key(argument);
            let arguments: Vec<Value> = self.arguments(block).iter().copied().filter(is_kept).collect();
            let types: Vec<Type> = arguments.iter().map(|&argument| self.ty(argument)).collect();
            let copy = self.create_block(to.0, to.1, &types);
            mapping.blocks.insert(block, copy);
            for (index, old) in arguments.into_iter().enumerate() {
                self.map_value(old, self.arguments(copy)[index], mapping);
            }
        }
        for block in blocks {
            for op in self.ops(block).collect::<Vec<_>>() {
                self.copy_op(op, At::End(mapping.block(block)), mapping, copies);
            }
        }
    }

    fn map_value(&mut self, old: Value, new: Value, mapping: &mut Mapping) {
        self.ir.set_name(new, self.name_offset(old));
        mapping.values.insert(old, new);
    }

    /// Graph regions and unordered blocks use values that are copied only later.
    fn remap_forward_uses(&mut self, copies: &[(Op, Op)], mapping: &Mapping) {
        for &(original, copy) in copies {
            for index in 0..self.operand_count(original) {
                self.set_operand(copy, index, mapping.value(self.operand(original, index)));
            }
        }
    }
}
