//! `opscope link`: a URL that carries its input.

use super::{Failure, files, report};
use crate::dialects::tables_needed_by;
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use crate::snapshot::{LONGEST_URL, Snapshot, Source};
use std::path::{Path, PathBuf};

/// Print a link that opens a file or a pass log in the explorer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  opscope link model.mlir --pass-pipeline=cse --base https://example.org/opscope/")]
pub struct Arguments {
    file: PathBuf,
    /// The passes to step through
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    #[command(flatten)]
    patterns: super::patterns::Arguments,
    /// Where the explorer is served
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
}

pub fn run(Arguments { file, pass_pipeline, patterns, base }: Arguments) -> Result<(), Failure> {
    let snapshot = snapshot_of(&file, pass_pipeline, &patterns)?;
    let fragment = snapshot.to_link().map_err(|error| files::bad_input(&file, error))?;
    if fragment.len() > LONGEST_URL {
        report("warning: this link is too long for some browsers; `opscope html` writes a file instead");
    }
    let page = base.split_once('#').map_or(&*base, |(page, _)| page);
    files::write_output(None, format!("{page}#{fragment}\n"))
}

/// A snapshot file keeps its own view, and its own pipeline and patterns unless others are given.
/// Patterns without any pipeline get the one that applies them.
pub fn snapshot_of(
    file: &Path,
    pipeline: Option<String>,
    patterns: &super::patterns::Arguments,
) -> Result<Snapshot, Failure> {
    parse_pipeline(pipeline.as_deref().unwrap_or_default(), &PASSES).map_err(Failure::usage)?;
    let input = Source { name: files::short_name(file), text: files::read_input_or_folder(file)? };
    let snapshot = Snapshot::from_file(&input.text).unwrap_or_else(|| Ok(Snapshot { input, ..Snapshot::default() }));
    let snapshot = snapshot.map_err(|error| files::bad_input(file, error))?;
    let against = snapshot.against.as_ref().map_or("", |against| &against.text);
    let patterns = patterns.read()?.map_or(snapshot.patterns, |(text, _)| text);
    let dialects = [snapshot.dialects.clone(), tables_needed_by(&[&snapshot.input.text, against, &patterns])].concat();
    let is_unapplied = snapshot.pipeline.is_empty() && !patterns.is_empty();
    let pipeline = pipeline.unwrap_or(if is_unapplied { crate::pdll::PASS_FLAG.into() } else { snapshot.pipeline });
    Ok(Snapshot { dialects, pipeline, patterns, ..snapshot })
}
