//! A small value for each op, block or value.

use rustc_hash::FxHashMap;
use slotmap::Key;
use std::marker::PhantomData;

const PAGE: usize = 32;

/// Indexed by number, in pages made on demand. A pass on one function does not pay for the whole
/// module, and unlike in a plain hash table, neighbours in the text are neighbours in memory.
pub struct IdTable<K, T>(FxHashMap<u32, [T; PAGE]>, PhantomData<K>);

impl<K, T> Default for IdTable<K, T> {
    fn default() -> Self {
        Self(FxHashMap::default(), PhantomData)
    }
}

#[inline]
fn page_and_index(id: impl Key) -> (u32, usize) {
    let number = id.data().as_ffi() as u32;
    (number / PAGE as u32, number as usize % PAGE)
}

impl<K: Key, T: Copy + Default> IdTable<K, T> {
    #[inline]
    pub fn get(&self, id: K) -> T {
        let (page, index) = page_and_index(id);
        self.0.get(&page).map_or_else(T::default, |page| page[index])
    }

    #[inline]
    pub fn entry(&mut self, id: K) -> &mut T {
        let (page, index) = page_and_index(id);
        &mut self.0.entry(page).or_insert_with(|| [T::default(); PAGE])[index]
    }
}

impl<K: Key> IdTable<K, bool> {
    /// Whether the id is new to the set.
    #[inline]
    pub fn insert(&mut self, id: K) -> bool {
        !std::mem::replace(self.entry(id), true)
    }
}
