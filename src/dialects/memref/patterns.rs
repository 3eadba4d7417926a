//! The canonicalization patterns of `memref`.

use super::folds::more_precise_source;
use super::views::{kept_dimensions, slice_layout};
use crate::dialects::memref::{Alias, Alloc, Alloca, AllocaScope, CopyOp, Dealloc, Realloc, Store, SubView};
use crate::dialects::scf;
use crate::dialects::shaped::{Slice, because_of_constant, make_sizes_static, replace_and_cast_back};
use crate::ir::{Attr, AttrKind, Evidence, Ir, Op, Reason, Trait, Type, TypeKind, Use, Value, View, Why};
use crate::rewrite::{NewOp, Outcome, Pattern, Rewriter};

#[rustfmt::skip]
pub const PATTERNS: &[Pattern] = &[
    Pattern::new("static-size", &[Alloc::NAME, Alloca::NAME], &make_sizes_static)
        .needing("a dynamic size that is a constant, and not negative"),
    Pattern::new("never-read", &[Alloc::NAME, Alloca::NAME, Realloc::NAME], &erase_unread_buffer),
    Pattern::new("copies-nothing", &[CopyOp::NAME], &erase_idle_copy)
        .needing("one buffer as source and target, or a buffer without elements"),
    Pattern::new("scope-inlined", &[AllocaScope::NAME], &inline_scope)
        .needing("a body that cannot allocate on the stack, or the last place in an op that frees its own"),
    Pattern::new("static-size", &[SubView::NAME], &make_subview_static)
        .needing("an offset, size or stride that is a constant operand, and stays in bounds"),
    Pattern::new("cast-skipped", &[SubView::NAME], &view_before_cast)
        .needing("a source that is a cast of a more precise type, in which the slice fits"),
];

static NEVER_READ: Reason =
    Reason::new("never-read", "nothing reads the buffer {0}, so it goes, with all that writes or frees it");
static MAY_BE_READ: Reason = Reason::new("may-be-read", "the buffer {0} is needed by {1}").routine();
static ONTO_ITSELF: Reason = Reason::new("copies-nothing", "{0} copies {1} onto itself");
static NO_ELEMENTS: Reason = Reason::new("copies-nothing", "{0} has nothing to do, as {1} has no elements");
static SCOPE_INLINED: Reason = Reason::new("scope-inlined", "nothing that {0} allocates would live longer without it");
static SCOPE_INLINED_IN_LOOP: Reason = SCOPE_INLINED.cautioning(
    "MLIR counts on the loop to free its stack, but its lowering does not, so the stack can grow with each iteration.",
);
static CAST_SKIPPED: Reason = Reason::new("cast-skipped", "{0} works on {1} as well as on a cast of it");

fn erase_unread_buffer(rw: &mut Rewriter, op: Op) -> Outcome {
    let buffer = rw.result(op, 0);
    let only_writes = |operand: Use| {
        let user = rw.owner(operand);
        rw.def(user).is_some() && (Dealloc::is(rw, user) || (Store::is(rw, user) && rw.operand_number(operand) == 1))
    };
    let reader = rw.uses(buffer).find(|&operand| !only_writes(operand));
    if let Some(reader) = reader {
        rw.refuse(MAY_BE_READ.of((op, rw.owner(reader))).seeing(Evidence::Users(buffer)));
        return None;
    }
    let users: Vec<Op> = rw.users(buffer).collect();
    Some(rw.rewrite(NEVER_READ.of(op).seeing(Evidence::Users(buffer)), |edit| {
        users.into_iter().chain([op]).for_each(|op| edit.erase(op))
    }))
}

fn erase_idle_copy(rw: &mut Rewriter, op: Op) -> Outcome {
    let empty = rw.operands(op).find(|&buffer| rw.ty(buffer).shape().is_some_and(|shape| shape.contains(&0)));
    let (source, target) = (CopyOp::wrap(op).source(rw), CopyOp::wrap(op).target(rw));
    let why = if source == target { ONTO_ITSELF.of((op, source)) } else { NO_ELEMENTS.of((op, empty?)) };
    Some(rw.rewrite(why, |edit| edit.erase(op)))
}

fn frees_its_stack(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::FunctionLike)
        || matches!(ir.name(op), scf::For::NAME | scf::Parallel::NAME | scf::Forall::NAME | AllocaScope::NAME)
}

fn inline_scope(rw: &mut Rewriter, op: Op) -> Outcome {
    let may_allocate = |inner| Alloca::is(rw, inner) || rw.own_effects(inner).is_none();
    let allocates = rw.walk_through(op, |outer| outer == op || !frees_its_stack(rw, outer)).any(may_allocate);
    let is_last =
        rw.next_op(op).is_some_and(|next| rw.next_op(next).is_none()) && rw.only_block(rw.parent_region(op)?).is_some();
    let block = rw
        .body(op)
        .filter(|_| !allocates || (is_last && rw.parent_op(op).is_some_and(|parent| frees_its_stack(rw, parent))))?;
    let is_in_loop = rw.parent_op(op).is_some_and(|parent| rw.has_trait(parent, Trait::LoopLike));
    let grows_stack = is_in_loop && rw.walk(op).any(|inner| Alloca::is(rw, inner));
    let reason = if grows_stack { &SCOPE_INLINED_IN_LOOP } else { &SCOPE_INLINED };
    Some(rw.rewrite(reason.of(op), |edit| scf::replace_with_block(edit, op, block, &[])))
}

/// Replaces a subview by one of this source and slice, with the most precise type that these allow.
fn review(rw: &mut Rewriter, why: Why, op: Op, source: Value, slice: &Slice) -> Outcome {
    let (whole, mut kind) = (rw.ty(source), rw.ty(rw.result(op, 0)).kind().clone());
    let kept = kept_dimensions(rw.ty(Alias::wrap(op).source(rw)), &Slice::of(rw, op), rw.ty(rw.result(op, 0)))?;
    let full = slice_layout(whole, slice).filter(|_| slice.dimension_out_of_bounds(whole).is_none())?;
    if let TypeKind::MemRef { shape, layout, .. } = &mut kind {
        *shape = Some(slice.shape(&kept).into());
        *layout = Some(Attr::new(AttrKind::Strided {
            strides: kept.iter().map(|&index| full.strides[index]).collect(),
            offset: full.offset,
        }));
    }
    replace_and_cast_back(rw, why, op, slice.add_to(NewOp::like(rw, op), &[source]), Type::new(kind))
}

fn make_subview_static(rw: &mut Rewriter, op: Op) -> Outcome {
    let (why, old) = (because_of_constant(rw, op)?, Slice::of(rw, op));
    let slice = Some(old.with_constants(rw)).filter(|slice| *slice != old)?;
    review(rw, why, op, Alias::wrap(op).source(rw), &slice)
}

fn view_before_cast(rw: &mut Rewriter, op: Op) -> Outcome {
    let cast = Alias::wrap(op).source(rw);
    let source = more_precise_source(rw, cast)?;
    review(rw, CAST_SKIPPED.of((op, source)).seeing(Evidence::DefiningOp(cast)), op, source, &Slice::of(rw, op))
}
