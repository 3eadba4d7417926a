//! Compares two modules by structure: blind to value names, aliases, locations, and generic versus custom form.
//!
//! `matcher` pairs ops by ever weaker evidence, `values` pairs what they define, and `difference`
//! and `moves` say what happened to each pair. Every stage is near-linear.

mod aliases;
mod content;
mod difference;
mod few_edits;
mod gaps;
mod matcher;
mod moves;
mod sequences;
mod side;
mod spread;
#[cfg(test)]
mod tests;
mod text_hash;
mod values;

pub use aliases::{SharedAliases, source_line};
pub use moves::longest_increasing;
pub use sequences::align;

use crate::ir::{Ir, Op, Value};
use matcher::Matcher;
use side::{NONE, Side};

/// What happened to an op itself, whatever happened within its regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OpChange {
    Same,
    Moved,
    /// It may have moved as well.
    Modified,
    Added,
    Erased,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub change: OpChange,
    pub before: Option<Op>,
    pub after: Option<Op>,
}

/// A one-to-one pairing of ids, by their numbers; 0 is no partner.
struct Pairing {
    forward: Vec<u32>,
    backward: Vec<u32>,
}

impl Pairing {
    fn new(before: usize, after: usize) -> Self {
        Self { forward: vec![0; before + 1], backward: vec![0; after + 1] }
    }

    /// Does nothing if either has a partner.
    fn pair(&mut self, before: u32, after: u32) {
        if self.after(before).is_none() && self.before(after).is_none() {
            self.forward[before as usize] = after;
            self.backward[after as usize] = before;
        }
    }

    fn after(&self, before: u32) -> Option<u32> {
        self.forward.get(before as usize).copied().filter(|&number| number != 0)
    }

    fn before(&self, after: u32) -> Option<u32> {
        self.backward.get(after as usize).copied().filter(|&number| number != 0)
    }
}

pub struct Diff {
    /// Every op of both modules, in the order of the new text, with erased ops where they stood.
    pub entries: Vec<Entry>,
    ops: Pairing,
    /// Block labels too.
    values: Pairing,
    /// The ops, by their old id, whose unknown syntax reads differently.
    reworded: rustc_hash::FxHashSet<Op>,
    /// Of the old module, and of the new.
    meanings: [aliases::Meanings; 2],
}

impl Diff {
    pub fn op_after(&self, before: Op) -> Option<Op> {
        self.ops.after(before.number()).map(Op::from_number)
    }

    pub fn op_before(&self, after: Op) -> Option<Op> {
        self.ops.before(after.number()).map(Op::from_number)
    }

    pub fn value_after(&self, before: Value) -> Option<Value> {
        self.values.after(before.number()).map(Value::from_number)
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn count(&self, change: OpChange) -> usize {
        self.entries.iter().filter(|entry| entry.change == change).count()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.iter().all(|entry| entry.change == OpChange::Same)
    }
}

pub fn compare(before: &Ir, after: &Ir) -> Diff {
    let mut contents = content::Contents::default();
    let has_aliases = before.preamble().leading_aliases + after.preamble().leading_aliases > 0;
    let [old, new] = [before, after].map(|ir| Side::new(ir, &mut contents, has_aliases));
    let mut matcher = Matcher::new(old, new);
    matcher.run();
    let [old, new] = &matcher.sides;

    let mut ops = Pairing::new(before.op_count(), after.op_count());
    let mut reworded = rustc_hash::FxHashSet::default();
    for (x, y) in matcher.pairs() {
        ops.pair(old.nodes[x].op.number(), new.nodes[y].op.number());
        if old.nodes[x].wording != new.nodes[y].wording {
            reworded.insert(old.nodes[x].op);
        }
    }
    let meanings = matcher.sides.each_mut().map(|side| std::mem::take(&mut side.meanings));
    let mut diff = Diff { entries: Vec::new(), ops, values: values::pair_values(&matcher), reworded, meanings };
    diff.entries = list_entries(&matcher, &diff);
    diff
}

fn list_entries(matcher: &Matcher, diff: &Diff) -> Vec<Entry> {
    let [old, new] = &matcher.sides;
    let moved = moves::find_moves(matcher);
    let entry = |y: usize| {
        let (x, after) = (new.nodes[y].partner, new.nodes[y].op);
        if x == NONE {
            return Entry { change: OpChange::Added, before: None, after: Some(after) };
        }
        let before = old.nodes[x as usize].op;
        let change = match diff.differences(old.ir, new.ir, before).is_empty() {
            false => OpChange::Modified,
            true if moved[y] => OpChange::Moved,
            true => OpChange::Same,
        };
        Entry { change, before: Some(before), after: Some(after) }
    };
    let steady: Vec<_> = matcher.pairs().filter(|&(_, y)| !moved[y]).collect();
    let mut entries = Vec::with_capacity(new.nodes.len());
    let (mut next_x, mut next_y) = (0, 0);
    for (x, y) in moves::longest_increasing(&steady).into_iter().chain([(old.nodes.len(), new.nodes.len())]) {
        let erased = old.nodes[next_x..x].iter().filter(|node| node.partner == NONE);
        entries.extend(erased.map(|node| Entry { change: OpChange::Erased, before: Some(node.op), after: None }));
        entries.extend((next_y..new.nodes.len().min(y + 1)).map(entry));
        (next_x, next_y) = (x + 1, y + 1);
    }
    entries
}
