//! Runs a TFLite op on integers if it stands between dequantize and quantize ops, then stores the weights so.
//!
//! `quantize(add(dequantize(a), dequantize(b)))` becomes `add(a, b)`.

mod absorb;
mod settings;
mod verify;
mod why_not;

use super::pairs::{self, TFL};
use super::rounding::{self, Arithmetic};
use crate::dialects::quant::{Storage, Uniform, is_quantized};
use crate::dialects::{arith, tfl};
use crate::ir::{Attr, Evidence, Op, PassResult, Reason, Trait, Type, Use, View, Why};
use crate::passes::tf::why_not::{refuse_all, refuse_patterns};
use crate::rewrite::{GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, UNUSED, apply_patterns};
use rustc_hash::{FxHashMap, FxHashSet};
use settings::Settings;

pub static PASS: Pass = Pass::new(
    "tfl-quantize",
    "Merges dequantize and quantize ops into the TFLite op between them, and stores marked weights as integers.",
    run,
)
.on_functions()
.explaining(obstacles)
.with_options(settings::OPTIONS)
.differing(
    "qdq-conversion-mode=Strict is not supported. An op with side effects whose results stay as they are, such as an \
     LSTM under dynamic range, is rewritten in place; the original leaves unused copies of it. The types that each \
     kernel accepts are not verified, and of TFLite's constant folds only those on shapes and plain arithmetic run.",
);

/// As many as MLIR's greedy driver makes.
const MAX_SWEEPS: usize = 10;

static ROUND_TRIP: Reason = Reason::new("round-trip", "{0} only undoes {1}, so {2} serves");
static RESTORED: Reason =
    Reason::new("restored-constant", "{0} feeds {1}, which stays float, so the constant is used as it was");
static SHARED: Reason = Reason::new("shared", "{0} stays float: it shares {1} with {2}, which stays float");
static DEQUANTIZES_ITSELF: Reason = Reason::new("takes-quantized-weight", "{0} can dequantize {1} itself");
static STORED: Reason =
    Reason::new("stored-constant", "{0} takes a constant, so it is done now; the largest error is {1}");
static MISMATCH: Reason = Reason::new("mismatched-type", "{0} stays: the constant cannot be stored as {1}");

fn run(rw: &mut Rewriter, function: Op, options: &Options) -> PassResult {
    let settings = Settings::read(options).map_err(|message| rw.error(function, message))?;
    let mut sweep = Sweep { settings: &settings, refused: FxHashSet::default(), settled: FxHashMap::default() };
    for _ in 0..MAX_SWEEPS {
        let before = rw.rewrite_count();
        sweep.settled.clear();
        // From the last op to the first: the float copies that numeric verification makes depend on the order.
        for op in rw.walk_post_order(function).collect::<Vec<_>>().into_iter().rev() {
            if op != function && !rw.is_erased(op) {
                sweep.visit(rw, op)?;
            }
        }
        apply_patterns(rw, function, &[], GreedyConfig::DEFAULT)?;
        if rw.rewrite_count() == before {
            break;
        }
    }
    with_store_pattern(options, |patterns| apply_patterns(rw, function, patterns, GreedyConfig::DEFAULT))?;
    if options.flag(settings::WHOLE_MODEL) {
        verify::remove_marks(rw, function)?;
    }
    Ok(())
}

fn with_store_pattern<T>(options: &Options, work: impl FnOnce(&[Pattern]) -> T) -> T {
    let arithmetic = if options.flag(settings::LEGACY) { Arithmetic::Legacy } else { Arithmetic::Double };
    let store = |rw: &mut Rewriter, op| store_constant(rw, tfl::Quantize::wrap(op), arithmetic);
    work(&[Pattern::new("store-constant", tfl::Quantize::NAMES, &store).needing("a constant of floats as its input")])
}

fn obstacles(rw: &mut Rewriter, function: Op, op: Op, options: &Options) {
    if let Ok(settings) = Settings::read(options)
        && op != function
    {
        let all = why_not::obstacles(rw, op, &settings);
        refuse_all(rw, all);
    }
    with_store_pattern(options, |patterns| refuse_patterns(rw, function, op, patterns));
}

struct Sweep<'a> {
    settings: &'a Settings<'a>,
    /// An op is reached from each of its neighbours in each sweep; one refusal is enough.
    refused: FxHashSet<Op>,
    /// This sweep's attempts that changed nothing, so that an op is not checked again from each operand.
    settled: FxHashMap<Op, bool>,
}

impl Sweep<'_> {
    fn visit(&mut self, rw: &mut Rewriter, op: Op) -> PassResult {
        match rw.name(op) {
            _ if rw.is_trivially_dead(op) => rw.rewrite(UNUSED.of(op), |edit| edit.erase(op)),
            tfl::Quantize::NAME => self.visit_quantize(rw, tfl::Quantize::wrap(op)),
            tfl::Dequantize::NAME => self.visit_dequantize(rw, tfl::Dequantize::wrap(op)),
            _ if self.settings.folds_weights
                && let Some(kernel) = tfl::SelfDequantizing::cast(rw, op) =>
            {
                take_quantized_weight(rw, kernel)
            }
            _ => Ok(()),
        }
    }

    fn visit_quantize(&mut self, rw: &mut Rewriter, quantize: tfl::Quantize) -> PassResult {
        let input = quantize.input(rw);
        let Some(producer) = rw.defining_op(input) else { return Ok(()) };
        if let Some(source) = TFL.source(rw, input) {
            if rw.ty(source) != rw.ty(quantize.output(rw)) {
                return Ok(());
            }
            let why = ROUND_TRIP.of((quantize, producer, source)).seeing(Evidence::DefiningOp(input));
            return rw.rewrite(why, |edit| edit.replace_op(quantize.op(), &[source]));
        }
        if !self.settings.is_dynamic_range
            && !is_quantized(rw.ty(input))
            && !rw.has_trait(producer, Trait::ConstantLike)
        {
            self.attempt(rw, producer)?;
        }
        Ok(())
    }

    /// Tries each user in turn, and stops at the first that stays float.
    fn visit_dequantize(&mut self, rw: &mut Rewriter, dequantize: tfl::Dequantize) -> PassResult {
        let value = dequantize.output(rw);
        let uses: Vec<(Use, Op)> = rw.uses(value).map(|operand| (operand, rw.owner(operand))).collect();
        for (index, &(operand, user)) in uses.iter().enumerate() {
            if rw.is_erased(user) || rw.used_value(operand) != value || self.attempt_once(rw, user)? {
                continue;
            }
            for &(_, untried) in &uses[index + 1..] {
                if untried != user && !absorb::is_boundary(rw, untried) {
                    self.refuse(rw, untried, SHARED.of((untried, value, user)).seeing(Evidence::Users(value)));
                }
            }
            return restore_constant(rw, dequantize, user);
        }
        Ok(())
    }

    fn attempt_once(&mut self, rw: &mut Rewriter, op: Op) -> PassResult<bool> {
        if let Some(&outcome) = self.settled.get(&op) {
            return Ok(outcome);
        }
        let before = rw.rewrite_count();
        let outcome = self.attempt(rw, op)?;
        if rw.rewrite_count() == before {
            self.settled.insert(op, outcome);
        }
        Ok(outcome)
    }

    /// Says whether the op is as quantized as it can be.
    fn attempt(&mut self, rw: &mut Rewriter, op: Op) -> PassResult<bool> {
        if absorb::is_boundary(rw, op) {
            return Ok(false);
        }
        if !self.settings.is_quantizable(rw, op) && self.settings.verifies_whole_model() {
            self.refuse(rw, op, absorb::NO_KERNEL.of(op).not_knowing(rw, op));
            return verify::copy_for_float_model(rw, op);
        }
        match absorb::plan(rw, op, self.settings) {
            Ok(_) if self.settings.verifier.is_some() && verify::is_verified(rw, op) => {}
            Ok(plan) => {
                if let Some(why) = plan.weights_only.clone() {
                    self.refuse(rw, op, why);
                }
                absorb::apply(rw, op, &plan, self.settings)?;
            }
            Err(why) => {
                self.refuse(rw, op, why);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn refuse(&mut self, rw: &mut Rewriter, op: Op, why: Why) {
        if self.refused.insert(op) {
            rw.refuse(why);
        }
    }
}

/// Takes the pair off a constant that a float op needs.
fn restore_constant(rw: &mut Rewriter, dequantize: tfl::Dequantize, float_user: Op) -> PassResult {
    let quantize = tfl::Quantize::defining(rw, dequantize.input(rw));
    let constant = quantize.and_then(|quantize| arith::Constant::defining(rw, quantize.input(rw)));
    let is_f32 = |value: &Attr| value.ty().and_then(Type::element) == Some(Type::f32());
    let Some(value) = constant.and_then(|constant| constant.value(rw)).filter(is_f32) else { return Ok(()) };
    let new = NewOp::new(tfl::PseudoConst::NAME)
        .attr(tfl::PseudoConst::ATTR.value, value)
        .results([rw.ty(dequantize.output(rw))]);
    let why = RESTORED.of((dequantize, float_user)).seeing(Evidence::Users(dequantize.output(rw)));
    rw.rewrite(why, |edit| edit.replace_with_new(dequantize.op(), new)).map(|_| ())
}

/// Two kernels accept a quantized weight beside float operands.
fn take_quantized_weight(rw: &mut Rewriter, kernel: tfl::SelfDequantizing) -> PassResult {
    let (op, weight) = (kernel.op(), kernel.weights(rw));
    let Some(source) = TFL.source(rw, weight) else { return Ok(()) };
    let is_lookup = tfl::EmbeddingLookup::is(rw, op);
    let is_accepted = match Storage::of(rw.ty(source).element_or_self()).map(|kept| (kept.is_signed, kept.width)) {
        Some((_, 8)) => true,
        Some((true, 4)) => is_lookup,
        Some((true, 16)) => !is_lookup,
        _ => false,
    };
    if !is_accepted || (is_lookup && rw.ty(tfl::EmbeddingLookup::wrap(op).output(rw)).element() != Some(Type::f32())) {
        return Ok(());
    }
    let why = DEQUANTIZES_ITSELF.of((op, source)).seeing(Evidence::DefiningOp(weight));
    rw.rewrite(why, |edit| edit.set_use(kernel.uses(edit).weights(), source))
}

fn store_constant(rw: &mut Rewriter, quantize: tfl::Quantize, arithmetic: Arithmetic) -> Option<PassResult> {
    let (input, qtype) = (quantize.input(rw), quantize.qtype(rw)?);
    let (reals, ty) = (pairs::float_constant(rw, input)?, qtype.as_type()?);
    let Some(rounded) = Uniform::of(ty).and_then(|uniform| rounding::quantize(reals, &uniform, arithmetic)) else {
        rw.refuse(MISMATCH.of((quantize, ty)));
        return None;
    };
    let why = STORED.of((quantize, rounded.error())).seeing(Evidence::DefiningOp(input));
    let names = tfl::PseudoQConst::ATTR;
    let mut new =
        NewOp::new(tfl::PseudoQConst::NAME).attr(names.qtype, qtype).attr(names.value, Attr::dense(rounded.stored));
    if let Some(mark) = rw.attr(quantize.op(), "volatile") {
        new = new.attr("volatile", mark);
    }
    Some(rw.rewrite(why, |edit| edit.replace_with_new(quantize.op(), new.results([ty]))).map(|_| ()))
}
