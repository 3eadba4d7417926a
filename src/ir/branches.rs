//! What a known branch passes to its successors.

use super::{Attr, Branch, Ir, Op, Value};
use std::ops::Range;

/// The attribute that divides a switch's forwarded operands among its cases.
pub const CASE_OPERAND_SEGMENTS: &str = "case_operand_segments";

impl Branch {
    /// The operand numbers of each successor from the `first`th group on.
    fn ranges(&self, ir: &Ir, op: Op, first: usize) -> impl Iterator<Item = Range<usize>> {
        self.passed.iter().enumerate().skip(first).flat_map(move |(declared, name)| {
            let group = ir.operand_range(op, name);
            let is_divided = declared + 1 == self.passed.len() && !self.segment_sizes.is_empty();
            let sizes = is_divided.then(|| ir.attr(op, self.segment_sizes).and_then(Attr::as_i32_array));
            let Range { start, end } = group;
            let parts = sizes.flatten().unwrap_or_default().iter().scan(start, move |next, &size| {
                let start = std::mem::replace(next, end.min(*next + size.max(0) as usize));
                Some(start..*next)
            });
            (!is_divided).then_some(group).into_iter().chain(parts)
        })
    }
}

impl Ir {
    /// The operand numbers that go to a successor's arguments, if the op is a known branch.
    pub fn successor_operands(&self, op: Op, successor: usize) -> Option<Range<usize>> {
        let branch = self.interface::<Branch>(op)?;
        let declared = successor.min(branch.passed.len().checked_sub(1)?);
        Some(branch.ranges(self, op, declared).nth(successor - declared).unwrap_or(0..0))
    }

    /// `successor_operands` of every successor, in linear time.
    pub fn forwarded_ranges(&self, op: Op) -> Option<Vec<Range<usize>>> {
        let ranges = self.interface::<Branch>(op)?.ranges(self, op, 0);
        Some(ranges.chain(std::iter::repeat(0..0)).take(self.successor_count(op)).collect())
    }

    /// The operands that the op uses itself, such as a condition: all but those that a known branch passes on.
    pub fn unforwarded_operands(&self, op: Op) -> impl Iterator<Item = Value> + '_ {
        let groups = self.interface::<Branch>(op).map_or(&[][..], |branch| branch.passed);
        let passed: smallvec::SmallVec<[Range<usize>; 2]> =
            groups.iter().map(|name| self.operand_range(op, name)).collect();
        let is_own = move |index: &usize| !passed.iter().any(|range| range.contains(index));
        (0..self.operand_count(op)).filter(is_own).map(move |index| self.operand(op, index))
    }
}
