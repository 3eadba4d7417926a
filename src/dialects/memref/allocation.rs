//! The ops that create and free buffers.

use super::folds;
use super::layout::{layout, memory_space, symbol_count};
use crate::dialects::{scf, shaped};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

const SCOPE_RETURN: &str = "memref.alloca_scope.return";

const ALLOCATION: OpDef =
    OpDef { verify: Some(verify_allocation), name_hint: Some(shaped::op_mnemonic), ..OpDef::DEFAULT };

pub static OPS: &[OpDef] = &[
    ALLOCATION.named("memref.alloc", "Allocates a buffer on the heap."),
    ALLOCATION.named("memref.alloca", "Allocates a buffer on the stack, until its function or scope ends."),
    OpDef {
        name: "memref.dealloc",
        summary: "Frees a buffer that was allocated on the heap.",
        fold: Some(folds::skip_cast),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.realloc",
        summary: "Changes the size of a buffer on the heap, and keeps what fits of its contents.",
        verify: Some(verify_reallocation),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.alloca_scope",
        summary: "Runs its region, and then frees what that allocated on the stack.",
        verify: Some(scf::region_flow),
        interfaces: scf::interfaces::SCOPE,
        ..OpDef::DEFAULT
    },
    OpDef { name: SCOPE_RETURN, summary: "Ends a stack scope with these results.", ..OpDef::DEFAULT },
];

fn verify_allocation(ir: &Ir, op: Op) -> PassResult {
    shaped::verify_dynamic_sizes(ir, op, ir.operand_range_at(op, 0).len())?;
    let (given, wanted) = (ir.operand_range_at(op, 1).len(), symbol_count(ir.ty(ir.result(op, 0))));
    let message =
        format_args!("symbol operand count does not equal memref symbol count: expected {wanted}, got {given}");
    ir.require(op, given == wanted, message)?;
    // Nothing would free the stack at the top level of a module.
    let has_scope = || ir.ancestors(op).any(|outer| !ir.is(outer, "builtin.module"));
    ir.require(
        op,
        ir.is(op, "memref.alloc") || has_scope(),
        "requires an ancestor op with AutomaticAllocationScope trait",
    )
}

fn verify_reallocation(ir: &Ir, op: Op) -> PassResult {
    let (source, result) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op, 0)));
    ir.require(op, layout(source).or(layout(result)).is_none(), "supports only the identity layout")?;
    let are_alike = source.element() == result.element() && memory_space(source) == memory_space(result);
    ir.require(
        op,
        are_alike,
        format_args!("has different element types or memory spaces in '{source}' and '{result}'"),
    )?;
    shaped::verify_dynamic_sizes(ir, op, ir.operand_count(op) - 1)
}

pub fn parse_scope(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    state.results.extend(parser.arrow_types()?);
    scf::parse_body(parser, state, &[])?;
    parser.attr_dict(state)
}

pub fn print_scope(printer: &mut OpPrinter, op: Op) {
    printer.write(" ");
    scf::print_arrow_types(printer, op);
    scf::print_body(printer, op, printer.ir.region(op, 0));
    printer.attr_dict(op, &[]);
}
