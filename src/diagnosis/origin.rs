//! The pass that introduced an op. It goes by the op's name in the dumps' text, so it reads no IR.

use super::Origin;
use crate::dumps::{Log, When};
use crate::ir::{Ir, Op};

/// Whether the text has an op of this name.
pub fn holds(text: &str, name: &str) -> bool {
    let has_word = |word: &str| {
        memchr::memmem::find_iter(text.as_bytes(), word).any(|at| {
            let is_name_part = |next: char| next.is_alphanumeric() || matches!(next, '_' | '.' | '$');
            (at == 0 || text[..at].ends_with([' ', '"', '\n'])) && !text[at + word.len()..].starts_with(is_name_part)
        })
    };
    // These dialects' prefixes may be left out.
    has_word(name) || name.strip_prefix("func.").or_else(|| name.strip_prefix("builtin.")).is_some_and(has_word)
}

/// The pass that made what `step` shows and `since` does not.
pub fn pass_between(log: &Log, since: usize, step: usize) -> Option<usize> {
    if log.header(step).when == When::After { Some(step) } else { Some(log.credit(since, step)?.pass) }
}

/// Goes back to the last dump that would show the op and lacks it. Ops of that name before then were others.
pub fn of(log: &Log, step: usize, ir: &Ir, name: &str, op: Option<Op>) -> Origin {
    let around = Vec::from_iter(op.into_iter().flat_map(|op| std::iter::once(op).chain(ir.ancestors(op))));
    // An implied terminator comes with the op around it.
    let written = around.iter().find(|&&op| ir.offset(op).is_some()).map_or(name, |&op| ir.written_name(op));
    let subject = log.subject(step);
    let symbols = Vec::from_iter(around.iter().filter_map(|&op| ir.symbol_name(op)).chain(subject.strip_prefix('@')));
    let (mut first, mut elsewhere, mut pass) = (step, None, None);
    for earlier in (log.compilation(step).steps.start..step).rev() {
        if !log.has_ir(earlier) || log.is_cut_off(earlier) {
            continue;
        }
        let subject = log.subject(earlier);
        let would_show =
            subject.strip_prefix('@').map_or_else(|| log.shows_module(earlier), |own| symbols.contains(&own))
                || (log.shows_module(earlier) && log.dump(earlier).contains(&format!(" {subject}(")));
        match (holds(log.dump(earlier), written), would_show) {
            (true, true) => (first, elsewhere) = (earlier, None),
            // A pass on the module may have moved it here from another function.
            (true, false) if log.shows_module(first) => elsewhere = Some(earlier),
            (false, true) => {
                pass = pass_between(log, earlier, elsewhere.unwrap_or(first));
                break;
            }
            _ => {}
        }
    }
    // An error after the last dump may be about an op that no dump has.
    let is_shown = op.is_some() || log.header(step).failed;
    Origin { what: name.into(), pass: if is_shown { pass } else { None } }
}
