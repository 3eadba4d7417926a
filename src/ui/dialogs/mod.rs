//! The dialogs, of which one at most is open.

mod documents;
mod embed;
mod examples;
mod keys;
mod lessons;
mod link_base;
mod passes;
mod run_until;
mod source;

use yew::prelude::*;

use super::store::{Dialog, use_page};

#[component]
pub fn OpenDialog() -> Html {
    let (_, state) = use_page();
    match state.dialog {
        None => Html::default(),
        Some(Dialog::Examples) => html! { <examples::ExamplesDialog /> },
        Some(Dialog::Documents) => html! { <documents::DocumentsDialog /> },
        Some(Dialog::LinkBase) => html! { <link_base::LinkBaseDialog /> },
        Some(Dialog::Embed) => html! { <embed::EmbedDialog /> },
        Some(Dialog::Lessons) => html! { <lessons::LessonsDialog /> },
        Some(Dialog::Source) => html! { <source::SourceDialog /> },
        Some(Dialog::Keys) => html! { <keys::KeysDialog /> },
        Some(Dialog::Passes) => html! { <passes::PassesDialog /> },
        Some(Dialog::RunUntil) => html! { <run_until::RunUntilDialog /> },
    }
}

/// Whether each word of the filter occurs in one of the texts.
fn passes_filter(filter: &str, texts: &[&str]) -> bool {
    let text = texts.join(" ").to_ascii_lowercase();
    filter.to_ascii_lowercase().split_ascii_whitespace().all(|word| text.contains(word))
}

fn filter_box(label: &'static str, filter: &UseStateHandle<String>) -> Html {
    let filter = filter.clone();
    let oninput = move |event: InputEvent| filter.set(super::browser::dom::input_value(&event));
    html! { <input class="dialog-filter" type="search" aria-label={label} placeholder={label} autofocus=true {oninput} /> }
}
