//! Sets a session up as a record says. What the record names is found as itself or not at all.

use super::reference::{Reference, Resolver};
use super::{EarlierTexts, FoldRecord, LastSeen, RowRecord, ViewRecord};
use crate::workspace::Session;
use crate::workspace::protocol::{Fold, Position, SliceView, Target};
use crate::workspace::selection::{MAX_PINS, Selection};

/// Anyone can write a link, and finding what a rewrite made takes a walk of its pass.
const MAX_FOLDS: usize = 1000;

const REWRITE_GONE: &str = "This view was saved at a rewrite that opscope no longer makes, so the whole pass is shown.";
const TARGET_GONE: &str =
    "Something that this view had selected, pinned or sliced is not in the IR as opscope now reads it.";

impl Session {
    pub(super) fn restore(&mut self, mut record: ViewRecord, earlier: &EarlierTexts) {
        record.pins.truncate(MAX_PINS);
        record.folds.truncate(MAX_FOLDS);
        // A log's references are into the texts of its step, while a run's position depends on them.
        let is_run = self.timeline.keeps_ids();
        if !is_run {
            self.timeline.go(record.position, record.base, &mut []);
        }
        let is_edited = self.follow_edit(&mut record, earlier);
        let is_broken = self.module.is_broken;
        let mut notice = None;
        if let Some(run) = self.timeline.source.run() {
            let position = match &record.rewrite {
                Some(name) => run.position_named(&self.timeline.scene.after.ir, name).unwrap_or_else(|| {
                    notice = Some(REWRITE_GONE);
                    Position { rewrite: None, ..record.position }
                }),
                None => record.position,
            };
            self.timeline.go(position, record.base, &mut []);
        }
        if !self.restore_targets(&record) {
            notice = notice.or(Some(TARGET_GONE));
        }
        if let Some(lesson) = &record.lesson {
            self.restore_prediction(lesson);
        }
        if let Some(name) = &record.alias {
            self.selection.current = self.timeline.scene.lens().alias_target(name);
        }
        self.restore_rows(&record);
        // Whoever edits the text expects what they removed to go, and errors speak for themselves.
        if !is_edited && !is_broken {
            self.notice = notice.map(str::to_owned);
        }
        self.awaited_view = is_broken.then_some(record);
    }

    /// False if some of them is not found.
    fn restore_targets(&mut self, record: &ViewRecord) -> bool {
        let last_seen = record.selection.clone().zip(record.selection_step);
        let last_seen = last_seen.map(|(reference, step)| LastSeen { reference, step });
        let absent = last_seen.as_ref().and_then(|last_seen| self.fetch_absent(last_seen));
        let resolver = Resolver::new(&self.timeline);
        let target = |reference: &Reference| resolver.target(reference);
        let current = if last_seen.is_some() { absent } else { record.selection.as_ref().and_then(target) };
        let slice = record
            .slice
            .as_ref()
            .and_then(|&(ref root, direction, depth)| Some(SliceView { root: target(root)?, direction, depth }));
        self.selection = Selection::new(current, record.pins.iter().filter_map(target).collect(), slice);
        self.selection.last_seen = absent.and(last_seen);
        self.viewport.kept_in_sight = current;
        (current.is_some(), slice.is_some(), self.selection.pins.len())
            == (record.selection.is_some(), record.slice.is_some(), record.pins.len())
    }

    /// Selects at the step of a log that has the selection, and comes back, as the user did.
    fn fetch_absent(&mut self, LastSeen { reference, step: (step, base) }: &LastSeen) -> Option<Target> {
        let timeline = &mut self.timeline;
        let (position, own_base) = (timeline.position(), timeline.base());
        timeline.go(Position { step: *step, rewrite: None }, *base, &mut []);
        let mut carried = [Resolver::new(timeline).target(reference)];
        // Asking what the step did to the op traces its life, by which it is carried.
        timeline.source.step(&timeline.scene, timeline.position().step, carried[0]);
        timeline.go(position, own_base, &mut carried);
        // The step is known to lack it, so whatever a diff across many passes finds there is another op.
        carried[0].filter(|&target| timeline.scene.locate(target).is_none())
    }

    fn restore_rows(&mut self, record: &ViewRecord) {
        let resolver = Resolver::new(&self.timeline);
        let id = |reference| if let Target::Op(id) = resolver.target(reference)? { Some(id) } else { None };
        let op_folds = record.folds.iter().filter_map(|fold| match fold {
            FoldRecord::Regions(reference) => id(reference).map(Fold::Regions),
            FoldRecord::Long(reference) => id(reference).map(Fold::Long),
            FoldRecord::Unchanged(_) => None,
        });
        self.viewport.folds = op_folds.collect();

        let layout = self.frame().layout;
        let gap = |(reference, rows_below): &RowRecord| {
            let (lens, entity) = self.timeline.scene.locate(resolver.target(reference)?)?;
            layout.gap_around(lens.row_of(entity)?.saturating_add_signed(*rows_below)).map(Fold::Unchanged)
        };
        for fold in &record.folds {
            if let FoldRecord::Unchanged(row) = fold {
                self.viewport.folds.extend(gap(row));
            }
        }

        let top = record.top_row.as_ref().and_then(|(reference, rows_below)| {
            Some(self.frame().index_of(resolver.target(reference)?)?.saturating_add_signed(*rows_below))
        });
        self.viewport.top = top.unwrap_or(record.top);
    }
}
