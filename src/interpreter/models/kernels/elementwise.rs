//! Applying a function to each element.
//!
//! A float of any format is computed in double precision and rounded once. For sums, products, quotients and square
//! roots that is the correctly rounded result.

use super::complex::{Complex, complex, rounded, widen};
use super::movement::{broadcast_to, common_shape};
use super::require;
use crate::interpreter::{Buffer, Element, Machine, Outcome, Stop, Tensor, cannot_run};
use std::cmp::Ordering;

#[derive(Clone, Copy)]
pub struct Unary {
    pub float: Option<fn(f64) -> f64>,
    /// The result is cut to the width.
    pub int: Option<fn(Element, u64) -> u64>,
    pub complex: Option<fn(Complex) -> Complex>,
}

type Singles = fn(&[f32], &[f32]) -> Vec<f32>;

#[derive(Clone, Copy)]
pub struct Binary {
    pub float: Option<fn(f64, f64) -> f64>,
    /// The same for `f32`, in a loop that the compiler can vectorise.
    pub singles: Option<Singles>,
    pub int: Option<fn(Element, u64, u64) -> u64>,
    pub complex: Option<fn(Complex, Complex) -> Complex>,
}

/// The bits of an element; the second are those of an imaginary part.
pub type Scalar = [u64; 2];

pub fn read(tensor: &Tensor, index: usize) -> Scalar {
    match tensor.element() {
        Element::Complex(_) => [tensor.bits(2 * index), tensor.bits(2 * index + 1)],
        _ => [tensor.bits(index), 0],
    }
}

pub fn write(tensor: &mut Tensor, index: usize, scalar: Scalar) {
    let parts = tensor.element().parts();
    (0..parts).for_each(|part| tensor.set_bits(index * parts + part, scalar[part]));
}

/// The sign and payload of a computed NaN differ between processors.
#[inline]
pub fn canonical(value: f32) -> f32 {
    if value.is_nan() { f32::NAN } else { value }
}

#[inline]
pub fn zip_singles(lhs: &[f32], rhs: &[f32], function: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    lhs.iter().zip(rhs).map(|(&lhs, &rhs)| canonical(function(lhs, rhs))).collect()
}

fn unsupported(element: Element) -> Box<Stop> {
    cannot_run(format_args!("is not supported on elements of type {element}"))
}

/// For a tensor of real floats.
pub fn map_floats(machine: &mut Machine, tensor: &Tensor, function: &dyn Fn(f64) -> f64) -> Outcome<Tensor> {
    let (element, shape) = (tensor.element(), tensor.shape());
    let count = machine.reserve(element, shape)?;
    match (element, tensor.as_f32()) {
        (Element::F32, Some(values)) => {
            let results = values.iter().map(|&value| canonical(function(value.into()) as f32));
            Ok(Tensor::new(element, shape, Buffer::F32(results.collect())))
        }
        (Element::Float(_), _) => {
            Ok(Tensor::from_bits(element, shape, (0..count).map(|index| element.round(function(tensor.f64_at(index))))))
        }
        _ => Err(unsupported(element)),
    }
}

impl Unary {
    pub fn map(&self, machine: &mut Machine, tensor: &Tensor) -> Outcome<Tensor> {
        let (element, shape) = (tensor.element(), tensor.shape());
        match (element, self) {
            (Element::Float(_), Self { float: Some(function), .. }) => map_floats(machine, tensor, function),
            (Element::Int { .. }, Self { int: Some(function), .. }) => {
                let results = (0..machine.reserve(element, shape)?).map(|index| function(element, tensor.bits(index)));
                Ok(Tensor::from_bits(element, shape, results.map(|bits| element.wrap(bits as i64))))
            }
            (Element::Complex(_), Self { complex: Some(function), .. }) => {
                let mut values = widen(machine, tensor)?;
                values.iter_mut().for_each(|value| *value = function(*value));
                Ok(rounded(element, shape, &values))
            }
            _ => Err(unsupported(element)),
        }
    }
}

/// Both with one shape, by NumPy's rule.
pub fn aligned(machine: &mut Machine, lhs: &Tensor, rhs: &Tensor) -> Outcome<(Tensor, Tensor)> {
    require(lhs.element() == rhs.element(), "needs operands of one element type")?;
    if lhs.shape() == rhs.shape() {
        return Ok((lhs.clone(), rhs.clone()));
    }
    let shape = common_shape(&[lhs.shape(), rhs.shape()]);
    Ok((broadcast_to(machine, lhs, &shape)?, broadcast_to(machine, rhs, &shape)?))
}

impl Binary {
    pub fn apply(&self, element: Element, lhs: Scalar, rhs: Scalar) -> Outcome<Scalar> {
        let part = element.part();
        Ok(match (element, self) {
            (Element::Float(_), Self { float: Some(function), .. }) => {
                [part.round(function(part.to_f64(lhs[0]), part.to_f64(rhs[0]))), 0]
            }
            (Element::Int { .. }, Self { int: Some(function), .. }) => {
                [element.wrap(function(element, lhs[0], rhs[0]) as i64), 0]
            }
            (Element::Complex(_), Self { complex: Some(function), .. }) => {
                let [lhs, rhs] = [lhs, rhs].map(|[re, im]| complex(part.to_f64(re), part.to_f64(im)));
                let Complex { re, im } = function(lhs, rhs);
                [part.round(re), part.round(im)]
            }
            _ => return Err(unsupported(element)),
        })
    }

    /// Broadcasts by NumPy's rule.
    pub fn zip(&self, machine: &mut Machine, lhs: &Tensor, rhs: &Tensor) -> Outcome<Tensor> {
        let (lhs, rhs) = aligned(machine, lhs, rhs)?;
        let (element, shape) = (lhs.element(), lhs.shape());
        if let (Element::F32, Some(function), Some(lhs), Some(rhs)) =
            (element, self.singles, lhs.as_f32(), rhs.as_f32())
        {
            machine.reserve(element, shape)?;
            return Ok(Tensor::new(element, shape, Buffer::F32(function(lhs, rhs))));
        }
        if let (Element::Int { .. }, Some(function)) = (element, self.int) {
            let results = (0..machine.reserve(element, shape)?).map(|at| function(element, lhs.bits(at), rhs.bits(at)));
            return Ok(Tensor::from_bits(element, shape, results.map(|bits| element.wrap(bits as i64))));
        }
        let mut result = machine.zeros(element, shape)?;
        for index in 0..lhs.len() {
            write(&mut result, index, self.apply(element, read(&lhs, index), read(&rhs, index))?);
        }
        Ok(result)
    }
}

#[inline]
pub fn compare_ints(element: Element, lhs: u64, rhs: u64) -> Ordering {
    if element.is_unsigned() { lhs.cmp(&rhs) } else { element.signed(lhs).cmp(&element.signed(rhs)) }
}

/// Complex numbers go by their real parts first. A total order puts -0 before 0, and NaNs at the ends by their signs.
pub fn order(element: Element, lhs: Scalar, rhs: Scalar, is_total: bool) -> Option<Ordering> {
    let part = element.part();
    match element {
        Element::Int { .. } => Some(compare_ints(element, lhs[0], rhs[0])),
        Element::Float(kind) if is_total => {
            let rank = |bits: u64| match crate::ir::Float::from_bits(kind, bits.into()) {
                float if float.is_negative() => -1 - i128::from(bits & (u64::MAX >> (65 - kind.width()))),
                _ => bits.into(),
            };
            Some(rank(lhs[0]).cmp(&rank(rhs[0])))
        }
        _ => lhs.map(|bits| part.to_f64(bits)).partial_cmp(&rhs.map(|bits| part.to_f64(bits))),
    }
}

/// Says from the order of two elements whether a comparison holds.
pub type Test = fn(Option<Ordering>) -> bool;

pub fn test_named(direction: &str) -> Option<Test> {
    Some(match direction {
        "EQ" => |order| order == Some(Ordering::Equal),
        "NE" => |order| order != Some(Ordering::Equal),
        "LT" => |order| order == Some(Ordering::Less),
        "GT" => |order| order == Some(Ordering::Greater),
        "LE" => |order| order.is_some_and(Ordering::is_le),
        "GE" => |order| order.is_some_and(Ordering::is_ge),
        _ => return None,
    })
}

pub fn compare(machine: &mut Machine, lhs: &Tensor, rhs: &Tensor, test: Test, is_total: bool) -> Outcome<Tensor> {
    let (lhs, rhs) = aligned(machine, lhs, rhs)?;
    let holds = |index| match lhs.element() {
        element @ Element::Int { .. } => test(Some(compare_ints(element, lhs.bits(index), rhs.bits(index)))),
        Element::Float(_) if !is_total => test(lhs.f64_at(index).partial_cmp(&rhs.f64_at(index))),
        element => test(order(element, read(&lhs, index), read(&rhs, index), is_total)),
    };
    let results = (0..machine.reserve(Element::BOOL, lhs.shape())?).map(|index| holds(index).into());
    Ok(Tensor::from_bits(Element::BOOL, lhs.shape(), results))
}

/// Broadcasts all three.
pub fn select(machine: &mut Machine, condition: &Tensor, yes: &Tensor, no: &Tensor) -> Outcome<Tensor> {
    require(yes.element() == no.element(), "needs operands of one element type")?;
    let shape = common_shape(&[condition.shape(), yes.shape(), no.shape()]);
    let (condition, yes) = (broadcast_to(machine, condition, &shape)?, broadcast_to(machine, yes, &shape)?);
    let no = broadcast_to(machine, no, &shape)?;
    let (count, parts) = (machine.reserve(yes.element(), &shape)?, yes.element().parts());
    if let (Buffer::U8(condition), Some(yes), Some(no)) = (condition.buffer(), yes.as_f32(), no.as_f32()) {
        let chosen =
            condition.iter().zip(yes.iter().zip(no)).map(|(&holds, (&yes, &no))| if holds != 0 { yes } else { no });
        return Ok(Tensor::new(Element::F32, &shape, Buffer::F32(chosen.collect())));
    }
    let chosen =
        (0..count * parts).map(|index| if condition.bits(index / parts) != 0 { &yes } else { &no }.bits(index));
    Ok(Tensor::from_bits(yes.element(), &shape, chosen))
}

/// A tensor of rank 0.
pub fn number(element: Element, value: f64) -> Tensor {
    rounded(element, &[], &[complex(value, 0.0)])
}
