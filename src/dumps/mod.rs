//! Pass logs: what `--mlir-print-ir-after-all` and its kin write.
//!
//! Nothing here parses IR. A log is indexed by its lines and their indentation, and a step's whole
//! module is put together as text when it is asked for, so memory stays close to the log's size.
//!
//! Each dump header is a *step*, numbered in the order of the text. Over the steps lies a tree: a log holds
//! compilations, a compilation holds runs of passes, and a run may hold the runs of a nested pipeline.

mod aliases;
mod changes;
mod compilations;
mod folder;
mod header;
mod history;
mod index;
mod likeness;
mod line;
mod nesting;
mod placement;
mod rebuild;
#[cfg(test)]
mod tests;
mod units;
mod work;

pub use changes::{Credit, Effect};
pub use folder::read_files;
pub use header::{Header, When};
pub use units::{Unit, UnitId, Units, Version};
#[cfg(not(target_arch = "wasm32"))]
pub use work::{Attempt, Record, TracedPass, write_edit};
pub use work::{Event, Work};

use history::{History, Time};
use index::Dump;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

/// A long log can be shown once this many of its dumps are placed. Later ones change nothing about them.
const OPENING_STEPS: usize = 1000;

/// Ends debug output that has no dump, so that its events have a step.
const STEP_OF_DEBUG_OUTPUT: &str = "// -----// IR Dump After debug output //----- //\n";

/// A log with at least one step. Steps are counted from 0.
pub struct Log {
    text: Arc<String>,
    dumps: Vec<Dump>,
    /// Of the opening steps, and of all.
    histories: [OnceCell<History>; 2],
    effects: Vec<OnceCell<Effect>>,
    units: OnceCell<Units>,
    outer_passes: OnceCell<Vec<Option<usize>>>,
    work: OnceCell<rustc_hash::FxHashMap<usize, Work>>,
}

/// The run of one pipeline on one input.
pub struct Compilation {
    /// Counted from 0.
    pub number: usize,
    pub steps: Range<usize>,
}

impl Log {
    /// `None` if the text is not a log.
    pub fn index(mut text: Arc<String>) -> Option<Self> {
        let mut dumps = index::find_dumps(&text);
        if dumps.is_empty() && work::is_debug_output(&text) {
            text = format!("{text}\n{STEP_OF_DEBUG_OUTPUT}").into();
            dumps = index::find_dumps(&text);
        }
        let effects = vec![OnceCell::new(); dumps.len()];
        let (histories, units, outer_passes, work) = Default::default();
        (!dumps.is_empty()).then_some(Self { text, dumps, histories, effects, units, outer_passes, work })
    }

    /// One dump that was saved with its header is a module with a comment, and passes can run on it.
    pub fn is_lone_module(&self) -> bool {
        self.steps() == 1
            && self.work(0).is_none()
            && self.notes(0).next().is_none()
            && !self.header(0).failed
            && self.text.starts_with("//")
    }

    /// Then its one step has no dump behind it.
    pub fn is_debug_output_alone(&self) -> bool {
        self.text.ends_with(STEP_OF_DEBUG_OUTPUT)
    }

    /// Whether MLIR follows the step's header.
    pub fn has_ir(&self, step: usize) -> bool {
        !self.dumps[step].op.is_empty()
    }

    /// Whether the step is a dump of LLVM IR. It is not read, and leaves the module as it was.
    pub fn is_llvm(&self, step: usize) -> bool {
        self.dumps[step].is_llvm
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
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
        self.key(step).is_some_and(line::Key::is_module)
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
        let key = self.header(step).anchor.or_else(|| self.key(step));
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

    /// The notes that follow the last dump.
    pub fn closing_notes(&self) -> impl Iterator<Item = &str> {
        let last = &self.dumps[self.steps() - 1];
        let notes = last.notes.iter().filter(|note| note.start > last.header.start || last.op.is_empty());
        notes.map(|note| self.text[note.clone()].trim_end())
    }

    /// The first step whose header comes after these words, or else the last.
    pub fn step_after(&self, words: &str) -> Option<usize> {
        let at = memchr::memmem::find(self.text.as_bytes(), words.as_bytes())?;
        Some(self.dumps.partition_point(|dump| dump.header.start < at).min(self.steps() - 1))
    }

    /// The last that the compiler wrote.
    pub fn last_line(&self) -> &str {
        let text = self.text.strip_suffix(STEP_OF_DEBUG_OUTPUT).unwrap_or(&self.text);
        text.trim_end().lines().next_back().unwrap_or("")
    }

    /// Whether the dump stops before its op ends.
    pub fn is_cut_off(&self, step: usize) -> bool {
        self.dumps[step].cut_off
    }

    /// The compilation that the step is part of. Among the opening steps of a long log, its end may be too late.
    pub fn compilation(&self, step: usize) -> Compilation {
        let starts = &self.history(Time::after(step)).starts;
        let number = starts.partition_point(|&start| start <= step) - 1;
        Compilation { number, steps: starts[number]..starts.get(number + 1).copied().unwrap_or(self.steps()) }
    }

    pub fn compilations(&self) -> impl Iterator<Item = Compilation> {
        self.history(Time::after(self.steps() - 1))
            .starts
            .iter()
            .filter(|&&start| start < self.steps())
            .map(|&start| self.compilation(start))
    }

    /// The step of the pass whose nested pipeline made this dump.
    pub fn inside(&self, step: usize) -> Option<usize> {
        *self.outer_passes.get_or_init(|| nesting::find_outer_passes(self)).get(step)?
    }

    /// The steps of the passes around this dump, from the inside out.
    pub fn outer_passes(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.inside(step), |&outer| self.inside(outer))
    }

    /// Whether the step's pass only hands each function to a pipeline, as MLIR's own nesting does unseen.
    pub fn is_adaptor(&self, step: usize) -> bool {
        nesting::is_adaptor(&self.header(step))
    }

    pub fn has_nested_dumps(&self, step: usize) -> bool {
        self.outer_passes.get_or_init(|| nesting::find_outer_passes(self)).contains(&Some(step))
    }

    /// Whether the dump shows a pass half done, rather than one of its pipeline's passes done.
    pub fn is_half_way(&self, step: usize) -> bool {
        self.header(step).is_internal || self.outer_passes(step).any(|outer| nesting::is_inliner(&self.header(outer)))
    }

    /// Whether the dump is from within a pass that repeats a pipeline, which may leave marks until it is done.
    pub fn is_within_rounds(&self, step: usize) -> bool {
        self.outer_passes(step).any(|outer| nesting::repeats_pipeline(&self.header(outer)))
    }

    /// The symbol that the dumped op defines, or else the first within it.
    pub fn first_symbol(&self, step: usize) -> Option<&str> {
        let body = line::lines(&self.text, self.dumps[step].op.clone()).skip(1);
        self.key(step)?.symbol.or_else(|| likeness::members(body).flatten().next())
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

    fn key(&self, step: usize) -> Option<line::Key<'_>> {
        self.dumps[step].key(&self.text)
    }

    /// MLIR ends an outermost op with a line break of its own, so only a nested one has a single empty line after it.
    fn may_be_outermost(&self, step: usize) -> bool {
        let below = || line::lines(&self.text, self.dumps[step].body.end + 1..self.text.len());
        let is_nested = || below().take(3).position(|line| !line.content().is_empty()) == Some(1);
        self.shows_module(step) && !is_nested()
    }

    fn dumped_names(&self) -> impl Iterator<Item = &str> {
        let names: rustc_hash::FxHashSet<_> = (0..self.steps()).filter_map(|step| Some(self.key(step)?.name)).collect();
        names.into_iter()
    }

    fn units(&self) -> &Units {
        self.units.get_or_init(|| Units::of(self))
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
