//! What the journal says about each op: what befell it, why it was left alone, and what took its place.

use super::Recording;
use crate::ir::{Change, Ir, Op};
use crate::rewrite::{EventKind, subject};
use crate::workspace::scene::Entity;
use rustc_hash::FxHashMap;

/// In rising order of weight: of several in one rewrite, the last is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Modified,
    Moved,
    Created,
    Erased,
}

impl Fate {
    pub fn word(self) -> &'static str {
        match self {
            Self::Modified => "modified",
            Self::Moved => "moved",
            Self::Created => "created",
            Self::Erased => "erased",
        }
    }
}

#[derive(Default)]
pub struct History {
    /// Sorted, with positions in the journal's events.
    fates: Vec<(Op, u32, Fate)>,
    refusals: Vec<(Op, u32)>,
    successors: FxHashMap<Entity, Entity>,
    /// The first thing that each one replaced.
    predecessors: FxHashMap<Entity, Entity>,
}

fn entries_of<T>(sorted: &[T], op: Op, key: fn(&T) -> Op) -> &[T] {
    &sorted[sorted.partition_point(|entry| key(entry) < op)..sorted.partition_point(|entry| key(entry) <= op)]
}

impl History {
    pub fn new(ir: &Ir, recording: &Recording) -> Self {
        let mut history = Self::default();
        for (index, event) in (0..).zip(&recording.journal.events) {
            if event.kind == EventKind::Refusal {
                history.refusals.extend(subject(ir, &event.why).map(|op| (op, index)));
            }
            for &change in &recording.journal.changes[event.changes.clone()] {
                history.fates.extend(fate_in(ir, change).map(|(op, fate)| (op, index, fate)));
                match change {
                    Change::OpReplaced { old, new } => history.note_replacement(Entity::Op(old), Entity::Op(new)),
                    Change::ValueReplaced { old, new } => {
                        history.note_replacement(Entity::Value(old), Entity::Value(new))
                    }
                    _ => {}
                }
            }
        }
        history.fates.sort_unstable_by_key(|&(op, event, fate)| (op, event, std::cmp::Reverse(fate)));
        history.fates.dedup_by_key(|&mut (op, event, _)| (op, event));
        history.refusals.sort_unstable();
        history
    }

    fn note_replacement(&mut self, old: Entity, new: Entity) {
        if old != new {
            self.successors.insert(old, new);
            self.predecessors.entry(new).or_insert(old);
        }
    }

    pub fn fates(&self, op: Op) -> impl DoubleEndedIterator<Item = (usize, Fate)> + Clone {
        entries_of(&self.fates, op, |entry| entry.0).iter().map(|&(_, event, fate)| (event as usize, fate))
    }

    /// Positions in the journal's events.
    pub fn refusals(&self, op: Op) -> impl DoubleEndedIterator<Item = usize> {
        entries_of(&self.refusals, op, |entry| entry.0).iter().map(|&(_, event)| event as usize)
    }

    /// An op that was replaced by a block argument gives way to that value.
    pub fn successor(&self, ir: &Ir, entity: Entity) -> Option<Entity> {
        self.successors.get(&entity).copied().or_else(|| {
            let Entity::Op(op) = entity else { return None };
            self.successors.get(&Entity::Value(ir.results(op).next()?)).copied()
        })
    }

    pub fn predecessor(&self, entity: Entity) -> Option<Entity> {
        self.predecessors.get(&entity).copied()
    }
}

pub fn fate_in(ir: &Ir, change: Change) -> Option<(Op, Fate)> {
    Some(match change {
        Change::Create(op) => (op, Fate::Created),
        Change::Erase(op) => (op, Fate::Erased),
        Change::PlaceOp { op, .. } => (op, Fate::Moved),
        Change::Retarget { operand, .. } => (ir.owner(operand), Fate::Modified),
        Change::Operands { op, .. } | Change::Successors { op, .. } | Change::Attrs { op, .. } => (op, Fate::Modified),
        Change::Retype { value, .. } => (ir.value_op(value)?, Fate::Modified),
        Change::Arguments { block, .. } if ir.is_entry_block(block) => (ir.block_op(block)?, Fate::Modified),
        Change::Arguments { .. }
        | Change::PlaceBlock { .. }
        | Change::Relocate { .. }
        | Change::OpReplaced { .. }
        | Change::ValueReplaced { .. } => return None,
    })
}
