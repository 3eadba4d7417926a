//! The func dialect: functions, calls and returns.

mod patterns;
mod signature;
mod syntax;
mod verify;
mod views;

pub use patterns::PATTERNS;
pub use signature::{ARGUMENT_ATTRS, RESULT_ATTRS, argument_attrs, attrs_array, result_attrs};
pub(super) use syntax::{parse_function, print_function};
pub use views::{Call, CallIndirect, Constant, Func, Return};

use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "func",
    ops: &[OPS],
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

const FUNCTION: TypeRule = TypeRule::new("function type", |ty| ty.as_function().is_some());
const FUNCTION_TYPE_ATTR: AttrRule =
    AttrRule::new("type attribute of function type", |attr| attr.as_type().is_some_and(|it| FUNCTION.accepts(it)));
const FLAT_SYMBOL_ATTR: AttrRule =
    AttrRule::new("flat symbol reference attribute", |attr| attr.as_symbol_path().is_some_and(|path| path.len() == 1));
const DICTS_ATTR: AttrRule = AttrRule::new("array of dictionary attributes", |attr| {
    attr.as_array().is_some_and(|items| items.iter().all(|item| item.as_dict().is_some()))
});

pub(super) const FUNCTION_DEF: OpDef = OpDef {
    name: "func.func",
    summary: "Defines a function, or with no body declares one.",
    attrs: &[
        required_attr(SYMBOL_NAME, STRING_ATTR),
        required_attr(FUNCTION_TYPE, FUNCTION_TYPE_ATTR),
        optional_attr(SYMBOL_VISIBILITY, STRING_ATTR),
        optional_attr(ARGUMENT_ATTRS, DICTS_ATTR),
        optional_attr(RESULT_ATTRS, DICTS_ATTR),
        optional_attr("no_inline", UNIT_ATTR),
    ],
    regions: &[named("body")],
    traits: &[Trait::IsolatedFromAbove, Trait::Symbol, Trait::FunctionLike],
    default_dialect: "func",
    verify: Some(verify::function),
    ..OpDef::DEFAULT
};

pub(super) const RETURN_DEF: OpDef = OpDef {
    name: "func.return",
    summary: "Leaves the function with these results.",
    operands: &[variadic("operands", ANY)],
    traits: &[Trait::Pure, Trait::ReturnLike],
    parents: &["func.func"],
    format: "attr-dict ($operands^ `:` type($operands))?",
    verify: Some(verify::function_return),
    ..OpDef::DEFAULT
};

static OPS: &[OpDef] = &[
    FUNCTION_DEF,
    RETURN_DEF,
    OpDef {
        name: "func.call",
        summary: "Calls a function by name.",
        operands: &[variadic("operands", ANY)],
        results: &[variadic("results", ANY)],
        attrs: &[
            required_attr("callee", FLAT_SYMBOL_ATTR),
            optional_attr(ARGUMENT_ATTRS, DICTS_ATTR),
            optional_attr(RESULT_ATTRS, DICTS_ATTR),
            optional_attr("no_inline", UNIT_ATTR),
        ],
        format: "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)",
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
        operands: &[one("callee", FUNCTION), variadic("operands", ANY)],
        results: &[variadic("results", ANY)],
        attrs: &[optional_attr(ARGUMENT_ATTRS, DICTS_ATTR), optional_attr(RESULT_ATTRS, DICTS_ATTR)],
        verify: Some(verify::indirect_call),
        interfaces: Interfaces {
            call: Some(&crate::ir::Call { callee: "", arguments: "operands" }),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "func.constant",
        summary: "Gives a function as a value.",
        results: &[one("result", ANY)],
        attrs: &[required_attr("value", FLAT_SYMBOL_ATTR)],
        traits: &[Trait::Pure, Trait::ConstantLike],
        format: "attr-dict $value `:` type($result)",
        verify_symbol_uses: Some(verify::constant),
        name_hint: Some(|_, _| Some("f".into())),
        ..OpDef::DEFAULT
    },
];
