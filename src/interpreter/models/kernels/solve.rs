//! Cholesky's factorisation and triangular systems, in double precision, for each matrix of a batch.

use super::complex::{Complex, complex, rounded, widen};
use super::{require, require_same};
use crate::interpreter::{Machine, Outcome, Tensor};

/// Keeps real numbers real: an infinity times an imaginary part of zero would be a NaN.
fn times(first: Complex, second: Complex) -> Complex {
    if first.im == 0.0 && second.im == 0.0 { complex(first.re * second.re, 0.0) } else { first * second }
}

fn over(above: Complex, below: Complex) -> Complex {
    if above.im == 0.0 && below.im == 0.0 { complex(above.re / below.re, 0.0) } else { above / below }
}

fn order_of(matrices: &Tensor) -> Outcome<usize> {
    let size = matrices.shape().last().copied().unwrap_or(0);
    require(matrices.shape().ends_with(&[size, size]), "needs square matrices").map(|()| size)
}

/// Reads one triangle, and gives zeros in the other. As in JAX, a matrix that is not positive definite gives NaNs.
pub fn cholesky(machine: &mut Machine, matrices: &Tensor, is_lower: bool) -> Outcome<Tensor> {
    let size = order_of(matrices)?;
    machine.charge((matrices.len() as u64).saturating_mul(size as u64) / 6)?;
    let mut values = widen(machine, matrices)?;
    let at = |row: usize, column: usize| if is_lower { row * size + column } else { column * size + row };
    for matrix in values.chunks_mut(size.saturating_mul(size).max(1)) {
        let mut is_definite = true;
        for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let known = (0..column).map(|k| times(matrix[at(row, k)], matrix[at(column, k)].conj()));
            let rest = known.fold(matrix[at(row, column)], |rest, term| rest - term);
            is_definite &= row != column || rest.re > 0.0;
            matrix[at(column, row)] = Complex::default();
            matrix[at(row, column)] =
                if row == column { complex(libm::sqrt(rest.re), 0.0) } else { over(rest, matrix[at(column, column)]) };
        }
        if !is_definite {
            (0..size)
                .for_each(|row| (0..=row).for_each(|column| matrix[at(row, column)] = complex(f64::NAN, f64::NAN)));
        }
    }
    Ok(rounded(matrices.element(), matrices.shape(), &values))
}

pub struct Triangular {
    /// `a x = b`, rather than `x a = b`.
    pub is_left: bool,
    pub is_lower: bool,
    pub has_unit_diagonal: bool,
    pub is_transposed: bool,
    pub is_conjugated: bool,
}

impl Triangular {
    pub fn solve(&self, machine: &mut Machine, a: &Tensor, b: &Tensor) -> Outcome<Tensor> {
        let (size, rank) = (order_of(a)?, a.shape().len());
        require(b.shape().len() == rank, "needs operands of one rank")?;
        require_same(&a.shape()[..rank - 2], &b.shape()[..rank - 2])?;
        let (rows, columns) = (b.shape()[rank - 2], b.shape()[rank - 1]);
        require_same(&[size], &[if self.is_left { rows } else { columns }])?;
        if b.len() == 0 {
            return Ok(b.clone());
        }
        machine.charge((b.len() as u64).saturating_mul(size as u64) / 2)?;
        let (matrices, mut solutions) = (widen(machine, a)?, widen(machine, b)?);
        // A system from the right is the transposed one from the left.
        let is_turned = self.is_transposed == self.is_left;
        let is_forward = self.is_lower != is_turned;
        for (a, x) in matrices.chunks(size * size).zip(solutions.chunks_mut(rows * columns)) {
            let entry = |row: usize, column: usize| {
                let entry = a[if is_turned { column * size + row } else { row * size + column }];
                if self.is_conjugated { entry.conj() } else { entry }
            };
            for system in 0..x.len() / size {
                let at = |row: usize| if self.is_left { row * columns + system } else { system * columns + row };
                for row in (0..size).map(|step| if is_forward { step } else { size - 1 - step }) {
                    let solved = if is_forward { 0..row } else { row + 1..size };
                    let rest = solved.fold(x[at(row)], |rest, k| rest - times(entry(row, k), x[at(k)]));
                    x[at(row)] = if self.has_unit_diagonal { rest } else { over(rest, entry(row, row)) };
                }
            }
        }
        Ok(rounded(b.element(), b.shape(), &solutions))
    }
}
