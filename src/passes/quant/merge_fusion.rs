//! Lets a quantized function return floats if its caller would only dequantize the result.
//!
//! The function's last step, from its 32-bit sums to 8 bits, becomes the dequantization, so nothing is rounded twice.

use crate::dialects::quant::{Granularity, Uniform};
use crate::dialects::{func, mhlo, stablehlo};
use crate::ir::{
    Attr, Dense, Evidence, FUNCTION_TYPE, Ir, Op, PassResult, Reason, SymbolTables, Type, Use, Value, View, Why,
};
use crate::passes::tf::why_not::{ALONG_WITH, Checked, ONLY_IF, both, or_refuse, refuse_patterns, unless};
use crate::rewrite::{At, Edit, GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, apply_patterns};
use std::cell::RefCell;

pub static PASS: Pass = Pass::new(
    "tf-stablehlo-merge-fusion-with-dequantize",
    "Moves the dequantization of a quantized function's result into the function.",
    run,
)
.on_modules()
.explaining(obstacles);

static MERGED: Reason = Reason::new(
    "merged",
    "{0} is only dequantized, so {1} now dequantizes its sums instead of rounding them to 8 bits",
);
static USED_QUANTIZED: Reason = Reason::new("used-quantized", "{0} stays quantized, as {1} needs it");
static NOT_FUSED: Reason =
    Reason::new("not-quantized-function", "{0} stays: the name {1} does not start with quantized_");
static PER_AXIS: Reason = Reason::new("per-axis", "{0} stays: its result has more than one scale");
static NO_REQUANTIZE: Reason = Reason::new("no-requantize", "{0} stays: {1} does not end in a quantize op");

struct Fusion {
    function: Op,
    returned: Use,
    requantize: stablehlo::UniformQuantize,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    with_patterns(|patterns| apply_patterns(rw, module, patterns, GreedyConfig::DEFAULT).map(drop))
}

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    if let Some(dequantize) = stablehlo::UniformDequantize::cast(rw, op) {
        let call = func::Call::defining(rw, dequantize.operand(rw));
        rw.refuse(
            call.map_or(ONLY_IF.of((op, "it takes the result of a func.call")), |call| ALONG_WITH.of((op, call))),
        );
    } else if func::Func::is(rw, op) || stablehlo::UniformQuantize::is(rw, op) {
        rw.refuse(ONLY_IF.of((op, "the dequantization after a call moves into its function")));
    }
    with_patterns(|patterns| refuse_patterns(rw, module, op, patterns));
}

fn with_patterns<T>(work: impl FnOnce(&[Pattern]) -> T) -> T {
    let symbols = RefCell::new(SymbolTables::default());
    let merge =
        |rw: &mut Rewriter, call| {
            if rw.result_count(call) != 1 {
                return None;
            }
            let result = rw.results(call).next()?;
            let ty = Uniform::of(rw.ty(result))?;
            let function = symbols.borrow_mut().resolve_attr(rw, call, func::Call::ATTR.callee)?;
            let checked = check_call(rw, call, result, function, &ty);
            let fusion = or_refuse(rw, checked)?;
            Some(rw.rewrite(MERGED.of((call, function)).seeing(Evidence::Users(result)), |edit| {
                merge(edit, result, &fusion)
            }))
        };
    work(&[
        Pattern::new("merge-dequantize", func::Call::NAMES, &merge).needing("one result, of a uniform quantized type")
    ])
}

fn check_call(ir: &Ir, call: Op, result: Value, function: Op, ty: &Uniform) -> Checked<Fusion> {
    let others = ir.op_users(call).filter(|&user| !stablehlo::UniformDequantize::is(ir, user));
    let mut obstacles: Vec<Why> =
        others.map(|user| USED_QUANTIZED.of((call, user)).seeing(Evidence::Users(result))).collect();
    let name = ir.symbol_name(function).unwrap_or_default();
    if !name.starts_with("quantized_") {
        obstacles.push(NOT_FUSED.of((call, name)));
    }
    if ty.granularity != Granularity::Tensor {
        obstacles.push(PER_AXIS.of(call));
    }
    let fusion = || {
        let returned = func::Return::cast(ir, ir.last_op(ir.body(function)?)?)?.uses(ir).operands().next()?;
        Some(Fusion {
            function,
            returned,
            requantize: stablehlo::UniformQuantize::defining(ir, ir.used_value(returned))?,
        })
    };
    let fusion = fusion().ok_or_else(|| vec![NO_REQUANTIZE.of((call, function))]);
    both(unless(obstacles, ()), fusion).map(|((), fusion)| fusion)
}

fn merge(edit: &mut Edit, result: Value, &Fusion { function, returned, requantize }: &Fusion) {
    let real = edit.ty(result).with_element(Type::f32());
    edit.set_type(result, real);
    for dequantize in edit.users(result).collect::<Vec<_>>() {
        edit.replace_op(dequantize, &[result]);
    }
    let inputs = edit.signature(function).map_or(&[][..], |signature| signature.0);
    edit.set_attr(function, FUNCTION_TYPE, Attr::of_type(Type::function(inputs, &[real])));
    edit.remove_attr(function, func::RESULT_ATTRS);

    let at = At::Before(requantize.op());
    let op = |edit: &mut Edit, name, operands: &[Value]| {
        edit.create_value(at, NewOp::new(name).operands(operands.iter().copied()).results([real]))
    };
    let scalar = |edit: &mut Edit, value: f64| {
        let ty = Type::tensor(&[], Type::f32());
        let value = Attr::dense(Dense::from_f64s(ty, [value]));
        edit.create_value(
            at,
            NewOp::new(stablehlo::Constant::NAME).attr(stablehlo::Constant::ATTR.value, value).results([ty]),
        )
    };
    let sums = requantize.operand(edit);
    let mut output = op(edit, stablehlo::UniformDequantize::NAME, &[sums]);
    // The 8-bit range did the work of the activation, which only the function's name records.
    let name = edit.symbol_name(function).unwrap_or_default();
    if name.contains("_relu6_") {
        let (low, high) = (scalar(edit, 0.0), scalar(edit, 6.0));
        output = op(edit, stablehlo::Clamp::NAME, &[low, output, high]);
    } else if name.contains("_relu_") {
        let low = scalar(edit, 0.0);
        output = op(edit, mhlo::BroadcastMaximum::NAME, &[output, low]);
    }
    edit.set_use(returned, output);
    if !edit.has_used_results(requantize.op()) {
        edit.erase(requantize.op());
    }
}
