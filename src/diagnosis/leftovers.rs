//! Ops and casts that a lowering to the LLVM dialect left behind, though every pass succeeded.

use super::{Finding, Kind, origin};
use crate::dialects::read_tolerantly;
use crate::dumps::{Log, When};
use crate::ir::{Ir, Op};

const CAST: &str = "builtin.unrealized_conversion_cast";
/// Those that MLIR translates to LLVM IR.
const FINAL_DIALECTS: [&str; 14] = [
    "llvm",
    "nvvm",
    "rocdl",
    "xevm",
    "omp",
    "acc",
    "ptr",
    "vcix",
    "amx",
    "x86",
    "x86vector",
    "arm_neon",
    "arm_sme",
    "arm_sve",
];
const FINAL_OPS: [&str; 4] = ["builtin.module", "gpu.module", "gpu.binary", "gpu.launch_func"];
const MAX_NAMES: usize = 20;

/// Whether the error is that of a translation to LLVM IR which met another dialect.
pub fn is_refusal(error: &str) -> bool {
    ["not found for custom op", "LLVMTranslationDialectInterface", "LLVM Translation failed", "unregistered dialect"]
        .iter()
        .any(|sign| error.contains(sign))
}

fn is_left(ir: &Ir, op: Op) -> bool {
    ir.offset(op).is_some() && !FINAL_DIALECTS.contains(&ir.dialect(op)) && !FINAL_OPS.contains(&ir.written_name(op))
}

fn module_around(ir: &Ir, op: Op) -> Option<Op> {
    ir.ancestors(op).find(|&outer| ir.written_name(outer).ends_with(".module"))
}

pub fn find(log: &Log, is_refused: bool, is_thorough: bool) -> Option<Finding> {
    let step = (0..log.steps()).rfind(|&step| log.has_ir(step))?;
    let (header, dump) = (log.header(step), log.dump(step));
    // The last pass of a "before" log may well have finished the job.
    let is_the_end = header.when == When::After && !log.is_cut_off(step) && !log.is_llvm(log.steps() - 1);
    if !is_the_end || !(is_refused || dump.contains("llvm.") && (is_thorough || origin::holds(dump, CAST))) {
        return None;
    }
    let has_run = |words: &[&str]| {
        log.compilation(step).steps.any(|step| words.iter().any(|word| log.header(step).title().contains(word)))
    };
    if !is_refused && !has_run(&["llvm", "LLVM", "nvvm", "rocdl"]) {
        return None;
    }
    let ir = &read_tolerantly(log.module_at(step)).0;
    let mut left = Vec::from_iter(ir.walk(ir.root()).filter(|&op| is_left(ir, op)));
    // Each module is judged alone: host code may stay as it is beside a lowered kernel.
    let has_reconciled = has_run(&["reconcile-unrealized-casts"]);
    let is_stranded = |&op: &Op| {
        is_refused
            || (has_reconciled && ir.written_name(op) == CAST)
            || ir.ancestors(op).any(|outer| ir.written_name(outer) == "llvm.func")
    };
    let modules: rustc_hash::FxHashSet<_> =
        left.iter().copied().filter(is_stranded).map(|op| module_around(ir, op)).collect();
    left.retain(|&op| modules.contains(&module_around(ir, op)));
    let (casts, ops): (Vec<Op>, Vec<Op>) = left.iter().partition(|&&op| ir.written_name(op) == CAST);

    let mut finding = Finding::new(Kind::NotConverted, step, String::new());
    for &op in &ops {
        if finding.names.len() < MAX_NAMES && finding.names.iter().all(|name| name != ir.written_name(op)) {
            finding.names.push(ir.written_name(op).into());
            finding.origins.push(origin::of(log, step, ir, ir.written_name(op), Some(op)));
        }
    }
    let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let what = match (ops.len(), casts.len()) {
        (0, 0) => return None,
        (0, count) if has_reconciled => counted(count, "cast"),
        (0, count) => format!("{}, and reconcile-unrealized-casts never ran", counted(count, "cast")),
        (ops, casts) => format!("{} ({}) and {}", counted(ops, "op"), finding.names.join(", "), counted(casts, "cast")),
    };
    finding.message = format!("Every pass succeeded, but the lowering to LLVM left {what}.");
    finding.ops = ops.iter().map(|&op| ("Left", op)).chain(casts.iter().map(|&op| ("Cast", op))).collect();
    Some(finding)
}
