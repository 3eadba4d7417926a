//! The steps of a pipeline that opscope ran: every rewrite, with its reason.

mod account;
mod history;
mod recording;
mod rewrite_names;
mod until;

pub use recording::{PassRecord, Recording};
pub use rewrite_names::RewriteName;

use super::inspector::evidence_sections;
use super::phrasing::{change_summary, counted, link, plain, quiet, sentence, to_plain};
use super::protocol::*;
use super::render::tone_of;
use super::scene::{Alignment, Entity, Lens, Scene};
use super::search::{Matches, Pattern};
use super::step_source::{ModuleVisitor, StepSource};
use crate::ir::{Ir, Op, Why};
use crate::rewrite::Stage;
use crate::syntax::Names;
use history::{Fate, History};
use rewrite_names::RewriteIndex;
use std::cell::OnceCell;
use std::rc::Rc;

/// A selection follows this many replacements in a row.
const MAX_REPLACEMENTS: usize = 10_000;

pub struct Run {
    recording: Recording,
    history: History,
    rewrite_index: OnceCell<RewriteIndex>,
}

impl Run {
    pub fn new(ir: &Ir, recording: Recording) -> Self {
        Self { history: History::new(ir, &recording), recording, rewrite_index: OnceCell::new() }
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    fn pass(&self, step: u32) -> Option<&PassRecord> {
        self.recording.passes.get((step as usize).checked_sub(1)?)
    }

    fn names(&self, step: u32) -> &Rc<Names> {
        self.pass(step).map_or(&self.recording.input_names, |pass| &pass.names)
    }

    /// The rewrite that the position shows, as a position in the journal's events.
    fn shown_event(&self, position: Position) -> Option<usize> {
        self.pass(position.step)?.rewrites.get((position.rewrite? as usize).checked_sub(1)?).copied()
    }

    /// The changes that the position's diff shows. Their end is the moment that it stands at.
    fn shown_changes(&self, position: Position) -> std::ops::Range<usize> {
        match (self.pass(position.step), self.shown_event(position)) {
            (None, _) => 0..0,
            (_, Some(event)) => self.recording.event(event).changes.clone(),
            (Some(pass), None) if position.rewrite.is_some() => pass.changes.start..pass.changes.start,
            (Some(pass), None) => pass.changes.clone(),
        }
    }

    /// A rewrite's own position; for a refusal, that of its whole pass.
    fn position_of(&self, event: usize) -> Position {
        let holds = |pass: &PassRecord| {
            pass.rewrites.binary_search(&event).is_ok() || pass.refusals.binary_search(&event).is_ok()
        };
        let index = self.recording.passes.iter().position(holds).unwrap_or_default();
        let rewrite = self.recording.passes[index].rewrites.binary_search(&event).ok().map(|number| number as u32 + 1);
        Position { step: index as u32 + 1, rewrite }
    }

    fn wording(&self, ir: &Ir, event: usize) -> Text {
        sentence(ir, self.names(self.position_of(event).step), &self.recording.event(event).why)
    }

    fn error_text(lens: Lens, pass: &PassRecord) -> Option<Text> {
        let error = pass.error.as_ref()?;
        Some(vec![
            plain(format!("{} failed at ", pass.stage.pass.flag)),
            link(lens, Entity::Op(error.op)),
            plain(format!(": {:.600}", error.message)),
        ])
    }
}

impl StepSource for Run {
    fn kind(&self) -> TimelineKind {
        TimelineKind::Pipeline
    }

    fn step_count(&self) -> u32 {
        self.recording.passes.len() as u32 + 1
    }

    fn title(&self, step: u32) -> &str {
        self.pass(step).map_or("Input", |pass| pass.stage.pass.flag)
    }

    fn is_unchanged(&self, step: u32) -> bool {
        self.pass(step).is_some_and(|pass| pass.changes.is_empty() && pass.error.is_none())
    }

    fn step(&self, scene: &Scene, index: u32, selection: Option<Target>) -> Step {
        let op_count = |step| self.pass(step).map_or(self.recording.input_op_count, |pass| pass.op_count);
        let (title, unchanged) = (self.title(index), self.is_unchanged(index));
        let step =
            Step { index, title: title.into(), unchanged, size: counted(op_count(index), "op"), ..Step::default() };
        let Some(pass) = self.pass(index) else { return step };
        let selected = selection.and_then(|target| Entity::with_id_of(target, &scene.after.ir)?.op(&scene.after.ir));
        let fate = selected.and_then(|op| {
            let fates = self.history.fates(op).filter(|(event, _)| pass.rewrites.binary_search(event).is_ok());
            let was_refused = || self.history.refusals(op).any(|event| pass.refusals.binary_search(&event).is_ok());
            fates.map(|(_, fate)| fate).max().map(Fate::word).or_else(|| was_refused().then_some("left alone"))
        });
        Step {
            detail: pass.stage.text[title.len()..].to_owned(),
            growth: growth(op_count(index - 1), pass.op_count),
            failed: pass.error.is_some(),
            rewrites: pass.rewrites.len() as u32,
            refusals: pass.notable_refusals.len() as u32,
            notes: pass.diagnostics.len() as u32,
            fate: fate.map(str::to_owned),
            ..step
        }
    }

    fn show(&mut self, scene: &mut Scene, position: Position, base: Option<u32>, _: &mut [Option<Target>]) {
        let (journal, shown) = (&self.recording.journal, self.shown_changes(position));
        let start = base.map_or(shown.start, |step| self.shown_changes(Position { step, rewrite: None }).end);
        let names = self.names(position.step.max(base.unwrap_or(0)));
        if start != shown.end && scene.before.is_none() {
            scene.before = Some(scene.after.duplicate());
        }
        for (side, moment) in scene.before.iter_mut().map(|side| (side, start)).chain([(&mut scene.after, shown.end)]) {
            side.set_names(names);
            side.seek(journal, moment);
        }
        scene.alignment = match &scene.before {
            Some(before) => Alignment::of_changes(
                before,
                &scene.after,
                &journal.changes[start.min(shown.end)..start.max(shown.end)],
            ),
            None => Alignment::unchanged(&scene.after),
        };
    }

    fn caption(&self, scene: &Scene, position: Position) -> (Text, Tone) {
        let Some(pass) = self.pass(position.step) else {
            let hint = if self.recording.passes.is_empty() {
                "Type a pipeline to run passes on it."
            } else {
                "Step forward to see what each pass does."
            };
            return (vec![plain("The input. "), quiet(format!("Click a value to follow it. {hint}"))], Tone::Plain);
        };
        if let Some(event) = self.shown_event(position) {
            return (self.wording(&scene.after.ir, event), Tone::Rewrite);
        }
        let flag = Span::Code(pass.stage.pass.flag.into());
        if position.rewrite.is_some() {
            return (vec![plain("Before "), flag, plain(". "), quiet(pass.stage.pass.summary)], Tone::Plain);
        }
        if let Some(text) = Self::error_text(scene.lens(), pass) {
            return (text, Tone::Error);
        }
        if let (true, Some(warning)) = (pass.ran_on_nothing, pass.diagnostics.first()) {
            return (vec![plain(warning.message.clone())], Tone::Warning);
        }
        let summary = change_summary(scene.alignment.counts);
        let outcome = match pass.rewrites.len() {
            0 => " changed nothing. ".to_owned(),
            count if summary.is_empty() => format!(" made {}. ", counted(count, "rewrite")),
            count => format!(" made {}: {summary}. ", counted(count, "rewrite")),
        };
        let first = Position { rewrite: Some(1), ..position };
        let offer = if pass.rewrites.is_empty() {
            quiet(pass.stage.pass.summary)
        } else {
            Span::Button("Step into it".into(), Action::Go(first))
        };
        (vec![flag, plain(outcome), offer], Tone::Plain)
    }

    fn about_target(&self, scene: &Scene, position: Position, target: Target) -> [Vec<Section>; 2] {
        let lens = scene.lens();
        let Some(entity) = Entity::with_id_of(target, &lens) else { return Default::default() };
        let before = self.absence(lens, position, entity).into_iter().chain(self.why_not(lens, position, entity));
        [before.collect(), self.life(lens, entity).into_iter().collect()]
    }

    fn about_position(&self, scene: &Scene, position: Position) -> Vec<Section> {
        let mut sections =
            self.reason(position).map(|why| evidence_sections(scene.old_lens(), why)).unwrap_or_default();
        let diagnostics = self.pass(position.step).map_or(&[][..], |pass| &pass.diagnostics);
        if let Some(first) = diagnostics.first() {
            let entries = diagnostics
                .iter()
                .take(100)
                .map(|diagnostic| Entry::Line(vec![plain(format!("{:.600}", diagnostic.message))]));
            let summary = counted(diagnostics.len(), "message");
            sections.push(Section {
                title: "The pass reports".into(),
                summary,
                tone: tone_of(first.severity),
                entries: entries.collect(),
            });
        }
        sections
    }

    fn match_counter<'a>(&'a self, scene: &Scene, pattern: &'a Pattern) -> Box<dyn FnMut(u32) -> u32 + 'a> {
        let (mut side, mut count) = (scene.after.duplicate(), 0);
        Box::new(move |step| {
            if !self.is_unchanged(step) {
                side.set_names(self.names(step));
                side.seek(&self.recording.journal, self.shown_changes(Position { step, rewrite: None }).end);
                count = Matches::count_in_side(&side, pattern);
            }
            count
        })
    }

    fn visit_modules(&self, scene: &Scene, visit: &mut ModuleVisitor) {
        let mut side = scene.after.duplicate();
        for step in 0..self.step_count() {
            if step > 0 && self.is_unchanged(step) {
                visit(None);
                continue;
            }
            side.set_names(self.names(step));
            side.seek(&self.recording.journal, self.shown_changes(Position { step, rewrite: None }).end);
            visit(Some((&side.ir, &side.names)));
        }
    }

    fn run(&self) -> Option<&Run> {
        Some(self)
    }

    fn follow(&self, scene: &Scene, _: Position, target: Target) -> Target {
        let lens = scene.lens();
        let start = Entity::with_id_of(target, &lens);
        let later =
            std::iter::successors(start, |&entity| self.history.successor(&lens, entity)).take(MAX_REPLACEMENTS);
        let earlier = std::iter::successors(start, |&entity| self.history.predecessor(entity)).take(MAX_REPLACEMENTS);
        later.chain(earlier).find(|&entity| lens.has(entity)).map_or(target, Entity::target)
    }

    fn rewrite_count(&self, step: u32) -> u32 {
        self.pass(step).map_or(0, |pass| pass.rewrites.len() as u32)
    }

    fn events(&self, scene: &Scene, step: u32, window: Window) -> Windowed<Event> {
        let Some(pass) = self.pass(step) else { return Windowed::default() };
        let (ir, error) = (&scene.after.ir, Self::error_text(scene.lens(), pass));
        let total = (pass.rewrites.len() + pass.notable_refusals.len() + usize::from(error.is_some())) as u32;
        let item = |index: u32| {
            let Some(&event) = pass.rewrites.iter().chain(&pass.notable_refusals).nth(index as usize) else {
                let action = Action::Reveal(Entity::Op(pass.error.as_ref()?.op).target());
                return Some(Event { tone: Tone::Error, reason: "error".into(), text: error.clone()?, action });
            };
            let why = &self.recording.event(event).why;
            let (tone, action) = match crate::rewrite::subject(ir, why) {
                _ if (index as usize) < pass.rewrites.len() => {
                    (Tone::Rewrite, Action::Go(Position { step, rewrite: Some(index + 1) }))
                }
                op => (Tone::Refusal, Action::Reveal(Entity::Op(op.unwrap_or(ir.root())).target())),
            };
            Some(Event { tone, reason: why.reason.id.into(), text: sentence(ir, &pass.names, why), action })
        };
        Windowed { total, start: window.start, items: window.indices(total).filter_map(item).collect() }
    }

    fn reason(&self, position: Position) -> Option<&Why> {
        Some(&self.recording.event(self.shown_event(position)?).why)
    }

    fn pass_input(&self, scene: &Scene, position: Position) -> (Ir, Option<Stage>) {
        let (mut ir, pass) = (scene.after.ir.clone(), self.pass(position.step.max(1)));
        self.recording.journal.seek(
            &mut ir,
            self.shown_changes(position).end,
            pass.map_or(0, |pass| pass.changes.start),
        );
        (ir, pass.map(|pass| pass.stage.clone()))
    }

    fn decision(&self, scene: &Scene, step: u32, op: Op) -> Option<Text> {
        let pass = self.pass(step)?;
        let rewrite =
            self.history.fates(op).map(|(event, _)| event).rfind(|event| pass.rewrites.binary_search(event).is_ok());
        Some(self.wording(&scene.after.ir, self.standing_refusal(pass, op).or(rewrite)?))
    }

    fn remark(&self, lens: Lens, position: Position, op: Op) -> Option<Remark> {
        let (pass, now) = (self.pass(position.step)?, self.shown_changes(position).end);
        if let Some(error) = pass.error.as_ref().filter(|error| error.op == op && now == pass.changes.end) {
            return Some(Remark { tone: Tone::Error, text: error.message.clone() });
        }
        // Beside a single rewrite, the refusals would only distract.
        let why = &self.recording.event(self.standing_refusal(pass, op).filter(|_| position.rewrite.is_none())?).why;
        // The line already names the op.
        let subject = usize::from(why.reason.wording.starts_with("{0} "));
        let text = sentence(&lens, &pass.names, why).split_off(subject);
        (!why.reason.is_routine).then(|| Remark { tone: Tone::Refusal, text: to_plain(&text).trim().to_owned() })
    }

    fn find(&self, scene: &mut Scene, from: Position, until: &Until) -> Result<Position, String> {
        self.first_event_where(&mut scene.after.ir, from, until).map(|event| self.position_of(event))
    }
}

/// Such as "+3"; empty for no change.
pub fn growth(before: usize, after: usize) -> String {
    match after.cmp(&before) {
        std::cmp::Ordering::Less => format!("−{}", grouped(before - after)),
        std::cmp::Ordering::Equal => String::new(),
        std::cmp::Ordering::Greater => format!("+{}", grouped(after - before)),
    }
}
