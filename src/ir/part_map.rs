//! A map from types and attributes that needs no hashing.
//!
//! It goes by their serial numbers. A module's parts are met in about the order in which they were made, so lookups stay
//! in the cache where a hash table's would miss. The index is in pages, so that a few parts of a large context take little room.

use super::Part;

const PAGE: usize = 256;
const ABSENT: u32 = u32::MAX;

#[derive(Clone)]
pub struct PartMap<V> {
    entries: Vec<(Part, V)>,
    pages: Vec<Option<Box<[u32; PAGE]>>>,
}

impl<V> Default for PartMap<V> {
    fn default() -> Self {
        Self { entries: Vec::new(), pages: Vec::new() }
    }
}

impl<V> PartMap<V> {
    #[inline]
    pub fn get(&self, part: Part) -> Option<&V> {
        self.position(part).map(|position| &self.entries[position].1)
    }

    #[inline]
    fn position(&self, part: Part) -> Option<usize> {
        let serial = part.serial();
        let position = self.pages.get(serial / PAGE)?.as_ref()?[serial % PAGE] as usize;
        // A part of another context may have the same number.
        (self.entries.get(position)?.0 == part).then_some(position)
    }

    pub fn insert(&mut self, part: Part, value: V) {
        if let Some(position) = self.position(part) {
            self.entries[position].1 = value;
            return;
        }
        let serial = part.serial();
        if self.pages.len() <= serial / PAGE {
            self.pages.resize(serial / PAGE + 1, None);
        }
        let page = self.pages[serial / PAGE].get_or_insert_with(|| Box::new([ABSENT; PAGE]));
        page[serial % PAGE] = self.entries.len() as u32;
        self.entries.push((part, value));
    }

    /// In the order of their first insertion.
    pub fn entries(&self) -> &[(Part, V)] {
        &self.entries
    }
}
