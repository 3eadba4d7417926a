//! What the panel of patterns shows: their errors, what each one did, why an op does not match, and a match's bindings.
//!
//! A run records only which pattern was applied or failed. The place in the pattern and the bindings come from
//! matching again, in the module that is in sight.

mod check;
mod report;

use super::Session;
use super::frame::Frame;
use super::problems::problems;
use super::protocol::{PATTERNS_PASS, Panel, PatternsView, Target};
use super::run::PassRecord;
use super::scene::{Entity, Lens};
use crate::ir::{Op, Why};
use crate::pdll::Pattern;
use report::Report;

impl Session {
    pub(super) fn shows_patterns(&self) -> bool {
        self.viewport.options.panel == Panel::Patterns
    }

    /// The step that applies the patterns: the one in sight, or else the first.
    fn patterns_pass(&self) -> Option<(u32, &PassRecord)> {
        let passes = (1..).zip(&self.timeline.source.run()?.recording().passes);
        let applying = passes.filter(|(_, pass)| pass.stage.pass.flag == PATTERNS_PASS);
        applying.min_by_key(|&(step, _)| step != self.timeline.position().step)
    }

    fn patterns_from(&self, lens: Lens, op: Op) -> impl Iterator<Item = &Pattern> {
        self.module.patterns.list.iter().filter(move |pattern| pattern.starts_from(&lens, op))
    }

    /// The op itself if the diff still shows it, and otherwise what stands for it.
    fn op_at(&self, target: Target) -> Option<(Lens<'_>, Op)> {
        let scene = &self.timeline.scene;
        let (lens, entity) = scene.locate(target).or_else(|| scene.locate(self.timeline.follow(target)))?;
        match entity {
            Entity::Value(value) => Some((lens, lens.defining_op(value)?)),
            Entity::Op(op) | Entity::Symbol(op) => Some((lens, op)),
            _ => None,
        }
    }

    /// All that keeps the patterns from matching the op, as one reason to light up.
    pub(super) fn mismatches(&self, lens: Lens, entity: Entity) -> Option<Why> {
        let (Entity::Op(op), true) = (entity, self.shows_patterns()) else { return None };
        let misses = self.patterns_from(lens, op).filter_map(|pattern| Some(pattern.bind(&lens, op).err()?.why));
        misses.reduce(|mut all, why| {
            all.mentions.extend(why.mentions);
            all.evidence.extend(why.evidence);
            all
        })
    }
}

impl Frame<'_> {
    pub(super) fn patterns_view(&self) -> Option<PatternsView> {
        if !self.shows_patterns() {
            return None;
        }
        let (text, pass) = (&self.document.patterns, self.patterns_pass());
        let mut report = Report::new(self);
        let selected = self.selection.current.and_then(|target| self.op_at(target));
        let rewritten = report.add_rewrite_in_sight();
        selected.filter(|&(_, op)| Some(op) != rewritten).inspect(|&(lens, op)| report.add_op(lens, op));
        if let Some((step, pass)) = pass {
            if report.view.sections.is_empty() {
                report.add_pass(step, pass);
            }
            let checked = self.pattern_check.iter().filter(|check| check.0 == step).map(|check| check.1.clone());
            let stopped = pass.error.as_ref().filter(|_| self.module.patterns.error().is_none());
            report.view.sections.splice(..0, checked.chain(stopped.map(|error| report::stop(step, pass, error))));
        }
        let problems = problems(text, 0, &self.module.patterns.diagnostics);
        Some(PatternsView { problems, step: pass.map(|(step, _)| step), ..report.view })
    }

    /// A pattern that matches the selected op, with the pinned ones and those of a slice.
    pub(super) fn pattern_draft(&self) -> Result<String, String> {
        let targets = self.selection.current.iter().chain(&self.selection.pins);
        let chosen: Vec<(Lens, Op)> = targets.filter_map(|&target| self.op_at(target)).collect();
        // Both sides of a run's diff have the same ids.
        let lens = chosen.iter().map(|(lens, _)| *lens).find(|lens| lens.is_old).unwrap_or(self.scene.lens());
        let sliced = self.sliced.iter().flat_map(|sliced| sliced.ops.iter().copied());
        let mut ops: Vec<Op> = chosen.iter().map(|&(_, op)| op).chain(sliced).collect();
        if ops.iter().any(|&op| !lens.has(Entity::Op(op))) {
            return Err("Some of these ops are from before the step in sight, and some from after it.".to_owned());
        }
        ops.sort_by_cached_key(|&op| (lens.row_of(Entity::Op(op)), op));
        ops.dedup();
        self.module.patterns.draft(&self.document.patterns, &lens, &ops, &|value| lens.value_name(value))
    }
}
