//! The table of one dialect. Links and snapshots store it, so a field may be added but never changed.
//!
//! It is text: a heading, then one line for each entry, `kind name json`. An entry is decoded when
//! it is first asked for, so a large dialect costs little more than the ops that a file uses.

use crate::ir::{Aspect, EffectKind};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

const HEADING: &str = "opscope-dialect 1 ";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A record whose fields are left out of the text when they are empty.
macro_rules! sparse {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $ty,)*
        }
    )*};
}

sparse! {
    OpEntry {
        summary: String,
        /// Each with its rule. A name ends in `?` if it is optional, and in `*` if it is variadic;
        /// after that may stand the attribute that divides it further.
        operands: Vec<(String, u32)>,
        results: Vec<(String, u32)>,
        attrs: Vec<(String, u32)>,
        /// The text of an attribute that is left out when it has this value.
        defaults: Vec<(String, String)>,
        /// Each with its fewest and most blocks.
        regions: Vec<(String, u32, Option<u32>)>,
        successors: Vec<String>,
        traits: Vec<String>,
        /// `None` if the record does not list them.
        effects: Option<Vec<(EffectKind, String, String)>>,
        agreements: Vec<(Aspect, Vec<String>)>,
        /// A group, the one whose type decides its own, and the C++ functions that lead from there.
        derived: Vec<(String, String, Vec<String>)>,
        parents: Vec<String>,
        terminator: String,
        default_dialect: String,
        format: String,
    }

    /// A constraint on a type or an attribute.
    Rule {
        what: String,
        test: Test,
        /// The text of the only type that it admits.
        only: String,
        /// The C++ class of that type, where no text is known.
        only_class: String,
        spelling: Spelling,
        is_native: bool,
    }

    EnumEntry {
        width: u32,
        cases: Vec<(String, u64)>,
        separator: String,
        has_primary_groups: bool,
    }

    /// A dialect's type or attribute.
    NotationEntry {
        parameters: Vec<Parameter>,
        /// Empty if its syntax is C++.
        format: String,
        /// It may be followed by `: type`.
        is_typed: bool,
        /// It is printed as an alias, named after it.
        has_alias: bool,
    }

    Parameter {
        name: String,
        kind: ParameterKind,
        is_optional: bool,
        /// The text of the value that it has when it is left out, if it has one.
        default: String,
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spelling {
    #[default]
    Full,
    Untyped(String),
    Enum(String),
    NamedEnum(String, String),
    Stripped(String),
    SymbolName,
    Flag,
    List(String),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    #[default]
    Attr,
    Type,
    StrippedAttr(String),
    StrippedType(String),
    Integer,
    Unsigned,
    Bool,
    Float,
    String,
    /// A word that only C++ can check, such as `DW_TAG_member`.
    Keyword,
    Enum(String),
    /// In quotes, unless it is one word.
    QuotedEnum(String),
    List(Box<ParameterKind>),
}

/// A question about a type or an attribute.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    #[default]
    Unchecked,
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    /// One of MLIR's builtin classes.
    Is(String),
    /// A dialect's type or attribute.
    Named(String),
    /// A builtin scalar type, by its text. `int32` stands for that width with any sign.
    Scalar(String),
    Rank(Bounds),
    /// The number of elements.
    Count(Bounds),
    Value(Bounds),
    Element(Box<Test>),
    /// Asks of an attribute's type, or of the type that it holds.
    Type(Box<Test>),
    Each(Box<Test>),
}

/// The least and the most.
pub type Bounds = (Option<i64>, Option<i64>);

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    Op,
    Type,
    Attr,
    Rule,
    Enum,
}

impl EntryKind {
    fn word(self) -> &'static str {
        ["op", "type", "attr", "rule", "enum"][self as usize]
    }
}

pub(super) fn write_heading(dialect: &str) -> String {
    format!("{HEADING}{dialect}\n")
}

pub(super) fn write_entry(table: &mut String, kind: EntryKind, name: &str, entry: &impl Serialize) {
    let json = serde_json::to_string(entry).expect("an entry is plain data");
    table.extend([kind.word(), " ", name, " ", &json, "\n"]);
}

pub struct Table {
    text: Arc<str>,
    dialect: String,
    /// From `kind name` to the place of its JSON.
    entries: FxHashMap<Box<str>, Range<usize>>,
}

impl Table {
    /// `None` unless the text is a table.
    pub fn read(text: Arc<str>) -> Option<Self> {
        let dialect = text.strip_prefix(HEADING)?.lines().next().filter(|name| !name.is_empty())?.to_owned();
        let mut entries = FxHashMap::default();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            if let Some(json) = line.find(" {") {
                entries.insert(line[..json].into(), start + json..start + line.len());
            }
            start += line.len();
        }
        Some(Self { text, dialect, entries })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn dialect(&self) -> &str {
        &self.dialect
    }

    /// `None` also if the entry is damaged.
    pub fn get<T: DeserializeOwned>(&self, kind: EntryKind, name: &str) -> Option<T> {
        let place = self.entries.get(format!("{} {name}", kind.word()).as_str())?;
        serde_json::from_str(&self.text[place.clone()]).ok()
    }

    /// In the order of the text.
    pub fn names(&self, kind: EntryKind) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(move |line| line.strip_prefix(kind.word())?.strip_prefix(' ')?.split(' ').next())
    }
}
