//! Pass logs: what `--mlir-print-ir-after-all` and its kin write.
//!
//! Nothing here parses IR. A log is indexed by its lines and their indentation, and a step's whole
//! module is put together as text when it is asked for, so memory stays close to the log's size.

mod aliases;
mod folder;
mod header;
mod history;
mod index;
mod likeness;
mod line;
mod placement;
mod rebuild;
#[cfg(test)]
mod tests;

pub use folder::read_files;
pub use header::{Header, When};

use history::{History, Time};
use index::Dump;
use std::cell::OnceCell;
use std::sync::Arc;

/// A long log can be shown once this many of its dumps are placed. Later ones change nothing about them.
const OPENING_STEPS: usize = 1000;

/// A log with at least one step. Steps are counted from 0.
pub struct Log {
    text: Arc<String>,
    dumps: Vec<Dump>,
    /// Of the opening steps, and of all.
    histories: [OnceCell<History>; 2],
    effects: Vec<OnceCell<Effect>>,
}

/// How a dump compares with what the log last showed of the same op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The op was not shown before, or is not shown whole now.
    Unknown,
    Unchanged,
    /// The growth is in lines.
    Changed {
        growth: i32,
    },
}

impl Log {
    /// `None` if the text is not a log.
    pub fn index(text: Arc<String>) -> Option<Self> {
        let dumps = index::find_dumps(&text);
        let effects = vec![OnceCell::new(); dumps.len()];
        (!dumps.is_empty()).then(|| Self { text, dumps, histories: Default::default(), effects })
    }

    /// One dump that was saved with its header is a module with a comment, and passes can run on it.
    pub fn is_lone_module(&self) -> bool {
        self.steps() == 1 && self.notes(0).next().is_none() && !self.header(0).failed && self.text.starts_with("//")
    }

    /// Whether MLIR follows the step's header.
    pub fn has_ir(&self, step: usize) -> bool {
        !self.dumps[step].op.is_empty()
    }

    pub fn steps(&self) -> usize {
        self.dumps.len()
    }

    pub fn header(&self, step: usize) -> Header<'_> {
        Header::parse(&self.text[self.dumps[step].header.clone()]).expect("the index holds only headers")
    }

    /// The header's line in the log.
    pub fn line(&self, step: usize) -> u32 {
        self.dumps[step].line
    }

    /// The IR that the step printed, as it is in the log.
    pub fn dump(&self, step: usize) -> &str {
        &self.text[self.dumps[step].body.clone()]
    }

    pub fn first_line_of_dump(&self, step: usize) -> u32 {
        let Dump { header, body, line, .. } = &self.dumps[step];
        line + self.text[header.start..body.start].matches('\n').count() as u32
    }

    /// Whether the dump is of a module, rather than of a function or the like.
    pub fn shows_module(&self, step: usize) -> bool {
        self.dumps[step].key(&self.text).is_some_and(line::Key::is_module)
    }

    /// Whether a dump of the outermost module has come by this step.
    pub fn knows_whole_module(&self, step: usize) -> bool {
        rebuild::is_whole(self, Time::after(step))
    }

    /// How many lines of IR the dump has.
    pub fn size(&self, step: usize) -> u32 {
        self.dumps[step].op_lines
    }

    /// What the pass ran on, such as `@main`; empty for an unnamed module.
    pub fn subject(&self, step: usize) -> String {
        let key = self.header(step).anchor.or_else(|| self.dumps[step].key(&self.text));
        match key {
            Some(line::Key { symbol: Some(symbol), .. }) => format!("@{symbol}"),
            Some(key) if !key.is_module() => key.name.into(),
            _ => String::new(),
        }
    }

    /// The text that is not IR (diagnostics, chatter, reports, crashes) and belongs to the step.
    pub fn notes(&self, step: usize) -> impl Iterator<Item = &str> {
        self.dumps[step].notes.iter().map(|note| self.text[note.clone()].trim_end())
    }

    /// Whether the dump stops before its op ends.
    pub fn is_cut_off(&self, step: usize) -> bool {
        self.dumps[step].cut_off
    }

    /// The step whose pass made the change that `step` shows. A log of "before" dumps shows each change one dump late.
    pub fn cause(&self, step: usize) -> usize {
        let is_before = |step: usize| self.dumps[step].when == When::Before;
        self.history(Time::after(step))
            .earlier_step(step)
            .filter(|&earlier| is_before(step) && is_before(earlier))
            .unwrap_or(step)
    }

    /// The whole module, as far as the log has shown it by this step.
    pub fn module_at(&self, step: usize) -> String {
        rebuild::module(self, Time::after(step))
    }

    /// What to compare `module_at(step)` with. It is the module of the step before, plus what this
    /// step shows for the first time, which no pass added.
    pub fn module_before(&self, step: usize) -> String {
        rebuild::module(self, Time::before(step))
    }

    pub fn effect(&self, step: usize) -> Effect {
        *self.effects[step].get_or_init(|| rebuild::effect(self, step))
    }

    /// One that reaches this time.
    fn history(&self, time: Time) -> &History {
        let [opening, whole] = &self.histories;
        if time < Time::before(OPENING_STEPS) && whole.get().is_none() {
            return opening.get_or_init(|| placement::place_dumps(self, self.steps().min(OPENING_STEPS)));
        }
        whole.get_or_init(|| placement::place_dumps(self, self.steps()))
    }
}
