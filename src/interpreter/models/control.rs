//! Constants, tuples, tokens, calls, conditionals and loops.

use super::Table;
use super::job::Kernel::{Custom, Stored};
use super::job::{Job, Sees, bind, bind_many};
use super::kernels::fold::top;
use super::kernels::require;
use crate::dialects::stablehlo::dimensions::integers;
use crate::dialects::stablehlo::subject::Subject;
use crate::interpreter::{Body, Datum, Element, Machine, OrMalformed, Outcome, Site, Tensor, cannot_run, trap};
use crate::ir::{Attr, Op};

pub static OPS: Table = &[
    ("stablehlo.constant chlo.constant tf.Const tfl.pseudo_const tfl.pseudo_qconst", Custom(constant)),
    (
        "stablehlo.optimization_barrier stablehlo.copy sdy.sharding_constraint tf.Identity tf.IdentityN tf.Snapshot \
         tf.StopGradient tf.PreventGradient tf.EnsureShape tf.XlaSharding quantfork.stats quantization.stats",
        Custom(|site| site.forward()),
    ),
    ("stablehlo.after_all stablehlo.create_token tfl.no_value", Custom(|site| site.kernel1(|_, _| Ok(Datum::Token)))),
    ("tf.NoOp", Custom(|site| site.kernel(|_, _| Ok(Vec::new())))),
    ("stablehlo.tuple", Custom(|site| site.kernel1(|_, fields| Ok(Datum::tuple(fields))))),
    ("stablehlo.get_tuple_element", Custom(tuple_element)),
    ("stablehlo.composite", Custom(|site| call(site, "decomposition"))),
    ("tf.PartitionedCall tf.StatefulPartitionedCall tf.LegacyCall", Custom(|site| call(site, "f"))),
    ("tf_device.cluster_func", Custom(|site| call(site, "func"))),
    ("tf.XlaCallModule", Custom(|site| call(site, "_entry_function"))),
    ("stablehlo.custom_call", Custom(custom_call)),
    ("tf_executor.graph tf_executor.island tf_device.cluster tf_device.launch", Custom(inline)),
    ("stablehlo.if tf.IfRegion tfl.if", Custom(|site| regions(site).and_then(|parts| choose(site, parts, true)))),
    ("stablehlo.case tf.CaseRegion", Custom(|site| regions(site).and_then(|parts| choose(site, parts, false)))),
    ("stablehlo.while tf.WhileRegion tfl.while", Custom(|site| regions(site).and_then(|parts| repeat(site, parts)))),
    (
        "tf.If",
        Custom(|site| functions(site, &["then_branch", "else_branch"]).and_then(|parts| choose(site, parts, true))),
    ),
    ("tf.Case", Custom(|site| functions(site, &["branches"]).and_then(|parts| choose(site, parts, false)))),
    ("tf.While", Custom(|site| functions(site, &["cond", "body"]).and_then(|parts| repeat(site, parts)))),
    ("stablehlo.replica_id", Stored(|job| only_process(job, "mhlo.num_replicas"))),
    ("stablehlo.partition_id", Stored(|job| only_process(job, "mhlo.num_partitions"))),
    ("stablehlo.all_reduce stablehlo.all_gather stablehlo.all_to_all stablehlo.reduce_scatter", Custom(collective)),
    (
        "stablehlo.rng stablehlo.rng_bit_generator",
        Custom(|_| Err(cannot_run("gives numbers that each implementation chooses"))),
    ),
    (
        "tf.Placeholder",
        Custom(|_| Err(cannot_run("has no value unless one is fed: make it an argument of the function"))),
    ),
];

fn attr(site: &Site, name: &str) -> Outcome<Attr> {
    Subject { ir: site.ir, op: site.op }.attr(name).map_or_else(|| site.attr(name), Ok)
}

fn constant(site: &mut Site) -> Outcome<()> {
    site.constant(attr(site, "value")?)
}

fn tuple_element(site: &mut Site) -> Outcome<()> {
    let index = attr(site, "index")?.as_i64().and_then(|index| usize::try_from(index).ok()).or_malformed()?;
    site.kernel1(move |_, operands| operands.first().or_malformed()?.fields()?.get(index).cloned().or_malformed())
}

fn call(site: &mut Site, name: &str) -> Outcome<()> {
    let function = site.callee(attr(site, name)?)?;
    site.call(function)
}

/// A region of the op, or a function that it names.
#[derive(Clone, Copy)]
enum Part {
    Region(Body),
    Function(Op),
}

impl Part {
    fn run(self, machine: &mut Machine, arguments: Vec<Datum>) -> Outcome<Vec<Datum>> {
        match self {
            Self::Region(body) => machine.run_body(body, arguments),
            Self::Function(function) => machine.call(function, arguments),
        }
    }
}

fn regions(site: &mut Site) -> Outcome<Vec<Part>> {
    (0..site.ir.regions(site.op).len()).map(|index| site.body(index).map(Part::Region)).collect()
}

fn functions(site: &mut Site, names: &[&str]) -> Outcome<Vec<Part>> {
    let mut references = Vec::new();
    for name in names {
        let named = attr(site, name)?;
        references.extend(named.as_array().map_or(vec![named], <[Attr]>::to_vec));
    }
    references.into_iter().map(|reference| site.callee(reference).map(Part::Function)).collect()
}

/// TensorFlow's rule: a number is true unless it is zero, and any other tensor unless it is empty.
fn is_true(condition: Option<&Datum>) -> Outcome<bool> {
    let tensor = condition.or_malformed()?.tensor()?;
    Ok(if tensor.shape().is_empty() { tensor.f64_at(0) != 0.0 } else { tensor.len() > 0 })
}

/// The first operand chooses, and the others are passed on. An index that names no branch takes the last.
fn choose(site: &mut Site, branches: Vec<Part>, is_condition: bool) -> Outcome<()> {
    let last = *branches.last().or_malformed()?;
    site.kernel(move |machine, mut operands| {
        let index = match operands.first().or_malformed()?.tensor()? {
            _ if is_condition => Some(usize::from(!is_true(operands.first())?)),
            index if index.len() == 1 => usize::try_from(index.i64_at(0)).ok(),
            _ => return Err(trap("needs one number to choose a branch by")),
        };
        index.and_then(|index| branches.get(index)).unwrap_or(&last).run(machine, operands.split_off(1))
    })
}

fn repeat(site: &mut Site, parts: Vec<Part>) -> Outcome<()> {
    let [condition, body] = parts.try_into().ok().or_malformed()?;
    site.kernel(move |machine, mut carried| {
        loop {
            machine.charge(1)?;
            let mut answer = Part::run(condition, machine, carried.clone())?;
            let goes_on = is_true(answer.first())?;
            // TensorFlow's condition may hand on other values than it got.
            if answer.len() > 1 {
                carried = answer.split_off(1);
            }
            if !goes_on {
                return Ok(carried);
            }
            carried = Part::run(body, machine, carried)?;
        }
    })
}

/// The executor's control tokens are the last results of an island, and the last operands of a graph's fetch.
fn inline(site: &mut Site) -> Outcome<()> {
    let (body, count) = (site.body(0)?, site.ir.result_count(site.op));
    site.kernel(move |machine, _| {
        let mut results = machine.run_body(body, Vec::new())?;
        results.resize(count, Datum::Token);
        Ok(results)
    })
}

/// Only the targets that JAX uses as annotations, or for ops that StableHLO lacks.
fn custom_call(site: &mut Site) -> Outcome<()> {
    match attr(site, "call_target_name")?.as_str().unwrap_or_default() {
        "Sharding" | "LayoutConstraint" | "annotate_device_placement" => site.forward(),
        "mhlo.erf" => bind(site, Sees::Reals, |job| {
            super::kernels::elementwise::map_floats(job.machine, &job.operand(0)?, &libm::erf)
        }),
        "mhlo.topk" => {
            let settings = attr(site, "mhlo.attributes")?.as_dict().or_malformed()?;
            (settings.get("largest").and_then(Attr::as_bool) != Some(false)).or_malformed()?;
            let count = settings.get("k").and_then(Attr::as_i64).or_malformed()?;
            bind_many(
                site,
                Sees::Reals,
                Vec::new(),
                Box::new(move |job| top(job.machine, &job.operand(0)?, count, true)),
            )
        }
        "shape_assertion" => {
            let message = attr(site, "error_message")?.as_str().unwrap_or_default();
            site.kernel(move |_, operands| {
                require(is_true(operands.first())?, format_args!("fails: {message}")).map(|()| Vec::new())
            })
        }
        target => Err(cannot_run(format_args!("calls {target:?}, whose code is not in the file"))),
    }
}

fn only_process(job: &mut Job, count: &str) -> Outcome<Tensor> {
    let Subject { ir, op } = job.it;
    match ir.ancestors(op).find_map(|outer| ir.int_attr(outer, count)) {
        None | Some(1) => Ok(Tensor::scalar(Element::I32, 0)),
        Some(count) => Err(cannot_run(format_args!("differs among {count} processes, and only one is run"))),
    }
}

/// In a group of one, a process gets back what it gave.
fn collective(site: &mut Site) -> Outcome<()> {
    match integers(attr(site, "replica_groups")?).as_deref() {
        Some([0]) => site.forward(),
        _ => Err(cannot_run("needs other processes, and only one is run")),
    }
}
