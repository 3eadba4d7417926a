//! What a reader types: an answer, or changes to the patterns that a page gives.

use super::pages::checksum;
use crate::lesson::Answer;
use crate::workspace::Session;
use crate::workspace::document::Document;
use crate::workspace::protocol::{Draft, DraftKind, Position, Progress};
use serde::{Deserialize, Serialize};

/// Typed texts, each with its key.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Drafts {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    own: Vec<(u32, String)>,
    /// The answers of whoever sent the lesson. They are shown on request, and never take the place of the reader's.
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
        self.remove(key);
        self.own.push((key, text));
    }

    fn remove(&mut self, key: u32) {
        self.own.retain(|(other, _)| *other != key);
    }

    pub fn received(&self, key: u32) -> Option<&str> {
        text_of(&self.received, key)
    }
}

/// A text of a page that the reader may change.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub key: u32,
    pub kind: DraftKind,
    pub start: &'a str,
}

impl Document {
    /// The answer comes first, if it is typed.
    pub(super) fn slots(&self, index: u32) -> Vec<Slot<'_>> {
        let Some((lesson, page)) = self.lesson.as_ref().zip(self.page(index)) else { return Vec::new() };
        let patterns = lesson.has_patterns.then(|| &self.text[page.patterns.clone()]);
        let answer = match page.settings.answer {
            Some(Answer::Edit) => Some((DraftKind::Ir, &self.text[page.module.clone()])),
            Some(Answer::Patterns) => Some((DraftKind::Patterns, patterns.unwrap_or_default())),
            Some(Answer::Result(_)) => Some((DraftKind::Value, "")),
            _ => None,
        };
        let slot =
            |ask, (kind, start)| Slot { key: checksum(&[&lesson.title, &page.heading, ask, start]), kind, start };
        let given =
            patterns.filter(|_| page.settings.answer != Some(Answer::Patterns)).map(|text| (DraftKind::Patterns, text));
        let answer = answer.map(|answer| slot(&page.settings.ask, answer));
        answer.into_iter().chain(given.map(|given| slot("patterns", given))).collect()
    }

    pub(super) fn slot(&self, index: u32, kind: DraftKind) -> Option<Slot<'_>> {
        self.slots(index).into_iter().find(|slot| slot.kind == kind)
    }

    /// What the reader has typed there, unless it is what was given.
    pub fn draft(&self, index: u32, kind: DraftKind) -> Option<&str> {
        text_of(&self.drafts.own, self.slot(index, kind)?.key)
    }

    pub(super) fn typed_answer(&self, index: u32) -> Option<&str> {
        text_of(&self.drafts.own, self.question_key(index)?)
    }

    /// In a lesson that has patterns, each page has its own.
    pub fn load_patterns(&mut self, index: u32) {
        if let Some(slot) = self.slot(index, DraftKind::Patterns) {
            self.patterns = text_of(&self.drafts.own, slot.key).unwrap_or(slot.start).to_owned();
        }
    }

    /// As whoever is sent the lesson gets them: with the answers put aside.
    pub fn sent_drafts(&self) -> Drafts {
        let (Drafts { own, received }, questions) = (&self.drafts, self.question_keys());
        let (mut answers, others): (Vec<_>, Vec<_>) = own.iter().cloned().partition(|(key, _)| questions.contains(key));
        answers.extend(received.iter().filter(|(key, _)| text_of(own, *key).is_none()).cloned());
        Drafts { own: others, received: answers }
    }
}

impl Session {
    pub(super) fn shown_drafts(&self) -> Vec<Draft> {
        let draft = |Slot { key, kind, start }| Draft {
            key,
            kind,
            start: start.to_owned(),
            text: text_of(&self.document.drafts.own, key).unwrap_or(start).to_owned(),
            problems: if kind == DraftKind::Ir { self.draft_problems() } else { Vec::new() },
        };
        self.document.slots(self.module.part.lesson_page).into_iter().map(draft).collect()
    }

    /// The last keystrokes may arrive after the page has been turned.
    pub(in crate::workspace) fn with_draft(mut self, key: u32, text: String, report: &mut dyn FnMut(Progress)) -> Self {
        let (Some(lesson), index) = (&self.document.lesson, self.module.part.lesson_page) else { return self };
        let slot_on = |page| self.document.slots(page).into_iter().find(|slot| slot.key == key);
        let kind = slot_on(index).map(|slot| slot.kind);
        match (0..=lesson.last_page()).find_map(slot_on).map(|slot| slot.start == text) {
            Some(true) => self.document.drafts.remove(key),
            Some(false) => self.document.drafts.write(key, text),
            None => {}
        }
        let (window, options) = (self.viewport.window(), self.viewport.options.clone());
        let mut session = match kind {
            None => return self,
            Some(DraftKind::Value) => {
                self.prediction.verdict = None;
                return self;
            }
            Some(DraftKind::Ir) => self.turn_to(index, report),
            // The input is the same, so the op that the reader is trying to match stays selected.
            Some(DraftKind::Patterns) => {
                let (pipeline, step) = (self.document.pipeline.clone(), self.timeline.position().step);
                let mut session = self.with_pipeline(pipeline, report);
                session.go(Position { step, rewrite: None });
                session
            }
        };
        session.viewport.options = options;
        session.scroll(window);
        session
    }
}
