//! `opscope diff`: what changed between two files, op by op.

mod terminal;

use super::{Failure, files, report};
use crate::dialects::read_tolerantly;
use crate::diff::{self, OpChange};
use crate::input::{self, Lines};
use crate::ir::{Ir, Op};
use clap::ColorChoice;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

const MAX_DIAGNOSTICS: usize = 10;

/// Compare two files by structure, ignoring value names, aliases and locations
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  opscope diff before.mlir after.mlir
  git difftool --no-prompt --extcmd 'opscope diff' -- '*.mlir'

Lines are marked - erased, + added, > moved; a modified op has its old line (-), its new one (+) and what differs (?).")]
pub struct Arguments {
    before: PathBuf,
    after: PathBuf,
    /// List every op, with its change and its places, as JSON
    #[arg(long)]
    json: bool,
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    color: ColorChoice,
}

struct File {
    ir: Ir,
    lines: Lines,
}

impl File {
    fn read(path: &Path) -> Result<Self, Failure> {
        let (ir, diagnostics) = read_tolerantly(files::read_input(path)?);
        let lines = Lines::new(ir.source());
        for diagnostic in diagnostics.iter().take(MAX_DIAGNOSTICS) {
            report(input::render(&files::input_name(path), ir.source(), &lines, diagnostic));
        }
        Ok(Self { ir, lines })
    }

    fn place(&self, op: Option<Op>) -> Option<(u32, u32)> {
        Some(self.lines.place(self.ir.offset(op?)?))
    }
}

#[derive(serde::Serialize)]
struct Listing {
    ops: Vec<Listed>,
}

#[derive(serde::Serialize)]
struct Listed {
    change: OpChange,
    name: &'static str,
    before: Option<(u32, u32)>,
    after: Option<(u32, u32)>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if arguments.before == Path::new("-") && arguments.after == arguments.before {
        return Err(Failure::usage("only one of the two files can be standard input"));
    }
    let (before, after) = (File::read(&arguments.before)?, File::read(&arguments.after)?);
    let diff = diff::compare(&before.ir, &after.ir);
    if arguments.json {
        let ops = diff.entries.iter().map(|entry| Listed {
            change: entry.change,
            name: entry
                .after
                .map(|op| after.ir.written_name(op))
                .or(entry.before.map(|op| before.ir.written_name(op)))
                .unwrap_or(""),
            before: before.place(entry.before),
            after: after.place(entry.after),
        });
        return files::write_json(&Listing { ops: ops.collect() });
    }
    let is_coloured = match arguments.color {
        ColorChoice::Auto => {
            std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
        }
        choice => choice == ColorChoice::Always,
    };
    files::write_output(None, terminal::show(&before, &after, &diff, is_coloured))
}
