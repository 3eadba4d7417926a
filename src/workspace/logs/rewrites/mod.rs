//! The rewrites and refusals within a step of a log. A trace has the IR after each rewrite; debug output only tells of it.

mod op_account;
#[cfg(test)]
mod tests;
mod until;
pub mod wording;

pub(super) use op_account::Accounts;

use super::{Inputs, TextSteps};
use crate::dumps::{Effect, Event as LogEvent, Log, When, Work};
use crate::workspace::inspector::section;
use crate::workspace::phrasing::{code, counted, plain, quiet};
use crate::workspace::protocol::{
    Action, Entry, Event, Position, Section, Span, Step, Text, Tone, TracedStep, Window, Windowed,
};
use std::sync::Arc;

fn go_to(step: usize, number: usize) -> Action {
    Action::Go(Position { step: step as u32, rewrite: Some(number as u32) })
}

/// The event's words, with its pass if that is not the one whose work the step shows.
fn placed(log: &Log, step: usize, event: &LogEvent, mut text: Text) -> Text {
    text.extend(match event.pass {
        Some(pass) if pass == step && log.header(pass).when == When::Before => {
            Some(quiet(format!(" (in {:.120}, after this dump)", log.header(pass).title())))
        }
        Some(_) => None,
        None => Some(quiet(" (in a pass that the log does not name)")),
    });
    text
}

impl TextSteps {
    /// A comparison is of whole steps.
    pub(super) fn work(&self, step: usize) -> Option<(&Log, &Work)> {
        if let Inputs::Log(log, None) = &self.inputs { Some((log, log.work(step)?)) } else { None }
    }

    fn shown_rewrite(&self) -> Option<(&Log, &LogEvent)> {
        let (log, work) = self.work(self.shown.0)?;
        Some((log, work.rewrites.get(self.rewrite?.checked_sub(1)?)?))
    }

    /// The modules before and after a rewrite, if the log has them. Rewrite 0 changes nothing.
    pub(super) fn rewrite_texts(&self, step: usize, number: usize) -> Option<[Arc<String>; 2]> {
        let mut replay = self.work(step)?.0.replay(step)?;
        (1..number).try_for_each(|_| replay.advance())?;
        let before = replay.text().into();
        if number > 0 {
            replay.advance()?;
        }
        Some([before, replay.text().into()])
    }

    /// Whether the pass changed the IR, and the tool has yet to be asked how.
    pub(super) fn hides_rewrites(&self, step: usize) -> bool {
        let hides = |(log, work): (&Log, &Work)| {
            work.traced.as_ref().is_some_and(|pass| pass.is_pending) && log.effect(step) != Effect::Unchanged
        };
        self.work(step).is_some_and(hides)
    }

    pub(super) fn with_work(&self, row: Step) -> Step {
        let Some((_, work)) = self.work(row.index as usize) else { return row };
        let traced = work.traced.as_ref().filter(|pass| !pass.trace.is_empty()).map(|pass| TracedStep {
            trace: pass.trace.clone(),
            tool: pass.tool.clone(),
            is_pending: pass.is_pending,
        });
        Step { rewrites: work.rewrites.len() as u32, refusals: work.refusals.len() as u32, traced, ..row }
    }

    pub(super) fn list_events(&self, step: usize, window: Window) -> Windowed<Event> {
        let Some((log, work)) = self.work(step) else { return Windowed::default() };
        let item = |index: u32| match work.rewrites.get(index as usize) {
            Some(event) => Event {
                tone: Tone::Rewrite,
                reason: wording::reason(event, true).into(),
                text: placed(log, step, event, wording::rewrite(event)),
                action: go_to(step, index as usize + 1),
            },
            None => {
                let event = &work.refusals[index as usize - work.rewrites.len()];
                Event {
                    tone: Tone::Refusal,
                    reason: wording::reason(event, false).into(),
                    text: placed(log, step, event, wording::refusal(event, work)),
                    action: Action::Query(format!("op({:?})", &*event.op)),
                }
            }
        };
        let total = (work.rewrites.len() + work.refusals.len()) as u32;
        Windowed { total, start: window.start, items: window.indices(total).map(item).collect() }
    }

    /// `whole` is the caption of the step.
    pub(super) fn describe_work(&self, (mut text, tone): (Text, Tone)) -> (Text, Tone) {
        let step = self.shown.0;
        let Some((log, work)) = self.work(step) else { return (text, tone) };
        if let Some((_, event)) = self.shown_rewrite() {
            let mut text = placed(log, step, event, wording::rewrite(event));
            if !self.is_within_step {
                let shown = if log.has_ir(step) { "so this is the whole step" } else { "but the inspector has its op" };
                text.extend([plain(". "), quiet(format!("The log lacks the IR after it, {shown}."))]);
            }
            return (text, Tone::Rewrite);
        }
        if self.is_within_step {
            let caveat = match &work.traced {
                Some(pass) if pass.is_pending => {
                    "Its rewrites are not traced yet. `opscope trace -o` traces those of every pass."
                }
                pass => pass.as_ref().map_or("", |pass| &pass.caveat),
            };
            return (vec![plain("Before "), code(log.header(step).title()), plain(". "), quiet(caveat)], Tone::Plain);
        }
        if log.is_debug_output_alone() {
            let advice = "It has no dumps of the IR; --mlir-print-ir-after-all adds them.";
            return (vec![plain("Debug output. "), quiet(advice)], Tone::Plain);
        }
        let offer = match &work.traced {
            _ if self.hides_rewrites(step) => Some("Step into it".into()),
            Some(pass) if pass.is_pending => Some("See what it tried".into()),
            _ if work.rewrites.is_empty() => None,
            _ => Some(format!("Step into its {}", counted(work.rewrites.len(), "rewrite"))),
        };
        let caveat = work.traced.as_ref().filter(|pass| !pass.caveat.is_empty()).map(|pass| quiet(&pass.caveat));
        let additions = caveat.into_iter().chain(offer.map(|offer| Span::Button(offer, go_to(step, 1))));
        text.extend(additions.flat_map(|span| [plain(" "), span]));
        (text, tone)
    }

    pub(super) fn about_rewrite(&self) -> Option<Section> {
        let (log, event) = self.shown_rewrite()?;
        let name = event.pattern.as_deref().filter(|name| !name.is_empty());
        let name =
            name.map(|name| Entry::Field("Pattern".into(), vec![Span::Code(crate::input::shortened(name, 2000))]));
        if !self.is_within_step {
            let entries = name.into_iter().chain([Entry::Preformatted(log.outline(event))]);
            return Some(section("Rewrite", "as the compiler told it", entries));
        }
        let caveat = "The diff includes the folds and erasures that follow from it.";
        Some(section("Rewrite", "traced", [name?, crate::workspace::inspector::remark(caveat)]))
    }
}
