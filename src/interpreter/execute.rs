//! The loop that runs instructions. Calls keep their frames on the heap, so deep recursion needs no native stack.

use super::code::{Body, Callee, Code, Instr, Note, Slots};
use super::compile::compile;
use super::machine::Frame;
use super::stop::malformed;
use super::{Datum, Event, Machine, OrMalformed, Outcome, Stop, StopKind, cannot_run, trap};
use crate::ir::Op;
use std::rc::Rc;

const MAX_CALL_DEPTH: usize = 100_000;

/// Kernels do wait for their regions on the native stack, which is small in a browser.
const MAX_KERNEL_NESTING: usize = 48;

impl Machine<'_> {
    pub fn call(&mut self, function: Op, mut values: Vec<Datum>) -> Outcome<Vec<Datum>> {
        let depth = self.frames.len();
        let call = if depth == 0 { None } else { self.op };
        let outcome = self.enter(function, call, 0, &mut values).and_then(|_| self.run_from(0, &mut values));
        while self.frames.len() > depth {
            self.leave();
        }
        outcome.map(|()| values)
    }

    /// Runs a region of the kernel's own op, and gives the operands of its terminator.
    pub fn run_body(&mut self, body: Body, mut values: Vec<Datum>) -> Outcome<Vec<Datum>> {
        self.run_body_in_place(body, &mut values)?;
        Ok(values)
    }

    /// Replaces the arguments by the results, so that a loop over elements allocates nothing.
    #[inline]
    pub fn run_body_in_place(&mut self, body: Body, values: &mut Vec<Datum>) -> Outcome<()> {
        self.spread(values, body.arguments)?;
        self.run_from(body.start as usize, values)
    }

    #[inline]
    fn spread(&mut self, values: &mut Vec<Datum>, slots: Slots) -> Outcome<()> {
        (values.len() == slots.count as usize).or_malformed()?;
        while let Some(value) = values.pop() {
            self.set(slots.first + values.len() as u32, value);
        }
        Ok(())
    }

    fn code(&mut self, function: Op) -> Outcome<Rc<Code>> {
        if let Some(code) = self.codes.get(&function) {
            return Ok(code.clone());
        }
        if self.ir.body(function).is_none() {
            let name = self.ir.symbol_name(function).unwrap_or_default();
            return Err(cannot_run(format_args!("calls @{name}, which has no body")));
        }
        let observer = self.observer.as_ref().map(|observer| &**observer as _);
        let code = Rc::new(compile(self.ir, function, &mut self.symbols, observer)?);
        self.codes.insert(function, code.clone());
        Ok(code)
    }

    fn enter(&mut self, function: Op, call: Option<Op>, resume: usize, values: &mut Vec<Datum>) -> Outcome<Rc<Code>> {
        if self.frames.len() >= MAX_CALL_DEPTH {
            return Err(Stop::new(StopKind::Limit, format_args!("calls nest more than {MAX_CALL_DEPTH} deep")));
        }
        let code = self.code(function)?;
        if values.len() != code.arguments.count as usize {
            let name = self.ir.symbol_name(function).unwrap_or_default();
            let (given, taken) = (values.len(), code.arguments.count);
            return Err(cannot_run(format_args!("passes {given} arguments to @{name}, which takes {taken}")));
        }
        self.make_room(16 * u64::from(code.slot_count))?;
        self.charge(u64::from(code.slot_count) / 16)?;
        self.base = self.stack.len();
        self.stack.resize(self.base + code.slot_count as usize, Datum::Poison);
        self.frames.push(Frame { code: code.clone(), base: self.base, call, resume, allocas: self.memory.allocas() });
        self.spread(values, code.arguments)?;
        Ok(code)
    }

    /// Ends the innermost call, and gives its caller's next instruction.
    fn leave(&mut self) -> usize {
        let Some(frame) = self.frames.pop() else { return 0 };
        self.stack.truncate(frame.base);
        self.memory.pop_allocas(frame.allocas);
        self.base = self.frames.last().map_or(0, |caller| caller.base);
        frame.resume
    }

    /// Runs the innermost call up to its next `Return`, whose operands it leaves in `values`.
    fn run_from(&mut self, mut next: usize, values: &mut Vec<Datum>) -> Outcome<()> {
        if self.nesting >= MAX_KERNEL_NESTING {
            let message = format_args!("the regions of tensor ops nest more than {MAX_KERNEL_NESTING} deep");
            return Err(Stop::new(StopKind::Limit, message));
        }
        let (mut code, op) = (self.frames.last().or_malformed()?.code.clone(), self.op);
        self.nesting += 1;
        let mut outcome = self.execute(&mut code, &mut next, values);
        self.nesting -= 1;
        self.op = op;
        if let Err(stop) = &mut outcome
            && stop.op.is_none()
        {
            (stop.op, stop.calls) = (code.ops.get(next).copied(), self.calls());
        }
        outcome
    }

    /// On a stop, `code` and `next` are at the instruction that made it.
    fn execute(&mut self, code: &mut Rc<Code>, next: &mut usize, values: &mut Vec<Datum>) -> Outcome<()> {
        let depth = self.frames.len();
        loop {
            self.run_within_call(code, next)?;
            match &code.instrs[*next] {
                Instr::Call(call) => {
                    let function = match call.callee {
                        Callee::Direct(function) => function,
                        Callee::Indirect(slot) => match self.get(slot) {
                            Datum::Function(function) => *function,
                            pointer => self.memory.function_at(pointer.bits()?)?,
                        },
                    };
                    values.extend(call.arguments.iter().map(|&source| self.fetch(source)));
                    *code = self.enter(function, Some(code.ops[*next]), *next, values)?;
                    *next = 0;
                }
                Instr::Return(sources) => {
                    for &source in sources {
                        values.push(self.fetch(source));
                    }
                    if self.frames.len() == depth {
                        return Ok(());
                    }
                    *next = self.leave();
                    *code = self.frames.last().or_malformed()?.code.clone();
                    let Instr::Call(call) = &code.instrs[*next] else { return Err(malformed()) };
                    self.spread(values, call.results)?;
                    *next += 1;
                }
                _ => return Err(malformed()),
            }
        }
    }

    /// Runs up to the next call or return.
    #[inline]
    fn run_within_call(&mut self, code: &Code, next: &mut usize) -> Outcome<()> {
        let instrs = &code.instrs[..];
        loop {
            self.ticks -= 1;
            if self.ticks < 0 {
                self.refuel()?;
            }
            match &instrs[*next] {
                Instr::Scalar { function, format, operands: [a, b, c], to } => {
                    let result = match (self.get(*a), self.get(*b), self.get(*c)) {
                        (&Datum::Bits(a), &Datum::Bits(b), &Datum::Bits(c)) => match function(format, a, b, c) {
                            Ok(bits) => Datum::Bits(bits),
                            Err(fault) => format.fail(fault, a, b)?,
                        },
                        (_, second, _) => format.poisoned(second)?,
                    };
                    self.set(*to, result);
                }
                Instr::Set { value, to } => self.set(*to, value.clone()),
                Instr::Copy { from, to } => {
                    let value = self.fetch(*from);
                    self.set(*to, value);
                }
                Instr::Select { condition, choices, to } => {
                    let value = match self.get(*condition) {
                        Datum::Bits(holds) => self.fetch(choices[usize::from(*holds == 0)].into()),
                        _ => Datum::Poison,
                    };
                    self.set(*to, value);
                }
                Instr::Jump(target) => {
                    *next = *target as usize;
                    continue;
                }
                Instr::Branch { condition, then, otherwise } => {
                    let Datum::Bits(holds) = self.get(*condition) else { return Err(branch_on_poison()) };
                    *next = if *holds != 0 { *then } else { *otherwise } as usize;
                    continue;
                }
                Instr::Switch { selector, cases, default } => {
                    let Datum::Bits(bits) = self.get(*selector) else { return Err(branch_on_poison()) };
                    *next = cases.binary_search_by_key(bits, |case| case.0).map_or(*default, |at| cases[at].1) as usize;
                    continue;
                }
                Instr::Step(step) => {
                    self.op = Some(code.ops[*next]);
                    step(self)?;
                }
                Instr::Observe(note) => self.tell(*note)?,
                Instr::Stop(stop) => return Err(stop.clone()),
                Instr::Call(_) | Instr::Return(_) => return Ok(()),
            }
            *next += 1;
        }
    }

    #[inline(never)]
    fn tell(&mut self, note: Note) -> Outcome<()> {
        // Being watched costs the program no fuel.
        self.ticks += 1;
        let Some(observer) = self.observer.take() else { return Ok(()) };
        let values = |slots: Slots| &self.stack[self.base + slots.first as usize..][..slots.count as usize];
        let event = match note {
            Note::Start(op) => Event::Start(op),
            Note::Block(block, arguments) => Event::Block(block, values(arguments)),
            Note::Done(op, results) => Event::Done(op, values(results)),
        };
        let goes_on = observer.event(self, event);
        self.observer = Some(observer);
        if goes_on { Ok(()) } else { Err(Stop::new(StopKind::Cancelled, "the run was cancelled")) }
    }
}

fn branch_on_poison() -> Box<Stop> {
    trap("branches on a value that is poison or was never written")
}
