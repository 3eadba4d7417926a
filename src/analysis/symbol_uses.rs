//! Which ops refer to which symbols.

use crate::ir::{Attr, AttrKind, Ir, Op, Part, SymbolTables, Trait};
use rustc_hash::{FxHashMap, FxHashSet};

/// The `@name`s in the op's attributes and properties, at any depth.
pub fn symbol_references(ir: &Ir, op: Op) -> Vec<Attr> {
    let mut references = Vec::new();
    let attrs = ir.attrs(op).entries().iter().map(|&(_, attr)| attr).chain(ir.properties(op));
    let mut seen = FxHashSet::default();
    attrs.for_each(|attr| collect_references(attr, &mut seen, &mut references));
    references
}

/// `seen` keeps the walk linear where aliases share parts.
fn collect_references(attr: Attr, seen: &mut FxHashSet<Attr>, references: &mut Vec<Attr>) {
    match attr.kind() {
        AttrKind::Symbol(_) => references.push(attr),
        kind @ (AttrKind::Array(_) | AttrKind::Dict(_) | AttrKind::Dialect { .. } | AttrKind::Distinct { .. })
            if seen.insert(attr) =>
        {
            kind.for_each_part(|part| {
                if let Part::Attr(inner) = part {
                    collect_references(inner, seen, references);
                }
            });
        }
        _ => {}
    }
}

/// The symbols along `@outer::@inner` as `user` sees it; none unless all exist.
pub fn symbols_on_path(ir: &Ir, tables: &mut SymbolTables, user: Op, reference: Attr) -> Vec<Op> {
    let mut table = ir.enclosing_symbol_table(user);
    let path = reference.as_symbol_path().unwrap_or_default();
    let step = |name: &Attr| {
        table = tables.lookup(ir, table.filter(|&op| ir.has_trait(op, Trait::SymbolTable))?, name.as_str()?);
        table
    };
    path.iter().map(step).collect::<Option<_>>().unwrap_or_default()
}

/// MLIR cannot tell whether an unknown op with one region starts a scope of its own for names.
pub fn may_be_unknown_symbol_table(ir: &Ir, op: Op) -> bool {
    ir.def(op).is_none() && ir.regions(op).len() == 1 && !ir.has_trait(op, Trait::SymbolTable)
}

/// The users of each symbol, as they stood when it was built.
#[derive(Default)]
pub struct SymbolUses(FxHashMap<Op, Vec<Op>>);

impl SymbolUses {
    /// Looks at every op inside `root`.
    pub fn new(ir: &Ir, root: Op) -> Self {
        let mut tables = SymbolTables::default();
        let mut users: FxHashMap<Op, Vec<Op>> = FxHashMap::default();
        for user in ir.walk(root).skip(1) {
            for reference in symbol_references(ir, user) {
                for symbol in symbols_on_path(ir, &mut tables, user, reference) {
                    users.entry(symbol).or_default().push(user);
                }
            }
        }
        Self(users)
    }

    /// In text order; an op comes once for each reference that it holds.
    pub fn users(&self, symbol: Op) -> &[Op] {
        self.0.get(&symbol).map_or(&[], Vec::as_slice)
    }
}
