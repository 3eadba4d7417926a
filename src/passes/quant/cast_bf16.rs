//! Makes each op on bf16 compute in f32 between casts, then drops the casts that undo each other.

use crate::dialects::tf;
use crate::ir::{Attr, Evidence, FloatKind, Ir, Op, PassResult, Reason, Trait, Type, Value, View};
use crate::passes::tf::why_not::refuse_patterns;
use crate::rewrite::{At, Edit, GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass = Pass::new(
    "quant-cast-bf16-ops-to-f32",
    "Makes ops on bf16 compute in f32, the type that quantizers start from.",
    run,
)
.on_modules()
.explaining(|rw, module, op, _| refuse_patterns(rw, module, op, PATTERNS));

static WIDENED: Reason = Reason::new("widened", "{0} works on bf16, so it now computes in f32 between casts");
static ROUND_TRIP: Reason =
    Reason::new("round-trip", "{0} casts back to the element type of {1}, so both casts are skipped");
static SOURCE: Reason = Reason::new("source", "{0} stays bf16: it computes nothing, so its users cast what it gives");

const PATTERNS: &[Pattern] = &[
    Pattern::new("skip-casts", tf::Cast::NAMES, &skip_round_trip)
        .needing("an operand that is cast from the result's element type"),
    Pattern::new("widen", &[], &widen).needing("an operand or result of bf16, on an op that is no cast or constant"),
];

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    if !apply_patterns(rw, module, PATTERNS, GreedyConfig::DEFAULT)? {
        return Err(rw.error(module, "quant-cast-bf16-ops-to-f32 failed: its rewrites do not settle"));
    }
    Ok(())
}

fn is_bf16(ir: &Ir, value: Value) -> bool {
    ir.ty(value).element_or_self().float_kind() == Some(FloatKind::BF16)
}

fn cast(edit: &mut Edit, at: At, value: Value, element: Type) -> Value {
    let new = NewOp::new(tf::Cast::NAME).operands([value]).results([edit.ty(value).with_element(element)]);
    edit.create_value(at, new.attr(tf::Cast::ATTR.truncate, Attr::bool(false)))
}

fn widen(rw: &mut Rewriter, op: Op) -> Option<PassResult> {
    let narrow = rw.operands(op).chain(rw.results(op)).find(|&value| is_bf16(rw, value))?;
    if tf::Cast::is(rw, op) {
        return None;
    }
    if rw.def(op).is_some_and(|def| def.operands.is_empty()) {
        if !rw.has_trait(op, Trait::ConstantLike) {
            rw.refuse(SOURCE.of(op));
        }
        return None;
    }
    Some(rw.rewrite(WIDENED.of(op).seeing(Evidence::Uses(narrow)), |edit| {
        for index in 0..edit.operand_count(op) {
            let operand = edit.operand(op, index);
            if is_bf16(edit, operand) {
                let wide = cast(edit, At::Before(op), operand, Type::f32());
                edit.set_operand(op, index, wide);
            }
        }
        for result in edit.results(op).filter(|&result| is_bf16(edit, result)).collect::<Vec<_>>() {
            edit.set_type(result, edit.ty(result).with_element(Type::f32()));
            let mut at = At::After(op);
            for operand in edit.uses(result).collect::<Vec<_>>() {
                let narrowed = cast(edit, at, result, Type::float(FloatKind::BF16));
                edit.set_use(operand, narrowed);
                at = edit.defining_op(narrowed).map_or(at, At::After);
            }
        }
    }))
}

fn skip_round_trip(rw: &mut Rewriter, op: Op) -> Option<PassResult> {
    let second = tf::Cast::wrap(op);
    let middle = second.x(rw);
    let source = tf::Cast::defining(rw, middle)?.x(rw);
    let is_round_trip = rw.ty(source).element_or_self() == rw.ty(second.y(rw)).element_or_self();
    let why = ROUND_TRIP.of((op, source)).seeing(Evidence::DefiningOp(middle));
    is_round_trip.then(|| rw.rewrite(why, |edit| edit.replace_op(op, &[source])))
}
