//! The constraints on types and attributes that MLIR's core dialects share.

use crate::ir::{Attr, AttrRule, AttrSpelling, DYNAMIC, Func, Type, TypeKind, TypeRule};

/// The type itself, or its elements if it is a vector or a tensor.
#[inline]
fn scalar(ty: Type) -> Type {
    if ty.is_memref() { ty } else { ty.element_or_self() }
}

pub fn is_signless_or_index(ty: Type) -> bool {
    ty.is_signless_int() || ty.is_index()
}

pub const INT_LIKE: TypeRule = TypeRule::new("signless-integer-like", |ty| is_signless_or_index(scalar(ty)));
pub const FIXED_WIDTH_LIKE: TypeRule =
    TypeRule::new("signless-fixed-width-integer-like", |ty| scalar(ty).is_signless_int());
pub const FLOAT_LIKE: TypeRule = TypeRule::new("floating-point-like", |ty| scalar(ty).is_float());
pub const BOOL_LIKE: TypeRule = TypeRule::new("bool-like", |ty| scalar(ty).is_i1());

pub const UNTYPED_I64_ATTR: AttrRule = AttrRule::new("64-bit signless integer attribute", |attr| {
    attr.as_int().is_some() && attr.ty() == Some(Type::i64())
})
.spelled(AttrSpelling::Untyped(Func::Plain(|()| Type::i64())));
pub const I64_LIST_ATTR: AttrRule = AttrRule::new("i64 dense array attribute", |attr| attr.as_i64_array().is_some())
    .spelled(AttrSpelling::List(Func::Plain(|()| Type::i64())));
pub const I32_LIST_ATTR: AttrRule = AttrRule::new("i32 dense array attribute", |attr| attr.as_i32_array().is_some())
    .spelled(AttrSpelling::List(Func::Plain(|()| Type::i32())));

/// Whether the attribute is an `i64` that numbers one of these keywords.
pub fn is_keyword_number(attr: Attr, keywords: &[&str]) -> bool {
    attr.ty() == Some(Type::i64()) && attr.as_i64().is_some_and(|number| (0..keywords.len() as i64).contains(&number))
}

pub fn bools_of_same_shape(ty: Type) -> Option<Type> {
    Some(ty.with_element(Type::i1()))
}

pub fn sizes_agree(first: i64, second: i64) -> bool {
    first == second || first == DYNAMIC || second == DYNAMIC
}

/// Whether two shaped types could have one shape at run time.
pub fn shapes_agree(first: Type, second: Type) -> bool {
    let agree = |(a, b): (&[i64], &[i64])| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| sizes_agree(a, b));
    first.shape().zip(second.shape()).is_none_or(agree)
}

pub fn dynamic_count(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size == DYNAMIC).count()
}

pub fn encoding(ty: Type) -> Option<Attr> {
    if let TypeKind::Tensor { encoding, .. } = ty.kind() { *encoding } else { None }
}
