//! Tests of the reader and the printer, which need the dialects to run.

mod broken_files;
mod files;
mod fuzz;
mod limits;
mod misfits;
mod rejected;
mod rejected_ops;
mod tables;

use crate::input::Lines;
use crate::ir::{Diagnostic, Ir, Op, Value, ValueDef};

/// `line:column: message`.
fn describe(text: &str, diagnostic: &Diagnostic) -> String {
    let (line, column) = Lines::new(text).place(diagnostic.at);
    format!("{line}:{column}: {}", diagnostic.message)
}

/// One line for each op: its name, where each operand is defined, and its regions' argument counts.
fn outline(ir: &Ir) -> String {
    let lines = Lines::new(ir.source());
    let definition = |value: Value| match (ir.value_def(value), ir.name_offset(value)) {
        (ValueDef::Undefined, _) | (_, None) => " ?".to_owned(),
        (_, Some(at)) => format!(" {}:{}", lines.place(at).0, lines.place(at).1),
    };
    let line = |op: Op| {
        let counts =
            ir.regions(op).iter().map(|&region| ir.entry_block(region).map_or(0, |entry| ir.arguments(entry).len()));
        let regions: String = counts.map(|count| format!(" {{{count}}}")).collect();
        let mark = if ir.inferred_syntax(op).is_some() { "~" } else { "" };
        format!(
            "{}{mark}{}{}{regions}\n",
            "  ".repeat(ir.ancestors(op).count()),
            ir.written_name(op),
            ir.operands(op).map(definition).collect::<String>()
        )
    };
    ir.walk(ir.root()).map(line).collect()
}

/// Debug builds have large frames, and test threads small stacks.
fn with_deep_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(64 << 20).spawn(test).unwrap();
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}
