//! Splits a cluster into a device part and a host part that run side by side and exchange values.
//!
//! Each host op first gets its sends and receives where it stands, so that the IR is valid after every rewrite.
//! Only then do they all leave the cluster.

mod channels;
mod control_flow;
mod group;
mod host_module;
mod mapped;
mod parallel;
mod transfer;

use super::attributes::{MAP_OUTSIDE_COMPILATION, OUTSIDE_COMPILATION, is_marked_for_host};
use super::devices::Devices;
use crate::dialects::tf_device;
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, View};
use crate::rewrite::{Options, Pass, Rewriter};
use channels::Channels;
use transfer::Transfers;

pub static PASS: Pass = Pass::new(
    "tf-extract-outside-compilation",
    "Splits a cluster into a device part and a host part that run side by side and exchange values.",
    run,
)
.on_modules().looking_at("ops that are marked for the host, with the clusters, branches and loops that hold them", |ir, op| { tf_device::Cluster::is(ir, op) || is_marked_for_host(ir, op) })
.differing(
    "The module in `host_mlir_module` has no locations. The pass stops at the first error. A few inputs that \
     TensorFlow turns into invalid IR give valid IR, such as a mapped op with several results, or a host value that a cluster of several cores returns.",
);

static UNMARKED: Reason =
    Reason::new("mark-dropped", "{0} was not moved out of any cluster, so its mark means nothing");

static NO_HOST_OPS: Reason = Reason::new("no-host-ops", "{0} holds no op that is marked for the host");

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    for op in rw.walk_post_order(module).filter(|&op| is_marked_for_host(rw, op)) {
        let is_nested = rw.ancestors(op).any(|outer| is_marked_for_host(rw, outer));
        rw.require(op, !is_nested, "is marked for outside compilation, but has an ancestor that is marked as well")?;
    }
    let mut devices = Devices::of(rw, module)?;
    let mut is_mapped = None;
    for cluster in rw.collect_named(module, tf_device::Cluster::NAME) {
        if holds_host_ops(rw, cluster) {
            split_cluster(rw, &mut devices, cluster, &mut is_mapped)?;
        } else {
            rw.refuse(NO_HOST_OPS.of(cluster));
        }
    }
    let has_mark = |&op: &Op| rw.has_attr(op, OUTSIDE_COMPILATION) || rw.has_attr(op, MAP_OUTSIDE_COMPILATION);
    for op in rw.walk(module).filter(has_mark).collect::<Vec<_>>() {
        rw.rewrite(UNMARKED.of(op).seeing(Evidence::ParentRegionOfOp(op)), |edit| parallel::unmark(edit, op))?;
    }
    for cluster in rw.collect_named(module, tf_device::Cluster::NAME) {
        if let Some(ty) = rw.result_types(cluster).find(|&ty| !group::can_cross(ty)) {
            return Err(rw.error(
                cluster,
                format_args!("the pass produced a device cluster with a result of the non-XLA type '{ty}'"),
            ));
        }
    }
    Ok(())
}

fn holds_host_ops(ir: &Ir, op: Op) -> bool {
    ir.walk(op).skip(1).any(|inner| ir.has_attr(inner, OUTSIDE_COMPILATION))
}

/// `is_mapped` says whether the module's host ops run once for each core, when one has been seen.
fn split_cluster(rw: &mut Rewriter, devices: &mut Devices, cluster: Op, is_mapped: &mut Option<bool>) -> PassResult {
    let hosts = devices.hosts(rw, cluster)?;
    let channels = Channels::new(rw, cluster, devices.has_tpu());
    let mut transfers = Transfers { cluster, cores: hosts.len(), channels, is_mapped };
    for op in rw.walk_post_order(cluster).collect::<Vec<_>>() {
        control_flow::mirror_on_host(rw, &mut transfers, op)?;
    }
    let Some(body) = rw.body(cluster) else { return Ok(()) };
    let host_side = transfers.connect_block(rw, body)?;
    parallel::run_side_by_side(rw, &transfers, &hosts, &host_side)
}
