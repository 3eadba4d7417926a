//! The edits that a rewrite can make to blocks and regions.

use super::{At, Edit};
use crate::ir::{Block, BlockSlot, Change, Op, Region, Type, Value};

impl Edit<'_> {
    fn block_slot(&self, block: Block) -> Option<BlockSlot> {
        Some((self.block_region(block)?, self.next_block(block)))
    }

    /// Makes a block in front of `before`, or at the region's end.
    pub fn create_block(&mut self, region: Region, before: Option<Block>, argument_types: &[Type]) -> Block {
        let block = self.ir.allocate_block();
        for &ty in argument_types {
            self.ir.append_argument(block, ty);
        }
        self.apply(Change::PlaceBlock { block, from: None, to: Some((region, before)) });
        block
    }

    pub fn move_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        let (from, to) = (self.block_slot(block), Some((region, before)));
        if from != to && before != Some(block) {
            self.apply(Change::PlaceBlock { block, from, to });
        }
    }

    /// Moves all blocks of `from` into `to`, in front of `before` or at the end.
    pub fn move_blocks(&mut self, from: Region, to: Region, before: Option<Block>) {
        for block in self.blocks(from).collect::<Vec<_>>() {
            self.move_block(block, to, before);
        }
    }

    /// Erases the block and its ops.
    pub fn erase_block(&mut self, block: Block) {
        for op in self.ops_reversed(block).collect::<Vec<_>>() {
            self.kill(op);
        }
        self.apply(Change::PlaceBlock { block, from: self.block_slot(block), to: None });
    }

    /// Moves these ops to `at`, keeping their order.
    pub fn move_ops(&mut self, ops: &[Op], mut at: At) {
        for &op in ops {
            self.move_op(op, at);
            at = At::After(op);
        }
    }

    /// Moves `first` and all after it into a new block that follows its own.
    pub fn split_block(&mut self, first: Op) -> Option<Block> {
        let (region, before) = self.block_slot(self.parent_block(first)?)?;
        let block = self.create_block(region, before, &[]);
        let tail: Vec<Op> = std::iter::successors(Some(first), |&op| self.next_op(op)).collect();
        self.move_ops(&tail, At::End(block));
        Some(block)
    }

    /// Moves the block's ops to `at`, with `arguments` in place of its own, and erases it.
    pub fn inline_block(&mut self, block: Block, at: At, arguments: &[Value]) {
        for (old, &new) in self.arguments(block).to_vec().into_iter().zip(arguments) {
            self.replace_value(old, new);
        }
        self.move_ops(&self.ops(block).collect::<Vec<_>>(), at);
        self.erase_block(block);
    }

    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let (value, arguments) = self.ir.allocate_argument_after(block, ty);
        self.apply(Change::arguments(self, block, arguments));
        value
    }

    /// Erases the arguments whose numbers `is_erased` picks, all in one sweep.
    pub fn erase_arguments(&mut self, block: Block, mut is_erased: impl FnMut(usize) -> bool) {
        let kept = self.arguments(block).iter().enumerate().filter(|&(index, _)| !is_erased(index));
        let kept: Vec<Value> = kept.map(|(_, &argument)| argument).collect();
        self.set_arguments(block, &kept);
    }

    /// Keeps these of the block's arguments, in this order.
    pub fn set_arguments(&mut self, block: Block, arguments: &[Value]) {
        if self.arguments(block) != arguments {
            let span = self.ir.allocate_arguments(arguments);
            self.apply(Change::arguments(self, block, span));
        }
    }
}
