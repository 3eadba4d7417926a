//! The trip count of a `while` that counts: `i = start; while i < limit { i += step }`, with three constants.
//! JAX's `scan` and `fori_loop` become such a loop, and so does TensorFlow's `for`.

use crate::dialects::stablehlo::dimensions::case_of;
use crate::ir::{Block, Ir, Op, Value};

const COMPARISONS: [&str; 2] = ["stablehlo.compare", "mhlo.compare"];
const LESS: [&str; 2] = ["tf.Less", "tfl.less"];
const ADDITIONS: [&str; 6] = ["stablehlo.add", "mhlo.add", "tf.AddV2", "tf.Add", "tfl.add", "arith.addi"];

pub fn counted_trips(ir: &Ir, op: Op, condition: Block, body: Block) -> Option<u64> {
    let returned = |block, index| ir.operands(ir.last_op(block)?).nth(index);
    let carried_at = |block, value| ir.arguments(block).iter().position(|&argument| argument == value);
    let literal = |value| match ir.constant(value)?.as_dense()?.to_i64s()?[..] {
        [only] => Some(i128::from(only)),
        _ => None,
    };
    // A constant may also be carried round unchanged.
    let constant = |block, value: Value| match carried_at(block, value) {
        Some(index) if returned(body, index)? == *ir.arguments(body).get(index)? => {
            literal(ir.operands(op).nth(index)?)
        }
        Some(_) => None,
        None => literal(value),
    };
    let pair = |op| <[Value; 2]>::try_from(ir.operands(op).collect::<Vec<_>>()).ok();

    let test = ir.defining_op(returned(condition, 0)?)?;
    let is_less = match ir.attr(test, "comparison_direction") {
        Some(direction) => COMPARISONS.contains(&ir.name(test)) && case_of(direction) == "LT",
        None => LESS.contains(&ir.name(test)),
    };
    let [counter, limit] = pair(test)?;
    let index = carried_at(condition, counter)?;
    let addition = ir.defining_op(returned(body, index)?)?;
    if !is_less || !ADDITIONS.contains(&ir.name(addition)) {
        return None;
    }
    let step = match pair(addition)? {
        [counter, step] | [step, counter] if carried_at(body, counter) == Some(index) => constant(body, step)?,
        _ => return None,
    };
    let (start, limit) = (literal(ir.operands(op).nth(index)?)?, constant(condition, limit)?);
    // A counter that wraps round before it reaches the limit goes on.
    let width = ir.ty(counter).element_or_self().bit_width()?.clamp(1, 64);
    (step > 0 && limit + step <= 1 << (width - 1)).then(|| (((limit - start).max(0) + step - 1) / step) as u64)
}
