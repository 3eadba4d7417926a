//! The tab's history. Each entry names a document, and has a place in it.
//!
//! The place is not in `history.state`: browsers throttle writes to that, and when the user goes back, the entry that
//! they leave can no longer be written. It is in `sessionStorage`, under the entry's key.

use serde::{Deserialize, Serialize};

use super::Store;
use super::arrival::Supplied;
use crate::ui::browser::dom;
use crate::ui::browser::storage::Storage;
use crate::ui::documents::{Place, new_id};

const PLACE_PREFIX: &str = "opscope.place.v2.";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    key: String,
    pub document: String,
    /// The id of the input that came with the page. After a reload, another may come.
    pub supplied: Option<String>,
}

impl Entry {
    /// The one that the browser is at, unless the user has just come to this address.
    pub fn current() -> Option<Self> {
        serde_wasm_bindgen::from_value(dom::window().history().ok()?.state().ok()?).ok()
    }
}

/// What a new screen does to the history.
#[derive(Clone)]
pub(super) enum Turn {
    /// It adds an entry, whose address names no input.
    Push,
    /// It adds an entry at the same address.
    PushHere,
    /// It belongs to the entry that the browser is at.
    Stay,
}

#[derive(Default)]
pub(super) struct History {
    /// The entry that the screen belongs to. During Back or Forward, the browser is already at another.
    shown: Option<Entry>,
    /// Counts the uses of Back and Forward.
    pub traversals: u32,
    /// By key, for a browser that refuses `sessionStorage`.
    places: Vec<(String, Place)>,
}

impl History {
    pub fn place_of(&self, entry: &Entry) -> Option<Place> {
        let known = self.places.iter().find(|(key, _)| *key == entry.key).map(|(_, place)| place.clone());
        known.or_else(|| Storage::Session.load(&format!("{PLACE_PREFIX}{}", entry.key)))
    }

    pub fn set_place(&mut self, place: Place) {
        let Some(Entry { key, .. }) = &self.shown else { return };
        let stored = format!("{PLACE_PREFIX}{key}");
        if Storage::Session.save(&stored, &place).is_none() {
            // An older place would hide the one that the document has, with its arguments.
            Storage::Session.remove(&stored);
        }
        self.places.retain(|(other, _)| other != key);
        self.places.push((key.clone(), place));
    }

    /// The screen is about to show something that the user has since gone back from.
    pub fn detach(&mut self) {
        self.shown = None;
    }

    pub fn turn(&mut self, turn: &Turn, document: &str) {
        let key = match turn {
            Turn::Stay => Entry::current().filter(|entry| entry.document == document).map(|entry| entry.key),
            Turn::Push | Turn::PushHere => None,
        };
        let supplied = Supplied::of_page().map(|supplied| supplied.id);
        let entry = Entry { key: key.unwrap_or_else(new_id), document: document.to_owned(), supplied };
        if let (Ok(history), Ok(state)) = (dom::window().history(), serde_wasm_bindgen::to_value(&entry)) {
            // A sandboxed frame refuses, and then has no history.
            let _ = match turn {
                Turn::Push => history.push_state_with_url(&state, "", Some(&dom::bare_address().href())),
                Turn::PushHere => history.push_state(&state, ""),
                Turn::Stay => history.replace_state(&state, ""),
            };
        }
        self.shown = Some(entry);
    }
}

impl Store {
    /// The user has gone back or forward, or has put a link in the address.
    pub fn traversed(&self) {
        self.0.history.borrow_mut().traversals += 1;
        self.show_dialog(None);
        self.return_to(Entry::current());
    }
}
