//! The lessons under `www/lessons`, and what the browser keeps of the reader's work on any lesson.

use serde::{Deserialize, Serialize};

use super::browser::storage::Storage;
use crate::workspace::protocol::Draft;

/// Each file, with its title and its first paragraph.
pub static LESSONS: &[(&str, (&str, &str))] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    pub page: u32,
    pub pages: u32,
    pub questions: u32,
    /// The keys of those that the reader has got right.
    pub solved: Vec<u32>,
}

fn progress_key(title: &str) -> String {
    format!("opscope.lesson.v1.{title}")
}

impl Progress {
    pub fn of(title: &str) -> Self {
        Storage::Local.load(&progress_key(title)).unwrap_or_default()
    }

    pub fn keep(&self, title: &str) {
        Storage::Local.save(&progress_key(title), self);
    }

    pub fn is_finished(&self) -> bool {
        self.page + 1 == self.pages && self.solved.len() as u32 == self.questions
    }
}

fn draft_key(key: u32) -> String {
    format!("opscope.answer.v1.{key}")
}

/// What the browser has is never older than what the engine has, and may be from another tab or an earlier visit.
pub fn latest_text(draft: &Draft) -> String {
    Storage::Local.load(&draft_key(draft.key)).unwrap_or_else(|| draft.text.clone())
}

/// False if the browser refuses. An older text is then removed, as it would take the place of this one.
pub fn keep_draft(key: u32, text: &str) -> bool {
    let is_kept = Storage::Local.save(&draft_key(key), &text).is_some();
    if !is_kept {
        Storage::Local.remove(&draft_key(key));
    }
    is_kept
}
