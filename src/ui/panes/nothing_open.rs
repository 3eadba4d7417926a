//! Stands in for the IR when the first input could not be opened.

use yew::prelude::*;

use crate::ui::examples::Example;
use crate::ui::store::use_store;

#[component]
pub fn NothingOpen() -> Html {
    let onclick = use_store().callback(|store, _| store.open_example(Example::start()));
    html! {
        <div class="nothing-open">
            <p>{ "Nothing is open. Paste or drop MLIR here, or" }</p>
            <button type="button" class="offer" {onclick}>{ "Start from the worked example" }</button>
        </div>
    }
}
