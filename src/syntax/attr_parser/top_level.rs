//! What stands between the ops at the top of a file: alias definitions and resources.

use super::AttrParser;
use crate::ir::{AliasName, Excerpt, Ident, Part, Preamble, Resource};
use crate::syntax::{PResult, append_in_place};
use std::ops::Range;
use std::sync::Arc;

pub(super) struct WrittenResource {
    section: Ident,
    group: Ident,
    key: Ident,
    value: Range<usize>,
}

/// It has no branch, so that it is vectorised. A browser optimises a function between two calls of it, hence the pieces.
#[inline(never)]
fn is_hex(piece: &[u8]) -> bool {
    piece.iter().fold(true, |all, byte| all & byte.is_ascii_hexdigit())
}

impl<'a> AttrParser<'a> {
    /// Reads an alias definition or a block of resources, if one comes next.
    pub fn top_level_item(&mut self) -> PResult<bool> {
        match self.peek() {
            sigil @ (b'#' | b'!') => self.alias_definition(sigil)?,
            b'{' if self.eat("{-#") => drop(self.list_until("#-}", Self::resource_section)?),
            _ => {
                self.has_seen_op = true;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The aliases and resources that were read from `source`.
    pub fn take_preamble(&mut self, source: &Arc<String>) -> Preamble {
        let resources = self.resources.drain(..).map(|WrittenResource { section, group, key, value }| Resource {
            section,
            group,
            key,
            value: Excerpt { source: source.clone(), range: value },
        });
        self.preamble.resources = resources.collect();
        std::mem::take(&mut self.preamble)
    }

    fn alias_definition(&mut self, sigil: u8) -> PResult<()> {
        let kind = if sigil == b'#' { "attribute" } else { "type" };
        let (at, name) =
            (self.at(), self.sigil_name(sigil).ok_or_else(|| self.error(format!("invalid {kind} alias name")))?);
        if let Some((aliases, end)) = self.aliases.take_run(name, at) {
            self.seek(end);
            append_in_place(&mut self.preamble.aliases, aliases);
            self.note_aliases_so_far(true);
            return Ok(());
        }
        if self.aliases.get_reached(name).is_some() {
            return Err(self.error_at(at, format!("redefinition of {kind} alias id '{}'", &name[1..])));
        }
        if name.contains('.') {
            return Err(self.error_at(at, format!("{kind} names with a '.' are reserved for dialect-defined names")));
        }
        self.expect("=")?;
        let part = if sigil == b'#' { Part::Attr(self.attr()?) } else { Part::Type(self.ty()?) };
        self.aliases.define(name, part);
        let name = self.alias_name(name);
        self.preamble.aliases.push((name, part));
        self.note_aliases_so_far(matches!(part, Part::Attr(attr) if attr.as_location().is_some()));
        Ok(())
    }

    /// Only locations may be defined below the ops.
    fn note_aliases_so_far(&mut self, last_is_location: bool) {
        if !(self.has_seen_op && last_is_location) {
            self.preamble.leading_aliases = self.preamble.aliases.len();
        }
    }

    #[inline]
    pub(super) fn alias_name(&mut self, name: &'a str) -> AliasName {
        if let Some(stem) = self.last_alias_stem
            && let Some(number) = name.strip_prefix(stem.as_str()).and_then(AliasName::number)
        {
            return AliasName { stem, number: Some(number) };
        }
        let (stem, number) = AliasName::split(name);
        let stem = self.ident(stem);
        self.last_alias_stem = number.and(Some(stem));
        AliasName { stem, number }
    }

    /// Reads `key: {`.
    fn resource_heading(&mut self) -> PResult<Ident> {
        let key = self.key("identifier key in file metadata")?;
        self.expect(":")?;
        self.expect("{").map(|()| key)
    }

    fn resource_section(&mut self) -> PResult<()> {
        let (at, section) = (self.at(), self.resource_heading()?);
        if !matches!(section.as_str(), "dialect_resources" | "external_resources") {
            return Err(self.error_at(at, format!("unknown key '{section}' in file metadata dictionary")));
        }
        let group = |parser: &mut Self| {
            let group = parser.resource_heading()?;
            parser.list_until("}", |parser| parser.resource(section, group))
        };
        self.list_until("}", group).map(drop)
    }

    fn resource(&mut self, section: Ident, group: Ident) -> PResult<()> {
        let key = self.key("resource key")?;
        self.expect(":")?;
        let start = self.at();
        let string = if self.eat("true") || self.eat("false") { Default::default() } else { self.string()? };
        // A blob starts with its alignment, in four bytes.
        let is_blob = string.starts_with(b"0x")
            && string.len() >= 10
            && string.len().is_multiple_of(2)
            && string[2..].chunks(1 << 16).all(is_hex);
        if group.as_str() == "builtin" && !is_blob {
            return Err(self.error_at(start, format!("expected hex string blob for key '{key}'")));
        }
        let value = start as usize..self.previous_end() as usize;
        self.resources.push(WrittenResource { section, group, key, value });
        Ok(())
    }
}
