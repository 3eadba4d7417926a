//! A reproducer of a pass that another compiler ran. Its checks are what the log shows, and opscope runs nothing.

use super::{checks, extract, input_text, shell_pipeline, slice_of};
use crate::dialects::read_tolerantly;
use crate::diff::compare;
use crate::ir::{Ir, Op};
use crate::workspace::logs::LoggedPass;
use crate::workspace::protocol::SliceView;
use crate::workspace::scene::{Entity, Scene};

fn find_subject(ir: &Ir, (name, symbol): &(String, Option<String>)) -> Result<Op, String> {
    let is_named = |op: Op| ir.written_name(op).trim_start_matches("builtin.") == name;
    let found = ir.walk(ir.root()).skip(1).find(|&op| is_named(op) && ir.symbol_name(op) == symbol.as_deref());
    found.ok_or_else(|| format!("The {name:.200} that the pass ran on cannot be read."))
}

pub fn reproducer(run: LoggedPass, scene: &Scene, slice: Option<SliceView>) -> Result<String, String> {
    let (ir, diagnostics) = read_tolerantly(run.input);
    if let Some(error) = diagnostics.iter().find(|found| found.severity == crate::ir::Severity::Error) {
        return Err(format!("A reproducer must verify, and the pass's input does not: {:.200}", error.message));
    }
    let subject = run.subject.as_ref().map_or(Ok(ir.root()), |subject| find_subject(&ir, subject))?;
    let mut anchors: Vec<_> =
        std::iter::once(subject).chain(ir.ancestors(subject)).map(|op| ir.written_name(op)).collect();
    anchors.reverse();
    let (tool, mut note) = (run.tool, format!("// {} is a guess: use the tool that made the log.\n", run.tool));
    if !run.pass.contains('{') {
        note += "// The log names no options of the pass; add any that it had.\n";
    }
    if let Some(view) = slice {
        let (lens, root) = scene.locate(view.root).ok_or("The slice starts from something that this step lacks.")?;
        let root: Option<Entity> = root.counterpart(&lens, &ir, &compare(&lens, &ir));
        let (ir, remark) = slice_of(ir, root, view)?;
        // What is cut out becomes a `func.func`.
        if remark.is_empty() && anchors.len() > 1 {
            anchors = vec![anchors[0], "func.func"];
        }
        let (pipeline, input) = (shell_pipeline(&anchors, &run.pass), input_text(&ir));
        let advice =
            "// The log does not show what the pass does to this slice alone, so the checks are yours to add.\n";
        return Ok(format!("// RUN: {tool} %s --pass-pipeline={pipeline}\n{note}{remark}{advice}\n{input}"));
    }
    let input = input_text(&extract::only_around(&ir, subject).unwrap_or(ir));
    let command = format!("{tool} %s --pass-pipeline={}", shell_pipeline(&anchors, &run.pass));
    Ok(match run.outcome {
        Ok(output) => {
            let form = if output.trim_start().starts_with('"') { " --mlir-print-op-generic" } else { "" };
            // The short name matches a module however it is printed.
            let checks = checks::check_lines(&output.replace("builtin.module ", "module "));
            format!("// RUN: {command} --mlir-print-local-scope{form} | FileCheck %s\n{note}\n{input}\n{checks}")
        }
        Err(error) => {
            format!(
                "// RUN: not {command} 2>&1 | FileCheck %s\n{note}\n{input}\n// CHECK: error: {}\n",
                checks::literal(&error)
            )
        }
    })
}
