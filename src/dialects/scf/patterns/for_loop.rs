//! Patterns on `scf.for`.

use super::{body, hand_over, holds_only_terminator, rebuild, replace_with_block, yielded};
use crate::dialects::arith::flags::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, OVERFLOW};
use crate::dialects::scf::{For, UNSIGNED};
use crate::dialects::{arith, tensor};
use crate::ir::{Evidence, Int, Ir, Op, Reason, Type, Value, View};
use crate::rewrite::{At, Outcome, Rewriter};

static NEVER_RUNS: Reason = Reason::new("trivial-loop", "{0} never runs its body");
static RUNS_ONCE: Reason = Reason::new("trivial-loop", "{0} runs its body exactly once");
static ONLY_YIELDS: Reason = Reason::new("trivial-loop", "{0} runs, and only ever yields values from outside");
static CAST_INTO_LOOP: Reason = Reason::new("cast-into-loop", "{0} can carry the more precise type that {1} hides");

#[derive(PartialEq)]
pub enum Trips {
    Zero,
    One,
    Several,
}

/// The constant that `upper` adds to `lower` without wrapping.
fn distance(ir: &Ir, lower: Value, upper: Value, is_unsigned: bool) -> Option<Int> {
    let sum = ir.defined_by_known(upper, arith::AddI::NAME).filter(|&sum| arith::Binary::wrap(sum).lhs(ir) == lower)?;
    let is_exact = OVERFLOW.is_set(ir, sum, if is_unsigned { NO_UNSIGNED_WRAP } else { NO_SIGNED_WRAP });
    ir.constant(arith::Binary::wrap(sum).rhs(ir))?.as_int().filter(|_| is_exact).cloned()
}

pub fn trips(ir: &Ir, [lower, upper, step]: [Value; 3], is_unsigned: bool) -> Option<Trips> {
    let constant = |value| ir.constant(value)?.as_int();
    let step = constant(step);
    if lower == upper || step.is_some_and(|step| step.is_zero() || (step.is_negative() && !is_unsigned)) {
        return Some(Trips::Zero);
    }
    match (constant(lower), constant(upper)) {
        (Some(lower), Some(upper)) => constant_trips(lower, upper, step, is_unsigned),
        (None, None) => {
            let distance = distance(ir, lower, upper, is_unsigned)?;
            constant_trips(&Int::zero(distance.width()), &distance, step, is_unsigned)
        }
        _ => None,
    }
}

pub fn constant_trips(lower: &Int, upper: &Int, step: Option<&Int>, is_unsigned: bool) -> Option<Trips> {
    let order = if is_unsigned { upper.unsigned_cmp(lower) } else { upper.signed_cmp(lower) };
    if order.is_le() || (!is_unsigned && step?.is_negative()) {
        return Some(Trips::Zero);
    }
    Some(if upper.sub(lower).unsigned_cmp(step?).is_le() { Trips::One } else { Trips::Several })
}

pub fn remove_trivial_loop(rw: &mut Rewriter, op: Op) -> Outcome {
    let lp = For::wrap(op);
    let bounds = [lp.lower_bound(rw), lp.upper_bound(rw), lp.step(rw)];
    let trips = trips(rw, bounds, rw.has_attr(op, UNSIGNED))?;
    let (block, _) = body(rw, op, 0)?;
    let inits = || lp.init_args(rw);
    let (reason, values): (&Reason, Vec<Value>) = match trips {
        Trips::Zero => (&NEVER_RUNS, inits().collect()),
        Trips::One => (&RUNS_ONCE, [bounds[0]].into_iter().chain(inits()).collect()),
        Trips::Several if holds_only_terminator(rw, rw.region(op, 0)) => (&ONLY_YIELDS, yielded(rw, op, 0)),
        Trips::Several => return None,
    };
    let why = reason.of(op).seeing(Evidence::DefiningOp(bounds[0])).seeing(Evidence::DefiningOp(bounds[1]));
    values.iter().all(|&value| rw.value_block(value) != Some(block)).then(|| {
        rw.rewrite(why, |edit| {
            if trips == Trips::One {
                replace_with_block(edit, op, block, &values)
            } else {
                edit.replace_op(op, &values)
            }
        })
    })
}

/// Moves a cast of an initial value to the inside of the loop, and to its result.
pub fn carry_precise_type(rw: &mut Rewriter, op: Op) -> Outcome {
    let hidden = |(index, result)| {
        let init = rw.operand(op, 3 + index);
        let source = tensor::more_precise_source(rw, init).filter(|&source| rw.ty(source) != rw.ty(init))?;
        rw.has_one_use(result).then_some((index, init, source))
    };
    let (index, init, source) = rw.results(op).enumerate().find_map(hidden)?;
    let (block, exit) = body(rw, op, 0)?;
    Some(rw.rewrite(CAST_INTO_LOOP.of((op, init)).seeing(Evidence::DefiningOp(init)), |edit| {
        let (precise, vague, argument) = (edit.ty(source), edit.ty(init), edit.arguments(block)[1 + index]);
        let (mut operands, mut types): (Vec<Value>, Vec<Type>) =
            (edit.operands(op).collect(), edit.result_types(op).collect());
        (operands[3 + index], types[index]) = (source, precise);
        let new = rebuild(edit, op, operands, types);
        edit.set_type(argument, precise);
        let inside = edit.create(At::Start(block), arith::convert(tensor::CAST, argument, vague));
        edit.replace_uses_if(argument, edit.result(inside, 0), |ir, operand| ir.owner(operand) != inside);
        let next =
            edit.create_value(At::Before(exit), arith::convert(tensor::CAST, edit.operand(exit, index), precise));
        edit.set_operand(exit, index, next);
        let mut results: Vec<Value> = edit.results(new).collect();
        results[index] = edit.create_value(At::After(new), arith::convert(tensor::CAST, results[index], vague));
        hand_over(edit, op, new, &results);
    }))
}
