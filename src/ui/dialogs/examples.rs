//! The menu of examples.

use yew::prelude::*;

use super::{filter_box, passes_filter};
use crate::ui::examples::{Example, GROUPS};
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::Modal;

#[component]
pub fn ExamplesDialog() -> Html {
    let store = use_store();
    let filter = use_state_eq(String::new);
    let view_group = |(folder, heading): (&str, &'static str)| {
        let in_group = Example::all().filter(|example| example.folder() == folder);
        let cards: Vec<_> = in_group.filter_map(|example| view_example(&store, example, &filter)).collect();
        (!cards.is_empty()).then(|| html! { <><h3>{ heading }</h3><div class="cards">{ cards }</div></> })
    };
    html! {
        <Modal title="Examples">
            { filter_box("Filter examples", &filter) }
            { GROUPS.into_iter().filter_map(view_group).collect::<Html>() }
        </Modal>
    }
}

fn view_example(store: &Store, example: Example, filter: &str) -> Option<Html> {
    let [title, about, pipeline] = ["title", "about", "pipeline"].map(|key| example.field(key));
    let onclick = store.callback(move |store, _| {
        store.show_dialog(None);
        store.open_example(example);
    });
    passes_filter(filter, &[&title, &about, &pipeline]).then(|| {
        html! {
            <button type="button" class="card" {onclick}>
                <strong>{ title }</strong><span>{ about }</span><code>{ pipeline }</code>
            </button>
        }
    })
}
