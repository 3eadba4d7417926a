//! Marks for the host the casts and identities at a cluster's head that only host ops use.

use super::IndexSet;
use super::attributes::{OUTSIDE_COMPILATION, is_marked_for_host};
use super::region_ops::{body_ops, inputs_from_siblings, is_argument_of, operands_within};
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, Why};
use crate::rewrite::{Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-tpu-host-computation-expansion",
    "Marks for the host the casts and identities at a cluster's head that only host ops use.",
    run,
)
.on_functions();

static MARKED: Reason = Reason::new("marked-for-host", "only host ops use {0}, and it needs nothing from the device");
static NOT_AT_HEAD: Reason = Reason::new("not-at-head", "{0} needs {1}, which is not ready at the head of the cluster");
static DEVICE_USER: Reason = Reason::new("device-user", "{1} uses {0} on the device");
static UNUSED: Reason = Reason::new("unused", "nothing uses {0}");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    for cluster in rw.collect_named(function, tf_device::Cluster::NAME) {
        // Users go first, so that a whole chain follows its host op.
        for op in find_head(rw, cluster).into_iter().rev() {
            if is_marked_for_host(rw, op) {
                continue;
            }
            let Some(users) = rw.results(op).next().map(Evidence::Users) else { continue };
            match check_users(rw, op) {
                Ok(()) => rw.rewrite(MARKED.of(op).seeing(users), |edit| {
                    edit.set_attr(op, OUTSIDE_COMPILATION, Attr::string(""))
                })?,
                Err(why) => rw.refuse(why.seeing(users)),
            }
        }
    }
    Ok(())
}

/// The host ops, casts and identities that need nothing from the rest of the cluster.
fn find_head(rw: &mut Rewriter, cluster: Op) -> IndexSet<Op> {
    let mut head = IndexSet::default();
    for op in body_ops(rw, cluster) {
        let is_marked = is_marked_for_host(rw, op);
        // TensorFlow takes a loop's own arguments to come from the device.
        let is_loop = || operands_within(rw, op).any(|value| is_argument_of(rw, op, value));
        let is_candidate =
            if is_marked { !is_loop() } else { matches!(rw.name(op), tf::Cast::NAME | tf::Identity::NAME) };
        if !is_candidate {
            continue;
        }
        let late = inputs_from_siblings(rw, op).find(|(_, maker)| !head.contains(maker));
        match late {
            None => head.extend([op]),
            Some((value, _)) if !is_marked => {
                rw.refuse(NOT_AT_HEAD.of((op, value)).seeing(Evidence::DefiningOp(value)))
            }
            Some(_) => {}
        }
    }
    head
}

fn check_users(ir: &Ir, op: Op) -> Result<(), Why> {
    if !ir.has_used_results(op) {
        return Err(UNUSED.of(op));
    }
    ir.op_users(op).find(|&user| !is_marked_for_host(ir, user)).map_or(Ok(()), |user| Err(DEVICE_USER.of((op, user))))
}
