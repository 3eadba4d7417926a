//! `loc(…)`, whose aliases may be defined below their uses.

use super::AttrParser;
use crate::ir::{Attr, Code, Location, Part};
use crate::syntax::PResult;
use crate::syntax::cursor::has_dot;
use memchr::memmem::Finder;
use smallvec::SmallVec;

/// Few definitions of locations are shorter.
const USUAL_DEFINITION_BYTES: usize = 40;
/// The callers in this much text are fetched at once.
const FETCHED_BYTES: usize = 4096;

/// Where `#name` starts, if `before` ends with `#name =`.
fn alias_start(before: &str) -> Option<usize> {
    let name_end = before.strip_suffix('=')?.trim_ascii_end();
    let name = name_end.bytes().rev().take_while(|&byte| byte.is_ascii_alphanumeric() || b"_$-".contains(&byte));
    let sigil = name_end[..name_end.len() - name.count()].strip_suffix('#')?;
    (!sigil.trim_end_matches([' ', '\t']).ends_with("//")).then_some(sigil.len())
}

impl<'a> AttrParser<'a> {
    /// The `loc(…)` after an op or an argument, if there is one.
    #[inline]
    pub fn trailing_location(&mut self) -> PResult<Option<Attr>> {
        if self.peek() == b'l' && self.eat("loc") { self.parenthesized_location().map(Some) } else { Ok(None) }
    }

    /// At the end of the text, the first use of a location alias that it never defined.
    pub fn check_locations_defined(&mut self) -> PResult<()> {
        self.undefined_location.take().map_or(Ok(()), Err)
    }

    pub(super) fn parenthesized_location(&mut self) -> PResult<Attr> {
        self.expect("(")?;
        let location = self.location()?;
        self.expect(")").map(|()| location)
    }

    fn location(&mut self) -> PResult<Attr> {
        self.nested(|parser| match parser.peek() {
            b'#' => parser.aliased_location(),
            b'"' => parser.named_location(),
            _ if parser.eat("unknown") => Ok(Attr::unknown_location()),
            _ if parser.eat("callsite") => parser.call_site(),
            _ if parser.eat("fused") => parser.fused(),
            _ => Err(parser.expected("location instance")),
        })
    }

    /// Nearly all are a `#loc12` that is known by now.
    #[inline]
    fn aliased_location(&mut self) -> PResult<Attr> {
        let start = self.cursor.clone();
        if let Some((number, len)) = self.aliases.leading_location(self.rest())
            && let Some(attr) = self.aliases.location(number).filter(|attr| attr.as_location().is_some())
        {
            self.advance(len);
            if self.peek() != b'<' {
                return self.check_depth(start.at(), attr.extent().depth - 1).map(|()| attr);
            }
            self.cursor = start;
        }
        self.any_aliased_location()
    }

    #[inline(never)]
    fn any_aliased_location(&mut self) -> PResult<Attr> {
        let start = self.cursor.clone();
        let name = self.sigil_name(b'#').ok_or_else(|| self.expected("location instance"))?;
        if has_dot(name) || self.peek() == b'<' {
            // A dialect's own kind of location.
            self.cursor = start;
            return self.attr();
        }
        let mut found = self.aliases.get(name);
        if found.is_none() && !std::mem::replace(&mut self.has_read_ahead, true) {
            self.read_later_aliases();
            found = self.aliases.get(name);
        }
        let Some(Part::Attr(attr)) = found else {
            let error =
                start.error(format!("operation location alias '{name}' was never defined")).coded(Code::UndefinedAlias);
            // An op's location may be lost with the end of a file, and the op is whole without it.
            if self.depth > 1 || self.is_reading_ahead {
                return Err(error);
            }
            self.undefined_location.get_or_insert(error);
            return Ok(Attr::unknown_location());
        };
        if attr.as_location().is_none() && attr.dialect_name().is_none() {
            return Err(start.error(format!("expected location, but '{name}' is another kind of attribute")));
        }
        self.check_depth(start.at(), attr.extent().depth - 1).map(|()| attr)
    }

    /// Reads each `#name = …` below, in order. Errors wait until the parser gets there.
    fn read_later_aliases(&mut self) {
        let (resume, depth) = (self.cursor.clone(), std::mem::take(&mut self.depth));
        self.is_reading_ahead = true;
        if self.seek_definition() {
            self.aliases.expect_locations(self.rest().len() / USUAL_DEFINITION_BYTES, self.at());
        }
        let (callers, mut fetched_to) = (Finder::new(" at #"), 0);
        while self.seek_definition() {
            while self.read_definition_ahead() {
                if self.at() >= fetched_to {
                    fetched_to = self.fetch_callers(&callers);
                }
            }
        }
        // What was read ahead may have used aliases that are not yet defined.
        (self.types, self.function_types, self.dicts) = Default::default();
        (self.cursor, self.depth, self.is_reading_ahead) = (resume, depth, false);
    }

    /// A caller may lie anywhere in memory. In tight loops, the cache misses of the next few overlap. Gives how far it looked.
    #[inline(never)]
    fn fetch_callers(&self, callers: &Finder) -> u32 {
        let coming = &self.rest()[..self.rest().len().min(FETCHED_BYTES)];
        let names = callers.find_iter(coming).map(|at| &coming[at + " at ".len()..]);
        let numbers: SmallVec<[u32; 64]> =
            names.filter_map(|name| Some(self.aliases.leading_location(name)?.0)).collect();
        for caller in numbers.into_iter().filter_map(|number| self.aliases.location(number)) {
            std::hint::black_box((caller.as_location().is_some(), caller.extent()));
        }
        self.at() + coming.len() as u32
    }

    /// Goes to the next thing that looks like `#name =`. False at the end of the text.
    fn seek_definition(&mut self) -> bool {
        let (text, from) = (self.text(), self.at() as usize);
        let mut signs = memchr::memchr_iter(b'=', self.rest());
        let start = signs.find_map(|sign| alias_start(&text[..=from + sign]).filter(|&start| start >= from));
        start.inspect(|&start| self.seek(start as u32)).is_some()
    }

    /// False if no definition comes next, or it has an error. A `#` is passed in any case.
    #[inline(never)]
    fn read_definition_ahead(&mut self) -> bool {
        let start = self.at();
        let Some(name) = self.sigil_name(b'#') else {
            self.eat("#");
            return false;
        };
        if !self.eat("=") {
            return false;
        }
        let attr = if self.eat("loc") { self.nested(Self::parenthesized_location) } else { self.attr() };
        let Ok(attr) = attr else { return false };
        if attr.as_location().is_some() && !has_dot(name) {
            let split_name = self.alias_name(name);
            self.aliases.add_to_run(name, split_name, attr, start..self.at());
        } else {
            self.aliases.define_ahead(name, attr);
        }
        true
    }

    fn named_location(&mut self) -> PResult<Attr> {
        let name = Attr::bytes(&self.string()?);
        if self.eat(":") {
            return self.file_position(name);
        }
        let child = if self.is_at("(") { self.parenthesized_location()? } else { Attr::unknown_location() };
        Ok(Attr::location(Location::Name { name, child }))
    }

    fn file_position(&mut self, file: Attr) -> PResult<Attr> {
        let line = self.line_or_column()?;
        let start = (line, if self.eat(":") { self.line_or_column()? } else { 0 });
        let mut end = start;
        if self.eat("to") {
            if !self.is_at(":") {
                end.0 = self.line_or_column()?;
            }
            self.expect(":")?;
            end.1 = self.line_or_column()?;
        }
        Ok(Attr::location(Location::File { file, start, end }))
    }

    fn line_or_column(&mut self) -> PResult<u32> {
        let at = self.at();
        self.integer()?.try_into().map_err(|_| self.error_at(at, "expected a line or column number"))
    }

    fn call_site(&mut self) -> PResult<Attr> {
        self.expect("(")?;
        let callee = self.location()?;
        self.expect("at")?;
        let caller = self.location()?;
        self.expect(")")?;
        Ok(Attr::location(Location::CallSite { callee, caller }))
    }

    fn fused(&mut self) -> PResult<Attr> {
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect(">")?;
        }
        self.expect("[")?;
        let (at, parts) = (self.at(), self.list_until("]", Self::location)?);
        // A fusion takes in the parts of the fusions in it, even those behind an alias.
        let inner_count = |part: &Attr| {
            if let Some(Location::Fused { parts, .. }) = part.as_location() { parts.len() as u64 } else { 0 }
        };
        self.charge_expansion(at, parts.iter().map(inner_count).sum::<u64>() * "loc(#loc1234), ".len() as u64)?;
        Ok(Attr::fused_location(&parts, metadata))
    }
}
