//! The lines that `opscope trace` puts before a pass's dump. Users store them, so a field may be added but never changed.
//!
//! Each starts with the tag. A record is one line of JSON. A rewrite's record is followed by its edits to the lines of
//! the module: `@ LINE COUNT` removes that many from that line on, and each `+TEXT` after it goes in their place.

use super::{Collector, Event};
use serde::{Deserialize, Serialize};

pub const TAG: &str = "opscope-trace";
const LINE_START: &str = "[opscope-trace:1] ";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Pass(TracedPass),
    /// Without an attempt, it is what the pass does with no pattern.
    Rewrite(Option<Attempt>),
    /// With how many times it was made.
    Refusal(Attempt, u32),
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TracedPass {
    /// The program's name.
    pub tool: String,
    /// What the server that made the trace calls it; empty if it was written to a file.
    pub trace: String,
    /// The tool has not been asked about its rewrites.
    pub is_pending: bool,
    /// What the trace cannot show of the pass, and why.
    pub caveat: String,
    pub attempts: usize,
    /// How often the tool ran to go into the pass: in all, and until the first pattern's rewrite was known.
    pub runs: usize,
    pub runs_to_first_rewrite: usize,
}

/// A pattern, tried on an op.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    pub pattern: String,
    pub op: String,
    pub at: Option<(u32, u32)>,
}

#[cfg(not(target_arch = "wasm32"))]
impl Record {
    pub fn write(&self, log: &mut String) {
        log.extend([LINE_START, &serde_json::to_string(self).expect("a record is plain data"), "\n"]);
    }
}

/// Lines count from 0, in the module as it was before the rewrite. A rewrite's edits go from the top down.
#[cfg(not(target_arch = "wasm32"))]
pub fn write_edit(log: &mut String, removed: std::ops::Range<usize>, added: &[&str]) {
    log.push_str(&format!("{LINE_START}@ {} {}\n", removed.start + 1, removed.len()));
    added.iter().for_each(|line| log.extend([LINE_START, "+", line, "\n"]));
}

pub fn content(line: &str) -> Option<&str> {
    line.strip_prefix(LINE_START)
}

pub fn read_line(content: &str, start: usize, collector: &mut Collector) {
    let Some(Ok(record)) = content.starts_with('{').then(|| serde_json::from_str(content)) else { return };
    let mut event = |attempt: Option<Attempt>, times| Event {
        pattern: attempt.as_ref().map(|attempt| collector.intern(&attempt.pattern)),
        op: collector.intern(attempt.as_ref().map_or("", |attempt| &attempt.op)),
        at: attempt.and_then(|attempt| attempt.at),
        times,
        start,
        outermost: start,
        ..Event::default()
    };
    match record {
        Record::Pass(pass) => collector.work.traced = Some(pass),
        Record::Rewrite(attempt) => {
            let event = event(attempt, 1);
            collector.rewrite(event);
        }
        Record::Refusal(attempt, times) => {
            let event = event(Some(attempt), times);
            collector.refuse(event);
        }
    }
}

/// A pass's input, taken through its rewrites.
pub struct Replay<'a> {
    log: &'a str,
    lines: Vec<&'a str>,
    rewrites: std::slice::Iter<'a, Event>,
}

impl<'a> Replay<'a> {
    pub(super) fn new(log: &'a str, input: &'a str, rewrites: &'a [Event]) -> Self {
        Self { log, lines: input.lines().collect(), rewrites: rewrites.iter() }
    }

    /// `None` after the last rewrite, and where the log is damaged.
    pub fn advance(&mut self) -> Option<()> {
        let below = self.log[self.rewrites.next()?.start..].lines().skip(1).map_while(content);
        let (mut lines, mut kept) = (Vec::with_capacity(self.lines.len()), 0);
        for edit in below.take_while(|line| !line.starts_with('{')) {
            if let Some(added) = edit.strip_prefix('+') {
                lines.push(added);
                continue;
            }
            let (line, count) = edit.trim_end().strip_prefix("@ ")?.split_once(' ')?;
            let start = line.parse::<usize>().ok()?.checked_sub(1)?;
            lines.extend(self.lines.get(kept..start)?);
            kept = start.checked_add(count.parse().ok()?)?;
        }
        lines.extend(self.lines.get(kept..)?);
        self.lines = lines;
        Some(())
    }

    pub fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }
}
