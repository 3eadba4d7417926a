//! The index dialect: what its table leaves to C++.

use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "index",
    refinements: &[OPS],
    summaries: SUMMARIES,
    constant_op: Some(|value, ty| match value.as_int() {
        Some(_) if ty.is_index() => Some(Constant::NAME),
        Some(_) if ty.is_i1() => Some(BoolConstant::NAME),
        _ => None,
    }),
    ..Dialect::DEFAULT
};

views! {
    Constant = "index.constant" { attrs(value: int) }
    BoolConstant = "index.bool.constant" { attrs(value: bool) }
    SignedCast = "index.casts" {}
    UnsignedCast = "index.castu" {}
    Cast = SignedCast | UnsignedCast { operands(input) results(output) }
}

static OPS: &[OpDef] = &[
    OpDef {
        name: Constant::NAME,
        name_hint: Some(|ir, value| Some(format!("idx{}", Constant::defining(ir, value)?.value(ir)?))),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: BoolConstant::NAME,
        name_hint: Some(|ir, value| Some(BoolConstant::defining(ir, value)?.value(ir)?.to_string())),
        ..OpDef::DEFAULT
    },
    OpDef { name: SignedCast::NAME, verify: Some(verify_cast), ..OpDef::DEFAULT },
    OpDef { name: UnsignedCast::NAME, verify: Some(verify_cast), ..OpDef::DEFAULT },
];

static SUMMARIES: &[(&str, &str)] = &[
    ("add", "Adds indices."),
    ("casts", "Converts between an index and an integer, copying the sign bit."),
    ("castu", "Converts between an index and an integer, filling with zeros."),
    ("cmp", "Compares indices."),
    ("constant", "Gives a constant index."),
    ("divs", "Divides signed indices, toward zero."),
    ("divu", "Divides unsigned indices."),
    ("mul", "Multiplies indices."),
    ("sizeof", "The number of bits in an index on the target."),
    ("sub", "Subtracts indices."),
];

fn verify_cast(ir: &Ir, op: Op) -> PassResult {
    let (from, to) = (ir.ty(Cast::wrap(op).input(ir)), ir.ty(Cast::wrap(op).output(ir)));
    let message = format_args!("operand type '{from}' and result type '{to}' are cast incompatible");
    ir.require(op, from.is_index() != to.is_index(), message)
}
