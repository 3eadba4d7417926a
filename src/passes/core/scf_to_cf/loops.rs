//! Lowers `scf.for` and `scf.while`.

use super::Gap;
use crate::dialects::arith::{self, IntPredicate};
use crate::dialects::scf;
use crate::ir::{Dict, Ir, Op, Value, View};
use crate::passes::core::branches::{fork, jump, jump_from_exits};
use crate::rewrite::{At, Edit};

pub fn lower_for(edit: &mut Edit, op: Op, gap: Gap) -> Option<Vec<Value>> {
    let operands: Vec<Value> = edit.operands(op).collect();
    let (&[lower, upper, step], initial) = operands.split_first_chunk()?;
    // The body's block already has the counter and the carried values as arguments, so it becomes the test.
    let test = *gap.take_blocks(edit, edit.region(op, 0)).first()?;
    let body = edit.split_block(edit.first_op(test)?)?;
    let arguments = edit.arguments(test).to_vec();
    let (&counter, carried) = arguments.split_first()?;

    let exit = edit.last_op(body)?;
    let next = edit.create_value(At::Before(exit), arith::binary(edit, arith::AddI::NAME, counter, step));
    let hints = Dict::new(
        edit.attrs(op).entries().iter().copied().filter(|(_, attr)| attr.dialect_name().is_some_and(is_of_llvm)),
    );
    edit.replace_with_new(exit, jump(test, [next].into_iter().chain(edit.operands(exit))).attrs(hints));

    edit.create(At::End(gap.head), jump(test, [lower].iter().chain(initial).copied()));
    let predicate = if edit.has_attr(op, "unsignedCmp") { IntPredicate::Ult } else { IntPredicate::Slt };
    let goes_on = edit.create_value(At::End(test), arith::compare(edit, predicate, counter, upper));
    let branch = edit.create(At::End(test), fork(goes_on, (body, &[]), gap.tail));
    edit.note_replacement(op, branch);
    Some(carried.to_vec())
}

/// LLVM looks for a loop's annotations on its back edge.
fn is_of_llvm(attr_name: &str) -> bool {
    attr_name.starts_with("llvm.")
}

pub fn is_do_while(ir: &Ir, op: Op) -> bool {
    let Some(after) = ir.entry_block(ir.region(op, 1)) else { return false };
    ir.first_op(after)
        .is_some_and(|first| scf::Yield::is(ir, first) && ir.operands(first).eq(ir.arguments(after).iter().copied()))
}

pub fn lower_while(edit: &mut Edit, op: Op, gap: Gap) -> Option<Vec<Value>> {
    let is_do_while = is_do_while(edit, op);
    let test = *gap.take_blocks(edit, edit.region(op, 0)).first()?;
    let body = if is_do_while {
        test
    } else {
        let blocks = gap.take_blocks(edit, edit.region(op, 1));
        jump_from_exits(edit, &blocks, scf::Yield::NAME, test);
        *blocks.first()?
    };
    edit.create(At::End(gap.head), jump(test, edit.operands(op)));
    let exit = edit.last_op(test)?;
    let operands: Vec<Value> = edit.operands(exit).collect();
    let (&goes_on, passed) = operands.split_first()?;
    let branch = edit.replace_with_new(exit, fork(goes_on, (body, passed), gap.tail));
    edit.note_replacement(op, branch);
    Some(passed.to_vec())
}
