//! Which ops refer to which symbols.

use crate::ir::{Attr, AttrKind, Ir, Op, Part, SymbolTables, Trait, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// The `@name`s in the op's attributes and properties and in the types that it defines, at any depth.
/// Those in the text of a dialect's attribute or type count too, though nothing can rename them.
pub fn symbol_references(ir: &Ir, op: Op) -> Vec<Attr> {
    let mut search = Search::default();
    ir.attrs(op).entries().iter().map(|&(_, attr)| attr).chain(ir.properties(op)).for_each(|attr| search.attr(attr));
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let arguments = blocks.flat_map(|block| ir.arguments(block)).copied();
    ir.results(op).chain(arguments).for_each(|value| search.ty(ir.ty(value)));
    search.references
}

#[derive(Default)]
struct Search {
    references: Vec<Attr>,
    /// These keep the walk linear where aliases share parts.
    seen_attrs: FxHashSet<Attr>,
    seen_types: FxHashSet<Type>,
}

impl Search {
    fn part(&mut self, part: Part) {
        match part {
            Part::Attr(attr) => self.attr(attr),
            Part::Type(ty) => self.ty(ty),
        }
    }

    fn attr(&mut self, attr: Attr) {
        match attr.kind() {
            AttrKind::Symbol(_) => self.references.push(attr),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Dialect { text, params, .. } => self.dialect(params, text),
            kind @ (AttrKind::Array(_) | AttrKind::Dict(_) | AttrKind::Distinct { .. } | AttrKind::Typed { .. })
                if self.seen_attrs.insert(attr) =>
            {
                kind.for_each_part(|part| self.part(part));
            }
            _ => {}
        }
    }

    fn ty(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Dialect { text, params, .. } => self.dialect(params, text),
            _ if ty.is_int_or_index() || ty.is_float() => {}
            kind if ty.is_shaped() || self.seen_types.insert(ty) => kind.for_each_part(|part| self.part(part)),
            _ => {}
        }
    }

    fn dialect(&mut self, params: &[Attr], text: &str) {
        let start = self.references.len();
        for &param in params {
            let is_shared = matches!(param.kind(), AttrKind::Dialect { .. } | AttrKind::Type(_));
            if !is_shared || self.seen_attrs.insert(param) {
                self.attr(param);
            }
        }
        if text.contains('@') {
            let from_params: FxHashSet<Attr> = self.references[start..].iter().copied().collect();
            self.references.extend(references_in_text(text).into_iter().filter(|it| !from_params.contains(it)));
        }
    }
}

/// Each `@name`, `@"name"` or `@outer::@inner`. One inside a string counts too, which errs towards keeping a symbol.
fn references_in_text(mut text: &str) -> Vec<Attr> {
    let (mut references, mut path) = (Vec::new(), Vec::new());
    while let Some((_, rest)) = text.split_once('@') {
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_$.".contains(c)).unwrap_or(rest.len());
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.split_once('"'));
        let name;
        (name, text) = quoted.unwrap_or(rest.split_at(length));
        path.push(Attr::string(name));
        if !text.starts_with("::@") {
            references.push(Attr::new(AttrKind::Symbol(std::mem::take(&mut path).into())));
        }
    }
    references
}

/// The symbols along `@outer::@inner` as `user` sees it; none unless all exist or the rest may hide in an unknown op.
pub fn symbols_on_path(ir: &Ir, tables: &mut SymbolTables, user: Op, reference: Attr) -> Vec<Op> {
    let path = reference.as_symbol_path().unwrap_or_default();
    let symbols: Vec<Op> = tables.resolve_path(ir, user, path).collect();
    let may_be_whole = symbols.len() == path.len() || symbols.last().is_some_and(|&last| ir.def(last).is_none());
    if may_be_whole { symbols } else { Vec::new() }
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
