//! Puts a cluster into a `tf_device.replicate`, whose arguments and results take the place of the replication markers.

use super::partitioned_outputs::Partitioning;
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Block, Evidence, Ir, Op, PassResult, Reason, Type, Use, Value, View, limits};
use crate::passes::tpu::IndexSet;
use crate::passes::tpu::attributes::{CORES_PER_REPLICA, MIRRORED_VARIABLES, i64_list, partitioned_like};
use crate::passes::tpu::region_ops::{end_block, operands_within, uses_within};
use crate::rewrite::{At, Edit, NewOp, Rewriter};

static REPLICATED: Reason =
    Reason::new("replicated", "{0} runs in {1} replicas, and its replicated inputs become arguments of {2}");
static ONE_REPLICA: Reason = Reason::new("one-replica", "{0} has one replica, so it needs no replicate");
static COLLAPSED: Reason =
    Reason::new("identity-collapsed", "{0} only stands between a cluster's result and its split");

struct Plan {
    cluster: Op,
    replicas: usize,
    /// The replicated inputs that the cluster uses, the packed ones last.
    inputs: IndexSet<Op>,
    /// The partitioned inputs that join replicated inputs, and so move inside.
    joins: IndexSet<Op>,
    /// One for each of the cluster's results.
    outputs: Vec<Partitioning>,
}

pub fn replicate(rw: &mut Rewriter, cluster: Op, replicas: i64) -> PassResult {
    let outputs =
        rw.results(cluster).map(|result| Partitioning::of(rw, result, replicas)).collect::<PassResult<Vec<_>>>()?;
    if replicas < 1 {
        return Err(rw.error(
            cluster,
            format_args!("requires the 'num_replicas' int attribute to be at least 1, not {replicas}"),
        ));
    }
    if replicas == 1 {
        rw.refuse(ONE_REPLICA.of(cluster));
        return outputs.iter().flat_map(|output| &output.identities).try_for_each(|&identity| {
            let value = identity.input(rw);
            rw.rewrite(COLLAPSED.of(identity).seeing(Evidence::Users(value)), |edit| {
                edit.replace_op(identity.op(), &[value])
            })
        });
    }
    let per_replica: usize =
        outputs.iter().map(|output| output.splits.first().map_or(1, |&split| rw.result_count(split))).sum();
    let fits = replicas.saturating_mul(per_replica.max(1) as i64) <= limits::MAX_RESULTS as i64;
    rw.require(
        cluster,
        fits,
        format_args!("in {replicas} replicas is past the limit of {} results", limits::MAX_RESULTS),
    )?;

    let mut plan =
        Plan { cluster, replicas: replicas as usize, inputs: IndexSet::default(), joins: IndexSet::default(), outputs };
    plan.find_inputs(rw)?;
    plan.check_counts(rw)?;
    rw.rewrite(REPLICATED.of((cluster, replicas)), |edit| plan.carry_out(edit))
}

fn is_packed(ir: &Ir, input: Op) -> bool {
    tf::TPUReplicatedInput::wrap(input).is_packed(ir) == Some(true)
}

impl Plan {
    fn find_inputs(&mut self, ir: &Ir) -> PassResult {
        let cores = ir.int_attr(self.cluster, CORES_PER_REPLICA).unwrap_or(1);
        let outer = operands_within(ir, self.cluster).filter(|&value| !ir.is_defined_in(value, self.cluster));
        for maker in outer.filter_map(|value| ir.defining_op(value)).collect::<IndexSet<Op>>() {
            if tf::TPUReplicatedInput::is(ir, maker) {
                self.inputs.insert(maker);
            } else if tf::TPUPartitionedInputV2::is(ir, maker) {
                let found = ir.operand_count(maker);
                ir.require(maker, found as i64 == cores, format_args!("requires {cores} operands but found {found}"))?;
                for part in ir.operands(maker).filter_map(|part| ir.defined_by(part, tf::TPUReplicatedInput::NAME)) {
                    self.inputs.insert(part);
                    self.joins.insert(maker);
                }
            }
        }
        self.inputs.sort_by_key(|&input| is_packed(ir, input));
        // Each join goes with the first argument that it takes.
        let first_input =
            |&join: &Op| ir.operands(join).filter_map(|part| self.inputs.get_index_of(&ir.defining_op(part)?)).min();
        self.joins.sort_by_cached_key(first_input);
        Ok(())
    }

    fn check_counts(&self, ir: &Ir) -> PassResult {
        for &input in &self.inputs {
            let wanted = if is_packed(ir, input) { 1 } else { self.replicas };
            ir.require(input, ir.operand_count(input) == wanted, format_args!("requires {wanted} operands"))?;
        }
        let mut outputs = ir.op_users(self.cluster).filter(|&user| tf::TPUReplicatedOutput::is(ir, user));
        outputs.try_for_each(|output| {
            ir.require(
                output,
                ir.result_count(output) == self.replicas,
                format_args!("requires {} results", self.replicas),
            )
        })
    }

    fn carry_out(&self, edit: &mut Edit) {
        let replicate = edit.create(At::Before(self.cluster), self.new_replicate(edit));
        let types: Vec<Type> = self.inputs.iter().flat_map(|&input| edit.operand_types(input).take(1)).collect();
        let body = edit.create_block(tf_device::Replicate::wrap(replicate).body(edit), None, &types);
        for &op in self.joins.iter().chain([&self.cluster]) {
            edit.move_op(op, At::End(body));
            self.use_arguments(edit, op, body);
        }
        let mut returned = Vec::new();
        let mut copies = edit.results(replicate);
        for (result, output) in edit.results(self.cluster).zip(&self.outputs) {
            match output.splits.first() {
                None => {
                    use_copies(edit, result, &Vec::from_iter(copies.by_ref().take(self.replicas)));
                    returned.push(result);
                }
                Some(&model) => {
                    let pieces = Vec::from_iter(copies.by_ref().take(self.replicas * edit.result_count(model)));
                    use_pieces(edit, result, output, &pieces);
                    let split = partitioned_like(edit, model, tf::TPUPartitionedOutputV2::NAME).operands([result]);
                    let split = edit.create(At::End(body), split.results(edit.result_types(model)));
                    returned.extend(edit.results(split));
                }
            }
        }
        end_block(edit, body, returned);
        edit.mention(replicate);
    }

    fn new_replicate(&self, ir: &Ir) -> NewOp {
        let operands_of = |packed| -> Vec<Value> {
            self.inputs
                .iter()
                .filter(|&&input| is_packed(ir, input) == packed)
                .flat_map(|&input| ir.operands(input))
                .collect()
        };
        let mut new = NewOp::new(tf_device::Replicate::NAME)
            .operand_groups(&[&operands_of(false), &operands_of(true)])
            .regions(1);
        for (whole, output) in ir.result_types(self.cluster).zip(&self.outputs) {
            let types = output.splits.first().map_or_else(|| vec![whole], |&split| ir.result_types(split).collect());
            new = new.results(types.into_iter().flat_map(|ty| std::iter::repeat_n(ty, self.replicas)));
        }
        let is_mirrored =
            |(_, input): &(i64, &Op)| tf::TPUReplicatedInput::wrap(**input).is_mirrored_variable(ir) == Some(true);
        let mirrored: Vec<i64> = (0..).zip(&self.inputs).filter(is_mirrored).map(|(index, _)| index).collect();
        if !mirrored.is_empty() {
            new = new.attr(MIRRORED_VARIABLES, i64_list(mirrored));
        }
        new.attr(tf_device::Replicate::ATTR.n, Attr::i32(self.replicas as i32))
    }

    fn use_arguments(&self, edit: &mut Edit, op: Op, body: Block) {
        for operand in uses_within(edit, op).collect::<Vec<_>>() {
            let maker = edit.defining_op(edit.used_value(operand));
            if let Some(index) = maker.and_then(|maker| self.inputs.get_index_of(&maker)) {
                edit.set_use(operand, edit.arguments(body)[index]);
            }
        }
    }
}

/// A user that does not ask for every replica's copy gets the first.
fn use_copies(edit: &mut Edit, result: Value, copies: &[Value]) {
    for operand in edit.uses(result).collect::<Vec<Use>>() {
        match edit.owner(operand) {
            user if tf::TPUReplicatedOutput::is(edit, user) => edit.replace_op(user, copies),
            _ => edit.set_use(operand, copies[0]),
        }
    }
}

/// `pieces` has every replica's piece for the first core, then for the second, and so on.
fn use_pieces(edit: &mut Edit, result: Value, output: &Partitioning, pieces: &[Value]) {
    for (replica, &split) in output.splits.iter().enumerate() {
        edit.replace_op(split, &Vec::from_iter(pieces.iter().copied().skip(replica).step_by(output.splits.len())));
    }
    output.identities.iter().rev().for_each(|&identity| edit.erase(identity.op()));
    // What is left of the way is a line of ops, each the only user of the one before.
    let next = |&op: &Op| edit.op_users(op).next();
    let line: Vec<Op> = std::iter::successors(edit.users(result).next(), next).collect();
    line.into_iter().rev().for_each(|op| edit.erase(op));
}
