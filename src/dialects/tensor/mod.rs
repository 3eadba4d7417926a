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
use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "tensor",
    ops: &[elements::OPS, parts::OPS],
    constant_op: Some(arith::constant_op),
    is_core: true,
    ..Dialect::DEFAULT
};

pub const CAST: &str = "tensor.cast";

const TENSOR: TypeRule = TypeRule::new("tensor of any type values", Type::is_tensor);
const RANKED: TypeRule = TypeRule::new("ranked tensor of any type values", |ty| ty.is_tensor() && ty.rank().is_some());
