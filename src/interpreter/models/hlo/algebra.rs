//! Products, convolutions, transforms, factorisations and batch normalisation.

use super::spans;
use crate::dialects::stablehlo::convolution::{Axes, axes_of};
use crate::dialects::stablehlo::dimensions::{case_of, of_dot};
use crate::interpreter::models::Table;
use crate::interpreter::models::job::Job;
use crate::interpreter::models::job::Kernel::{Real, RealMany};
use crate::interpreter::models::kernels::fourier::fft;
use crate::interpreter::models::kernels::movement::{inverse, reverse, transpose};
use crate::interpreter::models::kernels::normalize::Features;
use crate::interpreter::models::kernels::products::{Factor, dot, einsum};
use crate::interpreter::models::kernels::solve::{Triangular, cholesky};
use crate::interpreter::models::kernels::windows::Convolution;
use crate::interpreter::models::kernels::{axes, axis, size, sizes};
use crate::interpreter::{OrMalformed, Outcome, Tensor};

pub static OPS: Table = &[
    ("stablehlo.dot_general", Real(dot_general)),
    (
        "stablehlo.dot",
        Real(|job| {
            let [lhs, rhs] = job.all()?;
            let summed = [axis(-1, lhs.shape().len())?, axis(0, rhs.shape().len())?];
            let lhs = Factor { tensor: &lhs, batch: &[], summed: &summed[..1] };
            dot(job.machine, lhs, Factor { tensor: &rhs, batch: &[], summed: &summed[1..] }, job.result)
        }),
    ),
    (
        "stablehlo.einsum stablehlo.unary_einsum",
        Real(|job| einsum(job.machine, job.text("einsum_config"), &job.operands_from(0), job.result)),
    ),
    ("stablehlo.convolution stablehlo.dynamic_conv", Real(convolution)),
    (
        "stablehlo.fft",
        Real(|job| {
            let (is_inverse, lengths) =
                (case_of(job.attr("fft_type")?).starts_with('I'), sizes(&job.list("fft_length")?)?);
            fft(job.machine, &job.operand(0)?, &lengths, is_inverse, job.result)
        }),
    ),
    ("stablehlo.cholesky", Real(|job| cholesky(job.machine, &job.operand(0)?, job.it.flag("lower")))),
    ("stablehlo.triangular_solve", Real(triangular_solve)),
    (
        "stablehlo.batch_norm_inference",
        Real(|job| {
            let [tensor, scale, offset, mean, variance] = job.all()?;
            features(job, &tensor)?.normalize(job.machine, &tensor, [&scale, &offset, &mean, &variance])
        }),
    ),
    (
        "stablehlo.batch_norm_training",
        RealMany(|job| {
            let [tensor, scale, offset] = job.all()?;
            let features = features(job, &tensor)?;
            let [mean, variance] = features.moments(job.machine, &tensor)?;
            Ok(vec![features.normalize(job.machine, &tensor, [&scale, &offset, &mean, &variance])?, mean, variance])
        }),
    ),
    (
        "stablehlo.batch_norm_grad",
        RealMany(|job| {
            let [tensor, scale, mean, variance, gradient] = job.all()?;
            features(job, &tensor)?.gradients(job.machine, &tensor, [&scale, &mean, &variance], &gradient)
        }),
    ),
];

fn features(job: &Job, tensor: &Tensor) -> Outcome<Features> {
    Ok(Features { axis: job.axis("feature_index", tensor)?, epsilon: job.attr("epsilon")?.as_f64().or_malformed()? })
}

fn dot_general(job: &mut Job) -> Outcome<Tensor> {
    let [lhs, rhs] = job.all()?;
    let [left_batch, right_batch, left_summed, right_summed] =
        of_dot(job.attr("dot_dimension_numbers")?).or_malformed()?;
    let left = axes(&[&left_batch[..], &left_summed].concat(), lhs.shape().len())?;
    let right = axes(&[&right_batch[..], &right_summed].concat(), rhs.shape().len())?;
    let lhs = Factor { tensor: &lhs, batch: &left[..left_batch.len()], summed: &left[left_batch.len()..] };
    let rhs = Factor { tensor: &rhs, batch: &right[..right_batch.len()], summed: &right[right_batch.len()..] };
    dot(job.machine, lhs, rhs, job.result)
}

fn convolution(job: &mut Job) -> Outcome<Tensor> {
    let [of_input, of_kernel, of_result] = axes_of(job.attr("dimension_numbers")?).or_malformed()?;
    let rank = of_input.spatial.len();
    let padding = if job.optional(2).is_some() { job.integers(2)? } else { job.list_or("padding", 2 * rank, 0)? };
    let convolution = Convolution {
        spans: spans(job, &vec![1; rank], &padding, ["window_strides", "lhs_dilation", "rhs_dilation"])?,
        feature_groups: size(job.int("feature_group_count")?)?,
        batch_groups: size(job.int("batch_group_count")?)?,
        result: job.result,
    };
    let reversal = job.list_or("window_reversal", rank, 0)?;
    let (input, kernel, machine) = (job.operand(0)?, job.operand(1)?, &mut *job.machine);
    let features_last = |it: &Axes| axes(&[&[it.outer], &it.spatial[..], &[it.feature]].concat(), rank + 2);
    let kernel_order = axes(&[&of_kernel.spatial[..], &[of_kernel.outer, of_kernel.feature]].concat(), rank + 2)?;
    let (input, mut kernel) =
        (transpose(machine, &input, &features_last(&of_input)?)?, transpose(machine, &kernel, &kernel_order)?);
    (kernel_order.len() == rank + 2 && of_result.spatial.len() == rank).or_malformed()?;
    if reversal.iter().any(|&is_reversed| is_reversed != 0) {
        kernel = reverse(machine, &kernel, &Vec::from_iter((0..rank).filter(|&axis| reversal[axis] != 0)))?;
    }
    let result = convolution.run(machine, &input, &kernel)?;
    transpose(machine, &result, &inverse(&features_last(&of_result)?))
}

fn triangular_solve(job: &mut Job) -> Outcome<Tensor> {
    let ([a, b], transposition) = (job.all()?, case_of(job.attr("transpose_a")?));
    let system = Triangular {
        is_left: job.it.flag("left_side"),
        is_lower: job.it.flag("lower"),
        has_unit_diagonal: job.it.flag("unit_diagonal"),
        is_transposed: transposition != "NO_TRANSPOSE",
        is_conjugated: transposition == "ADJOINT",
    };
    system.solve(job.machine, &a, &b)
}
