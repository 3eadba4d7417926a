//! "Run until" in a log: reads each later module, after a rewrite where the log has that and else after a step.

use super::wording;
use crate::dialects::read_tolerantly;
use crate::diff::{OpChange, compare};
use crate::dumps::{Effect, Log};
use crate::ir::{Ir, Severity};
use crate::workspace::logs::{Inputs, TextSteps};
use crate::workspace::protocol::{Position, Until};
use crate::workspace::scene::{Entity, Scene};

const BUDGET_BYTES: usize = 100 << 20;

fn later_modules(log: &Log, from: Position) -> impl Iterator<Item = (Position, String)> {
    let first = from.step as usize + usize::from(from.rewrite.is_none());
    (first..log.compilation(from.step as usize).steps.end).flat_map(move |step| {
        let at = move |rewrite| Position { step: step as u32, rewrite };
        let done = if step == from.step as usize { from.rewrite.unwrap_or(0) } else { 0 };
        let (mut replay, mut number) = (log.replay(step), 0);
        let rewrites = std::iter::from_fn(move || {
            let replay = replay.as_mut()?;
            let next = number.max(done) + 1;
            (number..next).try_for_each(|_| replay.advance())?;
            number = next;
            Some((at(Some(number)), replay.text()))
        });
        let is_news = log.has_ir(step) && !log.is_cut_off(step) && log.effect(step) != Effect::Unchanged;
        rewrites.chain(is_news.then(|| (at(None), log.module_at(step))))
    })
}

/// Whether the condition comes true between the modules. `followed` goes on to the later one.
fn comes_true(until: &Until, followed: &mut Option<Entity>, [old, new]: [&Ir; 2]) -> bool {
    let Some(entity) = *followed else {
        let count = |ir: &Ir, name: &str| ir.walk(ir.root()).filter(|&op| ir.written_name(op) == name).count();
        return matches!(until, Until::OpAppears(name) if count(new, name.trim()) > count(old, name.trim()));
    };
    let diff = compare(old, new);
    *followed = entity.counterpart(old, new, &diff);
    match (until, entity, *followed) {
        (_, _, None) => true,
        (Until::ValueUnused(_), Entity::Value(was), Some(Entity::Value(is))) => old.is_used(was) && !new.is_used(is),
        (Until::OpChanges(_), _, _) => {
            diff.entries.iter().any(|entry| entry.before == entity.op(old) && entry.change != OpChange::Same)
        }
        _ => false,
    }
}

fn first_firing(log: &Log, from: Position, name: &str) -> Option<Position> {
    (from.step as usize + usize::from(from.rewrite.is_none())..log.steps()).find_map(|step| {
        let done = if step == from.step as usize { from.rewrite.unwrap_or(0) } else { 0 };
        let (number, _) = (1..).zip(&log.work(step)?.rewrites).skip(done as usize).find(|(_, event)| {
            wording::reason(event, true) == name || event.pattern.as_ref().is_some_and(|pattern| pattern.contains(name))
        })?;
        Some(Position { step: step as u32, rewrite: Some(number) })
    })
}

impl TextSteps {
    pub(in crate::workspace::logs) fn first_where(
        &self,
        scene: &Scene,
        from: Position,
        until: &Until,
    ) -> Result<Position, String> {
        let Inputs::Log(log, None) = &self.inputs else {
            return Err("Run until needs one log, not a comparison.".into());
        };
        let (target, otherwise) = match until {
            Until::ReasonFires(name) => {
                return first_firing(log, from, name.trim())
                    .ok_or_else(|| format!("No later rewrite is by a pattern named '{name:.80}'."));
            }
            &Until::OpChanges(target) => (Some(target), "Nothing later changes this op.".to_owned()),
            &Until::ValueUnused(target) => (Some(target), "Nothing later takes this value's last use.".to_owned()),
            Until::OpAppears(name) => (None, format!("Nothing later adds a '{name:.80}'.")),
            Until::VerifierFails => (None, "opscope finds no fault in any later module.".to_owned()),
        };
        let present = |target| scene.locate(target).filter(|(lens, _)| !lens.is_old).map(|(_, entity)| entity);
        let mut followed =
            target.map(|target| present(target).ok_or("The selection is not in the module here.")).transpose()?;
        let (mut old, mut budget) = (scene.after.ir.clone(), BUDGET_BYTES);
        for (position, text) in later_modules(log, from) {
            let too_far = || format!("Not found before step {}. Go there to search on.", position.step);
            budget = budget.checked_sub(text.len()).ok_or_else(too_far)?;
            let (new, diagnostics) = read_tolerantly(text);
            let is_broken = || {
                log.knows_whole_module(position.step as usize)
                    && diagnostics.iter().any(|it| it.severity == Severity::Error)
            };
            if (*until == Until::VerifierFails && is_broken()) || comes_true(until, &mut followed, [&old, &new]) {
                return Ok(position);
            }
            old = new;
        }
        Err(otherwise)
    }
}
