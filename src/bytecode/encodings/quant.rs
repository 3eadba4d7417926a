//! Quantized types.

use super::elements::{Numbers, nested};
use super::numbers::double;
use super::unknown;
use crate::bytecode::entries::{Fields, Type, TypeKind, plain_type};
use crate::bytecode::reader::Decoded;
use crate::bytecode::spelling::joined;

pub fn ty(code: u64, input: &mut Fields) -> Decoded<Type> {
    match code {
        1 | 2 => {
            let storage = Storage::read(input)?;
            let expressed = if code == 2 { format!(":{}", input.ty()?) } else { String::new() };
            Ok(plain_type(format!("!quant.any<{}{expressed}>", storage.with_range(input)?)))
        }
        3 => Ok(plain_type(format!("!quant.calibrated<{}<{}:{}>>", input.ty()?, double(input)?, double(input)?))),
        4 => uniform(input),
        5 => per_axis(input),
        6 => sub_channel(input),
        _ => unknown(input),
    }
}

struct Storage {
    is_signed: bool,
    ty: Type,
}

impl Storage {
    fn read(input: &mut Fields) -> Decoded<Self> {
        Ok(Self { is_signed: input.unsigned()? & 1 == 1, ty: input.ty()? })
    }

    /// Reads the least and the greatest value, which are left out if they are the type's.
    fn with_range(&self, input: &mut Fields) -> Decoded<String> {
        let (min, max) = (i128::from(input.signed()?), i128::from(input.signed()?));
        let TypeKind::Integer { width: width @ 1..=64, .. } = self.ty.kind else { return unknown(input) };
        let (letter, least) = if self.is_signed { ('i', -(1 << (width - 1))) } else { ('u', 0) };
        let is_whole = (min, max) == (least, least + (1 << width) - 1);
        Ok(if is_whole { format!("{letter}{width}") } else { format!("{letter}{width}<{min}:{max}>") })
    }
}

fn scale_and_zero(scale: &str, zero: &str) -> String {
    if zero == "0" { scale.into() } else { format!("{scale}:{zero}") }
}

pub fn uniform(input: &mut Fields) -> Decoded<Type> {
    let (storage, expressed) = (Storage::read(input)?, input.ty()?);
    let parameters = scale_and_zero(&double(input)?, &input.signed()?.to_string());
    Ok(plain_type(format!("!quant.uniform<{}:{expressed}, {parameters}>", storage.with_range(input)?)))
}

pub fn per_axis(input: &mut Fields) -> Decoded<Type> {
    let (storage, expressed, axis) = (Storage::read(input)?, input.ty()?, input.unsigned()?);
    let (storage, scales, zeros) = (storage.with_range(input)?, input.list(double)?, input.signed_list()?);
    if scales.len() != zeros.len() {
        return unknown(input);
    }
    let parameters = joined(scales.iter().zip(zeros).map(|(scale, zero)| scale_and_zero(scale, &zero.to_string())));
    Ok(plain_type(format!("!quant.uniform<{storage}:{expressed}:{axis}, {{{parameters}}}>")))
}

fn sub_channel(input: &mut Fields) -> Decoded<Type> {
    let (storage, expressed) = (Storage::read(input)?, input.ty()?);
    let (storage, axes, sizes) = (storage.with_range(input)?, input.signed_list()?, input.signed_list()?);
    let blocks = joined(axes.iter().zip(sizes).map(|(axis, size)| format!("{axis}:{size}")));
    let (scales, zeros) = (input.attr()?, input.attr()?);
    let (Some(scales), Some(zeros)) = (Numbers::of(&scales), Numbers::of(&zeros)) else { return unknown(input) };
    let pair = |index| Some(scale_and_zero(&scales.literal(index)?, &zeros.literal(index)?));
    let parameters = nested(input, scales.shape, ["{", "}"], &pair)?;
    Ok(plain_type(format!("!quant.uniform<{storage}:{expressed}:{{{blocks}}}, {parameters}>")))
}
