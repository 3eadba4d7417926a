//! `opscope html`: one file that holds the explorer and its input.

use super::sources::SourceFolder;
use super::{Failure, files, link, site};
use crate::snapshot::html::single_file;
use crate::snapshot::merge_sources;
use std::path::PathBuf;

/// Write one HTML file that holds the explorer and a file or a pass log, and opens from disk
#[derive(clap::Args)]
#[command(after_help = "Example:\n  opscope html model.mlir --pass-pipeline=canonicalize,cse -o report.html")]
pub struct Arguments {
    file: PathBuf,
    /// The passes to step through
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    #[command(flatten)]
    patterns: super::patterns::Arguments,
    /// The file to write, or - for standard output
    #[arg(short, value_name = "OUT.html")]
    output: PathBuf,
    #[command(flatten)]
    source: SourceFolder,
    #[command(flatten)]
    base: site::LinkBase,
}

pub fn run(Arguments { file, pass_pipeline, patterns, output, source, base }: Arguments) -> Result<(), Failure> {
    let mut snapshot = link::snapshot_of(&file, pass_pipeline, &patterns)?;
    merge_sources(&mut snapshot.sources, source.read_aloud(&snapshot.input.text));
    let html = single_file(&files::short_name(&file), &snapshot.to_file(), site::embedded()?.iter().copied());
    files::write_output(Some(&output), base.add_to(&html))
}
