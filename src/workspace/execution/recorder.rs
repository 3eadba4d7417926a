//! Watches an execution and fills a tape.

use super::summary::Seen;
use super::tape::{Activation, Moment, Scope, Site, Tape, Values, Visit, Visits, is_followed};
use crate::dialects::llvm::types::is_pointer;
use crate::interpreter::{Datum, Event, Machine, Observer};
use crate::ir::{Block, Call, Ir, Op, Trait, Value};

/// The memory of a tape's stretch of moments.
const MAX_STRETCH_BYTES: usize = 16 << 20;
const MOMENT_BYTES: usize = 128;
/// The memory of the latest values of all ops. An op that first runs beyond it shows no values.
const MAX_LATEST_BYTES: usize = 192 << 20;
/// A stretch starts this far before the moment that is asked for, so that stepping back seldom runs again.
const MOMENTS_BEHIND: u32 = 4096;
/// Watching one event takes about as long as so many units of fuel.
const WORK_PER_EVENT: u64 = 8;
/// A store to a memref of no more elements shows them all.
const MAX_WATCHED_ELEMENTS: usize = 256;

struct OpenScope {
    scope: Scope,
    activation: Activation,
    /// Its index on the tape, if it is there as it now is.
    index: Option<u32>,
}

pub struct Recorder {
    tape: Tape,
    stack: Vec<OpenScope>,
    /// The stretch must reach this moment.
    wanted: u32,
    stretch_bytes: usize,
    latest_bytes: usize,
    /// What watching has cost, in units of fuel. It does not depend on the stretch, so each run ends at the same moment.
    pub work: u64,
    budget: u64,
}

impl Recorder {
    pub fn new(wanted: u32, budget: u64) -> Self {
        let tape = Tape { start: wanted.saturating_sub(MOMENTS_BEHIND), ..Tape::default() };
        Self { tape, stack: Vec::new(), wanted, stretch_bytes: 0, latest_bytes: 0, work: 0, budget }
    }

    pub fn finish(mut self) -> Tape {
        self.tape.last_scope = self.store_scopes();
        self.tape
    }

    fn is_in_stretch(&self) -> bool {
        let now = self.tape.length;
        now == self.tape.stretch().end && (now <= self.wanted || self.stretch_bytes < MAX_STRETCH_BYTES)
    }

    /// Puts the open scopes on the tape, and gives the innermost.
    fn store_scopes(&mut self) -> Option<u32> {
        let stored = self.stack.iter().rposition(|open| open.index.is_some());
        let mut outer = stored.and_then(|position| self.stack[position].index);
        for open in &mut self.stack[stored.map_or(0, |position| position + 1)..] {
            self.tape.scopes.push(Scope { outer, ..open.scope });
            outer = Some(self.tape.scopes.len() as u32 - 1);
            open.index = outer;
        }
        outer
    }

    fn open(&mut self, op: Op, is_function: bool) {
        let start = self.tape.length;
        let activation = self.stack.last().filter(|_| !is_function).map_or((op, start), |outer| outer.activation);
        self.stack.push(OpenScope { scope: Scope { op, round: 0, start, outer: None }, activation, index: None });
    }

    fn record(&mut self, ir: &Ir, site: Site, mut values: Values) {
        let (moment, activation) = (self.tape.length, self.stack.last().map_or((ir.root(), 0), |it| it.activation));
        let bytes = MOMENT_BYTES + values.iter().map(|(_, seen)| seen.bytes()).sum::<usize>();
        let previous = self.tape.at_end.get(&site).map(|visits| &visits.latest);
        if previous.is_none_or(|visit| visit.values.is_empty()) && !values.is_empty() {
            match self.latest_bytes < MAX_LATEST_BYTES {
                true => self.latest_bytes += bytes,
                false => values.clear(),
            }
        }
        let (previous, visit) = (previous.map(|visit| visit.moment), Visit { moment, activation, values });
        if let Some(index) = previous.and_then(|previous| previous.checked_sub(self.tape.start))
            && let Some(earlier) = self.tape.moments.get_mut(index as usize)
        {
            earlier.rounds[1] = Some(moment);
        }
        if self.is_in_stretch() {
            if moment == self.tape.start {
                self.tape.at_start = self.tape.at_end.clone();
            }
            let scope = self.store_scopes();
            self.tape.moments.push(Moment { site, visit: visit.clone(), scope, rounds: [previous, None] });
            self.stretch_bytes += bytes;
        }
        match self.tape.at_end.get_mut(&site) {
            Some(visits) => (visits.count, visits.latest) = (visits.count + 1, visit),
            None => drop(self.tape.at_end.insert(site, Visits { count: 1, first: moment, latest: visit })),
        }
        self.tape.length += 1;
    }

    fn enter_block(&mut self, machine: &Machine, block: Block, data: &[Datum]) {
        let ir = machine.ir;
        let is_first = self.tape.length == 0;
        if let Some(op) = ir.block_op(block).filter(|&op| ir.body(op) == Some(block)) {
            if ir.has_trait(op, Trait::FunctionLike) {
                self.open(op, true);
            }
            if let Some(open) = self.stack.last_mut().filter(|open| open.scope.op == op) {
                (open.scope.round, open.scope.start, open.index) = (open.scope.round + 1, self.tape.length, None);
            }
        }
        let see = if is_first { Seen::with_contents } else { Seen::of };
        let seen = |(&value, datum)| (value, see(machine, datum, ir.ty(value), &mut self.work));
        let values = ir.arguments(block).iter().zip(data).map(seen).collect();
        self.note_nan(ir, Site::Block(block), &values);
        self.record(ir, Site::Block(block), values);
    }

    fn finish_op(&mut self, machine: &Machine, op: Op, data: &[Datum]) {
        let ir = machine.ir;
        // What a region or a function gives was made within. The library's functions are not entered.
        let scope = self.stack.pop_if(|open| open.scope.op == op);
        let was_entered = scope.is_some_and(|open| open.scope.start < self.tape.length);
        let seen = |(value, datum)| (value, Seen::of(machine, datum, ir.ty(value), &mut self.work));
        let mut values: Values = ir.results(op).zip(data).map(seen).collect();
        let is_terminator = ir.next_op(op).is_none();
        let mut stored = None;
        if values.is_empty()
            && !is_terminator
            && let Some(target) = ir.operands(op).rfind(|&value| ir.ty(value).is_memref())
            && let Some(datum @ Datum::MemRef(memref)) = machine.value(target)
        {
            // A store takes no time for the memref's size, so neither may watching each one.
            let is_bulk = !ir.regions(op).is_empty() || ir.operands(op).all(|value| ir.ty(value).is_memref());
            if is_bulk {
                self.work += memref.view.len() as u64;
                values.push((target, Seen::with_contents(machine, datum, ir.ty(target), &mut self.work)));
            } else if self.is_in_stretch() && memref.view.len() <= MAX_WATCHED_ELEMENTS {
                stored = Some((target, Seen::with_contents(machine, datum, ir.ty(target), &mut 0)));
            }
        }
        if self.note_nan(ir, Site::Done(op), &values) && !was_entered && self.makes_nan(machine, op, &values) {
            self.tape.made_nan = Some((self.tape.length, Site::Done(op)));
        }
        values.extend(stored);
        self.record(ir, Site::Done(op), values);
        if is_terminator && ir.successor_count(op) == 0 {
            let is_left = |open: &mut OpenScope| {
                ir.parent_op(op) == Some(open.scope.op) && ir.has_trait(open.scope.op, Trait::FunctionLike)
            };
            self.stack.pop_if(is_left);
        }
    }

    /// Notes the first NaN that is seen. True if the values have one while no op is known to have made one.
    fn note_nan(&mut self, ir: &Ir, site: Site, values: &Values) -> bool {
        let is_new = self.tape.made_nan.is_none() && values.iter().any(|(value, seen)| seen.has_nan(ir.ty(*value)));
        if is_new {
            self.tape.seen_nan.get_or_insert((self.tape.length, site));
        }
        is_new
    }

    /// Whether an op that gave a NaN took none. A constant and a load only pass one on.
    fn makes_nan(&mut self, machine: &Machine, op: Op, given: &Values) -> bool {
        let ir = machine.ir;
        let mut has_nan = |value: Value| {
            let ty = ir.ty(value);
            if ty.is_memref() && ir.result_count(op) == 0 {
                let is_read = given.iter().all(|(written, _)| *written != value);
                let contents = |datum| Seen::with_contents(machine, datum, ty, &mut self.work);
                return is_read && machine.value(value).map(contents).is_some_and(|seen| seen.has_nan(ty));
            }
            let visits = Site::defining(ir, value).and_then(|site| self.tape.at_end.get(&site));
            let seen = visits.and_then(|visits| visits.latest.values.get(ir.value_index(value)));
            ty.is_memref() || is_pointer(ty) || seen.is_some_and(|(_, seen)| seen.has_nan(ty))
        };
        ir.operand_count(op) > 0 && !ir.operands(op).any(&mut has_nan)
    }
}

impl Observer for Recorder {
    fn event(&mut self, machine: &Machine, event: Event) -> bool {
        let ir = machine.ir;
        match event {
            Event::Start(op) if !is_followed(ir, op) => {}
            Event::Start(op) => {
                if ir.interface::<Call>(op).is_some() {
                    self.record(ir, Site::Call(op), Values::new());
                }
                self.open(op, false);
            }
            Event::Block(block, arguments) => self.enter_block(machine, block, arguments),
            Event::Done(op, results) => self.finish_op(machine, op, results),
        }
        self.work += WORK_PER_EVENT;
        self.work <= self.budget
    }

    fn follows(&self, ir: &Ir, op: Op) -> bool {
        is_followed(ir, op)
    }
}
