//! The func dialect: functions, calls and returns.

mod patterns;
mod signature;
pub(super) mod signature_syntax;
mod syntax;
pub(super) mod verify;
mod views;

pub use patterns::PATTERNS;
pub use signature::{ARGUMENT_ATTRS, RESULT_ATTRS, argument_attrs, attrs_array, result_attrs};
pub(super) use syntax::{parse_function, print_function};
pub use views::{Call, CallIndirect, Constant, Func, Return};

use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "func",
    refinements: &[OPS],
    custom: &[
        CustomSyntax { op: "func.func", parse: parse_function, print: print_function },
        CustomSyntax {
            op: "func.call_indirect",
            parse: syntax::parse_indirect_call,
            print: syntax::print_indirect_call,
        },
    ],
    constant_op: Some(|value, ty| value.as_symbol().and(ty.as_function()).map(|_| "func.constant")),
    is_core: true,
    ..Dialect::DEFAULT
};

pub(super) const FUNCTION_DEF: OpDef = OpDef {
    name: "func.func",
    summary: "Defines a function, or with no body declares one.",
    verify: Some(verify::function),
    ..OpDef::DEFAULT
};

pub(super) const RETURN_DEF: OpDef = OpDef {
    name: "func.return",
    summary: "Leaves the function with these results.",
    verify: Some(verify::function_return),
    ..OpDef::DEFAULT
};

static OPS: &[OpDef] = &[
    FUNCTION_DEF,
    RETURN_DEF,
    OpDef {
        name: "func.call",
        summary: "Calls a function by name.",
        verify_symbol_uses: Some(verify::call),
        interfaces: Interfaces {
            call: Some(&crate::ir::Call { callee: "callee", arguments: "operands" }),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "func.call_indirect",
        summary: "Calls a function that is given as a value.",
        verify: Some(verify::indirect_call),
        interfaces: Interfaces {
            call: Some(&crate::ir::Call { callee: "", arguments: "callee_operands" }),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "func.constant",
        summary: "Gives a function as a value.",
        verify_symbol_uses: Some(verify::constant),
        name_hint: Some(|_, _| Some("f".into())),
        ..OpDef::DEFAULT
    },
];
