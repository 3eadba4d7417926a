//! `opscope diff`: what changed between two files, op by op.

mod logs;
mod terminal;

use super::modules::{self, Module};
use super::{Failure, files};
use crate::diff::{self, Diff, OpChange};
use crate::dumps::Log;
use crate::ir::Op;
use crate::workspace::logs::TwoLogs;
use clap::ColorChoice;
use std::path::{Path, PathBuf};

const MAX_DIAGNOSTICS: usize = 10;

/// Compare two files by structure, ignoring value names, aliases and locations; or find where two pass logs part
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  opscope diff before.mlir after.mlir
  opscope diff good.log bad.log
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

/// Two modules and their diff.
struct Pair {
    before: Module,
    after: Module,
    diff: Diff,
}

impl Pair {
    fn new(before: Module, after: Module) -> Self {
        Self { diff: diff::compare(&before.ir, &after.ir), before, after }
    }

    fn list(&self) -> impl Iterator<Item = Listed> {
        let Self { before, after, diff } = self;
        diff.entries.iter().map(|entry| Listed {
            change: entry.change,
            name: entry
                .after
                .map(|op| after.ir.written_name(op))
                .or(entry.before.map(|op| before.ir.written_name(op)))
                .unwrap_or(""),
            before: place(before, entry.before),
            after: place(after, entry.after),
        })
    }
}

fn place(module: &Module, op: Option<Op>) -> Option<(u32, u32)> {
    Some(module.place(module.ir.offset(op?)?))
}

/// If either file needs splitting, both are split. Chunks pair by their first symbol, and else by their order.
fn pair_chunks(mut sides: [Vec<Module>; 2]) -> Vec<Pair> {
    if sides.iter().any(|modules| modules.len() > 1) {
        sides = sides.map(|modules| if let [whole] = &modules[..] { modules::split(whole) } else { modules });
    }
    let [old_symbols, new_symbols] = sides.each_ref().map(|modules| {
        let first_symbol = |Module { ir, .. }: &Module| ir.walk(ir.root()).find_map(|op| ir.symbol_name(op));
        modules.iter().map(first_symbol).collect::<Vec<_>>()
    });
    let columns = diff::align(&old_symbols, &new_symbols);
    let mut sides = sides.map(Vec::into_iter);
    let mut pairs = Vec::new();
    for gap in columns.chunk_by(|left, right| left.contains(&None) && right.contains(&None)) {
        let counts = [0, 1].map(|side| gap.iter().filter_map(|column| column[side]).count());
        for index in 0..counts[0].max(counts[1]) {
            let [before, after] = [0, 1].map(|side| {
                let chunk = if index < counts[side] { sides[side].next() } else { None };
                chunk.unwrap_or_else(|| modules::whole("", Default::default()))
            });
            pairs.push(Pair::new(before, after));
        }
    }
    pairs
}

#[derive(serde::Serialize)]
struct Listing {
    ops: Vec<Listed>,
    /// Of two logs.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<logs::Parting>,
}

#[derive(serde::Serialize)]
struct Listed {
    change: OpChange,
    name: &'static str,
    before: Option<(u32, u32)>,
    after: Option<(u32, u32)>,
}

fn read_pairs(paths: [&Path; 2]) -> Result<(Option<logs::Parting>, Vec<Pair>), Failure> {
    let texts = [modules::read_text(paths[0])?, modules::read_text(paths[1])?];
    let names = paths.map(files::input_name);
    let logs = match texts.clone().map(|text| Log::index(text).filter(|log| !log.is_lone_module())) {
        [Some(before), Some(after)] => {
            let [first, second] = names;
            let (parting, pairs) = logs::compare(&TwoLogs::new((first, before), (second, after)));
            return Ok((Some(parting), pairs));
        }
        logs => logs,
    };
    let read = |side: usize| match &logs[side] {
        Some(log) => modules::at_step(paths[side], log, None).map(|module| vec![module]),
        None => Ok(modules::read(&names[side], texts[side].clone())),
    };
    let sides = [read(0)?, read(1)?];
    for modules in &sides {
        let diagnostics = modules.iter().flat_map(|module| module.diagnostics.iter().map(move |found| (module, found)));
        diagnostics.take(MAX_DIAGNOSTICS).for_each(|(module, found)| module.report(found));
    }
    Ok((None, pair_chunks(sides)))
}

fn wants_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

pub fn for_terminal(before: Module, after: Module) -> String {
    terminal::show(&[Pair::new(before, after)], wants_colour())
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if arguments.before == Path::new("-") && arguments.after == arguments.before {
        return Err(Failure::usage("only one of the two files can be standard input"));
    }
    let (step, pairs) = read_pairs([&arguments.before, &arguments.after])?;
    if arguments.json {
        return files::write_json(&Listing { ops: pairs.iter().flat_map(Pair::list).collect(), step });
    }
    let is_coloured = match arguments.color {
        ColorChoice::Auto => wants_colour(),
        choice => choice == ColorChoice::Always,
    };
    let verdict = step.map_or_else(String::new, |parting| parting.message + "\n");
    files::write_output(None, verdict + &terminal::show(&pairs, is_coloured))
}
