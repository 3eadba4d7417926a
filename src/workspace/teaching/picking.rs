//! Questions that are answered by picking ops or values in the IR.

use super::marking::verdict;
use crate::ir::Op;
use crate::lesson::Answer;
use crate::query::{Kind, parse};
use crate::workspace::Session;
use crate::workspace::phrasing::{code, label, link, plain, quiet};
use crate::workspace::protocol::{Action, DraftKind, Position, Remark, Span, Target, Text, Tone, Verdict, Window};
use crate::workspace::scene::{Entity, Lens};

const MAX_VERDICT_LINES: usize = 100;

impl Session {
    /// The step that the question is about, or the last one if the author's is past the end.
    fn asked_position(&self) -> Option<Position> {
        let settings = &self.page()?.settings;
        Some(Position { step: settings.step.min(self.timeline.source.step_count() - 1), rewrite: settings.rewrite })
    }

    fn is_at_question(&self) -> bool {
        let shown = self.timeline.position();
        let is_shown =
            |asked: Position| asked.step == shown.step && (shown.rewrite.is_none() || asked.rewrite.is_some());
        self.asked_position().is_some_and(is_shown) && !self.has_own_pipeline() && !self.has_own_patterns()
    }

    fn has_own_patterns(&self) -> bool {
        self.document.draft(self.module.part.lesson_page, DraftKind::Patterns).is_some()
    }

    /// In a log, ids mean something else at each step.
    pub(in crate::workspace) fn has_picks_in_sight(&self) -> bool {
        self.timeline.keeps_ids() || self.is_at_question()
    }

    /// While a question is open, a click is a pick: selecting would give the answer away.
    pub(in crate::workspace) fn is_asking(&self) -> bool {
        self.prediction.verdict.is_none() && self.answer().is_some_and(Answer::is_picked) && self.is_at_question()
    }

    pub(in crate::workspace) fn return_to_question(&mut self) {
        if let Some(position) = self.asked_position() {
            self.selection.select(None);
            self.go_against(position, None);
        }
    }

    fn wants_values(&self) -> bool {
        matches!(self.answer(), Some(Answer::Query(query)) if parse(query).is_ok_and(|query| query.kind == Kind::Value))
    }

    pub(in crate::workspace) fn toggle_pick(&mut self, target: Target) {
        let wants_values = self.wants_values();
        let located = self.timeline.scene.locate(target).filter(|(lens, _)| !lens.is_old || self.timeline.keeps_ids());
        let pick = located.and_then(|(lens, entity)| match entity {
            Entity::Value(_) if wants_values => Some(entity),
            _ if wants_values => lens.results(entity.op(&lens)?).next().map(Entity::Value),
            _ => entity.op(&lens).map(Entity::Op),
        });
        match self.prediction.picks.iter().position(|&picked| Some(picked) == pick) {
            Some(index) => drop(self.prediction.picks.remove(index)),
            None => self.prediction.picks.extend(pick),
        }
    }

    pub(super) fn picking_status(&self) -> Text {
        let (lens, picks) = (self.timeline.scene.lens(), &self.prediction.picks);
        let paused = |cause: &str, action| {
            vec![plain(format!("Picking is paused, as {cause}. ")), Span::Button("Back to the question".into(), action)]
        };
        if self.has_own_pipeline() {
            paused("these are not the lesson's passes", Action::TurnPage(self.module.part.lesson_page))
        } else if self.has_own_patterns() {
            vec![plain("Picking is paused, as you have changed the patterns. Press Start over in their panel.")]
        } else if !self.is_at_question() {
            paused("the question is about another step", Action::ReturnToQuestion)
        } else if picks.is_empty() {
            vec![quiet(
                "Click in the IR to pick, and again to take a pick back. By keyboard: i, the arrows, then Space.",
            )]
        } else {
            let names: Vec<_> = picks.iter().map(|&pick| label(&lens, &lens.side.names, pick)).collect();
            vec![plain("Your picks: "), Span::Code(names.join(", "))]
        }
    }

    /// The step after the page's, or why it has none.
    pub(super) fn next_pass(&self) -> Result<u32, String> {
        let next = self.page().map_or(0, |page| page.settings.step).saturating_add(1);
        if !self.timeline.keeps_ids() {
            Err("a question on a log cannot ask what the next pass does; use a query".into())
        } else if self.module.is_broken {
            Err("the IR has errors, so no pass runs".into())
        } else if self.document.pipeline.is_empty() {
            Err("the answer is about the next pass, but the page has no 'pipeline'".into())
        } else if next >= self.timeline.source.step_count() {
            Err(format!("the answer is about the next pass, but none runs after step {}", next - 1))
        } else {
            Ok(next)
        }
    }

    pub(super) fn meets_fate(&self, step: u32, op: Op, wanted: &str) -> bool {
        match self.timeline.source.step(&self.timeline.scene, step, Some(Entity::Op(op).target())).fate.as_deref() {
            Some("left alone") => wanted == "refused",
            fate => fate.is_some_and(|fate| fate == wanted || wanted == "changed"),
        }
    }

    /// Of a page that is as its author set it up. There is at least one, or else an error says why not.
    pub(super) fn right_picks(&self) -> Result<Vec<Entity>, String> {
        let (source, scene) = (&self.timeline.source, &self.timeline.scene);
        let ir = &scene.after.ir;
        let (mut picks, cause) = match self.answer() {
            Some(Answer::Query(query)) => (self.found_by(query), "the answer's query finds nothing".to_owned()),
            Some(Answer::Fate(fate)) => {
                let next = self.next_pass()?;
                let ops = ir.walk(ir.root()).filter(|&op| self.meets_fate(next, op, fate));
                (ops.map(Entity::Op).collect(), format!("no op is {fate} by {}", source.title(next)))
            }
            Some(Answer::Refusal(id)) => self.refused_for(id, self.next_pass()?),
            _ => return Ok(Vec::new()),
        };
        // What the text leaves implicit cannot be clicked.
        picks.retain(|pick| !matches!(*pick, Entity::Op(op) if ir.is_from_source(op) && ir.offset(op).is_none()));
        if picks.is_empty() { Err(cause) } else { Ok(picks) }
    }

    /// The ops, and the words for there being none.
    fn refused_for(&self, id: &str, step: u32) -> (Vec<Entity>, String) {
        let (source, scene) = (&self.timeline.source, &self.timeline.scene);
        let (mut ops, mut reasons) = (Vec::new(), Vec::new());
        for event in source.events(scene, step, Window { start: 0, count: u32::MAX }).items {
            let (Tone::Refusal, Action::Reveal(target)) = (event.tone, event.action) else { continue };
            let op =
                Entity::with_id_of(target, &scene.after.ir).filter(|&op| scene.lens().has(op) && !ops.contains(&op));
            if event.reason == id {
                ops.extend(op);
            } else if !reasons.contains(&event.reason) {
                reasons.push(event.reason);
            }
        }
        let others =
            if reasons.is_empty() { String::new() } else { format!("; its reasons here are: {}", reasons.join(", ")) };
        (ops, format!("{} refuses no op for the reason '{id:.40}'{others}", source.title(step)))
    }

    pub(super) fn mark_picks(&mut self) -> Result<Verdict, String> {
        self.prediction.answers = self.trying(None).right_picks()?;
        let (picks, answers, lens) = (&self.prediction.picks, &self.prediction.answers, self.timeline.scene.lens());
        let pass = self.next_pass().ok().filter(|_| self.answer().is_some_and(Answer::is_about_next_pass));
        let line = |&entity: &Entity| {
            let (tone, word) = self.judgement(entity)?;
            let name = if self.timeline.keeps_ids() {
                link(lens, entity)
            } else {
                code(label(&lens, &lens.side.names, entity))
            };
            let reason =
                pass.zip(entity.op(&lens)).and_then(|(step, op)| self.timeline.source.decision(lens.scene, step, op));
            let word = if picks.is_empty() { ". ".to_owned() } else { format!(" {word}. ") };
            Some((tone, [vec![name, plain(word)], reason.unwrap_or_default()].concat()))
        };
        let missed = answers.iter().filter(|answer| !picks.contains(answer));
        let lines = picks.iter().chain(missed).take(MAX_VERDICT_LINES).filter_map(line).collect();
        let mut marked =
            verdict(picks.len() == answers.len() && picks.iter().all(|pick| answers.contains(pick)), lines);
        // A lecturer asks the room, and then only reveals.
        if picks.is_empty() {
            marked.headline = "Nothing was picked. The answer is:".into();
        }
        Ok(marked)
    }

    fn judgement(&self, entity: Entity) -> Option<(Tone, &'static str)> {
        let (picks, answers) = (&self.prediction.picks, &self.prediction.answers);
        match (answers.contains(&entity), picks.contains(&entity)) {
            (true, true) => Some((Tone::Rewrite, "right")),
            (true, false) if picks.is_empty() => Some((Tone::Rewrite, "the answer")),
            (true, false) => Some((Tone::Refusal, "missed")),
            (false, true) if answers.is_empty() => Some((Tone::Plain, "your pick")),
            (false, true) => Some((Tone::Error, "wrong")),
            (false, false) => None,
        }
    }

    pub(in crate::workspace) fn lesson_remark(&self, lens: Lens, op: Op) -> Option<Remark> {
        let (tone, words) = self.judgement(Entity::Op(op))?;
        let is_same_op = self.timeline.keeps_ids() || (!lens.is_old && self.is_at_question());
        is_same_op.then(|| Remark { tone, text: words.into() })
    }
}
