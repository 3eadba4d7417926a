//! Process-wide interning, so that equal names, types and attributes are one pointer.
//!
//! Entries are never freed. In return a handle is `Copy`, needs no context to be read, and
//! compares across modules, which the diff of two texts relies on.

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

pub struct Interner<T: 'static>(Mutex<HashTable<(u64, &'static T)>>);

impl<T> Interner<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(HashTable::new()))
    }

    /// The entry that `matches` the key, made on first sight. `make` must not intern.
    pub fn get<K: Hash>(&self, key: K, matches: impl Fn(&T, &K) -> bool, make: impl FnOnce(K) -> T) -> &'static T {
        let hash = FxBuildHasher.hash_one(&key);
        let mut table = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, entry)) = table.find(hash, |&(_, entry)| matches(entry, &key)) {
            return entry;
        }
        let entry: &'static T = Box::leak(Box::new(make(key)));
        table.insert_unique(hash, (hash, entry), |&(hash, _)| hash);
        entry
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
        static IDENTS: Interner<String> = Interner::new();
        Self(IDENTS.get(text, |entry, text| entry == text, str::to_owned))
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
