//! An estimate of what a module costs to run: FLOPs, bytes moved and peak memory. `docs/cost.md` states the model.
//!
//! Each op is priced on its own, by the table in `rules`. An op that holds or calls others has an edge to each of
//! them, weighted by how often it runs them. The ops are listed with the held before their holders and callees before
//! callers, so one sweep up the list gives what each op costs with all that it runs, and one sweep down gives how
//! often each runs. No call tree is expanded, and the time is linear in the module.

mod amount;
mod formulas;
mod groups;
mod memory;
mod rules;
mod sizes;
#[cfg(test)]
mod tests;
mod trips;

pub use amount::{Amount, Work};
pub use groups::{Grouping, Sum};
pub use memory::Held;

use crate::analysis::{CallGraph, symbol_references};
use crate::ir::{Callable, IdTable, Ir, Op, Region, SymbolTables};
use memory::Footprints;
use rules::{Rule, Rules};
use std::ops::Range;

const ONCE: Amount = Amount { known: 1, is_partial: false };
const AT_LEAST_ONCE: Amount = Amount { known: 1, is_partial: true };

pub struct Priced {
    pub op: Op,
    /// Of one run, without the ops that it holds or calls.
    pub own: Work,
    /// Of one run, with them.
    pub whole: Work,
    /// How often it runs when each entry function runs once.
    pub runs: Amount,
    rule: Rule,
    edges: Range<usize>,
    /// How many edges lead here.
    callers: u32,
}

impl Priced {
    /// False for a function, a module or a terminator, which a list of costs leaves out.
    pub fn is_listed(&self, ir: &Ir) -> bool {
        let is_holder = ir.parent_op(self.op).is_none() || ir.symbol_name(self.op).is_some() && self.rule.is_control();
        let only_passes_on = self.rule == Rule::Free && ir.has_trait(self.op, crate::ir::Trait::Terminator);
        !is_holder && !only_passes_on
    }
}

#[derive(Clone, Copy)]
struct Edge {
    to: usize,
    times: Amount,
}

#[derive(Default)]
pub struct Estimate {
    /// The root is last.
    ops: Vec<Priced>,
    edges: Vec<Edge>,
    /// One more than an op's index.
    numbers: IdTable<Op, u32>,
    /// The functions that nothing calls, and that the totals are of.
    pub entries: Vec<Op>,
    footprints: Footprints,
}

fn is_function(ir: &Ir, op: Op) -> bool {
    ir.interface::<Callable>(op).is_some()
}

impl Estimate {
    pub fn of(ir: &Ir) -> Self {
        let mut builder =
            Builder { ir, rules: Rules::default(), symbols: SymbolTables::default(), made: Self::default() };
        let graph = CallGraph::of_references(ir, ir.root());
        for component in graph.components() {
            let is_recursive = component.len() > 1 || graph.calls(component[0], component[0]);
            component.into_iter().for_each(|function| builder.add_all(function, is_recursive));
        }
        if builder.made.index_of(ir.root()).is_none() {
            builder.add_all(ir.root(), false);
        }
        let mut estimate = builder.made;
        estimate.count_runs();
        estimate
    }

    fn count_runs(&mut self) {
        self.ops.last_mut().into_iter().for_each(|root| root.runs = ONCE);
        for index in (0..self.ops.len()).rev() {
            let Priced { runs, ref edges, .. } = self.ops[index];
            for edge in &self.edges[edges.clone()] {
                self.ops[edge.to].runs = self.ops[edge.to].runs + runs.times(edge.times);
            }
        }
    }

    fn index_of(&self, op: Op) -> Option<usize> {
        (self.numbers.get(op) as usize).checked_sub(1)
    }

    /// `None` for an op inside the body of a reduction or the like, whose work is its holder's.
    pub fn get(&self, op: Op) -> Option<&Priced> {
        self.ops.get(self.index_of(op)?)
    }

    /// In text order.
    pub fn listed<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = &'a Priced> {
        ir.walk(ir.root()).filter_map(|op| self.get(op)).filter(|priced| priced.is_listed(ir))
    }

    pub fn total(&self) -> Work {
        self.ops.last().map_or_else(Work::default, |root| root.whole)
    }

    /// Why the totals are only lower bounds: each cause, with the first op that has it and their number.
    pub fn gaps(&self, ir: &Ir) -> Vec<(&'static str, Op, usize)> {
        let mut gaps: Vec<(&'static str, Op, usize)> = Vec::new();
        for priced in ir.walk(ir.root()).filter_map(|op| self.get(op)).filter(|it| it.runs != Amount::ZERO) {
            let is_open = |edge: &Edge| edge.times.is_partial && self.ops[edge.to].whole != Work::default();
            let is_partial = priced.own.flops.is_partial || priced.own.bytes.is_partial;
            let cause = match priced.rule {
                Rule::Unknown => "no formula",
                rule if is_partial && rule.is_control() => "a callee that is missing or recursive",
                _ if is_partial => "an unknown shape",
                _ if self.edges[priced.edges.clone()].iter().any(is_open) => "an unknown trip count",
                _ => continue,
            };
            match gaps.iter_mut().find(|gap| gap.0 == cause) {
                Some(gap) => gap.2 += 1,
                None => gaps.push((cause, priced.op, 1)),
            }
        }
        gaps
    }
}

/// A region that an op runs, with the function that it is the body of, if it is not the op's own.
type Part = (Region, Option<Op>);

struct Builder<'a> {
    ir: &'a Ir,
    rules: Rules,
    symbols: SymbolTables,
    made: Estimate,
}

impl Builder<'_> {
    /// Prices a function or the root, and all in it but other functions.
    fn add_all(&mut self, unit: Op, is_recursive: bool) {
        let ir = self.ir;
        let (mut ops, mut pending) = (Vec::new(), vec![unit]);
        while let Some(op) = pending.pop() {
            ops.push(op);
            let rule = self.rules.of(ir, op);
            if rule.is_control() || rule == Rule::Unknown {
                pending.extend(ir.children(op).filter(|&child| !is_function(ir, child)));
            }
        }
        ops.into_iter().rev().for_each(|op| self.add(op, is_recursive && op == unit));
    }

    fn add(&mut self, op: Op, is_recursive: bool) {
        let ir = self.ir;
        let rule = self.rules.of(ir, op);
        let (parts, is_whole) = self.parts(op, rule);
        let own = if is_whole { formulas::work(ir, &mut self.rules, op) } else { Work::UNKNOWN };
        let mut edges: Vec<Vec<Edge>> = parts.iter().map(|&part| self.edges_into(part)).collect();
        let work = |made: &Estimate, edges: &[Edge]| {
            let mut sum = Work::default();
            edges.iter().for_each(|edge| sum += made.ops[edge.to].whole.times(edge.times));
            sum
        };
        let times: Vec<Amount> = match (rule, &parts[..]) {
            _ if is_recursive => vec![AT_LEAST_ONCE; parts.len()],
            (Rule::Sequence, _) => vec![ONCE; parts.len()],
            (Rule::Repeat, _) => vec![ir.trip_count(op).into(); parts.len()],
            (Rule::While, &[(condition, _), (body, _)]) => {
                let blocks = ir.only_block(condition).zip(ir.only_block(body));
                let trips = Amount::from(blocks.and_then(|(test, body)| trips::counted_trips(ir, op, test, body)));
                vec![trips + ONCE, trips]
            }
            (Rule::Choice, _) => {
                let weight = |&part: &usize| {
                    let work = work(&self.made, &edges[part]);
                    (work.flops.is_partial, work.bytes.is_partial, work)
                };
                let costliest = (0..parts.len()).rev().max_by_key(weight);
                (0..parts.len()).map(|part| u64::from(Some(part) == costliest).into()).collect()
            }
            _ => vec![Amount::UNKNOWN; parts.len()],
        };
        for (edges, &times) in edges.iter_mut().zip(&times) {
            edges.iter_mut().for_each(|edge| edge.times = edge.times.times(times));
        }
        let edges = edges.concat();
        let mut whole = work(&self.made, &edges);
        whole += own;
        let made = &mut self.made;
        edges.iter().for_each(|edge| made.ops[edge.to].callers += 1);
        let start = made.edges.len();
        made.edges.extend(edges);
        made.ops.push(Priced { op, own, whole, runs: Amount::ZERO, rule, edges: start..made.edges.len(), callers: 0 });
        *made.numbers.entry(op) = made.ops.len() as u32;
        made.footprints.add(ir, &mut self.rules, op, &parts, is_whole);
    }

    /// What the op runs, a condition before a body; and whether that is all of it.
    fn parts(&mut self, op: Op, rule: Rule) -> (Vec<Part>, bool) {
        let ir = self.ir;
        if !rule.is_control() && rule != Rule::Unknown {
            return (Vec::new(), true);
        }
        if !ir.regions(op).is_empty() {
            return (ir.regions(op).iter().map(|&region| (region, None)).collect(), true);
        }
        let references = match rule {
            Rule::While => ["cond", "body"].iter().filter_map(|name| ir.attr(op, name)).collect(),
            _ => symbol_references(ir, op),
        };
        let callees = references.iter().filter_map(|&reference| self.symbols.resolve(ir, op, reference));
        let priced = callees.filter(|&callee| is_function(ir, callee) && self.made.index_of(callee).is_some());
        let parts: Vec<Part> = priced.map(|callee| (ir.region(callee, 0), Some(callee))).collect();
        let is_whole = rule == Rule::Unknown || (!parts.is_empty() && parts.len() == references.len());
        (parts, is_whole)
    }

    /// For one run of the part.
    fn edges_into(&mut self, (region, function): Part) -> Vec<Edge> {
        let (ir, made) = (self.ir, &mut self.made);
        if let Some(function) = function {
            return Vec::from_iter(made.index_of(function).map(|to| Edge { to, times: ONCE }));
        }
        let is_uncalled = |op| is_function(ir, op) && made.get(op).is_some_and(|priced| priced.callers == 0);
        let uncalled: Vec<Op> = ir.region_ops(region).filter(|&op| is_uncalled(op)).collect();
        let has_public = uncalled.iter().any(|&op| ir.visibility(op) == "public");
        let entries = uncalled.into_iter().filter(|&op| !has_public || ir.visibility(op) == "public");
        let mut edges = Vec::new();
        for function in entries {
            made.entries.push(function);
            edges.extend(made.index_of(function).map(|to| Edge { to, times: ONCE }));
        }
        for (block, is_in_cycle) in ir.blocks(region).zip(memory::blocks_in_cycles(ir, region)) {
            let times = if is_in_cycle { Amount::UNKNOWN } else { ONCE };
            let ops = ir.ops(block).filter(|&op| !is_function(ir, op)).filter_map(|op| made.index_of(op));
            edges.extend(ops.map(|to| Edge { to, times }));
        }
        edges
    }
}
