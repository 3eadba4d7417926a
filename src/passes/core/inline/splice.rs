//! Puts a function's body in the place of a call.

use super::calls_in;
use crate::analysis::call_operands;
use crate::dialects::{inlining, rehome_stack_slots};
use crate::ir::{Attr, Block, Ir, Location, Op, Value};
use crate::passes::core::branches::{add_result_arguments, split_before};
use crate::rewrite::{At, Edit, Mapping, NewOp};

/// A deeper location gets no further caller, so that it stays within what can be read back.
const MAX_LOCATION_DEPTH: u32 = 64;

/// With `is_last` the body moves and the function goes; otherwise it is copied. Gives the calls that arrive.
pub fn splice(edit: &mut Edit, call: Op, callee: Op, is_last: bool) -> Option<Vec<Op>> {
    let is_straight = is_straight(edit, callee);
    let (head, tail) = if is_straight {
        (edit.parent_block(call)?, None)
    } else {
        split_before(edit, call).map(|(head, tail)| (head, Some(tail)))?
    };
    let (body, arguments) = (edit.region(callee, 0), call_operands(edit, call).collect::<Vec<Value>>());
    let (region, before) = (edit.block_region(head)?, edit.next_block(head));
    if is_last {
        edit.move_blocks(body, region, before);
        edit.erase(callee);
    } else {
        let values = edit.arguments(edit.entry_block(body)?).iter().copied().zip(arguments.iter().copied()).collect();
        edit.clone_region(body, region, before, &mut Mapping { values, ..Mapping::default() });
    }
    let arrived = std::iter::successors(edit.next_block(head), |&block| edit.next_block(block));
    let blocks: Vec<Block> = arrived.take_while(|&block| Some(block) != before).collect();
    let (&entry, calls) = (blocks.first()?, calls_in(edit, blocks.clone()).collect());
    add_call_site(edit, call, &blocks);
    rehome_stack_slots(edit, call, &blocks);
    let results = match tail {
        Some(tail) => {
            for exit in blocks.iter().filter_map(|&block| edit.last_op(block)).collect::<Vec<_>>() {
                if is_return(edit, exit) {
                    let jump = NewOp::new(inlining(edit, exit)?.jump).operands(edit.operands(exit)).successors([tail]);
                    edit.replace_with_new(exit, jump);
                }
            }
            edit.inline_block(entry, At::End(head), &arguments);
            add_result_arguments(edit, call, tail)
        }
        None => {
            let exit = edit.last_op(entry)?;
            edit.inline_block(entry, At::Before(call), &arguments);
            let results = edit.operands(exit).collect();
            edit.erase(exit);
            results
        }
    };
    edit.replace_op(call, &results);
    Some(calls)
}

/// Makes the call the outermost frame of each arriving op's location.
fn add_call_site(edit: &mut Edit, call: Op, blocks: &[Block]) {
    let is_shallow = |location: &Attr| location.extent().depth <= MAX_LOCATION_DEPTH;
    let Some(caller) = edit.location(call).filter(is_shallow) else { return };
    let ops: Vec<Op> = blocks.iter().flat_map(|&block| edit.ops(block)).flat_map(|op| edit.walk(op)).collect();
    for op in ops {
        let callee = edit.location(op).unwrap_or_else(Attr::unknown_location);
        if is_shallow(&callee) {
            edit.relocate(op, Attr::location(Location::CallSite { callee, caller }));
        }
    }
}

/// Whether the function is one block that ends by returning.
pub fn is_straight(ir: &Ir, function: Op) -> bool {
    ir.only_block(ir.region(function, 0)).and_then(|block| ir.last_op(block)).is_some_and(|last| is_return(ir, last))
}

pub fn is_return(ir: &Ir, op: Op) -> bool {
    inlining(ir, op).is_some_and(|rules| (rules.is_return)(ir, op))
}
