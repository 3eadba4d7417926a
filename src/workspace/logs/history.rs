//! The words for an op's history in a log: what it came from, its own life, and what it became.

use super::TextSteps;
use super::account::{credit_words, go_to};
use super::kin::Kin;
use super::life::Fate;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{code, counted, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Section, Span, Target, Text};
use crate::workspace::scene::Scene;
use crate::workspace::step_source::StepSource;

/// A step's relatives are listed by this many names.
const MAX_NAMES: usize = 6;

/// Such as "2 scf.for, memref.store". Each name leads to the first op that has it.
fn relatives(step: usize, kin: &Kin) -> Text {
    let mut groups = Vec::new();
    let mut others = 0;
    for &(op, name) in &kin.news {
        match groups.iter().position(|&(other, _, _)| other == name) {
            Some(index) => groups[index].2 += 1,
            None if groups.len() < MAX_NAMES => groups.push((name, op, 1)),
            None => others += 1,
        }
    }
    let mut text = Vec::new();
    for (name, op, count) in groups {
        let count = if count > 1 { format!("{count} ") } else { String::new() };
        text.push(plain(format!("{}{count}", if text.is_empty() { "" } else { ", " })));
        text.push(Span::Link(crate::input::shortened(name, 120), Action::GoToOp(step as u32, op.number())));
    }
    text.extend((others > 0).then(|| plain(format!(" and {}", counted(others, "other op")))));
    text
}

impl TextSteps {
    pub(super) fn history(&self, scene: &Scene, target: Target) -> Option<Section> {
        let (log, life) = (self.inputs.log_with(self.shown.0)?, self.life(scene, target)?);
        let symbols: Vec<&str> = life.symbols.iter().map(String::as_str).collect();
        let link = |step| move |title| Span::Link(title, go_to(step));
        let number = |step: usize| vec![quiet(format!(" step {step}"))];
        let by_pass = |step: usize| {
            let pass = match log.credit_within(step, &symbols) {
                Some(credit) => credit_words(log, credit, link(step)),
                None => vec![link(step)("a pass that the log does not show".into())],
            };
            [vec![plain(" by ")], pass, number(step)].concat()
        };
        let at_step = |step| [vec![plain(" at "), link(step)(self.title(step as u32).into())], number(step)].concat();
        let own = life.fates.iter().map(|(&step, &fate)| {
            [vec![plain(fate.word())], if fate == Fate::FirstShown { at_step(step) } else { by_pass(step) }].concat()
        });
        let grounds = |kin: &Kin| vec![quiet(format!(" (by {})", kin.basis.word()))];
        let earlier = life.kin.range(..life.start.0).filter(|(_, kin)| !kin.news.is_empty()).map(|(&step, kin)| {
            let verb = if kin.is_merge { "took in " } else { "came from " };
            [vec![plain(verb)], relatives(step, kin), number(step), grounds(kin)].concat()
        });
        let later = life.kin.range(life.start.0..).filter_map(|(&step, kin)| {
            // The line above names the pass that erased the op.
            let pass = || if life.fates.contains_key(&step) { Vec::new() } else { by_pass(step) };
            let verb = if kin.is_merge { "merged into " } else { "became " };
            match kin.lead {
                None => Some([vec![plain("traced no further: the last of it was erased")], pass()].concat()),
                Some(_) if kin.news.is_empty() => None,
                Some(_) => Some([vec![plain(verb)], relatives(step, kin), pass(), grounds(kin)].concat()),
            }
        });
        let unread = |step: Option<usize>, which: &str| {
            let offer = Span::Button("Trace further".into(), Action::TraceFurther);
            step.map(|step| Entry::Line(vec![quiet(format!("Step {step} and {which} ones are not read yet. ")), offer]))
        };
        let caveat = remark("Inferred by comparing the dumps: a log does not say which op became which.");
        let is_erased_op = scene.locate(target).is_some_and(|(lens, _)| lens.is_old);
        let following = (life.is_among_kin(self.shown.0) && !is_erased_op).then(|| {
            let (step, op, name) = life.start;
            let back = Span::Link(format!("step {step}"), Action::GoToOp(step as u32, op.number()));
            Entry::Line(vec![plain("The selection follows the "), code(name), plain(" of "), back, plain(":")])
        });
        let entries = [caveat]
            .into_iter()
            .chain(following)
            .chain(unread(life.unread[0], "earlier"))
            .chain(earlier.chain(own).chain(later).map(Entry::Line))
            .chain(unread(life.unread[1], "later"));
        Some(section("History", "inferred", entries))
    }
}
