//! Verifies what one edit touched, in time that does not depend on the size of the module.

use super::Dominance;
use super::verifier::{verify_block_end, verify_terminator};
use super::verify_def::{verify_after_contents, verify_before_contents};
use crate::ir::{Block, Code, Ir, Op, PassResult, SymbolTables};

#[derive(Default)]
pub struct Edited {
    /// Ops that are new, or have an operand of another type.
    pub changed: Vec<Op>,
    /// Ops that have another operand of the same type.
    pub rewired: Vec<Op>,
    /// Blocks that lost their last op.
    pub ends: Vec<Block>,
    /// Without this, a value from another block is taken to dominate its new uses.
    pub crosses_blocks: bool,
}

/// The first fault. The module must have been valid before.
pub fn verify_edit(ir: &Ir, edited: &Edited) -> PassResult {
    let (mut symbols, mut dominance) = (SymbolTables::default(), Dominance::default());
    let changed = edited.changed.iter().copied().filter(|&op| !ir.is_erased(op));
    for op in changed.clone() {
        let Some(def) = ir.def(op) else { continue };
        verify_before_contents(ir, op, def)?;
        verify_after_contents(ir, op, def)?;
        def.verify_symbol_uses.map_or(Ok(()), |verify| verify(ir, op, &mut symbols))?;
    }
    // An op's verifier checks what its regions yield.
    let last_ops = changed.clone().filter(|&op| ir.next_op(op).is_none());
    for block in last_ops.filter_map(|op| ir.parent_block(op)).chain(edited.ends.iter().copied()) {
        let Some((region, parent)) = ir.block_region(block).zip(ir.block_op(block)) else { continue };
        if !ir.is_erased(parent) {
            verify_block_end(ir, parent, region, block)?;
            verify_terminator(ir, parent, region, block)?;
            ir.def(parent).map_or(Ok(()), |def| verify_after_contents(ir, parent, def))?;
        }
    }
    for op in changed.chain(edited.rewired.iter().copied().filter(|&op| !ir.is_erased(op))) {
        let Some(block) = ir.parent_block(op).filter(|_| ir.inferred_syntax(op).is_none()) else { continue };
        for (index, value) in ir.operands(op).enumerate() {
            let is_checked = edited.crosses_blocks || ir.value_block(value) == Some(block);
            if is_checked && !dominance.value_dominates(ir, value, op) && dominance.is_reachable(ir, block) {
                let message = format_args!("operand #{index} does not dominate this use");
                return Err(ir.op_error(op, message).coded(Code::Dominance));
            }
        }
    }
    Ok(())
}
