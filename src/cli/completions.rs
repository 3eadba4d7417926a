//! `opscope completions`: a script that teaches a shell the subcommands and flags.

use super::{CommandLine, Failure, files};
use clap::CommandFactory;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  opscope completions bash > ~/.local/share/bash-completion/completions/opscope")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), "opscope", &mut script);
    files::write_output(None, script)
}
