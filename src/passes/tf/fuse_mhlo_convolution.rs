//! `convolution(x, filter) * scale` becomes `convolution(x, filter * scale)`, if filter and scale are constants.

use crate::dialects::mhlo;
use crate::dialects::tf::broadcast_shapes;
use crate::ir::{Attr, Dense, Evidence, Ir, Op, PassResult, Reason, Type, Value, View, Why};
use crate::rewrite::{At, GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass =
    Pass::new("fuse-mhlo-convolution-pass", "Folds a constant scale after an mhlo.convolution into its filter.", run)
        .on_functions()
        .differing(
            "A scale that is broadcast along another dimension than the last, or computed by another op, is left \
             alone; TensorFlow miscompiles or crashes. Of MHLO's folds, only those of add, multiply and broadcast run.",
        );

static FUSED: Reason =
    Reason::new("fused", "{0} scales each channel of {1} by the constant {2}, so the filter is scaled instead");
static VARIABLE_FILTER: Reason =
    Reason::new("filter-not-constant", "{0} scales a convolution whose filter {1} is no constant");
static VARIABLE_SCALE: Reason =
    Reason::new("scale-not-constant", "{0} scales by {1}, which is no constant or broadcast of one");
static NOT_PER_CHANNEL: Reason =
    Reason::new("not-per-channel", "{0} scales by {1}, which is not one number for each channel");
static SHARED: Reason = Reason::new("several-uses", "{0} is not alone in using {2}: {1} needs it unscaled");
static OTHER_SHAPE: Reason =
    Reason::new("other-shape", "{0} broadcasts its scale to {1}, which is not the shape of {2}");

struct Match {
    product: mhlo::Multiply,
    convolution: mhlo::Convolution,
    scale: Value,
    /// The `shape.shape_of` that a dynamic broadcast takes its size from.
    shape_of: Option<mhlo::ShapeOf>,
}

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let fuse = |rw: &mut Rewriter, op| {
        let product = mhlo::Multiply::wrap(op);
        let found =
            find(rw, product, mhlo::Convolution::defining(rw, product.lhs(rw))?).map_err(|why| rw.refuse(why)).ok()?;
        Some(fuse(rw, found))
    };
    let patterns = [Pattern::new("scale-filter", mhlo::Multiply::NAMES, &fuse)];
    apply_patterns(rw, function, &patterns, GreedyConfig::DEFAULT).map(drop)
}

fn find(ir: &Ir, product: mhlo::Multiply, convolution: mhlo::Convolution) -> Result<Match, Why> {
    let (op, filter, factor, result) = (product.op(), convolution.rhs(ir), product.rhs(ir), product.lhs(ir));
    if !mhlo::Constant::defines(ir, filter) {
        return Err(VARIABLE_FILTER.of((op, filter)).seeing(Evidence::DefiningOp(filter)));
    }
    let broadcast = mhlo::Broadcast::defining(ir, factor);
    let scale = broadcast.map_or(factor, |broadcast| broadcast.operand(ir));
    if !mhlo::Constant::defines(ir, scale) {
        return Err(VARIABLE_SCALE.of((op, factor)).seeing(Evidence::DefiningOp(scale)));
    }
    if !is_per_channel(ir, filter, scale, broadcast) {
        return Err(NOT_PER_CHANNEL.of((op, scale)));
    }
    let measured = |dynamic: mhlo::DynamicBroadcastInDim| {
        let size = dynamic.output_dimensions(ir);
        let shape_of = mhlo::ShapeOf::defining(ir, size).filter(|shape_of| shape_of.arg(ir) == result);
        shape_of.ok_or_else(|| OTHER_SHAPE.of((op, size, convolution)).seeing(Evidence::DefiningOp(size)))
    };
    let shape_of = mhlo::DynamicBroadcastInDim::defining(ir, factor).map(measured).transpose()?;
    match ir.users(result).find(|&user| user != op && Some(user) != shape_of.map(View::op)) {
        Some(other) => Err(SHARED.of((op, other, convolution)).seeing(Evidence::Users(result))),
        None => Ok(Match { product, convolution, scale, shape_of }),
    }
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
