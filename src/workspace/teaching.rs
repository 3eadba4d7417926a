//! Plays a lesson: turns its pages, collects the reader's prediction, and checks it against what really happens.

use super::Session;
use super::phrasing::{label, link, plain};
use super::protocol::{
    Action, GraphKind, LessonPage, Position, Progress, Quiz, Remark, Target, Text, Tone, ViewOptions, ViewState, Window,
};
use super::scene::Entity;
use crate::ir::Op;
use crate::lesson::{Answer, Page};
use crate::query::{Item, Kind, parse};

#[derive(Default)]
pub struct Prediction {
    pub picks: Vec<Entity>,
    /// The right answers, once the reader has asked for them.
    answers: Option<Vec<Entity>>,
}

impl Session {
    fn page(&self) -> Option<&Page> {
        Some(self.document.lesson.as_ref()?.page(self.module.part.lesson_page))
    }

    pub(super) fn turn_to(self, index: u32, report: &mut dyn FnMut(Progress)) -> Self {
        let Some(lesson) = self.document.lesson.clone() else { return self };
        let (settings, mut document) = (&lesson.page(index).settings, self.document);
        document.pipeline.clone_from(&settings.pipeline);
        let graph = settings.graph.map_or(GraphKind::Off, |kind| {
            if kind == "dataflow" { GraphKind::Dataflow } else { GraphKind::ControlFlow }
        });
        let view = ViewState {
            lesson_page: index.min(lesson.pages.len() as u32 - 1),
            position: Position { step: settings.step, rewrite: settings.rewrite },
            options: ViewOptions { graph, tint: settings.tint.clone(), ..self.viewport.options },
            ..ViewState::default()
        };
        let mut session = Self::new(document, view, None, report);
        session.graph.get_mut().continue_from(&self.graph.borrow());
        session.viewport.height = self.viewport.height;
        session.selection.current =
            settings.select.as_ref().and_then(|query| session.found_by(query).first().map(|entity| entity.target()));
        session.reveal_selection();
        session
    }

    fn found_by(&self, query: &str) -> Vec<Entity> {
        let side = &self.timeline.scene.after;
        let items = parse(query).map(|query| query.run(&side.ir, &side.names).items).unwrap_or_default();
        let entity = |item: Item| {
            if let Item::Value(value) = item { Some(Entity::Value(value)) } else { item.op(&side.ir).map(Entity::Op) }
        };
        items
            .into_iter()
            .filter_map(entity)
            .collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>()
            .into_iter()
            .collect()
    }

    /// While a question is open, a click is a pick: selecting would give the answer away.
    pub(super) fn is_asking(&self) -> bool {
        self.prediction.answers.is_none()
            && self.page().is_some_and(|page| {
                page.settings.answer.is_some() && page.settings.step == self.timeline.position().step
            })
    }

    pub(super) fn toggle_pick(&mut self, target: Target) {
        let answer = self.page().and_then(|page| page.settings.answer.as_ref());
        let wants_values =
            matches!(answer, Some(Answer::Query(query)) if parse(query).is_ok_and(|query| query.kind == Kind::Value));
        let pick = self.timeline.scene.locate(target).and_then(|(lens, entity)| match entity {
            Entity::Value(_) if wants_values => Some(entity),
            _ if wants_values => lens.results(entity.op(&lens)?).next().map(Entity::Value),
            _ => entity.op(&lens).map(Entity::Op),
        });
        match self.prediction.picks.iter().position(|&picked| Some(picked) == pick) {
            Some(index) => drop(self.prediction.picks.remove(index)),
            None => self.prediction.picks.extend(pick),
        }
    }

    /// For a question on a pass, also steps over that pass.
    pub(super) fn check_prediction(&mut self) {
        let Some((answer, step)) =
            self.page().and_then(|page| Some((page.settings.answer.clone()?, page.settings.step)))
        else {
            return;
        };
        self.go(Position { step, rewrite: None });
        let next = step.saturating_add(1);
        self.prediction.answers = Some(match &answer {
            Answer::Query(query) => self.found_by(query),
            Answer::Refusal(id) => {
                let events =
                    self.timeline.source.events(&self.timeline.scene, next, Window { start: 0, count: u32::MAX }).items;
                let refused =
                    events.into_iter().filter(|event| event.reason == *id).filter_map(|event| match event.action {
                        Action::Reveal(target) => Entity::with_id_of(target, &self.timeline.scene.after.ir),
                        _ => None,
                    });
                refused.collect()
            }
            Answer::Fate(wanted) => {
                let fits = |&op: &Op| match self
                    .timeline
                    .source
                    .step(&self.timeline.scene, next, Some(Entity::Op(op).target()))
                    .fate
                    .as_deref()
                {
                    Some("left alone") => *wanted == "refused",
                    fate => fate.is_some_and(|fate| fate == *wanted || *wanted == "changed"),
                };
                let side = &self.timeline.scene.after;
                side.ir
                    .walk(side.ir.root())
                    .filter(|_| next < self.timeline.source.step_count())
                    .filter(fits)
                    .map(Entity::Op)
                    .collect()
            }
        });
        self.go(Position { step: if matches!(answer, Answer::Query(_)) { step } else { next }, rewrite: None });
    }

    fn judgement(&self, entity: Entity) -> Option<(Tone, &'static str)> {
        let is_picked = self.prediction.picks.contains(&entity);
        match (self.prediction.answers.as_ref().map(|answers| answers.contains(&entity)), is_picked) {
            (None, true) => Some((Tone::Plain, "your pick")),
            (Some(true), true) => Some((Tone::Rewrite, "right")),
            (Some(true), false) => Some((Tone::Refusal, "missed")),
            (Some(false), true) => Some((Tone::Error, "wrong")),
            (_, false) => None,
        }
    }

    pub(super) fn lesson_remark(&self, op: Op) -> Option<Remark> {
        self.judgement(Entity::Op(op)).map(|(tone, words)| Remark { tone, text: words.into() })
    }

    pub(super) fn lesson_page(&self) -> Option<LessonPage> {
        let (lesson, page, lens) = (self.document.lesson.as_ref()?, self.page()?, self.timeline.scene.lens());
        let Prediction { picks, answers } = &self.prediction;
        let line = |&entity: &Entity| {
            let (tone, word) = self.judgement(entity)?;
            let is_about_pass = !matches!(page.settings.answer, Some(Answer::Query(_)));
            let reason = entity.op(&lens).filter(|_| is_about_pass).and_then(|op| {
                self.timeline.source.decision(&self.timeline.scene, page.settings.step.saturating_add(1), op)
            });
            let text: Text =
                [vec![link(lens, entity), plain(format!(" {word}. "))], reason.unwrap_or_default()].concat();
            Some((tone, text))
        };
        let verdict = answers.as_ref().map(|answers| {
            let lines: Vec<_> = picks
                .iter()
                .chain(answers.iter().filter(|answer| !picks.contains(answer)))
                .take(100)
                .filter_map(line)
                .collect();
            (picks.len() == answers.len() && picks.iter().all(|pick| answers.contains(pick)), lines)
        });
        let picks = picks.iter().map(|&pick| label(&lens, &lens.side.names, pick)).collect();
        Some(LessonPage {
            title: lesson.title.clone(),
            pages: lesson.pages.len() as u32,
            heading: page.heading.clone(),
            blocks: page.blocks.clone(),
            quiz: page.settings.answer.as_ref().map(|_| Quiz { question: page.settings.ask.clone(), picks, verdict }),
        })
    }
}
