//! Ops that slide a window over a tensor.

use super::linear_algebra::require_precisions;
use super::regions::{require_reduced_results, require_reduction, require_region};
use crate::dialects::stablehlo::convolution::{Axes, axes_of};
use crate::dialects::stablehlo::subject::{Subject, fits, size_at, sizes_at};
use crate::ir::{Attr, DYNAMIC, PassResult, Type};

/// An optional list of positive numbers, which are 1 if it is absent or empty.
fn factors(op: Subject, name: &str, rank: usize) -> PassResult<Vec<i64>> {
    if op.list(name).is_empty() {
        return Ok(vec![1; rank]);
    }
    let list = op.sized_list(name, rank)?;
    op.require(list.iter().all(|&factor| factor > 0), format_args!("needs {name} to be positive"))?;
    Ok(list.to_vec())
}

/// The padding below and above each dimension, one after the other.
fn padding(op: Subject, rank: usize) -> PassResult<Vec<i64>> {
    let Some(padding) = op.attr("padding").and_then(Attr::as_dense).filter(|padding| padding.len() > 0) else {
        return Ok(vec![0; 2 * rank]);
    };
    op.require_shape("its padding", padding.ty().shape().unwrap_or_default(), &[rank as i64, 2])?;
    Ok(padding.to_i64s().unwrap_or(vec![0; 2 * rank]))
}

/// How many places the window has in each dimension. `dilations` names those of the input and of the window.
fn window_counts(op: Subject, input: &[i64], window: &[i64], dilations: [&str; 2]) -> PassResult<Vec<i64>> {
    let rank = input.len();
    let (strides, padding) = (factors(op, "window_strides", rank)?, padding(op, rank)?);
    let (input_gaps, window_gaps) = (factors(op, dilations[0], rank)?, factors(op, dilations[1], rank)?);
    let dilated = |size: i64, gap: i64| if size == 0 { 0 } else { (i128::from(size) - 1) * i128::from(gap) + 1 };
    let count = |axis: usize| {
        if input[axis] == DYNAMIC || window[axis] == DYNAMIC {
            return DYNAMIC;
        }
        let room =
            dilated(input[axis], input_gaps[axis]) + i128::from(padding[2 * axis]) + i128::from(padding[2 * axis + 1]);
        let slack = room - dilated(window[axis], window_gaps[axis]);
        if room <= 0 || slack < 0 { 0 } else { (slack / i128::from(strides[axis]) + 1).try_into().unwrap_or(i64::MAX) }
    };
    Ok((0..rank).map(count).collect())
}

fn pooled_shape(op: Subject) -> PassResult<Vec<i64>> {
    let rank = op.shape(0).len();
    op.sized_list("window_dimensions", rank)?;
    window_counts(op, op.shape(0), &factors(op, "window_dimensions", rank)?, ["base_dilations", "window_dilations"])
}

pub fn reduce_window(op: Subject) -> PassResult {
    require_reduction(op)?;
    op.require_results(&pooled_shape(op)?)
}

pub fn select_and_scatter(op: Subject) -> PassResult {
    let scalar = |ty: Type| Type::tensor(&[], ty.element_or_self());
    require_region(op, 0, "its first region", &[scalar(op.operand(0)); 2], &[scalar(Type::i1())])?;
    require_reduced_results(op, 1, &[op.operand(1)])?;
    op.require_shape("its source", op.shape(1), &pooled_shape(op)?)?;
    op.require_results(op.shape(0))
}

pub fn convolution(op: Subject) -> PassResult {
    let Some([input, kernel, output]) = op.attr("dimension_numbers").and_then(axes_of) else { return Ok(()) };
    let (lhs, rhs, result) = (op.shape(0), op.shape(1), op.result_shape());
    let rank = input.spatial.len() + 2;
    for (what, axes, shape) in [("input", &input, lhs), ("kernel", &kernel, rhs), ("result", &output, result)] {
        let Axes { outer, feature, spatial } = axes;
        op.require(
            shape.len() == rank && spatial.len() + 2 == rank,
            format_args!("needs its {what} to have rank {rank}"),
        )?;
        op.require_axes("dimension_numbers", &[&[*outer, *feature], spatial], rank)?;
    }
    let (batch, features) = (size_at(lhs, input.outer), size_at(lhs, input.feature));
    let (kernel_inputs, kernel_outputs) = (size_at(rhs, kernel.outer), size_at(rhs, kernel.feature));
    let (batch_groups, feature_groups) = (op.int("batch_group_count"), op.int("feature_group_count"));
    op.require(batch_groups.min(feature_groups) == 1, "needs one count of groups to be 1, and the other positive")?;
    let share = |what: &str, size: i64, groups: i64| {
        op.require(
            size == DYNAMIC || size % groups == 0,
            format_args!("cannot divide {size} {what} into {groups} groups"),
        )
        .map(|()| if size == DYNAMIC { size } else { size / groups })
    };
    share("output features", kernel_outputs, batch_groups.max(feature_groups))?;
    let wanted = share("input features", features, feature_groups)?;
    op.require(
        fits(wanted, kernel_inputs),
        format_args!("needs a kernel with {wanted} input features, not {kernel_inputs}"),
    )?;
    let mut counts = window_counts(
        op,
        &sizes_at(lhs, &input.spatial),
        &sizes_at(rhs, &kernel.spatial),
        ["lhs_dilation", "rhs_dilation"],
    )?;
    // `dynamic_conv` learns its padding only when it runs.
    if op.ir.operand_count(op.op) == 3 {
        counts.fill(DYNAMIC);
    }
    let mut shape = vec![share("samples", batch, batch_groups)?; rank];
    shape[output.feature as usize] = kernel_outputs;
    output.spatial.iter().zip(counts).for_each(|(&axis, count)| shape[axis as usize] = count);
    require_precisions(op)?;
    op.require_results(&shape)
}
