//! `opscope query`: finds ops, values, uses and regions.

use super::files::{input_name, read_input, write_json, write_output};
use super::{Failure, report};
use crate::dialects::read_tolerantly;
use crate::input::{self, Lines, shortened};
use crate::query::{Item, parse};
use crate::syntax::Names;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;

/// Find ops by name, attribute, type or uses, and chain MLIR's own queries
#[derive(clap::Args)]
#[command(after_help = "Examples:
  opscope query model.mlir 'op(\"tf.Conv2D\").getUsers().getParentRegion()'
  opscope query model.mlir 'op().hasAttr(\"device\", \"*TPU*\").hasUses(> 1)'")]
pub struct Arguments {
    file: PathBuf,
    query: String,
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
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let query = parse(&arguments.query).map_err(Failure::usage)?;
    let (file, text) = (input_name(&arguments.file), Arc::new(read_input(&arguments.file)?));
    let ((ir, diagnostics), lines) = (read_tolerantly(text.clone()), Lines::new(&text));
    diagnostics.iter().for_each(|diagnostic| report(input::render(&file, &text, &lines, diagnostic)));
    let names = Names::kept(&ir);
    let answer = |item: Item| {
        let op = item.op(&ir).unwrap_or(ir.root());
        let (name, offset, index) = match item {
            Item::Op(_) => (ir.written_name(op).to_owned(), ir.offset(op), None),
            Item::Value(value) => (names.text(&ir, value), ir.name_offset(value).or(ir.offset(op)), None),
            Item::Use(operand) => (ir.written_name(op).to_owned(), ir.offset(op), Some(ir.operand_number(operand))),
            Item::Region(region) => (ir.written_name(op).to_owned(), ir.offset(op), Some(ir.region_index(region))),
        };
        Answer { kind: query.kind.noun(), name, at: offset.map(|at| lines.place(at)), index }
    };
    let results: Vec<Answer> = query.run(&ir, &names).into_iter().map(answer).collect();
    if arguments.json {
        return write_json(&Answers { results });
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
