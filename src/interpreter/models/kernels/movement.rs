//! Moving elements. Every rearrangement is a copy from one strided view to another.

use super::{MAX_SETTING, pick, product, require, require_same, size};
use crate::interpreter::{Buffer, Machine, Outcome, Strided, Tensor, trap};

#[derive(Clone, Copy)]
struct Run {
    count: usize,
    to: i64,
    from: i64,
}

/// Whether every position of a view that is not empty is one of `count`.
fn is_within(view: &Strided, count: usize) -> bool {
    let reach = |pick: fn(i128, i128) -> i128| {
        let axes = view.sizes.iter().zip(&view.strides);
        axes.fold(i128::from(view.offset), |at, (&size, &stride)| at + pick(0, (size as i128 - 1) * i128::from(stride)))
    };
    reach(i128::min) >= 0 && reach(i128::max) < count as i128
}

pub fn copy(target: &mut Tensor, to: &Strided, source: &Tensor, from: &Strided) -> Outcome<()> {
    require_same(&to.sizes, &from.sizes)?;
    require(target.element() == source.element(), "needs operands of one element type")?;
    if to.sizes.contains(&0) {
        return Ok(());
    }
    require(is_within(to, target.len()) && is_within(from, source.len()), "reaches outside a tensor")?;
    // Neighbouring axes that both views step through evenly make one run. The innermost comes first.
    let parts = source.element().parts() as i64;
    let mut runs = vec![Run { count: parts as usize, to: 1, from: 1 }];
    for axis in (0..to.sizes.len()).rev().filter(|&axis| to.sizes[axis] > 1) {
        let next = Run { count: to.sizes[axis], to: to.strides[axis] * parts, from: from.strides[axis] * parts };
        match runs.last_mut() {
            Some(last) if last.count == 1 => *last = next,
            Some(last) if (next.to, next.from) == (last.to * last.count as i64, last.from * last.count as i64) => {
                last.count *= next.count
            }
            _ => runs.push(next),
        }
    }
    let starts = (to.offset * parts, from.offset * parts);
    match (target.buffer_mut(), source.buffer()) {
        (Buffer::U8(target), Buffer::U8(source)) => copy_runs(target, source, starts, &runs),
        (Buffer::U16(target), Buffer::U16(source)) => copy_runs(target, source, starts, &runs),
        (Buffer::U32(target), Buffer::U32(source)) => copy_runs(target, source, starts, &runs),
        (Buffer::U64(target), Buffer::U64(source)) => copy_runs(target, source, starts, &runs),
        (Buffer::F32(target), Buffer::F32(source)) => copy_runs(target, source, starts, &runs),
        (Buffer::F64(target), Buffer::F64(source)) => copy_runs(target, source, starts, &runs),
        _ => return Err(trap("needs operands of one element type")),
    }
    Ok(())
}

fn copy_runs<T: Copy>(target: &mut [T], source: &[T], (mut to, mut from): (i64, i64), runs: &[Run]) {
    let (inner, outer) = (runs[0], &runs[1..]);
    let mut counters = vec![0; outer.len()];
    'rows: loop {
        match (inner.to, inner.from) {
            (1, 1) => target[to as usize..][..inner.count].copy_from_slice(&source[from as usize..][..inner.count]),
            (1, 0) => target[to as usize..][..inner.count].fill(source[from as usize]),
            _ => {
                for step in 0..inner.count as i64 {
                    target[(to + step * inner.to) as usize] = source[(from + step * inner.from) as usize];
                }
            }
        }
        for (counter, run) in counters.iter_mut().zip(outer) {
            *counter += 1;
            if *counter < run.count {
                (to, from) = (to + run.to, from + run.from);
                continue 'rows;
            }
            let back = std::mem::take(counter) as i64 - 1;
            (to, from) = (to - back * run.to, from - back * run.from);
        }
        return;
    }
}

/// The view's elements, as a tensor of its sizes.
pub fn extract(machine: &mut Machine, source: &Tensor, view: &Strided) -> Outcome<Tensor> {
    let mut result = machine.zeros(source.element(), &view.sizes)?;
    copy(&mut result, &Strided::dense(&view.sizes), source, view).map(|()| result)
}

/// The view with only these axes, in this order.
pub fn along(view: &Strided, axes: &[usize]) -> Strided {
    Strided { offset: view.offset, sizes: pick(&view.sizes, axes), strides: pick(&view.strides, axes) }
}

/// Keeps `count` positions of an axis: `start`, `start + step`, and so on.
pub fn narrow(view: &mut Strided, axis: usize, start: i64, count: usize, step: i64) -> Outcome<()> {
    let (length, last) = (view.sizes[axis] as i128, i128::from(start) + (count as i128 - 1) * i128::from(step));
    let is_inside = count == 0 || ((0..length).contains(&start.into()) && (0..length).contains(&last));
    require(is_inside, format_args!("takes the elements {start} to {last} of an axis of {length}"))?;
    view.offset += if count == 0 { 0 } else { start * view.strides[axis] };
    view.strides[axis] *= if count > 1 { step } else { 1 };
    view.sizes[axis] = count;
    Ok(())
}

/// The part of a tensor of that shape that has these sizes from these starts on.
pub fn part(shape: &[usize], starts: &[i64], sizes: &[usize]) -> Outcome<Strided> {
    require(starts.len() == shape.len() && sizes.len() == shape.len(), "needs a start and a size for each axis")?;
    let mut view = Strided::dense(shape);
    (0..shape.len()).try_for_each(|axis| narrow(&mut view, axis, starts[axis], sizes[axis], 1)).map(|()| view)
}

pub fn reshape(tensor: &Tensor, shape: &[usize]) -> Outcome<Tensor> {
    let fits = product(shape) == tensor.len();
    require(fits, format_args!("cannot give {} elements the shape {shape:?}", tensor.len()))?;
    Ok(tensor.clone().reshaped(shape))
}

/// `order` holds different axes.
pub fn transpose(machine: &mut Machine, tensor: &Tensor, order: &[usize]) -> Outcome<Tensor> {
    require(order.len() == tensor.shape().len(), "needs each axis once")?;
    if order.is_sorted() {
        return Ok(tensor.clone());
    }
    extract(machine, tensor, &along(&Strided::dense(tensor.shape()), order))
}

/// The order that undoes a transposition.
pub fn inverse(order: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; order.len()];
    order.iter().enumerate().for_each(|(position, &axis)| inverse[axis] = position);
    inverse
}

pub fn reverse(machine: &mut Machine, tensor: &Tensor, axes: &[usize]) -> Outcome<Tensor> {
    let mut view = Strided::dense(tensor.shape());
    for &axis in axes {
        let count = view.sizes[axis];
        narrow(&mut view, axis, count as i64 - 1, count, -1)?;
    }
    extract(machine, tensor, &view)
}

/// `axes` says where each of the tensor's own goes.
pub fn broadcast(machine: &mut Machine, tensor: &Tensor, shape: &[usize], axes: &[usize]) -> Outcome<Tensor> {
    let own = Strided::dense(tensor.shape());
    let fits = |(&size, &axis): (&usize, &usize)| size == 1 || shape[axis] == size;
    let is_possible = axes.len() == own.sizes.len() && own.sizes.iter().zip(axes).all(fits);
    require(is_possible, format_args!("cannot broadcast the shape {:?} to {shape:?}", own.sizes))?;
    if product(shape) == tensor.len() && axes.is_sorted() {
        return reshape(tensor, shape);
    }
    let mut strides = vec![0; shape.len()];
    for (from, &to) in axes.iter().enumerate().filter(|&(from, _)| own.sizes[from] != 1) {
        strides[to] = own.strides[from];
    }
    extract(machine, tensor, &Strided { offset: 0, sizes: shape.to_vec(), strides })
}

/// Aligns the last axes, as NumPy does.
pub fn broadcast_to(machine: &mut Machine, tensor: &Tensor, shape: &[usize]) -> Outcome<Tensor> {
    if tensor.shape() == shape {
        return Ok(tensor.clone());
    }
    let axes: Vec<usize> = (shape.len().saturating_sub(tensor.shape().len())..shape.len()).collect();
    broadcast(machine, tensor, shape, &axes)
}

/// The shape that NumPy would broadcast all of them to, if it can.
pub fn common_shape(shapes: &[&[usize]]) -> Vec<usize> {
    let mut common = vec![1; shapes.iter().map(|shape| shape.len()).max().unwrap_or(0)];
    for shape in shapes {
        for (common, &size) in common.iter_mut().rev().zip(shape.iter().rev()).filter(|(_, size)| **size != 1) {
            *common = size;
        }
    }
    common
}

/// `low` and `high` may be negative, and then cut.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Padding {
    pub low: i64,
    pub high: i64,
    pub interior: i64,
}

pub fn pad(machine: &mut Machine, tensor: &Tensor, fill: &Tensor, paddings: &[Padding]) -> Outcome<Tensor> {
    let is_sane = |it: &Padding| {
        it.interior >= 0 && [it.low, it.high, it.interior].iter().all(|it| (-MAX_SETTING..=MAX_SETTING).contains(it))
    };
    require(paddings.len() == tensor.shape().len() && paddings.iter().all(is_sane), "has an impossible padding")?;
    if paddings.iter().all(|&padding| padding == Padding::default()) {
        return Ok(tensor.clone());
    }
    let padded = |(&length, it): (&usize, &Padding)| {
        size((it.low + it.high + length as i64).saturating_add((length as i64 - 1).max(0).saturating_mul(it.interior)))
    };
    let shape = tensor.shape().iter().zip(paddings).map(padded).collect::<Outcome<Vec<_>>>()?;
    let mut result = broadcast(machine, &reshape(fill, &[])?, &shape, &[])?;
    let (mut to, mut from) = (Strided::dense(&shape), Strided::dense(tensor.shape()));
    for (axis, &Padding { low, interior, .. }) in paddings.iter().enumerate() {
        let step = interior + 1;
        let before = |position: i64| ((position - low).max(0) + step - 1) / step;
        let (first, end) = (before(0), before(shape[axis] as i64).min(from.sizes[axis] as i64));
        let count = (end - first).max(0) as usize;
        narrow(&mut from, axis, first, count, 1)?;
        narrow(&mut to, axis, low + first * step, count, step)?;
    }
    copy(&mut result, &to, tensor, &from).map(|()| result)
}

pub fn concatenate(machine: &mut Machine, tensors: &[Tensor], axis: i64) -> Outcome<Tensor> {
    let first = tensors.first().ok_or_else(|| trap("has nothing to join"))?;
    let mut shape = first.shape().to_vec();
    let axis = super::axis(axis, shape.len())?;
    require(tensors.iter().all(|tensor| tensor.shape().len() == shape.len()), "needs operands of one rank")?;
    shape[axis] = tensors.iter().fold(0, |sum, tensor| tensor.shape()[axis].saturating_add(sum));
    let (mut result, mut start) = (machine.zeros(first.element(), &shape)?, 0);
    for tensor in tensors {
        let mut to = Strided::dense(&shape);
        narrow(&mut to, axis, start as i64, tensor.shape()[axis], 1)?;
        copy(&mut result, &to, tensor, &Strided::dense(tensor.shape()))?;
        start += tensor.shape()[axis];
    }
    Ok(result)
}

/// The element at a flat position, as a tensor of rank 0.
pub fn element_at(tensor: &Tensor, position: usize) -> Tensor {
    tensor.select(&[], std::iter::once(position))
}
