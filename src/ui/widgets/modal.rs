//! A dialog over the page. The browser traps the focus in it, and gives it back afterwards.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Icon, IconButton};
use crate::ui::store::use_store;

#[derive(Properties, PartialEq)]
pub struct ModalProps {
    pub title: AttrValue,
    pub children: Html,
}

#[component]
pub fn Modal(ModalProps { title, children }: &ModalProps) -> Html {
    let store = use_store();
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let dialog = node.cast::<HtmlDialogElement>();
        dialog.as_ref().map(HtmlDialogElement::show_modal);
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    let on_backdrop = {
        let node = node.clone();
        store.callback(move |store, event: MouseEvent| {
            if event.target() == node.get().map(Into::into) {
                store.show_dialog(None);
            }
        })
    };
    html! {
        <dialog ref={node} aria-label={title} onclick={on_backdrop}
            onclose={store.callback(|store, _| store.show_dialog(None))}
            oncancel={store.callback(|store, _| store.show_dialog(None))}>
            <div class="dialog-head">
                <h2>{ title }</h2>
                <IconButton icon={Icon::CLOSE} label="Close" onclick={store.callback(|store, _| store.show_dialog(None))} />
            </div>
            <div class="dialog-body">{ children.clone() }</div>
        </dialog>
    }
}
