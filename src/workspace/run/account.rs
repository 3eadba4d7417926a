//! The inspector's account of one op across a run: why it stayed, and what befell it.

use super::history::Fate;
use super::{PassRecord, Run};
use crate::ir::{Ir, Mention, Op, Why};
use crate::rewrite::subject;
use crate::workspace::phrasing::{link, plain, quiet, sentence};
use crate::workspace::protocol::{Action, Entry, Position, Section, Span, Text, Tone, Until};
use crate::workspace::scene::{Entity, Lens};

const MAX_CHAIN: usize = 12;
const MAX_ENTRIES: usize = 60;
/// The most ops and changes for which a click copies the module, to ask the passes that are not in sight.
const MAX_REPLAYED: usize = 100_000;

impl Run {
    /// The pass's last refusal of the op, unless the pass went on to move or erase it.
    pub(super) fn standing_refusal(&self, pass: &PassRecord, op: Op) -> Option<usize> {
        let refusal = self.history.refusals(op).rfind(|event| pass.refusals.binary_search(event).is_ok())?;
        let overrules = |(event, fate): (usize, Fate)| {
            event > refusal && fate != Fate::Modified && pass.rewrites.binary_search(&event).is_ok()
        };
        (!self.history.fates(op).any(overrules)).then_some(refusal)
    }

    /// The op behind a refusal that the same pass refused in its turn.
    fn blocker(&self, lens: Lens, pass: &PassRecord, why: &Why) -> Option<usize> {
        let refused = subject(&lens, why)?;
        let ops = why.mentions.iter().skip(1).filter_map(|&mention| match mention {
            Mention::Op(op) => Some(op),
            Mention::Value(value) => lens.defining_op(value),
            _ => None,
        });
        ops.filter(|&op| !lens.is_ancestor(op, refused)).find_map(|op| self.standing_refusal(pass, op))
    }

    /// Each pass's reasons for leaving the op alone, followed to its root. The pass in sight comes first.
    pub(super) fn why_not(&self, lens: Lens, position: Position, entity: Entity) -> Option<Section> {
        let op = match entity {
            Entity::Value(value) => lens.defining_op(value)?,
            _ => entity.op(&lens)?,
        };
        let mut passes: Vec<(u32, &PassRecord)> = (1..).zip(&self.recording.passes).collect();
        passes.sort_by_key(|&(step, _)| step != position.step);
        let (journal, now) = (&self.recording.journal, self.shown_changes(position).end);
        let can_replay = lens.op_count() + journal.changes.len() <= MAX_REPLAYED;
        let (mut entries, mut copy) = (Vec::new(), None::<(Ir, usize)>);
        for (step, pass) in passes {
            let end = pass.changes.end;
            let reasons = if end == now {
                self.recording.why_not(&lens, pass, op)
            } else if can_replay {
                let (ir, moment) = copy.get_or_insert_with(|| (Ir::clone(&lens), now));
                journal.seek(ir, std::mem::replace(moment, end), end);
                self.recording.why_not(ir, pass, op)
            } else {
                Vec::from_iter(self.standing_refusal(pass, op).map(|event| self.recording.event(event).why.clone()))
            };
            let heading = Span::Link(pass.stage.pass.flag.into(), Action::Go(Position { step, rewrite: None }));
            if end != now && !can_replay && self.history.fates(op).all(|(_, fate)| fate != Fate::Erased) {
                entries.push(Entry::Line(vec![heading, quiet(" Go there for all its reasons.")]));
            } else if !reasons.is_empty() {
                entries.push(Entry::Line(vec![heading]));
            }
            for why in &reasons {
                entries.push(Entry::Line(sentence(&lens, &pass.names, why)));
                let mut chain = Vec::new();
                while let Some(next) = self
                    .blocker(lens, pass, chain.last().map_or(why, |&event| &self.recording.event(event).why))
                    .filter(|next| chain.len() < MAX_CHAIN && !chain.contains(next))
                {
                    chain.push(next);
                    entries.push(Entry::Line([vec![quiet("↳ and ")], self.wording(&lens, next)].concat()));
                }
            }
        }
        entries.truncate(MAX_ENTRIES);
        (!entries.is_empty()).then(|| Section {
            title: "Why not?".into(),
            summary: String::new(),
            tone: Tone::Refusal,
            entries,
        })
    }

    /// For a selection that the module does not hold at this moment: where it went, or when it comes.
    pub(super) fn absence(&self, lens: Lens, position: Position, entity: Entity) -> Option<Section> {
        if lens.has(entity) {
            return None;
        }
        let now = self.shown_changes(position).end;
        let fates = entity.op(&lens).into_iter().flat_map(|op| self.history.fates(op));
        let mut turning_points = fates.filter(|&(event, fate)| match fate {
            Fate::Created => self.recording.event(event).changes.start >= now,
            _ => fate == Fate::Erased,
        });
        let (title, entry) = match turning_points.next() {
            Some((event, Fate::Created)) => ("Not there yet", self.fate_entry(lens, entity, event, Fate::Created)),
            Some((event, fate)) => ("Gone", self.fate_entry(lens, entity, event, fate)),
            None => ("Gone", vec![plain("The IR does not hold it at this point.")]),
        };
        let summary = crate::workspace::phrasing::label(&lens, &lens.side.names, entity);
        Some(Section { title: title.into(), summary, tone: Tone::Rewrite, entries: vec![Entry::Line(entry)] })
    }

    fn fate_entry(&self, lens: Lens, entity: Entity, event: usize, fate: Fate) -> Text {
        let position = self.position_of(event);
        let mut text = match self.history.successor(&lens, entity).filter(|_| fate == Fate::Erased) {
            Some(heir) => {
                let is_new = heir
                    .op(&lens)
                    .is_some_and(|op| self.history.fates(op).any(|entry| entry == (event, Fate::Created)));
                let is_merged = matches!((entity.op(&lens), heir.op(&lens)), (Some(old), Some(new)) if !is_new && lens.written_name(old) == lens.written_name(new));
                vec![plain(if is_merged { "merged into " } else { "replaced with " }), link(lens, heir), plain(" by ")]
            }
            None => vec![plain(format!("{} by ", fate.word()))],
        };
        let flag = self.pass(position.step).map_or("", |pass| pass.stage.pass.flag);
        text.extend([
            Span::Link(format!("{flag} #{}", position.rewrite.unwrap_or(0)), Action::Go(position)),
            plain(": "),
        ]);
        text.extend(self.wording(&lens, event));
        text
    }

    pub(super) fn life(&self, lens: Lens, entity: Entity) -> Option<Section> {
        let op = entity.op(&lens).filter(|_| !self.recording.passes.is_empty())?;
        let is_argument = matches!(entity, Entity::Value(value) if lens.defining_op(value).is_none());
        let mut entries = Vec::new();
        if !is_argument {
            if lens.is_from_source(op) {
                entries.push(Entry::Line(vec![
                    plain("written in the "),
                    Span::Link("input".into(), Action::Go(Position::default())),
                ]));
            }
            let fates = self.history.fates(op);
            let told = fates
                .clone()
                .take(MAX_ENTRIES)
                .map(|(event, fate)| Entry::Line(self.fate_entry(lens, entity, event, fate)));
            entries.extend(told);
            match fates.count() {
                0 => entries.push(Entry::Line(vec![quiet("No pass changes it.")])),
                count if count > MAX_ENTRIES => {
                    entries.push(Entry::Line(vec![quiet(format!("and {} more", count - MAX_ENTRIES))]))
                }
                _ => {}
            }
        }
        let offer = |words: &str, until| Span::Button(words.into(), Action::RunUntil(until));
        let changes =
            (!is_argument).then(|| offer("Run until this op changes", Until::OpChanges(Entity::Op(op).target())));
        let unused = matches!(entity, Entity::Value(_))
            .then(|| offer("Run until it has no uses", Until::ValueUnused(entity.target())));
        entries.push(Entry::Line(changes.into_iter().chain(unused).collect()));
        Some(Section { title: "History".into(), entries, ..Section::default() })
    }
}
