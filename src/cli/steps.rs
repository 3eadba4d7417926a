//! `opscope steps`: the dumps of a pass log.

use super::{Failure, files};
use crate::dumps::{Effect, Log, When};
use std::path::PathBuf;

/// List the dumps in a pass log, or print the whole module at one of them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mlir-opt model.mlir --canonicalize --cse --mlir-print-ir-after-all 2> passes.log
  opscope steps passes.log
  opscope steps passes.log --show 3 > step3.mlir")]
pub struct Arguments {
    /// A log, or the folder that --mlir-print-ir-tree-dir wrote, or a tar archive of that
    log: PathBuf,
    /// List the steps as JSON
    #[arg(long)]
    json: bool,
    /// Print the whole module at step N, counted from 0
    #[arg(long, value_name = "N", conflicts_with = "json")]
    show: Option<usize>,
}

#[derive(serde::Serialize)]
struct Listing<'a> {
    steps: Vec<Step<'a>>,
}

#[derive(serde::Serialize)]
struct Step<'a> {
    when: When,
    pass: &'a str,
    flag: &'a str,
    failed: bool,
    line: u32,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let log = Log::index(files::read_input_or_folder(&arguments.log)?.into()).ok_or_else(|| {
        files::bad_input(&arguments.log, "it has no IR dump headers; make a log with --mlir-print-ir-after-all")
    })?;
    match arguments.show {
        Some(step) if step >= log.steps() => {
            Err(files::bad_input(&arguments.log, format!("no step {step}; its steps are 0 to {}", log.steps() - 1)))
        }
        Some(step) => files::write_output(None, log.module_at(step)),
        None if arguments.json => {
            let steps = (0..log.steps()).map(|step| {
                let header = log.header(step);
                Step {
                    when: header.when,
                    pass: header.pass,
                    flag: header.flag,
                    failed: header.failed,
                    line: log.line(step),
                }
            });
            files::write_json(&Listing { steps: steps.collect() })
        }
        None => {
            let rows: String = (0..log.steps()).map(|step| row(&log, step)).collect();
            files::write_output(None, format!("step     line  IR lines  change  dump\n{rows}"))
        }
    }
}

fn row(log: &Log, step: usize) -> String {
    let header = log.header(step);
    let change = match log.effect(step) {
        Effect::Unknown => String::new(),
        Effect::Unchanged => "none".into(),
        Effect::Changed { growth } => format!("{growth:+}"),
    };
    let failed = if header.failed { " FAILED" } else { "" };
    let dump = format!("{} {} {}{failed}", header.when.word(), header.title(), log.subject(step));
    let dump = dump.trim_end().replace(char::is_control, " ");
    format!("{step:4} {:8} {:9} {change:>7}  {dump}\n", log.line(step), log.size(step))
}
