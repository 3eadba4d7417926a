//! What a selection is: its kind, type and attributes.

use super::queries::use_count;
use super::{remark, section};
use crate::dialects::REGISTRY;
use crate::input::shortened;
use crate::ir::{Attr, Op, UNNAMED, Value};
use crate::workspace::phrasing::{code, label, link, op_entry, plain, quiet};
use crate::workspace::protocol::{Entry, Section, Span, Text};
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

/// What the op is, or else how much of it is known and why.
fn about_op(lens: Lens, op: Op) -> String {
    const ANYTHING: &str = "Passes assume that it may do anything.";
    let name = lens.written_name(op);
    let Some(named) = lens.registry().resolve(name).def() else {
        let inferred =
            if lens.inferred_syntax(op).is_some() { ", so its structure was inferred from the text" } else { "" };
        return format!(
            "opscope does not know this op{inferred}. {ANYTHING} Drop its dialect's records on the page to teach it."
        );
    };
    let summary = match named.summary {
        summary if summary.is_empty() || summary.ends_with('.') => summary.to_owned(),
        summary => format!("{summary}."),
    };
    let doubt = match (lens.def(op), REGISTRY.missing_syntax(name)) {
        (Some(_), _) => return summary,
        (None, Some(cause)) if lens.inferred_syntax(op).is_some() => {
            format!("Its structure was inferred from the text, because {cause}. The generic form is read exactly.")
        }
        (None, _) if lens.inferred_syntax(op).is_some() => {
            "Its text could not be read by its definition, so its structure was inferred.".to_owned()
        }
        (None, _) => format!("It does not fit its definition. {ANYTHING}"),
    };
    format!("{summary} {doubt}").trim_start().to_owned()
}

pub fn identity(lens: Lens, entity: Entity) -> Section {
    let name = label(&lens, &lens.side.names, entity);
    match entity {
        Entity::Value(value) => {
            let title = if lens.defining_op(value).is_some() { "Value" } else { "Block argument" };
            section(title, name, [Entry::Field("type".into(), vec![type_of(lens, value)])])
        }
        Entity::Op(op) => {
            let about = about_op(lens, op);
            let about = (!about.is_empty()).then(|| remark(&about));
            let operands =
                lens.def(op).map_or(&[][..], |def| def.operands).iter().enumerate().filter_map(|(declared, group)| {
                    let is_telling = lens.def(op)?.operands.len() > 1 && !group.name.starts_with(UNNAMED);
                    is_telling.then(|| values_field(lens, group.name, lens.group(op, declared)))?
                });
            let fields = values_field(lens, "results", lens.results(op)).into_iter().chain(operands);
            section("Op", lens.written_name(op), about.into_iter().chain(fields))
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
