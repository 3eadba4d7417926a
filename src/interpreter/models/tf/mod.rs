//! The common ops of TensorFlow and TFLite. Here are the reductions, and variables, which can be read but not assigned.

pub mod layers;
pub mod shapes;

use super::Table;
use super::job::Job;
use super::job::Kernel::{Custom, Real, RealMany};
use super::kernels::convert::convert;
use super::kernels::elementwise::{Binary, number, order, read};
use super::kernels::fold::{reduce, top};
use super::kernels::functions::{ADD, DIVIDE, MAXIMUM, MINIMUM, MULTIPLY};
use super::kernels::movement::{along, reshape};
use super::kernels::{axis, other_axes, pick, product, require};
use crate::interpreter::{Element, Machine, OrMalformed, Outcome, Strided, Tensor, cannot_run};
use crate::ir::Type;
use std::cmp::Ordering;

pub static OPS: Table = &[
    ("tf.Sum tfl.sum", Real(|job| reduction(job, &ADD, 0.0))),
    ("tf.Prod tfl.reduce_prod", Real(|job| reduction(job, &MULTIPLY, 1.0))),
    ("tf.Max tf.Any tfl.reduce_max tfl.reduce_any", Real(|job| reduction(job, &MAXIMUM, f64::NEG_INFINITY))),
    ("tf.Min tf.All tfl.reduce_min tfl.reduce_all", Real(|job| reduction(job, &MINIMUM, f64::INFINITY))),
    ("tf.Mean tfl.mean", Real(mean)),
    ("tf.ArgMax tfl.arg_max", Real(|job| position_of(job, Ordering::Greater))),
    ("tf.ArgMin tfl.arg_min", Real(|job| position_of(job, Ordering::Less))),
    ("tf.TopKV2 tfl.topk_v2", RealMany(|job| top(job.machine, &job.operand(0)?, job.integer(1)?, false))),
    ("tf.L2Loss", Real(l2_loss)),
    (
        "tf.ReadVariableOp",
        Custom(|site| {
            site.kernel1(|_, operands| operands.first().or_malformed()?.fields()?.first().cloned().or_malformed())
        }),
    ),
    ("tf.VarHandleOp", Custom(|_| Err(cannot_run("names a variable whose value is not in the file")))),
    (
        "tf.AssignVariableOp tf.AssignAddVariableOp",
        Custom(|_| Err(cannot_run("assigns to a variable, and those can only be read"))),
    ),
];

/// For the type of a variable, that of its value if it states one. During a run, a variable is a tuple of its value.
pub fn held_by_variable(ty: Type) -> Option<Option<Type>> {
    let is_variable = ty.element_or_self().dialect_name() == Some("tf_type.resource");
    is_variable.then(|| crate::dialects::tf::subtypes(ty).first().copied())
}

/// Floats narrower than `f32` are summed in `f32`, as TensorFlow's kernels do.
fn widened(machine: &mut Machine, tensor: &Tensor) -> Outcome<Tensor> {
    let is_narrow = tensor.element().is_float() && tensor.element().width() < 32;
    convert(machine, tensor, if is_narrow { Element::F32 } else { tensor.element() })
}

/// Keeps each reduced axis, with a size of 1.
fn reduce_keeping(
    machine: &mut Machine,
    tensor: &Tensor,
    function: &'static Binary,
    first: f64,
    axes: &[usize],
) -> Outcome<Tensor> {
    let mut shape = tensor.shape().to_vec();
    axes.iter().for_each(|&axis| shape[axis] = 1);
    reshape(&reduce(machine, tensor, function, number(tensor.element(), first), axes)?, &shape)
}

fn reduced_axes(job: &Job, rank: usize) -> Outcome<Vec<usize>> {
    job.integers(1)?.into_iter().map(|value| axis(value, rank)).collect()
}

fn reduction(job: &mut Job, function: &'static Binary, first: f64) -> Outcome<Tensor> {
    let tensor = widened(job.machine, &job.operand(0)?)?;
    let (rank, axes) = (tensor.shape().len(), reduced_axes(job, tensor.shape().len())?);
    let result = reduce_keeping(job.machine, &tensor, function, first, &axes)?;
    if job.it.flag("keep_dims") {
        Ok(result)
    } else {
        reshape(&result, &pick(tensor.shape(), &other_axes(&axes, rank)))
    }
}

fn mean(job: &mut Job) -> Outcome<Tensor> {
    let tensor = job.operand(0)?;
    // A narrow integer's sum would wrap, which TensorFlow avoids.
    (tensor.element().width() >= 32 || tensor.element().is_float()).or_malformed()?;
    let (rank, sums) = (tensor.shape().len(), reduction(job, &ADD, 0.0)?);
    let count = product(&pick(tensor.shape(), &other_axes(&other_axes(&reduced_axes(job, rank)?, rank), rank)));
    DIVIDE.zip(job.machine, &sums, &number(sums.element(), count as f64))
}

fn l2_loss(job: &mut Job) -> Outcome<Tensor> {
    let tensor = widened(job.machine, &job.operand(0)?)?;
    let (squares, all) = (MULTIPLY.zip(job.machine, &tensor, &tensor)?, Vec::from_iter(0..tensor.shape().len()));
    let sum = reduce(job.machine, &squares, &ADD, number(tensor.element(), 0.0), &all)?;
    DIVIDE.zip(job.machine, &sum, &number(sum.element(), 2.0))
}

/// Of the first element along the axis that none beats.
fn position_of(job: &mut Job, beats: Ordering) -> Outcome<Tensor> {
    let tensor = job.operand(0)?;
    let whole = Strided::dense(tensor.shape());
    let axis = axis(job.integer(1)?, whole.sizes.len())?;
    require(whole.sizes[axis] > 0, "searches an empty axis")?;
    job.machine.charge(tensor.len() as u64)?;
    let lines = along(&whole, &other_axes(&[axis], whole.sizes.len()));
    let best = |base: usize| {
        let at = |index: usize| read(&tensor, base + index * whole.strides[axis] as usize);
        let better =
            |best, next| if order(tensor.element(), at(next), at(best), false) == Some(beats) { next } else { best };
        (1..whole.sizes[axis]).fold(0, better) as u64
    };
    Ok(Tensor::from_bits(Element::I64, &lines.sizes, lines.positions().map(best)))
}
