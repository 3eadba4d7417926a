//! Interning, so that equal names, types and attributes of one context are one pointer.

use super::context::{locked, with_storage};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;

const CHUNK: usize = 256;

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    serial: u32,
}

impl Entry {
    /// The table takes its slot from a hash's low bits, and its tag from the high ones.
    fn widen(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }
}

fn short_hash(key: &impl Hash) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

/// Values by their serial numbers. The first are those that all contexts share.
struct Values<T: 'static> {
    shared: Vec<&'static T>,
    /// None grows past its capacity, so no value moves.
    chunks: Vec<Vec<T>>,
}

impl<T> Values<T> {
    #[inline]
    fn get(&self, serial: u32) -> &'static T {
        match (serial as usize).checked_sub(self.shared.len()) {
            None => self.shared[serial as usize],
            // SAFETY: a value lives as long as the context, which its handles do not outlive; see `Context::new`.
            Some(own) => unsafe { &*self.chunks[own / CHUNK].as_ptr().add(own % CHUNK) },
        }
    }

    fn push(&mut self, value: T) {
        match self.chunks.last_mut() {
            Some(chunk) if chunk.len() < CHUNK => chunk.push(value),
            _ => self.chunks.push_mut(Vec::with_capacity(CHUNK)).push(value),
        }
    }
}

pub struct Interner<T: 'static>(Mutex<(HashTable<Entry>, Values<T>)>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(Mutex::new((HashTable::new(), Values { shared: Vec::new(), chunks: Vec::new() })))
    }
}

impl<T> Interner<T> {
    /// The value that `matches` the key. On first sight `make` makes it, given its serial number, and must not intern.
    pub fn get<K: Hash>(&self, key: K, matches: impl Fn(&T, &K) -> bool, make: impl FnOnce(K, u32) -> T) -> &'static T {
        let hash = short_hash(&key);
        let (entries, values) = &mut *locked(&self.0);
        let is_wanted = |entry: &Entry| entry.hash == hash && matches(values.get(entry.serial), &key);
        if let Some(entry) = entries.find(Entry::widen(hash), is_wanted) {
            return values.get(entry.serial);
        }
        let serial = entries.len() as u32;
        values.push(make(key, serial));
        enter(entries, hash);
        values.get(serial)
    }

    /// Enters a value that all contexts share, before any other. It gets the next serial number.
    pub fn share(&mut self, key: impl Hash, value: &'static T) {
        let (entries, values) = &mut *locked(&self.0);
        assert!(values.chunks.is_empty());
        values.shared.push(value);
        enter(entries, short_hash(&key));
    }
}

fn enter(entries: &mut HashTable<Entry>, hash: u32) {
    let entry = Entry { hash, serial: entries.len() as u32 };
    entries.insert_unique(Entry::widen(hash), entry, |entry| Entry::widen(entry.hash));
}

/// Gives a handle around an interned reference equality and hashing by address.
macro_rules! compare_by_address {
    ($handle:ty) => {
        impl PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }
        impl Eq for $handle {}
        impl std::hash::Hash for $handle {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self.0, state);
            }
        }
    };
}
pub(crate) use compare_by_address;

/// An interned string.
#[derive(Clone, Copy, Debug)]
pub struct Ident(&'static String);
compare_by_address!(Ident);

impl Ident {
    pub fn new(text: &str) -> Self {
        Self(with_storage(|storage| storage.idents.get(text, |entry, text| entry == text, |text, _| text.to_owned())))
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl std::fmt::Display for Ident {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.0)
    }
}
