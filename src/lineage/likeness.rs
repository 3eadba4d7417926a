//! Scores how much a new op looks like the lowering of a lost one: by their names, the values that they use, and shape.

use super::structure::{Inference, is_constant};
use crate::ir::{Ir, Op, Trait, Type, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Of an op with regions, the operands of this many ops are looked at, and this many values are kept.
const MAX_OPS_LOOKED_AT: usize = 64;
const MAX_VALUES: usize = 32;
/// Names are compared by this many bytes.
const MAX_NAME_BYTES: usize = 40;

struct Features {
    /// An index into the names of its side.
    name: usize,
    /// What it and the ops within it use from outside, as values of the new module.
    values: Vec<Value>,
    result: Option<Type>,
    has_regions: bool,
    is_terminator: bool,
}

pub struct Likeness {
    lost: Vec<Features>,
    open: Vec<Features>,
    /// By old name, then by new name.
    names: Vec<Vec<u32>>,
}

/// Dialects name one thing alike, as `cmpi` and `icmp`, or `load` and `load`.
fn compare_names(old: &str, new: &str) -> u32 {
    let [a, b] = [old, new].map(|name| {
        let mnemonic = name.rsplit('.').next().unwrap_or(name).as_bytes();
        &mnemonic[..mnemonic.len().min(MAX_NAME_BYTES)]
    });
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let holds = |part: &[u8]| part.len() >= 3 && long.windows(part.len()).any(|other| other == part);
    // One letter may stand for the type, at either end.
    let differs_by_a_letter = short.len() == long.len() && short.windows(short.len().max(2) - 1).any(holds);
    if old == new {
        16
    } else if a == b {
        12
    } else {
        6 * u32::from(holds(short) || differs_by_a_letter)
    }
}

fn describe(ir: &Ir, ops: &[Op], translate: &dyn Fn(Value) -> Option<Value>) -> (Vec<Features>, Vec<&'static str>) {
    let mut names = IndexSet::<&str, FxBuildHasher>::default();
    let describe = |&op: &Op| {
        let used = ir.walk(op).take(MAX_OPS_LOOKED_AT).flat_map(|inner| ir.operands(inner));
        let outer = used.filter(|&value| !ir.is_defined_in(value, op)).filter_map(translate);
        let values: IndexSet<Value, FxBuildHasher> = outer.collect();
        Features {
            name: names.insert_full(ir.written_name(op)).0,
            values: values.into_iter().take(MAX_VALUES).collect(),
            result: ir.result_types(op).next(),
            has_regions: !ir.regions(op).is_empty(),
            is_terminator: ir.has_trait(op, Trait::Terminator),
        }
    };
    (ops.iter().map(describe).collect(), names.into_iter().collect())
}

impl Likeness {
    pub fn new(inference: &Inference, lost: &[Op], open: &[Op]) -> Self {
        let (before, after) = (inference.old.ir, inference.new.ir);
        let translate = |value| inference.diff.value_after(value).or_else(|| inference.replaced.get(&value).copied());
        // Every loop uses the same few indices, so those tell nothing.
        let is_telling = |value: Value| {
            !(after.defining_op(value).is_some_and(|op| is_constant(after, op)) && after.ty(value).is_index())
        };
        let (lost, old_names) = describe(before, lost, &|value| translate(value).filter(|&new| is_telling(new)));
        let (open, new_names) = describe(after, open, &|value| is_telling(value).then_some(value));
        let names = old_names.iter().map(|old| new_names.iter().map(|new| compare_names(old, new)).collect());
        Self { lost, open, names: names.collect() }
    }

    /// Of the lost and the open op at these indices. 0 if nothing speaks for the pair.
    pub fn of(&self, lost: usize, open: usize) -> u32 {
        let (old, new) = (&self.lost[lost], &self.open[open]);
        let shared = old.values.iter().filter(|value| new.values.contains(value)).count();
        let by_values = 16 * shared / (old.values.len() + new.values.len() - shared).max(1);
        let evidence =
            self.names[old.name][new.name] + by_values as u32 + u32::from(old.is_terminator && new.is_terminator);
        let by_shape = 3 * u32::from(old.result.is_some() && old.result == new.result)
            + 2 * u32::from(old.has_regions && new.has_regions);
        if evidence == 0 { 0 } else { evidence + by_shape }
    }
}
