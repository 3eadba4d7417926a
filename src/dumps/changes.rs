//! What each dump shows to have changed, and which pass did it.

use super::history::Time;
use super::index::Dump;
use super::units::Unit;
use super::{Log, When, nesting};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;

/// How IR compares with what the log last showed of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It was not shown before, or is not shown whole now.
    Unknown,
    Unchanged,
    /// The growth is in lines.
    Changed {
        growth: i32,
    },
}

impl Effect {
    /// Of both together.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Changed { growth }, Self::Changed { growth: more }) => Self::Changed { growth: growth + more },
            (changed @ Self::Changed { .. }, _) | (_, changed @ Self::Changed { .. }) => changed,
            (Self::Unchanged, Self::Unchanged) => Self::Unchanged,
            _ => Self::Unknown,
        }
    }
}

/// What became of a unit's own lines since the log last showed them.
struct Change<'a> {
    old: &'a Unit,
    effect: Effect,
}

/// The pass that a change is the work of. Both fields are steps, whose headers name the passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Credit {
    pub pass: usize,
    /// A pass of its nested pipeline, whose work the log does not show apart from its own.
    pub nested: Option<usize>,
}

impl Log {
    /// How the dump compares with what the log last showed of the same op.
    pub fn effect(&self, step: usize) -> Effect {
        *self.effects[step].get_or_init(|| {
            self.compare_whole_dumps(step).unwrap_or_else(|| {
                self.changes(step).iter().map(|change| change.effect).reduce(Effect::and).unwrap_or(Effect::Unknown)
            })
        })
    }

    /// The passes whose work the dump shows: those that changed something, or else the last that ran.
    /// A "before" dump shows the work of earlier passes, and not of the one in its header.
    pub fn credits(&self, step: usize) -> Vec<Credit> {
        let mut earlier: Vec<(bool, usize)> = match self.earlier_steps(step)[..] {
            [] if self.dumps[step].when == When::After => vec![(false, step)],
            [(only, _)] => vec![(false, only)],
            _ => self.changes(step).iter().map(|it| (it.effect != Effect::Unchanged, it.old.step)).collect(),
        };
        earlier.sort_unstable();
        let changed = earlier.partition_point(|&(has_changed, _)| !has_changed).min(earlier.len().saturating_sub(1));
        let mut titles = FxHashSet::default();
        let credits = earlier[changed..].iter().filter_map(|&(_, since)| self.credit(since, step));
        credits.filter(|credit| titles.insert(self.header(credit.pass).title())).collect()
    }

    /// The pass whose work the dump shows within these symbols, which are given from the inside out.
    pub fn credit_within(&self, step: usize, symbols: &[&str]) -> Option<Credit> {
        let changes = self.changes(step);
        let changed = || changes.iter().filter(|change| change.effect != Effect::Unchanged);
        let found = symbols.iter().find_map(|&symbol| changed().find(|change| change.old.symbol(self) == Some(symbol)));
        match found.or_else(|| changed().find(|change| change.old.is_outermost())) {
            Some(change) => self.credit(change.old.step, step),
            None => self.credits(step).pop(),
        }
    }

    /// The pass that made what changed between two dumps of an op. `None` if the log has no dump of it.
    pub fn credit(&self, since: usize, step: usize) -> Option<Credit> {
        let (old, new) = (self.header(since), self.header(step));
        let alone = |pass| Credit { pass, nested: None };
        let with_outer = |inner: usize| match self.inside(inner) {
            Some(outer) if self.header(inner).is_internal || nesting::is_inliner(&self.header(outer)) => {
                Credit { pass: outer, nested: Some(inner) }
            }
            Some(outer) if nesting::is_adaptor(&self.header(inner)) => alone(outer),
            _ => alone(inner),
        };
        match (old.when, new.when) {
            (When::Before, When::After) if old.pass == new.pass => Some(alone(step)),
            (_, When::After) => Some(with_outer(step)),
            (When::Before, When::Before) => Some(with_outer(since)),
            (When::After, When::Before) => self.inside(step).or(self.inside(since)).map(alone),
        }
    }

    /// For each step, what the pass in its header did, with all that ran inside it.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn work_of_passes(&self) -> Vec<Effect> {
        let mut work: Vec<Option<Effect>> = vec![None; self.steps()];
        let mut add = |step: usize, effect: Effect| {
            for step in std::iter::successors(Some(step), |&step| self.inside(step)) {
                work[step] = Some(work[step].map_or(effect, |so_far| so_far.and(effect)));
            }
        };
        let mut is_seen_again = vec![false; self.steps()];
        for step in 0..self.steps() {
            if self.dumps[step].when == When::After {
                add(step, self.effect(step));
                continue;
            }
            let parts = match self.compare_whole_dumps(step) {
                Some(effect) => vec![(self.earlier_steps(step)[0].0, true, effect)],
                None => {
                    let part = |Change { old, effect }| (old.step, old.text == self.dumps[old.step].op, effect);
                    self.changes(step).into_iter().map(part).collect()
                }
            };
            for (since, is_whole, effect) in parts {
                is_seen_again[since] |= is_whole;
                // Under an outer pass's own "before" dump, the change is still counted at its "after" dump.
                let outer = self.inside(step).filter(|&outer| self.header(outer).pass == self.header(since).pass);
                let before = (self.dumps[since].when == When::Before).then_some(since);
                outer
                    .or(before)
                    .or(self.inside(step))
                    .or(self.inside(since))
                    .into_iter()
                    .for_each(|pass| add(pass, effect));
            }
        }
        let known = |step: usize| match work[step] {
            Some(Effect::Unchanged) if self.dumps[step].when == When::Before && !is_seen_again[step] => None,
            work => work,
        };
        (0..self.steps()).map(|step| known(step).unwrap_or(Effect::Unknown)).collect()
    }

    /// The dumps that last showed the op of this step or parts of it, oldest first, each with where that text starts.
    fn earlier_steps(&self, step: usize) -> Vec<(usize, usize)> {
        let history = self.history(Time::after(step));
        let mut slots = Vec::from_iter(history.filled[step].map(|slot| (slot, step)));
        let mut found = Vec::new();
        while let Some((slot, shown_with_parent)) = slots.pop() {
            let Some(piece) = history.piece_at(slot, Time::before(step)).map(|piece| &history.pieces[piece]) else {
                continue;
            };
            if piece.step != shown_with_parent && piece.step < step {
                found.push((piece.step, piece.text.start));
            }
            let inner = piece.inner.iter().map(|(slot, _)| slot).chain(&piece.appended);
            slots.extend(inner.map(|&slot| (slot, piece.step)));
        }
        found.sort_unstable();
        found
    }

    /// A shortcut for a dump that follows another of the same op, and can be compared with it as it stands.
    fn compare_whole_dumps(&self, step: usize) -> Option<Effect> {
        let [(earlier, start)] = self.earlier_steps(step)[..] else { return None };
        let (old, new) = (&self.dumps[earlier], &self.dumps[step]);
        // In wasm, `==` compares byte by byte.
        let is_same = |old: Range<usize>, new: Range<usize>| {
            memchr::arch::all::is_equal(&self.text.as_bytes()[old], &self.text.as_bytes()[new])
        };
        let indent = |dump: &Dump| super::line::lines(&self.text, dump.op.clone()).next().map(|line| line.indent());
        let is_laid_out_alike = start == old.op.start
            && self.key(earlier) == self.key(step)
            && !new.cut_off
            && old.strays.is_empty()
            && new.strays.is_empty()
            && indent(old) == indent(new)
            && is_same(old.body.start..old.op.start, new.body.start..new.op.start)
            && is_same(old.op.end..old.body.end, new.op.end..new.body.end);
        is_laid_out_alike.then(|| match is_same(old.op.clone(), new.op.clone()) {
            true => Effect::Unchanged,
            false => Effect::Changed { growth: new.op_lines as i32 - old.op_lines as i32 },
        })
    }

    /// One for each unit of the dump that was shown before. A unit that came or went counts as a change to its parent.
    fn changes(&self, step: usize) -> Vec<Change<'_>> {
        let (units, earlier) = (self.units(), self.earlier_steps(step));
        if earlier.is_empty() || self.dumps[step].cut_off {
            return Vec::new();
        }
        let tops = earlier.iter().filter_map(|&(earlier, start)| units.at(self, earlier, start));
        let shown = units.shown(self, step);
        let present: FxHashSet<_> = shown.iter().map(|unit| unit.id).collect();
        // What was dumped alone, and by no dump of its parent, may turn out to lie deeper. Then only its name is the same.
        let (mut latest, mut orphans) = (FxHashMap::default(), BTreeMap::new());
        for top in tops {
            if !latest.contains_key(&top.id) && !present.contains(&top.id) {
                orphans.insert(top.symbol(self), top);
            }
            latest.extend(units.subtree(self, top).iter().map(|old| (old.id, old)));
        }
        let lines = |unit: &Unit| units.version(self, unit).lines as i32;
        let size = |unit: &Unit| units.subtree(self, unit).iter().map(lines).sum::<i32>();
        let mut changes = Vec::new();
        for new in shown {
            let adopted = || if new.is_outermost() { None } else { orphans.remove(&new.symbol(self)) };
            let Some(old) = latest.get(&new.id).copied().or_else(adopted) else { continue };
            let (mut growth, mut is_changed) = (lines(new) - lines(old), false);
            if units.version(self, old).members != units.version(self, new).members && old.id == new.id {
                let had: FxHashSet<_> = units.members(self, old).map(|member| member.id).collect();
                let has: Vec<_> = units
                    .members(self, new)
                    .filter(|it| had.contains(&it.id) || !latest.contains_key(&it.id))
                    .collect();
                is_changed = !has.iter().map(|member| member.id).eq(units.members(self, old).map(|member| member.id));
                growth += has.into_iter().filter(|member| !had.contains(&member.id)).map(size).sum::<i32>();
                let gone = units.members(self, old).filter(|member| !present.contains(&member.id));
                growth -= gone.map(|member| size(latest[&member.id])).sum::<i32>();
            }
            is_changed |= units.version(self, old).hash != units.version(self, new).hash;
            changes
                .push(Change { old, effect: if is_changed { Effect::Changed { growth } } else { Effect::Unchanged } });
        }
        // The others are gone.
        changes.extend(orphans.into_values().map(|old| Change { old, effect: Effect::Changed { growth: -size(old) } }));
        changes
    }
}
