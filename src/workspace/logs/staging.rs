//! Reads a step's texts into a scene, and places their problems in the log.

use super::TextSteps;
use crate::dialects::read_tolerantly;
use crate::diff::{OpChange, SharedAliases, compare, source_line};
use crate::input::Lines;
use crate::ir::{Code, Diagnostic, Severity};
use crate::syntax::Names;
use crate::workspace::problems::problems;
use crate::workspace::protocol::Problem;
use crate::workspace::scene::{Alignment, Scene, Side};
use std::rc::Rc;
use std::sync::Arc;

/// The old and the new definitions of the aliases behind the scene's modified ops, as far as they changed.
pub fn changed_aliases(scene: &Scene) -> Vec<[String; 2]> {
    const MAX_OPS: usize = 1000;
    const MAX_ALIASES: usize = 20;
    const MAX_LINE_BYTES: usize = 4000;
    let Some((before, diff)) = scene.before.as_ref().zip(scene.diff.as_ref()) else { return Vec::new() };
    let (before, after) = (&before.ir, &scene.after.ir);
    if after.preamble().leading_aliases == 0 {
        return Vec::new();
    }
    let aliases = SharedAliases::new(before.source(), after.source());
    let modified = diff.entries.iter().filter(|entry| entry.change == OpChange::Modified).take(MAX_OPS);
    let lines = modified.filter_map(|entry| {
        source_line(before, entry.before?, MAX_LINE_BYTES).zip(source_line(after, entry.after?, MAX_LINE_BYTES))
    });
    let mut seen = rustc_hash::FxHashSet::default();
    let changed =
        lines.flat_map(|(old, new)| aliases.changed_behind(old, new)).filter(|[old, _]| seen.insert(old.name));
    changed
        .take(MAX_ALIASES)
        .map(|pair| pair.map(|alias| crate::input::shortened(alias.text, MAX_LINE_BYTES)))
        .collect()
}

impl TextSteps {
    /// A step shares a side with its neighbour, so `current` can spare reading it again.
    /// `rewrite` has the texts before and after a rewrite, to show in place of the whole step.
    pub(super) fn scene_at(
        &self,
        (step, base): (usize, Option<usize>),
        rewrite: Option<[Arc<String>; 2]>,
        current: &Scene,
    ) -> Scene {
        let side = |text: Arc<String>| {
            let mut known = current.before.iter().chain([&current.after]);
            known.find(|side| *side.ir.source() == text).map_or_else(
                || {
                    let (ir, diagnostics) = read_tolerantly(text.clone());
                    let names = Rc::new(Names::kept(&ir));
                    Side::new(ir, names, diagnostics, current.options)
                },
                Side::duplicate,
            )
        };
        let (before, after) = rewrite.map(|[before, after]| (before, after)).unzip();
        let mut scene = Scene::of(side(after.unwrap_or_else(|| self.inputs.text_at(step))), current.options);
        self.weigh_diagnostics(step, &mut scene.after.diagnostics);
        let earlier =
            base.map(|base| self.inputs.text_at(base)).or(before).unwrap_or_else(|| self.inputs.text_before(step));
        if earlier != *scene.after.ir.source() {
            let before = side(earlier);
            let diff = compare(&before.ir, &scene.after.ir);
            scene.alignment = Alignment::of_diff(&before, &scene.after, &diff);
            (scene.before, scene.diff) = (Some(before), Some(diff));
        }
        scene
    }

    fn weigh_diagnostics(&self, step: usize, diagnostics: &mut Vec<Diagnostic>) {
        let Some((log, step)) = self.inputs.dump(step) else { return };
        if !log.knows_whole_module(step) {
            diagnostics.retain(|diagnostic| !matches!(diagnostic.code, Code::UndefinedSymbol | Code::UndefinedAlias));
        }
        // The compiler's own verifier accepted this IR, so its dialects are probably of another version.
        if !log.header(step).failed && !log.is_cut_off(step) {
            let errors = diagnostics.iter_mut().filter(|diagnostic| diagnostic.severity == Severity::Error);
            errors.for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        }
    }

    pub(super) fn place_problems(&self, side: &Side) -> Vec<(Problem, u32)> {
        let (source, step) = (side.ir.source(), self.shown.0);
        let offsets = side.diagnostics.iter().map(|diagnostic| diagnostic.at);
        let mut placed: Vec<_> = problems(source, 0, &side.diagnostics).into_iter().zip(offsets).collect();
        if let Some(log) = self.inputs.log_with(step)
            && !placed.is_empty()
        {
            let (dump, first_line) = (log.dump(step), log.first_line_of_dump(step));
            let lines = Lines::new(dump);
            // A problem in a part of the module that an earlier dump printed goes on this one's header.
            for (problem, _) in &mut placed {
                let (before, after) = problem
                    .excerpt
                    .split_at(problem.excerpt.char_indices().nth(problem.caret as usize).map_or(0, |(at, _)| at));
                let before = before.trim_start();
                let found = dump.find(format!("{before}{}", after.trim_end_matches('…')).as_str());
                (problem.line, problem.column) = found.map_or((log.line(step), 1), |at| {
                    let (line, column) = lines.place((at + before.len()) as u32);
                    (first_line + line - 1, column)
                });
            }
        }
        placed
    }
}
