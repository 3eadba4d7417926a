//! The ops that only move elements, or count them.

use crate::dialects::stablehlo::dimensions::fields;
use crate::dialects::stablehlo::numbers::GATHER;
use crate::interpreter::models::Table;
use crate::interpreter::models::job::Job;
use crate::interpreter::models::job::Kernel::{Moves, Real, Stored};
use crate::interpreter::models::kernels::convert::convert;
use crate::interpreter::models::kernels::indexing::Indexing;
use crate::interpreter::models::kernels::movement::*;
use crate::interpreter::models::kernels::{axes, axis, require, size, sizes};
use crate::interpreter::{Element, Machine, OrMalformed, Outcome, Strided, Tensor};

pub static OPS: Table = &[
    ("stablehlo.reshape", Moves(|job| reshape(&job.operand(0)?, &job.result_shape()?))),
    ("stablehlo.dynamic_reshape", Moves(|job| reshape(&job.operand(0)?, &job.shape_in(1)?))),
    ("stablehlo.broadcast_in_dim", Moves(|job| job.result_shape().and_then(|shape| broadcast_in_dim(job, &shape)))),
    (
        "stablehlo.dynamic_broadcast_in_dim",
        Moves(|job| job.shape_in(1).and_then(|shape| broadcast_in_dim(job, &shape))),
    ),
    (
        "stablehlo.broadcast",
        Moves(|job| {
            let (tensor, leading) = (job.operand(0)?, sizes(&job.list("broadcast_sizes")?)?);
            broadcast_to(job.machine, &tensor, &[&leading, tensor.shape()].concat())
        }),
    ),
    ("stablehlo.transpose", Moves(|job| by_axes(job, "permutation", transpose))),
    ("stablehlo.reverse", Moves(|job| by_axes(job, "dimensions", reverse))),
    ("stablehlo.concatenate", Moves(|job| concatenate(job.machine, &job.operands_from(0), job.int("dimension")?))),
    ("stablehlo.iota", Real(|job| job.result_shape().and_then(|shape| iota(job, &shape)))),
    ("stablehlo.dynamic_iota", Real(|job| job.shape_in(0).and_then(|shape| iota(job, &shape)))),
    ("stablehlo.slice", Moves(|job| slice(job, lists(job, ["start_indices", "limit_indices", "strides"])?))),
    ("stablehlo.real_dynamic_slice", Moves(|job| slice(job, operand_lists(job, 1)?))),
    (
        "stablehlo.pad",
        Moves(|job| padded(job, lists(job, ["edge_padding_low", "edge_padding_high", "interior_padding"])?)),
    ),
    ("stablehlo.dynamic_pad", Moves(|job| padded(job, operand_lists(job, 2)?))),
    ("stablehlo.dynamic_slice", Moves(dynamic_slice)),
    ("stablehlo.dynamic_update_slice tfl.dynamic_update_slice tf.XlaDynamicUpdateSlice", Moves(dynamic_update_slice)),
    ("stablehlo.gather", Moves(|job| job.list("slice_sizes").and_then(|list| gather_op(job, &list)))),
    ("stablehlo.dynamic_gather", Moves(|job| job.integers(2).and_then(|list| gather_op(job, &list)))),
    (
        "stablehlo.get_dimension_size",
        Stored(|job| {
            let tensor = job.operand(0)?;
            Ok(Tensor::scalar(Element::I32, tensor.shape()[job.axis("dimension", &tensor)?] as u64))
        }),
    ),
    (
        "stablehlo.set_dimension_size",
        Moves(|job| {
            let (tensor, count) = (job.operand(0)?, size(job.integer(1)?)?);
            let mut view = Strided::dense(tensor.shape());
            narrow(&mut view, job.axis("dimension", &tensor)?, 0, count, 1)?;
            extract(job.machine, &tensor, &view)
        }),
    ),
];

fn lists(job: &Job, [first, second, third]: [&str; 3]) -> Outcome<[Vec<i64>; 3]> {
    Ok([job.list(first)?, job.list(second)?, job.list(third)?])
}

fn operand_lists(job: &Job, first: usize) -> Outcome<[Vec<i64>; 3]> {
    Ok([job.integers(first)?, job.integers(first + 1)?, job.integers(first + 2)?])
}

fn by_axes(
    job: &mut Job,
    name: &str,
    kernel: fn(&mut Machine, &Tensor, &[usize]) -> Outcome<Tensor>,
) -> Outcome<Tensor> {
    let tensor = job.operand(0)?;
    let axes = job.axes(name, &tensor)?;
    kernel(job.machine, &tensor, &axes)
}

fn broadcast_in_dim(job: &mut Job, shape: &[usize]) -> Outcome<Tensor> {
    let (tensor, places) = (job.operand(0)?, axes(&job.list("broadcast_dimensions")?, shape.len())?);
    broadcast(job.machine, &tensor, shape, &places)
}

fn iota(job: &mut Job, shape: &[usize]) -> Outcome<Tensor> {
    let axis = axis(job.int("iota_dimension")?, shape.len())?;
    let count = job.machine.reserve(Element::I64, &[shape[axis]])?;
    let line = convert(job.machine, &Tensor::from_bits(Element::I64, &[count], 0..), job.result)?;
    broadcast(job.machine, &line, shape, &[axis])
}

fn slice(job: &mut Job, lists: [Vec<i64>; 3]) -> Outcome<Tensor> {
    let tensor = job.operand(0)?;
    let mut view = Strided::dense(tensor.shape());
    require(lists.iter().all(|list| list.len() == view.sizes.len()), "needs bounds for each axis")?;
    for axis in 0..view.sizes.len() {
        let ([start, limit, step], length) = (lists.each_ref().map(|list| list[axis]), view.sizes[axis]);
        let is_inside = 0 <= start && start <= limit && limit <= length as i64 && step > 0;
        require(is_inside, format_args!("takes {start} to {limit} by {step} of an axis of {length}"))?;
        narrow(&mut view, axis, start, ((limit - start) as u64).div_ceil(step as u64) as usize, step)?;
    }
    extract(job.machine, &tensor, &view)
}

fn padded(job: &mut Job, [low, high, interior]: [Vec<i64>; 3]) -> Outcome<Tensor> {
    (low.len() == high.len() && low.len() == interior.len()).or_malformed()?;
    let paddings = (0..low.len()).map(|axis| Padding { low: low[axis], high: high[axis], interior: interior[axis] });
    pad(job.machine, &job.operand(0)?, &job.operand(1)?, &paddings.collect::<Vec<_>>())
}

/// The part of these sizes at the starts that the operands give, moved inside if it sticks out.
fn clamped_part(job: &Job, first_start: usize, shape: &[usize], sizes: &[usize]) -> Outcome<Strided> {
    let operands = first_start..job.it.ir.operand_count(job.it.op);
    let mut starts = operands.map(|index| job.integers(index)).collect::<Outcome<Vec<_>>>()?.concat();
    for (start, (&length, &size)) in starts.iter_mut().zip(shape.iter().zip(sizes)) {
        *start = (*start).clamp(0, length.saturating_sub(size) as i64);
    }
    part(shape, &starts, sizes)
}

fn dynamic_slice(job: &mut Job) -> Outcome<Tensor> {
    let tensor = job.operand(0)?;
    let view = clamped_part(job, 1, tensor.shape(), &sizes(&job.list("slice_sizes")?)?)?;
    extract(job.machine, &tensor, &view)
}

fn dynamic_update_slice(job: &mut Job) -> Outcome<Tensor> {
    let (mut tensor, update) = (job.take(0)?, job.operand(1)?);
    let view = clamped_part(job, 2, tensor.shape(), update.shape())?;
    job.machine.charge(update.len() as u64)?;
    copy(&mut tensor, &view, &update, &Strided::dense(update.shape())).map(|()| tensor)
}

fn gather_op(job: &mut Job, slice_sizes: &[i64]) -> Outcome<Tensor> {
    let numbers = fields(&GATHER, job.attr("dimension_numbers")?).or_malformed()?;
    gather(job.machine, &job.operand(0)?, &job.operand(1)?, &numbers, &sizes(slice_sizes)?)
}

pub fn gather(
    machine: &mut Machine,
    tensor: &Tensor,
    indices: &Tensor,
    numbers: &[Vec<i64>; 6],
    slice: &[usize],
) -> Outcome<Tensor> {
    let fits =
        slice.len() == tensor.shape().len() && slice.iter().zip(tensor.shape()).all(|(part, whole)| part <= whole);
    require(fits, format_args!("takes slices of {slice:?} from the shape {:?}", tensor.shape()))?;
    let indexing = Indexing::new(numbers, slice.len(), indices)?;
    let shape = indexing.slices_shape(slice);
    let mut result = machine.zeros(tensor.element(), &shape)?;
    machine.charge(16 * indices.len() as u64)?;
    indexing
        .for_each_slice((tensor.shape(), &shape), indices, true, &mut |from, to| copy(&mut result, to, tensor, from))?;
    Ok(result)
}
