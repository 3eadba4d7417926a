//! `linalg.map`, `reduce`, `transpose` and `broadcast`, which need at most a list of dimensions in place of maps.
//!
//! The first two have a body. If that is one op on the elements in their usual order, only its name is written.

use super::bodies::Body;
use super::named::add_body;
use super::operands::{Signature, print_attrs, print_operands};
use super::structured::{argument_name, element_of, shape_of};
use super::verify::verify_body;
use super::views::{Broadcast, Map, Reduce, Structured, Transpose};
use crate::dialects::arith::flags::FASTMATH;
use crate::dialects::type_rules::is_permutation;
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult, RegionStyle};
use smallvec::SmallVec;

pub static OPS: &[OpDef] = &[
    OpDef {
        name: Map::NAME,
        summary: "Computes each element of the output from the same element of each input.",
        verify: Some(verify_map),
        name_hint: Some(|ir, value| value_name(ir, value, "mapped")),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: Reduce::NAME,
        summary: "Combines the elements along some dimensions into the output.",
        verify: Some(verify_reduce),
        name_hint: Some(|ir, value| value_name(ir, value, "reduced")),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: Transpose::NAME,
        summary: "Copies the input with its dimensions in another order.",
        verify: Some(verify_transpose),
        name_hint: Some(|ir, value| value_name(ir, value, "transposed")),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: Broadcast::NAME,
        summary: "Repeats the input along new dimensions.",
        verify: Some(verify_broadcast),
        name_hint: Some(|ir, value| value_name(ir, value, "broadcasted")),
        ..OpDef::DEFAULT
    },
];

pub const SYNTAX: CustomSyntax = CustomSyntax { op: "", parse, print };

fn value_name(ir: &Ir, value: Value, result: &str) -> Option<String> {
    argument_name(ir, value, "init").or_else(|| (ir.value_index(value) == 0).then(|| result.into()))
}

fn has_written_body(name: OpName) -> bool {
    matches!(name.as_str(), Map::NAME | Reduce::NAME)
}

/// The attribute that lists dimensions, which is the op's only one.
fn list_name(name: OpName) -> Option<&'static str> {
    Some(name.def()?.attrs.first()?.name)
}

/// What the one op of a short body takes: a reduction starts with what it has so far, and a map leaves that out.
fn payload_operands(name: OpName, elements: &[Value]) -> SmallVec<[Value; 4]> {
    let Some((&init, inputs)) = elements.split_last() else { return SmallVec::new() };
    (name.as_str() == Reduce::NAME).then_some(init).into_iter().chain(inputs.iter().copied()).collect()
}

/// Reads on from the `{`.
fn parse_payload(parser: &mut OpParser) -> PResult<OpState> {
    let name = parser.word().ok_or_else(|| parser.expected("operation name"))?;
    let name = parser.ident(name).as_str();
    let mut payload = parser.implicit_op(name);
    parser.attr_dict(&mut payload)?;
    parser.expect("}").map(|()| payload)
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let payload = if has_written_body(state.name) && parser.eat("{") { Some(parse_payload(parser)?) } else { None };
    let signature = Signature::parse(parser, state)?;
    state.results.extend(signature.inits().iter().copied().filter(|ty| ty.is_tensor()));
    if let Some(name) = list_name(state.name) {
        [name, "=", "["].into_iter().try_for_each(|token| parser.expect(token))?;
        state.set_attr(name, Attr::i64_array(&parser.list_until("]", |parser| parser.integer())?));
    }
    parser.attr_dict(state)?;
    let region = match (payload, signature.types.last()) {
        _ if !has_written_body(state.name) => return add_body(parser, state, &signature),
        (Some(payload), Some(&init)) => {
            let mut body = Body::new(parser, &signature.types);
            let operands = payload_operands(state.name, &body.elements);
            let result = body.append(payload, &operands, element_of(init));
            body.finish(Some(result))
        }
        _ => {
            parser.expect("(")?;
            let arguments = parser.items_until(")", |parser| parser.typed_argument(false))?;
            parser.region(&arguments)?
        }
    };
    state.regions.push(region);
    Ok(())
}

/// The body's one op, if its name and attributes tell all of the body.
fn payload(ir: &Ir, op: Op) -> Option<Op> {
    let body = ir.body(op)?;
    let (first, last) = (ir.first_op(body)?, ir.last_op(body)?);
    let is_plain = ir.next_op(first) == Some(last) && ir.regions(first).is_empty() && ir.extras(first).is_none();
    let is_short = is_plain
        && ir.operand_count(first) > 0
        && ir.operands(first).eq(payload_operands(ir.op_name(op), ir.arguments(body)))
        && ir.result_count(first) == 1
        && ir.operands(last).eq(ir.results(first));
    is_short.then_some(first)
}

fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, name) = (printer.ir, printer.ir.op_name(op));
    let payload = if has_written_body(name) { payload(ir, op) } else { None };
    if let Some(payload) = payload {
        printer.write(" { ");
        printer.write(ir.written_name(payload));
        let is_exact = ir.attr(payload, FASTMATH.op_attr) == Some(FASTMATH.attr(0));
        print_attrs(printer, " {", payload, if is_exact { &[FASTMATH.op_attr] } else { &[] });
        printer.write(" }");
    }
    print_operands(printer, op);
    if let Some(name) = list_name(name) {
        [" ", name, " = ["].into_iter().for_each(|text| printer.write(text));
        let dimensions = ir.attr(op, name).and_then(Attr::as_i64_array).unwrap_or_default();
        printer.list(dimensions, |printer, &dimension| printer.integer(dimension));
        printer.write("] ");
    }
    printer.attr_dict(op, list_name(name).as_slice());
    if let (Some(body), true) = (ir.body(op), has_written_body(name) && payload.is_none()) {
        printer.indented(|printer| {
            printer.newline();
            printer.write("(");
            printer.separated(ir.arguments(body), |printer, &argument| printer.typed_argument(argument, Dict::empty()));
            printer.write(") ");
            ir.regions(op).iter().for_each(|&region| printer.region(region, RegionStyle::BODY));
        });
    }
}

/// The one shape that all these values have.
fn common_shape(ir: &Ir, op: Op, values: impl Iterator<Item = Value>, what: &str) -> PassResult<&'static [i64]> {
    let mut shapes = values.map(|value| shape_of(ir.ty(value)));
    let first = shapes.next().ok_or_else(|| ir.op_error(op, format_args!("expected {what}")))?;
    ir.require(op, shapes.all(|shape| shape == first), format_args!("expects all {what} to have the same shapes"))?;
    Ok(first)
}

fn verify_map(ir: &Ir, op: Op) -> PassResult {
    common_shape(ir, op, ir.operands(op), "inputs and the output")?;
    verify_body(ir, op)
}

/// `part` must be `whole` without these dimensions.
fn verify_remaining(ir: &Ir, op: Op, whole: &[i64], dimensions: Option<&[i64]>, part: &[i64]) -> PassResult {
    let (mut remaining, rank) = (whole.iter().map(Some).collect::<Vec<_>>(), whole.len());
    for &dimension in dimensions.unwrap_or_default() {
        let dropped = usize::try_from(dimension).ok().and_then(|index| remaining.get_mut(index)?.take());
        ir.require(
            op,
            dropped.is_some(),
            format_args!("dimension {dimension} is repeated, or out of range for rank {rank}"),
        )?;
    }
    let message = "expects the input's and the init's shapes to be equal but for the listed dimensions";
    ir.require(op, remaining.into_iter().flatten().eq(part), message)
}

fn verify_reduce(ir: &Ir, op: Op) -> PassResult {
    let whole = common_shape(ir, op, Structured(op).inputs(ir), "inputs")?;
    let part = common_shape(ir, op, Structured(op).inits(ir), "outputs")?;
    let dimensions = Reduce::wrap(op).dimensions(ir);
    ir.require(op, dimensions.is_some_and(<[i64]>::is_sorted), "expects 'dimensions' to be in increasing order")?;
    verify_remaining(ir, op, whole, dimensions, part)?;
    verify_body(ir, op)
}

fn verify_broadcast(ir: &Ir, op: Op) -> PassResult {
    let broadcast = Broadcast::wrap(op);
    let [part, whole] = [broadcast.input(ir), broadcast.init(ir)].map(|value| shape_of(ir.ty(value)));
    verify_remaining(ir, op, whole, broadcast.dimensions(ir), part)?;
    verify_body(ir, op)
}

fn verify_transpose(ir: &Ir, op: Op) -> PassResult {
    let transpose = Transpose::wrap(op);
    let [input, init] = [transpose.input(ir), transpose.init(ir)].map(|value| shape_of(ir.ty(value)));
    let order = transpose.permutation(ir).unwrap_or_default();
    ir.require(op, is_permutation(order, input.len()), "permutation is not valid for the input's rank")?;
    let is_permuted = order.iter().map(|&dimension| &input[dimension as usize]).eq(init);
    ir.require(op, is_permuted, "expects the init's shape to be the input's, permuted")?;
    verify_body(ir, op)
}
