//! What fills the timeline: a pipeline that opscope ran, a pass log, or two inputs compared.

use super::logs::LoggedPass;
use super::protocol::{
    Event, Position, Problem, Remark, Section, Step, Target, Text, TimelineKind, Tone, Until, Window, Windowed,
};
use super::run::Run;
use super::scene::{Lens, Scene};
use super::search::Pattern;
use super::step_tree::Node;
use crate::ir::{Ir, Op, Why};
use crate::rewrite::Stage;
use crate::syntax::Names;

/// Gets a step's whole module, or `None` if it is that of the step before.
pub type ModuleVisitor<'a> = dyn FnMut(Option<(&Ir, &Names)>) + 'a;

/// The methods that only one kind of source can answer have defaults.
pub trait StepSource {
    fn kind(&self) -> TimelineKind;

    /// Step 0 included.
    fn step_count(&self) -> u32;

    /// It must be cheap: the filter asks for every step.
    fn title(&self, step: u32) -> &str;

    /// Whether the step is known to change nothing.
    fn is_unchanged(&self, step: u32) -> bool;

    fn step(&self, scene: &Scene, step: u32, selection: Option<Target>) -> Step;

    /// Shows the position, as a diff against `base` or else what precedes it, and sets the scene's alignment.
    /// A source whose ids differ from step to step translates the `carried` targets, or drops them.
    fn show(&mut self, scene: &mut Scene, position: Position, base: Option<u32>, carried: &mut [Option<Target>]);

    fn caption(&self, scene: &Scene, position: Position) -> (Text, Tone);

    /// What the inspector says of the selection over the timeline: sections before the four queries, and after them.
    fn about_target(&self, scene: &Scene, position: Position, target: Target) -> [Vec<Section>; 2];

    fn about_position(&self, scene: &Scene, position: Position) -> Vec<Section>;

    /// Gives each step's number of matches, if asked for the steps in order. In a log, those of the step's own dump.
    fn match_counter<'a>(&'a self, scene: &Scene, pattern: &'a Pattern) -> Box<dyn FnMut(u32) -> u32 + 'a>;

    /// The step at which a log failed, and the op at fault there.
    fn failure(&self) -> Option<(u32, Option<Target>)> {
        None
    }

    fn about_failure(&self, _: &Scene) -> Option<Section> {
        None
    }

    /// Visits every step, in order.
    fn visit_modules(&self, scene: &Scene, visit: &mut ModuleVisitor);

    /// If these are the steps of passes that opscope ran.
    fn run(&self) -> Option<&Run> {
        None
    }

    /// What stands for the target in the scene, if it has been replaced or is yet to replace another.
    fn follow(&self, _: &Scene, _: Position, target: Target) -> Target {
        target
    }

    fn rewrite_count(&self, step: u32) -> u32;

    /// Whether the scene at a rewrite has the IR around that rewrite. Debug output gives only that of its pass.
    fn has_ir_of_rewrite(&self) -> bool {
        true
    }

    /// Whether a live tool could tell more of the step.
    fn has_untraced_rewrites(&self, _step: u32) -> bool {
        false
    }

    fn events(&self, scene: &Scene, step: u32, window: Window) -> Windowed<Event>;

    /// The reason for the rewrite at this position.
    fn reason(&self, _: Position) -> Option<&Why> {
        None
    }

    /// The pass in sight with a copy of its input; at step 0, the first pass. Without passes, the module as it stands.
    fn pass_input(&self, scene: &Scene, _: Position) -> (Ir, Option<Stage>) {
        (scene.after.ir.clone(), None)
    }

    /// What the step's pass said of the op, in rewriting or refusing it.
    fn decision(&self, _: &Scene, _step: u32, _: Op) -> Option<Text> {
        None
    }

    /// A few words at the end of the op's line.
    fn remark(&self, _: Lens, _: Position, _: Op) -> Option<Remark> {
        None
    }

    /// The first later position at which the condition holds, or why there is none.
    fn find(&self, scene: &mut Scene, from: Position, until: &Until) -> Result<Position, String>;

    /// If each step is a text of its own: the problems of the one in sight, each with its offset in the module.
    fn problems(&self) -> Option<&[(Problem, u32)]> {
        None
    }

    /// Reads more of a log for the selection's history.
    fn trace_further(&mut self) {}

    /// Of two logs, the first step at which they differ, or else the words for their agreement.
    fn first_difference(&mut self) -> Result<u32, String> {
        Err("No step differs.".into())
    }

    /// The steps as the timeline lists them, if not by their numbers.
    fn order(&self) -> Option<&[u32]> {
        None
    }

    /// Every step, in groups. `None` lists them flat.
    fn groups(&self) -> Option<Vec<Node>> {
        None
    }

    /// Whether `groups` takes long enough to wait until the user asks.
    fn is_slow_to_group(&self) -> bool {
        false
    }

    /// What steps do to the target, for the groups that hide them.
    fn fates(&self, _: &Scene, _: Target) -> Vec<(u32, &'static str)> {
        Vec::new()
    }

    /// If the step in sight is of a log: the pass whose work it shows, or why that cannot be told.
    fn logged_pass(&self) -> Option<Result<LoggedPass, String>> {
        None
    }
}
