//! `opscope bisect`: the first pass, and the first rewrite, after which a program computes something else.

use super::tool::{Fault, Script};
use super::{Failure, diff, files, modules};
use crate::dumps::{Log, When};
use crate::equivalence::bisect::{Bisection, Check, Checked, Position, Status, bisect};
use crate::equivalence::{Difference, SameResults, TOLERANCE, Trial};
use crate::input::shortened;
use crate::interpreter::{Limits, literal};
use crate::ir::Type;
use crate::workspace::phrasing::counted;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

/// More than the page tries, since nobody waits for each answer. A costly program gets fewer.
const SETS: usize = 200;
/// As in `git bisect run`.
const SKIP_STATUS: &str = ": 125";
const MAX_DIFF_LINES: usize = 120;
const MAX_SHOWN_VALUES: usize = 12;

/// Find the first pass of a log, and the first rewrite of a trace, after which the program computes something else
#[derive(clap::Args)]
#[command(after_help = format!("\
Examples:
  opscope trace -o run.log -- my-opt in.mlir --my-pipeline && opscope bisect run.log
  opscope bisect passes.log --arg='0.5 : f32'
  opscope bisect passes.log --test 'my-runner \"$1\" | grep -q 42'

{TOLERANCE}"))]
pub struct Arguments {
    /// A pass log or a trace
    log: PathBuf,
    #[command(flatten)]
    running: Running,
    /// Your own check, which succeeds on a good module and exits with 125 on one that it cannot judge. `sh` runs it in
    /// a scratch folder, with the module's path as $1
    #[arg(long, value_name = "CMD", conflicts_with = "Running")]
    test: Option<String>,
    /// How long one run of that check may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// How the interpreter runs a module that is to be compared.
#[derive(clap::Args)]
pub struct Running {
    /// The function to run [default: main, or else each public one]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The next argument, as for `opscope run`. For the rest, many are tried
    #[arg(long = "arg", value_name = "LITERAL", allow_hyphen_values = true)]
    values: Vec<String>,
    /// Draw the arguments from this seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop a run after about this many scalar operations
    #[arg(long, value_name = "N", default_value_t = Limits::default().fuel)]
    fuel: u64,
}

impl Running {
    pub fn trial(&self) -> Result<Trial, Failure> {
        let read = |text: &String| match text.ends_with(".npy") {
            true => super::run::read_argument(text, None).map(|data| literal(&data, Type::i64())),
            false => Ok(text.clone()),
        };
        let arguments = self.values.iter().map(read).collect::<Result<_, _>>()?;
        Ok(Trial { entry: self.entry.clone(), arguments, seed: self.seed, sets: SETS, fuel: self.fuel })
    }
}

impl Check for Script {
    type Evidence = String;

    fn start(&mut self, module: &str) -> Result<Result<(), String>, String> {
        match self.check(module)? {
            Status::Good => Ok(Ok(())),
            Status::Unchecked(why) => Ok(Err(why)),
            Status::Bad(objection) => Err(format!("where it should still succeed, {objection}")),
        }
    }

    fn check(&mut self, module: &str) -> Checked<String> {
        let Err(objection) = self.test(module) else { return Ok(Status::Good) };
        let words = format!("the test {}", objection.describe());
        match &objection.fault {
            Fault::Interrupted | Fault::NotStarted(_) => Err(words),
            Fault::Crash(status) if status.ends_with(SKIP_STATUS) => Ok(Status::Unchecked("the test skips it".into())),
            _ => Ok(Status::Bad(words)),
        }
    }
}

#[derive(Serialize, Default)]
struct Answer {
    step: Option<usize>,
    rewrite: Option<usize>,
    pattern: Option<String>,
    /// The flag of the pass whose work the step shows.
    pass: Option<String>,
    message: String,
    #[serde(flatten)]
    difference: Option<Difference>,
    not_run: Vec<NotRun>,
    /// The functions that could be run at no step, each with the reason.
    functions_not_run: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct NotRun {
    step: usize,
    rewrite: Option<usize>,
    why: String,
    /// It lies between the last good module and the first bad one.
    suspect: bool,
}

/// As `opscope steps --show` takes it.
fn number((step, rewrite): Position) -> String {
    rewrite.map_or(step.to_string(), |rewrite| format!("{step}.{rewrite}"))
}

impl Answer {
    /// `claims` word what is bad about a step, and that none is.
    fn new<E>(log: &Log, found: &Bisection<E>, claims: [&str; 2]) -> Self {
        let suspects = Vec::from_iter(found.suspects());
        let not_run = found.unchecked.iter().map(|&(position @ (step, rewrite), ref why)| NotRun {
            step,
            rewrite,
            why: why.clone(),
            suspect: suspects.contains(&position),
        });
        let mut answer = Self { not_run: not_run.collect(), ..Self::default() };
        let Some(culprit) = &found.culprit else {
            let which = if found.unchecked.is_empty() { "No step" } else { "Of those that could be run, none" };
            answer.message = format!("{which} {}.", claims[1]);
            return answer;
        };
        let (step, rewrite) = culprit.position;
        let passes = Vec::from_iter(log.credits(step).iter().map(|credit| log.header(credit.pass).title()));
        let event = rewrite.and_then(|number| log.work(step)?.rewrites.get(number - 1));
        let pattern = event.and_then(|event| event.pattern.as_deref());
        let within = match (event, pattern) {
            (None, _) => String::new(),
            (_, None) => " by a fold or other work outside its patterns".into(),
            (Some(event), Some(name)) => {
                let name = if name.is_empty() { "a pattern without a name".into() } else { format!("pattern {name}") };
                let line =
                    event.at.map(|(line, _)| format!(" from line {line} of step {}", step - 1)).unwrap_or_default();
                format!(", {name} on {}{line}", event.op)
            }
        };
        let pass = if passes.is_empty() {
            "a pass that the log does not show".into()
        } else {
            format!("pass {}", passes.join(" or "))
        };
        let kind = if rewrite.is_some() { "Rewrite" } else { "Step" };
        answer.message = format!("{kind} {} is the first {}: {pass}{within}.", number(culprit.position), claims[0]);
        if !suspects.is_empty() {
            answer.message += &format!(
                " But the fault may lie in anything after {}, the last that is known to be good.",
                number(culprit.last_good)
            );
        }
        Self {
            step: Some(step),
            rewrite,
            pattern: pattern.map(Into::into),
            pass: passes.last().map(|&it| it.into()),
            ..answer
        }
    }

    /// Neighbours that have one reason share a line.
    fn not_run_lines(&self) -> String {
        let runs = self.not_run.chunk_by(|a, b| a.why == b.why && b.step <= a.step + 1);
        let line = |run: &[NotRun]| {
            let [first, last] = [&run[0], &run[run.len() - 1]].map(|it| number((it.step, it.rewrite)));
            let which = if run.len() == 1 { format!("step {first}") } else { format!("steps {first} to {last}") };
            format!("Not run: {which}: {}\n", shortened(&run[0].why, 300))
        };
        let functions =
            self.functions_not_run.iter().map(|(name, why)| format!("Not run: @{name}: {}\n", shortened(why, 300)));
        runs.map(line).chain(functions).collect()
    }
}

/// Arguments, both results, and the first thing that differs.
pub fn difference_lines(difference: &Difference) -> Vec<String> {
    let mut lines = Vec::new();
    for (title, values) in
        [("arguments", &difference.arguments), ("before", &difference.before), ("after", &difference.after)]
    {
        let more = values.len().checked_sub(MAX_SHOWN_VALUES + 1).map(|more| format!("and {} more", more + 1));
        let shown = values.iter().take(MAX_SHOWN_VALUES).map(|value| shortened(value, 200)).chain(more);
        lines.extend(
            shown.enumerate().map(|(index, value)| format!("{:11}{value}", if index == 0 { title } else { "" })),
        );
    }
    lines.push(format!("{:11}{}", "differs", difference.summary));
    lines
}

fn diff_text<E>(found: &Bisection<E>) -> String {
    let Some(culprit) = &found.culprit else { return String::new() };
    let [before, after] = culprit.modules.clone().map(|text| modules::whole("", text.into()));
    let text = diff::for_terminal(before, after);
    let mut shown: String = text.split_inclusive('\n').take(MAX_DIFF_LINES).collect();
    if shown.len() < text.len() {
        let [good, bad] = [culprit.last_good, culprit.position].map(number);
        shown += &format!("… `opscope steps --show` prints {good} and {bad} whole.\n");
    }
    format!("\n{shown}")
}

/// What the steps are compared with, if that is not the compiler's input.
fn start_note<E>(log: &Log, found: &Bisection<E>) -> String {
    match found.starts[..] {
        [0] if log.header(0).when == When::After && found.culprit.is_none() => format!(
            "note: the log starts after {}, so that pass is not checked; `opscope trace` records the input too\n",
            log.header(0).title()
        ),
        [start] if start > 0 => format!("note: steps are compared with step {start}, the first that could be run\n"),
        _ => String::new(),
    }
}

fn search<C: Check>(arguments: &Arguments, log: &Log, check: &mut C) -> Result<Bisection<C::Evidence>, Failure> {
    let spinner = indicatif::ProgressBar::new_spinner();
    let found = bisect(log, check, &|position| {
        spinner.set_message(format!("step {} of {}", number(position), log.steps() - 1))
    });
    spinner.finish_and_clear();
    let found = found.map_err(|why| files::bad_input(&arguments.log, why))?;
    match found.unchecked.first() {
        Some((_, why)) if found.starts.is_empty() => {
            let hint = if arguments.test.is_none() {
                "\nnote: --test CMD uses a check of your own, for any dialect"
            } else {
                ""
            };
            Err(files::bad_input(&arguments.log, format!("no step can be run; at the first, {why}{hint}")))
        }
        _ => Ok(found),
    }
}

fn print<E>(
    arguments: &Arguments,
    log: &Log,
    found: &Bisection<E>,
    answer: &Answer,
    details: &[String],
) -> Result<(), Failure> {
    if arguments.json {
        return files::write_json(answer);
    }
    let details: String = details.iter().map(|line| format!("  {line}\n")).collect();
    let parts =
        [answer.message.clone() + "\n", details, answer.not_run_lines(), start_note(log, found), diff_text(found)];
    files::write_output(None, parts.concat())
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let log = Log::index(modules::read_text(&arguments.log)?).ok_or_else(|| {
        files::bad_input(
            &arguments.log,
            "it has no IR dump headers; make a log with `opscope trace` or --mlir-print-ir-after-all",
        )
    })?;
    if let Some(line) = &arguments.test {
        let found = search(&arguments, &log, &mut Script::new(line.clone(), Duration::from_secs(arguments.timeout))?)?;
        let details =
            Vec::from_iter(found.culprit.iter().flat_map(|culprit| culprit.evidence.lines().map(String::from)));
        return print(
            &arguments,
            &log,
            &found,
            &Answer::new(&log, &found, ["to fail the test", "fails the test"]),
            &details,
        );
    }
    let mut check = SameResults::new(arguments.running.trial()?);
    let found = search(&arguments, &log, &mut check)?;
    let healthy = format!("computes something else, on {} of arguments", counted(check.sets, "set"));
    let difference = found.culprit.as_ref().map(|culprit| culprit.evidence.clone());
    let details = difference.as_ref().map(difference_lines).unwrap_or_default();
    let functions_not_run = check.never_run.into_iter().collect();
    let answer =
        Answer { difference, functions_not_run, ..Answer::new(&log, &found, ["to compute something else", &healthy]) };
    print(&arguments, &log, &found, &answer, &details)
}
