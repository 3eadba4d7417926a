//! Check: runs each function that the patterns changed, before and after, and looks for a counterexample.

use crate::equivalence::{Baseline, Difference, Trial, Verdict};
use crate::ir::{Ir, Trait};
use crate::rewrite::subject;
use crate::workspace::Session;
use crate::workspace::phrasing::{code, counted, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Position, Progress, Section, Span, Tone};
use crate::workspace::run::{PassRecord, Recording};
use indexmap::IndexSet;

const MAX_FUNCTIONS: usize = 20;

/// A copy of the module, which moves through one pass.
struct Replay<'a> {
    ir: Ir,
    moment: usize,
    recording: &'a Recording,
    pass: &'a PassRecord,
}

impl Replay<'_> {
    /// The module after this many of the pass's rewrites.
    fn after(&mut self, count: usize) -> &Ir {
        let last = count.checked_sub(1).map(|last| self.recording.event(self.pass.rewrites[last]));
        let moment = last.map_or(self.pass.changes.start, |event| event.changes.end);
        self.recording.journal.seek(&mut self.ir, std::mem::replace(&mut self.moment, moment), moment);
        &self.ir
    }

    fn changed_functions(&mut self) -> IndexSet<&'static str> {
        let (recording, pass) = (self.recording, self.pass);
        let ir = self.after(0);
        let roots = pass.rewrites.iter().filter_map(|&event| subject(ir, &recording.event(event).why));
        let function = |op| ir.ancestors(op).find(|&outer| ir.has_trait(outer, Trait::FunctionLike));
        roots.filter(|&op| !ir.is_erased(op)).filter_map(function).filter_map(|op| ir.symbol_name(op)).collect()
    }

    /// A rewrite, counted from 1, before which the function computes the same and after which it does not.
    fn culprit(&mut self, baseline: &Baseline) -> Option<usize> {
        let (mut same, mut different) = (0, self.pass.rewrites.len());
        while different - same > 1 {
            let middle = same.midpoint(different);
            match baseline.compare(self.after(middle)) {
                Verdict::Same { .. } => same = middle,
                Verdict::Differs(_) => different = middle,
                Verdict::Unknown(_) => return None,
            }
        }
        Some(different)
    }

    fn counterexample(&mut self, step: u32, name: &str, baseline: &Baseline, difference: Difference) -> Section {
        let mut entries =
            vec![Entry::Line(vec![code(format!("@{name}")), plain(format!(": {}.", difference.summary))])];
        if let Some(number) = self.culprit(baseline) {
            let why = &self.recording.event(self.pass.rewrites[number - 1]).why;
            let go = Action::Go(Position { step, rewrite: Some(number as u32) });
            let maker = why.pattern().map_or_else(|| plain("the driver, not a pattern"), code);
            let rewrite = Span::Link(format!("rewrite #{number}"), go);
            entries.push(Entry::Line(vec![plain("It goes wrong at "), rewrite, plain(", by "), maker, plain(".")]));
        }
        for (key, values) in
            [("arguments", difference.arguments), ("before", difference.before), ("after", difference.after)]
        {
            if !values.is_empty() {
                entries.push(Entry::Field(key.into(), vec![Span::Code(values.join(", "))]));
            }
        }
        Section { title: "Check".into(), summary: "a counterexample".into(), tone: Tone::Error, entries }
    }
}

fn not_checked(why: &str) -> Section {
    let entries = vec![Entry::Line(vec![plain(why)])];
    Section { title: "Check".into(), summary: "nothing was run".into(), tone: Tone::Warning, entries }
}

impl Session {
    pub(in crate::workspace) fn check_patterns(&mut self, report: &mut dyn FnMut(Progress)) {
        let Some((step, _)) = self.patterns_pass() else { return };
        self.go(Position { step, rewrite: None });
        self.pattern_check = self.check_pass(report).map(|section| (step, section));
    }

    /// The whole pass must be in sight.
    fn check_pass(&self, report: &mut dyn FnMut(Progress)) -> Option<Section> {
        let ((step, pass), recording) = (self.patterns_pass()?, self.timeline.source.run()?.recording());
        if pass.error.is_some() {
            return Some(not_checked("The pass has stopped, so there is no result to compare."));
        }
        if pass.rewrites.is_empty() {
            return Some(not_checked("The patterns change nothing here."));
        }
        let mut replay = Replay { ir: self.timeline.scene.after.ir.clone(), moment: pass.changes.end, recording, pass };
        let functions = replay.changed_functions();
        if functions.is_empty() {
            return Some(not_checked("The rewrites are in no function that opscope knows how to run."));
        }
        let (mut entries, mut is_whole) = (Vec::new(), functions.len() <= MAX_FUNCTIONS);
        for (done, &name) in (0..).zip(functions.iter().take(MAX_FUNCTIONS)) {
            let total = functions.len().min(MAX_FUNCTIONS) as u32;
            report(Progress { doing: format!("Running @{name:.80}"), done, total });
            let verdict = match Baseline::run(replay.after(0), &Trial { entry: Some(name.into()), ..Trial::default() })
            {
                Ok(baseline) => match baseline.compare(&self.timeline.scene.after.ir) {
                    Verdict::Differs(difference) => {
                        return Some(replay.counterexample(step, name, &baseline, *difference));
                    }
                    verdict => verdict,
                },
                Err(why) => Verdict::Unknown(why),
            };
            is_whole &= matches!(verdict, Verdict::Same { .. });
            entries.push(Entry::Line(vec![code(format!("@{name}")), plain(format!(" {verdict}"))]));
        }
        if functions.len() > MAX_FUNCTIONS {
            let rest = counted(functions.len() - MAX_FUNCTIONS, "more function");
            entries.push(Entry::Line(vec![plain(format!("Not run: {rest}."))]));
        }
        let (summary, tone) =
            if is_whole { ("no difference found", Tone::Rewrite) } else { ("not known", Tone::Warning) };
        entries.extend(is_whole.then(|| Entry::Line(vec![quiet("That is evidence, not a proof.")])));
        Some(Section { title: "Check".into(), summary: summary.into(), tone, entries })
    }
}
