//! The last text that the user typed or pasted, kept across reloads.

use js_sys::JsString;
use serde::{Deserialize, Serialize};

use super::Store;
use crate::ui::browser::storage;
use crate::workspace::protocol::Tone;

const KEY: &str = "opscope.draft.v1";

/// Browsers hold about five million characters for a site.
const MAX_CHARACTERS: u32 = 2_000_000;

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub text: JsString,
    pub pipeline: String,
    /// Nothing else has been opened since, so a reload comes back to it.
    pub current: bool,
}

impl Draft {
    pub fn load() -> Option<Self> {
        storage::load(KEY)
    }

    fn amend(change: impl FnOnce(&mut Self)) {
        if let Some(mut draft) = Self::load().filter(|draft| draft.current) {
            change(&mut draft);
            storage::save(KEY, &draft);
        }
    }

    /// It stays in the examples menu.
    pub(super) fn set_aside() {
        Self::amend(|draft| draft.current = false);
    }
}

impl Store {
    pub(super) fn keep(&self, draft: &Draft) {
        if draft.text.length() > MAX_CHARACTERS || storage::save(KEY, draft).is_none() {
            Draft::set_aside();
            self.update(|state| state.notify(Tone::Plain, "The browser cannot keep this text across a reload."));
        }
    }

    pub(super) fn keep_pipeline_in_draft(&self) {
        Draft::amend(|draft| draft.pipeline = self.state().screen.document.pipeline.clone());
    }
}
