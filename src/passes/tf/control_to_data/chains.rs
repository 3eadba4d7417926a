//! Divides a loop body's stateful ops into chains. Resources that one op touches together share a chain.

use crate::analysis::tf::{Resource, SideEffects, holds_resource};
use crate::dialects::tf;
use crate::dialects::tf_executor::{self, wrapped_op};
use crate::ir::{Attr, Ir, Op, Value, View};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A resource, and the device if each has its own part of it.
type Key = (Resource, Option<Attr>);

/// Union-find that keeps each class as a list, since the order of chains and of their ops shows in the output.
#[derive(Default)]
struct Classes {
    islands: IndexMap<Key, Vec<Op>, FxBuildHasher>,
    leaders: Vec<usize>,
    next: Vec<Option<usize>>,
    /// For each leader, the end of its list.
    last: Vec<usize>,
}

impl Classes {
    fn add(&mut self, key: Key, island: Op) -> usize {
        let entry = self.islands.entry(key);
        let index = entry.index();
        entry.or_default().push(island);
        if index == self.leaders.len() {
            self.leaders.push(index);
            self.next.push(None);
            self.last.push(index);
        }
        index
    }

    fn leader(&mut self, mut index: usize) -> usize {
        while self.leaders[index] != index {
            self.leaders[index] = self.leaders[self.leaders[index]];
            index = self.leaders[index];
        }
        index
    }

    fn unite(&mut self, first: usize, second: usize) {
        let (first, second) = (self.leader(first), self.leader(second));
        if first != second {
            self.leaders[second] = first;
            self.next[self.last[first]] = Some(second);
            self.last[first] = self.last[second];
        }
    }

    fn chain(&self, leader: usize) -> Vec<Op> {
        let (members, mut seen) =
            (std::iter::successors(Some(leader), |&index| self.next[index]), FxHashSet::default());
        members.flat_map(|index| &self.islands[index]).copied().filter(|&island| seen.insert(island)).collect()
    }
}

/// The islands of each chain, or else the ops that may touch any resource.
pub fn find(
    ir: &Ir,
    function: Op,
    effects: &SideEffects,
    composite: Option<&FxHashSet<Value>>,
) -> Result<Vec<Vec<Op>>, Vec<Op>> {
    let arguments = ir.body(function).map_or(&[][..], |body| ir.arguments(body)).iter().copied();
    let values = arguments.chain(ir.walk(function).flat_map(|op| ir.results(op)));
    let handles =
        values.filter(|value| holds_resource(ir.ty(*value)) && composite.is_some_and(|all| all.contains(value)));
    let divided: FxHashSet<Resource> =
        handles.flat_map(|handle| effects.aliases().resources(handle)).copied().collect();
    let (mut classes, mut culprits) = (Classes::default(), Vec::new());
    for island in ir.collect_named(function, tf_executor::Island::NAME) {
        let Some(op) = wrapped_op(ir, island) else { continue };
        let is_local = composite.is_some_and(|composite| uses_only_composite_variables(ir, op, composite));
        let mut previous = None;
        // A resource that each iteration makes anew orders nothing between iterations.
        for resource in
            effects.accesses(op).iter().map(|access| access.resource).filter(|&it| !effects.aliases().is_fresh(it))
        {
            let key = (resource, if is_local || divided.contains(&resource) { ir.attr(op, "device") } else { None });
            if key == (Resource::Unknown, None) {
                culprits.push(op);
                break;
            }
            let index = classes.add(key, island);
            previous.replace(index).into_iter().for_each(|previous| classes.unite(previous, index));
        }
    }
    if !culprits.is_empty() {
        return Err(culprits);
    }
    let leaders = (0..classes.leaders.len()).filter(|&index| classes.leaders[index] == index);
    Ok(leaders.map(|leader| classes.chain(leader)).collect())
}

fn uses_only_composite_variables(ir: &Ir, op: Op, composite: &FxHashSet<Value>) -> bool {
    let Some(execute) = tf::TPUExecuteAndUpdateVariables::cast(ir, op) else { return false };
    let lists = [execute.device_var_reads_indices(ir), execute.device_var_updates_indices(ir)];
    let accessed: FxHashSet<i64> = lists.into_iter().flatten().flatten().filter_map(|index| index.as_i64()).collect();
    let mut handles = (0..).zip(ir.operands(op)).filter(|&(_, operand)| holds_resource(ir.ty(operand)));
    handles.all(|(index, handle)| accessed.contains(&index) == composite.contains(&handle))
}
