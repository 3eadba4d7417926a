//! What a file holds outside its ops: aliases and resources.

use super::{Ident, Part};
use rustc_hash::FxHashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug, Default)]
pub struct Preamble {
    /// In the order of the text.
    pub aliases: Vec<(AliasName, Part)>,
    /// How many of the aliases must be defined above the ops. The rest are locations.
    pub leading_aliases: usize,
    pub resources: Vec<Resource>,
    /// By stem and number. Made when it is first asked, which is after the file is read.
    indices: OnceLock<FxHashMap<(&'static str, Option<u32>), u32>>,
}

impl Preamble {
    /// Where the alias of this name is in `aliases`.
    pub fn alias_index(&self, name: &str) -> Option<usize> {
        let names = self.aliases.iter().map(|(name, _)| (name.stem.as_str(), name.number));
        let indices = self.indices.get_or_init(|| names.zip(0..).collect());
        indices.get(&AliasName::split(name)).map(|&index| index as usize)
    }
}

/// Such as `#loc12`, with its `#` or `!`. A file may have a million, so a number at the end is kept apart and not interned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasName {
    pub stem: Ident,
    pub number: Option<u32>,
}

impl AliasName {
    /// A longer number may not fit in 32 bits.
    pub(crate) const MAX_DIGITS: usize = 9;

    /// The stem and the number of a name. The number has no leading zero, so that the two spell the name again.
    #[inline]
    pub fn split(name: &str) -> (&str, Option<u32>) {
        let digits = &name[name.len() - name.bytes().rev().take_while(u8::is_ascii_digit).count()..];
        Self::number(digits).map_or((name, None), |number| (&name[..name.len() - digits.len()], Some(number)))
    }

    /// The number that this end of a name is, if any.
    #[inline]
    pub fn number(digits: &str) -> Option<u32> {
        if matches!(digits.as_bytes(), [] | [b'0', _, ..]) || digits.len() > Self::MAX_DIGITS {
            return None;
        }
        digits.bytes().try_fold(0, |number, byte| Some(number * 10 + char::from(byte).to_digit(10)?))
    }

    /// The whole name, for the few that are shown on their own.
    pub fn interned(self) -> &'static str {
        Ident::new(&self.to_string()).as_str()
    }

    #[inline]
    pub fn write(self, out: &mut String) {
        out.push_str(self.stem.as_str());
        if let Some(number) = self.number {
            out.push_str(itoa::Buffer::new().format(number));
        }
    }
}

impl fmt::Display for AliasName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.stem.as_str())?;
        self.number.map_or(Ok(()), |number| write!(f, "{number}"))
    }
}

/// One entry between `{-#` and `#-}`.
#[derive(Clone, Debug)]
pub struct Resource {
    /// `dialect_resources` or `external_resources`.
    pub section: Ident,
    /// The dialect or tool that owns the entry.
    pub group: Ident,
    pub key: Ident,
    /// As written, with any quotes.
    pub value: Excerpt,
}

/// A stretch of a file's text that is too large to copy.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub source: Arc<String>,
    pub range: Range<usize>,
}

impl std::ops::Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        &self.source[self.range.clone()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_name_spells_itself_again() {
        for name in ["#loc", "#loc0", "#loc12", "#loc012", "#loc00", "#7", "!a1b2", "#loc99999999999"] {
            let (stem, number) = AliasName::split(name);
            assert_eq!(AliasName { stem: Ident::new(stem), number }.to_string(), name);
        }
        assert_eq!(AliasName::split("#loc12"), ("#loc", Some(12)));
    }
}
