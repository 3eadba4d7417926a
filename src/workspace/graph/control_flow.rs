//! A region's blocks as nodes and its branches as edges, with each block's immediate dominator.

use super::sketch::{Edge, Sketch};
use crate::analysis::DominatorTree;
use crate::ir::{Block, Ir, Region};
use crate::workspace::frame::Frame;
use crate::workspace::phrasing::counted;
use crate::workspace::protocol::{EdgeStyle, Shape};
use crate::workspace::scene::{Element, Entity};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_DRAWN_BLOCKS: usize = 6000;

/// Reverse post-order, so that only the edges that close a loop go back; then the unreachable blocks.
fn ordered_blocks(ir: &Ir, region: Region) -> Vec<Block> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack: Vec<(Block, bool)> = ir.entry_block(region).map(|entry| (entry, false)).into_iter().collect();
    while let Some((block, is_finished)) = stack.pop() {
        if is_finished {
            order.push(block);
        } else if seen.insert(block) {
            stack.push((block, true));
            stack.extend(ir.block_successors(block).map(|successor| (successor, false)));
        }
    }
    order.reverse();
    order.extend(ir.blocks(region).filter(|block| !seen.contains(block)));
    order
}

impl Frame<'_> {
    /// Of a very large region, the blocks around `centre`.
    pub(super) fn control_flow(&self, region: Region, centre: Option<Block>) -> Sketch {
        let lens = self.scene.lens();
        let (tree, mut blocks) = (DominatorTree::new(&lens, region), ordered_blocks(&lens, region));
        let mut sketch = Sketch { note: counted(blocks.len(), "block"), ..Sketch::default() };
        if blocks.len() > MAX_DRAWN_BLOCKS {
            let start = blocks
                .iter()
                .position(|&block| Some(block) == centre)
                .unwrap_or(0)
                .saturating_sub(super::NEIGHBOURHOOD / 2);
            blocks = blocks.into_iter().skip(start).take(super::NEIGHBOURHOOD).collect();
            sketch.note = format!("{} near the selection, of {}", blocks.len(), sketch.note);
        }
        let (name, target) = (|block| lens.value_name(lens.label(block)), |block| lens.target(Entity::Block(block)));
        for &block in &blocks {
            let standing = match tree.immediate_dominator(block) {
                Some(dominator) => format!("idom {}", name(dominator)),
                None => if tree.is_reachable(block) { "entry" } else { "unreachable" }.to_owned(),
            };
            let detail = format!("{} · {standing}", counted(lens.ops(block).count(), "op"));
            sketch.add(Some(target(block)), Shape::Plain, &name(block), &detail).drawn.change =
                self.change_of(lens, Element::Header(block));
        }
        let indices: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        for (to, &block) in blocks.iter().enumerate() {
            let predecessors: Vec<Block> = lens.predecessors(block).collect();
            let dominator = tree.immediate_dominator(block).filter(|dominator| !predecessors.contains(dominator));
            let sources = predecessors
                .into_iter()
                .map(|from| (from, EdgeStyle::Flow))
                .chain(dominator.map(|from| (from, EdgeStyle::Dominance)));
            sketch.edges.extend(sources.filter_map(|(from, style)| {
                let (carries, source, name) = (target(block), target(from), name(from));
                Some(Edge { from: *indices.get(&from)?, to, style, carries, source, name, shape: String::new() })
            }));
        }
        sketch
    }
}
