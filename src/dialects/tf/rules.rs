//! What the operands and attributes of TensorFlow's ops must be.

use crate::ir::{ANY_ATTR, ARRAY_ATTR, Attr, AttrRule, STRING_ATTR, SYMBOL_ATTR, Type, TypeRule, UNIT_ATTR};

pub const TENSOR: TypeRule = TypeRule::new("a tensor of tf.dtype values", Type::is_tensor);

pub const BOOL: AttrRule = AttrRule::new("bool attribute", |attr| attr.as_bool().is_some());
pub const INT: AttrRule = AttrRule::new("integer attribute", is_int);
pub const TYPE: AttrRule = AttrRule::new("type attribute", |attr| attr.as_type().is_some());
pub const ELEMENTS: AttrRule =
    AttrRule::new("constant vector/tensor attribute", |attr| attr.ty().is_some_and(Type::is_shaped) || is_proto(attr));
pub const SYMBOLS: AttrRule =
    AttrRule::new("symbol ref array attribute", |attr| is_array_of(attr, |it| SYMBOL_ATTR.accepts(it)));

fn is_int(attr: Attr) -> bool {
    attr.as_i64().is_some() && attr.as_bool().is_none()
}

fn is_proto(attr: Attr) -> bool {
    attr.dialect_name().is_some_and(|name| name.starts_with("tf_type"))
}

fn is_array_of(attr: Attr, accepts: fn(Attr) -> bool) -> bool {
    attr.as_array().is_some_and(|items| items.iter().all(|&item| accepts(item)))
}

/// The rule that a word of `facts.txt` stands for.
pub fn attr_rule(kind: &str) -> AttrRule {
    match kind {
        "bool" => BOOL,
        "int" => INT,
        "float" => AttrRule::new("32-bit float attribute", |attr| attr.as_float().is_some()),
        "str" => STRING_ATTR,
        "layout" => {
            AttrRule::new("'NHWC' or 'NCHW' convnet data format", |attr| matches!(attr.as_str(), Some("NHWC" | "NCHW")))
        }
        "symbol" => SYMBOL_ATTR,
        "type" => TYPE,
        "unit" => UNIT_ATTR,
        "elements" => ELEMENTS,
        "shape" => AttrRule::new("TensorFlow shape attribute", |attr| attr.dialect_name() == Some("tf_type.shape")),
        "ints" => AttrRule::new("integer array attribute", |attr| is_array_of(attr, is_int)),
        "strs" => AttrRule::new("string array attribute", |attr| is_array_of(attr, |it| STRING_ATTR.accepts(it))),
        "symbols" => SYMBOLS,
        "array" => ARRAY_ATTR,
        _ => ANY_ATTR,
    }
}
