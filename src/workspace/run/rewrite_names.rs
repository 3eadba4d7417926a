//! Names a rewrite by what it did and to which op of the input, rather than by its number.
//!
//! A later opscope knows more ops and patterns, and so makes more rewrites before this one. But every op that a pass
//! makes inherits the place of the op that it was made from, so the name holds without naming any other rewrite.

use super::Run;
use crate::ir::{Block, Change, Ir, Mention, Op};
use crate::rewrite::EventKind;
use crate::workspace::protocol::Position;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RewriteName {
    pub step: u32,
    pub reason: String,
    /// The name and the place of the op decided on. A block or an argument has no name here.
    pub op: String,
    pub at: Option<u32>,
    /// If a pass made that op: the place of the input's op that began this chain of rewrites. It tells apart the
    /// copies of a function that is inlined twice.
    pub via: Option<u32>,
    /// How many earlier rewrites agree in all of the above.
    pub nth: u32,
}

/// The parts of a name that depend on earlier rewrites. One walk of the journal finds them all.
pub struct RewriteIndex {
    /// `via` and `nth`, by event.
    events: Vec<(Option<u32>, u32)>,
    /// The event that first placed each block, and how many blocks it placed before.
    block_makers: FxHashMap<Block, (usize, u32)>,
}

impl Run {
    /// The op decided on, and its place. Unlike `subject`, this does not depend on the moment that `ir` stands at.
    fn decided_on(&self, ir: &Ir, event: usize) -> (Option<Op>, Option<u32>) {
        let placed = |op| (Some(op), ir.offset(op));
        match self.recording.event(event).why.mentions.first() {
            Some(&Mention::Op(op)) => placed(op),
            Some(&Mention::Value(value)) => ir.defining_op(value).map_or((None, ir.name_offset(value)), placed),
            Some(&Mention::Block(block)) => (None, ir.name_offset(ir.label(block))),
            _ => (None, None),
        }
    }

    fn changes_of(&self, event: usize) -> &[Change] {
        &self.recording.journal.changes[self.recording.event(event).changes.clone()]
    }

    fn maker_of(&self, ir: &Ir, op: Op) -> Option<usize> {
        if ir.is_from_source(op) { None } else { self.history.fates(op).next().map(|(event, _)| event) }
    }

    fn rewrite_index(&self, ir: &Ir) -> &RewriteIndex {
        self.rewrite_index.get_or_init(|| {
            let events = &self.recording.journal.events;
            let mut index = RewriteIndex { events: vec![(None, 0); events.len()], block_makers: FxHashMap::default() };
            for pass in &self.recording.passes {
                let mut counts = FxHashMap::<_, u32>::default();
                for &event in &pass.rewrites {
                    let (op, at) = self.decided_on(ir, event);
                    let maker = op.and_then(|op| self.maker_of(ir, op));
                    let via = maker.and_then(|maker| index.events[maker].0.or(self.decided_on(ir, maker).1));
                    let name = op.map(|op| ir.written_name(op));
                    let count = counts.entry((events[event].why.reason.id, name, at, via)).or_default();
                    index.events[event] = (via, std::mem::replace(count, *count + 1));
                    let new_blocks = self.changes_of(event).iter().filter_map(|change| match *change {
                        Change::PlaceBlock { block, from: None, .. } => Some(block),
                        _ => None,
                    });
                    for (nth, block) in (0..).zip(new_blocks) {
                        index.block_makers.entry(block).or_insert((event, nth));
                    }
                }
            }
            index
        })
    }

    fn name_of(&self, ir: &Ir, event: usize) -> RewriteName {
        debug_assert_eq!(self.recording.event(event).kind, EventKind::Rewrite);
        let ((op, at), (via, nth)) = (self.decided_on(ir, event), self.rewrite_index(ir).events[event]);
        let (step, reason) = (self.position_of(event).step, self.recording.event(event).why.reason.id.to_owned());
        RewriteName { step, reason, op: op.map_or("", |op| ir.written_name(op)).to_owned(), at, via, nth }
    }

    /// The rewrite of this name; or else the only one on that op, which may now be made for another reason.
    fn event_named(&self, ir: &Ir, name: &RewriteName) -> Option<usize> {
        let index = self.rewrite_index(ir);
        let is_on_op = |&event: &usize| {
            let (op, at) = self.decided_on(ir, event);
            (at, index.events[event].0) == (name.at, name.via) && op.map_or("", |op| ir.written_name(op)) == name.op
        };
        let on_op: Vec<usize> = self.pass(name.step)?.rewrites.iter().copied().filter(is_on_op).collect();
        let is_named = |&event: &usize| {
            self.recording.event(event).why.reason.id == name.reason && index.events[event].1 == name.nth
        };
        match on_op[..] {
            [only] if name.nth == 0 && name.at.is_some() => Some(only),
            _ => on_op.into_iter().find(is_named),
        }
    }

    /// `None` for a whole pass.
    pub fn rewrite_name(&self, ir: &Ir, position: Position) -> Option<RewriteName> {
        Some(self.name_of(ir, self.shown_event(position)?))
    }

    pub fn position_named(&self, ir: &Ir, name: &RewriteName) -> Option<Position> {
        Some(self.position_of(self.event_named(ir, name)?))
    }

    /// The ops of this name and place that the rewrite made, in order.
    fn made_ops(&self, ir: &Ir, event: usize, name: &str, at: Option<u32>) -> impl Iterator<Item = Op> {
        self.changes_of(event).iter().filter_map(move |change| match *change {
            Change::Create(op) if ir.offset(op) == at && ir.written_name(op) == name => Some(op),
            _ => None,
        })
    }

    /// The rewrite that made the op, and how many of the same name and place it made before.
    pub fn op_maker(&self, ir: &Ir, op: Op) -> Option<(RewriteName, u32)> {
        let event = self.maker_of(ir, op)?;
        let nth = self.made_ops(ir, event, ir.written_name(op), ir.offset(op)).position(|made| made == op)?;
        Some((self.name_of(ir, event), nth as u32))
    }

    pub fn op_made_by(&self, ir: &Ir, maker: &RewriteName, name: &str, at: Option<u32>, nth: u32) -> Option<Op> {
        self.made_ops(ir, self.event_named(ir, maker)?, name, at).nth(nth as usize)
    }

    pub fn block_maker(&self, ir: &Ir, block: Block) -> Option<(RewriteName, u32)> {
        let &(event, nth) = self.rewrite_index(ir).block_makers.get(&block)?;
        Some((self.name_of(ir, event), nth))
    }

    pub fn block_made_by(&self, ir: &Ir, maker: &RewriteName, nth: u32) -> Option<Block> {
        let wanted = (self.event_named(ir, maker)?, nth);
        self.rewrite_index(ir).block_makers.iter().find(|(_, made)| **made == wanted).map(|(&block, _)| block)
    }
}
