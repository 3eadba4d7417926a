//! Which values each `%name` or `^name` means at this point of the text.
//!
//! Names end with their region, so they form a stack, which a hash table chains through. Recent
//! names come first in their chains and lie together in memory, and most uses are of recent names.

use crate::ir::Value;

/// Consecutive values under one name.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub first: Value,
    pub count: u32,
}

/// What is made of a name in one look at it.
#[derive(Clone, Copy)]
struct Key {
    hash: u32,
    /// Its last bytes, which are all that most names have.
    ending: u64,
}

struct Entry<'a> {
    name: &'a str,
    hash: u32,
    ending: u64,
    /// The next older entry in the chain.
    older: u32,
    binding: Binding,
}

const END_OF_CHAIN: u32 = u32::MAX;

pub(super) struct Scope<'a> {
    entries: Vec<Entry<'a>>,
    /// The newest entry of each chain. Its length is a power of two.
    chains: Vec<u32>,
    /// This many of the oldest names may be defined again.
    hideable: usize,
}

pub(super) struct ScopeMark {
    entries: usize,
    hideable: usize,
}

/// Names that differ only in a counter get neighbouring chains, so that a long block stays in the cache.
#[inline]
fn key_of(name: &str) -> Key {
    const RUN: u32 = 256;
    let (mut stem, mut counter, mut has_ended, mut ending) = (0u32, 0u32, false, 0u64);
    for &byte in name.as_bytes().iter().skip(1) {
        ending = ending << 8 | u64::from(byte);
        if byte.is_ascii_digit() && !has_ended && counter < 1 << 24 {
            counter = counter * 10 + u32::from(byte - b'0');
        } else {
            has_ended = counter > 0;
            stem = (stem.rotate_left(5) ^ u32::from(byte)).wrapping_mul(0x9E37_79B9);
        }
    }
    let run = (stem ^ (counter / RUN) << 6 ^ name.len() as u32).wrapping_mul(0x9E37_79B9);
    Key { hash: (run ^ run >> 15).wrapping_add(counter % RUN), ending }
}

impl<'a> Scope<'a> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), chains: vec![END_OF_CHAIN; 256], hideable: 0 }
    }

    #[inline]
    fn chain_of(&self, hash: u32) -> usize {
        hash as usize & (self.chains.len() - 1)
    }

    #[inline]
    fn position(&self, name: &str, Key { hash, ending }: Key) -> Option<usize> {
        let mut index = self.chains[self.chain_of(hash)] as usize;
        loop {
            let entry = self.entries.get(index)?;
            let is_whole = name.len() <= 1 + size_of_val(&ending);
            if entry.ending == ending && entry.name.len() == name.len() && (is_whole || entry.name == name) {
                return Some(index);
            }
            index = entry.older as usize;
        }
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<Binding> {
        self.position(name, key_of(name)).map(|index| self.entries[index].binding)
    }

    /// Looks only at the names that may not be hidden.
    #[inline]
    pub(super) fn get_own(&self, name: &str) -> Option<Binding> {
        let index = self.position(name, key_of(name)).filter(|&index| index >= self.hideable)?;
        Some(self.entries[index].binding)
    }

    /// The bindings that may not be hidden, the oldest first.
    pub(super) fn own(&self) -> impl Iterator<Item = Binding> {
        self.entries[self.hideable..].iter().map(|entry| entry.binding)
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Whether the name means a value that came after the first `count`.
    pub(super) fn is_bound_after(&self, name: &str, count: usize) -> bool {
        self.get(name).is_some_and(|binding| binding.first.number() as usize > count)
    }

    /// False if the name was taken, and may not be defined again. It is bound all the same.
    #[inline]
    pub(super) fn bind(&mut self, name: &'a str, binding: Binding) -> bool {
        self.rebind(name, binding).is_none()
    }

    /// As `bind`, but gives what the name meant if it was taken.
    #[inline]
    pub(super) fn rebind(&mut self, name: &'a str, binding: Binding) -> Option<Binding> {
        let key @ Key { hash, ending } = key_of(name);
        let taken = self.position(name, key).filter(|&index| index >= self.hideable);
        if let Some(index) = taken {
            return Some(std::mem::replace(&mut self.entries[index].binding, binding));
        }
        self.entries.push(Entry { name, hash, ending, older: END_OF_CHAIN, binding });
        if self.entries.len() * 2 > self.chains.len() {
            self.chains = vec![END_OF_CHAIN; self.chains.len() * 4];
            (0..self.entries.len() - 1).for_each(|index| self.link(index));
        }
        self.link(self.entries.len() - 1);
        None
    }

    #[inline]
    fn link(&mut self, index: usize) {
        let chain = self.chain_of(self.entries[index].hash);
        self.entries[index].older = std::mem::replace(&mut self.chains[chain], index as u32);
    }

    /// Starts a region. If it `may_hide`, it may define the names around it again.
    pub(super) fn open(&mut self, may_hide: bool) -> ScopeMark {
        let mark = ScopeMark { entries: self.entries.len(), hideable: self.hideable };
        if may_hide {
            self.hideable = self.entries.len();
        }
        mark
    }

    /// Forgets the names that the region defined.
    pub(super) fn close(&mut self, mark: ScopeMark) {
        let mask = self.chains.len() - 1;
        for entry in self.entries.drain(mark.entries..).rev() {
            self.chains[entry.hash as usize & mask] = entry.older;
        }
        self.hideable = mark.hideable;
    }
}
