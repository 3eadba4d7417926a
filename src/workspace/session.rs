//! An open document with its view, and what is derived from the two.

use super::document::{Document, Reading};
use super::graph::GraphState;
use super::protocol::{self, DiffStyle, Fold, Mark, Position, Progress, Target, ViewOptions, ViewState};
use super::render::{Highlights, Tints, tint_choices};
use super::scene::{Alignment, Element, Entity, Folding, Layout, Scene};
use super::search::Search;
use super::step_source::StepSource;
use super::teaching::Prediction;
use crate::ir::{Diagnostic, Ir, Op};
use crate::query::{Item, Kind, QueryError};
use crate::syntax::PrintOptions;
use std::ops::Range;

pub const MAX_PINS: usize = 8;
const MAX_MARKED_ANSWERS: usize = 5000;

pub struct Session {
    pub(super) document: Document,
    pub(super) summary: protocol::Document,
    pub(super) chunk: Range<usize>,
    pub(super) source: Box<dyn StepSource>,
    pub(super) scene: Scene,
    pub(super) view: ViewState,
    pub(super) layout: Layout,
    pub(super) highlights: Highlights,
    pub(super) tints: Tints,
    pub(super) search: Search,
    pub(super) graph: GraphState,
    pub(super) prediction: Prediction,
    pub(super) sliced_ops: Option<Vec<Op>>,
    pub(super) answers: Option<Result<(Kind, Vec<Item>), QueryError>>,
    /// What stands for the selection and for each pin at this position.
    pub(super) shown_selection: Option<Target>,
    pub(super) shown_pins: Vec<Target>,
    pub(super) same_line_ops: Vec<Op>,
    /// Earlier selections, and those that "back" has left.
    pub(super) past: Vec<Target>,
    pub(super) future: Vec<Target>,
    pub(super) notice: Option<String>,
    /// The row in view that the latest jump went to.
    pub(super) last_jump: Option<u32>,
    /// The row that keeps its context when unchanged stretches fold: the selection's, when the position was staged.
    kept_row: Option<u32>,
}

pub fn print_options(options: &ViewOptions) -> PrintOptions {
    PrintOptions { generic: options.generic, locations: options.locations, keep_names: true }
}

impl Session {
    pub fn new(
        document: Document,
        mut view: ViewState,
        unedited: Option<(Ir, Vec<Diagnostic>)>,
        report: &mut dyn FnMut(Progress),
    ) -> Self {
        let Reading { source, scene, summary, chunk } =
            document.read(&view, print_options(&view.options), unedited, report);
        view.chunk = view.chunk.min(summary.chunks.len().saturating_sub(1) as u32);
        view.lesson_page =
            view.lesson_page.min(document.lesson.as_ref().map_or(0, |lesson| lesson.pages.len() as u32 - 1));
        view.pins.truncate(MAX_PINS);
        let mut session = Self {
            tints: Tints::new(&scene.after.ir, &view.options.tint),
            document,
            summary,
            chunk,
            source,
            scene,
            view,
            layout: Layout::default(),
            highlights: Highlights::default(),
            search: Search::default(),
            graph: GraphState::default(),
            prediction: Prediction::default(),
            sliced_ops: None,
            answers: None,
            shown_selection: None,
            shown_pins: Vec::new(),
            same_line_ops: Vec::new(),
            past: Vec::new(),
            future: Vec::new(),
            notice: None,
            last_jump: None,
            kept_row: None,
        };
        // The view's ids belong to its own position, so there is nothing to carry.
        session.show(session.view.position, &mut []);
        session.refresh();
        session
    }

    /// Has the source show the position, clamped to the timeline. `refresh` must follow.
    pub(super) fn show(&mut self, position: Position, carried: &mut [Option<Target>]) {
        let last = self.source.step_count() - 1;
        let step = position.step.min(last);
        let rewrite = position.rewrite.filter(|_| step > 0).map(|number| number.min(self.source.rewrite_count(step)));
        self.view.position = Position { step, rewrite };
        self.view.base = self.view.base.filter(|&base| base <= last);
        self.source.show(&mut self.scene, self.view.position, self.view.base, carried);
        if let Some(problems) = self.source.problems() {
            self.summary.diagnostics = problems.iter().map(|(problem, _)| problem.clone()).collect();
            self.summary.tint_choices = tint_choices(&self.scene.after.ir);
            self.tints = Tints::new(&self.scene.after.ir, &self.view.options.tint);
        }
    }

    /// Derives all that depends on the scene.
    pub(super) fn refresh(&mut self) {
        self.same_line_ops.clear();
        self.refresh_slice();
        self.refresh_query();
        self.highlight();
        let selected = self.shown_selection.and_then(|target| self.scene.locate(target));
        self.kept_row = selected.filter(|(lens, _)| !lens.is_old).and_then(|(lens, entity)| lens.row_of(entity));
        self.search = Search::new(&self.scene.after, &self.view.search);
        self.lay_out();
    }

    pub(super) fn highlight(&mut self) {
        let (scene, position) = (&self.scene, self.view.position);
        self.shown_selection = self.view.selection.map(|target| self.source.follow(scene, position, target));
        self.shown_pins = self.view.pins.iter().map(|&pin| self.source.follow(scene, position, pin)).collect();
        self.highlights =
            match (self.shown_selection.and_then(|target| scene.locate(target)), self.source.reason(position)) {
                (Some((lens, entity)), _) => {
                    let mut highlights = Highlights::of_selection(lens, entity);
                    self.same_line_ops.iter().for_each(|&op| highlights.add_line(lens, op, Mark::Related));
                    highlights
                }
                (None, Some(why)) => Highlights::of_reason(scene.old_lens(), why),
                (None, None) => Highlights::default(),
            };
        if self.is_asking() {
            self.highlights = Highlights::of_picks(scene.lens(), &self.prediction.picks);
        }
        if let Some(Ok((_, items))) = &self.answers {
            let ops = items.iter().take(MAX_MARKED_ANSWERS).filter_map(|item| item.op(&scene.after.ir));
            ops.for_each(|op| self.highlights.add_line(scene.lens(), op, Mark::Related));
        }
    }

    /// The rows that folding the op's regions hides: all up to its last line.
    pub(super) fn foldable_rows(&self, op: Op) -> Option<Range<u32>> {
        let (side, element) = (&self.scene.after, Element::Op(op));
        Some(side.rows.rows(element)?.end..side.rows.rows(element.end(&side.ir))?.end.saturating_sub(1))
    }

    pub(super) fn lay_out(&mut self) {
        let folded_op = |fold: &Fold| match *fold {
            Fold::Regions(id) => Entity::with_id_of(Target::Op(id), &self.scene.after.ir)?.op(&self.scene.after.ir),
            _ => None,
        };
        let mut regions: Vec<_> =
            self.view.folds.iter().filter_map(|fold| self.foldable_rows(folded_op(fold)?)).collect();
        regions.extend(self.rows_outside_slice().into_iter().flatten());
        self.graph.is_current = false;
        let ViewState { options, folds, .. } = &self.view;
        let is_sliced = self.sliced_ops.is_some();
        let is_gap_closed = |start| !options.unchanged && !is_sliced && !folds.contains(&Fold::Unchanged(start));
        let folding = Folding {
            hidden: disjoint(regions),
            hides_changes: is_sliced,
            is_gap_closed: &is_gap_closed,
            kept_row: self.kept_row,
        };
        self.layout = match options.diff {
            DiffStyle::Off => Layout::new(&Alignment::unchanged(&self.scene.after), false, &folding),
            style => Layout::new(&self.scene.alignment, style == DiffStyle::SideBySide, &folding),
        };
        self.view.top = self.view.top.min(self.layout.len().saturating_sub(1));
    }

    /// The row in view that shows, or stands for, the target.
    pub(super) fn index_of(&self, target: Target) -> Option<u32> {
        let (lens, entity) = self.scene.locate(target)?;
        self.view_index(lens.row_of(entity)?, lens.is_old)
    }

    /// With the diff off, the old side has no rows in view.
    pub(super) fn view_index(&self, row: u32, is_old: bool) -> Option<u32> {
        (!is_old || self.view.options.diff != DiffStyle::Off).then(|| self.layout.index_of(row, is_old))
    }

    /// The steps that pass the filter.
    pub(super) fn listed_steps(&self) -> impl DoubleEndedIterator<Item = u32> {
        let (filter, skips) = (self.view.options.step_filter.to_lowercase(), self.view.options.skip_unchanged);
        (0..self.source.step_count()).filter(move |&step| {
            (filter.is_empty() || self.source.title(step).to_lowercase().contains(&filter))
                && !(skips && self.source.is_unchanged(step))
        })
    }
}

/// The same rows, as ranges in order that do not overlap.
fn disjoint(mut ranges: Vec<Range<u32>>) -> Vec<Range<u32>> {
    ranges.sort_by_key(|rows| rows.start);
    ranges.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    ranges
}
