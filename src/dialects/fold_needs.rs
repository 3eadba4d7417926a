//! What each fold looks for, in words that follow "needs". "Why not?" shows them for an op that did not fold.

use crate::ir::{Ir, Op};

#[rustfmt::skip]
const NEEDS: &[(&str, &str, &str)] = &[
    ("arith", "addi", "two constants, an operand of 0, or the form (a - b) + b"),
    ("arith", "subi", "two constants, a right operand of 0, equal operands, or the form (a + b) - b"),
    ("arith", "muli mului_extended", "two constants, or a factor of 0 or 1"),
    ("arith", "addui_extended mulsi_extended", "two constants, or an operand of 0"),
    ("arith", "divui divsi", "two constants, a divisor of 1, or the form (a * b) / b with a product that cannot wrap"),
    ("arith", "ceildivui ceildivsi floordivsi remui remsi divf", "two constants, or a divisor of 1"),
    ("arith", "andi", "two constants, a mask of no or all bits, equal or complementary operands, or a repeated mask"),
    ("arith", "ori", "two constants, a mask of no or all bits, or equal or complementary operands"),
    ("arith", "xori", "two constants, a mask of 0, equal operands, or the form (a ^ b) ^ b"),
    ("arith", "shli shrui shrsi", "two constants that are not poison, or a shift by 0"),
    ("arith", "maxsi maxui minsi minui", "two constants, equal operands, or the least or greatest integer as one"),
    ("arith", "negf", "a constant, or another negation"),
    ("arith", "addf", "two constants, or an operand of -0.0"),
    ("arith", "subf", "two constants, or a right operand of +0.0"),
    ("arith", "mulf", "two constants, a factor of 1, or a factor of 0 with the flags nnan and nsz"),
    ("arith", "maximumf minimumf", "two constants, equal operands, or the infinity that never wins"),
    ("arith", "maxnumf minnumf", "two constants, equal operands, or a NaN as one"),
    ("arith", "extui extsi", "a constant, or another extension of the same kind"),
    ("arith", "trunci", "a constant, another truncation, or an extension from a type at least as wide as the result"),
    ("arith", "extf", "a constant, or a truncation from the result's type where both allow contraction"),
    ("arith", "truncf", "a constant, or a lossless extension from the result's type or a wider one"),
    ("arith", "bitcast", "a constant, or an operand that has the result's type"),
    ("arith", "cmpi", "two constants, equal operands, or a test of whether an i1 is set"),
    ("arith", "cmpf", "two scalar constants, or a scalar NaN as one operand"),
    ("arith", "select", "a constant condition, equal choices, a poison choice, true and false as the choices, or a test of the choices for equality"),
    ("arith", "remf uitofp sitofp fptoui fptosi index_cast index_castui", ALL_CONSTANT),
    ("math", "isfinite isinf isnan isnormal", "a constant whose elements are all equal"),
    ("builtin", "unrealized_conversion_cast", "operands that have the results' types, or come from the opposite cast"),
    ("memref", "load store atomic_rmw dealloc", "a buffer that is a cast of a ranked one"),
    ("memref", "copy", "a buffer that is a cast of one with a more precise type"),
    ("memref", "cast memory_space_cast", "an operand that has the result's type, or is a cast that can be skipped"),
    ("memref", "dim", "a constant index of a dimension that is static, given to the op that made the buffer, or behind a cast"),
    ("memref", "subview", "a slice that covers the whole buffer and keeps its type"),
    ("memref", "reinterpret_cast", "a source that is a view from the same base, or has the same static type at offset 0"),
    ("memref", "assume_alignment", "a source that already promises the same alignment"),
    ("memref", "rank", "a ranked operand"),
    ("memref", "collapse_shape expand_shape", REGROUPED),
    ("tensor", "collapse_shape expand_shape", REGROUPED),
    ("tensor", "rank", "a ranked operand"),
    ("tensor", "cast bitcast", "an operand that has the result's type"),
    ("tensor", "dim", "a constant index of a dimension that is static, or given to the op that made the tensor"),
    ("tensor", "extract", "a splat, or constant indices into a constant, a tensor.from_elements or a tensor.insert at the same place"),
    ("tensor", "insert", "a constant that goes into a splat of itself"),
    ("tensor", "from_elements splat", "constant numbers and a static shape"),
    ("tensor", "extract_slice", "a splat, a slice of the whole tensor, or the slice that was just inserted"),
    ("tensor", "insert_slice", "a slice that is whole or empty, was just inserted into, or was just taken from there"),
    ("tensor", "reshape", "a splat, another reshape, or a shape that is known not to change"),
    ("tensor", "concat", "a single operand of the result's type"),
    ("tensor", "pad", "padding that is known to add nothing, and no nofold attribute"),
    ("tf", "Add", "two constants"),
    ("tf", "AddV2", "two constants, or an operand of 0 beside one of the result's type"),
    ("tf", "Sub", "two constants, or a right operand of 0 beside one of the result's type"),
    ("tf", "Mul", "two constants, or a factor of 1 beside one of the result's type"),
    ("tf", "Div RealDiv", "two constants, or a divisor of 1 under an operand of the result's type"),
    ("tf", "Cast", "an operand that has the result's type, or a constant and no Truncate"),
    ("tf", "Reshape", "an operand that has the result's static type, or two constants"),
    ("tf", "Transpose", "a constant permutation that moves nothing, undoes the transpose before it, or applies to a constant"),
    ("tf", "Shape Size", "an operand of static shape"),
    ("tf", "Rank", "a ranked operand and a scalar result"),
    ("tf", "Fill", "a constant value and a static shape"),
    ("tf", "BroadcastTo", "a static shape, and a splat or an operand that has the result's type"),
    ("tfl", "add mul", "no fused activation, and two float constants or one that changes nothing"),
    ("tfl", "sub div", "no fused activation, and two float constants"),
    ("tfl", "reshape squeeze", "a static shape, and a constant or an operand that has the result's type"),
    ("tfl", "slice", "an operand that has the result's static type"),
    ("tfl", "shape", "an operand and a result of static shape"),
    ("tfl", "rank", "a ranked operand and a result of one element"),
    ("mhlo", "add", "two constants of the result's type, or an operand of 0"),
    ("mhlo", "multiply", "two constants of the result's type, or a factor of 1"),
    ("mhlo", "broadcast_in_dim", "a splat and a static shape, or an operand of the result's type with its dimensions in order"),
    ("quant", "qcast dcast scast", "an operand that comes from the opposite cast"),
];

const ALL_CONSTANT: &str = "constant operands whose values are written out";
const REGROUPED: &str = "a constant, an operand that has the result's type, or the opposite reshape before it";

pub fn fold_needs(ir: &Ir, op: Op) -> Option<&'static str> {
    let (dialect, mnemonic) = ir.name(op).split_once('.')?;
    let row = NEEDS.iter().find(|(prefix, names, _)| *prefix == dialect && names.split(' ').any(|it| it == mnemonic));
    row.map(|&(_, _, needs)| needs).or((dialect == "math").then_some(ALL_CONSTANT))
}

#[cfg(test)]
mod tests {
    use crate::dialects::read_tolerantly;

    #[test]
    fn each_row_names_ops_that_have_a_fold() {
        let (ir, _) = read_tolerantly(String::new());
        for (dialect, names, _) in super::NEEDS {
            for name in names.split(' ').map(|mnemonic| format!("{dialect}.{mnemonic}")) {
                assert!(ir.registry().resolve(&name).def().is_some_and(|def| def.fold.is_some()), "{name}");
            }
        }
    }
}
