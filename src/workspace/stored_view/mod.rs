//! A view as links, snapshot files and the browser keep it. `docs/formats.md` is the specification.
//!
//! Ids and rewrite numbers shift whenever opscope learns an op or a pattern, and rows shift with them. So a record
//! holds none that matters: it has a `Reference` for each target and row, and a `RewriteName` for its position.

mod edit;
mod format_1;
mod lesson;
mod reference;
mod restore;

pub use edit::EarlierTexts;
#[cfg(test)]
pub use reference::lost_in_round_trip;

use super::Session;
use super::document::Document;
use super::frame::Frame;
use super::protocol::{Direction, Fold, Position, Progress, StoredView, Target, ViewOptions, ViewState};
use super::run::RewriteName;
use super::scene::{Element, Entity, Lens};
use lesson::LessonRecord;
use reference::Reference;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 2;
/// How far below a row an op or a block is looked for, to name the row by.
const ROWS_TO_LANDMARK: u32 = 24;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewRecord {
    version: u32,
    /// Of the text that the places are in, if the view is kept apart from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<u32>,
    chunk: u32,
    lesson_page: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<LessonRecord>,
    position: Position,
    /// Takes the place of the position's rewrite number.
    rewrite: Option<RewriteName>,
    base: Option<u32>,
    top: u32,
    /// Takes the place of `top`.
    top_row: Option<RowRecord>,
    selection: Option<Reference>,
    /// Where the selection is to be found, if this step of a log lacks it.
    selection_step: Option<(u32, Option<u32>)>,
    /// The name of the alias that is selected instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    alias: Option<String>,
    pins: Vec<Reference>,
    folds: Vec<FoldRecord>,
    slice: Option<(Reference, Direction, Option<u32>)>,
    search: String,
    query: String,
    options: ViewOptions,
}

/// A row, by something near it and how many rows below that it is.
type RowRecord = (Reference, i32);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FoldRecord {
    Regions(Reference),
    Long(Reference),
    Unchanged(RowRecord),
}

/// A selection, with a step that has it and the step that this was compared with.
#[derive(Clone)]
pub struct LastSeen {
    reference: Reference,
    step: (u32, Option<u32>),
}

/// What a document is opened with.
pub enum FirstView {
    /// In this engine's own ids.
    Live(Box<ViewState>),
    /// JSON of any version.
    Stored(String),
}

impl Session {
    /// A view that cannot be read is said and passed over: the text matters more.
    pub(super) fn open(
        mut document: Document,
        view: FirstView,
        earlier: &EarlierTexts,
        report: &mut dyn FnMut(Progress),
    ) -> Self {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let json = match view {
            FirstView::Live(view) => return Self::new(document, *view, None, report),
            FirstView::Stored(json) => json,
        };
        let version = serde_json::from_str::<Versioned>(&json).ok().map(|stated| stated.version.unwrap_or(1));
        if let (Some(1), Ok(view)) = (version, serde_json::from_str(&json)) {
            return format_1::open(document, view, report);
        }
        if let (Some(VERSION), Ok(record)) = (version, serde_json::from_str::<ViewRecord>(&json)) {
            if record.lesson.as_ref().is_some_and(|lesson| !lesson.prepare(&mut document, record.lesson_page)) {
                return Self::at_page(document, record.lesson_page, record.options, report);
            }
            let mut session = Self::read(document, record.without_references(), None, report);
            session.restore(record, earlier);
            return session;
        }
        let cause = if version > Some(VERSION) { "was made by a newer opscope" } else { "is damaged" };
        let notice = Some(format!("The saved view {cause}, so the input is shown from its start."));
        Self { notice, ..Self::new(document, ViewState::default(), None, report) }
    }

    /// `None` in a run, whose ids outlast their ops, and at a step that lacks the selection.
    pub(super) fn selection_as_seen(&self) -> Option<LastSeen> {
        if self.timeline.keeps_ids() {
            return None;
        }
        let step = (self.timeline.position().step, self.timeline.base());
        Some(LastSeen { reference: Reference::to(&self.timeline, self.selection.current?)?, step })
    }
}

impl Frame<'_> {
    /// For a link or a file, which holds the text too.
    pub(super) fn view_json(&self) -> String {
        ViewRecord { lesson: self.sent_lesson(), ..self.record() }.to_json()
    }

    pub(super) fn stored_view(&self) -> StoredView {
        let (mut record, mut has_places) = (ViewRecord { lesson: Some(self.kept_lesson()), ..self.record() }, false);
        record.for_each_place(&mut |_| has_places = true);
        record.fingerprint = has_places.then(|| self.fingerprint());
        StoredView(record.to_json())
    }

    fn record(&self) -> ViewRecord {
        let (timeline, top) = (&self.timeline, self.viewport.top);
        let top_row = if top == 0 { None } else { self.top_row() };
        if let Some(awaited) = &self.awaited_view {
            return ViewRecord { fingerprint: None, top, top_row, ..awaited.clone() };
        }
        let reference = |target| Reference::to(timeline, target);
        let (selection, selection_step) = match (self.selection.current.and_then(reference), &self.selection.last_seen)
        {
            (None, Some(last_seen)) => (Some(last_seen.reference.clone()), Some(last_seen.step)),
            (selection, _) => (selection, None),
        };
        let alias = self.selection.current.and_then(|target| self.scene.alias(target));
        let fold = |&fold: &Fold| match fold {
            Fold::Regions(id) => reference(Target::Op(id)).map(FoldRecord::Regions),
            Fold::Long(id) => reference(Target::Op(id)).map(FoldRecord::Long),
            Fold::Unchanged(row) => self.new_row(row).map(FoldRecord::Unchanged),
        };
        ViewRecord {
            version: VERSION,
            fingerprint: None,
            chunk: self.module.part.chunk,
            lesson_page: self.module.part.lesson_page,
            lesson: None,
            position: timeline.position(),
            rewrite: timeline.source.run().and_then(|run| run.rewrite_name(&self.scene.after.ir, timeline.position())),
            base: timeline.base(),
            top,
            top_row,
            selection,
            selection_step,
            alias: alias.filter(|alias| !alias.lens.is_old).map(|alias| alias.name.to_owned()),
            pins: self.selection.pins.iter().copied().filter_map(reference).collect(),
            folds: self.viewport.folds.iter().filter_map(fold).collect(),
            slice: self.selection.slice.and_then(|slice| Some((reference(slice.root)?, slice.direction, slice.depth))),
            search: self.search.text.clone(),
            query: self.query.clone(),
            options: self.viewport.options.clone(),
        }
    }

    fn top_row(&self) -> Option<RowRecord> {
        let top = self.viewport.top;
        let target = (top..).take(ROWS_TO_LANDMARK as usize).find_map(|index| landmark(self.element_at(index)?))?;
        Some((Reference::to(&self.timeline, target)?, top.checked_signed_diff(self.index_of(target)?)?))
    }

    /// Names a row of the new side.
    fn new_row(&self, row: u32) -> Option<RowRecord> {
        let lens = self.scene.lens();
        let mut near = row..row.saturating_add(ROWS_TO_LANDMARK);
        let target = near.find_map(|row| landmark((lens, lens.side.rows.at(row)?.0)))?;
        let own_row = lens.row_of(Entity::with_id_of(target, &lens)?)?;
        Some((Reference::to(&self.timeline, target)?, row.checked_signed_diff(own_row)?))
    }
}

/// A closing brace is no landmark, as its op may start far above.
fn landmark((lens, element): (Lens, Element)) -> Option<Target> {
    match element {
        Element::Op(op) => Some(lens.target(Entity::Op(op))),
        Element::Header(block) => Some(lens.target(Entity::Block(block))),
        Element::Close(_) => None,
    }
}

impl ViewRecord {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a view is plain data")
    }

    fn without_references(&self) -> ViewState {
        let Self { chunk, lesson_page, position, base, top, .. } = *self;
        let (search, query, options) = (self.search.clone(), self.query.clone(), self.options.clone());
        ViewState { chunk, lesson_page, position, base, top, search, query, options, ..ViewState::default() }
    }

    fn for_each_place(&mut self, visit: &mut dyn FnMut(&mut u32)) {
        self.rewrite.iter_mut().flat_map(|name| [&mut name.at, &mut name.via]).flatten().for_each(&mut *visit);
        let folded = self.folds.iter_mut().map(|fold| match fold {
            FoldRecord::Regions(reference) | FoldRecord::Long(reference) | FoldRecord::Unchanged((reference, _)) => {
                reference
            }
        });
        let top = self.top_row.as_mut().map(|(reference, _)| reference);
        let root = self.slice.as_mut().map(|(reference, ..)| reference);
        let picks = self.lesson.iter_mut().flat_map(|lesson| &mut lesson.picks);
        for reference in folded.chain(picks).chain(top).chain(root).chain(&mut self.selection).chain(&mut self.pins) {
            reference.for_each_place(visit);
        }
    }
}
