//! Copies text that is not known yet.
//!
//! Safari lets a page write to the clipboard only while it handles a click or a key, and the engine answers later than
//! that. So the write starts at once, with a promise of the text.

use js_sys::{Array, Function, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag};

const PLAIN_TEXT: &str = "text/plain";

// Both throw on a page that is served over plain HTTP.
#[wasm_bindgen]
extern "C" {
    type ClipboardItem;

    #[wasm_bindgen(constructor, catch)]
    fn new(contents: &Object) -> Result<ClipboardItem, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"])]
    fn write(items: &Array) -> Result<Promise, JsValue>;
}

/// Dropping it leaves the clipboard as it was.
pub struct PendingCopy {
    supply: Function,
    withdraw: Function,
    written: Option<JsFuture>,
}

impl PendingCopy {
    /// Call it in the handler of the user's gesture.
    pub fn begin() -> Self {
        let mut ends = None;
        let text = Promise::new(&mut |supply, withdraw| ends = Some((supply, withdraw)));
        let (supply, withdraw) = ends.expect_throw("a promise runs its executor at once");
        // So that a withdrawal is no unhandled rejection.
        drop(JsFuture::from(text.clone()));
        let contents = Object::new();
        Reflect::set(&contents, &PLAIN_TEXT.into(), &text).unwrap_throw();
        let written = ClipboardItem::new(&contents).and_then(|item| write(&Array::of1(&item)));
        Self { supply, withdraw, written: written.ok().map(JsFuture::from) }
    }

    /// Whether the browser took the text.
    pub async fn finish(mut self, text: &str) -> bool {
        let options = BlobPropertyBag::new();
        options.set_type(PLAIN_TEXT);
        let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options).unwrap_throw();
        self.supply.call1(&JsValue::NULL, &blob).unwrap_throw();
        match self.written.take() {
            Some(written) => written.await.is_ok(),
            None => false,
        }
    }
}

impl Drop for PendingCopy {
    fn drop(&mut self) {
        self.withdraw.call0(&JsValue::NULL).unwrap_throw();
    }
}
