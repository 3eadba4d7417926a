//! Erases the symbols that cannot be reached from anything public.

use crate::analysis::{CallGraph, SymbolUses, may_be_unknown_symbol_table, symbol_references, symbols_on_path};
use crate::ir::{Ir, Op, PassResult, Reason, SymbolTables, Trait};
use crate::rewrite::{Options, Pass, Rewriter};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub static PASS: Pass =
    Pass::new("symbol-dce", "Erases private functions and other symbols that nothing live refers to.", run)
        .looking_at("the symbols in a known symbol table", is_listed_symbol);

static UNREFERENCED: Reason = Reason::new("unreferenced", "{0} is {1}, and nothing live refers to it");
static VISIBLE: Reason = Reason::new("visible", "{0} is {1}, so code elsewhere may refer to it");
static REFERENCED: Reason = Reason::new("referenced", "{0} is referred to by {1}, in {2}, which stays");
static REFERENCED_DIRECTLY: Reason = Reason::new("referenced-by-op", "{0} is referred to by {1}, which stays");

/// The live symbols, each with an op that refers to it unless it is visible from outside.
type Live = FxHashMap<Op, Option<Op>>;

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    rw.require(
        root,
        rw.has_trait(root, Trait::SymbolTable),
        "does not define a symbol table, which symbol-dce is scheduled to run on",
    )?;
    let live = find_live(rw, root)?;
    let symbols: Vec<Op> = rw.walk(root).skip(1).filter(|&op| is_listed_symbol(rw, op)).collect();
    let has_dead = symbols.iter().any(|symbol| !live.contains_key(symbol));
    let uses = if has_dead { SymbolUses::new(rw, root) } else { SymbolUses::default() };
    let mut still_named = IndexSet::<Op, FxBuildHasher>::default();
    for symbol in symbols {
        let visibility = rw.visibility(symbol);
        match live.get(&symbol) {
            None if rw.is_erased(symbol) => {}
            None if uses.users(symbol).iter().any(|&user| !rw.is_erased(user)) => drop(still_named.insert(symbol)),
            None => rw.rewrite(UNREFERENCED.of((symbol, visibility)), |edit| edit.erase(symbol))?,
            Some(None) => rw.refuse(VISIBLE.of((symbol, visibility))),
            Some(&Some(user)) => {
                let holder = rw.ancestors(user).find(|outer| live.contains_key(outer));
                rw.refuse(holder.map_or_else(
                    || REFERENCED_DIRECTLY.of((symbol, user)),
                    |holder| REFERENCED.of((symbol, user, holder)),
                ));
            }
        }
    }
    if still_named.is_empty() { Ok(()) } else { erase_callers_first(rw, root, &still_named) }
}

/// So that no rewrite leaves a reference to a function that is gone. Those that call each other go together.
fn erase_callers_first(rw: &mut Rewriter, root: Op, symbols: &IndexSet<Op, FxBuildHasher>) -> PassResult {
    let functions = CallGraph::of_references(rw, root).components().into_iter().rev();
    for mut group in functions.chain(symbols.iter().map(|&symbol| vec![symbol])) {
        group.retain(|symbol| symbols.contains(symbol) && !rw.is_erased(*symbol));
        if let Some(&first) = group.first() {
            let why = UNREFERENCED.of((first, rw.visibility(first)));
            rw.rewrite(why, |edit| group.iter().for_each(|&symbol| edit.erase(symbol)))?;
        }
    }
    Ok(())
}

fn is_symbol(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::Symbol) && ir.symbol_name(op).is_some()
}

fn is_listed_symbol(ir: &Ir, op: Op) -> bool {
    is_symbol(ir, op) && ir.parent_op(op).is_some_and(|table| ir.has_trait(table, Trait::SymbolTable))
}

fn find_live(ir: &Ir, root: Op) -> PassResult<Live> {
    let (mut live, mut tables) = (Live::default(), SymbolTables::default());
    let mut holders = Vec::new();
    add_kept_members(ir, root, root, &mut live, &mut holders);
    while let Some(holder) = holders.pop() {
        for user in ir.walk_through(holder, |op| !ir.has_trait(op, Trait::SymbolTable)) {
            // Custom syntax shows a dialect that MLIR knows, and hardly any such op is a symbol table.
            if may_be_unknown_symbol_table(ir, user) && ir.inferred_syntax(user).is_none() {
                let cause = "this operation contains what is potentially an unknown symbol table, so symbol uses cannot be computed reliably; --dialect loads a dialect's definitions";
                return Err(ir.error(holder, cause));
            }
            if ir.has_trait(user, Trait::SymbolTable) {
                add_kept_members(ir, root, user, &mut live, &mut holders);
            }
            for reference in symbol_references(ir, user) {
                for symbol in symbols_on_path(ir, &mut tables, user, reference) {
                    live.entry(symbol).or_insert_with(|| {
                        holders.push(symbol);
                        Some(user)
                    });
                }
            }
        }
    }
    Ok(live)
}

/// Marks the table's members that stay whether or not anything refers to them.
fn add_kept_members(ir: &Ir, root: Op, table: Op, live: &mut Live, holders: &mut Vec<Op>) {
    let hides = |op: Op| {
        op == ir.root()
            || (ir.has_trait(op, Trait::SymbolTable) && !is_symbol(ir, op))
            || ir.visibility(op) == "private"
    };
    let is_hidden =
        std::iter::once(table).chain(ir.ancestors(table)).take_while(|&op| ir.is_ancestor(root, op)).any(hides);
    for member in ir.children(table) {
        let is_visible = match ir.visibility(member) {
            "private" => false,
            "nested" => !is_hidden,
            _ => true,
        };
        if !is_symbol(ir, member) || (is_visible && live.insert(member, None).is_none()) {
            holders.push(member);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::passes::PASSES;
    use crate::passes::file_tests::run_file;

    #[test]
    fn a_dead_caller_goes_before_its_callee() {
        let text = "// RUN: symbol-dce\nfunc.func private @declared()\n\
                    func.func private @inner() {\ncall @declared() : () -> ()\nreturn\n}\n\
                    func.func private @outer() {\ncall @inner() : () -> ()\nreturn\n}";
        let ir = crate::dialects::read(text.to_owned()).unwrap();
        let (_, journal) = run_file(text, &PASSES);
        let erased = journal.events.iter().map(|event| ir.symbol_name(crate::rewrite::subject(&ir, &event.why)?));
        assert!(erased.eq(["outer", "inner", "declared"].map(Some)));
    }
}
