//! Cuts a module down to a slice, as far as it still verifies.

use crate::analysis::{symbol_references, symbols_on_path, verify};
use crate::ir::{Attr, Block, FUNCTION_TYPE, Ir, Op, Reason, SYMBOL_NAME, SymbolTables, Trait, Type, Value};
use crate::rewrite::{At, Edit, Journal, Mapping, NewOp, Rewriter};
use crate::workspace::phrasing::counted;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

type Set<T> = IndexSet<T, FxBuildHasher>;

static NARROWED: Reason = Reason::new("narrowed", "{0} is cut down to a slice");

/// A function of more ops than this is no use in place of its slice.
const MAX_KEPT_OPS: usize = 500;

/// A copy of the module with only the op that `keep` gives and the symbols that it needs, if that verifies.
fn edited(ir: &Ir, keep: impl FnOnce(&mut Edit) -> Option<Op>) -> Option<Ir> {
    let mut copy = ir.clone();
    let narrow = |edit: &mut Edit| keep(edit).map(|kept| erase_all_but(edit, kept));
    Rewriter::new(&mut copy, &mut Journal::default()).rewrite(NARROWED.of(ir.root()), narrow).ok()??;
    verify(&copy).is_ok().then_some(copy)
}

/// The module with only the outermost op around this one.
pub fn only_around(ir: &Ir, op: Op) -> Option<Ir> {
    let top = ir.ancestor_in_block(ir.body(ir.root())?, op)?;
    edited(ir, |_| Some(top))
}

/// The slice as a function of its own. Failing that, a short function is kept whole, with a comment that says why.
pub fn narrowed(ir: Ir, ops: &[Op]) -> Result<(Ir, String), String> {
    let function = ir.ancestors(ops[0]).find(|&outer| outer != ir.root() && ir.symbol_name(outer).is_some());
    let block = function.and_then(|function| {
        let body = *ir.regions(function).first()?;
        let within = ops.iter().filter_map(|&op| ir.ancestor_in_region(body, op));
        let mut blocks =
            within.filter(|&op| !ir.has_trait(op, Trait::ConstantLike)).filter_map(|op| ir.parent_block(op));
        let first = blocks.next().or(ir.entry_block(body))?;
        blocks.all(|block| block == first).then_some(first)
    });
    if let Some(outlined) = block.and_then(|block| edited(&ir, |edit| outline(edit, block, ops))) {
        return Ok((outlined, String::new()));
    }
    let why = match (function, block) {
        (None, _) => "it is not within a function",
        (_, None) => "it spans several blocks",
        _ => "alone it would not verify, or some of its types are unknown",
    };
    let kept = only_around(&ir, ops[0]).unwrap_or(ir);
    match kept.walk(kept.root()).count() {
        ..=MAX_KEPT_OPS => {
            Ok((kept, format!("// The slice could not be cut out, as {why}, so what is around it is kept.\n")))
        }
        count => Err(format!(
            "The slice cannot be cut out, as {why}, and {} are around it. Try a smaller depth, or close the slice to save the whole step.",
            counted(count, "op")
        )),
    }
}

/// What the slice takes from outside becomes an argument, but for constants; what it leaves unused is returned.
fn outline(edit: &mut Edit, body: Block, ops: &[Op]) -> Option<Op> {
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
    // Constants from other blocks go first.
    kept.sort_by_key(|&op| (edit.parent_block(op) == Some(body)).then(|| edit.order(op)));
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
    let outlined = edit.create(At::End(edit.body(edit.root())?), new);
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
