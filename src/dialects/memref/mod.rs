//! The memref dialect: buffers in memory.

mod access;
mod allocation;
mod folds;
mod global;
mod layout;
mod op_views;
mod patterns;
mod views;

pub use op_views::*;
pub use patterns::PATTERNS;

use super::arith;
use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "memref",
    ops: &[access::OPS, allocation::OPS, global::OPS, views::OPS],
    custom: &[
        CustomSyntax { op: "memref.load", parse: access::parse_access, print: access::print_access },
        CustomSyntax { op: "memref.store", parse: access::parse_access, print: access::print_access },
        CustomSyntax { op: "memref.alloca_scope", parse: allocation::parse_scope, print: allocation::print_scope },
        CustomSyntax { op: "memref.global", parse: global::parse, print: global::print },
    ],
    constant_op: Some(arith::constant_op),
    is_core: true,
    ..Dialect::DEFAULT
};

const MEMREF: TypeRule = TypeRule::new("ranked or unranked memref of any type values", Type::is_memref);
const RANKED: TypeRule = TypeRule::new("memref of any type values", |ty| ty.is_memref() && ty.rank().is_some());

const ALIGNMENT: AttrDef = optional_attr(
    "alignment",
    AttrRule::new("64-bit signless integer attribute whose value is a positive power of two", |attr| {
        attr.ty() == Some(Type::i64()) && is_alignment(attr)
    }),
);

fn is_alignment(attr: Attr) -> bool {
    attr.as_i64().is_some_and(|bytes| bytes > 0 && bytes.count_ones() == 1)
}

fn effect(kind: EffectKind, on: Value) -> Effect {
    Effect { kind, on: Some(on), resource: "" }
}
