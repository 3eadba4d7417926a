//! Finds an access to a variable between two ops of a block, without walking the ops between them.

use crate::analysis::tf::{Resource, ResourceAliases};
use crate::dialects::tf;
use crate::ir::{Block, Ir, Op, Value, View};
use crate::passes::tpu::variables::resource_operands;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    /// Ops with an operand that may be this resource.
    Access(Resource),
    /// Reads through this very handle.
    Read(Value),
}

/// The pass moves no op, so positions that are counted once stay in order.
type Key = (Option<Block>, Topic, usize);

pub struct Accesses<'a> {
    aliases: &'a ResourceAliases,
    positions: FxHashMap<Op, usize>,
    ops: BTreeMap<Key, Op>,
}

impl<'a> Accesses<'a> {
    pub fn of(ir: &Ir, module: Op, aliases: &'a ResourceAliases) -> Self {
        let mut accesses = Self { aliases, positions: ir.walk(module).zip(0..).collect(), ops: BTreeMap::new() };
        accesses.ops =
            ir.walk(module).flat_map(|op| accesses.keys(ir, op).into_iter().map(move |key| (key, op))).collect();
        accesses
    }

    fn position(&self, op: Op) -> usize {
        self.positions.get(&op).copied().unwrap_or_default()
    }

    fn keys(&self, ir: &Ir, op: Op) -> Vec<Key> {
        let touched =
            resource_operands(ir, op).flat_map(|handle| self.aliases.resources(handle)).copied().map(Topic::Access);
        let read = tf::ReadVariableOp::cast(ir, op).map(|read| Topic::Read(read.resource(ir)));
        touched.chain(read).map(|topic| (ir.parent_block(op), topic, self.position(op))).collect()
    }

    pub fn is_unknown(&self, variable: Value) -> bool {
        self.aliases.resources(variable) == [Resource::Unknown]
    }

    /// Call it before the op is erased.
    pub fn forget(&mut self, ir: &Ir, op: Op) {
        for key in self.keys(ir, op) {
            self.ops.remove(&key);
        }
    }

    pub fn note_replacement(&mut self, old: Op, new: Op) {
        self.positions.insert(new, self.position(old));
    }

    fn first(&self, block: Option<Block>, topic: Topic, start: usize, end: usize) -> Option<Op> {
        let (&(found_in, found, position), &op) = self.ops.range((block, topic, start)..).next()?;
        (found_in == block && found == topic && position < end).then_some(op)
    }

    /// The first read of the variable at or after `start`, and before `end`.
    pub fn first_read(&self, ir: &Ir, variable: Value, start: Op, end: Op) -> Option<Op> {
        self.first(ir.parent_block(end), Topic::Read(variable), self.position(start), self.position(end))
    }

    /// An op strictly between the two that may access the variable.
    pub fn between(&self, ir: &Ir, variable: Value, start: Op, end: Op) -> Option<Op> {
        let (block, start, end) = (ir.parent_block(end), self.position(start) + 1, self.position(end));
        let mut resources = self.aliases.resources(variable).iter().chain([&Resource::Unknown]);
        resources.find_map(|&resource| self.first(block, Topic::Access(resource), start, end))
    }
}
