//! `tf_device.replicate([%a, %b] as %each: T, %c as %packed: U) {n = 2 : i32} { ... }`

use super::{Replicate, Return, returned_types, verify_bodies};
use crate::dialects::tf::have_compatible_shapes;
use crate::ir::limits::MAX_RESULTS;
use crate::ir::{Attr, Ir, OPERAND_SEGMENT_SIZES, Op, PassResult, Type, Value, View};
use crate::syntax::{Argument, OpParser, OpPrinter, OpState, Operands, PResult, RegionStyle};
use std::ops::Range;

struct Input<'a> {
    is_packed: bool,
    operands: Operands<'a>,
    argument: Argument<'a>,
}

fn parse_input<'a>(parser: &mut OpParser<'a>) -> PResult<Input<'a>> {
    let is_packed = parser.peek() == b'%';
    let operands =
        if is_packed { Operands::from_elem(parser.operand()?, 1) } else { parser.operands_between("[", "]")? };
    parser.expect("as")?;
    Ok(Input { is_packed, operands, argument: parser.typed_argument(false)? })
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let at = parser.at();
    let mut inputs = if parser.eat("(") { parser.items_until(")", parse_input)? } else { Vec::new() };
    inputs.sort_by_key(|input| input.is_packed);
    parser.attr_dict(state)?;
    let given = state.attr(Replicate::ATTR.n).and_then(Attr::as_i64).unwrap_or(0);
    let Some(replicas) = usize::try_from(given).ok().filter(|&replicas| replicas >= 2) else {
        return Err(parser.error_at(at, format!("expects 'n' to be at least 2, got {given}")));
    };
    for (index, Input { is_packed, operands, argument }) in inputs.iter().enumerate() {
        if !is_packed && operands.len() != replicas {
            let found = operands.len();
            let message =
                format!("expects number of operands for replicated input {index} to be 'n' ({replicas}), got {found}");
            return Err(parser.error_at(at, message));
        }
        parser.add_operands_of(state, operands, argument.ty)?;
    }
    let packed = inputs.iter().filter(|input| input.is_packed).count();
    state.set_segment_sizes([state.operands.len() - packed, packed]);
    let body = parser.region(&inputs.iter().map(|input| input.argument).collect::<Vec<_>>())?;
    parser.ensure_terminator(body, Return::NAME);
    state.regions.push(body);
    let end = parser.ir.last_block(body).and_then(|block| parser.ir.last_op(block));
    let returned: Vec<Type> = end.into_iter().flat_map(|end| parser.ir.operand_types(end)).collect();
    if returned.len().saturating_mul(replicas) > MAX_RESULTS {
        return Err(parser.error_at(at, format!("the op has more results than the limit of {MAX_RESULTS}")));
    }
    state.results.extend(returned.into_iter().flat_map(|ty| std::iter::repeat_n(ty, replicas)));
    Ok(())
}

fn replica_count(ir: &Ir, op: Op) -> usize {
    Replicate::wrap(op).n(ir).and_then(|count| usize::try_from(count).ok()).unwrap_or_default().max(1)
}

/// Each argument of the body, with the numbers of the operands that feed it.
fn inputs(ir: &Ir, op: Op) -> impl Iterator<Item = (Value, Range<usize>)> + '_ {
    let replicas = replica_count(ir, op);
    let unpacked = Replicate::wrap(op).replicated_inputs(ir).len();
    let replicated = (0..unpacked).step_by(replicas).map(move |first| first..first + replicas);
    let packed = (unpacked..ir.operand_count(op)).map(|only| only..only + 1);
    ir.body(op).into_iter().flat_map(|body| ir.arguments(body)).copied().zip(replicated.chain(packed))
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    if ir.operand_count(op) > 0 {
        let (operands, replicated): (Vec<Value>, _) =
            (ir.operands(op).collect(), 0..Replicate::wrap(op).replicated_inputs(ir).len());
        printer.write("(");
        printer.separated(inputs(ir, op), |printer, (argument, range)| {
            let (open, close) = if replicated.contains(&range.start) { ("[", "] as ") } else { ("", " as ") };
            printer.write(open);
            printer.values(operands.get(range).unwrap_or_default().iter().copied());
            printer.write(close);
            printer.argument_name(argument);
            printer.write(": ");
            printer.types_of([argument]);
        });
        printer.write(")");
    }
    printer.attr_dict(op, &[OPERAND_SEGMENT_SIZES]);
    printer.write(" ");
    printer.region(Replicate::wrap(op).body(ir), RegionStyle::BODY);
}

pub fn verify(ir: &Ir, op: Op) -> PassResult {
    verify_bodies(ir, op)?;
    let (replicate, n) = (Replicate::wrap(op), replica_count(ir, op));
    ir.require(op, n >= 2, "expects 'n' to be at least 2")?;
    for (alias, devices) in replicate.devices(ir).and_then(Attr::as_dict).unwrap_or_default().entries() {
        let names = devices.as_array().filter(|names| names.iter().all(|name| name.as_bytes().is_some()));
        let message = format_args!("expects 'devices' to map the alias '{alias}' to a list of 'n' ({n}) device names");
        ir.require(op, names.is_some_and(|names| names.len() == n), message)?;
    }
    let (replicated, packed) = (replicate.replicated_inputs(ir).len(), replicate.packed_inputs(ir).len());
    let message =
        format_args!("expects number of replicated inputs ({replicated}) to be evenly divisible by 'n' ({n})");
    ir.require(op, replicated % n == 0, message)?;
    let (found, wanted) = (ir.body(op).map_or(0, |body| ir.arguments(body).len()), replicated / n + packed);
    let message = format_args!(
        "expects number of block arguments ({found}) to equal its replicated and packed inputs ({wanted})"
    );
    ir.require(op, found == wanted, message)?;

    let fits = |a: Type, b: Type| {
        a.is_unknown() || (a.element_or_self() == b.element_or_self() && have_compatible_shapes(a, b))
    };
    for (argument, mut operands) in inputs(ir, op) {
        if let Some(index) = operands.find(|&index| !fits(ir.ty(ir.operand(op, index)), ir.ty(argument))) {
            let number = ir.value_index(argument);
            return Err(ir.op_error(
                op,
                format_args!("expects operand {index} and block argument {number} to have compatible types"),
            ));
        }
    }
    let (results, returned) = (ir.result_count(op), returned_types(ir, op).collect::<Vec<_>>());
    let message = format_args!(
        "expects number of results ({results}) to be 'n' * number of terminator operands ({n} * {})",
        returned.len()
    );
    ir.require(op, Some(results) == returned.len().checked_mul(n), message)?;
    match ir.result_types(op).enumerate().position(|(index, ty)| !fits(returned[index / n], ty)) {
        Some(index) => Err(
            ir.op_error(op, format_args!("incompatible types for result {index} and terminator operand {}", index / n))
        ),
        None => Ok(()),
    }
}
