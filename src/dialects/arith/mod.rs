//! The arith dialect: integer and floating-point arithmetic on scalars, vectors and tensors.

mod build;
pub mod elements;
pub mod flags;
mod folds;
mod ops;
mod patterns;
mod predicates;
pub(super) mod speculation;
mod syntax;
mod verify;
mod views;

pub use build::{assume, binary, compare, constant, convert, negate, negated_condition, select};
pub use folds::casts::trivial_cast;
pub use patterns::PATTERNS;
pub use predicates::IntPredicate;
pub use views::*;

use super::ub;
use crate::ir::{Attr, Type};
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "arith",
    refinements: &[ops::INTEGER_OPS, ops::FLOAT_OPS, ops::CASTS, ops::OTHER_OPS],
    custom: &[CustomSyntax { op: "arith.select", parse: syntax::parse_select, print: syntax::print_select }],
    constant_op: Some(constant_op),
    is_core: true,
    ..Dialect::DEFAULT
};

pub fn constant_op(value: Attr, ty: Type) -> Option<&'static str> {
    if ub::is_poison(value) {
        return Some(ub::POISON);
    }
    let is_allowed = verify::is_number_or_elements(value) && (ty.is_signless_int() || !ty.is_int());
    (is_allowed && value.ty() == Some(ty)).then_some("arith.constant")
}
