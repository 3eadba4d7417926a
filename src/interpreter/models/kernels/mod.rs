//! Algorithms on whole tensors, which know no dialect.
//!
//! Their settings come from ops that may not have been verified, and their shapes may be known only now, so each checks
//! what it relies on. Each charges fuel before it works, and reserves what it allocates.

pub mod complex;
pub mod convert;
pub mod elementwise;
pub mod fold;
pub mod fourier;
pub mod functions;
pub mod indexing;
pub mod movement;
pub mod normalize;
pub mod products;
pub mod quantize;
pub mod solve;
pub mod special;
pub mod windows;

use crate::interpreter::{Outcome, cannot_run, trap};
use std::fmt::Display;

/// Strides and paddings past this could overflow a position, and no tensor is that long.
const MAX_SETTING: i64 = i32::MAX as i64;

pub fn require(condition: bool, complaint: impl Display) -> Outcome<()> {
    if condition { Ok(()) } else { Err(trap(complaint)) }
}

pub fn size(value: i64) -> Outcome<usize> {
    if value > MAX_SETTING {
        return Err(cannot_run(format_args!("has the size {value}, and the most is {MAX_SETTING}")));
    }
    require(value >= 0, format_args!("has the size {value}")).map(|()| value as usize)
}

pub fn sizes(values: &[i64]) -> Outcome<Vec<usize>> {
    values.iter().map(|&value| size(value)).collect()
}

/// A negative axis counts from the end.
pub fn axis(value: i64, rank: usize) -> Outcome<usize> {
    let rank = rank as i64;
    require((-rank..rank).contains(&value), format_args!("names the axis {value} of a tensor of rank {rank}"))?;
    Ok(value.rem_euclid(rank) as usize)
}

/// Different axes.
pub fn axes(values: &[i64], rank: usize) -> Outcome<Vec<usize>> {
    let axes = values.iter().map(|&value| axis(value, rank)).collect::<Outcome<Vec<_>>>()?;
    let is_distinct = other_axes(&axes, rank).len() + axes.len() == rank;
    require(is_distinct, format_args!("names an axis twice in {values:?}")).map(|()| axes)
}

pub fn other_axes(axes: &[usize], rank: usize) -> Vec<usize> {
    let mut is_named = vec![false; rank];
    axes.iter().for_each(|&axis| is_named[axis] = true);
    (0..rank).filter(|&axis| !is_named[axis]).collect()
}

pub fn pick<T: Copy>(values: &[T], axes: &[usize]) -> Vec<T> {
    axes.iter().map(|&axis| values[axis]).collect()
}

/// It saturates, so that a count too large to hold is refused when it is reserved.
pub fn product(sizes: &[usize]) -> usize {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size))
}

pub fn require_same(first: &[usize], second: &[usize]) -> Outcome<()> {
    require(first == second, format_args!("needs the sizes {first:?} and {second:?} to be equal"))
}
