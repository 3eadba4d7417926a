//! Goes into one pass of a tool that cannot be told to stop there.
//!
//! The log of actions lists the pass's attempts. The debug counter lets the first N of them run and skips the rest, which
//! gives a *cut*. An attempt applied if the cut after it differs from the one before it.

use super::attempts::{self, Listed};
use super::bisection::Search;
use crate::cli::tool::{Command, Fault, Run, Stage, Tool};
use crate::dumps::{Attempt, Record, TracedPass, write_edit};
use indexmap::IndexMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Of a pass that never ends, this many attempts are looked at, one by one.
const MAX_ENDLESS_ATTEMPTS: usize = 40;
/// A pass that is stopped after this many attempts is taken to go in circles, not to be stuck in its last one.
const ATTEMPTS_OF_A_CYCLE: usize = 10_000;
const NO_ATTEMPTS: &str = "It tries no pattern here, and a trace cannot see into folds or code written by hand.";

pub struct Pass<'a> {
    pub tool: &'a Tool,
    pub command: &'a Command,
    pub stage: &'a Stage,
    pub input: &'a str,
}

#[derive(Default)]
pub struct Inside {
    pub summary: TracedPass,
    /// The lines of the log that tell its rewrites and refusals.
    pub records: String,
    pub rewrites: usize,
    /// Words on why it crashed or never ends.
    pub cause: Option<String>,
}

/// The edits from one text to the next, and a hash of that.
fn describe(before: &str, after: &str) -> (String, u64) {
    let (mut edits, lines) = (String::new(), Vec::from_iter(after.lines()));
    let input = imara_diff::InternedInput::new(before, after);
    for hunk in imara_diff::Diff::compute(imara_diff::Algorithm::Histogram, &input).hunks() {
        let added = &lines[hunk.after.start as usize..hunk.after.end as usize];
        write_edit(&mut edits, hunk.before.start as usize..hunk.before.end as usize, added);
    }
    (edits, fingerprint(after))
}

fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

/// As a dump holds it.
pub fn module_text(stdout: &str) -> String {
    format!("{}\n", stdout.trim_matches('\n'))
}

fn named(attempt: &Attempt) -> String {
    let name = if attempt.pattern.is_empty() { "a pattern without a name" } else { &attempt.pattern };
    if attempt.op.is_empty() { name.into() } else { format!("{name} on '{}'", attempt.op) }
}

impl Pass<'_> {
    pub fn run(&self, more: &[&str]) -> Run {
        let pipeline = format!("--pass-pipeline={}", self.stage.pipeline);
        self.tool.run(&self.command.words([&*pipeline].into_iter().chain(more.iter().copied())), self.input.as_bytes())
    }

    /// The IR need not verify half-way through a pass.
    fn cut(&self, count: usize) -> Result<String, Fault> {
        let counter = format!("--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count={count}");
        let run = self.run(&[&counter, "--verify-each=false"]);
        run.fault.map_or_else(|| Ok(module_text(&run.stdout)), Err)
    }

    fn attempts(&self) -> (Vec<Listed>, Option<Fault>) {
        let logging = ["--log-actions-to=-", "--mlir-print-op-generic", "--mlir-print-debuginfo"];
        let log =
            self.run(&[&logging[..], &["--mlir-elide-elementsattrs-if-larger=8", "--verify-each=false"]].concat());
        let mut listed = attempts::in_log(&log.stdout);
        let is_stuck = matches!(log.fault, Some(Fault::Timeout(_))) && listed.len() < ATTEMPTS_OF_A_CYCLE;
        if is_stuck || matches!(log.fault, Some(Fault::Crash(_))) {
            // The end of the log was lost in a buffer.
            let mut whole = attempts::in_profile(&self.run(&["--profile-actions-to=-"]).stdout);
            whole.iter_mut().zip(listed).for_each(|(it, logged)| it.attempt = logged.attempt);
            listed = whole;
        }
        (listed, log.fault)
    }

    /// `output` is that of the whole pass, if it succeeded. `progress` gets the number of rewrites so far.
    pub fn enter(&self, output: Option<&str>, progress: &(dyn Fn(usize) + Sync)) -> Inside {
        let first_run = self.tool.runs.load(Relaxed);
        let runs = || self.tool.runs.load(Relaxed) - first_run;
        let (listed, fault) = self.attempts();
        let mut inside = Inside::default();
        inside.summary.attempts = listed.len();
        let is_endless = matches!(fault, Some(Fault::Timeout(_) | Fault::EndlessOutput));
        if let Some(running) = listed.last().filter(|last| last.cut.is_none() && listed.len() < ATTEMPTS_OF_A_CYCLE) {
            inside.cause = Some(format!("the pattern that was running is {}", named(&running.attempt)));
        }
        let ended = &listed[..listed.partition_point(|it| it.cut.is_some())];
        let (count, runs_to_first) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let on_rewrite = || {
            let _ = runs_to_first.compare_exchange(0, runs(), Relaxed, Relaxed);
            progress(count.fetch_add(1, Relaxed) + 1);
        };
        inside.summary.caveat = match fault {
            Some(Fault::Interrupted) => "The trace was interrupted before this pass, so it is shown whole.".into(),
            Some(fault) if listed.is_empty() && output.is_some() => {
                format!("The pass is shown whole: {} {fault} when asked to log its actions.", self.tool.name())
            }
            _ if listed.is_empty() => NO_ATTEMPTS.into(),
            _ => self.find_rewrites(ended, output, is_endless, &mut inside, &on_rewrite).err().unwrap_or_default(),
        };
        (inside.summary.runs, inside.summary.runs_to_first_rewrite) = (runs(), runs_to_first.into_inner());
        inside
    }

    /// The error says what is missing. What was found before that stays.
    fn find_rewrites(
        &self,
        listed: &[Listed],
        output: Option<&str>,
        is_endless: bool,
        inside: &mut Inside,
        on_rewrite: &(dyn Fn() + Sync),
    ) -> Result<(), String> {
        let why_stopped = |fault: Fault| match fault {
            Fault::Error => "it fails when it is cut short, as a dialect conversion does".into(),
            fault => format!("{} {fault}", self.tool.name()),
        };
        let unseen = |fault| format!("The pass is shown whole: {}.", why_stopped(fault));
        let mut candidates = Vec::from_iter((0..listed.len()).filter(|&index| !listed[index].has_surely_failed));
        if is_endless {
            candidates.truncate(MAX_ENDLESS_ATTEMPTS);
        }
        // Cut 0 lets no attempt run, and cut n those up to the nth candidate.
        let attempts_until = |cut: usize| cut.checked_sub(1).map_or(0, |index| candidates[index] + 1);
        let text_at = |cut| self.cut(listed[..attempts_until(cut)].last().and_then(|last| last.cut).unwrap_or(0));
        let first = text_at(0).map_err(unseen)?;
        let last = output.map_or_else(|| text_at(candidates.len()), |output| Ok(output.into())).map_err(unseen)?;
        if first != self.input {
            Record::Rewrite(None).write(&mut inside.records);
            inside.records += &describe(self.input, &first).0;
            inside.rewrites += 1;
        }
        let mut states = vec![fingerprint(&first)];
        let describe = |before: &str, after: &str| {
            on_rewrite();
            describe(before, after)
        };
        let workers = std::thread::available_parallelism().map_or(1, usize::from);
        let search = Search { text_at: &text_at, describe: &describe, is_exhaustive: is_endless, workers };
        let found = search.run(first, (candidates.len(), last));

        let known = attempts_until(found.stopped.as_ref().map_or(candidates.len(), |(cut, _)| *cut));
        let mut changes = found.changes.into_iter().map(|(cut, change)| (attempts_until(cut) - 1, change)).peekable();
        let (mut refusals, mut applied, mut cycle) = (IndexMap::<_, u32>::new(), Vec::new(), None);
        for (index, Listed { attempt, .. }) in listed[..known].iter().enumerate() {
            let Some((_, (edits, state))) = changes.next_if(|(changed, _)| *changed == index) else {
                *refusals.entry(attempt).or_default() += 1;
                continue;
            };
            Record::Rewrite(Some(attempt.clone())).write(&mut inside.records);
            inside.records += &edits;
            applied.push(attempt);
            if is_endless && cycle.is_none() {
                cycle = states.iter().position(|&earlier| earlier == state).map(|start| start..applied.len());
                states.push(state);
            }
        }
        inside.rewrites += applied.len();
        for (attempt, times) in refusals {
            Record::Refusal(attempt.clone(), times).write(&mut inside.records);
        }
        if let Some(cycle) = cycle {
            let patterns = Vec::from_iter(applied[cycle].iter().map(|attempt| named(attempt))).join(", then ");
            inside.cause = Some(format!("these patterns undo each other, and never converge: {patterns}"));
        }
        match found.stopped {
            Some((_, fault)) => {
                Err(format!("Its rewrites are known only up to attempt {known}: {}.", why_stopped(fault)))
            }
            None if is_endless => Err(format!("It does not end, so only its first {known} attempts are shown.")),
            None => Ok(()),
        }
    }
}
