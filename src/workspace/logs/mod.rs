//! The steps that are texts that another compiler wrote: a pass log, two files, or two logs.
//!
//! Each step is read when it is shown. Ids differ from text to text, so a structural diff carries the selection across.

mod account;
mod carry;
mod failure;
mod history;
mod inputs;
mod kin;
mod life;
mod logged_pass;
mod phases;
mod rewrites;
mod rows;
mod staging;
#[cfg(test)]
mod tests;
mod tree;
mod two_logs;

pub(super) use inputs::Inputs;
pub(super) use logged_pass::LoggedPass;
#[cfg(not(target_arch = "wasm32"))]
pub use rewrites::wording;
#[cfg(not(target_arch = "wasm32"))]
pub use two_logs::{LogStep, TwoLogs};

use super::protocol::{
    Event, Position, Problem, Section, Step, Target, Text, TimelineKind, Tone, Until, Window, Windowed,
};
use super::scene::Scene;
use super::search::Pattern;
use super::step_source::{ModuleVisitor, StepSource};
use super::step_tree::Node;
use crate::dumps::Effect;
use life::Tracer;
use std::cell::{OnceCell, RefCell};

/// To group a log's steps, all its dumps are compared. Up to this size, that takes a moment.
const MAX_BYTES_GROUPED_UNASKED: usize = 32 << 20;

pub(super) struct TextSteps {
    inputs: Inputs,
    titles: Vec<OnceCell<String>>,
    /// The step in sight, and the step that it is compared with, if the user chose one.
    shown: (usize, Option<usize>),
    /// The rewrite in sight, counted from 1.
    rewrite: Option<usize>,
    /// The scene is of that rewrite, so its ids are not those of the step's module.
    is_within_step: bool,
    accounts: RefCell<Option<rewrites::Accounts>>,
    /// Those of the step in sight, each with its offset in the module.
    problems: Vec<(Problem, u32)>,
    /// The old and the new definition of each alias that makes lines differ which read alike.
    changed_aliases: Vec<[String; 2]>,
    /// Where the selection was last seen, while it is in neither side.
    absent: Option<carry::Sighting>,
    tracer: RefCell<Tracer>,
    finding: OnceCell<Option<crate::diagnosis::Finding>>,
}

impl TextSteps {
    pub fn new(inputs: Inputs) -> Self {
        let titles = vec![OnceCell::new(); inputs.steps()];
        let (problems, changed_aliases, tracer, accounts) = Default::default();
        let (shown, rewrite, is_within_step) = Default::default();
        Self {
            inputs,
            titles,
            shown,
            rewrite,
            is_within_step,
            accounts,
            problems,
            changed_aliases,
            absent: None,
            finding: OnceCell::new(),
            tracer,
        }
    }
}

impl StepSource for TextSteps {
    fn kind(&self) -> TimelineKind {
        match self.inputs {
            Inputs::Files(_) => TimelineKind::TwoFiles,
            Inputs::Log(_, None) => TimelineKind::Log,
            Inputs::Log(_, Some(_)) | Inputs::Logs(_) => TimelineKind::TwoLogs,
        }
    }

    fn step_count(&self) -> u32 {
        self.inputs.steps() as u32
    }

    fn title(&self, step: u32) -> &str {
        let step = step as usize;
        self.titles[step].get_or_init(|| match (&self.inputs, self.inputs.dump(step)) {
            (Inputs::Files(files), _) => crate::input::shortened(&files[step].name, 200),
            (_, dump) => dump.map_or_else(String::new, |(log, step)| rows::title(log, step)),
        })
    }

    fn is_unchanged(&self, step: u32) -> bool {
        let step = step as usize;
        match &self.inputs {
            Inputs::Files([first, second]) => step == 1 && first.text == second.text,
            _ if self.inputs.dump(step).is_some_and(|(log, step)| log.header(step).failed) => false,
            Inputs::Log(log, file) => file.is_none() && log.effect(step) == Effect::Unchanged,
            Inputs::Logs(compared) => {
                let log_step = compared.log_steps[step];
                !compared.logs.differs(log_step) && compared.logs.parting() != Some(log_step)
            }
        }
    }

    fn step(&self, scene: &Scene, index: u32, selection: Option<Target>) -> Step {
        let at = index as usize;
        let row = match &self.inputs {
            Inputs::Files(files) => Step { size: super::render::byte_count(files[at].text.len()), ..Step::default() },
            Inputs::Log(log, _) => rows::row(log, at, String::new()),
            Inputs::Logs(compared) => {
                let (logs, log_step) = (&compared.logs, compared.log_steps[at]);
                let side = &logs.sides[log_step.side];
                let remark =
                    if logs.partner(log_step).is_none() { format!("only in {}", side.name) } else { String::new() };
                let whole = if log_step.side == 0 { (side.log.steps() - 1).to_string() } else { side.name.clone() };
                let numbering = Some(format!("step {} of {whole}", log_step.step));
                Step { numbering, ..rows::row(&side.log, log_step.step, remark) }
            }
        };
        let fate = selection.and_then(|target| self.life(scene, target)?.fate_at(at)).map(str::to_owned);
        self.with_work(Step {
            index,
            title: self.title(index).into(),
            unchanged: self.is_unchanged(index),
            fate,
            ..row
        })
    }

    fn order(&self) -> Option<&[u32]> {
        if let Inputs::Logs(compared) = &self.inputs { Some(&compared.order) } else { None }
    }

    fn groups(&self) -> Option<Vec<Node>> {
        match &self.inputs {
            Inputs::Files(_) => None,
            Inputs::Log(log, _) => Some(tree::of_log(log)),
            Inputs::Logs(compared) => {
                Some(tree::of_two_logs(compared.order.iter().map(|&step| (step, self.is_unchanged(step)))))
            }
        }
    }

    fn is_slow_to_group(&self) -> bool {
        matches!(&self.inputs, Inputs::Log(log, _) if log.bytes() > MAX_BYTES_GROUPED_UNASKED)
    }

    fn fates(&self, scene: &Scene, target: Target) -> Vec<(u32, &'static str)> {
        let life = self.life(scene, target);
        life.iter().flat_map(|life| &life.fates).map(|(&step, fate)| (step as u32, fate.word())).collect()
    }

    fn logged_pass(&self) -> Option<Result<LoggedPass, String>> {
        self.inputs.dump(self.shown.0).map(|(log, step)| LoggedPass::at(log, step))
    }

    fn show(&mut self, scene: &mut Scene, position: Position, base: Option<u32>, carried: &mut [Option<Target>]) {
        let shown = (position.step as usize, base.map(|base| base as usize));
        let rewrite = position.rewrite.map(|number| number as usize);
        let texts = rewrite.and_then(|number| self.rewrite_texts(shown.0, number));
        let is_within_step = texts.is_some();
        if is_within_step || self.is_within_step {
            self.tracer.get_mut().forget_selection();
        }
        let staged = self.scene_at(shown, texts, scene);
        self.carry(scene, &staged, shown.0, carried);
        (*scene, self.shown, self.rewrite, self.is_within_step) = (staged, shown, rewrite, is_within_step);
        self.accounts.take();
        self.changed_aliases = staging::changed_aliases(scene);
        self.problems = self.place_problems(&scene.after);
    }

    fn caption(&self, scene: &Scene, _: Position) -> (Text, Tone) {
        self.with_cause(self.describe_work(self.describe_step(scene)))
    }

    fn about_target(&self, scene: &Scene, _: Position, target: Target) -> [Vec<Section>; 2] {
        let [why_not, within_pass] = self.account_of_op(scene, target);
        [[account::absence(scene, target), why_not], [within_pass, self.history(scene, target)]]
            .map(|sections| sections.into_iter().flatten().collect())
    }

    fn failure(&self) -> Option<(u32, Option<Target>)> {
        self.failing_op()
    }

    fn about_failure(&self, scene: &Scene) -> Option<Section> {
        self.failure_card(scene)
    }

    fn about_position(&self, scene: &Scene, _: Position) -> Vec<Section> {
        let dump = self.inputs.dump(self.shown.0).map_or_else(Vec::new, |(log, step)| account::about_dump(log, step));
        self.about_rewrite()
            .into_iter()
            .chain(account::about_aliases(&self.changed_aliases))
            .chain(self.reports(scene))
            .chain(dump)
            .collect()
    }

    fn rewrite_count(&self, step: u32) -> u32 {
        self.work(step as usize).map_or(0, |(_, work)| work.rewrites.len() as u32)
    }

    fn has_ir_of_rewrite(&self) -> bool {
        self.is_within_step
    }

    fn has_untraced_rewrites(&self, step: u32) -> bool {
        self.hides_rewrites(step as usize)
    }

    fn events(&self, _: &Scene, step: u32, window: Window) -> Windowed<Event> {
        self.list_events(step as usize, window)
    }

    fn find(&self, scene: &mut Scene, from: Position, until: &Until) -> Result<Position, String> {
        self.first_where(scene, from, until)
    }

    fn problems(&self) -> Option<&[(Problem, u32)]> {
        Some(&self.problems)
    }

    fn match_counter<'a>(&'a self, _: &Scene, pattern: &'a Pattern) -> Box<dyn FnMut(u32) -> u32 + 'a> {
        Box::new(|step| match self.inputs.dump(step as usize) {
            Some((log, step)) => pattern.count_in(log.dump(step)),
            None => pattern.count_in(&self.inputs.text_at(step as usize)),
        })
    }

    fn visit_modules(&self, _: &Scene, visit: &mut ModuleVisitor) {
        let mut last = String::new();
        for step in 0..self.inputs.steps() {
            let is_same = step > 0 && self.kind() == TimelineKind::Log && self.is_unchanged(step as u32);
            let text = if is_same { None } else { Some(self.inputs.text_at(step)) };
            match text {
                Some(text) if *text != last => {
                    last.clone_from(&text);
                    let ir = crate::dialects::read_tolerantly(text).0;
                    visit(Some((&ir, &crate::syntax::Names::kept(&ir))));
                }
                _ => visit(None),
            }
        }
    }

    fn first_difference(&mut self) -> Result<u32, String> {
        let step = match &self.inputs {
            Inputs::Logs(compared) => {
                let parting = compared.logs.parting();
                compared
                    .log_steps
                    .iter()
                    .position(|&log_step| Some(log_step) == parting)
                    .ok_or_else(|| compared.logs.verdict())
            }
            inputs => {
                let read = |text| crate::dialects::read_tolerantly(text).0;
                let file = read(inputs.text_before(0));
                let differs = |&step: &usize| !crate::diff::compare(&file, &read(inputs.text_at(step))).is_empty();
                (0..inputs.steps()).find(differs).ok_or_else(|| "No step differs.".into())
            }
        };
        step.map(|step| step as u32)
    }

    fn trace_further(&mut self) {
        self.tracer.get_mut().extend_budget();
    }
}
