//! JSON in `localStorage`. A key ends in the version of its format.

use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

fn storage() -> Option<Storage> {
    super::dom::window().local_storage().ok()?
}

pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    let json = storage()?.get_item(key).ok()??;
    serde_wasm_bindgen::from_value(JSON::parse(&json).ok()?).ok()
}

/// `None` if storage is full or switched off.
pub fn save(key: &str, value: &impl Serialize) -> Option<()> {
    let json = JSON::stringify(&serde_wasm_bindgen::to_value(value).ok()?).ok()?;
    storage()?.set_item(key, &String::from(json)).ok()
}
