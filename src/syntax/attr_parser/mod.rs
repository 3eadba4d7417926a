//! Reads types, attributes and locations, and the aliases that name them.

mod affine;
mod alias_table;
mod attributes;
mod dialect;
mod elements;
mod literals;
mod locations;
mod top_level;
mod types;

pub use dialect::DialectHooks;
pub(super) use types::{builtin_scalar, is_type_keyword};

use super::cursor::{Cursor, PResult};
use super::patience::Patience;
use super::recover::lookahead::rest_of_line;
use crate::ir::limits::{ALIAS_EXPANSION_PER_BYTE, MAX_ALIAS_EXPANSION, MAX_ERRORS, MAX_NESTING};
use crate::ir::{Attr, Code, Diagnostic, Dict, Ident, Part, Preamble, Type};
use alias_table::AliasTable;
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer spellings seldom repeat, and scanning them twice would cost more than it saves.
const MAX_CACHED_SPELLING: usize = 1024;
/// A larger table would miss the processor's cache, in a file whose spellings do not repeat.
const MAX_CACHED_SPELLINGS: usize = 3500;

const MAX_DOUBTED_NAMES: usize = 10_000;

struct Spellings<'a, T> {
    /// What each read as, and how many bytes its aliases stood for.
    meanings: FxHashMap<&'a [u8], (T, u64)>,
    patience: Patience,
}

impl<T> Default for Spellings<'_, T> {
    fn default() -> Self {
        Self { meanings: FxHashMap::default(), patience: Patience::default() }
    }
}

pub struct AttrParser<'a> {
    cursor: Cursor<'a>,
    hooks: &'static dyn DialectHooks,
    /// The reader goes on after errors.
    pub(super) is_tolerant: bool,
    depth: usize,
    aliases: AliasTable<'a>,
    /// Of the latest alias, if that had a number.
    last_alias_stem: Option<Ident>,
    /// Locations may use aliases that are defined further down. Those are read on the first such use.
    has_read_ahead: bool,
    is_reading_ahead: bool,
    undefined_location: Option<Box<Diagnostic>>,
    alias_expansion: u64,
    distinct: FxHashMap<u64, Attr>,
    preamble: Preamble,
    resources: Vec<top_level::WrittenResource>,
    has_seen_op: bool,
    /// The bytes that were searched in vain for closing brackets.
    wasted_search: usize,
    types: Spellings<'a, Type>,
    /// Apart from other types, which may repeat where these do not.
    function_types: Spellings<'a, Type>,
    dicts: Spellings<'a, Dict>,
    idents: FxHashMap<&'a str, Ident>,
    warnings: Vec<Diagnostic>,
    /// The names that were looked at for a warning.
    doubted: FxHashSet<String>,
}

impl<'a> std::ops::Deref for AttrParser<'a> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl std::ops::DerefMut for AttrParser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl<'a> AttrParser<'a> {
    pub fn new(text: &'a str, hooks: &'static dyn DialectHooks) -> Self {
        Self {
            cursor: Cursor::new(text),
            hooks,
            is_tolerant: false,
            depth: 0,
            aliases: AliasTable::for_text(text),
            last_alias_stem: None,
            has_read_ahead: false,
            is_reading_ahead: false,
            undefined_location: None,
            alias_expansion: 0,
            distinct: FxHashMap::default(),
            preamble: Preamble::default(),
            resources: Vec::new(),
            has_seen_op: false,
            wasted_search: 0,
            types: Spellings::default(),
            function_types: Spellings::default(),
            dicts: Spellings::default(),
            idents: FxHashMap::default(),
            warnings: Vec::new(),
            doubted: FxHashSet::default(),
        }
    }

    /// Interns a piece of the source, without the lock after its first sight.
    pub fn ident(&mut self, text: &'a str) -> Ident {
        *self.idents.entry(text).or_insert_with(|| Ident::new(text))
    }

    /// Asks for a warning when a name is first met. Past a limit no name is, as each costs a search.
    pub(super) fn warn_once(&mut self, name: &str, warning: impl FnOnce() -> Option<Diagnostic>) {
        if self.warnings.len() < MAX_ERRORS && !self.doubted.contains(name) && self.doubted.len() < MAX_DOUBTED_NAMES {
            self.doubted.insert(name.to_owned());
            self.warnings.extend(warning());
        }
    }

    /// In the order of the text.
    pub(super) fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.warnings.sort_by_key(|warning| warning.at);
        std::mem::take(&mut self.warnings)
    }

    /// Reads comma-separated items, perhaps none, and then `close`.
    pub fn list_until<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> PResult<T>) -> PResult<Vec<T>> {
        let mut items = Vec::new();
        while self.has_next_item(items.is_empty(), close)? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> PResult<T>) -> PResult<T> {
        self.check_depth(self.at(), 1)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn check_depth(&self, at: u32, more: u32) -> PResult<()> {
        if self.depth + more as usize <= MAX_NESTING {
            return Ok(());
        }
        Err(self
            .error_at(at, format!("types and attributes nest deeper than the limit of {MAX_NESTING}"))
            .coded(Code::Limit))
    }

    /// Reads what comes next with `parse`, unless the bytes that `measure` takes for it were read before.
    #[inline]
    fn cached<T: Copy>(
        &mut self,
        measure: impl FnOnce(&[u8]) -> Option<usize>,
        cache: impl for<'s> Fn(&'s mut Self) -> &'s mut Spellings<'a, T>,
        parse: impl FnOnce(&mut Self) -> PResult<T>,
    ) -> PResult<T> {
        // Deep down, a hit could hide that the nesting limit is passed.
        let asks = self.depth < 4 && cache(self).patience.is_worth_asking();
        let Some(len) = asks.then(|| measure(self.cacheable_rest())).flatten() else { return self.nested(parse) };
        let (start, spelling) = (self.at(), &self.rest()[..len]);
        if let Some(&(value, expansion)) = cache(self).meanings.get(spelling) {
            cache(self).patience.note_hit();
            self.advance(len);
            if expansion > 0 {
                self.charge_expansion(start, expansion)?;
            }
            return Ok(value);
        }
        cache(self).patience.note_miss();
        let expansion_before = self.alias_expansion;
        let value = self.nested(parse)?;
        if self.previous_end() == start + len as u32 {
            let expansion = self.alias_expansion - expansion_before;
            let cache = &mut cache(self).meanings;
            if cache.len() == MAX_CACHED_SPELLINGS {
                cache.clear();
            }
            cache.insert(spelling, (value, expansion));
        }
        Ok(value)
    }

    fn cacheable_rest(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..rest.len().min(MAX_CACHED_SPELLING)]
    }

    /// The text in which to look for a closing bracket. A reader that goes on after errors would
    /// search the whole file for each unclosed one, so at length it gets only the rest of the line.
    fn searchable_rest(&self) -> &'a [u8] {
        if self.wasted_search / 4 > self.text().len() { rest_of_line(self) } else { self.rest() }
    }

    /// How many bytes the aliases so far have stood for.
    pub(in crate::syntax) fn alias_expansion(&self) -> u64 {
        self.alias_expansion
    }

    pub(in crate::syntax) fn charge_expansion(&mut self, at: u32, bytes: u64) -> PResult<()> {
        let limit = MAX_ALIAS_EXPANSION + ALIAS_EXPANSION_PER_BYTE * self.text().len() as u64;
        let total = self.alias_expansion.saturating_add(bytes);
        if total > limit {
            return Err(self
                .error_at(
                    at,
                    format!("aliases expand to more than the limit of {} MB for a file of this size", limit >> 20),
                )
                .coded(Code::Limit));
        }
        self.alias_expansion = total;
        Ok(())
    }

    /// What the alias `name`, which was read at `at`, stands for.
    fn expand_alias(&mut self, at: u32, name: &str) -> PResult<Part> {
        let visible = if self.is_reading_ahead { self.aliases.get(name) } else { self.aliases.get_reached(name) };
        let Some(part) = visible else {
            return Err(self
                .error_at(at, format!("undefined symbol alias id '{}'", &name[1..]))
                .coded(Code::UndefinedAlias));
        };
        self.check_depth(at, part.extent().depth)?;
        self.charge_expansion(at, part.extent().bytes)?;
        Ok(part)
    }
}
