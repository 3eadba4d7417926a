//! Compares types and attributes of unknown dialects by what the aliases in their text stand for.
//!
//! Such text is interned as written. So `#x.slice<#layout>` is one attribute in two modules even if `#layout` differs,
//! and is another than `#x.slice<#layout1>` even if the alias was only renumbered.

use super::text_hash::TextHasher;
use crate::input::{AliasDefinition, alias_definitions, alias_names};
use crate::ir::{AttrKind, Ir, Op, Part, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Two types or attributes are the same if these are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning {
    Exact(Part),
    /// The hash of its text with aliases written out.
    Text(u64),
}

/// Of one module: for each part that was noted, its hash if it holds unknown text.
#[derive(Default)]
pub struct Meanings(FxHashMap<Part, Option<u64>>);

impl Meanings {
    pub fn of(&self, part: Part) -> Meaning {
        self.0.get(&part).copied().flatten().map_or(Meaning::Exact(part), Meaning::Text)
    }

    /// Notes the types and attributes of the op itself.
    pub fn note(&mut self, ir: &Ir, op: Op, hasher: &TextHasher) {
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        let arguments = blocks.flat_map(|block| ir.arguments(block)).map(|&argument| ir.ty(argument));
        let types = ir.result_types(op).chain(arguments).map(Part::Type);
        let attrs = super::difference::attributes(ir, op).map(|(_, value)| Part::Attr(value));
        for part in types.chain(attrs) {
            self.0.entry(part).or_insert_with(|| {
                holds_unknown_text(part).then(|| match part {
                    Part::Type(ty) => hasher.hash_text(&ty.to_string()),
                    Part::Attr(attr) => hasher.hash_text(&attr.to_string()),
                })
            });
        }
    }
}

fn holds_unknown_text(part: Part) -> bool {
    let (mut pending, mut seen) = (vec![part], FxHashSet::default());
    while let Some(part) = pending.pop() {
        let text = match part {
            Part::Type(ty) => {
                if let TypeKind::Dialect { text, .. } = ty.kind() {
                    &**text
                } else {
                    ""
                }
            }
            Part::Attr(attr) => {
                if let AttrKind::Dialect { text, .. } = attr.kind() {
                    &**text
                } else {
                    ""
                }
            }
        };
        if !text.is_empty() {
            return true;
        }
        part.for_each_part(&mut |inner| pending.extend(seen.insert(inner).then_some(inner)));
    }
    false
}

/// The aliases that two texts both define, for showing why lines that read alike differ.
pub struct SharedAliases<'a>(FxHashMap<&'a str, [AliasDefinition<'a>; 2]>);

impl<'a> SharedAliases<'a> {
    pub fn new(before: &'a str, after: &'a str) -> Self {
        let old: FxHashMap<_, _> = alias_definitions(before).map(|alias| (alias.name, alias)).collect();
        let both = alias_definitions(after).filter_map(|new| Some((new.name, [*old.get(new.name)?, new])));
        Self(both.filter(|(_, [_, new])| !new.value.starts_with("loc(")).collect())
    }

    /// The old and the new definition of each alias that changed and that both lines name, directly or not.
    pub fn changed_behind(&self, old_line: &'a str, new_line: &'a str) -> Vec<[AliasDefinition<'a>; 2]> {
        let in_both = |old: &'a str, new: &'a str| {
            let old: FxHashSet<_> = alias_names(old).collect();
            alias_names(new).filter(move |name| old.contains(name))
        };
        let mut names: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = in_both(old_line, new_line).collect();
        let (mut changed, mut next) = (Vec::new(), 0);
        while let Some(name) = names.get_index(next) {
            if let Some(&[old, new]) = self.0.get(name) {
                names.extend(in_both(old.value, new.value));
                changed.extend((old.value != new.value).then_some([old, new]));
            }
            next += 1;
        }
        changed
    }
}

/// The first line of the op in its module's source, or as much of it as is near its name.
pub fn source_line(ir: &Ir, op: Op, reach: usize) -> Option<&str> {
    let (at, source) = (ir.offset(op)? as usize, ir.source());
    let near = source.ceil_char_boundary(at.saturating_sub(reach / 2));
    let start = source[near..at].rfind('\n').map_or(near, |end| near + end + 1);
    source[start..source.ceil_char_boundary(start + reach)].lines().next()
}
