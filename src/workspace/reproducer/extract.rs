//! Cuts a module down to a slice, as far as it still verifies.

use crate::analysis::{symbol_references, symbols_on_path, verify};
use crate::ir::{Attr, FUNCTION_TYPE, Ir, Op, Reason, SYMBOL_NAME, SymbolTables, Trait, Type, Value};
use crate::rewrite::{At, Edit, Journal, Mapping, NewOp, Rewriter};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

type Set<T> = IndexSet<T, FxBuildHasher>;

static NARROWED: Reason = Reason::new("narrowed", "{0} is cut down to a slice");

/// The slice as a function of its own; failing that the whole function; failing that the whole module.
pub fn narrowed(ir: Ir, ops: &[Op]) -> Ir {
    let top = ops.first().and_then(|&op| ir.ancestor_in_block(ir.body(ir.root())?, op));
    let attempt = |outlines: bool| {
        let (top, mut copy) = (top?, ir.clone());
        let narrow = |edit: &mut Edit| {
            let kept = if outlines { outline(edit, top, ops)? } else { top };
            erase_all_but(edit, kept);
            Some(())
        };
        Rewriter::new(&mut copy, &mut Journal::default()).rewrite(NARROWED.of(top), narrow).ok()??;
        verify(&copy).is_ok().then_some(copy)
    };
    attempt(true).or_else(|| attempt(false)).unwrap_or(ir)
}

/// What the slice takes from outside becomes an argument, but for constants; what it leaves unused is returned.
fn outline(edit: &mut Edit, function: Op, ops: &[Op]) -> Option<Op> {
    let body = edit.only_block(*edit.regions(function).first().filter(|_| edit.is(function, "func.func"))?)?;
    let mut kept: Set<Op> = ops.iter().filter_map(|&op| edit.ancestor_in_block(body, op)).collect();
    let returned: Vec<Value> = edit
        .last_op(body)
        .filter(|last| kept.swap_remove(last))
        .into_iter()
        .flat_map(|last| edit.operands(last))
        .collect();
    let used: Set<Value> = kept.iter().flat_map(|&op| edit.free_values(op)).collect();
    kept.extend(
        used.iter().filter_map(|&value| edit.defining_op(value)).filter(|&op| edit.has_trait(op, Trait::ConstantLike)),
    );
    kept.sort_by_key(|&op| edit.order(op));
    let inputs: Vec<Value> =
        used.iter().copied().filter(|&value| edit.defining_op(value).is_none_or(|op| !kept.contains(&op))).collect();
    let outputs: Vec<Value> = kept
        .iter()
        .flat_map(|&op| edit.results(op))
        .filter(|result| !used.contains(result) || returned.contains(result))
        .collect();
    let [input_types, output_types] =
        [&inputs, &outputs].map(|values| values.iter().map(|&value| edit.ty(value)).collect::<Vec<_>>());
    if input_types.iter().chain(&output_types).any(|ty| ty.is_unknown()) {
        return None;
    }
    let name = SymbolTables::default().unused_name(edit, edit.root(), "slice");
    let signature = Attr::of_type(Type::function(&input_types, &output_types));
    let new = NewOp::new("func.func").attr(SYMBOL_NAME, Attr::string(&name)).attr(FUNCTION_TYPE, signature).regions(1);
    let outlined = edit.create(At::Before(function), new);
    let block = edit.create_block(edit.region(outlined, 0), None, &input_types);
    let mut mapping = Mapping {
        values: inputs.into_iter().zip(edit.arguments(block).iter().copied()).collect(),
        ..Mapping::default()
    };
    for op in kept {
        edit.clone_op(op, At::End(block), &mut mapping);
    }
    edit.create(
        At::End(block),
        NewOp::new("func.return").operands(outputs.into_iter().map(|value| mapping.value(value))),
    );
    Some(outlined)
}

/// Keeps the symbols that `kept` needs, directly or not.
fn erase_all_but(edit: &mut Edit, kept: Op) {
    let (mut needed, mut tables) = (Set::from_iter([kept]), SymbolTables::default());
    let mut next = 0;
    while let Some(&top) = needed.get_index(next) {
        for (op, reference) in
            edit.walk(top).flat_map(|op| symbol_references(edit, op).into_iter().map(move |reference| (op, reference)))
        {
            needed.extend(symbols_on_path(edit, &mut tables, op, reference).first());
        }
        next += 1;
    }
    for op in edit.children(edit.root()).filter(|op| !needed.contains(op)).collect::<Vec<_>>() {
        edit.erase(op);
    }
}
