//! The steps that are texts that another compiler wrote: a pass log, two files, or two logs.
//!
//! Each step is read when it is shown. Ids differ from text to text, so a structural diff carries the selection across.

mod account;
mod carry;
mod inputs;
mod life;
mod staging;
#[cfg(test)]
mod tests;
mod two_logs;

pub use inputs::Inputs;

use super::phrasing::counted;
use super::protocol::{Position, Problem, Section, Step, Target, Text, TimelineKind, Tone};
use super::scene::Scene;
use super::search::Pattern;
use super::step_source::StepSource;
use crate::dumps::{Effect, When};
use life::Tracer;
use std::cell::RefCell;

pub struct TextSteps {
    inputs: Inputs,
    /// The step in sight, and the step that it is compared with, if the user chose one.
    shown: (usize, Option<usize>),
    /// Those of the step in sight, each with its offset in the module.
    problems: Vec<(Problem, u32)>,
    /// Where the selection was last seen, while it is in neither side.
    absent: Option<carry::Sighting>,
    tracer: RefCell<Tracer>,
}

impl TextSteps {
    pub fn new(inputs: Inputs) -> Self {
        Self { inputs, shown: (0, None), problems: Vec::new(), absent: None, tracer: RefCell::default() }
    }
}

impl StepSource for TextSteps {
    fn kind(&self) -> TimelineKind {
        match self.inputs {
            Inputs::Files(_) => TimelineKind::TwoFiles,
            Inputs::Log(_, None) => TimelineKind::Log,
            Inputs::Log(_, Some(_)) => TimelineKind::TwoLogs,
        }
    }

    fn step_count(&self) -> u32 {
        self.inputs.log().map_or(2, |log| log.steps() as u32)
    }

    fn title(&self, step: u32) -> &str {
        match &self.inputs {
            Inputs::Files(files) => &files[step as usize].name,
            Inputs::Log(log, _) => log.header(step as usize).title(),
        }
    }

    fn is_unchanged(&self, step: u32) -> bool {
        let step = step as usize;
        match &self.inputs {
            Inputs::Files([first, second]) => step == 1 && first.text == second.text,
            Inputs::Log(log, _) if log.header(step).failed => false,
            Inputs::Log(log, None) => log.effect(step) == Effect::Unchanged,
            Inputs::Log(log, Some(other)) => other.has_same_dump(log, step),
        }
    }

    fn step(&self, scene: &Scene, index: u32, selection: Option<Target>) -> Step {
        let title = crate::input::shortened(self.title(index), 200);
        let (step, at) =
            (Step { index, title, unchanged: self.is_unchanged(index), ..Step::default() }, index as usize);
        let log = match &self.inputs {
            Inputs::Files(files) => return Step { size: super::render::byte_count(files[at].text.len()), ..step },
            Inputs::Log(log, _) => log,
        };
        let header = log.header(at);
        let when = if header.when == When::Before { "before" } else { "" };
        let size = log.size(at) as usize;
        let growth = match log.effect(at) {
            Effect::Changed { growth } => super::run::growth(size.saturating_add_signed(-growth as isize), size),
            Effect::Unknown | Effect::Unchanged => String::new(),
        };
        Step {
            detail: crate::input::shortened(format!("{when} {}", log.subject(at)).trim(), 200),
            size: counted(size, "line"),
            growth,
            failed: header.failed,
            notes: log.notes(at).count() as u32,
            fate: selection.and_then(|target| self.life(scene, target)?.fate_at(at)).map(str::to_owned),
            ..step
        }
    }

    fn show(&mut self, scene: &mut Scene, position: Position, base: Option<u32>, carried: &mut [Option<Target>]) {
        let shown = (position.step as usize, base.map(|base| base as usize));
        let staged = self.scene_at(shown, scene);
        self.carry(scene, &staged, shown.0, carried);
        (*scene, self.shown) = (staged, shown);
        self.problems = self.place_problems(&scene.after);
    }

    fn caption(&self, scene: &Scene, _: Position) -> (Text, Tone) {
        self.describe_step(scene)
    }

    fn about_target(&self, scene: &Scene, _: Position, target: Target) -> [Vec<Section>; 2] {
        [account::absence(scene, target).into_iter().collect(), self.history(scene, target).into_iter().collect()]
    }

    fn about_position(&self, _: &Scene, _: Position) -> Vec<Section> {
        self.inputs.log().map_or_else(Vec::new, |log| account::about_dump(log, self.shown.0))
    }

    fn problems(&self) -> Option<&[(Problem, u32)]> {
        Some(&self.problems)
    }

    fn match_counter<'a>(&'a self, _: &Scene, pattern: &'a Pattern) -> Box<dyn FnMut(u32) -> u32 + 'a> {
        Box::new(|step| match self.inputs.log() {
            Some(log) => pattern.count_in(log.dump(step as usize)),
            None => pattern.count_in(&self.inputs.text_at(step as usize)),
        })
    }

    fn first_difference(&mut self) -> Option<u32> {
        let Inputs::Log(log, Some(other)) = &self.inputs else { return None };
        other.first_difference(log).map(|step| step as u32)
    }

    fn trace_further(&mut self) {
        self.tracer.get_mut().extend_budget();
    }
}
