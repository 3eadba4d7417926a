//! The few words that fit on a node or beside an edge.

use crate::input::shortened;
use crate::ir::{Attr, DYNAMIC, Location, Type, Value};
use crate::workspace::protocol::Family;
use crate::workspace::scene::Lens;

const MAX_TYPE_BYTES: usize = 22;
const MAX_LITERAL_BYTES: usize = 24;

/// An op is of the first family that has a part of its name, in lower case and without underscores.
const FAMILIES: [(Option<Family>, &str); 6] = [
    (None, "convert conversion precision"),
    (Some(Family::Contraction), "conv matmul dot einsum fullyconnected gemm linear contract matvec"),
    (Some(Family::Input), "placeholder pseudoinput infeed"),
    (Some(Family::Activation), "relu gelu selu silu swish sigmoid logistic tanh softmax softplus"),
    (Some(Family::Reduction), "reduce pool mean norm argmax argmin"),
    (Some(Family::Reshaping), "shape broadcast transpose slice concat pad squeeze expanddims split identity"),
];

/// Dialects name the same layers in their own ways, and no trait tells a convolution from a sort.
pub fn family(op_name: &str) -> Option<Family> {
    let name = op_name.split_once('.').map_or(op_name, |(_, name)| name).to_lowercase().replace('_', "");
    FAMILIES.iter().find(|(_, words)| words.split(' ').any(|word| name.contains(word)))?.0
}

/// Such as "1×224×224×3 f32". Empty if the type is not known.
pub fn shape_text(ty: Type) -> String {
    let short = |ty: Type| match ty.dialect_name() {
        Some(name) => shortened(name.split_once('.').map_or(name, |(_, name)| name), MAX_TYPE_BYTES),
        None if Attr::of_type(ty).extent().bytes > 200 => "…".to_owned(),
        None => shortened(&ty.to_string(), MAX_TYPE_BYTES),
    };
    let element = match ty.element() {
        _ if ty.is_unknown() => return String::new(),
        Some(element) if ty.is_shaped() => short(element),
        _ => return short(ty),
    };
    let extent = |&extent: &i64| if extent == DYNAMIC { "?".to_owned() } else { extent.to_string() };
    let extents = match ty.shape() {
        None => "*".to_owned(),
        Some([]) => "scalar".to_owned(),
        Some(shape) => shape.iter().map(extent).collect::<Vec<_>>().join("×"),
    };
    if ty.is_memref() { format!("memref<{extents} {element}>") } else { format!("{extents} {element}") }
}

/// A short constant without its type, such as "64.0" for `dense<6.400000e+01> : tensor<f32>`.
pub fn literal(constant: Attr) -> Option<String> {
    let text = (constant.extent().bytes < 200).then(|| constant.to_string())?;
    let text = constant.ty().and_then(|ty| text.strip_suffix(&format!(" : {ty}"))).unwrap_or(&text);
    let text = text.strip_prefix("dense<").and_then(|text| text.strip_suffix('>')).unwrap_or(text);
    let element = constant.as_dense().and_then(|dense| dense.splat_value()).unwrap_or(constant);
    let text = match element.as_f64() {
        Some(number) if f64::from(number as f32) == number => format!("{:?}", number as f32),
        Some(number) => format!("{number:?}"),
        None => text.replace(", ", ","),
    };
    (text.len() <= MAX_LITERAL_BYTES).then_some(text)
}

/// The name that the model's source gave an argument, if its location has one.
pub fn source_name(lens: Lens, argument: Value) -> Option<&'static str> {
    match lens.argument_location(argument)?.as_location()? {
        Location::Name { name, .. } => name.as_str(),
        _ => None,
    }
}
