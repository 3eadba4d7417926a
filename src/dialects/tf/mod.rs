//! The tf dialect, which has only the generic form, and tf_type.

mod arithmetic;
mod effects;
mod facts;
mod folds;
pub(super) mod rules;
mod summaries;
#[cfg(test)]
mod tests;
mod types;
mod verifiers;
mod views;

pub(super) use arithmetic::{Arithmetic, is_all};
pub use types::{broadcast_shapes, element_behind_ref, have_compatible_shapes};
pub use types::{func_attr, resource_type, shape_attr, shape_of_attr, string_type, subtypes};
pub(super) use verifiers::signature_named;
pub use views::*;

use crate::ir::{Attr, Ir, Value};
use crate::rewrite::NewOp;
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "tf",
    has_all_custom_forms: true,
    lookup: Some(facts::op_def),
    constant_op: Some(|value, _| value.is_elements().then_some(Const::NAME)),
    ..Dialect::DEFAULT
};

pub static TYPE_DIALECT: Dialect = Dialect {
    name: "tf_type",
    parse_type: Some(types::parse_type),
    parse_attr: Some(types::parse_attr),
    ..Dialect::DEFAULT
};

/// A `tf.Const` of this tensor.
pub fn constant(value: Attr) -> NewOp {
    NewOp::new(Const::NAME).attr(Const::ATTR.value, value).results(value.ty())
}

/// Whether the op of this name has one type, references aside, for all its operands and results.
pub fn has_same_type_throughout(op_name: &str) -> bool {
    facts::Facts::of(op_name).is_some_and(|facts| facts.has_flag("same-type"))
}

/// An op with several groups of results names each group as its table entry does.
pub(super) fn result_group_name(ir: &Ir, result: Value) -> Option<String> {
    let op = ir.defining_op(result)?;
    let mut groups = ir.def(op)?.results.iter().enumerate();
    let (_, declared) =
        groups.find(|&(group, _)| ir.result_range_at(op, group).next() == Some(ir.value_index(result)))?;
    Some(declared.name.to_owned())
}
