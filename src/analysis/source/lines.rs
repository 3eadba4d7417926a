//! Which source line made an op.
//!
//! An op whose location names no line borrows one: from the nearest op around it, or else from the calls of its
//! function. The function's own location is never used. JAX shares a private function between all its calls and gives
//! it the location of the first, which would be wrong for the others.

use super::{StackFrame, all_frames};
use crate::analysis::{CallGraph, symbol_references};
use crate::ir::{Attr, Callable, Ir, Op, SymbolTables};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLine {
    Own(StackFrame),
    /// That of an op around it, or of every call of its function.
    Borrowed(StackFrame),
    /// Its function is called from several lines.
    Several,
    Unknown,
}

impl SourceLine {
    pub fn frame(self) -> Option<StackFrame> {
        if let Self::Own(frame) | Self::Borrowed(frame) = self { Some(frame) } else { None }
    }
}

/// The calls that lead to a function, and the line that they agree on.
#[derive(Clone)]
struct Callers {
    calls: Rc<[Op]>,
    line: SourceLine,
    frames: OnceCell<Rc<[StackFrame]>>,
}

/// Made in time linear in the module. Each question then takes a few lookups.
#[derive(Default)]
pub struct SourceLines {
    /// The innermost frame of each location in the module that has one.
    innermost: FxHashMap<Attr, StackFrame>,
    callers: FxHashMap<Op, Callers>,
    frames: RefCell<FxHashMap<Attr, Rc<[StackFrame]>>>,
}

fn is_function(ir: &Ir, op: Op) -> bool {
    ir.interface::<Callable>(op).is_some()
}

/// One frame for each line in the ops' locations.
fn distinct_frames(ir: &Ir, ops: &[Op]) -> Rc<[StackFrame]> {
    let mut seen = FxHashSet::default();
    let frames = ops.iter().filter_map(|&op| ir.location(op)).flat_map(all_frames);
    frames.filter(|frame| seen.insert((frame.file, frame.line))).collect()
}

impl SourceLines {
    pub fn new(ir: &Ir) -> Self {
        let mut frames = FxHashMap::default();
        for location in (1..=ir.op_count() as u32).filter_map(|number| ir.location(Op::from_number(number))) {
            frames.entry(location).or_insert_with(|| all_frames(location).next());
        }
        let innermost = frames.into_iter().filter_map(|(location, frame)| Some((location, frame?))).collect();
        let mut lines = Self { innermost, ..Self::default() };
        if !lines.is_empty() {
            lines.find_callers(ir);
        }
        lines
    }

    /// No op has a line, not even an erased one. No pass changes that.
    pub fn is_empty(&self) -> bool {
        self.innermost.is_empty()
    }

    /// Each line that had a part in making the op: those of all its lenders' call stacks.
    pub fn frames(&self, ir: &Ir, op: Op) -> Rc<[StackFrame]> {
        let holder = self.holder(ir, op);
        if let Some(location) = ir.location(holder).filter(|_| self.is_lender(ir, holder, op)) {
            return self.frames.borrow_mut().entry(location).or_insert_with(|| distinct_frames(ir, &[holder])).clone();
        }
        let callers = self.callers_around(holder, op);
        callers.map(|it| it.frames.get_or_init(|| distinct_frames(ir, &it.calls)).clone()).unwrap_or_default()
    }

    pub fn line(&self, ir: &Ir, op: Op) -> SourceLine {
        let holder = self.holder(ir, op);
        match self.own_frame(ir, holder) {
            Some(frame) if holder == op => SourceLine::Own(frame),
            Some(frame) if !is_function(ir, holder) => SourceLine::Borrowed(frame),
            _ => self.callers_around(holder, op).map_or(SourceLine::Unknown, |callers| callers.line),
        }
    }

    /// The ops whose locations speak for this one: itself, an op around it, or the calls that lead to its function.
    /// A call among them has no line only if nothing leads to it that has.
    pub fn lenders(&self, ir: &Ir, op: Op) -> Rc<[Op]> {
        let holder = self.holder(ir, op);
        if self.is_lender(ir, holder, op) {
            return Rc::new([holder]);
        }
        self.callers_around(holder, op).map(|callers| callers.calls.clone()).unwrap_or_default()
    }

    /// Calls lend their lines to a function's body, not to the function.
    fn callers_around(&self, holder: Op, op: Op) -> Option<&Callers> {
        if holder == op { None } else { self.callers.get(&holder) }
    }

    fn is_lender(&self, ir: &Ir, holder: Op, op: Op) -> bool {
        self.own_frame(ir, holder).is_some() && (holder == op || !is_function(ir, holder))
    }

    fn own_frame(&self, ir: &Ir, op: Op) -> Option<StackFrame> {
        self.innermost.get(&ir.location(op)?).copied()
    }

    /// The nearest op, from this one outwards, that has a line or is a function. The root lends no line.
    fn holder(&self, ir: &Ir, op: Op) -> Op {
        let mut outwards = std::iter::once(op).chain(ir.ancestors(op)).filter(|&outer| outer != ir.root());
        outwards.find(|&outer| self.own_frame(ir, outer).is_some() || is_function(ir, outer)).unwrap_or(op)
    }

    /// Goes from callers to callees, so that a call without a line can hand on the calls of its own function.
    fn find_callers(&mut self, ir: &Ir) {
        let (mut tables, mut references) = (SymbolTables::default(), FxHashMap::<Op, Vec<Op>>::default());
        for op in ir.walk(ir.root()) {
            for symbol in symbol_references(ir, op).into_iter().filter_map(|name| tables.resolve(ir, op, name)) {
                references.entry(symbol).or_default().push(op);
            }
        }
        for group in CallGraph::of_references(ir, ir.root()).components().into_iter().rev() {
            let mut calls = Vec::new();
            for &call in group.iter().filter_map(|function| references.get(function)).flatten() {
                match self.lenders(ir, call) {
                    // A recursive call without a line adds nothing to the calls from outside.
                    lenders if lenders.is_empty() && group.contains(&self.holder(ir, call)) => {}
                    lenders if lenders.is_empty() => calls.push(call),
                    lenders => calls.extend(lenders.iter()),
                }
            }
            calls.sort_unstable();
            calls.dedup();
            let callers = Callers { line: self.common_line(ir, &calls), calls: calls.into(), frames: OnceCell::new() };
            self.callers.extend(group.into_iter().map(|function| (function, callers.clone())));
        }
    }

    fn common_line(&self, ir: &Ir, calls: &[Op]) -> SourceLine {
        let mut frames = calls.iter().map(|&call| self.own_frame(ir, call));
        match frames.clone().flatten().next() {
            Some(first) if frames.all(|frame| frame.is_some_and(|frame| frame.is_on_line_of(&first))) => {
                SourceLine::Borrowed(first)
            }
            Some(_) => SourceLine::Several,
            None => SourceLine::Unknown,
        }
    }
}
