//! The page without its tools: embedded in another page, or presented to a room.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::browser::dom;
use super::store::{Store, use_page};
use crate::workspace::protocol::{Action, Direction};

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
        self.update(|state| {
            state.mode = match state.mode {
                Mode::Present if Mode::of_address() == Mode::Embed => Mode::Embed,
                Mode::Present => Mode::Explore,
                _ => Mode::Present,
            };
        });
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
    let whole_page = format!("{}#{}", dom::page_address(), dom::fragment().unwrap_or_default());
    html! {
        <div class="header mode-bar">
            <h1>{ "opscope" }</h1>
            <code>{ &state.screen.document.pipeline }</code>
            if is_presenting {
                <button type="button" onclick={store.callback(|store, _| store.toggle_presenting())}>{ "Stop presenting" }</button>
            } else {
                <a href={whole_page} target="_blank" rel="noopener">{ "Open in opscope" }</a>
            }
        </div>
    }
}

/// It listens in the capture phase, so that the arrows step wherever the focus is. A clicker sends the page keys.
fn presenter_keys(store: Store) -> EventListener {
    let options = EventListenerOptions { passive: false, ..EventListenerOptions::run_in_capture_phase() };
    EventListener::new_with_options(&dom::window(), "keydown", options, move |event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>().filter(|event| !dom::is_typing(event) && !event.alt_key())
        else {
            return;
        };
        let state = store.state();
        let step = |direction, has_rewrite| {
            store.act(if has_rewrite { Action::Rewrite(direction) } else { Action::Pass(direction) })
        };
        match event.key().as_str() {
            _ if state.dialog.is_some() => return,
            "ArrowRight" | "PageDown" => step(Direction::Forward, state.screen.timeline.has_next_rewrite),
            "ArrowLeft" | "PageUp" => step(Direction::Back, state.screen.timeline.has_previous_rewrite),
            "ArrowDown" => store.act(Action::Pass(Direction::Forward)),
            "ArrowUp" => store.act(Action::Pass(Direction::Back)),
            "Escape" if state.screen.view.selection.is_none() => store.toggle_presenting(),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    })
}
