//! Gives the host ops of one block their exchanges with the device.

use super::channels::Channels;
use super::group::{Group, has_dynamic_input, has_dynamic_result, is_dynamic, is_on_host};
use super::host_module::host_module;
use super::mapped::CommonSharding;
use crate::dialects::tf;
use crate::ir::{Attr, Block, Evidence, Ir, Op, PassResult, Reason, Use, Value, View};
use crate::passes::tpu::attributes::{DEVICE, MAP_OUTSIDE_COMPILATION, OUTSIDE_COMPILATION};
use crate::passes::tpu::region_ops::uses_within;
use crate::rewrite::{At, Edit, NewOp, Rewriter};
use rustc_hash::FxHashMap;

static CONNECTED: Reason = Reason::new(
    "channel-opened",
    "{0} runs on the host and talks to the device over channel {1} (values received: {2}, sent back: {3})",
);
static REUSED: Reason =
    Reason::new("already-received", "{0} takes {1} from an earlier receive, so it is not sent again");
static DEVICE_DROPPED: Reason = Reason::new("device-dropped", "{0} runs on the host, whatever its own device says");
static NO_EXCHANGE: Reason =
    Reason::new("no-exchange", "{0} needs no channel: it takes nothing from the device and gives it nothing");
static WAITS: Reason =
    Reason::new("shape-unsettled", "{0} leaves a dynamic shape to later host ops, so it shares their channel");
static STAYS: Reason =
    Reason::new("shape-never-settled", "{0} stays on the device: no later host op settles its dynamic shape");

/// What holds while one cluster is split.
pub struct Transfers<'a> {
    pub cluster: Op,
    pub cores: usize,
    pub channels: Channels,
    pub is_mapped: &'a mut Option<bool>,
}

/// What will leave a block for the host.
#[derive(Default)]
pub struct HostSide {
    /// The host ops with their receives and sends, in order.
    pub ops: Vec<Op>,
    /// The cluster's results that come straight from the host.
    pub returned: Vec<Value>,
    /// The host's copies of the values with static shapes that it has been sent.
    received: FxHashMap<Value, Value>,
    sharding: CommonSharding,
}

impl Transfers<'_> {
    pub fn connect_block(&mut self, rw: &mut Rewriter, block: Block) -> PassResult<HostSide> {
        let (mut side, mut group) = (HostSide::default(), Group::default());
        if rw.block_op(block).is_some_and(|holder| is_on_host(rw, holder)) {
            return Ok(side);
        }
        for op in rw.ops(block).filter(|&op| rw.has_attr(op, OUTSIDE_COMPILATION)).collect::<Vec<_>>() {
            self.check_candidate(rw, op)?;
            if !group.ops.is_empty() && !has_dynamic_input(rw, op) {
                self.connect_group(rw, &mut side, &std::mem::take(&mut group))?;
            }
            reuse_received(rw, &side, op)?;
            if group.add(rw, op) {
                self.connect_group(rw, &mut side, &std::mem::take(&mut group))?;
            } else {
                rw.refuse(WAITS.of(op));
            }
        }
        group.ops.iter().for_each(|&op| rw.refuse(STAYS.of(op)));
        Ok(side)
    }

    fn check_candidate(&mut self, ir: &Ir, op: Op) -> PassResult {
        ir.require(op, ir.next_op(op).is_some(), "ends its block, so it cannot be outside compiled")?;
        let is_mapped = ir.has_attr(op, MAP_OUTSIDE_COMPILATION);
        let is_like_others = *self.is_mapped.get_or_insert(is_mapped) == is_mapped;
        ir.require(
            op,
            is_like_others,
            "cannot mix map_outside_compilation with ordinary outside_compilation in the same graph",
        )?;
        let is_nested = ir.parent_op(op) != Some(self.cluster);
        ir.require(
            op,
            !(is_mapped && is_nested),
            "uses map_outside_compilation inside control flow, which is not implemented",
        )
    }

    fn connect_group(&mut self, rw: &mut Rewriter, side: &mut HostSide, group: &Group) -> PassResult {
        let ops: Vec<Op> = group.ops.iter().copied().collect();
        let Some(&last) = ops.last() else { return Ok(()) };
        let (inputs, outputs) = (group.inputs(rw, self.cluster), group.outputs(rw));
        side.returned.extend(outputs.returned);
        let outputs = outputs.to_device;
        if inputs.is_empty() && outputs.is_empty() {
            rw.refuse(NO_EXCHANGE.of(last));
            side.ops.extend(&ops);
            return rw.rewrite(DEVICE_DROPPED.of(last), |edit| ops.iter().for_each(|&op| edit.remove_attr(op, DEVICE)));
        }
        let mut why = CONNECTED.of((last, self.channels.next_number(), inputs.len(), outputs.len()));
        why.evidence.extend(inputs.first().copied().map(Evidence::ParentRegion));
        why.evidence.extend(outputs.first().copied().map(Evidence::Users));
        rw.try_rewrite(why, |edit| self.exchange(edit, side, group, &inputs, &outputs))
    }

    fn exchange(
        &mut self,
        edit: &mut Edit,
        side: &mut HostSide,
        group: &Group,
        inputs: &[Value],
        outputs: &[Value],
    ) -> PassResult {
        let ops: Vec<Op> = group.ops.iter().copied().collect();
        let last = ops[ops.len() - 1];
        let number = self.channels.open(edit);
        let sends_only_predicate = ops.len() == 1 && tf::IfRegion::is(edit, last) && inputs.len() == 1;
        let inputs_key = match sends_only_predicate {
            true => format!("if_predicate_channel_{number}"),
            false => format!("host_compute_channel_{number}_args"),
        };
        let outputs_key = format!("host_compute_channel_{number}_retvals");
        let is_shape_dynamic = outputs.iter().any(|&output| is_dynamic(edit.ty(output)));
        let module = if is_shape_dynamic { host_module(edit, &ops, inputs, outputs) } else { String::new() };
        let compute = NewOp::new(tf::XlaHostComputeMlir::NAME)
            .attr(tf::XlaHostComputeMlir::ATTR.send_key, Attr::string(&inputs_key))
            .attr(tf::XlaHostComputeMlir::ATTR.recv_key, Attr::string(&outputs_key))
            .attr(tf::XlaHostComputeMlir::ATTR.host_mlir_module, Attr::string(&module));
        let on_device = if *self.is_mapped == Some(true) {
            side.sharding.compute_in_shards(edit, last, self.cores, compute, inputs, outputs)?
        } else {
            let compute =
                compute.operands(inputs.iter().copied()).results(outputs.iter().map(|&output| edit.ty(output)));
            let compute = edit.create(At::Before(last), compute);
            edit.results(compute).collect()
        };
        // Later host ops keep the host's own value, unless the device must work out a shape from it.
        let is_for_device = |ir: &Ir, operand: Use| {
            let user = ir.owner(operand);
            !group.holds(ir, user) && (is_shape_dynamic || !is_on_host(ir, user) || has_dynamic_result(ir, user))
        };
        for (&output, copy) in outputs.iter().zip(on_device) {
            edit.replace_uses_if(output, copy, is_for_device);
        }
        if !inputs.is_empty() {
            let receive = edit.create(At::Before(last), self.channels.new_receive(edit, &inputs_key, inputs));
            side.use_received(edit, &ops, inputs, receive);
        }
        for &op in &ops {
            edit.move_op(op, At::Before(last));
            edit.remove_attr(op, DEVICE);
        }
        side.ops.extend(&ops);
        if !outputs.is_empty() {
            side.ops.push(edit.create(At::After(last), self.channels.new_send(edit, &outputs_key, outputs)));
        }
        Ok(())
    }
}

impl HostSide {
    fn use_received(&mut self, edit: &mut Edit, ops: &[Op], inputs: &[Value], receive: Op) {
        let copies: FxHashMap<Value, Value> = inputs.iter().copied().zip(edit.results(receive)).collect();
        for operand in ops.iter().flat_map(|&op| uses_within(edit, op)).collect::<Vec<_>>() {
            if let Some(&copy) = copies.get(&edit.used_value(operand)) {
                edit.set_use(operand, copy);
            }
        }
        for input in inputs.iter().filter(|&&input| !is_dynamic(edit.ty(input))) {
            self.received.entry(*input).or_insert(copies[input]);
        }
        self.ops.push(receive);
    }
}

fn reuse_received(rw: &mut Rewriter, side: &HostSide, op: Op) -> PassResult {
    let copy_of = |operand: Use| Some((operand, *side.received.get(&rw.used_value(operand))?));
    let copies: Vec<(Use, Value)> = rw.operand_uses(op).filter_map(copy_of).collect();
    let Some(&(first, copy)) = copies.first() else { return Ok(()) };
    if has_dynamic_result(rw, op) {
        return Ok(());
    }
    let why = REUSED.of((op, rw.used_value(first))).seeing(Evidence::DefiningOp(copy));
    rw.rewrite(why, |edit| copies.iter().for_each(|&(operand, copy)| edit.set_use(operand, copy)))
}
