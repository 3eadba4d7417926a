//! Opening a lesson, turning its pages, and keeping the reader's answers.

use super::opening::Opening;
use super::{Offer, State, Store};
use crate::ui::browser::assets;
use crate::ui::browser::files::{self, NamedBlob};
use crate::ui::documents::{Document, Origin};
use crate::ui::lessons::{Progress, keep_draft, latest_text};
use crate::workspace::protocol::{Action, Direction, Draft, DraftKind, Quiz, TextOf, Tone};

impl State {
    pub fn quiz(&self) -> Option<&Quiz> {
        self.screen.lesson.as_ref()?.quiz.as_ref()
    }

    pub fn draft(&self, kind: DraftKind) -> Option<&Draft> {
        self.screen.lesson.as_ref()?.drafts.iter().find(|draft| draft.kind == kind)
    }

    pub fn is_picking(&self) -> bool {
        self.quiz().is_some_and(|quiz| quiz.is_picking)
    }
}

impl Store {
    pub fn open_lesson(&self, path: &'static str, title: &'static str) {
        self.open_when_fetched(Box::pin(async move {
            let blob = assets::fetch(&format!("lessons/{path}")).await.ok_or("The lesson could not be loaded.")?;
            let file = NamedBlob { name: path.to_owned(), blob };
            let mut document = Document::of_file(format!("lesson/{path}"), Origin::Lesson, file);
            document.summary.gist = title.to_owned();
            Ok(Opening { then: Store::resume_lesson, ..Opening::of_new(document) })
        }));
    }

    fn resume_lesson(&self) {
        let progress = self.state().screen.lesson.as_ref().map(|lesson| Progress::of(&lesson.title));
        if let Some(Progress { page, .. }) = progress.filter(|progress| progress.page > 0 && !progress.is_finished()) {
            self.act(Action::TurnPage(page));
        }
    }

    pub fn turn_page(&self, direction: Direction) {
        let screen = &self.state().screen;
        let page = screen.view.lesson_page.checked_add_signed(if direction == Direction::Forward { 1 } else { -1 });
        if let Some(page) = page.filter(|&page| screen.lesson.as_ref().is_some_and(|lesson| page < lesson.pages)) {
            self.act(Action::TurnPage(page));
        }
    }

    pub(super) fn note_progress(&self) {
        let state = self.state();
        let Some(lesson) = &state.screen.lesson else { return };
        let right = state.quiz().filter(|quiz| quiz.verdict.as_ref().is_some_and(|verdict| verdict.is_right));
        let earlier = Progress::of(&lesson.title).solved;
        let is_solved = |key: &u32| earlier.contains(key) || right.is_some_and(|quiz| quiz.key == *key);
        let progress = Progress {
            page: state.screen.view.lesson_page,
            pages: lesson.pages,
            questions: lesson.questions.len() as u32,
            solved: lesson.questions.iter().copied().filter(is_solved).collect(),
        };
        progress.keep(&lesson.title);
    }

    /// It is kept before the engine sees it, and apart from the document, which opening the lesson again replaces.
    pub fn write_draft(&self, key: u32, text: String) {
        if !keep_draft(key, &text) {
            let warning = "The browser will not store your answer, so it may be gone once this tab closes.";
            self.update(|state| state.offer(Tone::Warning, warning, &[Offer::Snapshot]));
        }
        self.act(Action::Draft(key, text));
    }

    /// Gives the engine what the browser has kept for the open page.
    pub fn restore_drafts(&self) {
        for draft in self.state().screen.lesson.iter().flat_map(|lesson| &lesson.drafts) {
            let text = latest_text(draft);
            if text != draft.text {
                self.act(Action::Draft(draft.key, text));
            }
        }
    }

    pub fn save_lesson(&self) {
        self.flush_editor();
        let state = self.state();
        let name = state.document.as_ref().map_or("lesson", |open| files::stem(open.summary.shown_name()));
        self.save_text(TextOf::Lesson, format!("{name}.md"));
    }
}
