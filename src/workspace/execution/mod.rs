//! Run: executes the module in sight, shows its values, steps through it, and compares the results of the steps.
//!
//! What to run is part of the view, so a link, an edit, another step or a new worker runs it again unasked. Such an
//! execution gets only a small budget. The leave to take longer is given by an action and is never stored, so nothing
//! that was cancelled starts again, and no link can keep the page busy.

mod execute;
mod heat;
mod lines;
mod panel;
mod recorder;
mod setup;
mod summary;
mod tape;
mod verdicts;

pub use setup::read_array;

use super::Session;
use super::protocol::{Direction, Execute, Panel, Progress, RunOptions};
use super::scene::{Element, Entity, Side};
use crate::interpreter::{Limits, StopKind};
use crate::ir::Diagnostic;
use execute::{Execution, Refusal};
use tape::{Cursor, Site};
use verdicts::Verdicts;

/// A few tenths of a second.
const UNASKED_BUDGET: u64 = 20_000_000;
const SEEDS_TRIED: u32 = 16;

#[derive(Default)]
pub struct Runner {
    /// The scene's revision and the options that `form` and `execution` are of.
    inputs: Option<(u32, RunOptions)>,
    form: panel::Form,
    /// `None` unless values are wanted.
    execution: Option<Result<Execution, Refusal>>,
    /// What the last execution that was asked for took. Its neighbours may take about as long.
    accepted_cost: u64,
    verdicts: Option<Verdicts>,
}

/// The interpreter relies on the verifier, and half-way through a pass the IR may not satisfy it.
fn check(side: &Side) -> Result<(), String> {
    if side.diagnostics.iter().any(Diagnostic::is_error) {
        return Err("the IR has errors".into());
    }
    crate::analysis::verify(&side.ir).map_err(|error| format!("the IR does not verify here: {:.300}", error.message))
}

impl Session {
    fn run_options(&self) -> &RunOptions {
        &self.viewport.options.run
    }

    fn execution(&self) -> Option<&Execution> {
        let is_current = self.runner.inputs.as_ref().is_some_and(|inputs| inputs.0 == self.timeline.revision());
        self.runner.execution.as_ref()?.as_ref().ok().filter(|_| is_current)
    }

    /// Brings what Run shows up to date with the scene and the options, as far as that is quick.
    pub(super) fn refresh_execution(&mut self, report: &mut dyn FnMut(Progress)) {
        self.refresh_verdicts(report);
        let options = self.run_options();
        if !options.values && self.viewport.options.panel != Panel::Run {
            (self.runner.inputs, self.runner.execution) = (None, None);
            return;
        }
        let inputs = (self.timeline.revision(), RunOptions { compare: false, ..options.clone() });
        if self.runner.inputs.as_ref() != Some(&inputs) {
            self.runner.form = panel::Form::new(&self.timeline.scene.after, &inputs.1);
            self.runner.inputs = Some(inputs);
            let budget = (UNASKED_BUDGET + 2 * self.runner.accepted_cost).min(Limits::default().fuel);
            self.execute(budget, None, report);
        }
    }

    fn execute(&mut self, budget: u64, moment: Option<u32>, report: &mut dyn FnMut(Progress)) {
        // The old tape goes first, as wasm's memory never shrinks.
        self.runner.execution = None;
        let (side, options) = (&self.timeline.scene.after, self.run_options());
        if !options.values {
            return;
        }
        let execution = check(side)
            .map_err(Refusal::Because)
            .and_then(|()| Execution::new(&side.ir, options, budget, moment, report));
        self.runner.execution = Some(match execution {
            Ok(execution) if execution.is_over_budget() && budget < Limits::default().fuel => Err(Refusal::TooLong),
            Err(Refusal::TooLong) if budget == Limits::default().fuel => {
                Err(Refusal::Because("its arguments are too large".into()))
            }
            other => other,
        });
    }

    pub(super) fn act_on_execution(&mut self, action: Execute, report: &mut dyn FnMut(Progress)) {
        let options = &mut self.viewport.options.run;
        if action == Execute::CompareSteps {
            options.compare = true;
            return self.compare_steps(report);
        }
        options.values = true;
        self.refresh_execution(report);
        if action == Execute::Run && matches!(self.runner.execution, Some(Err(Refusal::TooLong))) {
            self.execute(Limits::default().fuel, None, report);
            let finished = self.execution().filter(|execution| !execution.is_over_budget());
            self.runner.accepted_cost = finished.map_or(0, |execution| execution.cost);
        }
        if action == Execute::Run {
            self.avoid_trapping_seed(report);
        }
        let Some(execution) = self.execution() else { return };
        let (tape, now) = (&execution.tape, execution.cursor.moment);
        let moment = match action {
            Execute::Run | Execute::CompareSteps => None,
            Execute::To(moment) => moment,
            Execute::Op(Direction::Forward) => now.map(|now| now + 1),
            Execute::Op(Direction::Back) => Some(now.unwrap_or(tape.length).saturating_sub(1)),
            Execute::Round(direction) => {
                let rounds = now.and_then(|now| tape.moment(now)).map_or([None; 2], |moment| moment.rounds);
                rounds[usize::from(direction == Direction::Forward)].or(now)
            }
            Execute::FirstNan => execution.first_nan(&self.timeline.scene.after.ir).map(|(moment, _)| moment).or(now),
        };
        self.go_to_moment(moment.filter(|&moment| moment < tape.length), report);
        self.reveal_moment(action == Execute::FirstNan);
    }

    /// A drawn index may lie outside a drawn array, which says little about the program. So if the user has chosen
    /// neither a seed nor an argument, a few more seeds are tried.
    fn avoid_trapping_seed(&mut self, report: &mut dyn FnMut(Progress)) {
        let (options, ir) = (self.run_options(), &self.timeline.scene.after.ir);
        let traps = |execution: &Execution| execution.outcome.as_ref().is_err_and(|stop| stop.kind == StopKind::Trap);
        if options.seed != 0 || !setup::is_all_drawn(options) || !self.execution().is_some_and(traps) {
            return;
        }
        let budget = UNASKED_BUDGET / u64::from(SEEDS_TRIED);
        let is_sound = |&seed: &u32| {
            let tried = Execution::new(ir, &RunOptions { seed, ..options.clone() }, budget, None, &mut |_| {});
            tried.is_ok_and(|execution| execution.outcome.is_ok())
        };
        if let Some(seed) = (1..SEEDS_TRIED).find(is_sound) {
            self.notice = Some(format!("The arguments of seed 0 make it trap, so these are of seed {seed}."));
            self.viewport.options.run.seed = seed;
            self.refresh_execution(report);
        }
    }

    fn go_to_moment(&mut self, moment: Option<u32>, report: &mut dyn FnMut(Progress)) {
        let Some(Ok(execution)) = &mut self.runner.execution else { return };
        if moment.is_none_or(|moment| execution.tape.stretch().contains(&moment)) {
            execution.cursor = Cursor::new(&execution.tape, moment);
        } else {
            let budget = execution.budget;
            self.execute(budget, moment, report);
        }
    }

    /// Where the execution stands: at a moment, or at the op that stopped it.
    fn current_site(&self) -> Option<Site> {
        let execution = self.execution()?;
        match execution.cursor.moment {
            Some(moment) => Some(execution.tape.moment(moment)?.site),
            None => execution.stop()?.op.map(Site::Done),
        }
    }

    fn current_row(&self) -> Option<u32> {
        let side = &self.timeline.scene.after;
        side.row_of(match self.current_site()? {
            Site::Block(block) => Element::Header(block),
            Site::Call(op) | Site::Done(op) => Element::Op(op),
        })
    }

    fn reveal_moment(&mut self, selects: bool) {
        if selects && let Some(op) = self.current_site().and_then(|site| site.op(&self.timeline.scene.after.ir)) {
            self.selection.select(Some(Entity::Op(op).target()));
        }
        if let Some(row) = self.current_row() {
            self.reveal_row(row, false);
        }
    }
}
