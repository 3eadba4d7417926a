//! "Run until": finds the first later rewrite after which a condition holds.

use super::Run;
use crate::analysis::verify;
use crate::ir::{Change, Ir, Value};
use crate::rewrite::EventKind;
use crate::workspace::protocol::{Position, Until};
use crate::workspace::scene::Entity;

impl Run {
    /// A position in the journal's events. `ir` stands at `from`, and does so again afterwards.
    pub(super) fn first_event_where(&self, ir: &mut Ir, from: Position, until: &Until) -> Result<usize, String> {
        let (journal, now) = (&self.recording.journal, self.shown_changes(from).end);
        let first = match (self.shown_event(from), self.pass(from.step)) {
            (Some(shown), _) => shown + 1,
            (None, pass) => {
                let done = &self.recording.passes
                    [..(from.step as usize).saturating_sub(usize::from(pass.is_some() && from.rewrite.is_some()))];
                done.iter()
                    .flat_map(|pass| [pass.rewrites.last(), pass.refusals.last()])
                    .flatten()
                    .max()
                    .map_or(0, |last| last + 1)
            }
        };
        let mut later = first..journal.events.len();
        let entity = |ir: &Ir, target| Entity::with_id_of(target, ir);
        let (found, otherwise) = match until {
            &Until::OpChanges(target) => {
                let op = entity(ir, target).and_then(|entity| entity.op(ir));
                let found =
                    op.and_then(|op| self.history.fates(op).map(|(event, _)| event).find(|&event| event >= first));
                (found, "No later rewrite changes this op.".to_owned())
            }
            &Until::ValueUnused(target) => {
                let value = match entity(ir, target) {
                    Some(Entity::Value(value)) => Some(value),
                    other => other.and_then(|entity| ir.results(entity.op(ir)?).next()),
                };
                (
                    value.and_then(|value| self.last_use_goes(ir, now, first, value)),
                    "No later rewrite takes this value's last use.".to_owned(),
                )
            }
            Until::OpAppears(name) => {
                let creates = |change: &Change| matches!(*change, Change::Create(op) if ir.is(op, name.trim()));
                let found =
                    later.find(|&event| journal.changes[journal.events[event].changes.clone()].iter().any(creates));
                (found, format!("No later rewrite creates a '{name:.80}'."))
            }
            Until::ReasonFires(id) => (
                later.find(|&event| journal.events[event].why.reason.id == id.trim()),
                format!("The reason '{id:.80}' is not given after this point."),
            ),
            Until::VerifierFails => (self.breaking_rewrite(ir, now), "The IR verifies after every pass.".to_owned()),
        };
        found.ok_or(otherwise)
    }

    fn last_use_goes(&self, ir: &mut Ir, now: usize, first: usize, value: Value) -> Option<usize> {
        let (journal, mut moment) = (&self.recording.journal, now);
        let found = (first..journal.events.len())
            .filter(|&event| journal.events[event].kind == EventKind::Rewrite)
            .find(|&event| {
                let (was_used, end) = (ir.is_used(value), journal.events[event].changes.end);
                journal.seek(ir, std::mem::replace(&mut moment, end), end);
                was_used && !ir.is_used(value)
            });
        journal.seek(ir, moment, now);
        found
    }

    /// A pass may break the IR and mend it again, so this is a rewrite that breaks it in the pass that leaves it broken.
    fn breaking_rewrite(&self, ir: &mut Ir, now: usize) -> Option<usize> {
        let (journal, mut moment) = (&self.recording.journal, now);
        let failed = self.recording.passes.last().filter(|pass| pass.error.is_some())?;
        let first_broken = failed.rewrites.partition_point(|&event| {
            let end = journal.events[event].changes.end;
            journal.seek(ir, std::mem::replace(&mut moment, end), end);
            verify(ir).is_ok()
        });
        journal.seek(ir, moment, now);
        failed.rewrites.get(first_broken).copied()
    }
}
