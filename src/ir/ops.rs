//! What an op is: its name, operands, results, attributes and successors.

use super::store::NOWHERE;
use super::{
    Arity, Attr, Block, Dict, GroupDef, InferredSyntax, Ir, Op, OpDef, OpExtras, OpName, OpRegistry, Preamble,
};
use super::{Region, Trait, Type, Use, Value, ValueDef};
use std::ops::Range;
use std::sync::Arc;

/// The attribute that divides operands among several variadic groups.
pub const OPERAND_SEGMENT_SIZES: &str = "operandSegmentSizes";
pub const RESULT_SEGMENT_SIZES: &str = "resultSegmentSizes";

impl Ir {
    /// The outermost op.
    pub fn root(&self) -> Op {
        self.root
    }

    pub fn source(&self) -> &Arc<String> {
        &self.source
    }

    pub fn preamble(&self) -> &Preamble {
        &self.preamble
    }

    pub fn registry(&self) -> &'static dyn OpRegistry {
        self.registry
    }

    /// How many ops were ever made; their numbers run from 1 to this.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// How many operands and successors were ever made.
    pub fn use_count(&self) -> usize {
        self.uses.len()
    }

    /// How many ops passes made.
    pub fn made_op_count(&self) -> usize {
        self.ops.len() - self.source_ops as usize
    }

    #[inline]
    pub fn op_name(&self, op: Op) -> OpName {
        self.ops[op].name
    }

    /// The full name, such as `arith.addi`, to match on. An op that does not fit its name's table entry has another.
    #[inline]
    pub fn name(&self, op: Op) -> &'static str {
        self.op_name(op).matched()
    }

    /// The full name, to print and to show.
    #[inline]
    pub fn written_name(&self, op: Op) -> &'static str {
        self.op_name(op).as_str()
    }

    #[inline]
    pub fn is(&self, op: Op, name: &str) -> bool {
        self.name(op) == name
    }

    pub fn dialect(&self, op: Op) -> &'static str {
        self.op_name(op).dialect()
    }

    /// The op's table entry. An op that was read from unknown syntax has none, whatever its name.
    #[inline]
    pub fn def(&self, op: Op) -> Option<&'static OpDef> {
        self.op_name(op).def()
    }

    #[inline]
    pub fn has_trait(&self, op: Op, wanted: Trait) -> bool {
        self.op_name(op).has_trait(wanted)
    }

    /// True also when nothing is known about the op.
    pub fn might_have_trait(&self, op: Op, wanted: Trait) -> bool {
        self.def(op).is_none() || self.has_trait(op, wanted) || self.has_trait(op, Trait::Unmodelled)
    }

    /// True also inside an erased op, and before the rewrite that creates the op.
    #[inline]
    pub fn is_erased(&self, op: Op) -> bool {
        !self.ops[op].is_live
    }

    /// Where the op's name starts in the source. An op that a pass made has the offset of the one it came from.
    pub fn offset(&self, op: Op) -> Option<u32> {
        Some(self.ops[op].at).filter(|&at| at != NOWHERE)
    }

    /// Whether the reader made the op, rather than a pass.
    pub fn is_from_source(&self, op: Op) -> bool {
        op.number() <= self.source_ops
    }

    /// The op's `loc(...)`, if it has one.
    pub fn location(&self, op: Op) -> Option<Attr> {
        self.ops[op].location
    }

    #[inline]
    pub fn extras(&self, op: Op) -> Option<&OpExtras> {
        self.extras.get(self.ops[op].extras as usize)
    }

    /// The `<{...}>` of an unknown op. A known op's properties are among its `attrs`.
    pub fn properties(&self, op: Op) -> Option<Attr> {
        self.extras(op)?.properties
    }

    /// Those of every op that the module has ever held.
    pub fn all_properties(&self) -> impl Iterator<Item = Attr> {
        self.extras.iter().filter_map(|extras| extras.properties)
    }

    /// Present when the op's structure was inferred from unknown syntax.
    #[inline]
    pub fn inferred_syntax(&self, op: Op) -> Option<&InferredSyntax> {
        self.extras(op)?.inferred_syntax.as_deref()
    }

    #[inline]
    pub fn attrs(&self, op: Op) -> Dict {
        self.ops[op].attrs
    }

    /// An attribute or a property.
    pub fn attr(&self, op: Op, name: &str) -> Option<Attr> {
        self.attrs(op).get(name).or_else(|| self.properties(op)?.as_dict()?.get(name))
    }

    pub fn has_attr(&self, op: Op, name: &str) -> bool {
        self.attr(op, name).is_some()
    }

    pub fn str_attr(&self, op: Op, name: &str) -> Option<&'static str> {
        self.attr(op, name)?.as_str()
    }

    pub fn int_attr(&self, op: Op, name: &str) -> Option<i64> {
        self.attr(op, name)?.as_i64()
    }

    pub fn bool_attr(&self, op: Op, name: &str) -> Option<bool> {
        self.attr(op, name)?.as_bool()
    }

    #[inline]
    pub fn operand_count(&self, op: Op) -> usize {
        self.ops[op].operands.len as usize
    }

    #[inline]
    pub fn operands(&self, op: Op) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + '_ {
        self.uses[self.ops[op].operands.range()].iter().map(|data| data.value)
    }

    /// The verifier has checked the count for a known op; otherwise use `operands(op).nth(index)`.
    #[inline]
    pub fn operand(&self, op: Op, index: usize) -> Value {
        self.uses[self.ops[op].operands.range()][index].value
    }

    /// MLIR's `getOpOperands`.
    #[inline]
    pub fn operand_uses(&self, op: Op) -> impl DoubleEndedIterator<Item = Use> + ExactSizeIterator + Clone + use<> {
        self.ops[op].operands.uses()
    }

    pub fn operand_types(&self, op: Op) -> impl DoubleEndedIterator<Item = Type> + ExactSizeIterator + Clone + '_ {
        self.operands(op).map(|value| self.ty(value))
    }

    /// The operands that the op's table entry gives this name.
    pub fn operand_group(&self, op: Op, name: &str) -> Vec<Value> {
        let range = self.operand_range(op, name);
        self.operands(op).skip(range.start).take(range.len()).collect()
    }

    pub fn operand_range(&self, op: Op, name: &str) -> Range<usize> {
        let declared = self.def(op).and_then(|def| def.operands.iter().position(|declared| declared.name == name));
        declared.map_or(0..0, |declared| self.operand_range_at(op, declared))
    }

    /// The operand numbers of the table entry's `group`th group.
    #[inline]
    pub fn operand_range_at(&self, op: Op, declared: usize) -> Range<usize> {
        let (name, count) = (self.op_name(op), self.operand_count(op));
        if name.has_trait(Trait::AttrSizedOperands) {
            return self.segment(op, OPERAND_SEGMENT_SIZES, declared, count);
        }
        name.def().map_or(0..0, |def| even_range(def.operands, declared, count))
    }

    #[inline]
    pub fn result_range_at(&self, op: Op, declared: usize) -> Range<usize> {
        if self.has_trait(op, Trait::AttrSizedResults) {
            return self.segment(op, RESULT_SEGMENT_SIZES, declared, self.result_count(op));
        }
        self.def(op).map_or(0..0, |def| even_range(def.results, declared, self.result_count(op)))
    }

    fn segment(&self, op: Op, sizes: &str, declared: usize, count: usize) -> Range<usize> {
        let sizes = self.attr(op, sizes).and_then(Attr::as_i32_array).unwrap_or_default();
        let after = |start: usize, size: &i32| count.min(start + (*size).max(0) as usize);
        let start = sizes.iter().take(declared).fold(0, after);
        start..sizes.get(declared).map_or(start, |size| after(start, size))
    }

    /// The operands or results to which the op's definition gives this name; `None` if it has no such group.
    pub fn values_named(&self, op: Op, name: &str) -> Option<impl ExactSizeIterator<Item = Value> + use<'_>> {
        let def = self.def(op)?;
        Some(self.group(op, def.operands.iter().chain(def.results).position(|declared| declared.name == name)?))
    }

    /// The values of a group, counting through the definition's operands and then its results.
    #[inline]
    pub fn group(&self, op: Op, declared: usize) -> impl ExactSizeIterator<Item = Value> + use<'_> {
        let result = declared.checked_sub(self.def(op).map_or(0, |def| def.operands.len()));
        let range =
            result.map_or_else(|| self.operand_range_at(op, declared), |declared| self.result_range_at(op, declared));
        range.map(move |index| if result.is_some() { self.result(op, index) } else { self.operand(op, index) })
    }

    #[inline]
    pub fn result_count(&self, op: Op) -> usize {
        self.ops[op].results.len as usize
    }

    /// It borrows nothing, so it can be walked during an edit.
    #[inline]
    pub fn results(&self, op: Op) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        self.ops[op].results.range().map(|number| Value::from_number(number as u32))
    }

    /// The verifier has checked the count for a known op; otherwise use `results(op).nth(index)`.
    #[inline]
    pub fn result(&self, op: Op, index: usize) -> Value {
        let results = self.ops[op].results;
        assert!(index < results.len as usize, "{} has no result {index}", self.name(op));
        Value::from_number(results.start + index as u32)
    }

    pub fn result_types(&self, op: Op) -> impl DoubleEndedIterator<Item = Type> + ExactSizeIterator + Clone + '_ {
        self.results(op).map(|value| self.ty(value))
    }

    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        &self.region_pool[self.ops[op].regions.range()]
    }

    pub fn region(&self, op: Op, index: usize) -> Region {
        self.regions(op)[index]
    }

    /// The entry block of the op's first region.
    pub fn body(&self, op: Op) -> Option<Block> {
        self.entry_block(*self.regions(op).first()?)
    }

    #[inline]
    pub fn successor_count(&self, op: Op) -> usize {
        self.ops[op].successors.len as usize
    }

    pub fn successors(&self, op: Op) -> impl DoubleEndedIterator<Item = Block> + Clone + '_ {
        self.uses[self.ops[op].successors.range()].iter().filter_map(|data| match self.value_def(data.value) {
            ValueDef::Label(block) => Some(block),
            _ => None,
        })
    }

    /// The op's use of that successor's label.
    pub fn successor_use(&self, op: Op, index: usize) -> Use {
        Use::at_index(self.ops[op].successors.start + index as u32)
    }
}

/// Without segment sizes, all variadic groups have one length.
#[inline]
pub fn even_range(declared_groups: &[GroupDef], declared: usize, count: usize) -> Range<usize> {
    if count == declared_groups.len() && declared < count {
        declared..declared + 1
    } else {
        range_among_variadics(declared_groups, declared, count)
    }
}

fn range_among_variadics(declared_groups: &[GroupDef], declared: usize, count: usize) -> Range<usize> {
    let variadic =
        |declared_groups: &[GroupDef]| declared_groups.iter().filter(|declared| declared.arity != Arity::One).count();
    let groups = variadic(declared_groups);
    if groups == 0 {
        return declared.min(count)..(declared + 1).min(count);
    }
    let size = count.saturating_sub(declared_groups.len() - groups) / groups;
    let end_of = |declared: usize| {
        (declared - variadic(&declared_groups[..declared]) + variadic(&declared_groups[..declared]) * size).min(count)
    };
    end_of(declared)..end_of(declared + 1)
}
