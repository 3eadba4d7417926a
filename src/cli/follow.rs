//! `opscope follow`: which ops of one step of a log each op of a later step came from.

use super::{Failure, files, report};
use crate::dumps::Log;
use crate::input::Lines;
use crate::ir::{Ir, Op};
use crate::lineage::{Ancestry, Basis, follow};
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Follow the ops of a pass log through its lowering, by locations or else by structure
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  opscope follow passes.log                     what each op of the first step became in the last
  opscope follow passes.log --from 3 --to 4     the same for one pass
  opscope follow passes.log --json              the origins of each op of the last step

Places are in the text that `opscope steps LOG --show N` prints.
A log made with --mlir-print-debuginfo gives surer answers.")]
pub struct Arguments {
    /// A log, or the folder that --mlir-print-ir-tree-dir wrote, or a tar archive of that
    log: PathBuf,
    /// The earlier step, counted from 0 [default: the first of the compilation]
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// The later step [default: the last of the compilation]
    #[arg(long, value_name = "M")]
    to: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

type Place = (u32, u32);

#[derive(Serialize)]
struct Report {
    from: usize,
    to: usize,
    ops: Vec<FollowedOp>,
}

#[derive(Serialize)]
struct FollowedOp {
    name: &'static str,
    at: Option<Place>,
    origins: Vec<Place>,
    /// The ops that were fused into it, or dropped as its duplicates.
    absorbed: Vec<Place>,
    /// Null without origins.
    basis: Option<Basis>,
}

fn placer(ir: &Ir) -> impl Fn(Op) -> Option<Place> {
    let lines = Lines::new(ir.source());
    move |op| ir.offset(op).map(|at| lines.place(at))
}

fn choose_steps(log: &Log, arguments: &Arguments) -> Result<(usize, usize), String> {
    let last = log.steps() - 1;
    if let Some(step) = arguments.from.into_iter().chain(arguments.to).find(|&step| step > last) {
        return Err(format!("no step {step}; its steps are 0 to {last}"));
    }
    let steps = log.compilation(arguments.to.or(arguments.from).unwrap_or(last)).steps;
    let (from, to) = (arguments.from.unwrap_or(steps.start), arguments.to.unwrap_or(steps.end - 1));
    if from > to {
        return Err(format!("step {from} comes after step {to}; --from takes the earlier one"));
    } else if from < steps.start {
        return Err(format!("steps {from} and {to} are of two compilations; the later starts at step {}", steps.start));
    }
    if steps.len() <= last && arguments.from.is_none() {
        report(format_args!("note: the log holds several compilations; following steps {from} to {to}"));
    }
    if !log.knows_whole_module(from) {
        report(format_args!("note: by step {from} the log shows only a part of the module; the rest has no origins"));
    }
    Ok((from, to))
}

fn list_ops(Ancestry { first, last, of }: &Ancestry) -> Vec<FollowedOp> {
    let (old_place, new_place) = (placer(first), placer(last));
    let places = |ops: &[Op]| Vec::from_iter(ops.iter().filter_map(|&op| old_place(op)).collect::<BTreeSet<_>>());
    let list = |op| {
        let (origins, absorbed) = (places(&of[op].origins), places(&of[op].absorbed));
        let basis = (!origins.is_empty()).then_some(of[op].basis);
        FollowedOp { name: last.written_name(op), at: new_place(op), origins, absorbed, basis }
    };
    last.walk(last.root()).map(list).collect()
}

/// Such as "2 scf.for, memref.store (lines 7-9, 12)".
fn summarize(ops: &[&FollowedOp]) -> String {
    let mut counts = IndexMap::<&str, usize>::new();
    ops.iter().for_each(|op| *counts.entry(op.name).or_default() += 1);
    let names =
        counts.iter().map(|(name, &count)| if count > 1 { format!("{count} {name}") } else { name.to_string() });
    let lines: Vec<u32> = ops.iter().filter_map(|op| Some(op.at?.0)).collect();
    let runs = lines.chunk_by(|a, b| b - a <= 1).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    format!("{} ({noun} {})", Vec::from_iter(names).join(", "), Vec::from_iter(runs).join(", "))
}

fn listing(first: &Ir, Report { from, to, ops }: &Report) -> String {
    let mut heirs = rustc_hash::FxHashMap::<Place, [Vec<&FollowedOp>; 2]>::default();
    for op in ops {
        op.origins.iter().for_each(|&origin| heirs.entry(origin).or_default()[0].push(op));
        op.absorbed.iter().for_each(|&origin| heirs.entry(origin).or_default()[1].push(op));
    }
    let (mut text, place) = (format!("What the ops of step {from} are at step {to}:\n"), placer(first));
    for (op, (line, column)) in first.walk(first.root()).filter_map(|op| Some((op, place(op)?))) {
        text += &format!("{:<9} {}\n", format!("{line}:{column}"), first.written_name(op));
        let [became, merged] = heirs.remove(&(line, column)).unwrap_or_default();
        for basis in [Basis::Locations, Basis::Structure] {
            let ops: Vec<_> = became.iter().copied().filter(|op| op.basis == Some(basis)).collect();
            if !ops.is_empty() {
                text += &format!("{:12}by {}: {}\n", "", basis.word(), summarize(&ops));
            }
        }
        if !merged.is_empty() {
            text += &format!("{:12}merged, by structure, into: {}\n", "", summarize(&merged));
        } else if became.is_empty() {
            text += &format!("{:12}nothing is traced to it\n", "");
        }
    }
    let orphans: Vec<_> = ops.iter().filter(|op| op.at.is_some() && op.origins.is_empty()).collect();
    if !orphans.is_empty() {
        text += &format!("Of unknown origin: {}\n", summarize(&orphans));
    }
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let log = Log::index(files::read_input_or_folder(&arguments.log)?.into()).ok_or_else(|| {
        files::bad_input(&arguments.log, "it has no IR dump headers; make a log with --mlir-print-ir-after-all")
    })?;
    let (from, to) = choose_steps(&log, &arguments).map_err(|cause| files::bad_input(&arguments.log, cause))?;
    let ancestry = follow(&log, from, to);
    let found = Report { from, to, ops: list_ops(&ancestry) };
    if arguments.json { files::write_json(&found) } else { files::write_output(None, listing(&ancestry.first, &found)) }
}
