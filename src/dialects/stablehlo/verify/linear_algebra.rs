//! Products, solvers, transforms and normalisation.

use crate::dialects::stablehlo::numbers::DOT;
use crate::dialects::stablehlo::subject::{Subject, fits, size_at, sizes_at, without};
use crate::ir::{Attr, DYNAMIC, PassResult};

pub fn require_precisions(op: Subject) -> PassResult {
    let count = op.attr("precision_config").and_then(Attr::as_array).map_or(0, <[Attr]>::len);
    op.require(count <= 2, format_args!("has {count} precisions for two operands"))
}

fn require_product(op: Subject, [lhs_batch, rhs_batch, lhs_summed, rhs_summed]: [&[i64]; 4]) -> PassResult {
    let (lhs, rhs) = (op.shape(0), op.shape(1));
    op.require_axes("the dimensions of its left operand", &[lhs_batch, lhs_summed], lhs.len())?;
    op.require_axes("the dimensions of its right operand", &[rhs_batch, rhs_summed], rhs.len())?;
    let batch = sizes_at(lhs, lhs_batch);
    op.require_shape("the batching dimensions on the right", &sizes_at(rhs, rhs_batch), &batch)?;
    op.require_shape(
        "the contracting dimensions on the right",
        &sizes_at(rhs, rhs_summed),
        &sizes_at(lhs, lhs_summed),
    )?;
    require_precisions(op)?;
    op.require_results(
        &[batch, without(lhs, &[lhs_batch, lhs_summed]), without(rhs, &[rhs_batch, rhs_summed])].concat(),
    )
}

pub fn dot(op: Subject) -> PassResult {
    op.require((0..2).all(|index| matches!(op.shape(index).len(), 1 | 2)), "needs vectors or matrices")?;
    require_product(op, [&[], &[], &[op.shape(0).len() as i64 - 1], &[0]])
}

pub fn dot_general(op: Subject) -> PassResult {
    op.attr("dot_dimension_numbers")
        .and_then(|numbers| DOT.lists(numbers))
        .map_or(Ok(()), |lists| require_product(op, lists))
}

/// The batch sizes of the first operand, and the size of its matrices.
fn square_matrices(op: Subject) -> PassResult<(&'static [i64], i64)> {
    match *op.shape(0) {
        [ref batch @ .., rows, columns] if fits(rows, columns) => Ok((batch, rows.max(columns))),
        _ => Err(op.ir.op_error(op.op, "needs square matrices in the last two dimensions")),
    }
}

pub fn cholesky(op: Subject) -> PassResult {
    square_matrices(op)?;
    op.require_rearranged(op.shape(0))
}

pub fn triangular_solve(op: Subject) -> PassResult {
    let (batch, size) = square_matrices(op)?;
    let matrix = if op.flag("left_side") { [size, DYNAMIC] } else { [DYNAMIC, size] };
    op.require_shape("its second operand", op.shape(1), &[batch, &matrix].concat())?;
    op.require_rearranged(op.shape(1))
}

pub fn fft(op: Subject) -> PassResult {
    let (input, lengths, kind) = (op.shape(0), op.list("fft_length"), op.fft_type());
    op.require((1..=input.len().min(3)).contains(&lengths.len()), "needs 1 to 3 lengths, and as many dimensions")?;
    let is_complex = [op.operand(0), op.result(0)].map(|ty| ty.element_or_self().is_complex());
    op.require(
        is_complex == [kind != "RFFT", kind != "IRFFT"],
        format_args!("has the wrong element types for {kind}"),
    )?;
    let whole = [&input[..input.len() - lengths.len()], lengths].concat();
    // The spectrum of real numbers is symmetric, so only half is kept.
    let mut half = whole.clone();
    half.last_mut().into_iter().for_each(|last| *last = if *last == 0 { 0 } else { *last / 2 + 1 });
    let (before, after) = match kind {
        "RFFT" => (&whole[..], &half[..]),
        "IRFFT" => (&half[..], &whole[..]),
        _ => (input, input),
    };
    op.require_shape("its operand", input, before)?;
    op.require_results(after)
}

/// Each operand and result is either like the input, or has a value for each feature.
pub fn batch_norm(op: Subject) -> PassResult {
    let input = op.shape(0);
    let features = [size_at(input, op.axis("feature_index", input.len())? as i64)];
    let is_gradient = op.ir.operand_count(op.op) == 5 && op.ir.result_count(op.op) == 3;
    for (index, ty) in op.operands().into_iter().enumerate().chain(op.results().into_iter().enumerate()) {
        let wanted = if index == 0 || (is_gradient && index == 4) { input } else { &features };
        op.require_shape("its tensors and statistics", ty.shape().unwrap_or_default(), wanted)?;
    }
    Ok(())
}
