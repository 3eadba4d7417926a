//! What a selection is: its kind, type, attributes and place in the source.

use super::queries::use_count;
use super::{remark, section};
use crate::input::shortened;
use crate::ir::{Attr, Op, Value};
use crate::workspace::phrasing::{code, counted, label, link, op_entry, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Section, Span, Text};
use crate::workspace::scene::{Entity, Lens};

/// Printing a larger attribute only to cut it short would make a click slow.
const MAX_PRINTED_BYTES: u64 = 4096;

fn type_of(lens: Lens, value: Value) -> Span {
    if lens.ty(value).is_unknown() {
        quiet("hidden by unknown syntax")
    } else {
        Span::Code(shortened(&lens.ty(value).to_string(), 400))
    }
}

fn values_field(lens: Lens, name: &str, values: impl Iterator<Item = Value>) -> Option<Entry> {
    let links: Text = values.take(100).flat_map(|value| [link(lens, Entity::Value(value)), plain(" ")]).collect();
    (!links.is_empty()).then(|| Entry::Field(name.into(), links))
}

pub fn identity(lens: Lens, entity: Entity) -> Section {
    let name = label(&lens, &lens.side.names, entity);
    match entity {
        Entity::Value(value) => {
            let title = if lens.defining_op(value).is_some() { "Value" } else { "Block argument" };
            section(title, name, [Entry::Field("type".into(), vec![type_of(lens, value)])])
        }
        Entity::Op(op) => {
            let about = match (lens.def(op), lens.kept_text(op)) {
                (_, Some(_)) => {
                    "Its syntax is unknown, so its structure was inferred from the text. Passes assume that it may do anything."
                }
                (None, _) => "opscope does not know this op. Passes assume that it may do anything.",
                (Some(def), _) => def.summary,
            };
            let about = (!about.is_empty()).then(|| remark(about));
            section(
                "Op",
                lens.written_name(op),
                about.into_iter().chain(values_field(lens, "results", lens.results(op))),
            )
        }
        Entity::Block(block) => {
            section("Block", name, values_field(lens, "arguments", lens.arguments(block).iter().copied()))
        }
        Entity::Region(region) => {
            let owner = lens.region_op(region).map(|op| Entry::Field("parent op".into(), op_entry(lens, op)));
            let arguments = lens
                .entry_block(region)
                .and_then(|block| values_field(lens, "arguments", lens.arguments(block).iter().copied()));
            section("Region", name, owner.into_iter().chain(arguments))
        }
        Entity::Symbol(op) => {
            let visibility = Entry::Field("visibility".into(), vec![plain(lens.visibility(op))]);
            section("Symbol", name, [Entry::Field("definition".into(), op_entry(lens, op)), visibility])
        }
    }
}

/// One line, for the status bar.
pub fn summary(lens: Lens, entity: Entity) -> Text {
    match entity {
        Entity::Value(value) => vec![
            code(lens.value_name(value)),
            plain(" : "),
            type_of(lens, value),
            quiet(format!(" · {}", use_count(lens, value))),
        ],
        Entity::Op(op) => {
            vec![code(lens.written_name(op)), quiet(format!(" {}", lens.def(op).map_or("", |def| def.summary)))]
        }
        Entity::Symbol(op) => op_entry(lens, op),
        _ => vec![code(label(&lens, &lens.side.names, entity))],
    }
}

pub fn attributes(lens: Lens, op: Op) -> Option<Section> {
    let properties = lens.properties(op).and_then(Attr::as_dict).unwrap_or_default();
    let all = properties.entries().iter().chain(lens.attrs(op).entries());
    let shown: Vec<_> = all.filter(|&&(name, value)| !lens.op_name(op).is_default(name.as_str(), value)).collect();
    let entries = shown.iter().map(|&&(name, value)| {
        let text = match value.ty() {
            _ if value.extent().bytes <= MAX_PRINTED_BYTES => vec![code(value)],
            Some(ty) => vec![quiet("a large constant of type "), code(ty)],
            None => vec![quiet("too large to show")],
        };
        Entry::Field(shortened(name.as_str(), 60), text)
    });
    (!shown.is_empty()).then(|| section("Attributes", shown.len().to_string(), entries))
}

/// The ops whose locations lead to the same line of the same source file, the op itself among them.
pub fn ops_from_same_line(lens: Lens, op: Op) -> Vec<Op> {
    let source_line = |op| lens.location(op)?.source_position().map(|(file, line, _)| (file, line));
    source_line(op).map_or_else(Vec::new, |line| {
        lens.walk(lens.root()).filter(|&other| source_line(other) == Some(line)).collect()
    })
}

pub fn location(lens: Lens, op: Op) -> Option<Section> {
    let location = lens.location(op)?;
    let printed = (location.extent().bytes <= MAX_PRINTED_BYTES).then(|| Entry::Preformatted(location.to_string()));
    let (summary, offer) = location.source_position().map_or((String::new(), None), |(file, line, _)| {
        let offer =
            Span::Button("Select all ops from this line".into(), Action::SelectSourceLine(lens.target(Entity::Op(op))));
        (format!("{}:{line}", shortened(file.rsplit('/').next().unwrap_or(file), 60)), Some(Entry::Line(vec![offer])))
    });
    Some(section("Location", summary, printed.into_iter().chain(offer)))
}

impl crate::workspace::frame::Frame<'_> {
    /// The ops that "select all ops from this line" found.
    pub(in crate::workspace) fn same_line_section(&self, lens: Lens) -> Option<Section> {
        let entries = self.marks.same_line_ops.iter().map(|&op| Entry::Line(op_entry(lens, op)));
        (!self.marks.same_line_ops.is_empty())
            .then(|| section("From the same source line", counted(self.marks.same_line_ops.len(), "op"), entries))
    }
}
