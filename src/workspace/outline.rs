//! The module's symbols, as a list to jump from.

use super::protocol::{OutlineEntry, Window, Windowed};
use super::scene::{Entity, Lens};
use crate::input::shortened;
use crate::ir::{Op, Trait};

/// How deep symbols are looked for in ops that may be symbol tables.
const MAX_DEPTH: u32 = 4;

pub fn outline(lens: Lens, filter: &str, window: Window) -> Windowed<OutlineEntry> {
    let mut symbols = Vec::new();
    collect(lens, lens.root(), 0, &mut symbols);
    if !filter.is_empty() {
        let filter = filter.trim_start_matches('@').to_lowercase();
        symbols.retain(|(_, name, _)| name.to_lowercase().contains(&filter));
    }
    let total = symbols.len() as u32;
    let entries = window.indices(total).map(|index| {
        let (op, name, depth) = symbols[index as usize];
        OutlineEntry {
            name: format!("@{}", shortened(name, 200)),
            detail: lens.written_name(op).into(),
            depth,
            target: lens.target(Entity::Symbol(op)),
        }
    });
    Windowed { total, start: window.start, items: entries.collect() }
}

fn collect(lens: Lens, table: Op, depth: u32, symbols: &mut Vec<(Op, &'static str, u32)>) {
    for op in lens.children(table) {
        let name = lens.symbol_name(op);
        symbols.extend(name.map(|name| (op, name, depth)));
        // A symbol table's one block has no arguments, unlike most functions'.
        let has_table_shape = lens.body(op).is_some_and(|body| lens.arguments(body).is_empty());
        let is_unknown_table = name.is_some() && has_table_shape && lens.might_have_trait(op, Trait::SymbolTable);
        if depth < MAX_DEPTH && (is_unknown_table || lens.has_trait(op, Trait::SymbolTable)) {
            collect(lens, op, depth + u32::from(name.is_some()), symbols);
        }
    }
}
