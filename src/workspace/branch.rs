//! The IR in sight as the text of a new document.
//!
//! A log of function dumps shows a caller before it has shown the callee, and no pass runs on IR that names a missing
//! symbol. So a branch declares each such symbol, with the type that its use gives it.

use super::Session;
use super::protocol::TimelineKind;
use crate::ir::{
    Attr, Block, FUNCTION_TYPE, Ir, Op, Reason, SYMBOL_NAME, SYMBOL_VISIBILITY, Severity, SymbolTables, Trait, Type,
};
use crate::passes::PASSES;
use crate::rewrite::{At, Edit, Journal, NewOp, Rewriter, parse_pipeline};
use crate::syntax::{PrintOptions, print_to_string};

static DECLARED: Reason = Reason::new("declared", "{0} gains declarations of what the log has not shown");

const NOTE: &str = "// The log had not shown these symbols by this step, so they are only declared, and a pass may do less \
                    than on the whole module:";

impl Session {
    /// Whether the pipeline asks for a branch: passes run only on a single module, which a log or a comparison is not.
    pub(super) fn branches_for(&self, pipeline: &str) -> bool {
        !self.timeline.keeps_ids() && parse_pipeline(pipeline, &PASSES).is_ok_and(|stages| !stages.is_empty())
    }

    pub(super) fn branch_text(&self) -> String {
        let side = &self.timeline.scene.after;
        // Elsewhere a missing symbol is the input's own fault, and stays one.
        let is_log = matches!(self.timeline.source.kind(), TimelineKind::Log | TimelineKind::TwoLogs);
        if is_log && side.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
            let mut ir = side.ir.clone();
            let root = DECLARED.of(ir.root());
            let declared = Rewriter::new(&mut ir, &mut Journal::default()).rewrite(root, declare_missing_symbols);
            if let Ok(names @ [_, ..]) = declared.as_deref() {
                let options = PrintOptions { generic: self.view().options.generic, locations: true, keep_names: true };
                return format!("{NOTE} {}\n{}", names.join(", "), print_to_string(&ir, options));
            }
        }
        self.module_text()
    }
}

/// Gives their names, as they are printed.
fn declare_missing_symbols(edit: &mut Edit) -> Vec<String> {
    let (mut tables, mut names) = (SymbolTables::default(), Vec::new());
    for user in edit.walk(edit.root()).collect::<Vec<_>>() {
        if let Some((reference, declaration)) = declaration_for(edit, user)
            && tables.resolve(edit, user, reference).is_none()
            && let Some(name) = reference.as_symbol()
            && let Some(body) = body_of_symbol_table(edit, user)
        {
            let private =
                declaration.attr(SYMBOL_NAME, Attr::string(name)).attr(SYMBOL_VISIBILITY, Attr::string("private"));
            let symbol = edit.create(At::End(body), private);
            tables.insert(edit, symbol);
            names.push(reference.to_string());
        }
    }
    names
}

fn body_of_symbol_table(ir: &Ir, user: Op) -> Option<Block> {
    ir.body(ir.ancestors(user).find(|&outer| ir.has_trait(outer, Trait::SymbolTable))?)
}

/// The symbol that the op names, and a nameless op that would declare it.
fn declaration_for(ir: &Ir, user: Op) -> Option<(Attr, NewOp)> {
    let function = |ty| NewOp::new("func.func").attr(FUNCTION_TYPE, Attr::of_type(ty)).regions(1);
    let results: Vec<Type> = ir.result_types(user).collect();
    Some(match (ir.def(user)?.name, &results[..]) {
        ("func.call", _) => {
            let inputs: Vec<Type> = ir.operand_types(user).collect();
            (ir.attr(user, "callee")?, function(Type::function(&inputs, &results)))
        }
        ("func.constant", &[ty]) => (ir.attr(user, "value")?, function(ty)),
        ("memref.get_global", &[ty]) => {
            (ir.attr(user, "name")?, NewOp::new("memref.global").attr("type", Attr::of_type(ty)))
        }
        _ => return None,
    })
}
