//! `opt`'s flags, and LLVM's ways of spelling them.

use super::dumps::DumpFlags;
use super::reproducer::ReproducerFlags;
use crate::cli::Failure;
use crate::passes::PASSES;
use crate::rewrite::{Stage, suggestion};
use crate::syntax::{AttrStyle, FilePrinter, Layout, PrintOptions};
use clap::{Args, Command, ValueEnum};
use std::ffi::OsString;
use std::path::PathBuf;

pub const SPLIT_MARKER: &str = "// -----";

/// How mlir-opt's flags begin that are not passes. Those that `Arguments` lacks are refused by name.
const FLAG_PREFIXES: [&str; 13] = [
    "mlir-",
    "debug",
    "emit-bytecode",
    "elide-resource-data",
    "irdl-file",
    "list-passes",
    "load-dialect-plugin",
    "load-pass-plugin",
    "log-actions-to",
    "log-mlir-actions",
    "remark",
    "show-dialects",
    "stats",
];

/// Verify, run passes and print, as mlir-opt and tf-opt do
///
/// Any pass can also be given as a flag: --cse, --canonicalize='top-down=false'. `opscope passes` lists them.
/// A flag may have one dash or two, may be repeated, and takes =true or =false if it is a switch.
#[derive(Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Such as 'builtin.module(func.func(cse))' or 'cse,canonicalize'
    #[arg(long, short, value_name = "PIPELINE")]
    pub pass_pipeline: Vec<String>,
    #[command(flatten)]
    pub patterns: crate::cli::patterns::Arguments,
    /// Print the pipeline to standard error before it runs
    #[arg(long)]
    pub dump_pass_pipeline: bool,
    /// Write here instead of to standard output
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Treat each part between `// -----` lines, or between other markers, as a file of its own
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true, default_missing_value = SPLIT_MARKER)]
    pub split_input_file: Option<String>,
    /// The line between the outputs of those parts
    #[arg(long, value_name = "MARKER", default_value = SPLIT_MARKER, allow_hyphen_values = true)]
    pub output_split_marker: String,
    /// Put no module around the file's one op
    #[arg(long)]
    pub no_implicit_module: bool,
    /// Accepted and ignored: unknown dialects are always allowed
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Accepted and ignored: output never depends on threads
    #[arg(long)]
    mlir_disable_threading: bool,
    #[command(flatten)]
    pub printing: PrintFlags,
    #[command(flatten)]
    pub dumps: DumpFlags,
    #[command(flatten)]
    pub checks: CheckFlags,
    #[command(flatten)]
    pub reproducer: ReproducerFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Printing")]
pub struct PrintFlags {
    /// Print ops in generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print those locations for people; they do not read back
    #[arg(long)]
    mlir_pretty_debuginfo: bool,
    /// Write aliases out, and leave resources out
    #[arg(long)]
    mlir_print_local_scope: bool,
    /// Print `{...}` for each region
    #[arg(long)]
    mlir_print_skip_regions: bool,
    /// Number values straight through the file
    #[arg(long)]
    mlir_print_unique_ssa_ids: bool,
    /// Name values after their name locations
    #[arg(long)]
    mlir_use_nameloc_as_prefix: bool,
    /// Keep the names of values, blocks and aliases
    #[arg(long)]
    keep_names: bool,
    /// Leave out the elements of constants that have more than N
    #[arg(long, value_name = "N")]
    mlir_elide_elementsattrs_if_larger: Option<usize>,
    /// Leave out resources of more than N characters
    #[arg(long, value_name = "N")]
    mlir_elide_resource_strings_if_larger: Option<usize>,
    /// Print constants of more than N elements in hexadecimal; -1 for none
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    mlir_print_elementsattrs_with_hex_if_larger: Option<i64>,
    /// Accepted and ignored: what is printed has been verified
    #[arg(long)]
    mlir_print_assume_verified: bool,
}

impl PrintFlags {
    pub fn printer(&self) -> FilePrinter {
        let options = PrintOptions {
            generic: self.mlir_print_op_generic,
            locations: self.mlir_print_debuginfo,
            keep_names: self.keep_names,
        };
        let hex_above = self.mlir_print_elementsattrs_with_hex_if_larger;
        let layout = Layout {
            attrs: AttrStyle {
                elide_above: self.mlir_elide_elementsattrs_if_larger,
                hex_above: hex_above.map(|most| usize::try_from(most).unwrap_or(usize::MAX)),
                pretty_locations: self.mlir_pretty_debuginfo,
            },
            local_scope: self.mlir_print_local_scope,
            skip_regions: self.mlir_print_skip_regions,
            unique_names: self.mlir_print_unique_ssa_ids,
            names_from_locations: self.mlir_use_nameloc_as_prefix,
            elide_resources_above: self.mlir_elide_resource_strings_if_larger,
            ..Layout::default()
        };
        FilePrinter::new(options, layout)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Checks and diagnostics")]
pub struct CheckFlags {
    /// Check diagnostics against the input's expected-error, -warning, -remark and -note comments
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub verify_diagnostics: Option<Verified>,
    /// Check that the input prints as text that reads back to the same IR
    #[arg(long)]
    pub verify_roundtrip: bool,
    /// Accepted and ignored: the IR is always verified before it is printed
    #[arg(long)]
    verify_each: bool,
    /// Which diagnostics to print
    #[arg(long, value_name = "LEVEL", default_value = "remarks")]
    pub mlir_diagnostic_verbosity_level: Verbosity,
    /// Print no notes under diagnostics
    #[arg(long)]
    pub mlir_disable_diagnostic_notes: bool,
    /// Accepted and ignored: a diagnostic shows its source line
    #[arg(long)]
    mlir_print_op_on_diagnostic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Verified {
    /// A diagnostic that no comment expects is an error
    All,
    /// Diagnostics that no comment expects are passed over
    OnlyExpected,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Verbosity {
    Errors,
    Warnings,
    Remarks,
}

fn switch_value(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "1" | "" => Some(true),
        "false" | "False" | "FALSE" | "0" => Some(false),
        _ => None,
    }
}

/// Spells `opt`'s arguments as clap can take them: each flag as `--name` or `--name=value`, and each `--PASS=options`
/// as a pipeline. As in LLVM, the last value of a flag holds; but pipelines add up, which scripts rely on.
pub fn respell(words: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    let command = Arguments::augment_args(Command::new("opt"));
    let (mut words, mut respelled) = (words.into_iter(), Vec::<(String, OsString)>::new());
    while let Some(word) = words.next() {
        let Some(flag) = word.to_str().filter(|text| text.starts_with('-') && text.len() > 1) else {
            respelled.push((String::new(), word));
            continue;
        };
        if flag == "--" {
            respelled.extend(std::iter::once(word).chain(&mut words).map(|word| (String::new(), word)));
            break;
        }
        let flag = flag.trim_start_matches('-');
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        if name == "h" || name.starts_with('I') || matches!(name, "help" | "dialect") {
            let dashes = if matches!(name, "help" | "dialect") { "--" } else { "-" };
            respelled.push((String::new(), format!("{dashes}{flag}").into()));
            continue;
        }
        let is_named = |own: &&clap::Arg| own.get_long() == Some(name) || own.get_short().into_iter().eq(name.chars());
        let Some(own) = command.get_arguments().find(|own| !name.is_empty() && is_named(own)) else {
            let stage = pass_flag(&command, name, value.unwrap_or_default())?;
            respelled.push((String::new(), format!("--pass-pipeline={}", stage.text).into()));
            continue;
        };
        let spelling = own.get_long().map_or_else(|| format!("-{name}"), |long| format!("--{long}"));
        let needs_value = own.get_action().takes_values() && !own.is_require_equals_set();
        if !needs_value {
            respelled.retain(|(earlier, _)| *earlier != spelling);
        }
        let mut spelled = OsString::from(&spelling);
        match value.map(|value| (value, switch_value(value))) {
            Some((_, Some(false))) if !needs_value => continue,
            Some((_, Some(true))) if !needs_value => {}
            Some((value, _)) if !own.get_action().takes_values() => {
                return Err(Failure::usage(format_args!("{spelling} takes true or false, not '{value:.80}'")));
            }
            Some((value, _)) => spelled.push(format!("={value}")),
            None if needs_value => {
                spelled.push("=");
                spelled.push(words.next().ok_or_else(|| Failure::usage(format_args!("{spelling} needs a value")))?);
            }
            None => {}
        }
        respelled.push((spelling, spelled));
    }
    Ok(respelled.into_iter().map(|(_, word)| word).collect())
}

/// The pass that a flag names, or why it names nothing that opscope has.
fn pass_flag(command: &Command, name: &str, options: &str) -> Result<Stage, Failure> {
    if Stage::new(name, "", &PASSES).is_err() {
        let hint = suggestion(name, command.get_arguments().filter_map(clap::Arg::get_long));
        let is_like_a_pass = !suggestion(name, PASSES.iter().map(|pass| pass.flag)).is_empty();
        if FLAG_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || (!hint.is_empty() && !is_like_a_pass) {
            let hint = if hint.is_empty() { "; `opscope opt --help` lists those that are" } else { &hint };
            return Err(Failure::usage(format_args!("the flag --{name:.80} is not supported{hint}")));
        }
    }
    Stage::new(name, options, &PASSES).map_err(Failure::usage)
}
