//! Interning, so that equal names, types and attributes of one context are one pointer.
//!
//! A lookup in a large hash table misses the cache. But a new value usually holds a part that was made a moment ago,
//! as a location holds its call site. So a key may name a *slot*, by the serial number of its newest part. The first
//! value to name a slot takes it and never enters the hash table, and a free slot shows at once that a key is new.

use super::context::{locked, with_storage};
use hashbrown::{HashTable, hash_table};
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;

const CHUNK: usize = 256;
const FREE: u32 = u32::MAX;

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
    len: u32,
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

    #[inline]
    fn push(&mut self, value: T) {
        self.len += 1;
        match self.chunks.last_mut() {
            Some(chunk) if chunk.len() < CHUNK => chunk.push(value),
            _ => self.chunks.push_mut(Vec::with_capacity(CHUNK)).push(value),
        }
    }
}

struct Table<T: 'static> {
    values: Values<T>,
    /// The serial number of the value in each.
    slots: Vec<u32>,
    others: HashTable<Entry>,
}

pub struct Interner<T: 'static>(Mutex<Table<T>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        let values = Values { shared: Vec::new(), chunks: Vec::new(), len: 0 };
        Self(Mutex::new(Table { values, slots: Vec::new(), others: HashTable::new() }))
    }
}

impl<T> Interner<T> {
    /// The value that `matches` the key. On first sight `make` makes it, given its serial number, and must not intern.
    /// Equal keys must name the same slot.
    #[inline]
    pub fn get<K: Hash>(
        &self,
        key: K,
        slot: Option<usize>,
        matches: impl Fn(&T, &K) -> bool,
        make: impl FnOnce(K, u32) -> T,
    ) -> &'static T {
        let Table { values, slots, others } = &mut *locked(&self.0);
        let serial = values.len;
        if let Some(slot) = slot.filter(|&slot| slot >= slots.len()) {
            slots.resize((slot + 1).next_multiple_of(CHUNK), FREE);
        }
        match slot.map(|slot| &mut slots[slot]) {
            Some(holder) if *holder == FREE => *holder = serial,
            Some(holder) if matches(values.get(*holder), &key) => return values.get(*holder),
            _ => {
                let hash = short_hash(&key);
                let is_wanted = |entry: &Entry| entry.hash == hash && matches(values.get(entry.serial), &key);
                match others.entry(Entry::widen(hash), is_wanted, |entry| Entry::widen(entry.hash)) {
                    hash_table::Entry::Occupied(found) => return values.get(found.get().serial),
                    hash_table::Entry::Vacant(place) => drop(place.insert(Entry { hash, serial })),
                }
            }
        }
        values.push(make(key, serial));
        values.get(serial)
    }

    /// Enters a value that all contexts share, before any other. It gets the next serial number, and has no slot.
    pub fn share(&mut self, key: impl Hash, value: &'static T) {
        let Table { values, others, .. } = &mut *locked(&self.0);
        assert!(values.chunks.is_empty());
        let entry = Entry { hash: short_hash(&key), serial: values.len };
        others.insert_unique(Entry::widen(entry.hash), entry, |entry| Entry::widen(entry.hash));
        values.shared.push(value);
        values.len += 1;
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
        Self(with_storage(|storage| {
            storage.idents.get(text, None, |entry, text| entry == text, |text, _| text.to_owned())
        }))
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
