//! Finds in one scene what was selected, pinned or in sight in another.

use super::TextSteps;
use crate::dialects::read_tolerantly;
use crate::diff::{Diff, compare};
use crate::ir::Ir;
use crate::workspace::protocol::Target;
use crate::workspace::scene::{Entity, Lens, Scene};
use std::sync::Arc;

/// Stands for a selection that this step does not have. No op has the id.
const ABSENT: Target = Target::Op(0);

/// A thing, and the text whose ids name it.
pub struct Sighting {
    text: Arc<String>,
    entity: Entity,
}

/// Translates from one module into a scene, with a diff for each side, made on first need.
struct Bridge<'a> {
    from: &'a Ir,
    to: &'a Scene,
    diffs: [Option<Diff>; 2],
}

impl<'a> Bridge<'a> {
    fn new(from: &'a Ir, to: &'a Scene) -> Self {
        Self { from, to, diffs: [None, None] }
    }

    fn cross(&mut self, entity: Entity) -> Option<Target> {
        let lenses = [Some(self.to.lens()), self.to.before.as_ref().map(|_| self.to.old_lens())];
        if let Some(lens) = lenses.iter().flatten().find(|lens| lens.source() == self.from.source()) {
            return Some(lens.target(entity));
        }
        lenses.into_iter().flatten().zip(&mut self.diffs).find_map(|(lens, diff): (Lens, _)| {
            let diff = diff.get_or_insert_with(|| compare(self.from, &lens));
            Some(lens.target(entity.counterpart(self.from, &lens, diff)?))
        })
    }
}

impl TextSteps {
    /// What the selection became or came from at the step. A value is followed by a value, where there is one.
    fn find_relative(&self, selection: Target, seen: Entity, to: &Scene, step: usize) -> Option<Target> {
        let log = self.inputs.log_with(step)?;
        let (known, op) = self.tracer.borrow().stand_in((self.shown.0, selection), step)?;
        if log.compilation(known).number != log.compilation(step).number {
            return None;
        }
        let (text, read) = (log.module_at(known), std::cell::OnceCell::new());
        let ir =
            if text == **to.after.ir.source() { &to.after.ir } else { read.get_or_init(|| read_tolerantly(text).0) };
        let value = if matches!(seen, Entity::Value(_)) { ir.results(op).next() } else { None };
        Bridge::new(ir, to).cross(value.map_or(Entity::Op(op), Entity::Value))
    }

    /// The first of `carried` is the selection, which outlasts the steps that do not have it.
    pub(super) fn carry(&mut self, from: &Scene, to: &Scene, step: usize, carried: &mut [Option<Target>]) {
        let selection = carried.first().copied().flatten();
        let mut bridges = [from.lens(), from.old_lens()].map(|lens| Bridge::new(&lens.side.ir, to));
        for target in carried.iter_mut() {
            let located = target.and_then(|target| from.locate(target));
            *target = located.and_then(|(lens, entity)| bridges[usize::from(lens.is_old)].cross(entity));
        }
        let Some(selection) = selection else { return };
        let seen = from.locate(selection).map(|(lens, entity)| Sighting { text: lens.source().clone(), entity });
        let was_absent = seen.is_none();
        let Some(sighting) = seen.or(self.absent.take()) else { return };

        // Step by step, an op is followed further than one diff across many passes could.
        let traced =
            self.tracer.get_mut().op_at((self.shown.0, selection), step).and_then(|op| match sighting.entity {
                Entity::Op(_) => Some(Target::Op(op.number())),
                Entity::Symbol(_) => Some(Target::Symbol(op.number())),
                Entity::Value(_) if carried[0].is_none() => {
                    to.after.ir.results(op).next().map(|value| Entity::Value(value).target())
                }
                _ => None,
            });
        let is_dead = self.inputs.log_with(step).is_some()
            && self.tracer.get_mut().is_outside_life((self.shown.0, selection), step);
        let relative = self.find_relative(selection, sighting.entity, to, step);
        let own = || {
            traced.or(carried[0]).filter(|_| !is_dead).or_else(|| {
                (was_absent && !is_dead)
                    .then(|| Bridge::new(&read_tolerantly(sighting.text.clone()).0, to).cross(sighting.entity))?
            })
        };
        let found = relative.or_else(own);
        self.absent = found.is_none().then_some(sighting);
        let found = found.unwrap_or(ABSENT);
        self.tracer.get_mut().follow_selection((self.shown.0, selection), (step, found));
        carried[0] = Some(found);
    }
}
