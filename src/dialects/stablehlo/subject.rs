//! An op as its verifier and its rule for speculation see it: shapes, lists of axes, and checks of both.

use super::syntax::bracketed;
use crate::dialects::quant::{Granularity, Uniform};
use crate::ir::{Attr, DYNAMIC, Ir, Op, PassResult, Type, TypeKind};
use std::fmt::Display;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub ir: &'a Ir,
    pub op: Op,
}

/// Two sizes that may turn out equal.
pub fn fits(first: i64, second: i64) -> bool {
    first == second || first == DYNAMIC || second == DYNAMIC
}

pub fn shapes_fit(first: &[i64], second: &[i64]) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(&first, &second)| fits(first, second))
}

/// Quantized types may differ in their scales and zero points.
pub fn elements_fit(first: Type, second: Type) -> bool {
    let (first, second) = (first.element_or_self(), second.element_or_self());
    let outline =
        |ty| Uniform::of(ty).map(|it| (it.storage, it.expressed, matches!(it.granularity, Granularity::Tensor)));
    first == second || outline(first).is_some_and(|first| Some(first) == outline(second))
}

/// Two types that differ at most in how much they say.
pub fn types_fit(first: Type, second: Type) -> bool {
    match (first.kind(), second.kind()) {
        _ if first == second || first.is_unknown() || second.is_unknown() => true,
        (TypeKind::Tuple(first), TypeKind::Tuple(second)) => lists_fit(first, second),
        _ => {
            first.is_shaped()
                && second.is_shaped()
                && first.shape().zip(second.shape()).is_none_or(|(first, second)| shapes_fit(first, second))
                && elements_fit(first, second)
        }
    }
}

pub fn lists_fit(first: &[Type], second: &[Type]) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(&first, &second)| types_fit(first, second))
}

/// The sizes of all axes but those listed.
pub fn without(shape: &[i64], lists: &[&[i64]]) -> Vec<i64> {
    let mut is_kept = vec![true; shape.len()];
    for &axis in lists.iter().copied().flatten() {
        is_kept.get_mut(axis as usize).into_iter().for_each(|is_kept| *is_kept = false);
    }
    shape.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(&size, _)| size).collect()
}

/// The sizes of these axes. One that the shape lacks counts as dynamic.
pub fn sizes_at(shape: &[i64], axes: &[i64]) -> Vec<i64> {
    axes.iter().map(|&axis| size_at(shape, axis)).collect()
}

pub fn size_at(shape: &[i64], axis: i64) -> i64 {
    usize::try_from(axis).ok().and_then(|axis| shape.get(axis)).copied().unwrap_or(DYNAMIC)
}

pub fn shape_text(shape: &[i64]) -> String {
    bracketed(shape.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() }))
}

/// The element type, or that of its parts if it is complex.
pub fn real_element(ty: Type) -> Type {
    if let TypeKind::Complex(part) = ty.element_or_self().kind() { *part } else { ty.element_or_self() }
}

impl Subject<'_> {
    pub fn operand(self, index: usize) -> Type {
        self.ir.operand_types(self.op).nth(index).unwrap_or_else(Type::unknown)
    }

    pub fn result(self, index: usize) -> Type {
        self.ir.result_types(self.op).nth(index).unwrap_or_else(Type::unknown)
    }

    pub fn operands(self) -> Vec<Type> {
        self.ir.operand_types(self.op).collect()
    }

    pub fn results(self) -> Vec<Type> {
        self.ir.result_types(self.op).collect()
    }

    /// Of an operand.
    pub fn shape(self, index: usize) -> &'static [i64] {
        self.operand(index).shape().unwrap_or_default()
    }

    pub fn result_shape(self) -> &'static [i64] {
        self.result(0).shape().unwrap_or_default()
    }

    /// An op that has no definition, as most of MHLO's, keeps its properties apart.
    pub fn attr(self, name: &str) -> Option<Attr> {
        self.ir.attr(self.op, name).or_else(|| self.ir.properties(self.op)?.as_dict()?.get(name))
    }

    pub fn int(self, name: &str) -> i64 {
        self.attr(name).and_then(Attr::as_i64).unwrap_or(0)
    }

    pub fn flag(self, name: &str) -> bool {
        self.attr(name).and_then(Attr::as_bool).unwrap_or(false)
    }

    /// Empty if it is absent.
    pub fn list(self, name: &str) -> &'static [i64] {
        self.attr(name).and_then(Attr::as_i64_array).unwrap_or_default()
    }

    /// `FFT`, `IFFT`, `RFFT` or `IRFFT`.
    pub fn fft_type(self) -> &'static str {
        let number = self.attr("fft_type").and_then(|attr| attr.as_dialect("stablehlo.fft_type")?.first()?.as_i64());
        number.and_then(|number| ["FFT", "IFFT", "RFFT", "IRFFT"].get(number as usize).copied()).unwrap_or_default()
    }

    pub fn require(self, condition: bool, message: impl Display) -> PassResult {
        self.ir.require(self.op, condition, message)
    }

    /// A list with an entry for each of `rank` dimensions.
    pub fn sized_list(self, name: &str, rank: usize) -> PassResult<&'static [i64]> {
        let list = self.list(name);
        self.require(list.len() == rank, format_args!("needs {rank} entries in {name}, but has {}", list.len()))?;
        Ok(list)
    }

    /// The lists together name each axis of a tensor of that rank at most once.
    pub fn require_axes(self, what: &str, lists: &[&[i64]], rank: usize) -> PassResult {
        let mut is_seen = vec![false; rank];
        for &axis in lists.iter().copied().flatten() {
            let is_in_range = (0..rank as i64).contains(&axis);
            self.require(is_in_range, format_args!("has {axis} in {what}, but the tensor has rank {rank}"))?;
            self.require(
                !std::mem::replace(&mut is_seen[axis as usize], true),
                format_args!("has {axis} twice in {what}"),
            )?;
        }
        Ok(())
    }

    /// An integer attribute that names an axis.
    pub fn axis(self, name: &str, rank: usize) -> PassResult<usize> {
        let axis = self.int(name);
        self.require_axes(name, &[&[axis]], rank).map(|()| axis as usize)
    }

    pub fn require_shape(self, what: &str, found: &[i64], wanted: &[i64]) -> PassResult {
        if shapes_fit(found, wanted) {
            return Ok(());
        }
        self.require(
            false,
            format_args!("needs {what} to have the shape {}, not {}", shape_text(wanted), shape_text(found)),
        )
    }

    pub fn require_results(self, shape: &[i64]) -> PassResult {
        let mut results = self.ir.result_types(self.op);
        results.try_for_each(|result| self.require_shape("its result", result.shape().unwrap_or_default(), shape))
    }

    pub fn require_element(self, what: &str, found: Type, wanted: Type) -> PassResult {
        let (found, wanted) = (found.element_or_self(), wanted.element_or_self());
        self.require(
            elements_fit(found, wanted),
            format_args!("needs {what} to have elements of type '{wanted}', not '{found}'"),
        )
    }

    /// The result has this shape, and the elements of the first operand.
    pub fn require_rearranged(self, shape: &[i64]) -> PassResult {
        self.require_element("its result", self.result(0), self.operand(0))?;
        self.require_results(shape)
    }

    pub fn require_types(self, what: &str, found: &[Type], wanted: &[Type]) -> PassResult {
        if lists_fit(found, wanted) {
            return Ok(());
        }
        let text = |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
        self.require(false, format_args!("needs {what} to be ({}), not ({})", text(wanted), text(found)))
    }

    /// The types that a region takes, and those that it returns.
    pub fn region_signature(self, index: usize) -> PassResult<(Vec<Type>, Vec<Type>)> {
        let ir = self.ir;
        let block = ir.regions(self.op).get(index).and_then(|&region| ir.only_block(region));
        let Some((block, end)) = block.and_then(|block| Some((block, ir.last_op(block)?))) else {
            return Err(ir.op_error(self.op, format_args!("needs one block with a terminator in region #{index}")));
        };
        Ok((ir.arguments(block).iter().map(|&argument| ir.ty(argument)).collect(), ir.operand_types(end).collect()))
    }
}
