//! The HTML that shows the current view in an iframe.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::store::use_store;
use crate::ui::widgets::Modal;
use crate::workspace::protocol::Request;

#[component]
pub fn EmbedDialog() -> Html {
    let (store, snippet, is_copied) = (use_store(), use_state(String::new), use_state(|| false));
    let set_snippet = snippet.setter();
    use_effect_with((), move |()| {
        store.ask_text(Request::Share, move |_, fragment| {
            let page = dom::page_address().replace('&', "&amp;").replace('"', "&quot;");
            set_snippet.set(format!(r#"<iframe src="{page}?embed#{fragment}" title="opscope" width="100%" height="520" loading="lazy"></iframe>"#));
        });
    });
    let copy = {
        let (snippet, is_copied) = (snippet.clone(), is_copied.setter());
        move |_| {
            let (snippet, is_copied) = (snippet.clone(), is_copied.clone());
            spawn_local(async move { is_copied.set(dom::copy_to_clipboard(&snippet).await) });
        }
    };
    html! {
        <Modal title="Embed this view">
            <p class="quiet">{ "Paste this into a blog or slides. Readers can select and step, as you do here." }</p>
            <textarea class="snippet" aria-label="Embed snippet" readonly=true rows="6" value={(*snippet).clone()} />
            <button type="button" class="primary" onclick={copy}>{ if *is_copied { "Copied" } else { "Copy" } }</button>
        </Modal>
    }
}
