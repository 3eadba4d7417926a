//! The menu of the lessons under `www/lessons`.

use yew::prelude::*;

use crate::ui::lessons::{LESSONS, Progress};
use crate::ui::store::use_store;
use crate::ui::widgets::{Icon, Modal};

#[component]
pub fn LessonsDialog() -> Html {
    let store = use_store();
    let view = |(number, &(path, (title, about))): (u32, &(&'static str, (&'static str, &'static str)))| {
        let onclick = store.callback(move |store, _| {
            store.show_dialog(None);
            store.open_lesson(path, title);
        });
        let Progress { page, pages, questions, solved } = Progress::of(title);
        html! {
            <button type="button" class="card" {onclick}>
                <strong>{ format!("{number}. {title}") }</strong><span>{ about }</span>
                if pages > 0 {
                    <small class="progress">
                        if solved.len() as u32 == questions { { Icon::CHECK.view() } }
                        { format!("{} of {questions} right · page {} of {pages}", solved.len(), page + 1) }
                    </small>
                }
            </button>
        }
    };
    html! {
        <Modal title="Lessons">
            <div class="cards">{ (1..).zip(LESSONS).map(view).collect::<Html>() }</div>
            <p class="pane-hint">{ "To write your own, open one of these, press Edit, change it, and Share." }</p>
        </Modal>
    }
}
