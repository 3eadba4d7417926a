//! A pass's handle on the module. It reads freely, but edits only inside a step that gives its reason.

use super::{Edit, Event, EventKind, Journal, subject};
use crate::ir::{Change, Diagnostic, Ir, Op, PassResult, Severity, Why, limits};
use rustc_hash::FxHashSet;
use std::fmt::Display;

pub struct Rewriter<'a> {
    ir: &'a mut Ir,
    journal: &'a mut Journal,
    last_step_start: usize,
    watch: Option<Watch>,
}

/// What a driver that comes back to an op again and again needs to know.
struct Watch {
    /// The first change that it has not seen.
    unseen: usize,
    refusals: FxHashSet<(&'static str, Option<Op>)>,
}

impl std::ops::Deref for Rewriter<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl<'a> Rewriter<'a> {
    pub fn new(ir: &'a mut Ir, journal: &'a mut Journal) -> Self {
        Self { last_step_start: journal.changes.len(), ir, journal, watch: None }
    }

    /// Makes one rewrite that a person can follow. A step that changes nothing leaves no trace.
    /// New ops take their location from the op decided on.
    #[inline]
    pub fn step<T>(&mut self, why: Why, rewrite: impl FnOnce(&mut Edit) -> T) -> PassResult<T> {
        let mut edit = self.begin_step(why)?;
        let outcome = rewrite(&mut edit);
        let why = edit.why;
        self.end_step(why);
        Ok(outcome)
    }

    /// A step that can fail half-way, and so fail the pass.
    pub fn try_step<T>(&mut self, why: Why, rewrite: impl FnOnce(&mut Edit) -> PassResult<T>) -> PassResult<T> {
        self.step(why, rewrite)?
    }

    fn begin_step(&mut self, why: Why) -> PassResult<Edit<'_>> {
        let origin = subject(self.ir, &why).unwrap_or(self.ir.root());
        if self.journal.rewrite_count >= limits::MAX_REWRITES {
            return Err(
                self.error(origin, format_args!("the run is past the limit of {} rewrites", limits::MAX_REWRITES))
            );
        }
        if self.ir.op_count() >= limits::MAX_OPS {
            return Err(self.error(origin, format_args!("the run is past the limit of {} ops", limits::MAX_OPS)));
        }
        if !self.journal.is_recording && self.watch.is_none() {
            self.journal.changes.clear();
        }
        self.last_step_start = self.journal.changes.len();
        Ok(Edit { ir: self.ir, changes: &mut self.journal.changes, why, origin })
    }

    fn end_step(&mut self, why: Why) {
        let changes = self.last_step_start..self.journal.changes.len();
        if !changes.is_empty() {
            self.journal.rewrite_count += 1;
            if self.journal.is_recording {
                self.journal.events.push(Event { kind: EventKind::Rewrite, why, changes });
            }
        }
    }

    /// Records why a candidate was passed over.
    #[inline]
    pub fn refuse(&mut self, why: Why) {
        let is_new = |watch: &mut Watch| watch.refusals.insert((why.reason.id, subject(self.ir, &why)));
        if self.journal.is_recording && self.watch.as_mut().is_none_or(is_new) {
            let now = self.journal.changes.len();
            self.journal.events.push(Event { kind: EventKind::Refusal, why, changes: now..now });
        }
    }

    /// Whether anyone will read reasons. Work that only finds a better reason can be skipped otherwise.
    pub fn is_recording(&self) -> bool {
        self.journal.is_recording
    }

    /// While `drive` runs, changes are kept for `drain_changes`, and each refusal of an op is recorded once.
    pub(super) fn watching<T>(&mut self, drive: impl FnOnce(&mut Self) -> T) -> T {
        self.watch = Some(Watch { unseen: self.journal.changes.len(), refusals: FxHashSet::default() });
        let outcome = drive(self);
        self.watch = None;
        outcome
    }

    /// Visits the changes since the last call, from which a driver refills its worklist.
    pub(super) fn drain_changes(&mut self, mut visit: impl FnMut(&Ir, Change)) {
        let Some(watch) = &mut self.watch else { return };
        self.journal.changes[watch.unseen..].iter().for_each(|&change| visit(self.ir, change));
        if !self.journal.is_recording {
            self.journal.changes.clear();
        }
        watch.unseen = self.journal.changes.len();
    }

    /// Grows with each step that changes something.
    pub fn rewrite_count(&self) -> usize {
        self.journal.rewrite_count
    }

    /// A warning or a remark on the op.
    pub fn report(&mut self, op: Op, severity: Severity, message: impl Display) {
        let diagnostic = Diagnostic { severity, ..self.error(op, message).to_diagnostic(self.ir) };
        self.journal.diagnostics.push(diagnostic);
    }
}
