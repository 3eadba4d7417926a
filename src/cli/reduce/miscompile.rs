//! The goal that the tool's output computes something else than its input.

use super::compiler::Compiler;
use super::goal::Finding;
use crate::cli::bisect::difference_lines;
use crate::dialects::read;
use crate::equivalence::{Baseline, Trial, Verdict, public_functions};
use crate::interpreter::find_entry;
use crate::ir::Ir;
use crate::reduction::Case;

/// A cut can make a loop endless, so a smaller module gets this many times the fuel of the input, and `LEAST_FUEL`.
const SLOWDOWN: u64 = 10;
const LEAST_FUEL: u64 = 1_000_000;

pub struct Miscompile {
    pub compiler: Compiler,
    pub trial: Trial,
    /// The most that a run of a module may take before it is compiled.
    fuel: u64,
}

/// A reduction may erase the entry and leave what it called. So, unless the one that was named is there, any will do.
fn entries(ir: &Ir, named: Option<&str>) -> Vec<String> {
    match named.filter(|&name| find_entry(ir, Some(name)).is_ok()) {
        Some(name) => vec![name.to_owned()],
        None => public_functions(ir),
    }
}

impl Miscompile {
    pub fn new(compiler: Compiler, trial: Trial, input: &Case) -> Result<Self, String> {
        let ir = read(input.module.clone()).map_err(|error| format!("the input cannot be read: {}", error.message))?;
        let most = if trial.entry.is_some() || !trial.arguments.is_empty() {
            Some(Baseline::run(&ir, &trial)?.fuel_used())
        } else {
            let trials = public_functions(&ir).into_iter().map(|entry| Trial { entry: Some(entry), ..trial.clone() });
            trials.filter_map(|trial| Baseline::run(&ir, &trial).ok()).map(|baseline| baseline.fuel_used()).max()
        };
        let fuel = most.map_or(trial.fuel, |most| most.saturating_mul(SLOWDOWN).max(LEAST_FUEL).min(trial.fuel));
        Ok(Self { compiler, trial, fuel })
    }

    /// The user's arguments while they fit the signature, which cuts change, and then seeded ones.
    fn baselines(&self, ir: &Ir) -> Vec<Result<(Trial, Baseline), String>> {
        let mut baselines = Vec::new();
        for entry in entries(ir, self.trial.entry.as_deref()) {
            let given = Trial { entry: Some(entry), fuel: self.fuel, ..self.trial.clone() };
            let seeded = (!given.arguments.is_empty()).then(|| Trial { arguments: Vec::new(), ..given.clone() });
            for trial in std::iter::once(given).chain(seeded) {
                baselines.push(Baseline::run(ir, &trial).map(|baseline| (trial, baseline.with_fuel(self.trial.fuel))));
            }
        }
        baselines
    }

    pub fn check(&self, case: &Case) -> Result<Finding, String> {
        let unreadable = |what: &str, message: &str| format!("{what} cannot be read: {message}");
        let before = read(case.module.clone()).map_err(|error| unreadable("the module", &error.message))?;
        let baselines = self.baselines(&before);
        if !baselines.iter().any(Result::is_ok) {
            return Err(baselines
                .into_iter()
                .find_map(Result::err)
                .unwrap_or("there is no public function to run".into()));
        }
        let output = self.compiler.compile(case)?;
        let after = read(output).map_err(|error| unreadable("the tool's output", &error.message))?;
        let mut why = format!("the output of {} computes the same", self.compiler.tool.name());
        for (trial, baseline) in baselines.into_iter().flatten() {
            match baseline.compare(&after) {
                Verdict::Differs(difference) => {
                    return Ok(Finding { remarks: difference_lines(&difference), trial: Some(trial) });
                }
                Verdict::Unknown(cause) => why = format!("the tool's output cannot be compared: {cause}"),
                Verdict::Same { .. } => {}
            }
        }
        Err(why)
    }
}
