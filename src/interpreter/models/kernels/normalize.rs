//! Batch normalisation, as the elementwise ops and sums that define it.

use super::elementwise::{Binary, number};
use super::fold::reduce;
use super::functions::{ADD, DIVIDE, MULTIPLY, SQRT, SUBTRACT};
use super::movement::broadcast;
use super::{other_axes, require_same};
use crate::interpreter::{Machine, Outcome, Tensor};

/// The axis whose positions each have a mean and a variance of their own.
#[derive(Clone, Copy)]
pub struct Features {
    pub axis: usize,
    pub epsilon: f64,
}

impl Features {
    /// Combines each element with the number that its feature has.
    pub fn each(self, machine: &mut Machine, tensor: &Tensor, function: &Binary, numbers: &Tensor) -> Outcome<Tensor> {
        require_same(numbers.shape(), &tensor.shape()[self.axis..=self.axis])?;
        let spread = broadcast(machine, numbers, tensor.shape(), &[self.axis])?;
        function.zip(machine, tensor, &spread)
    }

    fn sums(self, machine: &mut Machine, tensor: &Tensor) -> Outcome<Tensor> {
        reduce(machine, tensor, &ADD, number(tensor.element(), 0.0), &other_axes(&[self.axis], tensor.shape().len()))
    }

    fn means(self, machine: &mut Machine, tensor: &Tensor) -> Outcome<Tensor> {
        let sums = self.sums(machine, tensor)?;
        DIVIDE.zip(machine, &sums, &number(sums.element(), (tensor.len() / sums.len().max(1)) as f64))
    }

    /// The means and the variances.
    pub fn moments(self, machine: &mut Machine, tensor: &Tensor) -> Outcome<[Tensor; 2]> {
        let mean = self.means(machine, tensor)?;
        let centred = self.each(machine, tensor, &SUBTRACT, &mean)?;
        let squares = MULTIPLY.zip(machine, &centred, &centred)?;
        Ok([mean, self.means(machine, &squares)?])
    }

    /// The standardised tensor, and the deviations.
    fn standardize(
        self,
        machine: &mut Machine,
        tensor: &Tensor,
        mean: &Tensor,
        variance: &Tensor,
    ) -> Outcome<[Tensor; 2]> {
        let widened = ADD.zip(machine, variance, &number(variance.element(), self.epsilon))?;
        let deviation = SQRT.map(machine, &widened)?;
        let centred = self.each(machine, tensor, &SUBTRACT, mean)?;
        Ok([self.each(machine, &centred, &DIVIDE, &deviation)?, deviation])
    }

    pub fn normalize(
        self,
        machine: &mut Machine,
        tensor: &Tensor,
        [scale, offset, mean, variance]: [&Tensor; 4],
    ) -> Outcome<Tensor> {
        let [standard, _] = self.standardize(machine, tensor, mean, variance)?;
        let scaled = self.each(machine, &standard, &MULTIPLY, scale)?;
        self.each(machine, &scaled, &ADD, offset)
    }

    /// Of the tensor, the scale and the offset, given that of the result.
    pub fn gradients(
        self,
        machine: &mut Machine,
        tensor: &Tensor,
        [scale, mean, variance]: [&Tensor; 3],
        gradient: &Tensor,
    ) -> Outcome<Vec<Tensor>> {
        require_same(tensor.shape(), gradient.shape())?;
        let [standard, deviation] = self.standardize(machine, tensor, mean, variance)?;
        let weighted = MULTIPLY.zip(machine, gradient, &standard)?;
        let (drift, slope) = (self.means(machine, gradient)?, self.means(machine, &weighted)?);
        let centred = self.each(machine, gradient, &SUBTRACT, &drift)?;
        let explained = self.each(machine, &standard, &MULTIPLY, &slope)?;
        let (rest, gain) = (SUBTRACT.zip(machine, &centred, &explained)?, DIVIDE.zip(machine, scale, &deviation)?);
        Ok(vec![
            self.each(machine, &rest, &MULTIPLY, &gain)?,
            self.sums(machine, &weighted)?,
            self.sums(machine, gradient)?,
        ])
    }
}
