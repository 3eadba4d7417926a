//! `opscope opt`: stands in for mlir-opt and tf-opt.

use super::caveats::Caveats;
use super::expected_diagnostics::unmet_expectations;
use super::files::{input_name, read_input};
use super::output::Output;
use super::{Failure, report};
use crate::dialects::read_with_warnings;
use crate::input::{self, Lines};
use crate::ir::{Diagnostic, Ir, Severity};
use crate::passes::PASSES;
use crate::rewrite::{Journal, Stage, parse_pipeline, run_stage};
use crate::syntax::{PrintOptions, print, print_to_string};
use clap::{Args, Command};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

/// Verify, run passes and print, as mlir-opt and tf-opt do
///
/// Any pass can also be given as a flag: --cse, --canonicalize='top-down=false'. `opscope passes` lists them.
#[derive(Args)]
pub struct Arguments {
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Such as 'builtin.module(func.func(cse))' or 'cse,canonicalize'
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Vec<String>,
    /// Write here instead of to standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Treat each part between `// -----` lines as a file of its own
    #[arg(long)]
    split_input_file: bool,
    /// Print ops in generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print the module to standard error after each pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Check diagnostics against the input's expected-error comments
    #[arg(long)]
    verify_diagnostics: bool,
    /// Keep the names of values, blocks and aliases
    #[arg(long)]
    keep_names: bool,
    /// Accepted and ignored: unknown dialects are always allowed
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Accepted and ignored: there is one thread
    #[arg(long)]
    mlir_disable_threading: bool,
}

/// Spells `opt`'s arguments as clap can take them: each `--PASS=options` becomes a pipeline, and `-flag` gets two dashes.
pub fn respell_pass_flags(arguments: &mut [OsString]) {
    let command = Arguments::augment_args(Command::new("opt"));
    let is_own = |name: &str| {
        matches!(name, "help" | "dialect") || command.get_arguments().any(|argument| argument.get_long() == Some(name))
    };
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        let Some(flag) = argument.to_str().filter(|text| text.starts_with('-') && text.len() > 2) else { continue };
        let flag = flag.trim_start_matches('-');
        let (name, options) = flag.split_once('=').unwrap_or((flag, ""));
        *argument = match options {
            _ if name == "o" || name.starts_with('I') => continue,
            _ if is_own(name) => format!("--{flag}"),
            "" => format!("--pass-pipeline={name}"),
            _ => format!("--pass-pipeline={name}{{{options}}}"),
        }
        .into();
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut stages = Vec::new();
    for pipeline in &arguments.pass_pipeline {
        stages.extend(parse_pipeline(pipeline, &PASSES).map_err(Failure::usage)?);
    }
    let text = Arc::new(read_input(&arguments.file)?);
    let chunks =
        if arguments.split_input_file { input::chunks(&text) } else { std::iter::once(0..text.len()).collect() };
    let mut output = Output::new(arguments.output.as_deref())?;
    let (mut has_failed, mut lines, mut caveats) = (false, None, Caveats::default());
    for (index, chunk) in chunks.iter().enumerate() {
        if index > 0 {
            output.write(b"// -----\n");
        }
        let source = if chunk.len() == text.len() { text.clone() } else { Arc::new(text[chunk.clone()].to_owned()) };
        let mut diagnostics = Vec::new();
        let module = transform(&arguments, source.clone(), &stages, &mut diagnostics);
        // As in MLIR, a pass may report an error and still succeed.
        let errors_count = module.is_none() || arguments.verify_diagnostics;
        if let Some(ir) = module {
            caveats.add(&ir, &stages);
            print(&ir, ir.root(), print_options(&arguments), &mut |piece| output.write(piece.as_bytes()));
            output.write(b"\n");
            if index + 1 == chunks.len() {
                // The process ends next, and does that faster.
                std::mem::forget(ir);
            }
        }
        if arguments.verify_diagnostics {
            diagnostics = unmet_expectations(&source, diagnostics);
        }
        for mut diagnostic in diagnostics {
            diagnostic.at += chunk.start as u32;
            has_failed |= errors_count && diagnostic.severity == Severity::Error;
            let lines = lines.get_or_insert_with(|| Lines::new(&text));
            report(input::render(&input_name(&arguments.file), &text, lines, &diagnostic));
        }
    }
    caveats.note().into_iter().for_each(report);
    if has_failed { Err(Failure::rendered(String::new())) } else { output.finish() }
}

fn print_options(arguments: &Arguments) -> PrintOptions {
    PrintOptions {
        generic: arguments.mlir_print_op_generic,
        locations: arguments.mlir_print_debuginfo,
        keep_names: arguments.keep_names,
    }
}

/// The module after the passes, unless it or a pass failed.
fn transform(
    arguments: &Arguments,
    source: Arc<String>,
    stages: &[Stage],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Ir> {
    let (read, warnings) = read_with_warnings(source);
    // A test's `expected-` comments speak of what mlir-opt says.
    diagnostics.extend(if arguments.verify_diagnostics { Vec::new() } else { warnings });
    let mut ir = read.map_err(|error| diagnostics.push(*error)).ok()?;
    if arguments.mlir_print_debuginfo {
        let lines = Lines::new(ir.source());
        ir.locate_in_source(&input_name(&arguments.file), &|at| lines.place(at));
    }
    let mut journal = Journal::default();
    for stage in stages {
        // mlir-opt is silent here, so no test expects the warning.
        if !arguments.verify_diagnostics {
            diagnostics.extend(crate::rewrite::unmatched_anchor(&ir, stage));
        }
        let outcome = run_stage(&mut ir, &mut journal, stage);
        diagnostics.append(&mut journal.diagnostics);
        if arguments.mlir_print_ir_after_all {
            // A failed pass may leave IR that only the generic form can show.
            let options = PrintOptions {
                generic: arguments.mlir_print_op_generic || outcome.is_err(),
                ..print_options(arguments)
            };
            let (name, failed) = (class_name(stage.pass.flag), if outcome.is_err() { " Failed" } else { "" });
            let module = print_to_string(&ir, options);
            report(format_args!(
                "// -----// IR Dump After {name}{failed} ({}) //----- //\n{module}\n",
                stage.pass.flag
            ));
        }
        outcome.map_err(|error| diagnostics.push(error.to_diagnostic(&ir))).ok()?;
    }
    Some(ir)
}

/// What a dump header calls the pass.
fn class_name(flag: &str) -> String {
    let capitalised = |word: &str| match word {
        "cse" | "sccp" | "dce" | "tpu" | "scf" => word.to_uppercase(),
        "canonicalize" => "Canonicalizer".to_owned(),
        "inline" => "Inliner".to_owned(),
        _ => word[..1].to_uppercase() + &word[1..],
    };
    flag.split('-').map(capitalised).collect()
}
