//! What `opt` does to one module between reading and printing it.

use super::dumps::Dumper;
use super::reproducer::{Reproducer, pipeline_text};
use super::{Arguments, File};
use crate::cli::{Failure, report};
use crate::dialects::{read, read_with_warnings};
use crate::input::reproducer_pipeline;
use crate::ir::{Diagnostic, Ir, Op};
use crate::passes::PASSES;
use crate::rewrite::{
    Journal, Stage, can_run_by_function, parse_pipeline, run_by_function, run_op_by_op, run_stage, unmatched_anchor,
};
use crate::syntax::{FilePrinter, PrintOptions, print_to_string};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub struct Transform<'a> {
    arguments: &'a Arguments,
    pub stages: Vec<Stage>,
    pub printer: FilePrinter,
    pub diagnostics: Vec<Diagnostic>,
}

/// `docs/architecture.md` compares them.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    PassByPass,
    OpByOp,
    ByFunction,
}

impl<'a> Transform<'a> {
    pub fn new(arguments: &'a Arguments, stages: &[Stage]) -> Self {
        Self { arguments, stages: stages.to_vec(), printer: arguments.printing.printer(), diagnostics: Vec::new() }
    }

    /// The module after the passes and the op to print, unless it or a pass failed. `source` is at `shift` in the file.
    pub fn run(&mut self, file: &File, source: Arc<String>, shift: u32) -> Result<Option<(Ir, Op)>, Failure> {
        let (mut ir, top) = match self.prepare(source) {
            Ok(module) => module,
            Err(error) => {
                self.diagnostics.push(*error);
                return Ok(None);
            }
        };
        if self.printer.options.locations {
            ir.locate_in_source(&file.name, &|at| file.lines().place(shift + at));
        }
        if self.arguments.dump_pass_pipeline {
            let pipeline = pipeline_text(ir.written_name(top), &self.stages, true);
            let is_outermost = |line: &&str| line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with([' ', ')']));
            let count = pipeline.lines().filter(is_outermost).count();
            report(format_args!("Pass Manager with {count} passes:\n{pipeline}\n"));
        }
        if let Some(path) = &self.arguments.reproducer.mlir_generate_reproducer {
            Reproducer::of(&ir, top, &self.stages, &self.printer).write(path)?;
        }
        Ok(self.run_passes(&mut ir, top)?.then_some((ir, top)))
    }

    /// mlir-opt does not give opscope's own warnings, so no test expects them.
    fn warns(&self) -> bool {
        self.arguments.checks.verify_diagnostics.is_none()
    }

    fn prepare(&mut self, source: Arc<String>) -> Result<(Ir, Op), Box<Diagnostic>> {
        let (read, warnings) = read_with_warnings(source.clone());
        if self.warns() {
            self.diagnostics.extend(warnings);
        }
        let ir = read?;
        if self.arguments.checks.verify_roundtrip {
            verify_roundtrip(&ir)?;
        }
        if self.arguments.reproducer.run_reproducer
            && let Some(pipeline) = reproducer_pipeline(&source)
        {
            let at = source.rfind("pipeline:").unwrap_or(0) as u32;
            let stored = parse_pipeline(&pipeline, &PASSES).map_err(|error| Diagnostic::error(at, error.message))?;
            self.stages.splice(0..0, stored);
            self.printer.layout.reproducer = Some(Vec::new());
        }
        let root = ir.root();
        if !self.arguments.no_implicit_module || ir.offset(root).is_some() {
            return Ok((ir, root));
        }
        let ops: Vec<Op> = ir.children(root).collect();
        let [only] = ops[..] else {
            let message = format!("source must contain a single top-level operation, found: {}", ops.len());
            return Err(Diagnostic::error(0, message).into());
        };
        Ok((ir, only))
    }

    /// False if a pass failed.
    fn run_passes(&mut self, ir: &mut Ir, top: Op) -> Result<bool, Failure> {
        let Arguments { dumps, reproducer, .. } = self.arguments;
        let (mut journal, trouble) = (Journal::default(), Rc::new(RefCell::new(None)));
        if dumps.asks_for_any() {
            journal.instrument = Some(Box::new(Dumper::new(dumps, self.printer.clone(), top, trouble.clone())));
        }
        let (crash_file, is_local) =
            (&reproducer.mlir_pass_pipeline_crash_reproducer, reproducer.mlir_pass_pipeline_local_reproducer);
        // Only dumps and reproducers show the order. Without them, the fastest is taken.
        let order = if dumps.asks_for_any() {
            Order::OpByOp
        } else if !is_local && can_run_by_function(ir, &self.stages) {
            Order::ByFunction
        } else {
            Order::PassByPass
        };
        let at_once = if is_local || order == Order::PassByPass { 1 } else { usize::MAX };
        let mut ready = None;
        for stages in self.stages.chunks(at_once) {
            if crash_file.is_some() && (is_local || ready.is_none()) {
                ready = Some(Reproducer::of(ir, top, if is_local { stages } else { &self.stages }, &self.printer));
            }
            // Earlier passes may yet make the ops that a later stage is nested under.
            if self.warns() {
                self.diagnostics.extend(unmatched_anchor(ir, &stages[0]));
            }
            let outcome = match order {
                Order::OpByOp => run_op_by_op(ir, &mut journal, stages),
                Order::ByFunction => run_by_function(ir, &mut journal, stages),
                Order::PassByPass => run_stage(ir, &mut journal, &stages[0]),
            };
            self.diagnostics.append(&mut journal.diagnostics);
            trouble.take().map_or(Ok(()), Err)?;
            let Err(error) = outcome else { continue };
            self.diagnostics.push(error.to_diagnostic(ir));
            if let (Some(path), Some(ready)) = (crash_file, ready) {
                ready.write(path)?;
                report(format_args!("note: reproducer generated at `{}`", path.display()));
            }
            return Ok(false);
        }
        Ok(true)
    }
}

fn verify_roundtrip(ir: &Ir) -> Result<(), Box<Diagnostic>> {
    let in_generic_form = PrintOptions { generic: true, ..PrintOptions::default() };
    let wanted = print_to_string(ir, in_generic_form);
    for (form, text) in [("custom", print_to_string(ir, PrintOptions::default())), ("generic", wanted.clone())] {
        let cause = match read(text) {
            Ok(again) if print_to_string(&again, in_generic_form) == wanted => continue,
            Ok(_) => "it reads back as other IR".to_owned(),
            Err(error) => error.message,
        };
        return Err(Diagnostic::error(0, format!("the round trip through the {form} form failed: {cause}")).into());
    }
    Ok(())
}
