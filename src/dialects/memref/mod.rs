//! The memref dialect: buffers in memory.

mod access;
mod allocation;
mod folds;
mod global;
mod layout;
mod op_views;
mod patterns;
mod transfers;
mod views;

pub use op_views::*;
pub use patterns::PATTERNS;

use super::arith;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "memref",
    refinements: &[access::OPS, allocation::OPS, global::OPS, transfers::OPS, views::OPS],
    custom: &[
        CustomSyntax { op: "memref.dma_start", parse: transfers::parse_dma, print: transfers::print_dma },
        CustomSyntax { op: "memref.prefetch", parse: transfers::parse_prefetch, print: transfers::print_prefetch },
        CustomSyntax { op: "memref.transpose", parse: views::parse_transpose, print: views::print_transpose },
        CustomSyntax { op: "memref.alloca_scope", parse: allocation::parse_scope, print: allocation::print_scope },
    ],
    directives: &[global::TYPE_AND_VALUE],
    constant_op: Some(arith::constant_op),
    is_core: true,
    ..Dialect::DEFAULT
};
