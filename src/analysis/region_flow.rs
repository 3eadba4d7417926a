//! How control and values pass between a structured op and its regions: MLIR's `RegionBranchOpInterface`.

use crate::ir::{Attr, Ir, Op, Region, Value};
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
        ir.operands(self.from).skip(self.operands.start).zip(self.inputs.iter().copied())
    }
}

/// The bounds and step come before an `scf.for`'s initial values.
const FOR_CONTROLS: usize = 3;

pub fn has_region_flow(ir: &Ir, op: Op) -> bool {
    !ir.regions(op).is_empty()
        && ir.def(op).is_some()
        && matches!(
            ir.name(op),
            "scf.if" | "scf.for" | "scf.while" | "scf.index_switch" | "scf.execute_region" | "memref.alloca_scope"
        )
}

/// Whether the op is known to run each of its regions at most once.
pub fn runs_regions_at_most_once(ir: &Ir, op: Op) -> bool {
    ir.def(op).is_some() && matches!(ir.name(op), "scf.if" | "scf.index_switch" | "tf.IfRegion" | "tf.CaseRegion")
}

/// Where control may go on reaching the op. `selector` is its first operand's value, if that is known.
pub fn entry_edges(ir: &Ir, op: Op, selector: Option<Attr>) -> Vec<RegionEdge> {
    let regions = ir.regions(op);
    let targets: Vec<Option<Region>> = match (ir.name(op), selector) {
        ("scf.if", Some(condition)) if condition.as_bool().is_some() => {
            vec![Some(regions[usize::from(condition.as_bool() == Some(false))])]
        }
        ("scf.index_switch", Some(index)) if index.as_i64().is_some() => {
            let cases = ir.attr(op, "cases").and_then(Attr::as_i64_array).unwrap_or_default();
            let case = cases.iter().position(|&case| Some(case) == index.as_i64());
            vec![regions.get(case.map_or(0, |case| case + 1)).copied()]
        }
        ("scf.if" | "scf.index_switch", _) => regions.iter().copied().map(Some).collect(),
        ("scf.for", _) => vec![Some(regions[0]), None],
        _ => vec![Some(regions[0])],
    };
    let first = match ir.name(op) {
        "scf.for" => FOR_CONTROLS,
        "scf.while" => 0,
        _ => ir.operand_count(op),
    };
    targets.into_iter().map(|to| edge(ir, op, op, first, to)).collect()
}

/// Where control may go from the last op of a block of `op`. `selector` is that op's first operand's value, if known.
pub fn exit_edges(ir: &Ir, op: Op, terminator: Op, selector: Option<Attr>) -> Vec<RegionEdge> {
    let regions = ir.regions(op);
    let (first, targets) = match ir.name(op) {
        _ if ir.successor_count(terminator) > 0 => (0, Vec::new()),
        "scf.while" if ir.is(terminator, "scf.condition") => match selector.and_then(Attr::as_bool) {
            Some(goes_on) => (1, vec![goes_on.then_some(regions[1])]),
            None => (1, vec![Some(regions[1]), None]),
        },
        "scf.while" => (0, vec![Some(regions[0])]),
        "scf.for" => (0, vec![Some(regions[0]), None]),
        _ => (0, vec![None]),
    };
    targets.into_iter().map(|to| edge(ir, op, terminator, first, to)).collect()
}

/// Every edge of the op, whatever its operands are.
pub fn region_edges(ir: &Ir, op: Op) -> Vec<RegionEdge> {
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let exits = blocks.filter_map(|block| ir.last_op(block)).flat_map(|last| exit_edges(ir, op, last, None));
    entry_edges(ir, op, None).into_iter().chain(exits).collect()
}

/// The region's arguments that no edge gives a value: a loop's counter.
pub fn counters(ir: &Ir, op: Op) -> &[Value] {
    ir.body(op).filter(|_| ir.is(op, "scf.for")).and_then(|body| ir.arguments(body).get(..1)).unwrap_or_default()
}

fn edge(ir: &Ir, op: Op, from: Op, first: usize, to: Option<Region>) -> RegionEdge {
    // An `scf.if` without an else block goes straight on.
    let entry = to.and_then(|region| ir.entry_block(region));
    let inputs = match entry {
        Some(block) => ir.arguments(block).iter().skip(counters(ir, op).len()).copied().collect(),
        None => ir.results(op).collect(),
    };
    RegionEdge { from, to: entry.and(to), operands: first..ir.operand_count(from), inputs }
}
