//! Named attributes, interned as a whole: an op holds one pointer, and ops compare by it.

use super::context::with_storage;
use super::intern::compare_by_address;
use super::{Attr, Ident};
use smallvec::SmallVec;

type Entries = Vec<(Ident, Attr)>;

/// An interned dictionary, sorted by name.
#[derive(Clone, Copy, Debug)]
pub struct Dict(&'static Entries);
compare_by_address!(Dict);

impl Default for Dict {
    fn default() -> Self {
        Self::empty()
    }
}

impl Dict {
    #[inline]
    pub fn empty() -> Self {
        static EMPTY: Entries = Vec::new();
        Self(&EMPTY)
    }

    /// Of two entries with one name, the later wins.
    pub fn new(entries: impl IntoIterator<Item = (Ident, Attr)>) -> Self {
        Self::intern(entries.into_iter().collect())
    }

    fn intern(mut entries: SmallVec<[(Ident, Attr); 8]>) -> Self {
        if entries.is_empty() {
            return Self::empty();
        }
        if !entries.is_sorted_by(|a, b| a.0.as_str() < b.0.as_str()) {
            entries.reverse();
            entries.sort_by_key(|entry| entry.0.as_str());
            entries.dedup_by_key(|entry| entry.0);
        }
        let slot = entries.iter().map(|entry| entry.1.serial() as usize).max();
        Self(with_storage(|storage| {
            storage.dicts.get(&entries[..], slot, |entry, wanted| entry == wanted, |new, _| new.to_vec())
        }))
    }

    #[inline]
    pub fn entries(self) -> &'static [(Ident, Attr)] {
        self.0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(self, name: &str) -> Option<Attr> {
        // Comparing lengths first makes a scan faster than a search at the usual sizes.
        if self.0.len() <= 16 {
            return self.0.iter().find(|entry| entry.0.as_str() == name).map(|entry| entry.1);
        }
        self.0.binary_search_by_key(&name, |entry| entry.0.as_str()).ok().map(|index| self.0[index].1)
    }

    pub fn with(self, name: &str, value: Attr) -> Self {
        Self::new(self.0.iter().copied().chain([(Ident::new(name), value)]))
    }

    pub fn without(self, name: &str) -> Self {
        Self::new(self.0.iter().copied().filter(|entry| entry.0.as_str() != name))
    }
}
