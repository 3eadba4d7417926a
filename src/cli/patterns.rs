//! `--patterns`: PDLL for the pass `apply-patterns`.

use super::files::{input_name, read_bytes};
use super::{Failure, files, report};
use crate::input::{self, Lines};
use crate::pdll::{self, Patterns};
use crate::rewrite::Stage;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Patterns in PDLL, for the pass apply-patterns
    #[arg(long, value_name = "FILE")]
    patterns: Option<PathBuf>,
}

impl Arguments {
    /// The file's text, and what it compiles to. Warnings are printed.
    pub fn read(&self) -> Result<Option<(String, Arc<Patterns>)>, Failure> {
        let Some(file) = &self.patterns else { return Ok(None) };
        let text = input::decode_source(read_bytes(file)?).map_err(|error| files::bad_input(file, error))?;
        let (patterns, lines) = (Patterns::compile(&text), Lines::new(&text));
        for diagnostic in &patterns.diagnostics {
            report(input::render(&input_name(file), &text, &lines, diagnostic));
        }
        if patterns.error().is_some() { Err(Failure::rendered(String::new())) } else { Ok(Some((text, patterns))) }
    }

    pub fn supply(&self, stages: &mut [Stage]) -> Result<(), Failure> {
        let is_applied = stages.iter().any(|stage| stage.pass.flag == pdll::PASS_FLAG);
        match self.read()? {
            Some((_, patterns)) if is_applied => pdll::supply(stages, &patterns),
            Some(_) => report("warning: the patterns are not applied, as the pipeline lacks apply-patterns"),
            None if is_applied => return Err(Failure::usage("apply-patterns needs --patterns FILE")),
            None => {}
        }
        Ok(())
    }
}
