//! JSON in `localStorage` and `sessionStorage`. A key holds the version of its format.

use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::dom::window;

#[derive(Clone, Copy)]
pub enum Storage {
    /// For all tabs, and for good.
    Local,
    /// For this tab, across reloads.
    Session,
}

impl Storage {
    fn area(self) -> Option<web_sys::Storage> {
        match self {
            Self::Local => window().local_storage().ok()?,
            Self::Session => window().session_storage().ok()?,
        }
    }

    pub fn load<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        let json = self.area()?.get_item(key).ok()??;
        serde_wasm_bindgen::from_value(JSON::parse(&json).ok()?).ok()
    }

    /// `None` if storage is full or switched off.
    pub fn save(self, key: &str, value: &impl Serialize) -> Option<()> {
        let json = JSON::stringify(&serde_wasm_bindgen::to_value(value).ok()?).ok()?;
        self.area()?.set_item(key, &String::from(json)).ok()
    }

    pub fn remove(self, key: &str) {
        self.area().map(|area| area.remove_item(key));
    }

    pub fn keys(self) -> Vec<String> {
        let Some(area) = self.area() else { return Vec::new() };
        (0..area.length().unwrap_or(0)).filter_map(|index| area.key(index).ok()?).collect()
    }
}
