//! Tells how far a reduction is, and keeps the best case on disk in case it never ends.

use super::goal::Goal;
use super::lit;
use crate::cli::{Failure, files, report};
use crate::reduction::{Case, op_count};
use crate::workspace::phrasing::counted;
use indicatif::ProgressBar;
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Between the lines that stand in for the spinner where there is no terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub struct Progress<'a> {
    goal: &'a Goal,
    output: Option<&'a Path>,
    /// The output if that is a file, and else a temporary one.
    kept_in: PathBuf,
    spinner: ProgressBar,
    ops: Cell<usize>,
    last_line: Cell<Instant>,
    failure: RefCell<Option<Failure>>,
}

impl<'a> Progress<'a> {
    pub fn new(goal: &'a Goal, input: &Case, output: Option<&'a Path>) -> Result<Self, Failure> {
        let kept_in = match output.filter(|path| !files::is_standard_stream(path) && (path.is_file() || !path.exists()))
        {
            Some(path) => path.to_owned(),
            None => {
                let file = tempfile::Builder::new().prefix("opscope-reduced-").suffix(".mlir").tempfile();
                let path = file.and_then(|file| Ok(file.keep()?.1)).map_err(Failure::input)?;
                report(format_args!("note: until the end, the best so far is in {}", path.display()));
                path
            }
        };
        files::write_output(Some(&kept_in), lit::unchecked(goal, input))?;
        let (ops, last_line) = (op_count(&input.module).into(), Instant::now().into());
        Ok(Self { goal, output, kept_in, spinner: ProgressBar::new_spinner(), ops, last_line, failure: None.into() })
    }

    /// False if the search should end.
    pub fn note(&self, best: Option<&Case>) -> bool {
        if let Some(best) = best {
            self.ops.set(op_count(&best.module));
            self.failure.replace(files::write_output(Some(&self.kept_in), lit::unchecked(self.goal, best)).err());
        }
        let tool = self.goal.tool();
        let message =
            format!("{} left after {}", counted(self.ops.get(), "op"), counted(tool.runs.load(Relaxed), "run"));
        if !self.spinner.is_hidden() {
            self.spinner.set_message(message);
        } else if self.last_line.get().elapsed() > LINE_INTERVAL {
            self.last_line.set(Instant::now());
            report(message);
        }
        self.failure.borrow().is_none() && !tool.is_interrupted.load(Relaxed)
    }

    pub fn finish(&self, result: &str) -> Result<(), Failure> {
        self.spinner.finish_and_clear();
        files::write_output(self.output, result)?;
        if self.output != Some(&self.kept_in) {
            std::fs::remove_file(&self.kept_in).ok();
        }
        self.failure.take().map_or(Ok(()), Err)
    }
}
