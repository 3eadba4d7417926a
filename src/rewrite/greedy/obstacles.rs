//! What the greedy driver tried on one op, and what each try lacked.

use super::{Pattern, UNTYPED, UNUSED_WITH_EFFECTS};
use crate::ir::{Attr, Evidence, Fold, Op, Reason, Trait, Why};
use crate::rewrite::Rewriter;

static USED: Reason = Reason::new("used", "{0} is not dead, as {1} uses it");
static HAS_EFFECTS: Reason = Reason::new("effects", "{0} is not dead, as it may have side effects");
static CONSTANT: Reason = Reason::new("already-constant", "{0} is a constant, and so has nothing to fold to");
static FOLD_LACKS: Reason = Reason::new("fold-unmatched", "{0} does not fold: that needs {1}");
static FOLD_UNMATCHED: Reason = Reason::new("fold-unmatched", "the fold of {1} finds nothing to simplify in {0}");
static NOT_CONSTANT: Reason = Reason::new("not-constant", "{0} takes {1}, which is not a constant");
static FOLD_LEFT: Reason = Reason::new("fold-not-applied", "{0} has a fold that matches, which the pass did not apply");
static PATTERN_LACKS: Reason = Reason::new("pattern-unmatched", "{0} does not match the pattern {1}: that needs {2}");
static PATTERN_UNMATCHED: Reason = Reason::new("pattern-unmatched", "{0} does not match the pattern {1}");
static PATTERN_LEFT: Reason =
    Reason::new("pattern-not-applied", "{0} matches the pattern {1} now, but the pass ended before it applied that");
static NOTHING_TO_TRY: Reason = Reason::new("no-patterns", "{0} has no fold, and no pattern here starts from {1}");
static UNKNOWN: Reason = Reason::new("unknown-op", "{0} has no fold or pattern that could be tried");

/// Refuses the op once for each thing that the driver tries: erasing it, its fold, and each of its patterns.
/// `fold_needs` says what the op's fold looks for. For a pass's `obstacles` function, whose rewriter cannot edit.
pub fn refuse_unmatched(rw: &mut Rewriter, op: Op, patterns: &[Pattern], fold_needs: Option<&'static str>) {
    if let Some(why) = why_alive(rw, op) {
        rw.refuse(why);
    }
    if let Some(untyped) = rw.untyped_operand(op) {
        return rw.refuse(UNTYPED.of((op, untyped)).not_knowing_source(rw, untyped));
    }
    let has_fold = refuse_fold(rw, op, fold_needs);
    let name = rw.op_name(op);
    let mut own = patterns.iter().filter(|pattern| pattern.starts_from(name)).peekable();
    if !has_fold && own.peek().is_none() {
        let why = if rw.def(op).is_some() { NOTHING_TO_TRY.of((op, rw.written_name(op))) } else { UNKNOWN.of(op) };
        rw.refuse(why.not_knowing(rw, op));
    }
    for pattern in own {
        let refusals = rw.refusal_count();
        // A read-only rewriter fails the rewrite of a pattern that matches.
        match pattern.try_on(rw, op) {
            Some(Err(_)) => rw.refuse(PATTERN_LEFT.of((op, pattern.name))),
            _ if rw.refusal_count() > refusals => {}
            _ if pattern.needs.is_empty() => rw.refuse(PATTERN_UNMATCHED.of((op, pattern.name))),
            _ => rw.refuse(PATTERN_LACKS.of((op, pattern.name, pattern.needs))),
        }
    }
}

fn why_alive(rw: &Rewriter, op: Op) -> Option<Why> {
    if let Some(result) = rw.results(op).find(|&result| rw.is_used(result)) {
        return Some(USED.of((op, rw.users(result).next()?)).seeing(Evidence::Users(result)));
    }
    if rw.has_trait(op, Trait::Terminator) || rw.has_trait(op, Trait::Symbol) {
        return None;
    }
    let reason = if rw.result_count(op) > 0 { &UNUSED_WITH_EFFECTS } else { &HAS_EFFECTS };
    Some(reason.of(op).not_knowing(rw, rw.first_observable(op)?))
}

/// Tells whether there was anything to say.
fn refuse_fold(rw: &mut Rewriter, op: Op, needs: Option<&'static str>) -> bool {
    if rw.has_trait(op, Trait::ConstantLike) {
        rw.refuse(CONSTANT.of(op));
        return true;
    }
    let Some(fold) = rw.def(op).and_then(|def| def.fold) else { return false };
    let constants: Vec<Option<Attr>> = rw.operands(op).map(|operand| rw.constant(operand)).collect();
    match fold(rw, op, &constants).split_reason().0 {
        Fold::Refused(why) => rw.refuse(why),
        Fold::NoMatch => {
            rw.refuse(needs.map_or(FOLD_UNMATCHED.of((op, rw.written_name(op))), |needs| FOLD_LACKS.of((op, needs))));
            if rw.has_trait(op, Trait::Elementwise) {
                for operand in rw.operands(op).filter(|&it| rw.constant(it).is_none()).collect::<Vec<_>>() {
                    rw.refuse(NOT_CONSTANT.of((op, operand)).seeing(Evidence::DefiningOp(operand)));
                }
            }
        }
        _ => rw.refuse(FOLD_LEFT.of(op)),
    }
    true
}
