//! The tensor dialect: building tensors, and taking them apart.

mod elements;

use super::arith;
use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect =
    Dialect { name: "tensor", ops: &[elements::OPS], constant_op: Some(arith::constant_op), ..Dialect::DEFAULT };

const TENSOR: TypeRule = TypeRule::new("tensor of any type values", Type::is_tensor);
const RANKED: TypeRule = TypeRule::new("ranked tensor of any type values", |ty| ty.is_tensor() && ty.rank().is_some());
