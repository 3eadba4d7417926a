//! One watched execution of a module.

use super::recorder::Recorder;
use super::setup;
use super::summary::Seen;
use super::tape::{Cursor, Site, Tape};
use crate::input::shortened;
use crate::interpreter::{Datum, Limits, Machine, Stop, StopKind, signature};
use crate::ir::{Ir, Op, Type, Value};
use crate::workspace::phrasing::grouped;
use crate::workspace::protocol::{Progress, RunOptions};

const MAX_OUTPUT_BYTES: usize = 4096;

pub struct Execution {
    pub function: Op,
    pub tape: Tape,
    pub cursor: Cursor,
    pub outcome: Result<Vec<(Type, Seen)>, Box<Stop>>,
    /// What the memref arguments hold in the end.
    pub buffers: Vec<(Value, Seen)>,
    pub output: String,
    /// What it was allowed and what it took, in units of fuel.
    pub budget: u64,
    pub cost: u64,
}

pub enum Refusal {
    /// It needs more than its budget.
    TooLong,
    Because(String),
}

impl Execution {
    /// Runs to the end, and stands at `moment`. The program and the watching of it may each take `budget`.
    pub fn new(
        ir: &Ir,
        options: &RunOptions,
        budget: u64,
        moment: Option<u32>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Self, Refusal> {
        let function = setup::entry(ir, options).map_err(Refusal::Because)?;
        let (inputs, outputs) = signature(ir, function).unwrap_or_default();
        let argument_work = setup::argument_work(&inputs);
        if argument_work > budget {
            return Err(Refusal::TooLong);
        }
        let name = shortened(ir.symbol_name(function).unwrap_or_default(), 80);
        let mut on_progress = |fuel: u64| {
            let doing = format!("Running @{name}: {} million operations", grouped((fuel / 1_000_000) as usize));
            report(Progress { doing, done: 0, total: 0 });
            true
        };
        let mut recorder = Recorder::new(moment.unwrap_or(0), budget);
        let limits = Limits { fuel: budget, ..Limits::default() };
        let mut machine = Machine::new(ir, limits);
        machine.observe(&mut recorder);
        machine.on_progress(&mut on_progress);
        let (mut arguments, mut bytes) = (Vec::new(), 0);
        for (position, &ty) in inputs.iter().enumerate() {
            let misfit = |cause| Refusal::Because(format!("argument {}: {cause}", position + 1));
            arguments.push(setup::argument(&mut machine, options, position, ty).map_err(misfit)?);
            bytes += arguments[position].lanes().map_or(0, |data| data.len() as u64 * data.element().bytes() as u64);
            if bytes > limits.memory {
                return Err(misfit(format!("the arguments are past the limit of {} MiB", limits.memory >> 20)));
            }
        }
        let parameters = ir.body(function).map_or(&[][..], |body| ir.arguments(body));
        let buffers = parameters.iter().zip(&arguments).filter(|(_, datum)| matches!(datum, Datum::MemRef(_)));
        let buffers: Vec<(Value, Datum)> = buffers.map(|(&value, datum)| (value, datum.clone())).collect();

        let results = machine.call(function, arguments);
        let see = |datum: &Datum, ty: Type| Seen::with_contents(&machine, datum, ty, &mut 0);
        let outcome = results.map(|results| results.iter().zip(outputs).map(|(it, ty)| (ty, see(it, ty))).collect());
        let buffers = buffers.iter().map(|(value, datum)| (*value, see(datum, ir.ty(*value)))).collect();
        let (output, fuel) = (shortened(machine.output(), MAX_OUTPUT_BYTES), machine.fuel_used());
        drop(machine);
        let cost = fuel.max(recorder.work).max(argument_work);
        let outcome = outcome.map_err(|mut stop: Box<Stop>| {
            if stop.kind == StopKind::Cancelled {
                (stop.kind, stop.message) = (StopKind::Limit, "the run is too long to be watched further".into());
            }
            stop
        });
        let tape = recorder.finish();
        Ok(Self { function, cursor: Cursor::new(&tape, moment), tape, outcome, buffers, output, budget, cost })
    }

    pub fn is_over_budget(&self) -> bool {
        self.outcome.is_err() && self.cost > self.budget
    }

    /// Why it ended without results, while the cursor is at that end.
    pub fn stop(&self) -> Option<&Stop> {
        self.outcome.as_ref().err().map(Box::as_ref).filter(|_| self.cursor.moment.is_none())
    }

    /// The moment at which an op made a NaN. One in a constant or an argument counts only if none was made and a
    /// result has one: a constant NaN that is never chosen is common.
    pub fn first_nan(&self, ir: &Ir) -> Option<(u32, Site)> {
        let results = self.outcome.iter().flatten().map(|(ty, seen)| (*ty, seen));
        let mut ends = results.chain(self.buffers.iter().map(|(value, seen)| (ir.ty(*value), seen)));
        let has_nan = ends.any(|(ty, seen)| seen.has_nan(ty));
        self.tape.made_nan.or(if has_nan { self.tape.seen_nan } else { None })
    }
}
