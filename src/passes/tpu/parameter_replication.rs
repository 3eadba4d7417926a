//! Marks the arguments of a replicated cluster's function that hold the same data in every replica.

use super::attributes::MIRRORED_VARIABLES;
use super::region_ops::is_argument_of;
use super::signature_attrs::{Annotation, annotate, cluster_function, refuse_unannotated};
use crate::dialects::func::ARGUMENT_ATTRS;
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, SymbolTables, Value, View};
use crate::passes::tf::why_not::STAYS_ITSELF;
use crate::rewrite::{Options, Pass, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};

pub static PASS: Pass = Pass::new(
    "tf-annotate-parameter-replication",
    "Marks the arguments of a replicated cluster's function that hold the same data in every replica.",
    run,
)
.on_modules()
.looking_at("tf_device.cluster_func", tf_device::ClusterFunc::is)
.explaining(refuse_unannotated);

static SHARED: Reason = Reason::new("same-value", "operand {1} of {0} comes from {2}, outside the replicate");
static MIRRORED: Reason = Reason::new("mirrored", "operand {1} of {0} comes from the mirrored variable {2}");
static PER_REPLICA: Reason =
    Reason::new("per-replica", "operand {1} of {0} comes from {2}, which may differ between replicas");
static NOT_REPLICATED: Reason = Reason::new("not-replicated", "{0} is not inside a replicate");

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let (mut symbols, mut sources) = (SymbolTables::default(), FxHashMap::default());
    let mut mirrored_by_replicate = FxHashMap::default();
    for call in rw.collect_named(module, tf_device::ClusterFunc::NAME) {
        let Some(replicate) = rw.enclosing(call, tf_device::Replicate::NAME) else {
            rw.refuse(NOT_REPLICATED.of(call).seeing(Evidence::ParentRegionOfOp(call)));
            continue;
        };
        let (function, _) = cluster_function(rw, &mut symbols, call)?;
        let mirrored = mirrored_by_replicate.entry(replicate).or_insert_with(|| mirrored_arguments(rw, replicate));
        let mut annotations = Vec::new();
        for index in 0..rw.operand_count(call) {
            let source = source_of(rw, rw.operand(call, index), &mut sources);
            let because =
                |reason: &'static Reason| reason.of((call, index, source)).seeing(Evidence::ParentRegion(source));
            let why = if !rw.is_defined_in(source, replicate) {
                because(&SHARED)
            } else if is_argument_of(rw, replicate, source) && mirrored.contains(&(rw.value_index(source) as i64)) {
                because(&MIRRORED)
            } else {
                rw.refuse(because(&PER_REPLICA));
                continue;
            };
            annotations.push(Annotation { index, value: Attr::bool(true), why });
        }
        rw.refuse(STAYS_ITSELF.of((call, "marks the arguments of its function")));
        annotate(rw, function, ARGUMENT_ATTRS, "mhlo.is_same_data_across_replicas", &annotations)?;
    }
    Ok(())
}

fn mirrored_arguments(ir: &Ir, replicate: Op) -> FxHashSet<i64> {
    let indices = ir.attr(replicate, MIRRORED_VARIABLES).and_then(Attr::as_array).unwrap_or_default();
    indices.iter().filter_map(|index| index.as_i64()).collect()
}

/// Looks through identities and reads. `sources` remembers the answers, as chains can be shared.
fn source_of(ir: &Ir, mut value: Value, sources: &mut FxHashMap<Value, Value>) -> Value {
    let mut chain = Vec::new();
    let input_of = |value| match tf::Identity::defining(ir, value) {
        Some(identity) => Some(identity.input(ir)),
        None => Some(tf::ReadVariableOp::defining(ir, value)?.resource(ir)),
    };
    while let Some(input) = input_of(value) {
        if let Some(&known) = sources.get(&value) {
            value = known;
            break;
        }
        // In a graph region, a chain can lead back to itself.
        sources.insert(value, value);
        chain.push(value);
        value = input;
    }
    sources.extend(chain.into_iter().map(|link| (link, value)));
    value
}
