//! What a document has on each page of its lesson.

use crate::lesson::{Answer, ModuleKind, Page, dialect_fence};
use crate::workspace::document::Document;
use crate::workspace::logs::Inputs;

pub(super) fn checksum(texts: &[&str]) -> u32 {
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
        self.page(index).map_or(0, |page| checksum(&[self.page_pipeline(index), &page.settings.stated]))
    }

    /// `None` unless the page has a log.
    pub fn page_log(&self, index: u32) -> Option<Inputs> {
        let log = self.page(index).filter(|page| page.kind == ModuleKind::Log)?.module.clone();
        // With these, the log's lines have the numbers that they have in the lesson.
        let blank_lines = "\n".repeat(self.text[..log.start].matches('\n').count());
        Inputs::of(&Self { text: (blank_lines + &self.text[log]).into(), ..Self::default() })
    }

    pub(super) fn question_key(&self, index: u32) -> Option<u32> {
        let page = self.page(index)?;
        match page.settings.answer.as_ref()? {
            Answer::Edit | Answer::Patterns | Answer::Result(_) => Some(self.slots(index).first()?.key),
            _ => Some(checksum(&[&self.lesson.as_ref()?.title, &page.heading, &page.settings.ask, ""])),
        }
    }

    pub(super) fn question_keys(&self) -> Vec<u32> {
        let pages = self.lesson.as_ref().map_or(0, |lesson| lesson.pages.len() as u32);
        (0..pages).filter_map(|index| self.question_key(index)).collect()
    }

    /// The lesson with the dialects that it needs, so that the file opens by itself.
    pub fn lesson_file(&self) -> String {
        let missing = self.needed_dialects().into_iter().filter(|table| !self.text.contains(table.trim_end()));
        missing.fold(String::clone(&self.text), |file, table| file + &dialect_fence(&table))
    }
}
