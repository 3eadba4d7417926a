//! The answers to the query, at the position in sight.

use super::inspector::{remark, section};
use super::phrasing::{counted, link, op_entry, plain};
use super::protocol::{Entry, Section, Tone};
use super::scene::{Element, Entity, Lens, Side};
use crate::query::{Found, Item, Kind, QueryError, parse};

pub struct Answers {
    kind: Kind,
    /// In text order.
    pub items: Vec<Item>,
    caveat: Option<String>,
}

impl Answers {
    /// `None` without a query.
    pub fn new(side: &Side, text: &str) -> Option<Result<Self, QueryError>> {
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        Some(parse(text).map(|query| {
            let Found { mut items, caveat } = query.run(&side.ir, &side.names);
            items.sort_by_cached_key(|item| side.row_of(Element::Op(item.op(&side.ir)?)));
            Self { kind: query.kind, items, caveat }
        }))
    }

    /// Such as "3 ops".
    pub fn count(&self) -> String {
        counted(self.items.len(), self.kind.noun()) + if self.caveat.is_some() { ", perhaps more" } else { "" }
    }

    pub fn section(&self, lens: Lens) -> Section {
        let entries = self.items.iter().filter_map(|&item| {
            let lead = match item {
                Item::Op(_) => Vec::new(),
                Item::Value(value) => vec![link(lens, Entity::Value(value)), plain(" of ")],
                Item::Use(operand) => vec![plain(format!("operand #{} of ", lens.operand_number(operand)))],
                Item::Region(region) => vec![link(lens, Entity::Region(region)), plain(" of ")],
            };
            Some(Entry::Line([lead, op_entry(lens, item.op(&lens)?)].concat()))
        });
        let (tone, preface) = match &self.caveat {
            Some(caveat) => (Tone::Warning, Some(Entry::Line(vec![plain(format!("{caveat}."))]))),
            None => (Tone::Plain, self.items.is_empty().then(|| remark("Nothing matches at this step."))),
        };
        Section { tone, ..section("Query", self.count(), preface.into_iter().chain(entries)) }
    }
}
