//! Arguments as plain data: read from text, written back, or drawn from a seed.

use super::constants::{from_dense, scalar};
use super::entry::nested;
use super::memref::elements_of;
use super::strided::{count, show_shape};
use super::{Element, Limits, Stop, Tensor};
use crate::dialects::REGISTRY;
use crate::dialects::llvm::types::is_pointer;
use crate::dialects::quant::Storage;
use crate::ir::{DYNAMIC, Float, Type};
use crate::syntax::{AttrParser, write_float};

/// The size of a `?` dimension that nothing else settles.
const OPEN_SIZE: usize = 4;

/// The elements and the shape that a parameter takes.
fn form(ty: Type) -> Result<(Element, Vec<usize>), String> {
    let ty = super::models::held_by_variable(ty).flatten().unwrap_or(ty);
    let unusable = || format!("no value can be made for {ty}");
    let (element, lanes) = match ty.int_width() {
        Some(65..) => (Element::I64, Vec::new()),
        _ if ty.is_memref() => elements_of(ty).map_err(|_| unusable())?,
        _ if is_pointer(ty) => return Err(format!("nothing says what a {ty} points to")),
        _ => (Element::of(ty).map_err(|_| unusable())?, Vec::new()),
    };
    let stated = ty.shape().unwrap_or(if ty.is_shaped() { &[DYNAMIC] } else { &[] });
    let size = |&size: &i64| if size == DYNAMIC { OPEN_SIZE } else { usize::try_from(size).unwrap_or(usize::MAX) };
    Ok((element, stated.iter().map(size).chain(lanes).collect()))
}

fn check_size(element: Element, shape: &[usize]) -> Result<(), String> {
    let extent = shape.iter().fold(element.bytes() as u64, |bytes, &size| bytes.saturating_mul(size.max(1) as u64));
    if extent > Limits::default().memory {
        Err(format!("a shape of {} is too large", show_shape(shape)))
    } else {
        Ok(())
    }
}

/// Reads an attribute: `3 : i32`, `dense<[1.0, 2.0]> : tensor<2xf32>`. With the parameter's type it also reads bare
/// numbers: `3`, `[[1, 2], [3, 4]]`, or one number for all elements.
pub fn parse_literal(text: &str, ty: Option<Type>) -> Result<Tensor, String> {
    if let (Some(ty), false) = (ty, text.contains(':')) {
        let text = text.trim();
        return parse_bare(text.strip_prefix("dense<").and_then(|rest| rest.strip_suffix('>')).unwrap_or(text), ty);
    }
    let mut parser = AttrParser::new(text, &REGISTRY);
    let attr = parser.attr().map_err(|error| error.message)?;
    if !parser.is_done() {
        return Err(parser.expected("the end of the literal").message);
    }
    let unusable = |_: Box<Stop>| "expected a number or `dense<…>`, of at most 64 bits, with its type".to_owned();
    let (element, shape) = form(attr.ty().unwrap_or(Type::none())).map_err(|_| unusable(super::stop::malformed()))?;
    check_size(element, &shape)?;
    match (attr.as_dense(), attr.as_int()) {
        (Some(dense), _) => from_dense(dense).map_err(unusable),
        (_, Some(int)) if int.width() > 64 => int
            .to_i64()
            .map(|value| Tensor::scalar(element, value as u64))
            .ok_or("an argument has at most 64 bits".into()),
        _ => Ok(Tensor::splat(element, &[], &scalar(attr).map_err(unusable)?)),
    }
}

fn parse_bare(text: &str, ty: Type) -> Result<Tensor, String> {
    let (element, usual_shape) = form(ty)?;
    let words = text.split(|c: char| "[](),".contains(c) || c.is_whitespace()).filter(|word| !word.is_empty());
    let scalars = words.map(|word| parse_number(word, element)).collect::<Result<Vec<u64>, _>>()?;
    let shape = bracket_shape(text).filter(|shape| count(shape).checked_mul(element.parts()) == Some(scalars.len()));
    let shape = shape.ok_or("expected one number, or lists of equal lengths in brackets")?;
    let tensor = Tensor::from_bits(element, &shape, scalars);
    if !shape.is_empty() {
        return Ok(tensor);
    }
    check_size(element, &usual_shape)?;
    Ok(tensor.select(&usual_shape, std::iter::repeat_n(0, count(&usual_shape))))
}

/// The lengths of the lists at each depth, if they agree.
fn bracket_shape(text: &str) -> Option<Vec<usize>> {
    let (mut shape, mut commas, mut is_in_pair, mut previous) = (Vec::new(), Vec::new(), false, ' ');
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        match c {
            '[' => commas.push(0),
            '(' | ')' => is_in_pair = c == '(',
            ',' if !is_in_pair => *commas.last_mut()? += 1,
            ']' => {
                let length = commas.pop()? + usize::from(previous != '[');
                shape.resize(shape.len().max(commas.len() + 1), None);
                if *shape[commas.len()].get_or_insert(length) != length {
                    return None;
                }
            }
            _ => {}
        }
        previous = c;
    }
    if commas.is_empty() { shape.into_iter().collect() } else { None }
}

fn parse_number(word: &str, element: Element) -> Result<u64, String> {
    let bits = match (element, word) {
        (Element::BOOL, "true" | "false") => Some(u64::from(word == "true")),
        (Element::Int { width, .. }, _) => {
            let range = -(1i128 << (width - 1))..1 << width;
            word.parse().ok().filter(|value| range.contains(value)).map(|value| element.wrap(value as i64))
        }
        _ => word.parse().ok().map(|value| element.round(value)),
    };
    bits.ok_or_else(|| format!("`{}` is not a number of type {element}", crate::input::shortened(word, 40)))
}

/// Text that `parse_literal` reads back exactly, for a parameter of this type.
pub fn literal(data: &Tensor, ty: Type) -> String {
    let element = data.element();
    let part = |index: usize| match element {
        Element::BOOL => (data.bits(index) != 0).to_string(),
        Element::Int { .. } => element.show(data.bits(index)),
        Element::Float(kind) | Element::Complex(kind) => {
            let mut text = String::new();
            write_float(&mut text, Float::from_bits(kind, data.bits(index).into()));
            text
        }
    };
    let name = if ty.element_or_self().is_index() { "index".into() } else { element.to_string() };
    match (element, ty.is_shaped() || !data.shape().is_empty()) {
        (Element::BOOL, false) => return part(0),
        (Element::Int { .. } | Element::Float(_), false) => return format!("{} : {name}", part(0)),
        _ => {}
    }
    let mut item =
        |at: usize| if element.parts() == 2 { format!("({},{})", part(2 * at), part(2 * at + 1)) } else { part(at) };
    let items = if data.len() == 0 { String::new() } else { nested(data.shape(), ["[", "]"], &mut item) };
    let sizes: String = data.shape().iter().map(|size| format!("{size}x")).collect();
    format!("dense<{items}> : tensor<{sizes}{name}>")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// Floats between -1 and 1, and small integers that suit a trip count or an index.
    Ordinary,
    /// Also negative numbers, zeros, the least and the greatest, infinities and NaN.
    Extreme,
}

/// SplitMix64, which is the same everywhere.
fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

fn draw(element: Element, is_scalar: bool, spread: Spread, random: u64) -> u64 {
    let (choice, number) = (random as usize % 16, (random >> 32) as i64);
    let top = 1u64 << (element.width() - 1);
    match (element, spread) {
        (Element::BOOL, _) => number as u64 & 1,
        (Element::Int { .. }, Spread::Ordinary) => element.wrap(if is_scalar { 1 + number % 8 } else { number % 4 }),
        (Element::Int { .. }, Spread::Extreme) => {
            let special = [0, 1, -1, top as i64, (top - 1) as i64, (top + 1) as i64, random as i64 >> 4];
            element.wrap(special.get(choice).copied().unwrap_or(number % 41 - 20))
        }
        // Sixty-fourths have short decimals, and sums and products of a few of them are exact.
        (_, Spread::Ordinary) => element.round((number % 129 - 64) as f64 / 64.0),
        (_, Spread::Extreme) => {
            let special = [0.0, -0.0, -1.0, 1e-30, 3e38, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
            element.round(special.get(choice).copied().unwrap_or((number % 20_001 - 10_000) as f64 / 100.0))
        }
    }
}

/// The argument at a position. It depends only on the elements and the shape, so a tensor and a memref get the same.
pub fn seeded(ty: Type, seed: u64, position: usize, spread: Spread) -> Result<Tensor, String> {
    let (element, shape) = form(ty)?;
    check_size(element, &shape)?;
    let mut state = next_random(&mut { seed }) ^ next_random(&mut !(position as u64));
    let storage = Storage::of(ty.element_or_self());
    let scalars = std::iter::repeat_with(|| match (next_random(&mut state), storage) {
        (random, Some(Storage { min, max, .. })) => element.wrap(min + (random >> 1) as i64 % (max - min + 1)),
        (random, None) => draw(element, shape.is_empty(), spread, random),
    });
    Ok(Tensor::from_bits(element, &shape, scalars))
}
