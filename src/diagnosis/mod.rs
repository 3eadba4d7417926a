//! Why a pipeline failed, as far as its log tells: the cause, the ops, and the pass that introduced them.

mod convergence;
mod errors;
mod leftovers;
mod messages;
mod origin;
#[cfg(test)]
mod tests;
mod timing;

pub use messages::{Message, messages};
pub use timing::pass_times;

use crate::dumps::{Log, When};
use crate::input::shortened;
use crate::ir::Op;

const MAX_QUOTED_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    IllegalOp,
    NotConverted,
    VerifierError,
    PassError,
    NoConvergence,
    Crash,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::IllegalOp => "illegal-op",
            Self::NotConverted => "not-converted",
            Self::VerifierError => "verifier-error",
            Self::PassError => "pass-error",
            Self::NoConvergence => "no-convergence",
            Self::Crash => "crash",
        }
    }
}

pub struct Finding {
    pub kind: Kind,
    /// The step to look at.
    pub step: usize,
    /// The cause, in whole sentences.
    pub message: String,
    /// The names of the ops at fault.
    pub names: Vec<String>,
    /// Ops of the step's module, each with its part in the failure. Every reading of a text gives the same ids.
    pub ops: Vec<(&'static str, Op)>,
    /// One for each name, or one for the fault as a whole.
    pub origins: Vec<Origin>,
}

pub struct Origin {
    /// What was introduced.
    pub what: String,
    /// The step whose header names the pass. `None` if no dump is from before that.
    pub pass: Option<usize>,
}

/// What to say in place of an origin's pass.
pub const UNKNOWN_ORIGIN: &str = "unknown: the log does not show it being made, so it may be from the input";

impl Finding {
    fn new(kind: Kind, step: usize, message: String) -> Self {
        Self { kind, step, message, names: Vec::new(), ops: Vec::new(), origins: Vec::new() }
    }
}

/// The first failure in the log. With `is_thorough` unset, no IR is read unless the text has a sign of one.
#[inline(never)]
pub fn diagnose(log: &Log, is_thorough: bool) -> Option<Finding> {
    let last = log.steps() - 1;
    let failed = (0..=last).find(|&step| log.header(step).failed);
    let notes: Vec<&str> = match failed {
        // With threads, diagnostics are held back until all functions are done.
        Some(step) => (step..=last).flat_map(|step| log.notes(step)).collect(),
        None => log.closing_notes().collect(),
    };
    let errors = Vec::from_iter(notes.iter().flat_map(|note| messages(note, "error")));
    let step = failed.unwrap_or(last);
    if let Some(finding) = errors.iter().find_map(|error| convergence::of_trace(step, error.text)) {
        return Some(finding);
    }
    let traced_crash = errors.iter().map(|error| error.text).find(|text| text.contains(" crashed ("));
    if let Some(words) = traced_crash.or_else(|| if failed.is_some() { None } else { crash_line(&notes) }) {
        return Some(crash(log, step, words));
    }
    // What refuses the output of a sound pipeline, as mlir-translate does, names the op or its dialect.
    let is_refused = errors.iter().any(|error| leftovers::is_refusal(error.text));
    if failed.is_none() && (errors.is_empty() || is_refused) {
        let finding = leftovers::find(log, is_refused, is_thorough).or_else(|| convergence::of_debug_output(log));
        if finding.is_some() || errors.is_empty() {
            return finding;
        }
    }
    Some(errors::explain(log, step, &errors))
}

/// The line that says most about a crash.
fn crash_line<'a>(notes: &[&'a str]) -> Option<&'a str> {
    const SIGNS: [&str; 9] = [
        "Assertion `",
        "Assertion failed",
        "LLVM ERROR: ",
        "UNREACHABLE executed",
        "ERROR: AddressSanitizer",
        "terminate called",
        "Segmentation fault",
        "(core dumped)",
        "Stack dump",
    ];
    // An indented line is IR, whose strings may say anything.
    let lines = || notes.iter().flat_map(|note| note.lines()).filter(|line| !line.starts_with(' '));
    SIGNS.iter().find_map(|sign| lines().find(|line| line.contains(sign)))
}

fn crash(log: &Log, step: usize, words: &str) -> Finding {
    let whole = (0..=step).rfind(|&step| log.has_ir(step) && !log.is_cut_off(step));
    let last_ir = whole.map_or("No dump is whole.".into(), |step| format!("Step {step} has the last whole IR."));
    let words = shortened(words.trim_end_matches(['.', ':']), MAX_QUOTED_BYTES);
    let message = format!("The compiler crashed {}: {words}. {last_ir}", whereabouts(log, step));
    let mut finding = Finding::new(Kind::Crash, whole.unwrap_or(step), message);
    finding.names = convergence::root_ops(&words);
    finding
}

/// Such as "in cse".
fn whereabouts(log: &Log, step: usize) -> String {
    let header = log.header(step);
    let title = shortened(header.title(), 120);
    if header.failed || header.when == When::Before {
        format!("in {title}")
    } else if log.has_ir(step) {
        format!("after {title}, in a pass or tool that the log does not name")
    } else {
        "in a pass that the log does not name".into()
    }
}
