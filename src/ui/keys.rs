//! The keyboard shortcuts: one table runs them and lists them.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::browser::dom;
use super::store::{Dialog, Store};
use crate::workspace::protocol::Direction::{Back, Forward};
use crate::workspace::protocol::{Action, DiffStyle, Execute, Landmark};

pub struct Shortcut {
    /// As `KeyboardEvent.key` names it.
    pub key: &'static str,
    pub does: &'static str,
    run: fn(&Store),
}

const fn key(key: &'static str, does: &'static str, run: fn(&Store)) -> Shortcut {
    Shortcut { key, does, run }
}

pub static SHORTCUTS: &[(&str, &[Shortcut])] = &[
    (
        "Step",
        &[
            key("]", "Next pass", |store| store.act(Action::Pass(Forward))),
            key("[", "Previous pass", |store| store.act(Action::Pass(Back))),
            key(".", "Next rewrite", |store| store.act(Action::Rewrite(Forward))),
            key(",", "Previous rewrite", |store| store.act(Action::Rewrite(Back))),
            key("g", "Play or pause", Store::toggle_playing),
            key("r", "Run until…", |store| store.show_dialog(Some(Dialog::RunUntil))),
            key("a", "Add a pass", |store| store.show_dialog(Some(Dialog::Passes))),
        ],
    ),
    (
        "Run",
        &[
            key("j", "Next op", |store| step_run(store, Execute::Op(Forward))),
            key("k", "Previous op", |store| step_run(store, Execute::Op(Back))),
            key("J", "Next round", |store| step_run(store, Execute::Round(Forward))),
            key("K", "Previous round", |store| step_run(store, Execute::Round(Back))),
        ],
    ),
    (
        "Find",
        &[
            key("/", "Search", |_| dom::focus(".search input")),
            key("n", "Next match", |store| store.act(Action::Jump(Landmark::Match, Forward))),
            key("N", "Previous match", |store| store.act(Action::Jump(Landmark::Match, Back))),
            key("q", "Open or close the query box", Store::toggle_query),
            key("c", "Next change", |store| store.act(Action::Jump(Landmark::Change, Forward))),
            key("C", "Previous change", |store| store.act(Action::Jump(Landmark::Change, Back))),
            key("u", "Next use", |store| store.act(Action::Jump(Landmark::Mark, Forward))),
            key("U", "Previous use", |store| store.act(Action::Jump(Landmark::Mark, Back))),
        ],
    ),
    (
        "Select",
        &[
            key("i", "Go to the IR", |_| dom::focus(".ir")),
            key("p", "Pin or unpin the selection", toggle_pin),
            key("b", "Back to the last selection", |store| store.act(Action::History(Back))),
            key("f", "Forward again", |store| store.act(Action::History(Forward))),
            key("Escape", "Select nothing", |store| store.act(Action::Select(None))),
        ],
    ),
    (
        "Lesson",
        &[
            key(">", "Next page", |store| store.turn_page(Forward)),
            key("<", "Previous page", |store| store.turn_page(Back)),
            key("y", "Check your answer", |store| store.act(Action::CheckAnswer)),
        ],
    ),
    (
        "Page",
        &[
            key("d", "Diff inline or side by side", switch_diff_style),
            key("v", "Show or hide the graph", Store::toggle_graph),
            key("l", "Show or hide locations", |store| store.set_options(|options| options.locations ^= true)),
            key("e", "Open or close the editor", Store::toggle_editor),
            key("o", "Open a file", |_| dom::find("input[type=file]").iter().for_each(web_sys::HtmlElement::click)),
            key("h", "Recent documents", |store| store.show_dialog(Some(Dialog::Documents))),
            key("x", "Examples", |store| store.show_dialog(Some(Dialog::Examples))),
            key("z", "Present, stepping with the arrow keys", Store::toggle_presenting),
            key("s", "Share", Store::share),
            key("?", "This list", |store| store.show_dialog(Some(Dialog::Keys))),
        ],
    ),
];

fn step_run(store: &Store, step: Execute) {
    if store.state().options.run.values {
        store.act(Action::Execute(step));
    }
}

fn toggle_pin(store: &Store) {
    if let Some(target) = store.state().screen.view.selection {
        store.act(Action::TogglePin(target));
    }
}

fn switch_diff_style(store: &Store) {
    store.set_options(|options| {
        options.diff = if options.diff == DiffStyle::Inline { DiffStyle::SideBySide } else { DiffStyle::Inline };
    });
}

#[hook]
pub fn use_shortcuts(store: &Store) {
    use_effect_with(store.clone(), |store| {
        let store = store.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&dom::window(), "keydown", options, move |event| {
            if let Some(shortcut) = event.dyn_ref().and_then(shortcut_for).filter(|_| store.state().dialog.is_none()) {
                event.prevent_default();
                (shortcut.run)(&store);
            }
        });
        move || drop(listener)
    });
}

fn shortcut_for(event: &KeyboardEvent) -> Option<&'static Shortcut> {
    // Many layouts need AltGr, which counts as Ctrl and Alt, to type a bracket.
    let is_command = event.meta_key() || (event.ctrl_key() && !event.alt_key());
    if is_command || event.default_prevented() || dom::is_typing(event) {
        return None;
    }
    let pressed = event.key();
    SHORTCUTS.iter().flat_map(|(_, group)| *group).find(|shortcut| shortcut.key == pressed)
}
