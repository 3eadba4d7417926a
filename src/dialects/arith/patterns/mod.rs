//! The canonicalization patterns of `arith`, in the order in which they are tried.

mod arithmetic;
mod casts;
mod comparisons;

use crate::ir::{Evidence, Op, Reason, Value, Why};
use crate::rewrite::{NewOp, Outcome, Pattern, Rewriter};

const BITWISE: &[&str] = &["arith.andi", "arith.ori", "arith.xori"];
const EXTENDED: &[&str] = &["arith.addui_extended", "arith.mulsi_extended", "arith.mului_extended"];
const INDEX_CASTS: &[&str] = &["arith.index_cast", "arith.index_castui"];

pub const PATTERNS: &[Pattern] = &[
    Pattern::new("constants-combined", &["arith.addi", "arith.subi"], &arithmetic::combine_offsets),
    Pattern::new("constants-combined", &["arith.muli"], &arithmetic::combine_factors),
    Pattern::new("add-negated", &["arith.addi"], &arithmetic::add_negated),
    Pattern::new("terms-cancel", &["arith.subi"], &arithmetic::cancel_terms),
    Pattern::new("upper-result-unused", EXTENDED, &arithmetic::drop_upper_result),
    Pattern::new("extended-times-one", &["arith.mulsi_extended"], &arithmetic::extended_times_one),
    Pattern::new("negations-cancel", &["arith.mulf", "arith.divf"], &arithmetic::cancel_negations),
    Pattern::new("comparison-negated", &["arith.xori"], &comparisons::negate_comparison),
    Pattern::new("extend-later", BITWISE, &casts::extend_later),
    Pattern::new("casts-cancel", INDEX_CASTS, &casts::cancel_index_casts),
    Pattern::new("extension-skipped", INDEX_CASTS, &casts::skip_extension),
    Pattern::new("one-cast", &["arith.bitcast"], &casts::join_bitcasts),
    Pattern::new("one-cast", &["arith.extsi"], &casts::join_extensions),
    Pattern::new("one-cast", &["arith.trunci"], &casts::extend_less),
    Pattern::new("one-cast", &["arith.truncf"], &casts::convert_directly),
    Pattern::new("sign-bits-dropped", &["arith.trunci"], &casts::shift_without_sign),
    Pattern::new("comparison-swapped", &["arith.cmpi"], &comparisons::move_constant_right),
    Pattern::new("compare-narrow", &["arith.cmpi"], &comparisons::compare_before_extension),
    Pattern::new("compare-as-integers", &["arith.cmpf"], &comparisons::compare_as_integers),
    Pattern::new("nested-select", &["arith.select"], &comparisons::skip_nested_select),
    Pattern::new("choices-swapped", &["arith.select"], &comparisons::swap_choices),
    Pattern::new("select-is-condition", &["arith.select"], &comparisons::select_zero_or_one),
];

/// The reason for a pattern that looks through `seen` at the op that defines it.
fn through(reason: &'static Reason, op: Op, seen: Value) -> Why {
    reason.of((op, seen)).seeing(Evidence::DefiningOp(seen))
}

fn replace(rw: &mut Rewriter, why: Why, op: Op, new: NewOp) -> Outcome {
    Some(rw.rewrite(why, |edit| _ = edit.replace_with_new(op, new)))
}
