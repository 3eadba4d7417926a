//! The sections under the editor of patterns, and the marks in it.

use crate::ir::{Op, OpError};
use crate::pdll::{Bindings, Bound, Miss, Pattern, Span as Place};
use crate::rewrite::subject;
use crate::workspace::frame::Frame;
use crate::workspace::phrasing::{code, counted, link, op_entry, plain, quiet, sentence, to_plain};
use crate::workspace::protocol::{Action, Entry, PatternMark, PatternsView, Position, Section, Span, Text, Tone};
use crate::workspace::run::PassRecord;
use crate::workspace::scene::{Entity, Lens};
use rustc_hash::FxHashMap;

const MAX_PATTERNS: usize = 40;
/// Of one pattern's rewrites, of its near misses, and of the items of a range.
const MAX_LISTED: usize = 8;

pub struct Report<'a> {
    frame: &'a Frame<'a>,
    pub view: PatternsView,
}

/// What one pattern did in a pass.
#[derive(Default)]
struct Tally {
    /// Their numbers in the pass.
    rewrites: Vec<u32>,
    /// The ops that it starts from and that are still there.
    left: Vec<Op>,
}

impl<'a> Report<'a> {
    pub fn new(frame: &'a Frame<'a>) -> Self {
        Self { frame, view: PatternsView::default() }
    }

    fn mark(&mut self, place: Place, tone: Tone, message: String) {
        let units = |end: u32| self.frame.document.patterns[..end as usize].encode_utf16().count() as u32;
        let (from, to) = (units(place.start), units(place.end));
        if !self.view.marks.iter().any(|mark| (mark.from, mark.to) == (from, to)) {
            self.view.marks.push(PatternMark { from, to, tone, message });
        }
    }

    fn add(&mut self, pattern: &Pattern, summary: String, tone: Tone, entries: Vec<Entry>) {
        self.view.sections.push(Section { title: pattern.name.into(), summary, tone, entries });
    }

    /// If a pattern made the rewrite that is in sight, gives the op that it matched.
    pub fn add_rewrite_in_sight(&mut self) -> Option<Op> {
        let (frame, timeline) = (self.frame, &self.frame.timeline);
        // Against another base, the old side is not what the pattern saw.
        if timeline.base().is_some() {
            return None;
        }
        let (lens, why) = (frame.scene.old_lens(), timeline.source.reason(timeline.position())?);
        let pattern = frame.module.patterns.list.iter().find(|pattern| Some(pattern.name) == why.pattern())?;
        let op = subject(&lens, why)?;
        self.add_match(lens, pattern, op, &pattern.bind(&lens, op).ok()?);
        Some(op)
    }

    /// How each pattern that starts from the op fares.
    pub fn add_op(&mut self, lens: Lens, op: Op) {
        for pattern in self.frame.patterns_from(lens, op).take(MAX_PATTERNS) {
            match pattern.bind(&lens, op) {
                Ok(bindings) => self.add_match(lens, pattern, op, &bindings),
                Err(miss) => {
                    let entry = self.miss(lens, &miss);
                    self.add(pattern, "does not match".into(), Tone::Refusal, vec![entry]);
                }
            }
        }
    }

    fn add_match(&mut self, lens: Lens, pattern: &Pattern, op: Op, bindings: &Bindings) {
        let mut entries = vec![Entry::Line(op_entry(lens, op))];
        for (name, place, bound) in pattern.variables(bindings).take(MAX_PATTERNS) {
            let text = bound_text(lens, bound);
            self.mark(place, Tone::Rewrite, format!("{name} is {}", to_plain(&text)));
            entries.push(Entry::Field(name.to_string(), text));
        }
        self.add(pattern, "matches".into(), Tone::Rewrite, entries);
    }

    fn miss(&mut self, lens: Lens, miss: &Miss) -> Entry {
        let mut text = sentence(&lens, &lens.side.names, &miss.why);
        self.mark(miss.span, Tone::Refusal, to_plain(&text));
        // The heading already says " does not match P".
        text.drain(1..3);
        Entry::Line(text)
    }

    /// What each pattern did.
    pub fn add_pass(&mut self, step: u32, pass: &PassRecord) {
        let frame = self.frame;
        let (Some(run), lens) = (frame.timeline.source.run(), frame.scene.lens()) else { return };
        let go = |rewrite| Action::Go(Position { step, rewrite: Some(rewrite) });
        let mut tallies = FxHashMap::<&str, Tally>::default();
        let why = |&event: &usize| &run.recording().event(event).why;
        for (number, why) in (1..).zip(pass.rewrites.iter().map(why)) {
            why.pattern().inspect(|name| tallies.entry(name).or_default().rewrites.push(number));
        }
        for why in pass.refusals.iter().map(why) {
            if let Some((name, op)) = why.pattern().zip(subject(&lens, why).filter(|&op| !lens.is_erased(op))) {
                tallies.entry(name).or_default().left.push(op);
            }
        }
        let is_in_sight = frame.timeline.position() == Position { step, rewrite: None };
        for pattern in frame.module.patterns.list.iter().take(MAX_PATTERNS) {
            let Tally { rewrites, left } = tallies.remove(pattern.name).unwrap_or_default();
            let mut entries = Vec::new();
            if !rewrites.is_empty() {
                let links = rewrites.iter().map(|&number| Span::Link(format!("#{number}"), go(number)));
                entries.push(Entry::Line([vec![quiet("Step into ")], listed(links)].concat()));
            }
            if is_in_sight {
                entries.extend(left.iter().take(MAX_LISTED).map(|&op| self.left_op(lens, pattern, op)));
                let more = left.len().checked_sub(MAX_LISTED + 1).map(|more| counted(more + 1, "more op"));
                entries.extend(more.map(|more| Entry::Line(vec![quiet(format!("and {more}; select one to see why"))])));
            }
            if let (true, Some(root)) = (is_in_sight && entries.is_empty() && pass.error.is_none(), pattern.root_name())
            {
                entries.push(Entry::Line(vec![
                    plain("It starts from "),
                    code(root),
                    plain(", and no such op is left."),
                ]));
            }
            let tone = if rewrites.is_empty() { Tone::Refusal } else { Tone::Rewrite };
            self.add(pattern, counted(rewrites.len(), "rewrite"), tone, entries);
        }
    }

    fn left_op(&mut self, lens: Lens, pattern: &Pattern, op: Op) -> Entry {
        match pattern.bind(&lens, op) {
            Err(miss) => self.miss(lens, &miss),
            Ok(_) if pattern.edits() => Entry::Line(vec![link(lens, Entity::Op(op)), plain(" still matches")]),
            Ok(_) => Entry::Line(vec![link(lens, Entity::Op(op)), plain(" matches, but the rewrite is empty")]),
        }
    }
}

pub fn stop(step: u32, pass: &PassRecord, error: &OpError) -> Section {
    let last = pass.rewrites.len();
    let mut entries = vec![Entry::Line(vec![plain(format!("{:.600}", error.message))])];
    if last > 0 {
        let go = Action::Go(Position { step, rewrite: Some(last as u32) });
        entries.push(Entry::Line(vec![Span::Button("Show the last rewrite".into(), go)]));
    }
    Section {
        title: "Stopped".into(),
        summary: format!("after {}", counted(last, "rewrite")),
        tone: Tone::Error,
        entries,
    }
}

fn listed(items: impl ExactSizeIterator<Item = Span>) -> Text {
    let ending = match items.len() {
        0 => Some(quiet("none")),
        count => (count > MAX_LISTED).then(|| quiet(format!(" and {} more", count - MAX_LISTED))),
    };
    items.take(MAX_LISTED).flat_map(|item| [plain(", "), item]).skip(1).chain(ending).collect()
}

fn bound_text(lens: Lens, bound: &Bound) -> Text {
    match bound {
        Bound::Op(op) => op_entry(lens, *op),
        Bound::Attr(attr) => vec![code(attr)],
        Bound::Values(values) => listed(values.iter().map(|&value| link(lens, Entity::Value(value)))),
        Bound::Types(types) => {
            listed(types.iter().map(|ty| if ty.is_unknown() { quiet("hidden in unknown syntax") } else { code(ty) }))
        }
    }
}
