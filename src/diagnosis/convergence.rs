//! Patterns that undo each other, so that the greedy driver never reaches a fixed point.

use super::{Finding, Kind, MAX_QUOTED_BYTES};
use crate::dumps::{Event, Log};
use crate::input::shortened;

const MAX_PERIOD: usize = 16;
/// The driver gives up after ten scans by default, so its word needs little more evidence.
const ROUNDS_IF_SAID: usize = 3;
const ROUNDS_IF_BROKEN_OFF: usize = 100;

/// The ops in words such as `A on 'x', then B on 'y'`.
pub fn root_ops(words: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in words.split(" on '").skip(1).filter_map(|rest| rest.split('\'').next()) {
        if names.iter().all(|known| known != name) {
            names.push(name.into());
        }
    }
    names
}

fn finding(step: usize, message: String) -> Finding {
    Finding { names: root_ops(&message), ..Finding::new(Kind::NoConvergence, step, message) }
}

/// `opscope trace` has seen the same module twice.
pub fn of_trace(step: usize, error: &str) -> Option<Finding> {
    error.contains("never converge: ").then(|| finding(step, format!("{}.", shortened(error, 4 * MAX_QUOTED_BYTES))))
}

/// The shortest run of rewrites that the list ends in `rounds` times over, in words.
fn cycle(rewrites: &[Event], rounds: usize) -> Option<String> {
    let period = (1..=MAX_PERIOD.min(rewrites.len() / rounds)).find(|&period| {
        let tail = &rewrites[rewrites.len() - period * rounds..];
        tail.iter().zip(&tail[period..]).all(|(a, b)| a.pattern == b.pattern && a.op == b.op)
    })?;
    let words = rewrites[rewrites.len() - period..].iter().map(|event| {
        let pattern =
            event.pattern.as_deref().map_or("the driver", |name| if name.is_empty() { "a pattern" } else { name });
        format!("{} on '{}'", shortened(pattern, 200), event.op)
    });
    Some(Vec::from_iter(words).join(", then "))
}

/// A sound pass also repeats itself, on op after op. So a cycle counts only if the driver gave up, or never ended.
pub fn of_debug_output(log: &Log) -> Option<Finding> {
    let rewrites = |step| log.work(step).filter(|work| work.traced.is_none()).map(|work| &work.rewrites[..]);
    (0..log.steps()).find_map(rewrites)?;
    if let Some(step) = log.step_after("pattern rewrite did not converge") {
        let message = match rewrites(step).and_then(|rewrites| cycle(rewrites, ROUNDS_IF_SAID)) {
            Some(cycle) => format!("The greedy driver did not converge. Its last rewrites repeat: {cycle}."),
            None => "The greedy driver did not converge. Which patterns kept it going is unknown.".into(),
        };
        return Some(finding(step, message));
    }
    // The driver closes its account of each op with a rule.
    let last_line = log.last_line();
    if !last_line.starts_with("[greedy-rewriter") || last_line.ends_with("===//") {
        return None;
    }
    let step = log.steps() - 1;
    let cycle = cycle(rewrites(step)?, ROUNDS_IF_BROKEN_OFF)?;
    let words = "The log breaks off in a long repetition, so these patterns probably undo each other";
    Some(finding(step, format!("{words}: {cycle}.")))
}
