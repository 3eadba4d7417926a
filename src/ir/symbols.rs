//! Finding the op that a `@name` refers to.

use super::{Attr, Ir, Op, Trait, Type};
use rustc_hash::FxHashMap;

pub const SYMBOL_NAME: &str = "sym_name";
pub const SYMBOL_VISIBILITY: &str = "sym_visibility";
pub const FUNCTION_TYPE: &str = "function_type";

impl Ir {
    pub fn symbol_name(&self, op: Op) -> Option<&'static str> {
        self.str_attr(op, SYMBOL_NAME)
    }

    /// `public`, `private` or `nested`.
    pub fn visibility(&self, op: Op) -> &'static str {
        self.str_attr(op, SYMBOL_VISIBILITY).unwrap_or("public")
    }

    /// A function's inputs and results.
    pub fn signature(&self, function: Op) -> Option<(&'static [Type], &'static [Type])> {
        self.attr(function, FUNCTION_TYPE)?.as_type()?.as_function()
    }
}

/// Indexes each table on first use. Tell it of symbols that are added later.
#[derive(Default)]
pub struct SymbolTables(FxHashMap<Op, FxHashMap<&'static str, Op>>);

impl SymbolTables {
    /// The symbol that `reference`, an attribute of `user`, names.
    pub fn resolve(&mut self, ir: &Ir, user: Op, reference: Attr) -> Option<Op> {
        let path = reference.as_symbol_path()?;
        self.resolve_path(ir, user, path).nth(path.len() - 1)
    }

    /// The symbols along `@outer::@inner`, as far as they exist.
    pub fn resolve_path(&mut self, ir: &Ir, user: Op, path: &[Attr]) -> impl Iterator<Item = Op> {
        let mut names = path.iter().map_while(|name| name.as_str());
        let first = names.next().and_then(|name| self.nearest(ir, user, name));
        std::iter::successors(first, move |&outer| {
            let name = names.next()?;
            if ir.might_have_trait(outer, Trait::SymbolTable) { self.lookup(ir, outer, name) } else { None }
        })
    }

    /// An unknown op that holds a symbol of this name is taken for a symbol table, as only such an op may hold one.
    /// One that holds none is passed over: were it a table, the reference would be invalid.
    fn nearest(&mut self, ir: &Ir, user: Op, name: &str) -> Option<Op> {
        for holder in ir.ancestors(user).filter(|&outer| ir.might_have_trait(outer, Trait::SymbolTable)) {
            let found = self.lookup(ir, holder, name);
            if found.is_some() || ir.has_trait(holder, Trait::SymbolTable) {
                return found;
            }
        }
        None
    }

    /// The symbol that this attribute of `user` names.
    pub fn resolve_attr(&mut self, ir: &Ir, user: Op, attr_name: &str) -> Option<Op> {
        self.resolve(ir, user, ir.attr(user, attr_name)?)
    }

    pub fn lookup(&mut self, ir: &Ir, table: Op, name: &str) -> Option<Op> {
        self.index(ir, table).get(name).copied().filter(|&symbol| !ir.is_erased(symbol))
    }

    pub fn insert(&mut self, ir: &Ir, symbol: Op) {
        if let (Some(table), Some(name)) = (ir.parent_op(symbol), ir.symbol_name(symbol)) {
            self.index(ir, table).insert(name, symbol);
        }
    }

    /// `name` if it is free, else the first free `name_0`, `name_1` and so on.
    pub fn unused_name(&mut self, ir: &Ir, table: Op, name: &str) -> String {
        let suffixed = (0..).map(|count| format!("{name}_{count}"));
        let mut candidates = std::iter::once(name.to_owned()).chain(suffixed);
        candidates.find(|candidate| self.lookup(ir, table, candidate).is_none()).unwrap_or_default()
    }

    fn index(&mut self, ir: &Ir, table: Op) -> &mut FxHashMap<&'static str, Op> {
        self.0.entry(table).or_insert_with(|| {
            let mut symbols = FxHashMap::default();
            for (name, op) in ir.children(table).filter_map(|op| Some((ir.symbol_name(op)?, op))) {
                symbols.entry(name).or_insert(op);
            }
            symbols
        })
    }
}
