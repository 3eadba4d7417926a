//! The page without its tools: embedded in another page, or presented to a room.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::browser::dom;
use super::store::{Store, use_page};
use crate::snapshot::LONGEST_URL;
use crate::workspace::protocol::{Action, Direction, DraftKind, Position, Request, Response};

/// An embed's link is made again at each step, which would slow the stepping of a larger input.
const MAX_RELINKED_BYTES: u32 = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Explore,
    Embed,
    Present,
}

impl Mode {
    /// `?embed` or `?present`.
    pub fn of_address() -> Self {
        let query = dom::window().location().search().unwrap_or_default();
        let has = |name| query.trim_start_matches('?').split('&').any(|item| item.split('=').next() == Some(name));
        [("present", Self::Present), ("embed", Self::Embed)]
            .into_iter()
            .find(|&(name, _)| has(name))
            .map_or(Self::Explore, |(_, mode)| mode)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Explore => "explore",
            Self::Embed => "embed",
            Self::Present => "present",
        }
    }
}

impl Store {
    pub fn toggle_presenting(&self) {
        // Or else a reload, or a link that is shared from here, would present again.
        dom::set_address(&dom::address_without(&["present"]).href());
        self.update(|state| state.mode = if state.mode == Mode::Present { Mode::of_address() } else { Mode::Present });
    }

    /// A clicker has two buttons. They go through a lesson, showing each answer on the way, or else through the rewrites.
    fn click_on(&self, direction: Direction) {
        let state = self.state();
        let (timeline, is_forward) = (&state.screen.timeline, direction == Direction::Forward);
        let has_rewrite = if is_forward { timeline.has_next_rewrite } else { timeline.has_previous_rewrite };
        let is_value_open = state.draft(DraftKind::Value).and(state.quiz()).is_some_and(|quiz| quiz.verdict.is_none());
        match &state.screen.lesson {
            Some(_) if is_forward && (state.is_picking() || is_value_open) => self.act(Action::CheckAnswer),
            Some(_) => self.turn_page(direction),
            None if has_rewrite => self.act(Action::Rewrite(direction)),
            None => self.act(Action::Pass(direction)),
        }
    }
}

/// Stands in for the header.
#[component]
pub fn ModeBar() -> Html {
    let (store, state) = use_page();
    let is_presenting = state.mode == Mode::Present;
    use_effect_with((store.clone(), is_presenting), |(store, is_presenting)| {
        let listener = is_presenting.then(|| presenter_keys(store.clone()));
        move || drop(listener)
    });
    html! {
        <div class="header mode-bar">
            <h1>{ "opscope" }</h1>
            <code>{ &state.screen.document.pipeline }</code>
            if is_presenting {
                <button type="button" onclick={store.callback(|store, _| store.toggle_presenting())}>{ "Stop presenting" }</button>
            } else {
                <WholePageLink />
            }
        </div>
    }
}

/// Leads to what is in sight. For an input that no link holds, that is this address with the step.
#[component]
fn WholePageLink() -> Html {
    let (store, state) = use_page();
    let link = use_state_eq(|| None::<String>);
    let (set_link, fits) =
        (link.setter(), state.document.is_some() && state.screen.document.bytes <= MAX_RELINKED_BYTES);
    use_effect_with((state.revision, fits), move |_| match fits {
        true => store.ask(Request::Share, move |_, response| {
            set_link.set(if let Response::Text(fragment) = response { Some(fragment) } else { None });
        }),
        false => set_link.set(None),
    });
    let page = dom::address_without(&["embed", "step"]);
    match link.as_ref().filter(|fragment| page.origin().len() + page.pathname().len() + fragment.len() < LONGEST_URL) {
        Some(fragment) => {
            page.set_search("");
            page.set_hash(fragment);
        }
        None => {
            let Position { step, rewrite } = state.screen.view.position;
            page.search_params().set("step", &rewrite.map_or(step.to_string(), |rewrite| format!("{step}.{rewrite}")));
        }
    }
    html! { <a href={page.href()} target="_blank" rel="noopener">{ "Open in opscope" }</a> }
}

/// It listens in the capture phase, so that the arrows step wherever the focus is. A clicker sends those or the page keys.
fn presenter_keys(store: Store) -> EventListener {
    let options = EventListenerOptions { passive: false, ..EventListenerOptions::run_in_capture_phase() };
    EventListener::new_with_options(&dom::window(), "keydown", options, move |event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>().filter(|event| !dom::is_typing(event) && !event.alt_key())
        else {
            return;
        };
        let state = store.state();
        let is_pointing = state.is_picking() && dom::closest(event, ".ir").is_some();
        match event.key().as_str() {
            key if state.dialog.is_some() || (is_pointing && key.starts_with("Arrow")) => return,
            "ArrowRight" | "PageDown" => store.click_on(Direction::Forward),
            "ArrowLeft" | "PageUp" => store.click_on(Direction::Back),
            "ArrowDown" => store.act(Action::Pass(Direction::Forward)),
            "ArrowUp" => store.act(Action::Pass(Direction::Back)),
            "Escape" if state.screen.view.selection.is_none() => store.toggle_presenting(),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    })
}
