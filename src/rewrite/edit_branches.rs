//! The edits that a rewrite can make to what a known branch passes to its successors.

use super::Edit;
use crate::ir::{Attr, Block, Branch, OPERAND_SEGMENT_SIZES, Op, Value};
use rustc_hash::FxHashMap;

impl Edit<'_> {
    /// Lets `change` edit what goes to each successor, and keeps the segment sizes right.
    pub fn edit_successor_operands(&mut self, op: Op, mut change: impl FnMut(usize, &mut Vec<Value>)) {
        let (Some(def), Some(branch), Some(ranges)) =
            (self.def(op), self.interface::<Branch>(op), self.forwarded_ranges(op))
        else {
            return;
        };
        let old: Vec<Value> = self.operands(op).collect();
        let mut passed: Vec<Vec<Value>> = ranges.into_iter().map(|range| old[range].to_vec()).collect();
        passed.iter_mut().enumerate().for_each(|(successor, values)| change(successor, values));
        let last = branch.passed.len().saturating_sub(1);
        let cases = passed.get(last..).unwrap_or_default();
        let group = |declared: usize| match branch.passed.iter().position(|&name| name == def.operands[declared].name) {
            Some(successor) if successor == last => cases.concat(),
            Some(successor) => passed[successor].clone(),
            None => old[self.operand_range_at(op, declared)].to_vec(),
        };
        let groups: Vec<Vec<Value>> = (0..def.operands.len()).map(group).collect();
        self.set_operands(op, &groups.concat());
        for (name, parts) in [(branch.segment_sizes, cases), (OPERAND_SEGMENT_SIZES, &groups)] {
            if self.has_attr(op, name) {
                let sizes: Vec<i32> = parts.iter().map(|part| part.len() as i32).collect();
                self.set_attr(op, name, Attr::i32_array(&sizes));
            }
        }
    }

    /// Erases the marked arguments of blocks, and what is passed to them. A branch to many of them is edited only once.
    pub fn erase_forwarded_arguments(&mut self, blocks: &[(Block, Vec<bool>)]) {
        let marks_of: FxHashMap<Block, &[bool]> = blocks.iter().map(|(block, marks)| (*block, &marks[..])).collect();
        let edges = blocks.iter().flat_map(|&(block, _)| self.incoming_edges(block));
        let mut branches: Vec<Op> = edges.map(|(branch, _)| branch).collect();
        branches.sort_unstable();
        branches.dedup();
        for branch in branches {
            let successors: Vec<Block> = self.successors(branch).collect();
            self.edit_successor_operands(branch, |index, passed| {
                let mut marks = marks_of.get(&successors[index]).copied().unwrap_or_default().iter();
                passed.retain(|_| marks.next() != Some(&true));
            });
        }
        for (block, marks) in blocks {
            self.erase_arguments(*block, |index| marks[index]);
        }
    }
}
