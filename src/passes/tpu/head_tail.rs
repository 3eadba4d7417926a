//! Moves the host ops at the head and the tail of a cluster into launches before and after it.

use super::IndexSet;
use super::attributes::{MAP_OUTSIDE_COMPILATION, OUTSIDE_COMPILATION, is_marked_for_host};
use super::devices::Devices;
use super::region_ops::{
    ancestor_beside, body_ops, body_terminator, bypass_results, inputs_from_siblings, is_body_op, new_launch,
    return_instead, returned, set_returned, take_regions,
};
use crate::analysis::tf::SideEffects;
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, Value, View, Why};
use crate::passes::tf::clusters::wrap_ops;
use crate::passes::tf::why_not::{ONLY_IF, or_refuse, unless};
use crate::rewrite::{At, Edit, NewOp, Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-extract-head-tail-outside-compilation",
    "Moves the host ops at the head and the tail of a cluster into launches before and after it.",
    run,
)
.on_modules().looking_at("ops that are marked for the host and lie directly in a tf_device.cluster", |ir, op| { is_marked_for_host(ir, op) && is_body_op::<tf_device::Cluster>(ir, op) })
.explaining(|rw, _, op, _| if tf_device::Cluster::is(rw, op) && !is_marked_for_host(rw, op) { rw.refuse(ONLY_IF.of((op, "a host op leaves its head or its tail"))); })
.differing("A loop at the tail is moved out; TensorFlow makes the cluster return the loop's own arguments and fails to verify.");

static TO_HEAD: Reason = Reason::new("head", "{0} needs nothing that {1} computes, so it runs first");
static TO_TAIL: Reason = Reason::new("tail", "nothing that stays in {1} needs {0}, so it runs last");
static HEAD_LAUNCH: Reason = Reason::new("head-launched", "the head of {0} becomes a launch on {1}");
static TAIL_LAUNCH: Reason =
    Reason::new("tail-launched", "the tail of {0} becomes a launch on {1}; the cluster returns what it needs");
static NARROWED: Reason = Reason::new("results-forwarded", "{0} need not return values from outside it, such as {1}");
static NEEDS_DEVICE: Reason =
    Reason::new("needs-device-value", "{0} cannot run first: it needs {1}, which the cluster computes");
static FEEDS_DEVICE: Reason = Reason::new("feeds-device", "{0} cannot run last: {1} uses it in the cluster");
static STAYS_AFTER: Reason = Reason::new("ordered-after", "{0} cannot run first: its effects must follow those of {1}");
static STAYS_BEFORE: Reason =
    Reason::new("ordered-before", "{0} cannot run last: its effects must precede those of {1}");
static MAPPED: Reason =
    Reason::new("mapped", "{0} runs on the host of each core, which only tf-extract-outside-compilation arranges");

/// These may pass other effects, as the order in which they were listed means nothing.
const EMBEDDING_OPS: [&str; 5] = [
    tf::EnqueueTPUEmbeddingArbitraryTensorBatch::NAME,
    tf::EnqueueTPUEmbeddingRaggedTensorBatch::NAME,
    tf::EnqueueTPUEmbeddingSparseTensorBatch::NAME,
    tf::RecvTPUEmbeddingActivations::NAME,
    tf::SendTPUEmbeddingGradients::NAME,
];

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let effects = SideEffects::of(rw, module);
    let mut devices = Devices::of(rw, module)?;
    for mut cluster in rw.collect_named(module, tf_device::Cluster::NAME) {
        let candidates = find_candidates(rw, cluster);
        let head = lift_head(rw, &effects, cluster, &candidates)?;
        if !head.is_empty() {
            let (host, head) = (devices.hosts(rw, cluster)?[0], Vec::from_iter(head.iter().copied()));
            rw.rewrite(HEAD_LAUNCH.of((cluster, host)), |edit| {
                wrap_ops(edit, &head, At::Before(cluster), new_launch(host))
            })?;
        }
        let rest: Vec<Op> = candidates.into_iter().filter(|op| !head.contains(op)).collect();
        let tail = sink_tail(rw, &effects, cluster, &rest)?;
        if !tail.is_empty() {
            let host = devices.hosts(rw, cluster)?[0];
            cluster = rw.rewrite(TAIL_LAUNCH.of((cluster, host)), |edit| launch_tail(edit, cluster, &tail, host))?;
        }
        if !head.is_empty() || !tail.is_empty() {
            forward_outer_results(rw, cluster)?;
        }
    }
    Ok(())
}

fn find_candidates(rw: &mut Rewriter, cluster: Op) -> Vec<Op> {
    let marked = body_ops(rw, cluster).into_iter().filter(|&op| is_marked_for_host(rw, op));
    let (mapped, plain): (Vec<Op>, _) = marked.partition(|&op| rw.bool_attr(op, MAP_OUTSIDE_COMPILATION).is_some());
    mapped.into_iter().for_each(|op| rw.refuse(MAPPED.of(op)));
    plain
}

/// The nearest of the ops that `op` is ordered with, unless it leaves the cluster too.
fn ordering_blocker(
    ir: &Ir,
    op: Op,
    mut nearest_first: impl Iterator<Item = Op>,
    leaving: &IndexSet<Op>,
) -> Option<Op> {
    let is_embedding = |op: Op| EMBEDDING_OPS.contains(&ir.name(op));
    nearest_first.find(|&other| !is_embedding(other)).filter(|other| !is_embedding(op) && !leaving.contains(other))
}

/// Moves in front of the cluster each candidate that can go there.
fn lift_head(rw: &mut Rewriter, effects: &SideEffects, cluster: Op, candidates: &[Op]) -> PassResult<IndexSet<Op>> {
    let mut head = IndexSet::default();
    for &op in candidates {
        let earlier = ordering_blocker(rw, op, effects.predecessors(op).iter().rev().copied(), &head);
        let mut obstacles =
            Vec::from_iter(earlier.map(|it| STAYS_AFTER.of((op, it)).not_knowing(rw, op).not_knowing(rw, it)));
        let needed: IndexSet<Value> = inputs_from_siblings(rw, op).map(|(value, _)| value).collect();
        obstacles
            .extend(needed.into_iter().map(|value| NEEDS_DEVICE.of((op, value)).seeing(Evidence::ParentRegion(value))));
        if or_refuse(rw, unless(obstacles, ())).is_some() {
            let why = rw.operands(op).take(2).map(Evidence::ParentRegion).fold(TO_HEAD.of((op, cluster)), Why::seeing);
            rw.rewrite(why, |edit| unmark_and_move(edit, op, At::Before(cluster)))?;
            head.insert(op);
        }
    }
    Ok(head)
}

/// Moves to the end of the cluster each candidate that can go there. The last comes first in the answer.
fn sink_tail(rw: &mut Rewriter, effects: &SideEffects, cluster: Op, candidates: &[Op]) -> PassResult<IndexSet<Op>> {
    let mut tail = IndexSet::default();
    let Some(terminator) = body_terminator(rw, cluster) else { return Ok(tail) };
    for &op in candidates.iter().rev() {
        let later = effects.successors(op).iter().copied().filter(|&later| later != terminator);
        let stays =
            |user: &Op| *user != terminator && !ancestor_beside(rw, op, *user).is_some_and(|it| tail.contains(&it));
        let later = ordering_blocker(rw, op, later, &tail);
        let mut obstacles =
            Vec::from_iter(later.map(|it| STAYS_BEFORE.of((op, it)).not_knowing(rw, op).not_knowing(rw, it)));
        for result in rw.results(op) {
            obstacles.extend(
                rw.users(result).filter(stays).map(|user| FEEDS_DEVICE.of((op, user)).seeing(Evidence::Users(result))),
            );
        }
        if or_refuse(rw, unless(obstacles, ())).is_some() {
            let why = rw.results(op).take(2).map(Evidence::Users).fold(TO_TAIL.of((op, cluster)), Why::seeing);
            rw.rewrite(why, |edit| unmark_and_move(edit, op, At::Before(*tail.last().unwrap_or(&terminator))))?;
            tail.insert(op);
        }
    }
    Ok(tail)
}

fn unmark_and_move(edit: &mut Edit, op: Op, at: At) {
    edit.remove_attr(op, OUTSIDE_COMPILATION);
    edit.move_op(op, at);
}

/// Gives the cluster that takes the old one's place.
fn launch_tail(edit: &mut Edit, cluster: Op, tail: &IndexSet<Op>, host: Attr) -> Op {
    let mut results: IndexSet<Value> = returned(edit, cluster).into_iter().collect();
    results.extend(tail.iter().flat_map(|&op| inputs_from_siblings(edit, op)).map(|(value, _)| value));
    let in_order: Vec<Op> = tail.iter().rev().copied().collect();
    bypass_results(edit, cluster);
    wrap_ops(edit, &in_order, At::After(cluster), new_launch(host));
    let results: Vec<Value> = results.into_iter().filter(|&value| edit.is_defined_in(value, cluster)).collect();
    return_instead(edit, cluster, NewOp::like(edit, cluster), &results)
}

fn forward_outer_results(rw: &mut Rewriter, cluster: Op) -> PassResult {
    let pairs = rw.results(cluster).zip(returned(rw, cluster));
    let (kept, outer): (Vec<_>, Vec<_>) = pairs.partition(|&(_, value)| rw.is_defined_in(value, cluster));
    let Some(&(_, example)) = outer.first() else { return Ok(()) };
    rw.rewrite(NARROWED.of((cluster, example)).seeing(Evidence::ParentRegion(example)), |edit| {
        let (old_results, values): (Vec<Value>, Vec<Value>) = kept.into_iter().unzip();
        let new = NewOp::like(edit, cluster).results(values.iter().map(|&value| edit.ty(value)));
        let narrower = take_regions(edit, cluster, new);
        set_returned(edit, narrower, &values);
        for (old, new) in outer.into_iter().chain(old_results.into_iter().zip(edit.results(narrower))) {
            edit.replace_value(old, new);
        }
        edit.erase(cluster);
    })
}
