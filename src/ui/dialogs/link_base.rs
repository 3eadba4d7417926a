//! Asks where links should lead, on a page that only this computer can reach.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::store::{link_base, set_link_base, use_store};
use crate::ui::widgets::Modal;

#[component]
pub fn LinkBaseDialog() -> Html {
    let input = use_node_ref();
    let onsubmit = {
        let input = input.clone();
        use_store().callback(move |store, event: SubmitEvent| {
            event.prevent_default();
            let address = input.cast::<HtmlInputElement>().map(|input| input.value()).unwrap_or_default();
            set_link_base(&address);
            store.show_dialog(None);
            if !address.is_empty() {
                store.share();
            }
        })
    };
    html! {
        <Modal title="Address for links">
            <form class="dialog-form" {onsubmit}>
                <p class="quiet">
                    { "Others cannot reach this page. If opscope is hosted where they can, links will lead there. \
                       A link carries its input, so nothing is uploaded." }
                </p>
                <input ref={input} type="url" pattern="https?://.*" aria-label="Address of a hosted opscope" autofocus=true
                    placeholder="https://example.org/opscope/" value={link_base().map(|base| base.href())} />
                <button type="submit" class="primary">{ "Save and copy the link" }</button>
            </form>
        </Modal>
    }
}
