//! A tolerant view of TableGen's JSON: a field that is missing or of another kind reads as empty.

use serde_json::{Map, Value};

#[derive(Clone, Copy)]
pub struct Records<'a>(pub &'a Map<String, Value>);

#[derive(Clone, Copy)]
pub struct Record<'a> {
    all: Records<'a>,
    fields: &'a Value,
}

/// One `constraint:$name` of a list such as `(ins …)`.
pub struct Argument<'a> {
    pub name: &'a str,
    pub record: Option<Record<'a>>,
    /// What stands in place of a record: a C++ type.
    pub text: &'a str,
}

impl<'a> Records<'a> {
    fn get(self, name: &Value) -> Option<Record<'a>> {
        Some(Record { all: self, fields: self.0.get(name.as_str()?)? })
    }

    pub fn instances_of(self, class: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let names = self.0.get("!instanceof").and_then(|classes| classes[class].as_array());
        names.into_iter().flatten().filter_map(move |name| self.get(name))
    }
}

impl<'a> Record<'a> {
    pub fn name(self) -> &'a str {
        self.text("!name")
    }

    pub fn is(self, class: &str) -> bool {
        self.texts("!superclasses").any(|name| name == class)
    }

    pub fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or_default()
    }

    pub fn texts(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.fields[field].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn integer(self, field: &str) -> Option<i64> {
        self.fields[field].as_i64()
    }

    pub fn flag(self, field: &str) -> bool {
        self.integer(field).is_some_and(|bit| bit != 0)
    }

    pub fn record(self, field: &str) -> Option<Self> {
        self.all.get(&self.fields[field]["def"])
    }

    pub fn records(self, field: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.fields[field].as_array().into_iter().flatten().filter_map(move |item| self.all.get(&item["def"]))
    }

    pub fn arguments(self, field: &str) -> impl Iterator<Item = Argument<'a>> + use<'a> {
        self.fields[field]["args"].as_array().into_iter().flatten().map(move |pair| Argument {
            name: pair[1].as_str().unwrap_or_default(),
            record: self.all.get(&pair[0]["def"]),
            text: pair[0].as_str().unwrap_or_default(),
        })
    }

    /// The record, then what it wraps, and so on. The chain is cut short, as made-up records may loop.
    pub fn chain(self, field: &'static str) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self), move |outer| outer.record(field)).take(16)
    }

    /// The name of the dialect of an op, a type or an attribute.
    pub fn dialect(self) -> &'a str {
        self.record("opDialect").or_else(|| self.record("dialect")).map_or("", |dialect| dialect.text("name"))
    }
}
