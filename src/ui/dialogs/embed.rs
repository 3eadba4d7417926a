//! The HTML that shows the current view in an iframe.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::snapshot::LONGEST_URL;
use crate::ui::browser::clipboard::PendingCopy;
use crate::ui::browser::{dom, network};
use crate::ui::store::{Dialog, Offer, link_base, use_store};
use crate::ui::widgets::Modal;
use crate::workspace::protocol::{Request, Response};

#[component]
pub fn EmbedDialog() -> Html {
    let (store, snippet, is_copied) = (use_store(), use_state(String::new), use_state(|| false));
    let set_snippet = snippet.setter();
    let page = link_base().unwrap_or_else(dom::bare_address);
    page.set_search("embed");
    let is_local = network::is_local(&page);
    let set_base = store.callback(|store, _| store.show_dialog(Some(Dialog::LinkBase)));
    use_effect_with((), move |()| {
        let height = if store.state().screen.lesson.is_some() { 640 } else { 520 };
        store.ask(Request::Share, move |store, response| match response {
            Response::Text(fragment) if page.href().len() + fragment.len() < LONGEST_URL => {
                let page = page.href().replace('&', "&amp;").replace('"', "&quot;");
                set_snippet.set(format!(r#"<iframe src="{page}#{fragment}" title="opscope" width="100%" height="{height}" loading="lazy"></iframe>"#));
            }
            _ => store.refuse_link(&[Offer::Html, Offer::Snapshot]),
        });
    });
    let copy = {
        let (snippet, is_copied) = (snippet.clone(), is_copied.setter());
        move |_| {
            let (snippet, is_copied) = (snippet.clone(), is_copied.clone());
            let copy = PendingCopy::begin();
            spawn_local(async move { is_copied.set(copy.finish(&snippet).await) });
        }
    };
    html! {
        <Modal title="Embed this view">
            <p class="quiet">{ "Paste this into a blog or slides. Readers can select and step, as you do here." }</p>
            if is_local {
                <p class="dialog-warning tone-warning">
                    { "This address opens only on this computer. " }
                    <button type="button" class="inline" onclick={set_base}>{ "Set a public address…" }</button>
                </p>
            }
            <textarea class="snippet" aria-label="Embed snippet" readonly=true rows="6" value={(*snippet).clone()} />
            <button type="button" class="primary" onclick={copy}>{ if *is_copied { "Copied" } else { "Copy" } }</button>
        </Modal>
    }
}
