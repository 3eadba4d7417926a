//! Building unstructured control flow.

use crate::dialects::cf::{self, Target};
use crate::dialects::ub::POISON;
use crate::ir::{Block, Ir, Op, Trait, Type, Value};
use crate::rewrite::{At, Edit, NewOp};
use std::iter::successors;

/// Up to this many ops, a tail always moves, so that a block keeps its name and arguments.
const SHORT_TAIL: usize = 64;

pub fn jump(target: Block, values: impl IntoIterator<Item = Value>) -> NewOp {
    cf::branch(&Target { block: target, values: values.into_iter().collect() })
}

pub fn fork(condition: Value, if_true: (Block, &[Value]), if_false: Block) -> NewOp {
    let target = |block, values: &[Value]| Target { block, values: values.to_vec() };
    cf::conditional_branch(condition, &target(if_true.0, if_true.1), &target(if_false, &[]))
}

/// Whether the definition of the op's parent allows the region around it no second block.
pub fn lies_in_single_block(ir: &Ir, op: Op) -> bool {
    let (Some(parent), Some(region)) = (ir.parent_op(op), ir.parent_region(op)) else { return false };
    let groups = ir.def(parent).map_or(&[][..], |def| def.regions);
    let group = groups.get(ir.region_index(region)).or(groups.last());
    ir.has_trait(parent, Trait::SingleBlock)
        || ir.has_trait(parent, Trait::GraphRegions)
        || group.is_some_and(|group| group.blocks.1 == 1)
}

pub fn poison(ty: Type) -> NewOp {
    NewOp::new(POISON).results([ty])
}

/// Cuts the op's block in two, and gives both; the op starts the second, and the first has no terminator yet.
/// The shorter part moves, or many cuts of one long block would take quadratic time.
pub fn split_before(edit: &mut Edit, op: Op) -> Option<(Block, Block)> {
    let block = edit.parent_block(op)?;
    let head: Vec<Op> = {
        let later = successors(Some(op), |&op| edit.next_op(op)).skip(SHORT_TAIL);
        edit.ops(block).zip(later).map(|(early, _)| early).take_while(|&early| early != op).collect()
    };
    let tail_is_long = successors(Some(op), |&op| edit.next_op(op)).nth(SHORT_TAIL).is_some();
    if !tail_is_long || head.last().copied() != edit.previous_op(op) {
        return Some((block, edit.split_block(op)?));
    }
    let arguments = edit.arguments(block).to_vec();
    let types: Vec<Type> = arguments.iter().map(|&argument| edit.ty(argument)).collect();
    let first = edit.create_block(edit.block_region(block)?, Some(block), &types);
    for (index, old) in arguments.into_iter().enumerate() {
        edit.replace_value(old, edit.arguments(first)[index]);
    }
    edit.set_arguments(block, &[]);
    for (branch, successor) in edit.incoming_edges(block).collect::<Vec<_>>() {
        edit.set_successor(branch, successor, first);
    }
    edit.move_ops(&head, At::End(first));
    Some((first, block))
}

/// Gives the block an argument for each of the op's results.
pub fn add_result_arguments(edit: &mut Edit, op: Op, block: Block) -> Vec<Value> {
    edit.results(op).map(|result| edit.add_argument(block, edit.ty(result))).collect()
}

/// Turns each op of this name that ends one of the blocks into a jump that passes on its operands.
pub fn jump_from_exits(edit: &mut Edit, blocks: &[Block], exit_name: &str, target: Block) {
    for &block in blocks {
        if let Some(exit) = edit.last_op(block).filter(|&exit| edit.is(exit, exit_name)) {
            edit.replace_with_new(exit, jump(target, edit.operands(exit)));
        }
    }
}
