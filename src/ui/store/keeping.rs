//! Keeps documents in the browser, and in memory for as long as the browser has not taken them.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use js_sys::Date;
use wasm_bindgen_futures::spawn_local;

use super::history::Turn;
use super::{Offer, State, Store};
use crate::ui::browser::indexed_db::StorageError;
use crate::ui::documents::database::{self, Saved};
use crate::ui::documents::early_copy::EarlyCopy;
use crate::ui::documents::{Document, Origin, Place, Summary, rescue};
use crate::ui::modes::Mode;
use crate::workspace::protocol::Tone;

/// A place changes with every scroll, and is written to the database no more often than this.
const PLACE_INTERVAL_MS: u32 = 250;
/// A larger document is written while the user goes on.
const MAX_BYTES_AWAITED: u64 = 50_000_000;

#[derive(Default)]
pub(super) struct Keeper {
    /// The latest state of each document that is being written, or could not be.
    unsaved: Vec<Rc<Document>>,
    /// The one that is yet to be written.
    moved: Option<Move>,
}

/// Where the user went in a document, and when. The time of writing would let a document outrank its successor.
struct Move {
    id: String,
    place: Place,
    time: f64,
}

impl Move {
    fn apply(&self, summary: &mut Summary) {
        (summary.place, summary.used) = (self.place.clone(), Some(self.time));
    }

    async fn write(self) {
        // No text is at stake, so a failure is not worth a notice.
        let _ = database::amend(&self.id, &|summary| self.apply(summary)).await;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeping {
    /// The page is busy until it is written, and says so if that fails.
    Needed,
    /// A reload would get it again from the address.
    Optional,
}

impl State {
    pub fn is_kept(&self, id: &str) -> bool {
        !self.unkept.iter().any(|other| other == id)
    }
}

/// For a new file, whose writing the page would otherwise wait for once the engine has read it.
pub(super) fn copy_early(document: &Document) -> Option<EarlyCopy> {
    let Summary { origin, bytes, .. } = document.summary;
    (origin == Origin::File && bytes <= MAX_BYTES_AWAITED).then(|| EarlyCopy::start(document))
}

impl Store {
    pub(super) fn keep(&self, document: Rc<Document>, keeping: Keeping) {
        self.keep_with(None, document, keeping);
    }

    pub(super) fn keep_with(&self, early: Option<EarlyCopy>, document: Rc<Document>, keeping: Keeping) {
        let id = document.summary.id.clone();
        {
            let unsaved = &mut self.0.keeper.borrow_mut().unsaved;
            unsaved.retain(|other| other.summary.id != id);
            unsaved.push(document.clone());
        }
        // What a blog embeds is not the reader's document.
        if keeping == Keeping::Optional && self.state().mode == Mode::Embed {
            return;
        }
        let awaited = u32::from(keeping == Keeping::Needed && document.summary.bytes <= MAX_BYTES_AWAITED);
        self.update(|state| state.saving += awaited);
        let store = self.clone();
        spawn_local(async move {
            let is_written = match early {
                Some(early) => early.claim(&document).await,
                None => false,
            };
            match if is_written { Ok(Saved::InPlace) } else { database::save(&document).await } {
                Ok(saved) => store.note_saved(&document, saved),
                Err(error) => store.note_unsaved(&document, error, keeping),
            }
            store.update(|state| state.saving -= awaited);
        });
    }

    fn note_saved(&self, document: &Document, saved: Saved) {
        let id = &document.summary.id;
        let is_same = |other: &Document| {
            other.summary.id == *id
                && other.content.revision == document.content.revision
                && other.content.served == document.content.served
        };
        self.0.keeper.borrow_mut().unsaved.retain(|other| !is_same(other));
        rescue::release(document);
        self.update(|state| state.unkept.retain(|other| other != id));
        if matches!(saved, Saved::AsCopy) {
            self.continue_in_copy(document);
        }
    }

    fn continue_in_copy(&self, saved: &Document) {
        let state = self.state();
        let Some(open) = state.document.as_ref().filter(|open| open.summary.id == saved.summary.id) else { return };
        let copy = Rc::new(open.as_copy());
        state.editor.as_ref().inspect(|editor| editor.rebase(open, &copy));
        self.rebase_pattern_editor(&copy);
        if !self.is_leaving() {
            self.0.history.borrow_mut().turn(&Turn::Stay, &copy.summary.id);
        }
        self.update(|state| {
            state.document = Some(copy);
            state.notify(Tone::Warning, "Another tab has changed this document too. Your edits here are in a copy.");
        });
        self.remember_place();
    }

    fn note_unsaved(&self, document: &Document, error: StorageError, keeping: Keeping) {
        let Summary { id, .. } = &document.summary;
        if !self.state().is_kept(id) {
            return;
        }
        let cause = match error {
            StorageError::Full => "The browser's storage is full",
            StorageError::Refused => "The browser refuses to store anything for this page",
        };
        let text = format!("{cause}, so {} may be gone after a reload.", document.summary.shown_name());
        self.update(|state| {
            state.unkept.push(id.clone());
            if keeping == Keeping::Needed {
                state.offer(Tone::Warning, &text, &[Offer::Snapshot, Offer::Documents]);
            }
        });
    }

    /// Takes in what an earlier page, or an earlier release, left outside the database.
    pub(super) fn adopt_rescued(&self) {
        for document in rescue::waiting() {
            self.keep(Rc::new(document), Keeping::Needed);
        }
    }

    /// The page may close. False if that would lose a document that no address brings back.
    pub fn rescue_unsaved(&self) -> bool {
        self.flush_editor();
        self.write_place();
        let is_safe = |document: &&Rc<Document>| match document.summary.origin {
            Origin::File | Origin::Comparison => !self.state().is_kept(&document.summary.id),
            origin => !origin.is_own() || rescue::leave(document),
        };
        let unsaved = &self.0.keeper.borrow().unsaved;
        unsaved.iter().filter(is_safe).count() == unsaved.len()
    }

    /// Notes the screen's place, for its entry of the history and for its document.
    pub(super) fn remember_place(&self) {
        let Some(document) = self.state().document.clone() else { return };
        let moved = Move { id: document.summary.id.clone(), place: self.place(), time: Date::now() };
        self.0.history.borrow_mut().set_place(moved.place.clone());
        self.amend_unsaved(&moved.id, &|summary| moved.apply(summary));
        if self.0.keeper.borrow().moved.as_ref().is_some_and(|last| last.id != moved.id) {
            self.write_place();
        }
        if self.0.keeper.borrow_mut().moved.replace(moved).is_none() {
            let store = self.clone();
            Timeout::new(PLACE_INTERVAL_MS, move || store.write_place()).forget();
        }
    }

    fn write_place(&self) {
        let Some(moved) = self.0.keeper.borrow_mut().moved.take() else { return };
        spawn_local(moved.write());
    }

    /// What is read from the database after this has the latest place.
    async fn place_written(&self) {
        let Some(moved) = self.0.keeper.borrow_mut().moved.take() else { return };
        moved.write().await;
    }

    fn amend_unsaved(&self, id: &str, change: &dyn Fn(&mut Summary)) {
        let unsaved = &mut self.0.keeper.borrow_mut().unsaved;
        if let Some(document) = unsaved.iter_mut().find(|document| document.summary.id == id) {
            change(&mut Rc::make_mut(document).summary);
        }
    }

    pub async fn load_document(&self, id: &str) -> Option<Document> {
        if let Some(unsaved) = self.0.keeper.borrow().unsaved.iter().find(|document| document.summary.id == id) {
            return Some(Document::clone(unsaved));
        }
        self.place_written().await;
        database::load(id).await.ok()?
    }

    /// The most recently used first.
    pub async fn list_documents(&self) -> Vec<Summary> {
        self.place_written().await;
        let mut all: Vec<_> = self.0.keeper.borrow().unsaved.iter().map(|document| document.summary.clone()).collect();
        for summary in database::list().await.unwrap_or_default() {
            if all.iter().all(|other| other.id != summary.id) {
                all.push(summary);
            }
        }
        database::sort_by_use(&mut all);
        all
    }

    /// The document that was last open, if it is the user's own text.
    pub(super) async fn latest_if_own(&self) -> Option<Document> {
        let latest = self.list_documents().await.into_iter().next()?;
        if latest.origin.is_own() && latest.used.is_some() { self.load_document(&latest.id).await } else { None }
    }

    /// An empty title brings back the document's own name.
    pub async fn rename_document(&self, id: &str, title: &str) {
        let rename = |summary: &mut Summary| summary.title = (!title.is_empty()).then(|| title.to_owned());
        self.amend_unsaved(id, &rename);
        self.update(|state| {
            if let Some(open) = state.document.as_mut().filter(|open| open.summary.id == id) {
                rename(&mut Rc::make_mut(open).summary);
            }
        });
        if database::amend(id, &rename).await.is_err() {
            self.update(|state| state.notify(Tone::Warning, "The browser could not store the new name."));
        }
    }

    /// Gives the document, for [`Self::undelete_document`]. One that is open stays on the screen.
    pub async fn delete_document(&self, id: &str) -> Option<Document> {
        let document = self.load_document(id).await?;
        if database::delete(id).await.is_err() && self.state().is_kept(id) {
            self.update(|state| state.notify(Tone::Warning, "The browser could not delete the document."));
            return None;
        }
        rescue::release(&document);
        self.0.keeper.borrow_mut().unsaved.retain(|other| other.summary.id != id);
        self.update(|state| state.unkept.push(id.to_owned()));
        // There may be room now for those that did not fit.
        let unsaved = self.0.keeper.borrow().unsaved.clone();
        unsaved.into_iter().for_each(|other| self.keep(other, Keeping::Optional));
        Some(document)
    }

    pub fn undelete_document(&self, document: Document) {
        self.update(|state| state.unkept.retain(|other| *other != document.summary.id));
        self.keep(Rc::new(document), Keeping::Needed);
    }
}
