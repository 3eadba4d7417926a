//! Which functions call which.

use super::symbol_references;
use crate::ir::{Attr, Call, Callable, Ir, Op, SymbolTables, Trait, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// The `@name` that a direct call calls.
pub fn callee_reference(ir: &Ir, op: Op) -> Option<Attr> {
    ir.interface::<Call>(op)?.callee(ir, op)
}

/// The values that a call hands to its callee.
pub fn call_operands(ir: &Ir, op: Op) -> impl ExactSizeIterator<Item = Value> {
    ir.interface::<Call>(op).map_or(0..0, |call| call.arguments(ir, op)).map(move |index| ir.operand(op, index))
}

/// The function that a direct call calls.
pub fn callee(ir: &Ir, tables: &mut SymbolTables, op: Op) -> Option<Op> {
    tables.resolve(ir, op, callee_reference(ir, op)?).filter(|&symbol| ir.interface::<Callable>(symbol).is_some())
}

/// The callee, if its body lies inside `root` and takes the call's arguments one for one.
pub fn callee_inside(ir: &Ir, tables: &mut SymbolTables, root: Op, op: Op) -> Option<Op> {
    let takes_operands = |body| ir.arguments(body).len() == call_operands(ir, op).len();
    let is_inside = |function| function != root && ir.is_ancestor(root, function);
    callee(ir, tables, op).filter(|&function| is_inside(function) && ir.body(function).is_some_and(takes_operands))
}

/// Whether the op ends its function by handing its operands to the call as they are. `async.return` does not.
pub fn is_plain_return(ir: &Ir, exit: Op) -> bool {
    let signature = |function| (ir.interface::<Callable>(function)?.signature)(ir, function);
    ir.has_trait(exit, Trait::ReturnLike)
        && ir.parent_op(exit).and_then(signature).is_some_and(|(_, results)| {
            results.len() == ir.operand_count(exit)
                && ir.operand_types(exit).zip(results).all(|(given, declared)| given == declared || given.is_unknown())
        })
}

/// The functions that have a body, in text order, each with those that it leads to.
pub struct CallGraph(IndexMap<Op, IndexSet<Op, FxBuildHasher>, FxBuildHasher>);

impl CallGraph {
    /// MLIR's `CallGraph`: only direct calls are edges.
    pub fn of_calls(ir: &Ir, root: Op) -> Self {
        Self::new(ir, root, |op| callee_reference(ir, op).into_iter().collect())
    }

    /// Every reference is an edge, such as a `tf.While`'s to its body.
    pub fn of_references(ir: &Ir, root: Op) -> Self {
        Self::new(ir, root, |op| symbol_references(ir, op))
    }

    fn new(ir: &Ir, root: Op, references: impl Fn(Op) -> Vec<Attr>) -> Self {
        let is_node = |&op: &Op| ir.interface::<Callable>(op).is_some() && ir.body(op).is_some();
        let mut tables = SymbolTables::default();
        let mut edges_of = |function: Op| {
            let mut targets = IndexSet::<Op, FxBuildHasher>::default();
            for op in ir.walk_through(function, |op| op == function || !is_node(&op)).skip(1) {
                let symbols = references(op).into_iter().filter_map(|reference| tables.resolve(ir, op, reference));
                targets.extend(symbols.chain([op]).filter(is_node));
            }
            targets
        };
        Self(ir.walk(root).filter(is_node).map(|function| (function, edges_of(function))).collect())
    }

    /// Whether there is a direct edge. A function nested in another counts as called by it.
    pub fn calls(&self, caller: Op, callee: Op) -> bool {
        self.0.get(&caller).is_some_and(|callees| callees.contains(&callee))
    }

    /// The groups of functions that reach each other, callees before callers, by Tarjan's algorithm.
    pub fn components(&self) -> Vec<Vec<Op>> {
        const UNSEEN: usize = 0;
        const DONE: usize = usize::MAX;
        struct Visit {
            node: usize,
            next_edge: usize,
            lowest: usize,
        }
        // A node's number is its height on the stack of open nodes.
        let mut numbers = vec![UNSEEN; self.0.len()];
        let (mut open, mut visits, mut components) = (Vec::new(), Vec::<Visit>::new(), Vec::new());
        for start in 0..self.0.len() {
            let mut next = Some(start).filter(|&node| numbers[node] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    open.push(node);
                    numbers[node] = open.len();
                    visits.push(Visit { node, next_edge: 0, lowest: open.len() });
                }
                let Some(visit) = visits.last_mut() else { break };
                if let Some(target) = self.0[visit.node].get_index(visit.next_edge) {
                    visit.next_edge += 1;
                    match self.0.get_index_of(target) {
                        Some(node) if numbers[node] == UNSEEN => next = Some(node),
                        Some(node) => visit.lowest = visit.lowest.min(numbers[node]),
                        None => {}
                    }
                    continue;
                }
                let Visit { node, lowest, .. } = *visit;
                visits.pop();
                if lowest == numbers[node] {
                    let members = open.split_off(lowest - 1);
                    members.iter().for_each(|&member| numbers[member] = DONE);
                    components.push(members.iter().rev().map(|&member| self.0.keys()[member]).collect());
                } else if let Some(caller) = visits.last_mut() {
                    caller.lowest = caller.lowest.min(lowest);
                }
            }
        }
        components
    }
}
