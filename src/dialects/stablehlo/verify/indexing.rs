//! `gather` and `scatter`, which mirror each other: one reads the windows that the other writes.

use super::regions::require_reduced_results;
use super::shapes::require_inside;
use crate::dialects::stablehlo::numbers::{GATHER, SCATTER, Structure};
use crate::dialects::stablehlo::subject::{Subject, fits, sizes_at, without};
use crate::ir::{DYNAMIC, PassResult};

/// How the stacked windows relate to the operand.
struct Windows {
    /// The axes of the stack that run along a window.
    axes: &'static [i64],
    /// The axes of the operand along which a window has one element, and which the stack leaves out.
    dropped: [&'static [i64]; 2],
    /// The sizes of the stack's other axes.
    counts: Vec<i64>,
}

fn windows(op: Subject, structure: &Structure, attr: &str, indices: &[i64]) -> PassResult<Option<Windows>> {
    let Some([axes, collapsed, batching, index_batching, index_map, &[vector_axis]]) =
        op.attr(attr).and_then(|numbers| structure.lists(numbers))
    else {
        return Ok(None);
    };
    let (input, fields) = (op.shape(0), structure.fields);
    op.require((0..=indices.len() as i64).contains(&vector_axis), "has index_vector_dim outside its indices")?;
    let vector_size = indices.get(vector_axis as usize).copied().unwrap_or(1);
    op.require(
        fits(vector_size, index_map.len() as i64),
        format_args!("needs {vector_size} entries in {}", fields[4]),
    )?;
    op.require_axes(&format!("{} and {}", fields[1], fields[2]), &[collapsed, batching], input.len())?;
    op.require_axes(&format!("{} and {}", fields[4], fields[2]), &[index_map, batching], input.len())?;
    op.require_axes(fields[3], &[index_batching], indices.len())?;
    op.require(!index_batching.contains(&vector_axis), format_args!("has index_vector_dim in {}", fields[3]))?;
    op.require_shape(
        "the batching dimensions of its indices",
        &sizes_at(indices, index_batching),
        &sizes_at(input, batching),
    )?;
    for (field, list) in fields.iter().zip([axes, collapsed, batching]) {
        op.require(list.is_sorted(), format_args!("needs {field} to be sorted"))?;
    }
    let window_rank = input.len() - collapsed.len() - batching.len();
    op.require(axes.len() == window_rank, format_args!("needs {window_rank} entries in {}", fields[0]))?;
    let counts = without(indices, &[&[vector_axis]]);
    op.require_axes(fields[0], &[axes], counts.len() + axes.len())?;
    Ok(Some(Windows { axes, dropped: [collapsed, batching], counts }))
}

impl Windows {
    /// `sizes` are a window's, along all axes of the operand.
    fn stacked_shape(&self, sizes: &[i64]) -> Vec<i64> {
        let (mut along, mut across) = (without(sizes, &self.dropped).into_iter(), self.counts.iter().copied());
        let size =
            |axis: usize| if self.axes.binary_search(&(axis as i64)).is_ok() { along.next() } else { across.next() };
        (0..self.axes.len() + self.counts.len()).filter_map(size).collect()
    }
}

/// Also `dynamic_gather`, whose sizes are an operand.
pub fn gather(op: Subject) -> PassResult {
    let Some(windows) = windows(op, &GATHER, "dimension_numbers", op.shape(1))? else { return Ok(()) };
    let is_dynamic = op.ir.operand_count(op.op) == 3;
    let sizes = if is_dynamic { &vec![DYNAMIC; op.shape(0).len()] } else { op.list("slice_sizes") };
    require_inside(op, sizes)?;
    let is_thin = sizes_at(sizes, &windows.dropped.concat()).iter().all(|&size| size <= 1);
    op.require(is_thin, "needs a slice size of at most 1 in each dimension that it leaves out")?;
    op.require_rearranged(&windows.stacked_shape(sizes))
}

pub fn scatter(op: Subject) -> PassResult {
    let operands = op.operands();
    let count = operands.len() / 2;
    op.require(count > 0 && operands.len() % 2 == 1, "needs inputs, indices, and an update for each input")?;
    let Some(windows) = windows(op, &SCATTER, "scatter_dimension_numbers", op.shape(count))? else { return Ok(()) };
    let (input, update) = (op.shape(0), op.shape(count + 1));
    op.require_shape("its updates", update, &windows.stacked_shape(&vec![DYNAMIC; input.len()]))?;
    let mut sizes = sizes_at(update, windows.axes).into_iter().zip(without(input, &windows.dropped));
    op.require(
        sizes.all(|(size, whole)| whole == DYNAMIC || size <= whole),
        "has updates that are larger than its inputs",
    )?;
    for index in 1..count {
        op.require_shape("all inputs", op.shape(index), input)?;
        op.require_shape("all updates", op.shape(count + 1 + index), update)?;
    }
    require_reduced_results(op, 0, &operands[..count])?;
    op.require_results(input)
}
