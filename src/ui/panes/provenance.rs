//! The line above the IR that says where a derived document came from, or why a served one is stale.

use yew::prelude::*;

use crate::ui::store::use_page;
use crate::ui::widgets::Icon;

#[component]
pub fn Provenance() -> Html {
    let (store, state) = use_page();
    let Some(open) = &state.document else { return Html::default() };
    html! {
        <>
            if let Some(parent) = &open.summary.parent {
                <div class="provenance">
                    { Icon::BRANCH.view() }
                    <p>{ open.summary.provenance() }</p>
                    <button type="button" class="small" onclick={store.callback(|store, _| store.return_to_parent())}>
                        { Icon::BACK.view() }<span>{ format!("Return to {}", parent.name) }</span>
                    </button>
                </div>
            }
            if let (Some(trouble), Some(_)) = (&state.served_trouble, &open.content.served) {
                <div class="provenance tone-warning" role="alert">{ Icon::ERROR.view() }<p>{ &**trouble }</p></div>
            }
        </>
    }
}
