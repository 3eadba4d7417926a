//! Which store each load sees, and where paths with different stores join.
//!
//! A slot costs time only for the blocks in which its content is still to be read.

use super::is_store;
use crate::analysis::DominatorTree;
use crate::ir::{Block, Ir, Op, Region};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Cfg {
    tree: DominatorTree,
    /// Each block comes after its dominators; unreachable ones come last.
    ranks: FxHashMap<Block, usize>,
    /// The first blocks after each that it does not strictly dominate.
    frontiers: FxHashMap<Block, Vec<Block>>,
}

impl Cfg {
    pub fn new(ir: &Ir, region: Region) -> Self {
        let tree = DominatorTree::new(ir, region);
        let reachable: Vec<Block> = tree.preorder().into_iter().map(|(block, _)| block).collect();
        let mut frontiers: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
        for &join in &reachable {
            for predecessor in ir.predecessors(join).filter(|&block| tree.is_reachable(block)) {
                let dominators = std::iter::successors(Some(predecessor), |&block| tree.immediate_dominator(block));
                for block in dominators.take_while(|&block| Some(block) != tree.immediate_dominator(join)) {
                    let frontier = frontiers.entry(block).or_default();
                    if frontier.last() == Some(&join) {
                        break;
                    }
                    frontier.push(join);
                }
            }
        }
        let unreachable = ir.blocks(region).filter(|&block| !tree.is_reachable(block));
        Self { ranks: reachable.into_iter().chain(unreachable).zip(0..).collect(), tree, frontiers }
    }

    /// A sort key that puts an op after all that dominate it.
    pub fn position(&self, ir: &Ir, op: Op) -> (Option<usize>, u64) {
        (ir.parent_block(op).and_then(|block| self.ranks.get(&block).copied()), ir.order(op))
    }
}

/// What a slot holds at some point.
#[derive(Clone, Copy)]
pub enum Content {
    Unset,
    StoredBy(Op),
    JoinedAt(Block),
}

pub struct Slot {
    pub alloca: Op,
    /// Its loads and stores, in order of `position`.
    pub accesses: Vec<Op>,
    /// The blocks that need its content as an argument.
    pub joins: Vec<Block>,
    /// The content at the end of each block that changes it.
    written: FxHashMap<Block, Content>,
    /// The content at the start of the blocks for which it has been worked out.
    entering: FxHashMap<Block, Content>,
}

impl Slot {
    pub fn new(ir: &Ir, cfg: &Cfg, alloca: Op) -> Self {
        let mut accesses: Vec<Op> = ir.op_users(alloca).collect();
        accesses.sort_by_cached_key(|&access| cfg.position(ir, access));
        let mut written: FxHashMap<Block, Content> = ir.parent_block(alloca).map(|block| (block, Content::Unset)).into_iter().collect();
        let mut reading = Vec::new();
        for (access, block) in accesses.iter().filter_map(|&access| Some((access, ir.parent_block(access)?))) {
            if is_store(ir, access) {
                written.insert(block, Content::StoredBy(access));
            } else if !written.contains_key(&block) {
                reading.push(block);
            }
        }
        let joins = find_joins(ir, cfg, &written, reading);
        let entering = joins.iter().map(|&join| (join, Content::JoinedAt(join))).collect();
        Self { alloca, accesses, joins, written, entering }
    }

    /// Each load, with what it reads.
    pub fn loads(&mut self, ir: &Ir, cfg: &Cfg) -> Vec<(Op, Content)> {
        let (mut loads, mut last_store) = (Vec::new(), None);
        for access in self.accesses.clone() {
            let block = ir.parent_block(access);
            match last_store.filter(|&store| ir.parent_block(store) == block) {
                _ if is_store(ir, access) => last_store = Some(access),
                Some(store) => loads.push((access, Content::StoredBy(store))),
                None if block == ir.parent_block(self.alloca) => loads.push((access, Content::Unset)),
                None => loads.extend(block.map(|block| (access, self.content_entering(cfg, block)))),
            }
        }
        loads
    }

    pub fn content_leaving(&mut self, cfg: &Cfg, block: Block) -> Content {
        self.written.get(&block).copied().unwrap_or_else(|| self.content_entering(cfg, block))
    }

    fn content_entering(&mut self, cfg: &Cfg, mut block: Block) -> Content {
        let mut passed = Vec::new();
        let content = loop {
            if let Some(&content) = self.entering.get(&block) {
                break content;
            }
            passed.push(block);
            let Some(dominator) = cfg.tree.immediate_dominator(block) else { break Content::Unset };
            if let Some(&content) = self.written.get(&dominator) {
                break content;
            }
            block = dominator;
        };
        self.entering.extend(passed.into_iter().map(|block| (block, content)));
        content
    }
}

/// The iterated dominance frontier of the writing blocks, as far as the content is read from there on.
fn find_joins(ir: &Ir, cfg: &Cfg, written: &FxHashMap<Block, Content>, mut reading: Vec<Block>) -> Vec<Block> {
    if !written.keys().any(|block| cfg.frontiers.contains_key(block)) {
        return Vec::new();
    }
    let mut live = FxHashSet::default();
    while let Some(block) = reading.pop() {
        if live.insert(block) {
            reading.extend(ir.predecessors(block).filter(|predecessor| !written.contains_key(predecessor)));
        }
    }
    let (mut sources, mut joins): (Vec<Block>, _) = (written.keys().copied().collect(), Vec::new());
    while let Some(source) = sources.pop() {
        for &join in cfg.frontiers.get(&source).into_iter().flatten().filter(|join| live.remove(join)) {
            joins.push(join);
            sources.push(join);
        }
    }
    joins.sort_by_key(|join| cfg.ranks.get(join));
    joins
}
