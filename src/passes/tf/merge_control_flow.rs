//! Within a `tf_device.cluster`, merges `tf.IfRegion`s that test the same condition.

use super::dependents::{Budget, Dependents};
use crate::analysis::tf::SideEffects;
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Block, Evidence, Ir, Op, PassResult, Reason, Use, Value, View, Why};
use crate::rewrite::{At, Edit, NewOp, Options, Pass, Rewriter};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cmp::Reverse;

pub static PASS: Pass =
    Pass::new("tf-merge-control-flow", "Merges the tf.IfRegion ops of a cluster that test one condition.", run)
        .on_modules()
        .looking_at("tf.IfRegion ops inside a tf_device.cluster", |ir, op| {
            tf::IfRegion::is(ir, op) && tf_device::Cluster::enclosing(ir, op).is_some()
        });

static MERGED: Reason =
    Reason::new("merged", "{0} is the first of {2} ifs on {1} that need nothing computed between them, so they merge");
static VALUE_BETWEEN: Reason =
    Reason::new("value-between", "{0} cannot merge with {2}: it needs {1}, which must come after that if");
static EFFECT_BETWEEN: Reason =
    Reason::new("effect-between", "{0} cannot merge with {2}: it must stay after {1}, which must come after that if");
static DEEP_USE: Reason =
    Reason::new("nested-use", "{0} cannot merge with {2}: {1} uses that if's result from a region of its own");
static OTHER_BLOCK: Reason = Reason::new("other-block", "{0} and {1} test one condition, but lie in different blocks");
static NEXT_APART: Reason =
    Reason::new("next-if-apart", "{0} stays by itself, as {1}, the next if on its condition, cannot merge with it");
static ONLY_ONE: Reason = Reason::new("only-if", "{0} is the cluster's only if on {1}");

/// Ifs to merge, and the ops between them that must then follow the merged one.
struct Segment {
    ifs: Vec<Op>,
    followers: Vec<Op>,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let depth = |cluster| rw.ancestors(cluster).filter(|&outer| tf_device::Cluster::is(rw, outer)).count();
    let mut clusters: Vec<_> =
        rw.collect_named(module, tf_device::Cluster::NAME).into_iter().map(|op| (depth(op), op)).collect();
    clusters.sort_by_key(|&(depth, _)| Reverse(depth));
    let mut budget = Budget::default();
    // Clusters of one depth cannot disturb each other, so they share an analysis.
    for level in clusters.chunk_by(|a, b| a.0 == b.0) {
        let effects = SideEffects::of(rw, module);
        for &(_, cluster) in level {
            let (segments, refusals) = plan(rw, cluster, &effects, &mut budget)?;
            refusals.into_iter().for_each(|why| rw.refuse(why));
            let mut merged_into = FxHashMap::default();
            segments.iter().try_for_each(|segment| merge(rw, segment, &mut merged_into))?;
        }
    }
    Ok(())
}

fn plan(ir: &Ir, cluster: Op, effects: &SideEffects, budget: &mut Budget) -> PassResult<(Vec<Segment>, Vec<Why>)> {
    let mut by_condition = IndexMap::<Value, Vec<Op>, FxBuildHasher>::default();
    for branch in tf::IfRegion::collect(ir, cluster) {
        by_condition.entry(branch.cond(ir)).or_default().push(branch.op());
    }
    let (mut segments, mut refusals) = (Vec::new(), Vec::new());
    for (&condition, ifs) in &by_condition {
        if let [only] = ifs[..] {
            refusals.push(ONLY_ONE.of((only, condition)).seeing(Evidence::Users(condition)));
        }
        let mut rest = &ifs[..];
        while let Some(block) = rest.first().and_then(|&first| ir.parent_block(first)) {
            let (segment, obstacles) = longest_segment(ir, block, rest, effects, budget)?;
            rest = &rest[segment.ifs.len()..];
            refusals.extend(obstacles);
            if let ([alone], [next, ..]) = (&segment.ifs[..], rest) {
                refusals.push(NEXT_APART.of((*alone, *next)));
            }
            segments.extend((segment.ifs.len() > 1).then_some(segment));
        }
    }
    Ok((segments, refusals))
}

/// The first ifs that can merge, and why the next cannot.
fn longest_segment(
    ir: &Ir,
    block: Block,
    ifs: &[Op],
    effects: &SideEffects,
    budget: &mut Budget,
) -> PassResult<(Segment, Vec<Why>)> {
    let mut segment = Segment { ifs: vec![ifs[0]], followers: Vec::new() };
    let mut members = FxHashSet::from_iter([ifs[0]]);
    let mut dependents = Dependents::new(ir, block, Some(effects));
    dependents.add_member(ifs[0]);
    for pair in ifs.windows(2) {
        let (previous, next) = (pair[0], pair[1]);
        if ir.parent_block(next) != Some(block) {
            return Ok((segment, vec![OTHER_BLOCK.of((next, previous)).seeing(Evidence::ParentRegionOfOp(next))]));
        }
        let between = dependents.advance_to(next, budget)?;
        let obstacles = join_obstacles(ir, (previous, next), &members, &dependents, effects);
        if !obstacles.is_empty() {
            return Ok((segment, obstacles));
        }
        segment.ifs.push(next);
        segment.followers.extend(between);
        members.insert(next);
        dependents.add_member(next);
    }
    Ok((segment, Vec::new()))
}

fn join_obstacles(
    ir: &Ir,
    (previous, next): (Op, Op),
    members: &FxHashSet<Op>,
    dependents: &Dependents,
    effects: &SideEffects,
) -> Vec<Why> {
    let ordered = effects.predecessors(next).iter().filter(|&&earlier| dependents.contains(earlier));
    let mut obstacles: Vec<Why> =
        ordered.map(|&earlier| EFFECT_BETWEEN.of((next, earlier, previous)).not_knowing(ir, earlier)).collect();
    let mut named = FxHashSet::default();
    for (child, user) in ir.children(next).flat_map(|child| ir.walk(child).map(move |user| (child, user))) {
        for (value, source) in ir.operands(user).filter_map(|value| Some((value, ir.defining_op(value)?))) {
            if dependents.contains(source) && named.insert(source) {
                obstacles.push(VALUE_BETWEEN.of((next, source, previous)).seeing(Evidence::DefiningOp(value)));
            }
            // TensorFlow takes what lies deeper than a branch for an op between the ifs.
            let is_needed = || ir.has_used_results(child) || !effects.successors(child).is_empty();
            if user != child && members.contains(&source) && is_needed() && named.insert(user) {
                obstacles.push(DEEP_USE.of((next, user, source)).seeing(Evidence::ParentRegionOfOp(user)));
            }
        }
    }
    obstacles
}

fn merge(rw: &mut Rewriter, segment: &Segment, merged_into: &mut FxHashMap<Op, Op>) -> PassResult {
    let (first, last) = (segment.ifs[0], segment.ifs[segment.ifs.len() - 1]);
    let condition = tf::IfRegion::wrap(first).cond(rw);
    rw.rewrite(MERGED.of((first, condition, segment.ifs.len())).seeing(Evidence::Users(condition)), |edit| {
        let kept = forward_within(edit, &segment.ifs);
        let is_stateless = segment.ifs.iter().all(|&op| tf::IfRegion::wrap(op).is_stateless(edit) == Some(true));
        let mut new = NewOp::new(tf::IfRegion::NAME)
            .operands([condition])
            .attr(tf::IfRegion::ATTR.is_stateless, Attr::bool(is_stateless));
        for name in [tf::IfRegion::ATTR.then_func_name, tf::IfRegion::ATTR.else_func_name] {
            new = edit.attr(first, name).into_iter().fold(new, |new, value| new.attr(name, value));
        }
        let new = new.results(kept.iter().map(|&result| edit.ty(result))).regions(2);
        let merged = edit.create(At::Before(last), new);
        for side in 0..2 {
            join_branches(edit, &segment.ifs, &kept, merged, side);
        }
        kept.iter().zip(edit.results(merged)).for_each(|(&old, new)| edit.replace_value(old, new));
        for &op in &segment.ifs {
            edit.note_replacement(op, merged);
            edit.erase(op);
            merged_into.insert(op, merged);
        }
        let current = segment.followers.iter().map(|op| *merged_into.get(op).unwrap_or(op));
        let mut followers: Vec<Op> = current.filter(|&op| edit.is_before(op, merged)).collect();
        followers.sort_unstable_by_key(|&op| edit.order(op));
        followers.dedup();
        edit.move_ops(&followers, At::After(merged));
    })
}

/// What one branch of an if yields for this result.
fn yielded(ir: &Ir, result: Value, side: usize) -> Option<Value> {
    let end = ir.last_op(ir.entry_block(ir.region(ir.defining_op(result)?, side))?)?;
    Some(ir.operand(end, ir.value_index(result)))
}

/// Lets each branch use directly what the same branch of an earlier if yields. Gives the results still in use.
fn forward_within(edit: &mut Edit, ifs: &[Op]) -> Vec<Value> {
    let members: FxHashSet<Op> = ifs.iter().copied().collect();
    let side_of = |ir: &Ir, operand: Use| {
        let mut enclosing = std::iter::once(ir.owner(operand)).chain(ir.ancestors(ir.owner(operand)));
        let child = enclosing.find(|&op| ir.parent_op(op).is_some_and(|parent| members.contains(&parent)))?;
        Some(ir.region_index(ir.parent_region(child)?))
    };
    let mut results: Vec<Value> = ifs.iter().flat_map(|&op| edit.results(op)).collect();
    for &result in &results {
        for operand in edit.uses(result).collect::<Vec<_>>() {
            if let Some(value) = side_of(edit, operand).and_then(|side| yielded(edit, result, side)) {
                edit.set_use(operand, value);
            }
        }
    }
    results.retain(|&result| edit.is_used(result));
    results
}

fn join_branches(edit: &mut Edit, ifs: &[Op], kept: &[Value], merged: Op, side: usize) {
    let block = edit.create_block(edit.region(merged, side), None, &[]);
    let branches = ifs.iter().filter_map(|&op| edit.entry_block(edit.region(op, side)));
    let ops: Vec<Op> = branches.flat_map(|branch| edit.ops_without_terminator(branch)).collect();
    edit.move_ops(&ops, At::End(block));
    let values: Vec<Value> = kept.iter().filter_map(|&result| yielded(edit, result, side)).collect();
    edit.create(At::End(block), NewOp::new(tf::Yield::NAME).operands(values));
}
