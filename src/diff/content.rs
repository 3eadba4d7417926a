//! Numbers what an op is by itself, apart from its operands and regions.
//!
//! Interned attributes hash by address. Numbering them in order of first sight keeps addresses out of
//! every later hash, so that a diff is the same in each run and on each platform.

use super::aliases::{Meaning, Meanings};
use super::difference::attributes;
use crate::ir::{Ir, Op, Part};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(PartialEq, Eq, Hash)]
struct Content {
    name: u32,
    attrs: SmallVec<[(&'static str, Meaning); 2]>,
    results: SmallVec<[Option<Meaning>; 2]>,
    wording: u64,
}

#[derive(Default)]
pub struct Contents {
    names: FxHashMap<&'static str, u32>,
    contents: FxHashMap<Content, u32>,
}

impl Contents {
    pub fn number_name(&mut self, name: &'static str) -> u32 {
        let next = self.names.len() as u32;
        *self.names.entry(name).or_insert(next)
    }

    pub fn number_content(&mut self, ir: &Ir, op: Op, name: u32, wording: u64, meanings: &Meanings) -> u32 {
        // The types of unknown syntax are in its wording. What the reader guessed of them depends on the users.
        let is_exact = ir.inferred_syntax(op).is_none();
        let results = ir.result_types(op).map(|ty| is_exact.then(|| meanings.of(Part::Type(ty)))).collect();
        let mut attrs = SmallVec::new();
        if is_exact {
            attrs.extend(attributes(ir, op).map(|(name, value)| (name, meanings.of(Part::Attr(value)))));
        }
        let next = self.contents.len() as u32;
        *self.contents.entry(Content { name, attrs, results, wording }).or_insert(next)
    }
}
