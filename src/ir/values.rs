//! Values and the four queries: uses, users, defining op and parent region.

use super::store::NOWHERE;
use super::{Attr, Block, Ir, Op, Region, Trait, Type, Use, Value, ValueDef};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

impl Ir {
    /// How many values were ever made; their numbers run from 1 to this.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    #[inline]
    pub fn value_def(&self, value: Value) -> ValueDef {
        self.values[value].def
    }

    /// `getDefiningOp`. A block argument has none.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        match self.value_def(value) {
            ValueDef::Result(op, _) => Some(op),
            _ => None,
        }
    }

    /// The defining op, if it has this name.
    pub fn defined_by(&self, value: Value, name: &str) -> Option<Op> {
        self.defining_op(value).filter(|&op| self.is(op, name))
    }

    /// Likewise, but not for an op that was read from unknown syntax, whose operands nothing has verified.
    #[inline]
    pub fn defined_by_known(&self, value: Value, name: &str) -> Option<Op> {
        self.defined_by(value, name).filter(|&op| self.def(op).is_some() && self.untyped_operand(op).is_none())
    }

    /// An operand whose type unknown syntax hides. The verifier cannot check the types of an op that has one.
    #[inline]
    pub fn untyped_operand(&self, op: Op) -> Option<Value> {
        self.operands(op).find(|&operand| self.ty(operand).is_unknown())
    }

    /// The block whose argument the value is.
    pub fn argument_owner(&self, value: Value) -> Option<Block> {
        match self.value_def(value) {
            ValueDef::Argument(block, _) => Some(block),
            _ => None,
        }
    }

    /// The value's result or argument number.
    #[inline]
    pub fn value_index(&self, value: Value) -> usize {
        match self.value_def(value) {
            ValueDef::Result(_, index) | ValueDef::Argument(_, index) => index as usize,
            ValueDef::Label(_) | ValueDef::Undefined => 0,
        }
    }

    #[inline]
    pub fn value_block(&self, value: Value) -> Option<Block> {
        match self.value_def(value) {
            ValueDef::Result(op, _) => self.parent_block(op),
            ValueDef::Argument(block, _) | ValueDef::Label(block) => Some(block),
            ValueDef::Undefined => None,
        }
    }

    /// The op that defines the value or, for an argument, holds its block.
    pub fn value_op(&self, value: Value) -> Option<Op> {
        self.defining_op(value).or_else(|| self.block_op(self.value_block(value)?))
    }

    /// `getParentRegion` of a value.
    #[inline]
    pub fn value_region(&self, value: Value) -> Option<Region> {
        self.block_region(self.value_block(value)?)
    }

    /// Whether the value is defined in one of the op's regions, at any depth.
    pub fn is_defined_in(&self, value: Value, op: Op) -> bool {
        self.value_block(value).and_then(|block| self.block_op(block)).is_some_and(|owner| self.is_ancestor(op, owner))
    }

    /// `getUses`, the newest first.
    #[inline]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> + Clone + '_ {
        std::iter::successors(self.values[value].first_use, |operand| self.uses[operand.index()].next)
    }

    /// `getUsers`: as in MLIR, an op comes once for each use that it holds.
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> + Clone + '_ {
        self.uses(value).map(|operand| self.owner(operand))
    }

    /// The users of all of an op's results.
    pub fn op_users(&self, op: Op) -> impl Iterator<Item = Op> + Clone + '_ {
        self.results(op).flat_map(|result| self.users(result))
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.values[value].first_use.is_some()
    }

    #[inline]
    pub fn has_used_results(&self, op: Op) -> bool {
        self.results(op).any(|result| self.is_used(result))
    }

    /// The value's use, if it has exactly one.
    pub fn only_use(&self, value: Value) -> Option<Use> {
        self.values[value].first_use.filter(|first| self.uses[first.index()].next.is_none())
    }

    pub fn has_one_use(&self, value: Value) -> bool {
        self.only_use(value).is_some()
    }

    #[inline]
    pub fn owner(&self, operand: Use) -> Op {
        self.uses[operand.index()].owner
    }

    #[inline]
    pub fn used_value(&self, operand: Use) -> Value {
        self.uses[operand.index()].value
    }

    pub fn operand_number(&self, operand: Use) -> usize {
        operand.index() - self.ops[self.owner(operand)].operands.start as usize
    }

    /// Each branch to the block, with the number of the successor that names it.
    pub fn incoming_edges(&self, block: Block) -> impl Iterator<Item = (Op, usize)> + Clone + '_ {
        self.uses(self.blocks[block].label).map(|edge| {
            let branch = self.owner(edge);
            (branch, edge.index() - self.ops[branch].successors.start as usize)
        })
    }

    /// A block comes once for each edge.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + Clone + '_ {
        self.users(self.blocks[block].label).filter_map(|branch| self.parent_block(branch))
    }

    /// The `value` attribute of the constant op that defines the value.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        let op = self.defining_op(value).filter(|&op| self.has_trait(op, Trait::ConstantLike))?;
        // Folds count on a constant's elements being of its value's type, which such ops as `llvm.mlir.constant` do not promise.
        let fits = |ty: Type| {
            ty == self.ty(value)
                || ty.element_or_self() == self.ty(value).element_or_self()
                || self.ty(value).element_or_self().dialect_name().is_some()
        };
        self.attr(op, "value").filter(|attr| attr.ty().is_none_or(fits))
    }

    /// The values from outside that ops in the region use, in order of first use.
    pub fn captured_values(&self, region: Region) -> Vec<Value> {
        let is_outside =
            |&value: &Value| !self.value_region(value).is_some_and(|home| self.region_contains(region, home));
        let operands = self.walk_region(region).flat_map(|op| self.operands(op));
        operands.filter(is_outside).collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect()
    }

    /// The op's operands, then whatever its regions take from outside; with repeats.
    pub fn free_values(&self, op: Op) -> impl Iterator<Item = Value> + '_ {
        let captured = self.walk(op).skip(1).flat_map(|inner| self.operands(inner));
        self.operands(op).chain(captured.filter(move |&value| !self.is_defined_in(value, op)))
    }

    /// Where the `%name` that the value bears starts in the source.
    #[inline]
    pub fn name_offset(&self, value: Value) -> Option<u32> {
        Some(self.values[value].name_at).filter(|&at| at != NOWHERE)
    }

    /// Whether the reader made the value, rather than a pass.
    pub fn is_source_value(&self, value: Value) -> bool {
        value.number() <= self.source_values
    }

    /// The value that stands for the block; it bears the block's `^name`.
    pub fn label(&self, block: Block) -> Value {
        self.blocks[block].label
    }

    pub fn argument_location(&self, argument: Value) -> Option<Attr> {
        self.argument_locations.get(&argument).copied()
    }
}
