//! Turns the answer of an op's fold into an edit.

use super::constants::materialize;
use crate::ir::{Attr, Evidence, Fold, Ir, Mention, Op, PassResult, Reason, Trait, Value, Why};
use crate::rewrite::{At, NewOp, Rewriter};
use smallvec::SmallVec;

static TO_CONSTANT: Reason = Reason::new("folded", "{0} always gives {1}");
static TO_VALUE: Reason = Reason::new("forwarded", "{0} always gives the same as {1}");
static TO_OPERAND: Reason = Reason::new("operand-bypassed", "{0} can use {1} directly");
static COMMUTED: Reason = Reason::new("constant-to-right", "{0} is commutative, so the constant {1} goes last");
static NO_CONSTANT_OP: Reason =
    Reason::new("no-constant-op", "{0} always gives {1}, but its dialect has no op for that constant");

enum Replacement {
    Value(Value),
    Constant(NewOp),
}

/// Whether the op was replaced or changed.
pub fn fold(rw: &mut Rewriter, op: Op) -> PassResult<bool> {
    let (folder, is_commutative) = (rw.def(op).and_then(|def| def.fold), rw.has_trait(op, Trait::Commutative));
    if (folder.is_none() && !is_commutative) || rw.has_trait(op, Trait::ConstantLike) {
        return Ok(false);
    }
    let mut constants = SmallVec::<[Option<Attr>; 4]>::new();
    rw.operands(op).for_each(|operand| constants.push(rw.constant(operand)));
    let is_folded = match folder.map_or(Fold::NoMatch, |folder| folder(rw, op, &constants)) {
        Fold::NoMatch => false,
        answer => apply(rw, op, answer, &constants)?,
    };
    if is_folded || !is_commutative || constants.is_sorted_by_key(Option::is_some) {
        return Ok(is_folded);
    }
    let (last, first): (Vec<Value>, Vec<Value>) = rw.operands(op).partition(|&operand| rw.constant(operand).is_some());
    rw.rewrite(COMMUTED.of((op, last[0])), |edit| edit.set_operands(op, &[first, last].concat())).map(|()| true)
}

fn apply(rw: &mut Rewriter, op: Op, answer: Fold, constants: &[Option<Attr>]) -> PassResult<bool> {
    let rewrites = rw.rewrite_count();
    match answer.split_reason() {
        (Fold::Refused(why), _) => rw.refuse(why),
        (Fold::Operands(operands), reason) => {
            let changed = rw.operands(op).zip(&operands).find(|(old, new)| old != *new);
            if let Some((old, &new)) = changed {
                let why = reason.unwrap_or(&TO_OPERAND).of((op, new)).seeing(Evidence::DefiningOp(old));
                rw.rewrite(why, |edit| edit.set_operands(op, &operands))?;
            }
        }
        (Fold::Each(answers), reason) => replace(rw, op, &answers, reason, constants)?,
        (answer, reason) => replace(rw, op, &[answer], reason, constants)?,
    }
    Ok(rw.rewrite_count() != rewrites)
}

fn replace(
    rw: &mut Rewriter,
    op: Op,
    answers: &[Fold],
    reason: Option<&'static Reason>,
    constants: &[Option<Attr>],
) -> PassResult {
    let mut replacements = SmallVec::<[Replacement; 1]>::new();
    for (answer, result) in answers.iter().zip(rw.results(op)) {
        replacements.push(match *answer {
            // In a graph region or an unreachable block, an op can be its own operand.
            Fold::Value(value) if rw.defining_op(value) != Some(op) => Replacement::Value(value),
            Fold::Constant(value) => match materialize(rw, rw.dialect(op), value, rw.ty(result)) {
                Some(constant) => Replacement::Constant(constant),
                None => {
                    rw.refuse(NO_CONSTANT_OP.of((op, value)));
                    return Ok(());
                }
            },
            _ => return Ok(()),
        });
    }
    let Some(why) = answers.first().and_then(|first| explain(rw, op, first, reason, constants)) else { return Ok(()) };
    rw.rewrite(why, |edit| {
        let place = |replacement| match replacement {
            Replacement::Value(value) => value,
            Replacement::Constant(constant) => edit.create_value(At::Before(op), constant),
        };
        let values: SmallVec<[Value; 2]> = replacements.into_iter().map(place).collect();
        edit.replace_op(op, &values);
    })
}

fn explain(ir: &Ir, op: Op, answer: &Fold, reason: Option<&'static Reason>, constants: &[Option<Attr>]) -> Option<Why> {
    let (usual, replacement) = match *answer {
        Fold::Value(value) => (&TO_VALUE, Mention::Value(value)),
        Fold::Constant(value) => (&TO_CONSTANT, Mention::Attr(value)),
        _ => return None,
    };
    // A fold looks at its constant operands; if it has none, at the ops that define them.
    let has_constants = constants.iter().any(Option::is_some);
    let seen = ir.operands(op).zip(constants).filter(|(_, constant)| constant.is_some() == has_constants).take(2);
    let why = reason.unwrap_or(usual).of((op, replacement));
    Some(seen.fold(why, |why, (operand, _)| why.seeing(Evidence::DefiningOp(operand))))
}
