//! Pairs results, blocks and arguments, once the ops are paired.

use super::Pairing;
use super::matcher::Matcher;
use crate::ir::{Block, Ir, Op, Value, ValueDef};
use crate::syntax::suffix_len;
use rustc_hash::{FxHashMap, FxHashSet};

struct Pairer<'a> {
    before: &'a Ir,
    after: &'a Ir,
    values: Pairing,
    /// The lists of results or arguments whose length changed, so that places in them mean little.
    resized: FxHashSet<(Value, Value)>,
}

pub fn pair_values(matcher: &Matcher) -> Pairing {
    let [old, new] = &matcher.sides;
    let (before, after) = (old.ir, new.ir);
    let ops: Vec<(Op, Op)> = matcher.pairs().map(|(x, y)| (old.nodes[x].op, new.nodes[y].op)).collect();
    let values = Pairing::new(before.value_count(), after.value_count());
    let mut pairer = Pairer { before, after, values, resized: FxHashSet::default() };
    for &(old, new) in &ops {
        pairer.pair_lists(&before.results(old).collect::<Vec<_>>(), &after.results(new).collect::<Vec<_>>());
        for (&old, &new) in before.regions(old).iter().zip(after.regions(new)) {
            if let (Some(old), Some(new)) = (before.entry_block(old), after.entry_block(new)) {
                pairer.pair_blocks(old, new);
            }
        }
    }
    pairer.pair_later_blocks(&ops);
    for &(old, new) in ops.iter().filter(|&&(old, new)| before.operand_count(old) == after.operand_count(new)) {
        before.operands(old).zip(after.operands(new)).for_each(|(old, new)| pairer.pair_by_use(old, new));
    }
    pairer.values
}

/// The first of the results or arguments that the value is among.
fn list_head(ir: &Ir, value: Value) -> Option<Value> {
    match ir.value_def(value) {
        ValueDef::Result(op, _) => ir.results(op).next(),
        ValueDef::Argument(block, _) => ir.arguments(block).first().copied(),
        ValueDef::Label(_) | ValueDef::Undefined => None,
    }
}

/// The name of a value that is used but never defined, as in a fragment.
fn undefined_name(ir: &Ir, value: Value) -> Option<&[u8]> {
    (ir.value_def(value) == ValueDef::Undefined).then(|| {
        let name = ir.name_offset(value).and_then(|at| ir.source().as_bytes().get(at as usize + 1..)).unwrap_or(&[]);
        &name[..suffix_len(name)]
    })
}

impl Pairer<'_> {
    fn pair_lists(&mut self, old: &[Value], new: &[Value]) {
        if old.len() == new.len() {
            old.iter().zip(new).for_each(|(old, new)| self.values.pair(old.number(), new.number()));
        } else if let (Some(&old), Some(&new)) = (old.first(), new.first()) {
            self.resized.insert((old, new));
        }
    }

    fn pair_blocks(&mut self, old: Block, new: Block) {
        let (old_label, new_label) = (self.before.label(old).number(), self.after.label(new).number());
        if self.values.after(old_label).is_none() && self.values.before(new_label).is_none() {
            self.values.pair(old_label, new_label);
            self.pair_lists(self.before.arguments(old), self.after.arguments(new));
        }
    }

    /// Each pair of ops votes for the blocks that it is in. Blocks with no votes follow their branches.
    fn pair_later_blocks(&mut self, ops: &[(Op, Op)]) {
        let (before, after) = (self.before, self.after);
        let mut votes = FxHashMap::default();
        for &(old, new) in ops {
            if let (Some(old), Some(new)) = (before.parent_block(old), after.parent_block(new))
                && !before.is_entry_block(old)
                && !after.is_entry_block(new)
            {
                *votes.entry((old, new)).or_insert(0) += 1;
            }
        }
        let mut ranked: Vec<_> =
            votes.into_iter().map(|(blocks, votes)| (std::cmp::Reverse::<u32>(votes), blocks)).collect();
        ranked.sort_unstable();
        let branches = ops.iter().flat_map(|&(old, new)| before.successors(old).zip(after.successors(new)));
        ranked.into_iter().map(|(_, blocks)| blocks).chain(branches).for_each(|(old, new)| self.pair_blocks(old, new));
    }

    fn pair_by_use(&mut self, old: Value, new: Value) {
        if self.values.after(old.number()).is_some() {
            return;
        }
        let heads = list_head(self.before, old).zip(list_head(self.after, new));
        let is_one_name =
            undefined_name(self.before, old).is_some_and(|name| Some(name) == undefined_name(self.after, new));
        if is_one_name || heads.is_some_and(|heads| self.resized.contains(&heads)) {
            self.values.pair(old.number(), new.number());
        }
    }
}
