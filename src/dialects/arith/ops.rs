//! The table of `arith` ops.

use super::flags::{FASTMATH, FASTMATH_ATTR, FASTMATH_RULE, OVERFLOW_ATTR};
use super::folds::{casts, comparisons, floats, integers};
use super::predicates::{FLOAT_PREDICATES, INT_PREDICATES, PREDICATE};
use super::{speculation, syntax, verify};
use crate::dialects::type_rules::*;
use crate::ir::Trait::{Commutative, Elementwise, NoMemoryEffect, Pure, SameOperandsAndResultType, SameTypeOperands};
use crate::ir::*;

const COMMUTATIVE: &[Trait] = &[Pure, Elementwise, SameOperandsAndResultType, Commutative];
const OPTIONAL_FASTMATH: AttrDef = optional_attr(FASTMATH.op_attr, FASTMATH_RULE);

pub const INT_BINARY: OpDef = OpDef {
    operands: &[one("lhs", INT_LIKE), one("rhs", INT_LIKE)],
    results: &[one("result", INT_LIKE)],
    traits: &[Pure, Elementwise, SameOperandsAndResultType],
    format: "$lhs `,` $rhs attr-dict `:` type($result)",
    ..OpDef::DEFAULT
};
const INT_COMMUTATIVE: OpDef = OpDef { traits: COMMUTATIVE, ..INT_BINARY };
const WRAPPING: OpDef = OpDef {
    attrs: &[OVERFLOW_ATTR],
    format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)",
    ..INT_BINARY
};
const WRAPPING_COMMUTATIVE: OpDef = OpDef { traits: COMMUTATIVE, ..WRAPPING };
const MAYBE_EXACT: OpDef = OpDef {
    attrs: &[optional_attr("isExact", UNIT_ATTR)],
    format: "$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)",
    ..INT_BINARY
};
const EXTENDED_PRODUCT: OpDef = OpDef {
    operands: &[one("lhs", INT_LIKE), one("rhs", INT_LIKE).same_as("lhs")],
    results: &[one("low", INT_LIKE).same_as("lhs"), one("high", INT_LIKE).same_as("lhs")],
    traits: &[Pure, Elementwise, Commutative],
    format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    name_hint: Some(port_name),
    ..OpDef::DEFAULT
};

const fn division(base: OpDef, speculation: &'static Speculation) -> OpDef {
    OpDef {
        traits: if speculation.is_overlooked {
            base.traits
        } else {
            &[NoMemoryEffect, Elementwise, SameOperandsAndResultType]
        },
        interfaces: Interfaces { speculation: Some(speculation), ..Interfaces::NONE },
        ..base
    }
}

#[rustfmt::skip]
pub static INTEGER_OPS: &[OpDef] = &[
    WRAPPING_COMMUTATIVE.named("arith.addi", "Adds integers.").folding(integers::addi),
    WRAPPING.named("arith.subi", "Subtracts integers.").folding(integers::subi),
    OpDef { name_hint: Some(syntax::product_name), ..WRAPPING_COMMUTATIVE }
        .named("arith.muli", "Multiplies integers.").folding(integers::muli),
    OpDef {
        operands: &[one("lhs", INT_LIKE).same_as("sum"), one("rhs", INT_LIKE).same_as("sum")],
        results: &[one("sum", INT_LIKE), one("overflow", BOOL_LIKE)],
        format: "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
        ..EXTENDED_PRODUCT
    }.named("arith.addui_extended", "Adds unsigned integers, and gives the carry too.").folding(integers::addui_extended),
    EXTENDED_PRODUCT.named("arith.mulsi_extended", "Gives both halves of a signed product.").folding(integers::mulsi_extended),
    EXTENDED_PRODUCT.named("arith.mului_extended", "Gives both halves of an unsigned product.").folding(integers::mului_extended),
    division(MAYBE_EXACT, &speculation::UNSIGNED)
        .named("arith.divui", "Divides unsigned integers and rounds down.").folding(integers::divui),
    division(MAYBE_EXACT, &speculation::SIGNED)
        .named("arith.divsi", "Divides signed integers and rounds towards zero.").folding(integers::divsi),
    division(INT_BINARY, &speculation::UNSIGNED)
        .named("arith.ceildivui", "Divides unsigned integers and rounds up.").folding(integers::ceildivui),
    division(INT_BINARY, &speculation::SIGNED)
        .named("arith.ceildivsi", "Divides signed integers and rounds up.").folding(integers::ceildivsi),
    division(INT_BINARY, &speculation::OVERLOOKED_SIGNED)
        .named("arith.floordivsi", "Divides signed integers and rounds down.").folding(integers::floordivsi),
    division(INT_BINARY, &speculation::OVERLOOKED_UNSIGNED)
        .named("arith.remui", "Gives the remainder of an unsigned division.").folding(integers::remui),
    division(INT_BINARY, &speculation::OVERLOOKED_SIGNED)
        .named("arith.remsi", "Gives the remainder of a signed division, with the dividend's sign.").folding(integers::remsi),
    INT_COMMUTATIVE.named("arith.andi", "Gives the bits that are set in both operands.").folding(integers::andi),
    INT_COMMUTATIVE.named("arith.ori", "Gives the bits that are set in either operand.").folding(integers::ori),
    INT_COMMUTATIVE.named("arith.xori", "Gives the bits in which the operands differ.").folding(integers::xori),
    WRAPPING.named("arith.shli", "Shifts left.").folding(integers::shli),
    MAYBE_EXACT.named("arith.shrui", "Shifts right and fills with zeros.").folding(integers::shrui),
    MAYBE_EXACT.named("arith.shrsi", "Shifts right and fills with the sign.").folding(integers::shrsi),
    INT_COMMUTATIVE.named("arith.maxsi", "Gives the greater of two signed integers.").folding(integers::maxsi),
    INT_COMMUTATIVE.named("arith.maxui", "Gives the greater of two unsigned integers.").folding(integers::maxui),
    INT_COMMUTATIVE.named("arith.minsi", "Gives the lesser of two signed integers.").folding(integers::minsi),
    INT_COMMUTATIVE.named("arith.minui", "Gives the lesser of two unsigned integers.").folding(integers::minui),
];

pub const FLOAT_BINARY: OpDef = OpDef {
    operands: &[one("lhs", FLOAT_LIKE), one("rhs", FLOAT_LIKE)],
    results: &[one("result", FLOAT_LIKE)],
    attrs: &[FASTMATH_ATTR],
    format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    ..INT_BINARY
};
pub const FLOAT_UNARY: OpDef = OpDef {
    operands: &[one("operand", FLOAT_LIKE)],
    format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    ..FLOAT_BINARY
};
const FLOAT_COMMUTATIVE: OpDef = OpDef { traits: COMMUTATIVE, ..FLOAT_BINARY };

#[rustfmt::skip]
pub static FLOAT_OPS: &[OpDef] = &[
    FLOAT_UNARY.named("arith.negf", "Flips the sign of a float.").folding(floats::negf),
    FLOAT_COMMUTATIVE.named("arith.addf", "Adds floats.").folding(floats::addf),
    FLOAT_BINARY.named("arith.subf", "Subtracts floats.").folding(floats::subf),
    FLOAT_COMMUTATIVE.named("arith.mulf", "Multiplies floats.").folding(floats::mulf),
    FLOAT_BINARY.named("arith.divf", "Divides floats.").folding(floats::divf),
    FLOAT_BINARY.named("arith.remf", "Gives the remainder of a float division, with the dividend's sign.").folding(floats::remf),
    FLOAT_COMMUTATIVE.named("arith.maximumf", "Gives the greater float, or NaN if either is NaN.").folding(floats::maximumf),
    FLOAT_COMMUTATIVE.named("arith.minimumf", "Gives the lesser float, or NaN if either is NaN.").folding(floats::minimumf),
    FLOAT_COMMUTATIVE.named("arith.maxnumf", "Gives the greater float, ignoring a NaN.").folding(floats::maxnumf),
    FLOAT_COMMUTATIVE.named("arith.minnumf", "Gives the lesser float, ignoring a NaN.").folding(floats::minnumf),
];

const INT_OR_INDEX_CONTAINER: TypeRule = TypeRule::new("signless-integer-like or memref of signless-integer", |ty| {
    is_signless_or_index(ty.element_or_self())
});
const INT_OR_FLOAT_CONTAINER: TypeRule = TypeRule::new("signless-integer-or-float-like or memref of these", |ty| {
    ty.element_or_self().is_signless_int() || ty.element_or_self().is_float()
});

const ROUNDING_MODES: &[&str] = &["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"];
const ROUNDING_MODE: AttrDef = optional_attr(
    "roundingmode",
    AttrRule::new("floating point rounding mode", |attr| {
        attr.ty() == Some(Type::i32())
            && attr.as_i64().is_some_and(|mode| (0..ROUNDING_MODES.len() as i64).contains(&mode))
    })
    .spelled(AttrSpelling::Enum(&EnumDef::plain(32, &numbered::<{ ROUNDING_MODES.len() }>(ROUNDING_MODES)))),
);

const INT_EXTENSION: OpDef = OpDef {
    operands: &[one("in", FIXED_WIDTH_LIKE)],
    results: &[one("out", FIXED_WIDTH_LIKE)],
    traits: &[Pure],
    format: "$in attr-dict `:` type($in) `to` type($out)",
    verify: Some(verify::extension),
    ..OpDef::DEFAULT
};
const INT_TO_FLOAT: OpDef =
    OpDef { results: &[one("out", FLOAT_LIKE)], verify: Some(verify::conversion), ..INT_EXTENSION };
const FLOAT_TO_INT: OpDef =
    OpDef { operands: &[one("in", FLOAT_LIKE)], verify: Some(verify::conversion), ..INT_EXTENSION };
const INDEX_CAST: OpDef = OpDef {
    operands: &[one("in", INT_OR_INDEX_CONTAINER)],
    results: &[one("out", INT_OR_INDEX_CONTAINER)],
    verify: Some(verify::index_cast),
    ..INT_EXTENSION
};
const FLOAT_EXTENSION: OpDef = OpDef {
    operands: &[one("in", FLOAT_LIKE)],
    results: &[one("out", FLOAT_LIKE)],
    attrs: &[OPTIONAL_FASTMATH],
    format: "$in (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `to` type($out)",
    ..INT_EXTENSION
};
const FLOAT_TRUNCATION: OpDef = OpDef {
    attrs: &[ROUNDING_MODE, OPTIONAL_FASTMATH],
    format: "$in ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `to` type($out)",
    verify: Some(verify::truncation),
    ..FLOAT_EXTENSION
};
const SCALED: &[Port] = &[one("in", FLOAT_LIKE), one("scale", FLOAT_LIKE)];

#[rustfmt::skip]
pub static CASTS: &[OpDef] = &[
    INT_EXTENSION.named("arith.extui", "Widens an integer with zeros.").folding(casts::extui),
    INT_EXTENSION.named("arith.extsi", "Widens an integer with copies of its sign.").folding(casts::extsi),
    OpDef {
        attrs: &[OVERFLOW_ATTR],
        format: "$in (`overflow` `` $overflowFlags^)? attr-dict `:` type($in) `to` type($out)",
        verify: Some(verify::truncation),
        ..INT_EXTENSION
    }.named("arith.trunci", "Keeps the low bits of an integer.").folding(casts::trunci),
    FLOAT_EXTENSION.named("arith.extf", "Converts a float to a wider format.").folding(casts::extf),
    FLOAT_TRUNCATION.named("arith.truncf", "Rounds a float to a narrower format.").folding(casts::truncf),
    OpDef {
        operands: SCALED,
        format: "$in `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `,` type($scale) `to` type($out)",
        ..FLOAT_EXTENSION
    }.named("arith.scaling_extf", "Widens a float and multiplies it by a power of two."),
    OpDef {
        operands: SCALED,
        format: "$in `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `,` type($scale) `to` type($out)",
        ..FLOAT_TRUNCATION
    }.named("arith.scaling_truncf", "Divides a float by a power of two and narrows it."),
    INT_TO_FLOAT.named("arith.uitofp", "Converts an unsigned integer to the nearest float.").folding(casts::int_to_float),
    INT_TO_FLOAT.named("arith.sitofp", "Converts a signed integer to the nearest float.").folding(casts::int_to_float),
    FLOAT_TO_INT.named("arith.fptoui", "Rounds a float towards zero, to an unsigned integer.").folding(casts::float_to_int),
    FLOAT_TO_INT.named("arith.fptosi", "Rounds a float towards zero, to a signed integer.").folding(casts::float_to_int),
    INDEX_CAST.named("arith.index_cast", "Converts between an index and a signed integer.").folding(casts::index_cast),
    INDEX_CAST.named("arith.index_castui", "Converts between an index and an unsigned integer.").folding(casts::index_castui),
    OpDef {
        operands: &[one("in", INT_OR_FLOAT_CONTAINER)],
        results: &[one("out", INT_OR_FLOAT_CONTAINER)],
        verify: Some(verify::bitcast),
        ..INT_EXTENSION
    }.named("arith.bitcast", "Reads the same bits as another type.").folding(casts::bitcast),
];

const INT_PREDICATE: AttrRule =
    AttrRule::new("integer comparison predicate", |attr| is_keyword_number(attr, INT_PREDICATES))
        .spelled(AttrSpelling::Enum(&EnumDef::plain(64, &numbered::<{ INT_PREDICATES.len() }>(INT_PREDICATES))));
const FLOAT_PREDICATE: AttrRule =
    AttrRule::new("float comparison predicate", |attr| is_keyword_number(attr, FLOAT_PREDICATES))
        .spelled(AttrSpelling::Enum(&EnumDef::plain(64, &numbered::<{ FLOAT_PREDICATES.len() }>(FLOAT_PREDICATES))));
const TRUTH: &[Port] = &[one("result", BOOL_LIKE).derived_from("lhs", bools_of_same_shape)];

pub static OTHER_OPS: &[OpDef] = &[
    OpDef {
        name: "arith.constant",
        summary: "Gives a number, or a vector or tensor of numbers.",
        results: &[one("result", ANY).same_as("value")],
        attrs: &[required_attr("value", AttrRule::new("typed attribute", |attr| attr.ty().is_some()))],
        traits: &[Pure, Trait::ConstantLike],
        format: "attr-dict $value",
        verify: Some(verify::constant),
        name_hint: Some(syntax::constant_name),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "arith.cmpi",
        summary: "Compares integers; the predicate says whether as signed or unsigned.",
        results: TRUTH,
        attrs: &[required_attr(PREDICATE, INT_PREDICATE)],
        traits: &[Pure, Elementwise, SameTypeOperands],
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
        fold: Some(comparisons::cmpi),
        ..INT_BINARY
    },
    OpDef {
        name: "arith.cmpf",
        summary: "Compares floats; on a NaN, ordered predicates are false and unordered ones true.",
        results: TRUTH,
        attrs: &[required_attr(PREDICATE, FLOAT_PREDICATE), FASTMATH_ATTR],
        traits: &[Pure, Elementwise, SameTypeOperands],
        format: "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
        fold: Some(comparisons::cmpf),
        ..FLOAT_BINARY
    },
    OpDef {
        name: "arith.select",
        summary: "Gives its second operand where the first is true, and else its third.",
        operands: &[
            one("condition", BOOL_LIKE),
            one("true_value", ANY).same_as("result"),
            one("false_value", ANY).same_as("result"),
        ],
        results: &[one("result", ANY)],
        traits: &[Pure, Elementwise],
        verify: Some(verify::select),
        fold: Some(comparisons::select),
        ..OpDef::DEFAULT
    },
];
