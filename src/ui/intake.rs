//! Takes input that is pasted, dropped, or put in the address, and sees to it when the page closes.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event};
use yew::prelude::*;

use super::browser::{dom, files, folders};
use super::store::Store;

#[wasm_bindgen]
extern "C" {
    type Transfer;

    /// Unlike web-sys's binding, this leaves the text outside the page's memory.
    #[wasm_bindgen(method, js_name = getData)]
    fn text(this: &Transfer, format: &str) -> JsString;
}

/// Gives whether files are being dragged over the page.
#[hook]
pub fn use_intake(store: &Store) -> bool {
    let is_dragging = use_state_eq(|| false);
    let set_dragging = is_dragging.setter();
    use_effect_with(store.clone(), move |store| {
        let listen = |kind, handle: fn(&Store, &Event) -> bool| {
            let (store, set_dragging) = (store.clone(), set_dragging.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&dom::window(), kind, options, move |event| {
                set_dragging.set(handle(&store, event));
            })
        };
        let listeners = [
            listen("dragover", |_, event| accept_files(event).is_some()),
            listen("dragleave", |_, event| event.unchecked_ref::<DragEvent>().related_target().is_some()),
            listen("drop", |store, event| {
                accept_files(event).inspect(|transfer| open(store, transfer));
                false
            }),
            listen("paste", |store, event| {
                let transfer = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
                transfer.filter(|_| !dom::is_typing(event)).inspect(|transfer| open(store, transfer));
                false
            }),
            // A new fragment causes this event too.
            listen("popstate", |store, _| {
                store.traversed();
                false
            }),
            listen("beforeunload", |store, event| {
                if !store.rescue_unsaved() {
                    event.prevent_default();
                }
                false
            }),
            // A phone may end a hidden page with no further event.
            listen("visibilitychange", |store, _| {
                store.rescue_unsaved();
                false
            }),
        ];
        move || drop(listeners)
    });
    *is_dragging
}

fn accept_files(event: &Event) -> Option<DataTransfer> {
    let transfer = event.unchecked_ref::<DragEvent>().data_transfer()?;
    transfer.types().includes(&"Files".into(), 0).then(|| {
        event.prevent_default();
        transfer
    })
}

fn open(store: &Store, transfer: &DataTransfer) {
    if let Some(entries) = folders::dropped_entries(transfer) {
        return store.open_folder(entries);
    }
    let files = files::listed(transfer.files());
    let text = transfer.unchecked_ref::<Transfer>().text("text/plain");
    if !files.is_empty() {
        store.open_files(files);
    } else if text.length() > 0 {
        store.open_pasted(text);
    }
}
