//! What `arith` ops simplify to without a new op. A commutative op's constant is on the right by now.

pub mod casts;
pub mod comparisons;
pub mod floats;
pub mod integers;

use crate::dialects::arith::{Binary, Unary};
use crate::ir::{Fold, Ir, Op, Reason, Value, View};

static IDENTITY: Reason = Reason::new("identity", "the constant operand of {0} changes nothing, which leaves {1}");
static ABSORBED: Reason =
    Reason::new("absorbing-constant", "the constant operand of {0} alone decides the result, {1}");
static SAME_OPERANDS: Reason = Reason::new("same-operands", "both operands of {0} are one value, so it gives {1}");
static UNDONE: Reason = Reason::new("undone", "{0} undoes the op before it, which leaves {1}");

#[inline]
pub fn sides(ir: &Ir, op: Op) -> (Value, Value) {
    (Binary::wrap(op).lhs(ir), Binary::wrap(op).rhs(ir))
}

/// The operands of the binary op of this name that defines the value.
#[inline]
pub fn sides_of(ir: &Ir, value: Value, name: &str) -> Option<(Value, Value)> {
    ir.defined_by_known(value, name).map(|op| sides(ir, op))
}

/// The operand of the unary op of this name that defines the value.
pub fn input_of(ir: &Ir, value: Value, name: &str) -> Option<Value> {
    ir.defined_by_known(value, name).map(|op| Unary::wrap(op).input(ir))
}

fn lhs_unchanged(ir: &Ir, op: Op) -> Fold {
    Fold::Value(Binary::wrap(op).lhs(ir)).because(&IDENTITY)
}

fn rhs_decides(ir: &Ir, op: Op) -> Fold {
    Fold::Value(Binary::wrap(op).rhs(ir)).because(&ABSORBED)
}
