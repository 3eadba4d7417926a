//! Colours ops by their cost, or by an attribute. An op that lacks that takes it from the nearest op around.

use super::heat::Heat;
use crate::input::shortened;
use crate::ir::{Attr, Dict, Ir, Op, SYMBOL_NAME, SYMBOL_VISIBILITY};
use crate::workspace::scene::Side;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::cell::RefCell;

const MAX_TINTS: usize = 64;
const MAX_CHOICES: usize = 12;
/// What groups ops in TensorFlow comes first among the choices.
const GROUPING_ATTRS: [&str; 5] =
    ["device", "_replication_info", "_tpu_replicate", "_xla_outside_compilation", "_xla_compile_device_type"];

#[derive(Default)]
pub struct Tints {
    heat: Option<Heat>,
    attr_name: String,
    /// It only grows, so that a value keeps its colour from step to step.
    values: RefCell<IndexSet<Attr, FxBuildHasher>>,
}

fn all_dicts(ir: &Ir) -> impl Iterator<Item = Dict> {
    let (mut seen, mut last) = (FxHashSet::default(), Dict::empty());
    let ops = (1..=ir.op_count() as u32).map(Op::from_number);
    let dicts = ops.map(|op| ir.attrs(op)).chain(ir.all_properties().filter_map(Attr::as_dict));
    dicts.filter(move |&dict| !dict.is_empty() && std::mem::replace(&mut last, dict) != dict && seen.insert(dict))
}

impl Tints {
    pub fn new(side: &Side, attr_name: &str) -> Self {
        let tints = Self { heat: Heat::named(side, attr_name), attr_name: attr_name.to_owned(), ..Self::default() };
        if !attr_name.is_empty() {
            all_dicts(&side.ir).filter_map(|dict| dict.get(attr_name)).for_each(|value| _ = tints.index_of(value));
        }
        tints
    }

    fn index_of(&self, value: Attr) -> Option<u32> {
        let mut values = self.values.borrow_mut();
        if values.len() < MAX_TINTS && value.as_str() != Some("") {
            values.insert(value);
        }
        values.get_index_of(&value).map(|index| index as u32)
    }

    pub fn of_op(&self, side: &Side, op: Op) -> Option<u32> {
        if self.attr_name.is_empty() {
            return None;
        }
        if let Some(heat) = &self.heat {
            return heat.of_ops(side, &[op]);
        }
        let ir = &side.ir;
        let mut ops = std::iter::once(op).chain(side.wrapped_op(op)).chain(ir.ancestors(op));
        ops.find_map(|op| self.index_of(ir.attr(op, &self.attr_name)?))
    }

    /// The tint of a folded group: the one that all its tinted ops have.
    pub fn of_ops(&self, side: &Side, ops: &[Op]) -> Option<u32> {
        if let Some(heat) = &self.heat {
            return heat.of_ops(side, ops);
        }
        let mut tints = ops.iter().filter_map(|&op| self.of_op(side, op));
        tints.next().filter(|&first| tints.all(|tint| tint == first))
    }

    pub fn legend(&self) -> Vec<String> {
        if let Some(heat) = &self.heat {
            return heat.legend();
        }
        let label = |value: &Attr| shortened(&value.as_str().map_or_else(|| value.to_string(), str::to_owned), 60);
        self.values.borrow().iter().map(label).collect()
    }
}

/// The string attributes that divide the module's ops into a few groups.
pub fn tint_choices(ir: &Ir) -> Vec<String> {
    let mut values = IndexMap::<&str, FxHashSet<Attr>, FxBuildHasher>::default();
    for &(name, value) in all_dicts(ir).flat_map(Dict::entries) {
        if value.as_str().is_some_and(|text| !text.is_empty())
            && ![SYMBOL_NAME, SYMBOL_VISIBILITY].contains(&name.as_str())
        {
            values.entry(name.as_str()).or_default().insert(value);
        }
    }
    let grouping = GROUPING_ATTRS.into_iter().filter(|name| values.contains_key(name));
    let others =
        values.iter().filter(|(name, seen)| !GROUPING_ATTRS.contains(name) && (2..=MAX_TINTS).contains(&seen.len()));
    grouping.chain(others.map(|(&name, _)| name)).take(MAX_CHOICES).map(str::to_owned).collect()
}
