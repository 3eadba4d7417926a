//! Changing a tensor's element type, by value or by bits.

use super::require;
use crate::interpreter::{Element, Machine, Outcome, Tensor};
use crate::ir::{Float, Int};

/// A float goes to an integer towards zero and saturates, as in XLA. An integer wraps, and to `i1` is "not zero".
#[inline]
fn convert_scalar(from: Element, to: Element, bits: u64) -> u64 {
    match (from, to) {
        _ if from == to => bits,
        (_, Element::BOOL) => u64::from(from.to_f64(bits) != 0.0),
        (Element::Int { .. }, Element::Int { .. }) => to.wrap(from.to_i64(bits)),
        // A double does not hold such an integer, and rounding twice could be off by one place.
        (Element::Int { width: 54.., unsigned }, Element::Float(kind)) if from.to_f64(bits).abs() > 9e15 => {
            Float::from_int(kind, &Int::new(64, from.to_i64(bits)), !unsigned).bits() as u64
        }
        _ => to.round(from.to_f64(bits)),
    }
}

/// A complex number goes to a real one by its real part.
pub fn convert(machine: &mut Machine, tensor: &Tensor, to: Element) -> Outcome<Tensor> {
    let from = tensor.element();
    if from == to {
        return Ok(tensor.clone());
    }
    let count = machine.reserve(to, tensor.shape())?;
    if from.parts() == to.parts() {
        let scalars = (0..count * to.parts()).map(|index| convert_scalar(from.part(), to.part(), tensor.bits(index)));
        return Ok(Tensor::from_bits(to, tensor.shape(), scalars));
    }
    let scalar = |index: usize| match (index / to.parts(), index % to.parts()) {
        (_, part) if part >= from.parts() => 0,
        (index, part) => convert_scalar(from.part(), to.part(), tensor.bits(index * from.parts() + part)),
    };
    Ok(Tensor::from_bits(to, tensor.shape(), (0..count * to.parts()).map(scalar)))
}

/// The same bits, the lowest first. A narrower element adds a last axis, and a wider one takes it away.
pub fn bitcast(machine: &mut Machine, tensor: &Tensor, to: Element) -> Outcome<Tensor> {
    let from = tensor.element();
    let (old, new) = (from.width() as usize, to.width() as usize);
    let (old_whole, new_whole) = (old * from.parts(), new * to.parts());
    let mut shape = tensor.shape().to_vec();
    if new_whole < old_whole {
        shape.push(old_whole / new_whole);
    } else if new_whole > old_whole {
        require(shape.pop() == Some(new_whole / old_whole), "needs a last axis that fills one new element")?;
    }
    require(old.max(new).is_multiple_of(old.min(new)), "needs one width to divide the other")?;
    let count = machine.reserve(to, &shape)? * to.parts();
    let scalar = |index: usize| match new / old {
        pieces @ 1.. => (0..pieces).fold(0, |bits, piece| bits | tensor.bits(index * pieces + piece) << (piece * old)),
        _ => tensor.bits(index / (old / new)) >> (index % (old / new) * new) & ((1 << new) - 1),
    };
    Ok(Tensor::from_bits(to, &shape, (0..count).map(scalar)))
}

/// Rounds to a format of so many bits, ties to even. What would be subnormal in a narrower exponent becomes zero.
pub fn reduce_precision(value: f64, exponent_bits: Option<u32>, mantissa_bits: u32) -> f64 {
    if value.is_nan() {
        return if mantissa_bits == 0 { f64::INFINITY } else { value };
    }
    let mut bits = value.abs().to_bits();
    if let dropped @ 1.. = 52u32.saturating_sub(mantissa_bits) {
        bits = (bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped << dropped;
    }
    let (exponent, largest) = ((bits >> 52) as i64 - 1023, exponent_bits.map(|bits| (1i64 << (bits - 1)) - 1));
    let magnitude = match largest {
        Some(largest) if exponent > largest => f64::INFINITY,
        Some(largest) if exponent <= -largest => 0.0,
        _ => f64::from_bits(bits),
    };
    magnitude.copysign(value)
}
