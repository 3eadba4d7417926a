//! Ops that move elements about.

use crate::dialects::stablehlo::subject::{Subject, fits, sizes_at};
use crate::ir::{DYNAMIC, PassResult, Type, TypeKind};

pub fn iota(op: Subject) -> PassResult {
    op.axis("iota_dimension", op.result_shape().len()).map(drop)
}

/// The operand lists the result's sizes.
fn require_output_shape(op: Subject, operand: usize) -> PassResult {
    op.require_shape("its list of sizes", op.shape(operand), &[op.result_shape().len() as i64])
}

pub fn dynamic_iota(op: Subject) -> PassResult {
    iota(op).and(require_output_shape(op, 0))
}

pub fn broadcast(op: Subject) -> PassResult {
    op.require_rearranged(&[op.list("broadcast_sizes"), op.shape(0)].concat())
}

pub fn broadcast_in_dim(op: Subject) -> PassResult {
    let (input, output) = (op.shape(0), op.result_shape());
    let axes = op.sized_list("broadcast_dimensions", input.len())?;
    op.require_axes("broadcast_dimensions", &[axes], output.len())?;
    for (index, (&size, &axis)) in input.iter().zip(axes).enumerate() {
        let target = output[axis as usize];
        op.require(
            size == 1 || fits(size, target),
            format_args!("cannot broadcast dimension {index}, of size {size}, to the size {target}"),
        )?;
    }
    op.require_element("its result", op.result(0), op.operand(0))
}

pub fn dynamic_broadcast_in_dim(op: Subject) -> PassResult {
    broadcast_in_dim(op)?;
    let hints = [op.list("known_expanding_dimensions"), op.list("known_nonexpanding_dimensions")];
    op.require_axes("its hints on expansion", &hints, op.shape(0).len())?;
    require_output_shape(op, 1)
}

pub fn reshape(op: Subject) -> PassResult {
    if let (Some(before), Some(after)) = (op.operand(0).element_count(), op.result(0).element_count()) {
        op.require(before == after, format_args!("cannot make {after} elements of {before}"))?;
    }
    op.require_element("its result", op.result(0), op.operand(0))
}

pub fn dynamic_reshape(op: Subject) -> PassResult {
    reshape(op).and(require_output_shape(op, 1))
}

pub fn transpose(op: Subject) -> PassResult {
    let permutation = op.sized_list("permutation", op.shape(0).len())?;
    op.require_axes("permutation", &[permutation], permutation.len())?;
    op.require_rearranged(&sizes_at(op.shape(0), permutation))
}

pub fn reverse(op: Subject) -> PassResult {
    op.require_axes("dimensions", &[op.list("dimensions")], op.shape(0).len())?;
    op.require_rearranged(op.shape(0))
}

pub fn slice(op: Subject) -> PassResult {
    let input = op.shape(0);
    let list = |name| op.sized_list(name, input.len());
    let (starts, limits, strides) = (list("start_indices")?, list("limit_indices")?, list("strides")?);
    let size = |axis: usize| {
        let (start, limit, stride) = (starts[axis], limits[axis], strides[axis]);
        let is_inside = 0 <= start && start <= limit && (input[axis] == DYNAMIC || limit <= input[axis]);
        op.require(is_inside, format_args!("takes the range {start}:{limit}, which dimension {axis} does not have"))?;
        op.require(stride > 0, format_args!("needs a positive stride in dimension {axis}"))?;
        Ok(((limit - start) as u64).div_ceil(stride as u64) as i64)
    };
    op.require_rearranged(&(0..input.len()).map(size).collect::<PassResult<Vec<_>>>()?)
}

/// A part of the first operand, whose corner is given by the operands from `first_index` on.
fn require_window(op: Subject, sizes: &[i64], first_index: usize) -> PassResult {
    let (input, indices) = (op.shape(0), op.ir.operand_count(op.op) - first_index);
    op.require(indices == input.len(), format_args!("needs {} start indices, but has {indices}", input.len()))?;
    let mut others = op.ir.operand_types(op.op).skip(first_index);
    others.try_for_each(|index| op.require_element("all start indices", index, op.operand(first_index)))?;
    require_inside(op, sizes)
}

pub fn require_inside(op: Subject, sizes: &[i64]) -> PassResult {
    let input = op.shape(0);
    op.require(sizes.len() == input.len(), format_args!("needs a part of rank {}, not {}", input.len(), sizes.len()))?;
    for (axis, (&size, &whole)) in sizes.iter().zip(input).enumerate() {
        let is_inside = size == DYNAMIC || (size >= 0 && (whole == DYNAMIC || size <= whole));
        op.require(is_inside, format_args!("has a part of size {size}, which does not fit in dimension {axis}"))?;
    }
    Ok(())
}

pub fn dynamic_slice(op: Subject) -> PassResult {
    require_window(op, op.list("slice_sizes"), 1)?;
    op.require_rearranged(op.list("slice_sizes"))
}

pub fn dynamic_update_slice(op: Subject) -> PassResult {
    require_window(op, op.shape(1), 2)?;
    op.require_element("the update", op.operand(1), op.operand(0))?;
    op.require_rearranged(op.shape(0))
}

pub fn pad(op: Subject) -> PassResult {
    let input = op.shape(0);
    let list = |name| op.sized_list(name, input.len());
    let (low, high, interior) = (list("edge_padding_low")?, list("edge_padding_high")?, list("interior_padding")?);
    op.require(interior.iter().all(|&gap| gap >= 0), "cannot have negative interior padding")?;
    let size = |axis: usize| match input[axis] {
        DYNAMIC => DYNAMIC,
        size => [low[axis], high[axis], (size - 1).max(0).saturating_mul(interior[axis])]
            .into_iter()
            .fold(size, i64::saturating_add),
    };
    op.require_element("the padding value", op.operand(1), op.operand(0))?;
    op.require_rearranged(&(0..input.len()).map(size).collect::<Vec<_>>())
}

pub fn concatenate(op: Subject) -> PassResult {
    op.require(op.ir.operand_count(op.op) > 0, "needs at least one operand")?;
    let mut shape = op.shape(0).to_vec();
    let axis = op.axis("dimension", shape.len())?;
    for input in op.ir.operand_types(op.op).skip(1) {
        let (sizes, so_far) = (input.shape().unwrap_or_default(), std::mem::replace(&mut shape[axis], DYNAMIC));
        op.require_shape("each operand", sizes, &shape)?;
        op.require_element("each operand", input, op.operand(0))?;
        shape.iter_mut().zip(sizes).for_each(|(known, &size)| *known = size.max(*known));
        shape[axis] = if so_far.min(sizes[axis]) == DYNAMIC { DYNAMIC } else { so_far.saturating_add(sizes[axis]) };
    }
    op.require_rearranged(&shape)
}

/// `get_dimension_size` and `set_dimension_size`.
pub fn dimension_size(op: Subject) -> PassResult {
    op.axis("dimension", op.shape(0).len()).map(drop)
}

pub fn tuple(op: Subject) -> PassResult {
    op.require_types("its result", &op.results(), &[Type::new(TypeKind::Tuple(op.operands().into()))])
}

pub fn get_tuple_element(op: Subject) -> PassResult {
    let TypeKind::Tuple(members) = op.operand(0).kind() else { return op.require(false, "needs a tuple") };
    match usize::try_from(op.int("index")).ok().and_then(|index| members.get(index)) {
        Some(&member) => op.require_types("its result", &op.results(), &[member]),
        None => op.require(false, format_args!("asks for member {} of a tuple of {}", op.int("index"), members.len())),
    }
}

pub fn results_like_operands(op: Subject) -> PassResult {
    op.require_types("its results", &op.results(), &op.operands())
}
