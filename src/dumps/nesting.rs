//! Finds the dumps that were made inside another pass, by a pipeline that it ran.
//!
//! With a dump both before and after a pass, those between them are inside it, and that is exact. With only one of the
//! two, the pass must be one that is known to run pipelines, and its dumps are looked for on the open side: before its
//! "after" dump, or after its "before" dump. Threads mix in the dumps of other ops, which are passed over.

use super::Log;
use super::header::{Header, When};
use super::line::{lines, split_name};
use super::units::{Unit, UnitId};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many dumps of other ops may stand between two dumps of one nested pipeline.
const MAX_PASSED_OVER: usize = 2000;

/// What the pipelines of a pass run on, or consist of.
#[derive(Clone, Copy)]
enum Runner<'a> {
    /// It changes the IR itself between its pipeline's runs on each function.
    Inliner,
    /// On the ops within its own.
    Below,
    /// On its own op, or those within.
    Anywhere,
    /// These passes, round after round.
    Rounds(&'a str),
}

pub fn is_inliner(header: &Header) -> bool {
    header.flag == "inline" || header.flag.ends_with("-inline") || matches!(header.pass, "Inliner" | "InlinerPass")
}

/// It only hands each function to a pipeline, and changes nothing itself.
pub fn is_adaptor(header: &Header) -> bool {
    header.flag.ends_with("op-pipeline-adaptor")
}

/// It runs a pipeline on its own op again and again, and may mark the op meanwhile.
pub fn repeats_pipeline(header: &Header) -> bool {
    matches!(runner(header), Some(Runner::Rounds(_)))
}

fn runner<'a>(header: &Header<'a>) -> Option<Runner<'a>> {
    let flag = header.flag;
    if is_inliner(header) {
        Some(Runner::Inliner)
    } else if is_adaptor(header)
        || matches!(flag, "iree-hal-configure-executables" | "iree-hal-translate-all-executables")
    {
        Some(Runner::Below)
    } else if flag.ends_with("-target-executable-variants") || flag.ends_with("-lower-executable-target") {
        Some(Runner::Anywhere)
    } else {
        Some(Runner::Rounds(header.options.split_once("pipeline=")?.1))
    }
}

/// The flags in a pipeline's text, without the ops that it nests under and without options.
fn flags(pipeline: &str) -> Vec<&str> {
    let (mut found, mut rest, mut depth) = (Vec::new(), pipeline, 0);
    while !(rest.is_empty() || (depth == 0 && rest.starts_with(' '))) {
        let (word, after) = split_name(rest);
        if depth == 0 && !word.is_empty() && !after.starts_with('(') {
            found.push(word);
        }
        let next = after.chars().next().filter(|_| word.is_empty());
        depth += i32::from(next == Some('{')) - i32::from(next == Some('}'));
        rest = &after[next.map_or(0, char::len_utf8)..];
    }
    found
}

/// For each step, the step of the pass that it is directly inside: its "after" dump if it has one. Empty if none is.
pub fn find_outer_passes(log: &Log) -> Vec<Option<usize>> {
    let has = |when| log.dumps.iter().any(|dump| dump.when == when);
    let runners: Vec<_> = (0..log.steps()).filter_map(|step| Some((step, runner(&log.header(step))?))).collect();
    let has_both = has(When::Before) && has(When::After);
    if runners.is_empty() && !has_both {
        return Vec::new();
    }
    let mut nester = Nester { log, outer: vec![None; log.steps()], is_paired: vec![false; log.steps()] };
    if has_both {
        nester.nest_between_pairs();
    }
    // Inner passes go first: they end sooner, and start later.
    let (after, before): (Vec<_>, Vec<_>) =
        runners.into_iter().partition(|&(step, _)| log.dumps[step].when == When::After);
    for (step, runner) in after.into_iter().chain(before.into_iter().rev()) {
        if !nester.is_paired[step] {
            nester.nest_under(step, runner);
        }
    }
    nester.outer
}

struct Nester<'a> {
    log: &'a Log,
    outer: Vec<Option<usize>>,
    is_paired: Vec<bool>,
}

impl<'a> Nester<'a> {
    fn subject(&self, step: usize) -> Option<&'a Unit> {
        self.log.units().subject(self.log, step)
    }

    fn adopt(&mut self, outer: usize, inner: impl IntoIterator<Item = usize>) {
        for step in inner {
            // No pass is inside one that is inside it.
            if !std::iter::successors(Some(outer), |&step| self.outer[step]).any(|around| around == step) {
                self.outer[step].get_or_insert(outer);
            }
        }
    }

    fn nest_between_pairs(&mut self) {
        let mut begun = FxHashMap::<(UnitId, &str), usize>::default();
        let mut last_begun = None;
        for step in 0..self.log.steps() {
            let (header, Some(subject)) = (self.log.header(step), self.subject(step)) else { continue };
            if header.is_internal {
                last_begun.into_iter().for_each(|outer| self.adopt(outer, [step]));
            } else if header.when == When::Before {
                begun.insert((subject.id, header.pass), step);
                last_begun = Some(step);
            } else if let Some(before) = begun.remove(&(subject.id, header.pass)) {
                (self.is_paired[before], self.is_paired[step]) = (true, true);
                let is_within = |&inner: &usize| self.subject(inner).is_some_and(|unit| unit.is_within(subject));
                let inner: Vec<_> = (before + 1..step).filter(is_within).collect();
                for &inner in &inner {
                    self.outer[inner].take_if(|outer| *outer == before);
                }
                self.adopt(step, inner);
            }
        }
    }

    /// The dumps on the pass's open side that are of its op or of those within, nearest first, up to one of an op around.
    fn candidates(&self, step: usize, subject: &'a Unit) -> impl Iterator<Item = (usize, &'a Unit)> + use<'a> {
        let (log, steps) = (self.log, self.log.compilation(step).steps);
        let direction = if log.dumps[step].when == When::After { -1 } else { 1 };
        let near = std::iter::successors(Some(step), move |at| at.checked_add_signed(direction)).skip(1);
        let mut passed_over = 0;
        near.take_while(move |near| steps.contains(near))
            .filter_map(move |near| Some((near, log.units().subject(log, near)?)))
            .take_while(move |&(near, unit)| {
                passed_over = if unit.is_within(subject) { 0 } else { passed_over + 1 };
                let is_own_other_run = unit.id == subject.id && log.header(near).title() == log.header(step).title();
                passed_over < MAX_PASSED_OVER
                    && !is_own_other_run
                    && (unit.id == subject.id || !subject.is_within(unit))
            })
            .filter(move |(_, unit)| unit.is_within(subject))
    }

    fn nest_under(&mut self, step: usize, runner: Runner) {
        let Some(subject) = self.subject(step) else { return };
        let candidates = self.candidates(step, subject);
        // With module scope, every dump is of the whole module, and only its header tells.
        let is_below = |&(near, unit): &(usize, &Unit)| {
            unit.id != subject.id || self.log.header(near).anchor.is_some_and(|anchor| !anchor.is_module())
        };
        let inner: Vec<usize> = match runner {
            Runner::Anywhere => candidates.map(|(near, _)| near).collect(),
            Runner::Below => candidates.take_while(is_below).map(|(near, _)| near).collect(),
            Runner::Rounds(pipeline) => self.whole_rounds(step, flags(pipeline), candidates.map(|(near, _)| near)),
            Runner::Inliner => self.inliner_dumps(step, candidates.take_while(is_below).collect()),
        };
        self.adopt(step, inner);
    }

    /// As many complete runs of the pipeline as there are. A pass may take several dumps, one for each function.
    fn whole_rounds(&self, step: usize, mut pipeline: Vec<&str>, near: impl Iterator<Item = usize>) -> Vec<usize> {
        if self.log.dumps[step].when == When::After {
            pipeline.reverse();
        }
        let (mut inner, mut complete, mut next) = (Vec::new(), 0, 0);
        for near in near.filter(|&near| self.outer[near].is_none()) {
            if pipeline.get(next) != Some(&self.log.header(near).flag) {
                break;
            }
            inner.push(near);
            next = (next + 1) % pipeline.len();
            if next == 0 {
                complete = inner.len();
            }
        }
        inner.truncate(complete);
        inner
    }

    /// The inliner runs its pipeline once on each function with a body, and again whenever it has inlined calls into
    /// it. So its dumps end where one repeats a pass on a function whose calls are the same: that is a pass of the
    /// outer pipeline, as in `func.func(canonicalize),inline`.
    fn inliner_dumps(&self, step: usize, near: Vec<(usize, &Unit)>) -> Vec<usize> {
        let log = self.log;
        let (mut seen, mut repeated, mut inner) = (FxHashMap::default(), FxHashSet::default(), Vec::new());
        for (near, unit) in near {
            let (pass, Some(function)) = (log.header(near).title(), function_text(log, near)) else { break };
            let calls = calls(function);
            match seen.insert((unit.id, log.subject(near), pass), calls.clone()) {
                Some(other) if other == calls => break,
                Some(_) => drop(repeated.insert(pass)),
                None => {}
            }
            inner.push(near);
        }
        let options = log.header(step).options;
        let named: Vec<_> =
            options.split("pipeline").skip(1).filter_map(|it| it.split_once('=')).flat_map(|it| flags(it.1)).collect();
        let is_own = |&near: &usize| match log.header(near).title() {
            pass if !named.is_empty() => named.contains(&pass),
            pass => matches!(pass, "canonicalize" | "Canonicalizer") || repeated.contains(pass),
        };
        inner.truncate(inner.iter().take_while(|near| is_own(near)).count());
        if log.dumps[step].when == When::After && !self.shows_every_run(step, &inner) {
            // A log of changes lacks the first runs, so a dump is known to be the inliner's only once calls are gone.
            inner.truncate(inner.iter().rposition(|&near| self.has_other_calls(near)).map_or(0, |last| last + 1));
        }
        inner
    }

    /// Whether each function in the inliner's result is as one of these dumps, nearest first, left it.
    fn shows_every_run(&self, step: usize, inner: &[usize]) -> bool {
        let log = self.log;
        let mut last = FxHashMap::default();
        for &near in inner.iter().rev() {
            last.extend(function_text(log, near).map(|function| (log.subject(near), calls(function))));
        }
        let is_shown = |(symbol, function): (&str, &str)| last.get(&format!("@{symbol}")) == Some(&calls(function));
        log.header(step).failed || functions(log, step).all(is_shown)
    }

    fn has_other_calls(&self, step: usize) -> bool {
        let log = self.log;
        let (subject, now) = (log.subject(step), function_text(log, step).map(calls));
        let is_it = |&(symbol, _): &(&str, &str)| subject.strip_prefix('@') == Some(symbol);
        let earlier = (log.compilation(step).steps.start..step).rev().take(MAX_PASSED_OVER);
        let before = earlier.filter_map(|earlier| functions(log, earlier).find(is_it)).next();
        before.is_some_and(|(_, function)| Some(calls(function)) != now)
    }
}

/// The symbol and the text of each function with a body in the dump.
fn functions(log: &Log, step: usize) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = lines(&log.text, log.dumps[step].op.clone());
    std::iter::from_fn(move || {
        loop {
            let first = rest.find(|line| line.content().ends_with('{'))?;
            let Some(key) = super::line::Key::of(first.content(), "").filter(|key| key.name.ends_with("func")) else {
                continue;
            };
            let last = rest.find(|line| line.indent() == first.indent() && line.content().starts_with('}'))?;
            // In generic form, a declaration has braces too.
            if last.start > first.end() + 1 {
                return Some((key.symbol.unwrap_or(""), &log.text[first.start..last.end()]));
            }
        }
    })
}

/// The text of what the step's pass ran on, unless that has no body.
fn function_text(log: &Log, step: usize) -> Option<&str> {
    match log.header(step).anchor {
        Some(anchor) => Some(functions(log, step).find(|&(symbol, _)| Some(symbol) == anchor.symbol)?.1),
        None => (log.dumps[step].op_lines > 2).then(|| &log.text[log.dumps[step].op.clone()]),
    }
}

/// The symbols on the function's lines that hold a call.
fn calls(function: &str) -> Vec<&str> {
    let lines = function.lines().skip(1).filter(|line| line.contains("call") || line.contains("Call"));
    lines.filter_map(|line| Some(split_name(line.split_once('@')?.1.trim_start_matches('"')).0)).collect()
}
