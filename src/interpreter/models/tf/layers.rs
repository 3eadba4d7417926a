//! The layers of networks: products, convolutions, pooling and normalisation.

use super::{reduce_keeping, widened};
use crate::interpreter::models::Table;
use crate::interpreter::models::job::Job;
use crate::interpreter::models::job::Kernel::{Real, RealMany};
use crate::interpreter::models::kernels::convert::convert;
use crate::interpreter::models::kernels::elementwise::{Binary, number};
use crate::interpreter::models::kernels::fold::Combiner;
use crate::interpreter::models::kernels::functions::{ADD, DIVIDE, EXP, LOG, MAXIMUM, MULTIPLY, SUBTRACT};
use crate::interpreter::models::kernels::movement::{Padding, broadcast_to, inverse, reshape, transpose};
use crate::interpreter::models::kernels::normalize::Features;
use crate::interpreter::models::kernels::products::{Factor, dot, einsum};
use crate::interpreter::models::kernels::windows::{Convolution, Span, Windows, slide};
use crate::interpreter::models::kernels::{axis, require};
use crate::interpreter::{Machine, OrMalformed, Outcome, Tensor, cannot_run};

pub static OPS: Table = &[
    ("tf.MatMul tf.BatchMatMul tf.BatchMatMulV2 tf.BatchMatMulV3 tfl.batch_matmul", Real(matmul)),
    ("tf._FusedMatMul", Real(|job| matmul(job).and_then(|sums| fused(job, sums)))),
    ("tf.Einsum", Real(|job| einsum(job.machine, job.text("equation"), &job.operands_from(0), job.result))),
    ("tfl.fully_connected", Real(fully_connected)),
    ("tf.BiasAdd", Real(|job| job.operand(0).and_then(|tensor| add_bias(job, tensor, 1)))),
    ("tf.Conv2D tf.Conv3D", Real(|job| job.operand(1).and_then(|kernel| convolve(job, &kernel)))),
    (
        "tf._FusedConv2D",
        Real(|job| job.operand(1).and_then(|kernel| convolve(job, &kernel)).and_then(|sums| fused(job, sums))),
    ),
    ("tf.DepthwiseConv2dNative", Real(depthwise)),
    ("tfl.conv_2d", Real(|job| lite_convolution(job, [1, 2, 3, 0]))),
    ("tfl.depthwise_conv_2d", Real(|job| lite_convolution(job, [1, 2, 0, 3]))),
    (
        "tf.MaxPool tfl.max_pool_2d",
        Real(|job| job.operand(0).and_then(|tensor| pool(job, &tensor, &MAXIMUM, f64::NEG_INFINITY))),
    ),
    ("tf.AvgPool tfl.average_pool_2d", Real(average_pool)),
    ("tf.Softmax tfl.softmax", Real(|job| softmax(job, false))),
    ("tf.LogSoftmax tfl.log_softmax", Real(|job| softmax(job, true))),
    ("tf.FusedBatchNorm tf.FusedBatchNormV2 tf.FusedBatchNormV3", RealMany(batch_norm)),
];

fn matmul(job: &mut Job) -> Outcome<Tensor> {
    let (lhs, rhs) = (job.operand(0)?, job.operand(1)?);
    let is_adjoint = job.it.flag("adj_x") || job.it.flag("adj_y");
    (!is_adjoint || lhs.element().parts() == 1).or_malformed()?;
    let left = if job.it.flag("transpose_a") || job.it.flag("adj_x") { "ki" } else { "ik" };
    let right = if job.it.flag("transpose_b") || job.it.flag("adj_y") { "jk" } else { "kj" };
    require(lhs.shape().len() >= 2 && rhs.shape().len() >= 2, "needs matrices")?;
    einsum(job.machine, &format!("...{left},...{right}->...ij"), &[lhs, rhs], job.result)
}

fn has_channels_first(job: &Job) -> bool {
    job.text("data_format").starts_with("NC")
}

fn channel_axis(job: &Job, tensor: &Tensor) -> Outcome<usize> {
    axis(if has_channels_first(job) { 1 } else { -1 }, tensor.shape().len())
}

/// The bias is that operand, which TFLite may leave out.
fn add_bias(job: &mut Job, tensor: Tensor, operand: usize) -> Outcome<Tensor> {
    let Some(bias) = job.optional(operand) else { return Ok(tensor) };
    let bias = convert(job.machine, &reshape(&bias, &[bias.len()])?, tensor.element())?;
    Features { axis: channel_axis(job, &tensor)?, epsilon: 0.0 }.each(job.machine, &tensor, &ADD, &bias)
}

/// What `fused_ops` lists: a bias, and perhaps an activation.
fn fused(job: &mut Job, sums: Tensor) -> Outcome<Tensor> {
    use crate::interpreter::models::{BY_NAME, job::Kernel};
    job.attr("fused_ops")?.as_array().or_malformed()?.iter().try_fold(sums, |tensor, name| {
        let name = name.as_str().unwrap_or_default();
        match BY_NAME.get(format!("tf.{name}").as_str()) {
            _ if name == "BiasAdd" => add_bias(job, tensor, 2),
            Some(Kernel::Unary(function)) => function.map(job.machine, &tensor),
            _ => Err(cannot_run(format_args!("has {name} fused into it"))),
        }
    })
}

fn fully_connected(job: &mut Job) -> Outcome<Tensor> {
    let (input, weights) = (job.operand(0)?, job.operand(1)?);
    let (&[units, terms @ 1..=usize::MAX], "DEFAULT" | "") = (weights.shape(), job.text("weights_format")) else {
        return None.or_malformed();
    };
    let rows = reshape(&input, &[input.len() / terms, terms])?;
    let [lhs, rhs] = [&rows, &weights].map(|tensor| Factor { tensor, batch: &[], summed: &[1] });
    let mut sums = dot(job.machine, lhs, rhs, job.result)?;
    if job.it.flag("keep_num_dims") {
        sums = reshape(&sums, &[input.shape().split_last().or_malformed()?.1, &[units]].concat())?;
    }
    add_bias(job, sums, 2)
}

/// The axes in the order that puts the channels last.
fn channels_last(job: &Job, rank: usize) -> Outcome<Vec<usize>> {
    require(rank >= 3, "needs a batch, channels and at least one axis between them")?;
    Ok(if has_channels_first(job) { [0].into_iter().chain(2..rank).chain([1]).collect() } else { (0..rank).collect() })
}

/// A span for each axis of the input, in its own order, from the attributes of either dialect.
fn spans(job: &Job, input: &Tensor, window: &[i64]) -> Outcome<Vec<Span>> {
    let rank = input.shape().len();
    let setting = |name, [height, width]: [&str; 2]| match job.it.attr(height) {
        Some(_) => (rank == 4).or_malformed().and(Ok(vec![1, job.int(height)?, job.int(width)?, 1])),
        None => job.list_or(name, rank, 1),
    };
    let strides = setting("strides", ["stride_h", "stride_w"])?;
    let dilations = setting("dilations", ["dilation_h_factor", "dilation_w_factor"])?;
    let edges = job.list_or("explicit_paddings", 2 * rank, 0)?;
    (window.len() == rank).or_malformed()?;
    let span = |axis: usize| {
        let padding = Padding { low: edges[2 * axis], high: edges[2 * axis + 1], interior: 0 };
        let span = Span { size: window[axis], stride: strides[axis], dilation: dilations[axis], padding };
        match job.text("padding") {
            "SAME" => span.padded_to_cover(input.shape()[axis]),
            kind => matches!(kind, "VALID" | "EXPLICIT").then_some(span).or_malformed(),
        }
    };
    (0..rank).map(span).collect()
}

/// The kernel is `[space…, input, output]`. If it has fewer input channels than the input, they form groups.
fn convolve(job: &mut Job, kernel: &Tensor) -> Outcome<Tensor> {
    let input = job.operand(0)?;
    let rank = input.shape().len();
    let order = channels_last(job, rank)?;
    require(kernel.shape().len() == rank, format_args!("needs a filter of rank {rank}"))?;
    let mut window = vec![1; rank];
    order[1..rank - 1].iter().zip(kernel.shape()).for_each(|(&axis, &size)| window[axis] = size as i64);
    let spans = spans(job, &input, &window)?;
    let convolution = Convolution {
        spans: order[1..rank - 1].iter().map(|&axis| spans[axis]).collect(),
        feature_groups: input.shape()[order[rank - 1]] / kernel.shape()[rank - 2].max(1),
        batch_groups: 1,
        result: job.result,
    };
    let input = transpose(job.machine, &input, &order)?;
    let sums = convolution.run(job.machine, &input, kernel)?;
    transpose(job.machine, &sums, &inverse(&order))
}

fn depthwise(job: &mut Job) -> Outcome<Tensor> {
    let kernel = job.operand(1)?;
    let &[height, width, channels, each] = kernel.shape() else { return None.or_malformed() };
    convolve(job, &reshape(&kernel, &[height, width, 1, channels * each])?)
}

fn lite_convolution(job: &mut Job, kernel_order: [usize; 4]) -> Outcome<Tensor> {
    let kernel = transpose(job.machine, &job.operand(1)?, &kernel_order)?;
    let sums = convolve(job, &kernel)?;
    add_bias(job, sums, 2)
}

fn pool(job: &mut Job, tensor: &Tensor, function: &'static Binary, first: f64) -> Outcome<Tensor> {
    let window = match job.it.attr("ksize") {
        Some(_) => job.list("ksize")?,
        None => vec![1, job.int("filter_height")?, job.int("filter_width")?, 1],
    };
    let (spans, first) = (spans(job, tensor, &window)?, number(tensor.element(), first));
    let Windows { padded, starts, window } = slide(job.machine, tensor, &first, &spans)?;
    Ok(Combiner::Function(function).fold(job.machine, &[padded], &[first], &starts, &window)?.remove(0))
}

/// Padding does not count towards a window's size.
fn average_pool(job: &mut Job) -> Outcome<Tensor> {
    let tensor = widened(job.machine, &job.operand(0)?)?;
    let ones = broadcast_to(job.machine, &number(tensor.element(), 1.0), tensor.shape())?;
    let (sums, counts) = (pool(job, &tensor, &ADD, 0.0)?, pool(job, &ones, &ADD, 0.0)?);
    DIVIDE.zip(job.machine, &sums, &counts)
}

fn softmax(job: &mut Job, is_logarithm: bool) -> Outcome<Tensor> {
    let (tensor, beta) = (job.operand(0)?, job.float_or("beta", 1.0)?);
    let machine: &mut Machine = job.machine;
    let (tensor, last) = (widened(machine, &tensor)?, [axis(-1, tensor.shape().len())?]);
    let largest = reduce_keeping(machine, &tensor, &MAXIMUM, f64::NEG_INFINITY, &last)?;
    let shifted = SUBTRACT.zip(machine, &tensor, &largest)?;
    let shifted = MULTIPLY.zip(machine, &shifted, &number(tensor.element(), beta))?;
    let powers = EXP.map(machine, &shifted)?;
    let sums = reduce_keeping(machine, &powers, &ADD, 0.0, &last)?;
    if !is_logarithm {
        return DIVIDE.zip(machine, &powers, &sums);
    }
    let logarithms = LOG.map(machine, &sums)?;
    SUBTRACT.zip(machine, &shifted, &logarithms)
}

/// For inference only. The results after the third are scratch space for the gradient.
fn batch_norm(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let (ir, op) = (job.it.ir, job.it.op);
    if ir.bool_attr(op, "is_training") != Some(false) || ir.results(op).skip(3).any(|result| ir.is_used(result)) {
        return Err(cannot_run("is for training, and only inference is supported"));
    }
    let [tensor, scale, offset, mean, variance] = job.all()?;
    let features = Features { axis: channel_axis(job, &tensor)?, epsilon: job.float_or("epsilon", 1e-4)? };
    let tensor = widened(job.machine, &tensor)?;
    let mut results =
        vec![features.normalize(job.machine, &tensor, [&scale, &offset, &mean, &variance])?, mean, variance];
    for ty in ir.result_types(op).skip(3) {
        let shape = crate::interpreter::site::static_shape(ty).unwrap_or_else(|_| vec![0; ty.rank().unwrap_or(1)]);
        results.push(job.machine.zeros(job.result, &shape)?);
    }
    Ok(results)
}
