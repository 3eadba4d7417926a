//! Questions about shapes that the verifiers of several dialects ask.

use crate::ir::{Attr, DYNAMIC, Type, TypeKind};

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

/// Whether `order` has each of the first `rank` dimensions once.
pub fn is_permutation(order: &[i64], rank: usize) -> bool {
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(0..rank as i64)
}
