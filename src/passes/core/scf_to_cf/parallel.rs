//! Turns `scf.parallel` and `scf.forall` into nests of `scf.for`.

use crate::dialects::arith;
use crate::dialects::scf;
use crate::ir::{Attr, DYNAMIC, Op, Type, Value, View};
use crate::rewrite::{At, Edit, NewOp};

/// Gives the new loops, from the outside in.
pub fn lower(edit: &mut Edit, op: Op) -> Option<Vec<Op>> {
    let [lowers, uppers, steps] = if scf::Forall::is(edit, op) {
        [
            ("staticLowerBound", "dynamicLowerBound"),
            ("staticUpperBound", "dynamicUpperBound"),
            ("staticStep", "dynamicStep"),
        ]
        .map(|(fixed, dynamic)| mixed_bounds(edit, op, fixed, dynamic))
    } else {
        ["lowerBound", "upperBound", "step"].map(|group| edit.operand_group(op, group))
    };
    let mut carried = edit.operand_group(op, "initVals");
    let types: Vec<Type> = edit.result_types(op).collect();
    let (mut nest, mut counters, mut at) = (Vec::new(), Vec::new(), At::Before(op));
    for ((lower, upper), step) in lowers.into_iter().zip(uppers).zip(steps) {
        let new = NewOp::new(scf::For::NAME)
            .operands([lower, upper, step])
            .operands(carried)
            .results(types.clone())
            .regions(1);
        let lp = edit.create(at, new);
        if !nest.is_empty() {
            edit.create(at, NewOp::new(scf::Yield::NAME).operands(edit.results(lp)));
        }
        let body = edit.create_block(edit.region(lp, 0), None, &[&[Type::index()], &types[..]].concat());
        counters.push(edit.arguments(body)[0]);
        (carried, at) = (edit.arguments(body)[1..].to_vec(), At::End(body));
        nest.push(lp);
    }

    let body = edit.body(op)?;
    let reduced = inline_reductions(edit, edit.last_op(body)?, &carried)?;
    if !nest.is_empty() {
        edit.create(At::End(body), NewOp::new(scf::Yield::NAME).operands(reduced));
    }
    edit.inline_block(body, at, &counters);
    match nest.first() {
        Some(&outermost) => edit.replace_op_with(op, outermost),
        None => edit.erase(op),
    }
    Some(nest)
}

fn mixed_bounds(edit: &mut Edit, op: Op, fixed: &str, dynamic: &str) -> Vec<Value> {
    let mut dynamic = edit.operand_group(op, dynamic).into_iter();
    let fixed = edit.attr(op, fixed).and_then(Attr::as_i64_array).unwrap_or_default();
    let value_of = |&bound: &i64| match bound {
        DYNAMIC => dynamic.next(),
        _ => Some(edit.create_value(At::Before(op), arith::constant(Attr::index(bound)))),
    };
    fixed.iter().filter_map(value_of).collect()
}

/// Puts each reduction in the terminator's place, applied to what is carried so far, and gives the new values to carry.
fn inline_reductions(edit: &mut Edit, terminator: Op, carried: &[Value]) -> Option<Vec<Value>> {
    let mut reduced = Vec::new();
    for (index, &so_far) in carried.iter().enumerate() {
        let reduction = edit.entry_block(*edit.regions(terminator).get(index)?)?;
        let (exit, part) = (edit.last_op(reduction)?, edit.operands(terminator).nth(index)?);
        edit.inline_block(reduction, At::Before(terminator), &[so_far, part]);
        reduced.push(edit.operands(exit).next()?);
        edit.erase(exit);
    }
    edit.erase(terminator);
    Some(reduced)
}
