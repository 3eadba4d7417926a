//! The command line: one file for each subcommand.

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {}

/// Runs the `opscope` command with this process's arguments.
pub fn run_cli() -> ExitCode {
    Arguments::parse();
    ExitCode::SUCCESS
}
