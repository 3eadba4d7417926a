//! How control and values pass between a structured op and its regions, as its `RegionBranch` interface says.

use crate::ir::{Attr, Ir, Op, Region, RegionBranch, RegionFlow, RegionSuccessor, Value};
use std::ops::Range;

/// One way in which control may pass into a region or out of the op.
pub struct RegionEdge {
    /// The structured op itself, or a terminator in one of its regions.
    pub from: Op,
    /// `None` leaves the op.
    pub to: Option<Region>,
    /// The operands of `from` that are handed on.
    pub operands: Range<usize>,
    /// The block arguments or results that receive them.
    pub inputs: Vec<Value>,
}

impl RegionEdge {
    /// Each operand with the value that receives it.
    pub fn pairs<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = (Value, Value)> + 'a {
        self.operands.clone().map(|index| ir.operand(self.from, index)).zip(self.inputs.iter().copied())
    }

    /// The operands that are not handed on, such as bounds and conditions.
    pub fn controls<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = Value> + 'a {
        ir.operands(self.from).take(self.operands.start).chain(ir.operands(self.from).skip(self.operands.end))
    }
}

fn flow(ir: &Ir, op: Op) -> Option<&'static RegionFlow> {
    ir.interface::<RegionBranch>(op)?.flow.as_ref()
}

pub fn has_region_flow(ir: &Ir, op: Op) -> bool {
    !ir.regions(op).is_empty() && flow(ir, op).is_some()
}

/// Whether the op is known to run each of its regions at most once.
pub fn runs_regions_at_most_once(ir: &Ir, op: Op) -> bool {
    ir.interface::<RegionBranch>(op).is_some_and(|branch| branch.runs_at_most_once)
}

/// Where control may go on reaching the op. `selector` is its first operand's value, if that is known.
pub fn entry_edges(ir: &Ir, op: Op, selector: Option<Attr>) -> Vec<RegionEdge> {
    let successors = flow(ir, op).into_iter().flat_map(|flow| (flow.entries)(ir, op, selector));
    successors.map(|successor| edge(ir, op, op, successor)).collect()
}

/// Where control may go from the last op of a block of `op`. `selector` is that op's first operand's value, if known.
pub fn exit_edges(ir: &Ir, op: Op, terminator: Op, selector: Option<Attr>) -> Vec<RegionEdge> {
    if ir.successor_count(terminator) > 0 {
        return Vec::new();
    }
    let successors = flow(ir, op).into_iter().flat_map(|flow| (flow.exits)(ir, op, terminator, selector));
    successors.map(|successor| edge(ir, op, terminator, successor)).collect()
}

/// Every edge of the op, whatever its operands are.
pub fn region_edges(ir: &Ir, op: Op) -> Vec<RegionEdge> {
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let exits = blocks.filter_map(|block| ir.last_op(block)).flat_map(|last| exit_edges(ir, op, last, None));
    entry_edges(ir, op, None).into_iter().chain(exits).collect()
}

fn edge(ir: &Ir, op: Op, from: Op, RegionSuccessor { region, operands }: RegionSuccessor) -> RegionEdge {
    let to = region.and_then(|index| ir.regions(op).get(index)).copied();
    // A conditional without an else block goes straight on.
    let entry = to.and_then(|region| ir.entry_block(region));
    let counters = if region == Some(0) { ir.induction_values(op).len() } else { 0 };
    let inputs = match entry {
        Some(block) => ir.arguments(block).iter().skip(counters).copied().collect(),
        None => ir.results(op).collect(),
    };
    let count = ir.operand_count(from);
    RegionEdge { from, to: entry.and(to), operands: operands.start.min(count)..operands.end.min(count), inputs }
}
