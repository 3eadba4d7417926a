//! Decodes attributes and types into text, each once and only when an op needs it.
//!
//! An entry names its parts by index, so a few bytes can stand for a huge or an endless text. Each use of an entry is
//! therefore charged its length against one budget, and an entry that is met while it is being decoded is an error.

use super::encodings;
use super::file::{Entry, File};
use super::reader::{Decoded, Fault, Reader};
use super::spelling::{hex_string, joined, key, quoted};
use crate::ir::FloatKind;
use crate::ir::limits::{BYTECODE_EXPANSION_PER_BYTE, MAX_ALIAS_EXPANSION, MAX_FILE_BYTES, MAX_NESTING};
use crate::syntax::scan::string_len;
use std::fmt::{self, Write};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

/// The text of an attribute or a type, and what other entries need to know of it.
pub struct Spelled<Kind> {
    pub text: String,
    pub kind: Kind,
}

pub type Attribute<'a> = Rc<Spelled<AttrKind<'a>>>;
pub type Type = Rc<Spelled<TypeKind>>;
pub type NamedAttrs<'a> = Vec<(&'a [u8], Attribute<'a>)>;

pub enum AttrKind<'a> {
    Other,
    String(&'a [u8]),
    Integer(i64),
    Array(Vec<Attribute<'a>>),
    Dictionary(NamedAttrs<'a>),
    /// Dense numbers, as they are stored.
    Elements(Type, &'a [u8]),
    /// The shorter text that it has inside another attribute.
    Part(String),
}

pub enum TypeKind {
    Other,
    Integer { width: u32, is_unsigned: bool },
    Float(FloatKind),
    Complex(Type),
    Shaped(Vec<i64>, Type),
}

impl<Kind> fmt::Display for Spelled<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn spelled<Kind>(text: impl Into<String>, kind: Kind) -> Rc<Spelled<Kind>> {
    Rc::new(Spelled { text: text.into(), kind })
}

pub fn plain_attr<'a>(text: impl Into<String>) -> Attribute<'a> {
    spelled(text, AttrKind::Other)
}

pub fn plain_type(text: impl Into<String>) -> Type {
    let text = text.into();
    let kind = FloatKind::from_name(&text).map_or(TypeKind::Other, TypeKind::Float);
    spelled(text, kind)
}

pub fn dictionary_text(entries: &NamedAttrs) -> String {
    format!("{{{}}}", joined(entries.iter().map(|(name, value)| format!("{} = {value}", key(name)))))
}

fn text_limit(file: &File) -> u64 {
    MAX_ALIAS_EXPANSION + BYTECODE_EXPANSION_PER_BYTE * file.range.len() as u64
}

pub fn check_text_size(file: &File, at: &Reader, size: usize) -> Decoded<()> {
    let limit = text_limit(file).min(MAX_FILE_BYTES as u64);
    if size as u64 > limit { Err(too_much_text(at, limit)) } else { Ok(()) }
}

fn too_much_text(at: &Reader, limit: u64) -> super::BytecodeError {
    at.error(Fault::OverLimit, &format_args!("it stands for more than {} MiB of text", limit >> 20))
}

#[derive(Clone)]
enum Progress<T> {
    Untouched,
    Begun,
    Done(T),
}

pub struct Decoder<'a> {
    pub file: &'a File<'a>,
    attrs: Vec<Progress<Attribute<'a>>>,
    types: Vec<Progress<Type>>,
    depth: usize,
    charged: u64,
    /// Numbers aliases and distinct attributes.
    last_id: usize,
    /// Each refers only to those before it.
    pub alias_definitions: String,
    pub has_undecoded: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        Self {
            file,
            attrs: vec![Progress::Untouched; file.attrs.len()],
            types: vec![Progress::Untouched; file.types.len()],
            depth: 0,
            charged: 0,
            last_id: 0,
            alias_definitions: String::new(),
            has_undecoded: false,
        }
    }

    pub fn fields(&mut self, reader: Reader<'a>) -> Fields<'_, 'a> {
        Fields { reader, decoder: self }
    }

    pub fn fresh_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    /// Defines an alias, for an attribute that is shared by many.
    pub fn alias(&mut self, prefix: &str, text: &str) -> Attribute<'a> {
        let name = format!("#{prefix}_{}", self.fresh_id());
        let _ = writeln!(self.alias_definitions, "{name} = {text}");
        plain_attr(name)
    }
}

/// Reads fields that may refer to the file's tables.
pub struct Fields<'d, 'a> {
    pub reader: Reader<'a>,
    pub decoder: &'d mut Decoder<'a>,
}

impl<'a> Deref for Fields<'_, 'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl DerefMut for Fields<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reader
    }
}

type Shared<Kind> = Rc<Spelled<Kind>>;

/// What differs between the table of attributes and that of types.
struct Table<'a, Kind> {
    noun: &'static str,
    sigil: char,
    entries: &'a [Entry<'a>],
    progress: for<'d> fn(&'d mut Decoder<'a>) -> &'d mut [Progress<Shared<Kind>>],
    decode: fn(&[u8], &mut Fields<'_, 'a>) -> Decoded<Shared<Kind>>,
    from_text: fn(String) -> Shared<Kind>,
}

impl<'a> Fields<'_, 'a> {
    /// Accounts for text that is about to be made.
    pub fn charge(&mut self, bytes: u64) -> Decoded<()> {
        // Text is charged again for each entry that holds it, so allow more than the final text may have.
        let limit = text_limit(self.decoder.file).min(2 * MAX_FILE_BYTES as u64);
        self.decoder.charged = self.decoder.charged.saturating_add(bytes);
        if self.decoder.charged > limit { Err(too_much_text(self, limit)) } else { Ok(()) }
    }

    pub fn string(&mut self) -> Decoded<&'a [u8]> {
        let string = self.decoder.file.string(&mut self.reader)?;
        self.charge(string.len() as u64).map(|()| string)
    }

    pub fn attr(&mut self) -> Decoded<Attribute<'a>> {
        let index = self.unsigned()?;
        self.attr_at(index)
    }

    pub fn optional_attr(&mut self) -> Decoded<Option<Attribute<'a>>> {
        match self.flagged()? {
            (index, true) => self.attr_at(index).map(Some),
            (0, false) => Ok(None),
            _ => Err(self.damaged("an absent attribute has an index")),
        }
    }

    pub fn attr_at(&mut self, index: u64) -> Decoded<Attribute<'a>> {
        let table = Table {
            noun: "attribute",
            sigil: '#',
            entries: &self.decoder.file.attrs,
            progress: |decoder| &mut decoder.attrs,
            decode: encodings::attribute,
            from_text: plain_attr,
        };
        self.entry(&table, index)
    }

    /// The bytes of a string attribute.
    pub fn name(&mut self) -> Decoded<&'a [u8]> {
        match self.attr()?.kind {
            AttrKind::String(name) => Ok(name),
            _ => Err(self.damaged("a name is not a string")),
        }
    }

    pub fn ty(&mut self) -> Decoded<Type> {
        let index = self.unsigned()?;
        self.type_at(index)
    }

    pub fn type_at(&mut self, index: u64) -> Decoded<Type> {
        let table = Table {
            noun: "type",
            sigil: '!',
            entries: &self.decoder.file.types,
            progress: |decoder| &mut decoder.types,
            decode: encodings::ty,
            from_text: plain_type,
        };
        self.entry(&table, index)
    }

    pub fn list<T>(&mut self, item: fn(&mut Self) -> Decoded<T>) -> Decoded<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    fn entry<Kind>(&mut self, table: &Table<'a, Kind>, index: u64) -> Decoded<Rc<Spelled<Kind>>> {
        let index = self.index_below(index, table.entries.len(), table.noun)?;
        let found = match &(table.progress)(self.decoder)[index] {
            Progress::Done(found) => found.clone(),
            Progress::Begun => return Err(self.damaged(format_args!("{} {index} contains itself", table.noun))),
            Progress::Untouched => {
                if self.decoder.depth == MAX_NESTING {
                    let cause = format_args!("attributes and types nest more than {MAX_NESTING} levels deep");
                    return Err(self.error(Fault::OverLimit, &cause));
                }
                (table.progress)(self.decoder)[index] = Progress::Begun;
                self.decoder.depth += 1;
                let found = self.decoder.fields(table.entries[index].bytes).decode(table, index);
                self.decoder.depth -= 1;
                (table.progress)(self.decoder)[index] =
                    found.as_ref().map_or(Progress::Untouched, |found| Progress::Done(found.clone()));
                found?
            }
        };
        self.charge(found.text.len() as u64).map(|()| found)
    }

    fn decode<Kind>(&mut self, table: &Table<'a, Kind>, index: usize) -> Decoded<Rc<Spelled<Kind>>> {
        let entry = table.entries[index];
        self.charge(entry.bytes.rest().len() as u64)?;
        if !entry.is_encoded {
            return self.text().map(table.from_text);
        }
        match (table.decode)(entry.dialect, self).and_then(|found| self.expect_end(table.noun).map(|()| found)) {
            // Other dialects change their encodings, so what looks damaged may be another version.
            Err(error)
                if error.fault == Fault::Unknown || (error.fault == Fault::Damaged && entry.dialect != b"builtin") =>
            {
                self.decoder.has_undecoded = true;
                self.charge(entry.dialect.len() as u64)?;
                let (dialect, bytes) = (quoted(entry.dialect), hex_string(entry.bytes.rest()));
                Ok((table.from_text)(format!("{}undecoded.{}<{dialect}, {bytes}>", table.sigil, table.noun)))
            }
            outcome => outcome,
        }
    }

    /// An entry that is stored as text. Each numbers its distinct attributes from 0, so they get new numbers.
    fn text(&mut self) -> Decoded<String> {
        let text = self.rest().strip_suffix(&[0]).and_then(|text| std::str::from_utf8(text).ok());
        let text =
            text.ok_or_else(|| self.damaged("the text of an attribute or a type has no end, or is not UTF-8"))?;
        let (mut renumbered, mut ids) = (String::new(), rustc_hash::FxHashMap::default());
        let mut rest = text;
        while let Some(at) = rest.find(['"', '[']) {
            let found = &rest.as_bytes()[at..];
            let end = at + if found[0] == b'"' { string_len(found).unwrap_or(found.len()) } else { 1 };
            renumbered += &rest[..end];
            rest = &rest[end..];
            if renumbered.ends_with("distinct[") {
                let (id, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
                renumbered += &ids.entry(id).or_insert_with(|| self.decoder.fresh_id()).to_string();
                rest = after;
            }
        }
        Ok(renumbered + rest)
    }
}
