//! The words for a step of a log: its caption, its notes, and an op's history.

use super::life::Fate;
use super::{Inputs, TextSteps};
use crate::dumps::{Effect, Log, When};
use crate::input::shortened;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{change_summary, code, counted, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Position, Section, Span, Target, Text, Tone};
use crate::workspace::scene::Scene;

/// A longer note keeps this much of its start and of its end, where a crash is.
const NOTE_END_BYTES: usize = 4000;

fn go_to(step: usize) -> Action {
    Action::Go(Position { step: step as u32, rewrite: None })
}

fn step_link(log: &Log, step: usize) -> Span {
    Span::Link(shortened(log.header(step).title(), 120), go_to(step))
}

/// The text of the first diagnostic among the step's notes that is an error.
fn first_error(log: &Log, step: usize) -> Option<&str> {
    log.notes(step).flat_map(str::lines).find_map(|line| Some(line.split_once("error: ")?.1))
}

fn describe_dump(log: &Log, step: usize) -> Text {
    let (header, subject) = (log.header(step), log.subject(step));
    let mut text = vec![plain(if header.when == When::Before { "Before " } else { "After " }), code(header.title())];
    if !subject.is_empty() {
        text.extend([plain(" on "), code(subject)]);
    }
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
        let (log, other) = match &self.inputs {
            Inputs::Files([first, second]) if step == 0 && base.is_none() => {
                let offer = Span::Button(format!("Show what differs in {}", shortened(&second.name, 120)), go_to(1));
                return (vec![code(&first.name), plain(". "), offer], Tone::Plain);
            }
            Inputs::Files(files) => {
                let (old, new) = (code(&files[base.unwrap_or(0)].name), code(&files[step].name));
                return (vec![plain("From "), old, plain(" to "), new, plain(format!(": {changes}."))], Tone::Plain);
            }
            Inputs::Log(log, other) => (log, other),
        };
        let mut text = describe_dump(log, step);
        if log.header(step).failed {
            let cause = first_error(log, step).map_or(".".into(), |error| format!(": {}", shortened(error, 400)));
            text.push(plain(format!(", which failed{cause}")));
            return (text, Tone::Error);
        }
        if log.is_cut_off(step) {
            text.push(plain(". The log breaks off within this dump."));
            return (text, Tone::Warning);
        }
        match (base, other) {
            (Some(base), _) => text.push(plain(format!(", against step {base}: {changes}."))),
            (None, Some(other)) => {
                let partner = other.partner(step);
                let place = partner.map_or(String::new(), |(partner, _)| format!("step {partner} of "));
                text.extend([
                    plain(format!(", against {place}")),
                    code(&other.file.name),
                    plain(format!(": {changes}. ")),
                ]);
                text.extend(
                    partner.filter(|&(_, is_exact)| !is_exact).map(|_| quiet("That log has no dump of this pass.")),
                );
            }
            (None, None) if log.dump(step).is_empty() => text.push(plain(". No IR follows the header.")),
            (None, None) if log.effect(step) == Effect::Unknown => {
                text.extend([
                    plain(". "),
                    quiet("The log shows this for the first time, so there is nothing to compare."),
                ]);
            }
            (None, None) => {
                text.push(plain(format!(": {changes}")));
                if scene.alignment.has_changes() && log.cause(step) != step {
                    text.extend([plain(", by "), step_link(log, log.cause(step))]);
                }
                text.push(plain("."));
            }
        }
        (text, Tone::Plain)
    }

    pub(super) fn history(&self, scene: &Scene, target: Target) -> Option<Section> {
        let (log, life) = (self.inputs.log()?, self.life(scene, target)?);
        let told = life.fates.iter().map(|(&step, &fate)| {
            let (joint, pass) = if fate == Fate::FirstShown { ("at", step) } else { ("by", log.cause(step)) };
            let pass = Span::Link(shortened(log.header(pass).title(), 120), go_to(step));
            Entry::Line(vec![plain(format!("{} {joint} ", fate.word())), pass, quiet(format!(" step {step}"))])
        });
        let unread = |step: Option<usize>, which: &str| {
            let offer = Span::Button("Trace further".into(), Action::TraceFurther);
            step.map(|step| Entry::Line(vec![quiet(format!("Step {step} and {which} ones are not read yet. ")), offer]))
        };
        let caveat = remark("Inferred by comparing the dumps: a log does not say which op became which.");
        let entries = [caveat]
            .into_iter()
            .chain(unread(life.unread[0], "earlier"))
            .chain(told)
            .chain(unread(life.unread[1], "later"));
        Some(section("History", "inferred", entries))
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

pub fn about_dump(log: &Log, step: usize) -> Vec<Section> {
    let header = log.header(step);
    let mut sections = Vec::new();
    if log.notes(step).next().is_some() {
        let mentions = |word: &str| log.notes(step).any(|note| note.contains(word));
        let tones = [("error: ", Tone::Error), ("Stack dump", Tone::Error), ("warning: ", Tone::Warning)];
        let tone = tones.into_iter().find(|(word, _)| mentions(word)).map_or(Tone::Plain, |(_, tone)| tone);
        let notes = log.notes(step).map(|note| Entry::Preformatted(excerpt(note)));
        sections.push(Section { tone, ..section("Notes", "other output at this step", notes) });
    }
    let field = |name: &str, value: &str| {
        (!value.is_empty()).then(|| Entry::Field(name.into(), vec![Span::Code(shortened(value, 2000))]))
    };
    let line = Entry::Field("Log line".into(), vec![plain(log.line(step).to_string())]);
    let rebuilt = (!log.shows_module(step)).then(|| {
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
