//! A quantize op followed by a dequantize op: how a float value is marked with the type that it is to have.

use super::rounding::{self, Arithmetic};
use super::scales;
use crate::dialects::quant::{self, Uniform};
use crate::dialects::tfl;
use crate::ir::{Attr, Dense, Evidence, Ir, Op, PassResult, Reason, Type, Use, Value, View};
use crate::passes::tf::why_not::{Checked, or_refuse};
use crate::rewrite::{At, Edit, NewOp, Rewriter};

static MARKED: Reason =
    Reason::new("marked-weight", "{0} is a weight of {1}, so it gets 8 bits with {2}; the largest error is {3}");
static REUSED: Reason = Reason::new("reused-pair", "{0} is already marked with the type that {1} needs");
static TOO_SMALL: Reason =
    Reason::new("too-small", "{0} stays float for {1}: it has {2} elements, and a weight needs {3}");
pub static NO_SCALE: Reason = Reason::new("no-scale", "{0} stays float: {1}");
pub static PLAIN_CONSTANT: Reason =
    Reason::new("plain-constant", "{0} becomes arith.constant, the form that weights have");
pub static NOT_A_WEIGHT: Reason =
    Reason::new("not-a-weight", "{0} stays float for {1}, whose operand {2} is no weight");
static STATS: Reason = Reason::new("dropped-statistics", "{0} describes an activation, and those stay float here");

pub const DIFFERENCES: &str =
    "A weight that holds an infinity or a NaN stays float. A skipped weight is a refusal, not a remark.";

/// What each pattern that marks weights needs.
pub const UNMARKED_WEIGHT: &str = "a constant of f32 elements, with a use that no quantize op marks yet";

/// The names that one dialect has for the two ops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pair {
    pub quantize: &'static str,
    pub dequantize: &'static str,
}

pub const TFL: Pair = Pair { quantize: tfl::Quantize::NAME, dequantize: tfl::Dequantize::NAME };
pub const TF: Pair = Pair { quantize: quant::TfQCast::NAME, dequantize: quant::TfDCast::NAME };

impl Pair {
    /// Gives the quantize op and the dequantized value.
    pub fn insert(self, edit: &mut Edit, at: At, value: Value, element: Type) -> (Op, Value) {
        let (real, quantized) = (edit.ty(value), edit.ty(value).with_element(element));
        let new = NewOp::new(self.quantize).operands([value]).results([quantized]);
        let quantize = edit
            .create(at, if self == TFL { new.attr(tfl::Quantize::ATTR.qtype, Attr::of_type(quantized)) } else { new });
        let new = NewOp::new(self.dequantize).operands(edit.results(quantize)).results([real]);
        (quantize, edit.create_value(At::After(quantize), new))
    }

    /// The quantized value that `value` is dequantized from.
    pub fn source(self, ir: &Ir, value: Value) -> Option<Value> {
        ir.operands(ir.defined_by(value, self.dequantize)?).next()
    }
}

/// The elements of a constant of floats.
pub fn float_constant(ir: &Ir, value: Value) -> Option<&'static Dense> {
    ir.constant(value)?.as_dense().filter(|dense| dense.ty().element_or_self().is_float())
}

/// A constant of f32 whose uses are being given quantize and dequantize pairs.
pub struct Weight {
    pub op: Op,
    pub value: Value,
    pub reals: &'static Dense,
    pair: Pair,
    /// For each axis asked for so far, the dequantized value, unless there is no scale.
    marked: Vec<(Option<usize>, Option<Value>)>,
}

impl Weight {
    pub fn of(ir: &Ir, op: Op, pair: Pair) -> Option<Self> {
        let value = ir.results(op).next()?;
        let reals = float_constant(ir, value)?;
        (ir.ty(value).element() == Some(Type::f32())).then(|| Self { op, value, reals, pair, marked: Vec::new() })
    }

    pub fn size(&self) -> i64 {
        self.reals.ty().element_count().map_or(i64::MAX, |count| count as i64)
    }

    pub fn check_size(&self, user: Op, least: i64) -> Checked<()> {
        if self.size() < least { Err(vec![TOO_SMALL.of((self.op, user, self.size(), least))]) } else { Ok(()) }
    }

    /// Puts a pair between the weight and this use, with a scale for each index of `axis` or else one for all.
    /// Says whether it did.
    pub fn mark(&mut self, rw: &mut Rewriter, operand: Use, axis: Option<usize>) -> PassResult<bool> {
        let user = rw.owner(operand);
        let reuse = |rw: &mut Rewriter, marked: Value| {
            let why = REUSED.of((self.op, user)).seeing(Evidence::Users(self.value));
            rw.rewrite(why, |edit| edit.set_use(operand, marked)).map(|()| true)
        };
        match self.marked.iter().rfind(|entry| entry.0 == axis) {
            Some(&(_, Some(marked))) if precedes(rw, marked, user) => return reuse(rw, marked),
            Some((_, None)) => return Ok(false),
            _ => {}
        }
        let Ok(ty) = scales::for_weight(self.reals, axis).map_err(|cause| rw.refuse(NO_SCALE.of((self.op, cause))))
        else {
            self.marked.push((axis, None));
            return Ok(false);
        };
        let element = ty.to_type();
        if let Some(marked) = self.existing_pair(rw, element, user) {
            self.marked.push((axis, Some(marked)));
            return reuse(rw, marked);
        }
        let rounded = rw.is_recording().then(|| rounding::quantize(self.reals, &ty, Arithmetic::Double)).flatten();
        let error = rounded.map_or("unknown".into(), |rounded| rounded.error());
        let why = MARKED.of((self.op, user, describe_scales(&ty), error)).seeing(Evidence::Uses(self.value));
        let marked = rw.rewrite(why, |edit| {
            let (_, marked) = self.pair.insert(edit, At::After(self.op), self.value, element);
            edit.set_use(operand, marked);
            marked
        })?;
        self.marked.push((axis, Some(marked)));
        Ok(true)
    }

    /// A pair of the input's that goes through this type and stands in front of `user`.
    fn existing_pair(&self, ir: &Ir, element: Type, user: Op) -> Option<Value> {
        let is_fit =
            |&op: &Op| ir.is(op, self.pair.quantize) && ir.result_types(op).all(|ty| ty.element() == Some(element));
        let ends = ir.users(self.value).filter(is_fit).flat_map(|op| ir.op_users(op));
        ends.filter(|&op| ir.is(op, self.pair.dequantize))
            .flat_map(|op| ir.results(op))
            .find(|&end| precedes(ir, end, user))
    }
}

/// Refuses each constant that the op takes, for whatever keeps it from being marked as a weight of this op.
pub fn refuse_weights_of<T>(
    rw: &mut Rewriter,
    op: Op,
    pair: Pair,
    check: impl Fn(&Rewriter, &Weight, Use) -> Checked<T>,
) {
    if rw.is(op, pair.quantize) {
        return;
    }
    for operand in rw.operand_uses(op) {
        if let Some(weight) = rw.defining_op(rw.used_value(operand)).and_then(|maker| Weight::of(rw, maker, pair)) {
            let checked = check(rw, &weight, operand);
            or_refuse(rw, checked);
        }
    }
}

/// Whether the user can see the value: it comes earlier in the same block, or stands in the entry block.
fn precedes(ir: &Ir, value: Value, user: Op) -> bool {
    let Some((op, block)) = ir.defining_op(value).zip(ir.value_block(value)) else { return false };
    match ir.ancestor_in_block(block, user) {
        Some(holder) => ir.is_before(op, holder),
        None => {
            ir.is_entry_block(block)
                && ir.block_region(block).is_some_and(|region| ir.ancestor_in_region(region, user).is_some())
        }
    }
}

fn describe_scales(ty: &Uniform) -> String {
    match ty.grids[..] {
        [grid] => format!("a scale of {}", crate::syntax::short_number(grid.scale)),
        _ => format!("a scale for each of {} channels", ty.grids.len()),
    }
}

/// Erases the ops of this name, which record the range of a value and pass it on.
pub fn drop_statistics(rw: &mut Rewriter, function: Op, name: &str) -> PassResult {
    for op in rw.collect_named(function, name) {
        let input = quant::Stats::wrap(op).arg(rw);
        rw.rewrite(STATS.of(op), |edit| edit.replace_op(op, &[input]))?;
    }
    Ok(())
}
