//! When a division is safe to run early.

use crate::dialects::arith::Binary;
use crate::ir::{Int, Ir, Op, Speculation, View};

pub const UNSIGNED: Speculation = Speculation::risking(|ir, op| risk(ir, op, false));
pub const SIGNED: Speculation = Speculation::risking(|ir, op| risk(ir, op, true).or_else(|| range_risk(ir, op)));
/// MLIR 22 declares the remainders and `floordivsi` always safe.
pub const OVERLOOKED_UNSIGNED: Speculation = Speculation { is_overlooked: true, ..UNSIGNED };
pub const OVERLOOKED_SIGNED: Speculation = Speculation { is_overlooked: true, risk: |ir, op| risk(ir, op, true) };

/// The elements of a constant divisor.
fn divisors(ir: &Ir, op: Op) -> Option<Vec<Int>> {
    let divisor = ir.constant(Binary::wrap(op).rhs(ir))?;
    let elements: Vec<Int> = match divisor.as_dense() {
        Some(dense) => dense.ints().take(if dense.is_splat() { 1 } else { usize::MAX }).collect(),
        None => divisor.as_int().cloned().into_iter().collect(),
    };
    (!elements.is_empty()).then_some(elements)
}

fn risk(ir: &Ir, op: Op, is_signed: bool) -> Option<&'static str> {
    let Some(divisors) = divisors(ir, op) else {
        return Some(if is_signed { "divide by zero or overflow" } else { "divide by zero" });
    };
    if divisors.iter().any(Int::is_zero) {
        return Some("divide by zero");
    }
    (is_signed && divisors.iter().any(Int::is_all_ones)).then_some("overflow, by dividing the least integer by -1")
}

/// MLIR sees only the least and the greatest element.
fn range_risk(ir: &Ir, op: Op) -> Option<&'static str> {
    let divisors = divisors(ir, op)?;
    let has_both_signs = divisors.iter().any(Int::is_negative) && !divisors.iter().all(Int::is_negative);
    has_both_signs.then_some("not run early by MLIR's rule, as the range of its divisors includes 0")
}
