//! The one place that knows where the site's files are.
//!
//! They lie beside `index.html`, unless the document has a `<link data-asset="PATH" href="…">`:
//! that is how a page in a single file supplies them, as blob URLs.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};

use super::dom::{document, find, window};

pub fn url(path: &str) -> String {
    find(&format!("link[data-asset=\"{path}\"]"))
        .and_then(|link| link.get_attribute("href"))
        .unwrap_or_else(|| path.to_owned())
}

pub async fn fetch(path: &str) -> Option<Blob> {
    let response: Response = JsFuture::from(window().fetch_with_str(&url(path))).await.ok()?.unchecked_into();
    let body = response.ok().then(|| response.blob().ok())??;
    Some(JsFuture::from(body).await.ok()?.unchecked_into())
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
