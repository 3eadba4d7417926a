//! Between real numbers and the integers of a `!quant.uniform` type. The arithmetic is that of the expressed type.

use super::require;
use crate::dialects::quant::{Granularity, Grid, Uniform};
use crate::interpreter::{Element, Machine, Outcome, Strided, Tensor};

#[derive(Clone, Copy)]
pub enum Rounding {
    /// StableHLO's: adds the zero point, and rounds ties to even.
    Even,
    /// TFLite's and the quant dialects': rounds ties away from zero, and adds the zero point.
    Away,
}

/// The grid of the element at each flat position.
fn grids<'a>(uniform: &'a Uniform, shape: &'a [usize]) -> Outcome<impl Fn(usize) -> Grid + 'a> {
    // An axis, the size of its blocks, and their number.
    let blocks: Vec<(usize, usize, usize)> = match &uniform.granularity {
        Granularity::Tensor => Vec::new(),
        Granularity::Axis(axis) => vec![(*axis, 1, uniform.grids.len())],
        Granularity::Blocks { sizes, shape: counts } => {
            let block =
                |axis: usize| sizes.chunks_exact(2).find(|pair| pair[0] == axis as i64).map(|pair| pair[1] as usize);
            let whole = |axis| shape.get(axis).copied().unwrap_or(1).max(1);
            (0..).zip(counts).map(|(axis, &count)| (axis, block(axis).unwrap_or(whole(axis)), count as usize)).collect()
        }
    };
    let fits = blocks
        .iter()
        .all(|&(axis, size, count)| shape.get(axis).is_some_and(|&length| Some(length) == size.checked_mul(count)));
    require(fits, format_args!("has scales that do not fit the shape {shape:?}"))?;
    let strides = Strided::dense(shape).strides;
    Ok(move |position: usize| {
        let index = |axis: usize| position / strides[axis] as usize % shape[axis];
        uniform.grids[blocks.iter().fold(0, |grid, &(axis, size, count)| grid * count + index(axis) / size)]
    })
}

pub fn dequantize(machine: &mut Machine, tensor: &Tensor, uniform: &Uniform) -> Outcome<Tensor> {
    let (expressed, grid) = (Element::of(uniform.expressed)?, grids(uniform, tensor.shape())?);
    let round = |value: f64| expressed.to_f64(expressed.round(value));
    let real = |position: usize| {
        let Grid { scale, zero_point } = grid(position);
        expressed.round(round(tensor.f64_at(position) - zero_point as f64) * round(scale))
    };
    Ok(Tensor::from_bits(expressed, tensor.shape(), (0..machine.reserve(expressed, tensor.shape())?).map(real)))
}

/// No dialect says what a NaN becomes. It is stored as 0, as by StableHLO's own interpreter.
pub fn quantize(
    machine: &mut Machine,
    tensor: &Tensor,
    uniform: &Uniform,
    stored: Element,
    rounding: Rounding,
) -> Outcome<Tensor> {
    let (expressed, grid) = (Element::of(uniform.expressed)?, grids(uniform, tensor.shape())?);
    let round = |value: f64| expressed.to_f64(expressed.round(value));
    let integer = |position: usize| {
        let Grid { scale, zero_point } = grid(position);
        let steps = round(tensor.f64_at(position) / round(scale));
        let nearest = match rounding {
            Rounding::Even => libm::rint(round(steps + round(zero_point as f64))),
            Rounding::Away => libm::round(steps) + zero_point as f64,
        };
        stored.wrap((nearest as i64).clamp(uniform.storage.min, uniform.storage.max))
    };
    Ok(Tensor::from_bits(stored, tensor.shape(), (0..machine.reserve(stored, tensor.shape())?).map(integer)))
}
