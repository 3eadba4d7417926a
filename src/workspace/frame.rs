//! All that follows from a session's state: which rows there are, what is marked on them, and what matches.
//!
//! Each part is remembered with the inputs that it was made from, and is made again when they differ. So an action
//! only changes state, no part can be stale, and a scroll or a click pays only for what it changed.

use super::Session;
use super::answers::Answers;
use super::protocol::{DiffStyle, Fold, Mark, SliceView, Target};
use super::render::{Highlights, Tints, tint_choices};
use super::scene::{AliasUses, Alignment, Element, Entity, Folding, Layout, Lens, Scene, ViewRow};
use super::search::Matches;
use super::slice::Sliced;
use super::source::{LineCounts, Listing, ops_of_line};
use crate::ir::Op;
use crate::query::QueryError;
use std::cell::RefCell;
use std::ops::{Deref, Range};
use std::rc::Rc;

const MAX_MARKED_ANSWERS: usize = 5000;

/// The latest value of a function, with its inputs.
pub struct Memo<Inputs, T>(RefCell<Option<(Inputs, Rc<T>)>>);

impl<Inputs, T> Default for Memo<Inputs, T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<Inputs: PartialEq, T> Memo<Inputs, T> {
    pub fn get(&self, inputs: Inputs, make: impl FnOnce() -> T) -> Rc<T> {
        let known = self.0.take().filter(|(earlier, _)| *earlier == inputs);
        let value = known.map_or_else(|| Rc::new(make()), |(_, value)| value);
        self.0.replace(Some((inputs, value.clone())));
        value
    }
}

/// The scene's revision, and the slice that is shown of it.
type Shown = (u32, Option<SliceView>);

#[derive(PartialEq)]
struct MarkInputs {
    revision: u32,
    targets: Vec<Option<Target>>,
    shows_patterns: bool,
    source_line: Option<(String, u32)>,
    query: String,
    picks: Option<Vec<Entity>>,
}

#[derive(PartialEq)]
struct LayoutInputs {
    shown: Shown,
    folds: Vec<Fold>,
    kept_in_sight: Option<Target>,
    diff: DiffStyle,
    shows_unchanged: bool,
}

#[derive(Default)]
pub struct Cache {
    sliced: Memo<Shown, Option<Sliced>>,
    answers: Memo<(u32, String), Option<Result<Answers, QueryError>>>,
    marks: Memo<MarkInputs, Marks>,
    layout: Memo<LayoutInputs, Layout>,
    matches: Memo<(Shown, String, bool), Matches>,
    tints: Memo<(u32, String), Tints>,
    tint_choices: Memo<u32, Vec<String>>,
    pub cost: Memo<(u32, super::protocol::CostOptions, bool, bool), super::protocol::CostPane>,
    alias_uses: Memo<(u32, Target), AliasUses>,
    pub line_counts: Memo<u32, LineCounts>,
    pub listing: Memo<String, Listing>,
    pub fingerprint: Memo<u32, u32>,
}

pub struct Marks {
    /// What stands for the selection and for each pin at this position.
    pub selection: Option<Target>,
    pub pins: Vec<Target>,
    /// Those of the picked source line.
    pub line_ops: Vec<Op>,
    pub highlights: Highlights,
}

pub struct Frame<'a> {
    session: &'a Session,
    pub scene: &'a Scene,
    pub sliced: Rc<Option<Sliced>>,
    pub answers: Rc<Option<Result<Answers, QueryError>>>,
    pub marks: Rc<Marks>,
    pub layout: Rc<Layout>,
    pub matches: Rc<Matches>,
    pub tints: Rc<Tints>,
}

impl Deref for Frame<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.session
    }
}

impl Session {
    pub(super) fn frame(&self) -> Frame<'_> {
        let Self { timeline, selection, viewport, cache, .. } = self;
        let (scene, revision, options) = (&timeline.scene, timeline.revision(), &viewport.options);
        let shown = (revision, selection.slice);
        let sliced = cache.sliced.get(shown, || Sliced::new(timeline, selection.slice?));
        let answers = cache.answers.get((revision, self.query.clone()), || Answers::new(&scene.after, &self.query));
        let mark_inputs = MarkInputs {
            revision,
            targets: selection.targets(),
            shows_patterns: self.shows_patterns(),
            source_line: options.source.line.map(|line| (options.source.file.clone(), line)),
            query: self.query.clone(),
            picks: self.is_asking().then(|| self.prediction.picks.clone()),
        };
        let marks = cache.marks.get(mark_inputs, || self.marks(answers.iter().flatten().next()));
        let layout_inputs = LayoutInputs {
            shown,
            folds: viewport.folds.clone(),
            kept_in_sight: viewport.kept_in_sight,
            diff: options.diff,
            shows_unchanged: options.unchanged,
        };
        let layout = cache.layout.get(layout_inputs, || self.layout(Option::as_ref(&sliced)));
        let shows_old_rows = options.diff != DiffStyle::Off;
        let matches = cache.matches.get((shown, self.search.text.clone(), shows_old_rows), || {
            Matches::in_scene(scene, &self.search.text, Option::as_ref(&sliced), shows_old_rows)
        });
        let tinted = if super::protocol::is_cost_tint(&options.tint) { revision } else { timeline.text_revision() };
        let tints = cache.tints.get((tinted, options.tint.clone()), || Tints::new(&scene.after, &options.tint));
        Frame { session: self, scene, sliced, answers, marks, layout, matches, tints }
    }

    pub(super) fn tint_choices(&self) -> Rc<Vec<String>> {
        self.cache.tint_choices.get(self.timeline.text_revision(), || tint_choices(&self.timeline.scene.after.ir))
    }

    pub(super) fn alias_uses(&self, target: Target) -> Rc<AliasUses> {
        let find = || self.timeline.scene.alias(target).map(|alias| alias.uses()).unwrap_or_default();
        self.cache.alias_uses.get((self.timeline.revision(), target), find)
    }

    fn marks(&self, answers: Option<&Answers>) -> Marks {
        let (timeline, scene) = (&self.timeline, &self.timeline.scene);
        let selection = self.selection.current.map(|target| timeline.follow(target));
        let alias = selection.and_then(|target| Some((target, scene.alias(target)?)));
        let mut highlights = match selection.and_then(|target| scene.locate(target)) {
            _ if self.is_asking() => Highlights::of_picks(scene.lens(), &self.prediction.picks),
            Some((lens, entity)) if let Some(why) = self.mismatches(lens, entity) => Highlights::of_reason(lens, &why),
            Some((lens, entity)) => Highlights::of_selection(lens, entity),
            None if let Some((target, alias)) = alias => {
                Highlights::of_alias(target, alias, &self.alias_uses(target).ops)
            }
            None => {
                let why = timeline.source.reason(timeline.position());
                why.map(|why| Highlights::of_reason(scene.old_lens(), why)).unwrap_or_default()
            }
        };
        let source = &self.viewport.options.source;
        let line_ops = source.line.map(|line| ops_of_line(scene.lens(), &source.file, line)).unwrap_or_default();
        line_ops.iter().for_each(|&op| highlights.add_line(scene.lens(), op, Mark::Related));
        let items = answers.iter().flat_map(|answers| &answers.items).take(MAX_MARKED_ANSWERS);
        for op in items.filter_map(|item| item.op(&scene.after.ir)) {
            highlights.add_line(scene.lens(), op, Mark::Related);
        }
        let pins = self.selection.pins.iter().map(|&pin| timeline.follow(pin)).collect();
        Marks { selection, pins, line_ops, highlights }
    }

    fn layout(&self, sliced: Option<&Sliced>) -> Layout {
        let (scene, options, folds) = (&self.timeline.scene, &self.viewport.options, &self.viewport.folds);
        let side = &scene.after;
        let folded_rows = |fold: &Fold| match *fold {
            Fold::Regions(id) => side.foldable_rows(Entity::with_id_of(Target::Op(id), &side.ir)?.op(&side.ir)?),
            _ => None,
        };
        let outside_slice = sliced.into_iter().flat_map(|sliced| sliced.rows_outside.iter().cloned());
        let is_gap_closed = |start| !options.unchanged && sliced.is_none() && !folds.contains(&Fold::Unchanged(start));
        let kept = self.viewport.kept_in_sight.and_then(|target| scene.locate(self.timeline.follow(target)));
        let folding = Folding {
            hidden: disjoint(folds.iter().filter_map(folded_rows).chain(outside_slice).collect()),
            hides_changes: sliced.is_some(),
            is_gap_closed: &is_gap_closed,
            kept_row: kept.filter(|(lens, _)| !lens.is_old).and_then(|(lens, entity)| lens.row_of(entity)),
        };
        match options.diff {
            DiffStyle::Off => Layout::new(&Alignment::unchanged(side), false, &folding),
            style => Layout::new(&scene.alignment, style == DiffStyle::SideBySide, &folding),
        }
    }
}

impl<'a> Frame<'a> {
    /// The row in view that shows, or stands for, the target.
    pub fn index_of(&self, target: Target) -> Option<u32> {
        let (lens, entity) = self.scene.locate(target)?;
        self.view_index(lens.row_of(entity)?, lens.is_old)
    }

    /// With the diff off, the old side has no rows in view.
    pub fn view_index(&self, row: u32, is_old: bool) -> Option<u32> {
        (!is_old || self.viewport.options.diff != DiffStyle::Off).then(|| self.layout.index_of(row, is_old))
    }

    /// What a row in view shows: on the new side, unless only the old one has it.
    pub fn element_at(&self, index: u32) -> Option<(Lens<'a>, Element)> {
        let (lens, row) = match self.layout.row(index)? {
            ViewRow::Gap(rows) => (self.scene.lens(), rows.start),
            ViewRow::Halves { new: Some(new), .. } => (self.scene.lens(), new.row),
            ViewRow::Halves { old, .. } => (self.scene.old_lens(), old?.row),
        };
        Some((lens, lens.side.rows.at(row)?.0))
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
