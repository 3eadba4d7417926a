//! The menu of the lessons under `www/lessons`.

use yew::prelude::*;

use crate::ui::store::use_store;
use crate::ui::widgets::Modal;

static LESSONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

#[component]
pub fn LessonsDialog() -> Html {
    let store = use_store();
    let view = |(number, &(path, text)): (u32, &(&'static str, &'static str))| {
        let mut paragraphs = text.split("\n\n");
        let (title, about) =
            (paragraphs.next().unwrap_or(path).trim_start_matches("# "), paragraphs.next().unwrap_or(""));
        let onclick = store.callback(move |store, _| {
            store.show_dialog(None);
            store.open_lesson(path, title, text);
        });
        html! { <button type="button" class="card" {onclick}><strong>{ format!("{number}. {title}") }</strong><span>{ about }</span></button> }
    };
    html! {
        <Modal title="Lessons">
            <div class="cards">{ (1..).zip(LESSONS).map(view).collect::<Html>() }</div>
            <p class="pane-hint">{ "To write your own, open one of these, press Edit, change it, and Share." }</p>
        </Modal>
    }
}
