//! Marks the weight of a lifted StableHLO convolution or product for 8 bits, as the call's method asks.

use super::pairs::{NOT_A_WEIGHT, TF, Weight};
use super::weight_method::{self, WeightMethod};
use crate::dialects::{stablehlo, tf};
use crate::ir::{Evidence, Op, PassResult, Reason, Use, View, Why};
use crate::rewrite::{GreedyConfig, Options, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass = Pass::new(
    "tf-stablehlo-insert-weight-param",
    "Marks the weight of each tf.XlaCallModule whose method is weight_only_ptq with an 8-bit type.",
    run,
)
.on_functions()
.differing("A weight that holds an infinity or a NaN stays float. Unknown fields of the method are ignored.");

const WEIGHT_OPERAND: usize = 1;

static SHARED: Reason = Reason::new("shared", "{0} stays float: {1} is not its only use");
static NO_KERNEL: Reason =
    Reason::new("no-quantized-form", "{0} stays float for {1}, which is no call of a lifted convolution or product");
static METHOD: Reason = Reason::new("other-method", "{0} stays float: the method of {1} is not weight_only_ptq");
static DIMENSION: Reason =
    Reason::new("no-such-dimension", "{0} stays float: {1} asks for dimension {2}, which it lacks");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let mark = |rw: &mut Rewriter, op| {
        let mut weight = Weight::of(rw, op, TF)?;
        let operand = rw.uses(weight.value).next().filter(|&first| !rw.is(rw.owner(first), TF.quantize))?;
        let checked = check_use(rw, &weight, operand);
        let axis = checked.map_err(|why| rw.refuse(why.seeing(Evidence::Uses(weight.value)))).ok()?;
        Some(weight.mark(rw, operand, axis).map(|_| ()))
    };
    apply_patterns(rw, function, &[Pattern::new("mark-weight", &[], &mark)], GreedyConfig::DEFAULT).map(|_| ())
}

/// Gives the axis whose indices get a scale each, if any.
fn check_use(ir: &Rewriter, weight: &Weight, operand: Use) -> Result<Option<usize>, Why> {
    let (call, index) = (ir.owner(operand), ir.operand_number(operand));
    if !ir.has_one_use(weight.value) {
        return Err(SHARED.of((weight.op, call)));
    }
    let name = ir.attr(call, "_entry_function").and_then(|entry| entry.as_symbol()).unwrap_or_default();
    if !tf::XlaCallModule::is(ir, call) || !(name.contains("_conv") || name.contains("_dot_general")) {
        return Err(NO_KERNEL.of((weight.op, call)));
    }
    if index != WEIGHT_OPERAND {
        return Err(NOT_A_WEIGHT.of((weight.op, call, index)));
    }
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
