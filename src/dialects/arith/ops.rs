//! What the `arith` ops have beyond their table.

use super::folds::{casts, comparisons, floats, integers};
use super::{speculation, syntax, verify};
use crate::ir::{Interfaces, OpDef, Speculation, Verifier};

const fn division(speculation: &'static Speculation) -> OpDef {
    OpDef { interfaces: Interfaces { speculation: Some(speculation), ..Interfaces::NONE }, ..OpDef::DEFAULT }
}

const fn cast(verify: Verifier) -> OpDef {
    OpDef { verify: Some(verify), ..OpDef::DEFAULT }
}

#[rustfmt::skip]
pub static INTEGER_OPS: &[OpDef] = &[
    OpDef::new("arith.addi", "Adds integers.").folding(integers::addi),
    OpDef::new("arith.subi", "Subtracts integers.").folding(integers::subi),
    OpDef { name_hint: Some(syntax::product_name), ..OpDef::DEFAULT  }
        .named("arith.muli", "Multiplies integers.").folding(integers::muli),
    OpDef::new("arith.addui_extended", "Adds unsigned integers, and gives the carry too.").folding(integers::addui_extended),
    OpDef::new("arith.mulsi_extended", "Gives both halves of a signed product.").folding(integers::mulsi_extended),
    OpDef::new("arith.mului_extended", "Gives both halves of an unsigned product.").folding(integers::mului_extended),
    division(&speculation::UNSIGNED)
        .named("arith.divui", "Divides unsigned integers and rounds down.").folding(integers::divui),
    division(&speculation::SIGNED)
        .named("arith.divsi", "Divides signed integers and rounds towards zero.").folding(integers::divsi),
    division(&speculation::UNSIGNED)
        .named("arith.ceildivui", "Divides unsigned integers and rounds up.").folding(integers::ceildivui),
    division(&speculation::SIGNED)
        .named("arith.ceildivsi", "Divides signed integers and rounds up.").folding(integers::ceildivsi),
    division(&speculation::OVERLOOKED_SIGNED)
        .named("arith.floordivsi", "Divides signed integers and rounds down.").folding(integers::floordivsi),
    division(&speculation::OVERLOOKED_UNSIGNED)
        .named("arith.remui", "Gives the remainder of an unsigned division.").folding(integers::remui),
    division(&speculation::OVERLOOKED_SIGNED)
        .named("arith.remsi", "Gives the remainder of a signed division, with the dividend's sign.").folding(integers::remsi),
    OpDef::new("arith.andi", "Gives the bits that are set in both operands.").folding(integers::andi),
    OpDef::new("arith.ori", "Gives the bits that are set in either operand.").folding(integers::ori),
    OpDef::new("arith.xori", "Gives the bits in which the operands differ.").folding(integers::xori),
    OpDef::new("arith.shli", "Shifts left.").folding(integers::shli),
    OpDef::new("arith.shrui", "Shifts right and fills with zeros.").folding(integers::shrui),
    OpDef::new("arith.shrsi", "Shifts right and fills with the sign.").folding(integers::shrsi),
    OpDef::new("arith.maxsi", "Gives the greater of two signed integers.").folding(integers::maxsi),
    OpDef::new("arith.maxui", "Gives the greater of two unsigned integers.").folding(integers::maxui),
    OpDef::new("arith.minsi", "Gives the lesser of two signed integers.").folding(integers::minsi),
    OpDef::new("arith.minui", "Gives the lesser of two unsigned integers.").folding(integers::minui),
];

#[rustfmt::skip]
pub static FLOAT_OPS: &[OpDef] = &[
    OpDef::new("arith.negf", "Flips the sign of a float.").folding(floats::negf),
    OpDef::new("arith.addf", "Adds floats.").folding(floats::addf),
    OpDef::new("arith.subf", "Subtracts floats.").folding(floats::subf),
    OpDef::new("arith.mulf", "Multiplies floats.").folding(floats::mulf),
    OpDef::new("arith.divf", "Divides floats.").folding(floats::divf),
    OpDef::new("arith.remf", "Gives the remainder of a float division, with the dividend's sign.").folding(floats::remf),
    OpDef::new("arith.maximumf", "Gives the greater float, or NaN if either is NaN.").folding(floats::maximumf),
    OpDef::new("arith.minimumf", "Gives the lesser float, or NaN if either is NaN.").folding(floats::minimumf),
    OpDef::new("arith.maxnumf", "Gives the greater float, ignoring a NaN.").folding(floats::maxnumf),
    OpDef::new("arith.minnumf", "Gives the lesser float, ignoring a NaN.").folding(floats::minnumf),
];

#[rustfmt::skip]
pub static CASTS: &[OpDef] = &[
    cast(verify::extension).named("arith.extui", "Widens an integer with zeros.").folding(casts::extui),
    cast(verify::extension).named("arith.extsi", "Widens an integer with copies of its sign.").folding(casts::extsi),
    cast(verify::truncation).named("arith.trunci", "Keeps the low bits of an integer.").folding(casts::trunci),
    cast(verify::extension).named("arith.extf", "Converts a float to a wider format.").folding(casts::extf),
    cast(verify::truncation).named("arith.truncf", "Rounds a float to a narrower format.").folding(casts::truncf),
    cast(verify::extension).named("arith.scaling_extf", "Widens a float and multiplies it by a power of two."),
    cast(verify::truncation).named("arith.scaling_truncf", "Divides a float by a power of two and narrows it."),
    cast(verify::conversion).named("arith.uitofp", "Converts an unsigned integer to the nearest float.").folding(casts::int_to_float),
    cast(verify::conversion).named("arith.sitofp", "Converts a signed integer to the nearest float.").folding(casts::int_to_float),
    cast(verify::conversion).named("arith.fptoui", "Rounds a float towards zero, to an unsigned integer.").folding(casts::float_to_int),
    cast(verify::conversion).named("arith.fptosi", "Rounds a float towards zero, to a signed integer.").folding(casts::float_to_int),
    cast(verify::index_cast).named("arith.index_cast", "Converts between an index and a signed integer.").folding(casts::index_cast),
    cast(verify::index_cast).named("arith.index_castui", "Converts between an index and an unsigned integer.").folding(casts::index_castui),
    cast(verify::bitcast).named("arith.bitcast", "Reads the same bits as another type.").folding(casts::bitcast),
];

pub static OTHER_OPS: &[OpDef] = &[
    OpDef {
        name: "arith.constant",
        summary: "Gives a number, or a vector or tensor of numbers.",
        verify: Some(verify::constant),
        name_hint: Some(syntax::constant_name),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "arith.cmpi",
        summary: "Compares integers; the predicate says whether as signed or unsigned.",
        fold: Some(comparisons::cmpi),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "arith.cmpf",
        summary: "Compares floats; on a NaN, ordered predicates are false and unordered ones true.",
        fold: Some(comparisons::cmpf),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "arith.select",
        summary: "Gives its second operand where the first is true, and else its third.",
        verify: Some(verify::select),
        fold: Some(comparisons::select),
        ..OpDef::DEFAULT
    },
];
