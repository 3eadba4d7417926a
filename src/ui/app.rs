//! The root component.

use yew::prelude::*;

use super::dialogs::OpenDialog;
use super::editor::EditorPane;
use super::graph::GraphPane;
use super::header::Header;
use super::intake::use_intake;
use super::ir_view::IrPane;
use super::keys::use_shortcuts;
use super::panes::{Caption, Inspector, NoticeBar, Problems, Questions, Sidebar, StatusBar, Transport};
use super::store::{Current, Store, use_page};
use crate::workspace::protocol::GraphKind;

/// Starts the page in the document's body.
pub fn run_app() {
    yew::Renderer::<App>::new().render();
}

#[component]
fn App() -> Html {
    let render_again = use_force_update();
    let store = use_memo((), |()| {
        let store = Store::new(Callback::from(move |()| render_again.force_update()));
        store.open_first_input();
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
    html! {
        <main class="explorer" data-state={state.phase()}>
            <Header />
            <Sidebar />
            <div class="stage">
                if let Some(text) = &state.editor {
                    <EditorPane text={text.clone()} />
                }
                <Problems />
                <Transport />
                <Caption />
                <Questions />
                <div class="views">
                    <IrPane />
                    if state.screen.view.options.graph != GraphKind::Off {
                        <GraphPane />
                    }
                </div>
            </div>
            <Inspector />
            <StatusBar />
            <NoticeBar />
            <OpenDialog />
            if is_dragging {
                <div class="drop-hint">{ "Drop IR or a pass log to open it" }</div>
            }
        </main>
    }
}
