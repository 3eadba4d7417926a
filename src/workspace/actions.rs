//! What each of the user's actions does to the session.

use super::Session;
use super::protocol::{Action, Direction, Fold, Landmark, Position, Progress, Target, ViewOptions, ViewState, Window};
use super::scene::{Entity, Side};
use super::selection::MAX_PINS;
use super::viewport::print_options;
use crate::input::Lines;
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use crate::syntax::{PrintOptions, print_to_string};

impl Session {
    /// Some actions read the document anew, so the session is given back.
    pub(super) fn act(mut self, action: Action, window: Window, report: &mut dyn FnMut(Progress)) -> Self {
        self.scroll(window);
        self.awaited_view = None;
        let before = (self.selection.current, self.timeline.position(), self.viewport.options.graph);
        let selects = matches!(action, Action::Select(_) | Action::Reveal(_) | Action::GoToOp(..));
        match action {
            Action::SetPipeline(pipeline) => return self.with_pipeline(pipeline, report),
            Action::SetChunk(chunk) => return self.with_chunk(chunk, report),
            Action::Go(position) => self.go(position),
            Action::Pass(direction) => self.go_if(self.timeline.neighbouring_pass(direction, &self.viewport.options)),
            Action::Rewrite(direction) => self.go_if(self.timeline.neighbouring_rewrite(direction)),
            Action::RunUntil(until) => {
                let from = self.timeline.position();
                match self.timeline.source.find(&mut self.timeline.scene, from, &until) {
                    Ok(position) => self.go(position),
                    Err(notice) => self.notice = Some(notice),
                }
            }
            Action::FirstDifference => match self.timeline.source.first_difference() {
                Ok(step) => self.go(Position { step, rewrite: None }),
                Err(notice) => self.notice = Some(notice),
            },
            Action::ToggleSteps(group) => self.timeline.toggle_group(group),
            Action::GroupSteps => self.timeline.group_steps(),
            Action::TraceFurther => self.timeline.source.trace_further(),
            Action::CompareWith(base) => self.go_against(self.timeline.position(), base),
            Action::TurnPage(index) => return self.turn_to(index, report),
            Action::ReturnToQuestion => self.return_to_question(),
            Action::Draft(key, text) => return self.with_draft(key, text, report),
            Action::CheckAnswer => self.check_answer(),
            Action::Select(Some(target)) | Action::Reveal(target) if self.is_asking() => self.toggle_pick(target),
            Action::Select(target) => self.select(target),
            Action::Reveal(target) => self.reveal(target),
            Action::RevealLine(line) => return self.with_line_revealed(line, report),
            Action::MarkSourceLine(file, line) => self.mark_source_line(file, line),
            Action::SetPoint(point) => self.selection.point = point,
            Action::Jump(landmark, direction) => self.jump(landmark, direction),
            Action::History(direction) if self.selection.can_retrace(direction) => {
                self.selection.retrace(direction);
                self.follow_selection_in_source();
                self.reveal_selection();
            }
            Action::History(_) => {}
            Action::TogglePin(Target::Alias(_)) => self.notice = Some("An alias cannot be pinned.".into()),
            Action::TogglePin(target) => self.toggle_pin(target),
            Action::ToggleFold(fold) => self.holding_top(|session| session.viewport.toggle(fold)),
            Action::Search(text) => {
                self.search.set_text(text);
                self.jump(Landmark::Match, Direction::Forward);
            }
            Action::CountInSteps(query) => self.count_in_steps(query, report),
            Action::ChartCosts(is_shown) => self.chart_costs(is_shown, report),
            Action::GoToOp(step, op) => {
                self.go(Position { step, rewrite: None });
                self.reveal(Target::Op(op));
            }
            Action::SearchAllSteps => self.search_all_steps(report),
            Action::SearchStep(step) => {
                self.go(Position { step, rewrite: None });
                self.viewport.top = 0;
                self.jump(Landmark::Match, Direction::Forward);
            }
            Action::SetOptions(options) => self.set_options(options),
            Action::SetSlice(slice) => {
                self.selection.slice = slice;
                self.viewport.kept_in_sight = self.selection.current;
                self.graph.get_mut().start_afresh();
                self.reveal_selection();
            }
            Action::Query(text) => {
                self.query = text;
                self.select(None);
                self.jump(Landmark::Mark, Direction::Forward);
            }
            Action::Execute(action) => self.act_on_execution(action, report),
            Action::CheckPatterns => self.check_patterns(report),
            Action::TidyGraph => self.graph.get_mut().start_afresh(),
            Action::SetUnfolded(key, is_unfolded) => self.set_unfolded(key, is_unfolded),
        }
        let now = (self.selection.current, self.timeline.position(), self.viewport.options.graph);
        // A step of a log gives the same selection another id.
        if selects || (now != before && now.1 == before.1) {
            self.show_selection_in_graph();
        }
        self
    }

    pub(super) fn scroll(&mut self, window: Window) {
        let row_count = self.frame().layout.len();
        self.viewport.set_window(window, row_count);
    }

    fn go_if(&mut self, position: Option<Position>) {
        if let Some(position) = position {
            self.go(position);
        }
    }

    /// The whole module at this position, as text that reads back.
    pub(super) fn module_text(&self) -> String {
        self.text_of(&self.timeline.scene.after)
    }

    pub(super) fn text_of(&self, side: &Side) -> String {
        let ir = &side.ir;
        let generic =
            self.viewport.options.generic || (side.diagnostics.is_empty() && crate::analysis::verify(ir).is_err());
        print_to_string(ir, PrintOptions { generic, locations: true, keep_names: true })
    }

    fn with_chunk(self, chunk: u32, report: &mut dyn FnMut(Progress)) -> Self {
        let ViewState { options, search, .. } = self.view();
        let mut session =
            Self::new(self.document, ViewState { chunk, options, search, ..ViewState::default() }, None, report);
        session.viewport.height = self.viewport.height;
        session
    }

    pub(super) fn with_pipeline(mut self, pipeline: String, report: &mut dyn FnMut(Progress)) -> Self {
        if !self.timeline.keeps_ids() {
            // A sound pipeline makes a branch instead.
            self.module.summary.pipeline_error = parse_pipeline(&pipeline, &PASSES).err().map(|error| error.message);
            self.module.summary.pipeline = pipeline;
            return self;
        }
        let mut view = ViewState { position: Position::default(), base: None, ..self.view() };
        // Ids that the old passes made would mean other things under the new ones.
        let ir = &self.timeline.scene.after.ir;
        let is_from_source = |target: &Target| match Entity::with_id_of(*target, ir) {
            Some(Entity::Value(value)) => ir.is_source_value(value),
            Some(block @ Entity::Block(_)) => self.timeline.scene.after.origins().holder(block).is_some(),
            entity => entity.and_then(|entity| entity.op(ir)).is_some_and(|op| ir.is_from_source(op)),
        };
        view.selection = view.selection.filter(is_from_source);
        view.slice = view.slice.filter(|slice| is_from_source(&slice.root));
        view.pins.retain(is_from_source);
        view.folds
            .retain(|fold| matches!(*fold, Fold::Regions(id) | Fold::Long(id) if is_from_source(&Target::Op(id))));
        let is_unedited = self.timeline.source.step_count() == 1;
        let mut document = std::mem::take(&mut self.document);
        document.pipeline = pipeline;
        let Side { ir, diagnostics, .. } = self.into_side();
        Self::new(document, view, is_unedited.then_some((ir, diagnostics)), report)
    }

    /// All else goes first, as wasm's memory never shrinks.
    fn into_side(self) -> Side {
        self.timeline.scene.after
    }

    fn select(&mut self, target: Option<Target>) {
        self.selection.select(target);
        self.follow_selection_in_source();
        self.viewport.last_jump = None;
    }

    fn reveal(&mut self, target: Target) {
        self.select(Some(target));
        self.reveal_selection();
    }

    fn with_line_revealed(mut self, line: u32, report: &mut dyn FnMut(Progress)) -> Self {
        if self.document.lesson.is_some() {
            self = self.turn_to_line(line, report);
            if !self.module.range.contains(&self.document.line_start(line)) {
                return self;
            }
        } else if self.timeline.keeps_ids()
            && let Some(chunk) = self.document.chunk_at_line(line).filter(|&chunk| chunk != self.module.part.chunk)
        {
            self = self.with_chunk(chunk, report);
        }
        self.reveal_line(line);
        self
    }

    /// The first op that starts on the line, or else the last one before it.
    fn reveal_line(&mut self, line: u32) {
        let (lines, start, line) = match self.timeline.source.problems() {
            // A log's line is known only by the problem on it.
            Some(problems) => {
                let Some(&(_, at)) = problems.iter().find(|(problem, _)| problem.line == line) else { return };
                let lines = Lines::new(self.timeline.scene.after.ir.source());
                let line = lines.place(at).0;
                (lines, 0, line)
            }
            None => {
                self.go(Position::default());
                (Lines::new(&self.document.text), self.module.range.start as u32, line)
            }
        };
        let ir = &self.timeline.scene.after.ir;
        let placed = ir.walk(ir.root()).filter_map(|op| Some((lines.place(start + ir.offset(op)?).0, op)));
        if let Some((_, op)) = placed.filter(|&(own, _)| own <= line).min_by_key(|&(own, _)| line - own) {
            self.reveal(Entity::Op(op).target());
        }
    }

    fn toggle_pin(&mut self, target: Target) {
        let pins = &mut self.selection.pins;
        match pins.iter().position(|&pin| pin == target || self.timeline.follow(pin) == target) {
            Some(index) => drop(pins.remove(index)),
            None if pins.len() == MAX_PINS => {
                self.notice = Some(format!("There are colours for {MAX_PINS} pins. Remove one first."))
            }
            None => pins.push(target),
        }
    }

    fn set_options(&mut self, options: ViewOptions) {
        self.holding_top(|session| {
            session.timeline.set_print_options(print_options(&options));
            session.viewport.options = options;
        });
    }
}
