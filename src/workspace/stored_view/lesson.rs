//! What a stored view holds of a lesson, besides its page.

use super::reference::{Reference, Resolver};
use crate::workspace::Session;
use crate::workspace::document::Document;
use crate::workspace::scene::Entity;
use crate::workspace::teaching::Drafts;
use serde::{Deserialize, Serialize};
use std::ops::Not;

/// Anyone can write a link, and picks are compared with each other.
const MAX_PICKS: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonRecord {
    /// Only in the browser, where the text may change under the view: see `Document::page_setup`.
    #[serde(skip_serializing_if = "Option::is_none")]
    setup: Option<u32>,
    /// The reader has typed another pipeline than the page's.
    #[serde(skip_serializing_if = "Not::not")]
    own_pipeline: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<Reference>,
    #[serde(skip_serializing_if = "Not::not")]
    checked: bool,
    #[serde(skip_serializing_if = "Drafts::is_empty")]
    answers: Drafts,
}

impl LessonRecord {
    /// Gives the document what it needs to be read. False if the page is now set up otherwise, which outdates the view.
    pub fn prepare(&self, document: &mut Document, page: u32) -> bool {
        if document.lesson.is_none() {
            return true;
        }
        document.drafts = self.answers.clone();
        if self.setup.is_some() && !self.own_pipeline {
            document.pipeline = document.page_pipeline(page).to_owned();
        }
        self.setup.is_none_or(|setup| setup == document.page_setup(page))
    }
}

impl Session {
    /// For the browser. A text that is no lesson has one too, as an edit may make it a lesson.
    pub(super) fn kept_lesson(&self) -> LessonRecord {
        let picks = if self.has_picks_in_sight() { &self.prediction.picks[..] } else { &[] };
        LessonRecord {
            setup: Some(self.document.page_setup(self.module.part.lesson_page)),
            own_pipeline: self.has_own_pipeline(),
            picks: picks.iter().filter_map(|pick| Reference::to(&self.timeline, pick.target())).collect(),
            checked: self.prediction.verdict.is_some() && self.has_picks_in_sight(),
            answers: self.document.drafts.clone(),
        }
    }

    /// For a link or a file.
    pub(super) fn sent_lesson(&self) -> Option<LessonRecord> {
        let answers = self.document.sent_drafts();
        (!answers.is_empty()).then(|| LessonRecord { answers, ..LessonRecord::default() })
    }

    pub(super) fn restore_prediction(&mut self, record: &LessonRecord) {
        let resolver = Resolver::new(&self.timeline);
        let pick = |reference| Entity::with_id_of(resolver.target(reference)?, &self.timeline.scene.after.ir);
        let picks = record.picks.iter().take(MAX_PICKS).filter_map(pick).collect();
        self.prediction.picks = picks;
        if record.checked {
            self.mark_answer();
        }
    }
}
