//! Wraps a cluster's ops at the place of the last, once the ops between that depend on them are out of the way.

use crate::analysis::tf::SideEffects;
use crate::dialects::{tf, tf_device};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Severity, Value};
use crate::passes::tf::clusters::wrap_ops;
use crate::passes::tpu::IndexMap;
use crate::passes::tpu::attributes::{COMPILE_DEVICE_TYPE, DEVICE, REPLICATION_INFO, string_attr};
use crate::passes::tpu::devices::DeviceName;
use crate::passes::tpu::region_ops::ancestor_beside;
use crate::rewrite::{At, Edit, NewOp, Rewriter};
use rustc_hash::FxHashSet;

static USER_MOVED: Reason = Reason::new("user-moved-behind", "{0} uses {1}, so it moves behind the cluster");
static EFFECT_MOVED: Reason =
    Reason::new("effect-moved-behind", "the effects of {0} must follow those of {1}, so it moves behind the cluster");
static CYCLIC: Reason = Reason::new("cyclic", "{0} depends on the cluster through {1}, yet the cluster depends on it");
static FORMED: Reason = Reason::new("cluster-formed", "the ops that {0} describes, {1} in all, become {2}");

/// How an op depends on a cluster.
#[derive(Clone, Copy)]
struct Dependence {
    on: Op,
    /// `None` if only their effects order them.
    through: Option<Value>,
}

/// The stretch of a block from a cluster's first op to its last.
struct Stretch {
    members: FxHashSet<Op>,
    first: Op,
    last: Op,
}

impl Stretch {
    fn of(ir: &Ir, ops: &[Op]) -> Self {
        let (mut first, mut last) = (ops[0], ops[0]);
        for &op in ops {
            first = if ir.is_before(op, first) { op } else { first };
            last = if ir.is_before(last, op) { op } else { last };
        }
        Self { members: ops.iter().copied().collect(), first, last }
    }

    /// Whether the op lies among the cluster's ops without being one.
    fn has_bystander(&self, ir: &Ir, op: Op) -> bool {
        let is_beside = !ir.is_erased(op) && ir.parent_block(op) == ir.parent_block(self.first);
        is_beside && ir.is_before(self.first, op) && ir.is_before(op, self.last) && !self.members.contains(&op)
    }
}

/// `ops` is not empty. The cluster takes its attributes from `metadata`, which goes.
pub fn form_cluster(rw: &mut Rewriter, effects: &SideEffects, ops: &[Op], metadata: Op) -> PassResult<Op> {
    let stretch = Stretch::of(rw, ops);
    let needed = needed_bystanders(rw, effects, &stretch, ops);
    // The last goes first, so that no op passes one of its users.
    for (op, Dependence { on, through }) in dependent_bystanders(rw, effects, &stretch, ops, &needed).into_iter().rev()
    {
        if needed.contains(&op) {
            let cause = format!("'{}' op has a cyclic dependency with a compilation cluster", rw.name(op));
            rw.report(op, Severity::Warning, cause);
            rw.refuse(CYCLIC.of((op, on)).not_knowing(rw, op));
            continue;
        }
        let why = through.map_or_else(
            || EFFECT_MOVED.of((op, on)),
            |value| USER_MOVED.of((op, value)).seeing(Evidence::Users(value)),
        );
        rw.rewrite(why, |edit| edit.move_op(op, At::After(stretch.last)))?;
    }
    rw.rewrite(FORMED.of((metadata, ops.len())), |edit| {
        ops.iter().for_each(|&op| drop_cluster_attrs(edit, op));
        let attrs = edit.attrs(metadata).without("name").without(tf::TPUReplicateMetadata::ATTR.num_replicas);
        let cluster = wrap_ops(edit, ops, At::Before(stretch.last), NewOp::new(tf_device::Cluster::NAME).attrs(attrs));
        edit.erase(metadata);
        edit.mention(cluster);
        cluster
    })
}

/// The ops in between that the cluster depends on.
fn needed_bystanders(ir: &Ir, effects: &SideEffects, stretch: &Stretch, ops: &[Op]) -> FxHashSet<Op> {
    let (mut needed, mut pending) = (FxHashSet::default(), ops.to_vec());
    while let Some(op) = pending.pop() {
        let makers = ir.operands(op).filter_map(|value| ir.defining_op(value));
        let earlier = makers.chain(effects.predecessors(op).iter().copied());
        pending.extend(earlier.filter(|&earlier| stretch.has_bystander(ir, earlier) && needed.insert(earlier)));
    }
    needed
}

/// The ops in between that depend on the cluster, in order. One that is also `needed` stays, and so pushes no other.
fn dependent_bystanders(
    ir: &Ir,
    effects: &SideEffects,
    stretch: &Stretch,
    ops: &[Op],
    needed: &FxHashSet<Op>,
) -> IndexMap<Op, Dependence> {
    let (mut dependents, mut pending) = (IndexMap::default(), ops.to_vec());
    while let Some(on) = pending.pop() {
        let uses = ir.results(on).flat_map(|value| ir.users(value).map(move |user| (user, value)));
        let users = uses.filter_map(|(user, value)| Some((ancestor_beside(ir, on, user)?, Some(value))));
        for (op, through) in users.chain(effects.successors(on).iter().map(|&later| (later, None))) {
            if stretch.has_bystander(ir, op) && !dependents.contains_key(&op) {
                dependents.insert(op, Dependence { on, through });
                pending.extend(Some(op).filter(|op| !needed.contains(op)));
            }
        }
    }
    dependents.sort_by_key(|&op, _| ir.order(op));
    dependents
}

/// The cluster now says all of this, but for which core an op is pinned to.
fn drop_cluster_attrs(edit: &mut Edit, op: Op) {
    for inner in edit.walk(op).collect::<Vec<_>>() {
        let mut attrs = edit.attrs(inner).without(REPLICATION_INFO).without(COMPILE_DEVICE_TYPE);
        let is_pinned = |device| DeviceName::from_attr(device).and_then(DeviceName::replicated_core).is_some();
        if string_attr(edit, inner, DEVICE).is_some_and(|device| !is_pinned(device)) {
            attrs = attrs.without(DEVICE);
        }
        edit.set_attrs(inner, attrs);
    }
}
