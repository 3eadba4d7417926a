//! The affine dialect: loops, conditions and memory accesses whose indices are affine expressions.

mod access;
mod applied;
mod dma;
mod loops;
mod parallel;
mod subscripts;
mod validity;
mod views;

use crate::syntax::{CustomSyntax, Dialect};
use views::*;

pub static DIALECT: Dialect = Dialect {
    name: "affine",
    ops: &[dma::OPS],
    refinements: &[access::OPS, applied::OPS, loops::OPS, parallel::OPS],
    custom: &[
        CustomSyntax { op: Apply::NAME, ..applied::SYNTAX },
        CustomSyntax { op: "affine.max", ..applied::SYNTAX },
        CustomSyntax { op: "affine.min", ..applied::SYNTAX },
        CustomSyntax { op: For::NAME, parse: loops::parse_for, print: loops::print_for },
        CustomSyntax { op: If::NAME, parse: loops::parse_if, print: loops::print_if },
        CustomSyntax { op: Parallel::NAME, parse: parallel::parse, print: parallel::print },
        CustomSyntax { op: Load::NAME, ..access::LOAD },
        CustomSyntax { op: VectorLoad::NAME, ..access::LOAD },
        CustomSyntax { op: Store::NAME, ..access::STORE },
        CustomSyntax { op: VectorStore::NAME, ..access::STORE },
        CustomSyntax { op: Prefetch::NAME, parse: access::parse_prefetch, print: access::print_prefetch },
        CustomSyntax { op: dma::START, parse: dma::parse, print: dma::print },
        CustomSyntax { op: dma::WAIT, parse: dma::parse, print: dma::print },
    ],
    ..Dialect::DEFAULT
};
