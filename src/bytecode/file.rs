//! The header, the sections and the tables of a file. Nothing in a table is decoded yet.

use super::MAGIC;
use super::reader::{Decoded, Reader};
use super::resources::{self, Resource};
use std::ops::Range;

/// The version that brought each change of the format.
pub mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    pub const ISOLATED_SECTIONS: u64 = 2;
    pub const USE_LIST_ORDERS: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const SPARSE_SEGMENT_SIZES: u64 = 6;
}

const NEWEST_VERSION: u64 = 6;

/// By id.
const SECTIONS: [&str; 9] = [
    "strings",
    "dialects",
    "attributes and types",
    "sizes of attributes and types",
    "ops",
    "resources",
    "sizes of resources",
    "dialect versions",
    "properties",
];

pub struct OpKind<'a> {
    pub dialect: &'a [u8],
    /// Without the dialect.
    pub name: &'a [u8],
    /// Whether the writer knew the op. If not, its properties are one attribute.
    pub was_registered: bool,
}

impl OpKind<'_> {
    pub fn full_name(&self) -> Option<String> {
        String::from_utf8([self.dialect, b".", self.name].concat()).ok()
    }
}

/// An attribute or a type.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub dialect: &'a [u8],
    pub bytes: Reader<'a>,
    /// In its dialect's own encoding, and not as text.
    pub is_encoded: bool,
}

#[derive(Default)]
pub struct File<'a> {
    /// Where the bytecode lies in the input.
    pub range: Range<usize>,
    pub version: u64,
    pub producer: &'a [u8],
    pub strings: Vec<&'a [u8]>,
    pub dialects: Vec<&'a [u8]>,
    pub op_kinds: Vec<OpKind<'a>>,
    pub attrs: Vec<Entry<'a>>,
    pub types: Vec<Entry<'a>>,
    pub properties: Vec<Reader<'a>>,
    /// Attributes name these by index.
    pub dialect_resources: Vec<Resource<'a>>,
    pub external_resources: Vec<Resource<'a>>,
    pub ops: Reader<'a>,
}

impl<'a> File<'a> {
    pub fn read(input: &'a [u8], range: Range<usize>) -> Decoded<Self> {
        let mut reader = Reader::new(input, range.clone());
        let mut file = Self { range, ..Self::default() };
        file.read_header(&mut reader)?;
        let mut sections = [None; SECTIONS.len()];
        while !reader.is_empty() {
            let start = reader;
            let (id, contents) = reader.section(file.range.start)?;
            let id = start.index_below(id.into(), SECTIONS.len(), "kind of section")?;
            if sections[id].replace(contents).is_some() {
                return Err(start.damaged(format_args!("there is a second section of {}", SECTIONS[id])));
            }
        }
        let required = |id: usize| {
            sections[id].ok_or_else(|| reader.damaged(format_args!("the section of {} is missing", SECTIONS[id])))
        };
        file.read_strings(required(0)?)?;
        file.read_dialects(required(1)?)?;
        file.read_entries(required(3)?, required(2)?)?;
        file.ops = required(4)?;
        if sections[5].is_some() || sections[6].is_some() {
            resources::read(&mut file, required(6)?, required(5)?)?;
        }
        if file.version >= since::PROPERTIES {
            file.read_properties(required(8)?)?;
        }
        Ok(file)
    }

    pub fn string(&self, reader: &mut Reader) -> Decoded<&'a [u8]> {
        reader.item_of(&self.strings, "string").copied()
    }

    pub fn dialect(&self, reader: &mut Reader) -> Decoded<&'a [u8]> {
        reader.item_of(&self.dialects, "dialect").copied()
    }

    fn read_header(&mut self, reader: &mut Reader<'a>) -> Decoded<()> {
        reader.take(MAGIC.len() as u64)?;
        let start = *reader;
        self.version = reader.unsigned()?;
        if self.version > NEWEST_VERSION {
            let version = self.version;
            return Err(start.unknown(format_args!(
                "it has version {version}; write it with --emit-bytecode-version={NEWEST_VERSION}, or as text"
            )));
        }
        let len = memchr::memchr(0, reader.rest()).ok_or_else(|| reader.damaged("the writer's name has no end"))?;
        self.producer = &reader.take(len as u64 + 1)?.rest()[..len];
        Ok(())
    }

    /// The lengths come first, in reverse order, and count a closing NUL.
    fn read_strings(&mut self, mut section: Reader<'a>) -> Decoded<()> {
        let lengths: Vec<u64> = (0..section.count()?).map(|_| section.unsigned()).collect::<Decoded<_>>()?;
        for &len in lengths.iter().rev() {
            let string = section.take(len)?;
            self.strings.push(string.rest().split_last().ok_or_else(|| string.damaged("a string has no end"))?.1);
        }
        section.expect_end("the section of strings")
    }

    /// A string's index, which has a flag from that version on.
    fn flagged_string(&self, reader: &mut Reader, flag_since: u64) -> Decoded<(&'a [u8], bool)> {
        let (index, flag) = if self.version >= flag_since { reader.flagged()? } else { (reader.unsigned()?, false) };
        Ok((self.strings[reader.index_below(index, self.strings.len(), "string")?], flag))
    }

    fn read_dialects(&mut self, mut section: Reader<'a>) -> Decoded<()> {
        for _ in 0..section.count()? {
            let (name, has_version) = self.flagged_string(&mut section, since::DIALECT_VERSIONS)?;
            self.dialects.push(name);
            if has_version {
                section.section(self.range.start)?;
            }
        }
        // The number of op names came with the same version.
        if self.version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
            section.count()?;
        }
        while !section.is_empty() {
            let dialect = self.dialect(&mut section)?;
            for _ in 0..section.count()? {
                let (name, was_registered) = self.flagged_string(&mut section, since::PROPERTIES)?;
                self.op_kinds.push(OpKind { dialect, name, was_registered });
            }
        }
        Ok(())
    }

    fn read_entries(&mut self, mut sizes: Reader<'a>, mut data: Reader<'a>) -> Decoded<()> {
        let (attr_count, type_count) = (sizes.count()?, sizes.count()?);
        while self.attrs.len() < attr_count + type_count {
            let dialect = self.dialect(&mut sizes)?;
            for _ in 0..sizes.count()? {
                let (size, is_encoded) = sizes.flagged()?;
                self.attrs.push(Entry { dialect, bytes: data.take(size)?, is_encoded });
            }
        }
        self.types = self.attrs.split_off(attr_count);
        sizes.expect_end("the list of attributes and types")
    }

    fn read_properties(&mut self, mut section: Reader<'a>) -> Decoded<()> {
        if !section.is_empty() {
            self.properties = (0..section.count()?).map(|_| section.blob()).collect::<Decoded<_>>()?;
        }
        section.expect_end("the section of properties")
    }
}
