//! Sorts a block's ops by the cluster that they name, and checks their attributes.

use crate::dialects::tf;
use crate::ir::{Attr, Block, Ir, Op, PassResult, View};
use crate::passes::tpu::IndexMap;
use crate::passes::tpu::attributes::{COMPILE_DEVICE_TYPE, REPLICATION_INFO, string_attr};
use std::collections::BTreeSet;

pub fn metadata_by_name(ir: &Ir, block: Block) -> PassResult<IndexMap<Attr, Op>> {
    let mut metadata = IndexMap::default();
    for op in ir.ops(block).filter(|&op| tf::TPUReplicateMetadata::is(ir, op)) {
        let name = string_attr(ir, op, REPLICATION_INFO).filter(|name| name.as_bytes() != Some(b""));
        let name =
            name.ok_or_else(|| ir.op_error(op, format_args!("requires a '{REPLICATION_INFO}' string attribute")))?;
        if metadata.insert(name, op).is_some() {
            let name = name.as_str().unwrap_or_default();
            let message = format!(
                "found multiple tf.TPUReplicateMetadata ops with the same '{REPLICATION_INFO}' attribute '{name}'"
            );
            return Err(ir.error(op, message));
        }
    }
    Ok(metadata)
}

/// The ops of each TPU cluster. Those for other devices are left to other passes.
pub fn ops_by_name(ir: &Ir, block: Block) -> PassResult<IndexMap<Attr, Vec<Op>>> {
    let ops = ir.ops(block).filter(|&op| !tf::TPUReplicateMetadata::is(ir, op));
    let device_types = ops.clone().filter_map(|op| ir.str_attr(op, COMPILE_DEVICE_TYPE));
    let device_types: BTreeSet<&str> = device_types.filter(|device_type| !device_type.is_empty()).collect();
    if device_types.len() > 1 {
        let values = Vec::from_iter(device_types).join(",");
        let message = format!(
            "different '{COMPILE_DEVICE_TYPE}' attribute values ({values}) in the same block are not supported"
        );
        return Err(ir.error(ir.block_op(block).unwrap_or(ir.root()), message));
    }
    let mut groups = IndexMap::<Attr, Vec<Op>>::default();
    for op in ops {
        if let Some(name) = tpu_cluster_name(ir, op)? {
            groups.entry(name).or_default().push(op);
        }
    }
    Ok(groups)
}

fn tpu_cluster_name(ir: &Ir, op: Op) -> PassResult<Option<Attr>> {
    let (name, device_type) = match (string_attr(ir, op, REPLICATION_INFO), ir.str_attr(op, COMPILE_DEVICE_TYPE)) {
        (None, None) => return Ok(None),
        (Some(name), Some(device_type)) => (name, device_type),
        _ => {
            let both = format!("'{REPLICATION_INFO}' and '{COMPILE_DEVICE_TYPE}'");
            return Err(
                ir.op_error(op, format_args!("is expected to have either both or none of the attributes {both}"))
            );
        }
    };
    ir.require(op, name.as_bytes() != Some(b""), format_args!("has an empty '{REPLICATION_INFO}' attribute"))?;
    let is_known = matches!(device_type, "" | "CPU" | "GPU" | "TPU");
    ir.require(op, is_known, format_args!("has the invalid '{COMPILE_DEVICE_TYPE}' value '{device_type}'"))?;
    ir.require(op, ir.next_op(op).is_some(), "ends its block, so it cannot move into a cluster")?;
    Ok((device_type == "TPU").then_some(name))
}
