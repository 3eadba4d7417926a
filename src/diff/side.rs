//! One module as a flat list of ops in text order, with hashes of each op's surroundings.

use super::aliases::Meanings;
use super::content::Contents;
use super::text_hash::TextHasher;
use crate::ir::{Ir, Op, Value, ValueDef};

pub const NONE: u32 = u32::MAX;

#[derive(Clone)]
pub struct Node {
    pub op: Op,
    pub parent: u32,
    /// The first node after this op's regions.
    pub end: u32,
    pub partner: u32,
    /// The pair of symbols, such as functions, that the op is in.
    pub scope: u32,
    pub name: u32,
    pub symbol: u32,
    pub content: u32,
    /// The hash of its unknown syntax, or 0.
    pub wording: u64,
    /// Its content, with that of all that it is computed from, back to the nearest paired ops.
    pub producers: u64,
    /// Likewise with all that is computed from it.
    pub users: u64,
    /// Its content, with that of its direct users.
    pub direct_users: u64,
    /// The content of all that is in its regions.
    pub body: u64,
    /// False once all its producers and users are known to have partners.
    pub may_have_free_neighbour: bool,
}

pub struct Side<'a> {
    pub ir: &'a Ir,
    pub nodes: Vec<Node>,
    pub meanings: Meanings,
    /// By op number.
    indices: Vec<u32>,
}

pub fn mix(left: u64, right: impl Into<u64>) -> u64 {
    let sum =
        left.rotate_left(23).wrapping_add(right.into().wrapping_mul(0x9e37_79b9_7f4a_7c15)) ^ 0x2545_f491_4f6c_dd1d;
    let spread = (sum ^ (sum >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    spread ^ (spread >> 29)
}

impl<'a> Side<'a> {
    /// `has_aliases` tells whether either module has aliases that a type or an attribute may name.
    pub fn new(ir: &'a Ir, contents: &mut Contents, has_aliases: bool) -> Self {
        let mut hasher = None;
        let mut side = Self {
            ir,
            meanings: Meanings::default(),
            nodes: Vec::with_capacity(ir.op_count()),
            indices: vec![NONE; ir.op_count() + 1],
        };
        for op in ir.walk(ir.root()) {
            let index = side.nodes.len() as u32;
            side.indices[op.number() as usize] = index;
            let wording =
                ir.inferred_syntax(op).map_or(0, |text| hasher.get_or_insert_with(|| TextHasher::new(ir)).hash(text));
            if has_aliases {
                side.meanings.note(ir, op, hasher.get_or_insert_with(|| TextHasher::new(ir)));
            }
            // A module that was dumped alone keeps its short name when it is put back into an unknown op.
            let written = ir.written_name(op);
            let name = contents.number_name(if written == "module" { "builtin.module" } else { written });
            side.nodes.push(Node {
                op,
                parent: ir.parent_op(op).map_or(NONE, |parent| side.indices[parent.number() as usize]),
                end: index + 1,
                partner: NONE,
                scope: 0,
                name,
                symbol: ir.symbol_name(op).map_or(NONE, |symbol| contents.number_name(symbol)),
                content: contents.number_content(ir, op, name, wording, &side.meanings),
                wording,
                producers: 0,
                users: 0,
                direct_users: 0,
                body: 0,
                may_have_free_neighbour: true,
            });
        }
        for index in (1..side.nodes.len()).rev() {
            let Node { parent, end, content, body, .. } = side.nodes[index];
            let parent = &mut side.nodes[parent as usize];
            parent.end = parent.end.max(end);
            parent.body = mix(parent.body, mix(body, content));
        }
        side
    }

    /// `None` for an op that is not in the module.
    pub fn index(&self, op: Op) -> Option<usize> {
        Some(self.indices[op.number() as usize]).filter(|&index| index != NONE).map(|index| index as usize)
    }

    pub fn definer(&self, value: Value) -> Option<usize> {
        self.index(self.ir.defining_op(value)?)
    }

    pub fn is_free(&self, index: usize) -> bool {
        self.nodes[index].partner == NONE
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        let within = move |child: usize| (child < self.nodes[index].end as usize).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self.nodes[child].end as usize))
    }

    /// Brings the hashes up to date with the pairs. A paired op hashes as its place in the old module.
    pub fn rehash(&mut self, is_before: bool) {
        let id = |index: usize, node: &Node| mix(1, if is_before { index as u32 } else { node.partner });
        for (index, node) in self.nodes.iter_mut().enumerate() {
            // A use ahead of its definition sees this much of it.
            node.producers = if node.partner == NONE { mix(0, node.content) } else { id(index, node) };
            (node.users, node.direct_users) = (node.producers, node.producers);
            node.may_have_free_neighbour = false;
        }
        for index in 0..self.nodes.len() {
            if self.is_free(index) {
                let operands = self.ir.operands(self.nodes[index].op).map(|value| self.value_hash(value));
                self.nodes[index].producers = operands.fold(self.nodes[index].producers, mix);
            }
        }
        for index in (0..self.nodes.len()).rev() {
            let Node { op, users, content, .. } = self.nodes[index];
            for (number, value) in self.ir.operands(op).enumerate() {
                let Some(definer) = self.definer(value) else { continue };
                self.nodes[definer].may_have_free_neighbour |= self.is_free(index);
                if self.is_free(definer) {
                    self.nodes[index].may_have_free_neighbour = true;
                    let definer = &mut self.nodes[definer];
                    definer.users = definer.users.wrapping_add(mix(users, number as u64));
                    definer.direct_users = definer.direct_users.wrapping_add(mix(number as u64, content));
                }
            }
        }
    }

    pub fn value_hash(&self, value: Value) -> u64 {
        let (owner, number) = match self.ir.value_def(value) {
            ValueDef::Result(op, number) => (Some(op), number),
            ValueDef::Argument(block, number) => {
                let kind = if self.ir.is_entry_block(block) { 1 << 30 } else { 1 << 31 };
                (self.ir.block_op(block), number | kind)
            }
            ValueDef::Label(_) | ValueDef::Undefined => (None, 0),
        };
        mix(owner.and_then(|op| self.index(op)).map_or(0, |index| self.nodes[index].producers), number)
    }
}
