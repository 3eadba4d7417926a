//! What `memref` ops simplify to without a new op.

use super::layout::{Strided, are_cast_compatible};
use super::views::kept_dimensions;
use crate::dialects::arith::trivial_cast;
use crate::dialects::memref::{Alias, Alloc, Alloca, ByteView, Cast, ReinterpretCast, SubView, Write};
use crate::dialects::shaped::{self, Slice, known_size, result_sizes};
use crate::ir::{Attr, DYNAMIC, Fold, Ir, Op, Reason, Type, Value, View};

static CAST_SKIPPED: Reason = Reason::new("cast-skipped", "{0} works on {1} as well as on a cast of it");
static VIEW_SKIPPED: Reason = Reason::new("view-skipped", "{0} looks only at the memory, which {1} shares");
static ALREADY_ALIGNED: Reason = Reason::new("already-aligned", "{0} repeats the promise that {1} carries");

type Constants<'a> = &'a [Option<Attr>];

fn cast_source(ir: &Ir, value: Value) -> Option<Value> {
    Some(Alias::wrap(ir.defined_by_known(value, Cast::NAME)?).source(ir))
        .filter(|&source| ir.ty(source).rank().is_some())
}

/// The source of a cast that only forgets.
pub fn more_precise_source(ir: &Ir, value: Value) -> Option<Value> {
    let source = cast_source(ir, value)?;
    let facts = |ty: Type| Some(Strided::of(ty)?.entries().chain(ty.shape()?.iter().copied()).collect::<Vec<_>>());
    let (before, after) = (facts(ir.ty(source))?, facts(ir.ty(value))?);
    before.iter().zip(after).all(|(&before, after)| before != DYNAMIC || after == DYNAMIC).then_some(source)
}

fn skip(ir: &Ir, op: Op, reason: &'static Reason, source_at: impl Fn(usize, Value) -> Option<Value>) -> Fold {
    if ir.operands(op).enumerate().all(|(index, operand)| source_at(index, operand).is_none()) {
        return Fold::NoMatch;
    }
    Fold::Operands(
        ir.operands(op).enumerate().map(|(index, operand)| source_at(index, operand).unwrap_or(operand)).collect(),
    )
    .because(reason)
}

pub fn skip_cast(ir: &Ir, op: Op, _: Constants) -> Fold {
    skip(ir, op, &CAST_SKIPPED, |index, operand| (index == 0).then(|| cast_source(ir, operand))?)
}

/// The value that is written keeps its type.
pub fn skip_cast_of_target(ir: &Ir, op: Op, _: Constants) -> Fold {
    skip(ir, op, &CAST_SKIPPED, |index, operand| {
        (index == 1 && operand != Write::wrap(op).value(ir)).then(|| cast_source(ir, operand))?
    })
}

pub fn copy(ir: &Ir, op: Op, _: Constants) -> Fold {
    skip(ir, op, &CAST_SKIPPED, |_, operand| more_precise_source(ir, operand))
}

pub fn cast(ir: &Ir, op: Op, constants: Constants) -> Fold {
    match cast_source(ir, Alias::wrap(op).source(ir)) {
        Some(source) if are_cast_compatible(ir.ty(source), ir.ty(ir.result(op, 0))) => {
            Fold::Operands(vec![source]).because(&CAST_SKIPPED)
        }
        _ => trivial_cast(ir, op, constants),
    }
}

pub fn memory_space_cast(ir: &Ir, op: Op, constants: Constants) -> Fold {
    match ir.defined_by_known(Alias::wrap(op).source(ir), ir.name(op)) {
        Some(earlier) => Fold::Operands(vec![Alias::wrap(earlier).source(ir)]).because(&CAST_SKIPPED),
        None => trivial_cast(ir, op, constants),
    }
}

pub fn dim(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let size_operand = |producer: Op, dimension: usize| match ir.name(producer) {
        Alloc::NAME | Alloca::NAME => result_sizes(ir, producer).operand_at(dimension),
        ByteView::NAME => {
            shaped::IndexList { operands: ir.operand_group(producer, "sizes"), ..result_sizes(ir, producer) }
                .operand_at(dimension)
        }
        ReinterpretCast::NAME => Slice::of(ir, producer).sizes.operand_at(dimension),
        SubView::NAME => {
            let slice = Slice::of(ir, producer);
            let kept = kept_dimensions(ir.ty(Alias::wrap(producer).source(ir)), &slice, ir.ty(ir.result(producer, 0)))?;
            slice.sizes.operand_at(kept[dimension])
        }
        _ => None,
    };
    match known_size(ir, op, constants[1], &size_operand) {
        Some(Fold::NoMatch) => skip_cast(ir, op, constants),
        known => known.unwrap_or(Fold::NoMatch),
    }
}

pub fn subview(ir: &Ir, op: Op, _: Constants) -> Fold {
    let (source, ty) = (Alias::wrap(op).source(ir), ir.ty(ir.result(op, 0)));
    let is_whole = ir.ty(source) == ty && Slice::of(ir, op).is_whole(ir, ty);
    if is_whole { Fold::Value(source).because(&shaped::WHOLE) } else { Fold::NoMatch }
}

pub fn reinterpret_cast(ir: &Ir, op: Op, constants: Constants) -> Fold {
    let starts_at_base =
        |&view: &Op| !SubView::is(ir, view) || Slice::of(ir, view).offsets.entries.iter().all(|&offset| offset == 0);
    let views = [ReinterpretCast::NAME, Cast::NAME, SubView::NAME];
    if let Some(view) =
        views.iter().find_map(|name| ir.defined_by_known(Alias::wrap(op).source(ir), name)).filter(starts_at_base)
    {
        return skip(ir, op, &VIEW_SKIPPED, |index, _| (index == 0).then(|| Alias::wrap(view).source(ir)));
    }
    let is_static = ir.ty(ir.result(op, 0)).has_static_shape() && Slice::of(ir, op).offsets.entries == [0];
    if is_static { trivial_cast(ir, op, constants) } else { Fold::NoMatch }
}

pub fn assume_alignment(ir: &Ir, op: Op, _: Constants) -> Fold {
    let source = Alias::wrap(op).source(ir);
    let is_repeat = ir
        .defined_by(source, ir.name(op))
        .is_some_and(|earlier| ir.attr(earlier, "alignment") == ir.attr(op, "alignment"));
    if is_repeat { Fold::Value(source).because(&ALREADY_ALIGNED) } else { Fold::NoMatch }
}
