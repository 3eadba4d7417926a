//! Plays a lesson: sets its pages up, takes the reader's answers, and marks them against what really happens.
//!
//! No answer is listed in a lesson. To mark one, the page is set up once more out of sight and asked, so the reader's
//! position and options have no bearing. `check` does the same to every page, to find the author's mistakes.

mod check;
mod editing;
mod pages;
mod picking;

#[cfg(not(target_arch = "wasm32"))]
pub use check::faults_of_lesson;
pub use pages::Drafts;

use super::Session;
use super::document::Document;
use super::phrasing::{plain, quiet};
use super::protocol::{
    DiffStyle, Draft, GraphKind, LessonPage, Position, Progress, Quiz, Text, Tone, Verdict, ViewOptions, ViewState,
};
use super::scene::Entity;
use crate::lesson::{Answer, Page, Settings};
use crate::query::{Item, parse};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The reader's go at the question of the open page.
#[derive(Default)]
pub struct Prediction {
    pub picks: Vec<Entity>,
    /// The right picks, once the reader has asked for them.
    answers: Vec<Entity>,
    pub verdict: Option<Verdict>,
}

/// Whoever edits the IR watches what the pass makes of it.
fn first_position(settings: &Settings) -> Position {
    match settings.answer {
        Some(Answer::Edit) => Position { step: settings.step.saturating_add(1), rewrite: None },
        _ => Position { step: settings.step, rewrite: settings.rewrite },
    }
}

fn verdict(is_right: bool, lines: Vec<(Tone, Text)>) -> Verdict {
    Verdict { is_right, headline: if is_right { "All right." } else { "Not quite." }.into(), lines }
}

fn unmarkable(cause: &str) -> Verdict {
    let lines = vec![(Tone::Warning, vec![plain(format!("The lesson has a mistake: {cause}."))])];
    Verdict { is_right: false, headline: "This question cannot be marked.".into(), lines }
}

impl Session {
    fn page(&self) -> Option<&Page> {
        self.document.page(self.module.part.lesson_page)
    }

    fn answer(&self) -> Option<&Answer> {
        self.page()?.settings.answer.as_ref()
    }

    /// A page as its author set it up, with what the reader has typed there.
    pub(super) fn at_page(
        mut document: Document,
        index: u32,
        options: ViewOptions,
        report: &mut dyn FnMut(Progress),
    ) -> Self {
        let settings = document.page(index).map(|page| page.settings.clone()).unwrap_or_default();
        document.pipeline = document.page_pipeline(index).to_owned();
        let graph = settings.graph.map_or(GraphKind::Off, |kind| {
            if kind == "dataflow" { GraphKind::Dataflow } else { GraphKind::ControlFlow }
        });
        let diff = match options.diff {
            _ if settings.hides_diff => DiffStyle::Off,
            DiffStyle::Off => DiffStyle::Inline,
            style => style,
        };
        let view = ViewState {
            lesson_page: index,
            position: first_position(&settings),
            options: ViewOptions { diff, graph, tint: settings.tint.clone(), groups: Vec::new(), ..options },
            ..ViewState::default()
        };
        let mut session = Self::new(document, view, None, report);
        session.selection.current =
            settings.select.as_ref().and_then(|query| session.found_by(query).first().map(|entity| entity.target()));
        session
    }

    /// The open page once more, out of sight, with this as the reader's text or else with the author's.
    fn trying(&self, draft: Option<&str>) -> Self {
        let (mut document, index) = (self.document.clone(), self.module.part.lesson_page);
        document.drafts = Drafts::default();
        if let Some((key, text)) = document.question_key(index).zip(draft) {
            document.drafts.write(key, text.to_owned());
        }
        Self::at_page(document, index, ViewOptions::default(), &mut |_| {})
    }

    pub(super) fn turn_to(self, index: u32, report: &mut dyn FnMut(Progress)) -> Self {
        if self.document.lesson.is_none() {
            return self;
        }
        let mut session = Self::at_page(self.document, index, self.viewport.options, report);
        session.graph.get_mut().continue_from(&self.graph.borrow());
        session.viewport.height = self.viewport.height;
        session.reveal_selection();
        if let Some(index) = session.row_to_show().and_then(|row| session.reveal_row(row, false)) {
            session.viewport.top = index.saturating_sub(1);
        }
        session
    }

    fn row_to_show(&self) -> Option<u32> {
        let query = self.page()?.settings.show.as_ref()?;
        self.timeline.scene.lens().row_of(*self.found_by(query).first()?)
    }

    /// In place of the caption, which would invite the reader to select and to step.
    pub(super) fn question_as_caption(&self) -> Option<(Text, Tone)> {
        let question = &self.page()?.settings.ask;
        (self.is_asking() && !question.is_empty()).then(|| (vec![plain(question)], Tone::Plain))
    }

    /// Turns to the page that has this line of the lesson, unless the open page shows it.
    pub(super) fn turn_to_line(self, line: u32, report: &mut dyn FnMut(Progress)) -> Self {
        let at = self.document.line_start(line);
        let index = self.document.lesson.as_ref().and_then(|it| it.pages.iter().rposition(|page| page.start <= at));
        match index {
            Some(index) if !self.module.range.contains(&at) => self.turn_to(index as u32, report),
            _ => self,
        }
    }

    /// The last keystrokes may arrive after the page has been turned.
    pub(super) fn with_draft(mut self, key: u32, text: String, report: &mut dyn FnMut(Progress)) -> Self {
        if self.document.question_keys().contains(&key) {
            self.document.drafts.write(key, text);
        }
        let (index, top, options) = (self.module.part.lesson_page, self.viewport.top, self.viewport.options.clone());
        if self.document.question_key(index) != Some(key) {
            return self;
        }
        let mut session = self.turn_to(index, report);
        (session.viewport.top, session.viewport.options) = (top, options);
        session
    }

    /// For picks that are about a pass, also steps over that pass.
    pub(super) fn check_answer(&mut self) {
        let Some(answer) = self.answer() else { return };
        if answer.is_picked() {
            if !self.is_asking() {
                return;
            }
            if let (true, Ok(step)) = (answer.is_about_next_pass(), self.next_pass()) {
                self.go(Position { step, rewrite: None });
            }
        }
        self.mark_answer();
    }

    pub(super) fn mark_answer(&mut self) {
        let marked = match self.answer() {
            None => return,
            Some(Answer::Edit) => self.mark_edit(self.document.draft(self.module.part.lesson_page)),
            Some(_) => self.mark_picks(),
        };
        self.prediction.verdict = Some(marked.unwrap_or_else(|cause| unmarkable(&cause)));
    }

    pub(super) fn has_own_pipeline(&self) -> bool {
        self.page().is_some() && self.document.pipeline != self.document.page_pipeline(self.module.part.lesson_page)
    }

    /// The page with its question open again, if the screen would give an answer away to whoever is sent it.
    pub(super) fn unanswered(&self) -> Option<Self> {
        let index = self.module.part.lesson_page;
        if self.prediction.verdict.is_none() && self.document.draft(index).is_none() {
            return None;
        }
        let document = Document { drafts: self.document.drafts.as_sent(), ..self.document.clone() };
        Some(Self::at_page(document, index, self.viewport.options.clone(), &mut |_| {}))
    }

    fn found_by(&self, query: &str) -> Vec<Entity> {
        let side = &self.timeline.scene.after;
        let items = parse(query).map(|query| query.run(&side.ir, &side.names).items).unwrap_or_default();
        let entity = |item: Item| {
            if let Item::Value(value) = item { Some(Entity::Value(value)) } else { item.op(&side.ir).map(Entity::Op) }
        };
        items.into_iter().filter_map(entity).collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect()
    }

    pub(super) fn lesson_page(&self) -> Option<LessonPage> {
        let (lesson, page) = (self.document.lesson.as_ref()?, self.page()?);
        Some(LessonPage {
            title: lesson.title.clone(),
            pages: lesson.pages.len() as u32,
            questions: self.document.question_keys(),
            heading: page.heading.clone(),
            prose: page.prose.clone(),
            quiz: self.quiz(page),
        })
    }

    fn quiz(&self, page: &Page) -> Option<Quiz> {
        let (document, index) = (&self.document, self.module.part.lesson_page);
        let (key, answer) = (document.question_key(index)?, page.settings.answer.as_ref()?);
        let draft = document.first_draft(page).map(|start| Draft {
            start: start.to_owned(),
            text: document.draft(index).unwrap_or(start).to_owned(),
            problems: self.draft_problems(),
        });
        let solution = page.solution.clone().filter(|_| self.prediction.verdict.is_some());
        let spoilers = [
            ("A solution", solution.map(|range| &document.text[range])),
            ("The answer that was sent with this lesson", document.drafts.received(key)),
        ];
        Some(Quiz {
            key,
            question: page.settings.ask.clone(),
            status: if answer.is_picked() {
                self.picking_status()
            } else {
                vec![quiet("Edit your answer. The pass runs again as you type.")]
            },
            is_picking: self.is_asking(),
            draft,
            verdict: self.prediction.verdict.clone(),
            spoilers: spoilers.into_iter().filter_map(|(title, text)| Some((title.into(), text?.into()))).collect(),
        })
    }
}
