//! Lowers the structured ops that run a region at most once.

use super::Gap;
use crate::dialects::arith;
use crate::dialects::cf;
use crate::dialects::scf;
use crate::ir::{Attr, Block, CASE_OPERAND_SEGMENTS, Dense, Ir, Op, Region, Type, TypeKind, Value, View};
use crate::passes::core::branches::{add_result_arguments, fork, jump, jump_from_exits};
use crate::rewrite::{At, Edit, NewOp};

/// The condition of an `scf.if` with two arms, less a negation, and whether the arms must be swapped to match.
pub fn plain_condition(ir: &Ir, op: Op) -> (Value, bool) {
    let condition = scf::Choice::wrap(op).selector(ir);
    match arith::negated_condition(ir, condition).filter(|_| ir.entry_block(ir.region(op, 1)).is_some()) {
        Some(opposite) => (opposite, true),
        None => (condition, false),
    }
}

pub fn lower_if(edit: &mut Edit, op: Op, mut gap: Gap) -> Option<Vec<Value>> {
    let (condition, is_swapped) = plain_condition(edit, op);
    if edit.result_count(op) > 0 {
        let join = edit.create_block(gap.region, Some(gap.tail), &[]);
        edit.create(At::End(join), jump(gap.tail, []));
        gap.tail = join;
    }
    let if_true = take_arm(edit, edit.region(op, usize::from(is_swapped)), gap);
    let if_false = take_arm(edit, edit.region(op, usize::from(!is_swapped)), gap);
    enter(edit, op, gap, fork(condition, (if_true, &[]), if_false))
}

pub fn lower_switch(edit: &mut Edit, op: Op, gap: Gap) -> Option<Vec<Value>> {
    let cases = edit.attr(op, "cases")?.as_i64_array()?;
    let regions = edit.regions(op).to_vec();
    let (&default, case_regions) = regions.split_first()?;
    let arms: Vec<Block> = case_regions.iter().map(|&region| take_arm(edit, region, gap)).collect();
    let default = take_arm(edit, default, gap);

    let ty = Type::int(if cases.iter().all(|&case| i32::try_from(case).is_ok()) { 32 } else { 64 });
    let flag = edit.create_value(
        At::End(gap.head),
        NewOp::new(arith::IndexCast::NAME).operands([scf::Choice::wrap(op).selector(edit)]).results([ty]),
    );
    let mut switch = NewOp::new(cf::Switch::NAME)
        .operand_groups(&[&[flag], &[], &[]])
        .successors([default].into_iter().chain(arms))
        .attr(CASE_OPERAND_SEGMENTS, Attr::i32_array(&vec![0; cases.len()]));
    if !cases.is_empty() {
        let list =
            Type::new(TypeKind::Vector { shape: [cases.len() as i64].into(), scalable: [false].into(), element: ty });
        switch = switch.attr("case_values", Attr::dense(Dense::from_i64s(list, cases.iter().copied())));
    }
    enter(edit, op, gap, switch)
}

pub fn lower_region(edit: &mut Edit, op: Op, gap: Gap) -> Option<Vec<Value>> {
    let entry = take_arm(edit, edit.region(op, 0), gap);
    enter(edit, op, gap, jump(entry, []))
}

/// Gives the block at which the arm starts; an empty arm starts where the arms meet.
fn take_arm(edit: &mut Edit, region: Region, gap: Gap) -> Block {
    let blocks = gap.take_blocks(edit, region);
    jump_from_exits(edit, &blocks, scf::Yield::NAME, gap.tail);
    blocks.first().copied().unwrap_or(gap.tail)
}

fn enter(edit: &mut Edit, op: Op, gap: Gap, branch: NewOp) -> Option<Vec<Value>> {
    let branch = edit.create(At::End(gap.head), branch);
    edit.note_replacement(op, branch);
    Some(add_result_arguments(edit, op, gap.tail))
}
