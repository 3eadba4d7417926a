//! The symbols of the module.

use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::store::use_store;
use crate::ui::widgets::{ListSource, Scroller, use_remote_list};
use crate::workspace::protocol::{Action, OutlineEntry, Request, Response};

#[component]
pub fn Outline() -> Html {
    let store = use_store();
    let filter = use_state_eq(String::new);
    let source = ListSource {
        request: Request::Outline,
        in_response: |response| if let Response::Outline(symbols) = response { Some(symbols) } else { None },
        in_screen: |_| None,
    };
    let (symbols, on_window) = use_remote_list((*filter).clone(), source);
    let view = |(index, symbol): (u32, &OutlineEntry)| {
        html! {
            <button key={index} type="button" class="symbol" onclick={store.on_click(Action::Reveal(symbol.target))}>
                <code>{ str::repeat("  ", symbol.depth.min(8) as usize) }{ &symbol.name }</code>
                <span class="quiet">{ &symbol.detail }</span>
            </button>
        }
    };
    let oninput = move |event: InputEvent| filter.set(dom::input_value(&event));
    html! {
        <>
            <div class="pane-tools">
                <input type="search" aria-label="Filter symbols" placeholder="Filter" spellcheck="false" {oninput} />
            </div>
            <Scroller class="symbols" label="Symbols" total={symbols.total} start={symbols.start} {on_window}>
                { (symbols.start..).zip(&symbols.items).map(view).collect::<Html>() }
            </Scroller>
        </>
    }
}
