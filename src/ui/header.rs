//! The bar at the top: what to open, the pipeline, and sharing.

use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::browser::files::{self, Pick};
use super::browser::storage::Storage;
use super::browser::{dom, network};
use super::store::{Dialog, Store, use_page};
use super::widgets::{Icon, IconButton, Menu};
use crate::workspace::protocol::Action;

const THEME_KEY: &str = "opscope.theme.v1";

#[component]
pub fn Header() -> Html {
    let (store, state) = use_page();
    let show = |dialog| store.callback(move |store, _| store.show_dialog(Some(dialog)));
    let on_file = store.callback(|store, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        store.open_files(files::listed(input.files()));
        // So that choosing the same file again reads it again.
        input.set_value("");
    });
    let is_comparing = state.document.as_ref().is_some_and(|open| !open.content.against.is_empty());
    html! {
        <div class="header">
            <h1>{ logo() }{ "opscope" }</h1>
            <div class="button-row">
                <button type="button" onclick={show(Dialog::Examples)}>{ "Examples" }</button>
                <button type="button" onclick={show(Dialog::Lessons)}>{ "Lessons" }</button>
                <button type="button" onclick={show(Dialog::Documents)}>{ "Recent" }</button>
                <label class="button">{ "Open" }<input class="file-input" type="file" multiple=true onchange={on_file} /></label>
                <button type="button" aria-pressed={state.editor.is_some().to_string()}
                    onclick={store.callback(|store, _| store.toggle_editor())}>{ "Edit" }</button>
                <Menu label="More">
                    { item(&store, "Open a folder of dumps…", |store| pick(store, Pick::Folder, Store::open_files)) }
                    { item(&store, "Load a dialect (llvm-tblgen JSON)…", |store| pick(store, Pick::File, Store::open_files)) }
                    { item(&store, "Compare with a file or log…", |store| pick(store, Pick::File, Store::compare_with)) }
                    if is_comparing {
                        { item(&store, "Stop comparing", Store::return_to_parent) }
                    }
                    <hr />
                    { item(&store, "Fork from this step", Store::fork) }
                    { item(&store, "Save this step as .mlir", Store::save_step) }
                    { item(&store, "Save a reproducer", Store::save_reproducer) }
                    if state.screen.lesson.is_some() {
                        { item(&store, "Save the lesson as .md", Store::save_lesson) }
                    }
                    <hr />
                    { item(&store, "Present", Store::toggle_presenting) }
                    { item(&store, "Embed…", |store| store.show_dialog(Some(Dialog::Embed))) }
                    <hr />
                    { item(&store, "Copy a link to this step alone", Store::share_step) }
                    { item(&store, "Save a snapshot file", Store::save_snapshot) }
                    { item(&store, "Save as one HTML file", Store::save_html) }
                    if network::is_local(&dom::address()) {
                        { item(&store, "Address for links…", |store| store.show_dialog(Some(Dialog::LinkBase))) }
                    }
                </Menu>
            </div>
            <PipelineBox />
            <div class="button-row header-end">
                <ThemeButton />
                <IconButton icon={Icon::HELP} label="Keyboard shortcuts" shortcut="?" onclick={show(Dialog::Keys)} />
                <button type="button" class="primary" onclick={store.callback(|store, _| store.share())}>{ "Share" }</button>
            </div>
        </div>
    }
}

fn item(store: &Store, label: &'static str, run: fn(&Store)) -> Html {
    html! { <button type="button" onclick={store.callback(move |store, _| run(store))}>{ label }</button> }
}

fn pick(store: &Store, what: Pick, then: fn(&Store, Vec<files::NamedBlob>)) {
    let store = store.clone();
    files::pick(what, move |files| then(&store, files));
}

/// A definition and its two uses.
fn logo() -> Html {
    html! {
        <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
            <path d="M10.5 8.5l-3.6 7m6.6-7l3.6 7" />
            <circle class="logo-definition" cx="12" cy="5.5" r="3.2" />
            <circle cx="5.5" cy="18.3" r="2.8" />
            <circle cx="18.5" cy="18.3" r="2.8" />
        </svg>
    }
}

/// What stands in the box, whether it has been run or not. `None` if the page shows no box.
pub fn typed_pipeline() -> Option<String> {
    Some(dom::find("#pipeline")?.unchecked_into::<HtmlInputElement>().value())
}

#[component]
fn PipelineBox() -> Html {
    let (store, state) = use_page();
    let document = &state.screen.document;
    // The box is left alone between runs, so that what is being typed survives every other change.
    let input = use_node_ref();
    use_effect_with((input.clone(), document.pipeline.clone(), state.openings), |(input, pipeline, _)| {
        input.cast::<HtmlInputElement>().inspect(|input| input.set_value(pipeline));
    });
    let run = {
        let input = input.clone();
        store.callback(move |store, event: SubmitEvent| {
            event.prevent_default();
            let Some(typed) = input.cast::<HtmlInputElement>().map(|input| input.value()) else { return };
            match store.live_step() {
                Some(live) if !typed.trim().is_empty() => store.run_tool(live, typed),
                _ => store.act(Action::SetPipeline(typed)),
            }
        })
    };
    // The editor says that errors hold up the passes. A line here would move it at every typo.
    let is_typo = state.editor.is_some() && state.has_input_errors();
    let error = if is_typo { None } else { document.pipeline_error.as_ref() };
    let placeholder = store.live_step().map_or_else(
        || "for example: cse, canonicalize".into(),
        |live| format!("passes of {}, to run on this step", live.tool),
    );
    html! {
        <form class="pipeline" onsubmit={run}>
            <label for="pipeline">{ "Pipeline" }</label>
            <input id="pipeline" ref={input} type="text" {placeholder} enterkeyhint="go"
                autocomplete="off" autocapitalize="off" spellcheck="false"
                aria-invalid={error.map(|_| "true")} aria-describedby={error.map(|_| "pipeline-error")} />
            <IconButton icon={Icon::ADD} label="Add a pass" shortcut="a"
                onclick={store.callback(|store, _| store.show_dialog(Some(Dialog::Passes)))} />
            if let Some(error) = error {
                <p id="pipeline-error" class="pipeline-error tone-error" role="alert">{ Icon::ERROR.view() }{ error }</p>
            }
        </form>
    }
}

/// The theme follows the system's until the user chooses.
pub fn apply_chosen_theme() {
    Storage::Local.load::<String>(THEME_KEY).inspect(|theme| set_theme(theme));
}

fn set_theme(theme: &str) {
    dom::document().document_element().map(|root| root.set_attribute("data-theme", theme));
}

#[component]
fn ThemeButton() -> Html {
    let switch = Callback::from(|_| {
        let chosen = dom::document().document_element().and_then(|root| root.get_attribute("data-theme"));
        let system = dom::window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let is_dark = chosen.map_or(system.is_some_and(|query| query.matches()), |theme| theme == "dark");
        let theme = if is_dark { "light" } else { "dark" };
        Storage::Local.save(THEME_KEY, &theme);
        set_theme(theme);
    });
    html! { <IconButton icon={Icon::THEME} label="Switch between light and dark" onclick={switch} /> }
}
