//! Patterns on `cf.switch`.

use super::{ALREADY_DECIDED, jump, jump_on_constant, only_entrance};
use crate::dialects::cf::switch::{CASE_VALUES, case_values};
use crate::dialects::cf::{Switch, Target, switch, targets};
use crate::ir::{Evidence, Int, Ir, Op, Reason, View, Why};
use crate::rewrite::{Outcome, Rewriter};
use rustc_hash::FxHashSet;

static ONLY_DEFAULT: Reason = Reason::new("only-default", "{0} has no case but its default");
static SAME_AS_DEFAULT: Reason = Reason::new("same-as-default", "{0} has cases that do the same as its default");

fn successor_for(ir: &Ir, op: Op, flag: &Int) -> usize {
    case_values(ir, op).position(|value| value == *flag).map_or(0, |case| case + 1)
}

/// `is_dropped` sees a case's value, and whether it does what the default does.
fn drop_cases(rw: &mut Rewriter, why: Why, op: Op, is_dropped: impl Fn(&Int, bool) -> bool) -> Outcome {
    let mut targets = targets(rw, op).into_iter();
    let default = targets.next()?;
    let kept: Vec<(Int, Target)> =
        case_values(rw, op).zip(targets).filter(|(value, target)| !is_dropped(value, *target == default)).collect();
    let new =
        (kept.len() + 1 < rw.successor_count(op)).then(|| switch(rw, Switch::wrap(op).flag(rw), &default, &kept))?;
    Some(rw.rewrite(why, |edit| _ = edit.replace_with_new(op, new)))
}

pub fn take_only_target(rw: &mut Rewriter, op: Op) -> Outcome {
    (rw.successor_count(op) == 1).then(|| jump(rw, ONLY_DEFAULT.of(op), op, 0))?
}

pub fn drop_default_cases(rw: &mut Rewriter, op: Op) -> Outcome {
    drop_cases(rw, SAME_AS_DEFAULT.of(op), op, |_, is_like_default| is_like_default)
}

pub fn take_constant_case(rw: &mut Rewriter, op: Op) -> Outcome {
    let successor = successor_for(rw, op, rw.constant(Switch::wrap(op).flag(rw))?.as_int()?);
    jump_on_constant(rw, op, successor)
}

/// Behind a case the flag is known; behind the default it is known to be none of the cases.
pub fn follow_earlier_switch(rw: &mut Rewriter, op: Op) -> Outcome {
    let (earlier, successor) = only_entrance(rw, rw.parent_block(op)?)?;
    let flag = Switch::wrap(op).flag(rw);
    if !Switch::is(rw, earlier) || rw.operands(earlier).next() != Some(flag) {
        return None;
    }
    let why = ALREADY_DECIDED.of((op, earlier)).seeing(Evidence::Users(flag));
    if let Some(case) = successor.checked_sub(1) {
        let successor = successor_for(rw, op, &rw.attr(earlier, CASE_VALUES)?.as_dense()?.int_at(case)?);
        return jump(rw, why, op, successor);
    }
    let excluded: FxHashSet<Int> = case_values(rw, earlier).collect();
    drop_cases(rw, why, op, |value, _| excluded.contains(value))
}
