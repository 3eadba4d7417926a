//! `opscope diagnose`: why the pipeline of a log failed.

use super::{Failure, files};
use crate::diagnosis::{Finding, UNKNOWN_ORIGIN, diagnose};
use crate::dialects::read_tolerantly;
use crate::dumps::Log;
use crate::input::{Lines, shortened};
use std::path::PathBuf;

const MAX_LISTED_OPS: usize = 20;
const HEALTHY: &str = "The log shows no failure.";

/// Say why the pipeline of a log failed: the cause, the ops, and the pass that introduced them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mlir-opt model.mlir --convert-to-llvm --mlir-print-ir-after-all 2>&1 | opscope diagnose -
  opscope diagnose passes.log --json")]
pub struct Arguments {
    /// A pass log, a trace or debug output
    log: PathBuf,
    /// Print the finding as JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    kind: &'a str,
    ops: &'a [String],
    introduced_by: Option<&'a str>,
    message: &'a str,
    step: Option<usize>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let log = Log::index(files::read_input_or_folder(&arguments.log)?.into()).ok_or_else(|| {
        files::bad_input(&arguments.log, "it has no IR dump headers; make a log with --mlir-print-ir-after-all")
    })?;
    match (diagnose(&log, true), arguments.json) {
        (None, false) => files::write_output(None, format!("{HEALTHY}\n")),
        (None, true) => {
            files::write_json(&Report { kind: "none", ops: &[], introduced_by: None, message: HEALTHY, step: None })
        }
        (Some(finding), false) => files::write_output(None, account(&log, &finding)),
        (Some(finding), true) => files::write_json(&Report {
            kind: finding.kind.word(),
            ops: &finding.names,
            introduced_by: finding.origins.first().and_then(|origin| Some(log.header(origin.pass?).title())),
            message: &finding.message,
            step: Some(finding.step),
        }),
    }
}

fn account(log: &Log, finding: &Finding) -> String {
    let mut lines = vec![format!("{} at step {}: {}", finding.kind.word(), finding.step, finding.message)];
    if !finding.ops.is_empty() {
        let ir = read_tolerantly(log.module_at(finding.step)).0;
        let places = Lines::new(ir.source());
        lines.extend(finding.ops.iter().take(MAX_LISTED_OPS).map(|&(role, op)| {
            let Some(at) = ir.offset(op) else { return format!("  {role}: an implied {}", ir.written_name(op)) };
            let text = ir.source()[at as usize..].lines().next().unwrap_or("");
            format!("  {role}, line {}: {}", places.place(at).0, shortened(text, 160))
        }));
        if finding.ops.len() > MAX_LISTED_OPS {
            lines.push(format!("  and {} more", finding.ops.len() - MAX_LISTED_OPS));
        }
    }
    lines.extend(finding.origins.iter().map(|origin| match origin.pass {
        Some(pass) => format!("{}: introduced by {} (step {pass})", origin.what, log.header(pass).title()),
        None => format!("{}: its origin is {UNKNOWN_ORIGIN}", origin.what),
    }));
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
}
