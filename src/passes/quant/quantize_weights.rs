//! Stores a TensorFlow weight as 8-bit integers, and calls a new function that turns them back into floats.

use super::pairs::{self, NO_SCALE};
use super::rounding::{self, Arithmetic};
use super::scales;
use crate::analysis::callee_reference;
use crate::dialects::{func, tf};
use crate::ir::{
    Attr, Dense, Evidence, FUNCTION_TYPE, FloatKind, Ir, Op, PassResult, Reason, SYMBOL_NAME, SYMBOL_VISIBILITY,
    SymbolTables, Trait, Type, Use, Value, View,
};
use crate::passes::tf::why_not::{STAYS_ITSELF, entered_function, refuse_patterns};
use crate::rewrite::{At, Edit, GreedyConfig, NewOp, Options, Outcome, Pass, Pattern, Rewriter, apply_patterns};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::collections::VecDeque;

pub static PASS: Pass = Pass::new(
    "quant-quantize-weights",
    "Stores each constant that reaches a product, convolution or gather as 8-bit integers.",
    run,
)
.on_modules().looking_at("ops inside functions", |ir, op| func::Func::enclosing(ir, op).is_some()).explaining(obstacles)
.differing("A weight that holds an infinity or a NaN stays float. After 1,000 new functions, their names end in a number, not in ever more underscores.");

const RESTORER: &str = "composite_dequantize_uniform";
/// Past this many, names are numbered: their total length would grow with the square of their number.
const MAX_UNDERSCORES: usize = 1000;

static STORED: Reason = Reason::new(
    "stored-weight",
    "{0} reaches {1}, so it is stored in 8 bits and a call restores it; the largest error is {2}",
);
static NO_USER: Reason =
    Reason::new("no-quantized-form", "{0} stays float: it reaches no product, convolution or gather as it is");

fn takes_weights(name: &str) -> bool {
    const PRODUCTS: &[&str] = &[tf::MatMul::NAME, tf::BatchMatMulV2::NAME, tf::XlaDotV2::NAME, tf::Einsum::NAME];
    const CONVOLUTIONS: &[&str] =
        &[tf::Conv2D::NAME, tf::Conv3D::NAME, tf::DepthwiseConv2dNative::NAME, tf::XlaConvV2::NAME];
    const GATHERS: &[&str] = &[tf::Gather::NAME, tf::GatherV2::NAME, tf::XlaGather::NAME, tf::ResourceGather::NAME];
    [PRODUCTS, CONVOLUTIONS, GATHERS].iter().any(|names| names.contains(&name))
}

fn only_moves_data(name: &str) -> bool {
    matches!(
        name,
        tf::Identity::NAME
            | tf::Cast::NAME
            | tf::Reshape::NAME
            | tf::XlaSharding::NAME
            | tf::ExpandDims::NAME
            | tf::Squeeze::NAME
            | tf::Transpose::NAME
    )
}

#[derive(Default)]
struct State {
    symbols: SymbolTables,
    /// The name to try first. Each new function's has one more underscore.
    name: String,
    names_taken: usize,
    /// Values from which a whole search found no op that takes weights.
    dead_ends: FxHashSet<Value>,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let state = RefCell::new(State { name: RESTORER.to_owned(), ..State::default() });
    let mut next = rw.children(module).next();
    // The new functions come after the current one, and so get their turn to be simplified.
    while let Some(function) = next {
        let store = |rw: &mut Rewriter, op| state.borrow_mut().store_weight(rw, module, function, op);
        let patterns = [pattern(&store)];
        if func::Func::is(rw, function) && !apply_patterns(rw, function, &patterns, GreedyConfig::DEFAULT)? {
            return Err(rw.error(function, "quant-quantize-weights failed: its rewrites do not settle"));
        }
        next = rw.next_op(function);
    }
    Ok(())
}

fn pattern<'a>(store: &'a dyn Fn(&mut Rewriter, Op) -> Outcome) -> Pattern<'a> {
    Pattern::new("store-weight", tf::Const::NAMES, store)
        .needing("elements of f32 or bf16 that reach a product, convolution or gather")
}

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    let Some(function) = entered_function(rw, module, op) else { return };
    if takes_weights(rw.name(op)) {
        rw.refuse(STAYS_ITSELF.of((op, "stores the constants that reach it")));
    }
    let store = |rw: &mut Rewriter, op| State::default().store_weight(rw, module, function, op);
    refuse_patterns(rw, function, op, &[pattern(&store)]);
}

impl State {
    fn store_weight(&mut self, rw: &mut Rewriter, module: Op, function: Op, op: Op) -> Option<PassResult> {
        let weight = rw.results(op).next()?;
        let (reals, real_type) = (pairs::float_constant(rw, weight)?, rw.ty(weight));
        let element =
            real_type.element().filter(|ty| matches!(ty.float_kind(), Some(FloatKind::F32 | FloatKind::BF16)))?;
        let Some(consumer) = self.find_consumer(rw, weight) else {
            // The scales that this pass makes are no candidates.
            if rw.is_from_source(op) {
                let why = NO_USER.of(op).seeing(Evidence::Users(weight));
                rw.refuse(rw.users(weight).fold(why, |why, user| why.not_knowing(rw, user)));
            }
            return None;
        };
        let ty = scales::for_weight(reals, None).map_err(|cause| rw.refuse(NO_SCALE.of((op, cause)))).ok()?;
        let rounded = rounding::quantize(reals, &ty, Arithmetic::Double)?;
        while self.symbols.lookup(rw, module, &self.name).is_some() {
            self.names_taken += 1;
            match self.names_taken {
                ..=MAX_UNDERSCORES => self.name.push('_'),
                number => self.name = format!("{RESTORER}_{number}"),
            }
        }
        Some(rw.rewrite(STORED.of((op, consumer, rounded.error())).seeing(Evidence::Users(weight)), |edit| {
            let restorer = create_restorer(edit, At::After(function), &self.name, element, ty.grids[0].scale);
            self.symbols.insert(edit, restorer);
            let stored_type = real_type.with_element(Type::i8());
            let stored = constant(edit, At::Before(op), rounded.stored, stored_type);
            // The identity keeps later passes from folding the call back into a float constant.
            let guard = edit
                .create_value(At::Before(op), NewOp::new(tf::Identity::NAME).operands([stored]).results([stored_type]));
            let call = NewOp::new(tf::PartitionedCall::NAME).operands([guard]).results([real_type]);
            let names = tf::PartitionedCall::ATTR;
            let empty = [names.config, names.config_proto, names.executor_type];
            let call = empty.into_iter().fold(call, |call, name| call.attr(name, Attr::string("")));
            edit.replace_with_new(op, call.attr(names.f, Attr::symbol(&self.name)));
        }))
    }

    /// The nearest op that takes the value as a weight, through calls, loops and ops that only move data.
    fn find_consumer(&mut self, ir: &Ir, weight: Value) -> Option<Op> {
        let (mut queue, mut seen) = (VecDeque::from([weight]), FxHashSet::default());
        while let Some(value) = queue.pop_front() {
            if self.dead_ends.contains(&value) || !seen.insert(value) {
                continue;
            }
            for operand in ir.uses(value) {
                let user = ir.owner(operand);
                if takes_weights(ir.name(user)) {
                    return Some(user);
                } else if only_moves_data(ir.name(user)) {
                    queue.extend(ir.results(user));
                } else {
                    queue.extend(self.argument_for(ir, operand));
                }
            }
        }
        self.dead_ends.extend(seen);
        None
    }

    /// The argument of a callee or a loop's body that the operand becomes.
    fn argument_for(&mut self, ir: &Ir, operand: Use) -> Option<Value> {
        let user = ir.owner(operand);
        let is_loop = tf::While::is(ir, user);
        let callee = if is_loop { tf::While::wrap(user).body(ir) } else { callee_reference(ir, user) }?;
        let body = ir.body(self.symbols.resolve(ir, user, callee)?)?;
        let argument = *ir.arguments(body).get(ir.operand_number(operand))?;
        (!is_loop || is_passed_on(ir, argument)).then_some(argument)
    }
}

/// Whether a loop's body returns this argument as it came. As in TensorFlow, the first identity on it decides.
fn is_passed_on(ir: &Ir, argument: Value) -> bool {
    let ends_body = |op: Op| ir.has_trait(op, Trait::Terminator);
    let decider = ir.users(argument).find(|&user| ends_body(user) || tf::Identity::is(ir, user));
    decider.is_some_and(|op| ends_body(op) || ir.op_users(op).next().is_some_and(ends_body))
}

fn constant(edit: &mut Edit, at: At, value: Dense, ty: Type) -> Value {
    edit.create_value(at, NewOp::new(tf::Const::NAME).attr(tf::Const::ATTR.value, Attr::dense(value)).results([ty]))
}

/// A function that casts 8-bit integers to `element` and multiplies them by the scale.
fn create_restorer(edit: &mut Edit, at: At, name: &str, element: Type, scale: f64) -> Op {
    let (stored, real) = (Type::unranked_tensor(Type::i8()), Type::unranked_tensor(element));
    let function = NewOp::new(func::Func::NAME).regions(1).attr(SYMBOL_NAME, Attr::string(name));
    let function = function.attr(FUNCTION_TYPE, Attr::of_type(Type::function(&[stored], &[real])));
    let function = edit.create(at, function.attr(SYMBOL_VISIBILITY, Attr::string("private")));
    let body = edit.create_block(func::Func::wrap(function).body(edit), None, &[stored]);
    let (end, scalar) = (At::End(body), Type::tensor(&[], element));
    let scale = Dense::from_f64s(scalar, [f64::from(scale as f32)]);
    let scale = constant(edit, end, scale, if element == Type::f32() { scalar } else { real });
    let cast = NewOp::new(tf::Cast::NAME).operands([edit.arguments(body)[0]]).results([real]);
    let cast = edit.create_value(end, cast.attr(tf::Cast::ATTR.truncate, Attr::bool(false)));
    let product = edit.create_value(end, NewOp::new(tf::Mul::NAME).operands([cast, scale]).results([real]));
    edit.create(end, NewOp::new(func::Return::NAME).operands([product]));
    function
}
