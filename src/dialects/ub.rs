//! The ub dialect: undefined behaviour, stated outright.

use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "ub",
    refinements: &[OPS],
    parse_attr: Some(|name, _| (name == POISON).then(|| Ok(Attr::dialect(POISON, &[], "")))),
    constant_op: Some(|value, _| is_poison(value).then_some(POISON)),
    is_core: true,
    ..Dialect::DEFAULT
};

/// Names both the op and its attribute.
pub const POISON: &str = "ub.poison";
pub const UNREACHABLE: &str = "ub.unreachable";

/// Other dialects may have their own kinds of poison.
const POISON_ATTR: AttrRule = AttrRule::new("poison attribute", |attr| attr.dialect_name().is_some());

static OPS: &[OpDef] = &[
    OpDef {
        name: POISON,
        summary: "Gives a value that must not affect what the program does.",
        attrs: &[default_attr("value", POISON_ATTR, "#ub.poison")],
        ..OpDef::DEFAULT
    },
    OpDef { name: UNREACHABLE, summary: "Promises that control never gets here.", ..OpDef::DEFAULT },
];

pub fn is_poison(constant: Attr) -> bool {
    constant.as_dialect(POISON).is_some()
}
