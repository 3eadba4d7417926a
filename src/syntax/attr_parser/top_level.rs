//! What stands between the ops at the top of a file: alias definitions and resources.

use super::AttrParser;
use crate::ir::{Ident, Part, Preamble, Resource};
use crate::syntax::PResult;

impl AttrParser<'_> {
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

    /// The aliases and resources that were read.
    pub fn take_preamble(&mut self) -> Preamble {
        std::mem::take(&mut self.preamble)
    }

    fn alias_definition(&mut self, sigil: u8) -> PResult<()> {
        let kind = if sigil == b'#' { "attribute" } else { "type" };
        let (at, name) =
            (self.at(), self.sigil_name(sigil).ok_or_else(|| self.error(format!("invalid {kind} alias name")))?);
        if self.aliases.contains_key(name) {
            return Err(self.error_at(at, format!("redefinition of {kind} alias id '{}'", &name[1..])));
        }
        if name.contains('.') {
            return Err(self.error_at(at, format!("{kind} names with a '.' are reserved for dialect-defined names")));
        }
        self.expect("=")?;
        let part = if sigil == b'#' { Part::Attr(self.attr()?) } else { Part::Type(self.ty()?) };
        self.aliases.insert(name, part);
        self.preamble.aliases.push((Ident::new(name), part));
        if !(self.has_seen_op && matches!(part, Part::Attr(attr) if attr.as_location().is_some())) {
            self.preamble.leading_aliases = self.preamble.aliases.len();
        }
        Ok(())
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
            && string[2..].iter().all(u8::is_ascii_hexdigit);
        if group.as_str() == "builtin" && !is_blob {
            return Err(self.error_at(start, format!("expected hex string blob for key '{key}'")));
        }
        let value = self.text()[start as usize..self.previous_end() as usize].into();
        self.preamble.resources.push(Resource { section, group, key, value });
        Ok(())
    }
}
