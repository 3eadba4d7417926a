//! Turns a convolution or matrix product, its bias and perhaps its activation into one op.

use super::why_not::{ALONG_WITH, Checked, or_refuse, refuse_patterns, unless};
use crate::dialects::{func, tf};
use crate::ir::{Attr, Evidence, FloatKind, Ir, Op, PassResult, Reason, View, Why};
use crate::rewrite::{At, GreedyConfig, NewOp, Options, Outcome, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass =
    Pass::new("tf-fused-kernel-matcher", "Fuses tf.Conv2D or tf.MatMul with its bias and activation.", run)
        .on_functions()
        .explaining(obstacles)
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

static NO_CONTRACTION: Reason =
    Reason::new("no-contraction", "{0} adds its bias to {1}, which no tf.Conv2D or tf.MatMul gives");
static NOT_BIASED: Reason = Reason::new("not-biased", "{0} takes {1}, which no tf.BiasAdd gives");

const PATTERNS: &[Pattern] = &[Pattern::new("fuse-contraction", tf::Contraction::NAMES, &try_fuse)];

struct Match {
    bias_add: tf::BiasAdd,
    activation: Option<tf::Activation>,
}

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    apply_patterns(rw, function, PATTERNS, GreedyConfig::DEFAULT).map(drop)
}

fn try_fuse(rw: &mut Rewriter, op: Op) -> Outcome {
    let contraction = tf::Contraction::wrap(op);
    let found = find(rw, contraction);
    or_refuse(rw, found).map(|found| fuse(rw, contraction, found))
}

fn obstacles(rw: &mut Rewriter, function: Op, op: Op, _: &Options) {
    let mut bias_add = tf::BiasAdd::cast(rw, op);
    if let Some(input) = tf::Activation::cast(rw, op).map(|activation| activation.features(rw)) {
        bias_add = tf::BiasAdd::defining(rw, input);
        let maker = bias_add.map(View::op).or(tf::FusedContraction::defining(rw, input).map(View::op));
        if let Some(maker) = maker
            && !rw.has_one_use(input)
        {
            rw.refuse(SHARED_BIAS.of((op, maker)).seeing(Evidence::Uses(input)));
        } else if bias_add.is_none() {
            rw.refuse(NOT_BIASED.of((op, input)).seeing(Evidence::DefiningOp(input)));
        }
    }
    if let Some(bias_add) = bias_add {
        let value = bias_add.value(rw);
        if let Some(contraction) = tf::Contraction::defining(rw, value) {
            rw.refuse(ALONG_WITH.of((op, contraction)));
            try_fuse(rw, contraction.op());
        } else {
            rw.refuse(NO_CONTRACTION.of((bias_add, value)).seeing(Evidence::DefiningOp(value)));
        }
    }
    refuse_patterns(rw, function, op, PATTERNS);
}

fn find(ir: &Ir, contraction: tf::Contraction) -> Checked<Match> {
    let (op, result, mut obstacles) = (contraction.op(), contraction.output(ir), Vec::new());
    if let Some(parent) = ir.parent_op(op).filter(|&parent| !func::Func::is(ir, parent)) {
        obstacles.push(NESTED.of((op, parent)).seeing(Evidence::ParentRegionOfOp(op)));
    }
    if ir.uses(result).nth(1).is_some() {
        obstacles.push(SHARED.of((op, ir.uses(result).count())).seeing(Evidence::Uses(result)));
    }
    let bias_add = ir.users(result).filter_map(|user| tf::BiasAdd::cast(ir, user)).find(|add| add.value(ir) == result);
    if let (None, Some(user)) = (bias_add, ir.users(result).next()) {
        obstacles.push(NO_BIAS.of((op, user)).seeing(Evidence::Uses(result)));
    }
    let activation = bias_add.and_then(|add| tf::Activation::cast(ir, ir.owner(ir.only_use(add.output(ir))?)));
    obstacles.extend(kernel_obstacles(ir, contraction, bias_add, activation));
    match bias_add {
        Some(bias_add) => unless(obstacles, Match { bias_add, activation }),
        None => Err(obstacles),
    }
}

fn kernel_obstacles(
    ir: &Ir,
    contraction: tf::Contraction,
    bias_add: Option<tf::BiasAdd>,
    activation: Option<tf::Activation>,
) -> Vec<Why> {
    let (op, mut obstacles) = (contraction.op(), Vec::new());
    let convolution = tf::Conv2D::cast(ir, op);
    if let Some((convolution, bias_add)) = convolution.zip(bias_add) {
        let [own, of_bias] = [convolution.data_format(ir), bias_add.data_format(ir)].map(|it| it.unwrap_or("NHWC"));
        if own != of_bias {
            obstacles.push(LAYOUTS.of((op, bias_add, own, of_bias)));
        }
    }
    let element = ir.ty(contraction.output(ir)).element_or_self();
    let (second, supported) =
        if convolution.is_some() { (FloatKind::F64, "f32 and f64") } else { (FloatKind::BF16, "f32 and bf16") };
    if !element.float_kind().is_some_and(|kind| kind == FloatKind::F32 || kind == second) {
        obstacles.push(ELEMENT.of((op, element, supported)));
    }
    if tf::MatMul::cast(ir, op).is_some_and(|product| [product.grad_a(ir), product.grad_b(ir)].contains(&Some(true))) {
        obstacles.push(GRADIENT.of(op));
    }
    let names_gpu =
        |part: &str| matches!(part.strip_prefix("device:").unwrap_or(part).split(':').next(), Some("GPU" | "gpu"));
    let is_on_gpu =
        ir.str_attr(op, "device").is_some_and(|device| device.starts_with('/') && device.split('/').any(names_gpu));
    let has_gpu_kernel = convolution.is_some() && activation.is_some_and(|it| tf::Relu::is(ir, it.op()));
    if is_on_gpu && !has_gpu_kernel {
        obstacles.push(ON_GPU.of(op));
    }
    obstacles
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
