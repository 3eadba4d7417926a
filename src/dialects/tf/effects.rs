//! The effects that `facts.txt` declares, applied to one op.

use super::facts::Facts;
use super::views::*;
use crate::analysis::tf::holds_resource;
use crate::ir::{Effect, EffectKind, Ir, Op, Value, View};

/// Reads `kind:resource` or `kind:resource@group`.
pub fn parse_effect(word: &'static str) -> Option<(EffectKind, &'static str, Option<usize>)> {
    let (kind, target) = word.split_once(':')?;
    let kind = match kind {
        "read" => EffectKind::Read,
        "write" => EffectKind::Write,
        "allocate" => EffectKind::Allocate,
        "free" => EffectKind::Free,
        _ => return None,
    };
    match target.split_once('@') {
        Some((resource, group)) => Some((kind, resource, Some(group.parse().ok()?))),
        None => Some((kind, target, None)),
    }
}

pub fn effects(ir: &Ir, op: Op) -> Vec<Effect> {
    // A module talks to the host only through the functions that it lists.
    if XlaCallModule::cast(ir, op).is_some_and(|call| call.function_list(ir).unwrap_or_default().is_empty()) {
        return Vec::new();
    }
    let declared = Facts::of(ir.name(op)).map_or("", |facts| facts.effects);
    let mut effects = Vec::new();
    for (kind, resource, group) in declared.split_whitespace().filter_map(parse_effect) {
        let Some(group) = group else {
            effects.push(Effect { kind, on: None, resource });
            continue;
        };
        let mut values = values_in_group(ir, op, kind, group);
        if kind == EffectKind::Write
            && let Some(execute) = TPUExecuteAndUpdateVariables::cast(ir, op)
        {
            let mut updates = execute.device_var_updates_indices(ir).unwrap_or_default().iter();
            values.retain(|_| updates.next().and_then(|index| index.as_i64()).is_some_and(|index| index >= 0));
        }
        effects.extend(values.into_iter().map(|value| Effect { kind, on: Some(value), resource }));
    }
    effects
}

fn values_in_group(ir: &Ir, op: Op, kind: EffectKind, group: usize) -> Vec<Value> {
    if kind == EffectKind::Allocate {
        return ir.results_at(op, group).collect();
    }
    // The arguments of a compiled program mix handles with plain tensors.
    let is_mixed = ir.def(op).and_then(|def| def.operands.get(group)).is_some_and(|group_def| group_def.name == "args");
    ir.operands_at(op, group).filter(|&value| !is_mixed || holds_resource(ir.ty(value))).collect()
}
