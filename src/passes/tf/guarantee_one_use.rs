//! Copies functions until each is named by one op at most, so that each can be specialised to its caller.

use crate::analysis::{CallGraph, symbol_references};
use crate::dialects::func;
use crate::ir::limits::MAX_OPS;
use crate::ir::{
    Attr, AttrKind, Dict, Ir, Op, PassResult, Reason, SYMBOL_NAME, SYMBOL_VISIBILITY, SymbolTables, Trait, View,
};
use crate::rewrite::{At, Mapping, Options, Pass, Rewriter};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub static PASS: Pass =
    Pass::new("tf-guarantee-all-funcs-one-use", "Copies functions until each has at most one user.", run)
        .on_modules()
        .looking_at("functions, and the ops that name one", |ir, op| func::Func::is(ir, op) || names_function(ir, op))
        .explaining(obstacles)
        .differing("Recursion through tf.While or tf.If is refused like any other. TensorFlow then never ends.");

static COPIED: Reason = Reason::new("copied", "{0} shares {1} with {2}, so it gets the copy {3}");
static ONE_USER: Reason = Reason::new("one-user", "{0} has one user, {1}, and needs no copy");
static KEPT: Reason =
    Reason::new("kept-for-first", "{0} stays with its first user, {1}, and the others get copies").routine();
static FIRST_USER: Reason =
    Reason::new("first-user", "{0} is the first to name {1}, so it keeps the original").routine();
static INNER_TABLE: Reason =
    Reason::new("not-entered", "{0} lies in {1}, and the pass counts only the functions of its own module");
static NO_USER: Reason = Reason::new("no-user", "{0} has no user");

/// The module's functions in text order, by name.
#[derive(Default)]
struct Functions {
    users: IndexMap<&'static str, (Op, Vec<Op>), rustc_hash::FxBuildHasher>,
    /// The positions of those with several users.
    shared: BTreeSet<usize>,
    /// Those that have been copied.
    copied: FxHashSet<Op>,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let Some(body) = rw.body(module) else { return Ok(()) };
    let mut functions = Functions::default();
    rw.ops(body).for_each(|op| functions.declare(rw, op));
    rw.ops(body).for_each(|op| functions.add_users_in(rw, op));
    check_finite(rw, module, &functions)?;
    let original_count = functions.users.len();
    let (mut symbols, mut suffixes) = (SymbolTables::default(), 0..);
    // The users inside a round's copies count from the next round on; the copies' names follow from that.
    while !functions.shared.is_empty() {
        let mut copies = Vec::new();
        for position in std::mem::take(&mut functions.shared) {
            let Some((&name, (function, users))) = functions.users.get_index_mut(position) else { continue };
            let (function, first) = (*function, users[0]);
            functions.copied.insert(function);
            for user in users.split_off(1) {
                if rw.inferred_syntax(user).is_some() || renamed_in_dict(rw.attrs(user), name, "") == rw.attrs(user) {
                    return Err(rw.op_error(
                        user,
                        format_args!("is in unknown syntax, so its use of @{name} cannot be replaced"),
                    ));
                }
                let mut names = suffixes.by_ref().map(|suffix| format!("{name}_{suffix}"));
                let new_name = names.find(|name| symbols.lookup(rw, module, name).is_none()).unwrap_or_default();
                let copy = rw.rewrite(COPIED.of((user, function, first)), |edit| {
                    let copy = edit.clone_op(function, At::End(body), &mut Mapping::default());
                    edit.set_attr(copy, SYMBOL_NAME, Attr::string(&new_name));
                    edit.set_attr(copy, SYMBOL_VISIBILITY, Attr::string("private"));
                    edit.set_attrs(user, renamed_in_dict(edit.attrs(user), name, &new_name));
                    edit.mention(copy);
                    copy
                })?;
                symbols.insert(rw, copy);
                copies.push(copy);
            }
        }
        copies.iter().for_each(|&copy| functions.declare(rw, copy));
        copies.iter().for_each(|&copy| functions.add_users_in(rw, copy));
    }
    // Only now is it known who keeps one user: a copy of its caller would be another.
    for &(function, ref users) in functions.users.values().take(original_count) {
        let Some(&first) = users.first() else {
            rw.refuse(NO_USER.of(function));
            continue;
        };
        rw.refuse(if functions.copied.contains(&function) { &KEPT } else { &ONE_USER }.of((function, first)));
        rw.refuse(FIRST_USER.of((first, function)));
    }
    Ok(())
}

fn names_function(ir: &Ir, op: Op) -> bool {
    let mut symbols = SymbolTables::default();
    let names = symbol_references(ir, op).into_iter().filter(|reference| reference.as_symbol().is_some());
    names.filter_map(|name| symbols.resolve(ir, op, name)).any(|symbol| func::Func::is(ir, symbol))
}

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    let table =
        rw.ancestors(op).take_while(|&outer| outer != module).find(|&outer| rw.has_trait(outer, Trait::SymbolTable));
    let holder = rw.parent_op(op).filter(|&parent| parent != module && func::Func::is(rw, op));
    if let Some(inner) = table.or(holder) {
        rw.refuse(INNER_TABLE.of((op, inner)).not_knowing(rw, inner));
    }
}

impl Functions {
    fn declare(&mut self, ir: &Ir, op: Op) {
        if let Some(name) = func::Func::cast(ir, op).and_then(|function| function.sym_name(ir)) {
            self.users.insert(name, (op, Vec::new()));
        }
    }

    /// Takes the ops in MLIR's order for symbol uses: a region's own ops first, then their regions from the last.
    fn add_users_in(&mut self, ir: &Ir, root: Op) {
        let (mut ops, mut regions) = (vec![root], Vec::new());
        loop {
            for op in ops {
                self.add_user(ir, op);
                if !ir.has_trait(op, Trait::SymbolTable) {
                    regions.extend(ir.regions(op));
                }
            }
            let Some(&region) = regions.pop() else { return };
            ops = ir.region_ops(region).collect();
        }
    }

    fn add_user(&mut self, ir: &Ir, user: Op) {
        for name in symbol_references(ir, user).into_iter().filter_map(Attr::as_symbol) {
            if let Some((position, _, (_, users))) = self.users.get_full_mut(name)
                && users.last() != Some(&user)
            {
                users.push(user);
                self.shared.extend((users.len() > 1).then_some(position));
            }
        }
    }
}

/// Refuses recursion, and a call tree that doubles at each level, before any copy is made.
fn check_finite(ir: &Ir, module: Op, functions: &Functions) -> PassResult {
    let graph = CallGraph::of_references(ir, module);
    let (mut copies, mut total) = (FxHashMap::<Op, usize>::default(), 0usize);
    for component in graph.components().iter().rev() {
        let function = component[0];
        if component.len() > 1 || graph.calls(function, function) {
            let names: Vec<String> =
                component.iter().filter_map(|&op| Some(format!("@{}", ir.symbol_name(op)?))).collect();
            let message = "a recursive call graph cannot be transformed to one use for all functions";
            return Err(
                ir.error(module, format_args!("{message}; the functions in the cycle are {}", names.join(", ")))
            );
        }
        let users =
            ir.symbol_name(function).and_then(|name| functions.users.get(name)).map_or(&[][..], |entry| &entry.1);
        let copies_of =
            |&user: &Op| ir.enclosing(user, func::Func::NAME).and_then(|caller| copies.get(&caller).copied());
        let count = users.iter().map(|user| copies_of(user).unwrap_or(1)).fold(0, usize::saturating_add).max(1);
        copies.insert(function, count);
        total = total.saturating_add(count.saturating_mul(ir.walk(function).count()));
        if total > MAX_OPS {
            return Err(ir.op_error(function, format_args!("would need copies past the limit of {MAX_OPS} ops")));
        }
    }
    Ok(())
}

fn renamed_in_dict(dict: Dict, old: &str, new: &str) -> Dict {
    Dict::new(dict.entries().iter().map(|&(name, value)| (name, renamed(value, old, new))))
}

fn renamed(attr: Attr, old: &str, new: &str) -> Attr {
    match attr.kind() {
        AttrKind::Symbol(_) if attr.as_symbol() == Some(old) => Attr::symbol(new),
        AttrKind::Array(items) => Attr::array(&items.iter().map(|&item| renamed(item, old, new)).collect::<Vec<_>>()),
        AttrKind::Dict(dict) => Attr::dict(renamed_in_dict(*dict, old, new)),
        _ => match attr.as_dialect("tf_type.func") {
            Some(&[function, attrs]) => {
                crate::dialects::tf::func_attr(renamed(function, old, new), renamed(attrs, old, new))
            }
            _ => attr,
        },
    }
}
