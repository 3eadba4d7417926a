//! How many elements and bytes a value has. `None` is unknown.

use crate::dialects::quant::Storage;
use crate::dialects::tf;
use crate::ir::{Type, TypeKind};

/// The types that only order ops.
const TOKENS: [&str; 6] =
    ["stablehlo.token", "mhlo.token", "tf_executor.control", "tf_executor.token", "tfl.control", "async.token"];

/// A scalar has one.
pub fn element_count(ty: Type) -> Option<u64> {
    match ty.kind() {
        TypeKind::Vector { scalable, .. } if scalable.contains(&true) => None,
        TypeKind::Unknown => None,
        _ if ty.is_shaped() => ty.element_count(),
        _ => Some(1),
    }
}

pub fn product(sizes: impl IntoIterator<Item = i64>) -> Option<u64> {
    sizes.into_iter().try_fold(1u64, |product, size| product.checked_mul(size.try_into().ok()?))
}

/// Elements of 2 or 4 bits are packed; any other takes whole bytes.
fn element_bits(element: Type) -> Option<u64> {
    let bits = match element.kind() {
        TypeKind::Complex(part) => return Some(2 * element_bits(*part)?),
        TypeKind::Vector { .. } => return stored_bytes(element)?.checked_mul(8),
        _ => element.bit_width().or_else(|| Some(Storage::of(element)?.width))?,
    };
    Some(if matches!(bits, 2 | 4) { bits } else { bits.next_multiple_of(8) }.into())
}

/// What it takes to store a value, a scalar too.
pub fn stored_bytes(ty: Type) -> Option<u64> {
    Some(element_count(ty)?.checked_mul(element_bits(ty.element_or_self())?)?.div_ceil(8))
}

/// The memory that a value takes or points to. Scalars and vectors live in registers.
pub fn memory_bytes(ty: Type) -> Option<u64> {
    match ty.kind() {
        TypeKind::Tensor { .. } | TypeKind::MemRef { .. } => match tf::subtypes(ty)[..] {
            [held] => memory_bytes(held),
            _ => stored_bytes(ty),
        },
        TypeKind::Tuple(parts) => parts.iter().try_fold(0u64, |sum, &part| sum.checked_add(memory_bytes(part)?)),
        TypeKind::Dialect { name, .. } => (TOKENS.contains(&name.as_str()) || Storage::of(ty).is_some()).then_some(0),
        TypeKind::Unknown => None,
        _ => Some(0),
    }
}
