//! What `tensor` ops simplify to without a new op.

use super::CAST;
use super::parts::PADDINGS;
use crate::dialects::arith::trivial_cast;
use crate::dialects::shaped::{IndexList, Slice, WHOLE, known_size, result_sizes};
use crate::dialects::tensor::{
    Empty, Extract, ExtractSlice, FromElements, Generate, Insert, InsertSlice, Insertion, Reader, Reshape,
};
use crate::dialects::type_rules::encoding;
use crate::ir::{Attr, DYNAMIC, Dense, Evidence, Fold, Ir, Op, Reason, Type, Value, View};

static KNOWN_ELEMENT: Reason = Reason::new("known-element", "the element that {0} reads is {1}");
static OUT_OF_BOUNDS: Reason = Reason::new("out-of-bounds", "{0} reads outside {1}");
static JUST_INSERTED: Reason = Reason::new("just-inserted", "{0} reads back {1}, which was just put in that place");
static ALREADY_THERE: Reason = Reason::new("already-there", "{0} writes what {1} already holds");
static OVERWRITTEN: Reason =
    Reason::new("overwritten", "{0} overwrites all that the op before it wrote, so it can start from {1}");
static ALL_CONSTANT: Reason = Reason::new("evaluated", "all operands of {0} are constants, and it computes {1}");
static RESHAPED_AGAIN: Reason =
    Reason::new("reshaped-again", "{0} ignores the shape of its operand, so it can start from {1}");
static NO_PADDING: Reason = Reason::new("no-padding", "{0} adds nothing to {1}");

type Constants<'a> = &'a [Option<Attr>];

/// Whether `precise` says all about a tensor's shape that `vague` does.
pub fn refines(precise: Type, vague: Type) -> bool {
    let keeps_sizes =
        |(precise, vague): (&[i64], &[i64])| precise.iter().zip(vague).all(|(&a, &b)| a != DYNAMIC || b == DYNAMIC);
    precise.shape().zip(vague.shape()).is_some_and(keeps_sizes) && encoding(precise) == encoding(vague)
}

/// The source of a cast that only forgets.
pub fn more_precise_source(ir: &Ir, value: Value) -> Option<Value> {
    Some(Reader::wrap(ir.defined_by_known(value, CAST)?).source(ir))
        .filter(|&source| refines(ir.ty(source), ir.ty(value)))
}

fn result_type(ir: &Ir, op: Op) -> Type {
    ir.ty(ir.result(op, 0))
}

fn is_number(constant: &Attr) -> bool {
    constant.as_int().is_some() || constant.as_float().is_some()
}

pub fn dim(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let size_operand = |producer: Op, dimension: usize| match ir.name(producer) {
        Generate::NAME | Empty::NAME => result_sizes(ir, producer).operand_at(dimension),
        ExtractSlice::NAME => {
            let sizes = Slice::of(ir, producer).sizes;
            sizes.operand_at(dimension).filter(|_| Some(sizes.entries.len()) == result_type(ir, producer).rank())
        }
        _ => None,
    };
    known_size(ir, op, constants[1], &size_operand).unwrap_or(Fold::NoMatch)
}

pub fn extract(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (tensor, dense) = (Extract::wrap(op).tensor(ir), constants[0].and_then(Attr::as_dense));
    if let Some(element) = dense.and_then(Dense::splat_value) {
        return Fold::Constant(element).because(&KNOWN_ELEMENT);
    }
    let Some(indices) = constants[1..].iter().map(|&index| index?.as_i64()).collect::<Option<Vec<i64>>>() else {
        return Fold::NoMatch;
    };
    if let Some(insert) = ir.defined_by_known(tensor, Insert::NAME)
        && Insert::wrap(insert)
            .indices(ir)
            .map(|index| ir.constant(index))
            .eq(Extract::wrap(op).indices(ir).map(|index| ir.constant(index)))
        && Insert::wrap(insert).indices(ir).all(|index| ir.constant(index).is_some())
    {
        return Fold::Value(Insertion::wrap(insert).source(ir)).because(&JUST_INSERTED);
    }
    let elements = ir.defined_by_known(tensor, FromElements::NAME);
    if elements.is_none() && dense.is_none() {
        return Fold::NoMatch;
    }
    let shape = dense.map_or(ir.ty(tensor), Dense::ty).shape().unwrap_or_default();
    let step = |flat: i64, (&index, &size): (&i64, &i64)| (0..size).contains(&index).then(|| flat * size + index);
    let element = match (indices.iter().zip(shape).try_fold(0, step), elements) {
        (Some(flat), Some(elements)) => Fold::Value(ir.operand(elements, flat as usize)),
        (Some(flat), None) => {
            dense.and_then(|dense| dense.attr_at(flat as usize)).map_or(Fold::NoMatch, Fold::Constant)
        }
        (None, _) => Fold::Refused(OUT_OF_BOUNDS.of((op, tensor)).seeing(Evidence::DefiningOp(tensor))),
    };
    element.because(&KNOWN_ELEMENT)
}

pub fn insert(ir: &Ir, op: Op, constants: Constants) -> Fold {
    match constants[1].and_then(Attr::as_dense).and_then(Dense::splat_value) {
        Some(element) if constants[0] == Some(element) => {
            Fold::Value(Insertion::wrap(op).dest(ir)).because(&ALREADY_THERE)
        }
        _ => Fold::NoMatch,
    }
}

/// For `tensor.from_elements` and `tensor.splat`.
pub fn build(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let ty = result_type(ir, op);
    let is_constant = ty.has_static_shape() && Dense::element_size(ty.element_or_self()).is_some();
    if !is_constant || !constants.iter().all(|element| element.as_ref().is_some_and(is_number)) {
        return Fold::NoMatch;
    }
    Fold::Constant(Attr::dense(Dense::from_attrs(ty, constants.iter().flatten().copied()))).because(&ALL_CONSTANT)
}

/// A splat is a splat in any shape.
fn reshaped_splat(constant: Option<Attr>, ty: Type) -> Option<Fold> {
    let splat = constant?
        .as_dense()
        .filter(|dense| dense.is_splat() && ty.has_static_shape() && ty.element_count() != Some(0))?;
    Some(Fold::Constant(Attr::dense(splat.with_type(ty))).because(&ALL_CONSTANT))
}

/// The op of this name that defines the value, if it has the same slice as `op`.
fn with_same_slice(ir: &Ir, op: Op, value: Value, name: &str) -> Option<Op> {
    ir.defined_by_known(value, name).filter(|&other| Slice::of(ir, other) == Slice::of(ir, op))
}

pub fn extract_slice(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let (source, ty) = (Reader::wrap(op).source(ir), result_type(ir, op));
    if let Some(splat) = reshaped_splat(constants[0], ty) {
        return splat;
    }
    if ir.ty(source) == ty && Slice::of(ir, op).is_whole(ir, ty) {
        return Fold::Value(source).because(&WHOLE);
    }
    let inserted = with_same_slice(ir, op, source, InsertSlice::NAME).map(|insert| Insertion::wrap(insert).source(ir));
    inserted.filter(|&part| ir.ty(part) == ty).map_or(Fold::NoMatch, Fold::Value).because(&JUST_INSERTED)
}

pub fn insert_slice(ir: &Ir, op: Op, _: Constants) -> Fold {
    let (part, whole, slice) = (Insertion::wrap(op).source(ir), Insertion::wrap(op).dest(ir), Slice::of(ir, op));
    if ir.ty(part) == ir.ty(whole) && slice.is_whole(ir, ir.ty(whole)) {
        return Fold::Value(part).because(&WHOLE);
    }
    if let Some(earlier) = with_same_slice(ir, op, whole, InsertSlice::NAME)
        .filter(|&earlier| ir.ty(Insertion::wrap(earlier).source(ir)) == ir.ty(part))
    {
        return Fold::Operands(
            [part, Insertion::wrap(earlier).dest(ir)].into_iter().chain(ir.operands(op).skip(2)).collect(),
        )
        .because(&OVERWRITTEN);
    }
    let comes_from_there = with_same_slice(ir, op, part, ExtractSlice::NAME)
        .is_some_and(|extract| Reader::wrap(extract).source(ir) == whole);
    let is_empty = slice.sizes.with_constants(ir, 0).entries.contains(&0);
    if comes_from_there || is_empty { Fold::Value(whole).because(&ALREADY_THERE) } else { Fold::NoMatch }
}

pub fn reshape(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let ty = result_type(ir, op);
    reshaped_splat(constants[0], ty).unwrap_or_else(|| {
        match ir.defined_by_known(Reshape::wrap(op).source(ir), Reshape::NAME) {
            Some(earlier) => Fold::Operands(vec![Reshape::wrap(earlier).source(ir), Reshape::wrap(op).shape(ir)])
                .because(&RESHAPED_AGAIN),
            None if ty.rank().is_some_and(|rank| rank < 2)
                || ir.constant(Reshape::wrap(op).shape(ir)).is_some() && ty.has_static_shape() =>
            {
                trivial_cast(ir, op, constants)
            }
            None => Fold::NoMatch,
        }
    })
}

pub fn concat(ir: &Ir, op: Op, constants: Constants) -> Fold {
    if ir.operand_count(op) == 1 { trivial_cast(ir, op, constants) } else { Fold::NoMatch }
}

pub fn pad(ir: &Ir, op: Op, _: Constants) -> Fold {
    let (source, ty) = (Reader::wrap(op).source(ir), result_type(ir, op));
    let is_zero = |padding| IndexList::of(ir, op, padding).with_constants(ir, 0).entries.iter().all(|&size| size == 0);
    let adds_nothing = ir.ty(source) == ty && (ty.has_static_shape() || PADDINGS.into_iter().all(is_zero));
    if adds_nothing && !ir.has_attr(op, "nofold") { Fold::Value(source).because(&NO_PADDING) } else { Fold::NoMatch }
}
