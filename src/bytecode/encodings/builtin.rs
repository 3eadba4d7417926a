//! The builtin attributes, locations and types.

use super::{affine, elements, numbers, unknown, word};
use crate::bytecode::entries::*;
use crate::bytecode::reader::Decoded;
use crate::bytecode::spelling::{dimensions, joined, key, quoted, size};

pub fn attribute<'a>(code: u64, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    match code {
        0 => array(input),
        1 => dictionary(input),
        2 => string(input),
        8 | 9 => numbers::attribute(input),
        10..=15 | 22 => location(code, input),
        17 => elements::array(input),
        18 => elements::dense(input),
        19 => elements::strings(input),
        20 => elements::sparse(input),
        _ => attribute_text(code, input).map(plain_attr),
    }
}

#[inline(never)]
fn attribute_text(code: u64, input: &mut Fields) -> Decoded<String> {
    Ok(match code {
        3 => format!("{} : {}", quoted(input.string()?), input.ty()?),
        4 => format!("@{}", key(input.name()?)),
        5 => {
            let root = key(input.name()?);
            input.list(Fields::attr)?.iter().fold(format!("@{root}"), |path, nested| path + "::" + &nested.text)
        }
        6 => input.ty()?.text.clone(),
        7 => "unit".into(),
        16 => {
            let (ty, file) = (input.ty()?, input.decoder.file);
            let name = input.item_of(&file.dialect_resources, "resource")?.key;
            input.charge(name.len() as u64)?;
            format!("dense_resource<{}> : {ty}", key(name))
        }
        21 => match (input.decoder.fresh_id(), input.attr()?.text.as_str()) {
            (id, "unit") => format!("distinct[{id}]<>"),
            (id, value) => format!("distinct[{id}]<{value}>"),
        },
        23 => affine::map(input)?,
        24 => affine::set(input)?,
        25 => {
            let offset = size(input.signed()?);
            format!("strided<[{}], offset: {offset}>", joined(input.signed_list()?.into_iter().map(size)))
        }
        _ => return unknown(input),
    })
}

pub fn array<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let items = input.list(Fields::attr)?;
    Ok(spelled(format!("[{}]", joined(&items)), AttrKind::Array(items)))
}

pub fn dictionary<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let entries = input.list(|input| Ok((input.name()?, input.attr()?)))?;
    Ok(spelled(dictionary_text(&entries), AttrKind::Dictionary(entries)))
}

pub fn string<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    input.string().map(|bytes| spelled(quoted(bytes), AttrKind::String(bytes)))
}

#[inline(never)]
fn location<'a>(code: u64, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let text = match code {
        10 => format!("callsite({} at {})", input.attr()?, input.attr()?),
        11 => format!("{}:{}:{}", quoted(input.name()?), input.unsigned()?, input.unsigned()?),
        12 => format!("fused[{}]", joined(input.list(Fields::attr)?)),
        13 => format!("fused<{1}>[{0}]", joined(input.list(Fields::attr)?), input.attr()?),
        14 => format!("{}({})", quoted(input.name()?), input.attr()?),
        15 => "unknown".into(),
        _ => match (quoted(input.name()?), &input.list(|input| input.unsigned())?[..]) {
            (file, []) => format!("{file}:0:0"),
            (file, [line]) => format!("{file}:{line}:0"),
            (file, [line, column]) => format!("{file}:{line}:{column}"),
            (file, [line, column, end]) => format!("{file}:{line}:{column} to :{end}"),
            (file, [line, column, end_line, end]) => format!("{file}:{line}:{column} to {end_line}:{end}"),
            _ => return Err(input.damaged("a range in a file has more than four numbers")),
        },
    };
    Ok(input.decoder.alias("loc", &format!("loc({text})")))
}

/// The types without parameters, by code.
const SIMPLE_TYPES: &str = "- - - bf16 f16 f32 f64 f80 f128 - - - none - - - - - - - - tf32 f8E5M2 f8E4M3 f8E4M3FN \
    f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4 f4E2M1FN f6E2M3FN f6E3M2FN f8E8M0FNU";

pub fn ty(code: u64, input: &mut Fields) -> Decoded<Type> {
    Ok(match code {
        0 => {
            let packed = input.unsigned()?;
            let width = u32::try_from(packed >> 2).map_err(|_| input.damaged("an integer type is too wide"))?;
            integer(word(input, "i si ui", packed & 3)?, width)
        }
        1 => index(),
        2 => function(input)?,
        9 => complex(input)?,
        10 | 11 => {
            let space = attr_suffix(input, code == 11)?;
            let (shape, element) = (input.signed_list()?, input.ty()?);
            let text = format!("memref<{}{element}, {}{space}>", dimensions(&shape), input.attr()?);
            spelled(text, TypeKind::Shaped(shape, element))
        }
        13 | 14 => tensor(input, code == 14)?,
        15 => tuple(input)?,
        16 | 17 => plain_type(format!("memref<*x{1}{0}>", attr_suffix(input, code == 17)?, input.ty()?)),
        18 => unranked_tensor(input)?,
        19 | 20 => vector(input, code == 20)?,
        _ => plain_type(word(input, SIMPLE_TYPES, code)?),
    })
}

pub fn integer(prefix: &str, width: u32) -> Type {
    spelled(format!("{prefix}{width}"), TypeKind::Integer { width, is_unsigned: prefix == "ui" })
}

pub fn index() -> Type {
    spelled("index", TypeKind::Integer { width: 64, is_unsigned: false })
}

pub fn function(input: &mut Fields) -> Decoded<Type> {
    Ok(plain_type(format!("({}) -> ({})", joined(input.list(Fields::ty)?), joined(input.list(Fields::ty)?))))
}

pub fn complex(input: &mut Fields) -> Decoded<Type> {
    input.ty().map(|part| spelled(format!("complex<{part}>"), TypeKind::Complex(part)))
}

pub fn tuple(input: &mut Fields) -> Decoded<Type> {
    Ok(plain_type(format!("tuple<{}>", joined(input.list(Fields::ty)?))))
}

pub fn unranked_tensor(input: &mut Fields) -> Decoded<Type> {
    Ok(plain_type(format!("tensor<*x{}>", input.ty()?)))
}

fn attr_suffix(input: &mut Fields, is_present: bool) -> Decoded<String> {
    Ok(if is_present { format!(", {}", input.attr()?) } else { String::new() })
}

pub fn tensor(input: &mut Fields, has_encoding: bool) -> Decoded<Type> {
    let (encoding, shape, element) = (attr_suffix(input, has_encoding)?, input.signed_list()?, input.ty()?);
    Ok(spelled(format!("tensor<{}{element}{encoding}>", dimensions(&shape)), TypeKind::Shaped(shape, element)))
}

fn vector(input: &mut Fields, is_scalable: bool) -> Decoded<Type> {
    let scalable = if is_scalable { input.blob()?.rest() } else { &[] };
    let (shape, element) = (input.signed_list()?, input.ty()?);
    let dimension = |(axis, size): (usize, &i64)| match scalable.get(axis) {
        Some(1..) => format!("[{size}]x"),
        _ => format!("{size}x"),
    };
    let sizes: String = shape.iter().enumerate().map(dimension).collect();
    Ok(spelled(format!("vector<{sizes}{element}>"), TypeKind::Shaped(shape, element)))
}
