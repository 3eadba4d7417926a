//! Why a pass left one op alone, worked out only when someone asks.
//!
//! A run records the refusals of its candidates. The rest comes from two declarations on the [`Pass`](super::Pass):
//! which ops it looks at, and a function that lists every obstacle of one op in the module as the pass left it.

use super::manager::anchor_around;
use super::{Journal, Rewriter, Stage};
use crate::ir::{Ir, Op, Reason, Why};

static OUTSIDE: Reason = Reason::new("outside-anchor", "{0} lies in none of the ops that {1} was run on");
static NEVER_LOOKED_AT: Reason = Reason::new("never-looked-at", "{1} never looks at ops like {0}, only at {2}");
static NO_REASON: Reason = Reason::new("no-reason-recorded", "{1} left {0} alone, and opscope has no record of why");

/// Every reason why the stage left the op alone; never none.
/// `ir` is the module as the pass left it, and `recorded` the pass's refusals of the op that still stand.
pub fn why_not(ir: &Ir, stage: &Stage, op: Op, recorded: &[&Why]) -> Vec<Why> {
    let (pass, anchor) = (stage.pass, anchor_around(ir, stage, op));
    if let Some((obstacles, root)) = pass.obstacles.zip(anchor) {
        let mut journal = Journal::recording();
        obstacles(&mut Rewriter::read_only(ir, &mut journal), root, op, &stage.options);
        if !journal.events.is_empty() {
            return distinct(journal.events.iter().map(|event| &event.why));
        }
    }
    if !recorded.is_empty() {
        return distinct(recorded.iter().copied());
    }
    vec![match pass.candidates {
        _ if anchor.is_none() => OUTSIDE.of((op, pass.flag)),
        Some((description, includes)) if !includes(ir, op) => {
            NEVER_LOOKED_AT.of((op, pass.flag, description)).not_knowing(ir, op)
        }
        _ => NO_REASON.of((op, pass.flag)).not_knowing(ir, op),
    }]
}

/// Whether the reason only says that the pass had no business with the op, which is false of one that it changed.
pub fn is_about_no_interest(why: &Why) -> bool {
    [&OUTSIDE, &NEVER_LOOKED_AT, &NO_REASON].iter().any(|reason| reason.id == why.reason.id)
}

fn distinct<'a>(all: impl Iterator<Item = &'a Why>) -> Vec<Why> {
    /// An op with thousands of users can have as many obstacles.
    const MAX_REASONS: usize = 100;
    let mut kept: Vec<Why> = Vec::new();
    for why in all {
        if kept.len() < MAX_REASONS && !kept.iter().any(|other| other.says_the_same(why)) {
            kept.push(why.clone());
        }
    }
    kept
}
