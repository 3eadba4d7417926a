//! What one pass of a trace or of debug output tried on the selected op, and did to it.

use super::{go_to, wording};
use crate::dialects::read_tolerantly;
use crate::diff::{Diff, OpChange, compare};
use crate::dumps::{Event, Log, Work};
use crate::input::Lines;
use crate::ir::{Ir, Op};
use crate::workspace::inspector::{remark, section};
use crate::workspace::logs::TextSteps;
use crate::workspace::logs::life::Fate;
use crate::workspace::phrasing::plain;
use crate::workspace::protocol::{Entry, Section, Span, Target, Tone};
use crate::workspace::scene::Scene;

/// How much text one click reads to follow an op through a pass.
const BUDGET_BYTES: usize = 6 << 20;
const MAX_ENTRIES: usize = 60;

/// "Why not?", and the op's history within the pass.
pub struct Accounts {
    target: Target,
    sections: [Option<Section>; 2],
}

fn why_not(log: &Log, step: usize, work: &Work, ir: &Ir, op: Op) -> Option<Section> {
    let name = ir.written_name(op);
    let is_namesake = |event: &&Event| &*event.op == name || event.op.strip_prefix("builtin.") == Some(name);
    let has_places = work.refusals.iter().chain(&work.rewrites).any(|event| event.at.is_some());
    let input = if has_places { log.replay(step).map(|replay| read_tolerantly(replay.text()).0) } else { None };
    let place = input.and_then(|input| {
        let original = compare(&input, ir).op_before(op).filter(|&original| input.written_name(original) == name)?;
        Some(Lines::new(input.source()).place(input.offset(original)?))
    });
    let refusals = work.refusals.iter().filter(is_namesake).filter(|event| place.is_none() || event.at == place);
    let mut entries =
        Vec::from_iter(refusals.take(MAX_ENTRIES).map(|event| Entry::Line(wording::refusal(event, work))));
    match &work.traced {
        _ if !entries.is_empty() && place.is_none() => {
            entries.insert(0, remark("These are about ops of this name. The log does not say which."));
        }
        _ if !entries.is_empty() => {}
        Some(pass)
            if pass.attempts > 0 && pass.caveat.is_empty() && !work.rewrites.iter().any(|it| is_namesake(&it)) =>
        {
            entries.push(remark("The pass tried no pattern on it."));
        }
        _ => return None,
    }
    Some(Section { tone: Tone::Refusal, ..section("Why not?", log.header(step).title(), entries) })
}

/// The rewrites that touched the op. `ir` is the module after this many of them.
fn fates(log: &Log, step: usize, (ir, done): (&Ir, usize), op: Op) -> Option<Vec<(usize, OpChange)>> {
    let mut replay = log.replay(step)?;
    let mut modules = vec![read_tolerantly(replay.text()).0];
    while replay.advance().is_some() {
        modules.push(read_tolerantly(replay.text()).0);
    }
    let change_of = |diff: &Diff, new| diff.entries.iter().find(|it| it.after == Some(new)).map(|it| it.change);
    let start = compare(ir, modules.get(done)?).op_after(op);
    let (mut fates, mut followed) = (Vec::new(), start);
    for number in (1..=done).rev() {
        let Some(new) = followed else { break };
        let diff = compare(&modules[number - 1], &modules[number]);
        fates.insert(0, (number, change_of(&diff, new)?));
        followed = diff.op_before(new);
    }
    followed = start;
    for number in done + 1..modules.len() {
        let Some(old) = followed else { break };
        let diff = compare(&modules[number - 1], &modules[number]);
        followed = diff.op_after(old);
        fates.push((number, followed.map_or(Some(OpChange::Erased), |new| change_of(&diff, new))?));
    }
    Some(fates)
}

fn history(log: &Log, step: usize, work: &Work, module: (&Ir, usize), op: Op) -> Option<Section> {
    if work.traced.is_none() || work.rewrites.is_empty() {
        return None;
    }
    if module.0.source().len().saturating_mul(work.rewrites.len()) > BUDGET_BYTES {
        let advice = "The pass is too long to follow the op at a click. Run until finds its next change.";
        return Some(section("In this pass", "", [remark(advice)]));
    }
    let entry = |(number, change): (usize, OpChange)| {
        let word = Fate::Changed(change).word();
        let link = Span::Link(format!("rewrite {number}"), go_to(step, number));
        let head = vec![plain(format!("{word} by ")), link, plain(": ")];
        Entry::Line([head, wording::rewrite(&work.rewrites[number - 1])].concat())
    };
    let changes = fates(log, step, module, op)?.into_iter().filter(|&(_, change)| change != OpChange::Same);
    let entries = Vec::from_iter(changes.map(entry).take(MAX_ENTRIES));
    (!entries.is_empty()).then(|| section("In this pass", "inferred", entries))
}

impl TextSteps {
    /// "Why not?", and the history within the pass. They are kept until the scene or the target changes.
    pub(in crate::workspace::logs) fn account_of_op(&self, scene: &Scene, target: Target) -> [Option<Section>; 2] {
        let (step, base) = self.shown;
        let Some(((log, work), (lens, entity))) = self.work(step).zip(scene.locate(target)) else {
            return [None, None];
        };
        // The old side of another step's diff is no moment of this pass.
        let (Some(op), false) = (entity.op(&lens), lens.is_old && base.is_some()) else { return [None, None] };
        let done = match (self.rewrite, lens.is_old) {
            (Some(number), is_old) => number.saturating_sub(is_old.into()),
            (None, true) => 0,
            (None, false) => work.rewrites.len(),
        };
        let mut accounts = self.accounts.borrow_mut();
        accounts.take_if(|kept| kept.target != target);
        let make = || Accounts {
            target,
            sections: [why_not(log, step, work, &lens, op), history(log, step, work, (&lens, done), op)],
        };
        accounts.get_or_insert_with(make).sections.clone()
    }
}
