//! How the two ops of a pair differ.

use super::Diff;
use crate::ir::{Attr, Dict, Ir, Op, Part, Type, Value};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// It comes from another definition.
    Operand(usize),
    OperandType(usize),
    ResultType(usize),
    /// Of a region's entry block.
    Arguments(usize),
    Successor(usize),
    Attribute(&'static str),
    /// How many there are of these.
    Count(&'static str),
    /// In syntax that is not known.
    Text,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Operand(number) => write!(f, "operand {number}"),
            Self::OperandType(number) => write!(f, "type of operand {number}"),
            Self::ResultType(number) => write!(f, "type of result {number}"),
            Self::Arguments(number) => write!(f, "arguments of region {number}"),
            Self::Successor(number) => write!(f, "successor {number}"),
            Self::Attribute(name) => write!(f, "attribute {name}"),
            Self::Count(things) => write!(f, "number of {things}"),
            Self::Text => f.write_str("types or attributes"),
        }
    }
}

impl Diff {
    /// How an op of the old module differs from its partner.
    pub fn differences(&self, before: &Ir, after: &Ir, old: Op) -> Vec<Difference> {
        let Some(new) = self.op_after(old) else { return Vec::new() };
        let counts = |ir: &Ir, op| [ir.operand_count(op), ir.result_count(op), ir.successor_count(op)];
        let counts = ["operands", "results", "successors"]
            .into_iter()
            .zip(counts(before, old).into_iter().zip(counts(after, new)));
        let mut found: Vec<_> =
            counts.filter(|(_, (old, new))| old != new).map(|(things, _)| Difference::Count(things)).collect();

        let is_kept = |old: Value, new: Value| self.value_after(old) == Some(new);
        let successors =
            before.successors(old).zip(after.successors(new)).map(|(old, new)| (before.label(old), after.label(new)));
        found.extend(
            successors.enumerate().filter(|&(_, (old, new))| !is_kept(old, new)).map(|(n, _)| Difference::Successor(n)),
        );

        let is_inferred = [before.inferred_syntax(old).is_some(), after.inferred_syntax(new).is_some()];
        if is_inferred[0] != is_inferred[1] {
            // Unknown custom syntax against generic form: only the operands compare, and not their order.
            let kept: rustc_hash::FxHashSet<_> = before.operands(old).filter_map(|old| self.value_after(old)).collect();
            found.extend(
                after
                    .operands(new)
                    .enumerate()
                    .filter(|(_, new)| !kept.contains(new))
                    .map(|(n, _)| Difference::Operand(n)),
            );
            return found;
        }
        for (number, (old, new)) in before.operands(old).zip(after.operands(new)).enumerate() {
            if !is_kept(old, new) {
                found.push(Difference::Operand(number));
            } else if !is_inferred[0] && !self.is_same_type(before.ty(old), after.ty(new)) {
                found.push(Difference::OperandType(number));
            }
        }
        if is_inferred[0] {
            found.extend(self.reworded.contains(&old).then_some(Difference::Text));
        } else {
            self.compare_exact_parts((before, old), (after, new), &mut found);
        }
        found
    }

    fn is_same(&self, old: Part, new: Part) -> bool {
        self.meanings[0].of(old) == self.meanings[1].of(new)
    }

    fn is_same_type(&self, old: Type, new: Type) -> bool {
        self.is_same(Part::Type(old), Part::Type(new))
    }

    fn compare_exact_parts(&self, (before, old): (&Ir, Op), (after, new): (&Ir, Op), found: &mut Vec<Difference>) {
        let results = before.result_types(old).zip(after.result_types(new)).enumerate();
        let retyped = results.filter(|&(_, (old, new))| !self.is_same_type(old, new));
        found.extend(retyped.map(|(number, _)| Difference::ResultType(number)));
        if before.regions(old).len() != after.regions(new).len() {
            found.push(Difference::Count("regions"));
        }
        for (number, (&old, &new)) in before.regions(old).iter().zip(after.regions(new)).enumerate() {
            let Some((old, new)) = before.entry_block(old).zip(after.entry_block(new)) else { continue };
            let (old, new) = (before.arguments(old), after.arguments(new));
            let is_kept = |(&old, &new): (&Value, &Value)| self.is_same_type(before.ty(old), after.ty(new));
            if old.len() != new.len() || !old.iter().zip(new).all(is_kept) {
                found.push(Difference::Arguments(number));
            }
        }
        let meant = |side: usize| move |(name, value)| (name, self.meanings[side].of(Part::Attr(value)));
        let (old, new) = (|| attributes(before, old).map(meant(0)), || attributes(after, new).map(meant(1)));
        if !old().eq(new()) {
            let (old, new): (BTreeMap<_, _>, BTreeMap<_, _>) = (old().collect(), new().collect());
            let changed = old.iter().filter(|&(name, value)| new.get(name) != Some(value));
            let added = new.iter().filter(|&(name, _)| !old.contains_key(name));
            found.extend(changed.chain(added).map(|(name, _)| Difference::Attribute(name)));
        }
    }
}

/// Older printers put properties among the attributes, which is no change.
pub fn attributes(ir: &Ir, op: Op) -> impl Iterator<Item = (&'static str, Attr)> {
    let properties =
        ir.properties(op).map(|all| all.as_dict().unwrap_or_else(|| Dict::empty().with("properties", all)));
    let entries = ir.attrs(op).entries().iter().chain(properties.into_iter().flat_map(|all| all.entries()));
    entries.map(|&(name, value)| (name.as_str(), value))
}
