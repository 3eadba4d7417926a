//! Patterns on one `scf.if`.

use super::{body, hand_over, holds_only_terminator, rebuild, yielded};
use crate::dialects::arith;
use crate::dialects::scf::If;
use crate::ir::{Attr, Evidence, Ir, Op, Reason, Region, Use, Value, View};
use crate::rewrite::{At, NewOp, Outcome, Rewriter};

static SWAPPED: Reason = Reason::new("branches-swapped", "{0} can swap its regions instead of using the negation {1}");
static CONDITION_KNOWN: Reason = Reason::new("condition-known", "each region of {0} knows whether {1} holds");
static TO_SELECT: Reason =
    Reason::new("if-to-select", "both choices for {1} come from outside {0}, so a select can make it");
static EMPTY_ELSE: Reason = Reason::new("empty-else", "the else region of {0} does nothing");
static RESULT_KNOWN: Reason = Reason::new("result-known", "the result {1} of {0} is known without running it");

pub fn swap_branches(rw: &mut Rewriter, op: Op) -> Outcome {
    let negation = If::wrap(op).condition(rw);
    let condition = arith::negated_condition(rw, negation)?;
    let ((then, _), (otherwise, _)) = (body(rw, op, 0)?, body(rw, op, 1)?);
    Some(rw.rewrite(SWAPPED.of((op, negation)).seeing(Evidence::DefiningOp(negation)), |edit| {
        edit.set_operand(op, 0, condition);
        edit.move_block(then, edit.region(op, 1), None);
        edit.move_block(otherwise, edit.region(op, 0), None);
    }))
}

/// Searches the shorter of the value's uses and the region's ops, as many `scf.if`s may share one condition.
pub fn uses_in(ir: &Ir, value: Value, region: Region) -> Vec<Use> {
    let mut both = ir.uses(value).map(Some).chain([None]).zip(ir.walk_region(region));
    if both.any(|(operand, _)| operand.is_none()) {
        return ir.uses(value).filter(|&operand| ir.ancestor_in_region(region, ir.owner(operand)).is_some()).collect();
    }
    ir.walk_region(region)
        .flat_map(|op| ir.operand_uses(op))
        .filter(|&operand| ir.used_value(operand) == value)
        .collect()
}

pub fn propagate_condition(rw: &mut Rewriter, op: Op) -> Outcome {
    let condition = Some(If::wrap(op).condition(rw))
        .filter(|&condition| !rw.has_one_use(condition) && rw.constant(condition).is_none())?;
    let uses = [0, 1].map(|region| uses_in(rw, condition, rw.region(op, region)));
    let why = CONDITION_KNOWN.of((op, condition)).seeing(Evidence::Uses(condition));
    uses.iter().any(|uses| !uses.is_empty()).then(|| rw.rewrite(why, |edit| arith::assume(edit, op, &uses)))
}

pub fn select_outer_values(rw: &mut Rewriter, op: Op) -> Outcome {
    let yields = [body(rw, op, 0)?.1, body(rw, op, 1)?.1];
    let is_outer =
        |ir: &Ir, index| yields.iter().all(|&exit| ir.value_block(ir.operand(exit, index)) != ir.parent_block(exit));
    let first = (0..rw.result_count(op)).find(|&index| is_outer(rw, index))?;
    let why = TO_SELECT.of((op, rw.result(op, first))).seeing(Evidence::ParentRegion(rw.operand(yields[0], first)));
    let kept: Vec<usize> = (0..rw.result_count(op)).filter(|&index| !is_outer(rw, index)).collect();
    Some(rw.rewrite(why, |edit| {
        let (condition, count) = (If::wrap(op).condition(edit), edit.result_count(op));
        let new =
            rebuild(edit, op, vec![condition], kept.iter().map(|&index| edit.ty(edit.result(op, index))).collect());
        let choose = |index| match (kept.binary_search(&index), yields.map(|exit| edit.operand(exit, index))) {
            (Ok(position), _) => edit.result(new, position),
            (_, [if_true, if_false]) if if_true == if_false => if_true,
            (_, [if_true, if_false]) => {
                edit.create_value(At::Before(new), arith::select(edit, condition, if_true, if_false))
            }
        };
        let results: Vec<Value> = (0..count).map(choose).collect();
        for exit in yields {
            edit.replace_with_new(
                exit,
                NewOp::like(edit, exit).operands(kept.iter().map(|&index| edit.operand(exit, index))),
            );
        }
        hand_over(edit, op, new, &results);
    }))
}

pub fn drop_empty_else(rw: &mut Rewriter, op: Op) -> Outcome {
    let (block, _) =
        body(rw, op, 1).filter(|_| rw.result_count(op) == 0 && holds_only_terminator(rw, rw.region(op, 1)))?;
    Some(rw.rewrite(EMPTY_ELSE.of(op), |edit| {
        edit.erase_block(block);
        // As in MLIR the op is made anew, which brings it and its condition back to the driver.
        let new = rebuild(edit, op, edit.operands(op).collect(), Vec::new());
        hand_over(edit, op, new, &[]);
    }))
}

/// A result that is one value either way, or that is the condition or its negation.
pub fn replace_known_results(rw: &mut Rewriter, op: Op) -> Outcome {
    let condition = If::wrap(op).condition(rw);
    let truth = |value| rw.constant(value).and_then(Attr::as_bool);
    let known = |(result, (if_true, if_false))| match (truth(if_true), truth(if_false)) {
        _ if !rw.is_used(result) => None,
        _ if if_true == if_false => Some((result, if_true, false)),
        (Some(first), Some(second)) if first != second => Some((result, condition, second)),
        _ => None,
    };
    let known: Vec<(Value, Value, bool)> =
        rw.results(op).zip(yielded(rw, op, 0).into_iter().zip(yielded(rw, op, 1))).filter_map(known).collect();
    Some(rw.rewrite(RESULT_KNOWN.of((op, known.first()?.0)), |edit| {
        for &(result, value, is_negated) in &known {
            let value = if is_negated { arith::negate(edit, At::Before(op), value) } else { value };
            edit.replace_value(result, value);
        }
    }))
}
