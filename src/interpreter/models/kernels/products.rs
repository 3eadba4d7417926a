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

/// So much of the second matrix stays in the cache while all rows of the first meet it.
const CACHED_NUMBERS: usize = 1 << 13;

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

/// Takes two rows and four terms at a time, so that each number that is loaded is used several times. The innermost
/// loop runs along the columns, which the compiler turns into vector instructions.
fn blocked(lhs: &[f32], rhs: &[f32], sums: &mut [f32], sizes: Sizes) {
    let Sizes { terms, columns, .. } = sizes;
    let block = (CACHED_NUMBERS / columns).max(1).next_multiple_of(4);
    for (first, rhs) in (0..).step_by(block).zip(rhs.chunks(block * columns)) {
        let count = rhs.len() / columns;
        for (lhs, sums) in lhs.chunks(2 * terms).zip(sums.chunks_mut(2 * columns)) {
            let mut done = 0;
            if let (upper, lower @ [_, ..]) = sums.split_at_mut(columns) {
                done = count / 4 * 4;
                add_products(upper, lower, [&lhs[first..][..done], &lhs[terms + first..][..done]], rhs);
            }
            if done < count {
                for (row, sums) in lhs.chunks(terms).zip(sums.chunks_mut(columns)) {
                    by_rows(
                        &row[first + done..first + count],
                        &rhs[done * columns..],
                        sums,
                        Sizes { terms: count - done, ..sizes },
                    );
                }
            }
        }
    }
}

#[inline(never)]
fn add_products(upper: &mut [f32], lower: &mut [f32], [above, below]: [&[f32]; 2], rhs: &[f32]) {
    let columns = upper.len();
    let lower = &mut lower[..columns];
    for (index, (&x, &y)) in above.as_chunks::<4>().0.iter().zip(below.as_chunks::<4>().0).enumerate() {
        let row = |term: usize| &rhs[(4 * index + term) * columns..][..columns];
        let (a, b, c, d) = (row(0), row(1), row(2), row(3));
        for at in 0..columns {
            upper[at] = upper[at] + x[0] * a[at] + x[1] * b[at] + x[2] * c[at] + x[3] * d[at];
            lower[at] = lower[at] + y[0] * a[at] + y[1] * b[at] + y[2] * c[at] + y[3] * d[at];
        }
    }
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
