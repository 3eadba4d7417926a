//! Text that waits in `localStorage` for a place in the database.
//!
//! A page that closes cannot wait for IndexedDB, so it leaves its last keystrokes here. The draft of format 1 is here too.
//! A record goes only once the database has its text.

use js_sys::JsString;
use serde::{Deserialize, Serialize};

use super::{Content, Document, Input, Origin, Revision, Summary, id_of};
use crate::snapshot::Source;
use crate::ui::browser::files::NamedBlob;
use crate::ui::browser::storage::Storage;

const PREFIX: &str = "opscope.unsaved.v2.";
const PATTERNS_PREFIX: &str = "opscope.unsaved-patterns.v2.";
const DRAFT_KEY: &str = "opscope.draft.v1";

#[derive(Serialize, Deserialize)]
struct Unsaved {
    summary: Summary,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    text: JsString,
    revision: Option<Revision>,
    base: Option<Revision>,
    #[serde(default)]
    dialects: Vec<String>,
    #[serde(default)]
    sources: Vec<Source>,
    #[serde(default)]
    patterns: Option<String>,
}

/// Of a document whose IR is at hand only as a blob. The database has that, in the document or in its parent.
#[derive(Serialize, Deserialize)]
pub struct UnsavedPatterns {
    pub summary: Summary,
    pub patterns: String,
    pub revision: Option<Revision>,
    pub base: Option<Revision>,
}

#[derive(Deserialize)]
struct Draft {
    name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    text: JsString,
    pipeline: String,
    /// Nothing else had been opened since.
    current: bool,
}

/// False if it is not text, or does not fit.
pub fn leave(document: &Document) -> bool {
    let Document { summary, content: Content { revision, dialects, sources, patterns, .. }, text, base } =
        document.clone();
    let Some(text) = text else {
        let key = format!("{PATTERNS_PREFIX}{}", summary.id);
        let record = patterns.map(|patterns| UnsavedPatterns { summary, patterns, revision, base });
        return record.and_then(|record| Storage::Local.save(&key, &record)).is_some();
    };
    let key = format!("{PREFIX}{}", summary.id);
    let whole = Unsaved { summary, text, revision, base, dialects, sources, patterns };
    // A dialect or a source file can be loaded again, so the text comes first.
    Storage::Local
        .save(&key, &whole)
        .or_else(|| Storage::Local.save(&key, &Unsaved { dialects: Vec::new(), sources: Vec::new(), ..whole }))
        .is_some()
}

pub fn waiting() -> Vec<Document> {
    let keys = Storage::Local.keys();
    // An edit of the draft must come after the draft.
    draft()
        .into_iter()
        .chain(keys.iter().filter(|key| key.starts_with(PREFIX)).filter_map(|key| unsaved(key)))
        .collect()
}

pub fn waiting_patterns() -> Vec<UnsavedPatterns> {
    let keys = Storage::Local.keys();
    keys.iter().filter(|key| key.starts_with(PATTERNS_PREFIX)).filter_map(|key| Storage::Local.load(key)).collect()
}

/// Drops the record that this document makes needless, now that it has been saved or deleted.
pub fn release(document: &Document) {
    let (id, key) = (&document.summary.id, format!("{PREFIX}{}", document.summary.id));
    if unsaved(&key).is_some_and(|left| document.succeeds(left.content.revision.as_ref())) {
        Storage::Local.remove(&key);
    }
    let key = format!("{PATTERNS_PREFIX}{id}");
    if Storage::Local.load::<UnsavedPatterns>(&key).is_some_and(|left| document.succeeds(left.revision.as_ref())) {
        Storage::Local.remove(&key);
    }
    if draft().is_some_and(|draft| draft.summary.id == *id) {
        Storage::Local.remove(DRAFT_KEY);
    }
}

fn unsaved(key: &str) -> Option<Document> {
    let Unsaved { summary, text, revision, base, dialects, sources, patterns } = Storage::Local.load(key)?;
    let input = Input::Files(vec![NamedBlob::of_text(&summary.name, &text)]);
    Some(Document {
        summary,
        content: Content { revision, dialects, sources, patterns, ..Content::of(input) },
        text: Some(text),
        base,
    })
}

fn draft() -> Option<Document> {
    let Draft { name, text, pipeline, current } = Storage::Local.load(DRAFT_KEY)?;
    // Two tabs that migrate it at once must make the same document.
    let id = id_of("draft", &String::from(&text));
    let mut document = Document::of_text(Origin::Typed, &name, text);
    document.content.revision = Some(Revision { writer: id.clone(), count: 0 });
    document.summary.id = id;
    document.summary.place.pipeline = pipeline;
    if !current {
        document.summary.used = None;
    }
    Some(document)
}
