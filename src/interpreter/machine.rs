//! The state of a run: frames, memory, and what is left of its limits.

use super::code::{Code, Slot, Source};
use super::memory::Memory;
use super::strided::{count, show_shape};
use super::tensor::live_bytes;
use super::{Datum, Element, Observer, Outcome, Stop, StopKind, Tensor};
use crate::ir::{Ir, Op, SymbolTables, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A unit is about one scalar op, or one element of a tensor op.
    pub fuel: u64,
    /// The bytes of live tensors, allocations and frames.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: 2_000_000_000, memory: 1 << 30 }
    }
}

/// The fuel between two calls of the progress callback.
const FUEL_PER_REPORT: u64 = 1 << 20;

/// What a program prints beyond this is dropped.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

pub(super) struct Frame {
    pub code: Rc<Code>,
    /// Where its slots start in the stack.
    pub base: usize,
    /// `None` for the entry.
    pub call: Option<Op>,
    /// The caller's next instruction.
    pub resume: usize,
    /// How many stack allocations its callers have.
    pub allocas: usize,
}

pub struct Machine<'a> {
    pub ir: &'a Ir,
    limits: Limits,
    /// The fuel that was handed to `ticks` so far.
    granted: u64,
    /// What is left of that. Only when it is negative do the limit and the callback need a look.
    pub(super) ticks: i64,
    /// The bytes of tensors that were there before the run.
    foreign_bytes: u64,
    pub(super) stack: Vec<Datum>,
    pub(super) base: usize,
    pub(super) frames: Vec<Frame>,
    /// How many kernels are waiting, on the native stack, for a region or a call.
    pub(super) nesting: usize,
    /// The op of the kernel that runs.
    pub(super) op: Option<Op>,
    pub(super) codes: FxHashMap<Op, Rc<Code>>,
    pub(super) symbols: SymbolTables,
    pub(super) memory: Memory,
    /// The globals that have been used so far.
    pub(super) globals: FxHashMap<Op, Datum>,
    pub(super) observer: Option<&'a mut dyn Observer>,
    progress: Option<&'a mut dyn FnMut(u64) -> bool>,
    output: String,
}

impl<'a> Machine<'a> {
    pub fn new(ir: &'a Ir, limits: Limits) -> Self {
        Self {
            ir,
            limits,
            granted: 0,
            ticks: 0,
            foreign_bytes: live_bytes(),
            stack: Vec::new(),
            base: 0,
            frames: Vec::new(),
            nesting: 0,
            op: None,
            codes: FxHashMap::default(),
            symbols: SymbolTables::default(),
            memory: Memory::default(),
            globals: FxHashMap::default(),
            observer: None,
            progress: None,
            output: String::new(),
        }
    }

    /// Must come before the first call.
    pub fn observe(&mut self, observer: &'a mut dyn Observer) {
        self.observer = Some(observer);
    }

    /// The callback gets the fuel used so far, about every million units. False cancels the run.
    pub fn on_progress(&mut self, callback: &'a mut dyn FnMut(u64) -> bool) {
        self.progress = Some(callback);
    }

    pub fn fuel_used(&self) -> u64 {
        self.granted.saturating_add_signed(-self.ticks)
    }

    /// What the program has printed.
    pub fn output(&self) -> &str {
        &self.output
    }

    pub(super) fn print(&mut self, text: &str) {
        if self.output.len() < MAX_OUTPUT_BYTES {
            self.output.push_str(text);
            if self.output.len() >= MAX_OUTPUT_BYTES {
                self.output.push_str("\n(further output is dropped)\n");
            }
        }
    }

    /// The calls in progress, innermost first.
    pub fn calls(&self) -> Vec<Op> {
        self.frames.iter().rev().filter_map(|frame| frame.call).collect()
    }

    /// A value of the innermost call. A tensor is gone after its last use.
    pub fn value(&self, value: Value) -> Option<&Datum> {
        Some(self.get(*self.frames.last()?.code.slots.get(&value)?))
    }

    #[inline]
    pub fn charge(&mut self, units: u64) -> Outcome<()> {
        self.ticks = self.ticks.saturating_sub(units.min(1 << 62) as i64);
        if self.ticks < 0 { self.refuel() } else { Ok(()) }
    }

    #[cold]
    pub(super) fn refuel(&mut self) -> Outcome<()> {
        let (used, fuel) = (self.fuel_used(), self.limits.fuel);
        if used > fuel {
            return Err(Stop::new(StopKind::Limit, format_args!("the run needs more than its {fuel} units of fuel")));
        }
        if self.granted > 0 && self.progress.as_mut().is_some_and(|callback| !callback(used)) {
            return Err(Stop::new(StopKind::Cancelled, "the run was cancelled"));
        }
        self.granted = fuel.min(used.saturating_add(FUEL_PER_REPORT));
        self.ticks = (self.granted - used) as i64;
        Ok(())
    }

    /// Checks that so many more bytes stay within the limit.
    pub(super) fn make_room(&self, bytes: u64) -> Outcome<()> {
        // A slot's size differs between hosts, and the limit must not.
        let frames = 16 * self.stack.len() as u64;
        let used = live_bytes().saturating_sub(self.foreign_bytes) + self.memory.bytes() + frames;
        if used.saturating_add(bytes) <= self.limits.memory {
            return Ok(());
        }
        let limit = self.limits.memory >> 20;
        Err(Stop::new(StopKind::Limit, format_args!("the run needs more than its {limit} MiB of memory")))
    }

    /// Checks that such a tensor fits in memory, charges a unit for each element, and gives their number.
    pub fn reserve(&mut self, element: Element, shape: &[usize]) -> Outcome<usize> {
        // An empty tensor takes no room, but loops over its other dimensions must end and its strides must not overflow.
        let extent = shape.iter().fold(1u64, |extent, &size| extent.saturating_mul(size.max(1) as u64));
        self.make_room(extent.saturating_mul(element.bytes() as u64)).map_err(|mut stop| {
            stop.message += &format!(" for a shape of {}", show_shape(shape));
            stop
        })?;
        self.charge(extent)?;
        Ok(count(shape))
    }

    pub fn zeros(&mut self, element: Element, shape: &[usize]) -> Outcome<Tensor> {
        self.reserve(element, shape)?;
        Ok(Tensor::zeros(element, shape))
    }

    /// A tensor to write to, with its copy paid for if others still hold it.
    pub fn writable(&mut self, datum: Datum) -> Outcome<Tensor> {
        let tensor = datum.into_lanes()?;
        if tensor.is_shared() {
            self.reserve(tensor.element(), tensor.shape())?;
        }
        Ok(tensor)
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: Slot) -> &Datum {
        &self.stack[self.base + slot as usize]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, value: Datum) {
        match (&mut self.stack[self.base + slot as usize], value) {
            (Datum::Bits(old), Datum::Bits(new)) => *old = new,
            (place, value) => *place = value,
        }
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self, source: Source) -> Datum {
        match &mut self.stack[self.base + source.slot as usize] {
            Datum::Bits(bits) => Datum::Bits(*bits),
            place if source.is_last => std::mem::take(place),
            place => place.clone(),
        }
    }

    /// An index or a 64-bit integer, which traps if it is poison.
    #[inline]
    pub(super) fn index(&self, slot: Slot) -> Outcome<i64> {
        Ok(self.get(slot).bits()? as i64)
    }
}
