//! Arithmetic on constant tensors, with broadcasting.

use super::types::broadcast_shapes;
use crate::ir::Dense;
use crate::ir::limits::MAX_FOLDED_ELEMENTS;

/// TensorFlow makes a constant of any size only if it is at most twice as large as its operands.
const MAX_GROWN_BITS: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Arithmetic {
    pub fn evaluate(self, lhs: &Dense, rhs: &Dense) -> Option<Dense> {
        let ty = lhs.ty().with_shape(&broadcast_shapes(lhs.ty().shape()?, rhs.ty().shape()?)?);
        let (count, element) = (ty.element_count()?, ty.element()?);
        let is_small = count.checked_mul(element.bit_width()?.into())? <= MAX_GROWN_BITS;
        if count > MAX_FOLDED_ELEMENTS as u64 || !(is_small || count <= 2 * (lhs.len() as u64 + rhs.len() as u64)) {
            return None;
        }
        let (shape, left, right) = (ty.shape()?, lhs.ty().shape()?, rhs.ty().shape()?);
        let pairs = (0..count as usize)
            .map(|index| (broadcast_index(index, shape, left), broadcast_index(index, shape, right)));
        if element.is_float() {
            let (left, right) = (lhs.to_f64s()?, rhs.to_f64s()?);
            let apply = |(a, b): (usize, usize)| match self {
                Self::Subtract => left[a] - right[b],
                Self::Multiply => left[a] * right[b],
                Self::Divide => left[a] / right[b],
                Self::Add => left[a] + right[b],
            };
            return Some(Dense::from_f64s(ty, pairs.map(apply)));
        }
        let apply = |(a, b)| {
            let (a, b) = (lhs.int_at(a)?, rhs.int_at(b)?);
            match self {
                Self::Subtract => Some(a.sub(&b)),
                Self::Multiply => Some(a.mul(&b)),
                Self::Divide if element.is_unsigned_int() => a.unsigned_div(&b),
                Self::Divide => a.signed_div(&b),
                Self::Add => Some(a.add(&b)),
            }
        };
        Some(Dense::from_ints(ty, pairs.map(apply).collect::<Option<Vec<_>>>()?))
    }
}

/// Whether every element is exactly this number.
pub fn is_all(dense: &Dense, wanted: f64) -> bool {
    let number = dense.splat_value().and_then(|value| value.as_f64().or(value.as_i64().map(|int| int as f64)));
    number.is_some_and(|number| number.total_cmp(&wanted).is_eq())
}

/// The position in a tensor of shape `source` that broadcasts to position `index` of `shape`.
fn broadcast_index(mut index: usize, shape: &[i64], source: &[i64]) -> usize {
    let (mut position, mut stride) = (0, 1);
    for (&size, &source_size) in shape.iter().rev().zip(source.iter().rev()) {
        position += index % size as usize % source_size as usize * stride;
        stride *= source_size as usize;
        index /= size as usize;
    }
    position
}
