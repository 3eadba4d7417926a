//! Plays a lesson: sets its pages up, takes the reader's answers, and marks them against what really happens.

mod check;
mod drafts;
mod editing;
mod marking;
mod miscompile;
mod pages;
mod patterns;
mod picking;
mod values;

#[cfg(not(target_arch = "wasm32"))]
pub use check::faults_of_lesson;
pub use drafts::Drafts;

use super::Session;
use super::document::Document;
use super::phrasing::plain;
use super::protocol::{
    DiffStyle, GraphKind, LessonPage, Panel, Position, Progress, RunOptions, Text, Tone, Verdict, ViewOptions,
    ViewState,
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

/// Whoever edits the IR or writes patterns watches what the pass makes of that.
fn first_position(settings: &Settings) -> Position {
    match settings.answer {
        Some(Answer::Edit | Answer::Patterns) => Position { step: settings.step.saturating_add(1), rewrite: None },
        _ => Position { step: settings.step, rewrite: settings.rewrite },
    }
}

/// What the last page left open would crowd this one, or give its answer away.
fn first_options(settings: &Settings, last: ViewOptions) -> ViewOptions {
    let graph = match settings.graph {
        None => GraphKind::Off,
        Some("dataflow") => GraphKind::Dataflow,
        Some(_) => GraphKind::ControlFlow,
    };
    let diff = match last.diff {
        _ if settings.hides_diff => DiffStyle::Off,
        DiffStyle::Off => DiffStyle::Inline,
        style => style,
    };
    let panel = match settings.panel {
        None if settings.answer != Some(Answer::Patterns) => Panel::Off,
        Some("run") => Panel::Run,
        Some("source") => Panel::Source,
        Some("cost") => Panel::Cost,
        _ => Panel::Patterns,
    };
    let run = RunOptions {
        entry: settings.entry.clone(),
        arguments: settings.arguments.clone(),
        values: settings.run.is_some(),
        compare: settings.run == Some("compare"),
        ..RunOptions::default()
    };
    ViewOptions { diff, graph, panel, run, tint: settings.tint.clone(), graph_alone: false, groups: Vec::new(), ..last }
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
        let (position, options) = (first_position(&settings), first_options(&settings, options));
        let view = ViewState { lesson_page: index, position, options, ..ViewState::default() };
        let mut session = Self::new(document, view, None, report);
        session.selection.current =
            settings.select.as_ref().and_then(|query| session.found_by(query).first().map(|entity| entity.target()));
        session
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

    pub(super) fn has_own_pipeline(&self) -> bool {
        self.page().is_some() && self.document.pipeline != self.document.page_pipeline(self.module.part.lesson_page)
    }

    /// The page with its question open again, if the screen would give an answer away to whoever is sent it.
    pub(super) fn unanswered(&self) -> Option<Self> {
        let index = self.module.part.lesson_page;
        if self.prediction.verdict.is_none() && self.document.typed_answer(index).is_none() {
            return None;
        }
        let document = Document { drafts: self.document.sent_drafts(), ..self.document.clone() };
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
            drafts: self.shown_drafts(),
        })
    }
}
