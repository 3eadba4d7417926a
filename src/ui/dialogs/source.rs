//! Asks before `?src=` makes the page contact another origin.

use yew::prelude::*;

use crate::ui::store::use_page;
use crate::ui::widgets::Modal;

#[component]
pub fn SourceDialog() -> Html {
    let (store, state) = use_page();
    let Some(url) = state.foreign_source.clone() else { return Html::default() };
    let (host, address) = (url.host(), url.href());
    let load = store.callback(move |store, _| {
        store.show_dialog(None);
        store.open_source(url.clone());
    });
    html! {
        <Modal title="Load from another site?">
            <div class="source-question">
                <p>{ "This link asks for a file from " }<strong>{ host }</strong>{ ":" }</p>
                <p><code>{ address }</code></p>
                <p class="quiet">{ "That site will see the request. Nothing is uploaded." }</p>
                <div class="button-row">
                    <button type="button" class="primary" onclick={load}>{ "Load" }</button>
                    <button type="button" onclick={store.callback(|store, _| store.show_dialog(None))}>{ "Cancel" }</button>
                </div>
            </div>
        </Modal>
    }
}
