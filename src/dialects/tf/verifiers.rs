//! The checks that the passes rely on: element types, broadcasting, control flow, calls and variables.

use super::facts::Facts;
use super::types::{are_cast_compatible, broadcast_shapes, element_behind_ref, have_compatible_shapes, subtypes};
use super::views::*;
use crate::analysis::tf::{call_arguments, holds_resource};
use crate::ir::{Attr, DYNAMIC, Ir, Op, PassResult, Region, SymbolTables, Type, View};

pub fn verifier(name: &str, facts: Facts) -> Option<fn(&Ir, Op) -> PassResult> {
    Some(match name {
        Const::NAME => verify_constant,
        BiasAdd::NAME => verify_bias_add,
        Identity::NAME => verify_identity,
        TPUPartitionedInputV2::NAME => verify_partition_count,
        ReadVariableOp::NAME | AssignVariableOp::NAME | AssignAddVariableOp::NAME | AssignSubVariableOp::NAME => {
            verify_handle
        }
        VarHandleOp::NAME => verify_variable,
        IfRegion::NAME | CaseRegion::NAME => verify_branch_regions,
        WhileRegion::NAME => verify_loop_regions,
        TPUExecuteAndUpdateVariables::NAME => verify_variable_indices,
        _ if facts.has_flag("same-type") => |ir, op| verify_shapes(ir, op).and_then(|()| verify_elements(ir, op)),
        _ if facts.has_flag("same-shape") => verify_shapes,
        _ => match (facts.has_flag("broadcast"), facts.has_flag("same-element")) {
            (true, true) => |ir, op| verify_broadcast(ir, op).and_then(|()| verify_elements(ir, op)),
            (true, false) => verify_broadcast,
            (false, true) => verify_elements,
            (false, false) => return None,
        },
    })
}

pub fn symbol_verifier(name: &str) -> Option<fn(&Ir, Op, &mut SymbolTables) -> PassResult> {
    Some(match name {
        If::NAME | Case::NAME => verify_branch_functions,
        While::NAME => verify_loop_functions,
        PartitionedCall::NAME | StatefulPartitionedCall::NAME | TPUPartitionedCall::NAME => verify_call,
        LegacyCall::NAME => |ir, op, symbols| signature_named(ir, op, symbols, LegacyCall::ATTR.f).map(drop),
        _ => return None,
    })
}

fn all_types(ir: &Ir, op: Op) -> impl Iterator<Item = Type> + Clone + '_ {
    ir.result_types(op).chain(ir.operand_types(op))
}

fn verify_shapes(ir: &Ir, op: Op) -> PassResult {
    let Some(first) = all_types(ir, op).find(|ty| ty.shape().is_some()) else { return Ok(()) };
    let fits = all_types(ir, op).all(|ty| ty == first || have_compatible_shapes(first, ty));
    ir.require(op, fits, "requires the same shape for all operands and results")
}

fn verify_elements(ir: &Ir, op: Op) -> PassResult {
    let mut elements = all_types(ir, op).map(element_behind_ref);
    let first = elements.next();
    let message = "requires compatible element types for all operands and results";
    ir.require(op, elements.all(|element| Some(element) == first), message)
}

fn verify_broadcast(ir: &Ir, op: Op) -> PassResult {
    let result = ir.result_types(op).next();
    if ir.operand_types(op).all(|ty| Some(ty) == result) {
        return Ok(());
    }
    let mut shapes = ir.operand_types(op).filter_map(Type::shape);
    let Some(shape) = shapes.try_fold(Vec::new(), |shape, next| broadcast_shapes(&shape, next)) else {
        return Err(ir.op_error(op, "operands don't have broadcast-compatible shapes"));
    };
    let Some((result, found)) = result.and_then(|result| Some((result, result.shape()?))) else { return Ok(()) };
    // An unranked operand can add leading dimensions.
    let fits = |(&a, &b): (&i64, &i64)| a == b || a == DYNAMIC || b == DYNAMIC;
    let is_compatible = found.len() >= shape.len() && found.iter().rev().zip(shape.iter().rev()).all(fits);
    ir.require(op, is_compatible, format_args!("result type '{result}' is not broadcast compatible with the operands"))
}

fn verify_constant(ir: &Ir, op: Op) -> PassResult {
    let constant = Const::wrap(op);
    let (Some(ty), result) = (constant.value(ir).and_then(Attr::ty), ir.ty(constant.output(ir))) else { return Ok(()) };
    let fits = ty == result
        || (are_cast_compatible(element_behind_ref(ty), element_behind_ref(result))
            && ty.shape().zip(result.shape()).is_none_or(|(a, b)| broadcast_shapes(a, b).is_some()));
    ir.require(op, fits, format_args!("inferred type '{ty}' is incompatible with return type '{result}'"))
}

fn verify_bias_add(ir: &Ir, op: Op) -> PassResult {
    let add = BiasAdd::wrap(op);
    let [value, bias] = [add.value(ir), add.bias(ir)].map(|operand| ir.ty(operand).shape());
    let format = add.data_format(ir).unwrap_or("NHWC");
    let least = if format == "NHWC" { 2 } else { 3 };
    let message = format_args!("requires value operand to have rank at least {least} with `{format}` data format");
    ir.require(op, value.is_none_or(|shape| shape.len() >= least), message)?;
    ir.require(op, bias.is_none_or(|shape| shape.len() == 1), "requires bias operand to have rank exactly one")?;
    match (value.and_then(|shape| if format == "NHWC" { shape.last() } else { shape.get(1) }), bias) {
        (Some(&channels), Some(&[length])) if channels != length && channels != DYNAMIC && length != DYNAMIC => {
            let message =
                format_args!("requires channel and feature dimensions to match; found {channels} and {length}");
            Err(ir.op_error(op, message))
        }
        _ => Ok(()),
    }
}

fn verify_identity(ir: &Ir, op: Op) -> PassResult {
    verify_shapes(ir, op)?;
    let identity = Identity::wrap(op);
    let (input, output) = (ir.ty(identity.input(ir)), ir.ty(identity.output(ir)).element_or_self());
    let fits =
        [input.element_or_self(), element_behind_ref(input)].into_iter().any(|it| are_cast_compatible(it, output));
    ir.require(op, fits, "requires all operands and results to have compatible element types")
}

fn verify_partition_count(ir: &Ir, op: Op) -> PassResult {
    let join = TPUPartitionedInputV2::wrap(op);
    let splits = join.partition_dims(ir).unwrap_or_default();
    let (found, is_packed) = (ir.operand_count(op) as i64, join.is_packed(ir) == Some(true));
    let wanted = match splits {
        _ if is_packed => 1,
        [] => found,
        _ => splits.iter().filter_map(|split| split.as_i64()).fold(1, i64::saturating_mul),
    };
    ir.require(op, found == wanted, format_args!("expected {wanted} inputs, got {found}"))
}

fn verify_handle(ir: &Ir, op: Op) -> PassResult {
    let ty = ir.ty(VariableAccess::wrap(op).resource(ir));
    let message = format_args!("operand #0 must be a tensor of resource values, but got '{ty}'");
    ir.require(op, holds_resource(element_behind_ref(ty)), message)
}

fn verify_variable(ir: &Ir, op: Op) -> PassResult {
    let message = "must have exactly one subtype in the result resource type";
    ir.require(op, subtypes(ir.ty(VarHandleOp::wrap(op).resource(ir))).len() == 1, message)
}

fn verify_variable_indices(ir: &Ir, op: Op) -> PassResult {
    let handles = ir.operand_types(op).filter(|&ty| holds_resource(ty)).count();
    let names = TPUExecuteAndUpdateVariables::ATTR;
    for (name, least) in [(names.device_var_reads_indices, 0), (names.device_var_updates_indices, -1)] {
        let indices = ir.attr(op, name).and_then(Attr::as_array).unwrap_or_default();
        let message = format_args!("requires '{name}' to have one entry for each of the {handles} resource handles");
        ir.require(op, indices.len() == handles, message)?;
        let message = format_args!("requires '{name}' to contain values of at least {least}");
        ir.require(op, indices.iter().all(|index| index.as_i64() >= Some(least)), message)?;
    }
    Ok(())
}

/// A list of types, and what to call it.
type Described<'a> = (&'a str, &'a [Type]);

fn verify_compatible(ir: &Ir, op: Op, (first, a): Described, (second, b): Described) -> PassResult {
    let message = format_args!(
        "{first}s (size = {}) should have the same number of values as {second}s (size = {})",
        a.len(),
        b.len()
    );
    ir.require(op, a.len() == b.len(), message)?;
    match a.iter().zip(b).enumerate().find(|&(_, (&a, &b))| !are_cast_compatible(a, b)) {
        Some((index, (a, b))) => {
            Err(ir
                .op_error(op, format_args!("{first} type {a} is incompatible with {second} type {b} at index {index}")))
        }
        None => Ok(()),
    }
}

/// The types that the region takes and yields.
fn region_signature(ir: &Ir, op: Op, region: Region) -> PassResult<(Vec<Type>, Vec<Type>)> {
    let Some((block, end)) = ir.entry_block(region).and_then(|block| Some((block, ir.last_op(block)?))) else {
        return Err(ir.op_error(op, format_args!("region #{} must have one block", ir.region_index(region))));
    };
    Ok((ir.arguments(block).iter().map(|&argument| ir.ty(argument)).collect(), ir.operand_types(end).collect()))
}

fn verify_branch_regions(ir: &Ir, op: Op) -> PassResult {
    ir.require(op, !ir.regions(op).is_empty(), "expects to have at least 1 region")?;
    let selector = ir.ty(BranchRegion::wrap(op).cond(ir));
    ir.require(
        op,
        selector.rank().is_none_or(|rank| rank == 0),
        format_args!("expects a scalar to branch on, but got {selector}"),
    )?;
    let results: Vec<Type> = ir.result_types(op).collect();
    for (index, &branch) in ir.regions(op).iter().enumerate() {
        let (_, yielded) = region_signature(ir, op, branch)?;
        verify_compatible(ir, op, (&format!("branch #{index} result"), &yielded), ("result", &results))?;
    }
    Ok(())
}

fn verify_loop_regions(ir: &Ir, op: Op) -> PassResult {
    let (condition_inputs, yielded) = region_signature(ir, op, WhileRegion::wrap(op).cond(ir))?;
    let (body_inputs, body_results) = region_signature(ir, op, WhileRegion::wrap(op).body(ir))?;
    let message = "condition should yield a tensor<i1>, alone or followed by its arguments";
    ir.require(op, yielded.first() == Some(&Type::tensor(&[], Type::i1())), message)?;
    ir.require(op, yielded.len() == 1 || yielded[1..] == condition_inputs, message)?;
    verify_loop_types(ir, op, &condition_inputs, &body_inputs, &body_results)
}

fn verify_loop_types(
    ir: &Ir,
    op: Op,
    condition_inputs: &[Type],
    body_inputs: &[Type],
    body_results: &[Type],
) -> PassResult {
    let (inputs, results): (Vec<Type>, Vec<Type>) = (ir.operand_types(op).collect(), ir.result_types(op).collect());
    let lists: [Described; 4] = [
        ("result", &results),
        ("body result", body_results),
        ("condition input", condition_inputs),
        ("body input", body_inputs),
    ];
    // A loop may change the shapes of what it carries, if it says so.
    let fit_inputs = lists.iter().filter(|(name, _)| {
        name.ends_with("input") || (*name == "result" && Loop::wrap(op).shape_invariant(ir).is_none())
    });
    for &list in fit_inputs {
        verify_compatible(ir, op, ("input", &inputs), list)?;
    }
    for (index, &list) in lists.iter().enumerate() {
        lists[index + 1..].iter().try_for_each(|&later| verify_compatible(ir, op, list, later))?;
    }
    Ok(())
}

type Signature = (&'static [Type], &'static [Type]);

fn signature_of(ir: &Ir, op: Op, symbols: &mut SymbolTables, role: &str, reference: Attr) -> PassResult<Signature> {
    let signature = symbols.resolve(ir, op, reference).and_then(|function| ir.signature(function));
    signature.ok_or_else(|| ir.op_error(op, format_args!("'{role}' refers to an undefined function: {reference}")))
}

pub fn signature_named(ir: &Ir, op: Op, symbols: &mut SymbolTables, attr: &str) -> PassResult<Signature> {
    signature_of(ir, op, symbols, attr, ir.attr(op, attr).unwrap_or(Attr::unit()))
}

fn verify_branch_functions(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let (inputs, results): (Vec<Type>, Vec<Type>) =
        (Branch::wrap(op).input(ir).map(|input| ir.ty(input)).collect(), ir.result_types(op).collect());
    let named = [If::ATTR.then_branch, If::ATTR.else_branch]
        .into_iter()
        .filter_map(|role| Some((role.to_owned(), ir.attr(op, role)?)));
    let listed = ir.attr(op, Case::ATTR.branches).and_then(Attr::as_array).unwrap_or_default().iter().enumerate();
    for (role, reference) in named.chain(listed.map(|(index, &branch)| (format!("branch #{index}"), branch))) {
        let (taken, given) = signature_of(ir, op, symbols, &role, reference)?;
        verify_compatible(ir, op, (&format!("'{role}' input"), taken), ("input", &inputs))?;
        verify_compatible(ir, op, (&format!("'{role}' result"), given), ("result", &results))?;
    }
    Ok(())
}

fn verify_loop_functions(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let (condition_inputs, condition_results) = signature_named(ir, op, symbols, While::ATTR.cond)?;
    let (body_inputs, body_results) = signature_named(ir, op, symbols, While::ATTR.body)?;
    ir.require(op, condition_results.len() == 1, "requires cond function to have exactly one result")?;
    verify_loop_types(ir, op, condition_inputs, body_inputs, body_results)
}

fn verify_call(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let (given, taken) =
        (call_arguments(ir, op).len(), signature_named(ir, op, symbols, AnyPartitionedCall::ATTR.f)?.0.len());
    ir.require(
        op,
        given == taken,
        format_args!("argument count mismatch: 'args' has {given}, but the function expects {taken}"),
    )
}
