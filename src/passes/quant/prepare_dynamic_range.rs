//! Marks the weights of a TFLite model for 8 bits or for f16. Activations stay float.
//!
//! `conv(x, w)` becomes `conv(x, dequantize(quantize(w)))`; `tfl-quantize` does the rest.

use super::pairs::{self, NOT_A_WEIGHT, PLAIN_CONSTANT, TFL, Weight};
use super::{kernels, rounding};
use crate::dialects::{arith, func, quant, tfl};
use crate::ir::{Attr, Dict, Evidence, Ir, Op, PassResult, Reason, Use, View};
use crate::passes::tf::why_not::{Checked, both, refuse_patterns, unless};
use crate::rewrite::{
    At, GreedyConfig, NewOp, OptionDef, OptionKind, Options, Pass, Pattern, Rewriter, apply_patterns,
};

const PER_CHANNEL: &str = "enable-dynamic-range-per-channel-quantization";
const PER_CHANNEL_DENSE: &str = "enable-dynamic-range-per-channel-quantization-for-dense-layers";
const MIN_ELEMENTS: &str = "min-elements-for-weights";
const FLOAT16: &str = "enable-float16-quantization";
const CUSTOM_OPS: &str = "enable-custom-op-quantization";

pub static PASS: Pass = Pass::new(
    "tfl-prepare-quantize-dynamic-range",
    "Marks the large weights of a TFLite model with an 8-bit type, or stores all constants as f16.",
    run,
)
.on_functions()
.explaining(obstacles)
.with_options(&[
    OptionDef::new(PER_CHANNEL, OptionKind::Bool, "true", "Gives each output channel its own scale."),
    OptionDef::new(PER_CHANNEL_DENSE, OptionKind::Bool, "true", "Does so for fully connected layers too."),
    OptionDef::new(MIN_ELEMENTS, OptionKind::Int, "1024", "Smaller weights stay float."),
    OptionDef::new(FLOAT16, OptionKind::Bool, "false", "Stores every f32 constant as f16 instead."),
    OptionDef::new(CUSTOM_OPS, OptionKind::Text, "", "The operands of custom ops that are weights: Op=1-3,Other=2."),
])
.differing(pairs::DIFFERENCES);

static RESPELLED: Reason = Reason::new("respelled-cast", "{0} becomes a plain {1}");
static HALVED: Reason = Reason::new("stored-as-f16", "{0} is stored as f16; the largest error is {1}");
static ASYMMETRIC: Reason =
    Reason::new("asymmetric-inputs", "{0} has 8-bit weights, so it quantizes its input as it runs, asymmetrically");
static NO_KERNEL: Reason =
    Reason::new("no-quantized-form", "{0} stays float for {1}, which has no form with 8-bit weights");
static UNLISTED: Reason = Reason::new(
    "unlisted-custom-op",
    "{0} stays float for {1}: enable-custom-op-quantization does not list operand {2}",
);
static PARTIAL: Reason =
    Reason::new("partial-lstm", "{0} stays float: {1} takes all its weights in 8 bits or none, and {2} is too small");

static VARIABLE: Reason = Reason::new("weight-not-constant", "{0} takes its weight {1} from no constant of f32");

struct Settings<'a> {
    options: &'a Options,
    min_elements: i64,
    custom_weights: Vec<(&'a str, Vec<usize>)>,
}

impl<'a> Settings<'a> {
    fn read(options: &'a Options) -> Result<Self, String> {
        let indices = |text: &str| text.split('-').map(|index| index.parse().ok()).collect();
        let custom_weights = kernels::custom_settings(CUSTOM_OPS, options.text(CUSTOM_OPS), indices)?;
        Ok(Self { options, min_elements: options.int(MIN_ELEMENTS), custom_weights })
    }

    fn with_patterns<T>(&self, work: impl FnOnce(&[Pattern]) -> T) -> T {
        let is_half = self.options.flag(FLOAT16);
        let prepare = |rw: &mut Rewriter, op| {
            let weight = Weight::of(rw, op, TFL)?;
            Some(if is_half { store_as_f16(rw, &weight) } else { mark_uses(rw, weight, self) })
        };
        let needs =
            if is_half { "a constant of f32 elements that is not only returned" } else { pairs::UNMARKED_WEIGHT };
        work(&[Pattern::new("prepare-weight", arith::Constant::NAMES, &prepare).needing(needs)])
    }
}

fn run(rw: &mut Rewriter, function: Op, options: &Options) -> PassResult {
    let settings = Settings::read(options).map_err(|message| rw.error(function, message))?;
    for op in rw.walk(function).collect::<Vec<_>>() {
        respell(rw, op)?;
    }
    pairs::drop_statistics(rw, function, quant::TflStats::NAME)?;
    settings.with_patterns(|patterns| apply_patterns(rw, function, patterns, GreedyConfig::DEFAULT).map(drop))
}

fn obstacles(rw: &mut Rewriter, function: Op, op: Op, options: &Options) {
    let Ok(settings) = Settings::read(options) else { return };
    if !options.flag(FLOAT16) {
        pairs::refuse_weights_of(rw, op, TFL, |rw, weight, operand| check_use(rw, weight, operand, &settings));
        let weights = kernels::dynamic_range(rw.name(op)).map_or(&[][..], |kernel| kernel.weights);
        for value in weights.iter().filter_map(|&index| rw.operands(op).nth(index)).collect::<Vec<_>>() {
            let is_weight = rw.defining_op(value).is_some_and(|maker| Weight::of(rw, maker, TFL).is_some());
            if !is_weight && !rw.ty(value).is_none() && !tfl::Dequantize::defines(rw, value) {
                rw.refuse(VARIABLE.of((op, value)).seeing(Evidence::DefiningOp(value)));
            }
        }
    }
    settings.with_patterns(|patterns| refuse_patterns(rw, function, op, patterns));
}

/// Brings constants and casts to the one spelling that the rest of the pass looks for.
fn respell(rw: &mut Rewriter, op: Op) -> PassResult {
    let Some(ty) = rw.result_types(op).next() else { return Ok(()) };
    let (name, attr) = match rw.name(op) {
        tfl::PseudoConst::NAME => match tfl::PseudoConst::wrap(op).value(rw) {
            Some(value) if tfl::fits_arith_constant(value, ty) => {
                (arith::Constant::NAME, Some((arith::Constant::ATTR.value, value)))
            }
            _ => return Ok(()),
        },
        tfl::Quantize::NAME | quant::TflQCast::NAME => {
            (tfl::Quantize::NAME, Some((tfl::Quantize::ATTR.qtype, Attr::of_type(ty))))
        }
        tfl::Dequantize::NAME | quant::TflDCast::NAME => (tfl::Dequantize::NAME, None),
        _ => return Ok(()),
    };
    let mut attrs = attr.map_or(Dict::empty(), |(name, value)| Dict::empty().with(name, value));
    if rw.dialect(op) == "quantfork"
        && let Some(mark) = rw.attr(op, "volatile")
    {
        attrs = attrs.with("volatile", mark);
    }
    let why = if name == arith::Constant::NAME { PLAIN_CONSTANT.of(op) } else { RESPELLED.of((op, name)) };
    rw.rewrite(why, |edit| match edit.is(op, name) {
        true if edit.attrs(op) == attrs => {}
        true => edit.set_attrs(op, attrs),
        false => {
            let new = NewOp::new(name).operands(edit.operands(op)).results(edit.result_types(op)).attrs(attrs);
            edit.replace_with_new(op, new);
        }
    })
}

fn store_as_f16(rw: &mut Rewriter, weight: &Weight) -> PassResult {
    let is_computed_with = |ir: &Ir, operand: Use| !func::Return::is(ir, ir.owner(operand));
    if !rw.uses(weight.value).any(|operand| is_computed_with(rw, operand)) {
        return Ok(());
    }
    let rounded = rounding::to_f16(weight.reals);
    rw.rewrite(HALVED.of((weight.op, rounded.error())).seeing(Evidence::Uses(weight.value)), |edit| {
        let half = edit.create(At::After(weight.op), arith::constant(Attr::dense(rounded.stored)));
        let widen = NewOp::new(tfl::Dequantize::NAME).operands(edit.results(half)).results([edit.ty(weight.value)]);
        let widened = edit.create_value(At::After(half), widen);
        edit.replace_uses_if(weight.value, widened, is_computed_with);
    })
}

fn mark_uses(rw: &mut Rewriter, mut weight: Weight, settings: &Settings) -> PassResult {
    for operand in rw.uses(weight.value).collect::<Vec<_>>() {
        let user = rw.owner(operand);
        if tfl::Quantize::is(rw, user) {
            continue;
        }
        let axis = match check_use(rw, &weight, operand, settings) {
            Ok(axis) => axis,
            Err(obstacles) => {
                obstacles.into_iter().for_each(|why| rw.refuse(why.seeing(Evidence::Uses(weight.value))));
                continue;
            }
        };
        const ATTR: &str = tfl::FullyConnected::ATTR.asymmetric_quantize_inputs;
        let has_attr = kernels::dynamic_range(rw.name(user)).is_some_and(|kernel| kernel.has_asymmetric_inputs);
        if weight.mark(rw, operand, axis)? && has_attr && rw.bool_attr(user, ATTR) != Some(true) {
            rw.rewrite(ASYMMETRIC.of(user), |edit| edit.set_attr(user, ATTR, Attr::bool(true)))?;
        }
    }
    Ok(())
}

/// Gives the axis whose indices get a scale each, if any.
fn check_use(ir: &Ir, weight: &Weight, operand: Use, settings: &Settings) -> Checked<Option<usize>> {
    let (user, index) = (ir.owner(operand), ir.operand_number(operand));
    let size = weight.check_size(user, settings.min_elements);
    if let Some(code) = kernels::custom_code(ir, user) {
        let is_listed = settings.custom_weights.iter().any(|(name, indices)| *name == code && indices.contains(&index));
        let listed = if is_listed { Ok(()) } else { Err(vec![UNLISTED.of((weight.op, user, index))]) };
        return both(listed, size).map(|_| None);
    }
    let kernel = match kernels::dynamic_range(ir.name(user)) {
        None => Err(vec![NO_KERNEL.of((weight.op, user)).not_knowing(ir, user)]),
        Some(kernel) if !kernel.weights.contains(&index) => Err(vec![NOT_A_WEIGHT.of((weight.op, user, index))]),
        Some(kernel) => Ok(kernel),
    };
    let (kernel, ()) = both(kernel, size)?;
    if tfl::UnidirectionalSequenceLstm::is(ir, user) {
        let constant = |&index: &usize| ir.defined_by(ir.operands(user).nth(index)?, arith::Constant::NAME);
        let weights = kernel.weights.iter().filter_map(constant).filter_map(|op| Weight::of(ir, op, TFL));
        let small = weights.filter(|other| other.size() < settings.min_elements);
        unless(small.map(|small| PARTIAL.of((weight.op, user, small.op))).collect(), ())?;
    }
    let is_allowed = settings.options.flag(PER_CHANNEL_DENSE) || !tfl::FullyConnected::is(ir, user);
    Ok(if settings.options.flag(PER_CHANNEL) && is_allowed { kernel.channel_axis } else { None })
}
