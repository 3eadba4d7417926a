//! `opscope trace`: records the passes and the rewrites of the user's own compiler.

mod attempts;
mod bisection;
mod inside;
mod live;
mod recording;

pub use live::LiveTool;

use super::tool::{Command, Fault, Tool};
use super::{Failure, files, report, serve};
use crate::workspace::phrasing::counted;
use recording::Recording;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Record your own compiler's passes, and each pattern that they apply
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  opscope trace -- my-opt in.mlir --canonicalize --my-pass
  opscope trace -o lowering.log -- mlir-opt --run-reproducer crash.mlir

TOOL is built on MlirOptMain; a release build will do. Its own -o is not written.")]
pub struct Arguments {
    /// Go into every pass and write the trace to this file, instead of serving it
    #[arg(short, value_name = "LOG")]
    output: Option<PathBuf>,
    /// How long one run of the tool may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
    #[command(flatten)]
    server: serve::Server,
    /// The command, as you would type it
    #[arg(last = true, required = true, value_name = "TOOL ARG")]
    command: Vec<String>,
}

pub fn run(Arguments { output, timeout, server, mut command }: Arguments) -> Result<(), Failure> {
    let tool = Tool::new(command.remove(0).into(), Duration::from_secs(timeout))?;
    let command = Command::parse(&tool, command)?;
    let name = format!("{}.trace.log", files::short_name(Path::new(command.file.as_deref().unwrap_or("-"))));
    tool.catch_interrupts()?;

    let spinner = indicatif::ProgressBar::new_spinner();
    let progress = |doing| spinner.set_message(doing);
    let recorded = Recording::replay(&tool, command, &progress).map(|mut recording| {
        live::enter_failed_pass(&tool, &mut recording, &progress);
        let passes = if output.is_some() { recording.passes() } else { 0 };
        let steps = (1..=passes).take_while(|_| !tool.is_interrupted.load(Relaxed));
        steps.for_each(|step| recording.enter(&tool, step, &progress));
        recording
    });
    spinner.finish_and_clear();
    let recording = recorded?;
    recording.warning.iter().for_each(|warning| report(format_args!("warning: {warning}")));
    let fault = if tool.is_interrupted.load(Relaxed) { Some(Fault::Interrupted) } else { recording.fault.clone() };
    let failure = recording.failure(&tool).or_else(|| Some(format!("{} {}", tool.name(), fault?)));
    let Some(path) = output else {
        failure.iter().for_each(|failure| report(format_args!("error: {failure}")));
        exit_when_interrupted(tool.is_interrupted.clone());
        return serve::serve_trace(server, name, LiveTool::new(tool, recording)?);
    };
    files::write_output(Some(&path), recording.log(&tool, ""))?;
    if recording.passes() > 0 {
        let [rewrites, runs] = [(recording.rewrites(), "rewrite"), (tool.runs.load(Relaxed), "run")]
            .map(|(count, noun)| counted(count, noun));
        report(format_args!("Found {rewrites} in {runs} of {}.", tool.name()));
    }
    failure.map_or(Ok(()), |failure| Err(Failure::input(format!("{failure}; {} has the steps so far", path.display()))))
}

/// A moment later, so that the runs under way have seen it too, and have ended their tool.
fn exit_when_interrupted(is_interrupted: Arc<AtomicBool>) {
    const MOMENT: Duration = Duration::from_millis(100);
    std::thread::spawn(move || {
        while !is_interrupted.load(Relaxed) {
            std::thread::sleep(MOMENT);
        }
        std::thread::sleep(MOMENT);
        std::process::exit(0);
    });
}
