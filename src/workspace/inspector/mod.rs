//! What the inspector says about a selection, as generic sections.

mod affine_maps;
mod aliases;
mod constants;
mod grids;
mod identity;
mod layouts;
mod protos;
mod quantized;
mod queries;
mod side_effects;

pub use identity::summary;

use super::phrasing::quiet;
use super::protocol::{Entry, Section};
use super::scene::{Entity, Lens};
use crate::ir::{Evidence, Op, Why};

/// A list in the inspector shows this many entries, and says how many more there are.
const MAX_ENTRIES: usize = 100;

/// Further sections about an op, or about the op that defines a selected value.
#[rustfmt::skip]
static ABOUT_OPS: &[fn(Lens, Op) -> Option<Section>] = &[
    constants::constant,
    side_effects::side_effects,
    identity::attributes,
    protos::decoded,
];

/// The section that says what the selection is, and those that follow it.
pub fn sections(lens: Lens, entity: Entity) -> (Section, Vec<Section>) {
    let mut sections = match entity {
        Entity::Value(value) => {
            let [uses, users] = queries::uses_and_users(lens, &[value]);
            vec![queries::defining_op(lens, value), uses, users, queries::parent_region(lens, lens.value_region(value))]
        }
        Entity::Op(op) => {
            let [uses, users] = queries::uses_and_users(lens, &lens.results(op).collect::<Vec<_>>());
            vec![queries::operand_sources(lens, op), uses, users, queries::parent_region(lens, lens.parent_region(op))]
        }
        Entity::Block(block) => {
            vec![queries::edges(lens, block), queries::parent_region(lens, lens.block_region(block))]
        }
        Entity::Region(region) => vec![queries::captures(lens, &[region])],
        Entity::Symbol(symbol) => vec![queries::symbol_uses(lens, symbol)],
    };
    let op = match entity {
        Entity::Op(op) | Entity::Symbol(op) => Some(op),
        Entity::Value(value) => lens.defining_op(value),
        _ => None,
    };
    if let Entity::Op(op) = entity
        && !lens.regions(op).is_empty()
    {
        sections.push(queries::captures(lens, lens.regions(op)));
    }
    let value = match entity {
        Entity::Value(value) => Some(value),
        _ => op.and_then(|op| lens.results(op).next()),
    };
    sections.extend(value.and_then(|value| quantized::quantized_type(lens.ty(value))));
    sections.extend(op.into_iter().flat_map(|op| ABOUT_OPS.iter().filter_map(move |about| about(lens, op))));
    (identity::identity(lens, entity), sections)
}

/// The grids of a selection's layouts and affine maps, around the point.
pub fn pictures(lens: Lens, entity: Entity, point: &[u32]) -> Vec<Section> {
    let mut sections = layouts::of_entity(lens, entity, point);
    if let Entity::Op(op) = entity {
        sections.extend(affine_maps::of_op(lens, op, point));
    }
    sections
}

/// The answers that decided a rewrite. `lens` shows the module as the pass saw it.
pub fn evidence_sections(lens: Lens, why: &Why) -> Vec<Section> {
    let sections = why.evidence.iter().take(12).filter_map(|&evidence| {
        let (about, section) = match evidence {
            Evidence::Uses(value) | Evidence::Users(value) => {
                let [uses, users] = queries::uses_and_users(lens, &[value]);
                (Entity::Value(value), if evidence == Evidence::Uses(value) { uses } else { users })
            }
            Evidence::DefiningOp(value) => (Entity::Value(value), queries::defining_op(lens, value)),
            Evidence::ParentRegion(value) => {
                (Entity::Value(value), queries::parent_region(lens, lens.value_region(value)))
            }
            Evidence::ParentRegionOfOp(op) => (Entity::Op(op), queries::parent_region(lens, lens.parent_region(op))),
        };
        let name = super::phrasing::label(&lens, &lens.side.names, about);
        let summary = format!("of {name}, as the pass saw it");
        lens.has(about).then_some(Section { summary, tone: super::protocol::Tone::Rewrite, ..section })
    });
    sections.collect()
}

pub fn section(title: &str, summary: impl Into<String>, entries: impl IntoIterator<Item = Entry>) -> Section {
    let mut entries: Vec<Entry> = entries.into_iter().take(MAX_ENTRIES + 1).collect();
    if entries.len() > MAX_ENTRIES {
        entries[MAX_ENTRIES] = remark("and more");
    }
    Section { title: title.into(), summary: summary.into(), entries, ..Section::default() }
}

/// A line of secondary words.
pub fn remark(words: impl Into<String>) -> Entry {
    Entry::Line(vec![quiet(words)])
}
