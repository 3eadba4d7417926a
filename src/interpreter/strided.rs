//! A rectangular view of a flat sequence: a slice, a transposition, a broadcast or a memref's layout.

use super::{OrMalformed, Outcome, trap};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strided {
    pub offset: i64,
    pub sizes: Vec<usize>,
    pub strides: Vec<i64>,
}

/// The number of elements, saturated.
pub fn count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &size| size.saturating_mul(count))
}

/// `2x3`, as in a type.
pub fn show_shape(shape: &[usize]) -> String {
    if shape.is_empty() { "()".into() } else { shape.iter().map(usize::to_string).collect::<Vec<_>>().join("x") }
}

/// Steps to the next index in row-major order; false, and all zeros again, after the last.
#[inline]
pub fn advance(index: &mut [usize], sizes: &[usize]) -> bool {
    for axis in (0..index.len()).rev() {
        index[axis] += 1;
        if index[axis] < sizes[axis] {
            return true;
        }
        index[axis] = 0;
    }
    false
}

/// Visits each index of the shape in row-major order.
pub fn for_each_index(sizes: &[usize], mut visit: impl FnMut(&[usize]) -> Outcome<()>) -> Outcome<()> {
    let (mut index, mut has_more) = (vec![0; sizes.len()], !sizes.contains(&0));
    while has_more {
        visit(&index)?;
        has_more = advance(&mut index, sizes);
    }
    Ok(())
}

impl Strided {
    pub fn dense(shape: &[usize]) -> Self {
        let mut strides = vec![1i64; shape.len()];
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis].wrapping_mul(shape[axis] as i64);
        }
        Self { offset: 0, sizes: shape.to_vec(), strides }
    }

    pub fn len(&self) -> usize {
        count(&self.sizes)
    }

    /// The flat position of each element, in row-major order.
    pub fn positions(&self) -> impl Iterator<Item = usize> + '_ {
        let (mut index, mut next) = (vec![0; self.sizes.len()], self.offset);
        (0..self.len()).map(move |_| {
            let position = next as usize;
            for axis in (0..index.len()).rev() {
                index[axis] += 1;
                next = next.wrapping_add(self.strides[axis]);
                if index[axis] < self.sizes[axis] {
                    break;
                }
                next = next.wrapping_sub(self.strides[axis].wrapping_mul(self.sizes[axis] as i64));
                index[axis] = 0;
            }
            position
        })
    }

    /// The flat position of an index that is known to be inside.
    pub fn at(&self, index: &[usize]) -> i64 {
        let terms = index.iter().zip(&self.strides).map(|(&at, stride)| stride.wrapping_mul(at as i64));
        terms.fold(self.offset, i64::wrapping_add)
    }

    /// The flat position of an index, which traps outside the view.
    #[inline]
    pub fn position(&self, index: &[i64]) -> Outcome<i64> {
        (index.len() == self.sizes.len()).or_malformed()?;
        let mut position = self.offset;
        for (axis, &at) in index.iter().enumerate() {
            if at as u64 >= self.sizes[axis] as u64 {
                return Err(trap(format_args!(
                    "is out of bounds: {index:?} in a shape of {}",
                    show_shape(&self.sizes)
                )));
            }
            position = position.wrapping_add(at.wrapping_mul(self.strides[axis]));
        }
        Ok(position)
    }

    /// A part of the view, which traps if it reaches outside.
    pub fn slice(&self, offsets: &[i64], sizes: &[usize], steps: &[i64]) -> Outcome<Self> {
        [offsets.len(), sizes.len(), steps.len()].iter().all(|&rank| rank == self.sizes.len()).or_malformed()?;
        let mut part = Self { sizes: sizes.to_vec(), ..self.clone() };
        for (axis, &whole) in self.sizes.iter().enumerate() {
            let first = i128::from(offsets[axis]);
            let last = first + (sizes[axis] as i128 - 1) * i128::from(steps[axis]);
            if !sizes.contains(&0) && (first.min(last) < 0 || first.max(last) >= whole as i128) {
                let shape = show_shape(&self.sizes);
                return Err(trap(format_args!(
                    "is out of bounds: {first} to {last} along dimension {axis} of a shape of {shape}"
                )));
            }
            part.offset = part.offset.wrapping_add(offsets[axis].wrapping_mul(self.strides[axis]));
            part.strides[axis] = self.strides[axis].wrapping_mul(steps[axis]);
        }
        Ok(part)
    }

    /// The view whose `n`th dimension is this one's `order[n]`.
    pub fn permuted(&self, order: &[usize]) -> Outcome<Self> {
        let rank = self.sizes.len();
        (order.len() == rank && (0..rank).all(|axis| order.contains(&axis))).or_malformed()?;
        Ok(self.with_axes(order))
    }

    /// The view with only these dimensions, in this order.
    pub fn with_axes(&self, axes: &[usize]) -> Self {
        let (sizes, strides) = axes.iter().map(|&axis| (self.sizes[axis], self.strides[axis])).unzip();
        Self { offset: self.offset, sizes, strides }
    }
}
