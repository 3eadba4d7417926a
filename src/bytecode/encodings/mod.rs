//! The dialects' own encodings of attributes and types. Each starts with a code for its kind.

mod affine;
mod builtin;
mod dwarf;
pub mod elements;
mod llvm;
mod numbers;
mod quant;
pub mod shardy;
pub mod stablehlo;
mod vhlo;

use super::entries::{Attribute, Fields, Type};
use super::reader::Decoded;

pub fn attribute<'a>(dialect: &[u8], input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let decode = match dialect {
        b"builtin" => builtin::attribute,
        b"chlo" => stablehlo::chlo_attribute,
        b"llvm" => llvm::attribute,
        b"sdy" => shardy::attribute,
        b"stablehlo" => stablehlo::attribute,
        b"vhlo" => vhlo::attribute,
        _ => return unknown(input),
    };
    decode(input.unsigned()?, input)
}

pub fn ty(dialect: &[u8], input: &mut Fields) -> Decoded<Type> {
    let decode = match dialect {
        b"builtin" => builtin::ty,
        b"quant" => quant::ty,
        b"stablehlo" => stablehlo::ty,
        b"vhlo" => vhlo::ty,
        _ => return unknown(input),
    };
    decode(input.unsigned()?, input)
}

fn unknown<T>(input: &Fields) -> Decoded<T> {
    Err(input.unknown("an encoding is unknown"))
}

/// The word for a number, from a list of them in which `-` marks a gap.
fn word(input: &Fields, words: &'static str, number: u64) -> Decoded<&'static str> {
    match usize::try_from(number).ok().and_then(|index| words.split_whitespace().nth(index)) {
        None | Some("-") => unknown(input),
        Some(word) => Ok(word),
    }
}
