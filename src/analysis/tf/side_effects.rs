//! For each op, the resources that it may touch and the ops of its region that it must stay after and before.
//!
//! The edges are direct ones: what they imply by transitivity is left out.

use super::access::Footprint;
use super::calls::functions_run_by;
use super::order::Timeline;
use super::summaries::{Summaries, declared_effects, handle_of, may_have_effects};
use super::views::{Fetch, Func, Transparent};
use super::{Access, Kinds, Resource, ResourceAliases, holds_resource};
use crate::ir::{Ir, Op, Region, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
struct Node {
    accesses: Vec<Access>,
    predecessors: Vec<Op>,
    successors: Vec<Op>,
}

/// A snapshot: it knows nothing of later edits.
#[derive(Default)]
pub struct SideEffects {
    aliases: ResourceAliases,
    summaries: Summaries,
    nodes: FxHashMap<Op, Node>,
}

impl SideEffects {
    /// Analyses every function that is or lies in `root`, and those that they run.
    pub fn of(ir: &Ir, root: Op) -> Self {
        Self::of_small(ir, root, usize::MAX).unwrap_or_default()
    }

    /// Gives up if that is more than `max_ops` ops.
    pub fn of_small(ir: &Ir, root: Op, mut max_ops: usize) -> Option<Self> {
        let (mut analysis, mut entered) = (Self::default(), FxHashSet::default());
        let outermost = ir.walk_through(root, |op| !Func::is(ir, op)).filter(|&op| Func::is(ir, op));
        let mut stack: Vec<(Op, bool)> = outermost.map(|function| (function, false)).collect();
        while let Some((function, has_callees_done)) = stack.pop() {
            if has_callees_done {
                analysis.analyse(ir, function);
            } else if entered.insert(function) {
                stack.push((function, true));
                for op in ir.walk(function) {
                    max_ops = max_ops.checked_sub(1)?;
                    let callees = functions_run_by(ir, &mut analysis.summaries.symbols, op).unwrap_or_default();
                    stack.extend(callees.into_iter().map(|callee| (callee, false)));
                }
            }
        }
        Some(analysis)
    }

    pub fn aliases(&self) -> &ResourceAliases {
        &self.aliases
    }

    /// What the op touches in a way that constrains its order: TensorFlow's `GetResourceIds`.
    pub fn accesses(&self, op: Op) -> &[Access] {
        self.nodes.get(&op).map_or(&[], |node| &node.accesses)
    }

    /// `DirectControlPredecessors`: the ops that it must stay after, in text order.
    pub fn predecessors(&self, op: Op) -> &[Op] {
        self.nodes.get(&op).map_or(&[], |node| &node.predecessors)
    }

    /// `DirectControlSuccessors`: the ops that it must stay before, in text order.
    pub fn successors(&self, op: Op) -> &[Op] {
        self.nodes.get(&op).map_or(&[], |node| &node.successors)
    }

    fn analyse(&mut self, ir: &Ir, function: Op) {
        self.aliases.add_function(ir, &mut self.summaries.symbols, function);
        for &body in ir.regions(function) {
            self.order_region(ir, body);
        }
        self.summaries.add_function(ir, function);
    }

    /// Gives what the region's ops do, but for its terminators.
    fn order_region(&mut self, ir: &Ir, region: Region) -> Footprint {
        let (mut timeline, mut total) = (Timeline::default(), Footprint::default());
        let mut positions = FxHashMap::default();
        for op in ir.region_ops(region) {
            let mut inside = Footprint::default();
            for &inner in ir.regions(op) {
                inside.add_all(&self.order_region(ir, inner));
            }
            let footprint = self.footprint(ir, op, inside);
            if footprint.is_empty() {
                continue;
            }
            if ir.next_op(op).is_some() {
                total.add_all(&footprint);
            }
            positions.insert(op, positions.len());
            let mut node = Node { accesses: footprint.ordered_accesses(), ..Node::default() };
            node.accesses.iter().for_each(|&access| timeline.add(op, access, &mut node.predecessors));
            if Fetch::is(ir, op) {
                node.predecessors.extend(timeline.open_channels());
            }
            node.predecessors.retain(|&earlier| earlier != op);
            node.predecessors.sort_unstable_by_key(|earlier| positions.get(earlier));
            node.predecessors.dedup();
            for &earlier in &node.predecessors {
                self.nodes.entry(earlier).or_default().successors.push(op);
            }
            self.nodes.insert(op, node);
        }
        total
    }

    fn footprint(&mut self, ir: &Ir, op: Op, inside: Footprint) -> Footprint {
        let mut footprint = Footprint::default();
        if !may_have_effects(ir, op) || self.summaries.is_pure_call(ir, op) {
            return footprint;
        }
        if Transparent::is(ir, op) {
            return inside;
        }
        self.summaries.add_implicit_effects(ir, op, &mut footprint);
        let effects = declared_effects(ir, op);
        let mut touch = |handle, kinds| self.aliases.resources(handle).iter().for_each(|&it| footprint.add(it, kinds));
        let mut explained = FxHashSet::<Value>::default();
        for (handle, kind) in effects.iter().filter_map(|effect| Some((handle_of(ir, effect)?, effect.kind))) {
            explained.insert(handle);
            touch(handle, Kinds::only(kind));
        }
        // The op may do anything to a handle that it says nothing about.
        let handles = ir.operands(op).chain(ir.results(op)).filter(|&value| holds_resource(ir.ty(value)));
        handles.filter(|handle| !explained.contains(handle)).for_each(|handle| touch(handle, Kinds::ALL));
        if (footprint.is_empty() && effects.is_empty()) || Fetch::is(ir, op) {
            footprint.add(Resource::Unknown, Kinds::ALL);
        }
        footprint
    }
}
