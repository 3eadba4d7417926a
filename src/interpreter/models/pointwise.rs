//! The ops that work element by element and are more than an entry of `kernels::functions`.

use super::Table;
use super::job::Kernel::{Custom, Moves, Real, Stored};
use super::job::{Job, Sees, bind};
use super::kernels::convert::{bitcast, convert, reduce_precision};
use super::kernels::elementwise::{Binary, aligned, compare, map_floats, number, select, test_named};
use super::kernels::functions::{ADD, DIVIDE, DIVISIONS, FLOOR_DIVIDE, MAXIMUM, MINIMUM, MULTIPLY, SUBTRACT};
use super::kernels::movement::{broadcast, broadcast_to};
use super::kernels::{axes, require, require_same};
use crate::dialects::stablehlo::dimensions::case_of;
use crate::dialects::stablehlo::subject::Subject;
use crate::interpreter::{Element, OrMalformed, Outcome, Site, Tensor, cannot_run};
use crate::ir::{Float, FloatKind};

pub static OPS: Table = &[
    (
        "stablehlo.convert stablehlo.uniform_quantize stablehlo.uniform_dequantize tfl.cast tfl.quantize tfl.dequantize \
         quant.qcast quant.dcast quantfork.qcast quantfork.dcast quantization.qcast quantization.dcast",
        Real(|job| job.operand(0)),
    ),
    ("quant.scast quantfork.scast quantization.scast", Stored(|job| job.operand(0))),
    ("tf.Cast", Real(tf_cast)),
    (
        "stablehlo.bitcast_convert tf.Bitcast tfl.bitcast",
        Stored(|job| bitcast(job.machine, &job.operand(0)?, job.result)),
    ),
    ("stablehlo.reduce_precision", Real(narrow_precision)),
    ("stablehlo.complex tf.Complex", Real(make_complex)),
    ("chlo.next_after tf.NextAfter", Real(next_after)),
    ("chlo.constant_like", Real(constant_like)),
    ("stablehlo.compare", Custom(hlo_compare)),
    ("tf.Equal tfl.equal", Custom(|site| comparison(site, "EQ", false))),
    ("tf.NotEqual tfl.not_equal", Custom(|site| comparison(site, "NE", false))),
    ("tf.Less tfl.less", Custom(|site| comparison(site, "LT", false))),
    ("tf.LessEqual tfl.less_equal", Custom(|site| comparison(site, "LE", false))),
    ("tf.Greater tfl.greater", Custom(|site| comparison(site, "GT", false))),
    ("tf.GreaterEqual tfl.greater_equal", Custom(|site| comparison(site, "GE", false))),
    (
        "stablehlo.select tf.SelectV2 tfl.select_v2",
        Moves(|job| job.all().and_then(|[test, yes, no]| select(job.machine, &test, &yes, &no))),
    ),
    ("tf.Select tfl.select", Moves(select_rows)),
    ("stablehlo.clamp", Real(|job| job.all().and_then(|[low, x, high]| clamp(job, &x, &low, &high)))),
    ("tf.ClipByValue", Real(|job| job.all().and_then(|[x, low, high]| clamp(job, &x, &low, &high)))),
    (
        "tf.AddN tfl.add_n",
        Real(|job| job.operands_from(1).iter().try_fold(job.operand(0)?, |sum, term| ADD.zip(job.machine, &sum, term))),
    ),
    ("tf.SquaredDifference tfl.squared_difference", Real(squared_difference)),
    ("tf.FloorDiv tfl.floor_div", Real(floor_divide)),
    ("tf.LeakyRelu tfl.leaky_relu", Real(leaky_relu)),
    ("tfl.gelu", Real(gelu)),
    ("tf.FakeQuantWithMinMaxArgs tf.FakeQuantWithMinMaxVars tfl.fake_quant", Real(fake_quantize)),
];

/// The two operands. StableHLO's must have one shape, and CHLO may say where the axes of the smaller go.
fn pair(job: &mut Job) -> Outcome<[Tensor; 2]> {
    let mut pair: [Tensor; 2] = job.all()?;
    let smaller = usize::from(pair[1].shape().len() < pair[0].shape().len());
    match job.it.ir.dialect(job.it.op) {
        "stablehlo" | "mhlo" => require_same(pair[0].shape(), pair[1].shape())?,
        "chlo" if job.it.attr("broadcast_dimensions").is_some() && pair[0].shape().len() != pair[1].shape().len() => {
            let mut shape = vec![1; pair[1 - smaller].shape().len()];
            let places = axes(&job.list("broadcast_dimensions")?, shape.len())?;
            places.iter().zip(pair[smaller].shape()).for_each(|(&axis, &size)| shape[axis] = size);
            pair[smaller] = broadcast(job.machine, &pair[smaller], &shape, &places)?;
        }
        _ => {}
    }
    Ok(pair)
}

fn require_divisor(divisor: &Tensor) -> Outcome<()> {
    let has_zero =
        matches!(divisor.element(), Element::Int { .. }) && (0..divisor.len()).any(|at| divisor.bits(at) == 0);
    require(!has_zero, "divides an integer by zero")
}

pub fn binary(site: &mut Site, function: &'static Binary) -> Outcome<()> {
    let is_division = DIVISIONS.split_whitespace().any(|name| site.ir.is(site.op, name));
    bind(site, Sees::Reals, move |job| {
        let [lhs, rhs] = pair(job)?;
        if is_division {
            require_divisor(&rhs)?;
        }
        function.zip(job.machine, &lhs, &rhs)
    })
}

fn hlo_compare(site: &mut Site) -> Outcome<()> {
    let it = Subject { ir: site.ir, op: site.op };
    let is_total = it.attr("compare_type").is_some_and(|kind| case_of(kind) == "TOTALORDER");
    comparison(site, &case_of(it.attr("comparison_direction").or_malformed()?), is_total)
}

fn comparison(site: &mut Site, direction: &str, is_total: bool) -> Outcome<()> {
    let test = test_named(direction).or_malformed()?;
    bind(site, Sees::Reals, move |job| {
        pair(job).and_then(|[lhs, rhs]| compare(job.machine, &lhs, &rhs, test, is_total))
    })
}

fn clamp(job: &mut Job, tensor: &Tensor, low: &Tensor, high: &Tensor) -> Outcome<Tensor> {
    let raised = MAXIMUM.zip(job.machine, tensor, low)?;
    MINIMUM.zip(job.machine, &raised, high)
}

/// A condition of a lower rank chooses along the first axes.
fn select_rows(job: &mut Job) -> Outcome<Tensor> {
    let [test, yes, no] = job.all()?;
    let test =
        broadcast(job.machine, &test, yes.shape(), &Vec::from_iter(0..test.shape().len().min(yes.shape().len())))?;
    select(job.machine, &test, &yes, &no)
}

/// `Truncate` drops the bits that the result has no room for, instead of rounding.
fn tf_cast(job: &mut Job) -> Outcome<Tensor> {
    match (job.operand(0)?, job.result) {
        (tensor, Element::Float(kind)) if job.it.flag("Truncate") && tensor.element().is_float() => {
            let dropped = 53 - kind.precision();
            map_floats(job.machine, &tensor, &|x| {
                if x.is_nan() { x } else { f64::from_bits(x.to_bits() >> dropped << dropped) }
            })
        }
        (tensor, _) => Ok(tensor),
    }
}

fn narrow_precision(job: &mut Job) -> Outcome<Tensor> {
    let (tensor, exponent, mantissa) = (job.operand(0)?, job.int("exponent_bits")?, job.int("mantissa_bits")?);
    let Element::Float(kind) = tensor.element() else { return None.or_malformed() };
    (exponent >= 1 && mantissa >= 0).or_malformed()?;
    let exponent = (exponent < i64::from(kind.width() - kind.precision())).then_some(exponent as u32);
    map_floats(job.machine, &tensor, &|x| reduce_precision(x, exponent, mantissa.min(52) as u32))
}

fn make_complex(job: &mut Job) -> Outcome<Tensor> {
    let [re, im] = pair(job)?;
    let (re, im) = aligned(job.machine, &re, &im)?;
    (job.result.parts() == 2 && job.result.part() == re.element()).or_malformed()?;
    let scalars = (0..job.machine.reserve(job.result, re.shape())?).flat_map(|index| [re.bits(index), im.bits(index)]);
    Ok(Tensor::from_bits(job.result, re.shape(), scalars))
}

fn next_after(job: &mut Job) -> Outcome<Tensor> {
    let [from, towards] = pair(job)?;
    let (from, towards) = aligned(job.machine, &from, &towards)?;
    let element @ Element::Float(FloatKind::F16 | FloatKind::BF16 | FloatKind::F32 | FloatKind::F64) = from.element()
    else {
        return Err(cannot_run(format_args!("is not supported on elements of type {}", from.element())));
    };
    let next = |index| match (from.f64_at(index), towards.f64_at(index)) {
        (x, y) if x.is_nan() || y.is_nan() => element.round(f64::NAN),
        (x, y) if x == y => towards.bits(index),
        (0.0, y) => element.round(0f64.copysign(y)) + 1,
        (x, y) if (x < y) == (x > 0.0) => from.bits(index) + 1,
        _ => from.bits(index) - 1,
    };
    Ok(Tensor::from_bits(element, from.shape(), (0..job.machine.reserve(element, from.shape())?).map(next)))
}

fn constant_like(job: &mut Job) -> Outcome<Tensor> {
    let (value, like) = (job.attr("value")?, job.operand(0)?);
    let scalar = match (value.as_float().map(Float::to_f64), value.as_i64()) {
        (Some(float), _) => number(job.result, float),
        (_, int) => convert(job.machine, &Tensor::scalar(Element::I64, int.or_malformed()? as u64), job.result)?,
    };
    broadcast_to(job.machine, &scalar, like.shape())
}

fn squared_difference(job: &mut Job) -> Outcome<Tensor> {
    let [lhs, rhs] = job.all()?;
    (lhs.element().parts() == 1).or_malformed()?;
    let difference = SUBTRACT.zip(job.machine, &lhs, &rhs)?;
    MULTIPLY.zip(job.machine, &difference, &difference)
}

fn floor_divide(job: &mut Job) -> Outcome<Tensor> {
    let [lhs, rhs] = job.all()?;
    require_divisor(&rhs)?;
    if !lhs.element().is_float() {
        return FLOOR_DIVIDE.zip(job.machine, &lhs, &rhs);
    }
    let quotient = DIVIDE.zip(job.machine, &lhs, &rhs)?;
    map_floats(job.machine, &quotient, &libm::floor)
}

fn leaky_relu(job: &mut Job) -> Outcome<Tensor> {
    let (tensor, slope) = (job.operand(0)?, job.float_or("alpha", 0.2f32.into())?);
    map_floats(job.machine, &tensor, &|x| if x > 0.0 { x } else { x * slope })
}

fn gelu(job: &mut Job) -> Outcome<Tensor> {
    use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};
    let (tensor, is_approximate) = (job.operand(0)?, job.it.flag("approximate"));
    map_floats(job.machine, &tensor, &|x| match is_approximate {
        true => x / 2.0 * (1.0 + libm::tanh(FRAC_2_SQRT_PI * FRAC_1_SQRT_2 * (x + 0.044715 * x * x * x))),
        false => x / 2.0 * libm::erfc(-x * FRAC_1_SQRT_2),
    })
}

/// Rounds to a grid that spans the range, and is shifted so that zero lies on it.
fn fake_quantize(job: &mut Job) -> Outcome<Tensor> {
    let bound = |index, name, default| match job.optional(index) {
        Some(tensor) => (tensor.len() == 1).then(|| tensor.f64_at(0) as f32).or_malformed(),
        None => job.float_or(name, default).map(|bound| bound as f32),
    };
    let (tensor, low, high, bits) =
        (job.operand(0)?, bound(1, "min", -6.0)?, bound(2, "max", 6.0)?, job.int_or("num_bits", 8)?);
    if (low, high) == (0.0, 0.0) {
        return map_floats(job.machine, &tensor, &|_| 0.0);
    }
    require(low < high && (2..=16).contains(&bits), format_args!("cannot put {bits} bits over {low} to {high}"))?;
    let (first, last) = (f32::from(u8::from(job.it.flag("narrow_range"))), ((1 << bits) - 1) as f32);
    let (step, steps_per_unit) = ((high - low) / (last - first), (last - first) / (high - low));
    let zero = libm::roundf((first - low / step).clamp(first, last));
    let (low, high) = ((first - zero) * step, (last - zero) * step);
    map_floats(job.machine, &tensor, &|x| {
        let inside = if x.is_nan() { f32::NAN } else { (x as f32).max(low).min(high) };
        (libm::floorf((inside - low) * steps_per_unit + 0.5) * step + low).into()
    })
}
