//! Prints types, attributes and locations as mlir-opt does.

mod affine;
mod aliases;
mod attributes;
mod collector;
mod dialect;
mod elements;
mod floats;
mod types;

pub use affine::{AffineToken, affine_tokens};
pub use aliases::Aliases;
pub use collector::AliasCollector;
pub use floats::write_float;

use super::scan::is_bare_identifier;
use crate::ir::{Attr, Part, PartMap, Type};
use std::fmt;

const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";
const MAX_CACHED_PART: usize = 512;
const MAX_CACHED_TEXT: usize = 1 << 19;

/// How constants and locations are spelled, if not as usual.
#[derive(Clone, Copy, Default)]
pub struct AttrStyle {
    /// Constants with more elements lose them.
    pub elide_above: Option<usize>,
    /// Constants with more elements are in hexadecimal.
    pub hex_above: Option<usize>,
    /// For people: such locations do not read back.
    pub pretty_locations: bool,
}

pub struct AttrPrinter {
    pub out: String,
    pub style: AttrStyle,
    pub aliases: Aliases,
    /// Where in `printed_text` each part is, for those that were printed lately.
    printed: PartMap<(u32, u32)>,
    printed_text: String,
    /// Present if types and attributes are only noted, each with its place in `out`.
    seen: Option<Vec<(usize, Part)>>,
}

impl AttrPrinter {
    pub fn new(aliases: Aliases) -> Self {
        Self {
            out: String::new(),
            style: AttrStyle::default(),
            aliases,
            printed: PartMap::default(),
            printed_text: String::new(),
            seen: None,
        }
    }

    /// A printer that notes the types and attributes that it is given, instead of printing them.
    pub fn watching() -> Self {
        Self { seen: Some(Vec::new()), ..Self::new(Aliases::none()) }
    }

    pub fn into_seen(self) -> Vec<(usize, Part)> {
        self.seen.unwrap_or_default()
    }

    pub fn integer(&mut self, value: impl itoa::Integer) {
        self.out.push_str(itoa::Buffer::new().format(value));
    }

    /// Prints the items with commas between them.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            print(self, item);
        }
    }

    /// In quotes, with all but printable ASCII escaped.
    pub fn string(&mut self, bytes: &[u8]) {
        self.out.push('"');
        let is_plain = |byte: &u8| (b' '..=b'~').contains(byte) & (*byte != b'"') & (*byte != b'\\');
        // With no early exit, the usual case is checked many bytes at a time.
        let is_all_plain = bytes.iter().fold(true, |all, byte| all & is_plain(byte));
        let plain_len = if is_all_plain { bytes.len() } else { bytes.iter().take_while(|byte| is_plain(byte)).count() };
        let (plain, rest) = bytes.split_at(plain_len);
        self.out.push_str(std::str::from_utf8(plain).unwrap_or_default());
        for &byte in rest {
            match byte {
                b'\\' => self.out.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte as char),
                _ => self
                    .out
                    .extend([b'\\', HEX_DIGITS[byte as usize >> 4], HEX_DIGITS[byte as usize & 15]].map(char::from)),
            }
        }
        self.out.push('"');
    }

    /// `@name`, quoted if need be.
    pub fn symbol_name(&mut self, name: &str) {
        self.out.push('@');
        self.key(name.as_bytes());
    }

    /// Bare if it can be, else in quotes.
    pub fn key(&mut self, name: &[u8]) {
        match std::str::from_utf8(name) {
            Ok(bare) if is_bare_identifier(name) => self.out.push_str(bare),
            _ => self.string(name),
        }
    }

    /// Not by its own alias, though its parts go by theirs.
    pub fn part_in_full(&mut self, part: Part) {
        match part {
            Part::Type(ty) => self.type_in_full(ty),
            Part::Attr(attr) => self.attr_in_full(attr),
        }
    }

    /// Prints the alias of a type or attribute. False if it is still to be printed in full.
    #[inline]
    fn alias(&mut self, part: Part) -> bool {
        if let Some(seen) = &mut self.seen {
            seen.push((self.out.len(), part));
            return true;
        }
        self.aliases.name_of(part).map(|name| name.write(&mut self.out)).is_some()
    }

    #[inline]
    fn cached(&mut self, part: Part, print: impl FnOnce(&mut Self)) {
        if let Some((start, end)) = self.printed.get(part) {
            return self.out.push_str(&self.printed_text[start as usize..end as usize]);
        }
        let start = self.out.len();
        print(self);
        if self.out.len() - start <= MAX_CACHED_PART && self.seen.is_none() {
            self.remember(part, start);
        }
    }

    fn remember(&mut self, part: Part, start: usize) {
        if self.printed_text.len() > MAX_CACHED_TEXT {
            self.printed = PartMap::default();
            self.printed_text.clear();
        }
        let from = self.printed_text.len();
        self.printed_text.push_str(&self.out[start..]);
        self.printed.insert(part, (from as u32, self.printed_text.len() as u32));
    }
}

fn display(f: &mut fmt::Formatter, print: impl FnOnce(&mut AttrPrinter)) -> fmt::Result {
    let mut printer = AttrPrinter::new(Aliases::none());
    print(&mut printer);
    f.write_str(&printer.out)
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        display(f, |printer| printer.ty(*self))
    }
}

impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        display(f, |printer| printer.attr(*self))
    }
}
