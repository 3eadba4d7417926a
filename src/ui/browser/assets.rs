//! The one place that knows where the site's files are.
//!
//! They lie beside `index.html`, unless the document has a `<link data-asset="PATH" href="…">`:
//! that is how a page in a single file supplies them, as blob URLs.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::dom::{document, find};

/// A single file's own script for the worker, which also tells it where the other files are.
const PACKED_WORKER: &str = "worker";

fn packed(path: &str) -> Option<String> {
    find(&format!("link[data-asset=\"{path}\"]"))?.get_attribute("href")
}

pub fn is_single_file() -> bool {
    packed(PACKED_WORKER).is_some()
}

pub fn url(path: &str) -> String {
    packed(path).unwrap_or_else(|| path.to_owned())
}

pub fn worker_url() -> String {
    packed(PACKED_WORKER).unwrap_or_else(|| "worker-boot.js".to_owned())
}

pub async fn fetch(path: &str) -> Option<Blob> {
    super::network::fetch(&url(path)).await.ok()
}

pub async fn fetch_text(path: &str) -> Option<String> {
    super::network::fetch_text(&url(path)).await
}

pub async fn load_script(path: &str) -> Result<(), JsValue> {
    let script = document().create_element("script")?;
    script.set_attribute("src", &url(path))?;
    let loaded = Promise::new(&mut |resolve, reject| {
        script.add_event_listener_with_callback("load", &resolve).unwrap_throw();
        script.add_event_listener_with_callback("error", &reject).unwrap_throw();
    });
    document().body().unwrap_throw().append_child(&script)?;
    JsFuture::from(loaded).await.map(drop)
}
