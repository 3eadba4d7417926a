//! Marks for the host the casts and identities at a cluster's head that only host ops use.

use super::IndexSet;
use super::attributes::{OUTSIDE_COMPILATION, is_marked_for_host};
use super::region_ops::{body_ops, inputs_from_siblings, is_argument_of, operands_within};
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, View, Why};
use crate::passes::tf::why_not::refuse_all;
use crate::rewrite::{Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-tpu-host-computation-expansion",
    "Marks for the host the casts and identities at a cluster's head that only host ops use.",
    run,
)
.on_functions()
.looking_at("tf.Cast and tf.Identity ops directly in a tf_device.cluster", is_candidate);

static MARKED: Reason = Reason::new("marked-for-host", "only host ops use {0}, and it needs nothing from the device");
static NOT_AT_HEAD: Reason = Reason::new("not-at-head", "{0} needs {1}, which is not ready at the head of the cluster");
static DEVICE_USER: Reason = Reason::new("device-user", "{1} uses {0}, and is not marked for the host");
static ALREADY: Reason = Reason::new("already-marked", "{0} is already marked for the host");
static UNUSED: Reason = Reason::new("unused", "nothing uses {0}");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    for cluster in rw.collect_named(function, tf_device::Cluster::NAME) {
        let head = find_head(rw, cluster);
        // Users go first, so that a whole chain follows its host op.
        for op in body_ops(rw, cluster).into_iter().rev() {
            if !is_candidate(rw, op) {
                continue;
            }
            if is_marked_for_host(rw, op) {
                rw.refuse(ALREADY.of(op));
                continue;
            }
            let obstacles = obstacles(rw, op, &head);
            if obstacles.is_empty() {
                let why = rw.results(op).map(Evidence::Users).fold(MARKED.of(op), Why::seeing);
                rw.rewrite(why, |edit| edit.set_attr(op, OUTSIDE_COMPILATION, Attr::string("")))?;
            }
            refuse_all(rw, obstacles);
        }
    }
    Ok(())
}

fn is_candidate(ir: &Ir, op: Op) -> bool {
    matches!(ir.name(op), tf::Cast::NAME | tf::Identity::NAME) && tf_device::Cluster::parent_of(ir, op).is_some()
}

/// The host ops, casts and identities that need nothing from the rest of the cluster.
fn find_head(ir: &Ir, cluster: Op) -> IndexSet<Op> {
    let mut head = IndexSet::default();
    for op in body_ops(ir, cluster) {
        // TensorFlow takes a loop's own arguments to come from the device.
        let is_loop = || operands_within(ir, op).any(|value| is_argument_of(ir, op, value));
        let may_lead = if is_marked_for_host(ir, op) { !is_loop() } else { is_candidate(ir, op) };
        if may_lead && inputs_from_siblings(ir, op).all(|(_, maker)| head.contains(&maker)) {
            head.insert(op);
        }
    }
    head
}

fn obstacles(ir: &Ir, op: Op, head: &IndexSet<Op>) -> Vec<Why> {
    let late = inputs_from_siblings(ir, op).filter(|(_, maker)| !head.contains(maker));
    let mut obstacles: Vec<Why> =
        late.map(|(value, _)| NOT_AT_HEAD.of((op, value)).seeing(Evidence::DefiningOp(value))).collect();
    for result in ir.results(op) {
        let on_device = ir.users(result).filter(|&user| !is_marked_for_host(ir, user));
        let causes =
            on_device.map(|user| DEVICE_USER.of((op, user))).chain((!ir.is_used(result)).then(|| UNUSED.of(op)));
        obstacles.extend(causes.map(|why| why.seeing(Evidence::Users(result))));
    }
    obstacles
}
