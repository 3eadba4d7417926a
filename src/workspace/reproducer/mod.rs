//! A step or a slice as a test file that stands alone: its RUN line, its input, and FileCheck lines for the output.

mod checks;
mod extract;
mod from_log;

use super::Session;
use super::protocol::SliceView;
use super::scene::Entity;
use super::slice::sliced_ops;
use crate::analysis::verify;
use crate::input::{alias_definitions, alias_names};
use crate::ir::Ir;
use crate::rewrite::{Journal, Stage, run_stage};
use crate::syntax::{PrintOptions, print_to_string};
use rustc_hash::{FxHashMap, FxHashSet};

impl Session {
    /// It starts from the input of the pass in sight.
    pub(super) fn reproducer(&self) -> Result<String, String> {
        if let Some(run) = self.timeline.source.logged_pass() {
            return from_log::reproducer(run?, &self.timeline.scene, self.selection.slice);
        }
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
        let mut remark = String::new();
        if let Some(view) = self.selection.slice {
            let root = Entity::with_id_of(view.root, &ir);
            (ir, remark) = slice_of(ir, root, view)?;
        }
        let input = input_text(&ir);
        // The checks come from the text that is handed out, so that they hold for it.
        let mut ir = crate::dialects::read(input.clone())
            .map_err(|error| format!("The IR does not read back: {:.200}", error.message))?;
        let flag =
            stage.as_ref().map(|stage| format!(" --pass-pipeline={}", nested_pipeline(&ir, stage))).unwrap_or_default();
        let flag = match &stage {
            Some(stage) if stage.pass.flag == crate::pdll::PASS_FLAG => {
                remark += "// %s.pdll holds these patterns:\n";
                remark.extend(self.document.patterns.lines().map(|line| format!("//   {line}\n")));
                flag + " --patterns %s.pdll"
            }
            _ => flag,
        };
        let outcome = stage.map_or(Ok(()), |stage| run_stage(&mut ir, &mut Journal::default(), &stage));
        Ok(match outcome {
            Ok(()) => {
                let checks = checks::check_lines(&print_to_string(&ir, PrintOptions::default()));
                format!("// RUN: opscope opt %s{flag} | FileCheck %s\n{remark}\n{input}\n{checks}")
            }
            Err(error) => {
                let message = checks::literal(error.message.lines().next().unwrap_or_default());
                format!(
                    "// RUN: not opscope opt %s{flag} 2>&1 | FileCheck %s\n{remark}\n{input}\n// CHECK: error: {message}\n"
                )
            }
        })
    }
}

/// The module cut down to the slice, and a comment if more than that had to be kept.
fn slice_of(ir: Ir, root: Option<Entity>, view: SliceView) -> Result<(Ir, String), String> {
    let root = root.filter(|root| root.op(&ir).is_some_and(|op| !ir.is_erased(op)));
    let root = root.ok_or("The slice starts from something that this pass's input does not have yet.")?;
    let ops = root.op(&ir).into_iter().chain(sliced_ops(&ir, root, view)).collect::<Vec<_>>();
    extract::narrowed(ir, &ops)
}

/// The module with the user's names, and only those of its aliases that it still uses.
fn input_text(ir: &Ir) -> String {
    let text = print_to_string(ir, PrintOptions { keep_names: true, ..PrintOptions::default() });
    // The printer gives each alias one line.
    let values: FxHashMap<_, _> = alias_definitions(&text).map(|alias| (alias.name, alias.value)).collect();
    let defined = |line| alias_definitions(line).next().map(|alias| alias.name);
    let mut wanted: Vec<_> = text.lines().filter(|line| defined(line).is_none()).flat_map(alias_names).collect();
    let mut used = FxHashSet::default();
    while let Some(name) = wanted.pop() {
        if used.insert(name) {
            wanted.extend(values.get(name).into_iter().flat_map(|value| alias_names(value)));
        }
    }
    text.split_inclusive('\n').filter(|line| defined(line).is_none_or(|name| used.contains(name))).collect()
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
    shell_pipeline(&nesting, &stage.text)
}

/// The pass within its anchors, quoted: the line goes to a shell, and a link or a log may have chosen the options.
fn shell_pipeline(anchors: &[&str], pass: &str) -> String {
    let pipeline = anchors.iter().rev().fold(pass.to_owned(), |inner, op| format!("{op}({inner})"));
    format!("'{}'", pipeline.replace(['\n', '\r'], " ").replace('\'', r"'\''"))
}
