//! A pass's handle on the module. It reads freely, but edits only inside a rewrite that gives its reason.

use super::{Edit, Event, EventKind, Journal, Stage, subject};
use crate::ir::{Change, Diagnostic, Ir, Op, PassResult, Severity, SymbolTables, Why, limits};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::fmt::Display;

pub struct Rewriter<'a> {
    ir: Access<'a>,
    journal: &'a mut Journal,
    last_rewrite_start: usize,
    watch: Option<Watch>,
    symbols: RefCell<SymbolTables>,
}

enum Access<'a> {
    Editable(&'a mut Ir),
    ReadOnly(&'a Ir),
}

impl std::ops::Deref for Access<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        match self {
            Self::Editable(ir) => ir,
            Self::ReadOnly(ir) => ir,
        }
    }
}

/// What a driver that comes back to an op again and again needs to know.
struct Watch {
    /// The first change that it has not seen.
    unseen: usize,
    refusals: FxHashSet<(&'static str, Option<Op>, Option<&'static str>)>,
}

impl std::ops::Deref for Rewriter<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        &self.ir
    }
}

impl<'a> Rewriter<'a> {
    pub fn new(ir: &'a mut Ir, journal: &'a mut Journal) -> Self {
        Self::with_access(Access::Editable(ir), journal)
    }

    /// For asking a pass about a module: refusals are recorded, and every rewrite fails.
    pub(super) fn read_only(ir: &'a Ir, journal: &'a mut Journal) -> Self {
        Self::with_access(Access::ReadOnly(ir), journal)
    }

    fn with_access(ir: Access<'a>, journal: &'a mut Journal) -> Self {
        Self { last_rewrite_start: journal.changes.len(), ir, journal, watch: None, symbols: RefCell::default() }
    }

    /// Makes one rewrite that a person can follow. One that changes nothing leaves no trace.
    /// New ops take their location from the op decided on.
    #[inline]
    pub fn rewrite<T>(&mut self, why: Why, make: impl FnOnce(&mut Edit) -> T) -> PassResult<T> {
        let mut edit = self.begin_rewrite(why)?;
        let outcome = make(&mut edit);
        let why = edit.why;
        self.end_rewrite(why);
        Ok(outcome)
    }

    /// A rewrite that can fail half-way, and so fail the pass.
    pub fn try_rewrite<T>(&mut self, why: Why, make: impl FnOnce(&mut Edit) -> PassResult<T>) -> PassResult<T> {
        self.rewrite(why, make)?
    }

    fn begin_rewrite(&mut self, why: Why) -> PassResult<Edit<'_>> {
        let origin = subject(&self.ir, &why).unwrap_or(self.ir.root());
        if self.journal.rewrite_count >= limits::MAX_REWRITES {
            return Err(
                self.error(origin, format_args!("the run is past the limit of {} rewrites", limits::MAX_REWRITES))
            );
        }
        if self.ir.op_count() >= limits::MAX_OPS {
            return Err(self.error(origin, format_args!("the run is past the limit of {} ops", limits::MAX_OPS)));
        }
        if self.ir.use_count() >= limits::MAX_USES {
            return Err(self.error(origin, format_args!("the run is past the limit of {} operands", limits::MAX_USES)));
        }
        if self.journal.is_recording && self.journal.bytes(&self.ir) > limits::MAX_JOURNAL_BYTES {
            let limit = limits::MAX_JOURNAL_BYTES >> 20;
            let message = format_args!("the run's record is past the limit of {limit} MB; `opscope opt` keeps none");
            return Err(self.error(origin, message));
        }
        if !self.journal.is_recording && self.watch.is_none() {
            self.journal.changes.clear();
        }
        self.last_rewrite_start = self.journal.changes.len();
        match &mut self.ir {
            Access::Editable(ir) => Ok(Edit { ir, changes: &mut self.journal.changes, why, origin }),
            Access::ReadOnly(ir) => Err(ir.error(origin, "the module is open for reading only")),
        }
    }

    fn end_rewrite(&mut self, why: Why) {
        let changes = self.last_rewrite_start..self.journal.changes.len();
        if !changes.is_empty() {
            self.journal.rewrite_count += 1;
            if self.journal.is_recording {
                self.journal.events.push(Event { kind: EventKind::Rewrite, why, changes });
            }
        }
    }

    /// Runs a stage's pass on one op, and `check` if that changed anything. The journal's instrument is told.
    pub fn run_pass(&mut self, stage: &Stage, op: Op, check: fn(&Ir, Op) -> PassResult) -> PassResult {
        if let Some(instrument) = &mut self.journal.instrument {
            instrument.before_pass(&self.ir, stage.pass, op);
        }
        let rewrites_before = self.rewrite_count();
        let outcome = (stage.pass.run)(self, op, &stage.options);
        let has_changed = self.rewrite_count() != rewrites_before;
        let outcome = if has_changed { outcome.and_then(|()| check(&self.ir, op)) } else { outcome };
        if let Some(instrument) = &mut self.journal.instrument {
            instrument.after_pass(&self.ir, stage.pass, op, has_changed, outcome.is_err());
        }
        outcome
    }

    /// Records why a candidate was passed over.
    #[inline]
    pub fn refuse(&mut self, why: Why) {
        if self.journal.is_recording {
            self.record_refusal(why);
        }
    }

    fn record_refusal(&mut self, why: Why) {
        // The other half is for the rewrites, without which the run cannot be shown.
        const LIMIT: usize = limits::MAX_JOURNAL_BYTES / 2;
        let op = subject(&self.ir, &why);
        if self.journal.bytes(&self.ir) > LIMIT {
            if !std::mem::replace(&mut self.journal.has_dropped_refusals, true) {
                let message = format_args!("the run's record is past {} MB, so no more refusals are kept", LIMIT >> 20);
                self.report(op.unwrap_or(self.root()), Severity::Warning, message);
            }
        } else if self.watch.as_mut().is_none_or(|watch| watch.refusals.insert((why.reason.id, op, why.pattern()))) {
            let now = self.journal.changes.len();
            self.journal.events.push(Event { kind: EventKind::Refusal, why, changes: now..now });
        }
    }

    /// Of a read-only rewriter, whose events are all refusals.
    pub(super) fn refusal_count(&self) -> usize {
        self.journal.events.len()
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
        self.journal.changes[watch.unseen..].iter().for_each(|&change| visit(&self.ir, change));
        if !self.journal.is_recording {
            self.journal.changes.clear();
        }
        watch.unseen = self.journal.changes.len();
    }

    /// For a pass on functions, which adds no symbol, and must not index the module anew for each function.
    pub fn referenced_symbol(&self, user: Op, attr_name: &str) -> Option<Op> {
        self.symbols.borrow_mut().resolve_attr(&self.ir, user, attr_name)
    }

    /// Grows with each rewrite that changes something.
    pub fn rewrite_count(&self) -> usize {
        self.journal.rewrite_count
    }

    /// A warning or a remark on the op.
    pub fn report(&mut self, op: Op, severity: Severity, message: impl Display) {
        let diagnostic =
            Diagnostic { severity, ..self.error(op, message).coded(crate::ir::Code::Pass).to_diagnostic(&self.ir) };
        self.journal.diagnostics.push(diagnostic);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Reason;

    static REASON: Reason = Reason::new("tried", "{0} is tried");

    #[test]
    fn a_full_record_drops_refusals_first_and_then_ends_the_run() {
        let mut ir = crate::dialects::read("\"a.b\"() : () -> ()".to_owned()).unwrap();
        let op = ir.children(ir.root()).next().unwrap();
        let mut journal = Journal::recording();
        journal.charge(limits::MAX_JOURNAL_BYTES);
        let mut rw = Rewriter::new(&mut ir, &mut journal);
        (0..2).for_each(|_| rw.refuse(REASON.of(op)));
        rw.rewrite(REASON.of(op), |edit| edit.erase(op)).unwrap();
        let error = rw.rewrite(REASON.of(op), |_| ()).unwrap_err();
        assert!(error.message.contains("past the limit of 1024 MB"), "{}", error.message);
        assert_eq!(journal.events.iter().map(|event| event.kind).collect::<Vec<_>>(), [EventKind::Rewrite]);
        assert_eq!(journal.diagnostics.len(), 1);
    }
}
