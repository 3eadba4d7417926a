//! Turns a convolution or matrix product, its bias and perhaps its activation into one op.

use crate::dialects::{func, tf};
use crate::ir::{Attr, Evidence, FloatKind, Ir, Op, PassResult, Reason, View, Why};
use crate::rewrite::{At, GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass =
    Pass::new("tf-fused-kernel-matcher", "Fuses tf.Conv2D or tf.MatMul with its bias and activation.", run)
        .on_functions()
        .differing(super::FOLDS_FEWER);

static FUSED: Reason = Reason::new("fused", "{0} feeds only {1}, which feeds only {2}, so the three become one op");
static FUSED_BIAS: Reason = Reason::new("fused-bias", "{0} feeds only {1}, so the two become one op");
static SHARED_BIAS: Reason = Reason::new("bias-shared", "{0} stays apart, as {1} has other users too");
static NESTED: Reason = Reason::new("nested", "{0} lies inside {1}, and only ops directly in a function are fused");
static SHARED: Reason =
    Reason::new("several-uses", "{0} has {1} uses, and fusing would hide its result from all but one");
static NO_BIAS: Reason = Reason::new("no-bias", "{0} goes to {1}, and not as the value of a tf.BiasAdd");
static LAYOUTS: Reason = Reason::new("data-format", "{0} uses the layout {2}, but {1} uses {3}");
static ELEMENT: Reason = Reason::new("element-type", "{0} works on {1}, and the fused kernel only on {2}");
static GRADIENT: Reason =
    Reason::new("gradient", "{0} is marked as a gradient, which the fused kernel does not support");
static ON_GPU: Reason =
    Reason::new("gpu", "{0} is on a GPU, whose only fused kernel is a convolution with bias and tf.Relu");

struct Match {
    bias_add: tf::BiasAdd,
    activation: Option<tf::Activation>,
}

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let fuse = |rw: &mut Rewriter, op| match find(rw, tf::Contraction::wrap(op)) {
        Ok(found) => Some(fuse(rw, tf::Contraction::wrap(op), found)),
        Err(why) => {
            rw.refuse(why);
            None
        }
    };
    let patterns = [Pattern::new("fuse-contraction", tf::Contraction::NAMES, &fuse)];
    apply_patterns(rw, function, &patterns, GreedyConfig::DEFAULT).map(drop)
}

fn find(ir: &Ir, contraction: tf::Contraction) -> Result<Match, Why> {
    let (op, result) = (contraction.op(), contraction.output(ir));
    if let Some(parent) = ir.parent_op(op).filter(|&parent| !func::Func::is(ir, parent)) {
        return Err(NESTED.of((op, parent)).seeing(Evidence::ParentRegionOfOp(op)));
    }
    let only =
        ir.only_use(result).ok_or_else(|| SHARED.of((op, ir.uses(result).count())).seeing(Evidence::Uses(result)))?;
    let bias_add = tf::BiasAdd::cast(ir, ir.owner(only)).filter(|add| add.value(ir) == result);
    let bias_add = bias_add.ok_or_else(|| NO_BIAS.of((op, ir.owner(only))).seeing(Evidence::Uses(result)))?;
    let activation = ir.only_use(bias_add.output(ir)).and_then(|only| tf::Activation::cast(ir, ir.owner(only)));
    let found = Match { bias_add, activation };
    check_kernel_exists(ir, contraction, &found).map(|()| found)
}

fn check_kernel_exists(ir: &Ir, contraction: tf::Contraction, found: &Match) -> Result<(), Why> {
    let (op, is_convolution) = (contraction.op(), tf::Conv2D::is(ir, contraction.op()));
    if let Some(convolution) = tf::Conv2D::cast(ir, op) {
        let [own, of_bias] =
            [convolution.data_format(ir), found.bias_add.data_format(ir)].map(|it| it.unwrap_or("NHWC"));
        if own != of_bias {
            return Err(LAYOUTS.of((op, found.bias_add, own, of_bias)));
        }
    }
    let element = ir.ty(contraction.output(ir)).element_or_self();
    let (second, supported) =
        if is_convolution { (FloatKind::F64, "f32 and f64") } else { (FloatKind::BF16, "f32 and bf16") };
    if !element.float_kind().is_some_and(|kind| kind == FloatKind::F32 || kind == second) {
        return Err(ELEMENT.of((op, element, supported)));
    }
    if tf::MatMul::cast(ir, op).is_some_and(|product| [product.grad_a(ir), product.grad_b(ir)].contains(&Some(true))) {
        return Err(GRADIENT.of(op));
    }
    let names_gpu =
        |part: &str| matches!(part.strip_prefix("device:").unwrap_or(part).split(':').next(), Some("GPU" | "gpu"));
    let is_on_gpu =
        ir.str_attr(op, "device").is_some_and(|device| device.starts_with('/') && device.split('/').any(names_gpu));
    let has_gpu_kernel = is_convolution && found.activation.is_some_and(|activation| tf::Relu::is(ir, activation.op()));
    if is_on_gpu && !has_gpu_kernel { Err(ON_GPU.of(op)) } else { Ok(()) }
}

fn fuse(rw: &mut Rewriter, contraction: tf::Contraction, Match { bias_add, activation }: Match) -> PassResult {
    let (input, filter, result) = (contraction.input(rw), contraction.filter(rw), contraction.output(rw));
    let (bias, biased) = (bias_add.bias(rw), bias_add.output(rw));
    let (op, bias_add, activation) = (contraction.op(), bias_add.op(), activation.map(View::op));
    let last = activation.unwrap_or(bias_add);
    let names: Vec<Attr> =
        [bias_add].into_iter().chain(activation).map(|op| Attr::string(&rw.name(op)["tf.".len()..])).collect();
    let fused = if tf::Conv2D::is(rw, op) {
        NewOp::new(tf::FusedConv2D::NAME)
            .operand_groups(&[&[input], &[filter], &[bias], &[]])
            .attr(tf::FusedConv2D::ATTR.num_args, Attr::i64(1))
            .attr("TArgs", Attr::array(&[Attr::of_type(rw.ty(result).element_or_self())]))
    } else {
        NewOp::new(tf::FusedMatMul::NAME).operands([input, filter, bias])
    };
    let fused = fused.attrs(rw.attrs(op)).attr(tf::FusedContraction::ATTR.fused_ops, Attr::array(&names));
    let fused = fused.attr(tf::FusedContraction::ATTR.epsilon, Attr::f32(0.0)).results(rw.result_types(last));
    let left_out = rw.users(biased).find(|&user| activation.is_none() && tf::Activation::is(rw, user));
    left_out.into_iter().for_each(|user| rw.refuse(SHARED_BIAS.of((user, bias_add)).seeing(Evidence::Uses(biased))));
    let why = activation.map_or(FUSED_BIAS.of((op, bias_add)), |activation| FUSED.of((op, bias_add, activation)));
    rw.rewrite(why.seeing(Evidence::Uses(result)).seeing(Evidence::Uses(biased)), |edit| {
        let fused = edit.create(At::Before(bias_add), fused);
        edit.replace_op_with(last, fused);
        for part in [bias_add, op].into_iter().filter(|&part| part != last) {
            edit.note_replacement(part, fused);
            edit.erase(part);
        }
    })
}
