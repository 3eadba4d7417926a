//! The rules of the sequential `scf` ops.

use super::{YIELD, case_values};
use crate::analysis::region_edges;
use crate::ir::{Ir, Op, PassResult, Type};
use rustc_hash::FxHashSet;

/// What is handed on along each edge must be what its receiver takes.
pub fn region_flow(ir: &Ir, op: Op) -> PassResult {
    for edge in region_edges(ir, op).iter().filter(|edge| edge.from == op || ir.dialect(edge.from) == ir.dialect(op)) {
        let fault = |problem: std::fmt::Arguments| {
            let to = edge.to.map_or("its results".into(), |region| format!("region #{}", ir.region_index(region)));
            let from = ir.name(edge.from);
            Err(ir.op_error(op, format_args!("along the control flow edge from {from} to {to}: {problem}")))
        };
        let (given, taken) = (edge.operands.len(), edge.inputs.len());
        if given != taken {
            return fault(format_args!(
                "the branch point has {given} operands, but the successor needs {taken} inputs"
            ));
        }
        for (index, (given, taken)) in edge.pairs(ir).map(|(operand, input)| (ir.ty(operand), ir.ty(input))).enumerate()
        {
            if given != taken && given != Type::unknown() {
                return fault(format_args!(
                    "operand type #{index} '{given}' should match successor input type '{taken}'"
                ));
            }
        }
    }
    Ok(())
}

pub fn for_loop(ir: &Ir, op: Op) -> PassResult {
    let (arguments, carried) = (ir.body(op).map_or(&[][..], |body| ir.arguments(body)), ir.result_count(op));
    ir.require(
        op,
        ir.operand_count(op) == 3 + carried,
        "mismatch in number of loop-carried values and defined values",
    )?;
    ir.require(op, arguments.len() == 1 + carried, "mismatch in number of basic block args and defined values")?;
    let has_type_of_bounds = ir.ty(arguments[0]) == ir.ty(ir.operand(op, 0));
    ir.require(op, has_type_of_bounds, "expected induction variable to be same type as bounds and step")?;
    region_flow(ir, op)
}

pub fn conditional(ir: &Ir, op: Op) -> PassResult {
    let has_else = ir.entry_block(ir.region(op, 1)).is_some();
    ir.require(op, has_else || ir.result_count(op) == 0, "must have an else block if defining values")?;
    region_flow(ir, op)
}

pub fn while_loop(ir: &Ir, op: Op) -> PassResult {
    for (&region, (name, terminator)) in ir.regions(op).iter().zip([("before", "scf.condition"), ("after", YIELD)]) {
        let ends_well =
            ir.entry_block(region).and_then(|block| ir.last_op(block)).is_some_and(|last| ir.is(last, terminator));
        ir.require(op, ends_well, format_args!("expects the '{name}' region to terminate with '{terminator}'"))?;
    }
    region_flow(ir, op)
}

pub fn execute_region(ir: &Ir, op: Op) -> PassResult {
    ir.require(op, ir.body(op).is_some(), "region needs to have at least one block")?;
    region_flow(ir, op)
}

pub fn index_switch(ir: &Ir, op: Op) -> PassResult {
    let (cases, regions) = (case_values(ir, op), ir.regions(op).len() - 1);
    ir.require(op, cases.len() == regions, format_args!("has {regions} case regions but {} case values", cases.len()))?;
    let mut seen = FxHashSet::default();
    if let Some(repeated) = cases.iter().find(|&&case| !seen.insert(case)) {
        return Err(ir.op_error(op, format_args!("has duplicate case value: {repeated}")));
    }
    region_flow(ir, op)
}
