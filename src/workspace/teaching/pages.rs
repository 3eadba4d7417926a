//! What a document has on each page of its lesson: the author's texts, and the reader's drafts in their place.

use crate::lesson::{Answer, ModuleKind, Page, Settings, dialect_fence};
use crate::workspace::document::Document;
use crate::workspace::logs::Inputs;
use serde::{Deserialize, Serialize};

/// Typed answers, each with the key of its question.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Drafts {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    own: Vec<(u32, String)>,
    /// Those of whoever sent the lesson. They are shown on request, and never take the place of the reader's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    received: Vec<(u32, String)>,
}

fn text_of(drafts: &[(u32, String)], key: u32) -> Option<&str> {
    drafts.iter().find(|(question, _)| *question == key).map(|(_, text)| text.as_str())
}

impl Drafts {
    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.received.is_empty()
    }

    pub fn write(&mut self, key: u32, text: String) {
        self.own.retain(|(question, _)| *question != key);
        self.own.push((key, text));
    }

    pub fn received(&self, key: u32) -> Option<&str> {
        text_of(&self.received, key)
    }

    pub fn as_sent(&self) -> Self {
        let passed_on = self.received.iter().filter(|(key, _)| text_of(&self.own, *key).is_none());
        Self { own: Vec::new(), received: self.own.iter().chain(passed_on).cloned().collect() }
    }
}

fn checksum(texts: &[&str]) -> u32 {
    let mut crc = flate2::Crc::new();
    for text in texts {
        crc.update(text.as_bytes());
        crc.update(b"\n");
    }
    crc.sum()
}

impl Document {
    pub(super) fn page(&self, index: u32) -> Option<&Page> {
        Some(self.lesson.as_ref()?.page(index))
    }

    /// A log has its own passes.
    pub fn page_pipeline(&self, index: u32) -> &str {
        self.page(index).filter(|page| page.kind != ModuleKind::Log).map_or("", |page| &page.settings.pipeline)
    }

    /// Changes when the author sets the page up otherwise, but not with its words or its IR. Zero for no lesson.
    pub fn page_setup(&self, index: u32) -> u32 {
        self.page(index).map_or(0, |page| {
            let Settings { step, rewrite, select, show, hides_diff, graph, tint, answer, .. } = &page.settings;
            let view = format!("{step} {rewrite:?} {select:?} {show:?} {hides_diff} {graph:?} {tint} {answer:?}");
            checksum(&[self.page_pipeline(index), &view])
        })
    }

    /// `None` unless the page has a log.
    pub fn page_log(&self, index: u32) -> Option<Inputs> {
        let log = self.page(index).filter(|page| page.kind == ModuleKind::Log)?.module.clone();
        // With these, the log's lines have the numbers that they have in the lesson.
        let blank_lines = "\n".repeat(self.text[..log.start].matches('\n').count());
        Inputs::of(&Self { text: (blank_lines + &self.text[log]).into(), ..Self::default() })
    }

    /// What the reader starts from, if the page's question is answered by typing.
    pub(super) fn first_draft(&self, page: &Page) -> Option<&str> {
        match page.settings.answer {
            Some(Answer::Edit) => Some(&self.text[page.module.clone()]),
            _ => None,
        }
    }

    pub(super) fn question_key(&self, index: u32) -> Option<u32> {
        let page = self.page(index).filter(|page| page.settings.answer.is_some())?;
        let start = self.first_draft(page).unwrap_or_default();
        Some(checksum(&[&self.lesson.as_ref()?.title, &page.heading, &page.settings.ask, start]))
    }

    pub(super) fn question_keys(&self) -> Vec<u32> {
        let pages = self.lesson.as_ref().map_or(0, |lesson| lesson.pages.len() as u32);
        (0..pages).filter_map(|index| self.question_key(index)).collect()
    }

    pub(super) fn draft(&self, index: u32) -> Option<&str> {
        self.first_draft(self.page(index)?)?;
        text_of(&self.drafts.own, self.question_key(index)?)
    }

    /// The reader's IR, if it takes the place of the page's.
    pub fn drafted_ir(&self, index: u32) -> Option<&str> {
        self.draft(index).filter(|_| self.page(index).is_some_and(|page| page.settings.answer == Some(Answer::Edit)))
    }

    /// The lesson with the dialects that it needs, so that the file opens by itself.
    pub fn lesson_file(&self) -> String {
        let missing = self.needed_dialects().into_iter().filter(|table| !self.text.contains(table.trim_end()));
        missing.fold(String::clone(&self.text), |file, table| file + &dialect_fence(&table))
    }
}
