//! Which ops and blocks must run before which.

use crate::ir::{Block, IdTable, Ir, Op, Region, Trait, Value, ValueDef};
use rustc_hash::FxHashMap;

type Numbers = IdTable<Block, Option<u32>>;

/// The dominators of one region's reachable blocks, by the semi-NCA algorithm.
pub struct DominatorTree {
    /// Depth-first preorder of the control-flow graph; the other fields are indexed alike.
    blocks: Vec<Block>,
    numbers: Numbers,
    parents: Vec<u32>,
    /// Each subtree's start and size in a preorder of the dominator tree.
    spans: Vec<(u32, u32)>,
}

impl DominatorTree {
    pub fn new(ir: &Ir, region: Region) -> Self {
        let (mut blocks, mut numbers, mut parents) = (Vec::new(), Numbers::default(), Vec::new());
        let mut stack: Vec<(Block, u32)> = ir.entry_block(region).map(|entry| (entry, 0)).into_iter().collect();
        while let Some((block, parent)) = stack.pop() {
            let number = blocks.len() as u32;
            if *numbers.entry(block).get_or_insert(number) == number {
                blocks.push(block);
                parents.push(parent);
                stack.extend(ir.block_successors(block).rev().map(|successor| (successor, number)));
            }
        }
        let semi = semidominators(ir, &blocks, &numbers, &parents);
        for node in 1..blocks.len() {
            while parents[node] > semi[node] {
                parents[node] = parents[parents[node] as usize];
            }
        }
        Self { spans: subtree_spans(&parents), blocks, numbers, parents }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers.get(block).is_some()
    }

    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        let number = self.numbers.get(block).filter(|&number| number != 0)?;
        Some(self.blocks[self.parents[number as usize] as usize])
    }

    /// A block dominates itself, and every block dominates an unreachable one.
    pub fn dominates(&self, first: Block, second: Block) -> bool {
        let span = |block| self.numbers.get(block).map(|number| self.spans[number as usize]);
        match (span(first), span(second)) {
            (_, None) => true,
            (None, _) => false,
            (Some((start, size)), Some((inner, _))) => (start..start + size).contains(&inner),
        }
    }

    /// The reachable blocks with their depth in the tree, each followed by those that it dominates.
    pub fn preorder(&self) -> Vec<(Block, u32)> {
        let mut order = vec![(Block::default(), 0); self.blocks.len()];
        for (node, &block) in self.blocks.iter().enumerate() {
            let depth = if node == 0 { 0 } else { order[self.spans[self.parents[node] as usize].0 as usize].1 + 1 };
            order[self.spans[node].0 as usize] = (block, depth);
        }
        order
    }
}

fn semidominators(ir: &Ir, blocks: &[Block], numbers: &Numbers, parents: &[u32]) -> Vec<u32> {
    let mut semi: Vec<u32> = (0..blocks.len() as u32).collect();
    // `lowest[n]` is the least semidominator on the compressed path from `n` up to `ancestors[n]`.
    let (mut lowest, mut ancestors, mut path) = (semi.clone(), parents.to_vec(), Vec::new());
    for node in (1..blocks.len()).rev() {
        for predecessor in ir.predecessors(blocks[node]).filter_map(|block| numbers.get(block)) {
            let mut top = predecessor as usize;
            while top > node && ancestors[top] as usize > node {
                path.push(top);
                top = ancestors[top] as usize;
            }
            while let Some(below) = path.pop() {
                lowest[below] = lowest[below].min(lowest[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            semi[node] = semi[node].min(lowest[top]);
        }
        lowest[node] = semi[node];
    }
    semi
}

/// A dominator always has a lower number than those that it dominates, so two sweeps do.
fn subtree_spans(parents: &[u32]) -> Vec<(u32, u32)> {
    let mut spans = vec![(0, 1); parents.len()];
    for node in (1..parents.len()).rev() {
        spans[parents[node] as usize].1 += spans[node].1;
    }
    let mut next_free = vec![1; parents.len()];
    for node in 1..parents.len() {
        let parent = parents[node] as usize;
        spans[node].0 = next_free[parent];
        next_free[parent] += spans[node].1;
        next_free[node] = spans[node].0 + 1;
    }
    spans
}

/// Builds trees as they are needed. Good until a branch or a block changes.
#[derive(Default)]
pub struct Dominance(FxHashMap<Region, DominatorTree>);

impl Dominance {
    pub fn tree(&mut self, ir: &Ir, region: Region) -> &DominatorTree {
        self.0.entry(region).or_insert_with(|| DominatorTree::new(ir, region))
    }

    /// False in a graph region. As in MLIR, an unknown op's one-block region counts as one.
    pub fn is_ordered(ir: &Ir, region: Region) -> bool {
        ir.only_block(region).is_none()
            || ir.region_op(region).is_some_and(|op| !ir.might_have_trait(op, Trait::GraphRegions))
    }

    pub fn is_reachable(&mut self, ir: &Ir, block: Block) -> bool {
        ir.is_entry_block(block)
            || ir.block_region(block).is_some_and(|region| self.tree(ir, region).is_reachable(block))
    }

    /// Whether `user` may use the value.
    #[inline]
    pub fn value_dominates(&mut self, ir: &Ir, value: Value, user: Op) -> bool {
        match ir.value_def(value) {
            ValueDef::Result(op, _) => self.precedes(ir, op, user),
            ValueDef::Argument(block, _) => self.block_dominates_op(ir, block, user),
            ValueDef::Label(_) | ValueDef::Undefined => false,
        }
    }

    /// MLIR's `properlyDominates`, without counting an op as dominating its own contents.
    #[inline]
    pub fn precedes(&mut self, ir: &Ir, first: Op, second: Op) -> bool {
        let Some(block) = ir.parent_block(first) else { return false };
        if ir.parent_block(second) == Some(block) && ir.is_before(first, second) {
            return true;
        }
        let Some(region) = ir.block_region(block) else { return false };
        let Some(sibling) = ir.ancestor_in_region(region, second) else { return false };
        if ir.parent_block(sibling) == Some(block) {
            return ir.is_before(first, sibling) || !Self::is_ordered(ir, region);
        }
        self.block_dominates_op(ir, block, sibling)
    }

    pub fn block_dominates_op(&mut self, ir: &Ir, block: Block, op: Op) -> bool {
        let Some(region) = ir.block_region(block) else { return false };
        let Some(inner) = ir.ancestor_in_region(region, op).and_then(|op| ir.parent_block(op)) else { return false };
        inner == block || ir.is_entry_block(block) || self.tree(ir, region).dominates(block, inner)
    }
}
