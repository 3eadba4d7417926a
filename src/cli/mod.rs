//! The command line: one file for each subcommand, with its `Arguments` and its `run`.

mod bisect;
mod completions;
mod cost;
mod diagnose;
mod dialects;
mod diff;
mod explain;
mod failure;
mod files;
mod follow;
mod html;
mod inspect;
mod lesson;
mod link;
mod modules;
mod opt;
mod output;
mod passes;
mod patterns;
mod query;
mod reduce;
mod run;
mod serve;
mod site;
mod sources;
mod steps;
mod tool;
mod trace;
mod workspace;

use clap::{Parser, Subcommand};
use failure::{Failure, report};
use std::process::ExitCode;

/// Parsers and printers recurse as deep as the nesting limit allows, with large frames in a debug build.
const STACK_BYTES: usize = 256 << 20;

const EXAMPLES: &str = "\
Examples:
  opscope model.mlir                                      explore a file in the browser
  mlir-opt --mlir-print-ir-after-all … 2>&1 | opscope -   explore a pass log
  opscope trace -- my-opt in.mlir --my-pass               step through your compiler's rewrites
  opscope bisect run.log                                  find the rewrite that changed the result
  opscope opt model.mlir --canonicalize --cse             run passes, as mlir-opt does
  opscope diff before.mlir after.mlir                     compare, ignoring renumbering

A FILE may be gzipped, or - for standard input.
Exit status: 0 done, 1 bad input or a failed pass, 2 wrong usage.";

#[derive(Parser)]
#[command(name = "opscope", version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Arguments,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

#[derive(Subcommand)]
enum Command {
    Trace(trace::Arguments),
    Opt(opt::Arguments),
    Inspect(inspect::Arguments),
    Explain(explain::Arguments),
    Query(query::Arguments),
    Cost(cost::Arguments),
    Passes(passes::Arguments),
    Diff(diff::Arguments),
    Steps(steps::Arguments),
    Diagnose(diagnose::Arguments),
    Follow(follow::Arguments),
    Run(run::Arguments),
    Bisect(bisect::Arguments),
    Reduce(reduce::Arguments),
    Link(link::Arguments),
    Html(html::Arguments),
    Lesson(lesson::Arguments),
    Completions(completions::Arguments),
}

fn run() -> Result<(), Failure> {
    let mut words: Vec<_> = std::env::args_os().collect();
    match words.get(1).and_then(|subcommand| subcommand.to_str()) {
        Some("opt") => {
            let respelled = opt::respell(words.split_off(2))?;
            words.extend(respelled);
        }
        // Kept from clap, which would offer it in completions.
        Some("internal-workspace") => return workspace::run(),
        Some("internal-import") if words.len() == 3 => {
            return dialects::print_built_in_table(&words[2].to_string_lossy());
        }
        _ => {}
    }
    let line = CommandLine::parse_from(words);
    line.dialects.load()?;
    let Some(command) = line.command else { return serve::run(line.serve) };
    match command {
        Command::Trace(arguments) => trace::run(arguments),
        Command::Opt(arguments) => opt::run(arguments),
        Command::Inspect(arguments) => inspect::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Query(arguments) => query::run(arguments),
        Command::Cost(arguments) => cost::run(arguments),
        Command::Passes(arguments) => passes::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Steps(arguments) => steps::run(arguments),
        Command::Diagnose(arguments) => diagnose::run(arguments),
        Command::Follow(arguments) => follow::run(arguments),
        Command::Run(arguments) => run::run(arguments),
        Command::Bisect(arguments) => bisect::run(arguments),
        Command::Reduce(arguments) => reduce::run(arguments),
        Command::Link(arguments) => link::run(arguments),
        Command::Html(arguments) => html::run(arguments),
        Command::Lesson(arguments) => lesson::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    }
}

/// Runs the `opscope` command with this process's arguments.
pub fn run_cli() -> ExitCode {
    let outcome = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        // Under a tight limit on address space, the main thread's stack has to do.
        Err(_) => run(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
