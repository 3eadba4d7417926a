//! `opscope link`: a URL that carries its input.

use super::{Failure, files, report};
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use crate::snapshot::{Snapshot, Source};
use std::path::PathBuf;

/// Chromium refuses a longer address.
const LONGEST_URL: usize = 2 << 20;

/// Print a link that opens a file or a pass log in the explorer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  opscope link model.mlir --pass-pipeline=cse --base https://example.org/opscope/")]
pub struct Arguments {
    file: PathBuf,
    /// The passes to step through
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Where the explorer is served
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
}

pub fn run(Arguments { file, pass_pipeline, base }: Arguments) -> Result<(), Failure> {
    let pipeline = pass_pipeline.unwrap_or_default();
    parse_pipeline(&pipeline, &PASSES).map_err(Failure::usage)?;
    // The folders above the file are nobody else's business.
    let name = files::input_name(file.file_name().map_or(&file, |name| name.as_ref()));
    let input = Source { name, text: files::read_input_or_folder(&file)? };
    let snapshot = Snapshot::<()> { input, pipeline, ..Snapshot::default() };
    let fragment = snapshot.to_link().map_err(|error| files::bad_input(&file, error))?;
    if fragment.len() > LONGEST_URL {
        report("warning: this link is too long for some browsers; `opscope html` writes a file instead");
    }
    let page = base.split_once('#').map_or(&*base, |(page, _)| page);
    files::write_output(None, format!("{page}#{fragment}\n"))
}
