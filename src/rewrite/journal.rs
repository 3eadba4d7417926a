//! What a run did and decided, in order.

use crate::ir::{Change, Diagnostic, Ir, Why};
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

#[derive(Default)]
pub struct Journal {
    pub changes: Vec<Change>,
    pub events: Vec<Event>,
    /// Warnings and remarks.
    pub diagnostics: Vec<Diagnostic>,
    pub(super) is_recording: bool,
    pub(super) rewrite_count: usize,
}

impl Journal {
    /// Keeps every change and decision. The default journal keeps only the latest step.
    pub fn recording() -> Self {
        Self { is_recording: true, ..Self::default() }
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
