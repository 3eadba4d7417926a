//! Lines up two lists, such as the passes of two logs.

use super::longest_increasing;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// With how many equal items of the other list an item is tried.
const MAX_CANDIDATES: usize = 64;

/// The indices of both lists in order, with as many equal items as possible side by side.
///
/// This is Hunt and Szymanski's method: a longest increasing run among the pairs of equal items. An item that repeats
/// very often is tried only against the repeats at about the same share of the other list, to keep it near-linear.
pub fn align<T: Eq + Hash>(first: &[T], second: &[T]) -> Vec<[Option<usize>; 2]> {
    let same_start = first.iter().zip(second).take_while(|(ours, theirs)| ours == theirs).count();
    let mut places = FxHashMap::<&T, [Vec<usize>; 2]>::default();
    for (side, list) in [first, second].into_iter().enumerate() {
        (same_start..list.len()).for_each(|index| places.entry(&list[index]).or_default()[side].push(index));
    }
    let mut pairs: Vec<_> = (0..same_start).map(|index| (index, index)).collect();
    for (index, item) in first.iter().enumerate().skip(same_start) {
        let [ours, theirs] = &places[item];
        let middle = (ours.partition_point(|&at| at < index) as u64 * theirs.len() as u64 / ours.len() as u64) as usize;
        let start = middle.saturating_sub(MAX_CANDIDATES / 2).min(theirs.len().saturating_sub(MAX_CANDIDATES));
        pairs.extend(theirs[start..].iter().take(MAX_CANDIDATES).rev().map(|&other| (index, other)));
    }
    let (mut columns, mut next) = (Vec::new(), (0, 0));
    for (ours, theirs) in longest_increasing(&pairs).into_iter().chain([(first.len(), second.len())]) {
        columns.extend((next.0..ours).map(|index| [Some(index), None]));
        columns.extend((next.1..theirs).map(|index| [None, Some(index)]));
        columns.push([Some(ours), Some(theirs)]);
        next = (ours + 1, theirs + 1);
    }
    columns.pop();
    columns
}

#[test]
fn equal_items_stand_side_by_side() {
    let (first, second) = (b"abcbd", b"xcabd");
    let letter = |list: &[u8], index: Option<usize>| index.map_or('-', |index| list[index] as char);
    let columns = align(first, second).into_iter().flat_map(|[a, b]| [letter(first, a), letter(second, b), ' ']);
    assert_eq!(columns.collect::<String>(), "a- b- -x cc -a bb dd ");
}
