//! Reductions and products of vectors. Each takes its terms in row-major order, after the accumulator.

use super::Mask;
use super::shapes::as_lanes;
use crate::interpreter::ops::Table;
use crate::interpreter::ops::combining::{Combiner, VECTOR_ADD, VECTOR_MUL};
use crate::interpreter::ops::linalg::Nest;
use crate::interpreter::ops::tensor::element;
use crate::interpreter::scalar::{Format, Scalar, casts, floats, ints, lane};
use crate::interpreter::strided::count;
use crate::interpreter::{Datum, Element, OrMalformed, Outcome, Site, Strided, Tensor};

pub static OPS: Table = &[
    ("vector.reduction", |site| reduction(site, combiner(site)?, 0)),
    ("llvm.intr.vector.reduce.fadd llvm.intr.vp.reduce.fadd", |site| llvm_reduction(site, floats::add)),
    ("llvm.intr.vector.reduce.fmul llvm.intr.vp.reduce.fmul", |site| llvm_reduction(site, floats::mul)),
    ("llvm.intr.vector.reduce.fmax llvm.intr.vp.reduce.fmax", |site| llvm_reduction(site, floats::max_number)),
    ("llvm.intr.vector.reduce.fmin llvm.intr.vp.reduce.fmin", |site| llvm_reduction(site, floats::min_number)),
    ("llvm.intr.vector.reduce.fmaximum", |site| llvm_reduction(site, floats::maximum)),
    ("llvm.intr.vector.reduce.fminimum", |site| llvm_reduction(site, floats::minimum)),
    ("llvm.intr.vector.reduce.add llvm.intr.vp.reduce.add", |site| llvm_reduction(site, ints::add)),
    ("llvm.intr.vector.reduce.mul llvm.intr.vp.reduce.mul", |site| llvm_reduction(site, ints::mul)),
    ("llvm.intr.vector.reduce.and llvm.intr.vp.reduce.and", |site| llvm_reduction(site, ints::and)),
    ("llvm.intr.vector.reduce.or llvm.intr.vp.reduce.or", |site| llvm_reduction(site, ints::or)),
    ("llvm.intr.vector.reduce.xor llvm.intr.vp.reduce.xor", |site| llvm_reduction(site, ints::xor)),
    ("llvm.intr.vector.reduce.smax llvm.intr.vp.reduce.smax", |site| llvm_reduction(site, ints::max_signed)),
    ("llvm.intr.vector.reduce.smin llvm.intr.vp.reduce.smin", |site| llvm_reduction(site, ints::min_signed)),
    ("llvm.intr.vector.reduce.umax llvm.intr.vp.reduce.umax", |site| llvm_reduction(site, ints::max_unsigned)),
    ("llvm.intr.vector.reduce.umin llvm.intr.vp.reduce.umin", |site| llvm_reduction(site, ints::min_unsigned)),
    ("vector.multi_reduction", multi_reduction),
    ("vector.contract", contract),
    ("vector.outerproduct", outer_product),
    ("vector.scan", scan),
];

fn kind(site: &Site) -> i64 {
    site.case("kind").unwrap_or(VECTOR_ADD)
}

/// With its neutral number.
fn combiner(site: &Site) -> Outcome<(Combiner, Datum)> {
    Combiner::of_vector_kind(kind(site), element(site)?)
}

/// The vector follows any start value. A `vp` op then has a mask, and the number of lanes that count.
fn llvm_reduction(site: &mut Site, function: Scalar) -> Outcome<()> {
    let vector = site.ir.operand_count(site.op).checked_sub(1).or_malformed()?.min(1);
    reduction(site, (Combiner::new(function, element(site)?)?, Datum::Poison), vector)
}

fn reduction(site: &mut Site, (combiner, neutral): (Combiner, Datum), vector: usize) -> Outcome<()> {
    let mask = Mask::of(site);
    site.kernel1(move |machine, operands| {
        let source = operands.get(vector).or_malformed()?.lanes()?;
        let (lanes, mut total) = (mask.read(machine, &operands, source.len())?, operands.get(1 - vector).cloned());
        machine.charge(source.len() as u64)?;
        let length = operands.get(3).map_or(Ok(u64::MAX), Datum::bits)?.min(source.len() as u64);
        for lane in 0..length as usize {
            if lanes.has(lane)? {
                let value = source.get(lane);
                total = Some(total.map_or(Ok(value.clone()), |total| combiner.apply(&total, &value))?);
            }
        }
        Ok(total.unwrap_or_else(|| neutral.clone()))
    })
}

/// The accumulator again, or its only element if it came as a scalar.
fn like(accumulator: &Datum, total: Tensor) -> Datum {
    if let Datum::Tensor(_) = accumulator { total.into() } else { total.get(0) }
}

/// Sees each element of a tensor that lacks these axes of the shape, repeated along them.
fn repeating(shape: &[usize], axes: &[usize], tensor: &Tensor) -> Outcome<Strided> {
    let kept: Vec<usize> = (0..shape.len()).filter(|axis| !axes.contains(axis)).collect();
    let sizes: Vec<usize> = kept.iter().map(|&axis| shape[axis]).collect();
    (count(&sizes) == tensor.len()).or_malformed()?;
    let mut strides = vec![0; shape.len()];
    kept.into_iter().zip(Strided::dense(&sizes).strides).for_each(|(axis, stride)| strides[axis] = stride);
    Ok(Strided { offset: 0, sizes: shape.to_vec(), strides })
}

fn multi_reduction(site: &mut Site) -> Outcome<()> {
    let ((combiner, _), axes, mask) = (combiner(site)?, site.naturals("reduction_dims")?, Mask::of(site));
    site.kernel1(move |machine, operands| {
        let [source, accumulator] = &operands[..] else { return None.or_malformed() };
        let source = source.lanes()?;
        let (lanes, mut total) =
            (mask.read(machine, &operands, source.len())?, as_lanes(accumulator, source.element()));
        machine.reserve(source.element(), source.shape())?;
        for (lane, to) in repeating(source.shape(), &axes, &total)?.positions().enumerate() {
            if lanes.has(lane)? {
                total.set(to, &combiner.apply(&total.get(to), &source.get(lane))?);
            }
        }
        Ok(like(accumulator, total))
    })
}

fn scan(site: &mut Site) -> Outcome<()> {
    let ((combiner, _), axis) = (combiner(site)?, site.case("reduction_dim").or_malformed()? as usize);
    let is_inclusive = site.attr("inclusive")?.as_bool().or_malformed()?;
    site.kernel(move |machine, operands| {
        let [source, initial] = &operands[..] else { return None.or_malformed() };
        let (source, mut last) = (source.lanes()?, initial.lanes()?.clone());
        let mut result = machine.zeros(source.element(), source.shape())?;
        let stride = *Strided::dense(source.shape()).strides.get(axis).or_malformed()? as usize;
        for (lane, row) in repeating(source.shape(), &[axis], &last)?.positions().enumerate() {
            let value = match (lane / stride % source.shape()[axis], is_inclusive) {
                (0, true) => source.get(lane),
                (0, false) => last.get(row),
                (_, true) => combiner.apply(&last.get(row), &source.get(lane))?,
                (_, false) => combiner.apply(&last.get(row), &source.get(lane - stride))?,
            };
            result.set(lane, &value);
            last.set(row, &value);
        }
        Ok(vec![result.into(), last.into()])
    })
}

/// Narrower operands are first extended to the accumulator's type.
fn contract(site: &mut Site) -> Outcome<()> {
    let maps = site.attr("indexing_maps")?.as_array().or_malformed()?.iter().map(|map| map.as_affine_map().cloned());
    let maps = maps.collect::<Option<Vec<_>>>().filter(|maps| maps.len() == 3).or_malformed()?;
    let (element, (add, _), mask) = (element(site)?, combiner(site)?, Mask::of(site));
    let (multiply, _) = Combiner::of_vector_kind(VECTOR_MUL, element)?;
    let extend = move |vector: &Tensor, position: i64| {
        let cast: Scalar = match (vector.element(), element) {
            (Element::Int { .. }, Element::Int { .. }) => casts::signed,
            (Element::Int { .. }, _) => casts::signed_to_float,
            _ => casts::float,
        };
        let value = vector.get(position as usize);
        Format::new(vector.element(), element).apply(cast, &value, &value, &value)
    };
    site.kernel1(move |machine, operands| {
        let [lhs, rhs, accumulator] = &operands[..] else { return None.or_malformed() };
        let (lhs, rhs, mut total) = (lhs.lanes()?, rhs.lanes()?, as_lanes(accumulator, element));
        let nest = Nest::new(&maps, [lhs, rhs, &total].map(|vector| Strided::dense(vector.shape())).into())?;
        let (lanes, points) = (mask.read(machine, &operands, count(&nest.sizes))?, Strided::dense(&nest.sizes));
        machine.charge(points.len() as u64)?;
        nest.for_each_point(|point, positions| {
            if lanes.has(points.at(point) as usize)? {
                let (product, to) =
                    (multiply.apply(&extend(lhs, positions[0])?, &extend(rhs, positions[1])?)?, positions[2]);
                total.set(to as usize, &add.apply(&total.get(to as usize), &product)?);
            }
            Ok(())
        })?;
        Ok(like(accumulator, total))
    })
}

/// Adding floats is fused with the product, as the op's definition promises.
fn outer_product(site: &mut Site) -> Outcome<()> {
    let (element, shape, (add, _)) = (element(site)?, site.result_shape(0)?, combiner(site)?);
    let (multiply, _) = Combiner::of_vector_kind(VECTOR_MUL, element)?;
    let is_fused = element.is_float() && kind(site) == VECTOR_ADD;
    site.kernel1(move |machine, operands| {
        let [lhs, rhs, accumulator @ ..] = &operands[..] else { return None.or_malformed() };
        let (lhs, rhs, mut result) = (lhs.lanes()?, as_lanes(rhs, element), machine.zeros(element, &shape)?);
        let fits = |datum: &Datum| datum.lanes().is_ok_and(|vector| vector.shape() == shape);
        (count(&[lhs.len(), rhs.len()]) == result.len() && accumulator.iter().all(fits)).or_malformed()?;
        for index in 0..result.len() {
            let (a, b) = (lhs.get(index / rhs.len()), rhs.get(index % rhs.len()));
            let value = match accumulator.first().map(|total| lane(total, index)) {
                Some(total) if is_fused => {
                    Format::new(element, element).apply(floats::fused_multiply_add, &a, &b, &total)?
                }
                Some(total) => add.apply(&total, &multiply.apply(&a, &b)?)?,
                None => multiply.apply(&a, &b)?,
            };
            result.set(index, &value);
        }
        Ok(result.into())
    })
}
