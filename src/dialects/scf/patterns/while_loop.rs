//! Patterns on `scf.while`. Its first region ends with the test, and its second runs only if that held.

use super::conditional::uses_in;
use super::joined_conditionals::is_conditional;
use super::{body, hand_over, holds_only_terminator, rebuild, yielded};
use crate::dialects::arith::{self, IntPredicate};
use crate::dialects::scf::{Condition, If};
use crate::ir::{Attr, Ir, Op, Reason, Type, Use, Value, View};
use crate::rewrite::{At, Outcome, Rewriter};
use rustc_hash::FxHashSet;

static CONDITION_KNOWN: Reason = Reason::new("condition-known", "the second region of {0} runs only if {1} holds");
static COMPARISON_KNOWN: Reason = Reason::new("comparison-known", "{0} repeats the test {1} of its loop, so it is {2}");
static ALIGNED: Reason =
    Reason::new("arguments-aligned", "{0} passes its arguments on in another order, and may as well keep theirs");
static MOVED_DOWN: Reason =
    Reason::new("if-moved-down", "{1} runs exactly when {0} goes on, so it belongs in the second region");

/// The condition, and each value that the test passes on with the argument that receives it.
fn passed_on(ir: &Ir, op: Op) -> Option<(Value, impl Iterator<Item = (Value, Value)>)> {
    let ((_, test), (after, _)) = (body(ir, op, 0)?, body(ir, op, 1)?);
    Some((Condition::wrap(test).condition(ir), ir.operands(test).skip(1).zip(ir.arguments(after).iter().copied())))
}

pub fn propagate_condition(rw: &mut Rewriter, op: Op) -> Outcome {
    let (condition, pairs) = passed_on(rw, op)?;
    let uses: Vec<Use> =
        pairs.filter(|&(passed, _)| passed == condition).flat_map(|(_, argument)| rw.uses(argument)).collect();
    (!uses.is_empty())
        .then(|| rw.rewrite(CONDITION_KNOWN.of((op, condition)), |edit| arith::assume(edit, op, &[uses, Vec::new()])))
}

pub fn propagate_comparison(rw: &mut Rewriter, op: Op) -> Outcome {
    let (condition, pairs) = passed_on(rw, op)?;
    let test = rw.defined_by_known(condition, arith::CmpI::NAME)?;
    let predicate = IntPredicate::of(rw, test)?;
    let mut repeats = Vec::new();
    for (passed, argument) in pairs {
        for side in (0..2).filter(|&side| rw.operand(test, side) == passed) {
            let compares_alike = |&user: &Op| {
                rw.op_name(user) == rw.op_name(test)
                    && rw.operand(user, side) == argument
                    && rw.operand(user, 1 - side) == rw.operand(test, 1 - side)
            };
            let truth =
                |user| IntPredicate::of(rw, user).filter(|&other| other == predicate || other == predicate.negated());
            repeats.extend(
                rw.users(argument)
                    .filter(compares_alike)
                    .filter_map(|user| Some((user, Attr::bool(truth(user)? == predicate)))),
            );
        }
    }
    Some(repeats.into_iter().try_for_each(|(repeat, truth)| {
        rw.rewrite(COMPARISON_KNOWN.of((repeat, test, truth)), |edit| {
            let truth = edit.create(At::Before(op), arith::constant(truth));
            edit.replace_op_with(repeat, truth);
        })
    }))
}

pub fn align_arguments(rw: &mut Rewriter, op: Op) -> Outcome {
    let ((before, test), (after, _)) = (body(rw, op, 0)?, body(rw, op, 1)?);
    let position = |value| (rw.argument_owner(value) == Some(before)).then(|| rw.value_index(value));
    let positions: Vec<usize> = rw.operands(test).skip(1).map(position).collect::<Option<_>>()?;
    let count = rw.arguments(before).len();
    if positions.is_sorted() || positions.len() != count || positions.iter().collect::<FxHashSet<_>>().len() != count {
        return None;
    }
    Some(rw.rewrite(ALIGNED.of(op), |edit| {
        edit.set_operands(test, &[&[Condition::wrap(test).condition(edit)], edit.arguments(before)].concat());
        let mut arguments = edit.arguments(after).to_vec();
        edit.arguments(after).iter().zip(&positions).for_each(|(&argument, &position)| arguments[position] = argument);
        edit.set_arguments(after, &arguments);
        let new = rebuild(edit, op, edit.operands(op).collect(), edit.operand_types(op).collect());
        hand_over(edit, op, new, &positions.iter().map(|&position| edit.result(new, position)).collect::<Vec<_>>());
    }))
}

/// An `scf.if` on the loop's own condition, right in front of the test.
pub fn move_if_down(rw: &mut Rewriter, op: Op) -> Outcome {
    let ((before, test), (after, _)) = (body(rw, op, 0)?, body(rw, op, 1)?);
    let guard = rw.previous_op(test).filter(|&guard| is_conditional(rw, guard))?;
    if If::wrap(guard).condition(rw) != Condition::wrap(test).condition(rw)
        || !holds_only_terminator(rw, rw.region(guard, 1))
    {
        return None;
    }
    let (then, then_yield) = body(rw, guard, 0)?;
    Some(rw.rewrite(MOVED_DOWN.of((op, guard)), |edit| {
        let (region, mut passed) = (edit.region(guard, 0), edit.operands(test).collect::<Vec<_>>());
        let mut types: Vec<Type> = edit.result_types(op).collect();
        let needed: Vec<Value> =
            edit.captured_values(region).into_iter().filter(|&value| edit.value_block(value) == Some(before)).collect();
        for &value in &needed {
            types.push(edit.ty(value));
            let argument = edit.add_argument(after, edit.ty(value));
            uses_in(edit, value, region).into_iter().for_each(|operand| edit.set_use(operand, argument));
        }
        let otherwise = yielded(edit, guard, 1);
        for (value, argument) in passed[1..].iter_mut().zip(edit.arguments(after).to_vec()) {
            if edit.defining_op(*value) == Some(guard) {
                let index = edit.value_index(*value);
                edit.replace_value(argument, edit.operand(then_yield, index));
                *value = otherwise[index];
            }
        }
        edit.set_operands(test, &[passed, needed].concat());
        edit.erase(then_yield);
        edit.inline_block(then, At::Start(after), &[]);
        edit.erase(guard);
        let new = rebuild(edit, op, edit.operands(op).collect(), types);
        edit.replace_op_with(op, new);
    }))
}
