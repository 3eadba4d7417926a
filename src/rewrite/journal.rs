//! What a run did and decided, in order.

use super::Pass;
use crate::ir::{Change, Diagnostic, Ir, Op, Why};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Rewrite,
    Refusal,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub why: Why,
    /// Positions in the journal's changes. A refusal's range is empty, and says when it happened.
    pub changes: Range<usize>,
}

/// Is told of each run of a pass on an op, as MLIR's pass instrumentation is.
pub trait Instrument {
    fn before_pass(&mut self, ir: &Ir, pass: &Pass, op: Op);
    fn after_pass(&mut self, ir: &Ir, pass: &Pass, op: Op, has_changed: bool, has_failed: bool);
}

#[derive(Default)]
pub struct Journal {
    pub instrument: Option<Box<dyn Instrument>>,
    pub changes: Vec<Change>,
    pub events: Vec<Event>,
    /// Warnings and remarks.
    pub diagnostics: Vec<Diagnostic>,
    pub(super) is_recording: bool,
    pub(super) rewrite_count: usize,
    /// What its owner keeps beside it, and counts against the same limit.
    pub(super) other_bytes: usize,
    pub(super) has_dropped_refusals: bool,
}

impl Journal {
    /// Keeps every change and decision. The default journal keeps only the latest rewrite.
    pub fn recording() -> Self {
        Self { is_recording: true, ..Self::default() }
    }

    pub fn charge(&mut self, bytes: usize) {
        self.other_bytes = self.other_bytes.saturating_add(bytes);
    }

    /// About what the record takes, with the ops that it keeps alive. It is reckoned, so that all platforms stop alike.
    pub(super) fn bytes(&self, ir: &Ir) -> usize {
        let parts = [(self.changes.len(), 48), (self.events.len(), 128), (ir.made_op_count(), 384)];
        parts.iter().fold(self.other_bytes, |sum, &(count, size)| sum.saturating_add(count.saturating_mul(size)))
    }

    /// Moves a module that has the first `from` changes applied to having the first `to`.
    pub fn seek(&self, ir: &mut Ir, from: usize, to: usize) {
        if from <= to {
            self.changes[from..to].iter().for_each(|&change| ir.apply(change));
        } else {
            self.changes[to..from].iter().rev().for_each(|&change| ir.revert(change));
        }
    }
}
