//! The description of an op that is yet to be created.

use crate::ir::{Attr, Block, Dict, Ident, Ir, OPERAND_SEGMENT_SIZES, Op, Type, Value};
use smallvec::SmallVec;

#[derive(Clone)]
pub struct NewOp {
    pub(super) name: &'static str,
    pub(super) operands: SmallVec<[Value; 4]>,
    pub(super) results: SmallVec<[Type; 2]>,
    pub(super) attrs: Dict,
    pub(super) successors: SmallVec<[Block; 2]>,
    pub(super) region_count: usize,
    pub(super) model: Option<Op>,
}

impl NewOp {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            operands: SmallVec::new(),
            results: SmallVec::new(),
            attrs: Dict::empty(),
            successors: SmallVec::new(),
            region_count: 0,
            model: None,
        }
    }

    /// The name, attributes, properties and location of `op`, and as many empty regions; no operands or results.
    pub fn like(ir: &Ir, op: Op) -> Self {
        Self { attrs: ir.attrs(op), region_count: ir.regions(op).len(), model: Some(op), ..Self::new(ir.name(op)) }
    }

    /// Appends operands.
    pub fn operands(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.operands.extend(values);
        self
    }

    /// Appends operands group by group, and sets `operandSegmentSizes`.
    pub fn operand_groups(self, groups: &[&[Value]]) -> Self {
        let sizes: Vec<i32> = groups.iter().map(|group| group.len() as i32).collect();
        self.operands(groups.concat()).attr(OPERAND_SEGMENT_SIZES, Attr::i32_array(&sizes))
    }

    /// Appends results.
    pub fn results(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        self.results.extend(types);
        self
    }

    pub fn attr(mut self, name: &str, value: Attr) -> Self {
        self.attrs = self.attrs.with(name, value);
        self
    }

    /// Adds these attributes, over any of the same names.
    pub fn attrs(mut self, attrs: Dict) -> Self {
        let is_kept = |(name, _): &(Ident, Attr)| attrs.get(name.as_str()).is_none();
        let kept = self.attrs.entries().iter().copied().filter(is_kept);
        self.attrs = Dict::new(kept.chain(attrs.entries().iter().copied()));
        self
    }

    pub fn successors(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.successors.extend(blocks);
        self
    }

    /// Gives the op this many regions, without blocks.
    pub fn regions(mut self, count: usize) -> Self {
        self.region_count = count;
        self
    }
}
