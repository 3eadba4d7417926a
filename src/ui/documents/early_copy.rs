//! Writes a file to the database while the engine reads it, rather than afterwards.

use js_sys::Promise;
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};

use super::{Document, database};

/// It is deleted again if it is dropped unclaimed, as when the file does not open.
pub struct EarlyCopy {
    unclaimed: Option<Document>,
    is_written: Promise,
}

impl EarlyCopy {
    pub fn start(document: &Document) -> Self {
        let copy = document.clone();
        let is_written = future_to_promise(async move { Ok(database::save(&copy).await.is_ok().into()) });
        Self { unclaimed: Some(document.clone()), is_written }
    }

    /// Whether the database now has `read`, but for its view. Reading a snapshot, for one, tells more than the copy holds.
    pub async fn claim(mut self, read: &Document) -> bool {
        let is_whole = self.unclaimed.take().is_some_and(|copy| {
            copy.summary.name == read.summary.name
                && copy.summary.place.pipeline == read.summary.place.pipeline
                && copy.content.dialects == read.content.dialects
                && copy.content.sources == read.content.sources
        });
        JsFuture::from(self.is_written.clone()).await.is_ok_and(|is_written| is_written.is_truthy()) && is_whole
    }
}

impl Drop for EarlyCopy {
    fn drop(&mut self) {
        let Some(document) = self.unclaimed.take() else { return };
        let is_written = JsFuture::from(self.is_written.clone());
        spawn_local(async move {
            if is_written.await.is_ok_and(|is_written| is_written.is_truthy()) {
                // At worst it stays listed, and the user can delete it.
                let _ = database::delete(&document.summary.id).await;
            }
        });
    }
}
