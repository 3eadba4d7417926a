//! `opscope reduce`: a smallest module that still shows a bug.

mod compiler;
mod crash;
mod goal;
mod lit;
mod miscompile;
mod progress;

use super::tool::{Script, Tool};
use super::{Failure, files, modules, report};
use crate::dumps::Log;
use crate::reduction::{Case, Search, op_count, shrink_module};
use crate::workspace::phrasing::counted;
use compiler::Compiler;
use goal::Goal;
use miscompile::Miscompile;
use progress::Progress;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const FIRST_PATIENCE: Duration = Duration::from_secs(60);
/// A smaller module may take this many times as long as the input did, but no less than `LEAST_PATIENCE`.
const SLOWDOWN: u32 = 10;
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

/// Shrink a module, in any dialect, for as long as it still shows a bug
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true), after_help = "\
Examples:
  opscope reduce big.mlir --test 'my-opt \"$1\" --my-pass 2>&1 | grep -q \"failed to legalize\"' -o small.mlir
  opscope reduce --crashes -o small.mlir -- my-opt big.mlir --my-pipeline
  opscope reduce --miscompiles -o small.mlir -- my-opt big.mlir --my-pipeline

The result is a lit test, which fails until the bug is mended. Ctrl+C keeps the best so far.")]
pub struct Arguments {
    /// The module. It may stand in the tool's command instead
    #[arg(required_unless_present = "command")]
    file: Option<PathBuf>,
    /// Succeeds on a module that shows the bug. `sh` runs it in a scratch folder, with the module's path as $1
    #[arg(long, value_name = "CMD", group = "goal", conflicts_with_all = ["command", "Running"])]
    test: Option<String>,
    /// Keep the way in which the tool crashes, hangs or fails
    #[arg(long, group = "goal", requires = "command", conflicts_with = "Running")]
    crashes: bool,
    /// Keep that the tool's output computes something else than its input
    #[arg(long, group = "goal", requires = "command")]
    miscompiles: bool,
    #[command(flatten)]
    running: super::bisect::Running,
    /// Where the best so far is kept, and the result; by default that is printed
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// How long one run may take [default: 60 for the input, then ten times what that took, and at least 10]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZero<u64>>,
    /// How many tests run at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// The command, as you would type it
    #[arg(last = true, value_name = "TOOL ARG")]
    command: Vec<String>,
}

fn read_module(path: &Path) -> Result<String, Failure> {
    let text = modules::read_text(path)?;
    if Log::index(text.clone()).is_some_and(|log| !log.is_lone_module()) {
        return Err(files::bad_input(path, "it is a pass log; `opscope steps --show N` prints a module of it"));
    }
    Ok(std::sync::Arc::unwrap_or_clone(text))
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}

fn keep_apart(input: Option<&Path>, output: Option<&Path>) -> Result<(), Failure> {
    match input.zip(output) {
        Some((input, output)) if is_same_file(input, output) => {
            Err(Failure::usage("-o names the input, which is never overwritten"))
        }
        _ => Ok(()),
    }
}

/// With the input, on which it holds.
fn find_goal(arguments: &Arguments, patience: Duration) -> Result<(Goal, Case), Failure> {
    let output = arguments.output.as_deref();
    keep_apart(arguments.file.as_deref(), output)?;
    if let (Some(line), Some(file)) = (&arguments.test, &arguments.file) {
        let case = Case { module: read_module(file)?, passes: Vec::new() };
        return Ok((Goal::Script(Script::new(line.clone(), patience)?), case));
    }
    let tool = Tool::new(arguments.command[0].clone().into(), patience)?;
    let mut compiler = Compiler::new(tool, &arguments.command[1..], arguments.file.as_deref())?;
    keep_apart(compiler.input(), output)?;
    compiler.tool.catch_interrupts()?;
    let (case, run) = compiler.first_case()?;
    if arguments.crashes {
        return Ok((Goal::crash(compiler, &case, &run)?, case));
    }
    let miscompile = Miscompile::new(compiler, arguments.running.trial()?, &case).map_err(Failure::input)?;
    Ok((Goal::Miscompile(miscompile), case))
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let timeout = arguments.timeout.map(|seconds| Duration::from_secs(seconds.get()));
    let (mut goal, input) = find_goal(&arguments, timeout.unwrap_or(FIRST_PATIENCE))?;
    let start = Instant::now();
    goal.check(&input).map_err(|why| Failure::input(format!("nothing to reduce: on the input, {why}")))?;
    let took = start.elapsed();
    if goal.check(&input.with_module("module {\n}\n".into())).is_ok() {
        return Err(Failure::input(format!(
            "{} on an empty module too, so it says nothing about the input",
            goal.claim()
        )));
    }
    if timeout.is_none() && !goal.is_hang() {
        goal.tool_mut().patience = LEAST_PATIENCE.max(took * SLOWDOWN);
    }

    let (before, passes) = (op_count(&input.module), input.passes.len());
    let progress = Progress::new(&goal, &input, arguments.output.as_deref())?;
    let jobs = arguments.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let (test, watch) = (|case: &Case| goal.check(case).is_ok(), |best: Option<&Case>| progress.note(best));
    let mut search = Search::new(input, &test, jobs, &watch);
    let best = match goal.compiler() {
        Some(compiler) => compiler.shrink(&mut search),
        None => {
            shrink_module(&mut search);
            search.best().clone()
        }
    };
    let is_interrupted = goal.tool().is_interrupted.load(Relaxed);
    progress.finish(&if is_interrupted { lit::unchecked(&goal, &best) } else { lit::checked(&goal, &best) })?;

    let pipeline = if passes > 1 { format!(", and {passes} passes to {}", best.passes.len()) } else { String::new() };
    let (after, runs) = (op_count(&best.module), counted(goal.tool().runs.load(Relaxed), "run"));
    report(format_args!("Reduced {} to {after}{pipeline}, in {runs}.", counted(before, "op")));
    if is_interrupted { Err(Failure::input("interrupted; the result is the best so far")) } else { Ok(()) }
}
