//! What the syntax of `mhlo.reduce` and `mhlo.while` relies on.

use crate::ir::{Attr, Ir, Op, PassResult, Region};

pub fn verify_reduce(ir: &Ir, op: Op) -> PassResult {
    let count = ir.operand_count(op);
    ir.require(
        op,
        count > 0 && count == 2 * ir.result_count(op),
        "needs one input and one initial value for each result",
    )?;
    let rank = ir.ty(ir.operand(op, 0)).rank().unwrap_or(u8::MAX.into());
    let has_few_axes = ir.attr(op, "dimensions").and_then(Attr::as_dense).is_some_and(|axes| axes.len() <= rank);
    ir.require(op, has_few_axes, "reduces more dimensions than its input has")?;
    let arguments = ir.body(op).map_or(0, |body| ir.arguments(body).len());
    ir.require(op, arguments == count, format_args!("needs a reducer with {count} arguments, but it has {arguments}"))
}

pub fn verify_while(ir: &Ir, op: Op) -> PassResult {
    let takes_operands = |&region: &Region| {
        ir.entry_block(region).is_some_and(|block| ir.arguments(block).len() == ir.operand_count(op))
    };
    ir.require(op, ir.regions(op).iter().all(takes_operands), "needs one argument in each region for each operand")
}
