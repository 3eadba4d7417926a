//! Marks every float tensor that has no quantized type yet with one made from a fixed range.

use super::pairs::{self, TFL};
use super::rounding::{self, Arithmetic};
use super::{kernels, scales};
use crate::dialects::quant::{Granularity, Storage, Uniform};
use crate::dialects::tfl;
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Type, Value, View, Why};
use crate::passes::tf::why_not::{Checked, refuse_all, unless};
use crate::rewrite::{At, OptionDef, OptionKind, Options, Pass, Rewriter};

pub static PASS: Pass =
    Pass::new("tfl-default-quant", "Marks each float tensor that lacks a quantized type with a default one.", run)
        .on_functions()
        .looking_at("a function's f32 arguments, and ops outside tfl.custom_tf that give a tensor of f32", gives_floats)
        .with_options(&[
            OptionDef::new("default-min", OptionKind::Float, "-1.0", "The low end of the range."),
            OptionDef::new("default-max", OptionKind::Float, "1.0", "The high end of the range."),
            OptionDef::new("is-signed", OptionKind::Bool, "false", "Stores i8 instead of u8."),
        ])
        .differing("A function without a body is left alone; the original crashes on it.");

static DEFAULT: Reason = Reason::new("default-range", "{0} has no quantized type yet, so it gets {1}{2}");
static BIAS: Reason =
    Reason::new("bias-scale", "{0} is the bias of {1}, so its scale is the input's times the weight's: {2}{3}");
static MARKED: Reason = Reason::new("already-marked", "{0} already goes only to {1}");
static NO_KERNEL: Reason = Reason::new("no-quantized-form", "{0} has no quantized form, so its results stay float");
static FLOAT_FACTOR: Reason =
    Reason::new("float-factor", "{0} stays float: it is the bias of {1}, and {2} has no scale");
static NO_BIAS_SCALE: Reason =
    Reason::new("no-scale", "{0} stays float: the scales of the input and the weight of {1} do not combine");

static DEQUANTIZED: Reason =
    Reason::new("already-marked", "{0} gives the floats of a tensor that has its quantized type").routine();

fn is_float(ir: &Ir, value: Value) -> bool {
    ir.ty(value).is_tensor() && ir.ty(value).element() == Some(Type::f32())
}

fn gives_floats(ir: &Ir, op: Op) -> bool {
    ir.results(op).any(|result| is_float(ir, result)) && tfl::CustomTf::enclosing(ir, op).is_none()
}

fn run(rw: &mut Rewriter, function: Op, options: &Options) -> PassResult {
    let (min, max) = (options.float("default-min"), options.float("default-max"));
    let storage = Storage::full(options.flag("is-signed"), 8);
    let grids = vec![scales::grid_for_range(min, max, storage)];
    let default = scales::checked(Uniform { storage, expressed: Type::f32(), granularity: Granularity::Tensor, grids })
        .ok_or_else(|| {
            rw.error(function, format_args!("default-min={min} and default-max={max} give an illegal scale"))
        })?;
    let default_type = default.to_type();
    let (biases, others): (Vec<_>, Vec<_>) =
        unmarked_values(rw, function).into_iter().partition(|&value| bias_user(rw, value).is_some());
    for value in others {
        mark(rw, DEFAULT.of((value, default_type, error_note(rw, value, &default))), value, default_type)?;
    }
    // A bias takes its scale from the marks made above.
    for value in biases {
        let Some(user) = rw.users(value).next() else { continue };
        match bias_type(rw, value, user) {
            Ok(ty) => mark(rw, BIAS.of((value, user, ty.to_type(), error_note(rw, value, &ty))), value, ty.to_type())?,
            Err(obstacles) => refuse_all(rw, obstacles),
        }
    }
    Ok(())
}

fn unmarked_values(rw: &mut Rewriter, function: Op) -> Vec<Value> {
    let mut values = rw.body(function).map_or(Vec::new(), |body| rw.arguments(body).to_vec());
    for op in rw.walk_post_order(function).collect::<Vec<_>>() {
        if !gives_floats(rw, op) {
            continue;
        }
        if kernels::is_quantizable(rw, op) {
            values.extend(rw.results(op));
        } else if tfl::Dequantize::is(rw, op) {
            rw.refuse(DEQUANTIZED.of(op));
        } else {
            rw.refuse(NO_KERNEL.of(op).not_knowing(rw, op));
        }
    }
    values.retain(|&value| {
        let mark = rw.only_use(value).map(|only| rw.owner(only)).filter(|&user| tfl::Quantize::is(rw, user));
        if let Some(mark) = mark {
            rw.refuse(MARKED.of((value, mark)).seeing(Evidence::Users(value)));
        }
        mark.is_none() && is_float(rw, value)
    });
    values
}

fn bias_user(ir: &Ir, value: Value) -> Option<Op> {
    let is_bias = |user: Op, index: usize| kernels::bias(ir.name(user)).is_some_and(|(bias, _)| bias == index);
    ir.uses(value).find(|&operand| is_bias(ir.owner(operand), ir.operand_number(operand))).map(|found| ir.owner(found))
}

/// As in TensorFlow, `user` is the last of the value's users, and decides for all.
fn bias_type(ir: &Ir, bias: Value, user: Op) -> Checked<Uniform> {
    static SHARED: Reason =
        Reason::new("shared-bias", "{0} stays float: it is a bias, but its last user {1} takes none");
    let (_, factors) =
        kernels::bias(ir.name(user)).ok_or_else(|| vec![SHARED.of((bias, user)).seeing(Evidence::Users(bias))])?;
    let factor_type = |factor: Value| {
        let ty = TFL.source(ir, factor).and_then(|source| Uniform::of(ir.ty(source)));
        ty.ok_or_else(|| FLOAT_FACTOR.of((bias, user, factor)).seeing(Evidence::DefiningOp(factor)))
    };
    let factors = factors.iter().filter_map(|&index| ir.operands(user).nth(index)).map(factor_type);
    unless(factors.clone().filter_map(Result::err).collect(), ())?;
    scales::for_bias(&Vec::from_iter(factors.flatten())).ok_or_else(|| vec![NO_BIAS_SCALE.of((bias, user))])
}

/// For a constant, the end of a sentence that says what the type will cost it.
fn error_note(rw: &Rewriter, value: Value, ty: &Uniform) -> String {
    if !rw.is_recording() {
        return String::new();
    }
    let reals = pairs::float_constant(rw, value);
    let rounded = reals.and_then(|reals| rounding::quantize(reals, ty, Arithmetic::Double));
    let note = |error| format!("; the largest error is {}", crate::syntax::short_number(error));
    rounded.map_or(String::new(), |rounded| note(rounded.largest_error))
}

fn mark(rw: &mut Rewriter, why: Why, value: Value, element: Type) -> PassResult {
    let Some(at) = rw.defining_op(value).map(At::After).or_else(|| rw.argument_owner(value).map(At::Start)) else {
        return Ok(());
    };

    rw.rewrite(why.seeing(Evidence::Uses(value)), |edit| {
        let (quantize, marked) = TFL.insert(edit, at, value, element);
        edit.replace_uses_if(value, marked, |ir, operand| ir.owner(operand) != quantize);
    })
}
