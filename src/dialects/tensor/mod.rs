//! The tensor dialect: building tensors, and taking them apart.

mod elements;
mod folds;
mod parts;
mod patterns;
mod views;

pub use folds::more_precise_source;
pub use patterns::PATTERNS;
pub use views::*;

use super::arith;
use crate::ir::{DestinationStyle, Interfaces};
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "tensor",
    refinements: &[elements::OPS, parts::OPS],
    constant_op: Some(arith::constant_op),
    is_core: true,
    ..Dialect::DEFAULT
};

pub const CAST: &str = "tensor.cast";

const UPDATES_DESTINATION: Interfaces =
    Interfaces { destination_style: Some(&DestinationStyle { inits: "dest" }), ..Interfaces::NONE };
