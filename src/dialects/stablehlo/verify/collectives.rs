//! Ops across devices. The sizes along their axes depend on the number of devices, which only the groups may tell.

use super::regions::require_reducer;
use crate::dialects::stablehlo::subject::Subject;
use crate::ir::{Attr, DYNAMIC, PassResult};

/// Groups of unequal size are filled up with -1.
fn require_groups(op: Subject) -> PassResult {
    let Some(groups) = op.attr("replica_groups").and_then(Attr::as_dense) else { return Ok(()) };
    op.require(groups.ty().rank() == Some(2), "needs replica_groups to be a matrix")?;
    let mut ids = if groups.len() > 2 && groups.is_splat() { Vec::new() } else { groups.to_i64s().unwrap_or_default() };
    ids.retain(|&id| id != -1);
    ids.sort_unstable();
    op.require(ids.iter().copied().eq(0..ids.len() as i64), "needs replica_groups to hold each number from 0 up once")
}

/// Each result is like its operand, but for its sizes along the axes that these attributes name.
fn require_alike(op: Subject, axes: &[&str]) -> PassResult {
    require_groups(op)?;
    op.require(op.ir.operand_count(op.op) == op.ir.result_count(op.op), "needs a result for each operand")?;
    for (input, output) in op.operands().into_iter().zip(op.results()) {
        let mut shape = input.shape().unwrap_or_default().to_vec();
        for name in axes {
            let axis = op.axis(name, shape.len())?;
            shape[axis] = DYNAMIC;
        }
        op.require_shape("its result", output.shape().unwrap_or_default(), &shape)?;
    }
    Ok(())
}

pub fn all_gather(op: Subject) -> PassResult {
    require_alike(op, &["all_gather_dim"])
}

pub fn all_to_all(op: Subject) -> PassResult {
    require_alike(op, &["split_dimension", "concat_dimension"])
}

/// One reducer serves all operands.
pub fn all_reduce(op: Subject) -> PassResult {
    require_alike(op, &[])?;
    require_reducer(op, 0, &[op.operand(0)]).map(drop)
}

pub fn reduce_scatter(op: Subject) -> PassResult {
    require_alike(op, &["scatter_dimension"])?;
    require_reducer(op, 0, &[op.operand(0)]).map(drop)
}
