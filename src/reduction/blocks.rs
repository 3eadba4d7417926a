//! The cuts in a region's control flow.

use super::cutter::Cutter;
use crate::analysis::DominatorTree;
use crate::dialects::inlining;
use crate::ir::{Block, Ir, Op, Region, Value};
use crate::rewrite::{At, NewOp};

/// Nothing for a branch that opscope does not know.
fn passed(ir: &Ir, branch: Op, successor: usize) -> Vec<Value> {
    ir.successor_operands(branch, successor).into_iter().flatten().map(|index| ir.operand(branch, index)).collect()
}

/// The last terminator that leaves the region.
fn exit_of(ir: &Ir, region: Region) -> Option<Op> {
    ir.blocks(region).filter_map(|block| ir.last_op(block)).filter(|&last| ir.successor_count(last) == 0).last()
}

impl Cutter<'_, '_> {
    fn erase_unreachable(&mut self, region: Region) -> DominatorTree {
        let tree = DominatorTree::new(self.edit, region);
        for block in Vec::from_iter(self.edit.blocks(region).filter(|&block| !tree.is_reachable(block))) {
            self.edit.erase_block(block);
        }
        tree
    }

    /// Moves a block's ops to the end of another, with what one of its branches passes as its arguments.
    fn append(&mut self, block: Block, to: Block, edge: Option<(Op, usize)>) {
        let values = edge.map(|(branch, successor)| passed(self.edit, branch, successor)).unwrap_or_default();
        let arguments = self.edit.arguments(block).to_vec();
        self.forward(&arguments, &values);
        self.edit.inline_block(block, At::End(to), &[]);
    }

    /// Dominators go first, so that each value is still defined before its uses.
    pub(super) fn flatten(&mut self, region: Region) -> Option<()> {
        let entry = self.edit.entry_block(region)?;
        let order = self.erase_unreachable(region).preorder();
        let exit = exit_of(self.edit, region)?;
        let terminators = Vec::from_iter(order.iter().filter_map(|&(block, _)| self.edit.last_op(block)));
        for &(block, _) in &order[1..] {
            let edge = self.edit.incoming_edges(block).find(|edge| self.edit.parent_block(edge.0) == Some(entry));
            self.append(block, entry, edge);
        }
        terminators.into_iter().filter(|&op| op != exit).for_each(|op| self.edit.erase(op));
        self.edit.move_op(exit, At::End(entry));
        Some(())
    }

    /// Replaces the branch with its successor, if nothing else leads there.
    fn join(&mut self, branch: Op, successor: usize) -> Option<()> {
        let (block, target) = (self.edit.parent_block(branch)?, self.edit.successors(branch).nth(successor)?);
        if target == block || self.edit.incoming_edges(target).any(|(other, _)| other != branch) {
            return None;
        }
        self.append(target, block, Some((branch, successor)));
        self.edit.erase(branch);
        Some(())
    }

    pub(super) fn tidy(&mut self, region: Region) {
        if self.edit.entry_block(region).is_none() {
            return;
        }
        for (block, _) in self.erase_unreachable(region).preorder() {
            while let Some(branch) = self.edit.last_op(block)
                && self.edit.successor_count(branch) == 1
                && self.join(branch, 0).is_some()
            {}
        }
    }

    pub(super) fn jump(&mut self, branch: Op, successor: usize) -> Option<()> {
        self.untidy.insert(self.edit.parent_region(branch)?);
        if self.join(branch, successor).is_some() {
            return Some(());
        }
        let ir: &Ir = self.edit;
        let jump_in = |holder| inlining(ir, holder).map(|rules| rules.jump).filter(|name| !name.is_empty());
        let jump = NewOp::new(ir.ancestors(branch).find_map(jump_in)?);
        let jump = jump.operands(passed(ir, branch, successor)).successors(ir.successors(branch).nth(successor));
        self.edit.create(At::Before(branch), jump);
        self.edit.erase(branch);
        Some(())
    }

    pub(super) fn exit(&mut self, branch: Op) -> Option<()> {
        let region = self.edit.parent_region(branch)?;
        let exit = exit_of(self.edit, region)?;
        let copy = NewOp::like(self.edit, exit).operands(self.edit.operands(exit));
        self.edit.create(At::Before(branch), copy);
        self.edit.erase(branch);
        self.untidy.insert(region);
        Some(())
    }

    pub(super) fn drop_passed(&mut self, argument: Value) -> Option<()> {
        let block = self.edit.argument_owner(argument)?;
        let marks = self.edit.arguments(block).iter().map(|&other| other == argument).collect();
        self.edit.erase_forwarded_arguments(&[(block, marks)]);
        Some(())
    }
}
