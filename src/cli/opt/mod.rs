//! `opscope opt`: stands in for mlir-opt and tf-opt.

mod caveats;
mod dumps;
mod expectations;
mod flags;
mod reproducer;
mod transform;

pub use flags::{Arguments, respell};

use super::files::{input_name, read_input};
use super::output::Output;
use super::{Failure, report};
use crate::input::{self, Lines};
use crate::ir::{Diagnostic, Severity};
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use caveats::Caveats;
use expectations::unmet_expectations;
use flags::{SPLIT_MARKER, Verbosity};
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;
use transform::Transform;

/// The whole input, in which diagnostics and locations have their places.
struct File {
    name: String,
    text: Arc<String>,
    lines: OnceCell<Lines>,
}

impl File {
    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }

    /// Prints a diagnostic of the chunk that starts at `shift`.
    fn report(&self, arguments: &Arguments, shift: u32, mut diagnostic: Diagnostic) {
        let needed = match diagnostic.severity {
            Severity::Error => Verbosity::Errors,
            Severity::Warning => Verbosity::Warnings,
            Severity::Remark => Verbosity::Remarks,
        };
        if arguments.checks.mlir_diagnostic_verbosity_level < needed {
            return;
        }
        diagnostic.at += shift;
        report(input::render(&self.name, &self.text, self.lines(), &diagnostic));
        if let Some(note) = diagnostic.note
            && !arguments.checks.mlir_disable_diagnostic_notes
        {
            report(input::render_at(&self.name, &self.text, self.lines(), note.at + shift, "note", &note.message));
        }
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut stages = Vec::new();
    for pipeline in &arguments.pass_pipeline {
        stages.extend(parse_pipeline(pipeline, &PASSES).map_err(Failure::usage)?);
    }
    arguments.patterns.supply(&mut stages)?;
    arguments.dumps.check()?;
    let text = Arc::new(read_input(&arguments.file)?);
    let file = File { name: input_name(&arguments.file), text: text.clone(), lines: OnceCell::new() };
    let chunks = split(&text, arguments.split_input_file.as_deref());
    let mut output = Output::new(arguments.output.as_deref())?;
    let (mut has_failed, mut caveats) = (false, Caveats::default());
    for (index, chunk) in chunks.iter().enumerate() {
        if index > 0 {
            output.write(format!("{}\n", arguments.output_split_marker).as_bytes());
        }
        let source = if chunk.len() == text.len() { text.clone() } else { Arc::new(text[chunk.clone()].to_owned()) };
        let mut transform = Transform::new(&arguments, &stages);
        let module = transform.run(&file, source.clone(), chunk.start as u32)?;
        let Transform { mut diagnostics, mut printer, stages, .. } = transform;
        // As in MLIR, a pass may report an error and still succeed.
        let errors_count = module.is_none() || arguments.checks.verify_diagnostics.is_some();
        if let Some((ir, top)) = module {
            caveats.add(&ir, &stages);
            printer.print(&ir, top, &mut |piece| output.write(piece.as_bytes()));
            output.write(b"\n");
            if index + 1 == chunks.len() {
                // The process ends next, and does that faster.
                std::mem::forget(ir);
            }
        }
        if let Some(verified) = arguments.checks.verify_diagnostics {
            diagnostics = unmet_expectations(&source, &diagnostics, verified);
        }
        for diagnostic in diagnostics {
            has_failed |= errors_count && diagnostic.is_error();
            file.report(&arguments, chunk.start as u32, diagnostic);
        }
    }
    caveats.note().into_iter().for_each(report);
    if has_failed { Err(Failure::rendered(String::new())) } else { output.finish() }
}

/// The stretches between markers. The usual one must end its line or start a dump's header: a longer rule is a comment.
fn split(text: &str, marker: Option<&str>) -> Vec<Range<usize>> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    for (at, marker) in marker.into_iter().flat_map(|marker| text.match_indices(marker)) {
        let rest = text[at + marker.len()..].trim_start_matches([' ', '\t', '\r']);
        if marker != SPLIT_MARKER || rest.is_empty() || rest.starts_with('\n') || rest.starts_with("//") {
            chunks.push(start..at);
            start = at + marker.len();
        }
    }
    chunks.push(start..text.len());
    chunks
}
