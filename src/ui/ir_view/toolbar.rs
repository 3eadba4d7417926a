//! Above the IR: the enclosing ops, search, and how to show it.

use yew::prelude::*;

use super::search::Search;
use crate::ui::browser::dom;
use crate::ui::panels::ToolsMenu;
use crate::ui::store::{Store, use_page};
use crate::ui::widgets::{Menu, RichText};
use crate::workspace::protocol::{DiffStyle, GraphKind, ViewOptions};

#[component]
pub fn Toolbar() -> Html {
    let (store, state) = use_page();
    let switch = |label: &'static str, is_on: bool, toggle: fn(&Store)| {
        html! { <button type="button" aria-pressed={is_on.to_string()} onclick={store.callback(move |store, _| toggle(store))}>{ label }</button> }
    };
    html! {
        <div class="ir-toolbar">
            <nav class="enclosing" aria-label="Enclosing ops"><RichText text={state.rows.enclosing.clone()} /></nav>
            <Search />
            { switch("Query", state.querying || !state.screen.view.query.is_empty(), Store::toggle_query) }
            { switch("Graph", state.options.graph != GraphKind::Off, Store::toggle_graph) }
            <ToolsMenu />
            <Menu label="View"><ViewMenu /></Menu>
        </div>
    }
}

#[component]
fn ViewMenu() -> Html {
    let (store, state) = use_page();
    let options = &state.options;
    let style = |label: &'static str, style| {
        let onchange = store.callback(move |store, _| store.set_options(|options| options.diff = style));
        html! { <label><input type="radio" name="diff" checked={options.diff == style} {onchange} />{ label }</label> }
    };
    let switch = |label: &'static str, checked, field: fn(&mut ViewOptions) -> &mut bool| {
        let onchange = store.callback(move |store, _| store.set_options(|options| *field(options) ^= true));
        html! { <label><input type="checkbox" {checked} {onchange} />{ label }</label> }
    };
    let on_tint = store.callback(|store, event: InputEvent| {
        store.set_options(|options| options.tint = dom::input_value(&event).trim().to_owned());
    });
    let view_choice = |name: &String| {
        let chosen = name.clone();
        let onclick = store.callback(move |store, _| store.set_options(|options| options.tint = chosen.clone()));
        html! { <button type="button" {onclick}><code>{ name }</code></button> }
    };
    html! {
        <>
            <fieldset>
                <legend>{ "Diff" }</legend>
                { style("Inline", DiffStyle::Inline) }
                { style("Side by side", DiffStyle::SideBySide) }
                { style("None", DiffStyle::Off) }
            </fieldset>
            <fieldset>
                <legend>{ "Show" }</legend>
                { switch("Unchanged stretches", options.unchanged, |options| &mut options.unchanged) }
                { switch("Locations", options.locations, |options| &mut options.locations) }
                { switch("Generic form", options.generic, |options| &mut options.generic) }
            </fieldset>
            <fieldset>
                <legend>{ "Tint ops" }</legend>
                <input type="search" aria-label="Tint by attribute" placeholder="Any attribute" spellcheck="false"
                    value={options.tint.clone()} oninput={on_tint} />
                { state.screen.document.tint_choices.iter().map(view_choice).collect::<Html>() }
            </fieldset>
        </>
    }
}
