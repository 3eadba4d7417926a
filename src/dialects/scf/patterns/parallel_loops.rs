//! Patterns on `scf.parallel` and `scf.forall`.

use super::for_loop::{Trips, constant_trips, trips};
use super::{body, hand_over, rebuild};
use crate::dialects::arith;
use crate::dialects::scf::Forall;
use crate::dialects::scf::parallel::STATIC_BOUNDS;
use crate::dialects::shaped::{IndexList, Slice, because_of_constant};
use crate::dialects::tensor;
use crate::ir::{Attr, Block, DYNAMIC, Evidence, Int, Ir, OPERAND_SEGMENT_SIZES, Op, Reason, Value, View};
use crate::rewrite::{At, Edit, NewOp, Outcome, Rewriter};
use rustc_hash::FxHashMap;

static NEVER_RUNS: Reason = Reason::new("trivial-loop", "{0} never runs its body");
static ONE_VALUE: Reason = Reason::new("trivial-loop", "the counter {1} of {0} takes only one value");
static LOOPS_MERGED: Reason = Reason::new("loops-merged", "{0} holds nothing but {1}, so one grid covers both");
static OUTPUT_UNCHANGED: Reason =
    Reason::new("output-unchanged", "{0} need not share {1}: no thread writes to it, or nothing uses the result");
static SAME_SHAPE: Reason = Reason::new("same-shape", "{0} can ask {1}, as a loop keeps the shape of what it shares");

const OUTPUTS: usize = 3;

fn group(ir: &Ir, op: Op, declared: usize) -> Vec<Value> {
    ir.operand_range_at(op, declared).map(|index| ir.operand(op, index)).collect()
}

fn set_groups(edit: &mut Edit, op: Op, groups: &[Vec<Value>]) {
    edit.set_operands(op, &groups.concat());
    edit.set_attr(
        op,
        OPERAND_SEGMENT_SIZES,
        Attr::i32_array(&groups.iter().map(|group| group.len() as i32).collect::<Vec<_>>()),
    );
}

fn without<T: Copy>(items: &[T], is_dropped: &[bool]) -> Vec<T> {
    items.iter().zip(is_dropped).filter(|&(_, &is_dropped)| !is_dropped).map(|(&item, _)| item).collect()
}

/// Erases a loop that never runs. Else `shrink` learns which dimensions have just one value.
fn drop_dimensions(
    rw: &mut Rewriter,
    op: Op,
    trips: &[Option<Trips>],
    shrink: impl FnOnce(&mut Edit, Block, &[bool]),
) -> Outcome {
    if trips.contains(&Some(Trips::Zero)) {
        return Some(rw.rewrite(NEVER_RUNS.of(op), |edit| edit.replace_op(op, &group(edit, op, OUTPUTS))));
    }
    let (block, is_single): (Block, Vec<bool>) =
        (rw.body(op)?, trips.iter().map(|trips| *trips == Some(Trips::One)).collect());
    let counter = rw.arguments(block)[is_single.iter().position(|&is_single| is_single)?];
    Some(rw.rewrite(ONE_VALUE.of((op, counter)), |edit| shrink(edit, block, &is_single)))
}

pub fn shrink_parallel(rw: &mut Rewriter, op: Op) -> Outcome {
    let bounds = [0, 1, 2].map(|declared| group(rw, op, declared));
    let trips: Vec<_> =
        (0..bounds[0].len()).map(|index| trips(rw, bounds.each_ref().map(|group| group[index]), false)).collect();
    let (inits, (_, reduce)) = (group(rw, op, OUTPUTS), body(rw, op, 0)?);
    drop_dimensions(rw, op, &trips, |edit, block, is_single| {
        for index in (0..is_single.len()).filter(|&index| is_single[index]) {
            edit.replace_value(edit.arguments(block)[index], bounds[0][index]);
        }
        if is_single.contains(&false) {
            edit.erase_arguments(block, |index| is_single[index]);
            let [lower, upper, step] = bounds.map(|group| without(&group, is_single));
            return set_groups(edit, op, &[lower, upper, step, inits]);
        }
        edit.inline_block(block, At::Before(op), &[]);
        for (index, init) in inits.into_iter().enumerate() {
            let Some((reduction, exit)) = body(edit, reduce, index) else { continue };
            edit.inline_block(reduction, At::Before(reduce), &[init, edit.operand(reduce, index)]);
            edit.replace_value(edit.result(op, index), edit.operand(exit, 0));
            edit.erase(exit);
        }
        edit.erase(reduce);
        edit.erase(op);
    })
}

pub fn merge_nested(rw: &mut Rewriter, outer: Op) -> Outcome {
    let (block, exit) = body(rw, outer, 0)?;
    let inner = rw
        .first_op(block)
        .filter(|&inner| rw.next_op(inner) == Some(exit) && rw.op_name(inner) == rw.op_name(outer))?;
    let (inner_block, inner_exit) = body(rw, inner, 0)?;
    if rw.result_count(outer) + rw.result_count(inner) > 0
        || rw.operands(inner).any(|bound| rw.argument_owner(bound) == Some(block))
    {
        return None;
    }
    Some(rw.rewrite(LOOPS_MERGED.of((outer, inner)), |edit| {
        set_groups(
            edit,
            outer,
            &[0, 1, 2, OUTPUTS].map(|declared| [group(edit, outer, declared), group(edit, inner, declared)].concat()),
        );
        let counters = edit.arguments(inner_block).to_vec();
        let counters: Vec<Value> =
            counters.into_iter().map(|counter| edit.add_argument(block, edit.ty(counter))).collect();
        edit.inline_block(inner_block, At::Before(inner), &counters);
        edit.erase(inner_exit);
        edit.note_replacement(inner, outer);
        edit.erase(inner);
    }))
}

fn forall_bounds(ir: &Ir, op: Op) -> [IndexList; 3] {
    let entries = |declared: usize| {
        ir.attr(op, STATIC_BOUNDS[declared]).and_then(Attr::as_i64_array).unwrap_or_default().to_vec()
    };
    [0, 1, 2].map(|declared| IndexList { entries: entries(declared), operands: group(ir, op, declared) })
}

fn set_forall_bounds(edit: &mut Edit, op: Op, bounds: [IndexList; 3]) {
    STATIC_BOUNDS.iter().zip(&bounds).for_each(|(name, list)| edit.set_attr(op, name, Attr::i64_array(&list.entries)));
    let [lower, upper, step] = bounds.map(|list| list.operands);
    set_groups(edit, op, &[lower, upper, step, group(edit, op, OUTPUTS)]);
}

pub fn make_bounds_static(rw: &mut Rewriter, op: Op) -> Outcome {
    let (why, bounds) =
        (because_of_constant(rw, op)?, forall_bounds(rw, op).map(|list| list.with_constants(rw, DYNAMIC + 1)));
    Some(rw.rewrite(why, |edit| set_forall_bounds(edit, op, bounds)))
}

/// The insertions into each shared output; `None` if the terminator holds anything else.
fn insertions(ir: &Ir, op: Op) -> Option<FxHashMap<Value, Vec<Op>>> {
    let mut insertions: FxHashMap<Value, Vec<Op>> = FxHashMap::default();
    for insertion in ir.children(body(ir, op, 0)?.1) {
        tensor::ParallelInsertSlice::cast(ir, insertion)?;
        insertions.entry(tensor::Insertion::wrap(insertion).dest(ir)).or_default().push(insertion);
    }
    Some(insertions)
}

pub fn drop_idle_outputs(rw: &mut Rewriter, op: Op) -> Outcome {
    let (block, mut insertions, outputs) = (rw.body(op)?, insertions(rw, op)?, group(rw, op, OUTPUTS));
    let rank = rw.arguments(block).len() - outputs.len();
    let shared = rw.arguments(block)[rank..].to_vec();
    let is_idle: Vec<bool> = rw
        .results(op)
        .zip(&shared)
        .map(|(result, shared)| !rw.is_used(result) || !insertions.contains_key(shared))
        .collect();
    let first = is_idle.iter().position(|&is_idle| is_idle)?;
    Some(rw.rewrite(OUTPUT_UNCHANGED.of((op, outputs[first])), |edit| {
        for index in (0..outputs.len()).filter(|&index| is_idle[index]) {
            insertions.remove(&shared[index]).into_iter().flatten().for_each(|insertion| edit.erase(insertion));
            edit.replace_value(shared[index], outputs[index]);
        }
        edit.erase_arguments(block, |index| index >= rank && is_idle[index - rank]);
        let kept = without(&outputs, &is_idle);
        set_groups(edit, op, &[group(edit, op, 0), group(edit, op, 1), group(edit, op, 2), kept.clone()]);
        let new = rebuild(edit, op, edit.operands(op).collect(), kept.iter().map(|&output| edit.ty(output)).collect());
        let mut results = edit.results(new);
        let replacement =
            |(&output, &is_idle): (&Value, &bool)| if is_idle { output } else { results.next().unwrap_or(output) };
        hand_over(edit, op, new, &outputs.iter().zip(&is_idle).map(replacement).collect::<Vec<_>>());
    }))
}

pub fn shrink_forall(rw: &mut Rewriter, op: Op) -> Outcome {
    let (bounds, (_, exit), insertions) = (forall_bounds(rw, op), body(rw, op, 0)?, insertions(rw, op)?);
    let trips_of = |index: usize| {
        let [lower, upper, step] = bounds
            .each_ref()
            .map(|list| Some(list.entries[index]).filter(|&entry| entry != DYNAMIC).map(|entry| Int::new(64, entry)));
        constant_trips(&lower?, &upper?, step.as_ref(), false)
    };
    // Dimensions that are mapped to hardware stay, even with one value.
    let is_mapped = rw.attr(op, "mapping").and_then(Attr::as_array).is_some_and(|mapping| !mapping.is_empty());
    let trips: Vec<_> =
        (0..bounds[0].entries.len()).map(trips_of).filter(|trips| !is_mapped || *trips != Some(Trips::Zero)).collect();
    if trips.len() < bounds[0].entries.len() {
        return None;
    }
    drop_dimensions(rw, op, &trips, |edit, block, is_single| {
        for index in (0..is_single.len()).filter(|&index| is_single[index]) {
            let counter = edit.arguments(block)[index];
            if edit.is_used(counter) {
                let lower = edit.create_value(At::Before(op), arith::constant(Attr::index(bounds[0].entries[index])));
                edit.replace_value(counter, lower);
            }
        }
        if is_mapped {
            return;
        }
        edit.erase_arguments(block, |index| is_single.get(index) == Some(&true));
        if is_single.contains(&false) {
            return set_forall_bounds(
                edit,
                op,
                bounds.map(|list| IndexList { entries: without(&list.entries, is_single), ..list }),
            );
        }
        run_one_thread(edit, op, (block, exit), &insertions);
    })
}

/// Puts the body in the place of a loop without dimensions; its insertions become ordinary ones.
fn run_one_thread(edit: &mut Edit, op: Op, (block, exit): (Block, Op), insertions: &FxHashMap<Value, Vec<Op>>) {
    let (shared, mut outputs) = (edit.arguments(block).to_vec(), group(edit, op, OUTPUTS));
    edit.inline_block(block, At::Before(op), &outputs);
    for (shared, output) in shared.iter().zip(&mut outputs) {
        for &insertion in insertions.get(shared).into_iter().flatten() {
            let new = Slice::of(edit, insertion).add_to(
                NewOp::new(tensor::InsertSlice::NAME),
                &[tensor::Insertion::wrap(insertion).source(edit), *output],
            );
            *output = edit.create_value(At::Before(exit), new.results([edit.ty(*output)]));
        }
    }
    edit.erase(exit);
    edit.replace_op(op, &outputs);
}

pub fn ask_shared_output(rw: &mut Rewriter, dim: Op) -> Outcome {
    let result = tensor::Reader::wrap(dim).source(rw);
    let output = group(rw, rw.defined_by_known(result, Forall::NAME)?, OUTPUTS)[rw.value_index(result)];
    Some(rw.rewrite(SAME_SHAPE.of((dim, output)).seeing(Evidence::DefiningOp(result)), |edit| {
        edit.set_operand(dim, 0, output)
    }))
}
