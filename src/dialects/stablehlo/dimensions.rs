//! Lists of axes and sizes, in any of the ways in which StableHLO, MHLO and TensorFlow store them.

use super::numbers::{DOT, Structure};
use crate::ir::{Attr, AttrKind};

/// Of `array<…>`, `dense<…>` or `[…]`.
pub fn integers(list: Attr) -> Option<Vec<i64>> {
    match list.kind() {
        AttrKind::I64Array(values) => Some(values.to_vec()),
        AttrKind::I32Array(values) => Some(values.iter().map(|&value| value.into()).collect()),
        AttrKind::Array(values) | AttrKind::DenseArray { values, .. } => values.iter().map(|it| it.as_i64()).collect(),
        AttrKind::Dense(values) => values.to_i64s(),
        _ => None,
    }
}

/// The structure's fields in their order. MHLO's copy of it is kept as text, and is read from that.
pub fn fields<const N: usize>(structure: &Structure, numbers: Attr) -> Option<[Vec<i64>; N]> {
    if let Some(lists) = structure.lists::<N>(numbers) {
        return Some(lists.map(<[i64]>::to_vec));
    }
    let (_, text) = numbers.dialect_text().filter(|(name, _)| name.starts_with("mhlo."))?;
    let mut lists = std::array::from_fn(|_| Vec::new());
    let mut field = None;
    for word in text.split(|it: char| it.is_whitespace() || "<>[],=".contains(it)).filter(|word| !word.is_empty()) {
        match word.parse() {
            Ok(number) => <[Vec<i64>]>::get_mut(&mut lists, field?).map(|list: &mut Vec<i64>| list.push(number))?,
            Err(_) => field = Some(structure.fields.iter().position(|&name| name == word)?),
        }
    }
    Some(lists)
}

/// The batching axes of both operands, and then their contracting axes.
pub fn of_dot(numbers: Attr) -> Option<[Vec<i64>; 4]> {
    fields(&DOT, numbers)
}

/// The `LT` of `#stablehlo<comparison_direction LT>`, or of MHLO's or CHLO's like.
pub fn case_of(attr: Attr) -> String {
    attr.to_string().trim_end_matches('>').rsplit([' ', '<']).next().unwrap_or_default().into()
}
