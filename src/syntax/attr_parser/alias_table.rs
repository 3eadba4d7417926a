//! A file's aliases by name: those that the reader has come to, and those that it has read ahead.

use crate::ir::{AliasName, Part};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) struct Alias {
    pub part: Part,
    /// Where its name starts and its value ends, until the reader comes to the definition.
    pub ahead: Option<(u32, u32)>,
}

pub(super) struct AliasTable<'a> {
    /// `#locN` by its number. Compilers print hundreds of thousands of them, in order.
    locations: Vec<Option<Alias>>,
    /// Larger numbers go by name, so that a short file cannot claim much memory.
    location_limit: usize,
    others: FxHashMap<&'a str, Alias>,
}

impl<'a> AliasTable<'a> {
    pub fn for_text(text: &str) -> Self {
        Self { locations: Vec::new(), location_limit: text.len() / 32, others: FxHashMap::default() }
    }

    #[inline]
    fn location_number(&self, name: &str) -> Option<usize> {
        match AliasName::split(name) {
            ("#loc", Some(number)) if (number as usize) < self.location_limit => Some(number as usize),
            _ => None,
        }
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<Alias> {
        match self.location_number(name) {
            Some(number) => *self.locations.get(number)?,
            None => self.others.get(name).copied(),
        }
    }

    pub fn insert(&mut self, name: &'a str, alias: Alias) {
        let Some(number) = self.location_number(name) else {
            self.others.insert(name, alias);
            return;
        };
        if self.locations.len() <= number {
            self.locations.resize(number + 1, None);
        }
        self.locations[number] = Some(alias);
    }
}
