//! The functions of the ml_program dialect, which are spelled and checked as those of `func` are.

use super::func::{FUNCTION_DEF, RETURN_DEF, parse_function, print_function};
use crate::ir::OpDef;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "ml_program",
    refinements: &[&[
        OpDef { name: "ml_program.func", ..FUNCTION_DEF },
        OpDef { name: "ml_program.return", ..RETURN_DEF },
    ]],
    custom: &[CustomSyntax { op: "ml_program.func", parse: parse_function, print: print_function }],
    ..Dialect::DEFAULT
};
