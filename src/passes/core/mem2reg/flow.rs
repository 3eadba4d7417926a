//! Which store each load sees, and where paths with different stores join.
//!
//! A slot costs time for its accesses and joins, not for the blocks between them.

use super::is_store;
use crate::analysis::DominatorTree;
use crate::ir::{Block, Ir, Op, Region};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Cfg {
    tree: DominatorTree,
    /// Each block comes after its dominators; unreachable ones come last.
    ranks: FxHashMap<Block, usize>,
    /// By rank, the rank at which the blocks that each reachable one dominates end.
    subtree_ends: Vec<usize>,
    /// The first blocks after each that it does not strictly dominate.
    frontiers: FxHashMap<Block, Vec<Block>>,
}

impl Cfg {
    pub fn new(ir: &Ir, region: Region) -> Self {
        let tree = DominatorTree::new(ir, region);
        let (reachable, depths): (Vec<Block>, Vec<u32>) = tree.preorder().into_iter().unzip();
        let (mut subtree_ends, mut open) = (vec![depths.len(); depths.len()], Vec::new());
        for (rank, depth) in depths.into_iter().enumerate() {
            open.drain(depth as usize..).for_each(|closed: usize| subtree_ends[closed] = rank);
            open.push(rank);
        }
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
        Self { ranks: reachable.into_iter().chain(unreachable).zip(0..).collect(), tree, subtree_ends, frontiers }
    }

    /// A sort key that puts an op after all that dominate it.
    pub fn position(&self, ir: &Ir, op: Op) -> (Option<usize>, u64) {
        (ir.parent_block(op).and_then(|block| self.ranks.get(&block).copied()), ir.order(op))
    }

    /// The blocks where paths from these blocks meet other paths.
    fn iterated_frontier(&self, mut sources: Vec<Block>) -> FxHashSet<Block> {
        let mut meetings = FxHashSet::default();
        while let Some(source) = sources.pop() {
            sources.extend(self.frontiers.get(&source).into_iter().flatten().filter(|&&block| meetings.insert(block)));
        }
        meetings
    }

    /// Cuts the ranks into runs that have the same nearest dominator among these blocks.
    fn spans(&self, contents: &FxHashMap<Block, Content>) -> Vec<(usize, Content)> {
        let ranked = contents.iter().filter_map(|(block, &content)| Some((*self.ranks.get(block)?, content)));
        let mut ranked: Vec<(usize, Content)> = ranked.filter(|&(rank, _)| rank < self.subtree_ends.len()).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let (mut spans, mut open) = (Vec::new(), Vec::<(usize, Content)>::new());
        for (rank, content) in ranked.into_iter().chain([(self.subtree_ends.len(), Content::Unset)]) {
            while let Some((end, _)) = open.pop_if(|&mut (end, _)| end <= rank) {
                spans.push((end, open.last().map_or(Content::Unset, |&(_, outer)| outer)));
            }
            spans.push((rank, content));
            open.extend(self.subtree_ends.get(rank).map(|&end| (end, content)));
        }
        spans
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
    /// Each load, with what it reads.
    pub loads: Vec<(Op, Content)>,
    /// The blocks that need its content as an argument.
    pub joins: Vec<Block>,
    /// The content at the end of each block that writes or joins it.
    leaving: FxHashMap<Block, Content>,
    /// From each of these ranks on, the content at the end of the reachable blocks.
    spans: Vec<(usize, Content)>,
}

impl Slot {
    pub fn new(ir: &Ir, cfg: &Cfg, alloca: Op) -> Self {
        let mut accesses: Vec<Op> = ir.op_users(alloca).collect();
        accesses.sort_by_cached_key(|&access| cfg.position(ir, access));
        let mut leaving: FxHashMap<Block, Content> =
            ir.parent_block(alloca).map(|block| (block, Content::Unset)).into_iter().collect();
        let mut loads = Vec::new();
        for (access, block) in accesses.iter().filter_map(|&access| Some((access, ir.parent_block(access)?))) {
            if is_store(ir, access) {
                leaving.insert(block, Content::StoredBy(access));
            } else {
                loads.push((access, block, leaving.get(&block).copied()));
            }
        }
        let meetings = cfg.iterated_frontier(leaving.keys().copied().collect());
        for &block in &meetings {
            leaving.entry(block).or_insert(Content::JoinedAt(block));
        }
        let mut slot =
            Self { alloca, accesses, loads: Vec::new(), joins: Vec::new(), spans: cfg.spans(&leaving), leaving };
        let entering = |block| match cfg.tree.immediate_dominator(block) {
            _ if meetings.contains(&block) => Content::JoinedAt(block),
            Some(dominator) => slot.content_leaving(cfg, dominator),
            None => Content::Unset,
        };
        slot.loads =
            loads.into_iter().map(|(load, block, local)| (load, local.unwrap_or_else(|| entering(block)))).collect();
        slot.joins = slot.joins_read(ir, cfg);
        slot
    }

    pub fn content_leaving(&self, cfg: &Cfg, block: Block) -> Content {
        let inherited = || {
            let rank = cfg.ranks.get(&block)?;
            Some(self.spans[..self.spans.partition_point(|(start, _)| start <= rank)].last()?.1)
        };
        self.leaving.get(&block).copied().or_else(inherited).unwrap_or(Content::Unset)
    }

    /// Of the blocks where different contents meet, those from which a load reads, directly or through others.
    fn joins_read(&self, ir: &Ir, cfg: &Cfg) -> Vec<Block> {
        let mut read: Vec<Content> = self.loads.iter().map(|&(_, content)| content).collect();
        let mut joins = FxHashSet::default();
        while let Some(content) = read.pop() {
            if let Content::JoinedAt(join) = content
                && joins.insert(join)
            {
                read.extend(ir.predecessors(join).map(|predecessor| self.content_leaving(cfg, predecessor)));
            }
        }
        let mut joins: Vec<Block> = joins.into_iter().collect();
        joins.sort_by_key(|join| cfg.ranks.get(join));
        joins
    }
}
