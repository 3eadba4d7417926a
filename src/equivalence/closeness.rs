//! When two results count as the same.

use super::calling::Observed;
use crate::interpreter::{Element, Tensor, show_element};
use crate::ir::{FloatKind, Ir};

pub const TOLERANCE: &str = "Integers must be equal. Floats may differ by a fraction of their size, or of the usual size \
                             of that result: 1e-9 if the program has only f64, 1e-4 with f32, 4e-3 with f16, 3e-2 with bf16.";

/// What C's `%g` keeps.
const PRINTED_PRECISION: f64 = 1e-5;

pub struct Closeness {
    /// Rounding errors are those of the coarsest type on the way, whatever the type of the result.
    fraction: f64,
}

fn fraction_for(kind: FloatKind) -> f64 {
    match kind.precision() {
        53.. => 1e-9,
        24.. => 1e-4,
        11.. => 4e-3,
        _ => 3e-2,
    }
}

/// The mean size of the finite floats.
pub fn magnitude(data: &Tensor) -> f64 {
    let parts = data.element().parts();
    let numbers =
        (0..data.len() * parts).filter(|index| !data.is_poison(index / parts)).map(|index| data.f64_at(index));
    let (mean, _) = numbers
        .filter(|number| number.is_finite())
        .fold((0.0, 1.0), |(mean, count), number| (mean + (number.abs() - mean) / count, count + 1.0));
    mean
}

fn is_close(wanted: f64, got: f64, fraction: f64, scale: f64) -> bool {
    if !wanted.is_finite() || !got.is_finite() {
        return wanted == got || (wanted.is_nan() && got.is_nan());
    }
    (wanted - got).abs() <= fraction * wanted.abs().max(got.abs()).max(scale)
}

fn subscript(shape: &[usize], mut position: usize) -> String {
    let mut index = vec![0; shape.len()];
    for (at, &size) in index.iter_mut().zip(shape).rev() {
        (*at, position) = (position % size, position / size);
    }
    if shape.is_empty() { String::new() } else { format!(" at {index:?}") }
}

impl Closeness {
    pub fn of(ir: &Ir) -> Self {
        let kinds = ir.walk(ir.root()).flat_map(|op| ir.operand_types(op).chain(ir.result_types(op)));
        let kinds = kinds.filter_map(|ty| Element::of(ty).ok()).filter_map(|element| match element {
            Element::Float(kind) | Element::Complex(kind) => Some(kind),
            Element::Int { .. } => None,
        });
        Self { fraction: kinds.map(fraction_for).fold(0.0, f64::max) }
    }

    /// A clause on the first element that differs. The two have elements of one size.
    pub fn mismatch(&self, Observed { name, data: wanted, .. }: &Observed, got: &Tensor, scale: f64) -> Option<String> {
        if wanted.shape() != got.shape() {
            return Some(format!("{name} had the shape {:?} and has {:?}", wanted.shape(), got.shape()));
        }
        let parts = wanted.element().parts();
        let is_same = |index: usize| match wanted.element() {
            Element::Int { .. } => wanted.bits(index) == got.bits(index),
            _ => is_close(wanted.f64_at(index), got.f64_at(index), self.fraction, scale),
        };
        let differs =
            |&at: &usize| !wanted.is_poison(at) && (got.is_poison(at) || !(at * parts..(at + 1) * parts).all(is_same));
        let first = (0..wanted.len()).find(differs)?;
        let (place, was, is) =
            (subscript(wanted.shape(), first), show_element(wanted, first), show_element(got, first));
        let count = (first..wanted.len()).filter(differs).count();
        let others = if count > 1 { format!(" ({count} of {} elements differ)", wanted.len()) } else { String::new() };
        Some(format!("{name}{place} was {was} and is {is}{others}"))
    }

    /// Only the numbers count, since a lowering may print them another way, and addresses differ.
    pub fn mismatch_in_print(&self, wanted: &str, got: &str) -> Option<String> {
        fn numbers(text: &str) -> impl Iterator<Item = &str> {
            let words = text.split(|c: char| c.is_whitespace() || ",()[]".contains(c));
            words.filter(|word| *word == "poison" || word.parse::<f64>().is_ok())
        }
        let is_same = |was: &str, is: &str| match (was.parse::<i128>(), is.parse::<i128>(), was.parse(), is.parse()) {
            (Ok(was), Ok(is), ..) => was == is,
            (.., Ok(was), Ok(is)) => is_close(was, is, self.fraction.max(PRINTED_PRECISION), 0.0),
            _ => was == "poison",
        };
        if let Some((index, (was, is))) =
            numbers(wanted).zip(numbers(got)).enumerate().find(|(_, (was, is))| !is_same(was, is))
        {
            return Some(format!("printed number {} was {was} and is {is}", index + 1));
        }
        let (was, is) = (numbers(wanted).count(), numbers(got).count());
        (was != is).then(|| format!("the count of printed numbers was {was} and is {is}"))
    }
}
