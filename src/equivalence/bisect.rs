//! Finds the first step of a log, and in a trace the first rewrite, at which a check starts to fail.
//!
//! Steps are checked in order, not by halving: a later pass can hide a difference, and the late steps are the slow ones
//! to run. A step that cannot be checked is never blamed. It stays a suspect if the next one that can be is bad.

use crate::dumps::Log;
use std::ops::Range;

/// A pass with more rewrites than this is checked in strides first.
const MAX_IN_ORDER: usize = 64;

pub enum Status<E> {
    Good,
    /// With the evidence.
    Bad(E),
    /// With the reason.
    Unchecked(String),
}

/// The error ends the search.
pub type Checked<E> = Result<Status<E>, String>;

pub trait Check {
    type Evidence;

    /// Hears of each compilation before its steps are checked.
    fn prepare(&mut self, _: &Log, _steps: Range<usize>) {}

    /// Takes a module as the one that is right, or says why that one will not do.
    fn start(&mut self, module: &str) -> Result<Result<(), String>, String>;

    fn check(&mut self, module: &str) -> Checked<Self::Evidence>;
}

/// A step, and perhaps a rewrite of it, counted from 1.
pub type Position = (usize, Option<usize>);

pub struct Culprit<E> {
    pub position: Position,
    pub evidence: E,
    /// The last module that was good, and the one that is bad.
    pub modules: [String; 2],
    pub last_good: Position,
}

pub struct Bisection<E> {
    /// The steps that later ones are compared with: one for each compilation that could be checked.
    pub starts: Vec<usize>,
    pub unchecked: Vec<(Position, String)>,
    pub culprit: Option<Culprit<E>>,
}

/// Why the log does not hold a module here that a pass has finished.
fn flaw(log: &Log, step: usize) -> Option<&'static str> {
    let flaws = [
        (log.is_llvm(step), "it is a dump of LLVM IR"),
        (!log.has_ir(step), "no IR follows its header"),
        (log.header(step).failed, "its pass failed"),
        (log.is_cut_off(step), "its dump is cut off"),
        (log.header(step).is_internal, "it shows a pass half done"),
    ];
    flaws.into_iter().find_map(|(applies, why)| applies.then_some(why))
}

pub fn bisect<C: Check>(
    log: &Log,
    check: &mut C,
    progress: &dyn Fn(Position),
) -> Result<Bisection<C::Evidence>, String> {
    let mut found = Bisection { starts: Vec::new(), unchecked: Vec::new(), culprit: None };
    for compilation in log.compilations() {
        check.prepare(log, compilation.steps.clone());
        found.search_steps(log, compilation.steps, check, progress)?;
        if found.culprit.is_some() {
            found.search_rewrites(log, check, progress)?;
            break;
        }
    }
    Ok(found)
}

impl<E> Bisection<E> {
    fn search_steps(
        &mut self,
        log: &Log,
        steps: Range<usize>,
        check: &mut impl Check<Evidence = E>,
        progress: &dyn Fn(Position),
    ) -> Result<(), String> {
        let mut good: Option<(usize, String)> = None;
        let mut refused: Option<(String, String)> = None;
        for step in steps {
            progress((step, None));
            if let Some(why) = flaw(log, step) {
                self.unchecked.push(((step, None), why.into()));
                continue;
            }
            let module = log.module_at(step);
            let status = match (&good, &refused) {
                (Some((_, same)), _) if *same == module => Status::Good,
                (_, Some((same, why))) if *same == module => Status::Unchecked(why.clone()),
                (Some(_), _) => check.check(&module)?,
                (None, _) => {
                    let started = check.start(&module).map_err(|why| format!("at step {step}, {why}"))?;
                    started.map(|()| self.starts.push(step)).map_or_else(Status::Unchecked, |()| Status::Good)
                }
            };
            match status {
                Status::Good => good = Some((step, module)),
                Status::Unchecked(why) => {
                    self.unchecked.push(((step, None), why.clone()));
                    refused = Some((module, why));
                }
                Status::Bad(evidence) => {
                    let (last, before) = good.unwrap_or_default();
                    let (position, last_good) = ((step, None), (last, None));
                    self.culprit = Some(Culprit { position, evidence, modules: [before, module], last_good });
                    break;
                }
            }
        }
        Ok(())
    }

    fn search_rewrites(
        &mut self,
        log: &Log,
        check: &mut impl Check<Evidence = E>,
        progress: &dyn Fn(Position),
    ) -> Result<(), String> {
        let Some(culprit) = &mut self.culprit else { return Ok(()) };
        let step = culprit.position.0;
        let count = log.work(step).map_or(0, |work| work.rewrites.len());
        let mut numbers = 1..count + 1;
        for stride in (count > MAX_IN_ORDER).then(|| count.isqrt()).into_iter().chain([1]) {
            let Some(mut replay) = log.replay(step) else { break };
            for number in 1..numbers.end {
                if replay.advance().is_none() {
                    self.unchecked.push(((step, Some(number)), "the edits of its step are damaged".into()));
                    return Ok(());
                }
                if number < numbers.start || number % stride != 0 {
                    continue;
                }
                let (position, module) = ((step, Some(number)), replay.text());
                progress(position);
                match check.check(&module)? {
                    Status::Good => {
                        (culprit.last_good, culprit.modules[0], numbers.start) = (position, module, number + 1)
                    }
                    Status::Unchecked(why) if stride == 1 => self.unchecked.push((position, why)),
                    Status::Unchecked(_) => {}
                    Status::Bad(evidence) => {
                        (culprit.position, culprit.modules[1], culprit.evidence, numbers.end) =
                            (position, module, evidence, number);
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// What could not be checked between the last good module and the first bad one. The fault may lie in any of it.
    pub fn suspects(&self) -> impl Iterator<Item = Position> {
        // A step's own dump comes after its rewrites.
        let order = |(step, rewrite): Position| (step, rewrite.unwrap_or(usize::MAX));
        let after = self.culprit.as_ref().map(|culprit| order(culprit.last_good));
        self.unchecked
            .iter()
            .map(|entry| entry.0)
            .filter(move |&position| after.is_some_and(|after| order(position) > after))
    }
}
