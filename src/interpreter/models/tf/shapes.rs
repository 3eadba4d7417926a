//! The ops that only move elements, or describe a shape.

use crate::interpreter::models::Table;
use crate::interpreter::models::hlo::shapes::gather;
use crate::interpreter::models::job::Job;
use crate::interpreter::models::job::Kernel::{Moves, Real, RealMany, Stored};
use crate::interpreter::models::kernels::elementwise::{number, select};
use crate::interpreter::models::kernels::indexing::index_at;
use crate::interpreter::models::kernels::movement::*;
use crate::interpreter::models::kernels::{axes, axis, other_axes, pick, product, require, size, sizes};
use crate::interpreter::{Element, OrMalformed, Outcome, Strided, Tensor, trap};

pub static OPS: Table = &[
    ("tf.Shape tfl.shape", Stored(|job| job.operand(0).map(|it| numbers(&[it.shape().len()], it.shape())))),
    ("tf.Rank tfl.rank", Stored(|job| job.operand(0).map(|it| numbers(&[], &[it.shape().len()])))),
    ("tf.Size", Stored(|job| job.operand(0).map(|it| numbers(&[], &[it.len()])))),
    ("tf.Reshape tfl.reshape", Moves(reshape_op)),
    ("tf.Squeeze tfl.squeeze", Moves(squeeze)),
    ("tf.ExpandDims tfl.expand_dims", Moves(|job| with_axis(&job.operand(0)?, job.integer(1)?))),
    (
        "tf.Transpose tfl.transpose",
        Moves(|job| with_axes(job).and_then(|(tensor, order)| transpose(job.machine, &tensor, &order))),
    ),
    (
        "tf.ReverseV2 tfl.reverse_v2",
        Moves(|job| with_axes(job).and_then(|(tensor, axes)| reverse(job.machine, &tensor, &axes))),
    ),
    ("tf.BroadcastTo tfl.broadcast_to", Moves(|job| broadcast_to(job.machine, &job.operand(0)?, &job.shape_in(1)?))),
    ("tf.Fill tfl.fill", Moves(|job| broadcast(job.machine, &job.operand(1)?, &job.shape_in(0)?, &[]))),
    ("tf.Tile tfl.tile", Moves(tile)),
    ("tf.Pad tf.PadV2 tfl.pad tfl.padv2", Real(pad_op)),
    ("tfl.concatenation", Real(|job| concatenate(job.machine, &job.operands_from(0), job.int("axis")?))),
    (
        "tf.ConcatV2",
        Moves(|job| {
            let mut tensors = job.operands_from(0);
            tensors.pop();
            concatenate(job.machine, &tensors, job.integer(tensors.len())?)
        }),
    ),
    (
        "tf.Pack tfl.pack",
        Moves(|job| {
            let axis = job.int_or("axis", 0)?;
            let slices =
                job.operands_from(0).iter().map(|tensor| with_axis(tensor, axis)).collect::<Outcome<Vec<_>>>()?;
            concatenate(job.machine, &slices, axis)
        }),
    ),
    ("tf.Unpack tfl.unpack", RealMany(unpack)),
    ("tf.Split tfl.split", RealMany(|job| split(job, &job.operand(1)?, job.integer(0)?, None))),
    ("tf.SplitV tfl.split_v", RealMany(|job| split(job, &job.operand(0)?, job.integer(2)?, Some(job.integers(1)?)))),
    ("tf.Slice tfl.slice", Moves(slice)),
    ("tf.StridedSlice tfl.strided_slice", Moves(strided_slice)),
    ("tf.GatherV2", Moves(|job| take(job, &job.operand(0)?, &job.operand(1)?, job.integer(2)?))),
    ("tfl.gather", Moves(|job| take(job, &job.operand(0)?, &job.operand(1)?, job.int("axis")?))),
    ("tfl.embedding_lookup", Moves(|job| take(job, &job.operand(1)?, &job.operand(0)?, 0))),
    ("tf.OneHot tfl.one_hot", Real(one_hot)),
    ("tf.Range tfl.range", Real(range)),
];

fn numbers(shape: &[usize], values: &[usize]) -> Tensor {
    Tensor::from_bits(Element::I64, shape, values.iter().map(|&value| value as u64))
}

fn with_axes(job: &Job) -> Outcome<(Tensor, Vec<usize>)> {
    let tensor = job.operand(0)?;
    axes(&job.integers(1)?, tensor.shape().len()).map(|axes| (tensor, axes))
}

fn with_axis(tensor: &Tensor, place: i64) -> Outcome<Tensor> {
    let mut shape = tensor.shape().to_vec();
    shape.insert(axis(place, shape.len() + 1)?, 1);
    reshape(tensor, &shape)
}

/// Sizes of which one may be -1, for whatever `rest` makes of the others.
fn with_open_size(mut list: Vec<i64>, rest: impl Fn(&[usize]) -> usize) -> Outcome<Vec<usize>> {
    if let Some(open) = list.iter().position(|&size| size == -1) {
        list.remove(open);
        list.insert(open, rest(&sizes(&list)?) as i64);
    }
    sizes(&list)
}

fn reshape_op(job: &mut Job) -> Outcome<Tensor> {
    let tensor = job.operand(0)?;
    reshape(&tensor, &with_open_size(job.integers(1)?, |others| tensor.len() / product(others).max(1))?)
}

fn squeeze(job: &mut Job) -> Outcome<Tensor> {
    let tensor = job.operand(0)?;
    let shape = tensor.shape();
    let mut dropped =
        if job.it.attr("squeeze_dims").is_some() { job.axes("squeeze_dims", &tensor)? } else { Vec::new() };
    if dropped.is_empty() {
        dropped.extend((0..shape.len()).filter(|&axis| shape[axis] == 1));
    }
    reshape(&tensor, &pick(shape, &other_axes(&dropped, shape.len())))
}

fn tile(job: &mut Job) -> Outcome<Tensor> {
    let (tensor, counts) = (job.operand(0)?, job.shape_in(1)?);
    require(counts.len() == tensor.shape().len(), "needs a count for each axis")?;
    let pairs: Vec<usize> = counts.iter().zip(tensor.shape()).flat_map(|(&count, &size)| [count, size]).collect();
    let repeated = broadcast(job.machine, &tensor, &pairs, &Vec::from_iter((1..pairs.len()).step_by(2)))?;
    reshape(&repeated, &Vec::from_iter(pairs.chunks(2).map(product)))
}

fn pad_op(job: &mut Job) -> Outcome<Tensor> {
    let (tensor, edges) = (job.operand(0)?, job.integers(1)?);
    require(edges.iter().all(|&edge| edge >= 0), "has a negative padding")?;
    let paddings: Vec<Padding> =
        edges.chunks_exact(2).map(|pair| Padding { low: pair[0], high: pair[1], interior: 0 }).collect();
    pad(job.machine, &tensor, &job.optional(2).unwrap_or_else(|| number(tensor.element(), 0.0)), &paddings)
}

/// Into as many parts as the op has results: equal ones, unless their sizes are given.
fn split(job: &mut Job, tensor: &Tensor, place: i64, lengths: Option<Vec<i64>>) -> Outcome<Vec<Tensor>> {
    let (axis, count) = (axis(place, tensor.shape().len())?, job.it.ir.result_count(job.it.op));
    let total = |lengths: &[usize]| lengths.iter().fold(0, |sum, length| length.saturating_add(sum));
    let whole = tensor.shape()[axis];
    let lengths = match lengths {
        Some(lengths) => with_open_size(lengths, |others| whole.saturating_sub(total(others)))?,
        None => vec![whole / count; count],
    };
    require(total(&lengths) == whole, format_args!("cannot split an axis of {whole} into {lengths:?}"))?;
    let mut start = 0;
    let piece = |length: usize| {
        let mut view = Strided::dense(tensor.shape());
        narrow(&mut view, axis, start, length, 1)?;
        start += length as i64;
        extract(job.machine, tensor, &view)
    };
    lengths.into_iter().map(piece).collect()
}

fn unpack(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let (tensor, place) = (job.operand(0)?, job.int_or("axis", 0)?);
    let rank = tensor.shape().len();
    let shape = pick(tensor.shape(), &other_axes(&[axis(place, rank)?], rank));
    split(job, &tensor, place, None)?.iter().map(|slice| reshape(slice, &shape)).collect()
}

fn slice(job: &mut Job) -> Outcome<Tensor> {
    let (tensor, starts, mut lengths) = (job.operand(0)?, job.integers(1)?, job.integers(2)?);
    for (length, (&start, &whole)) in lengths.iter_mut().zip(starts.iter().zip(tensor.shape())).filter(|it| *it.0 == -1)
    {
        *length = (whole as i64).saturating_sub(start);
    }
    extract(job.machine, &tensor, &part(tensor.shape(), &starts, &sizes(&lengths)?)?)
}

/// Python's slicing. Each mask has a bit for each entry: an open start or end, `...`, `None`, or a plain index.
fn strided_slice(job: &mut Job) -> Outcome<Tensor> {
    let (tensor, starts, ends, steps) = (job.operand(0)?, job.integers(1)?, job.integers(2)?, job.integers(3)?);
    (starts.len() == ends.len() && starts.len() == steps.len() && starts.len() < 64 && !job.it.flag("offset"))
        .or_malformed()?;
    let has = |mask: &str, entry: usize| job.it.int(mask) >> entry & 1 == 1;
    let (mut view, mut shape, mut axis) = (Strided::dense(tensor.shape()), Vec::new(), 0);
    for entry in 0..starts.len() {
        if has("ellipsis_mask", entry) {
            let later = (entry + 1..starts.len()).filter(|&later| !has("new_axis_mask", later)).count();
            let end = view.sizes.len().saturating_sub(later).max(axis);
            shape.extend(&view.sizes[axis..end]);
            axis = end;
            continue;
        }
        if has("new_axis_mask", entry) {
            shape.push(1);
            continue;
        }
        let length = *view.sizes.get(axis).ok_or_else(|| trap("has more indices than axes"))? as i64;
        let (from_start, step) = (|index: i64| if index < 0 { index + length } else { index }, steps[entry]);
        require(step != 0, "has a stride of 0")?;
        if has("shrink_axis_mask", entry) {
            narrow(&mut view, axis, from_start(starts[entry]), 1, 1)?;
        } else {
            let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
            let (first, last) = if step > 0 { (low, high) } else { (high, low) };
            let start = if has("begin_mask", entry) { first } else { from_start(starts[entry]).clamp(low, high) };
            let end = if has("end_mask", entry) { last } else { from_start(ends[entry]).clamp(low, high) };
            let count = (((end - start) * step.signum()).max(0) as u64).div_ceil(step.unsigned_abs()) as usize;
            narrow(&mut view, axis, start, count, step)?;
            shape.push(count);
        }
        axis += 1;
    }
    shape.extend(&view.sizes[axis..]);
    reshape(&extract(job.machine, &tensor, &view)?, &shape)
}

fn take(job: &mut Job, tensor: &Tensor, indices: &Tensor, place: i64) -> Outcome<Tensor> {
    let (rank, choosing) = (tensor.shape().len() as i64, indices.shape().len() as i64);
    let (along, batch) = (axis(place, rank as usize)? as i64, job.int_or("batch_dims", 0)?);
    let batch = if batch < 0 { batch + choosing } else { batch };
    (0..=along.min(choosing)).contains(&batch).or_malformed()?;
    let length = tensor.shape()[along as usize];
    if let Some(index) =
        (0..indices.len()).map(|at| index_at(indices, at)).find(|index| !(0..length as i64).contains(index))
    {
        return Err(trap(format_args!("is out of bounds: {index} along an axis of {length}")));
    }
    let mut slice = tensor.shape().to_vec();
    (0..batch).chain([along]).for_each(|axis| slice[axis as usize] = slice[axis as usize].min(1));
    let within = (batch..along).chain(along + choosing - batch..rank - 1 + choosing - batch).collect();
    let numbers = [within, vec![along], (0..batch).collect(), (0..batch).collect(), vec![along], vec![choosing]];
    gather(job.machine, tensor, indices, &numbers, &slice)
}

fn one_hot(job: &mut Job) -> Outcome<Tensor> {
    let ([indices, _, on, off], depth) = (job.all()?, size(job.integer(1)?)?);
    let mut shape = indices.shape().to_vec();
    let place = axis(job.int_or("axis", -1)?, shape.len() + 1)?;
    let inner = product(&shape[place..]);
    shape.insert(place, depth);
    let is_hot = |at: usize| index_at(&indices, at / inner / depth * inner + at % inner) == (at / inner % depth) as i64;
    let marks = (0..job.machine.reserve(Element::BOOL, &shape)?).map(|at| is_hot(at).into());
    select(job.machine, &Tensor::from_bits(Element::BOOL, &shape, marks), &on, &off)
}

fn range(job: &mut Job) -> Outcome<Tensor> {
    let operands: [Tensor; 3] = job.all()?;
    operands.iter().all(|operand| operand.len() == 1).or_malformed()?;
    let ([start, limit, step], element) = (operands.each_ref().map(|it| it.f64_at(0)), operands[0].element());
    let round = |value: f64| if element.is_float() { element.to_f64(element.round(value)) } else { value };
    let count = libm::ceil(round(round(limit - start) / step));
    require(
        step != 0.0 && (limit - start) * step >= 0.0,
        format_args!("cannot count from {start} to {limit} by {step}"),
    )?;
    let shape = [size(count as i64)?];
    let value = |index: usize| match element {
        Element::Int { .. } => {
            element.wrap(operands[0].i64_at(0).wrapping_add(operands[2].i64_at(0).wrapping_mul(index as i64)))
        }
        _ => element.round(start + round(step * index as f64)),
    };
    Ok(Tensor::from_bits(element, &shape, (0..job.machine.reserve(element, &shape)?).map(value)))
}
