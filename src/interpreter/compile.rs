//! Compiles a function: gives out slots and labels, walks the regions, and finds where values die.
//!
//! A tensor whose uses are all within the block that defines it dies at the last of them. It is dropped there, so that
//! a model's intermediate results do not add up, and is moved into that op, which can then update it in place.

use super::code::{Code, Instr, Label, Note, Slot, Slots, Source};
use super::{Datum, Observer, OrMalformed, Outcome, cannot_run, ops};
use crate::dialects::llvm::types::{is_array, is_struct};
use crate::ir::{self, Block, Ir, Op, Region, SymbolTables, Trait, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The op that is being compiled, and the code so far.
pub struct Site<'a> {
    pub ir: &'a Ir,
    pub op: Op,
    pub(super) symbols: &'a mut SymbolTables,
    /// `None` also within an op that it does not follow.
    observer: Option<&'a dyn Observer>,
    code: Code,
    places: Vec<u32>,
    block_labels: FxHashMap<Block, Label>,
    moved_into: FxHashMap<Value, Op>,
    dropped_after: FxHashMap<Op, Vec<Value>>,
    pinned: FxHashSet<Value>,
}

/// Compiles a terminator that leaves its region; the site's op is that terminator.
pub type Exit<'e> = &'e mut dyn FnMut(&mut Site) -> Outcome<()>;

pub fn compile(ir: &Ir, function: Op, symbols: &mut SymbolTables, observer: Option<&dyn Observer>) -> Outcome<Code> {
    let mut site = Site {
        ir,
        op: function,
        symbols,
        observer,
        code: Code::default(),
        places: Vec::new(),
        block_labels: FxHashMap::default(),
        moved_into: FxHashMap::default(),
        dropped_after: FxHashMap::default(),
        pinned: FxHashSet::default(),
    };
    let body = site.region(0)?;
    site.code.arguments = site.region_arguments(body)?;
    site.inline(body, &mut |site| site.leave())?;
    let resolve = |label: &mut Label| *label = site.places[*label as usize];
    for instr in &mut site.code.instrs {
        match instr {
            Instr::Jump(label) => resolve(label),
            Instr::Branch { then, otherwise, .. } => [then, otherwise].into_iter().for_each(resolve),
            Instr::Switch { cases, default, .. } => {
                cases.iter_mut().map(|case| &mut case.1).chain([default]).for_each(resolve)
            }
            _ => {}
        }
    }
    Ok(site.code)
}

impl Site<'_> {
    pub(super) fn emit(&mut self, instr: Instr) {
        self.code.instrs.push(instr);
        self.code.ops.push(self.op);
    }

    pub(super) fn here(&self) -> u32 {
        self.code.instrs.len() as u32
    }

    pub(super) fn label(&mut self) -> Label {
        self.places.push(0);
        self.places.len() as Label - 1
    }

    pub(super) fn place(&mut self, label: Label) {
        self.places[label as usize] = self.here();
    }

    pub(super) fn block_label(&mut self, block: Block) -> Label {
        let label = self.block_labels.get(&block).copied().unwrap_or_else(|| self.label());
        self.block_labels.insert(block, label);
        label
    }

    pub(super) fn temporary(&mut self) -> Slot {
        self.code.slot_count += 1;
        self.code.slot_count - 1
    }

    pub(super) fn slot(&mut self, value: Value) -> Slot {
        if let Some(&slot) = self.code.slots.get(&value) {
            return slot;
        }
        let siblings: Vec<Value> = match (self.ir.defining_op(value), self.ir.argument_owner(value)) {
            (Some(op), _) => self.ir.results(op).collect(),
            (_, Some(block)) => self.ir.arguments(block).to_vec(),
            _ => Vec::new(),
        };
        for sibling in siblings.into_iter().chain([value]) {
            if !self.code.slots.contains_key(&sibling) {
                let slot = self.temporary();
                self.code.slots.insert(sibling, slot);
            }
        }
        self.code.slots[&value]
    }

    pub(super) fn results(&mut self) -> Slots {
        let first = self.ir.results(self.op).next().map_or(0, |result| self.slot(result));
        Slots { first, count: self.ir.result_count(self.op) as u32 }
    }

    pub(super) fn arguments(&mut self, block: Block) -> Slots {
        let arguments = self.ir.arguments(block);
        Slots { first: arguments.first().map_or(0, |&first| self.slot(first)), count: arguments.len() as u32 }
    }

    pub(super) fn region_arguments(&mut self, region: Region) -> Outcome<Slots> {
        Ok(self.arguments(self.ir.entry_block(region).or_malformed()?))
    }

    /// For an operand that the op reads once each time it runs.
    pub(super) fn source(&mut self, value: Value) -> Source {
        Source { slot: self.slot(value), is_last: self.moved_into.get(&value) == Some(&self.op) }
    }

    /// Keeps the arguments of a block that is yet to be compiled in their slots to its end.
    pub(super) fn pin(&mut self, arguments: &[Value]) {
        self.pinned.extend(arguments);
    }

    /// Whether an observer is told of what happens in the op's regions.
    pub fn is_observed(&self) -> bool {
        self.observer.is_some_and(|observer| observer.follows(self.ir, self.op))
    }

    /// Compiles a region of the op here. Its entry block's arguments must have been set.
    pub(super) fn inline(&mut self, region: Region, exit: Exit) -> Outcome<()> {
        let (ir, owner, observer) = (self.ir, self.op, self.observer);
        ir.blocks(region).all(|block| ir.last_op(block).is_some()).or_malformed()?;
        ir.entry_block(region).or_malformed()?;
        if !self.is_observed() {
            self.observer = None;
        }
        for block in ir.blocks(region) {
            let (label, arguments) = (self.block_label(block), self.arguments(block));
            self.place(label);
            self.note(Note::Block(block, arguments));
            ir.arguments(block).iter().for_each(|&argument| self.find_death(argument, block));
            for op in ir.ops(block) {
                self.op = op;
                let start = self.code.instrs.len();
                let compiled = if ir.next_op(op).is_some() { self.inner_op(block) } else { self.terminator(exit) };
                if let Err(stop) = compiled {
                    self.code.instrs.truncate(start);
                    self.code.ops.truncate(start);
                    self.op = op;
                    self.emit(Instr::Stop(stop));
                }
            }
        }
        (self.op, self.observer) = (owner, observer);
        Ok(())
    }

    pub(super) fn inner_op(&mut self, block: Block) -> Outcome<()> {
        let (ir, op) = (self.ir, self.op);
        let prepare = ops::find(ir, op)?;
        if !ir.regions(op).is_empty() || ir.interface::<ir::Call>(op).is_some() {
            self.note(Note::Start(op));
        }
        prepare(self)?;
        let results = self.results();
        self.note(Note::Done(op, results));
        ir.results(op).for_each(|result| self.find_death(result, block));
        for value in self.dropped_after.remove(&op).unwrap_or_default() {
            let to = self.slot(value);
            self.emit(Instr::Set { value: Datum::Poison, to });
        }
        Ok(())
    }

    fn terminator(&mut self, exit: Exit) -> Outcome<()> {
        let (ir, op) = (self.ir, self.op);
        self.note(Note::Done(op, Slots::default()));
        let is_terminator = ir.has_trait(op, Trait::Terminator);
        match ops::find(ir, op) {
            Ok(prepare) if is_terminator => prepare(self),
            Ok(_) => Err(cannot_run("ends a block, but is no terminator")),
            Err(_) if is_terminator && ir.def(op).is_some() && ir.successor_count(op) == 0 => exit(self),
            Err(stop) => Err(stop),
        }
    }

    fn note(&mut self, note: Note) {
        if self.observer.is_some() {
            self.emit(Instr::Observe(note));
        }
    }

    fn find_death(&mut self, value: Value, block: Block) {
        let (ir, ty) = (self.ir, self.ir.ty(value));
        if !(ty.is_tensor() || ty.is_vector() || is_struct(ty) || is_array(ty)) || self.pinned.contains(&value) {
            return;
        }
        let (mut last, mut is_sole_use) = (ir.defining_op(value), false);
        for user in ir.users(value) {
            let Some(holder) = ir.ancestor_in_block(block, user) else { return };
            if last == Some(holder) {
                is_sole_use = false;
            } else if last.is_none_or(|last| ir.is_before(last, holder)) {
                (last, is_sole_use) = (Some(holder), holder == user);
            }
        }
        let Some(last) = last else { return };
        // An observer may read the operands of an op that is done.
        if is_sole_use && self.observer.is_none() {
            self.moved_into.insert(value, last);
        }
        if ty.is_tensor() {
            self.dropped_after.entry(last).or_default().push(value);
        }
    }
}
