//! Whether two modules compute the same, as far as running them can tell.
//!
//! The first is run once on each set of arguments, and the sets on which it is undefined are dropped. The second must
//! then refine it: where the first gave poison it may give anything, and it may not trap. What is kept of the first is
//! plain data, so the two may be of different contexts.

#[cfg(not(target_arch = "wasm32"))]
pub mod bisect;
mod calling;
mod closeness;
#[cfg(not(target_arch = "wasm32"))]
mod same_results;
mod sets;
#[cfg(test)]
mod tests;

pub use closeness::TOLERANCE;
#[cfg(not(target_arch = "wasm32"))]
pub use same_results::{SameResults, public_functions};

use crate::interpreter::{Limits, Machine, Stop, StopKind, Tensor, find_entry, signature};
use crate::ir::{Ir, Op};
use calling::{Behaviour, Port};
use closeness::{Closeness, magnitude};
use serde::{Deserialize, Serialize};
use sets::{Kind, Sets};
use std::fmt;

/// No more seeded sets are tried once the first module has used this much fuel in all.
const FUEL_FOR_SETS: u64 = 4_000_000;
/// But a model that takes less than this is still tried on `LEAST_SETS`.
const FUEL_FOR_LEAST_SETS: u64 = 100_000_000;
const LEAST_SETS: usize = 3;
/// What it costs to prepare an op for a run, in units of fuel.
const FUEL_PER_OP: u64 = 20;
/// An extreme argument may be a trip count. Such a set is dropped once it takes this many times as long as the first.
const SLOWDOWN_BY_ARGUMENTS: u64 = 20;
/// Scalar code needs hundreds of times the fuel of the tensor op that it was lowered from. A run that takes this many
/// times as much, and `ENDLESS_FUEL` besides, is taken never to end.
const ENDLESS_SLOWDOWN: u64 = 10_000;
const ENDLESS_FUEL: u64 = 2_000_000;
const LEAST_FUEL: u64 = 100_000;

/// What to run, and on what.
#[derive(Clone, Debug)]
pub struct Trial {
    /// By default `main`, or the only public function.
    pub entry: Option<String>,
    /// Literals for the first arguments. The rest are drawn from the seed.
    pub arguments: Vec<String>,
    pub seed: u64,
    /// The most sets of arguments to draw.
    pub sets: usize,
    /// For each run.
    pub fuel: u64,
}

impl Default for Trial {
    fn default() -> Self {
        Self { entry: None, arguments: Vec::new(), seed: 0, sets: 24, fuel: Limits::default().fuel }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Same {
        sets: usize,
    },
    Differs(Box<Difference>),
    /// With the reason.
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// Literals that `Trial::arguments` takes back, unless one is so large that it is abridged with `…`.
    pub arguments: Vec<String>,
    /// The results, and then what is left in memref arguments; abridged.
    pub before: Vec<String>,
    /// Empty if it trapped or did not end.
    pub after: Vec<String>,
    /// A clause on the first thing that differs.
    pub summary: String,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same { sets: 1 } => write!(out, "It computes the same on the one set of arguments."),
            Self::Same { sets } => write!(out, "It computes the same on {sets} sets of arguments."),
            Self::Differs(difference) => write!(out, "It computes something else: {}.", difference.summary),
            Self::Unknown(why) => write!(out, "Whether it computes the same is not known: {why}."),
        }
    }
}

/// One run on which the first module is defined.
struct Sample {
    kind: Kind,
    arguments: Vec<Tensor>,
    behaviour: Behaviour,
    fuel: u64,
    /// The usual size of each of its values.
    scales: Vec<f64>,
}

/// What a module computes, to compare others with.
pub struct Baseline {
    entry: String,
    inputs: Vec<Port>,
    samples: Vec<Sample>,
    closeness: Closeness,
    fuel: u64,
}

/// Why a module cannot be a baseline.
struct Unfit {
    why: String,
    /// It ran, and trapped on each set.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only a bisection asks"))]
    is_undefined: bool,
}

impl From<String> for Unfit {
    fn from(why: String) -> Self {
        Self { why, is_undefined: false }
    }
}

fn machine(ir: &Ir, fuel: u64) -> Machine<'_> {
    Machine::new(ir, Limits { fuel, ..Limits::default() })
}

fn describe(ir: &Ir, stop: &Stop) -> String {
    if stop.op.is_none() && stop.kind == StopKind::CannotRun {
        format!("it {}", stop.message)
    } else {
        stop.describe(ir)
    }
}

impl Baseline {
    pub fn run(ir: &Ir, trial: &Trial) -> Result<Self, String> {
        Self::record(ir, trial).map_err(|unfit| unfit.why)
    }

    fn record(ir: &Ir, trial: &Trial) -> Result<Self, Unfit> {
        ir.context().enter(|| {
            let function = find_entry(ir, trial.entry.as_deref())?;
            let entry = ir.symbol_name(function).unwrap_or_default().to_owned();
            let (types, _) = signature(ir, function).ok_or_else(|| format!("@{entry} has no known signature"))?;
            let sets = Sets::new(ir, &entry, &types, trial)?;
            let inputs = types.iter().map(|&ty| Port::of(ty)).collect();
            let mut baseline =
                Self { entry, inputs, samples: Vec::new(), closeness: Closeness::of(ir), fuel: trial.fuel };
            baseline.take_samples(ir, function, &sets)?;
            baseline.find_scales();
            Ok(baseline)
        })
    }

    fn take_samples(&mut self, ir: &Ir, function: Op, sets: &Sets) -> Result<(), Unfit> {
        let (mut spent, mut first_stop) = (0u64, None);
        for number in 0..sets.count() {
            let (kind, arguments) = sets.draw(number)?;
            if self.samples.iter().any(|sample| sample.arguments == arguments) {
                continue;
            }
            let allowed = |first: &Sample| first.fuel.saturating_mul(SLOWDOWN_BY_ARGUMENTS).max(LEAST_FUEL);
            let limit = self.samples.first().map_or(self.fuel, allowed).min(self.fuel);
            let mut machine = machine(ir, limit);
            let outcome = calling::call_as_declared(&mut machine, function, &mut self.inputs, &arguments);
            let fuel = machine.fuel_used();
            match outcome {
                Ok(behaviour) => self.samples.push(Sample { kind, arguments, behaviour, fuel, scales: Vec::new() }),
                Err(stop) => drop(first_stop.get_or_insert(stop)),
            }
            spent = spent.saturating_add(fuel).saturating_add(FUEL_PER_OP * ir.op_count() as u64);
            if spent > if number + 1 < LEAST_SETS { FUEL_FOR_LEAST_SETS } else { FUEL_FOR_SETS } {
                break;
            }
        }
        match first_stop {
            _ if !self.samples.is_empty() => Ok(()),
            Some(stop) if stop.kind == StopKind::Trap => {
                let sets = if sets.count() == 1 { "these arguments" } else { "each set of arguments that was tried" };
                Err(Unfit {
                    why: format!("the input is undefined on {sets}: {}", stop.describe(ir)),
                    is_undefined: true,
                })
            }
            stop => Err(stop.map_or("no arguments were tried".into(), |stop| describe(ir, &stop)).into()),
        }
    }

    /// A sum may happen to cancel on one set, so the median over the sets of its kind counts too. Equal numbers cancel
    /// by their nature, so they go by the ordinary sets.
    fn find_scales(&mut self) {
        let sizes_of =
            |sample: &Sample| Vec::from_iter(sample.behaviour.values.iter().map(|value| magnitude(&value.data)));
        let all = Vec::from_iter(self.samples.iter().map(|sample| (sample.kind, sizes_of(sample))));
        for (sample, (kind, own)) in self.samples.iter_mut().zip(&all) {
            let median = |index: usize| {
                let model = if matches!(kind, Kind::All(_)) { Kind::Ordinary } else { *kind };
                let alike = all.iter().filter(|other| other.0 == model);
                let mut sizes = Vec::from_iter(alike.filter_map(|(_, sizes)| sizes.get(index).copied()));
                sizes.sort_by(f64::total_cmp);
                sizes.get(sizes.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
            };
            sample.scales = own.iter().enumerate().map(|(index, size)| size.max(median(index))).collect();
        }
    }

    /// How many sets of arguments it compares on.
    pub fn sets(&self) -> usize {
        self.samples.len()
    }

    /// By its longest run.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn fuel_used(&self) -> u64 {
        self.samples.iter().map(|sample| sample.fuel).max().unwrap_or(0)
    }

    /// With another limit for the modules that it is compared with.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn with_fuel(self, fuel: u64) -> Self {
        Self { fuel, ..self }
    }

    pub fn compare(&self, ir: &Ir) -> Verdict {
        ir.context().enter(|| {
            let function = match find_entry(ir, Some(&self.entry)) {
                Ok(function) => function,
                Err(why) => return Verdict::Unknown(why),
            };
            let mut verdict = Verdict::Same { sets: self.samples.len() };
            for sample in &self.samples {
                match self.compare_on(ir, function, sample) {
                    Ok(None) => {}
                    Ok(Some(difference)) => return Verdict::Differs(difference.into()),
                    Err(stop) if stop.kind == StopKind::CannotRun => verdict = Verdict::Unknown(describe(ir, &stop)),
                    Err(stop) => return Verdict::Unknown(stop.describe(ir)),
                }
            }
            verdict
        })
    }

    fn compare_on(&self, ir: &Ir, function: Op, sample: &Sample) -> Result<Option<Difference>, Box<Stop>> {
        let wanted = &sample.behaviour;
        let endless = sample.fuel.saturating_mul(ENDLESS_SLOWDOWN).saturating_add(ENDLESS_FUEL);
        let mut machine = machine(ir, endless.min(self.fuel));
        let differs =
            |index: usize, got: &Tensor| self.closeness.mismatch(&wanted.values[index], got, sample.scales[index]);
        let is_same = |index: usize, got: &Tensor| differs(index, got).is_none();
        let outcome = calling::call_like(&mut machine, function, &self.inputs, &sample.arguments, wanted, &is_same);
        let (summary, after) = match outcome {
            Ok(got) => {
                let value = got.values.iter().enumerate().find_map(|(index, value)| differs(index, &value.data));
                let Some(summary) = value.or_else(|| self.closeness.mismatch_in_print(&wanted.output, &got.output))
                else {
                    return Ok(None);
                };
                (summary, got.shown())
            }
            Err(stop) if stop.kind == StopKind::Trap => (format!("it now traps: {}", stop.describe(ir)), Vec::new()),
            Err(_) if machine.fuel_used() > endless => (
                format!("it ended after {} units of fuel, and now still runs after {endless}", sample.fuel),
                Vec::new(),
            ),
            Err(stop) => return Err(stop),
        };
        let arguments = self.inputs.iter().zip(&sample.arguments).map(|(port, data)| port.literal(data)).collect();
        Ok(Some(Difference { arguments, before: wanted.shown(), after, summary }))
    }
}

pub fn compare(before: &Ir, after: &Ir, trial: &Trial) -> Verdict {
    Baseline::run(before, trial).map_or_else(Verdict::Unknown, |baseline| baseline.compare(after))
}
