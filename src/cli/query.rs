//! `opscope query`: finds ops, values, uses and regions.

use super::Failure;
use super::files::{write_json, write_output};
use super::modules::{self, Module};
use crate::input::shortened;
use crate::query::{Found, Item, Query, parse};
use crate::syntax::Names;
use serde::Serialize;
use std::path::PathBuf;

/// Find ops by name, attribute, type or uses, and chain MLIR's own queries
#[derive(clap::Args)]
#[command(after_help = "Examples:
  opscope query model.mlir 'op(\"tf.Conv2D\").getUsers().getParentRegion()'
  opscope query model.mlir 'op().hasAttr(\"device\", \"*TPU*\").hasUses(> 1)'")]
pub struct Arguments {
    file: PathBuf,
    query: String,
    /// Of a pass log, read the module at step N instead of the last
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    kind: &'static str,
    /// A value's name, or else the name of the op that is, owns or holds the answer.
    name: String,
    at: Option<(u32, u32)>,
    /// The number of the operand or of the region.
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
}

#[derive(Serialize)]
struct Answers {
    results: Vec<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caveat: Option<String>,
}

fn answers(query: &Query, module: &Module) -> Answers {
    let (ir, names) = (&module.ir, Names::kept(&module.ir));
    let answer = |item: Item| {
        let op = item.op(ir).unwrap_or(ir.root());
        let (name, offset, index) = match item {
            Item::Op(_) => (ir.written_name(op).to_owned(), ir.offset(op), None),
            Item::Value(value) => (names.text(ir, value), ir.name_offset(value).or(ir.offset(op)), None),
            Item::Use(operand) => (ir.written_name(op).to_owned(), ir.offset(op), Some(ir.operand_number(operand))),
            Item::Region(region) => (ir.written_name(op).to_owned(), ir.offset(op), Some(ir.region_index(region))),
        };
        Answer { kind: query.kind.noun(), name, at: offset.map(|at| module.place(at)), index }
    };
    let Found { items, caveat } = query.run(ir, &names);
    Answers { results: items.into_iter().map(answer).collect(), caveat }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let query = parse(&arguments.query).map_err(Failure::usage)?;
    let modules = modules::read_path(&arguments.file, arguments.step)?;
    let (mut results, mut caveat) = (Vec::new(), None);
    for module in &modules {
        module.diagnostics.iter().for_each(|diagnostic| module.report(diagnostic));
        let found = answers(&query, module);
        results.extend(found.results);
        caveat = caveat.or(found.caveat);
    }
    if let Some(caveat) = &caveat {
        super::report(format_args!("note: {caveat}. Give the dialect with --dialect, or use the generic form."));
    }
    let file = modules[0].file_name();
    if arguments.json {
        return write_json(&Answers { results, caveat });
    }
    let listing = results.iter().map(|Answer { kind, name, at, index }| {
        let place = at.map_or_else(String::new, |(line, column)| format!(":{line}:{column}"));
        let part = index.map_or_else(String::new, |index| {
            format!("{} #{index} of ", if *kind == "use" { "operand" } else { kind })
        });
        format!("{file}{place}: {part}{}\n", shortened(name, 200))
    });
    write_output(None, listing.collect::<String>())
}
