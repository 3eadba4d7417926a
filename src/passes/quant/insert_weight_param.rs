//! Marks the weight of a lifted StableHLO convolution or product for 8 bits, as the call's method asks.

use super::pairs::{self, NOT_A_WEIGHT, TF, Weight};
use super::weight_method::{self, WeightMethod};
use crate::dialects::{stablehlo, tf};
use crate::ir::{Evidence, Op, PassResult, Reason, Use, View, Why};
use crate::passes::tf::why_not::{Checked, both, or_refuse, refuse_patterns, unless};
use crate::rewrite::{GreedyConfig, Options, Outcome, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass = Pass::new(
    "tf-stablehlo-insert-weight-param",
    "Marks the weight of each tf.XlaCallModule whose method is weight_only_ptq with an 8-bit type.",
    run,
)
.on_functions()
.explaining(obstacles)
.differing("A weight that holds an infinity or a NaN stays float. Unknown fields of the method are ignored.");

const WEIGHT_OPERAND: usize = 1;

static SHARED: Reason = Reason::new("shared", "{0} stays float: {1} is not its only use");
static NO_KERNEL: Reason =
    Reason::new("no-quantized-form", "{0} stays float for {1}, which is no call of a lifted convolution or product");
static METHOD: Reason = Reason::new("other-method", "{0} stays float: the method of {1} is not weight_only_ptq");
static DIMENSION: Reason =
    Reason::new("no-such-dimension", "{0} stays float: {1} asks for dimension {2}, which it lacks");

const PATTERNS: &[Pattern] = &[Pattern::new("mark-weight", &[], &mark).needing(pairs::UNMARKED_WEIGHT)];

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    apply_patterns(rw, function, PATTERNS, GreedyConfig::DEFAULT).map(drop)
}

fn obstacles(rw: &mut Rewriter, function: Op, op: Op, _: &Options) {
    pairs::refuse_weights_of(rw, op, TF, check_use);
    refuse_patterns(rw, function, op, PATTERNS);
}

fn mark(rw: &mut Rewriter, op: Op) -> Outcome {
    let mut weight = Weight::of(rw, op, TF)?;
    let operand = rw.uses(weight.value).next().filter(|&first| !rw.is(rw.owner(first), TF.quantize))?;
    let seeing =
        |obstacles: Vec<Why>| obstacles.into_iter().map(|why| why.seeing(Evidence::Uses(weight.value))).collect();
    let checked = check_use(rw, &weight, operand).map_err(seeing);
    let axis = or_refuse(rw, checked)?;
    Some(weight.mark(rw, operand, axis).map(drop))
}

/// Gives the axis whose indices get a scale each, if any.
fn check_use(ir: &Rewriter, weight: &Weight, operand: Use) -> Checked<Option<usize>> {
    let (call, index) = (ir.owner(operand), ir.operand_number(operand));
    let mut obstacles = Vec::from_iter((!ir.has_one_use(weight.value)).then(|| SHARED.of((weight.op, call))));
    let name = ir.attr(call, "_entry_function").and_then(|entry| entry.as_symbol()).unwrap_or_default();
    if !tf::XlaCallModule::is(ir, call) || !(name.contains("_conv") || name.contains("_dot_general")) {
        obstacles.push(NO_KERNEL.of((weight.op, call)));
        return Err(obstacles);
    }
    if index != WEIGHT_OPERAND {
        obstacles.push(NOT_A_WEIGHT.of((weight.op, call, index)));
    }
    let axis = channel_axis(ir, weight, call, name).map_err(|why| vec![why]);
    both(unless(obstacles, ()), axis).map(|((), axis)| axis)
}

/// The axis that the call's method asks for. `name` is that of its entry function.
fn channel_axis(ir: &Rewriter, weight: &Weight, call: Op, name: &str) -> Result<Option<usize>, Why> {
    let rank = weight.reals.ty().rank().unwrap_or(0) as i64;
    let dimension = match ir.str_attr(call, "_quantization_method").and_then(weight_method::parse) {
        None => return Err(METHOD.of((weight.op, call))),
        Some(WeightMethod::PerTensor) => return Ok(None),
        Some(WeightMethod::PerAxis(Some(dimension))) => dimension,
        Some(WeightMethod::PerAxis(None)) => {
            let wanted = if name.contains("conv") { stablehlo::Convolution::NAME } else { stablehlo::DotGeneral::NAME };
            let entry = ir.referenced_symbol(call, "_entry_function");
            let lifted = entry.and_then(|entry| ir.children(entry).find(|&op| ir.is(op, wanted)));
            lifted.and_then(|op| stablehlo::output_channel_axis(ir, op)).unwrap_or(rank - 1)
        }
    };
    if (0..rank).contains(&dimension) {
        Ok(Some(dimension as usize))
    } else {
        Err(DIMENSION.of((weight.op, call, dimension)))
    }
}
