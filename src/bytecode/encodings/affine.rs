//! Affine maps and integer sets. MLIR 22 and older store them as text.

use super::unknown;
use crate::bytecode::entries::Fields;
use crate::bytecode::reader::{Decoded, Fault, Reader};
use crate::bytecode::spelling::joined;
use crate::ir::limits::MAX_NESTING;

pub fn map(input: &mut Fields) -> Decoded<String> {
    let header = input.unsigned()?;
    let (dimensions, form) = (header >> 2, header & 3);
    let symbols = if form == 3 { input.unsigned()? } else { 0 };
    let names = names(input, dimensions, symbols)?;
    let count = if form < 2 { dimensions } else { input.unsigned()? };
    let result = |index| match form {
        // The identity, a permutation, a part of one, and any map.
        0 => Ok(format!("d{index}")),
        1 | 2 => Ok(format!("d{}", input.unsigned()?)),
        _ => expression(input),
    };
    Ok(format!("affine_map<{names} -> ({})>", joined((0..count).map(result).collect::<Decoded<Vec<_>>>()?)))
}

pub fn set(input: &mut Fields) -> Decoded<String> {
    let (dimensions, symbols) = (input.unsigned()?, input.unsigned()?);
    let names = names(input, dimensions, symbols)?;
    let mut constraints = input.list(expression)?;
    for constraint in &mut constraints {
        *constraint += if input.bool()? { " == 0" } else { " >= 0" };
    }
    Ok(format!("affine_set<{names} : ({})>", joined(constraints)))
}

/// `(d0, d1)[s0]`.
fn names(input: &mut Fields, dimensions: u64, symbols: u64) -> Decoded<String> {
    input.charge(dimensions.saturating_add(symbols).saturating_mul(64))?;
    let list = |prefix: char, count: u64| joined((0..count).map(|index| format!("{prefix}{index}")));
    let symbols = if symbols > 0 { format!("[{}]", list('s', symbols)) } else { String::new() };
    Ok(format!("({}){symbols}", list('d', dimensions)))
}

fn expression(input: &mut Fields) -> Decoded<String> {
    let mut text = String::new();
    write_expression(input, &mut text, 0).map(|()| text)
}

/// In prefix order.
fn write_expression(input: &mut Fields, out: &mut String, depth: usize) -> Decoded<()> {
    match input.unsigned()? {
        0 => *out += &format!("d{}", input.unsigned()?),
        1 => *out += &format!("s{}", input.unsigned()?),
        2 => *out += &input.signed()?.to_string(),
        3..=7 if depth == MAX_NESTING => return Err(too_deep(input)),
        code @ 3..=7 => {
            out.push('(');
            write_expression(input, out, depth + 1)?;
            out.push_str([" + ", " * ", " mod ", " floordiv ", " ceildiv "][code as usize - 3]);
            write_expression(input, out, depth + 1)?;
            out.push(')');
        }
        _ => return unknown(input),
    }
    Ok(())
}

fn too_deep(at: &Reader) -> crate::bytecode::BytecodeError {
    at.error(Fault::OverLimit, &format_args!("an affine expression nests more than {MAX_NESTING} levels deep"))
}
