//! The canonicalization patterns of `scf`, in the order in which they are tried.

mod carried;
mod conditional;
mod for_loop;
mod joined_conditionals;
mod parallel_loops;
mod straight;
mod while_loop;

use crate::dialects::scf::{ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, While};
use crate::dialects::tensor;
use crate::ir::{Block, Ir, Op, Region, Type, Value};
use crate::rewrite::{At, Edit, NewOp, Pattern};

const IF: &[&str] = &[If::NAME];
const FOR: &[&str] = &[For::NAME];
const FORALL: &[&str] = &[Forall::NAME];
const WHILE: &[&str] = &[While::NAME];
const SEQUENTIAL: &[&str] = &[If::NAME, For::NAME, While::NAME, IndexSwitch::NAME, ExecuteRegion::NAME];

#[rustfmt::skip]
pub const PATTERNS: &[Pattern] = &[
    Pattern::new("region-inlined", &[ExecuteRegion::NAME], &straight::inline_region),
    Pattern::new("constant-case", &[IndexSwitch::NAME], &straight::take_constant_case)
        .needing("a constant operand"),
    Pattern::new("branches-swapped", IF, &conditional::swap_branches)
        .needing("a negated condition and an else region"),
    Pattern::new("ifs-joined", IF, &joined_conditionals::join_neighbours)
        .needing("an scf.if on the same or the opposite condition right before it"),
    Pattern::new("ifs-nested", IF, &joined_conditionals::join_nested)
        .needing("nothing but another scf.if inside, and else regions that only yield"),
    Pattern::new("condition-known", IF, &conditional::propagate_condition)
        .needing("a use of the condition inside its regions"),
    Pattern::new("if-to-select", IF, &conditional::select_outer_values)
        .needing("a result that both regions take from outside"),
    Pattern::new("empty-else", IF, &conditional::drop_empty_else)
        .needing("an else region that only yields, and no results"),
    Pattern::new("constant-case", IF, &straight::take_constant_branch)
        .needing("a constant condition"),
    Pattern::new("result-known", IF, &conditional::replace_known_results)
        .needing("a used result that is one value either way, or is true in one region and false in the other"),
    Pattern::new("trivial-loop", FOR, &for_loop::remove_trivial_loop)
        .needing("bounds that give no or one iteration, or a body that only yields values from outside"),
    Pattern::new("cast-into-loop", FOR, &for_loop::carry_precise_type)
        .needing("an initial value that is a tensor.cast to a vaguer type, and one use of its result"),
    Pattern::new("condition-known", WHILE, &while_loop::propagate_condition)
        .needing("a condition that is also passed to the second region, and used there"),
    Pattern::new("comparison-known", WHILE, &while_loop::propagate_comparison)
        .needing("a repeat of the loop's arith.cmpi in the second region"),
    Pattern::new("arguments-aligned", WHILE, &while_loop::align_arguments)
        .needing("a test that passes on all its arguments, in another order"),
    Pattern::new("if-moved-down", WHILE, &while_loop::move_if_down)
        .needing("an scf.if on the loop's condition right before the test, whose else region only yields"),
    Pattern::new("trivial-loop", &[Parallel::NAME], &parallel_loops::shrink_parallel)
        .needing("a dimension of no or one iteration"),
    Pattern::new("loops-merged", &[Parallel::NAME], &parallel_loops::merge_nested)
        .needing("nothing but another scf.parallel inside, whose bounds come from outside, and no reductions"),
    Pattern::new("static-size", FORALL, &parallel_loops::make_bounds_static)
        .needing("a bound or step that is a constant operand"),
    Pattern::new("output-unchanged", FORALL, &parallel_loops::drop_idle_outputs)
        .needing("a shared output that is never written, or whose result is unused"),
    Pattern::new("trivial-loop", FORALL, &parallel_loops::shrink_forall)
        .needing("a static dimension of no or one iteration"),
    Pattern::new("same-shape", &[tensor::Dim::NAME], &parallel_loops::ask_shared_output)
        .needing("a tensor that is the result of an scf.forall"),
    Pattern::new("one-source", SEQUENTIAL, &carried::forward_only_sources)
        .needing("a used result or argument that only one value from outside can reach"),
    Pattern::new("carried-twice", SEQUENTIAL, &carried::merge_duplicates)
        .needing("two results or arguments that always receive the same"),
    Pattern::new("carried-for-nothing", SEQUENTIAL, &carried::drop_unused)
        .needing("a carried value that nothing uses"),
];

/// The block of one of the op's regions, and its terminator, unless that was read from unknown syntax.
#[inline]
fn body(ir: &Ir, op: Op, region: usize) -> Option<(Block, Op)> {
    let block = ir.entry_block(ir.region(op, region))?;
    Some((block, ir.last_op(block).filter(|&last| ir.def(last).is_some())?))
}

/// What the terminator of one of the op's regions hands on; nothing if the region is empty.
fn yielded(ir: &Ir, op: Op, region: usize) -> Vec<Value> {
    body(ir, op, region).map_or(Vec::new(), |(_, terminator)| ir.operands(terminator).collect())
}

fn holds_only_terminator(ir: &Ir, region: Region) -> bool {
    ir.region_ops(region).nth(1).is_none()
}

/// Makes an op like `op` in front of it, with other operands and results, and moves the regions over.
fn rebuild(edit: &mut Edit, op: Op, operands: Vec<Value>, results: Vec<Type>) -> Op {
    let new = edit.create(At::Before(op), NewOp::like(edit, op).operands(operands).results(results));
    for index in 0..edit.regions(op).len() {
        edit.move_blocks(edit.region(op, index), edit.region(new, index), None);
    }
    new
}

/// Erases `old` in favour of `new`, which has taken over its regions.
fn hand_over(edit: &mut Edit, old: Op, new: Op, results: &[Value]) {
    edit.note_replacement(old, new);
    edit.results(old).zip(results).for_each(|(old, &new)| edit.replace_value(old, new));
    edit.erase(old);
}

/// Puts the ops of one of its blocks in the place of `op`.
pub fn replace_with_block(edit: &mut Edit, op: Op, block: Block, arguments: &[Value]) {
    let Some(terminator) = edit.last_op(block) else { return };
    edit.inline_block(block, At::Before(op), arguments);
    edit.replace_op(op, &edit.operands(terminator).collect::<Vec<_>>());
    edit.erase(terminator);
}
