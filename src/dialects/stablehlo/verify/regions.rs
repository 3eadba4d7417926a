//! Control flow, and ops whose region combines or compares elements.

use super::elementwise::same_shapes;
use crate::dialects::stablehlo::subject::{Subject, real_element, without};
use crate::ir::{PassResult, Type};

fn scalar_of(ty: Type) -> Type {
    Type::tensor(&[], ty.element_or_self())
}

pub fn require_region(op: Subject, index: usize, what: &str, takes: &[Type], returns: &[Type]) -> PassResult {
    let (arguments, returned) = op.region_signature(index)?;
    op.require_types(&format!("the arguments of {what}"), &arguments, takes)?;
    op.require_types(&format!("the results of {what}"), &returned, returns)
}

/// `if` and `case`.
pub fn branches(op: Subject) -> PassResult {
    op.require_shape("its condition", op.shape(0), &[])?;
    let count = op.ir.regions(op.op).len();
    op.require(count > 0, "needs at least one branch")?;
    (0..count).try_for_each(|index| require_region(op, index, &format!("branch {index}"), &[], &op.results()))
}

pub fn while_loop(op: Subject) -> PassResult {
    let carried = op.operands();
    require_region(op, 0, "its condition", &carried, &[scalar_of(Type::i1())])?;
    require_region(op, 1, "its body", &carried, &carried)?;
    op.require_types("its results", &op.results(), &carried)
}

/// A region that combines two elements of each input into one. It may work in wider types, which this gives.
pub fn require_reducer(op: Subject, index: usize, inputs: &[Type]) -> PassResult<Vec<Type>> {
    let (arguments, returned) = op.region_signature(index)?;
    let (count, found) = (inputs.len(), (arguments.len(), returned.len()));
    op.require(
        found == (2 * count, count),
        format_args!(
            "needs a region with {} arguments and {count} results, not {} and {}",
            2 * count,
            found.0,
            found.1
        ),
    )?;
    op.require_types("the results of its region", &returned, &arguments[..count])?;
    let kind = |ty: Type| (ty.element_or_self().is_complex(), real_element(ty).is_float(), real_element(ty).is_int());
    for (&input, &sum) in inputs.iter().zip(&arguments) {
        let (narrow, wide) = (input.element_or_self(), sum.element_or_self());
        let can_widen = kind(input) == kind(sum) && narrow.int_width() <= wide.int_width();
        op.require(can_widen, format_args!("cannot combine elements of type '{narrow}' as '{wide}'"))?;
    }
    Ok(returned)
}

/// Likewise, for an op that has a result of each type that the region works in.
pub fn require_reduced_results(op: Subject, index: usize, inputs: &[Type]) -> PassResult {
    let sums = require_reducer(op, index, inputs)?;
    op.require(op.ir.result_count(op.op) == sums.len(), format_args!("needs {} results", sums.len()))?;
    op.results().into_iter().zip(sums).try_for_each(|(result, sum)| op.require_element("its result", result, sum))
}

/// For an op that takes inputs, and then as many initial values.
pub fn require_reduction(op: Subject) -> PassResult {
    let mut inputs = op.operands();
    op.require(!inputs.is_empty() && inputs.len().is_multiple_of(2), "needs one initial value for each input")?;
    inputs.truncate(inputs.len() / 2);
    (1..inputs.len()).try_for_each(|index| op.require_shape("all inputs", op.shape(index), op.shape(0)))?;
    require_reduced_results(op, 0, &inputs)
}

pub fn reduce(op: Subject) -> PassResult {
    require_reduction(op)?;
    let axes = [op.list("dimensions")];
    op.require_axes("dimensions", &axes, op.shape(0).len())?;
    op.require_results(&without(op.shape(0), &axes))
}

pub fn map(op: Subject) -> PassResult {
    same_shapes(op)?;
    let is_in_order = op.list("dimensions").iter().copied().eq(0..op.result_shape().len() as i64);
    op.require(is_in_order, "needs dimensions to list all of them in order")?;
    let scalars: Vec<Type> = op.operands().into_iter().map(scalar_of).collect();
    require_region(op, 0, "its region", &scalars, &[scalar_of(op.result(0))])
}

pub fn sort(op: Subject) -> PassResult {
    op.require(op.ir.operand_count(op.op) > 0, "needs at least one operand")?;
    same_shapes(op)?;
    let (rank, axis) = (op.shape(0).len() as i64, op.attr("dimension").and_then(|axis| axis.as_i64()).unwrap_or(-1));
    op.require((-rank..rank).contains(&axis), format_args!("cannot sort dimension {axis} of a tensor of rank {rank}"))?;
    let pairs: Vec<Type> = op.operands().into_iter().flat_map(|input| [scalar_of(input); 2]).collect();
    require_region(op, 0, "its comparator", &pairs, &[scalar_of(Type::i1())])?;
    op.require_types("its results", &op.results(), &op.operands())
}
