//! The canonicalization patterns of `tensor`.

use super::CAST;
use super::folds::{more_precise_source, refines};
use crate::dialects::arith;
use crate::dialects::shaped::{Slice, because_of_constant, make_sizes_static, replace_and_cast_back, result_sizes};
use crate::dialects::tensor::{
    Bitcast, Dim, Empty, Extract, ExtractSlice, Generate, Insert, InsertSlice, Insertion, ParallelInsertSlice, Reader,
};
use crate::dialects::type_rules::sizes_agree;
use crate::ir::{DYNAMIC, Evidence, Op, Reason, Type, Value, View, Why};
use crate::rewrite::{At, Mapping, NewOp, Outcome, Pattern, Rewriter};

#[rustfmt::skip]
pub const PATTERNS: &[Pattern] = &[
    Pattern::new("one-cast", &[CAST, Bitcast::NAME], &join_casts)
        .needing("an operand that is a cast of the same kind, from a shape that agrees with the result's"),
    Pattern::new("static-size", &[CAST], &make_precise_empty)
        .needing("an operand that is a tensor.empty of a vaguer type"),
    Pattern::new("static-size", &[Empty::NAME, Generate::NAME], &make_sizes_static)
        .needing("a dynamic size that is a constant, and not negative"),
    Pattern::new("static-size", &[ExtractSlice::NAME], &make_extraction_static)
        .needing("an offset, size or stride that is a constant operand, and stays in bounds"),
    Pattern::new("static-size", &[InsertSlice::NAME, ParallelInsertSlice::NAME], &make_insertion_static)
        .needing("an offset, size or stride that is a constant operand, and stays in bounds"),
    Pattern::new("cast-skipped", &[Dim::NAME, Extract::NAME], &look_through_cast)
        .needing("a tensor that is a cast of one that the op accepts"),
    Pattern::new("cast-skipped", &[Insert::NAME], &insert_before_cast)
        .needing("a destination that is a cast of a more precise type"),
    Pattern::new("cast-skipped", &[ExtractSlice::NAME], &extract_before_cast)
        .needing("a source that is a cast of a more precise type, in which the slice fits"),
    Pattern::new("same-shape", &[Dim::NAME], &ask_destination)
        .needing("a tensor that is the result of an insertion"),
    Pattern::new("extract-first", &[Extract::NAME], &extract_before_index_cast)
        .needing("a tensor that is an arith.index_cast"),
    Pattern::new("element-computed", &[Extract::NAME], &compute_generated_element)
        .needing("a tensor that is a tensor.generate without effects"),
];

static ONE_CAST: Reason = Reason::new("one-cast", "one conversion does the work of {1} and {0}");
static CAST_CHECKS: Reason =
    Reason::new("cast-checks-shape", "{0} cannot skip {1}, which asserts a size that neither of the other types has");
static PRECISE_EMPTY: Reason =
    Reason::new("static-size", "{1} has no contents, so it can be made with the type of {0}");
static CAST_SKIPPED: Reason = Reason::new("cast-skipped", "{0} works on {1} as well as on a cast of it");
static SAME_SHAPE: Reason = Reason::new("same-shape", "{0} can ask {1}, as an insertion keeps the shape");
static EXTRACT_FIRST: Reason =
    Reason::new("extract-first", "{0} needs one element of {1}, so only that one is converted");
static COMPUTED: Reason = Reason::new("element-computed", "{0} can compute its element as {1} would");

fn seeing_operand(rw: &Rewriter, reason: &'static Reason, op: Op, named: Value) -> Why {
    reason.of((op, named)).seeing(Evidence::DefiningOp(rw.operand(op, 0)))
}

fn join_casts(rw: &mut Rewriter, op: Op) -> Outcome {
    let middle = Reader::wrap(op).source(rw);
    let source =
        Some(Reader::wrap(rw.defined_by_known(middle, rw.name(op))?).source(rw)).filter(|&source| source != middle)?;
    let types = [source, middle, rw.result(op, 0)].map(|value| rw.ty(value));
    let ends: Vec<&[i64]> = [types[0], types[2]].into_iter().filter_map(Type::shape).collect();
    if let [first, last] = ends[..]
        && (first.len() != last.len() || first.iter().zip(last).any(|(&a, &b)| !sizes_agree(a, b)))
    {
        return None;
    }
    let is_implied = |(index, &size): (usize, &i64)| size == DYNAMIC || ends.iter().any(|shape| shape[index] == size);
    if rw.is(op, CAST)
        && types[1].shape().is_some_and(|shape| ends.is_empty() || !shape.iter().enumerate().all(is_implied))
    {
        rw.refuse(seeing_operand(rw, &CAST_CHECKS, op, middle));
        return None;
    }
    let new = arith::convert(rw.name(op), source, types[2]);
    Some(rw.rewrite(seeing_operand(rw, &ONE_CAST, op, middle), |edit| _ = edit.replace_with_new(op, new)))
}

fn make_precise_empty(rw: &mut Rewriter, op: Op) -> Outcome {
    let (source, ty) = (Reader::wrap(op).source(rw), rw.ty(rw.result(op, 0)));
    let sizes = result_sizes(rw, rw.defined_by_known(source, Empty::NAME).filter(|_| refines(ty, rw.ty(source)))?);
    let dynamic = ty
        .shape()?
        .iter()
        .enumerate()
        .filter(|&(_, &size)| size == DYNAMIC)
        .filter_map(|(index, _)| sizes.operand_at(index));
    let new = NewOp::new(Empty::NAME).operands(dynamic).results([ty]);
    Some(rw.rewrite(seeing_operand(rw, &PRECISE_EMPTY, op, source), |edit| _ = edit.replace_with_new(op, new)))
}

/// The op's slice with its constants made static, and the type that `part` then has.
fn static_slice(rw: &Rewriter, op: Op, whole: Type, part: Type) -> Option<(Slice, Type)> {
    let old = Slice::of(rw, op);
    let slice =
        Some(old.with_constants(rw)).filter(|slice| *slice != old && slice.dimension_out_of_bounds(whole).is_none())?;
    let ty = part.with_shape(&slice.shape(&old.kept_dimensions(part)?));
    Some((slice, ty))
}

fn make_extraction_static(rw: &mut Rewriter, op: Op) -> Outcome {
    let (why, source) = (because_of_constant(rw, op)?, Reader::wrap(op).source(rw));
    let (slice, ty) = static_slice(rw, op, rw.ty(source), rw.ty(rw.result(op, 0)))?;
    replace_and_cast_back(rw, why, op, slice.add_to(NewOp::like(rw, op), &[source]), ty)
}

fn make_insertion_static(rw: &mut Rewriter, op: Op) -> Outcome {
    let (why, mut part, whole) =
        (because_of_constant(rw, op)?, Insertion::wrap(op).source(rw), Insertion::wrap(op).dest(rw));
    let (slice, ty) = static_slice(rw, op, rw.ty(whole), rw.ty(part))?;
    // The terminator around a parallel insertion can hold nothing else.
    let place = if rw.result_count(op) == 0 { rw.parent_op(op)? } else { op };
    Some(rw.rewrite(why, |edit| {
        if ty != edit.ty(part) {
            part = edit.create_value(At::Before(place), arith::convert(CAST, part, ty));
        }
        edit.replace_with_new(op, slice.add_to(NewOp::like(edit, op), &[part, whole]).results(edit.result_types(op)));
    }))
}

fn look_through_cast(rw: &mut Rewriter, op: Op) -> Outcome {
    let source = Reader::wrap(rw.defined_by_known(Reader::wrap(op).source(rw), CAST)?).source(rw);
    let is_accepted = rw.def(op)?.operands[0].rule.accepts(rw.ty(source));
    is_accepted
        .then(|| rw.rewrite(seeing_operand(rw, &CAST_SKIPPED, op, source), |edit| edit.set_operand(op, 0, source)))
}

fn insert_before_cast(rw: &mut Rewriter, op: Op) -> Outcome {
    let source = more_precise_source(rw, Insertion::wrap(op).dest(rw))?;
    let new =
        NewOp::like(rw, op).operands([Insertion::wrap(op).source(rw), source]).operands(Insert::wrap(op).indices(rw));
    replace_and_cast_back(rw, CAST_SKIPPED.of((op, source)), op, new, rw.ty(source))
}

fn extract_before_cast(rw: &mut Rewriter, op: Op) -> Outcome {
    let source = more_precise_source(rw, Reader::wrap(op).source(rw))?;
    let is_inside = Slice::of(rw, op).dimension_out_of_bounds(rw.ty(source)).is_none();
    is_inside.then(|| rw.rewrite(seeing_operand(rw, &CAST_SKIPPED, op, source), |edit| edit.set_operand(op, 0, source)))
}

fn ask_destination(rw: &mut Rewriter, op: Op) -> Outcome {
    let insertion = [Insert::NAME, InsertSlice::NAME]
        .iter()
        .find_map(|name| rw.defined_by_known(Reader::wrap(op).source(rw), name))?;
    let destination = Insertion::wrap(insertion).dest(rw);
    Some(rw.rewrite(seeing_operand(rw, &SAME_SHAPE, op, destination), |edit| edit.set_operand(op, 0, destination)))
}

fn extract_before_index_cast(rw: &mut Rewriter, op: Op) -> Outcome {
    let converted = Reader::wrap(op).source(rw);
    let source = arith::Unary::wrap(rw.defined_by_known(converted, arith::IndexCast::NAME)?).input(rw);
    let extract =
        NewOp::like(rw, op).operands([source]).operands(Extract::wrap(op).indices(rw)).results(rw.ty(source).element());
    Some(rw.rewrite(seeing_operand(rw, &EXTRACT_FIRST, op, converted), |edit| {
        let element = edit.create_value(At::Before(op), extract);
        edit.replace_with_new(op, arith::convert(arith::IndexCast::NAME, element, edit.ty(edit.result(op, 0))));
    }))
}

fn compute_generated_element(rw: &mut Rewriter, op: Op) -> Outcome {
    let tensor = Reader::wrap(op).source(rw);
    let generate = rw.defined_by_known(tensor, Generate::NAME).filter(|&generate| !rw.is_ancestor(generate, op))?;
    let body = rw.body(generate).filter(|_| rw.would_be_trivially_dead(generate))?;
    let element = rw.operand(rw.last_op(body)?, 0);
    Some(rw.rewrite(seeing_operand(rw, &COMPUTED, op, tensor), |edit| {
        let mut mapping = Mapping::default();
        mapping.values.extend(edit.arguments(body).iter().copied().zip(Extract::wrap(op).indices(edit)));
        for inner in edit.ops_without_terminator(body).collect::<Vec<_>>() {
            edit.clone_op(inner, At::Before(op), &mut mapping);
        }
        edit.replace_op(op, &[mapping.value(element)]);
    }))
}
