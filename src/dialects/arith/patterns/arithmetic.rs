//! Patterns on sums and products.

use super::{replace, through};
use crate::dialects::arith::elements::{filled, uniform_int};
use crate::dialects::arith::flags::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, OVERFLOW};
use crate::dialects::arith::folds::{input_of, sides, sides_of};
use crate::dialects::arith::{
    AddI, AddUIExtended, Binary, ExtSI, IntPredicate, MulI, NegF, SubI, binary, compare, constant, convert,
};
use crate::ir::limits::MAX_INT_VALUE_BITS;
use crate::ir::{Attr, Evidence, Int, Ir, Op, Reason, Value, View};
use crate::rewrite::{At, NewOp, Outcome, Rewriter};
use num_bigint::BigInt;

static COMBINED: Reason =
    Reason::new("constants-combined", "{0} and {1} each apply a constant, and one op with {2} does both");
static COMBINED_WRAPPING: Reason = COMBINED.cautioning(
    "MLIR 22 keeps the overflow flag although the combined constant wraps, so the new op gives poison where the two old ones gave a value.",
);
static ADD_NEGATED: Reason = Reason::new("add-negated", "{0} adds {1}, a product with -1, which is a subtraction");
static TERMS_CANCEL: Reason =
    Reason::new("terms-cancel", "{0} subtracts what {1} started from, which leaves a negation");
static UPPER_UNUSED: Reason = Reason::new("upper-result-unused", "{0} can be a plain op, as nothing uses {1}");
static TIMES_ONE: Reason =
    Reason::new("extended-times-one", "{0} multiplies by {1}, one, so its high half is just the sign");
static NEGATIONS_CANCEL: Reason =
    Reason::new("negations-cancel", "both operands of {0} are negations, such as {1}, and they cancel");

/// An `addi` or `subi` with a scalar constant: `value + constant`, `value - constant` or `constant - value`.
struct Offset {
    value: Value,
    constant: &'static Int,
    is_negated: bool,
    subtracts_constant: bool,
}

impl Offset {
    #[inline]
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let is_subtraction = SubI::is(ir, op);
        if !(is_subtraction || AddI::is(ir, op)) || ir.def(op).is_none() || ir.untyped_operand(op).is_some() {
            return None;
        }
        let (lhs, rhs) = sides(ir, op);
        match scalar(ir, rhs) {
            Some(constant) => {
                Some(Self { value: lhs, constant, is_negated: false, subtracts_constant: is_subtraction })
            }
            None if is_subtraction => {
                Some(Self { value: rhs, constant: scalar(ir, lhs)?, is_negated: true, subtracts_constant: false })
            }
            None => None,
        }
    }

    /// What is added to the value or to its negation, without wrapping.
    fn exact(&self, read: fn(&Int) -> BigInt) -> BigInt {
        if self.subtracts_constant { -read(self.constant) } else { read(self.constant) }
    }
}

#[inline]
fn scalar(ir: &Ir, value: Value) -> Option<&'static Int> {
    ir.constant(value)?.as_int().filter(|number| number.width() <= MAX_INT_VALUE_BITS)
}

fn both_have(ir: &Ir, (op, inner): (Op, Op), flag: &str) -> bool {
    OVERFLOW.is_set(ir, op, flag) && OVERFLOW.is_set(ir, inner, flag)
}

/// Replaces `op`, which uses `inner`, by one op on `value` and a constant. It keeps the overflow flags that both had.
fn combine(
    rw: &mut Rewriter,
    (op, inner): (Op, Op),
    name: &'static str,
    (value, amount): (Value, Int),
    constant_is_first: bool,
    breaks_flag: bool,
) -> Outcome {
    let (seen, amount) = (rw.result(inner, 0), Attr::int(rw.ty(value), amount));
    let flags = OVERFLOW.attr(OVERFLOW.bits(rw, op) & OVERFLOW.bits(rw, inner));
    let reason = if breaks_flag { &COMBINED_WRAPPING } else { &COMBINED };
    Some(rw.rewrite(reason.of((op, seen, amount)).seeing(Evidence::DefiningOp(seen)), |edit| {
        let amount = edit.create_value(At::Before(op), constant(amount));
        let (lhs, rhs) = if constant_is_first { (amount, value) } else { (value, amount) };
        edit.replace_with_new(op, binary(edit, name, lhs, rhs).attr(OVERFLOW.op_attr, flags));
    }))
}

pub fn combine_offsets(rw: &mut Rewriter, op: Op) -> Outcome {
    let outer = Offset::of(rw, op)?;
    let inner_op = rw.defining_op(outer.value).filter(|&inner| inner != op)?;
    let inner = Offset::of(rw, inner_op)?;
    let is_negated = outer.is_negated != inner.is_negated;
    let subtracts_constant = outer.subtracts_constant && inner.subtracts_constant;
    let exact = |read: fn(&Int) -> BigInt| {
        let offset = outer.exact(read) + if outer.is_negated { -inner.exact(read) } else { inner.exact(read) };
        if subtracts_constant { -offset } else { offset }
    };
    let width = outer.constant.width();
    let amount = Int::from_big(width, exact(Int::to_signed));
    // A constant that needs more bits than the type has leaves no input for which the old ops gave a value.
    let wraps = |flag, read: fn(&Int) -> BigInt| {
        both_have(rw, (op, inner_op), flag) && exact(read) != read(&amount) && exact(read).bits() <= width.into()
    };
    let breaks_flag = wraps(NO_SIGNED_WRAP, Int::to_signed) || wraps(NO_UNSIGNED_WRAP, |int| int.to_unsigned().into());
    let name = if is_negated || subtracts_constant { SubI::NAME } else { AddI::NAME };
    combine(rw, (op, inner_op), name, (inner.value, amount), is_negated, breaks_flag)
}

pub fn combine_factors(rw: &mut Rewriter, op: Op) -> Outcome {
    let (product, factor) = sides(rw, op);
    let factor = scalar(rw, factor)?;
    let inner = rw.defined_by_known(product, MulI::NAME).filter(|&inner| inner != op)?;
    let (value, inner_factor) = sides(rw, inner);
    let inner_factor = scalar(rw, inner_factor)?;
    let amount = factor.mul(inner_factor);
    // Of all factors that wrap, only the one just past the greatest integer leaves a product that fits: that with -1.
    let breaks_flag = both_have(rw, (op, inner), NO_SIGNED_WRAP)
        && amount.is_signed_min()
        && factor.to_signed() * inner_factor.to_signed() == -amount.to_signed();
    combine(rw, (op, inner), MulI::NAME, (value, amount), false, breaks_flag)
}

pub fn add_negated(rw: &mut Rewriter, op: Op) -> Outcome {
    let (lhs, rhs) = sides(rw, op);
    let (rest, product, negated) = [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(rest, product)| {
        let (negated, factor) = sides_of(rw, product, MulI::NAME)?;
        uniform_int(rw, factor)?.is_all_ones().then_some((rest, product, negated))
    })?;
    replace(rw, through(&ADD_NEGATED, op, product), op, binary(rw, SubI::NAME, rest, negated))
}

/// `(a - b) - a` is `0 - b`.
pub fn cancel_terms(rw: &mut Rewriter, op: Op) -> Outcome {
    let (difference, taken) = sides(rw, op);
    let inner = rw.defined_by_known(difference, SubI::NAME).filter(|&inner| Binary::wrap(inner).lhs(rw) == taken)?;
    let zero = filled(rw.ty(taken), 0)?;
    let flags = OVERFLOW.attr(OVERFLOW.bits(rw, op) & OVERFLOW.bits(rw, inner));
    Some(rw.rewrite(through(&TERMS_CANCEL, op, difference), |edit| {
        let zero = edit.create_value(At::Before(op), constant(zero));
        edit.replace_with_new(
            op,
            binary(edit, SubI::NAME, zero, Binary::wrap(inner).rhs(edit)).attr(OVERFLOW.op_attr, flags),
        );
    }))
}

pub fn drop_upper_result(rw: &mut Rewriter, op: Op) -> Outcome {
    let upper = Some(rw.result(op, 1)).filter(|&upper| !rw.is_used(upper))?;
    let (lhs, rhs) = sides(rw, op);
    let name = if AddUIExtended::is(rw, op) { AddI::NAME } else { MulI::NAME };
    replace(rw, UPPER_UNUSED.of((op, upper)).seeing(Evidence::Uses(upper)), op, binary(rw, name, lhs, rhs))
}

pub fn extended_times_one(rw: &mut Rewriter, op: Op) -> Outcome {
    let (value, factor) = sides(rw, op);
    let ty = rw.ty(value);
    uniform_int(rw, factor).filter(|factor| factor.is_one() && factor.width() > 1 && ty.element_or_self().is_int())?;
    let zero = filled(ty, 0)?;
    Some(rw.rewrite(through(&TIMES_ONE, op, factor), |edit| {
        let zero = edit.create_value(At::Before(op), constant(zero));
        let is_negative = edit.create_value(At::Before(op), compare(edit, IntPredicate::Slt, value, zero));
        let high = edit.create_value(At::Before(op), convert(ExtSI::NAME, is_negative, ty));
        edit.replace_op(op, &[value, high]);
    }))
}

pub fn cancel_negations(rw: &mut Rewriter, op: Op) -> Outcome {
    let (lhs, rhs) = sides(rw, op);
    let inputs = [input_of(rw, lhs, NegF::NAME)?, input_of(rw, rhs, NegF::NAME)?];
    replace(
        rw,
        through(&NEGATIONS_CANCEL, op, lhs),
        op,
        NewOp::like(rw, op).operands(inputs).results(rw.result_types(op)),
    )
}
