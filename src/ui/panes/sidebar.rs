//! The pane on the left: the timeline, or the outline of symbols.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::events::Events;
use super::outline::Outline;
use super::steps::Steps;
use crate::ui::store::use_page;
use crate::workspace::protocol::Action;

#[component]
pub fn Sidebar() -> Html {
    let shows_outline = use_state_eq(|| false);
    let tab = |label: &'static str, outline: bool| {
        let pressed = (*shows_outline == outline).to_string();
        let shows_outline = shows_outline.clone();
        html! { <button type="button" aria-pressed={pressed} onclick={move |_| shows_outline.set(outline)}>{ label }</button> }
    };
    html! {
        <section class="sidebar" aria-label="Timeline and outline">
            <div class="pane-head tabs">{ tab("Timeline", false) }{ tab("Outline", true) }</div>
            <Chunks />
            if *shows_outline {
                <Outline />
            } else {
                <Steps />
                <Events />
            }
        </section>
    }
}

/// Chooses among the parts of a file that `// -----` lines divide.
#[component]
fn Chunks() -> Html {
    let (store, state) = use_page();
    let chunks = &state.screen.document.chunks;
    if chunks.is_empty() {
        return Html::default();
    }
    let onchange = store.callback(|store, event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        store.act(Action::SetChunk(index.max(0) as u32));
    });
    let view = |(index, title): (u32, &String)| {
        html! { <option selected={index == state.screen.view.chunk}>{ format!("{}. {title}", index + 1) }</option> }
    };
    html! {
        <label class="pane-tools">
            { "Chunk" }<select key={state.openings} {onchange}>{ (0..).zip(chunks).map(view).collect::<Html>() }</select>
        </label>
    }
}
