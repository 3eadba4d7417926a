//! An open document, and all that the user has set. Actions change only this state; `Frame` derives the rest.

use super::document::{Document, OpenModule, Part};
use super::execution::Runner;
use super::frame::Cache;
use super::graph::GraphState;
use super::protocol::{Progress, Section, ViewState};
use super::search::Search;
use super::selection::Selection;
use super::stored_view::ViewRecord;
use super::teaching::Prediction;
use super::timeline::Timeline;
use super::viewport::{Viewport, print_options};
use crate::ir::{Diagnostic, Ir};
use std::cell::RefCell;

pub struct Session {
    pub(super) document: Document,
    pub(super) module: OpenModule,
    pub(super) timeline: Timeline,
    pub(super) selection: Selection,
    pub(super) viewport: Viewport,
    pub(super) search: Search,
    pub(super) query: String,
    pub(super) prediction: Prediction,
    pub(super) runner: Runner,
    /// What Check found, and for which step.
    pub(super) pattern_check: Option<(u32, Section)>,
    pub(super) graph: RefCell<GraphState>,
    /// The view to come back to once a typo is mended. Without its passes, broken IR cannot show it.
    pub(super) awaited_view: Option<ViewRecord>,
    pub(super) notice: Option<String>,
    pub(super) cache: Cache,
}

impl Session {
    /// `unedited` is the module that the view asks for, if one is at hand that no pass has touched.
    pub fn new(
        document: Document,
        view: ViewState,
        unedited: Option<(Ir, Vec<Diagnostic>)>,
        report: &mut dyn FnMut(Progress),
    ) -> Self {
        let (position, base) = (view.position, view.base);
        let mut session = Self::read(document, view, unedited, report);
        // The view's ids belong to its own position, so there is nothing to carry.
        session.timeline.go(position, base, &mut []);
        session
    }

    /// A session whose timeline shows nothing yet.
    pub(super) fn read(
        mut document: Document,
        view: ViewState,
        unedited: Option<(Ir, Vec<Diagnostic>)>,
        report: &mut dyn FnMut(Progress),
    ) -> Self {
        let ViewState { chunk, lesson_page, top, selection, pins, folds, search, query, slice, options, .. } = view;
        document.load_patterns(lesson_page);
        let (module, timeline) = document.read(Part { chunk, lesson_page }, print_options(&options), unedited, report);
        Self {
            document,
            module,
            timeline,
            selection: Selection::new(selection, pins, slice),
            viewport: Viewport { top, folds, options, kept_in_sight: selection, ..Viewport::default() },
            search: Search::new(search),
            query,
            prediction: Prediction::default(),
            runner: Runner::default(),
            pattern_check: None,
            graph: RefCell::default(),
            awaited_view: None,
            notice: None,
            cache: Cache::default(),
        }
    }

    pub(super) fn view(&self) -> ViewState {
        ViewState {
            chunk: self.module.part.chunk,
            lesson_page: self.module.part.lesson_page,
            position: self.timeline.position(),
            base: self.timeline.base(),
            top: self.viewport.top,
            selection: self.selection.current,
            pins: self.selection.pins.clone(),
            folds: self.viewport.folds.clone(),
            search: self.search.text.clone(),
            query: self.query.clone(),
            slice: self.selection.slice,
            options: self.viewport.options.clone(),
        }
    }
}
