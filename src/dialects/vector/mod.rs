//! The vector dialect: operations on whole vectors, of any rank.

mod elements;
mod masks;
mod memory;
mod products;
mod shapes;
mod transfer;
mod views;

use crate::ir::{Ir, Op, OpDef, PassResult, Type, TypeKind};
use crate::syntax::{CustomSyntax, Dialect};
use smallvec::SmallVec;
use views::*;

pub static DIALECT: Dialect = Dialect {
    name: "vector",
    refinements: &[elements::OPS, masks::OPS, memory::OPS, products::OPS, shapes::OPS, transfer::OPS],
    custom: &[
        CustomSyntax { op: Contract::NAME, parse: products::parse_contract, print: products::print_contract },
        CustomSyntax { op: OuterProduct::NAME, parse: products::parse_outer, print: products::print_outer },
        CustomSyntax { op: Mask::NAME, parse: masks::parse, print: masks::print },
        CustomSyntax { op: TransferRead::NAME, parse: transfer::parse_read, print: transfer::print_read },
        CustomSyntax { op: TransferWrite::NAME, parse: transfer::parse_write, print: transfer::print_write },
    ],
    ..Dialect::DEFAULT
};

const fn checked(name: &'static str, verify: fn(&Ir, Op) -> PassResult, summary: &'static str) -> OpDef {
    OpDef { name, summary, verify: Some(verify), ..OpDef::DEFAULT }
}

#[derive(Clone, Copy, PartialEq)]
struct Dim {
    size: i64,
    is_scalable: bool,
}

const UNIT: Dim = Dim { size: 1, is_scalable: false };

type Dims = SmallVec<[Dim; 4]>;

/// None for a scalar.
fn dims(ty: Type) -> Dims {
    let TypeKind::Vector { shape, scalable, .. } = ty.kind() else { return Dims::new() };
    shape.iter().zip(scalable).map(|(&size, &is_scalable)| Dim { size, is_scalable }).collect()
}

fn sizes(ty: Type) -> &'static [i64] {
    if ty.is_vector() { ty.shape().unwrap_or_default() } else { &[] }
}

fn vector_of(dims: &[Dim], element: Type) -> Type {
    let (shape, scalable) =
        (dims.iter().map(|dim| dim.size).collect(), dims.iter().map(|dim| dim.is_scalable).collect());
    Type::new(TypeKind::Vector { shape, scalable, element })
}

fn vector_or_scalar(dims: &[Dim], element: Type) -> Type {
    if dims.is_empty() { element } else { vector_of(dims, element) }
}

/// The type of the op's first result.
fn result_type(ir: &Ir, op: Op) -> Type {
    ir.result_types(op).next().unwrap_or(Type::none())
}

fn require_result(ir: &Ir, op: Op, wanted: Type) -> PassResult {
    let found = result_type(ir, op);
    ir.require(op, found == wanted, format_args!("expected result type to be '{wanted}', but found '{found}'"))
}

fn require_same_elements(ir: &Ir, op: Op, first: Type, second: Type) -> PassResult {
    let message = format_args!("requires '{first}' and '{second}' to have the same element type");
    ir.require(op, first.element_or_self() == second.element_or_self(), message)
}
