//! The attributes of a function's arguments and results.

use crate::ir::{Attr, Dict, Ir, Op};

pub const ARGUMENT_ATTRS: &str = "arg_attrs";
pub const RESULT_ATTRS: &str = "res_attrs";

pub fn argument_attrs(ir: &Ir, function: Op, index: usize) -> Dict {
    dict_at(ir.attr(function, ARGUMENT_ATTRS), index).unwrap_or_default()
}

pub fn result_attrs(ir: &Ir, function: Op, index: usize) -> Dict {
    dict_at(ir.attr(function, RESULT_ATTRS), index).unwrap_or_default()
}

fn dict_at(array: Option<Attr>, index: usize) -> Option<Dict> {
    array?.as_array()?.get(index)?.as_dict()
}

/// The value for `arg_attrs` or `res_attrs`. MLIR leaves it out when all are empty.
pub fn attrs_array(dicts: &[Dict]) -> Option<Attr> {
    let array = || Attr::array(&dicts.iter().copied().map(Attr::dict).collect::<Vec<_>>());
    dicts.iter().any(|dict| !dict.is_empty()).then(array)
}
