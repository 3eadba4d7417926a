//! `opscope inspect`: lists a file's ops with what each uses, whatever their dialect.

use super::Failure;
use super::files::{write_json, write_output};
use super::modules::{self, Module};
use crate::ir::{Op, Severity, Value, ValueDef};
use serde::Serialize;
use std::fmt::Write;
use std::path::PathBuf;

/// List the ops of a file with their parents and operands' definitions, even if it is broken
#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    /// Of a pass log, read the module at step N instead of the last
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

type Place = (u32, u32);

#[derive(Serialize)]
struct Report<'a> {
    ops: Vec<ListedOp>,
    diagnostics: Vec<ListedDiagnostic<'a>>,
}

#[derive(Serialize)]
struct ListedOp {
    name: &'static str,
    at: Option<Place>,
    parent: Option<Place>,
    uses: Vec<Definition>,
    /// Whether its structure was inferred from unknown syntax.
    inferred: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Definition {
    Result(&'static str, u32, u32, u32),
    Argument(&'static str, u32, u32),
}

#[derive(Serialize)]
struct ListedDiagnostic<'a> {
    severity: Severity,
    at: Place,
    message: &'a str,
}

/// `None` for a value that the text does not define.
fn definition(module: &Module, value: Value) -> Option<Definition> {
    let ir = &module.ir;
    match ir.value_def(value) {
        ValueDef::Result(op, index) => ir
            .offset(op)
            .map(|at| module.place(at))
            .map(|(line, column)| Definition::Result("result", line, column, index)),
        ValueDef::Argument(..) => ir
            .name_offset(value)
            .map(|at| module.place(at))
            .map(|(line, column)| Definition::Argument("argument", line, column)),
        ValueDef::Label(_) | ValueDef::Undefined => None,
    }
}

fn list_op(module: &Module, op: Op) -> ListedOp {
    let ir = &module.ir;
    ListedOp {
        name: ir.written_name(op),
        at: ir.offset(op).map(|at| module.place(at)),
        parent: ir.ancestors(op).find_map(|outer| ir.offset(outer)).map(|at| module.place(at)),
        uses: ir.operands(op).filter_map(|value| definition(module, value)).collect(),
        inferred: ir.inferred_syntax(op).is_some(),
    }
}

fn describe(out: &mut String, op: &ListedOp, depth: usize) -> std::fmt::Result {
    let place = op.at.map_or("-".to_owned(), |(line, column)| format!("{line}:{column}"));
    write!(
        out,
        "{place:<10}{:indent$}{}{}",
        "",
        op.name,
        if op.inferred { " (inferred)" } else { "" },
        indent = 2 * depth
    )?;
    for (index, used) in op.uses.iter().enumerate() {
        out.push_str(if index == 0 { " uses " } else { ", " });
        match used {
            Definition::Result(_, line, column, result) => write!(out, "result {result} of {line}:{column}")?,
            Definition::Argument(_, line, column) => write!(out, "argument {line}:{column}")?,
        }
    }
    writeln!(out)
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let modules = modules::read_path(&arguments.file, arguments.step)?;
    let ops = modules.iter().flat_map(|module| module.ir.walk(module.ir.root()).map(move |op| (module, op)));
    let diagnostics = modules.iter().flat_map(|module| module.diagnostics.iter().map(move |found| (module, found)));
    if arguments.json {
        let diagnostics = diagnostics.map(|(module, found)| ListedDiagnostic {
            severity: found.severity,
            at: module.place(found.at),
            message: &found.message,
        });
        return write_json(&Report {
            ops: ops.map(|(module, op)| list_op(module, op)).collect(),
            diagnostics: diagnostics.collect(),
        });
    }
    let mut text = String::new();
    for (module, op) in ops {
        describe(&mut text, &list_op(module, op), module.ir.ancestors(op).count()).map_err(Failure::input)?;
    }
    diagnostics.for_each(|(module, found)| module.report(found));
    write_output(None, text)
}
