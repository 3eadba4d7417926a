//! Which values the program's effects and its callers depend on.

use super::{Propagation, call_operands, callee_inside, has_region_flow, is_plain_return, region_edges};
use crate::ir::{Branch, Ir, Op, SymbolTables, Value};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

/// Why a value is live.
#[derive(Clone, Copy)]
pub enum Need {
    /// This op uses it, and has effects, steers control or hands it to code that cannot be seen.
    Kept(Op),
    /// It is used to compute, or is handed on to, this live value.
    Feeds(Value),
}

pub struct Liveness(FxHashMap<Value, Need>);

impl Liveness {
    /// Code that cannot run needs nothing.
    pub fn new(ir: &Ir, root: Op, propagation: &Propagation) -> Self {
        let mut graph = NeedGraph::default();
        let mut tables = SymbolTables::default();
        let can_run = |op: Op| ir.parent_block(op).is_some_and(|block| propagation.is_executable(block));
        for op in ir.walk(root).skip(1).filter(|&op| can_run(op)) {
            let parent = ir.parent_op(op).unwrap_or(root);
            let ends_region = ir.next_op(op).is_none() && ir.successor_count(op) == 0;
            if has_region_flow(ir, op) {
                graph.add_structured(ir, op, can_run);
            } else if ir.interface::<Branch>(op).is_some() {
                graph.add_branch(ir, op);
            } else if let Some(body) = callee_inside(ir, &mut tables, root, op).and_then(|function| ir.body(function)) {
                graph.add_call(ir, op, ir.arguments(body));
            } else if ends_region && ir.def(op).is_some() && parent != root && has_region_flow(ir, parent) {
                continue;
            } else if let Some(calls) = returns_to(ir, propagation, op, parent) {
                for &call in calls {
                    ir.operands(op).zip(ir.results(call)).for_each(|(operand, result)| graph.hand_on(operand, result));
                }
            } else {
                graph.add_inputs(ir, op, ir.operands(op));
            }
        }
        graph.solve(ir)
    }

    pub fn need(&self, value: Value) -> Option<Need> {
        self.0.get(&value).copied()
    }

    pub fn is_live(&self, value: Value) -> bool {
        self.0.contains_key(&value)
    }
}

fn returns_to<'a>(ir: &Ir, propagation: &'a Propagation, op: Op, parent: Op) -> Option<&'a [Op]> {
    if is_plain_return(ir, op) { propagation.all_calls(parent) } else { None }
}

#[derive(Default)]
struct NeedGraph {
    roots: Vec<(Value, Need)>,
    /// What is handed on to each value.
    sources: FxHashMap<Value, Vec<Value>>,
    /// What each op needs once any of its results is live.
    inputs: FxHashMap<Op, Vec<Value>>,
}

impl NeedGraph {
    fn hand_on(&mut self, operand: Value, receiver: Value) {
        self.sources.entry(receiver).or_default().push(operand);
    }

    fn add_inputs(&mut self, ir: &Ir, op: Op, inputs: impl Iterator<Item = Value>) {
        if ir.would_be_trivially_dead(op) {
            self.inputs.insert(op, inputs.collect());
        } else {
            self.roots.extend(inputs.map(|input| (input, Need::Kept(op))));
        }
    }

    fn add_call(&mut self, ir: &Ir, op: Op, parameters: &[Value]) {
        call_operands(ir, op).zip(parameters).for_each(|(operand, &parameter)| self.hand_on(operand, parameter));
        // Only a plain call can stop passing an argument.
        if parameters.len() != ir.operand_count(op) {
            self.roots.extend(ir.operands(op).map(|operand| (operand, Need::Kept(op))));
        }
    }

    fn add_branch(&mut self, ir: &Ir, op: Op) {
        for (block, passed) in ir.successors(op).zip(ir.forwarded_ranges(op).unwrap_or_default()) {
            for (operand, &argument) in passed.zip(ir.arguments(block)) {
                self.hand_on(ir.operand(op, operand), argument);
            }
        }
        self.add_inputs(ir, op, ir.unforwarded_operands(op));
    }

    fn add_structured(&mut self, ir: &Ir, op: Op, can_run: impl Fn(Op) -> bool) {
        let mut controls = ir.induction_values(op).to_vec();
        for edge in region_edges(ir, op).into_iter().filter(|edge| can_run(edge.from)) {
            controls.extend(edge.controls(ir));
            edge.pairs(ir).for_each(|(operand, input)| self.hand_on(operand, input));
        }
        self.add_inputs(ir, op, controls.into_iter());
    }

    fn solve(mut self, ir: &Ir) -> Liveness {
        let mut needs = FxHashMap::default();
        // Breadth first, so that each explanation is a shortest one.
        let mut queue = VecDeque::from(self.roots);
        while let Some((value, need)) = queue.pop_front() {
            if let Entry::Vacant(entry) = needs.entry(value) {
                entry.insert(need);
                let inputs = ir.defining_op(value).and_then(|op| self.inputs.remove(&op));
                let needed = inputs.into_iter().chain(self.sources.remove(&value)).flatten();
                queue.extend(needed.map(|source| (source, Need::Feeds(value))));
            }
        }
        Liveness(needs)
    }
}
