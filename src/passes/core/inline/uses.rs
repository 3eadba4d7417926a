//! Counts the references to the functions that may go once nothing refers to them.

use crate::analysis::symbol_references;
use crate::ir::{Ir, Op, SymbolTables, Trait};
use rustc_hash::FxHashMap;

pub struct UseCounts {
    counts: FxHashMap<Op, i64>,
    tables: SymbolTables,
}

impl UseCounts {
    pub fn new(ir: &Ir, root: Op) -> Self {
        let is_discardable = |&op: &Op| match ir.visibility(op) {
            "private" => true,
            "nested" => root == ir.root(),
            _ => false,
        };
        let functions = ir.walk(root).filter(|&op| ir.has_trait(op, Trait::FunctionLike) && ir.body(op).is_some());
        let mut uses = Self {
            counts: functions.filter(is_discardable).map(|op| (op, 0)).collect(),
            tables: SymbolTables::default(),
        };
        ir.children(root).for_each(|op| uses.count(ir, op, 1));
        uses
    }

    /// `None` for a function that must stay.
    pub fn of_discardable(&self, function: Op) -> Option<i64> {
        self.counts.get(&function).copied()
    }

    /// Adds `change` for each reference in the op or inside it.
    pub fn count(&mut self, ir: &Ir, op: Op, change: i64) {
        ir.walk(op).for_each(|user| self.count_own(ir, user, change));
    }

    pub fn count_own(&mut self, ir: &Ir, user: Op, change: i64) {
        for reference in symbol_references(ir, user) {
            if let Some(count) =
                self.tables.resolve(ir, user, reference).and_then(|symbol| self.counts.get_mut(&symbol))
            {
                *count += change;
            }
        }
    }
}
