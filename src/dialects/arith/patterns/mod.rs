//! The canonicalization patterns of `arith`, in the order in which they are tried.

mod arithmetic;
mod casts;
mod comparisons;

use crate::ir::{Evidence, Op, Reason, Value, Why};
use crate::rewrite::{NewOp, Outcome, Pattern, Rewriter};

const BITWISE: &[&str] = &["arith.andi", "arith.ori", "arith.xori"];
const EXTENDED: &[&str] = &["arith.addui_extended", "arith.mulsi_extended", "arith.mului_extended"];
const INDEX_CASTS: &[&str] = &["arith.index_cast", "arith.index_castui"];

#[rustfmt::skip]
pub const PATTERNS: &[Pattern] = &[
    Pattern::new("constants-combined", &["arith.addi", "arith.subi"], &arithmetic::combine_offsets)
        .needing("a scalar constant, and an operand that is itself a sum or difference with one"),
    Pattern::new("constants-combined", &["arith.muli"], &arithmetic::combine_factors)
        .needing("a scalar constant, and an operand that is itself a product with one"),
    Pattern::new("add-negated", &["arith.addi"], &arithmetic::add_negated)
        .needing("an operand that is a product with -1"),
    Pattern::new("terms-cancel", &["arith.subi"], &arithmetic::cancel_terms)
        .needing("the form (a - b) - a"),
    Pattern::new("upper-result-unused", EXTENDED, &arithmetic::drop_upper_result)
        .needing("an unused second result"),
    Pattern::new("extended-times-one", &["arith.mulsi_extended"], &arithmetic::extended_times_one)
        .needing("a factor of 1, of an integer type wider than i1"),
    Pattern::new("negations-cancel", &["arith.mulf", "arith.divf"], &arithmetic::cancel_negations)
        .needing("two operands that are negations"),
    Pattern::new("comparison-negated", &["arith.xori"], &comparisons::negate_comparison)
        .needing("an arith.cmpi and the constant true as operands"),
    Pattern::new("extend-later", BITWISE, &casts::extend_later)
        .needing("operands that are extended in the same way from one type"),
    Pattern::new("casts-cancel", INDEX_CASTS, &casts::cancel_index_casts)
        .needing("an operand that the same cast made from the result's type"),
    Pattern::new("extension-skipped", INDEX_CASTS, &casts::skip_extension)
        .needing("an operand that is an extension of the same signedness"),
    Pattern::new("one-cast", &["arith.bitcast"], &casts::join_bitcasts)
        .needing("an operand that is a bitcast"),
    Pattern::new("one-cast", &["arith.extsi"], &casts::join_extensions)
        .needing("an operand that is an arith.extui"),
    Pattern::new("one-cast", &["arith.trunci"], &casts::extend_less)
        .needing("an operand that is extended from a type narrower than the result"),
    Pattern::new("one-cast", &["arith.truncf"], &casts::convert_directly)
        .needing("an operand that is converted from an integer, and no rounding mode"),
    Pattern::new("sign-bits-dropped", &["arith.trunci"], &casts::shift_without_sign)
        .needing("an operand that is an arith.shrsi by just the number of bits cut off"),
    Pattern::new("comparison-swapped", &["arith.cmpi"], &comparisons::move_constant_right)
        .needing("a constant on the left only"),
    Pattern::new("compare-narrow", &["arith.cmpi"], &comparisons::compare_before_extension)
        .needing("eq or ne, on operands that are extended in the same way from one type"),
    Pattern::new("compare-as-integers", &["arith.cmpf"], &comparisons::compare_as_integers)
        .needing("a converted scalar integer, compared with a constant that is not NaN"),
    Pattern::new("nested-select", &["arith.select"], &comparisons::skip_nested_select)
        .needing("a choice that is a select on the same condition"),
    Pattern::new("choices-swapped", &["arith.select"], &comparisons::swap_choices)
        .needing("a condition that is a negation"),
    Pattern::new("select-is-condition", &["arith.select"], &comparisons::select_zero_or_one)
        .needing("the scalar constants 0 and 1 as its choices"),
];

/// The reason for a pattern that looks through `seen` at the op that defines it.
fn through(reason: &'static Reason, op: Op, seen: Value) -> Why {
    reason.of((op, seen)).seeing(Evidence::DefiningOp(seen))
}

fn replace(rw: &mut Rewriter, why: Why, op: Op, new: NewOp) -> Outcome {
    Some(rw.rewrite(why, |edit| _ = edit.replace_with_new(op, new)))
}
