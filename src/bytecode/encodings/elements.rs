//! Constant tensors and arrays.

use super::{numbers, unknown};
use crate::bytecode::entries::{AttrKind, Attribute, Fields, Type, TypeKind, check_text_size, plain_attr, spelled};
use crate::bytecode::reader::Decoded;
use crate::bytecode::spelling::{joined, push_hex, quoted};
use crate::ir::limits::MAX_INT_VALUE_BITS;

/// Larger constants are written in hexadecimal, as MLIR does.
const MAX_LITERAL_ELEMENTS: u64 = 100;

/// The longest list of dimensions or the like that a tensor may stand for.
const MAX_LIST: u64 = 1 << 12;

/// The stored numbers of a constant.
pub struct Numbers<'t> {
    pub shape: &'t [i64],
    count: u64,
    element: &'t Type,
    /// Of a complex element, its parts' type.
    scalar: &'t Type,
    /// The bytes of one scalar.
    size: usize,
    data: &'t [u8],
    storage: Storage,
}

#[derive(PartialEq)]
enum Storage {
    Splat,
    Each,
    /// Eight booleans to a byte.
    Packed,
}

fn shape_of(ty: &Type) -> Option<(&[i64], u64, &Type)> {
    let TypeKind::Shaped(shape, element) = &ty.kind else { return None };
    let count = shape.iter().try_fold(1u64, |count, &size| Some(count.saturating_mul(size.try_into().ok()?)))?;
    Some((shape, count, element))
}

fn scalar_size(ty: &Type) -> Option<usize> {
    numbers::width(ty)
        .filter(|&width| (1..=MAX_INT_VALUE_BITS).contains(&width))
        .map(|width| width.div_ceil(8) as usize)
}

impl<'t> Numbers<'t> {
    fn new(ty: &'t Type, data: &'t [u8]) -> Option<Self> {
        let (shape, count, element) = shape_of(ty)?;
        let (scalar, parts) = if let TypeKind::Complex(part) = &element.kind { (part, 2) } else { (element, 1) };
        let (size, len) = (scalar_size(scalar)?, data.len() as u64);
        let element_size = (size * parts) as u64;
        let storage = match data {
            [0 | 0xFF] if numbers::width(element) == Some(1) => Storage::Splat,
            _ if numbers::width(element) == Some(1) && len == count.div_ceil(8) => Storage::Packed,
            _ if len == element_size => Storage::Splat,
            _ if Some(len) == count.checked_mul(element_size) => Storage::Each,
            _ => return None,
        };
        Some(Self { shape, count, element, scalar, size, data, storage })
    }

    pub fn of(attr: &'t Attribute) -> Option<Self> {
        let AttrKind::Elements(ty, data) = &attr.kind else { return None };
        Self::new(ty, data)
    }

    /// `None` past the end.
    pub fn literal(&self, index: usize) -> Option<String> {
        let scalar =
            |at: usize| Some(numbers::literal(self.scalar, self.data.get(at * self.size..)?.get(..self.size)?));
        let index = if self.storage == Storage::Splat { 0 } else { index };
        match (&self.storage, &self.element.kind) {
            (Storage::Packed, _) => {
                Some(numbers::literal(self.scalar, &[self.data.get(index / 8)? >> (index % 8) & 1]))
            }
            (_, TypeKind::Complex(_)) => Some(format!("({},{})", scalar(2 * index)?, scalar(2 * index + 1)?)),
            _ => scalar(index),
        }
    }
}

/// The elements of a short list, with 0 and 1 for booleans.
pub fn integers(attr: &Attribute) -> Option<Vec<i64>> {
    let numbers = Numbers::of(attr).filter(|numbers| numbers.count <= MAX_LIST)?;
    let value = |index| match numbers.literal(index)?.as_str() {
        "true" => Some(1),
        "false" => Some(0),
        number => number.parse().ok(),
    };
    (0..numbers.count as usize).map(value).collect()
}

/// Each element, in one level of brackets for each dimension.
pub fn nested(
    input: &mut Fields,
    shape: &[i64],
    [open, close]: [&str; 2],
    element: &dyn Fn(usize) -> Option<String>,
) -> Decoded<String> {
    let mut spans = vec![1u64];
    for &size in shape.iter().rev() {
        spans.push(spans[spans.len() - 1].saturating_mul(size as u64));
    }
    let count = spans[shape.len()];
    input.charge(count.saturating_mul(4 * spans.len() as u64))?;
    let brackets = |index: u64| spans[1..].iter().take_while(|&&span| index.is_multiple_of(span)).count();
    let mut text = String::new();
    for index in 0..count {
        let value = element(index as usize).ok_or_else(|| input.damaged("a constant has too few elements"))?;
        input.charge(value.len() as u64)?;
        let separator = if index > 0 { ", " } else { "" };
        text.extend([separator, &open.repeat(brackets(index)), &value, &close.repeat(brackets(index + 1))]);
    }
    Ok(text)
}

pub fn dense<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let (ty, data) = (input.ty()?, input.blob()?.rest());
    let Some(numbers) = Numbers::new(&ty, data) else { return unknown(input) };
    let is_unpacked = numbers.storage == Storage::Each && numbers::width(numbers.element) == Some(1);
    let mut text = String::from("dense<");
    if numbers.storage == Storage::Splat && numbers.count > 0 {
        text.extend(numbers.literal(0));
    } else if numbers.count <= MAX_LITERAL_ELEMENTS || is_unpacked {
        text += &nested(input, numbers.shape, ["[", "]"], &|index| numbers.literal(index))?;
    } else {
        check_text_size(input.decoder.file, input, 2 * data.len())?;
        text += "\"0x";
        push_hex(&mut text, data);
        text += "\"";
    }
    text.extend(["> : ", &ty.text]);
    Ok(spelled(text, AttrKind::Elements(ty, data)))
}

pub fn strings<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let (ty, is_splat) = (input.ty()?, input.unsigned()? != 0);
    let Some((shape, count, _)) = shape_of(&ty) else { return unknown(input) };
    let body = if is_splat {
        quoted(input.string()?)
    } else {
        let strings = (0..input.plausible(count)?).map(|_| input.string()).collect::<Decoded<Vec<_>>>()?;
        nested(input, shape, ["[", "]"], &|index| Some(quoted(strings[index])))?
    };
    Ok(plain_attr(format!("dense<{body}> : {ty}")))
}

pub fn sparse<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let (ty, indices, values) = (input.ty()?, input.attr()?, input.attr()?);
    let values = values.text.strip_prefix("dense<").and_then(|text| text.rsplit_once("> : "));
    let (Some(indices), Some((values, _))) = (Numbers::of(&indices), values) else { return unknown(input) };
    let indices = nested(input, indices.shape, ["[", "]"], &|index| indices.literal(index))?;
    let separator = if indices.is_empty() { "" } else { ", " };
    Ok(plain_attr(format!("sparse<{indices}{separator}{values}> : {ty}")))
}

pub fn array<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let (element, count, data) = (input.ty()?, input.unsigned()?, input.blob()?.rest());
    let Some(size) = scalar_size(&element) else { return unknown(input) };
    if count.checked_mul(size as u64) != Some(data.len() as u64) {
        return Err(input.damaged(format_args!("an array of {count} elements has {} bytes", data.len())));
    }
    let values = joined(data.chunks(size).map(|bytes| numbers::literal(&element, bytes)));
    Ok(plain_attr(format!("array<{element}{}{values}>", if count == 0 { "" } else { ": " })))
}
