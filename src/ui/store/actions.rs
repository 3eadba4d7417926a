//! What the user can do with the open input.

use std::rc::Rc;

use super::history::Turn;
use super::queue::Job;
use super::{Dialog, Offer, ShownRows, State, Store};
use crate::ui::browser::files::{self, NamedBlob};
use crate::ui::documents::Origin;
use crate::workspace::protocol::{
    Action, GraphKind, Position, Request, Response, Rows, Screen, Target, TextOf, TimelineKind, Tone, ViewOptions,
    Window,
};

impl State {
    pub(super) fn show(&mut self, mut screen: Screen) {
        self.show_rows(std::mem::take(&mut screen.rows));
        // What is said of a link is about the last screen.
        if self.notice.as_ref().is_some_and(|notice| notice.tone == Tone::Error || notice.offers.contains(&Offer::Html))
        {
            self.notice = None;
        }
        if let Some(text) = screen.notice.take() {
            self.notify(Tone::Plain, &text);
        }
        self.screen = Rc::new(screen);
        self.revision += 1;
        self.hovered = None;
        self.hover = Rc::default();
    }

    fn show_rows(&mut self, Rows { rows, enclosing, stored_view }: Rows) {
        self.stored_view = stored_view;
        let items = rows.items.into_iter().map(Rc::new).collect();
        self.rows = Rc::new(ShownRows { total: rows.total, start: rows.start, items, enclosing });
    }
}

impl Store {
    pub fn act(&self, action: Action) {
        let may_enter_pass = matches!(action, Action::Go(_) | Action::Rewrite(_));
        self.act_then(action, if may_enter_pass { Store::enter_pending_pass } else { |_| {} });
    }

    /// Runs the pipeline, and shows what its last pass did.
    pub fn run_to_end(&self, pipeline: String) {
        self.act_then(Action::SetPipeline(pipeline), |store| {
            if store.state().screen.document.pipeline_error.is_none() {
                store.act(Action::Go(Position { step: u32::MAX, rewrite: None }));
            }
        });
    }

    fn act_then(&self, action: Action, then: fn(&Store)) {
        if self.state().document.is_none() && !self.state().working {
            return;
        }
        self.enqueue(Job::new(Request::Act(action, self.window()), move |store, request, response| {
            let Request::Act(action, asked) = request else { return };
            let screen = match (action, response) {
                (_, Response::Screen(screen)) => screen,
                (Action::SetPipeline(pipeline), Response::Text(ir)) => return store.branch(ir, pipeline.clone(), then),
                _ => return,
            };
            if matches!(action, Action::SetPipeline(_)) {
                store.note_run(&screen);
            }
            if matches!(action, Action::SetPipeline(_) | Action::SetChunk(_) | Action::TurnPage(_) | Action::Draft(..))
            {
                store.0.view_before_errors.take();
            }
            // Otherwise the user's own scrolling in the meantime stands.
            let moved_to = (screen.view.top != asked.start).then_some(screen.view.top);
            if let Some(start) = moved_to {
                store.0.window.set(Window { start, ..store.window() });
            }
            let options_are_current =
                !store.has_job(|job| matches!(job.request, Request::Act(Action::SetOptions(_), _)));
            store.update(|state| {
                if options_are_current {
                    state.options = screen.view.options.clone();
                }
                state.show(*screen);
                if let Some(top) = moved_to {
                    state.scroll_to(top);
                }
            });
            store.remember_place();
            if matches!(action, Action::TurnPage(_) | Action::CheckAnswer) {
                store.note_progress();
            }
            then(store);
        }));
    }

    /// Lets Back return to the screen that a run of passes is about to replace.
    fn note_run(&self, after: &Screen) {
        let state = self.state();
        let (Some(open), before) = (&state.document, &state.screen) else { return };
        let is_same = before.document.pipeline == after.document.pipeline && before.view == after.view;
        let was_mistyped = before.document.pipeline_error.is_some() && !state.has_input_errors();
        if is_same || was_mistyped || after.timeline.kind != TimelineKind::Pipeline || self.is_leaving() {
            return;
        }
        let turn =
            if matches!(open.summary.origin, Origin::Link | Origin::Address) { Turn::PushHere } else { Turn::Push };
        self.0.history.borrow_mut().turn(&turn, &open.summary.id);
    }

    pub fn set_options(&self, change: impl FnOnce(&mut ViewOptions)) {
        self.update(|state| change(&mut state.options));
        self.act(Action::SetOptions(self.state().options.clone()));
    }

    pub fn window(&self) -> Window {
        self.0.window.get()
    }

    pub fn scrolled(&self, window: Window) {
        if self.0.window.replace(window) == window || self.state().document.is_none() {
            return;
        }
        self.ask_in_background(Request::Rows(window), |store, response| {
            if let Response::Rows(rows) = response {
                store.update(|state| state.show_rows(rows));
                store.remember_place();
            }
        });
    }

    pub fn hover(&self, target: Option<Target>) {
        if self.state().hovered == target {
            return;
        }
        self.update(|state| {
            state.hovered = target;
            state.hover = Rc::default();
        });
        let Some(target) = target.filter(|_| self.has_session()) else { return };
        self.ask_in_background(Request::Hover(target), move |store, response| {
            if let Response::Hover(hover) = response
                && store.state().hovered == Some(target)
            {
                store.update(|state| state.hover = Rc::new(hover));
            }
        });
    }

    pub fn show_dialog(&self, dialog: Option<Dialog>) {
        self.update(|state| state.dialog = dialog);
    }

    pub fn toggle_playing(&self) {
        self.update(|state| state.playing = !state.playing);
    }

    pub fn ask_text(&self, request: Request, on_text: impl FnOnce(&Store, String) + 'static) {
        self.ask(request, |store, response| {
            if let Response::Text(text) = response {
                on_text(store, text);
            }
        });
    }

    pub fn save_step(&self) {
        self.save_text(TextOf::Position, format!("step-{}.mlir", self.state().screen.view.position.step));
    }

    pub fn save_reproducer(&self) {
        self.save_text(TextOf::Reproducer, "reproducer.mlir".into());
    }

    pub fn save_text(&self, what: TextOf, name: String) {
        self.ask_text(Request::Text(what), move |_, text| files::save(&NamedBlob::of_text(&name, &text.into())));
    }

    pub fn toggle_graph(&self) {
        self.set_options(|options| {
            options.graph = if options.graph == GraphKind::Off { GraphKind::Dataflow } else { GraphKind::Off };
        });
    }

    pub fn toggle_query(&self) {
        let state = self.state();
        let has_query = !state.screen.view.query.is_empty();
        self.update(|state| state.querying = !state.querying && !has_query);
        if has_query {
            self.act(Action::Query(String::new()));
        }
    }
}
