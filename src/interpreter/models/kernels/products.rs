//! Sums of products. Each sum is taken in the order of its terms, so blocking changes no bit.

use super::complex::{rounded, widen};
use super::convert::convert;
use super::elementwise::{canonical, number};
use super::fold::reduce;
use super::functions::ADD;
use super::movement::{broadcast, reshape, transpose};
use super::{other_axes, pick, product, require, require_same};
use crate::interpreter::{Buffer, Element, Machine, Outcome, Tensor, cannot_run};
use std::num::Wrapping;
use std::ops::{Add, Mul};

/// A tile of sums that stays in eight 128-bit registers.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;
/// So many rows meet each panel of the second matrix, while they are still in the cache.
const BLOCK_ROWS: usize = 64;

#[derive(Clone, Copy)]
struct Sizes {
    rows: usize,
    terms: usize,
    columns: usize,
}

/// `[batch, rows, terms]` times `[batch, terms, columns]`. Floats narrower than `f32` are summed in `f32`.
pub fn multiply(machine: &mut Machine, lhs: &Tensor, rhs: &Tensor, result: Element) -> Outcome<Tensor> {
    let sizes = Sizes { rows: lhs.shape()[1], terms: lhs.shape()[2], columns: rhs.shape()[2] };
    let shape = [lhs.shape()[0], sizes.rows, sizes.columns];
    let count = machine.reserve(result, &shape)?;
    if count == 0 || sizes.terms == 0 {
        return machine.zeros(result, &shape);
    }
    let elements = [lhs.element(), rhs.element(), result];
    let is_single = elements.iter().any(|it| matches!(it, Element::Float(_)))
        && elements.iter().all(|&it| it != Element::F64 && it.parts() == 1);
    machine.charge((count as u64).saturating_mul(sizes.terms as u64) / if is_single { 8 } else { 2 })?;
    let sums = if is_single {
        let (lhs, rhs) = (convert(machine, lhs, Element::F32)?, convert(machine, rhs, Element::F32)?);
        let sums = each_batch(lhs.as_f32().unwrap_or_default(), rhs.as_f32().unwrap_or_default(), sizes, blocked);
        Tensor::new(Element::F32, &shape, Buffer::F32(sums.into_iter().map(canonical).collect()))
    } else if elements.iter().any(|it| it.parts() == 2) {
        rounded(result, &shape, &each_batch(&widen(machine, lhs)?, &widen(machine, rhs)?, sizes, by_rows))
    } else if elements.contains(&Element::F64) {
        let [lhs, rhs] = [lhs, rhs].map(|it| Vec::from_iter((0..it.len()).map(|index| it.f64_at(index))));
        Tensor::from_bits(
            result,
            &shape,
            each_batch(&lhs, &rhs, sizes, by_rows).into_iter().map(|sum| result.round(sum)),
        )
    } else {
        let [lhs, rhs] = [lhs, rhs].map(|it| Vec::from_iter((0..it.len()).map(|index| Wrapping(it.i64_at(index)))));
        Tensor::from_bits(
            Element::I64,
            &shape,
            each_batch(&lhs, &rhs, sizes, by_rows).into_iter().map(|sum| sum.0 as u64),
        )
    };
    convert(machine, &sums, result)
}

fn each_batch<T: Copy + Default>(
    lhs: &[T],
    rhs: &[T],
    sizes: Sizes,
    kernel: fn(&[T], &[T], &mut [T], Sizes),
) -> Vec<T> {
    let Sizes { rows, terms, columns } = sizes;
    let mut sums = vec![T::default(); lhs.len() / terms * columns];
    for ((lhs, rhs), sums) in
        lhs.chunks(rows * terms).zip(rhs.chunks(terms * columns)).zip(sums.chunks_mut(rows * columns))
    {
        kernel(lhs, rhs, sums, sizes);
    }
    sums
}

fn by_rows<T: Copy + Add<Output = T> + Mul<Output = T>>(lhs: &[T], rhs: &[T], sums: &mut [T], sizes: Sizes) {
    for (row, sums) in lhs.chunks(sizes.terms).zip(sums.chunks_mut(sizes.columns)) {
        for (&factor, others) in row.iter().zip(rhs.chunks(sizes.columns)) {
            sums.iter_mut().zip(others).for_each(|(sum, &other)| *sum = *sum + factor * other);
        }
    }
}

/// The second matrix is cut into panels as wide as a tile, each laid out in the order in which a tile reads it.
fn blocked(lhs: &[f32], rhs: &[f32], sums: &mut [f32], sizes: Sizes) {
    let Sizes { rows, terms, columns } = sizes;
    if rows < TILE_ROWS || columns < TILE_COLUMNS / 2 {
        return by_rows(lhs, rhs, sums, sizes);
    }
    let mut panels = vec![[0.0; TILE_COLUMNS]; columns.div_ceil(TILE_COLUMNS) * terms];
    for (term, row) in rhs.chunks(columns).enumerate() {
        for (panel, piece) in row.chunks(TILE_COLUMNS).enumerate() {
            panels[panel * terms + term][..piece.len()].copy_from_slice(piece);
        }
    }
    for (lhs, sums) in lhs.chunks(BLOCK_ROWS * terms).zip(sums.chunks_mut(BLOCK_ROWS * columns)) {
        for (first, panel) in (0..).step_by(TILE_COLUMNS).zip(panels.chunks(terms)) {
            let width = TILE_COLUMNS.min(columns - first);
            for (lhs, sums) in lhs.chunks(TILE_ROWS * terms).zip(sums.chunks_mut(TILE_ROWS * columns)) {
                // A tile that lacks rows repeats its last one, and those sums are dropped.
                let tile =
                    tile(std::array::from_fn(|row| &lhs[(row * terms).min(lhs.len() - terms)..][..terms]), panel);
                for (row, sums) in tile.iter().zip(sums.chunks_mut(columns)) {
                    sums[first..first + width].copy_from_slice(&row[..width]);
                }
            }
        }
    }
}

#[inline(never)]
fn tile([a, b, c, d]: [&[f32]; TILE_ROWS], panel: &[[f32; TILE_COLUMNS]]) -> [[f32; TILE_COLUMNS]; TILE_ROWS] {
    // Spelled out, since a build for size unrolls no loop, and would keep the sums in memory.
    #[inline(always)]
    fn step(s: [f32; TILE_COLUMNS], x: f32, p: &[f32; TILE_COLUMNS]) -> [f32; TILE_COLUMNS] {
        let at = |index: usize| s[index] + x * p[index];
        [at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)]
    }
    let mut sums = [[0.0; TILE_COLUMNS]; TILE_ROWS];
    for ((((piece, &a), &b), &c), &d) in panel.iter().zip(a).zip(b).zip(c).zip(d) {
        sums = [step(sums[0], a, piece), step(sums[1], b, piece), step(sums[2], c, piece), step(sums[3], d, piece)];
    }
    sums
}

/// An operand of a general product, with different axes.
pub struct Factor<'a> {
    pub tensor: &'a Tensor,
    pub batch: &'a [usize],
    pub summed: &'a [usize],
}

/// The result has the batch axes, then the first operand's others, and then the second's.
pub fn dot(machine: &mut Machine, lhs: Factor, rhs: Factor, result: Element) -> Outcome<Tensor> {
    let (left, right) = (lhs.tensor.shape(), rhs.tensor.shape());
    let (batch, summed) = (pick(left, lhs.batch), pick(left, lhs.summed));
    require_same(&batch, &pick(right, rhs.batch))?;
    require_same(&summed, &pick(right, rhs.summed))?;
    let free = |it: &Factor| other_axes(&[it.batch, it.summed].concat(), it.tensor.shape().len());
    let (rows, columns) = (pick(left, &free(&lhs)), pick(right, &free(&rhs)));
    let first = transpose(machine, lhs.tensor, &[lhs.batch, &free(&lhs), lhs.summed].concat())?;
    let second = transpose(machine, rhs.tensor, &[rhs.batch, rhs.summed, &free(&rhs)].concat())?;
    let first = reshape(&first, &[product(&batch), product(&rows), product(&summed)])?;
    let second = reshape(&second, &[product(&batch), product(&summed), product(&columns)])?;
    reshape(&multiply(machine, &first, &second, result)?, &[batch, rows, columns].concat())
}

/// `ab,bc->ac`, or the like for one operand. No operand may have a letter twice.
pub fn einsum(machine: &mut Machine, equation: &str, operands: &[Tensor], result: Element) -> Outcome<Tensor> {
    let unsupported = || cannot_run(format_args!("is not supported with the equation {equation:?}"));
    let equation = equation.replace(' ', "");
    let (inputs, output) = equation.split_once("->").ok_or_else(unsupported)?;
    let inputs: Vec<&str> = inputs.split(',').collect();
    require(inputs.len() == operands.len(), "needs an operand for each term")?;
    // The axes of an ellipsis are named by their distance from its end, which no letter is.
    let hidden = |(term, it): (&&str, &Tensor)| {
        (it.shape().len() + 3).saturating_sub(term.len()) * usize::from(term.contains("..."))
    };
    let labels = |term: &str, hidden: usize| -> Vec<usize> {
        let (first, last) = term.split_once("...").unwrap_or((term, ""));
        let ellipsis = (256..256 + if term.contains("...") { hidden } else { 0 }).rev();
        first.bytes().map(usize::from).chain(ellipsis).chain(last.bytes().map(usize::from)).collect()
    };
    let output = labels(output, inputs.iter().zip(operands).map(hidden).max().unwrap_or(0));
    let mut terms: Vec<_> = inputs.iter().zip(operands).map(|it| (labels(it.0, hidden(it)), it.1.clone())).collect();
    let is_distinct = |labels: &[usize]| (1..labels.len()).all(|index| !labels[..index].contains(&labels[index]));
    if !is_distinct(&output)
        || !terms.iter().all(|(labels, it)| labels.len() == it.shape().len() && is_distinct(labels))
    {
        return Err(unsupported());
    }
    let find = |labels: &[usize], wanted: &[usize]| -> Vec<usize> {
        wanted.iter().filter_map(|label| labels.iter().position(|it| it == label)).collect()
    };
    let (labels, tensor) = match &mut terms[..] {
        [only] => only.clone(),
        [(left, lhs), (right, rhs)] => {
            let (batch, summed): (Vec<usize>, Vec<usize>) =
                left.iter().filter(|it| right.contains(it)).partition(|it| output.contains(it));
            let [left_batch, left_summed, right_batch, right_summed] =
                [(&*left, &batch), (&*left, &summed), (&*right, &batch), (&*right, &summed)]
                    .map(|(of, wanted)| find(of, wanted));
            let (mut left_shape, mut right_shape) = (lhs.shape().to_vec(), rhs.shape().to_vec());
            for (&first, &second) in left_batch.iter().zip(&right_batch) {
                let size = left_shape[first].max(right_shape[second]);
                (left_shape[first], right_shape[second]) = (size, size);
            }
            let lhs = broadcast(machine, lhs, &left_shape, &Vec::from_iter(0..left.len()))?;
            let rhs = broadcast(machine, rhs, &right_shape, &Vec::from_iter(0..right.len()))?;
            let own = left.iter().chain(&*right).filter(|it| !(left.contains(it) && right.contains(it)));
            let lhs = Factor { tensor: &lhs, batch: &left_batch, summed: &left_summed };
            let rhs = Factor { tensor: &rhs, batch: &right_batch, summed: &right_summed };
            (batch.iter().chain(own).copied().collect(), dot(machine, lhs, rhs, result)?)
        }
        _ => return Err(unsupported()),
    };
    let (kept, dropped): (Vec<usize>, Vec<usize>) = labels.iter().partition(|label| output.contains(label));
    require(kept.len() == output.len(), "has a letter in its result that no operand has")?;
    let sums = reduce(machine, &tensor, &ADD, number(tensor.element(), 0.0), &find(&labels, &dropped))?;
    transpose(machine, &sums, &find(&kept, &output))
}
