//! `opscope lesson`: an author's mistakes, as the page lists them.

use super::{Failure, files, report};
use crate::input::{Lines, render};
use crate::workspace::faults_of_lesson;
use std::path::{Path, PathBuf};

/// Check lessons by playing every page; any mistake, even a warning, gives status 1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  opscope lesson course/*.md")]
pub struct Arguments {
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(Arguments { files }: Arguments) -> Result<(), Failure> {
    let mut is_sound = true;
    for file in &files {
        let messages = mistakes(file).unwrap_or_else(|failure| vec![format!("error: {}", failure.cause())]);
        is_sound &= messages.is_empty();
        messages.iter().for_each(report);
    }
    if is_sound { Ok(()) } else { Err(Failure::rendered(String::new())) }
}

fn mistakes(file: &Path) -> Result<Vec<String>, Failure> {
    let (text, faults) = faults_of_lesson(files::read_input(file)?).map_err(|cause| files::bad_input(file, cause))?;
    let (name, lines) = (files::input_name(file), Lines::new(&text));
    Ok(faults.iter().map(|fault| render(&name, &text, &lines, fault)).collect())
}
