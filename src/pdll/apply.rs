//! Puts a user's patterns on the greedy driver, and says why they left an op alone.

use super::convergence::Ancestry;
use super::{Pattern, Patterns};
use crate::analysis::verify;
use crate::ir::{Ir, Mention, Op, PassResult, Reason, Why};
use crate::rewrite::{self, GreedyConfig, Rewriter, apply_patterns};
use std::cell::RefCell;

static NO_CHANGE: Reason = Reason::new("pattern-changes-nothing", "{0} matches {1}, whose rewrite changes nothing");
static LEFT: Reason = Reason::new("pattern-not-applied", "{0} matches {1}, but the pass did not get to apply that");
static NO_ROOT: Reason = Reason::new("no-patterns", "{0} is not the root of any pattern: none starts from {1}");

/// Only the whole module tells whether a symbol is still used. Past this many, that waits for the end of the pass.
const MAX_FULL_CHECKS: usize = 16;

struct Progress {
    ancestry: Ancestry,
    full_checks: usize,
}

/// Rewrites all that is inside `root`, as `applyPatternsGreedily` does by default.
pub fn apply(rw: &mut Rewriter, root: Op, patterns: &Patterns) -> PassResult {
    let ancestry = Ancestry::new(rw.walk(root).count() + patterns.list.len());
    let progress = RefCell::new(Progress { ancestry, full_checks: 0 });
    let apply_first = |rw: &mut Rewriter, op| Some(progress.borrow_mut().apply_first(rw, op, &patterns.list));
    let config = GreedyConfig { takes_untyped_ops: true, ..GreedyConfig::DEFAULT };
    let before = rw.rewrite_count();
    if !apply_patterns(rw, root, &[rewrite::Pattern::new("", &[], &apply_first)], config)? {
        let (sweeps, count) = (config.max_iterations, rw.rewrite_count() - before);
        let message = format_args!(
            "the patterns do not converge: the IR still changes after {sweeps} sweeps and {count} rewrites"
        );
        return Err(rw.error(root, message));
    }
    if rw.is_recording() {
        // What failed on the way may match later, so the reasons are those that hold at the end.
        for op in rw.walk(root).skip(1).collect::<Vec<_>>() {
            let name = Some(rw.written_name(op));
            for pattern in patterns.list.iter().filter(|pattern| pattern.root_name() == name) {
                rw.refuse(refusal(rw, op, pattern));
            }
        }
    }
    Ok(())
}

impl Progress {
    fn apply_first(&mut self, rw: &mut Rewriter, op: Op, patterns: &[Pattern]) -> PassResult {
        let mut misses = Vec::new();
        for pattern in patterns {
            if !pattern.edits() || !pattern.starts_from(rw, op) {
                continue;
            }
            let bindings = match pattern.bind(rw, op) {
                Ok(bindings) => bindings,
                Err(miss) => {
                    misses.push(miss);
                    continue;
                }
            };
            // Why a pattern with a better claim was passed over.
            misses.drain(..).for_each(|miss| rw.refuse(miss.why));
            let (rewrite, count) = (self.ancestry.admit(rw, op, pattern, &bindings)?, rw.rewrite_count());
            let outcome = pattern.rewrite(rw, op, bindings)?;
            if outcome.has_erased_symbol && self.full_checks < MAX_FULL_CHECKS {
                self.full_checks += 1;
                verify(rw).map_err(|fault| pattern.blamed(fault))?;
            }
            if rw.rewrite_count() != count {
                self.ancestry.note(rewrite, op, &outcome.made);
                break;
            }
        }
        Ok(())
    }
}

fn refusal(ir: &Ir, op: Op, pattern: &Pattern) -> Why {
    let reason = if pattern.edits() { &LEFT } else { &NO_CHANGE };
    pattern.bind(ir, op).map_or_else(|miss| miss.why, |_| reason.of((op, Mention::Pattern(pattern.name))))
}

/// Refuses the op once for each pattern that starts from it.
pub fn refuse_unmatched(rw: &mut Rewriter, op: Op, patterns: &Patterns) {
    let own = patterns.list.iter().filter(|pattern| pattern.starts_from(rw, op));
    let mut reasons: Vec<Why> = own.map(|pattern| refusal(rw, op, pattern)).collect();
    if reasons.is_empty() {
        reasons.push(NO_ROOT.of((op, rw.written_name(op))));
    }
    reasons.into_iter().for_each(|why| rw.refuse(why));
}
