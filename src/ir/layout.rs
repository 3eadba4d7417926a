//! Where things sit: ops in blocks, blocks in regions, regions in ops. Walks use no stack.

use super::{Block, Ir, Op, Region, Trait, Value};
use std::iter::successors;

impl Ir {
    /// How many blocks were ever made; their numbers run from 1 to this.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    #[inline]
    pub fn parent_block(&self, op: Op) -> Option<Block> {
        self.ops[op].block
    }

    /// `getParentRegion` of an op.
    #[inline]
    pub fn parent_region(&self, op: Op) -> Option<Region> {
        self.block_region(self.parent_block(op)?)
    }

    #[inline]
    pub fn parent_op(&self, op: Op) -> Option<Op> {
        self.block_op(self.parent_block(op)?)
    }

    /// The ops around this one, from the inside out.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> + '_ {
        successors(self.parent_op(op), |&op| self.parent_op(op))
    }

    /// The nearest op of this name around `op`.
    pub fn enclosing(&self, op: Op, name: &str) -> Option<Op> {
        self.ancestors(op).find(|&outer| self.is(outer, name))
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn is_ancestor(&self, outer: Op, inner: Op) -> bool {
        outer == inner || self.ancestors(inner).any(|op| op == outer)
    }

    /// The op in `block` that is or holds `op`.
    pub fn ancestor_in_block(&self, block: Block, op: Op) -> Option<Op> {
        successors(Some(op), |&op| self.parent_op(op)).find(|&op| self.parent_block(op) == Some(block))
    }

    /// The op directly in `region` that is or holds `op`.
    #[inline]
    pub fn ancestor_in_region(&self, region: Region, mut op: Op) -> Option<Op> {
        loop {
            let parent = self.parent_region(op)?;
            if parent == region {
                return Some(op);
            }
            op = self.region_op(parent)?;
        }
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn region_contains(&self, outer: Region, inner: Region) -> bool {
        outer == inner || self.region_op(inner).is_some_and(|op| self.ancestor_in_region(outer, op).is_some())
    }

    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.ops[op].next
    }

    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.ops[op].previous
    }

    /// For two ops of one block, in constant time.
    #[inline]
    pub fn is_before(&self, first: Op, second: Op) -> bool {
        self.order(first) < self.order(second)
    }

    /// A sort key among the ops of one block, good until the next edit.
    #[inline]
    pub fn order(&self, op: Op) -> u64 {
        self.ops[op].order
    }

    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].first
    }

    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].last
    }

    /// The last op, unless it is known not to be a terminator.
    pub fn terminator(&self, block: Block) -> Option<Op> {
        self.last_op(block).filter(|&op| self.might_have_trait(op, Trait::Terminator))
    }

    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> + Clone + '_ {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    pub fn ops_reversed(&self, block: Block) -> impl Iterator<Item = Op> + Clone + '_ {
        successors(self.last_op(block), |&op| self.previous_op(op))
    }

    /// All ops but the last.
    pub fn ops_without_terminator(&self, block: Block) -> impl Iterator<Item = Op> + Clone + '_ {
        self.ops(block).filter(|&op| self.next_op(op).is_some())
    }

    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.argument_pool[self.blocks[block].arguments.range()]
    }

    pub fn block_successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone + '_ {
        self.last_op(block).into_iter().flat_map(|op| self.successors(op))
    }

    #[inline]
    pub fn block_region(&self, block: Block) -> Option<Region> {
        self.blocks[block].region
    }

    /// The op that holds the block.
    #[inline]
    pub fn block_op(&self, block: Block) -> Option<Op> {
        self.region_op(self.block_region(block)?)
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next
    }

    pub fn previous_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].previous
    }

    pub fn is_entry_block(&self, block: Block) -> bool {
        self.previous_block(block).is_none()
    }

    /// The op that holds the region.
    #[inline]
    pub fn region_op(&self, region: Region) -> Option<Op> {
        self.regions[region].parent
    }

    pub fn region_index(&self, region: Region) -> usize {
        self.regions[region].index as usize
    }

    #[inline]
    pub fn entry_block(&self, region: Region) -> Option<Block> {
        self.regions[region].first
    }

    pub fn last_block(&self, region: Region) -> Option<Block> {
        self.regions[region].last
    }

    /// The region's block, if it has exactly one.
    #[inline]
    pub fn only_block(&self, region: Region) -> Option<Block> {
        let data = self.regions[region];
        data.first.filter(|_| data.first == data.last)
    }

    #[inline]
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> + Clone + '_ {
        successors(self.entry_block(region), |&block| self.next_block(block))
    }

    /// The ops directly in the region.
    pub fn region_ops(&self, region: Region) -> impl Iterator<Item = Op> + Clone + '_ {
        self.blocks(region).flat_map(|block| self.ops(block))
    }

    /// The ops directly in the op's regions.
    pub fn children(&self, op: Op) -> impl Iterator<Item = Op> + Clone + '_ {
        self.regions(op).iter().flat_map(|&region| self.region_ops(region))
    }

    /// `root` and all inside it, in text order.
    pub fn walk(&self, root: Op) -> impl Iterator<Item = Op> + Clone + '_ {
        successors(Some(root), move |&op| self.first_child(op).or_else(|| self.next_skipping(op, root)))
    }

    /// All inside `root`, then `root`: each op after its contents, as MLIR's `walk` does by default.
    pub fn walk_post_order(&self, root: Op) -> impl Iterator<Item = Op> + Clone + '_ {
        let innermost_first = |op| successors(Some(op), |&op| self.first_child(op)).last();
        successors(innermost_first(root), move |&op| {
            if op == root { None } else { self.next_sibling(op).map_or_else(|| self.parent_op(op), innermost_first) }
        })
    }

    /// All ops in the region at any depth, in text order.
    pub fn walk_region(&self, region: Region) -> impl Iterator<Item = Op> + Clone + '_ {
        self.region_ops(region).flat_map(|op| self.walk(op))
    }

    /// Adds what `walk_region` gives to the list, and is quicker.
    pub fn list_region(&self, region: Region, list: &mut Vec<Op>) {
        for block in self.blocks(region) {
            for op in self.ops(block) {
                list.push(op);
                self.regions(op).iter().for_each(|&inner| self.list_region(inner, list));
            }
        }
    }

    /// The ops of this name in `root`, in post-order, collected so that they can be edited.
    pub fn collect_named(&self, root: Op, name: &str) -> Vec<Op> {
        self.walk_post_order(root).filter(|&op| self.is(op, name)).collect()
    }

    /// What follows `op` and its contents in a walk of `root`.
    #[inline]
    pub fn next_skipping(&self, mut op: Op, root: Op) -> Option<Op> {
        while op != root {
            if let Some(next) = self.next_sibling(op) {
                return Some(next);
            }
            op = self.parent_op(op)?;
        }
        None
    }

    #[inline]
    fn first_child(&self, op: Op) -> Option<Op> {
        if self.ops[op].regions.len == 0 { None } else { self.first_op_in(self.regions(op)) }
    }

    fn first_op_in(&self, regions: &[Region]) -> Option<Op> {
        regions.iter().flat_map(|&region| self.blocks(region)).find_map(|block| self.first_op(block))
    }

    /// The next op with the same parent, across blocks and regions.
    #[inline]
    fn next_sibling(&self, op: Op) -> Option<Op> {
        self.next_op(op).or_else(|| self.first_op_after(self.parent_block(op)?))
    }

    fn first_op_after(&self, block: Block) -> Option<Op> {
        let mut later_blocks = successors(self.next_block(block), |&block| self.next_block(block));
        later_blocks.find_map(|block| self.first_op(block)).or_else(|| {
            let region = self.block_region(block)?;
            self.first_op_in(&self.regions(self.region_op(region)?)[self.region_index(region) + 1..])
        })
    }
}
