//! Integers and floats whose width is known from their type.

use super::unknown;
use crate::bytecode::entries::{AttrKind, Attribute, Fields, Type, TypeKind, spelled};
use crate::bytecode::reader::{Decoded, Fault};
use crate::bytecode::spelling::float;
use crate::ir::FloatKind;
use crate::ir::limits::MAX_INT_VALUE_BITS;
use num_bigint::BigInt;

pub fn width(ty: &Type) -> Option<u32> {
    match ty.kind {
        TypeKind::Integer { width, .. } => Some(width),
        TypeKind::Float(kind) => Some(kind.width()),
        _ => None,
    }
}

/// The value of little-endian bytes, which may lack leading zeros.
pub fn integer_value(ty: &Type, bytes: &[u8]) -> Option<BigInt> {
    let TypeKind::Integer { width, is_unsigned } = ty.kind else { return None };
    let mut value = BigInt::from_bytes_le(num_bigint::Sign::Plus, bytes);
    if value.bits() > width.into() {
        value &= (BigInt::from(1) << width) - 1;
    }
    if !is_unsigned && ty.text != "i1" && width > 0 && value.bits() == u64::from(width) {
        value -= BigInt::from(1) << width;
    }
    Some(value)
}

/// Without its type.
pub fn literal(ty: &Type, bytes: &[u8]) -> String {
    match ty.kind {
        TypeKind::Float(kind) => float(kind, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))),
        _ if ty.text == "i1" => bytes.first().is_some_and(|byte| byte & 1 == 1).to_string(),
        _ => integer_value(ty, bytes).unwrap_or_default().to_string(),
    }
}

/// A type, and a value of it.
pub fn attribute<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let ty = input.ty()?;
    let bytes: Vec<u8> = match width(&ty) {
        None => return unknown(input),
        Some(..=8) => vec![input.byte()?],
        Some(..=64) => input.signed()?.to_le_bytes().into(),
        Some(_) => input.signed_list()?.into_iter().flat_map(i64::to_le_bytes).collect(),
    };
    if bytes.len() > MAX_INT_VALUE_BITS as usize / 8 {
        return Err(input.error(Fault::OverLimit, &format_args!("an integer has more than {MAX_INT_VALUE_BITS} bits")));
    }
    let value = literal(&ty, &bytes);
    let kind = value.parse().map_or(AttrKind::Other, AttrKind::Integer);
    Ok(spelled(if ty.text == "i1" { value } else { format!("{value} : {ty}") }, kind))
}

pub fn double(input: &mut Fields) -> Decoded<String> {
    Ok(float(FloatKind::F64, (input.signed()? as u64).into()))
}
