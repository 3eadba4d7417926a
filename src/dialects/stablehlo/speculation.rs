//! When an op may run early. StableHLO leaves it undefined what an op does if sizes that were dynamic turn out not to
//! fit, so each rule asks whether the types alone make them fit.

use super::convolution::axes_of;
use super::numbers::DOT;
use super::subject::{Subject, size_at, sizes_at, without};
use crate::ir::{DYNAMIC, OpDef, Speculation};

const MISFIT: &str = "fail when its dynamic sizes do not fit";
const BROKEN_PROMISE: &str = "be undefined when its operands are not as its attributes promise";

/// `promises` are the flags by which the op vouches for the values of its operands.
macro_rules! rules {
    ($($name:ident: $is_safe:expr $(, unless $promises:expr)?;)+) => {$(
        const $name: Speculation = Speculation::risking(|ir, op| {
            let (op, is_safe): (_, fn(Subject) -> bool) = (Subject { ir, op }, $is_safe);
            $(if $promises.into_iter().any(|flag| op.flag(flag)) {
                return Some(BROKEN_PROMISE);
            })?
            (!is_safe(op)).then_some(MISFIT)
        });
    )+};
}

rules! {
    STATIC_INPUTS: has_static_inputs;
    NO_NEW_STATIC_SIZE: |op| follows(op.result_shape(), op.shape(0));
    CONSTANT_SHAPE: |op| has_static_inputs(op) && ends_with_constants(op, 1);
    CONSTANT_RANGES: |op| has_static_inputs(op) && ends_with_constants(op, 3);
    INDEXING: has_static_inputs, unless ["indices_are_sorted", "unique_indices"];
    TRIANGULAR_SOLVE: has_static_inputs, unless ["unit_diagonal"];
    TRANSPOSE: |op| follows(op.result_shape(), &sizes_at(op.shape(0), op.list("permutation")));
    DYNAMIC_IOTA: |op| ends_with_constants(op, 1) || is_all_dynamic(op.result_shape());
    DYNAMIC_BROADCAST: |op| {
        let fits_any = op.operand(0).element_count() == Some(1) && is_all_dynamic(op.result_shape());
        op.operand(0).has_static_shape() && (fits_any || ends_with_constants(op, 1))
    };
    SET_DIMENSION_SIZE: |op| {
        let axis = [op.int("dimension")];
        (ends_with_constants(op, 1) || size_at(op.result_shape(), axis[0]) == DYNAMIC)
            && follows(&without(op.result_shape(), &[&axis]), &without(op.shape(0), &[&axis]))
    };
    CONCATENATE: concatenate;
    DOT_GENERAL: dot_general;
    CONVOLUTION: convolution;
    FFT: |op| {
        let checked = if op.fft_type().ends_with("RFFT") { op.list("fft_length").len() } else { 0 };
        op.shape(0).iter().rev().take(checked).all(|&size| size != DYNAMIC) && follows(op.result_shape(), op.shape(0))
    };
    ALL_GATHER: |op| is_dynamic_across_devices(op, &[op.int("all_gather_dim")]);
    REDUCE_SCATTER: |op| is_dynamic_across_devices(op, &[op.int("scatter_dimension")]);
    ALL_TO_ALL: |op| is_dynamic_across_devices(op, &[op.int("split_dimension"), op.int("concat_dimension")]);
}

pub fn rule(name: &str, def: &OpDef) -> Option<&'static Speculation> {
    let declares = |rule: &str| def.declared_traits.iter().any(|declared| declared.contains(rule));
    Some(match name {
        "all_gather" => &ALL_GATHER,
        "all_to_all" => &ALL_TO_ALL,
        "bitcast_convert" => &NO_NEW_STATIC_SIZE,
        "concatenate" => &CONCATENATE,
        "convolution" => &CONVOLUTION,
        "dot_general" => &DOT_GENERAL,
        "dynamic_broadcast_in_dim" => &DYNAMIC_BROADCAST,
        "dynamic_iota" => &DYNAMIC_IOTA,
        "dynamic_pad" | "real_dynamic_slice" => &CONSTANT_RANGES,
        "fft" => &FFT,
        "gather" | "scatter" => &INDEXING,
        "reduce_scatter" => &REDUCE_SCATTER,
        "reshape" => &STATIC_INPUTS,
        "set_dimension_size" => &SET_DIMENSION_SIZE,
        "transpose" => &TRANSPOSE,
        "triangular_solve" => &TRIANGULAR_SOLVE,
        _ if declares("SpeculatableIfAllInputsStaticAndShapeConstant") => &CONSTANT_SHAPE,
        _ if declares("SpeculatableIfAllInputsStatic") => &STATIC_INPUTS,
        _ if declares("SpeculatableIfStaticDimInOutputIsStaticInInput") => &NO_NEW_STATIC_SIZE,
        _ => return None,
    })
}

fn has_static_inputs(op: Subject) -> bool {
    op.ir.operand_types(op.op).all(|ty| ty.has_static_shape())
}

fn is_all_dynamic(sizes: &[i64]) -> bool {
    sizes.iter().all(|&size| size == DYNAMIC)
}

/// The output claims no size that the input leaves open.
fn follows(output: &[i64], input: &[i64]) -> bool {
    output.iter().zip(input).all(|(&output, &input)| output == DYNAMIC || input != DYNAMIC)
}

fn ends_with_constants(op: Subject, count: usize) -> bool {
    op.ir.operands(op.op).rev().take(count).all(|value| op.ir.constant(value).is_some())
}

fn concatenate(op: Subject) -> bool {
    let axis = [op.int("dimension")];
    let free: &[i64] = if size_at(op.result_shape(), axis[0]) == DYNAMIC { &axis } else { &[] };
    op.ir.operand_types(op.op).all(|ty| !without(ty.shape().unwrap_or_default(), &[free]).contains(&DYNAMIC))
}

fn dot_general(op: Subject) -> bool {
    let Some([lhs_batch, rhs_batch, lhs_summed, rhs_summed]) =
        op.attr("dot_dimension_numbers").and_then(|it| DOT.lists(it))
    else {
        return false;
    };
    let (lhs, rhs) = ([lhs_batch, lhs_summed], [rhs_batch, rhs_summed]);
    let paired = [sizes_at(op.shape(0), &lhs.concat()), sizes_at(op.shape(1), &rhs.concat())].concat();
    let output = [sizes_at(op.shape(0), lhs_batch), without(op.shape(0), &lhs), without(op.shape(1), &rhs)].concat();
    !paired.contains(&DYNAMIC) && follows(op.result_shape(), &output)
}

fn convolution(op: Subject) -> bool {
    let Some([input, kernel, output]) = op.attr("dimension_numbers").and_then(axes_of) else { return false };
    let (lhs, rhs, result) = (op.shape(0), op.shape(1), op.result_shape());
    let is_open = |shape, axis| size_at(shape, axis) == DYNAMIC;
    let (splits_batch, splits_features) = (op.int("batch_group_count") > 1, op.int("feature_group_count") > 1);
    let spatial = sizes_at(result, &output.spatial);
    !is_open(lhs, input.feature)
        && !is_open(rhs, kernel.outer)
        && (!is_open(lhs, input.outer) || (!splits_batch && is_open(result, output.outer)))
        && (!is_open(rhs, kernel.feature) || (!splits_batch && !splits_features && is_open(result, output.feature)))
        && follows(&spatial, &sizes_at(lhs, &input.spatial))
        && follows(&spatial, &sizes_at(rhs, &kernel.spatial))
}

/// The sizes along these axes depend on the number of devices, so no result may state them.
fn is_dynamic_across_devices(op: Subject, axes: &[i64]) -> bool {
    op.operands().into_iter().zip(op.results()).all(|(input, output)| {
        let (input, output) = (input.shape().unwrap_or_default(), output.shape().unwrap_or_default());
        is_all_dynamic(&sizes_at(output, axes)) && follows(output, input)
    })
}
