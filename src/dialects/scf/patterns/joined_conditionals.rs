//! Patterns that make one `scf.if` out of two.

use super::conditional::uses_in;
use super::{body, hand_over, holds_only_terminator, rebuild, yielded};
use crate::dialects::arith;
use crate::dialects::scf::YIELD;
use crate::ir::{Evidence, Ir, Op, Reason, Value};
use crate::rewrite::{At, Edit, NewOp, Outcome, Rewriter};

static JOINED: Reason = Reason::new("ifs-joined", "{0} directly follows {1} and tests the same condition");
static NESTED: Reason = Reason::new("ifs-nested", "{0} holds nothing but {1}, so one test of both conditions will do");
static ELSE_DIFFERS: Reason =
    Reason::new("else-differs", "{0} and {1} inside it give different values when their conditions fail");

fn is_conditional(ir: &Ir, op: Op) -> bool {
    ir.is(op, "scf.if") && ir.def(op).is_some() && ir.untyped_operand(op).is_none()
}

pub fn join_neighbours(rw: &mut Rewriter, second: Op) -> Outcome {
    let first = rw.previous_op(second).filter(|&first| is_conditional(rw, first))?;
    let (condition, other) = (rw.operand(first, 0), rw.operand(second, 0));
    let negates = |negation, plain| arith::negated_condition(rw, negation) == Some(plain);
    let is_opposite = negates(condition, other) || negates(other, condition);
    if condition != other && !is_opposite {
        return None;
    }
    Some(rw.step(JOINED.of((second, first)).seeing(Evidence::Users(condition)), |edit| {
        let matching = |region: usize| region ^ usize::from(is_opposite);
        for region in 0..2 {
            for (result, value) in edit.results(first).zip(yielded(edit, first, region)) {
                let uses = uses_in(edit, result, edit.region(second, matching(region)));
                uses.into_iter().for_each(|operand| edit.set_use(operand, value));
            }
        }
        let joined =
            rebuild(edit, first, vec![condition], edit.result_types(first).chain(edit.result_types(second)).collect());
        for region in 0..2 {
            append_region(edit, (joined, region), (second, matching(region)));
        }
        let results: Vec<Value> = edit.results(joined).collect();
        let (of_first, of_second) = results.split_at(edit.result_count(first));
        hand_over(edit, first, joined, of_first);
        hand_over(edit, second, joined, of_second);
    }))
}

/// The joined region yields what both did.
fn append_region(edit: &mut Edit, (target, to): (Op, usize), (source, from): (Op, usize)) {
    let Some((added, last_yield)) = body(edit, source, from) else { return };
    let Some((block, first_yield)) = body(edit, target, to) else {
        return edit.move_block(added, edit.region(target, to), None);
    };
    edit.set_operands(last_yield, &edit.operands(first_yield).chain(edit.operands(last_yield)).collect::<Vec<_>>());
    edit.erase(first_yield);
    edit.inline_block(added, At::End(block), &[]);
}

pub fn join_nested(rw: &mut Rewriter, outer: Op) -> Outcome {
    let (then, outer_yield) = body(rw, outer, 0)?;
    let inner =
        rw.first_op(then).filter(|&inner| rw.next_op(inner) == Some(outer_yield) && is_conditional(rw, inner))?;
    if [outer, inner].iter().any(|&op| !holds_only_terminator(rw, rw.region(op, 1))) {
        return None;
    }
    let (inner_block, inner_yield) = body(rw, inner, 0)?;
    let (outer_then, outer_else, inner_else) = (yielded(rw, outer, 0), yielded(rw, outer, 1), yielded(rw, inner, 1));
    let inner_result = |ir: &Ir, value| (ir.defining_op(value) == Some(inner)).then(|| ir.value_index(value));
    let differs = |(&then, &otherwise)| inner_result(rw, then).is_some_and(|index| inner_else[index] != otherwise);
    if outer_then.iter().zip(&outer_else).any(differs) {
        rw.refuse(ELSE_DIFFERS.of((outer, inner)));
        return None;
    }
    Some(rw.step(NESTED.of((outer, inner)), |edit| {
        let condition = edit.operand(outer, 0);
        let both =
            edit.create_value(At::Before(outer), arith::binary(edit, "arith.andi", condition, edit.operand(inner, 0)));
        let joined = edit.create(
            At::Before(outer),
            NewOp::new("scf.if").operands([both]).results(edit.result_types(outer)).regions(2),
        );
        let mut results: Vec<Value> = edit.results(joined).collect();
        let mut then_values = outer_then.clone();
        for (index, (&then, &otherwise)) in outer_then.iter().zip(&outer_else).enumerate() {
            match inner_result(edit, then) {
                Some(result) => then_values[index] = edit.operand(inner_yield, result),
                None => {
                    results[index] =
                        edit.create_value(At::Before(joined), arith::select(edit, condition, then, otherwise))
                }
            }
        }
        edit.move_block(inner_block, edit.region(joined, 0), None);
        edit.set_operands(inner_yield, &then_values);
        if !outer_else.is_empty() {
            let block = edit.create_block(edit.region(joined, 1), None, &[]);
            edit.create(At::End(block), NewOp::new(YIELD).operands(outer_else));
        }
        edit.note_replacement(inner, joined);
        hand_over(edit, outer, joined, &results);
    }))
}
