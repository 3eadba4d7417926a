//! The one `note:` with which `opt` owns up to what may make its result differ from the real tool's.

use crate::ir::Ir;
use crate::passes::missing_rewrites;
use crate::rewrite::Stage;
use crate::workspace::phrasing::counted;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

const MAX_NAMES: usize = 3;

#[derive(Default)]
pub struct Caveats {
    /// The names of ops in custom syntax that opscope could only infer.
    inferred: IndexSet<String>,
    /// The names of ops whose effects only C++ states.
    opaque: IndexSet<String>,
    /// The names of ops that MLIR may simplify and opscope cannot.
    unported: IndexSet<String>,
}

impl Caveats {
    /// `ir` is the module after the stages.
    pub fn add(&mut self, ir: &Ir, stages: &[Stage]) {
        if stages.is_empty() {
            return;
        }
        let simplifies = stages.iter().any(|stage| matches!(stage.pass.flag, "canonicalize" | "inline" | "sccp"));
        let mut seen = FxHashSet::default();
        for op in ir.walk(ir.root()).filter(|&op| seen.insert((ir.op_name(op), ir.inferred_syntax(op).is_some()))) {
            if ir.inferred_syntax(op).is_some() && ir.def(op).is_none() {
                self.inferred.insert(format!("{:.80}", ir.written_name(op)));
            } else if ir.def(op).is_some_and(|def| def.has_hidden_effects()) {
                self.opaque.insert(format!("{:.80}", ir.written_name(op)));
            } else if simplifies && missing_rewrites(ir, op).is_some() {
                self.unported.insert(ir.written_name(op).to_owned());
            }
        }
    }

    pub fn note(&self) -> Option<String> {
        let inferred = listed(&self.inferred).map(|names| {
            format!(
                "opscope does not know the syntax of {names}, so a tool that does may give another result \
                 (--dialect loads a dialect's definitions)"
            )
        });
        let unported = listed(&self.unported)
            .map(|names| format!("MLIR has folds or patterns for {names} that opscope lacks, and may simplify more"));
        let opaque = listed(&self.opaque)
            .map(|names| format!("opscope does not know the effects of {names}, and takes them to be any"));
        let parts: Vec<String> = inferred.into_iter().chain(opaque).chain(unported).collect();
        (!parts.is_empty()).then(|| format!("note: {}", parts.join("; ")))
    }
}

fn listed(names: &IndexSet<String>) -> Option<String> {
    let first: Vec<&str> = names.iter().take(MAX_NAMES).map(String::as_str).collect();
    match names.len() - first.len() {
        _ if names.is_empty() => None,
        0 => Some(first.join(", ")),
        rest => Some(format!("{} and {}", first.join(", "), counted(rest, "other op"))),
    }
}
