//! Files in and out. Their contents stay in blobs, outside the page's memory.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::{Array, Reflect, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileList, HtmlElement, HtmlInputElement, Url};

use super::dom::document;

#[derive(Clone, Serialize, Deserialize)]
pub struct NamedBlob {
    pub name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub blob: Blob,
}

impl NamedBlob {
    pub fn of_bytes(name: &str, bytes: &[u8]) -> Self {
        let parts = Array::of1(&Uint8Array::from(bytes));
        Self { name: name.to_owned(), blob: Blob::new_with_u8_array_sequence(&parts).unwrap_throw() }
    }

    pub fn of_text(name: &str, text: &JsValue) -> Self {
        Self { name: name.to_owned(), blob: Blob::new_with_str_sequence(&Array::of1(text)).unwrap_throw() }
    }
}

/// The name without its folders and its extension, as a start for the names of files to save.
pub fn stem(name: &str) -> &str {
    let file = name.rsplit('/').next().unwrap_or_default().trim_end_matches(".gz");
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).trim_matches(['<', '>']);
    if stem.is_empty() { "opscope" } else { stem }
}

pub fn size_in_words(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} bytes"),
        1_000..1_000_000 => format!("{}.{} kB", bytes / 1_000, bytes / 100 % 10),
        _ => format!("{}.{} MB", bytes / 1_000_000, bytes / 100_000 % 10),
    }
}

pub fn listed(files: Option<FileList>) -> Vec<NamedBlob> {
    let Some(files) = files else { return Vec::new() };
    let named = |file: web_sys::File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        NamedBlob { name: path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), blob: file.into() }
    };
    (0..files.length()).filter_map(|index| files.get(index)).map(named).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    File,
    Files,
    Folder,
}

/// Shows the browser's file chooser.
pub fn pick(what: Pick, on_pick: impl FnOnce(Vec<NamedBlob>) + 'static) {
    let input: HtmlInputElement = document().create_element("input").unwrap_throw().unchecked_into();
    input.set_type("file");
    input.set_webkitdirectory(what == Pick::Folder);
    input.set_multiple(what == Pick::Files);
    let chooser = input.clone();
    EventListener::once(&input, "change", move |_| on_pick(listed(chooser.files()))).forget();
    input.click();
}

pub fn save(file: &NamedBlob) {
    const TIME_TO_SAVE_MS: u32 = 60_000;
    let url = Url::create_object_url_with_blob(&file.blob).unwrap_throw();
    let link: HtmlElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_attribute("href", &url).unwrap_throw();
    link.set_attribute("download", &file.name).unwrap_throw();
    link.click();
    Timeout::new(TIME_TO_SAVE_MS, move || Url::revoke_object_url(&url).unwrap_throw()).forget();
}
