//! Makes a table of each dialect that a file of records defines.

use super::attributes::enum_entry;
use super::cpp::unqualified;
use super::records::{Record, Records};
use super::table::{write_entry, write_heading};
use super::{EntryKind, EnumEntry, Rule};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Whether a table keeps the summaries of ops and constraints.
#[derive(Clone, Copy, PartialEq)]
pub enum Prose {
    Kept,
    #[cfg(not(target_arch = "wasm32"))]
    Dropped,
}

/// An op, type or attribute, under its name in IR.
pub(super) struct Definition<'r> {
    pub name: String,
    pub record: Record<'r>,
    /// Its C++ class, with namespaces.
    class: String,
}

impl Definition<'_> {
    pub fn is_type(&self) -> bool {
        self.record.is("TypeDef")
    }

    /// Whether anything follows its name.
    pub fn has_syntax(&self) -> bool {
        self.record.flag("hasCustomAssemblyFormat") || !self.record.text("assemblyFormat").is_empty()
    }
}

/// Definitions by the last part of their C++ names.
type Classes<'r> = FxHashMap<String, Vec<Definition<'r>>>;

pub(super) struct Importer<'r> {
    prose: Prose,
    ops: Classes<'r>,
    notations: Classes<'r>,
    all_enums: Vec<Record<'r>>,
    /// What follows is of the table at hand.
    dialect: &'r str,
    rules: IndexMap<u32, String, FxBuildHasher>,
    enums: IndexMap<&'r str, EnumEntry, FxBuildHasher>,
}

/// Whether the text looks like the output of `llvm-tblgen --dump-json`, whose keys are sorted.
pub fn is_records(text: &str) -> bool {
    let key = text.trim_start().strip_prefix('{').map(str::trim_start);
    key.is_some_and(|key| key.starts_with("\"!instanceof\"") || key.starts_with("\"!tablegen_json_version\""))
}

/// The tables of the dialects that `is_wanted` picks, given the name and whether any op is defined.
pub fn import(json: &str, prose: Prose, is_wanted: &dyn Fn(&str, bool) -> bool) -> Result<Vec<String>, String> {
    const EXPECTED: &str = "expected the output of `llvm-tblgen --dump-json`";
    let all: serde_json::Value = serde_json::from_str(json).map_err(|error| format!("{EXPECTED}: {error}"))?;
    let records = Records(all.as_object().filter(|all| all.contains_key("!instanceof")).ok_or(EXPECTED)?);
    let ops: Vec<Record> = records.instances_of("Op").collect();
    let is_named = |record: &Record| !record.text("mnemonic").is_empty() && record.dialect() != "builtin";
    let notations: Vec<Record> = records.instances_of("AttrOrTypeDef").filter(is_named).collect();
    let mut importer = Importer {
        prose,
        ops: classes(ops.iter().map(|&op| op_definition(op))),
        notations: classes(notations.iter().map(|&record| notation_definition(record))),
        all_enums: ["EnumInfo", "EnumAttrInfo"].iter().flat_map(|class| records.instances_of(class)).collect(),
        dialect: "",
        rules: IndexMap::default(),
        enums: IndexMap::default(),
    };
    let dialects: IndexSet<&str, FxBuildHasher> = ops.iter().chain(&notations).map(|it| it.dialect()).collect();
    let wanted = dialects.into_iter().filter(|&name| is_wanted(name, ops.iter().any(|op| op.dialect() == name)));
    Ok(wanted.map(|dialect| importer.table(dialect, &ops, &notations)).collect())
}

fn op_definition(record: Record) -> Definition {
    // A record's name is the op's class, after a prefix that ends in an underscore.
    let class = record.name().split_once('_').map_or(record.name(), |name| name.1);
    let class = format!("::{}::{class}", record.text("cppNamespace").trim_start_matches("::"));
    Definition { name: format!("{}.{}", record.dialect(), record.text("opName")), record, class }
}

fn notation_definition(record: Record) -> Definition {
    let namespace = record.record("dialect").map_or("", |dialect| dialect.text("cppNamespace"));
    let class = format!("::{}::{}", namespace.trim_start_matches("::"), record.text("cppClassName"));
    Definition { name: format!("{}.{}", record.dialect(), record.text("mnemonic")), record, class }
}

fn classes<'r>(definitions: impl Iterator<Item = Definition<'r>>) -> Classes<'r> {
    let mut classes = Classes::default();
    for definition in definitions {
        classes.entry(unqualified(&definition.class).to_owned()).or_default().push(definition);
    }
    classes
}

/// Whether C++ can name the class `full` by `written`.
fn is_named_by(full: &str, written: &str) -> bool {
    full.strip_suffix(written.trim_start_matches("::")).is_some_and(|outer| outer.is_empty() || outer.ends_with("::"))
}

/// Of several that fit, that of the dialect at hand; else none, unless there is just one.
fn find<'a, 'r>(classes: &'a Classes<'r>, written: &str, dialect: &str) -> Option<&'a Definition<'r>> {
    let fitting = classes.get(unqualified(written))?.iter().filter(|found| is_named_by(&found.class, written.trim()));
    let fitting: Vec<_> = fitting.collect();
    let own = fitting.iter().find(|found| found.record.dialect() == dialect);
    own.or(if fitting.len() == 1 { fitting.first() } else { None }).copied()
}

impl<'r> Importer<'r> {
    fn table(&mut self, dialect: &'r str, ops: &[Record<'r>], notations: &[Record<'r>]) -> String {
        (self.dialect, self.rules, self.enums) = (dialect, IndexMap::default(), IndexMap::default());
        let mut table = write_heading(dialect);
        let own = |records: &[Record<'r>], define: fn(Record<'r>) -> Definition<'r>| {
            let mut own: Vec<_> = records.iter().filter(|it| it.dialect() == dialect).map(|&it| define(it)).collect();
            own.sort_by(|a, b| a.name.cmp(&b.name));
            own
        };
        for op in own(ops, op_definition) {
            write_entry(&mut table, EntryKind::Op, &op.name, &self.op_entry(op.record));
        }
        for found in own(notations, notation_definition) {
            let kind = if found.is_type() { EntryKind::Type } else { EntryKind::Attr };
            write_entry(&mut table, kind, &found.name, &self.notation_entry(found.record));
        }
        for (number, json) in &self.rules {
            table += &format!("rule {number} {json}\n");
        }
        self.enums.iter().for_each(|(name, entry)| write_entry(&mut table, EntryKind::Enum, name, entry));
        table
    }

    pub(super) fn prose(&self, record: Record) -> String {
        if self.prose == Prose::Kept { super::ops::one_line(record.text("summary")) } else { String::new() }
    }

    /// The rule's number. It follows from the rule, so tables can be joined, and change little between versions.
    pub(super) fn use_rule(&mut self, rule: Rule) -> u32 {
        let json = serde_json::to_string(&rule).expect("a rule is plain data");
        let mut checksum = flate2::Crc::new();
        checksum.update(json.as_bytes());
        self.rules.insert(checksum.sum(), json);
        checksum.sum()
    }

    /// The enumeration's name in the table.
    pub(super) fn use_enum(&mut self, record: Record<'r>) -> String {
        self.enums.entry(record.name()).or_insert_with(|| enum_entry(record));
        record.name().to_owned()
    }

    /// The dialect's type or attribute of this C++ class.
    pub(super) fn definition(&self, class: &str) -> Option<&Definition<'r>> {
        find(&self.notations, class, self.dialect)
    }

    /// The name of the op of this C++ class, as the record of `user` writes it.
    pub(super) fn op_of_class(&self, class: &str, user: Record) -> Option<String> {
        let found = find(&self.ops, class, user.dialect()).map(|found| found.name.clone());
        found.or_else(|| is_named_by("::mlir::ModuleOp", class).then(|| "builtin.module".to_owned()))
    }

    pub(super) fn enum_of_class(&self, class: &str) -> Option<Record<'r>> {
        let full = |record: &Record| format!("{}::{}", record.text("cppNamespace"), record.text("className"));
        let is_candidate = |record: &Record| record.text("className") == unqualified(class);
        self.all_enums.iter().copied().filter(is_candidate).find(|record| is_named_by(&full(record), class))
    }

    /// The enumeration whose values this subclass of `IntegerAttr` holds.
    pub(super) fn enum_of_attr_class(&self, class: &str) -> Option<EnumEntry> {
        self.enum_of_class(class.strip_suffix("Attr")?).filter(|it| it.flag("genSpecializedAttr")).map(enum_entry)
    }
}
