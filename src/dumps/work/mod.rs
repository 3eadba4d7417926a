//! What happened inside passes, as a trace or a compiler's debug output tells it between the dumps.

mod debug_output;
#[cfg(test)]
mod tests;
mod trace;

pub(super) use debug_output::is_debug_output;
pub use trace::TracedPass;
#[cfg(not(target_arch = "wasm32"))]
pub use trace::{Attempt, Record, write_edit};

use super::line::lines;
use super::{Log, When};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;
use trace::Replay;

/// The events that led to one step.
#[derive(Default)]
pub struct Work {
    /// In the order in which they began.
    pub rewrites: Vec<Event>,
    /// Those that agree in all but their time are one. They are ordered by op, then by pattern.
    pub refusals: Vec<Event>,
    pub traced: Option<TracedPass>,
}

#[derive(Clone, Default)]
pub struct Event {
    /// The step whose header names the pass, if any does.
    pub pass: Option<usize>,
    /// Empty for a pattern without a name; `None` for what the driver did itself.
    pub pattern: Option<Rc<str>>,
    /// The root op's name; empty if that is not known.
    pub op: Rc<str>,
    /// The line and column, in the pass's input, of the op or of the one that it was made from.
    pub at: Option<(u32, u32)>,
    /// The compiler's own words on it.
    pub words: Rc<str>,
    pub times: u32,
    /// A conversion took it back, as the pattern around it failed.
    pub is_rolled_back: bool,
    /// In the log: where its own lines start, and those on the outermost op that it is part of.
    start: usize,
    outermost: usize,
}

/// Gathers the events of one stretch of the log after another.
#[derive(Default)]
struct Collector {
    work: Work,
    pass: Option<usize>,
    words: FxHashSet<Rc<str>>,
    refusal_indices: FxHashMap<RefusalKey, usize>,
}

type RefusalKey = (Option<usize>, Option<Rc<str>>, Rc<str>, Option<(u32, u32)>, Rc<str>);

impl Collector {
    fn intern(&mut self, text: &str) -> Rc<str> {
        self.words.get(text).cloned().unwrap_or_else(|| {
            let text: Rc<str> = text.into();
            self.words.insert(text.clone());
            text
        })
    }

    fn rewrite(&mut self, event: Event) {
        self.work.rewrites.push(Event { pass: self.pass, times: 1, ..event });
    }

    fn refuse(&mut self, event: Event) {
        let (refusals, times) = (&mut self.work.refusals, event.times);
        let key = (self.pass, event.pattern.clone(), event.op.clone(), event.at, event.words.clone());
        let index = *self.refusal_indices.entry(key).or_insert(refusals.len());
        if index == refusals.len() {
            refusals.push(Event { pass: self.pass, times: 0, ..event });
        }
        refusals[index].times = refusals[index].times.saturating_add(times);
    }

    fn take(&mut self) -> Option<Work> {
        let mut work = std::mem::take(&mut self.work);
        self.refusal_indices.clear();
        work.rewrites.sort_by_key(|event| event.start);
        work.refusals.sort_by(|a, b| (&a.op, &a.pattern).cmp(&(&b.op, &b.pattern)));
        (!work.rewrites.is_empty() || !work.refusals.is_empty() || work.traced.is_some()).then_some(work)
    }
}

/// Splits off a tag such as `[greedy-rewriter:1] `, which LLVM puts before each line of debug output.
fn split_tag(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.strip_prefix('[')?.split_once(']')?;
    let (name, level) = tag.split_at_checked(tag.len().checked_sub(2)?)?;
    let is_tag = matches!(level.as_bytes(), [b':' | b' ', b'0'..=b'9'])
        && ["greedy-rewriter", "dialect-conversion", trace::TAG].iter().any(|known| name.starts_with(known));
    is_tag.then(|| (tag, rest.strip_prefix(' ').unwrap_or(rest)))
}

/// The parts of a note that no event tells of.
pub(super) fn untagged(text: &str, note: Range<usize>) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut goes_on = false;
    for line in lines(text, note) {
        match parts.last_mut() {
            _ if split_tag(line.text).is_some() => goes_on = false,
            Some(part) if goes_on => part.end = line.end(),
            _ if line.content().is_empty() => {}
            _ => {
                parts.push(line.start..line.end());
                goes_on = true;
            }
        }
    }
    parts
}

fn read_all(log: &Log) -> FxHashMap<usize, Work> {
    let (mut all, mut collector) = (FxHashMap::default(), Collector::default());
    let mut debug_output = debug_output::Reader::default();
    let last = log.steps() - 1;
    // A pass prints after its "before" dump, and before its "after" dump.
    for gap in 0..=log.steps() {
        let (earlier, later) = (gap.checked_sub(1).map(|step| &log.dumps[step]), log.dumps.get(gap));
        collector.pass = match (earlier, later) {
            (_, Some(later)) if later.when == When::After => Some(gap),
            (Some(earlier), _) if earlier.when == When::Before => Some(gap - 1),
            _ => None,
        };
        let range = earlier.map_or(0, |dump| dump.body.end)..later.map_or(log.text.len(), |dump| dump.header.start);
        for line in lines(&log.text, range) {
            match trace::content(line.text) {
                Some(content) => trace::read_line(content, line.start, &mut collector),
                None => debug_output.read_line(line, &mut collector),
            }
        }
        // What follows the last dump has no step of its own.
        if gap != last {
            all.extend(collector.take().map(|work| (gap.min(last), work)));
        }
    }
    all
}

impl Log {
    pub fn work(&self, step: usize) -> Option<&Work> {
        self.work.get_or_init(|| read_all(self)).get(&step)
    }

    /// The module before the step's first rewrite, if the log has the IR after each.
    pub fn replay(&self, step: usize) -> Option<Replay<'_>> {
        let work = self.work(step).filter(|work| work.traced.is_some())?;
        Some(Replay::new(&self.text, self.dump(step.checked_sub(1)?), &work.rewrites))
    }

    /// Rewrites count from 1.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn module_after_rewrite(&self, step: usize, number: usize) -> Option<String> {
        let mut replay = self.replay(step)?;
        (0..number).try_for_each(|_| replay.advance())?;
        Some(replay.text())
    }

    /// All that debug output says on the outermost op of the event, as an indented tree that marks the event.
    pub fn outline(&self, event: &Event) -> String {
        debug_output::outline(lines(&self.text, event.outermost..self.text.len()), event.start)
    }
}
