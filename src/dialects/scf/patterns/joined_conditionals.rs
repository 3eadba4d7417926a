//! Patterns that make one `scf.if` out of two.

use super::{body, hand_over, holds_only_terminator, rebuild, yielded};
use crate::dialects::arith;
use crate::dialects::scf::{If, YIELD};
use crate::ir::{Evidence, Ir, Op, Reason, Use, Value, View};
use crate::rewrite::{At, Edit, LONG_RUN, NewOp, Outcome, Rewriter};
use rustc_hash::FxHashMap;
use std::iter::successors;

static JOINED: Reason = Reason::new("ifs-joined", "{0} directly follows {1} and tests the same condition");
static NESTED: Reason = Reason::new("ifs-nested", "{0} holds nothing but {1}, so one test of both conditions will do");
static ELSE_DIFFERS: Reason =
    Reason::new("else-differs", "{0} and {1} inside it give different values when their conditions fail");

pub fn is_conditional(ir: &Ir, op: Op) -> bool {
    let is_plain = |region| ir.entry_block(ir.region(op, region)).is_none() || body(ir, op, region).is_some();
    If::is(ir, op) && ir.untyped_operand(op).is_none() && (0..2).all(is_plain)
}

/// Whether `other` tests the opposite of `condition`; `None` unless it is an `scf.if` on that or on the same.
fn is_opposite(ir: &Ir, condition: Value, other: Op) -> Option<bool> {
    let tested = is_conditional(ir, other).then(|| If::wrap(other).condition(ir))?;
    let negates = |negation, plain| arith::negated_condition(ir, negation) == Some(plain);
    if tested == condition {
        Some(false)
    } else {
        (negates(condition, tested) || negates(tested, condition)).then_some(true)
    }
}

pub fn join_neighbours(rw: &mut Rewriter, second: Op) -> Outcome {
    let mut first = rw.previous_op(second).filter(|&first| is_conditional(rw, first))?;
    let condition = If::wrap(first).condition(rw);
    let mut later = vec![(second, is_opposite(rw, condition, second)?)];
    let with_same_test = |&earlier: &Op| is_opposite(rw, condition, earlier) == Some(false);
    let head = successors(Some(first), |&op| rw.previous_op(op).filter(with_same_test)).last()?;
    let followers = successors(rw.next_op(head), |&op| rw.next_op(op));
    let run: Vec<(Op, bool)> = followers.map_while(|op| Some((op, is_opposite(rw, condition, op)?))).collect();
    if run.len() >= LONG_RUN {
        (first, later) = (head, run);
    }
    let why = JOINED.of((later[0].0, first)).seeing(Evidence::Users(condition));
    Some(rw.rewrite(why, |edit| join_run(edit, first, &later)))
}

fn join_run(edit: &mut Edit, first: Op, later: &[(Op, bool)]) {
    let ops: Vec<Op> = [first].into_iter().chain(later.iter().map(|&(op, _)| op)).collect();
    let joined = rebuild(
        edit,
        first,
        vec![If::wrap(first).condition(edit)],
        ops.iter().flat_map(|&op| edit.result_types(op)).collect(),
    );
    for region in 0..2 {
        let mut values = yielded(edit, joined, region);
        // What the result of each earlier op is when this region runs.
        let mut known: FxHashMap<Value, Value> = edit.results(first).zip(values.iter().copied()).collect();
        for &(op, is_opposite) in later {
            let matching = region ^ usize::from(is_opposite);
            let uses: Vec<Use> =
                edit.walk_region(edit.region(op, matching)).flat_map(|inner| edit.operand_uses(inner)).collect();
            for operand in uses {
                if let Some(&value) = known.get(&edit.used_value(operand)) {
                    edit.set_use(operand, value);
                }
            }
            let added = yielded(edit, op, matching);
            known.extend(edit.results(op).zip(added.iter().copied()));
            values.extend(added);
            append_region(edit, (joined, region), (op, matching));
        }
        if let Some((_, exit)) = body(edit, joined, region) {
            edit.set_operands(exit, &values);
        }
    }
    let mut results = edit.results(joined);
    for op in ops {
        let own: Vec<Value> = results.by_ref().take(edit.result_count(op)).collect();
        hand_over(edit, op, joined, &own);
    }
}

fn append_region(edit: &mut Edit, (target, to): (Op, usize), (source, from): (Op, usize)) {
    let Some((added, _)) = body(edit, source, from) else { return };
    let Some((block, first_yield)) = body(edit, target, to) else {
        return edit.move_block(added, edit.region(target, to), None);
    };
    edit.erase(first_yield);
    edit.inline_block(added, At::End(block), &[]);
}

pub fn join_nested(rw: &mut Rewriter, outer: Op) -> Outcome {
    let (then, outer_yield) = body(rw, outer, 0)?;
    let inner =
        rw.first_op(then).filter(|&inner| rw.next_op(inner) == Some(outer_yield) && is_conditional(rw, inner))?;
    if [outer, inner].iter().any(|&op| !is_conditional(rw, op) || !holds_only_terminator(rw, rw.region(op, 1))) {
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
    Some(rw.rewrite(NESTED.of((outer, inner)), |edit| {
        let condition = If::wrap(outer).condition(edit);
        let both = edit.create_value(
            At::Before(outer),
            arith::binary(edit, arith::AndI::NAME, condition, If::wrap(inner).condition(edit)),
        );
        let joined = edit.create(
            At::Before(outer),
            NewOp::new(If::NAME).operands([both]).results(edit.result_types(outer)).regions(2),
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
