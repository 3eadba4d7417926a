//! Infers an op's life, by following it through the diffs of the dumps that could have touched it.

use super::TextSteps;
use super::kin::{Kin, Kinships};
use crate::dialects::read_tolerantly;
use crate::diff::{Diff, OpChange, compare};
use crate::dumps::{Effect, Log};
use crate::ir::{Ir, Op};
use crate::workspace::protocol::Target;
use crate::workspace::scene::{Entity, Scene};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How much text is read in each direction for one click, and how much more on request.
const BUDGET_BYTES: usize = 3 << 20;
const FURTHER_BYTES: usize = 50 << 20;
/// The diffs that are kept for the next selection hold at most this many ops.
const MAX_CACHED_OPS: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// No earlier dump shows its part of the module.
    FirstShown,
    Changed(OpChange),
}

impl Fate {
    pub fn word(self) -> &'static str {
        match self {
            Self::FirstShown => "first shown",
            Self::Changed(OpChange::Added) => "created",
            Self::Changed(OpChange::Erased) => "erased",
            Self::Changed(OpChange::Moved) => "moved",
            Self::Changed(OpChange::Modified | OpChange::Same) => "modified",
        }
    }
}

pub struct Life {
    /// Where it was selected: the step, and its id and name there.
    pub start: (usize, Op, &'static str),
    /// Its relatives, at each step that was read before its making or from its erasure on.
    pub kin: BTreeMap<usize, Kin>,
    /// By the step that shows each.
    pub fates: BTreeMap<usize, Fate>,
    /// The symbols around the op where it was selected, from the inside out.
    pub symbols: Vec<String>,
    /// The op's id at each step that was read.
    ids: BTreeMap<usize, Op>,
    /// The steps, back and forward, at which the budget ran out.
    pub unread: [Option<usize>; 2],
}

impl Life {
    /// The op or its leading relative, at the last step up to this one that was read.
    fn stand_in(&self, step: usize) -> Option<(usize, Op)> {
        let own = self.ids.range(..=step).next_back().map(|(&at, &op)| (at, Some(op)));
        let kin = self.kin.range(..=step).next_back().map(|(&at, kin)| (at, kin.lead));
        let (at, op) = own.into_iter().chain(kin).max_by_key(|&(at, _)| at)?;
        Some((at, op?))
    }

    /// Whether the step has relatives of the op in its place.
    pub fn is_among_kin(&self, step: usize) -> bool {
        self.stand_in(step).is_some_and(|(at, _)| self.kin.contains_key(&at))
    }

    pub fn fate_at(&self, step: usize) -> Option<&'static str> {
        self.fates.get(&step).map(|fate| fate.word())
    }
}

/// The diff between the modules at two steps.
struct Link {
    diff: Diff,
    /// By new id, the ops that are not the same.
    changes: FxHashMap<Op, OpChange>,
    /// By new id, the ops that went to another function.
    emigrants: FxHashSet<Op>,
}

/// A step in sight, and what is selected there.
type Selection = (usize, Target);

#[derive(Default)]
pub struct Tracer {
    latest: Option<(Selection, Rc<Life>)>,
    links: FxHashMap<(usize, usize), Rc<Link>>,
    cached_ops: usize,
    kinships: Kinships,
    extra_budget: usize,
}

/// One walk from the selection, in one direction.
pub struct Walk<'a> {
    pub log: &'a Log,
    /// The symbols around the op, while it is known to stay within them.
    pub home: Option<Vec<String>>,
    pub budget: usize,
    last_read: Option<(usize, Rc<Ir>)>,
}

impl Walk<'_> {
    /// A dump of another function cannot have touched the op, nor one that changed nothing.
    pub fn is_relevant(&mut self, step: usize) -> bool {
        let is_elsewhere = |subject: String| {
            self.home.as_ref().is_some_and(|home| subject.starts_with('@') && !home.contains(&subject))
        };
        if !self.log.has_ir(step) || (!self.log.shows_module(step) && is_elsewhere(self.log.subject(step))) {
            return false;
        }
        self.budget = self.budget.saturating_sub(self.log.dump(step).len() / 8);
        self.log.effect(step) != Effect::Unchanged
    }

    pub fn read(&mut self, step: usize) -> Rc<Ir> {
        if let Some((_, ir)) = self.last_read.as_ref().filter(|(read, _)| *read == step) {
            return ir.clone();
        }
        let ir = Rc::new(read_tolerantly(self.log.module_at(step)).0);
        self.budget = self.budget.saturating_sub(ir.source().len());
        self.last_read = Some((step, ir.clone()));
        ir
    }
}

fn function_of(ir: &Ir, op: Op) -> Option<&'static str> {
    ir.ancestors(op).find_map(|outer| ir.symbol_name(outer))
}

impl Tracer {
    fn life_of(&self, selection: Selection) -> Option<&Rc<Life>> {
        self.latest.as_ref().filter(|(traced, _)| *traced == selection).map(|(_, life)| life)
    }

    pub fn op_at(&self, selection: Selection, step: usize) -> Option<Op> {
        self.life_of(selection)?.ids.get(&step).copied()
    }

    /// If the selection goes to or from a relative of its op: what stands for it, and the step whose ids name that.
    pub fn stand_in(&self, selection: Selection, step: usize) -> Option<(usize, Op)> {
        let life = self.life_of(selection)?;
        if life.is_among_kin(step) || life.is_among_kin(selection.0) { life.stand_in(step) } else { None }
    }

    /// Whether the step is before the op was made, or after the step that erased it.
    pub fn is_outside_life(&self, selection: Selection, step: usize) -> bool {
        let rules_out = |(&at, &fate): (&usize, &Fate)| match fate {
            Fate::Changed(OpChange::Added) | Fate::FirstShown => step < at,
            Fate::Changed(OpChange::Erased) => step > at,
            Fate::Changed(_) => false,
        };
        self.life_of(selection).is_some_and(|life| life.fates.iter().any(rules_out))
    }

    /// The selection has another id at another step, but the same life.
    pub fn follow_selection(&mut self, from: Selection, to: Selection) {
        self.latest = self.latest.take().filter(|(traced, _)| *traced == from).map(|(_, life)| (to, life));
    }

    pub fn forget_selection(&mut self) {
        self.latest = None;
    }

    pub fn extend_budget(&mut self) {
        (self.latest, self.extra_budget) = (None, FURTHER_BYTES);
    }

    fn link(&mut self, walk: &mut Walk, from: usize, to: usize) -> Rc<Link> {
        let steps = (from.min(to), from.max(to));
        if let Some(link) = self.links.get(&steps) {
            return link.clone();
        }
        let (near, far) = (walk.read(from), walk.read(to));
        let (before, after) = if from < to { (near, far) } else { (far, near) };
        let diff = compare(&before, &after);
        let changed = diff.entries.iter().filter(|entry| entry.change != OpChange::Same);
        let changes = changed.filter_map(|entry| Some((entry.after?, entry.change))).collect();
        let pairs = diff.entries.iter().filter_map(|entry| entry.before.zip(entry.after));
        let emigrants = pairs
            .filter(|&(old, new)| function_of(&before, old) != function_of(&after, new))
            .map(|(_, new)| new)
            .collect();
        if self.cached_ops > MAX_CACHED_OPS {
            (self.links, self.cached_ops) = Default::default();
        }
        self.cached_ops += diff.entries.len();
        let link = Rc::new(Link { diff, changes, emigrants });
        self.links.insert(steps, link.clone());
        link
    }

    fn trace_back(&mut self, walk: &mut Walk, (mut step, mut op): (usize, Op), life: &mut Life) {
        let start = walk.log.compilation(step).steps.start;
        for earlier in (start..step).rev() {
            if walk.budget == 0 {
                life.unread[0] = Some(earlier);
                return;
            } else if !walk.is_relevant(earlier) {
                continue;
            }
            let link = self.link(walk, step, earlier);
            let Some(old) = link.diff.op_before(op) else {
                let was_unseen = step > start && walk.log.module_before(step) != walk.log.module_at(step - 1);
                life.fates.insert(step, if was_unseen { Fate::FirstShown } else { Fate::Changed(OpChange::Added) });
                if !was_unseen {
                    self.kinships.trace(walk, (step, op), &mut (start..=earlier).rev(), life);
                }
                return;
            };
            life.fates.extend(link.changes.get(&op).map(|&change| (step, Fate::Changed(change))));
            walk.home.take_if(|_| link.emigrants.contains(&op));
            (step, op) = (earlier, old);
            life.ids.insert(step, op);
        }
        life.fates.insert(step, Fate::FirstShown);
    }

    fn trace_forward(&mut self, walk: &mut Walk, (mut step, mut op): (usize, Op), life: &mut Life) {
        for later in step + 1..walk.log.steps() {
            if walk.log.compilation(later).steps.start == later {
                return;
            } else if walk.budget == 0 {
                life.unread[1] = Some(later);
                return;
            } else if walk.log.is_cut_off(later) || !walk.is_relevant(later) {
                continue;
            }
            let link = self.link(walk, step, later);
            let Some(new) = link.diff.op_after(op) else {
                life.fates.insert(later, Fate::Changed(OpChange::Erased));
                let end = walk.log.compilation(step).steps.end;
                self.kinships.trace(walk, (step, op), &mut (later..end), life);
                return;
            };
            life.fates.extend(link.changes.get(&new).map(|&change| (later, Fate::Changed(change))));
            walk.home.take_if(|_| link.emigrants.contains(&new));
            (step, op) = (later, new);
            life.ids.insert(step, op);
        }
    }

    fn trace(&mut self, log: &Log, step: usize, ir: &Ir, op: Op) -> Life {
        let (kin, fates, symbols, unread) = Default::default();
        let (start, ids) = ((step, op, ir.written_name(op)), BTreeMap::from([(step, op)]));
        let mut life = Life { start, kin, fates, symbols, ids, unread };
        let budget = BUDGET_BYTES + std::mem::take(&mut self.extra_budget);
        let symbols = std::iter::once(op).chain(ir.ancestors(op)).filter_map(|op| ir.symbol_name(op));
        life.symbols = symbols.map(str::to_owned).collect();
        let home: Vec<String> = life.symbols.iter().map(|symbol| format!("@{symbol}")).collect();
        // One diff of a module this large would already stall the click.
        let budget = if ir.source().len() > budget / 2 { 0 } else { budget };
        let walk = || Walk { log, home: Some(home.clone()), budget, last_read: None };
        self.trace_back(&mut walk(), (step, op), &mut life);
        self.trace_forward(&mut walk(), (step, op), &mut life);
        life
    }
}

impl TextSteps {
    /// The life of the op that is, or defines, the target.
    pub(super) fn life(&self, scene: &Scene, target: Target) -> Option<Rc<Life>> {
        if self.is_within_step {
            return None;
        }
        let (log, (step, base)) = (self.inputs.log_with(self.shown.0)?, self.shown);
        let mut tracer = self.tracer.borrow_mut();
        if let Some(life) = tracer.life_of((step, target)) {
            return Some(life.clone());
        }
        let (lens, entity) = scene.locate(target)?;
        let op = match entity {
            Entity::Op(op) | Entity::Symbol(op) => op,
            Entity::Value(value) => lens.defining_op(value)?,
            Entity::Block(_) | Entity::Region(_) => return None,
        };
        let life = if lens.is_old {
            // The old side is the module of an earlier step, unless it is another log's or holds more.
            let earlier = base
                .or(step.checked_sub(1))
                .filter(|&earlier| earlier < log.steps() && log.module_at(earlier) == **lens.source())?;
            tracer.trace(log, earlier, &lens, op)
        } else {
            tracer.trace(log, step, &lens, op)
        };
        let life = Rc::new(life);
        tracer.latest = Some(((step, target), life.clone()));
        Some(life)
    }
}
