//! The IR in sight as the text of a new document.
//!
//! A log of function dumps shows a caller before it has shown the callee, and no pass runs on IR that names a missing
//! symbol. So a branch declares each such symbol, with the type that its use gives it.

use super::Session;
use super::protocol::TimelineKind;
use crate::analysis::symbol_references;
use crate::dialects::{func, llvm, tf};
use crate::ir::{
    Attr, Block, Call, FUNCTION_TYPE, Ir, Op, Reason, SYMBOL_NAME, SYMBOL_VISIBILITY, Severity, SymbolTables, Trait,
    Type, View,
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
    let needs_its_symbols = |&op: &Op| edit.def(op).is_some_and(|def| def.verify_symbol_uses.is_some());
    for user in edit.walk(edit.root()).filter(needs_its_symbols).collect::<Vec<_>>() {
        for reference in symbol_references(edit, user) {
            if tables.resolve(edit, user, reference).is_none()
                && let Some(name) = reference.as_symbol()
                && let Some(declaration) = declaration_for(edit, user, reference)
                && let Some(body) = body_of_symbol_table(edit, user)
            {
                let symbol = edit.create(At::End(body), declaration.attr(SYMBOL_NAME, Attr::string(name)));
                tables.insert(edit, symbol);
                names.push(reference.to_string());
            }
        }
    }
    names
}

fn body_of_symbol_table(ir: &Ir, user: Op) -> Option<Block> {
    ir.body(ir.ancestors(user).find(|&outer| ir.has_trait(outer, Trait::SymbolTable))?)
}

/// A nameless op that would declare what `user` means by the reference.
fn declaration_for(ir: &Ir, user: Op, reference: Attr) -> Option<NewOp> {
    let private = |name| NewOp::new(name).attr(SYMBOL_VISIBILITY, Attr::string("private"));
    let result = ir.result_types(user).next();
    if ir.is(user, "memref.get_global") {
        return Some(private("memref.global").attr("type", Attr::of_type(result?)));
    }
    if ir.name(user).starts_with("llvm.") {
        let ty = Attr::of_type(llvm::callee_type(ir, user)?);
        return Some(NewOp::new(llvm::views::Func::NAME).attr(FUNCTION_TYPE, ty).regions(1));
    }
    let ty = if func::Constant::is(ir, user) { result? } else { type_of_callee(ir, user, reference)? };
    Some(private(func::Func::NAME).attr(FUNCTION_TYPE, Attr::of_type(ty)).regions(1))
}

fn type_of_callee(ir: &Ir, user: Op, reference: Attr) -> Option<Type> {
    let (operands, mut results): (Vec<_>, Vec<_>) = (ir.operand_types(user).collect(), ir.result_types(user).collect());
    let inputs = if let Some(looping) = tf::While::cast(ir, user) {
        if looping.cond(ir) == Some(reference) {
            results = vec![Type::tensor(&[], Type::int(1))];
        }
        &operands[..]
    } else if tf::Branch::is(ir, user) {
        operands.get(1..)?
    } else {
        let call = ir.interface::<Call>(user).filter(|call| call.callee(ir, user) == Some(reference))?;
        operands.get(call.arguments(ir, user))?
    };
    Some(Type::function(inputs, &results))
}
