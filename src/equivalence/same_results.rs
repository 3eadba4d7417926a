//! The check of a bisection that each entry computes what it did when it could first be run.

use super::bisect::{Check, Checked, Status};
use super::{Baseline, Difference, Trial, Verdict};
use crate::dialects::read;
use crate::dumps::Log;
use crate::input::Lines;
use crate::interpreter::find_entry;
use crate::ir::{Ir, Trait};
use indexmap::IndexMap;
use std::ops::Range;

pub struct SameResults {
    trial: Trial,
    /// `None` stands for the one that the interpreter picks.
    waiting: Vec<Option<String>>,
    baselines: Vec<Baseline>,
    /// The entries that no step let run, each with the first reason.
    pub never_run: IndexMap<String, String>,
    /// The fewest sets of arguments that an entry was run on.
    pub sets: usize,
}

/// The functions that are visible from outside and have a body.
pub fn public_functions(ir: &Ir) -> Vec<String> {
    let functions = ir.walk(ir.root()).filter(|&op| ir.has_trait(op, Trait::FunctionLike) && ir.body(op).is_some());
    let public = functions.filter(|&op| ir.visibility(op) == "public");
    public.filter_map(|op| ir.symbol_name(op)).map(String::from).collect()
}

fn read_module(module: &str) -> Result<Ir, String> {
    read(module.to_owned())
        .map_err(|error| format!("it cannot be read: line {}: {}", Lines::new(module).place(error.at).0, error.message))
}

impl SameResults {
    pub fn new(trial: Trial) -> Self {
        Self { trial, waiting: Vec::new(), baselines: Vec::new(), never_run: IndexMap::new(), sets: usize::MAX }
    }

    /// Runs the entries that have no baseline yet. Gives the first reason why one still has none, and whether that is
    /// undefined behaviour. Such an entry is given up, as a later step may have made any result of it.
    fn add_baselines(&mut self, ir: &Ir) -> Option<(String, bool)> {
        let mut first = None;
        for entry in std::mem::take(&mut self.waiting) {
            let name = entry.clone().unwrap_or_default();
            match Baseline::record(ir, &Trial { entry: entry.clone(), ..self.trial.clone() }) {
                Ok(baseline) => {
                    self.never_run.shift_remove(&name);
                    self.sets = self.sets.min(baseline.samples.len());
                    self.baselines.push(baseline);
                }
                Err(unfit) => {
                    self.never_run.entry(name).or_insert_with(|| unfit.why.clone());
                    self.waiting.extend((!unfit.is_undefined).then_some(entry));
                    first.get_or_insert((unfit.why, unfit.is_undefined));
                }
            }
        }
        first
    }
}

impl Check for SameResults {
    type Evidence = Difference;

    /// A log of single functions shows the module bit by bit, so the entries are taken from where it is most whole.
    fn prepare(&mut self, log: &Log, steps: Range<usize>) {
        self.baselines.clear();
        self.waiting = vec![self.trial.entry.clone()];
        if self.trial.entry.is_some() {
            return;
        }
        let step = steps.clone().find(|&step| log.knows_whole_module(step)).unwrap_or(steps.end - 1);
        let ir = crate::dialects::read_tolerantly(log.module_at(step)).0;
        let public = public_functions(&ir);
        match find_entry(&ir, None) {
            Ok(entry) => self.waiting = vec![ir.symbol_name(entry).map(String::from)],
            Err(_) if public.is_empty() || !self.trial.arguments.is_empty() => {}
            Err(_) => self.waiting = public.into_iter().map(Some).collect(),
        }
    }

    fn start(&mut self, module: &str) -> Result<Result<(), String>, String> {
        let ir = match read_module(module) {
            Ok(ir) => ir,
            Err(why) => return Ok(Err(why)),
        };
        match self.add_baselines(&ir) {
            Some((why, true)) if self.baselines.is_empty() && self.waiting.is_empty() => Err(why),
            Some((why, _)) if self.baselines.is_empty() => Ok(Err(why)),
            _ => Ok(Ok(())),
        }
    }

    fn check(&mut self, module: &str) -> Checked<Difference> {
        let ir = match read_module(module) {
            Ok(ir) => ir,
            Err(why) => return Ok(Status::Unchecked(why)),
        };
        let mut status = Status::Good;
        for baseline in &self.baselines {
            let is_one_of_many = self.baselines.len() + self.never_run.len() > 1;
            let place = if is_one_of_many { format!("in @{}, ", baseline.entry) } else { String::new() };
            match baseline.compare(&ir) {
                Verdict::Same { .. } => {}
                Verdict::Differs(found) => {
                    return Ok(Status::Bad(Difference { summary: place + &found.summary, ..*found }));
                }
                Verdict::Unknown(why) => status = Status::Unchecked(place + &why),
            }
        }
        self.add_baselines(&ir);
        Ok(status)
    }
}
