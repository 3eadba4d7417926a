//! The cuts, and those of them that are about whole ops and regions. They may leave uses of values that are gone.

use super::signatures::Function;
use super::sites::may_end_block;
use crate::analysis::{SymbolUses, call_operands, callee};
use crate::ir::{Attr, Op, Region, SYMBOL_VISIBILITY, SymbolTables, Trait, Value};
use crate::rewrite::{At, Edit};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A number is that of a region, successor, operand or result of the op.
#[derive(Clone, Copy)]
pub enum Cut {
    /// With the ops that refer to its symbol.
    Erase(Op),
    /// Gives the uses of its results to the operand.
    Bypass(Op, usize),
    /// Puts a region's ops in the op's place. `keeps_last` says that the last of them is no terminator.
    Unwrap {
        op: Op,
        region: usize,
        keeps_last: bool,
    },
    /// Moves a function's body to its only call.
    Inline(Op),
    Empty(Op, usize),
    /// Strings a region's blocks together as one.
    Flatten(Op, usize),
    /// Erases a region's unreachable blocks, and joins those that just follow one another.
    Tidy(Op, usize),
    /// Makes a branch always take this successor.
    Jump(Op, usize),
    /// Makes a branch leave its region.
    Exit(Op),
    /// An argument of one of its blocks, with what branches pass to that.
    Passed(Op, Value),
    /// An unused argument of a function.
    Input(Op, usize),
    /// A result of a function.
    Returned(Op, usize),
    Operand(Op, usize),
    Result(Op, usize),
    /// Drops an attribute, or gives it another value.
    Attribute(Op, &'static str, Option<Attr>),
}

impl Cut {
    pub fn op(self) -> Op {
        use Cut::*;
        match self {
            Erase(op) | Inline(op) | Exit(op) | Unwrap { op, .. } | Passed(op, _) | Attribute(op, ..) => op,
            Bypass(op, _) | Empty(op, _) | Flatten(op, _) | Tidy(op, _) | Jump(op, _) => op,
            Input(op, _) | Returned(op, _) | Operand(op, _) | Result(op, _) => op,
        }
    }
}

pub struct Cutter<'a, 'e> {
    pub(super) edit: &'a mut Edit<'e>,
    symbol_uses: SymbolUses,
    /// An op that loses a result is made anew.
    pub(super) remade: FxHashMap<Op, Op>,
    /// Their branches have changed.
    pub(super) untidy: IndexSet<Region, FxBuildHasher>,
}

impl<'a, 'e> Cutter<'a, 'e> {
    pub fn new(edit: &'a mut Edit<'e>) -> Self {
        let symbol_uses = SymbolUses::new(edit, edit.root());
        Self { edit, symbol_uses, remade: FxHashMap::default(), untidy: IndexSet::default() }
    }

    pub fn make_all(mut self, cuts: &[Cut]) {
        for &cut in cuts {
            if let Some(op) = self.current(cut.op()) {
                self.make(cut, op);
            }
        }
        std::mem::take(&mut self.untidy).into_iter().for_each(|region| self.tidy(region));
    }

    /// `None` if the cut does not apply here. Then it has changed nothing that matters.
    fn make(&mut self, cut: Cut, op: Op) -> Option<()> {
        match cut {
            Cut::Erase(_) => self.erase(op),
            Cut::Bypass(_, index) => self.bypass(op, index)?,
            Cut::Unwrap { region, keeps_last, .. } => {
                let (region, operands) = (self.edit.region(op, region), Vec::from_iter(self.edit.operands(op)));
                self.replace_with_region(op, region, &operands, keeps_last)?;
            }
            Cut::Inline(_) => self.inline(op)?,
            Cut::Empty(_, region) => self.empty(op, self.edit.region(op, region)),
            Cut::Flatten(_, region) => self.flatten(self.edit.region(op, region))?,
            Cut::Tidy(_, region) => self.tidy(self.edit.region(op, region)),
            Cut::Jump(_, successor) => self.jump(op, successor)?,
            Cut::Exit(_) => self.exit(op)?,
            Cut::Passed(_, argument) => self.drop_passed(argument)?,
            Cut::Input(_, index) => self.drop_input(Function::of(self.edit, op)?, index)?,
            Cut::Returned(_, index) => self.drop_returned(Function::of(self.edit, op)?, index)?,
            Cut::Operand(_, index) => self.drop_operand(op, index)?,
            Cut::Result(_, index) => self.drop_result(op, index)?,
            Cut::Attribute(_, name, Some(value)) => self.edit.set_attr(op, name, value),
            Cut::Attribute(_, name, None) => self.edit.remove_attr(op, name),
        }
        Some(())
    }

    fn current(&self, op: Op) -> Option<Op> {
        let last = std::iter::successors(Some(op), |op| self.remade.get(op).copied()).last()?;
        (!self.edit.is_erased(last)).then_some(last)
    }

    pub(super) fn users(&self, symbol: Op) -> Vec<Op> {
        let mut users = Vec::from_iter(self.symbol_uses.users(symbol).iter().filter_map(|&user| self.current(user)));
        users.dedup();
        users
    }

    fn erase(&mut self, op: Op) {
        let symbols = Vec::from_iter(self.edit.walk(op).filter(|&inner| self.edit.symbol_name(inner).is_some()));
        self.edit.erase(op);
        for user in Vec::from_iter(symbols.into_iter().flat_map(|symbol| self.users(symbol))) {
            if self.edit.successor_count(user) == 0 {
                self.edit.erase(user);
            }
        }
    }

    /// Where a type is unknown, the test decides.
    fn fits(&self, old: Value, new: Value) -> bool {
        let (old, new) = (self.edit.ty(old), self.edit.ty(new));
        old == new || old.is_unknown() || new.is_unknown()
    }

    fn bypass(&mut self, op: Op, index: usize) -> Option<()> {
        let operand = self.edit.operands(op).nth(index)?;
        let result = self.edit.results(op).find(|&result| self.edit.is_used(result) && self.fits(result, operand))?;
        self.edit.replace_all_uses(result, operand);
        self.edit.erase(op);
        Some(())
    }

    /// Counters and conditions come first in such lists, so they are paired from the end.
    pub(super) fn forward(&mut self, old: &[Value], new: &[Value]) {
        for (&old, &new) in old.iter().rev().zip(new.iter().rev()) {
            if self.fits(old, new) {
                self.edit.replace_all_uses(old, new);
            }
        }
    }

    fn replace_with_region(&mut self, op: Op, region: Region, arguments: &[Value], keeps_last: bool) -> Option<()> {
        if self.edit.only_block(region).is_none() {
            self.flatten(region)?;
        }
        let block = self.edit.entry_block(region)?;
        let parameters = self.edit.arguments(block).to_vec();
        self.forward(&parameters, arguments);
        if let Some(exit) = self.edit.last_op(block)
            && !keeps_last
            && (self.edit.has_trait(exit, Trait::Terminator) || may_end_block(self.edit, exit))
        {
            let yielded = Vec::from_iter(self.edit.operands(exit));
            self.forward(&Vec::from_iter(self.edit.results(op)), &yielded);
            self.edit.erase(exit);
        }
        self.edit.inline_block(block, At::Before(op), &[]);
        self.edit.erase(op);
        Some(())
    }

    fn inline(&mut self, call: Op) -> Option<()> {
        let function = callee(self.edit, &mut SymbolTables::default(), call)?;
        if self.users(function) != [call] || self.edit.is_ancestor(function, call) {
            return None;
        }
        let (body, operands) = (*self.edit.regions(function).first()?, Vec::from_iter(call_operands(self.edit, call)));
        self.replace_with_region(call, body, &operands, false)?;
        self.edit.erase(function);
        Some(())
    }

    fn empty(&mut self, op: Op, region: Region) {
        for block in Vec::from_iter(self.edit.blocks(region)) {
            self.edit.erase_block(block);
        }
        // A declaration may not be public.
        if self.edit.def(op).is_some_and(|def| def.is_inherent(SYMBOL_VISIBILITY)) {
            self.edit.set_attr(op, SYMBOL_VISIBILITY, Attr::string("private"));
        }
    }
}
