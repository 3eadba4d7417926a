//! Checks that functions, calls and returns agree on their types.

use super::{ARGUMENT_ATTRS, RESULT_ATTRS};
use crate::ir::{Attr, FUNCTION_TYPE, Ir, Op, PassResult, SymbolTables, Type};

fn first_mismatch(found: impl Iterator<Item = Type>, wanted: &[Type]) -> Option<(usize, Type, Type)> {
    let mut pairs = found.zip(wanted).enumerate().map(|(index, (found, &wanted))| (index, found, wanted));
    pairs.find(|&(_, found, wanted)| found != wanted && !found.is_unknown())
}

pub fn function(ir: &Ir, op: Op) -> PassResult {
    let (inputs, results) = ir.signature(op).unwrap_or_default();
    let is_declared_public = ir.body(op).is_none() && ir.visibility(op) == "public";
    signature(ir, op, inputs, results, 0)?;
    ir.require(op, !is_declared_public, "symbol declaration cannot have public visibility")
}

/// What holds for any function. Its entry block takes `more` arguments after the inputs.
pub fn signature(ir: &Ir, op: Op, inputs: &[Type], results: &[Type], more: usize) -> PassResult {
    for (name, what, count) in [(ARGUMENT_ATTRS, "argument", inputs.len()), (RESULT_ATTRS, "result", results.len())] {
        let Some(dicts) = ir.attr(op, name).and_then(Attr::as_array) else { continue };
        ir.require(op, dicts.len() == count, format_args!("expects {what} attribute array to have {count} elements"))?;
        let mut entries = dicts.iter().filter_map(|dict| dict.as_dict()).flat_map(|dict| dict.entries());
        let are_prefixed = entries.all(|entry| entry.0.as_str().contains('.'));
        ir.require(op, are_prefixed, format_args!("{what}s may only have dialect attributes"))?;
    }
    let Some(body) = ir.body(op) else { return Ok(()) };
    let (arguments, count) = (ir.arguments(body), inputs.len() + more);
    ir.require(
        op,
        arguments.len() == count,
        format_args!("entry block must have {count} arguments to match function signature"),
    )?;
    first_mismatch(arguments.iter().map(|&argument| ir.ty(argument)), inputs).map_or(
        Ok(()),
        |(index, found, wanted)| {
            Err(ir.op_error(
                op,
                format_args!("type of entry block argument #{index} ('{found}') must match the signature ('{wanted}')"),
            ))
        },
    )
}

pub fn function_return(ir: &Ir, op: Op) -> PassResult {
    let Some(function) = ir.parent_op(op) else { return Ok(()) };
    let (results, name) = (ir.signature(function).unwrap_or_default().1, ir.symbol_name(function).unwrap_or_default());
    let (given, wanted) = (ir.operand_count(op), results.len());
    ir.require(
        op,
        given == wanted,
        format_args!("has {given} operands, but enclosing function (@{name}) returns {wanted}"),
    )?;
    first_mismatch(ir.operand_types(op), results).map_or(Ok(()), |(index, found, wanted)| {
        Err(ir.error(op, format_args!("type of return operand {index} ('{found}') doesn't match function result type ('{wanted}') in function @{name}")))
    })
}

pub fn call(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    call_of(ir, op, symbols, "func.func")
}

/// For a call of any dialect, whose callee must be an op of this name.
pub fn call_of(ir: &Ir, op: Op, symbols: &mut SymbolTables, function_name: &str) -> PassResult {
    let callee = symbols.resolve_attr(ir, op, "callee");
    // Unknown syntax hides a function's signature.
    if callee.is_some_and(|callee| ir.inferred_syntax(callee).is_some()) {
        return Ok(());
    }
    let Some((inputs, results)) =
        callee.filter(|&callee| ir.is(callee, function_name)).and_then(|callee| ir.signature(callee))
    else {
        let name = ir.attr(op, "callee").and_then(Attr::as_symbol).unwrap_or_default();
        return Err(ir.op_error(op, format_args!("'{name}' does not reference a valid function")));
    };
    call_types(ir, op, ir.operand_types(op), inputs, results)
}

pub fn indirect_call(ir: &Ir, op: Op) -> PassResult {
    let (inputs, results) = ir.ty(ir.operand(op, 0)).as_function().unwrap_or_default();
    call_types(ir, op, ir.operand_types(op).skip(1), inputs, results)
}

pub fn call_types(
    ir: &Ir,
    op: Op,
    given: impl ExactSizeIterator<Item = Type>,
    inputs: &[Type],
    results: &[Type],
) -> PassResult {
    ir.require(op, given.len() == inputs.len(), "incorrect number of operands for callee")?;
    if let Some((index, found, wanted)) = first_mismatch(given, inputs) {
        let message = format_args!(
            "operand type mismatch: expected type '{wanted}', but provided '{found}' for operand number {index}"
        );
        return Err(ir.op_error(op, message));
    }
    ir.require(op, ir.result_count(op) == results.len(), "incorrect number of results for callee")?;
    first_mismatch(ir.result_types(op), results)
        .map_or(Ok(()), |(index, ..)| Err(ir.op_error(op, format_args!("result type mismatch at index {index}"))))
}

pub fn constant(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let Some(function) = symbols.resolve_attr(ir, op, "value").filter(|&function| ir.is(function, "func.func")) else {
        let name = ir.attr(op, "value").and_then(Attr::as_symbol).unwrap_or_default();
        return Err(ir.op_error(op, format_args!("reference to undefined function '{name}'")));
    };
    let fits = ir.attr(function, FUNCTION_TYPE).and_then(Attr::as_type).is_none_or(|ty| ty == ir.ty(ir.result(op, 0)));
    ir.require(op, fits, "reference to function with mismatched type")
}
