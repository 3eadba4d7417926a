//! The answers to "why not?" that TensorFlow's, the TPU and the quantization passes share.

use crate::dialects::{fold_needs, func};
use crate::ir::{Evidence, Op, Reason, Trait, View, Why};
use crate::rewrite::{Pattern, Rewriter, refuse_unmatched};

/// For an op that a rewrite of another takes along.
pub static ALONG_WITH: Reason = Reason::new("changes-with-other", "{0} changes only along with {1}").routine();
pub static ONLY_IF: Reason = Reason::new("changes-only-if", "{0} changes only if {1}");
/// For an op that a pass decides on, while its edits go elsewhere.
pub static STAYS_ITSELF: Reason = Reason::new("only-read", "{0} itself stays, as the pass only {1}").routine();
pub static TERMINATOR: Reason = Reason::new("terminator", "{0} ends its block, and so cannot move");
static NOT_ENTERED: Reason =
    Reason::new("not-entered", "{0} lies in {1}, and the pass enters only the functions directly in its module");
static ROOT: Reason =
    Reason::new("pass-root", "{0} is the op that the pass runs on, and only what it holds is rewritten");
static NO_KERNEL: Reason = Reason::new(
    "not-ported",
    "{0} takes only constants, so TensorFlow might fold it by running its kernel, which opscope cannot",
);

/// A check that gives every obstacle, not just the first.
pub type Checked<T, Obstacle = Why> = Result<T, Vec<Obstacle>>;

/// Both values, or the obstacles of both checks.
pub fn both<A, B, Obstacle>(first: Checked<A, Obstacle>, second: Checked<B, Obstacle>) -> Checked<(A, B), Obstacle> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (first, second) => Err(first.err().into_iter().chain(second.err()).flatten().collect()),
    }
}

/// `value`, if nothing is in its way.
pub fn unless<T>(obstacles: Vec<Why>, value: T) -> Checked<T> {
    if obstacles.is_empty() { Ok(value) } else { Err(obstacles) }
}

pub fn refuse_all(rw: &mut Rewriter, obstacles: Vec<Why>) {
    obstacles.into_iter().for_each(|why| rw.refuse(why));
}

/// The value of a check that passed. One that failed has its obstacles recorded.
pub fn or_refuse<T>(rw: &mut Rewriter, checked: Checked<T>) -> Option<T> {
    checked.map_err(|obstacles| refuse_all(rw, obstacles)).ok()
}

/// For a pass that visits only the module's own functions: the one around the op. An op in anything else is refused.
pub fn entered_function(rw: &mut Rewriter, module: Op, op: Op) -> Option<Op> {
    let outermost = rw.ancestors(op).find(|&outer| rw.parent_op(outer) == Some(module))?;
    if func::Func::is(rw, outermost) {
        return Some(outermost);
    }
    rw.refuse(NOT_ENTERED.of((op, outermost)).seeing(Evidence::ParentRegionOfOp(op)).not_knowing(rw, outermost));
    None
}

/// Refuses the op for all that the greedy driver tried on it when it ran on `root`.
pub fn refuse_patterns(rw: &mut Rewriter, root: Op, op: Op, patterns: &[Pattern]) {
    if op == root {
        return rw.refuse(ROOT.of(op));
    }
    let needs = fold_needs(rw, op);
    refuse_unmatched(rw, op, patterns, needs);
    let is_computation = rw.dialect(op) == "tf" && rw.has_trait(op, Trait::NoMemoryEffect) && rw.operand_count(op) > 0;
    if is_computation && rw.operands(op).all(|operand| rw.constant(operand).is_some()) {
        rw.refuse(NO_KERNEL.of(op));
    }
}
