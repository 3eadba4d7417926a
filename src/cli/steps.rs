//! `opscope steps`: the dumps of a pass log.

use super::{Failure, files, report};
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
    /// Print the whole module at step N, counted from 0; in a trace, N.M is after its rewrite M, counted from 1
    #[arg(long, value_name = "N[.M]", conflicts_with = "json", value_parser = position)]
    show: Option<(usize, Option<usize>)>,
}

fn position(text: &str) -> Result<(usize, Option<usize>), std::num::ParseIntError> {
    Ok(match text.split_once('.') {
        Some((step, rewrite)) => (step.parse()?, Some(rewrite.parse()?)),
        None => (text.parse()?, None),
    })
}

fn module_after_rewrite(log: &Log, step: usize, number: usize) -> Result<String, String> {
    let work = log.work(step).filter(|work| work.traced.is_some());
    let count = work.ok_or("only a log of `opscope trace` has the IR after each rewrite")?.rewrites.len();
    log.module_after_rewrite(step, number).ok_or_else(|| match number > count || step == 0 {
        true => format!("no rewrite {step}.{number}; that step has {count}"),
        false => format!("the edits of step {step} are damaged"),
    })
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
    /// The flag of the pass whose nested pipeline made the dump.
    inside: Option<&'a str>,
    /// Counted from 0.
    compilation: usize,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let log = Log::index(files::read_input_or_folder(&arguments.log)?.into()).ok_or_else(|| {
        files::bad_input(&arguments.log, "it has no IR dump headers; make a log with --mlir-print-ir-after-all")
    })?;
    warn_of_missing_ir(&log);
    match arguments.show {
        Some((step, _)) if step >= log.steps() => {
            Err(files::bad_input(&arguments.log, format!("no step {step}; its steps are 0 to {}", log.steps() - 1)))
        }
        Some((step, Some(number))) => {
            let module = module_after_rewrite(&log, step, number);
            files::write_output(None, module.map_err(|cause| files::bad_input(&arguments.log, cause))?)
        }
        Some((step, None)) if log.is_llvm(step) => {
            report(format_args!("note: step {step} is a dump of LLVM IR, which is printed as it stands in the log"));
            files::write_output(None, format!("{}\n", log.dump(step)))
        }
        Some((step, None)) => files::write_output(None, log.module_at(step)),
        None if arguments.json => {
            let steps = (0..log.steps()).map(|step| {
                let header = log.header(step);
                Step {
                    when: header.when,
                    pass: header.pass,
                    flag: header.flag,
                    failed: header.failed,
                    line: log.line(step),
                    inside: log.inside(step).map(|outer| log.header(outer).title()),
                    compilation: log.compilation(step).number,
                }
            });
            files::write_json(&Listing { steps: steps.collect() })
        }
        None => files::write_output(None, table(&log)),
    }
}

fn warn_of_missing_ir(log: &Log) {
    let mut empty =
        (0..log.steps()).filter(|&step| !log.has_ir(step) && !log.is_llvm(step) && log.work(step).is_none());
    if let Some(first) = empty.next() {
        let (count, line) = (empty.count() + 1, log.line(first));
        report(format_args!(
            "warning: no IR follows {count} of the {} dump headers, the first on line {line}; \
             the log may be filtered or cut off, or have text before its lines",
            log.steps()
        ));
    }
}

fn table(log: &Log) -> String {
    let mut table = String::from("step     line  IR lines  change  dump\n");
    let (work, count) = (log.work_of_passes(), log.compilations().count());
    for compilation in log.compilations() {
        if count > 1 {
            table += &format!("compilation {} of {count}\n", compilation.number + 1);
        }
        table.extend(compilation.steps.map(|step| row(log, step, work[step])));
    }
    table
}

/// The change is the work of the row's pass, with its nested pipeline, even where a later dump shows it.
fn row(log: &Log, step: usize, work: Effect) -> String {
    let header = log.header(step);
    let change = match work {
        Effect::Unknown => String::new(),
        Effect::Unchanged => "none".into(),
        Effect::Changed { growth } => format!("{growth:+}"),
    };
    let depth = log.outer_passes(step).count();
    let words = [
        format!("{}{} {}", "  ".repeat(depth), header.when.word(), header.title()),
        log.subject(step),
        log.inside(step).map_or_else(String::new, |outer| format!("(inside {})", log.header(outer).title())),
        if log.is_llvm(step) { "(LLVM IR)".into() } else { String::new() },
        if header.failed { "FAILED".into() } else { String::new() },
    ];
    let dump = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    format!("{step:4} {:8} {:9} {change:>7}  {}\n", log.line(step), log.size(step), dump.replace(char::is_control, " "))
}
