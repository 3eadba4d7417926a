//! `convolution(x, filter) * scale` becomes `convolution(x, filter * scale)`, if filter and scale are constants.

use super::why_not::{ALONG_WITH, Checked, or_refuse, refuse_patterns, unless};
use crate::dialects::mhlo;
use crate::dialects::tf::broadcast_shapes;
use crate::ir::{Attr, Dense, Evidence, Ir, Op, PassResult, Reason, Type, Value, View};
use crate::rewrite::{At, GreedyConfig, NewOp, Options, Outcome, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass =
    Pass::new("fuse-mhlo-convolution-pass", "Folds a constant scale after an mhlo.convolution into its filter.", run)
        .on_functions()
        .explaining(obstacles)
        .differing(
            "A scale that is broadcast along another dimension than the last, or computed by another op, is left \
             alone; TensorFlow miscompiles or crashes. Of MHLO's folds, only those of add, multiply and broadcast run.",
        );

static FUSED: Reason =
    Reason::new("fused", "{0} scales each channel of {1} by the constant {2}, so the filter is scaled instead");
static VARIABLE_FILTER: Reason =
    Reason::new("filter-not-constant", "{0} scales a convolution whose filter {1} is no mhlo.constant");
static VARIABLE_SCALE: Reason =
    Reason::new("scale-not-constant", "{0} scales by {1}, which is no mhlo.constant or broadcast of one");
static NOT_PER_CHANNEL: Reason =
    Reason::new("not-per-channel", "{0} scales by {1}, which is not known to be one number for each channel");
static SHARED: Reason = Reason::new("several-uses", "{0} is not alone in using {2}: {1} needs it unscaled");
static OTHER_SHAPE: Reason =
    Reason::new("other-shape", "{0} broadcasts its scale to {1}, which is no shape.shape_of of {2}");
static NOT_SCALED: Reason = Reason::new("not-scaled", "{0} is not the left operand of an mhlo.multiply");

const PATTERNS: &[Pattern] = &[Pattern::new("scale-filter", mhlo::Multiply::NAMES, &try_fuse)
    .needing("a left operand that an mhlo.convolution gives")];

struct Match {
    product: mhlo::Multiply,
    convolution: mhlo::Convolution,
    scale: Value,
    /// The `shape.shape_of` that a dynamic broadcast takes its size from.
    shape_of: Option<mhlo::ShapeOf>,
}

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    apply_patterns(rw, function, PATTERNS, GreedyConfig::DEFAULT).map(drop)
}

fn try_fuse(rw: &mut Rewriter, op: Op) -> Outcome {
    let product = mhlo::Multiply::wrap(op);
    let found = find(rw, product, mhlo::Convolution::defining(rw, product.lhs(rw))?);
    or_refuse(rw, found).map(|found| fuse(rw, found))
}

fn obstacles(rw: &mut Rewriter, function: Op, op: Op, _: &Options) {
    if let Some(result) = mhlo::Convolution::cast(rw, op).map(|convolution| convolution.result(rw)) {
        let product =
            rw.users(result).filter_map(|user| mhlo::Multiply::cast(rw, user)).find(|it| it.lhs(rw) == result);
        if let Some(product) = product {
            rw.refuse(ALONG_WITH.of((op, product)));
            try_fuse(rw, product.op());
        } else {
            rw.refuse(NOT_SCALED.of(op).seeing(Evidence::Users(result)));
        }
    }
    refuse_patterns(rw, function, op, PATTERNS);
}

fn find(ir: &Ir, product: mhlo::Multiply, convolution: mhlo::Convolution) -> Checked<Match> {
    let (op, filter, factor, result) = (product.op(), convolution.rhs(ir), product.rhs(ir), product.lhs(ir));
    let mut obstacles = Vec::new();
    if !mhlo::Constant::defines(ir, filter) {
        obstacles.push(VARIABLE_FILTER.of((op, filter)).seeing(Evidence::DefiningOp(filter)));
    }
    let broadcast = mhlo::Broadcast::defining(ir, factor);
    let scale = broadcast.map_or(factor, |broadcast| broadcast.operand(ir));
    if !mhlo::Constant::defines(ir, scale) {
        obstacles.push(VARIABLE_SCALE.of((op, factor)).seeing(Evidence::DefiningOp(scale)));
    }
    if !is_per_channel(ir, filter, scale, broadcast) {
        obstacles.push(NOT_PER_CHANNEL.of((op, scale)));
    }
    let size = mhlo::DynamicBroadcastInDim::defining(ir, factor).map(|dynamic| dynamic.output_dimensions(ir));
    let shape_of = size.and_then(|size| mhlo::ShapeOf::defining(ir, size)).filter(|it| it.arg(ir) == result);
    if let (Some(size), None) = (size, shape_of) {
        obstacles.push(OTHER_SHAPE.of((op, size, convolution)).seeing(Evidence::DefiningOp(size)));
    }
    let other = ir.users(result).find(|&user| user != op && Some(user) != shape_of.map(View::op));
    obstacles.extend(other.map(|other| SHARED.of((op, other, convolution)).seeing(Evidence::Users(result))));
    unless(obstacles, Match { product, convolution, scale, shape_of })
}

fn is_per_channel(ir: &Ir, filter: Value, scale: Value, broadcast: Option<mhlo::Broadcast>) -> bool {
    let (Some(filter), Some(scale)) = (ir.ty(filter).shape(), ir.ty(scale).shape()) else { return false };
    let last_axis = |broadcast: mhlo::Broadcast| {
        broadcast.broadcast_dimensions(ir)?.as_dense()?.attr_at(scale.len().checked_sub(1)?)?.as_i64()
    };
    scale.iter().rev().skip(1).all(|&size| size == 1)
        && broadcast_shapes(filter, scale).is_some_and(|shape| shape == filter)
        && broadcast.and_then(last_axis).is_none_or(|axis| axis + 1 == filter.len() as i64)
}

fn fuse(rw: &mut Rewriter, Match { product, convolution, scale, shape_of }: Match) -> PassResult {
    let (input, filter) = (convolution.lhs(rw), convolution.rhs(rw));
    let (op, convolution) = (product.op(), convolution.op());
    let [rank, own] = [filter, scale].map(|value| rw.ty(value).rank().unwrap_or_default() as i64);
    let axes = Attr::dense(Dense::from_i64s(Type::tensor(&[own], Type::i64()), rank - own..rank));
    rw.rewrite(FUSED.of((op, convolution, scale)).seeing(Evidence::Uses(product.lhs(rw))), |edit| {
        // Whatever uses the shape may come before the product, so the dynamic form stays where the convolution is.
        let early = shape_of.filter(|shape_of| edit.op_users(shape_of.op()).any(|user| needs_earlier(edit, user, op)));
        let (at, ty) = (At::Before(if early.is_some() { convolution } else { op }), edit.ty(filter));
        let spread = NewOp::new(mhlo::BroadcastInDim::NAME)
            .operands([scale])
            .attr(mhlo::Broadcast::ATTR.broadcast_dimensions, axes);
        let spread = edit.create_value(at, spread.results([ty]));
        let scaled = edit.create_value(at, NewOp::new(mhlo::Multiply::NAME).operands([filter, spread]).results([ty]));
        let new = NewOp::like(edit, convolution).operands([input, scaled]).results(edit.result_types(convolution));
        let new = edit.create(at, new);
        let broadcast = edit.defining_op(product.rhs(edit));
        edit.replace_op_with(op, new);
        if let Some(shape_of) = shape_of {
            broadcast.filter(|&it| !edit.has_used_results(it)).into_iter().for_each(|it| edit.erase(it));
            edit.set_use(shape_of.uses(edit).arg(), mhlo::Convolution::wrap(new).result(edit));
            edit.move_op(shape_of.op(), At::After(new));
        }
        edit.note_replacement(convolution, new);
        edit.erase(convolution);
    })
}

/// Whether the user may run before the product, and is more than the product's own broadcast.
fn needs_earlier(ir: &Ir, user: Op, product: Op) -> bool {
    let is_later = ir.parent_block(user) == ir.parent_block(product) && ir.is_before(product, user);
    !is_later && !ir.op_users(user).eq([product])
}
