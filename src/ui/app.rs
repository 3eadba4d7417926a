//! The root component.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::browser::dom;
use super::dialogs::OpenDialog;
use super::documents::Summary;
use super::editor::EditorPane;
use super::examples::Example;
use super::graph::GraphPane;
use super::header::{Header, apply_chosen_theme};
use super::intake::use_intake;
use super::ir_view::IrPane;
use super::keys::use_shortcuts;
use super::modes::{Mode, ModeBar};
use super::panels::OpenPanel;
use super::panes::{
    Caption, DraftEditor, Inspector, Lesson, NothingOpen, NoticeBar, Problems, Provenance, Questions, Sidebar,
    StatusBar, Transport,
};
use super::store::{Current, State, Store, use_page};
use crate::workspace::protocol::{GraphKind, Panel};

/// Starts the page in the document's body.
pub fn run_app() {
    apply_chosen_theme();
    yew::Renderer::<App>::new().render();
}

#[component]
fn App() -> Html {
    let render_again = use_force_update();
    let store = use_memo((), |()| {
        let store = Store::new(Callback::from(move |()| render_again.force_update()));
        store.update(|state| state.mode = Mode::of_address());
        store.start();
        store
    });
    html! {
        <ContextProvider<Store> context={(*store).clone()}>
            <ContextProvider<Current> context={Current(store.state())}>
                <Explorer />
            </ContextProvider<Current>>
        </ContextProvider<Store>>
    }
}

#[component]
fn Explorer() -> Html {
    let (store, state) = use_page();
    let is_dragging = use_intake(&store);
    use_shortcuts(&store);
    use_title(&state);
    let phase = use_phase(&store, &state);
    let has_tools = state.mode == Mode::Explore;
    let has_graph = state.screen.view.options.graph != GraphKind::Off;
    html! {
        <main class={classes!("explorer", (has_graph && state.options.graph_alone).then_some("graph-alone"))}
            data-state={phase} data-mode={state.mode.name()}
            data-tint={crate::workspace::protocol::is_cost_tint(&state.screen.view.options.tint).then_some("cost")}>
            if has_tools {
                <Header />
            } else {
                <ModeBar />
            }
            if state.screen.lesson.is_some() {
                <Lesson />
            } else if has_tools {
                <Sidebar />
            }
            <div class="stage">
                if has_tools {
                    <Provenance />
                }
                if let Some(editing) = &state.editor {
                    <EditorPane editing={editing.clone()} />
                }
                if state.document.is_none() && !state.is_busy() {
                    <NothingOpen />
                } else {
                    <Problems />
                    <DraftEditor />
                    <Transport />
                    <Caption />
                    <Questions />
                    <div class="views">
                        <IrPane />
                        if has_graph {
                            <GraphPane />
                        }
                    </div>
                }
            </div>
            <OpenPanel />
            if has_tools || state.screen.view.selection.is_some() {
                <Inspector />
            }
            if has_tools {
                <StatusBar />
            }
            <NoticeBar />
            <OpenDialog />
            if is_dragging {
                <div class="drop-hint">{ "Drop IR or a pass log to open it" }</div>
            }
        </main>
    }
}

/// It tells tabs apart, and the entries in the menu of the browser's Back button.
#[hook]
fn use_title(state: &State) {
    let named = state.document.as_ref().map(|open| &open.summary).filter(|open| open.id != Example::start().id());
    let name = named.map(Summary::shown_name).filter(|name| !name.is_empty());
    let title = name.map_or_else(|| "opscope".to_owned(), |name| format!("{name} · opscope"));
    use_effect_with(title, |title| dom::document().set_title(title));
}

/// The value of `main[data-state]`. It stays `busy` until every component has shown the last answer and had its turn to
/// ask for more. Yew runs this effect after theirs, but the graph and the tools first wait for the browser to measure them.
#[hook]
fn use_phase(store: &Store, state: &State) -> &'static str {
    let is_settled = use_state_eq(|| false);
    let (store, set_settled) = (store.clone(), is_settled.setter());
    let options = &state.screen.view.options;
    let is_plain = options.graph == GraphKind::Off && options.panel == Panel::Off && state.screen.lesson.is_none();
    use_effect_with(state.is_busy(), move |&is_busy| {
        let is_done = is_plain && !store.state().is_busy();
        set_settled.set(is_done);
        let timer = (!is_busy && !is_done).then(|| Timeout::new(0, move || set_settled.set(true)));
        move || drop(timer)
    });
    if state.is_busy() || !*is_settled {
        "busy"
    } else if state.has_errors() {
        "error"
    } else {
        "ready"
    }
}
