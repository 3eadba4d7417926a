//! What the user can do with the open input.

use std::rc::Rc;

use super::queue::Job;
use super::sending::TOO_LARGE;
use super::{Dialog, Offer, ShownRows, State, Store};
use crate::ui::browser::files::{self, NamedBlob};
use crate::workspace::protocol::{
    Action, GraphKind, Request, Response, Rows, Screen, Target, TextOf, Tone, ViewOptions, Window,
};

impl State {
    pub(super) fn show(&mut self, mut screen: Screen) {
        self.show_rows(std::mem::take(&mut screen.rows));
        if self.notice.as_ref().is_some_and(|notice| notice.tone == Tone::Error) {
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
        if self.state().session.is_none() && !self.state().working {
            return;
        }
        self.enqueue(Job::new(Request::Act(action, self.window()), |store, request, response| {
            let (Request::Act(action, asked), Response::Screen(screen)) = (request, response) else { return };
            // Otherwise the user's own scrolling in the meantime stands.
            let moved_to = (screen.view.top != asked.start).then_some(screen.view.top);
            if let Some(start) = moved_to {
                store.0.window.set(Window { start, ..store.window() });
            }
            let options_are_current =
                !store.has_waiting(|request| matches!(request, Request::Act(Action::SetOptions(_), _)));
            store.update(|state| {
                if options_are_current {
                    state.options = screen.view.options.clone();
                }
                state.show(*screen);
                if let Some(top) = moved_to {
                    state.scroll_to(top);
                }
            });
            if matches!(action, Action::SetPipeline(_)) {
                store.keep_pipeline_in_draft();
            }
        }));
    }

    pub fn set_options(&self, change: impl FnOnce(&mut ViewOptions)) {
        self.update(|state| change(&mut state.options));
        self.act(Action::SetOptions(self.state().options.clone()));
    }

    pub fn window(&self) -> Window {
        self.0.window.get()
    }

    pub fn scrolled(&self, window: Window) {
        if self.0.window.replace(window) == window || self.state().session.is_none() {
            return;
        }
        self.ask_in_background(Request::Rows(window), |store, response| {
            if let Response::Rows(rows) = response {
                store.update(|state| state.show_rows(rows));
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
        self.ask(request, |store, response| match response {
            Response::Text(text) => on_text(store, text),
            Response::TooLarge => store.update(|state| {
                state.dialog = None;
                state.offer(TOO_LARGE, Offer::Files);
            }),
            _ => {}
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
