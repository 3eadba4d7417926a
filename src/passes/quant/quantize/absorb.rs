//! Decides whether one op can absorb the dequantize ops before it and the quantize ops after it, and does so.

use super::super::kernels;
use super::super::pairs::TFL;
use super::settings::{self, Settings};
use super::verify;
use crate::dialects::tfl;
use crate::ir::{Evidence, Ir, Location, Op, PassResult, Reason, Trait, Type, Value, View, Why};
use crate::rewrite::{At, Edit, Mapping, Rewriter};

static QUANTIZED: Reason = Reason::new(
    "quantized",
    "{0} has only dequantized floats coming in and quantized ones going out, so it runs on integers",
);
static HYBRID: Reason = Reason::new("dynamic-range", "{0} has a kernel for 8-bit weights, so it takes {1} as it is");
static COPIED: Reason =
    Reason::new("quantized-copy", "{0} gets a copy that runs on integers; it may have side effects, so it stays too");
static VERIFIED: Reason =
    Reason::new("verified-copy", "{0} gets a copy that runs on integers, and an op that compares the two");
pub static NO_KERNEL: Reason = Reason::new("no-quantized-form", "{0} has no quantized form");
static BLOCKED: Reason = Reason::new("blocked", "{0} stays float, as {1} asks");
static FLOAT_OPERAND: Reason = Reason::new("float-operand", "{0} stays float: {1} does not come from a dequantize op");
static FLOAT_RESULT: Reason = Reason::new("float-result", "{0} stays float: {1} does not go to just one quantize op");
static WEIGHTS_ONLY: Reason =
    Reason::new("weights-only", "{0} has its weights dequantized before it runs, because of {1}");

const MAX_COPIED_OPERANDS: usize = 64;

pub struct Plan {
    pub operands: Vec<Value>,
    /// For each result, the quantize op that it absorbs.
    quantizes: Vec<Option<tfl::Quantize>>,
    /// Why an op under dynamic range keeps its dequantize ops.
    pub weights_only: Option<Why>,
    is_hybrid: bool,
}

/// Where the quantized part of a model ends by its nature, so that no refusal is called for.
pub fn is_boundary(ir: &Ir, op: Op) -> bool {
    tfl::Quantize::is(ir, op) || tfl::Dequantize::is(ir, op) || ir.has_trait(op, Trait::Terminator)
}

/// Looks at one op under the pass's settings.
struct Candidate<'a> {
    ir: &'a Ir,
    op: Op,
    is_hybrid: bool,
    /// What keeps an op under dynamic range from taking its weights in 8 bits.
    weights_only: Option<&'static str>,
    keeps_results: bool,
}

impl<'a> Candidate<'a> {
    fn new(ir: &'a Ir, op: Op, settings: &Settings) -> Self {
        let is_hybrid = settings.is_dynamic_range
            && (kernels::dynamic_range(ir.name(op)).is_some() || settings.custom_op(ir, op).is_some());
        let weights_only = is_hybrid.then(|| weights_only_cause(ir, op, settings)).flatten();
        Self { ir, op, is_hybrid, weights_only, keeps_results: kernels::keeps_float_results(ir, op) }
    }

    fn may_stay(&self, value: Value) -> bool {
        self.is_hybrid || self.ir.ty(value).element_or_self() != Type::f32()
    }

    /// What the op takes in place of this operand.
    fn operand(&self, value: Value) -> Result<Value, Why> {
        match TFL.source(self.ir, value) {
            Some(source) if self.weights_only.is_none() => Ok(source),
            _ if self.may_stay(value) => Ok(value),
            _ => Err(FLOAT_OPERAND.of((self.op, value)).seeing(Evidence::DefiningOp(value))),
        }
    }

    /// The quantize op that this result absorbs.
    fn result(&self, value: Value) -> Result<Option<tfl::Quantize>, Why> {
        match self.ir.only_use(value).and_then(|only| tfl::Quantize::cast(self.ir, self.ir.owner(only))) {
            _ if self.keeps_results => Ok(None),
            None if !self.may_stay(value) => Err(FLOAT_RESULT.of((self.op, value)).seeing(Evidence::Users(value))),
            quantize => Ok(quantize),
        }
    }
}

/// What keeps the op float, whatever stands around it.
fn bans(ir: &Ir, op: Op, settings: &Settings) -> impl Iterator<Item = Why> {
    let is_blocked = !settings.is_dynamic_range && settings.lists(settings::BLOCKED_OPS, ir.name(op));
    let is_place_blocked = location_name(ir, op).is_some_and(|name| settings.lists(settings::BLOCKED_LOCATIONS, name));
    let bans = [
        (!settings.is_quantizable(ir, op)).then(|| NO_KERNEL.of(op).not_knowing(ir, op)),
        is_blocked.then(|| BLOCKED.of((op, settings::BLOCKED_OPS))),
        is_place_blocked.then(|| BLOCKED.of((op, settings::BLOCKED_LOCATIONS))),
    ];
    bans.into_iter().flatten()
}

/// Stops at the first obstacle, as a wide op is tried from each of its neighbours.
pub fn plan(ir: &Ir, op: Op, settings: &Settings) -> Result<Plan, Why> {
    if let Some(why) = bans(ir, op, settings).next() {
        return Err(why);
    }
    let candidate = Candidate::new(ir, op, settings);
    Ok(Plan {
        operands: ir.operands(op).map(|value| candidate.operand(value)).collect::<Result<_, _>>()?,
        quantizes: ir.results(op).map(|value| candidate.result(value)).collect::<Result<_, _>>()?,
        weights_only: candidate.weights_only.map(|cause| WEIGHTS_ONLY.of((op, cause))),
        is_hybrid: candidate.is_hybrid,
    })
}

/// All that `plan` can fail on.
pub fn obstacles(ir: &Ir, op: Op, settings: &Settings) -> Vec<Why> {
    let candidate = Candidate::new(ir, op, settings);
    let operands = ir.operands(op).filter_map(|value| candidate.operand(value).err());
    let results = ir.results(op).filter_map(|value| candidate.result(value).err());
    bans(ir, op, settings).chain(operands).chain(results).collect()
}

impl Plan {
    pub fn absorbs_nothing(&self, ir: &Ir, op: Op) -> bool {
        ir.operands(op).eq(self.operands.iter().copied()) && self.quantizes.iter().all(Option::is_none)
    }
}

fn location_name(ir: &Ir, op: Op) -> Option<&'static str> {
    match ir.location(op)?.as_location()? {
        Location::Name { name, .. } => name.as_str(),
        _ => None,
    }
}

fn weights_only_cause(ir: &Ir, op: Op, settings: &Settings) -> Option<&'static str> {
    if let Some(option) =
        [settings::FLOAT16, settings::WEIGHTS_ONLY].into_iter().find(|name| settings.options.flag(name))
    {
        Some(option)
    } else if settings.lists(settings::BLOCKED_OPS, kernels::custom_code(ir, op).unwrap_or(ir.name(op))) {
        Some(settings::BLOCKED_OPS)
    } else if settings.custom_op(ir, op) == Some(true) {
        Some(settings::CUSTOM_OPS)
    } else {
        kernels::dynamic_range(ir.name(op)).filter(|kernel| !kernel.has_kernel).map(|_| "the lack of an 8-bit kernel")
    }
}

pub fn apply(rw: &mut Rewriter, op: Op, plan: &Plan, settings: &Settings) -> PassResult {
    let absorbed = rw.operands(op).zip(&plan.operands).find(|(old, new)| old != *new).map(|(old, &new)| (old, new));
    let has_quantizes = plan.quantizes.iter().any(Option::is_some);
    if absorbed.is_none() && !has_quantizes {
        return Ok(());
    }
    let seeing = |why: Why, ir: &Ir| {
        let before = absorbed.map(|(old, _)| Evidence::DefiningOp(old));
        let after = if has_quantizes { ir.results(op).next().map(Evidence::Users) } else { None };
        before.into_iter().chain(after).fold(why, Why::seeing)
    };
    if let Some(verifier) = settings.verifier
        && !kernels::keeps_float_results(rw, op)
    {
        return rw.rewrite(seeing(VERIFIED.of(op), rw), |edit| {
            let copy = quantized_copy(edit, op, plan);
            verify::compare(edit, op, copy, verifier, settings.verifies_whole_model());
        });
    }
    // The original then makes another copy from each operand, which for a wide op would be a quadratic amount.
    if has_quantizes && plan.operands.len() <= MAX_COPIED_OPERANDS && !rw.would_be_trivially_dead(op) {
        return rw.rewrite(seeing(COPIED.of(op), rw), |edit| quantized_copy(edit, op, plan)).map(|_| ());
    }
    let why = match absorbed {
        Some((_, weight)) if plan.is_hybrid => HYBRID.of((op, weight)),
        _ => QUANTIZED.of(op),
    };
    rw.rewrite(seeing(why, rw), |edit| {
        let old_operands: Vec<Value> = edit.operands(op).collect();
        rewire(edit, op, plan);
        plan.quantizes.iter().flatten().for_each(|quantize| edit.erase(quantize.op()));
        for value in old_operands {
            if let Some(unused) =
                edit.defined_by(value, tfl::Dequantize::NAME).filter(|&op| !edit.is_erased(op) && !edit.is_used(value))
            {
                edit.erase(unused);
            }
        }
    })
}

/// Gives `op` the plan's operands, and the types and uses of its quantize ops.
fn rewire(edit: &mut Edit, op: Op, plan: &Plan) {
    for (index, &value) in plan.operands.iter().enumerate() {
        if edit.operand(op, index) != value {
            edit.set_operand(op, index, value);
        }
    }
    for (result, quantize) in edit.results(op).zip(&plan.quantizes) {
        if let Some(quantized) = quantize.map(|quantize| quantize.output(edit)) {
            edit.set_type(result, edit.ty(quantized));
            edit.replace_all_uses(quantized, result);
        }
    }
}

fn quantized_copy(edit: &mut Edit, op: Op, plan: &Plan) -> Op {
    let copy = edit.clone_op(op, At::After(op), &mut Mapping::default());
    rewire(edit, copy, plan);
    for ((old, new), quantize) in edit.results(op).zip(edit.results(copy)).zip(&plan.quantizes) {
        if quantize.is_none() {
            edit.replace_all_uses(old, new);
        }
    }
    copy
}
