//! Whether each step, and the rewrite in sight, still computes what the first step that can be run does.

use super::panel::sentence;
use super::{check, setup};
use crate::equivalence::{Baseline, Difference, TOLERANCE, Trial, Verdict};
use crate::input::shortened;
use crate::interpreter::literal;
use crate::ir::Ir;
use crate::workspace::Session;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{code, counted, plain};
use crate::workspace::protocol::{
    Action, Entry, Execute, Position, Progress, Remark, RunOptions, Section, Span, Step, Tone, ViewOptions,
};
use crate::workspace::scene::Side;

/// Unasked, only a small document is compared, and each of its runs gets little fuel.
const UNASKED_STEPS: u32 = 32;
const UNASKED_BYTES: usize = 128 << 10;
const UNASKED_FUEL: u64 = 100_000;
/// Longer arguments are not offered for the form.
const MAX_OFFERED_BYTES: usize = 64 << 10;
const MAX_LISTED: usize = 6;

pub struct Verdicts {
    /// The entry, the arguments and the seed that they are of.
    options: RunOptions,
    is_asked: bool,
    /// With its step.
    baseline: Option<(u32, Baseline)>,
    /// By step; empty if the comparison waits to be asked for.
    steps: Vec<Verdict>,
    /// The scene's revision, and the verdicts before and after its rewrite.
    rewrite: Option<(u32, Option<Verdict>, Verdict)>,
}

/// The arguments after the last one that is typed are drawn many times over.
fn trial(ir: &Ir, options: &RunOptions, is_asked: bool) -> Result<Trial, String> {
    let function = setup::entry(ir, options)?;
    let (types, usual) = (setup::input_types(ir, function), Trial::default());
    if !is_asked && setup::argument_work(&types) > UNASKED_FUEL {
        return Err("its arguments are large".into());
    }
    let mut arguments = Vec::new();
    if let Some(last) = (0..types.len()).rfind(|&position| setup::typed(options, position).is_some()) {
        for (position, &ty) in types[..=last].iter().enumerate() {
            let data =
                setup::data(options, position, ty).map_err(|cause| format!("argument {}: {cause}", position + 1))?;
            arguments.push(literal(&data, ty));
        }
    }
    let (entry, fuel) = (ir.symbol_name(function).map(str::to_owned), if is_asked { usual.fuel } else { UNASKED_FUEL });
    Ok(Trial { entry, arguments, seed: options.seed.into(), fuel, ..usual })
}

fn tone_of(verdict: &Verdict) -> Tone {
    match verdict {
        Verdict::Same { .. } => Tone::Rewrite,
        Verdict::Differs(_) => Tone::Error,
        Verdict::Unknown(_) => Tone::Plain,
    }
}

impl Session {
    fn compared_options(&self) -> RunOptions {
        RunOptions { values: false, compare: true, ..self.run_options().clone() }
    }

    pub(super) fn compare_steps(&mut self, report: &mut dyn FnMut(Progress)) {
        self.runner.verdicts = Some(self.verdicts(true, report));
    }

    pub(super) fn refresh_verdicts(&mut self, report: &mut dyn FnMut(Progress)) {
        if !self.run_options().compare {
            self.runner.verdicts = None;
            return;
        }
        let (options, timeline) = (self.compared_options(), &self.timeline);
        let is_current = |known: &Verdicts| {
            known.options == options && [0, timeline.source.step_count() as usize].contains(&known.steps.len())
        };
        let mut verdicts =
            self.runner.verdicts.take().filter(is_current).unwrap_or_else(|| self.verdicts(false, report));
        let (scene, revision) = (&timeline.scene, timeline.revision());
        if verdicts.rewrite.as_ref().is_none_or(|known| known.0 != revision) {
            let is_at_rewrite =
                timeline.position().rewrite.is_some_and(|number| number > 0) && timeline.source.has_ir_of_rewrite();
            verdicts.rewrite = verdicts.baseline.as_ref().filter(|_| is_at_rewrite).map(|(_, baseline)| {
                report(Progress { doing: "Comparing results".into(), done: 0, total: 0 });
                let compare = |side: &Side| check(side).map_or_else(Verdict::Unknown, |()| baseline.compare(&side.ir));
                let after = compare(&scene.after);
                let may_be_at_fault = matches!(after, Verdict::Differs(_)) && timeline.base().is_none();
                (revision, scene.before.as_ref().filter(|_| may_be_at_fault).map(compare), after)
            });
        }
        self.runner.verdicts = Some(verdicts);
    }

    fn verdicts(&self, is_asked: bool, report: &mut dyn FnMut(Progress)) -> Verdicts {
        let (source, options) = (&self.timeline.source, self.compared_options());
        let (total, mut steps, mut baseline) = (source.step_count(), Vec::<Verdict>::new(), None::<(u32, Baseline)>);
        if is_asked || (total <= UNASKED_STEPS && self.document.text.len() <= UNASKED_BYTES) {
            source.visit_modules(&self.timeline.scene, &mut |module| {
                let step = steps.len() as u32;
                report(Progress { doing: "Comparing results".into(), done: step, total });
                let Some((ir, _)) = module else {
                    return steps
                        .push(steps.last().cloned().unwrap_or_else(|| Verdict::Unknown("it has no IR".into())));
                };
                // A dump is read tolerantly, so what verifies may yet lack a part of its text.
                let fault = match self.timeline.keeps_ids() {
                    true if self.module.is_broken => Some("the input has errors".to_owned()),
                    true => crate::analysis::verify(ir).err().map(|error| error.message),
                    false => crate::dialects::read(ir.source().clone()).err().map(|error| error.message),
                };
                steps.push(match (fault, &baseline) {
                    (Some(fault), _) => Verdict::Unknown(format!("the IR does not verify: {fault}")),
                    (None, Some((_, baseline))) => baseline.compare(ir),
                    (None, None) => match trial(ir, &options, is_asked).and_then(|trial| Baseline::run(ir, &trial)) {
                        Ok(first) => Verdict::Same { sets: baseline.insert((step, first)).1.sets() },
                        Err(cause) => Verdict::Unknown(cause),
                    },
                });
            });
        }
        Verdicts { options, is_asked, baseline, steps, rewrite: None }
    }

    /// Adds the verdict to a row of the timeline.
    pub(in crate::workspace) fn with_verdict(&self, mut step: Step) -> Step {
        let Some(verdicts) = self.runner.verdicts.as_ref().filter(|_| step.group.is_none()) else { return step };
        step.result = verdicts.steps.get(step.index as usize).map(|verdict| {
            let (tone, text) = match verdict {
                _ if verdicts.baseline.as_ref().is_some_and(|(first, _)| *first == step.index) => {
                    (Tone::Plain, "reference")
                }
                Verdict::Same { .. } => (tone_of(verdict), "same"),
                Verdict::Differs(_) => (tone_of(verdict), "differs"),
                Verdict::Unknown(_) => (tone_of(verdict), "not known"),
            };
            Remark { tone, text: text.into() }
        });
        step
    }

    fn step_link(&self, step: u32) -> Span {
        Span::Link(shortened(self.timeline.source.title(step), 80), Action::Go(Position { step, rewrite: None }))
    }

    pub(super) fn verdict_section(&self) -> Option<Section> {
        let verdicts = self.runner.verdicts.as_ref()?;
        let ask = |label: &str| Entry::Line(vec![Span::Button(label.into(), Action::Execute(Execute::CompareSteps))]);
        let step = self.timeline.position().step;
        let Some(of_step) = verdicts.steps.get(step as usize) else {
            let entries =
                [remark("Comparing so much takes a while, so it starts only when you ask."), ask("Compare now")];
            return Some(section("Same result?", "", entries));
        };
        let verdict = verdicts.rewrite.as_ref().map_or(of_step, |(.., after)| after);
        let first = verdicts.baseline.as_ref().map(|(first, _)| *first);
        let subject = match &verdicts.rewrite {
            Some((_, Some(Verdict::Same { .. }), _)) => "This rewrite makes the result differ from that of ",
            Some((.., Verdict::Differs(_))) => "After this rewrite the result differs from that of ",
            Some(_) => "After this rewrite the result is still that of ",
            None if matches!(verdict, Verdict::Differs(_)) => "After this step the result differs from that of ",
            None => "After this step the result is still that of ",
        };
        let mut entries = Vec::new();
        let summary = match (verdict, first) {
            (Verdict::Same { sets }, Some(first)) if first == step && verdicts.rewrite.is_none() => {
                let sets = counted(*sets, "set");
                entries.push(Entry::Line(vec![plain(format!(
                    "Later steps are compared with this one, on {sets} of arguments."
                ))]));
                "reference"
            }
            (Verdict::Same { sets }, Some(first)) => {
                let sets = plain(format!(", on {} of arguments.", counted(*sets, "set")));
                entries.extend([
                    Entry::Line(vec![plain(subject), self.step_link(first), sets]),
                    remark(sentence(TOLERANCE)),
                ]);
                "same"
            }
            (Verdict::Differs(difference), Some(first)) => {
                let how = plain(format!(": {}.", shortened(&difference.summary, 400)));
                entries.push(Entry::Line(vec![plain(subject), self.step_link(first), how]));
                entries.extend(self.difference_entries(difference));
                "differs"
            }
            (verdict, _) => {
                entries.push(Entry::Line(vec![plain(sentence(&verdict.to_string()))]));
                entries.extend((!verdicts.is_asked).then(|| ask("Try with more fuel")));
                "not known"
            }
        };
        let differing = verdicts.steps.iter().position(|verdict| matches!(verdict, Verdict::Differs(_)));
        if let Some(differing) = differing.map(|index| index as u32).filter(|&differing| differing != step) {
            entries.push(Entry::Line(vec![
                plain("The first step that differs is "),
                self.step_link(differing),
                plain("."),
            ]));
        }
        let tone = if summary == "reference" { Tone::Plain } else { tone_of(verdict) };
        Some(Section { tone, ..section("Same result?", summary, entries) })
    }

    fn difference_entries(&self, difference: &Difference) -> Vec<Entry> {
        let field = |key: &str, texts: &[String]| {
            let items = texts.iter().take(MAX_LISTED).flat_map(|text| [plain(", "), code(text)]).skip(1);
            let more = (texts.len() > MAX_LISTED).then(|| plain(", …"));
            (!texts.is_empty()).then(|| Entry::Field(key.into(), items.chain(more).collect()))
        };
        let Difference { arguments, before, after, .. } = difference;
        let mut entries: Vec<Entry> =
            [field("Was", before), field("Is", after), field("Arguments", arguments)].into_iter().flatten().collect();
        // Typed text is never replaced.
        let is_blank = setup::is_all_drawn(self.run_options());
        let is_whole = !arguments.iter().any(|text| text.contains('…'));
        if is_blank && is_whole && (1..MAX_OFFERED_BYTES).contains(&arguments.iter().map(String::len).sum()) {
            let run = RunOptions { arguments: arguments.clone(), values: true, ..self.run_options().clone() };
            let options = ViewOptions { run, ..self.viewport.options.clone() };
            entries.push(Entry::Line(vec![Span::Button("Run on these arguments".into(), Action::SetOptions(options))]));
        }
        entries
    }
}
