//! Lets an execute op read and update variables in place, instead of through reads before it and assignments after.

mod accesses;
mod plan;

use super::IndexMap;
use super::attributes::{DEVICE, copy_attrs, i64_list};
use super::region_ops::{enclose, fills_its_block, own_launch, take_regions};
use crate::analysis::tf::{SideEffects, holds_resource};
use crate::dialects::{tf, tf_device};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Value, View, Why};
use crate::passes::tf::why_not::{ALONG_WITH, refuse_all};
use crate::rewrite::{At, Edit, NewOp, Options, Pass, Rewriter};
use accesses::Accesses;
use plan::Merge;
use rustc_hash::FxHashSet;
use std::ops::Range;

pub static PASS: Pass = Pass::new(
    "tf-tpu-merge-variables-with-execute",
    "Lets an execute op read and update variables in place, instead of through reads before it and assignments after.",
    run,
)
.on_modules().looking_at("tf.TPUExecute, the reads that feed it and the assignments of its results", |ir, op| { tf::TPUExecute::is(ir, op) || execute_served_by(ir, op).is_some() })
.differing("A read or assignment in another block than the execute op's launch is passed over; TensorFlow assumes that there is none.");

static MERGED: Reason = Reason::new(
    "merged",
    "the execute op {0} now reads {1} of its operands from their variables, and updates {2} of them in place",
);
static READ_ERASED: Reason = Reason::new("read-merged", "nothing uses {0} now that the execute op takes {1} itself");
static NOT_ALONE: Reason = Reason::new("not-alone-in-launch", "{0} does not have a launch and its region to itself");

static NO_READS: Reason = Reason::new("nothing-merges", "{0} has no operand whose read can merge into it");
static STILL_USED: Reason =
    Reason::new("read-still-used", "{0} has merged into the execute op, but stays for its other users");

#[derive(Clone, Copy)]
struct Execute {
    op: Op,
    launch: Op,
    /// The `tf_device.parallel_execute` around the launch, or else the launch.
    outermost: Op,
}

impl Execute {
    fn of(ir: &Ir, op: Op) -> Result<Self, Why> {
        let not_alone = || NOT_ALONE.of(op).seeing(Evidence::ParentRegionOfOp(op));
        let launch = own_launch(ir, op).ok_or_else(not_alone)?;
        match tf_device::ParallelExecute::parent_of(ir, launch) {
            Some(_) if !fills_its_block(ir, launch) => Err(not_alone()),
            parallel => Ok(Self { op, launch, outermost: parallel.map_or(launch, View::op) }),
        }
    }

    /// The numbers of the outermost op's results that come from this execute op.
    fn outputs(self, ir: &Ir) -> Range<usize> {
        let is_own = |&region| self.outermost == self.launch || ir.parent_region(self.launch) == Some(region);
        let earlier = ir.regions(self.outermost).iter().take_while(|region| !is_own(*region));
        let start =
            earlier.filter_map(|&region| ir.last_op(ir.entry_block(region)?)).map(|last| ir.operand_count(last)).sum();
        start..ir.result_count(self.outermost).min(start + ir.result_count(self.op))
    }
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let analysis = SideEffects::of(rw, module);
    let mut accesses = Accesses::of(rw, module, analysis.aliases());
    for op in rw.collect_named(module, tf::TPUExecute::NAME) {
        match Execute::of(rw, op).and_then(|execute| Ok((execute, plan::plan(rw, &accesses, execute)?))) {
            Ok((_, merges)) if merges.is_empty() => rw.refuse(NO_READS.of(op)),
            Ok((execute, merges)) => merge(rw, &mut accesses, execute, &merges)?,
            Err(why) => {
                rw.refuse(why);
                refuse_accesses(rw, op);
            }
        }
    }
    Ok(())
}

/// The `tf.TPUExecute` that takes this read, or whose result this assignment writes.
fn execute_served_by(ir: &Ir, access: Op) -> Option<Op> {
    if tf::ReadVariableOp::is(ir, access) {
        return ir.op_users(access).find(|&user| tf::TPUExecute::is(ir, user));
    }
    let returned_for = |&result: &Value| {
        let is_wrapper = |&op: &Op| matches!(ir.name(op), tf_device::Launch::NAME | tf_device::ParallelExecute::NAME);
        let regions = ir.regions(ir.defining_op(result).filter(is_wrapper)?).iter();
        let ends = regions.filter_map(|&region| ir.last_op(ir.entry_block(region)?));
        ends.flat_map(|end| ir.operands(end)).nth(ir.value_index(result))
    };
    let written = tf::AssignVariableOp::cast(ir, access)?.value(ir);
    // At most a parallel_execute and a launch lie in between.
    std::iter::successors(Some(written), returned_for)
        .take(3)
        .find_map(|value| tf::TPUExecute::defining(ir, value))
        .map(View::op)
}

/// Refuses the reads and assignments of an execute op into which nothing merges.
fn refuse_accesses(rw: &mut Rewriter, execute: Op) {
    if !rw.is_recording() {
        return;
    }
    let reads = rw.operands(execute).filter_map(|value| rw.defined_by(value, tf::ReadVariableOp::NAME));
    let users = std::iter::once(execute).chain(rw.ancestors(execute)).take(3).flat_map(|op| rw.op_users(op));
    let accesses = reads.chain(users.filter(|&user| execute_served_by(rw, user) == Some(execute)));
    let obstacles = accesses.map(|access| ALONG_WITH.of((access, execute))).collect();
    refuse_all(rw, obstacles);
}

fn merge(rw: &mut Rewriter, accesses: &mut Accesses, execute: Execute, merges: &IndexMap<Value, Merge>) -> PassResult {
    let updates: Vec<(usize, Op)> = merges.values().filter_map(|merge| merge.update).collect();
    // TensorFlow lets the number of an updating result excuse the operand of that number too.
    let excused: FxHashSet<usize> = updates.iter().map(|&(result, _)| result).collect();
    let stray =
        rw.operand_types(execute.op).enumerate().find(|&(index, ty)| holds_resource(ty) && !excused.contains(&index));
    if let Some((index, _)) = stray {
        let cause = format!(
            "operand #{index} is a resource that is neither read nor written to; it may have failed to be hoisted"
        );
        return Err(rw.error(execute.op, cause));
    }
    updates.iter().for_each(|&(_, assign)| accesses.forget(rw, assign));
    let why = merges
        .keys()
        .take(2)
        .copied()
        .map(Evidence::Users)
        .fold(MERGED.of((execute.op, merges.len(), updates.len())), Why::seeing);
    let outermost = rw.rewrite(why, |edit| {
        updates.iter().for_each(|&(_, assign)| edit.erase(assign));
        replace_execute(edit, execute, new_execute(edit, execute.op, merges), &excused)
    })?;
    accesses.note_replacement(execute.outermost, outermost);
    for (&variable, &Merge { read, .. }) in merges {
        if !rw.has_used_results(read) {
            accesses.forget(rw, read);
            let why = READ_ERASED.of((read, variable)).seeing(Evidence::Uses(tf::ReadVariableOp::wrap(read).value(rw)));
            rw.rewrite(why, |edit| edit.erase(read))?;
        } else {
            rw.refuse(STILL_USED.of(read));
        }
    }
    Ok(())
}

/// All but its results.
fn new_execute(ir: &Ir, old: Op, merges: &IndexMap<Value, Merge>) -> NewOp {
    let mut operands: Vec<Value> = ir.operands(old).collect();
    merges.iter().for_each(|(&variable, merge)| operands[merge.operand] = variable);
    let updates = merges.values().map(|merge| merge.update.map_or(-1, |(result, _)| result as i64));
    let names = tf::TPUExecuteAndUpdateVariables::ATTR;
    NewOp::new(tf::TPUExecuteAndUpdateVariables::NAME)
        .operands(operands)
        .attr(names.device_var_reads_indices, i64_list(merges.values().map(|merge| merge.operand as i64)))
        .attr(names.device_var_updates_indices, i64_list(updates))
}

/// Rebuilds the ops from the inside out, without the `dropped` results. Gives the new outermost op.
fn replace_execute(edit: &mut Edit, execute: Execute, new: NewOp, dropped: &FxHashSet<usize>) -> Op {
    let first_output = execute.outputs(edit).start;
    let kept_results = |ir: &Ir, op: Op, start: usize| -> Vec<Value> {
        let is_kept = |index: usize| index.checked_sub(start).is_none_or(|index| !dropped.contains(&index));
        ir.results(op).filter(|&result| is_kept(ir.value_index(result))).collect()
    };
    let new = new.results(kept_results(edit, execute.op, 0).into_iter().map(|result| edit.ty(result)));
    let merged = edit.create(At::Before(execute.launch), new);
    edit.note_replacement(execute.op, merged);
    let launch = copy_attrs(edit, execute.launch, &[DEVICE], NewOp::new(tf_device::Launch::NAME).regions(1));
    let mut outermost = enclose(edit, At::Before(merged), launch, &[merged], &Vec::from_iter(edit.results(merged)));
    let kept = kept_results(edit, execute.outermost, first_output);
    if execute.outermost != execute.launch
        && let Some(terminator) = edit.next_op(execute.launch)
    {
        edit.set_operands(terminator, &Vec::from_iter(edit.results(outermost)));
        edit.erase(execute.launch);
        let new = NewOp::new(tf_device::ParallelExecute::NAME).regions(edit.regions(execute.outermost).len());
        outermost = take_regions(edit, execute.outermost, new.results(kept.iter().map(|&result| edit.ty(result))));
    }
    for (old, new) in kept.into_iter().zip(edit.results(outermost)) {
        edit.replace_value(old, new);
    }
    edit.erase(execute.outermost);
    outermost
}
