//! What gather and scatter have in common: a tensor of slices, each at a place in an operand that indices give.

use super::movement::along;
use super::{axes, other_axes, pick, require, require_same};
use crate::interpreter::{Element, Outcome, Strided, Tensor};

/// The fields of `#stablehlo.gather` and `#stablehlo.scatter`, which correspond one to one.
pub struct Indexing {
    /// The axes of the slices' tensor that run within a slice. Its others choose the slice.
    within: Vec<usize>,
    /// The operand's axes that those run along.
    sliced: Vec<usize>,
    operand_batching: Vec<usize>,
    /// For each of those, the one that it follows among the axes that choose a slice.
    following: Vec<usize>,
    /// The operand's axis for each component of an index.
    indexed: Vec<usize>,
    /// The indices without their components' axis.
    choices: Strided,
    component_stride: usize,
}

/// An index, at most the largest signed one.
pub fn index_at(indices: &Tensor, position: usize) -> i64 {
    let value = indices.i64_at(position);
    if value < 0 && indices.element().is_unsigned() { i64::MAX } else { value }
}

impl Indexing {
    pub fn new(fields: &[Vec<i64>; 6], operand_rank: usize, indices: &Tensor) -> Outcome<Self> {
        let [within, collapsed, operand_batching, indices_batching, indexed, components] = fields;
        require(matches!(indices.element(), Element::Int { .. }), "needs integer indices")?;
        let mut shape = indices.shape().to_vec();
        let components = super::size(components.first().copied().unwrap_or(0))?;
        if components == shape.len() {
            shape.push(1);
        }
        require(shape.get(components) == Some(&indexed.len()), "needs an axis for each component of an index")?;
        let whole = Strided::dense(&shape);
        let choosing = other_axes(&[components], shape.len());
        let following = axes(indices_batching, shape.len())?;
        let following: Vec<usize> =
            following.iter().filter_map(|axis| choosing.iter().position(|it| it == axis)).collect();
        let sliced = other_axes(&axes(&[&collapsed[..], operand_batching].concat(), operand_rank)?, operand_rank);
        require(
            sliced.len() == within.len() && following.len() == operand_batching.len(),
            "has axes that do not match",
        )?;
        Ok(Self {
            within: axes(within, choosing.len() + within.len())?,
            sliced,
            operand_batching: axes(operand_batching, operand_rank)?,
            following,
            indexed: axes(indexed, operand_rank)?,
            choices: along(&whole, &choosing),
            component_stride: whole.strides[components] as usize,
        })
    }

    /// Of the tensor of slices, given a slice's size along each axis of the operand.
    pub fn slices_shape(&self, slice_sizes: &[usize]) -> Vec<usize> {
        let mut shape = vec![0; self.choices.sizes.len() + self.within.len()];
        let choosing = other_axes(&self.within, shape.len());
        choosing.iter().zip(&self.choices.sizes).for_each(|(&axis, &size)| shape[axis] = size);
        self.within.iter().zip(&self.sliced).for_each(|(&axis, &from)| shape[axis] = slice_sizes[from]);
        shape
    }

    /// Visits each slice, as a view of the operand and one of the slices' tensor. A slice that sticks out of the
    /// operand is moved back in if `clamps`, and otherwise loses what sticks out.
    pub fn for_each_slice(
        &self,
        (operand, slices): (&[usize], &[usize]),
        indices: &Tensor,
        clamps: bool,
        visit: &mut dyn FnMut(&Strided, &Strided) -> Outcome<()>,
    ) -> Outcome<()> {
        require(slices.len() == self.choices.sizes.len() + self.within.len(), "has slices of the wrong rank")?;
        let (operand, slices) = (Strided::dense(operand), Strided::dense(slices));
        let places = along(&slices, &other_axes(&self.within, slices.sizes.len()));
        require_same(&places.sizes, &self.choices.sizes)?;
        if slices.sizes.contains(&0) {
            return Ok(());
        }
        let mut extents = vec![1; operand.sizes.len()];
        self.sliced.iter().zip(pick(&slices.sizes, &self.within)).for_each(|(&axis, size)| extents[axis] = size as i64);
        let numbering = Strided::dense(&places.sizes);
        let (mut inside, mut slice) = (along(&operand, &self.sliced), along(&slices, &self.within));
        let mut starts = vec![0; extents.len()];
        'slices: for (number, (choice, place)) in self.choices.positions().zip(places.positions()).enumerate() {
            for (component, &axis) in self.indexed.iter().enumerate() {
                let start = index_at(indices, choice + component * self.component_stride);
                let length = operand.sizes[axis] as i64;
                starts[axis] =
                    if clamps { start.min(length - extents[axis]).max(0) } else { start.clamp(-extents[axis], length) };
            }
            for (&axis, &followed) in self.operand_batching.iter().zip(&self.following) {
                starts[axis] = (number / numbering.strides[followed] as usize % numbering.sizes[followed]) as i64;
            }
            (inside.offset, slice.offset) = (0, place as i64);
            for (axis, &start) in starts.iter().enumerate() {
                let (first, end) = (start.max(0), (start + extents[axis]).min(operand.sizes[axis] as i64));
                if end <= first {
                    continue 'slices;
                }
                inside.offset += first * operand.strides[axis];
                if let Ok(along) = self.sliced.binary_search(&axis) {
                    slice.offset += (first - start) * slice.strides[along];
                    (inside.sizes[along], slice.sizes[along]) = ((end - first) as usize, (end - first) as usize);
                }
            }
            visit(&inside, &slice)?;
        }
        Ok(())
    }
}
