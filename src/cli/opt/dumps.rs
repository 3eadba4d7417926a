//! `--mlir-print-ir-after-all` and its kin: the IR around each run of a pass on an op, under MLIR's headers.

use crate::analysis::verify;
use crate::cli::{Failure, report};
use crate::ir::{Ir, Op};
use crate::passes::PASSES;
use crate::rewrite::{Instrument, Pass, Stage};
use crate::syntax::FilePrinter;
use clap::Args;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Args, Clone)]
#[command(next_help_heading = "Dumps, to standard error")]
pub struct DumpFlags {
    /// Print the IR before each pass
    #[arg(long)]
    mlir_print_ir_before_all: bool,
    /// Print the IR after each pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Print the IR before these passes
    #[arg(long, value_name = "PASS,…", value_delimiter = ',')]
    mlir_print_ir_before: Vec<String>,
    /// Print the IR after these passes
    #[arg(long, value_name = "PASS,…", value_delimiter = ',')]
    mlir_print_ir_after: Vec<String>,
    /// Of the dumps after passes, print only those that follow a change
    #[arg(long)]
    mlir_print_ir_after_change: bool,
    /// Print the IR after a pass only if it failed
    #[arg(long)]
    mlir_print_ir_after_failure: bool,
    /// Print the whole module, also for a pass on one function
    #[arg(long)]
    mlir_print_ir_module_scope: bool,
    /// Write each dump to a file under this folder
    #[arg(long, value_name = "DIR")]
    mlir_print_ir_tree_dir: Option<PathBuf>,
}

impl DumpFlags {
    pub fn check(&self) -> Result<(), Failure> {
        let mut named = self.mlir_print_ir_before.iter().chain(&self.mlir_print_ir_after);
        named.try_for_each(|flag| Stage::new(flag, "", &PASSES).map(drop).map_err(Failure::usage))
    }

    pub fn asks_for_any(&self) -> bool {
        self.mlir_print_ir_before_all
            || self.mlir_print_ir_after_all
            || self.mlir_print_ir_after_failure
            || !self.mlir_print_ir_before.is_empty()
            || !self.mlir_print_ir_after.is_empty()
    }
}

fn is_among(pass: &Pass, flags: &[String]) -> bool {
    flags.iter().any(|flag| Stage::new(flag, "", &PASSES).is_ok_and(|named| named.pass.flag == pass.flag))
}

pub struct Dumper {
    flags: DumpFlags,
    printer: FilePrinter,
    /// The op that stands for the file.
    top: Op,
    /// The latest number that each op has had in a file's name.
    counts: FxHashMap<Op, usize>,
    /// The first file that could not be written.
    trouble: Rc<RefCell<Option<Failure>>>,
}

impl Dumper {
    pub fn new(flags: &DumpFlags, mut printer: FilePrinter, top: Op, trouble: Rc<RefCell<Option<Failure>>>) -> Self {
        printer.layout.skip_external_resources = true;
        Self { flags: flags.clone(), printer, top, counts: FxHashMap::default(), trouble }
    }

    fn dump(&mut self, ir: &Ir, when: &str, pass: &Pass, op: Op, has_failed: bool) {
        let op = if op == ir.root() { self.top } else { op };
        let failed = if has_failed { " Failed" } else { "" };
        let mut text = format!("// -----// IR Dump {when} {}{failed} ({})", class_name(pass.flag), pass.flag);
        if self.flags.mlir_print_ir_module_scope {
            let symbol = ir.symbol_name(op).map_or(String::new(), |name| format!(": @{name}"));
            text += &format!(" ('{}' operation{symbol})", ir.written_name(op));
        }
        text += " //----- //\n";
        let shown = if self.flags.mlir_print_ir_module_scope { self.top } else { op };
        let (was_generic, was_local) = (self.printer.options.generic, self.printer.layout.local_scope);
        // A failed pass may leave IR that only the generic form can show.
        self.printer.options.generic |= has_failed && verify(ir).is_err();
        self.printer.layout.local_scope |= shown != self.top;
        self.printer.print(ir, shown, &mut |piece| text.push_str(piece));
        (self.printer.options.generic, self.printer.layout.local_scope) = (was_generic, was_local);
        text.push('\n');
        let Some(folder) = self.flags.mlir_print_ir_tree_dir.clone() else { return report(text) };
        let path = self.path_in_tree(ir, &folder, pass, op);
        let written =
            path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&path, text + "\n"));
        if let Err(error) = written {
            let failure = Failure::input(format_args!("cannot write {}: {error}", path.display()));
            self.trouble.borrow_mut().get_or_insert(failure);
        }
    }

    /// A folder for the op and for each around it. The file's name counts the dumps of each so far, which orders all.
    fn path_in_tree(&mut self, ir: &Ir, folder: &Path, pass: &Pass, op: Op) -> PathBuf {
        let mut inwards: Vec<Op> = std::iter::once(op).chain(ir.ancestors(op)).collect();
        inwards.truncate(inwards.iter().position(|&outer| outer == self.top).map_or(1, |top| top + 1));
        let (mut path, mut file) = (folder.to_owned(), String::new());
        self.counts.entry(op).and_modify(|count| *count += 1).or_default();
        for &outer in inwards.iter().rev() {
            let (name, symbol) = (ir.written_name(outer).replace('.', "_"), ir.symbol_name(outer));
            path.push(format!("{name}_{}", symbol.unwrap_or("no-symbol-name")).replace(['/', '\\', ':'], "_"));
            file += &format!("{}_", self.counts.entry(outer).or_default());
        }
        path.join(format!("{file}{}.mlir", pass.flag))
    }
}

impl Instrument for Dumper {
    fn before_pass(&mut self, ir: &Ir, pass: &Pass, op: Op) {
        if self.flags.mlir_print_ir_before_all || is_among(pass, &self.flags.mlir_print_ir_before) {
            self.dump(ir, "Before", pass, op, false);
        }
    }

    fn after_pass(&mut self, ir: &Ir, pass: &Pass, op: Op, has_changed: bool, has_failed: bool) {
        let flags = &self.flags;
        let is_named = flags.mlir_print_ir_after_all || is_among(pass, &flags.mlir_print_ir_after);
        let is_wanted = match flags.mlir_print_ir_after_failure {
            true => has_failed,
            false => is_named && (has_changed || has_failed || !flags.mlir_print_ir_after_change),
        };
        if is_wanted {
            self.dump(ir, "After", pass, op, has_failed);
        }
    }
}

/// What a dump's header calls the pass.
fn class_name(flag: &str) -> String {
    let capitalised = |word: &str| match word {
        "cse" | "sccp" | "dce" | "tpu" | "scf" => word.to_uppercase(),
        "canonicalize" => "Canonicalizer".to_owned(),
        "mem2reg" => "Mem2Reg".to_owned(),
        "inline" => "Inliner".to_owned(),
        _ => word[..1].to_uppercase() + &word[1..],
    };
    match flag {
        "convert-scf-to-cf" => "SCFToControlFlowPass".to_owned(),
        _ => flag.split('-').map(capitalised).collect(),
    }
}
