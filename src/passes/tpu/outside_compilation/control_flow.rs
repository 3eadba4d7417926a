//! A branch or loop with host ops in it gets a twin, which takes the same path on the host and holds those ops.

use super::group::is_on_host;
use super::holds_host_ops;
use super::transfer::Transfers;
use crate::dialects::tf;
use crate::ir::{Attr, Block, Evidence, Op, PassResult, Reason, Value, View};
use crate::passes::tpu::attributes::{OUTSIDE_COMPILATION, copy_attrs};
use crate::rewrite::{At, Edit, NewOp, Rewriter};

static IF_MIRRORED: Reason =
    Reason::new("branch-mirrored", "{0} holds host ops, so a twin on the host takes the same branch");
static LOOP_MIRRORED: Reason =
    Reason::new("loop-mirrored", "{0} holds host ops, so a twin on the host loops with it, and is sent each {1}");
static MOVED: Reason = Reason::new("moved-to-twin", "the host ops in region {1} of {0} move to its twin");
static NO_TWIN: Reason = Reason::new(
    "no-host-twin",
    "{0} holds host ops, but only tf.IfRegion and tf.WhileRegion can be mirrored on the host",
);

pub fn mirror_on_host(rw: &mut Rewriter, transfers: &mut Transfers, op: Op) -> PassResult {
    if op == transfers.cluster || !holds_host_ops(rw, op) || is_on_host(rw, op) {
        return Ok(());
    }
    let blocks: Vec<Block> = rw.regions(op).iter().filter_map(|&region| rw.only_block(region)).collect();

    let first_end = if let [first, _] = blocks[..] { rw.last_op(first) } else { None };
    let twin = match first_end {
        Some(_) if let Some(branch) = tf::IfRegion::cast(rw, op) => {
            let (condition, names) = (branch.cond(rw), tf::IfRegion::ATTR);
            rw.rewrite(IF_MIRRORED.of(op).seeing(Evidence::DefiningOp(condition)), |edit| {
                let new =
                    copy_attrs(edit, op, &[names.then_func_name, names.else_func_name], NewOp::new(tf::IfRegion::NAME));
                create_twin(edit, op, new.operands([condition]))
            })?
        }
        Some(test)
            if let Some(lp) = tf::WhileRegion::cast(rw, op)
                && let Some(condition) = { rw.operands(test).next() } =>
        {
            rw.rewrite(LOOP_MIRRORED.of((op, condition)), |edit| {
                create_twin_loop(edit, transfers, lp, test, condition)
            })?
        }
        _ => {
            rw.refuse(NO_TWIN.of(op));
            return Ok(());
        }
    };
    for (index, (block, twin_block)) in blocks.into_iter().zip(twin).enumerate() {
        let side = transfers.connect_block(rw, block)?;
        rw.rewrite(MOVED.of((op, index)), |edit| edit.move_ops(&side.ops, At::Start(twin_block)))?;
    }
    Ok(())
}

/// Gives the twin's two blocks, which only yield. Neither op is stateless any more, as both will communicate.
fn create_twin(edit: &mut Edit, op: Op, new: NewOp) -> [Block; 2] {
    edit.set_attr(op, tf::ControlFlowRegion::ATTR.is_stateless, Attr::bool(false));
    let new = new
        .regions(2)
        .attr(tf::ControlFlowRegion::ATTR.is_stateless, Attr::bool(false))
        .attr(OUTSIDE_COMPILATION, Attr::string("temp"));
    let twin = edit.create(At::Before(op), new);
    [0, 1].map(|index| {
        let block = edit.create_block(edit.region(twin, index), None, &[]);
        edit.create(At::End(block), NewOp::new(tf::Yield::NAME));
        block
    })
}

/// `test` is the op that ends the loop's condition, and yields `condition`.
fn create_twin_loop(
    edit: &mut Edit,
    transfers: &mut Transfers,
    lp: tf::WhileRegion,
    test: Op,
    condition: Value,
) -> [Block; 2] {
    let iterations = Attr::i64(lp.parallel_iterations(edit).unwrap_or(10));
    let blocks = create_twin(
        edit,
        lp.op(),
        NewOp::new(tf::WhileRegion::NAME).attr(tf::WhileRegion::ATTR.parallel_iterations, iterations),
    );
    let key = format!("while_condition_channel_{}", transfers.channels.open(edit));
    let send = NewOp::new(tf::XlaSendToHost::NAME).operands([condition]);
    edit.create(At::Before(test), send.attr(tf::XlaSendToHost::ATTR.key, Attr::string(&key)));
    let received = edit.create_value(At::Start(blocks[0]), transfers.channels.new_receive(edit, &key, &[condition]));
    if let Some(twin_test) = edit.last_op(blocks[0]) {
        edit.set_operands(twin_test, &[received]);
    }
    blocks
}
