//! `opscope explain`: each rewrite and refusal of a pipeline, with its reason.

use super::Failure;
use super::files::{input_name, read_input, write_json, write_output};
use crate::dialects::read;
use crate::input::{self, Lines};
use crate::ir::Ir;
use crate::passes::PASSES;
use crate::rewrite::{EventKind, parse_pipeline, subject};
use crate::workspace::phrasing::{counted, sentence, to_plain};
use crate::workspace::run::{PassRecord, Recording};
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;

/// Say what each pass rewrote and what it left alone, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  opscope explain loop.mlir --pass-pipeline=cse,loop-invariant-code-motion")]
pub struct Arguments {
    file: PathBuf,
    /// Such as 'builtin.module(func.func(cse))' or 'cse,canonicalize'
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: String,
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
}

#[derive(Serialize)]
struct Account {
    events: Vec<Event>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let stages = parse_pipeline(&arguments.pass_pipeline, &PASSES).map_err(Failure::usage)?;
    let (name, text) = (input_name(&arguments.file), Arc::new(read_input(&arguments.file)?));
    let lines = Lines::new(&text);
    let failure = |diagnostic| Failure::rendered(input::render(&name, &text, &lines, &diagnostic));
    let mut ir = read(text.clone()).map_err(|error| failure(*error))?;
    let recording = Recording::record(&mut ir, stages, &mut |_, _| {});
    let by_pass = recording.passes.iter().map(|pass| (pass, events(&ir, &lines, &recording, pass)));
    if arguments.json {
        write_json(&Account { events: by_pass.flat_map(|(_, events)| events).collect() })?;
    } else {
        write_output(None, by_pass.map(|(pass, events)| listing(&name, pass, &events)).collect::<String>())?;
    }
    let error = recording.passes.last().and_then(|pass| pass.error.as_ref());
    error.map_or(Ok(()), |error| Err(failure(error.to_diagnostic(&ir))))
}

/// In the order in which they happened.
fn events(ir: &Ir, lines: &Lines, recording: &Recording, pass: &PassRecord) -> Vec<Event> {
    let mut indices = [&pass.rewrites[..], &pass.refusals[..]].concat();
    indices.sort_unstable();
    let events = indices.into_iter().map(|index| {
        let event = recording.event(index);
        let op = subject(ir, &event.why).unwrap_or(ir.root());
        Event {
            pass: pass.stage.pass.flag,
            kind: if event.kind == EventKind::Rewrite { "rewrite" } else { "refusal" },
            reason: event.why.reason.id,
            message: to_plain(&sentence(ir, &pass.names, &event.why)),
            op: ir.written_name(op),
            at: ir.offset(op).filter(|_| ir.is_from_source(op)).map(|at| lines.place(at)),
        }
    });
    events.collect()
}

fn listing(file: &str, pass: &PassRecord, events: &[Event]) -> String {
    let (rewrites, refusals) = (counted(pass.rewrites.len(), "rewrite"), counted(pass.refusals.len(), "refusal"));
    let lines = events.iter().map(|Event { kind, reason, message, at, .. }| {
        let place = at.map_or_else(|| "(new op)".to_owned(), |(line, column)| format!("{file}:{line}:{column}"));
        format!("  {place}: {kind}: {message} [{reason}]\n")
    });
    std::iter::once(format!("{}: {rewrites}, {refusals}\n", pass.stage.text)).chain(lines).collect()
}
