//! A map from types and attributes that needs no hashing.
//!
//! It goes by their serial numbers. A module's parts are met in about the order in which they were made, so lookups stay
//! in the cache where a hash table's would miss. It is in pages, so that a few parts of a large context take little room.

use super::{Attr, Part};
use std::num::NonZeroUsize;

const PAGE: usize = 64;
pub const FETCHED_AT_ONCE: usize = 64;

/// Each value is beside its part's address, since a part of another context may have the same number.
type Page<V> = [Option<(NonZeroUsize, V)>; PAGE];

#[derive(Clone)]
pub struct PartMap<V>(Vec<Option<Box<Page<V>>>>);

impl<V> Default for PartMap<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Types and attributes are numbered apart, and take turns by the page.
#[inline]
fn page_and_index(part: Part) -> (usize, usize) {
    let (number, kind) = (part.serial() / 2, part.serial() % 2);
    (number / PAGE * 2 + kind, number % PAGE)
}

impl<V: Copy> PartMap<V> {
    #[inline]
    pub fn get(&self, part: Part) -> Option<V> {
        let (page, index) = page_and_index(part);
        let (address, value) = self.0.get(page)?.as_ref()?[index]?;
        (address == part.address()).then_some(value)
    }

    /// A call site's caller may lie anywhere in memory. Looked up in a tight loop, those of the next few locations are
    /// fetched all at once, and are in the cache when their turn comes.
    pub fn fetch_callers(&self, coming: impl Iterator<Item = Attr>) {
        for caller in coming.take(FETCHED_AT_ONCE).filter_map(Attr::caller) {
            std::hint::black_box(self.get(Part::Attr(caller)));
        }
    }

    #[inline]
    pub fn insert(&mut self, part: Part, value: V) {
        let (page, index) = page_and_index(part);
        if self.0.len() <= page {
            self.0.resize(page + 1, None);
        }
        self.0[page].get_or_insert_with(|| Box::new([None; PAGE]))[index] = Some((part.address(), value));
    }
}
