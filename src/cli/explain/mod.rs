//! `opscope explain`: each rewrite and refusal of a pipeline or in a log, with its reason.

mod logs;

use super::files::{input_name, read_input, write_json, write_output};
use super::{Failure, report};
use crate::dialects::read;
use crate::input::{self, Lines};
use crate::ir::{Ir, Op, Why};
use crate::passes::PASSES;
use crate::rewrite::{EventKind, parse_pipeline, subject};
use crate::workspace::phrasing::{counted, sentence_without_caution, to_plain};
use crate::workspace::run::{PassRecord, Recording};
use serde::Serialize;
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

/// Say what each pass rewrote and what it left alone, and why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  opscope explain loop.mlir --pass-pipeline=cse,loop-invariant-code-motion
  opscope explain trace.log")]
pub struct Arguments {
    /// IR to run the pipeline on; without one, a trace or debug output
    file: PathBuf,
    /// Such as 'builtin.module(func.func(cse))' or 'cse,canonicalize'
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    #[command(flatten)]
    patterns: super::patterns::Arguments,
    /// Only the op on this line, with every reason why each pass left it alone
    #[arg(long, value_name = "LINE", requires = "pass_pipeline", value_parser = clap::value_parser!(u32).range(1..))]
    at: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Event {
    pass: &'static str,
    kind: &'static str,
    reason: &'static str,
    message: String,
    op: &'static str,
    at: Option<(u32, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caution: Option<&'static str>,
    /// Only under `apply-patterns`, where it is null for what no pattern did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern: Option<Option<&'static str>>,
}

#[derive(Serialize)]
struct Account<E> {
    events: Vec<E>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Some(pipeline) = &arguments.pass_pipeline else {
        let log = crate::dumps::Log::index(super::modules::read_text(&arguments.file)?);
        let log =
            log.ok_or_else(|| Failure::usage("give --pass-pipeline, or else a trace or debug output as the file"))?;
        return logs::run(&arguments.file, &log, arguments.json);
    };
    let mut stages = parse_pipeline(pipeline, &PASSES).map_err(Failure::usage)?;
    arguments.patterns.supply(&mut stages)?;
    let (name, text) = (input_name(&arguments.file), Arc::new(read_input(&arguments.file)?));
    let lines = Lines::new(&text);
    let failure = |diagnostic| Failure::rendered(input::render(&name, &text, &lines, &diagnostic));
    let mut ir = read(text.clone()).map_err(|error| failure(*error))?;
    let asked = arguments.at.map(|line| ops_on_line(&ir, &lines, &name, line)).transpose()?;
    let recording = Recording::record(&mut ir, stages, &mut |_, _| {});
    let by_pass = recording.passes.iter().map(|pass| {
        let decisions = match &asked {
            Some(ops) => decisions_on(&mut ir, &recording, pass, ops),
            None => decisions(&recording, pass),
        };
        (pass, decisions.iter().map(|(kind, why)| event(&ir, &lines, pass, *kind, why)).collect::<Vec<_>>())
    });
    if arguments.json {
        write_json(&Account { events: by_pass.flat_map(|(_, events)| events).collect::<Vec<_>>() })?;
    } else {
        write_output(None, by_pass.map(|(pass, events)| listing(&name, pass, &events)).collect::<String>())?;
    }
    for diagnostic in recording.passes.iter().flat_map(|pass| &pass.diagnostics) {
        report(input::render(&name, &text, &lines, diagnostic));
    }
    let error = recording.passes.last().and_then(|pass| pass.error.as_ref());
    error.map_or(Ok(()), |error| Err(failure(error.to_diagnostic(&ir))))
}

fn ops_on_line(ir: &Ir, lines: &Lines, file: &str, line: u32) -> Result<Vec<Op>, Failure> {
    let placed = ir.walk(ir.root()).filter_map(|op| Some((lines.place(ir.offset(op)?).0, op)));
    let ops: Vec<Op> = placed.clone().filter(|&(start, _)| start == line).map(|(_, op)| op).collect();
    if !ops.is_empty() {
        return Ok(ops);
    }
    let nearest = placed.min_by_key(|&(start, _)| start.abs_diff(line));
    let hint = nearest.map(|(start, op)| format!("; the nearest is {} on line {start}", ir.written_name(op)));
    Err(Failure::usage(format!("no op starts on line {line} of {file}{}", hint.unwrap_or_default())))
}

/// In the order in which they happened.
fn decisions<'a>(recording: &'a Recording, pass: &PassRecord) -> Vec<(EventKind, Cow<'a, Why>)> {
    let mut indices = [&pass.rewrites[..], &pass.refusals[..]].concat();
    indices.sort_unstable();
    indices.into_iter().map(|index| recording.event(index)).map(|it| (it.kind, Cow::Borrowed(&it.why))).collect()
}

/// The rewrites that touched the ops, then why no more befell them. Takes the module through the pass.
fn decisions_on<'a>(
    ir: &mut Ir,
    recording: &'a Recording,
    pass: &PassRecord,
    ops: &[Op],
) -> Vec<(EventKind, Cow<'a, Why>)> {
    recording.journal.seek(ir, pass.changes.start, pass.changes.end);
    let rewrites = pass.rewrites.iter().filter(|&&index| ops.iter().any(|&op| recording.concerns(ir, index, op)));
    let rewrites = rewrites.map(|&index| recording.event(index));
    let refusals = ops.iter().flat_map(|&op| recording.why_not(ir, pass, op));
    let refusals = refusals.map(|why| (EventKind::Refusal, Cow::Owned(why)));
    rewrites.map(|event| (event.kind, Cow::Borrowed(&event.why))).chain(refusals).collect()
}

fn event(ir: &Ir, lines: &Lines, pass: &PassRecord, kind: EventKind, why: &Why) -> Event {
    let op = subject(ir, why).unwrap_or(ir.root());
    Event {
        pass: pass.stage.pass.flag,
        kind: if kind == EventKind::Rewrite { "rewrite" } else { "refusal" },
        reason: why.reason.id,
        message: to_plain(&sentence_without_caution(ir, &pass.names, why)),
        op: ir.written_name(op),
        at: ir.offset(op).filter(|_| ir.is_from_source(op)).map(|at| lines.place(at)),
        caution: why.reason.caution,
        pattern: (pass.stage.pass.flag == crate::pdll::PASS_FLAG).then(|| why.pattern()),
    }
}

fn listing(file: &str, pass: &PassRecord, events: &[Event]) -> String {
    let count = |kind| counted(events.iter().filter(|event| event.kind == kind).count(), kind);
    let lines = events.iter().map(|Event { kind, reason, message, at, caution, .. }| {
        let place = at.map_or_else(|| "(new op)".to_owned(), |(line, column)| format!("{file}:{line}:{column}"));
        let caution = caution.map(|caution| format!("    caution: {caution}\n")).unwrap_or_default();
        format!("  {place}: {kind}: {message} [{reason}]\n{caution}")
    });
    std::iter::once(format!("{}: {}, {}\n", pass.stage.text, count("rewrite"), count("refusal"))).chain(lines).collect()
}
