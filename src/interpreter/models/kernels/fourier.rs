//! Discrete Fourier transforms, in double precision.

use super::complex::{Complex, rounded, widen};
use super::movement::along;
use super::{other_axes, require, require_same};
use crate::interpreter::{Element, Machine, Outcome, Strided, Tensor};
use std::f64::consts::TAU;

/// Halves the line while its length is even (Cooley and Tukey), and takes what is left by the definition.
/// `roots` are the powers of a root of unity, for a multiple of the line's length.
fn transform(line: &[Complex], roots: &[Complex]) -> Vec<Complex> {
    let (length, step) = (line.len(), roots.len() / line.len());
    if length % 2 == 1 {
        let term =
            |k: usize, index: usize| line[index] * roots[(k as u64 * index as u64 % length as u64) as usize * step];
        return (0..length).map(|k| (1..length).fold(line[0], |sum, index| sum + term(k, index))).collect();
    }
    let [even, odd] = [0, 1].map(|first| transform(&Vec::from_iter(line[first..].iter().copied().step_by(2)), roots));
    (0..length).map(|k| even[k % even.len()] + odd[k % odd.len()] * roots[k * step]).collect()
}

/// Exact at the quarter turns, where a sine or cosine would leave a trace.
fn root(index: usize, length: usize) -> Complex {
    let Complex { re, im } = Complex::polar(1.0, -TAU * index as f64 / length as f64);
    if (4 * index as u64).is_multiple_of(length as u64) {
        Complex { re: libm::round(re), im: libm::round(im) }
    } else {
        Complex { re, im }
    }
}

fn transform_axis(
    machine: &mut Machine,
    values: &mut [Complex],
    shape: &[usize],
    axis: usize,
    is_inverse: bool,
) -> Outcome<()> {
    let (whole, length) = (Strided::dense(shape), shape[axis]);
    let halvings = length.trailing_zeros();
    machine.charge((values.len() as u64).saturating_mul(u64::from(halvings) + (length >> halvings) as u64))?;
    let roots: Vec<Complex> =
        (0..length).map(|index| root(if is_inverse { (length - index) % length } else { index }, length)).collect();
    let scale = if is_inverse { 1.0 / length as f64 } else { 1.0 };
    for base in along(&whole, &other_axes(&[axis], shape.len())).positions() {
        let positions = (0..length).map(|index| base + index * whole.strides[axis] as usize);
        let line: Vec<Complex> = positions.clone().map(|position| values[position]).collect();
        positions.zip(transform(&line, &roots)).for_each(|(position, value)| values[position] = value.scaled(scale));
    }
    Ok(())
}

/// Transforms the last axes. A real signal's spectrum keeps only the first half of the last.
pub fn fft(
    machine: &mut Machine,
    tensor: &Tensor,
    lengths: &[usize],
    is_inverse: bool,
    result: Element,
) -> Outcome<Tensor> {
    let mut shape = tensor.shape().to_vec();
    require((1..=shape.len()).contains(&lengths.len()), "has more lengths than axes")?;
    let (first, last) = (shape.len() - lengths.len(), shape.len() - 1);
    let (length, is_to_real, is_from_real) =
        (lengths[lengths.len() - 1], result.parts() == 1, tensor.element().parts() == 1);
    let half = if length == 0 { 0 } else { length / 2 + 1 };
    require_same(
        &shape[first..],
        &[&lengths[..lengths.len() - 1], &[if is_to_real { half } else { length }]].concat(),
    )?;
    let result_shape = [&shape[..last], &[if is_from_real { half } else { length }]].concat();
    if machine.reserve(result, &result_shape)? == 0 {
        return machine.zeros(result, &result_shape);
    }
    let mut values = widen(machine, tensor)?;
    (first..last).try_for_each(|axis| transform_axis(machine, &mut values, &shape, axis, is_inverse))?;
    if is_to_real {
        let mirrored = |line: &[Complex], k: usize| line.get(k).copied().unwrap_or_else(|| line[length - k].conj());
        values = values.chunks(half).flat_map(|line| (0..length).map(move |k| mirrored(line, k))).collect();
        shape[last] = length;
    }
    transform_axis(machine, &mut values, &shape, last, is_inverse)?;
    let kept: Vec<Complex> = values.chunks(length).flat_map(|line| &line[..result_shape[last]]).copied().collect();
    Ok(rounded(result, &result_shape, &kept))
}
