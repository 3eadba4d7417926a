//! The canonicalization patterns of `arith`, in the order in which they are tried.

mod arithmetic;
mod casts;
mod comparisons;

use crate::dialects::arith::{
    AddI, AddUIExtended, AndI, Bitcast, CmpF, CmpI, DivF, ExtSI, IndexCast, IndexCastUI, MulF, MulI, MulSIExtended,
    MulUIExtended, OrI, Select, SubI, TruncF, TruncI, XOrI,
};
use crate::ir::{Evidence, Op, Reason, Value, Why};
use crate::rewrite::{NewOp, Outcome, Pattern, Rewriter};

const BITWISE: &[&str] = &[AndI::NAME, OrI::NAME, XOrI::NAME];
const EXTENDED: &[&str] = &[AddUIExtended::NAME, MulSIExtended::NAME, MulUIExtended::NAME];
const INDEX_CASTS: &[&str] = &[IndexCast::NAME, IndexCastUI::NAME];

#[rustfmt::skip]
pub const PATTERNS: &[Pattern] = &[
    Pattern::new("constants-combined", &[AddI::NAME, SubI::NAME], &arithmetic::combine_offsets)
        .needing("a scalar constant, and an operand that is itself a sum or difference with one"),
    Pattern::new("constants-combined", &[MulI::NAME], &arithmetic::combine_factors)
        .needing("a scalar constant, and an operand that is itself a product with one"),
    Pattern::new("add-negated", &[AddI::NAME], &arithmetic::add_negated)
        .needing("an operand that is a product with -1"),
    Pattern::new("terms-cancel", &[SubI::NAME], &arithmetic::cancel_terms)
        .needing("the form (a - b) - a"),
    Pattern::new("upper-result-unused", EXTENDED, &arithmetic::drop_upper_result)
        .needing("an unused second result"),
    Pattern::new("extended-times-one", &[MulSIExtended::NAME], &arithmetic::extended_times_one)
        .needing("a factor of 1, of an integer type wider than i1"),
    Pattern::new("negations-cancel", &[MulF::NAME, DivF::NAME], &arithmetic::cancel_negations)
        .needing("two operands that are negations"),
    Pattern::new("comparison-negated", &[XOrI::NAME], &comparisons::negate_comparison)
        .needing("an arith.cmpi and the constant true as operands"),
    Pattern::new("extend-later", BITWISE, &casts::extend_later)
        .needing("operands that are extended in the same way from one type"),
    Pattern::new("casts-cancel", INDEX_CASTS, &casts::cancel_index_casts)
        .needing("an operand that the same cast made from the result's type"),
    Pattern::new("extension-skipped", INDEX_CASTS, &casts::skip_extension)
        .needing("an operand that is an extension of the same signedness"),
    Pattern::new("one-cast", &[Bitcast::NAME], &casts::join_bitcasts)
        .needing("an operand that is a bitcast"),
    Pattern::new("one-cast", &[ExtSI::NAME], &casts::join_extensions)
        .needing("an operand that is an arith.extui"),
    Pattern::new("one-cast", &[TruncI::NAME], &casts::extend_less)
        .needing("an operand that is extended from a type narrower than the result"),
    Pattern::new("one-cast", &[TruncF::NAME], &casts::convert_directly)
        .needing("an operand that is converted from an integer, and no rounding mode"),
    Pattern::new("sign-bits-dropped", &[TruncI::NAME], &casts::shift_without_sign)
        .needing("an operand that is an arith.shrsi by just the number of bits cut off"),
    Pattern::new("comparison-swapped", &[CmpI::NAME], &comparisons::move_constant_right)
        .needing("a constant on the left only"),
    Pattern::new("compare-narrow", &[CmpI::NAME], &comparisons::compare_before_extension)
        .needing("eq or ne, on operands that are extended in the same way from one type"),
    Pattern::new("compare-as-integers", &[CmpF::NAME], &comparisons::compare_as_integers)
        .needing("a converted scalar integer, compared with a constant that is not NaN"),
    Pattern::new("nested-select", &[Select::NAME], &comparisons::skip_nested_select)
        .needing("a choice that is a select on the same condition"),
    Pattern::new("choices-swapped", &[Select::NAME], &comparisons::swap_choices)
        .needing("a condition that is a negation"),
    Pattern::new("select-is-condition", &[Select::NAME], &comparisons::select_zero_or_one)
        .needing("the scalar constants 0 and 1 as its choices"),
];

/// The reason for a pattern that looks through `seen` at the op that defines it.
fn through(reason: &'static Reason, op: Op, seen: Value) -> Why {
    reason.of((op, seen)).seeing(Evidence::DefiningOp(seen))
}

fn replace(rw: &mut Rewriter, why: Why, op: Op, new: NewOp) -> Outcome {
    Some(rw.rewrite(why, |edit| _ = edit.replace_with_new(op, new)))
}
