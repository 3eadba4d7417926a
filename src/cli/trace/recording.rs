//! A command's passes, replayed one at a time, and the log that tells of them.

use super::inside::{Inside, Pass, module_text};
use crate::cli::Failure;
use crate::cli::tool::{Command, Fault, Run, Stage, Tool, stages};
use crate::dumps::{Log, Record, TracedPass};
use crate::input::shortened;

const DIVERGENCE: &str = "the replay does not end in the command's real output; a pass may depend on the order of uses, \
                          which text does not hold, or on locations, which --mlir-print-debuginfo keeps";

/// Gets a line on what is being done.
pub type Progress<'a> = &'a (dyn Fn(String) + Sync);

pub struct Recording {
    command: Command,
    /// Empty if the passes could not be replayed.
    steps: Vec<Step>,
    /// The module before the first step. Without steps, the tool's own log.
    start: String,
    /// What the user should know of the trace as a whole.
    pub warning: Option<String>,
    /// How the command itself ended, if not well.
    pub fault: Option<Fault>,
}

struct Step {
    stage: Stage,
    run: Run,
    inside: Option<Inside>,
}

fn refusal(tool: &Tool, run: &Run) -> Failure {
    let fault = run.fault.as_ref().map_or("printed no IR".into(), Fault::to_string);
    Failure::input(format!("{} {fault}\n{}", tool.name(), shortened(&run.stderr, 4000)))
}

/// The command's input, as the tool prints it. A reproducer's pipeline is no part of that.
fn printed_input(tool: &Tool, command: &Command) -> Result<String, Failure> {
    let print = |file: Option<&String>, stdin| {
        let run = tool.run(&command.words(file), stdin);
        if run.fault.is_none() { Ok(module_text(&run.stdout)) } else { Err(refusal(tool, &run)) }
    };
    let text = print(command.file.as_ref(), &command.stdin)?;
    let Some((above, rest)) = text.split_once("\n    mlir_reproducer: {\n") else { return Ok(text) };
    let below = rest.split_once("    }").map_or("", |(_, below)| below);
    let above = if below.starts_with(',') { above } else { above.trim_end_matches(',') };
    print(None, format!("{above}{}", below.trim_start_matches(',')).as_bytes())
}

impl Recording {
    /// Runs the command, and then each of its passes on the output of the one before.
    pub fn replay(tool: &Tool, command: Command, progress: Progress) -> Result<Self, Failure> {
        progress("running the command".into());
        let real = Self::run_whole(tool, &command, "--dump-pass-pipeline");
        let stages = match stages(&real.stderr) {
            Some(stages) if stages.is_empty() => {
                return Err(Failure::usage("the command runs no pass; for a reproducer, add --run-reproducer"));
            }
            Some(stages) => stages,
            None if real.stderr.contains("'--dump-pass-pipeline'") => {
                return Self::of_plain_log(tool, command, "it cannot be asked to run one pass, as mlir-opt can");
            }
            None => return Err(refusal(tool, &real)),
        };
        let start = printed_input(tool, &command)?;
        let mut recording = Self { command, steps: Vec::new(), start, warning: None, fault: real.fault.clone() };
        let count = stages.len();
        for (index, stage) in stages.into_iter().enumerate() {
            progress(format!("pass {} of {count}: {}", index + 1, stage.flag()));
            let pass = Pass { tool, command: &recording.command, stage: &stage, input: recording.module(index) };
            let mut run = pass.run(&["--mlir-print-ir-after-failure", "--mlir-print-ir-module-scope"]);
            run.stdout = module_text(&run.stdout);
            let fault = run.fault.clone();
            if fault.as_ref().is_some_and(|fault| real.fault.is_none() && *fault != Fault::Interrupted) {
                let why = format!("{} fails when it runs alone", stage.flag());
                return Self::of_plain_log(tool, recording.command, &why);
            }
            recording.steps.push(Step { stage, run, inside: None });
            if fault.is_some() {
                recording.fault = fault;
                return Ok(recording);
            }
        }
        recording.warning = match &real.fault {
            None if module_text(&real.stdout) == recording.module(count) => None,
            None => Some(DIVERGENCE.into()),
            Some(fault) => Some(format!("the command {fault}, but its passes succeed one at a time\n{}", real.stderr)),
        };
        Ok(recording)
    }

    fn run_whole(tool: &Tool, command: &Command, flag: &str) -> Run {
        let words = command.passes.iter().chain(&command.file).map(String::as_str).chain([flag]);
        tool.run(&command.words(words), &command.stdin)
    }

    fn of_plain_log(tool: &Tool, command: Command, why: &str) -> Result<Self, Failure> {
        let run = Self::run_whole(tool, &command, "--mlir-print-ir-after-all");
        if Log::index(run.stderr.clone().into()).is_none() {
            return Err(refusal(tool, &run));
        }
        let warning = Some(format!("the passes of {} are shown whole, since {why}", tool.name()));
        Ok(Self { command, steps: Vec::new(), start: run.stderr, warning, fault: run.fault })
    }

    /// The module at a step of the log. Step 0 is the input.
    fn module(&self, step: usize) -> &str {
        step.checked_sub(1).map_or(&self.start, |index| &self.steps[index].run.stdout)
    }

    pub fn command(&self) -> &Command {
        &self.command
    }

    pub fn passes(&self) -> usize {
        self.steps.len()
    }

    /// Goes into the pass of a step of the log, unless there is none or that is done.
    pub fn enter(&mut self, tool: &Tool, step: usize, progress: Progress) {
        let count = self.passes();
        let Some(Step { stage, run, inside: None }) = step.checked_sub(1).and_then(|index| self.steps.get(index))
        else {
            return;
        };
        let pass = Pass { tool, command: &self.command, stage, input: self.module(step - 1) };
        let report = |found| progress(format!("inside pass {step} of {count}: {}, rewrite {found}", stage.flag()));
        report(0);
        let inside = pass.enter(run.fault.is_none().then_some(&run.stdout), &report);
        self.steps[step - 1].inside = Some(inside);
    }

    pub fn rewrites(&self) -> usize {
        self.steps.iter().filter_map(|step| step.inside.as_ref()).map(|inside| inside.rewrites).sum()
    }

    /// What went wrong in the last pass, if anything did.
    pub fn failure(&self, tool: &Tool) -> Option<String> {
        let Step { stage, run, inside } = self.steps.last()?;
        let cause = inside.as_ref().and_then(|inside| inside.cause.as_ref()).map(|cause| format!("; {cause}"));
        Some(format!("{} {} in {}{}", tool.name(), run.fault.as_ref()?, stage.flag(), cause.unwrap_or_default()))
    }

    /// `id` is what the server calls the trace.
    pub fn log(&self, tool: &Tool, id: &str) -> String {
        let mut log = String::new();
        let summary = |pass: TracedPass| Record::Pass(TracedPass { tool: tool.name(), trace: id.into(), ..pass });
        let dump = |when, stage: &Stage, failed, module| {
            format!("// -----// IR Dump {when} {}{failed}: {} //----- //\n{module}\n\n", stage.flag(), stage.pass)
        };
        let warning = self.warning.as_ref().map(|warning| format!("warning: {warning}\n")).unwrap_or_default();
        let Some(first) = self.steps.first() else { return warning + &self.start };
        summary(TracedPass::default()).write(&mut log);
        log += &dump("Before", &first.stage, "", self.module(0));
        for (index, Step { stage, run, inside }) in self.steps.iter().enumerate() {
            let pending = TracedPass { is_pending: true, ..TracedPass::default() };
            summary(inside.as_ref().map_or(pending, |inside| inside.summary.clone())).write(&mut log);
            log.extend(inside.as_ref().map(|inside| inside.records.as_str()));
            let said = if run.stderr.is_empty() { String::new() } else { run.stderr.trim_end().to_owned() + "\n" };
            if said.contains("<stdin>:") {
                log += &format!("note: <stdin> is the module of step {index}\n");
            }
            log += &match &run.fault {
                None => said + &dump("After", stage, "", self.module(index + 1)),
                Some(Fault::Error) if said.contains("// -----// IR Dump After") => said + "\n\n",
                // The module is the last that was whole.
                Some(_) => {
                    let failure = self.failure(tool).unwrap_or_default();
                    format!("error: {failure}\n{said}{}", dump("After", stage, " Failed", self.module(index)))
                }
            };
        }
        log + &warning
    }
}
