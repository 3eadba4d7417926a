//! What each of the user's actions does to the view.

use super::Session;
use super::inspector::ops_from_same_line;
use super::protocol::{
    Action, Direction, Fold, Landmark, Position, Progress, Target, TimelineKind, ViewOptions, ViewState, Window,
};
use super::render::Tints;
use super::scene::{Entity, Side};
use super::search::Search;
use super::session::{MAX_PINS, print_options};
use crate::input::Lines;
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use crate::syntax::{PrintOptions, print_to_string};

const MAX_PAST_SELECTIONS: usize = 200;

impl Session {
    /// Some actions read the document anew, so the session is given back.
    pub(super) fn act(mut self, action: Action, window: Window, report: &mut dyn FnMut(Progress)) -> Self {
        self.view.top = window.start.min(self.layout.len());
        let window = Window { start: self.view.top, count: window.count.min(10_000) };
        match action {
            Action::SetPipeline(pipeline) => return self.with_pipeline(pipeline, report),
            Action::SetChunk(chunk) => {
                let view =
                    ViewState { chunk, options: self.view.options, search: self.view.search, ..ViewState::default() };
                return Self::new(self.document, view, None, report);
            }
            Action::Go(position) => self.go(position, window),
            Action::Pass(direction) => self.go_if(self.neighbouring_pass(direction), window),
            Action::Rewrite(direction) => self.go_if(self.neighbouring_rewrite(direction), window),
            Action::RunUntil(until) => match self.source.find(&mut self.scene, self.view.position, &until) {
                Ok(position) => self.go(position, window),
                Err(notice) => self.notice = Some(notice),
            },
            Action::FirstDifference => match self.source.first_difference() {
                Some(step) => self.go(Position { step, rewrite: None }, window),
                None => self.notice = Some("No step differs.".into()),
            },
            Action::TraceFurther => self.source.trace_further(),
            Action::CompareWith(base) => {
                self.view.base = base;
                self.go(self.view.position, window);
            }
            Action::TurnPage(index) => return self.turn_to(index, window.count, report),
            Action::CheckPrediction => self.check_prediction(window),
            Action::Select(Some(target)) | Action::Reveal(target) if self.is_asking() => self.toggle_pick(target),
            Action::Select(target) => self.select(target),
            Action::Reveal(target) => self.reveal(target, window),
            Action::RevealLine(line) => self.reveal_line(line, window),
            Action::SelectSourceLine(target) => self.select_source_line(target),
            Action::Jump(landmark, direction) => self.jump(landmark, direction, window),
            Action::History(direction) => self.retrace(direction, window),
            Action::TogglePin(target) => self.toggle_pin(target),
            Action::ToggleFold(fold) => self.toggle_fold(fold, window),
            Action::Search(text) => {
                self.search = Search::new(&self.scene.after, &text);
                self.view.search = text;
                self.jump(Landmark::Match, Direction::Forward, window);
            }
            Action::SetOptions(options) => self.set_options(options, window),
            Action::SetSlice(slice) => {
                self.view.slice = slice;
                self.graph.holds_still = false;
                self.refresh();
                self.reveal_selection(window.count);
            }
            Action::Query(text) => self.query(text, window),
            Action::TidyGraph => (self.graph.is_current, self.graph.holds_still) = (false, false),
        }
        self
    }

    fn go_if(&mut self, position: Option<Position>, window: Window) {
        position.into_iter().for_each(|position| self.go(position, window));
    }

    /// The whole module at this position, as text that reads back.
    pub(super) fn module_text(&self) -> String {
        self.text_of(&self.scene.after)
    }

    pub(super) fn text_of(&self, side: &Side) -> String {
        let ir = &side.ir;
        let generic =
            self.view.options.generic || (side.diagnostics.is_empty() && crate::analysis::verify(ir).is_err());
        print_to_string(ir, PrintOptions { generic, locations: true, keep_names: true })
    }

    fn with_pipeline(mut self, pipeline: String, report: &mut dyn FnMut(Progress)) -> Self {
        let mut view = ViewState { position: Position::default(), base: None, ..self.view.clone() };
        if self.source.kind() == TimelineKind::Pipeline {
            // Ids that the old passes made would mean other things under the new ones.
            let ir = &self.scene.after.ir;
            let is_from_source = |target: &Target| match Entity::with_id_of(*target, ir) {
                Some(Entity::Value(value)) => ir.is_source_value(value),
                entity => entity.and_then(|entity| entity.op(ir)).is_some_and(|op| ir.is_from_source(op)),
            };
            view.selection = view.selection.filter(is_from_source);
            view.slice = view.slice.filter(|slice| is_from_source(&slice.root));
            view.pins.retain(is_from_source);
            view.folds.retain(|fold| !matches!(fold, Fold::Unchanged(_)));
        } else {
            // A slip in typing must not cost the user the log.
            let stages = parse_pipeline(&pipeline, &PASSES);
            if stages.as_ref().map_or(true, Vec::is_empty) {
                (self.summary.pipeline, self.summary.pipeline_error) =
                    (pipeline, stages.err().map(|error| error.message));
                return self;
            }
            view = ViewState { options: view.options, ..ViewState::default() };
            (self.document.text, self.document.against) = (self.module_text().into(), None);
        }
        let is_unedited = self.source.kind() == TimelineKind::Pipeline && self.source.step_count() == 1;
        let Self { mut document, scene, source, .. } = self;
        drop((source, scene.before));
        let unedited = Some((scene.after.ir, scene.after.diagnostics)).filter(|_| is_unedited);
        document.pipeline = pipeline;
        Self::new(document, view, unedited, report)
    }

    fn select(&mut self, target: Option<Target>) {
        if target != self.view.selection {
            self.past.extend(std::mem::replace(&mut self.view.selection, target));
            self.past.drain(..self.past.len().saturating_sub(MAX_PAST_SELECTIONS));
            self.future.clear();
        }
        self.same_line_ops.clear();
        self.last_jump = None;
        self.highlight();
    }

    fn reveal(&mut self, target: Target, window: Window) {
        self.select(Some(target));
        self.reveal_selection(window.count);
    }

    fn query(&mut self, text: String, window: Window) {
        self.view.query = text;
        self.refresh_query();
        self.select(None);
        self.jump(Landmark::Mark, Direction::Forward, window);
    }

    fn retrace(&mut self, direction: Direction, window: Window) {
        let (from, to) = match direction {
            Direction::Back => (&mut self.past, &mut self.future),
            Direction::Forward => (&mut self.future, &mut self.past),
        };
        if let Some(target) = from.pop() {
            to.extend(self.view.selection.replace(target));
            self.same_line_ops.clear();
            self.highlight();
            self.reveal_selection(window.count);
        }
    }

    /// The first op that starts on the line, or else the last one before it.
    fn reveal_line(&mut self, line: u32, window: Window) {
        let (lines, start, line) = match self.source.problems() {
            // A log's line is known only by the problem on it.
            Some(problems) => {
                let Some(&(_, at)) = problems.iter().find(|(problem, _)| problem.line == line) else { return };
                let lines = Lines::new(self.scene.after.ir.source());
                let line = lines.place(at).0;
                (lines, 0, line)
            }
            None => {
                self.go(Position::default(), window);
                (Lines::new(&self.document.text), self.chunk.start as u32, line)
            }
        };
        let ir = &self.scene.after.ir;
        let placed = ir.walk(ir.root()).filter_map(|op| Some((lines.place(start + ir.offset(op)?).0, op)));
        if let Some((_, op)) = placed.filter(|&(own, _)| own <= line).min_by_key(|&(own, _)| line - own) {
            self.reveal(Entity::Op(op).target(), window);
        }
    }

    fn select_source_line(&mut self, target: Target) {
        self.select(Some(target));
        if let Some((lens, Entity::Op(op))) = self.scene.locate(target) {
            self.same_line_ops = ops_from_same_line(lens, op);
            self.highlight();
        }
    }

    fn toggle_pin(&mut self, target: Target) {
        match self.view.pins.iter().zip(&self.shown_pins).position(|(&pin, &shown)| pin == target || shown == target) {
            Some(index) => drop(self.view.pins.remove(index)),
            None if self.view.pins.len() == MAX_PINS => {
                self.notice = Some(format!("There are colours for {MAX_PINS} pins. Remove one first."))
            }
            None => self.view.pins.push(target),
        }
        self.highlight();
    }

    fn toggle_fold(&mut self, fold: Fold, window: Window) {
        match self.view.folds.iter().position(|&toggled| toggled == fold) {
            Some(index) => drop(self.view.folds.remove(index)),
            None => self.view.folds.push(fold),
        }
        self.relayout(window);
    }

    fn set_options(&mut self, options: ViewOptions, window: Window) {
        if options.tint != self.view.options.tint {
            self.tints = Tints::new(&self.scene.after.ir, &options.tint);
        }
        let printing = print_options(&options);
        let top =
            self.element_at(window.start).and_then(|(lens, element)| Some(lens.target(Entity::Op(element.op(&lens)?))));
        self.view.options = options;
        if printing == self.scene.options {
            return self.relayout(window);
        }
        self.scene.set_options(printing);
        self.show(self.view.position, &mut []);
        self.refresh();
        self.view.top = top.filter(|_| window.start > 0).and_then(|target| self.index_of(target)).unwrap_or(0);
    }
}
