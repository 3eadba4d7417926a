//! The linalg dialect: loop nests over tensors and buffers, stated by their indexing maps and their bodies.

mod bodies;
mod dimensional;
mod extent;
mod generic;
mod indexing;
pub mod iterators;
mod maps;
mod named;
mod operands;
mod relayout;
mod structured;
mod summaries;
mod verify;
pub mod views;

use crate::syntax::{CustomSyntax, Dialect};
use views::*;

pub use extent::{accessed_types, iteration_count, points};
pub use maps::indexing_maps;
pub use structured::{ON_TENSORS_ONLY, verify_destinations};

pub static DIALECT: Dialect = Dialect {
    name: "linalg",
    refinements: &[generic::OPS, dimensional::OPS, relayout::OPS],
    refine: Some(structured::refine),
    custom: &[
        CustomSyntax { op: Generic::NAME, parse: generic::parse, print: generic::print },
        CustomSyntax { op: Yield::NAME, parse: generic::parse_yield, print: generic::print_yield },
        CustomSyntax { op: Map::NAME, ..dimensional::SYNTAX },
        CustomSyntax { op: Reduce::NAME, ..dimensional::SYNTAX },
        CustomSyntax { op: Transpose::NAME, ..dimensional::SYNTAX },
        CustomSyntax { op: Broadcast::NAME, ..dimensional::SYNTAX },
    ],
    family_syntax: Some(|def| def.declares(structured::INTERFACE).then_some(&named::SYNTAX)),
    ..Dialect::DEFAULT
};

/// The op's name without the dialect's.
fn mnemonic(name: &str) -> &str {
    name.strip_prefix("linalg.").unwrap_or(name)
}
