//! `opscope cost`: FLOPs, bytes and peak memory.

use super::Failure;
use super::files::{write_json, write_output};
use super::modules::{self, Module};
use crate::cost::{Amount, Estimate, Grouping, Held, Work};
use crate::input::shortened;
use crate::ir::{Op, Severity};
use crate::syntax::Names;
use crate::workspace::protocol::counted;
use serde::Serialize;
use std::fmt::Write;
use std::path::PathBuf;

/// Estimate a model's FLOPs, the bytes that it moves and its peak memory
#[derive(clap::Args)]
#[command(after_help = "Examples:
  opscope cost model.mlir --by scope
  opscope cost model.mlir --json")]
pub struct Arguments {
    file: PathBuf,
    /// What to sum by
    #[arg(long, value_enum, default_value = "name")]
    by: By,
    /// How many rows each list has at most
    #[arg(long, value_name = "N", default_value = "10")]
    top: usize,
    /// Of a pass log, read the module at step N instead of the last
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Name,
    Function,
    Scope,
    Line,
    Op,
}

impl By {
    fn grouping(self) -> Grouping {
        match self {
            Self::Name => Grouping::Name,
            Self::Function => Grouping::Function,
            Self::Scope => Grouping::Scope,
            Self::Line => Grouping::Line,
            Self::Op => Grouping::Op,
        }
    }
}

type Place = Option<(u32, u32)>;

#[derive(Serialize)]
struct Row {
    name: String,
    at: Place,
    flops: Option<u64>,
    bytes: Option<u64>,
    runs: Option<u64>,
}

#[derive(Serialize)]
struct Tensor {
    name: String,
    at: Place,
    #[serde(rename = "type")]
    ty: String,
    bytes: Option<u64>,
}

#[derive(Serialize)]
struct Report {
    flops: Option<u64>,
    bytes: Option<u64>,
    peak_bytes: Option<u64>,
    peak_at: Place,
    ops: Vec<Row>,
    groups: Vec<Row>,
    live_at_peak: Vec<Tensor>,
    largest: Vec<Tensor>,
}

struct Priced<'a> {
    module: &'a Module,
    estimate: Estimate,
    names: Names,
}

impl Priced<'_> {
    fn place(&self, op: Op) -> Place {
        self.module.ir.offset(op).map(|at| self.module.place(at))
    }

    fn place_text(&self, at: Place) -> String {
        at.map_or_else(String::new, |(line, column)| format!("{}:{line}:{column}", self.module.file_name()))
    }

    fn tensor(&self, held: &Held) -> Tensor {
        let ir = &self.module.ir;
        let at =
            ir.name_offset(held.value).or_else(|| ir.offset(ir.value_op(held.value)?)).map(|at| self.module.place(at));
        Tensor {
            name: self.names.text(ir, held.value),
            at,
            ty: ir.ty(held.value).to_string(),
            bytes: held.bytes.exact(),
        }
    }

    fn report(&self, arguments: &Arguments) -> Report {
        let (ir, estimate) = (&self.module.ir, &self.estimate);
        let row = |name: &str, op, work: Work, runs: Amount| Row {
            name: name.into(),
            at: self.place(op),
            flops: work.flops.exact(),
            bytes: work.bytes.exact(),
            runs: runs.exact(),
        };
        let (total, peak, sums) = (estimate.total(), estimate.peak(ir), estimate.sums(ir, arguments.by.grouping()));
        Report {
            flops: total.flops.exact(),
            bytes: total.bytes.exact(),
            peak_bytes: peak.bytes.exact(),
            peak_at: peak.op.and_then(|op| self.place(op)),
            ops: estimate.listed(ir).map(|it| row(ir.written_name(it.op), it.op, it.own, it.runs)).collect(),
            groups: sums.iter().map(|sum| row(&sum.label, sum.op, sum.work, sum.runs)).collect(),
            live_at_peak: peak.live.iter().chain(&peak.arguments).map(|held| self.tensor(held)).collect(),
            largest: estimate.largest(ir, arguments.top).iter().map(|held| self.tensor(held)).collect(),
        }
    }

    fn write_tensors(&self, out: &mut String, title: &str, values: &[Held], top: usize) -> std::fmt::Result {
        if !values.is_empty() {
            writeln!(out, "\n{title}")?;
        }
        for held in values.iter().take(top) {
            let Tensor { name, at, ty, .. } = self.tensor(held);
            writeln!(out, "{:>11}  {name} : {}  {}", held.bytes.worded("B"), shortened(&ty, 80), self.place_text(at))?;
        }
        write_rest(out, values.len(), top)
    }

    fn write(&self, out: &mut String, arguments: &Arguments) -> std::fmt::Result {
        let (ir, estimate, top) = (&self.module.ir, &self.estimate, arguments.top);
        let (total, peak, sums) = (estimate.total(), estimate.peak(ir), estimate.sums(ir, arguments.by.grouping()));
        let mention = |op| format!("{} at {}", ir.written_name(op), self.place_text(self.place(op)));
        writeln!(out, "FLOPs        {}\nBytes moved  {}", total.flops.worded(""), total.bytes.worded("B"))?;
        let during = peak.op.map_or_else(String::new, |op| format!(", during {}", mention(op)));
        writeln!(out, "Peak memory  {}{during}", peak.bytes.worded("B"))?;
        for (cause, first, count) in estimate.gaps(ir) {
            writeln!(out, "Not counted: {} with {cause}, such as {}", counted(count, "op"), mention(first))?;
        }
        if !sums.is_empty() {
            writeln!(out, "\n{:>11}{:>11}{:>9}", "FLOPs", "Bytes", "Runs")?;
        }
        for sum in sums.iter().take(top) {
            let label = if matches!(arguments.by, By::Op) { mention(sum.op) } else { shortened(&sum.label, 200) };
            let Work { flops, bytes } = sum.work;
            writeln!(out, "{:>11}{:>11}{:>9}  {label}", flops.worded(""), bytes.worded("B"), sum.runs.worded(""))?;
        }
        write_rest(out, sums.len(), top)?;
        let title = format!("Live at the peak, besides {} of arguments", peak.argument_bytes().worded("B"));
        self.write_tensors(out, &title, &peak.live, top)?;
        self.write_tensors(out, "Largest tensors", &estimate.largest(ir, top), top)
    }
}

fn write_rest(out: &mut String, count: usize, shown: usize) -> std::fmt::Result {
    if count > shown { writeln!(out, "{:>11}  and {} more", "", count - shown) } else { Ok(()) }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let modules = modules::read_path(&arguments.file, arguments.step)?;
    let [module] = &modules[..] else {
        return Err(super::files::bad_input(&arguments.file, "it holds several modules, and cost takes one"));
    };
    module.diagnostics.iter().for_each(|diagnostic| module.report(diagnostic));
    if module.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(super::files::bad_input(&arguments.file, "it has errors, so its cost is unknown"));
    }
    let priced = Priced { module, estimate: Estimate::of(&module.ir), names: Names::kept(&module.ir) };
    if arguments.json {
        return write_json(&priced.report(&arguments));
    }
    let mut text = String::new();
    priced.write(&mut text, &arguments).map_err(Failure::input)?;
    write_output(None, text)
}
