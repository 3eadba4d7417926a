//! Moves a cluster's host ops into launches, which a `tf_device.parallel_execute` runs beside the cluster.

use super::transfer::{HostSide, Transfers};
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Block, Op, PassResult, Reason, Value, View, limits};
use crate::passes::tpu::attributes::{MAP_OUTSIDE_COMPILATION, OUTSIDE_COMPILATION};
use crate::passes::tpu::region_ops::{
    body_terminator, enclose, end_block, new_launch, returned, set_returned, take_regions,
};
use crate::rewrite::{At, Edit, Mapping, NewOp, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};

static SPLIT: Reason =
    Reason::new("split", "the host ops of {0} leave for a launch on {1}, which runs beside it in {2}");
static COPIED: Reason = Reason::new("copied-for-core", "{0} runs a copy of the mapped ops for core {1}");
static IDLE: Reason =
    Reason::new("idle-host", "{0} has no work, as ops that are not mapped run only on the first core's host");

pub fn unmark(edit: &mut Edit, op: Op) {
    edit.set_attrs(op, edit.attrs(op).without(OUTSIDE_COMPILATION).without(MAP_OUTSIDE_COMPILATION));
}

/// `hosts` has one for each core.
pub fn run_side_by_side(rw: &mut Rewriter, transfers: &Transfers, hosts: &[Attr], side: &HostSide) -> PassResult {
    let (cluster, address) = (transfers.cluster, &transfers.channels.address);
    let is_mapped = *transfers.is_mapped == Some(true);
    let copied_ops = if is_mapped { side.ops.iter().map(|&op| rw.walk(op).count()).sum() } else { 0usize };
    let fits = copied_ops.saturating_mul(hosts.len()) <= limits::MAX_OPS;
    rw.require(
        cluster,
        fits,
        format_args!("has mapped ops whose copies would be past the limit of {} ops", limits::MAX_OPS),
    )?;

    let launches = rw.rewrite(SPLIT.of((cluster, hosts[0])), |edit| split(edit, cluster, hosts, address, side))?;
    for (core, launch) in launches.into_iter().enumerate().skip(1) {
        let Some(end) = body_terminator(rw, launch).map(At::Before) else { continue };
        rw.rewrite(if is_mapped { COPIED.of((launch, core)) } else { IDLE.of(launch) }, |edit| {
            let mut mapping = Mapping::default();
            if !address.is_empty() {
                mapping.values.extend(address.iter().copied().zip(transfers.channels.create_address(edit, end, core)));
            }
            if !is_mapped {
                return;
            }
            for &op in &side.ops {
                let (copy, ordinal) =
                    (edit.clone_op(op, end, &mut mapping), tf::FixedHostTransfer::ATTR.device_ordinal);
                if tf::HostTransfer::is(edit, copy) && edit.has_attr(copy, ordinal) {
                    edit.set_attr(copy, ordinal, Attr::i64(core as i64));
                }
            }
        })?;
    }
    Ok(())
}

/// Gives the launch of each host. Only the first has ops so far.
fn split(edit: &mut Edit, cluster: Op, hosts: &[Attr], address: &[Value], side: &HostSide) -> Vec<Op> {
    let on_host: FxHashSet<Value> = side.returned.iter().copied().collect();
    let results = edit.results(cluster).zip(returned(edit, cluster));
    let (host_results, device_results): (Vec<_>, Vec<_>) = results.partition(|(_, value)| on_host.contains(value));
    let (old_device_results, from_device): (Vec<Value>, Vec<Value>) = device_results.into_iter().unzip();

    let types = side.returned.iter().chain(&from_device).map(|&value| edit.ty(value));
    let new = NewOp::new(tf_device::ParallelExecute::NAME).regions(hosts.len() + 1).results(types);
    let parallel = edit.create(At::Before(cluster), new);
    edit.mention(parallel);
    let regions = edit.regions(parallel).to_vec();
    let blocks: Vec<Block> = regions.into_iter().map(|region| edit.create_block(region, None, &[])).collect();

    let host_ops: Vec<Op> =
        address.iter().filter_map(|&value| edit.defining_op(value)).chain(side.ops.iter().copied()).collect();
    for op in host_ops.iter().flat_map(|&op| edit.walk(op)).collect::<Vec<_>>() {
        unmark(edit, op);
    }
    let mut parts = Vec::new();
    for (core, &host) in hosts.iter().enumerate() {
        let (ops, values): (&[Op], &[Value]) = if core == 0 { (&host_ops, &side.returned) } else { (&[], &[]) };
        parts.push(enclose(edit, At::End(blocks[core]), new_launch(host), ops, values));
    }
    let new = NewOp::like(edit, cluster).results(from_device.iter().map(|&value| edit.ty(value)));
    let device_part = take_regions(edit, cluster, new);
    set_returned(edit, device_part, &from_device);
    edit.move_op(device_part, At::End(blocks[hosts.len()]));
    for (&block, &part) in blocks.iter().zip(parts.iter().chain([&device_part])) {
        end_block(edit, block, edit.results(part));
    }

    let old_results =
        in_order_of(&side.returned, &host_results).into_iter().chain(old_device_results.into_iter().map(Some));
    for (old, new) in old_results.zip(edit.results(parallel)) {
        if let Some(old) = old {
            edit.replace_value(old, new);
        }
    }
    edit.erase(cluster);
    parts
}

/// For each of `values`, the next of the cluster's results that stands for it.
fn in_order_of(values: &[Value], results: &[(Value, Value)]) -> Vec<Option<Value>> {
    let mut by_value = FxHashMap::<Value, Vec<Value>>::default();
    for &(result, value) in results.iter().rev() {
        by_value.entry(value).or_default().push(result);
    }
    values.iter().map(|value| by_value.get_mut(value)?.pop()).collect()
}
