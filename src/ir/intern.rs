//! Interning, so that equal names, types and attributes of one context are one pointer.

use super::context::{locked, with_storage};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::ptr::NonNull;
use std::sync::Mutex;

struct Entry<T> {
    hash: u64,
    value: NonNull<T>,
}

// SAFETY: an entry stands for a `Box<T>` or a `&'static T`, and is only ever read through.
unsafe impl<T: Send + Sync> Send for Entry<T> {}

/// Owns its entries, but for those that are `static`.
pub struct Interner<T: 'static> {
    entries: Mutex<HashTable<Entry<T>>>,
    shared: Vec<&'static T>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { entries: Mutex::default(), shared: Vec::new() }
    }
}

impl<T> Interner<T> {
    /// The entry that `matches` the key, made on first sight. `make` must not intern.
    pub fn get<K: Hash>(&self, key: K, matches: impl Fn(&T, &K) -> bool, make: impl FnOnce(K) -> T) -> &'static T {
        // SAFETY: an entry lives as long as the context, which its handles do not outlive; see `Context::new`.
        let read = |entry: &Entry<T>| -> &'static T { unsafe { entry.value.as_ref() } };
        let hash = FxBuildHasher.hash_one(&key);
        let mut entries = locked(&self.entries);
        if let Some(entry) = entries.find(hash, |entry| matches(read(entry), &key)) {
            return read(entry);
        }
        let value = NonNull::from(Box::leak(Box::new(make(key))));
        read(entries.insert_unique(hash, Entry { hash, value }, |entry| entry.hash).get())
    }

    /// Enters a value that all contexts share.
    pub fn share(&mut self, key: impl Hash, value: &'static T) {
        let hash = FxBuildHasher.hash_one(key);
        locked(&self.entries).insert_unique(hash, Entry { hash, value: value.into() }, |entry| entry.hash);
        self.shared.push(value);
    }
}

impl<T> Drop for Interner<T> {
    fn drop(&mut self) {
        for Entry { value, .. } in locked(&self.entries).drain() {
            if !self.shared.iter().any(|&shared| NonNull::from(shared) == value) {
                // SAFETY: `get` leaked this box.
                drop(unsafe { Box::from_raw(value.as_ptr()) });
            }
        }
    }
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
        Self(with_storage(|storage| storage.idents.get(text, |entry, text| entry == text, str::to_owned)))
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
