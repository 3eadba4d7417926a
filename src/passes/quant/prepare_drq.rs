//! Marks the weights of TensorFlow's lifted `composite_…` calls for 8 bits.

use super::pairs::{self, NOT_A_WEIGHT, PLAIN_CONSTANT, TF, Weight};
use crate::dialects::{arith, func, quant, tf};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Use, View};
use crate::passes::tf::why_not::{Checked, both, entered_function, refuse_patterns};
use crate::rewrite::{GreedyConfig, OptionDef, OptionKind, Options, Pass, Pattern, Rewriter, apply_patterns};

const PER_CHANNEL: &str = "enable-per-channel-quantization";
const MIN_ELEMENTS: i64 = 1024;

pub static PASS: Pass = Pass::new(
    "quant-prepare-quantize-drq",
    "Marks the large weights of calls to composite functions with an 8-bit type.",
    run,
)
.on_modules()
.looking_at("ops inside functions", |ir, op| func::Func::enclosing(ir, op).is_some())
.explaining(obstacles)
.with_options(&[OptionDef::new(PER_CHANNEL, OptionKind::Bool, "false", "Gives each output channel its own scale.")])
.differing(pairs::DIFFERENCES);

static NO_KERNEL: Reason = Reason::new(
    "no-quantized-form",
    "{0} stays float for {1}, which is no call of a composite convolution, product or gather",
);

/// A word in a composite function's name, the operand that is its weight, and that weight's axis of channels.
const COMPOSITES: &[(&str, usize, Option<usize>)] =
    &[("conv2d", 1, Some(3)), ("matmul", 1, None), ("einsum", 1, None), ("conv3d", 1, Some(4)), ("gather", 0, None)];

fn with_patterns<T>(options: &Options, work: impl FnOnce(&[Pattern]) -> T) -> T {
    let mark = |rw: &mut Rewriter, op| Some(mark_uses(rw, Weight::of(rw, op, TF)?, options.flag(PER_CHANNEL)));
    work(&[
        Pattern::new("plain-constant", tf::Const::NAMES, &respell_constant)
            .needing("dense elements and a static shape"),
        Pattern::new("prepare-weight", arith::Constant::NAMES, &mark).needing(pairs::UNMARKED_WEIGHT),
    ])
}

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, options: &Options) {
    if let Some(function) = entered_function(rw, module, op) {
        pairs::refuse_weights_of(rw, op, TF, |rw, weight, operand| check_use(rw, weight, operand));
        with_patterns(options, |patterns| refuse_patterns(rw, function, op, patterns));
    }
}

fn run(rw: &mut Rewriter, module: Op, options: &Options) -> PassResult {
    for function in rw.children(module).filter(|&op| func::Func::is(rw, op)).collect::<Vec<_>>() {
        pairs::drop_statistics(rw, function, quant::TfStats::NAME)?;
        if !with_patterns(options, |patterns| apply_patterns(rw, function, patterns, GreedyConfig::DEFAULT))? {
            return Err(rw.error(function, "quant-prepare-quantize-drq failed: its rewrites do not settle"));
        }
    }
    Ok(())
}

fn respell_constant(rw: &mut Rewriter, op: Op) -> Option<PassResult> {
    let constant = tf::Const::wrap(op);
    let value = constant.value(rw)?;
    let is_dense = matches!(value.kind(), crate::ir::AttrKind::Dense(_) | crate::ir::AttrKind::DenseStrings { .. });
    if !is_dense || !rw.ty(constant.output(rw)).has_static_shape() {
        return None;
    }
    Some(rw.rewrite(PLAIN_CONSTANT.of(op), |edit| edit.replace_with_new(op, arith::constant(value))).map(|_| ()))
}

fn mark_uses(rw: &mut Rewriter, mut weight: Weight, is_per_channel: bool) -> PassResult {
    for operand in rw.uses(weight.value).filter(|&operand| !rw.is(rw.owner(operand), TF.quantize)).collect::<Vec<_>>() {
        match check_use(rw, &weight, operand) {
            Ok(axis) => _ = weight.mark(rw, operand, if is_per_channel { axis } else { None })?,
            Err(obstacles) => obstacles.into_iter().for_each(|why| rw.refuse(why.seeing(Evidence::Uses(weight.value)))),
        }
    }
    Ok(())
}

/// Gives the weight's axis of channels, if it has one.
fn check_use(ir: &Ir, weight: &Weight, operand: Use) -> Checked<Option<usize>> {
    let (user, index) = (ir.owner(operand), ir.operand_number(operand));
    let callee = tf::PartitionedCall::cast(ir, user).and_then(|call| call.f(ir)?.as_symbol());
    let composite = callee.filter(|name| name.starts_with("composite_"));
    let kind = composite.and_then(|name| COMPOSITES.iter().find(|entry| name.contains(entry.0)));
    let axis = match kind {
        None => Err(vec![NO_KERNEL.of((weight.op, user))]),
        Some(&(_, weight_index, _)) if index != weight_index => Err(vec![NOT_A_WEIGHT.of((weight.op, user, index))]),
        Some(&(_, _, axis)) => Ok(axis),
    };
    both(axis, weight.check_size(user, MIN_ELEMENTS)).map(|(axis, ())| axis)
}
