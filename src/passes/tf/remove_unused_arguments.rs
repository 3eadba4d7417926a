//! Drops a private function's unused arguments, and the results that only hand an argument back.

use super::why_not::{ALONG_WITH, Checked, both, or_refuse, unless};
use crate::analysis::tf::call_arguments;
use crate::analysis::{SymbolUses, callee, callee_reference};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, SymbolTables, Trait, Value, Why};
use crate::rewrite::{Options, Pass, Rewriter};
use rustc_hash::FxHashSet;

pub static PASS: Pass = Pass::new(
    "tf-remove-unused-arguments",
    "Drops the unused arguments of private functions, and the results that only return an argument.",
    run,
)
.on_modules().looking_at("functions, with their calls and returns", |ir, op| ir.has_trait(op, Trait::FunctionLike)).explaining(obstacles)
.differing("Any reference but a call keeps a function as it is. TensorFlow overlooks some, such as tf.Case's, and breaks them.");

static FORWARDED: Reason =
    Reason::new("forwarded", "{0} only hands back {1} among its results, so callers use what they passed instead");
static DROPPED: Reason = Reason::new("dropped", "{0} does not use {1}, so callers stop passing it");
static DROPPED_SEVERAL: Reason =
    Reason::new("dropped-several", "{0} does not use {2} of its arguments, from {1} on, so callers stop passing them");
static PUBLIC: Reason = Reason::new("public", "{0} is not private, so it may have callers elsewhere");
static REFERENCED: Reason = Reason::new(
    "referenced",
    "{0} is named by {1}, which is not known to be a plain call, and may rely on its signature",
);
static ALL_USED: Reason = Reason::new("all-used", "{0} uses all its arguments, and no result is always one of them");
static NO_BODY: Reason = Reason::new("no-body", "{0} is only declared, so its use of its arguments is not known");
static OTHER_EXIT: Reason =
    Reason::new("other-exit", "{0} is left by {1}, whose operands are not the function's results");

struct Plan {
    function: Op,
    /// For each result, the argument that it always is.
    forwarded: Vec<Option<Value>>,
    is_unused: Vec<bool>,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let uses = SymbolUses::new(rw, module);
    let mut plans = Vec::new();
    // As in TensorFlow, all functions are judged as they stand, so an argument that is only passed on stays.
    for function in rw.walk_post_order(module).filter(|&op| rw.has_trait(op, Trait::FunctionLike)).collect::<Vec<_>>() {
        let checked = both(check_only_called(rw, function, &uses), plan(rw, function));
        plans.extend(or_refuse(rw, checked).map(|((), plan)| plan));
    }
    plans.iter().try_for_each(|plan| apply(rw, plan, uses.users(plan.function)))
}

fn obstacles(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    let returned_from =
        rw.parent_op(op).filter(|&it| rw.has_trait(it, Trait::FunctionLike) && rw.has_trait(op, Trait::ReturnLike));
    if let Some(function) = returned_from.or_else(|| callee(rw, &mut SymbolTables::default(), op)) {
        rw.refuse(ALONG_WITH.of((op, function)));
    }
}

fn check_only_called(ir: &Ir, function: Op, uses: &SymbolUses) -> Checked<()> {
    let mut obstacles = Vec::from_iter((ir.visibility(function) != "private").then(|| PUBLIC.of(function)));
    let (inputs, results) = ir.signature(function).unwrap_or_default();
    let is_call = |user| {
        let callee = callee_reference(ir, user).and_then(|callee| callee.as_symbol_path()?.last()?.as_str());
        callee == ir.symbol_name(function)
            && (call_arguments(ir, user).len(), ir.result_count(user)) == (inputs.len(), results.len())
    };
    let others = uses.users(function).iter().filter(|&&user| !is_call(user));
    obstacles.extend(others.map(|&user| REFERENCED.of((function, user)).not_knowing(ir, user)));
    unless(obstacles, ())
}

fn exits(ir: &Ir, function: Op) -> Vec<Op> {
    ir.children(function).filter(|&op| ir.has_trait(op, Trait::ReturnLike)).collect()
}

fn plan(ir: &Ir, function: Op) -> Checked<Plan> {
    let (body, exits) = (ir.body(function).ok_or_else(|| vec![NO_BODY.of(function)])?, exits(ir, function));
    // Another dialect's terminator is not checked against the signature.
    let result_count = ir.signature(function).unwrap_or_default().1.len();
    if let Some(&exit) = exits.iter().find(|&&exit| ir.operand_count(exit) != result_count) {
        return Err(vec![OTHER_EXIT.of((function, exit))]);
    }
    let is_always = |index, value| exits.iter().all(|&exit| ir.operand(exit, index) == value);
    let returned = exits.last().into_iter().flat_map(|&exit| ir.operands(exit)).enumerate();
    let forwarded: Vec<Option<Value>> = returned
        .map(|(index, value)| (ir.argument_owner(value) == Some(body) && is_always(index, value)).then_some(value))
        .collect();
    // TensorFlow discounts the uses in one return only.
    let is_forwarding =
        |operand| exits.last() == Some(&ir.owner(operand)) && forwarded[ir.operand_number(operand)].is_some();
    let is_unused: Vec<bool> =
        ir.arguments(body).iter().map(|&argument| ir.uses(argument).all(is_forwarding)).collect();
    if !is_unused.contains(&true) && forwarded.iter().all(Option::is_none) {
        return Err(vec![ALL_USED.of(function)]);
    }
    Ok(Plan { function, forwarded, is_unused })
}

fn apply(rw: &mut Rewriter, Plan { function, forwarded, is_unused }: &Plan, users: &[Op]) -> PassResult {
    let (function, mut seen) = (*function, FxHashSet::default());
    let mut calls: Vec<Op> = users.iter().copied().filter(|&call| seen.insert(call)).collect();
    let arguments = rw.body(function).map_or(&[][..], |body| rw.arguments(body));
    let unused: Vec<Value> = arguments.iter().zip(is_unused).filter(|pair| *pair.1).map(|pair| *pair.0).collect();
    let first_forwarded = forwarded.iter().flatten().next();
    if let Some(&first) = first_forwarded {
        let why =
            forwarded.iter().flatten().copied().map(Evidence::Uses).fold(FORWARDED.of((function, first)), Why::seeing);
        let is_erased: Vec<bool> = forwarded.iter().map(Option::is_some).collect();
        rw.rewrite(why, |edit| {
            edit.erase_function_results(function, &is_erased);
            for call in &mut calls {
                let start = call_arguments(edit, *call).start;
                for (result, argument) in
                    edit.results(*call).zip(forwarded).filter_map(|(result, it)| Some((result, (*it)?)))
                {
                    edit.replace_value(result, edit.operand(*call, start + edit.value_index(argument)));
                }
                *call = edit.erase_results(*call, &is_erased);
            }
        })?;
    }
    let why = match unused[..] {
        [] => return Ok(()),
        [only] => DROPPED.of((function, only)),
        [first, ..] => DROPPED_SEVERAL.of((function, first, unused.len())),
    };
    rw.rewrite(unused.into_iter().map(Evidence::Uses).fold(why, Why::seeing), |edit| {
        edit.erase_function_arguments(function, is_unused);
        for call in calls {
            edit.erase_operands(call, &[&vec![false; call_arguments(edit, call).start], &is_unused[..]].concat());
        }
    })
}
