//! A step or a slice as a test file that stands alone: its RUN line, its input, and FileCheck lines for the output.

mod checks;
mod extract;

use super::Session;
use super::scene::Entity;
use super::slice::sliced_ops;
use crate::analysis::verify;
use crate::ir::Ir;
use crate::rewrite::{Journal, Stage, run_stage};
use crate::syntax::{PrintOptions, print_to_string};

impl Session {
    /// It starts from the input of the pass in sight. A log has no pass to run, so its step is only read and printed.
    pub(super) fn reproducer(&self) -> Result<String, String> {
        let (mut ir, stage) = self.timeline.source.pass_input(&self.timeline.scene, self.timeline.position());
        if let Some(error) = self
            .timeline
            .scene
            .after
            .diagnostics
            .first()
            .map(|first| first.message.clone())
            .or(verify(&ir).err().map(|error| error.message))
        {
            return Err(format!("A reproducer must verify, and this IR does not: {error:.200}"));
        }
        if let Some(view) = self.selection.slice {
            let root =
                Entity::with_id_of(view.root, &ir).filter(|root| root.op(&ir).is_some_and(|op| !ir.is_erased(op)));
            let root = root.ok_or("The slice starts from something that this pass's input does not have yet.")?;
            let ops = root.op(&ir).into_iter().chain(sliced_ops(&ir, root, view)).collect::<Vec<_>>();
            ir = extract::narrowed(ir, &ops);
        }
        let input = print_to_string(&ir, PrintOptions { keep_names: true, ..PrintOptions::default() });
        // The checks come from the text that is handed out, so that they hold for it.
        let mut ir = crate::dialects::read(input.clone())
            .map_err(|error| format!("The IR does not read back: {:.200}", error.message))?;
        let flag = stage
            .as_ref()
            .map(|stage| format!(" --pass-pipeline='{}'", nested_pipeline(&ir, stage)))
            .unwrap_or_default();
        let outcome = stage.map_or(Ok(()), |stage| run_stage(&mut ir, &mut Journal::default(), &stage));
        Ok(match outcome {
            Ok(()) => {
                let checks = checks::check_lines(&print_to_string(&ir, PrintOptions::default()));
                format!("// RUN: opscope opt %s{flag} | FileCheck %s\n\n{input}\n{checks}")
            }
            Err(error) => {
                let message = checks::literal(error.message.lines().next().unwrap_or_default());
                format!("// RUN: not opscope opt %s{flag} 2>&1 | FileCheck %s\n\n{input}\n// CHECK: error: {message}\n")
            }
        })
    }
}

/// In MLIR's own syntax, so that mlir-opt and tf-opt take it too.
fn nested_pipeline(ir: &Ir, stage: &Stage) -> String {
    let root = ir.written_name(ir.root());
    let mut nesting: Vec<&str> = stage.nesting.iter().map(String::as_str).collect();
    if nesting.first() != Some(&root) {
        nesting.insert(0, root);
    }
    if !stage.pass.anchor.is_empty() && nesting.last() != Some(&stage.pass.anchor) {
        nesting.push(stage.pass.anchor);
    }
    let pipeline = nesting.iter().rev().fold(stage.text.clone(), |inner, op| format!("{op}({inner})"));
    // The line goes to a shell, and a link may have chosen the options.
    pipeline.replace(['\n', '\r'], " ").replace('\'', r"'\''")
}
