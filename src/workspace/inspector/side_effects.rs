//! For a TensorFlow op: its effects, the resources that it may touch, and the ops that it must stay after and before.

use super::{MAX_ENTRIES, remark, section};
use crate::analysis::tf::{Access, Resource, SideEffects, holds_resource};
use crate::ir::{Effect, EffectKind, Op, Trait, Value};
use crate::workspace::phrasing::{code, counted, link, op_entry, plain};
use crate::workspace::protocol::{Entry, Section, Text};
use crate::workspace::scene::{Entity, Lens};

/// The analysis runs on each click, so it reads no more of a function and its callees than this.
const MAX_ANALYSED_OPS: usize = 50_000;
/// Each list gets a share of the section, so that a long one does not hide the next.
const MAX_LISTED: usize = MAX_ENTRIES / 5 - 1;

pub fn side_effects(lens: Lens, op: Op) -> Option<Section> {
    if !matches!(lens.dialect(op), "tf" | "tf_device" | "tf_executor") {
        return None;
    }
    let handles: Vec<Value> = lens.results(op).filter(|&result| holds_resource(lens.ty(result))).collect();
    if handles.is_empty() && lens.is_effect_free(op) {
        return Some(section("Side effects", "none", []));
    }
    let declared = lens.own_effects(op).unwrap_or_default();
    let mut entries = fields("declares", declared.iter().map(|&effect| effect_text(lens, effect)));
    let function = lens.ancestors(op).find(|&outer| lens.has_trait(outer, Trait::FunctionLike))?;
    let Some(analysis) = SideEffects::of_small(&lens, function, MAX_ANALYSED_OPS) else {
        let limit = counted(MAX_ANALYSED_OPS, "op");
        entries.push(remark(format!("Order is shown only where a function and its callees have at most {limit}.")));
        return Some(section("Side effects", "", entries));
    };
    let named = handles.iter().flat_map(|&handle| analysis.aliases().resources(handle));
    entries.extend(fields("gives a handle to", named.map(|&resource| resource_text(lens, resource))));
    let accesses = analysis.accesses(op);
    entries.extend(fields("may touch", accesses.iter().map(|&access| access_text(lens, access))));
    for (key, ops) in [("must stay after", analysis.predecessors(op)), ("must stay before", analysis.successors(op))] {
        entries.extend(fields(key, ops.iter().map(|&other| op_entry(lens, other))));
    }
    let summary = match accesses {
        [] => "none that order it",
        _ if accesses.iter().all(|access| access.kinds.is_read_only()) => "only reads",
        [Access { resource: Resource::Unknown, .. }] => "may do anything",
        _ => "changes state",
    };
    Some(section("Side effects", summary, entries))
}

fn fields(key: &str, texts: impl Iterator<Item = Text>) -> Vec<Entry> {
    let field = |(index, text)| match index {
        0 => Entry::Field(key.to_owned(), text),
        MAX_LISTED => remark("and more"),
        _ => Entry::Field(String::new(), text),
    };
    texts.take(MAX_LISTED + 1).enumerate().map(field).collect()
}

fn effect_text(lens: Lens, Effect { kind, on, resource }: Effect) -> Text {
    let verb = match kind {
        EffectKind::Read => "reads ",
        EffectKind::Write => "writes ",
        EffectKind::Allocate => "allocates ",
        EffectKind::Free => "frees ",
    };
    let handle = on.into_iter().flat_map(|handle| [plain(" "), link(lens, Entity::Value(handle))]);
    [plain(verb), code(resource)].into_iter().chain(handle).collect()
}

fn access_text(lens: Lens, Access { resource, kinds }: Access) -> Text {
    [resource_text(lens, resource), vec![plain(if kinds.is_read_only() { ", to read it" } else { ", to change it" })]]
        .concat()
}

fn resource_text(lens: Lens, resource: Resource) -> Text {
    match resource {
        Resource::Unknown => vec![plain("any resource")],
        Resource::Kind(kind) => vec![plain("any "), code(kind)],
        Resource::Handle(handle) => vec![plain("the resource behind "), link(lens, Entity::Value(handle))],
        Resource::Implicit { kind, instance: "" } => vec![code(kind)],
        Resource::Implicit { kind, instance } => vec![code(kind), plain(" for "), code(instance)],
        Resource::Private(op) => vec![plain("the private state of "), link(lens, Entity::Op(op))],
    }
}
