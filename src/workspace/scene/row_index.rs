//! Which row of the printed module each op and block is on, kept current as ops move.

use super::treap::Treap;
use crate::ir::{Block, Ir, Op, Region};
use std::ops::Range;

/// A stretch of the text between two region boundaries. It may take no rows, as an implied terminator does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// An op's text up to its first region.
    Op(Op),
    Header(Block),
    /// Its op's text from this region's `}` up to the next region.
    Close(Region),
}

impl Element {
    /// The op whose text this is, or that holds the block.
    pub fn op(self, ir: &Ir) -> Option<Op> {
        match self {
            Self::Op(op) => Some(op),
            Self::Header(block) => ir.block_op(block),
            Self::Close(region) => ir.region_op(region),
        }
    }

    /// This element and, for an op or a block, all inside it, in text order.
    pub fn collect_with_contents(self, ir: &Ir, elements: &mut Vec<Element>) {
        elements.push(self);
        match self {
            Self::Op(op) => {
                for &region in ir.regions(op) {
                    ir.blocks(region).for_each(|block| Self::Header(block).collect_with_contents(ir, elements));
                    elements.push(Self::Close(region));
                }
            }
            Self::Header(block) => ir.ops(block).for_each(|op| Self::Op(op).collect_with_contents(ir, elements)),
            Self::Close(_) => {}
        }
    }

    /// This element, then each block and op that holds it.
    pub fn with_holders(self, ir: &Ir) -> impl Iterator<Item = Element> {
        std::iter::successors(Some(self), |&element| match element {
            Self::Op(op) => ir.parent_block(op).map(Self::Header),
            _ => element.op(ir).map(Self::Op),
        })
    }

    /// The last of `collect_with_contents`.
    pub fn end(self, ir: &Ir) -> Element {
        match self {
            Self::Op(op) => ir.regions(op).last().map_or(self, |&region| Self::Close(region)),
            Self::Header(block) => ir.last_op(block).map_or(self, |op| Self::Op(op).end(ir)),
            Self::Close(_) => self,
        }
    }

    /// What comes after an op or a block and its contents.
    fn follower(self, ir: &Ir) -> Option<Element> {
        match self {
            Self::Op(op) => ir.next_op(op).map(Self::Op).or_else(|| Self::Header(ir.parent_block(op)?).follower(ir)),
            Self::Header(block) => ir.next_block(block).map(Self::Header).or(ir.block_region(block).map(Self::Close)),
            Self::Close(_) => None,
        }
    }
}

#[derive(Clone)]
pub struct RowIndex {
    treap: Treap,
    is_present: Vec<bool>,
    /// Nodes are numbered through the ops, then the blocks, then the regions.
    last_op: u32,
    last_block: u32,
}

impl RowIndex {
    /// An empty index with room for all that the module has ever held.
    pub fn new(ir: &Ir) -> Self {
        let (last_op, last_block) = (ir.op_count(), ir.op_count() + ir.block_count());
        let count = last_block + ir.region_count();
        Self {
            treap: Treap::new(count),
            is_present: vec![false; count + 1],
            last_op: last_op as u32,
            last_block: last_block as u32,
        }
    }

    fn node(&self, element: Element) -> u32 {
        match element {
            Element::Op(op) => op.number(),
            Element::Header(block) => self.last_op + block.number(),
            Element::Close(region) => self.last_block + region.number(),
        }
    }

    pub fn len(&self) -> u32 {
        self.treap.total()
    }

    pub fn contains(&self, element: Element) -> bool {
        self.is_present[self.node(element) as usize]
    }

    pub fn rows(&self, element: Element) -> Option<Range<u32>> {
        let node = self.node(element);
        let start = self.contains(element).then(|| self.treap.offset_of(node))?;
        Some(start..start + self.treap.weight(node))
    }

    pub fn height(&self, element: Element) -> u32 {
        self.treap.weight(self.node(element))
    }

    pub fn set_height(&mut self, element: Element, rows: u32) {
        self.treap.set_weight(self.node(element), rows);
    }

    /// The element on the row, and which of its lines that is.
    pub fn at(&self, row: u32) -> Option<(Element, u32)> {
        let (node, line) = self.treap.at_offset(row)?;
        let element = if node <= self.last_op {
            Element::Op(Op::from_number(node))
        } else if node <= self.last_block {
            Element::Header(Block::from_number(node - self.last_op))
        } else {
            Element::Close(Region::from_number(node - self.last_block))
        };
        Some((element, line))
    }

    /// Marks elements as present, with no rows. Heights are cheap to set until `link` follows.
    pub fn admit(&mut self, elements: &[Element]) {
        for &element in elements {
            let node = self.node(element);
            self.treap.reset(node);
            self.is_present[node as usize] = true;
        }
    }

    pub fn link(&mut self, elements: &[Element], before: Option<Element>) {
        let nodes: Vec<u32> = elements.iter().map(|&element| self.node(element)).collect();
        let segment = self.treap.segment_of(nodes.into_iter());
        self.treap.insert(segment, before.map(|element| self.node(element)));
    }

    /// Follows the module after it has placed an op or a block. Gives the elements that are new to the index.
    pub fn follow(&mut self, ir: &Ir, placed: Element) -> Vec<Element> {
        let segment = self.contains(placed).then(|| self.treap.cut(self.node(placed), self.node(placed.end(ir))));
        let mut arrivals = Vec::new();
        match (segment, placed.follower(ir).filter(|&follower| self.contains(follower))) {
            (Some(segment), Some(follower)) => self.treap.insert(segment, Some(self.node(follower))),
            (Some(segment), None) => {
                self.treap.nodes_of(segment).into_iter().for_each(|node| self.is_present[node as usize] = false)
            }
            (None, Some(follower)) => {
                placed.collect_with_contents(ir, &mut arrivals);
                self.admit(&arrivals);
                self.link(&arrivals, Some(follower));
            }
            (None, None) => {}
        }
        arrivals
    }
}
