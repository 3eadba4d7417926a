//! Erases what a look at one op cannot show to be dead: unreachable blocks, and values that only feed each other.

use super::forwarding::{FEW_SUCCESSORS, Forwarding};
use crate::ir::{Block, Branch, Evidence, IdTable, Ir, Op, PassResult, Reason, Region, Value, ValueDef, Why};
use crate::rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

static UNREACHABLE: Reason = Reason::new("unreachable", "in {0}, no path from the entry leads to {1}");
static DEAD_ARGUMENT: Reason =
    Reason::new("dead-argument", "the block argument {0} reaches nothing that has an effect");
static DEAD_OP: Reason = Reason::new("dead-code", "{0} reaches nothing that has an effect");

/// `scope` and the regions of these ops, as far as they have several blocks.
pub fn branching_regions(ir: &Ir, scope: Region, ops: &[Op]) -> Vec<Region> {
    let inner = ops.iter().flat_map(|&op| ir.regions(op)).copied();
    std::iter::once(scope).chain(inner).filter(|&region| ir.entry_block(region) != ir.last_block(region)).collect()
}

fn is_gone(ir: &Ir, region: Region) -> bool {
    ir.region_op(region).is_none_or(|op| ir.is_erased(op))
}

pub fn erase_unreachable_blocks(rw: &mut Rewriter, regions: &[Region]) -> PassResult {
    for &region in regions {
        let mut pending: Vec<Block> = rw.entry_block(region).into_iter().collect();
        let mut reached = IdTable::<Block, bool>::default();
        while let Some(block) = pending.pop() {
            if reached.insert(block) {
                pending.extend(rw.block_successors(block));
            }
        }
        let unreached: Vec<Block> = rw.blocks(region).filter(|&block| !reached.get(block)).collect();
        // They may branch to each other and use each other's values, so they go together.
        if let Some((owner, &first)) = rw.region_op(region).zip(unreached.first()).filter(|_| !is_gone(rw, region)) {
            rw.rewrite(UNREACHABLE.of((owner, first)), |edit| {
                unreached.iter().for_each(|&block| edit.erase_block(block))
            })?;
        }
    }
    Ok(())
}

pub fn erase_dead_values(rw: &mut Rewriter, ops: &[Op], branching_regions: &[Region]) -> PassResult {
    let mut liveness = Liveness::of(rw, ops);
    for &region in branching_regions {
        let later_blocks: Vec<Block> = rw.blocks(region).skip(1).collect();
        for block in later_blocks {
            let dead = rw.arguments(block).iter().find(|&&argument| !liveness.arguments.get(argument));
            if let Some(&argument) = dead.filter(|_| !is_gone(rw, region)) {
                let why = DEAD_ARGUMENT.of(argument).seeing(Evidence::Users(argument));
                liveness.erase_with_users(rw, why, Dead::Arguments(block))?;
            }
        }
    }
    for &op in ops.iter().rev() {
        if !liveness.ops.get(op) && !rw.is_erased(op) {
            liveness.erase_with_users(rw, DEAD_OP.of(op), Dead::Op(op))?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Dead {
    Op(Op),
    /// All dead arguments of the block.
    Arguments(Block),
}

#[derive(Default)]
struct Liveness {
    ops: IdTable<Op, bool>,
    /// Of blocks other than entry blocks.
    arguments: IdTable<Value, bool>,
    pending: Vec<Value>,
    forwarding: Forwarding,
    /// For a branch, the blocks to which it passes each value.
    receivers: FxHashMap<Op, FxHashMap<Value, Vec<Block>>>,
}

impl Liveness {
    fn of(ir: &Ir, ops: &[Op]) -> Self {
        let mut liveness = Self::default();
        // Backwards, most ops are known to be live before their effects have to be looked up.
        for &op in ops.iter().rev() {
            if !liveness.ops.get(op) && !ir.is_erased(op) && !ir.would_be_trivially_dead(op) {
                liveness.mark_op(ir, op);
                while let Some(value) = liveness.pending.pop() {
                    liveness.mark_value(ir, value);
                }
            }
        }
        liveness
    }

    #[inline]
    fn mark_op(&mut self, ir: &Ir, op: Op) {
        if !self.ops.insert(op) {
            return;
        }
        if ir.successor_count(op) == 0 {
            return self.pending.extend(ir.operands(op));
        }
        if ir.interface::<Branch>(op).is_none() {
            self.pending.extend(ir.successors(op).flat_map(|block| ir.arguments(block)));
        }
        self.pending.extend(ir.unforwarded_operands(op));
    }

    #[inline]
    fn mark_value(&mut self, ir: &Ir, value: Value) {
        match ir.value_def(value) {
            ValueDef::Result(op, _) => self.mark_op(ir, op),
            ValueDef::Argument(block, index) if !ir.is_entry_block(block) && self.arguments.insert(value) => {
                for (branch, successor) in ir.incoming_edges(block) {
                    self.pending.extend(self.forwarding.passed(ir, branch, successor, index as usize));
                }
            }
            _ => {}
        }
    }

    /// One rewrite takes whatever uses the dead thing along, so that the module stays whole.
    fn erase_with_users(&mut self, rw: &mut Rewriter, why: Why, first: Dead) -> PassResult {
        let (mut group, mut seen) = (vec![first], FxHashSet::from_iter([first]));
        let mut next = 0;
        while let Some(&dead) = group.get(next) {
            next += 1;
            if let Dead::Arguments(block) = dead {
                let branches = rw.incoming_edges(block).map(|(branch, _)| branch);
                for branch in branches.filter(|&branch| rw.successor_count(branch) > FEW_SUCCESSORS) {
                    let siblings = seen.insert(Dead::Op(branch)).then(|| rw.successors(branch)).into_iter().flatten();
                    group.extend(siblings.map(Dead::Arguments).filter(|&dead| seen.insert(dead)));
                }
            }
            let values: Vec<Value> = match dead {
                Dead::Op(op) => rw.results(op).collect(),
                Dead::Arguments(block) => {
                    rw.arguments(block).iter().copied().filter(|&argument| !self.arguments.get(argument)).collect()
                }
            };
            for value in values {
                for user in rw.users(value) {
                    if rw.successor_count(user) == 0 {
                        group.extend(seen.insert(Dead::Op(user)).then_some(Dead::Op(user)));
                    } else if let Some(blocks) =
                        self.receivers.entry(user).or_insert_with(|| receivers(rw, user)).remove(&value)
                    {
                        group.extend(blocks.into_iter().map(Dead::Arguments).filter(|&dead| seen.insert(dead)));
                    }
                }
            }
        }
        rw.rewrite(why, |edit| {
            let mut blocks = Vec::new();
            for dead in group.into_iter().rev() {
                match dead {
                    Dead::Op(op) => edit.erase(op),
                    Dead::Arguments(block) => {
                        let is_dead = edit.arguments(block).iter().map(|&argument| !self.arguments.get(argument));
                        blocks.push((block, is_dead.collect()));
                    }
                }
            }
            edit.erase_forwarded_arguments(&blocks);
        })
    }
}

fn receivers(ir: &Ir, branch: Op) -> FxHashMap<Value, Vec<Block>> {
    let mut receivers: FxHashMap<Value, Vec<Block>> = FxHashMap::default();
    for (block, range) in ir.successors(branch).zip(ir.forwarded_ranges(branch).unwrap_or_default()) {
        range.for_each(|index| receivers.entry(ir.operand(branch, index)).or_default().push(block));
    }
    receivers
}
