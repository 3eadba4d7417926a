//! Makes a cluster read each variable that it only writes, so that the write can later merge into its execute op.

use super::region_ops::ancestor_beside;
use super::signature_attrs::{cluster_function, dictionaries};
use super::variables::new_read;
use crate::dialects::func::{self, ARGUMENT_ATTRS};
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Block, Evidence, Ir, Op, PassResult, Reason, SymbolTables, Type, Value, View};
use crate::passes::tf::why_not::{Checked, ONLY_IF, refuse_all, unless};
use crate::rewrite::{At, Edit, Options, Pass, Rewriter};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub static PASS: Pass = Pass::new(
    "tf-tpu-resource-read-for-write",
    "Makes a cluster read each variable that it only writes, so that the write can later merge into its execute op.",
    run,
)
.on_modules()
.looking_at("the tf.AssignVariableOp ops that write a result of a tf_device.cluster_func", |ir, op| {
    tf::AssignVariableOp::cast(ir, op).is_some_and(|write| tf_device::ClusterFunc::defines(ir, write.value(ir)))
})
.explaining(|rw, _, op, _| {
    if tf_device::ClusterFunc::is(rw, op) || func::Func::is(rw, op) {
        rw.refuse(ONLY_IF.of((op, "a write of its cluster's results needs a new read")));
    }
})
.differing(
    "A variable that is defined after the cluster is passed over; TensorFlow reads it too early and fails to verify.",
);

static READ_ADDED: Reason =
    Reason::new("read-added", "{0} writes a result of {1} to {2}, which the cluster does not read");
static PASSED: Reason = Reason::new("reads-passed", "{0} and its function {1} take the new reads");
static ALREADY_READ: Reason =
    Reason::new("already-read", "{0} writes {1}, which {2} already reads for the cluster or for a replicate");
static WRITTEN_TWICE: Reason =
    Reason::new("written-twice", "{0} is not the only write of the cluster's results to {1}");
static OTHER_USES: Reason = Reason::new("other-uses", "{0} is not the only use of {1}");
static DEFINED_LATER: Reason = Reason::new("defined-later", "{0} writes {1}, which does not exist before the cluster");

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let mut symbols = SymbolTables::default();
    let replicates = rw.collect_named(module, tf_device::Replicate::NAME);
    let replicated_reads: FxHashMap<Value, Op> = replicates.iter().flat_map(|&op| reads_feeding(rw, op)).collect();
    // Clusters seldom share a function, but each new signature takes as long as it has arguments.
    let mut passed = IndexMap::<(Op, Block), Vec<(Op, Vec<Value>)>, FxBuildHasher>::default();
    for call in rw.collect_named(module, tf_device::ClusterFunc::NAME) {
        let mut reads = Vec::new();
        for decision in decide_on_writes(rw, call, &replicated_reads) {
            match decision {
                Ok(write) => {
                    let (variable, ty) = (write.resource(rw), rw.ty(write.value(rw)));
                    let why = READ_ADDED.of((write, call, variable)).seeing(Evidence::Users(variable));
                    reads.push(rw.rewrite(why, |edit| edit.create_value(At::Before(call), new_read(variable, ty)))?);
                }
                Err(obstacles) => refuse_all(rw, obstacles),
            }
        }
        if !reads.is_empty() {
            passed.entry(cluster_function(rw, &mut symbols, call)?).or_default().push((call, reads));
        }
    }
    passed.into_iter().try_for_each(|((function, entry), calls)| {
        rw.rewrite(PASSED.of((calls[0].0, function)), |edit| pass_to_function(edit, function, entry, &calls))
    })
}

/// The reads among the op's operands, each after its variable.
fn reads_feeding(ir: &Ir, op: Op) -> impl Iterator<Item = (Value, Op)> + '_ {
    ir.operands(op)
        .filter_map(|value| tf::ReadVariableOp::defining(ir, value))
        .map(|read| (read.resource(ir), read.op()))
}

/// For each assignment of one of the call's results: the assignment if it needs a read, or why it gets none.
fn decide_on_writes(ir: &Ir, call: Op, replicated_reads: &FxHashMap<Value, Op>) -> Vec<Checked<tf::AssignVariableOp>> {
    let storing =
        |operand| tf::AssignVariableOp::cast(ir, ir.owner(operand)).filter(|write| write.uses(ir).value() == operand);
    let writes: Vec<_> = ir.results(call).flat_map(|result| ir.uses(result)).filter_map(storing).collect();
    let mut write_counts = FxHashMap::<Value, usize>::default();
    writes.iter().for_each(|&write| *write_counts.entry(write.resource(ir)).or_default() += 1);
    let own_reads: FxHashMap<Value, Op> = reads_feeding(ir, call).collect();

    let decide = |write: tf::AssignVariableOp| {
        let (variable, value) = (write.resource(ir), write.value(ir));
        let mut obstacles = Vec::new();
        if !ir.has_one_use(value) {
            obstacles.push(OTHER_USES.of((write, value)).seeing(Evidence::Uses(value)));
        }
        if write_counts[&variable] > 1 {
            obstacles.push(WRITTEN_TWICE.of((write, variable)).seeing(Evidence::Users(variable)));
        }
        if let Some(&read) = own_reads.get(&variable).or_else(|| replicated_reads.get(&variable)) {
            obstacles.push(ALREADY_READ.of((write, variable, read)).seeing(Evidence::Users(variable)));
        }
        let is_late = |maker: Op| ancestor_beside(ir, maker, call).is_some_and(|call| !ir.is_before(maker, call));
        if ir.defining_op(variable).is_some_and(is_late) {
            obstacles.push(DEFINED_LATER.of((write, variable)).seeing(Evidence::DefiningOp(variable)));
        }
        unless(obstacles, write)
    };
    writes.into_iter().map(decide).collect()
}

fn pass_to_function(edit: &mut Edit, function: Op, entry: Block, calls: &[(Op, Vec<Value>)]) {
    for (call, values) in calls {
        let operands: Vec<Value> = edit.operands(*call).chain(values.iter().copied()).collect();
        edit.set_operands(*call, &operands);
        for &value in values {
            edit.add_argument(entry, edit.ty(value));
        }
    }
    let inputs: Vec<Type> = edit.arguments(entry).iter().map(|&argument| edit.ty(argument)).collect();
    let (_, results) = edit.signature(function).unwrap_or_default();
    edit.set_signature(function, &inputs, results);
    if edit.has_attr(function, ARGUMENT_ATTRS) {
        edit.set_attr(function, ARGUMENT_ATTRS, Attr::array(&dictionaries(edit, function, ARGUMENT_ATTRS)));
    }
}
