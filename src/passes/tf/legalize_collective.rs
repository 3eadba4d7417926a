//! Lowers TensorFlow's all-reduce ops to `mhlo.all_reduce`, and notes the one group that they use on the module.

use super::why_not::{self, both, refuse_patterns};
use crate::dialects::{builtin, mhlo, tf};
use crate::ir::limits::MAX_FOLDED_ELEMENTS;
use crate::ir::{Attr, Dense, Evidence, Ir, Op, PassResult, Reason, Severity, Type, Value, View, Why};
use crate::rewrite::{At, Edit, GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, apply_patterns};
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};

pub static PASS: Pass =
    Pass::new("xla-legalize-tf-collective", "Lowers TensorFlow's collective ops to mhlo.all_reduce.", run)
        .on_modules()
        .explaining(obstacles)
        .differing(super::FOLDS_FEWER);

static LOWERED: Reason =
    Reason::new("lowered", "{0} reduces over the constant groups {1}, so it becomes an mhlo.all_reduce");
static RESOLVED: Reason =
    Reason::new("group-resolved", "{0} assigns the constant groups {1}, so its results are constants");
static VARIABLE: Reason = Reason::new("not-constant", "{0} takes its {2} from {1}, which is no constant of integers");
static MISSHAPEN: Reason = Reason::new("bad-shape", "{0} takes its {2} from {1}, which is not {3}");
static MIXED: Reason = Reason::new("mixed-groups", "{0} takes its group's size from {1}, but its key from elsewhere");
static CONFLICT: Reason = Reason::new("other-group", "{0} needs {1} to be {2}, but the module already has {3}");
static UNKNOWN_OP: Reason = Reason::new("unknown-reduction", "{0} has {1} = {2}, which XLA has no reduction for");

const GROUP_ATTRS: [&str; 2] = ["tf2xla.collective_info.group_size", "tf2xla.collective_info.group_key"];
/// Above the channels that XLA's other users take.
const FIRST_CHANNEL: i64 = 10_000;

/// As in TensorFlow, an op that cannot be lowered gets an error but does not fail the pass.
struct Rejection {
    why: Why,
    message: String,
}

type Checked<T> = why_not::Checked<T, Rejection>;

fn reject<T>(why: Why, message: impl Into<String>) -> Checked<T> {
    Err(vec![Rejection { why, message: message.into() }])
}

struct Reduction {
    groups: Dense,
    /// The values for `GROUP_ATTRS`.
    group_info: [Attr; 2],
    crosses_partitions: bool,
    combiner: &'static str,
    is_mean: bool,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    with_patterns(|patterns| apply_patterns(rw, module, patterns, GreedyConfig::DEFAULT).map(drop))
}

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    with_patterns(|patterns| refuse_patterns(rw, module, op, patterns));
}

fn with_patterns<T>(work: impl FnOnce(&[Pattern]) -> T) -> T {
    let (channel, reported) = (Cell::new(FIRST_CHANNEL), RefCell::new(FxHashSet::default()));
    let lower = |rw: &mut Rewriter, op| {
        let outcome = match tf::CollectiveAssignGroupV2::cast(rw, op) {
            Some(assign) => {
                assigned_groups(rw, op, assign.group_assignment(rw)).map(|groups| resolve(rw, assign, groups))
            }
            None => reduction(rw, op)
                .map(|reduction| lower(rw, tf::AllReduce::wrap(op), reduction, channel.replace(channel.get() + 1))),
        };
        let rejections = match outcome {
            Ok(result) => return Some(result),
            Err(rejections) => rejections,
        };
        for Rejection { why, message } in rejections {
            if reported.borrow_mut().insert(op) {
                rw.report(op, Severity::Error, format_args!("'{}' op {message}", rw.name(op)));
            }
            rw.refuse(why);
        }
        None
    };
    let roots = [tf::CollectiveAssignGroupV2::NAME, tf::CollectiveReduceV2::NAME, tf::XlaAllReduce::NAME];
    work(&[Pattern::new("lower-collective", &roots, &lower)])
}

fn integers(ir: &Ir, op: Op, value: Value, role: &'static str) -> Checked<&'static Dense> {
    match ir.constant(value).and_then(Attr::as_dense).filter(|dense| dense.ty().element_or_self().is_int()) {
        Some(dense) => Ok(dense),
        None => {
            let why = VARIABLE.of((op, value, role)).seeing(Evidence::DefiningOp(value));
            reject(why, format!("expects {role} to be a compile time constant"))
        }
    }
}

fn assigned_groups(ir: &Ir, op: Op, assignment: Value) -> Checked<Dense> {
    let groups = integers(ir, op, assignment, "group_assignment")?;
    if groups.ty().rank() != Some(2) || groups.len() > MAX_FOLDED_ELEMENTS {
        let message = format!(
            "group_assignment should have rank 2 and at most {MAX_FOLDED_ELEMENTS} entries, got {}",
            groups.ty()
        );
        return reject(MISSHAPEN.of((op, assignment, "group_assignment", "a matrix of replicas")), message);
    }
    Ok(Dense::from_i64s(groups.ty().with_element(Type::i64()), groups.to_i64s().unwrap_or_default()))
}

fn assigned_info(groups: &Dense) -> [Attr; 2] {
    [Attr::i32(groups.len() as i32), Attr::i32(0)]
}

fn scalar(ir: &Ir, op: Op, value: Value, role: &'static str) -> Checked<Attr> {
    let dense = integers(ir, op, value, role)?;
    match dense.attr_at(0) {
        Some(number) if dense.len() == 1 => Ok(number),
        _ => reject(MISSHAPEN.of((op, value, role, "a scalar")), format!("{role} must be a scalar")),
    }
}

/// The groups of a `tf.CollectiveReduceV2`, their description, and whether they cross partitions.
fn collective_groups(ir: &Ir, reduce: tf::CollectiveReduceV2) -> Checked<(Dense, [Attr; 2], bool)> {
    let (op, size, key) = (reduce.op(), reduce.group_size(ir), reduce.group_key(ir));
    if let Some(assign) = tf::CollectiveAssignGroupV2::defining(ir, size) {
        if ir.defining_op(key) != Some(assign.op()) {
            let why = MIXED.of((op, assign)).seeing(Evidence::DefiningOp(key));
            return reject(why, "group_size and group_key must come from the same CollectiveAssignGroupV2 op");
        }
        let groups = assigned_groups(ir, op, assign.group_assignment(ir))?;
        let info = assigned_info(&groups);
        return Ok((groups, info, false));
    }
    let info: [Attr; 2] = both(scalar(ir, op, size, "group_size"), scalar(ir, op, key, "group_key"))?.into();
    match info[0].as_i64().filter(|count| (0..=MAX_FOLDED_ELEMENTS as i64).contains(count)) {
        Some(count) => Ok((Dense::from_i64s(Type::tensor(&[1, count], Type::i64()), 0..count), info, true)),
        None => {
            let why = MISSHAPEN.of((op, size, "group_size", "a possible number of replicas"));
            reject(why, format!("group_size must lie between 0 and {MAX_FOLDED_ELEMENTS}"))
        }
    }
}

fn choice<T: Copy>(ir: &Ir, op: Op, name: &'static str, choices: &[(&str, T)]) -> Checked<T> {
    let word = ir.str_attr(op, name).unwrap_or_default();
    match choices.iter().find(|choice| choice.0 == word) {
        Some(choice) => Ok(choice.1),
        None => {
            let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            reject(
                UNKNOWN_OP.of((op, name, word)),
                format!("invalid {name} {word}, want one of [{}]", words.join(", ")),
            )
        }
    }
}

fn reduction(ir: &Ir, op: Op) -> Checked<Reduction> {
    const COMBINERS: [(&str, &str); 5] = [
        ("Add", mhlo::Add::NAME),
        ("Mul", mhlo::Multiply::NAME),
        ("Min", mhlo::Minimum::NAME),
        ("Max", mhlo::Maximum::NAME),
        ("Mean", mhlo::Add::NAME),
    ];
    let (groups, method) = if let Some(reduce) = tf::XlaAllReduce::cast(ir, op) {
        let groups = assigned_groups(ir, op, reduce.group_assignment(ir)).map(|groups| {
            let info = assigned_info(&groups);
            (groups, info, reduce.mode(ir) != Some("CrossReplica"))
        });
        let combiner = choice(ir, op, tf::XlaAllReduce::ATTR.reduce_op, &COMBINERS);
        (groups, combiner.map(|combiner| (combiner, reduce.reduce_op(ir) == Some("Mean"))))
    } else {
        let combiner = choice(ir, op, tf::CollectiveReduceV2::ATTR.merge_op, &COMBINERS[..4]);
        let is_mean = choice(ir, op, tf::CollectiveReduceV2::ATTR.final_op, &[("Id", false), ("Div", true)]);
        (collective_groups(ir, tf::CollectiveReduceV2::wrap(op)), both(combiner, is_mean))
    };
    let agreement = match groups {
        Ok((_, [size, key], _)) => {
            both(check_noted(ir, op, GROUP_ATTRS[0], size), check_noted(ir, op, GROUP_ATTRS[1], key)).map(drop)
        }
        Err(_) => Ok(()),
    };
    let (((groups, group_info, crosses_partitions), (combiner, is_mean)), ()) = both(both(groups, method), agreement)?;
    Ok(Reduction { groups, group_info, crosses_partitions, combiner, is_mean })
}

/// Checks that the module notes no other value under this name.
fn check_noted(ir: &Ir, op: Op, name: &'static str, wanted: Attr) -> Checked<()> {
    let noted = builtin::Module::enclosing(ir, op).and_then(|module| ir.attr(module.op(), name));
    let Some(noted) = noted.filter(|&noted| noted != wanted) else { return Ok(()) };
    let [old, new] = [noted, wanted].map(|number| number.as_i64().unwrap_or_default());
    let message = format!(
        "module already contains an attribute {name}={old}, and overwriting it with a new value {new} is not allowed"
    );
    reject(CONFLICT.of((op, name, new, old)), message)
}

fn resolve(rw: &mut Rewriter, assign: tf::CollectiveAssignGroupV2, groups: Dense) -> PassResult {
    let (op, info) = (assign.op(), assigned_info(&groups));
    rw.rewrite(
        RESOLVED.of((op, Attr::dense(groups))).seeing(Evidence::DefiningOp(assign.group_assignment(rw))),
        |edit| {
            let constant = |number| tf::constant(Attr::dense(Dense::splat(Type::tensor(&[], Type::i32()), number)));
            let values = info.map(|number| edit.create_value(At::Before(op), constant(number)));
            edit.replace_op(op, &values);
        },
    )
}

fn lower(rw: &mut Rewriter, original: tf::AllReduce, reduction: Reduction, channel: i64) -> PassResult {
    let Reduction { groups, group_info, crosses_partitions, combiner, is_mean } = reduction;
    let (op, input) = (original.op(), original.input(rw));
    let group_size = groups.ty().shape().and_then(<[i64]>::last).copied().unwrap_or_default();
    let (scalar, groups) = (Type::tensor(&[], rw.ty(input).element_or_self()), Attr::dense(groups));
    let mut reduce = NewOp::new(mhlo::AllReduce::NAME)
        .operands([input])
        .results(rw.result_types(op))
        .attr(mhlo::AllReduce::ATTR.replica_groups, groups);
    if crosses_partitions {
        reduce = reduce.attr(
            mhlo::AllReduce::ATTR.channel_handle,
            Attr::dialect("mhlo.channel_handle", &[], &format!("<handle = {channel}, type = 1>")),
        );
    }
    let element = scalar.element_or_self();
    rw.require(
        op,
        element.is_int() || element.is_float(),
        format_args!("must reduce integers or floats, but got {element}"),
    )?;
    rw.rewrite(LOWERED.of((op, groups)).seeing(Evidence::DefiningOp(original.groups(rw))), |edit| {
        if let Some(module) = edit.enclosing(op, builtin::Module::NAME) {
            GROUP_ATTRS.into_iter().zip(group_info).for_each(|(name, value)| edit.set_attr(module, name, value));
        }
        let reduce = edit.create(At::Before(op), reduce.regions(1));
        let body = edit.create_block(mhlo::AllReduce::wrap(reduce).body(edit), None, &[scalar; 2]);
        let combined = NewOp::new(combiner).operands(edit.arguments(body).to_vec()).results([scalar]);
        let combined = edit.create_value(At::End(body), combined);
        edit.create(At::End(body), NewOp::new(mhlo::Return::NAME).operands([combined]));
        let last = if is_mean { divide(edit, reduce, scalar, group_size) } else { reduce };
        edit.replace_op_with(op, last);
    })
}

fn divide(edit: &mut Edit, sum: Op, scalar: Type, count: i64) -> Op {
    let count = if scalar.element_or_self().is_float() {
        Dense::from_f64s(scalar, [count as f64])
    } else {
        Dense::from_i64s(scalar, [count])
    };
    let count = edit.create(At::After(sum), mhlo::constant(count));
    let quotient = NewOp::new(mhlo::BroadcastDivide::NAME).operands(edit.results(sum).chain(edit.results(count)));
    edit.create(
        At::After(count),
        quotient
            .results(edit.result_types(sum))
            .attr(mhlo::BroadcastDivide::ATTR.broadcast_dimensions, Attr::i64_array(&[])),
    )
}
