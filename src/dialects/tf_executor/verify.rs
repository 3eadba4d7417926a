//! What makes a graph well formed.

use super::control_type;
use super::views::*;
use crate::dialects::tf::{broadcast_shapes, element_behind_ref};
use crate::ir::{Ir, Op, PassResult, Type, View};

fn terminator(ir: &Ir, op: Op) -> PassResult<Op> {
    ir.body(op).and_then(|body| ir.last_op(body)).ok_or_else(|| ir.op_error(op, "expects a non-empty body"))
}

/// Checks that `end` hands out these types.
fn verify_results(ir: &Ir, end: Op, given: &[Type], wanted: &[Type], owner: &str) -> PassResult {
    let message = format_args!("has {} data operands, but the {owner} returns {}", given.len(), wanted.len());
    ir.require(end, given.len() == wanted.len(), message)?;
    match given.iter().zip(wanted).position(|(given, wanted)| given != wanted && !given.is_unknown()) {
        Some(index) => Err(ir.op_error(end, format_args!("operand #{index} type mismatch {owner} results"))),
        None => Ok(()),
    }
}

fn data(types: impl Iterator<Item = Type>) -> Vec<Type> {
    types.take_while(|&ty| ty != control_type()).collect()
}

pub fn graph(ir: &Ir, graph: Op) -> PassResult {
    for node in ir.children(graph) {
        ir.require(node, ir.dialect(node) == "tf_executor", "unallowed inside a tf_executor.graph region")?;
        ir.require(node, !Graph::is(ir, node), "unallowed directly inside another tf_executor.graph")?;
    }
    let fetch = terminator(ir, graph)?;
    verify_results(ir, fetch, &data(ir.operand_types(fetch)), &ir.result_types(graph).collect::<Vec<_>>(), "graph")
}

pub fn island(ir: &Ir, island: Op) -> PassResult {
    let end = terminator(ir, island)?;
    let yielded: Vec<Type> = ir.operand_types(end).collect();
    ir.require(end, !yielded.contains(&control_type()), "unexpected control type among its operands")?;
    verify_results(ir, end, &yielded, &data(ir.result_types(island)), "island")
}

pub fn controls_come_last(ir: &Ir, op: Op) -> PassResult {
    let mut after_data = ir.operand_types(op).enumerate().skip_while(|&(_, ty)| ty != control_type());
    match after_data.find(|&(_, ty)| ty != control_type()) {
        Some((index, _)) => {
            Err(ir.op_error(op, format_args!("found non-control operand #{index} after control operand")))
        }
        None => Ok(()),
    }
}

/// Checks that data of one type can flow out as the other.
fn verify_flow(ir: &Ir, op: Op, input: Type, output: Type) -> PassResult {
    ir.require(
        op,
        input.is_tensor() && output.is_tensor(),
        format_args!("expects tensor types but got {input} and {output}"),
    )?;
    let [from, to] = [input, output].map(element_behind_ref);
    let is_ref = |ty: Type| element_behind_ref(ty) != ty.element_or_self();
    let has_same_element = from == to || (from.dialect_name().is_some() && from.dialect_name() == to.dialect_name());
    let message = format_args!("expects same operand and output element type but got {input} vs {output}");
    ir.require(op, has_same_element && (is_ref(input) || !is_ref(output)), message)?;
    let is_broadcastable = input.shape().zip(output.shape()).is_none_or(|(a, b)| broadcast_shapes(a, b).is_some());
    ir.require(
        op,
        is_broadcastable,
        format_args!("expects operands to be broadcastable with outputs but got {input} vs {output}"),
    )
}

pub fn switch_n(ir: &Ir, op: Op) -> PassResult {
    let (outputs, wanted) = (data(ir.result_types(op)), SwitchN::wrap(op).num_outs(ir).unwrap_or_default());
    let message = format_args!("expect `num_outs` ({wanted}) results but got {}", outputs.len());
    ir.require(op, outputs.len() as i64 == wanted, message)?;
    routing(ir, op)
}

pub fn routing(ir: &Ir, op: Op) -> PassResult {
    let input = ir.ty(Routing::wrap(op).data(ir));
    data(ir.result_types(op)).into_iter().try_for_each(|output| verify_flow(ir, op, input, output))
}

pub fn merge(ir: &Ir, op: Op) -> PassResult {
    controls_come_last(ir, op)?;
    let inputs = data(ir.operand_types(op));
    ir.require(op, !inputs.is_empty(), "expects at least one non-control operand")?;
    inputs.into_iter().try_for_each(|input| verify_flow(ir, op, input, ir.ty(Merge::wrap(op).output(ir))))
}

pub fn source(ir: &Ir, op: Op) -> PassResult {
    let user = ir.only_use(NextIterationSource::wrap(op).token(ir)).map(|operand| ir.owner(operand));
    let has_sink = user.is_some_and(|user| NextIterationSink::is(ir, user));
    ir.require(op, has_sink, "expects its token to have a single user, a sink op")
}

pub fn sink(ir: &Ir, op: Op) -> PassResult {
    let sink = NextIterationSink::wrap(op);
    let source = NextIterationSource::defining(ir, sink.token(ir));
    let Some(output) = source.and_then(|source| ir.result_types(source.op()).next()) else {
        return Err(ir.op_error(op, "expects a token directly produced by a tf_executor.NextIteration.Source op"));
    };
    let input = ir.ty(sink.input(ir));
    ir.require(op, input == output, format_args!("input type {input} does not match its source's output type {output}"))
}
