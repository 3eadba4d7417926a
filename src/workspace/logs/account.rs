//! The words for a step of a log: its caption and its notes.

use super::inputs::ComparedLogs;
use super::{Inputs, TextSteps};
use crate::dumps::{Credit, Effect, Log, When};
use crate::input::shortened;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{change_summary, code, counted, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Position, Section, Span, Target, Text, Tone};
use crate::workspace::scene::Scene;
use crate::workspace::step_source::StepSource;

/// A longer note keeps this much of its start and of its end, where a crash is.
const NOTE_END_BYTES: usize = 4000;

pub fn go_to(step: usize) -> Action {
    Action::Go(Position { step: step as u32, rewrite: None })
}

/// Such as "inline, with its nested canonicalize". `name` writes the pass.
pub fn credit_words(log: &Log, credit: Credit, name: impl FnOnce(String) -> Span) -> Text {
    let title = |step| shortened(log.header(step).title(), 120);
    let nested = credit.nested.map(|nested| match log.header(nested).is_internal {
        true => [plain(" at its stage "), code(title(nested))],
        false => [plain(" with its nested "), code(title(nested))],
    });
    [name(title(credit.pass))].into_iter().chain(nested.into_iter().flatten()).collect()
}

/// The text of the first diagnostic among the step's notes that is an error.
pub fn first_error(log: &Log, step: usize) -> Option<&str> {
    log.notes(step).flat_map(str::lines).find_map(|line| Some(line.split_once("error: ")?.1))
}

fn describe_dump(log: &Log, step: usize) -> Text {
    let (header, subject) = (log.header(step), log.subject(step));
    let mut text = vec![plain(if header.when == When::Before { "Before " } else { "After " }), code(header.title())];
    if !subject.is_empty() {
        text.extend([plain(" on "), code(subject)]);
    }
    if let Some(outer) = log.inside(step) {
        text.extend([plain(", inside "), code(log.header(outer).title())]);
    }
    text
}

/// What the dump shows to have changed, and by which pass if that is not the one in its header.
fn describe_changes(log: &Log, step: usize, changes: &str, has_changes: bool) -> Text {
    let (header, credits) = (log.header(step), log.credits(step));
    let mut text = vec![plain(format!(": {changes}"))];
    let is_news =
        |credit: &&Credit| credit.pass != step && (has_changes || log.header(credit.pass).when == When::Before);
    for (index, &credit) in credits.iter().filter(is_news).enumerate() {
        text.push(plain(if index > 0 {
            " and by "
        } else if has_changes {
            ", by "
        } else {
            " by "
        }));
        text.extend(credit_words(log, credit, code));
    }
    if has_changes && credits.is_empty() {
        text.push(plain(", by a pass that the log does not show"));
    }
    text.push(plain("."));
    let steps = log.compilation(step).steps;
    let is_inside = |&inner: &usize| log.outer_passes(inner).any(|outer| outer == step);
    if header.when == When::Before && step + 1 == steps.end {
        text.extend([plain(" "), quiet(format!("No dump shows what {} then did.", shortened(header.title(), 120)))]);
    } else if log.has_nested_dumps(step)
        && let Some(first) = (steps.start..step).find(is_inside).filter(|&first| first > steps.start)
    {
        let offer = Span::Button("Show all that it did".into(), Action::CompareWith(Some(first as u32 - 1)));
        text.extend([plain(" "), quiet("That is since the last dump of its nested pipeline. "), offer]);
    }
    text
}

fn describe_comparison(ComparedLogs { logs, log_steps, .. }: &ComparedLogs, step: usize, changes: &str) -> Text {
    let (log_step, [first, second]) = (log_steps[step], &logs.sides);
    let mut text = match logs.partner(log_step) {
        Some(partner) if log_step.side == 0 => vec![plain(format!(", against step {partner} of ")), code(&second.name)],
        _ if log_step.side == 0 => vec![plain(", against "), code(&second.name), plain(", which has no such dump")],
        _ => vec![
            plain(format!(", step {} of ", log_step.step)),
            code(&second.name),
            plain(". From there to "),
            code(&first.name),
        ],
    };
    text.push(plain(format!(": {changes}. ")));
    text.extend((logs.parting() == Some(log_step)).then(|| plain(logs.verdict())));
    text
}

impl TextSteps {
    pub(super) fn describe_step(&self, scene: &Scene) -> (Text, Tone) {
        let (step, base) = self.shown;
        let changes = match change_summary(scene.alignment.counts) {
            _ if !scene.alignment.has_changes() => "no change".to_owned(),
            summary if summary.is_empty() => "only blocks differ".to_owned(),
            summary => summary,
        };
        let (log, dump) = match (&self.inputs, self.inputs.dump(step)) {
            (Inputs::Files([first, second]), _) if step == 0 && base.is_none() => {
                let offer = Span::Button(format!("Show what differs in {}", shortened(&second.name, 120)), go_to(1));
                return (vec![code(&first.name), plain(". "), offer], Tone::Plain);
            }
            (_, Some(dump)) => dump,
            _ => {
                let (old, new) = (code(self.title(base.unwrap_or(0) as u32)), code(self.title(step as u32)));
                return (vec![plain("From "), old, plain(" to "), new, plain(format!(": {changes}."))], Tone::Plain);
            }
        };
        let mut text = describe_dump(log, dump);
        if log.header(dump).failed {
            if let Inputs::Logs(compared) = &self.inputs {
                text.extend([plain(" in "), code(&compared.logs.sides[compared.log_steps[step].side].name)]);
            }
            let cause = first_error(log, dump).map_or(".".into(), |error| format!(": {}", shortened(error, 400)));
            text.push(plain(format!(", which failed{cause}")));
            return (text, Tone::Error);
        }
        let warning = if log.is_cut_off(dump) {
            ". The log breaks off within this dump."
        } else if log.is_llvm(dump) {
            ". This dump is LLVM IR, which opscope does not read; its text is in the inspector."
        } else if !log.has_ir(dump) {
            ". No IR follows the header: the log may be filtered or cut off, or have text before its lines."
        } else {
            ""
        };
        if !warning.is_empty() {
            text.push(plain(warning));
            return (text, Tone::Warning);
        }
        match (base, &self.inputs) {
            (Some(base), _) => text.push(plain(format!(", against step {base}: {changes}."))),
            (None, Inputs::Logs(compared)) => text.extend(describe_comparison(compared, step, &changes)),
            (None, Inputs::Log(_, Some(file))) => {
                text.extend([plain(", against "), code(&file.name), plain(format!(": {changes}."))]);
            }
            _ if log.effect(dump) == Effect::Unknown => {
                let remark = match dump > 0 && log.compilation(dump).steps.start == dump {
                    true => "Another compilation starts here, so there is nothing to compare.",
                    false => "The log shows this for the first time, so there is nothing to compare.",
                };
                text.extend([plain(". "), quiet(remark)]);
            }
            _ => text.extend(describe_changes(log, dump, &changes, scene.alignment.has_changes())),
        }
        (text, Tone::Plain)
    }
}

pub fn absence(scene: &Scene, target: Target) -> Option<Section> {
    let words = "The selection is not in the module at this step. It comes back at the steps that have it.";
    scene.locate(target).is_none().then(|| section("Not at this step", "", [remark(words)]))
}

fn excerpt(note: &str) -> String {
    if note.len() <= 3 * NOTE_END_BYTES {
        return note.to_owned();
    }
    let (head, tail) = (note.floor_char_boundary(NOTE_END_BYTES), note.ceil_char_boundary(note.len() - NOTE_END_BYTES));
    format!("{}\n… {} left out …\n{}", &note[..head], counted(tail - head, "byte"), &note[tail..])
}

pub fn about_aliases(changed: &[[String; 2]]) -> Option<Section> {
    let entries = changed.iter().map(|[old, new]| Entry::Preformatted(format!("- {old}\n+ {new}")));
    (!changed.is_empty()).then(|| section("Changed aliases", "why lines that read alike differ", entries))
}

pub fn about_dump(log: &Log, step: usize) -> Vec<Section> {
    let header = log.header(step);
    let mut sections = Vec::new();
    if log.is_llvm(step) {
        sections.push(section("LLVM IR", "as it stands in the log", [Entry::Preformatted(excerpt(log.dump(step)))]));
    }
    if log.notes(step).next().is_some() {
        let mentions = |word: &str| log.notes(step).any(|note| note.contains(word));
        let tones = [("error: ", Tone::Error), ("Stack dump", Tone::Error), ("warning: ", Tone::Warning)];
        let tone = tones.into_iter().find(|(word, _)| mentions(word)).map_or(Tone::Plain, |(_, tone)| tone);
        let notes = log.notes(step).map(|note| Entry::Preformatted(excerpt(note)));
        sections.push(Section { tone, ..section("Notes", "other output at this step", notes) });
    }
    if log.is_debug_output_alone() {
        return sections;
    }
    let field = |name: &str, value: &str| {
        (!value.is_empty()).then(|| Entry::Field(name.into(), vec![Span::Code(shortened(value, 2000))]))
    };
    let line = Entry::Field("Log line".into(), vec![plain(log.line(step).to_string())]);
    let rebuilt = (log.has_ir(step) && !log.shows_module(step)).then(|| {
        remark(match log.knows_whole_module(step) {
            true => "This dump is of one op. The module around it is rebuilt from earlier dumps.",
            false => {
                "This dump is of one op. The log has not shown the whole module yet, so only what it has shown is here."
            }
        })
    });
    let fields =
        [field("Pass", header.pass), field("Flag", header.flag), field("Options", header.options), Some(line), rebuilt];
    sections.push(section("Dump", header.when.word(), fields.into_iter().flatten()));
    sections
}
