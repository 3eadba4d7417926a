//! Computes with constants, element by element.

use crate::dialects::ub;
use crate::ir::limits::{MAX_FOLDED_ELEMENTS, MAX_INT_VALUE_BITS};
use crate::ir::{Attr, Dense, Evidence, Float, Fold, Int, Ir, Op, Reason, Type, Value};
use smallvec::SmallVec;

static POISON_SPREADS: Reason = Reason::new("poison-spreads", "{0} has a poison operand, so it is poison too");
static EVALUATED: Reason = Reason::new("evaluated", "all operands of {0} are constants, and it computes {1}");
static TOO_LARGE: Reason = Reason::new("constant-too-large", "{0} would give a constant of more than {1} elements");
static TOO_WIDE: Reason = Reason::new("integer-too-wide", "{0} computes with integers past the limit of {1} bits");

/// A result, or why there is none. The reason may mention the op and its last operand.
pub type Computed<T> = Result<T, &'static Reason>;

pub trait Element: Sized {
    /// The element at `index` of a dense constant, or a scalar constant itself.
    fn read(constant: Attr, index: usize) -> Option<Self>;
    fn into_attr(self, ty: Type) -> Attr;
    fn push(self, bytes: &mut Vec<u8>);
}

impl Element for Int {
    fn read(constant: Attr, index: usize) -> Option<Self> {
        constant.as_int().cloned().or_else(|| constant.as_dense()?.int_at(index))
    }

    fn into_attr(self, ty: Type) -> Attr {
        Attr::int(ty, self)
    }

    fn push(self, bytes: &mut Vec<u8>) {
        Dense::push_int(bytes, &self);
    }
}

impl Element for Float {
    fn read(constant: Attr, index: usize) -> Option<Self> {
        constant.as_float().or_else(|| constant.as_dense()?.float_at(index))
    }

    fn into_attr(self, _: Type) -> Attr {
        Attr::float(self)
    }

    fn push(self, bytes: &mut Vec<u8>) {
        Dense::push_float(bytes, self);
    }
}

/// The value of a scalar constant, or of every element of a splat.
#[inline]
pub fn uniform<T: Element>(constant: Option<Attr>) -> Option<T> {
    T::read(constant.filter(|constant| constant.as_dense().is_none_or(Dense::is_splat))?, 0)
}

pub fn uniform_int(ir: &Ir, value: Value) -> Option<Int> {
    uniform(ir.constant(value))
}

/// A constant of an integer or index type, or of a statically shaped container of these.
pub fn filled(ty: Type, value: i64) -> Option<Attr> {
    let scalar = Attr::int_of(ty.element_or_self(), value);
    if ty.is_shaped() { ty.has_static_shape().then(|| Attr::dense(Dense::splat(ty, scalar))) } else { Some(scalar) }
}

/// Folds an elementwise op whose operands are all constant.
#[inline]
pub fn evaluate<A: Element, R: Element>(
    ir: &Ir,
    op: Op,
    constants: &[Option<Attr>],
    compute: &dyn Fn(&[A]) -> Computed<R>,
) -> Fold {
    if constants.iter().all(Option::is_none) { Fold::NoMatch } else { evaluate_result(ir, op, 0, constants, compute) }
}

pub fn evaluate_result<A: Element, R: Element>(
    ir: &Ir,
    op: Op,
    result: usize,
    constants: &[Option<Attr>],
    compute: &dyn Fn(&[A]) -> Computed<R>,
) -> Fold {
    if let Some(&poison) = constants.iter().flatten().find(|&&constant| ub::is_poison(constant)) {
        return Fold::Constant(poison).because(&POISON_SPREADS);
    }
    let ty = ir.ty(ir.result(op, result));
    if constants.contains(&None) || (ty.is_shaped() && !ty.has_static_shape()) {
        return Fold::NoMatch;
    }
    let is_too_wide = |ty: Type| ty.element_or_self().int_width().is_some_and(|width| width > MAX_INT_VALUE_BITS);
    if ir.operand_types(op).chain([ty]).any(is_too_wide) {
        return Fold::Refused(TOO_WIDE.of((op, i64::from(MAX_INT_VALUE_BITS))));
    }
    let count = constants.iter().flatten().filter_map(|constant| constant.as_dense()).find(|dense| !dense.is_splat());
    let count = count.map_or(1, Dense::len);
    if count > MAX_FOLDED_ELEMENTS {
        return Fold::Refused(TOO_LARGE.of((op, MAX_FOLDED_ELEMENTS)));
    }
    let mut bytes = Vec::new();
    for index in 0..count {
        let operands: Option<SmallVec<[A; 2]>> = constants.iter().map(|&constant| A::read(constant?, index)).collect();
        match operands.map(|operands| compute(&operands)) {
            None => return Fold::NoMatch,
            Some(Ok(element)) if ty.is_shaped() => element.push(&mut bytes),
            Some(Ok(scalar)) => return Fold::Constant(scalar.into_attr(ty)).because(&EVALUATED),
            Some(Err(reason)) => {
                let last = ir.operand(op, constants.len() - 1);
                return Fold::Refused(reason.of((op, last)).seeing(Evidence::DefiningOp(last)));
            }
        }
    }
    Fold::Constant(Attr::dense(Dense::from_bytes(ty, bytes))).because(&EVALUATED)
}
