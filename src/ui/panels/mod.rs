//! The panel beside the IR, which holds one tool at a time.

mod cost;
mod patterns;
mod run;
mod source;

use yew::prelude::*;

use super::store::{Store, use_page};
use super::widgets::{Icon, IconButton, Menu};
use crate::workspace::protocol::Panel;

/// Each panel with its name and its purpose.
const PANELS: [(Panel, &str, &str); 4] = [
    (Panel::Run, "Run", "See what each op computes"),
    (Panel::Patterns, "Patterns", "Write a rewrite in PDLL"),
    (Panel::Source, "Source", "The lines that made the ops"),
    (Panel::Cost, "Cost", "FLOPs, bytes and peak memory"),
];

fn show(store: &Store, panel: Panel) -> Callback<MouseEvent> {
    store.callback(move |store, _| store.set_options(|options| options.panel = panel))
}

#[component]
pub fn ToolsMenu() -> Html {
    let (store, _) = use_page();
    html! {
        <Menu label="Tools">
            for (panel, name, purpose) in PANELS {
                <button type="button" class="tool-choice" aria-label={name} onclick={show(&store, panel)}>
                    <strong>{ name }</strong><span class="quiet">{ purpose }</span>
                </button>
            }
        </Menu>
    }
}

#[component]
pub fn OpenPanel() -> Html {
    let (store, state) = use_page();
    let open = state.screen.view.options.panel;
    let body = match open {
        Panel::Off => return Html::default(),
        Panel::Run => html! { <run::RunPanel /> },
        Panel::Patterns => html! { <patterns::PatternsPanel /> },
        Panel::Source => html! { <source::SourcePanel /> },
        Panel::Cost => html! { <cost::CostPanel /> },
    };
    html! {
        <section class="panel" aria-label="Tools">
            <div class="pane-head tabs">
                for (panel, name, _) in PANELS {
                    <button type="button" aria-pressed={(panel == open).to_string()} onclick={show(&store, panel)}>{ name }</button>
                }
                <IconButton icon={Icon::CLOSE} label="Close the tools" onclick={show(&store, Panel::Off)} />
            </div>
            { body }
        </section>
    }
}
