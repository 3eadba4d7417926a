//! Lets the iterations of a `tf.While` overlap.
//!
//! A body's control outputs make each iteration wait for all of the last one. They are replaced by one scalar for
//! each group of resources, passed round the loop, so that an op waits only for the ops on its own resources.

mod chains;
mod composite;

use super::why_not::{ALONG_WITH, or_refuse, unless};
use crate::analysis::SymbolUses;
use crate::analysis::tf::SideEffects;
use crate::dialects::func::{self, ARGUMENT_ATTRS, RESULT_ATTRS};
use crate::dialects::tf;
use crate::dialects::tf_executor::{self, control_type, wrapped_op};
use crate::ir::{Attr, Dense, Dict, Evidence, Ir, Op, PassResult, Reason, SymbolTables, Type, Value, View};
use crate::rewrite::{At, Edit, NewOp, OptionDef, OptionKind, Options, Pass, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

pub static PASS: Pass = Pass::new(
    "tf-executor-convert-control-to-data-outputs",
    "Replaces the control outputs of a while body with one data chain for each group of resources.",
    run,
)
.on_modules().looking_at("functions, with their graphs, islands and tf.While ops", func::Func::is).explaining(obstacles)
.with_options(&[OptionDef::new(
    "composite-tpuexecute-side-effects",
    OptionKind::Bool,
    "false",
    "Gives each device a chain of its own for the resources on composite devices.",
)])
.differing("A chain's control inputs come in text order, where TensorFlow's depend on addresses once there are more than four.");

static UNHOOKED: Reason = Reason::new(
    "controls-dropped",
    "{0} stops waiting for controls, {2} in all; chains will order the iterations of {1}",
);
static BARRIER: Reason = Reason::new("barrier-erased", "{0} only gathered controls, and nothing waits for it now");
static WIDENED: Reason =
    Reason::new("chains-added", "{0} and its loops carry one more scalar for each group of resources, {1} in all");
static CHAINED: Reason =
    Reason::new("chained", "The ops on the resources of {0}, {1} in all, wait for the last iteration's by way of {2}");
static UNKNOWN: Reason = Reason::new("unknown-effects", "{0} keeps its controls, as {1} may touch any resource");
static NO_CONTROLS: Reason = Reason::new("no-controls", "{0} has no control outputs");
static IS_CONDITION: Reason = Reason::new("is-condition", "{0} is the condition of {1}");

static NO_LOOP: Reason = Reason::new("no-loop", "{0} is the body of no tf.While");
static IN_FUNCTION: Reason = Reason::new(
    "changes-with-other",
    "{0} joins a chain, by way of its island, only when the control outputs of {1} are converted",
);
static UNCHAINED: Reason =
    Reason::new("no-resources", "{0} joins no chain, as it touches no resource that outlives an iteration");

struct Body {
    function: Op,
    fetch: Op,
    loops: Vec<Op>,
    /// The islands of each chain.
    chains: Vec<Vec<Op>>,
}

fn run(rw: &mut Rewriter, module: Op, options: &Options) -> PassResult {
    let functions = rw.collect_named(module, func::Func::NAME);
    let fetches: Vec<Op> = functions.iter().map(|&function| fetch_of(rw, function)).collect::<PassResult<_>>()?;
    let (uses, effects, mut symbols) =
        (SymbolUses::new(rw, module), SideEffects::of(rw, module), SymbolTables::default());
    let composite =
        options.flag("composite-tpuexecute-side-effects").then(|| composite::composite_values(rw, &functions));
    let mut bodies = Vec::new();
    for (function, fetch) in functions.into_iter().zip(fetches) {
        let loops: Vec<Op> = uses.users(function).iter().copied().filter(|&user| tf::While::is(rw, user)).collect();
        if loops.is_empty() {
            rw.refuse(NO_LOOP.of(function));
            continue;
        }
        let conditioned =
            loops.iter().find(|&&lp| symbols.resolve_attr(rw, lp, tf::While::ATTR.cond) == Some(function));
        let mut obstacles = Vec::from_iter(conditioned.map(|&lp| IS_CONDITION.of((function, lp))));
        let chains = chains::find(rw, function, &effects, composite.as_ref()).unwrap_or_else(|culprits| {
            obstacles
                .extend(culprits.into_iter().map(|culprit| UNKNOWN.of((function, culprit)).not_knowing(rw, culprit)));
            Vec::new()
        });
        if rw.operand_types(fetch).all(|ty| ty != control_type()) {
            obstacles.push(NO_CONTROLS.of(function));
        }
        bodies.extend(or_refuse(rw, unless(obstacles, Body { function, fetch, loops, chains })));
    }
    // Widening a loop makes a new island, and the loop may be one of another body's chained ops.
    let mut rebuilt = FxHashMap::default();
    bodies.iter().try_for_each(|body| convert(rw, body, &mut symbols, &mut rebuilt))
}

fn obstacles(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    let Some(function) = func::Func::enclosing(rw, op) else { return };
    let inner = tf_executor::Island::cast(rw, op).and_then(|island| wrapped_op(rw, island.op())).unwrap_or(op);
    if tf::While::is(rw, inner)
        && let Some(body) = rw.referenced_symbol(inner, tf::While::ATTR.body)
    {
        rw.refuse(ALONG_WITH.of((op, body)));
    }
    if tf_executor::Island::parent_of(rw, inner).is_some() && !tf_executor::Yield::is(rw, inner) {
        let effects = SideEffects::of(rw, function.op());
        let is_stateless = effects.accesses(inner).iter().all(|access| effects.aliases().is_fresh(access.resource));
        rw.refuse(if is_stateless { UNCHAINED.of(op) } else { IN_FUNCTION.of((op, function)) });
    } else if tf_executor::Graph::is(rw, op) || rw.next_op(op).is_none() && !tf_executor::Yield::is(rw, op) {
        rw.refuse(ALONG_WITH.of((op, function)));
    }
}

/// Checks that the function is ready for export: one graph, whose islands hold one op each.
fn fetch_of(ir: &Ir, function: Op) -> PassResult<Op> {
    let unfit =
        |op, cause| ir.error(op, format_args!("functions must be of a single Graph with single op Islands: {cause}"));
    let body = ir.regions(function).first().and_then(|&body| ir.only_block(body));
    let body = body.ok_or_else(|| unfit(function, "only single block functions are supported"))?;
    let graph = ir.first_op(body).unwrap_or(function);
    let fetch = tf_executor::Graph::cast(ir, graph).and_then(|graph| ir.last_op(ir.entry_block(graph.body(ir))?));
    let fetch = fetch.ok_or_else(|| unfit(graph, "first op in function is not a tf_executor.graph"))?;
    if ir.next_op(graph) != ir.last_op(body) {
        return Err(unfit(function, "function does not only contain a single tf_executor.graph"));
    }
    match ir.children(graph).find(|&node| tf_executor::Island::is(ir, node) && wrapped_op(ir, node).is_none()) {
        Some(island) => Err(unfit(island, "tf_executor.island must perfectly wrap a single op")),
        None => Ok(fetch),
    }
}

fn chain_type() -> Type {
    Type::tensor(&[], Type::i32())
}

fn control_of(ir: &Ir, island: Op) -> Value {
    tf_executor::Island::wrap(island).control(ir)
}

fn outputs_of(ir: &Ir, island: Op) -> impl Iterator<Item = Value> + use<> {
    tf_executor::Island::wrap(island).outputs(ir)
}

fn convert(rw: &mut Rewriter, body: &Body, symbols: &mut SymbolTables, rebuilt: &mut FxHashMap<Op, Op>) -> PassResult {
    let awaited = drop_controls(rw, body)?;
    let count = body.chains.len();
    let ends = rw.try_rewrite(WIDENED.of((body.function, count)), |edit| {
        let mut conditions = FxHashSet::default();
        for &lp in &body.loops {
            let condition =
                symbols.resolve_attr(edit, lp, tf::While::ATTR.cond).filter(|&condition| conditions.insert(condition));
            condition.into_iter().for_each(|condition| drop(add_groups(edit, condition, count, 0)));
            let island = edit.parent_op(lp).filter(|&island| wrapped_op(edit, island) == Some(lp));
            let island = island.ok_or_else(|| edit.op_error(lp, "must be the only op of a tf_executor.island"))?;
            rebuilt.insert(island, widen_loop(edit, lp, island, count));
        }
        Ok(widen_body(edit, body, count))
    })?;
    for (islands, &(source, sink)) in body.chains.iter().zip(&ends) {
        let islands: Vec<Op> = islands.iter().map(|island| *rebuilt.get(island).unwrap_or(island)).collect();
        let first = islands.first().and_then(|&island| wrapped_op(rw, island)).unwrap_or(body.function);
        rw.rewrite(CHAINED.of((first, islands.len(), source)), |edit| {
            for &island in &islands {
                let inputs: Vec<Value> = edit.operands(island).chain([control_of(edit, source)]).collect();
                edit.set_operands(island, &inputs);
            }
            let last = islands.iter().filter(|island| awaited.contains(island)).map(|&island| control_of(edit, island));
            let last: Vec<Value> = last.collect();
            edit.set_operands(sink, &last);
        })?;
    }
    Ok(())
}

/// Gives the nodes that the body's end waited for, directly or through `tf.NoOp`s that are now gone.
fn drop_controls(rw: &mut Rewriter, body: &Body) -> PassResult<FxHashSet<Op>> {
    let (controls, data): (Vec<Value>, Vec<Value>) =
        rw.operands(body.fetch).partition(|&it| rw.ty(it) == control_type());
    rw.rewrite(UNHOOKED.of((body.fetch, body.function, controls.len())), |edit| edit.set_operands(body.fetch, &data))?;
    let (mut awaited, mut pending) = (FxHashSet::default(), VecDeque::from(controls));
    while let Some(control) = pending.pop_front() {
        let Some(node) = rw.defining_op(control).filter(|&node| !rw.is_erased(node)) else { continue };
        awaited.insert(node);
        if !rw.is_used(control) && wrapped_op(rw, node).is_some_and(|op| tf::NoOp::is(rw, op)) {
            pending.extend(rw.operands(node));
            rw.rewrite(BARRIER.of(node).seeing(Evidence::Uses(control)), |edit| edit.erase(node))?;
        }
    }
    Ok(awaited)
}

/// Appends scalars to the function's type, and gives its new arguments.
fn add_groups(edit: &mut Edit, function: Op, inputs: usize, results: usize) -> Vec<Value> {
    let (Some((old_inputs, old_results)), Some(body)) = (edit.signature(function), edit.body(function)) else {
        return Vec::new();
    };
    let longer = |types: &[Type], count| [types, &vec![chain_type(); count]].concat();
    edit.set_signature(function, &longer(old_inputs, inputs), &longer(old_results, results));
    for (name, count) in [(ARGUMENT_ATTRS, inputs), (RESULT_ATTRS, results)] {
        if let Some(attrs) = edit.attr(function, name).and_then(Attr::as_array) {
            edit.set_attr(function, name, Attr::array(&[attrs, &vec![Attr::dict(Dict::empty()); count]].concat()));
        }
    }
    (0..inputs).map(|_| edit.add_argument(body, chain_type())).collect()
}

fn create_island(edit: &mut Edit, at: At, op: NewOp, results: &[Type], controls: &[Value]) -> Op {
    let island =
        NewOp::new(tf_executor::Island::NAME).operands(controls.iter().copied()).results(results.iter().copied());
    let island = edit.create(at, island.results([control_type()]).regions(1));
    let block = edit.create_block(tf_executor::Island::wrap(island).body(edit), None, &[]);
    let op = edit.create(At::End(block), op);
    edit.create(At::End(block), NewOp::new(tf_executor::Yield::NAME).operands(edit.results(op)));
    island
}

/// Starts each chain with a dummy constant, and gives the loop's new island.
fn widen_loop(edit: &mut Edit, lp: Op, island: Op, count: usize) -> Op {
    let one = tf::constant(Attr::dense(Dense::from_i64s(chain_type(), [1])));
    let start = create_island(edit, At::Before(island), one, &[chain_type()], &[]);
    let results: Vec<Type> = edit.result_types(lp).chain(vec![chain_type(); count]).collect();
    let wider = NewOp::new(tf::While::NAME).attrs(edit.attrs(lp)).results(results.iter().copied());
    let wider = wider.operands(edit.operands(lp).chain((0..count).flat_map(|_| outputs_of(edit, start))));
    let controls: Vec<Value> = edit.operands(island).collect();
    let new = create_island(edit, At::Before(island), wider, &results, &controls);
    let outputs: Vec<Value> = edit.results(new).take(edit.result_count(lp)).chain([control_of(edit, new)]).collect();
    wrapped_op(edit, new).into_iter().for_each(|wider| edit.note_replacement(lp, wider));
    edit.replace_op(island, &outputs);
    new
}

/// Passes each new argument through the graph. Gives the islands at which each chain starts and ends.
fn widen_body(edit: &mut Edit, body: &Body, count: usize) -> Vec<(Op, Op)> {
    let (fetch, mut ends) = (body.fetch, Vec::new());
    let (Some(nodes), Some(graph)) = (edit.parent_block(fetch), edit.parent_op(fetch)) else { return ends };
    for argument in add_groups(edit, body.function, count, count) {
        let identity = NewOp::new(tf::Identity::NAME).operands([argument]).results([chain_type()]);
        let after_sources = ends.last().map_or(At::Start(nodes), |&(source, _)| At::After(source));
        let source = create_island(edit, after_sources, identity.clone(), &[chain_type()], &[]);
        ends.push((source, create_island(edit, At::Before(fetch), identity, &[chain_type()], &[])));
    }
    let fetched: Vec<Value> =
        edit.operands(fetch).chain(ends.iter().flat_map(|&(_, sink)| outputs_of(edit, sink))).collect();
    edit.set_operands(fetch, &fetched);
    let wider = NewOp::new(tf_executor::Graph::NAME).results(edit.operand_types(fetch)).regions(1);
    let wider = edit.create(At::Before(graph), wider);
    let [from, to] = [graph, wider].map(|graph| tf_executor::Graph::wrap(graph).body(edit));
    edit.move_blocks(from, to, None);
    edit.replace_op_with(graph, wider);
    if let Some(exit) = edit.next_op(wider) {
        let returned: Vec<Value> = edit.operands(exit).chain(edit.results(wider).skip(fetched.len() - count)).collect();
        edit.set_operands(exit, &returned);
    }
    ends
}
