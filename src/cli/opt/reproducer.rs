//! Reproducers: a module with the pipeline to run on it, in a resource.

use crate::cli::Failure;
use crate::cli::files::write_output;
use crate::ir::{Excerpt, Ident, Ir, Op, Resource};
use crate::rewrite::{OptionKind, Stage};
use crate::syntax::{Aliases, AttrPrinter, FilePrinter};
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Reproducers")]
pub struct ReproducerFlags {
    /// Run the pipeline that the file holds, before any other passes
    #[arg(long)]
    pub run_reproducer: bool,
    /// Write the input with the pipeline to this file
    #[arg(long, value_name = "FILE")]
    pub mlir_generate_reproducer: Option<PathBuf>,
    /// Write that file only if a pass fails
    #[arg(long, value_name = "FILE")]
    pub mlir_pass_pipeline_crash_reproducer: Option<PathBuf>,
    /// Put only the failed pass and its input in that file
    #[arg(long)]
    pub mlir_pass_pipeline_local_reproducer: bool,
}

/// The text of a reproducer.
pub struct Reproducer(String);

impl Reproducer {
    pub fn of(ir: &Ir, top: Op, stages: &[Stage], printer: &FilePrinter) -> Self {
        let mut quoted = AttrPrinter::new(Aliases::none());
        quoted.string(pipeline_text(ir.written_name(top), stages, false).as_bytes());
        let entry = |(key, value): (&str, &str)| Resource {
            section: Ident::new("external_resources"),
            group: Ident::new("mlir_reproducer"),
            key: Ident::new(key),
            value: Excerpt { range: 0..value.len(), source: value.to_owned().into() },
        };
        let entries = [("pipeline", quoted.out.as_str()), ("disable_threading", "false"), ("verify_each", "true")];
        let (mut printer, mut text) = (printer.clone(), String::new());
        printer.layout.reproducer = Some(entries.map(entry).into());
        printer.layout.local_scope = false;
        printer.print(ir, top, &mut |piece| text.push_str(piece));
        Self(text)
    }

    pub fn write(&self, path: &Path) -> Result<(), Failure> {
        write_output(Some(path), &self.0)
    }
}

/// The stages in MLIR's nested syntax, on an op named `top`. `in_full` gives each pass a line, and all of its options.
pub fn pipeline_text(top: &str, stages: &[Stage], in_full: bool) -> String {
    let (mut text, mut open) = (format!("{top}("), Vec::<&str>::new());
    let start_line = |text: &mut String, depth: usize| {
        if in_full {
            *text += &format!("\n{}", "  ".repeat(depth));
        }
    };
    for stage in stages {
        let mut path: Vec<&str> = stage.nesting.iter().map(String::as_str).collect();
        if path.first().is_some_and(|&first| first == top || first == "any") {
            path.remove(0);
        }
        let own = stage.pass.anchor;
        if !own.is_empty() && ![own, "any"].contains(path.last().unwrap_or(&top)) {
            path.push(own);
        }
        while !path.starts_with(&open) {
            start_line(&mut text, open.len());
            text.push(')');
            open.pop();
        }
        if !text.ends_with('(') {
            text.push(',');
        }
        for &name in &path[open.len()..] {
            open.push(name);
            start_line(&mut text, open.len());
            text += &format!("{name}(");
        }
        start_line(&mut text, open.len() + 1);
        text += &if in_full { with_all_options(stage) } else { stage.text.clone() };
    }
    for depth in (0..=open.len()).rev() {
        start_line(&mut text, depth);
        text.push(')');
    }
    text
}

fn with_all_options(stage: &Stage) -> String {
    let mut defs: Vec<_> = stage.pass.options.iter().collect();
    defs.sort_by_key(|def| def.name);
    let options = defs.iter().map(|def| match (def.kind, stage.options.text(def.name)) {
        (OptionKind::List | OptionKind::Unsupported, "") => String::new(),
        (OptionKind::List, _) => format!("{}={{{}}}", def.name, stage.options.list(def.name).join(",")),
        (_, value) => format!("{}={value}", def.name),
    });
    let flag = stage.pass.flag;
    if defs.is_empty() { flag.to_owned() } else { format!("{flag}{{{}}}", options.collect::<Vec<_>>().join(" ")) }
}
