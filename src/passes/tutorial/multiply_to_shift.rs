//! Turns a multiplication by a power of two into a shift.

use crate::dialects::arith;
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, View, Why};
use crate::rewrite::{At, Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new("multiply-to-shift", "Turns multiplications by powers of two into shifts.", run);

static SHIFTED: Reason = Reason::new("shifted", "{0} multiplies by {1}, which is the same as shifting left by {2}");
static NOT_CONSTANT: Reason = Reason::new("not-constant", "{0} multiplies by {1}, which is not a constant integer");
static NOT_A_POWER: Reason = Reason::new("not-a-power", "{0} multiplies by {1}, which is not a power of two");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    for product in arith::MulI::collect(rw, root) {
        let op = product.op();
        match shift_amount(rw, op) {
            Ok(amount) => shift(rw, op, amount)?,
            Err(why) => rw.refuse(why),
        }
    }
    Ok(())
}

fn shift_amount(ir: &Ir, op: Op) -> Result<i64, Why> {
    let factor = ir.operand(op, 1);
    let refusal = |reason: &'static Reason| reason.of((op, factor)).seeing(Evidence::DefiningOp(factor));
    let number = ir.constant(factor).and_then(Attr::as_int).ok_or_else(|| refusal(&NOT_CONSTANT))?;
    if number.count_ones() == 1 { Ok(number.trailing_zeros().into()) } else { Err(refusal(&NOT_A_POWER)) }
}

fn shift(rw: &mut Rewriter, op: Op, amount: i64) -> PassResult {
    let (value, factor) = (rw.operand(op, 0), rw.operand(op, 1));
    rw.rewrite(SHIFTED.of((op, factor, amount)).seeing(Evidence::DefiningOp(factor)), |edit| {
        let amount = edit.create_value(At::Before(op), arith::constant(Attr::int_of(edit.ty(value), amount)));
        edit.replace_with_new(op, arith::binary(edit, "arith.shli", value, amount));
    })
}
