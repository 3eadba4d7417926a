//! Which dump holds the latest text of each part of the module, at each step.
//!
//! A *slot* is a place in the module that a dump can fill, such as a function. A *piece* is an op's
//! text in one dump; the ops within it that other dumps may replace are slots in their turn.

use std::ops::Range;

/// Each step has two moments, so that what it shows for the first time can be there before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(usize);

impl Time {
    pub fn before(step: usize) -> Self {
        Self(2 * step)
    }

    pub fn after(step: usize) -> Self {
        Self(2 * step + 1)
    }
}

pub type SlotId = usize;
pub type PieceId = usize;

pub struct Piece {
    pub step: usize,
    pub text: Range<usize>,
    /// The slots within, in order, and the text that each replaces.
    pub inner: Vec<(SlotId, Range<usize>)>,
    /// Ops that later dumps showed but this text lacks.
    pub appended: Vec<SlotId>,
}

#[derive(Default)]
pub struct History {
    pub pieces: Vec<Piece>,
    /// For each slot, what fills it from when on.
    pub slots: Vec<Vec<(Time, Option<PieceId>)>>,
    /// The slots with no known parent.
    pub outermost: Vec<SlotId>,
    /// The first step of each compilation.
    pub starts: Vec<usize>,
    /// The slot that each step fills.
    pub filled: Vec<Option<SlotId>>,
}

impl History {
    pub fn piece_at(&self, slot: SlotId, time: Time) -> Option<PieceId> {
        let fillings = &self.slots[slot];
        fillings[..fillings.partition_point(|&(since, _)| since <= time)].last()?.1
    }
}
