//! The offsets, sizes and strides that pick a part of a buffer or tensor.

use crate::dialects::type_rules::dynamic_count;
use crate::ir::*;
use crate::rewrite::NewOp;

const PARTS: [(&str, &str); 3] =
    [("offsets", "static_offsets"), ("sizes", "static_sizes"), ("strides", "static_strides")];

/// Numbers that an attribute holds, with an operand for each dynamic one.
#[derive(Clone, PartialEq)]
pub struct IndexList {
    pub entries: Vec<i64>,
    pub operands: Vec<Value>,
}

impl IndexList {
    pub fn of(ir: &Ir, op: Op, (operands, attr): (&str, &str)) -> Self {
        let entries = ir.attr(op, attr).and_then(Attr::as_i64_array).unwrap_or_default().to_vec();
        Self { entries, operands: ir.operand_group(op, operands) }
    }

    pub fn verify(&self, ir: &Ir, op: Op, what: &str, count: usize) -> PassResult {
        ir.require(
            op,
            self.entries.len() == count,
            format_args!("expected {count} {what}, got {}", self.entries.len()),
        )?;
        let dynamic = dynamic_count(&self.entries);
        ir.require(
            op,
            dynamic == self.operands.len(),
            format_args!("expected {dynamic} dynamic {what}, got {}", self.operands.len()),
        )
    }

    /// The operand that stands for an entry.
    pub fn operand_at(&self, index: usize) -> Option<Value> {
        self.entries.get(index).filter(|&&entry| entry == DYNAMIC)?;
        self.operands.get(dynamic_count(&self.entries[..index])).copied()
    }

    /// Turns each operand that is a constant of at least `least` into an entry.
    pub fn with_constants(&self, ir: &Ir, least: i64) -> Self {
        let (mut operands, mut kept) = (self.operands.iter(), Vec::new());
        let mut resolve = |entry| {
            let Some(&operand) = (entry == DYNAMIC).then(|| operands.next()).flatten() else { return entry };
            let constant = ir.constant(operand).and_then(Attr::as_i64).filter(|&constant| constant >= least);
            kept.extend(constant.is_none().then_some(operand));
            constant.unwrap_or(DYNAMIC)
        };
        Self { entries: self.entries.iter().map(|&entry| resolve(entry)).collect(), operands: kept }
    }
}

#[derive(Clone, PartialEq)]
pub struct Slice {
    pub offsets: IndexList,
    pub sizes: IndexList,
    pub strides: IndexList,
}

impl Slice {
    pub fn of(ir: &Ir, op: Op) -> Self {
        let [offsets, sizes, strides] = PARTS.map(|part| IndexList::of(ir, op, part));
        Self { offsets, sizes, strides }
    }

    pub fn with_constants(&self, ir: &Ir) -> Self {
        let strides = self.strides.with_constants(ir, DYNAMIC + 1);
        Self { offsets: self.offsets.with_constants(ir, 0), sizes: self.sizes.with_constants(ir, 0), strides }
    }

    /// Gives an op these containers, and this slice.
    pub fn add_to(&self, new: NewOp, containers: &[Value]) -> NewOp {
        let lists = [&self.offsets, &self.sizes, &self.strides];
        let groups: Vec<&[Value]> = containers.chunks(1).chain(lists.map(|list| &list.operands[..])).collect();
        let new = new.operand_groups(&groups);
        PARTS.iter().zip(lists).fold(new, |new, ((_, attr), list)| new.attr(attr, Attr::i64_array(&list.entries)))
    }

    pub fn verify_counts(&self, ir: &Ir, op: Op, offset_count: usize, rank: usize) -> PassResult {
        self.offsets.verify(ir, op, "offset values", offset_count)?;
        self.sizes.verify(ir, op, "size values", rank)?;
        self.strides.verify(ir, op, "stride values", rank)?;
        let is_negative = |&entry: &i64| entry < 0 && entry != DYNAMIC;
        ir.require(
            op,
            !self.offsets.entries.iter().chain(&self.sizes.entries).any(is_negative),
            "expected offsets and sizes to be non-negative",
        )
    }

    /// The slice must lie inside `whole`, and `part` must have its sizes, less any of size one.
    pub fn verify(&self, ir: &Ir, op: Op, whole: Type, part: Type) -> PassResult {
        let rank = whole.rank().unwrap_or(0);
        self.verify_counts(ir, op, rank, rank)?;
        ir.require(
            op,
            whole.element() == part.element(),
            format_args!("expected element type to be '{}'", whole.element_or_self()),
        )?;
        let message =
            format_args!("expected type '{part}' to have the slice's sizes, or a rank-reduced version of them");
        ir.require(op, self.kept_dimensions(part).is_some(), message)?;
        match self.dimension_out_of_bounds(whole) {
            Some(index) => Err(ir.op_error(op, format_args!("slice along dimension {index} runs out-of-bounds"))),
            None => Ok(()),
        }
    }

    pub fn dimension_out_of_bounds(&self, whole: Type) -> Option<usize> {
        whole.shape()?.iter().enumerate().position(|(index, &bound)| {
            let [offset, size, stride] = [&self.offsets, &self.sizes, &self.strides].map(|list| list.entries[index]);
            let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
            let runs_over = size != DYNAMIC && stride != DYNAMIC && last >= bound.into();
            bound != DYNAMIC && offset != DYNAMIC && (offset >= bound || runs_over)
        })
    }

    /// For each dimension of `part`, the one of the slice that it stands for.
    pub fn kept_dimensions(&self, part: Type) -> Option<Vec<usize>> {
        let (shape, mut kept) = (part.shape()?, Vec::new());
        for (index, &size) in self.sizes.entries.iter().enumerate() {
            if shape.get(kept.len()) == Some(&size) {
                kept.push(index);
            } else if size != 1 {
                return None;
            }
        }
        (kept.len() == shape.len()).then_some(kept)
    }

    pub fn shape(&self, kept: &[usize]) -> Vec<i64> {
        kept.iter().map(|&index| self.sizes.entries[index]).collect()
    }

    /// Whether it is known to pick all of a container of this type.
    pub fn is_whole(&self, ir: &Ir, ty: Type) -> bool {
        let slice = self.with_constants(ir);
        let covers = ty.has_static_shape() && ty.shape() == Some(&slice.sizes.entries);
        covers
            && slice.offsets.entries.iter().all(|&offset| offset == 0)
            && slice.strides.entries.iter().all(|&stride| stride == 1)
    }
}
