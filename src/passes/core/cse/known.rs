//! The ops seen so far, by what they compute. Those of closed scopes stay, to explain a near miss.

use crate::ir::Op;
use hashbrown::HashTable;

#[derive(Clone, Copy)]
pub enum Twin {
    None,
    InScope(Op),
    OutOfScope(Op),
}

#[derive(Clone, Copy)]
pub struct Found {
    pub twin: Twin,
    entry: Option<u32>,
}

struct Entry {
    op: Op,
    scope: u32,
    /// The equivalent op that this one hides until its scope closes.
    hidden: Option<u32>,
}

#[derive(Default)]
pub struct Known {
    /// The hash and number of the newest entry of each kind.
    newest: HashTable<(u32, u32)>,
    entries: Vec<Entry>,
    is_open: Vec<bool>,
    open_scopes: Vec<u32>,
}

impl Known {
    pub fn depth(&self) -> usize {
        self.open_scopes.len()
    }

    pub fn open_scope(&mut self) {
        self.open_scopes.push(self.is_open.len() as u32);
        self.is_open.push(true);
    }

    pub fn close_scopes(&mut self, depth: usize) {
        self.open_scopes.drain(depth..).for_each(|scope| self.is_open[scope as usize] = false);
    }

    #[inline]
    pub fn find(&mut self, hash: u32, is_equivalent: impl Fn(Op) -> bool) -> Found {
        let entries = &self.entries;
        let matches = |&(other, entry): &(u32, u32)| other == hash && is_equivalent(entries[entry as usize].op);
        let Some((_, newest)) = self.newest.find_mut(spread(hash), matches) else {
            return Found { twin: Twin::None, entry: None };
        };
        loop {
            let Entry { op, scope, hidden } = entries[*newest as usize];
            match hidden {
                _ if self.is_open[scope as usize] => return Found { twin: Twin::InScope(op), entry: Some(*newest) },
                Some(hidden) => *newest = hidden,
                None => return Found { twin: Twin::OutOfScope(op), entry: Some(*newest) },
            }
        }
    }

    /// `found` is what `find` has just said of the op.
    #[inline]
    pub fn add(&mut self, hash: u32, op: Op, found: Found) {
        let slot = (hash, self.entries.len() as u32);
        let hidden = found.entry.filter(|_| matches!(found.twin, Twin::InScope(_)));
        self.entries.push(Entry { op, scope: self.open_scopes.last().copied().unwrap_or(0), hidden });
        match found.entry.and_then(|old| self.newest.find_mut(spread(hash), |&(_, entry)| entry == old)) {
            Some(old) => *old = slot,
            None => drop(self.newest.insert_unique(spread(hash), slot, |&(hash, _)| spread(hash))),
        }
    }
}

/// The table reads both ends of a 64-bit hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
