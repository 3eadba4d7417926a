//! Finds how each argument and result of a cluster's function is spread over the cores.

mod search;

use super::attributes::{CORES_PER_REPLICA, SHARDING, SHARDING_V2, USE_SPMD, cores_per_replica, string_attr};
use super::protos::{Sharding, ShardingKind, warn_malformed};
use super::region_ops::returned;
use super::signature_attrs::{Annotation, annotate, cluster_function, refuse_unannotated};
use crate::dialects::func::{ARGUMENT_ATTRS, RESULT_ATTRS, argument_attrs};
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, Severity, SymbolTables, Value, View, Why};
use crate::passes::tf::why_not::refuse_all;
use crate::rewrite::{Options, Pass, Rewriter};
use rustc_hash::FxHashSet;
use search::{Direction, Search};

pub static PASS: Pass = Pass::new(
    "tf-tpu-sharding-identification",
    "Finds how each argument and result of a cluster's function is spread over the cores.",
    run,
)
.on_modules().looking_at("tf_device.cluster_func", tf_device::ClusterFunc::is).explaining(refuse_unannotated)
.differing("A sharding that cannot be decoded is passed on as it is, as in TensorFlow, but with a warning. An op on a core that the replica lacks is an error, and so is a `num_cores_per_replica` outside 1 to 16,384.");

static PARTITIONED: Reason =
    Reason::new("from-partitioned-op", "{1} of {0} is sharded as {2} says, outside the cluster");
static INFERRED: Reason = Reason::new("from-computation", "{1} of {0} is sharded as {2} says, inside the computation");
static ALIASED: Reason = Reason::new("from-alias", "{1} of {0} shares a buffer with {2}, and so its sharding");
static REPLICATED: Reason =
    Reason::new("default-replicated", "nothing shards {1} of {0}, so under SPMD every core gets all of it");
static FIRST_CORE: Reason =
    Reason::new("default-first-core", "nothing shards {1} of {0}, so without SPMD it goes to core 0");
static NO_SPMD: Reason = Reason::new(
    "spmd-turned-off",
    "the cluster {0} falls back from SPMD, and takes shardings only from outside the cluster",
);
static RECORDED: Reason =
    Reason::new("shardings-recorded", "the cluster {0} lists the shardings of the arguments and results of {1}");
static UP_TO_DATE: Reason = Reason::new("already-recorded", "the cluster {0} already lists the shardings found");
static ONE_CORE: Reason = Reason::new("on-one-core", "the cluster {0} cannot use SPMD: {1} would be on one core only");
static TOO_MANY_DIMENSIONS: Reason = Reason::new(
    "rank-too-low",
    "the cluster {0} cannot use the shardings found: {1} has rank {2}, but is split in {3} dimensions",
);

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Partitioned(Op),
    Computation(Op),
    Default(bool),
}

#[derive(Clone, Copy)]
struct Choice {
    sharding: Attr,
    source: Source,
    /// The argument or result from which it was copied.
    alias: Option<Value>,
}

impl Choice {
    fn new(sharding: Attr, source: Source) -> Self {
        Self { sharding, source, alias: None }
    }

    fn by_default(uses_spmd: bool) -> Self {
        let sharding = if uses_spmd { Sharding::default() } else { Sharding::on_core(0) };
        Self::new(sharding.to_attr(), Source::Default(uses_spmd))
    }

    fn from_partitioned(ir: &Ir, op: Op) -> Option<Self> {
        let sharding = string_attr(ir, op, SHARDING)?;
        Some(Self::new(string_attr(ir, op, SHARDING_V2).unwrap_or(sharding), Source::Partitioned(op)))
    }

    /// Two different partitioned ops never agree, whatever their shardings.
    fn agrees_with(self, other: Self) -> bool {
        let are_inferred = matches!((self.source, other.source), (Source::Computation(_), Source::Computation(_)));
        self.sharding == other.sharding && (are_inferred || self.source == other.source)
    }

    fn why(self, function: Op, value: Value) -> Why {
        match (self.alias, self.source) {
            (Some(alias), _) => ALIASED.of((function, value, alias)),
            (_, Source::Partitioned(op)) => PARTITIONED.of((function, value, op)),
            (_, Source::Computation(op)) => INFERRED.of((function, value, op)).seeing(Evidence::Users(value)),
            (_, Source::Default(true)) => REPLICATED.of((function, value)).seeing(Evidence::Users(value)),
            (_, Source::Default(false)) => FIRST_CORE.of((function, value)).seeing(Evidence::Users(value)),
        }
    }
}

struct Computation {
    call: Op,
    function: Op,
    cores: usize,
    /// The function's arguments, then what it returns.
    values: Vec<Value>,
    argument_count: usize,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let (mut symbols, mut search, mut warned) = (SymbolTables::default(), Search::default(), FxHashSet::default());
    for call in rw.collect_named(module, tf_device::ClusterFunc::NAME) {
        let computation = Computation::of(rw, &mut symbols, call)?;
        let uses_spmd = rw.bool_attr(call, USE_SPMD) == Some(true);
        let mut choices = computation.choose(rw, Some(&mut search), uses_spmd)?;
        for choice in &choices {
            if let Source::Partitioned(op) | Source::Computation(op) = choice.source
                && warned.insert(op)
                && Sharding::from_attr(choice.sharding).is_none()
            {
                warn_malformed(rw, op, "sharding");
            }
        }
        let obstacles = computation.obstacles(rw, &choices, uses_spmd);
        if !obstacles.is_empty() {
            refuse_all(rw, obstacles);
            rw.rewrite(NO_SPMD.of(call), |edit| edit.set_attr(call, USE_SPMD, Attr::bool(false)))?;
            choices = computation.choose(rw, None, false)?;
        }
        computation.record(rw, &choices)?;
    }
    Ok(())
}

impl Computation {
    fn of(ir: &Ir, symbols: &mut SymbolTables, call: Op) -> PassResult<Self> {
        let missing = || ir.op_error(call, format_args!("requires attribute '{CORES_PER_REPLICA}'"));
        let cores = cores_per_replica(ir, call)?.ok_or_else(missing)?;
        let (function, entry) = cluster_function(ir, symbols, call)?;
        // The two need not match, and what has no partner gets no sharding.
        let mut values: Vec<Value> = ir.arguments(entry).iter().copied().take(ir.operand_count(call)).collect();
        let argument_count = values.len();
        values.extend(returned(ir, function).into_iter().take(ir.result_count(call)));
        Ok(Self { call, function, cores, values, argument_count })
    }

    /// One choice for each of `values`. Without a search, only the ops around the call have a say.
    fn choose(&self, ir: &Ir, mut search: Option<&mut Search>, uses_spmd: bool) -> PassResult<Vec<Choice>> {
        let mut choices = Vec::new();
        for (index, &value) in self.values.iter().enumerate() {
            let (outside, direction) = match index.checked_sub(self.argument_count) {
                None => (partitioned_operand(ir, ir.operand(self.call, index)), Direction::ToUsers),
                Some(index) => (partitioned_result(ir, ir.result(self.call, index)), Direction::ToMakers),
            };
            choices.push(match (outside.and_then(|op| Choice::from_partitioned(ir, op)), &mut search) {
                (None, Some(search)) => search
                    .sharding(ir, value, direction, self.cores)?
                    .map(|(op, sharding)| Choice::new(sharding, Source::Computation(op))),
                (choice, _) => choice,
            });
        }
        self.share_between_aliases(ir, &mut choices)?;
        Ok(choices.into_iter().map(|choice| choice.unwrap_or_else(|| Choice::by_default(uses_spmd))).collect())
    }

    fn share_between_aliases(&self, ir: &Ir, choices: &mut [Option<Choice>]) -> PassResult {
        let (arguments, results) = choices.split_at_mut(self.argument_count);
        for (index, argument) in arguments.iter_mut().enumerate() {
            let aliased = argument_attrs(ir, self.function, index).get("tf.aliasing_output").and_then(Attr::as_i64);
            let aliased = aliased.and_then(|aliased| usize::try_from(aliased).ok());
            let Some(aliased) = aliased.filter(|&aliased| aliased < results.len()) else { continue };
            let copy = |choice, from: usize| Some(Choice { alias: Some(self.values[from]), ..choice });
            match (*argument, results[aliased]) {
                (Some(choice), None) => results[aliased] = copy(choice, index),
                (None, Some(choice)) => *argument = copy(choice, self.argument_count + aliased),
                (Some(one), Some(other)) if !one.agrees_with(other) => {
                    let cause = format!(
                        "has arg#{index} aliased to retval#{aliased}, but their sharding configurations do not match"
                    );
                    return Err(ir.op_error(self.call, cause));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn obstacles(&self, rw: &mut Rewriter, choices: &[Choice], uses_spmd: bool) -> Vec<Why> {
        let mut obstacles = Vec::new();
        for (&value, choice) in self.values.iter().zip(choices) {
            let Some(sharding) = Sharding::from_attr(choice.sharding) else { continue };
            let split = sharding.tensor_rank();
            match (sharding.kind(), rw.ty(value).rank()) {
                (ShardingKind::Maximal, _) if uses_spmd => obstacles.push(ONE_CORE.of((self.call, value))),
                (ShardingKind::Tiled, Some(rank)) if rank < split => {
                    // TensorFlow stops at the first.
                    if let Source::Partitioned(op) = choice.source
                        && obstacles.is_empty()
                    {
                        let cause = format!("a tensor of rank {rank} is sharded in {} extra dimensions", split - rank);
                        rw.report(op, Severity::Warning, cause);
                    }
                    obstacles.push(TOO_MANY_DIMENSIONS.of((self.call, value, rank, split)));
                }
                _ => {}
            }
        }
        obstacles
    }

    fn record(&self, rw: &mut Rewriter, choices: &[Choice]) -> PassResult {
        let (arguments, results) = choices.split_at(self.argument_count);
        let (inputs, outputs) = self.values.split_at(self.argument_count);
        for (list, choices, values) in [(ARGUMENT_ATTRS, arguments, inputs), (RESULT_ATTRS, results, outputs)] {
            let annotation = |(index, (choice, &value)): (usize, (&Choice, &Value))| Annotation {
                index,
                value: choice.sharding,
                why: choice.why(self.function, value),
            };
            let annotations: Vec<_> = choices.iter().zip(values).enumerate().map(annotation).collect();
            annotate(rw, self.function, list, "mhlo.sharding", &annotations)?;
        }
        let list = |choices: &[Choice]| Attr::array(&Vec::from_iter(choices.iter().map(|choice| choice.sharding)));
        let attrs = rw.attrs(self.call).with("input_sharding_configuration", list(arguments));
        let attrs = attrs.with("output_sharding_configuration", list(results));
        if attrs == rw.attrs(self.call) {
            rw.refuse(UP_TO_DATE.of(self.call));
        }
        rw.rewrite(RECORDED.of((self.call, self.function)), |edit| edit.set_attrs(self.call, attrs))
    }
}

/// The op that joins the operand, or the variable that it is read from, out of parts.
fn partitioned_operand(ir: &Ir, operand: Value) -> Option<Op> {
    let joined = tf::ReadVariableOp::defining(ir, operand).map_or(operand, |read| read.resource(ir));
    ir.defined_by(joined, tf::TPUPartitionedInputV2::NAME)
}

/// The op that splits the result, or that joins the variable that it is written to.
fn partitioned_result(ir: &Ir, result: Value) -> Option<Op> {
    let user = ir.owner(ir.only_use(result)?);
    match ir.name(user) {
        tf::TPUPartitionedOutputV2::NAME => Some(user),
        tf::AssignVariableOp::NAME => {
            ir.defined_by(tf::AssignVariableOp::wrap(user).resource(ir), tf::TPUPartitionedInputV2::NAME)
        }
        _ => None,
    }
}
