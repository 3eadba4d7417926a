//! The edits that a rewrite can make to what a known branch passes to its successors.

use super::Edit;
use crate::ir::{Attr, Block, CASE_OPERAND_SEGMENTS, OPERAND_SEGMENT_SIZES, Op, Value};
use rustc_hash::FxHashMap;

impl Edit<'_> {
    /// Lets `change` edit what goes to each successor, and keeps the segment sizes right.
    /// The forwarded operands of every known branch come last, in the order of its successors.
    pub fn edit_successor_operands(&mut self, branch: Op, mut change: impl FnMut(usize, &mut Vec<Value>)) {
        let Some(ranges) = self.forwarded_ranges(branch) else { return };
        let old: Vec<Value> = self.operands(branch).collect();
        let mut operands = old[..ranges.first().map_or(old.len(), |first| first.start)].to_vec();
        let mut groups = vec![1; operands.len()];
        let mut sizes = Vec::new();
        for (index, range) in ranges.into_iter().enumerate() {
            let mut passed = old[range].to_vec();
            change(index, &mut passed);
            sizes.push(passed.len() as i32);
            operands.extend(passed);
        }
        self.set_operands(branch, &operands);
        if let Some((&default, cases)) = sizes.split_first().filter(|_| self.has_attr(branch, CASE_OPERAND_SEGMENTS)) {
            self.set_attr(branch, CASE_OPERAND_SEGMENTS, Attr::i32_array(cases));
            groups.extend([default, cases.iter().sum()]);
        } else {
            groups.extend(sizes);
        }
        if self.has_attr(branch, OPERAND_SEGMENT_SIZES) {
            self.set_attr(branch, OPERAND_SEGMENT_SIZES, Attr::i32_array(&groups));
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
