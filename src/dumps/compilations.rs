//! Finds where one compilation ends in a log and the next begins. No header says so.
//!
//! A compilation begins with a file of its own; with a module that has nothing in common with what came before; or
//! where the pipeline starts over and the IR with it. A pipeline may well repeat its first passes, so that last sign
//! needs both. In doubt the log is left whole.

use super::Log;
use super::header::FILE_MARK;
use super::likeness::{Likeness, members};
use super::line::{Key, brace_balance, lines};
use memchr::memmem;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// How many of a module's symbols are looked at.
const PROBED_SYMBOLS: usize = 8;
/// In how many of its lines they are looked for.
const SEARCHED_LINES: usize = 2000;
/// How many passes must come round again, if the compilation has that many.
const REPEATED_PASSES: usize = 4;
/// How far back a symbol is looked for.
const SEARCHED_BYTES: usize = 32 << 20;
/// How many dumps ahead a repeat of the passes is looked for, and how many back an op's latest state.
const SEARCHED_DUMPS: usize = 4096;

/// The first step of each compilation that begins before step `until`, and perhaps of a later one.
pub fn find_starts(log: &Log, until: usize) -> Vec<usize> {
    let mut starts = vec![0];
    let mut current = Compilation::new(log, 0);
    let mut step = 0;
    while step < log.steps() {
        if let Some(start) = current.next_start(step) {
            starts.push(start);
            (current, step) = (Compilation::new(log, start), start);
        }
        current.add(step);
        // A later dump can move a start back as far as the last module, but no further.
        if step >= until && current.last_module == Some(step) {
            break;
        }
        step += 1;
    }
    starts
}

struct Compilation<'a> {
    log: &'a Log,
    start: usize,
    /// Its first step with IR.
    first: Option<usize>,
    /// The first few different passes, in order.
    passes: Vec<&'a str>,
    last_module: Option<usize>,
    /// Some of the symbols that it has mentioned, to spare searching.
    symbols: FxHashSet<&'a str>,
}

impl<'a> Compilation<'a> {
    fn new(log: &'a Log, start: usize) -> Self {
        Self { log, start, first: None, passes: Vec::new(), last_module: None, symbols: FxHashSet::default() }
    }

    fn add(&mut self, step: usize) {
        if !self.log.has_ir(step) {
            return;
        }
        self.first.get_or_insert(step);
        if self.passes.len() < REPEATED_PASSES && !self.passes.contains(&self.log.header(step).pass) {
            self.passes.push(self.log.header(step).pass);
        }
        if self.log.may_be_outermost(step) {
            self.last_module = Some(step);
        }
    }

    /// Where the next compilation starts, if this step shows that one has.
    fn next_start(&mut self, step: usize) -> Option<usize> {
        let (log, first) = (self.log, self.first?);
        let between = &log.text[log.dumps[step - 1].op.end..log.dumps[step].header.start];
        if between.trim_end().rsplit('\n').next().is_some_and(|line| line.starts_with(FILE_MARK)) {
            return Some(step);
        }
        let key = log.key(step)?;
        if log.may_be_outermost(step) && self.is_alien_module(step) {
            return Some(self.first_dump_of_its_members(step));
        }
        let (header, opening) = (log.header(step), log.header(first));
        let is_first_pass = (header.when, header.pass) == (opening.when, opening.pass)
            && log.key(first).is_some_and(|first| first.name == key.name);
        let starts_over =
            is_first_pass && self.passes.len() > 1 && self.repeats_passes(step) && self.has_ir_afresh(step);
        starts_over.then_some(step)
    }

    fn has_mentioned(&mut self, symbol: &'a str, before: usize) -> bool {
        let (log, end) = (self.log, self.log.dumps[before].header.start);
        let start = log.dumps[self.start].header.start.max(end.saturating_sub(SEARCHED_BYTES));
        let is_mentioned = self.symbols.contains(symbol) || mentions(&log.text, start..end, symbol).next().is_some();
        if is_mentioned {
            self.symbols.insert(symbol);
        }
        is_mentioned
    }

    fn is_alien_module(&mut self, step: usize) -> bool {
        let log = self.log;
        let Some(last) = self.last_module else { return false };
        // At any depth, since a lowering may wrap all in a new op.
        let within = || lines(&log.text, log.dumps[step].op.clone()).skip(1).take(SEARCHED_LINES);
        let symbols = || within().filter_map(|line| Key::of(line.content(), "")?.symbol).take(PROBED_SYMBOLS);
        if symbols().next().is_none() || symbols().any(|symbol| self.symbols.contains(symbol)) {
            return false;
        }
        // Dumps of single functions may come before their module's first.
        let since = self.first_dump_of_its_members(step);
        if symbols().any(|symbol| self.has_mentioned(symbol, since)) {
            return false;
        }
        // A pass may rename every symbol, or make the first ones.
        let is_renamed = || likeness(log, &log.dumps[step].op).shares_most_lines(&likeness(log, &log.dumps[last].op));
        since < step || (member_symbols(log, last).next().is_some() && !is_renamed())
    }

    /// The first of the dumps since the last module that are of this module's members, but not of that one's.
    fn first_dump_of_its_members(&self, step: usize) -> usize {
        let log = self.log;
        let holds = |module: usize, symbol| mentions(&log.text, log.dumps[module].op.clone(), symbol).next().is_some();
        let is_only_here = |&earlier: &usize| {
            let symbol = log.key(earlier).and_then(|key| key.symbol);
            symbol
                .is_some_and(|symbol| holds(step, symbol) && !self.last_module.is_some_and(|last| holds(last, symbol)))
        };
        let from = self.last_module.map_or(self.start, |last| last + 1);
        (from..step).rev().take(SEARCHED_DUMPS).take_while(is_only_here).last().unwrap_or(step)
    }

    fn repeats_passes(&self, step: usize) -> bool {
        let mut seen = 0;
        for later in (step..self.log.steps()).take(SEARCHED_DUMPS) {
            match self.passes.iter().position(|&pass| pass == self.log.header(later).pass) {
                Some(index) if index <= seen => seen = seen.max(index + 1),
                _ => return false,
            }
            if seen == self.passes.len() {
                return true;
            }
        }
        false
    }

    /// Whether the dump shows a function that the module lacks, or one that is no later state of its namesake.
    fn has_ir_afresh(&mut self, step: usize) -> bool {
        let log = self.log;
        if log.shows_module(step) {
            return member_symbols(log, step).take(PROBED_SYMBOLS).any(|symbol| self.is_afresh(step, symbol));
        }
        let Some(symbol) = log.key(step).and_then(|key| key.symbol) else { return false };
        // Until a module is shown, a namesake may be a function of another nested module.
        self.last_module.is_some() && (!self.has_mentioned(symbol, step) || self.is_afresh(step, symbol))
    }

    fn is_afresh(&self, step: usize, symbol: &str) -> bool {
        let log = self.log;
        let shown = |step: usize| Some((step, definition(log, step, symbol)?));
        let Some((_, now)) = shown(step) else { return false };
        let Some((latest_step, latest)) = (self.start..step).rev().take(SEARCHED_DUMPS).find_map(shown) else {
            return false;
        };
        let text = |range: &Range<usize>| lines(&log.text, range.clone()).map(|line| line.content());
        // Namesakes, such as the kernels of several `gpu.module`s, take turns without any restart.
        if text(&now).eq(text(&latest))
            || self.last_module.is_some_and(|last| definitions(log, last, symbol).nth(1).is_some())
        {
            return false;
        }
        let (_, earliest) = (self.start..=latest_step).find_map(shown).unwrap_or((0, latest.clone()));
        let op_names =
            |range| -> FxHashSet<&str> { text(range).filter_map(|line| Some(Key::split_op_name(line)?.0)).collect() };
        let (old_names, latest_names) = (op_names(&earliest), op_names(&latest));
        let revived =
            op_names(&now).iter().filter(|name| old_names.contains(*name) && !latest_names.contains(*name)).count();
        let (new, old) = (likeness(log, &now), likeness(log, &latest));
        text(&now).eq(text(&earliest)) || revived > 1 || (!new.has_signature_of(&old) && !new.shares_most_lines(&old))
    }
}

fn likeness(log: &Log, op: &Range<usize>) -> Likeness {
    Likeness::of(lines(&log.text, op.clone()))
}

fn member_symbols(log: &Log, step: usize) -> impl Iterator<Item = &str> {
    members(lines(&log.text, log.dumps[step].op.clone()).skip(1).take(SEARCHED_LINES)).flatten()
}

/// The offsets of `@symbol` and `"symbol"` within the range.
fn mentions<'a>(text: &'a str, range: Range<usize>, symbol: &'a str) -> impl Iterator<Item = usize> + 'a {
    let found = memmem::find_iter(&text.as_bytes()[range.clone()], symbol).map(move |at| range.start + at);
    found.filter(move |&at| {
        text[..at].ends_with(['@', '"']) && !text[at + symbol.len()..].starts_with(super::line::is_name_char)
    })
}

/// The text of each op with a body that defines the symbol in the dump.
fn definitions<'a>(log: &'a Log, step: usize, symbol: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let op = log.dumps[step].op.clone();
    let may_hold = log.key(step).is_some_and(|key| !key.name.ends_with("func") || key.symbol == Some(symbol));
    let mut searched = op.start;
    mentions(&log.text, if may_hold { op.clone() } else { 0..0 }, symbol).filter_map(move |at| {
        let start = log.text.get(searched..at)?.rfind('\n').map_or(searched, |end| searched + end + 1);
        let mut rest = lines(&log.text, start..op.end);
        let first = rest.next()?;
        searched = first.end();
        if Key::of(first.content(), "")?.symbol != Some(symbol) || brace_balance(first.text) <= 0 {
            return None;
        }
        Some(start..rest.find(|line| line.indent() == first.indent() && line.content().starts_with('}'))?.end())
    })
}

fn definition(log: &Log, step: usize, symbol: &str) -> Option<Range<usize>> {
    definitions(log, step, symbol).next()
}
