//! What the Run panel says.

use super::execute::{Execution, Refusal};
use super::setup;
use super::summary::Seen;
use super::tape::Site;
use crate::input::shortened;
use crate::interpreter::{Stop, StopKind};
use crate::ir::{Call, Loop, Trait, Type};
use crate::workspace::Session;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{code, counted, grouped, link, op_entry, plain, quiet};
use crate::workspace::protocol::{
    Action, Entry, Execute, Panel, Parameter, RunOptions, RunPanel, Section, Span, Stepper, Text, Tone,
};
use crate::workspace::scene::{Entity, Lens, Side};

const MAX_ENTRIES: usize = 500;
const MAX_PARAMETERS: usize = 500;
const MAX_SHOWN_SCOPES: usize = 24;
/// Only so many values get a large heat map.
const MAX_DETAILED: usize = 3;

/// The part of the panel that asks what to run.
#[derive(Default)]
pub struct Form {
    panel: RunPanel,
    /// Why there is no function to run.
    trouble: Option<String>,
}

impl Form {
    pub fn new(side: &Side, options: &RunOptions) -> Self {
        let ir = &side.ir;
        let name = |function| ir.symbol_name(function).unwrap_or_default().to_owned();
        let mut entries: Vec<String> = setup::functions(ir).into_iter().take(MAX_ENTRIES).map(name).collect();
        let function = setup::entry(ir, options);
        let entry = function.as_ref().map_or_else(|_| options.entry.clone(), |&function| name(function));
        if !entry.is_empty() && !entries.contains(&entry) {
            entries.push(entry.clone());
        }
        let mut panel = RunPanel { entries, entry, ..RunPanel::default() };
        if let Some(&function) = function.as_ref().ok().filter(|&&function| ir.inferred_syntax(function).is_none()) {
            let mut types = setup::input_types(ir, function);
            types.truncate(MAX_PARAMETERS);
            let values = ir.body(function).map_or(&[][..], |body| ir.arguments(body));
            let parameter = |((&value, ty), error): ((_, &Type), _)| Parameter {
                name: shortened(&side.names.text(ir, value), 60),
                ty: shortened(&ty.to_string(), 120),
                error,
            };
            panel.parameters =
                values.iter().zip(&types).zip(setup::errors(ir, options, &types)).map(parameter).collect();
        }
        Self { panel, trouble: function.err() }
    }
}

/// With a capital and a full stop.
pub fn sentence(words: &str) -> String {
    let (words, mut letters) = (words.trim_end_matches('.'), words.chars());
    let first = letters.next().map_or(0, char::len_utf8).min(words.len());
    format!("{}{}.", words[..first].to_ascii_uppercase(), shortened(&words[first..], 600))
}

fn notice(title: &str, tone: Tone, words: &str) -> Section {
    Section { tone, ..section(title, "", [Entry::Line(vec![plain(sentence(words))])]) }
}

/// Each value in a line after its own words, and the first few with the details that are wanted.
fn value_entries<'a>(
    lens: Lens,
    values: impl Iterator<Item = (Text, Type, &'a Seen)>,
    is_wanted: fn(&Entry) -> bool,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (index, (mut text, ty, seen)) in values.take(100).enumerate() {
        text.extend([code(seen.text(&lens, ty)), quiet(format!(" : {}", shortened(&ty.to_string(), 80)))]);
        entries.push(Entry::Line(text));
        if index < MAX_DETAILED {
            entries.extend(seen.details(&lens, ty).into_iter().filter(is_wanted));
        }
    }
    entries
}

impl Execution {
    fn stepper(&self, lens: Lens) -> Stepper {
        let (now, length) = (self.cursor.moment, grouped(self.tape.length as usize));
        let rounds = now.and_then(|now| self.tape.moment(now)).map_or([None; 2], |moment| moment.rounds);
        Stepper {
            place: now.map_or_else(|| "the end".into(), |now| format!("{} of {length}", grouped(now as usize + 1))),
            has_op: [now.unwrap_or(self.tape.length) > 0, now.is_some()],
            has_round: rounds.map(|round| round.is_some()),
            has_nan: self.first_nan(&lens).is_some(),
        }
    }

    fn moment_section(&self, lens: Lens) -> Option<Section> {
        let moment = self.tape.moment(self.cursor.moment?)?;
        let op = moment.site.op(&lens)?;
        let (title, subject) = match moment.site {
            Site::Block(block) if !lens.is_entry_block(block) => ("Enters", vec![link(lens, Entity::Block(block))]),
            Site::Block(_) => ("Enters", op_entry(lens, op)),
            Site::Call(_) => ("Calls", op_entry(lens, op)),
            Site::Done(_) => ("Has run", op_entry(lens, op)),
        };
        let named = moment
            .visit
            .values
            .iter()
            .map(|(value, seen)| (vec![link(lens, Entity::Value(*value)), plain(" = ")], lens.ty(*value), seen));
        // Only the heat map, so that the call stack stays in sight.
        let values = value_entries(lens, named, |entry| matches!(entry, Entry::Heat(..)));
        let is_first_nan = self.first_nan(&lens).is_some_and(|(at, _)| at == moment.visit.moment);
        let (summary, tone) = if is_first_nan { ("the first NaN", Tone::Error) } else { ("", Tone::Plain) };
        let entries = [vec![Entry::Line(subject)], self.operand_entries(lens, moment.site), values].concat();
        Some(Section { tone, ..section(title, summary, entries) })
    }

    fn operand_entries(&self, lens: Lens, site: Site) -> Vec<Entry> {
        let (Site::Done(op) | Site::Call(op)) = site else { return Vec::new() };
        let operand = |value| {
            // What a memref held when it was defined may be long gone.
            if lens.ty(value).is_memref() {
                return None;
            }
            let visit = self.cursor.visit(&lens, &self.tape, Site::defining(&lens, value)?)?;
            let text = visit.values.iter().find(|(own, _)| *own == value)?.1.text(&lens, lens.ty(value));
            Some(Entry::Line(vec![quiet("from "), link(lens, Entity::Value(value)), plain(" = "), code(text)]))
        };
        lens.operands(op).take(8).filter_map(operand).collect()
    }

    fn stop_section(&self, lens: Lens, stop: &Stop) -> Section {
        let (title, tone) = match stop.kind {
            StopKind::Trap => ("Trap", Tone::Error),
            StopKind::CannotRun => ("Cannot run", Tone::Warning),
            StopKind::Limit | StopKind::Cancelled => ("Stopped", Tone::Warning),
        };
        let mut entries = vec![Entry::Line(vec![plain(shortened(&stop.describe(&lens), 600) + ".")])];
        if let Some(op) = stop.op {
            entries.push(Entry::Line(op_entry(lens, op)));
            entries.extend(self.operand_entries(lens, Site::Done(op)));
        }
        if stop.kind == StopKind::CannotRun {
            entries.push(remark("This is a limit of opscope, and says nothing about the program."));
        }
        Section { tone, ..section(title, "", entries) }
    }

    fn results_section(&self, lens: Lens) -> Option<Section> {
        let results = self.outcome.as_ref().ok().filter(|_| self.cursor.moment.is_none())?;
        let buffers = self.buffers.iter().map(|(value, seen)| {
            (vec![link(lens, Entity::Value(*value)), plain(" now holds ")], lens.ty(*value), seen)
        });
        let values = results.iter().map(|(ty, seen)| (Text::new(), *ty, seen)).chain(buffers);
        let mut entries = value_entries(lens, values, |_| true);
        if entries.is_empty() {
            entries.push(Entry::Line(vec![link(lens, Entity::Op(self.function)), plain(" returns nothing.")]));
        }
        Some(section("Results", "", entries))
    }

    /// The loops and calls that are at work, innermost first.
    fn stack_section(&self, lens: Lens) -> Option<Section> {
        let scopes = self.tape.scopes_at(self.cursor.moment).filter_map(|scope| {
            let is_loop = lens.interface::<Loop>(scope.op).is_some() || scope.round > 1;
            let (before, after) = match () {
                _ if lens.has_trait(scope.op, Trait::FunctionLike) => ("in ", None),
                _ if is_loop => ("", Some(plain(format!(", round {}", grouped(scope.round as usize))))),
                _ if lens.interface::<Call>(scope.op).is_some() => ("called by ", None),
                _ => return None,
            };
            Some((scope.op, before, after))
        });
        let scopes: Vec<_> = scopes.collect();
        let line = |(op, before, after): &(_, &str, Option<Span>)| {
            Entry::Line([vec![quiet(*before)], op_entry(lens, *op), Vec::from_iter(after.clone())].concat())
        };
        let mut entries: Vec<Entry> = scopes.iter().take(MAX_SHOWN_SCOPES).map(line).collect();
        if scopes.len() > MAX_SHOWN_SCOPES {
            entries.push(remark(format!("and {} more", grouped(scopes.len() - MAX_SHOWN_SCOPES))));
        }
        let depth = scopes.iter().filter(|(op, ..)| lens.has_trait(*op, Trait::FunctionLike)).count();
        (!entries.is_empty()).then(|| section("Call stack", counted(depth, "call"), entries))
    }

    fn sections(&self, lens: Lens) -> Vec<Section> {
        let stop = self.stop().map(|stop| self.stop_section(lens, stop));
        let is_printed = !self.output.is_empty() && self.cursor.moment.is_none();
        let printed = is_printed.then(|| section("Printed", "", [Entry::Preformatted(self.output.clone())]));
        let sections = [self.moment_section(lens), stop, self.results_section(lens), self.stack_section(lens), printed];
        sections.into_iter().flatten().collect()
    }
}

impl Session {
    pub(in crate::workspace) fn run_panel(&self) -> Option<RunPanel> {
        if self.viewport.options.panel != Panel::Run {
            return None;
        }
        let (form, lens) = (&self.runner.form, self.timeline.scene.lens());
        let mut panel = form.panel.clone();
        panel.sections.extend(self.verdict_section());
        match (self.execution(), &self.runner.execution, &form.trouble) {
            (Some(execution), ..) => {
                panel.stepper = Some(execution.stepper(lens));
                panel.sections.extend(execution.sections(lens));
            }
            (.., Some(cause)) | (_, Some(Err(Refusal::Because(cause))), _) => {
                panel.sections.push(notice("Cannot run", Tone::Warning, cause));
            }
            (_, Some(Err(Refusal::TooLong)), _) => {
                let mut waiting =
                    notice("A long run", Tone::Plain, "it starts only when you ask, and can be cancelled");
                waiting.entries.push(Entry::Line(vec![Span::Button("Run it".into(), Action::Execute(Execute::Run))]));
                panel.sections.push(waiting);
            }
            _ => {}
        }
        Some(panel)
    }
}
