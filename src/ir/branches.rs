//! What a known branch passes to its successors.

use super::{Attr, Ir, Op};
use std::ops::Range;

/// The attribute that divides a switch's forwarded operands among its cases.
pub const CASE_OPERAND_SEGMENTS: &str = "case_operand_segments";

impl Ir {
    /// `successor_operands` of every successor, in linear time.
    pub fn forwarded_ranges(&self, branch: Op) -> Option<Vec<Range<usize>>> {
        let has_cases = self.def(branch)?.is_inherent(CASE_OPERAND_SEGMENTS);
        let Some(case_sizes) =
            self.attr(branch, CASE_OPERAND_SEGMENTS).and_then(Attr::as_i32_array).filter(|_| has_cases)
        else {
            return (0..self.successor_count(branch))
                .map(|successor| self.successor_operands(branch, successor))
                .collect();
        };
        let mut sizes = case_sizes.iter();
        let count = self.operand_count(branch);
        let next = |last: &Range<usize>| Some(last.end..count.min(last.end + (*sizes.next()?).max(0) as usize));
        Some(std::iter::successors(Some(self.successor_operands(branch, 0)?), next).collect())
    }
}
