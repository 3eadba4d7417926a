//! Decides which reads and assignments merge into one execute op.

use super::Execute;
use super::accesses::Accesses;
use crate::dialects::{tf, tf_device};
use crate::ir::{Evidence, Ir, Op, Reason, Value, View, Why};
use crate::passes::tf::why_not::refuse_all;
use crate::passes::tpu::IndexMap;
use crate::passes::tpu::attributes::DEVICE;
use crate::passes::tpu::variables::{device_of, is_composite};
use crate::rewrite::Rewriter;

static OTHER_BLOCK: Reason = Reason::new("other-block", "{0} is not in the block that launches {1}");
static OTHER_DEVICE: Reason =
    Reason::new("other-device", "{0} reads {1}, which is not known to be on the device of {2}");
static UNKNOWN_VARIABLE: Reason = Reason::new("unknown-variable", "{0} reads {1}, which may be any resource");
static INTERFERENCE: Reason = Reason::new("access-between", "{0} is kept from {2} by {1}, which may access {3}");
static OTHER_USES: Reason = Reason::new("other-uses", "{0} is not the only use of {1}");
static NOT_READ: Reason = Reason::new("not-read", "{0} writes {1}, which {2} does not read in place");
static READ_TWICE: Reason = Reason::new("read-twice", "{0} takes the variable {1} twice");
static WRITTEN_TWICE: Reason = Reason::new("written-twice", "two results of {0} are written to the variable {1}");

pub struct Merge {
    pub operand: usize,
    pub read: Op,
    /// The number of the result that updates the variable, and the op that assigns it.
    pub update: Option<(usize, Op)>,
}

/// By variable, in the order of the operands. An error is why nothing merges.
pub fn plan(rw: &mut Rewriter, accesses: &Accesses, execute: Execute) -> Result<IndexMap<Value, Merge>, Why> {
    let mut merges = find_reads(rw, execute)?;
    let Some(earliest) = merges.values().map(|merge| merge.read).min_by_key(|&read| rw.order(read)) else {
        return find_updates(rw, execute, &mut merges).map(|()| merges);
    };
    merges.retain(|&variable, merge| {
        let why = if accesses.is_unknown(variable) {
            Some(
                UNKNOWN_VARIABLE
                    .of((merge.read, variable))
                    .seeing(Evidence::DefiningOp(variable))
                    .not_knowing_source(rw, variable),
            )
        } else {
            // As in TensorFlow, any read since the earliest candidate starts the stretch that must be clear.
            let start = accesses.first_read(rw, variable, earliest, execute.outermost).unwrap_or(merge.read);
            let blocker = accesses.between(rw, variable, start, execute.outermost);
            blocker.map(|op| interference(merge.read, if op == merge.read { start } else { op }, execute, variable))
        };
        why.map(|why| rw.refuse(why)).is_none()
    });
    find_updates(rw, execute, &mut merges)?;
    for (&variable, merge) in &mut merges {
        if let Some((_, assign)) = merge.update
            && let Some(blocker) = accesses.between(rw, variable, execute.outermost, assign)
        {
            rw.refuse(interference(assign, blocker, execute, variable));
            merge.update = None;
        }
    }
    Ok(merges)
}

fn interference(access: Op, blocker: Op, execute: Execute, variable: Value) -> Why {
    INTERFERENCE.of((access, blocker, execute.op, variable)).seeing(Evidence::Users(variable))
}

fn find_reads(rw: &mut Rewriter, execute: Execute) -> Result<IndexMap<Value, Merge>, Why> {
    let mut merges = IndexMap::default();
    for operand in 0..rw.operand_count(execute.op) {
        let Some(read) = tf::ReadVariableOp::defining(rw, rw.operand(execute.op, operand)) else { continue };
        let (read, variable) = (read.op(), read.resource(rw));
        let checks = [check_block(rw, read, execute), check_device(rw, read, execute)];
        if checks.iter().any(Result::is_err) {
            checks.into_iter().filter_map(Result::err).for_each(|why| rw.refuse(why));
        } else if merges.insert(variable, Merge { operand, read, update: None }).is_some() {
            return Err(READ_TWICE.of((execute.op, variable)).seeing(Evidence::Users(variable)));
        }
    }
    Ok(merges)
}

fn check_block(ir: &Ir, access: Op, execute: Execute) -> Result<(), Why> {
    let is_beside = ir.parent_block(access) == ir.parent_block(execute.outermost);
    is_beside
        .then_some(())
        .ok_or_else(|| OTHER_BLOCK.of((access, execute.op)).seeing(Evidence::ParentRegionOfOp(access)))
}

fn check_device(ir: &Ir, read: Op, execute: Execute) -> Result<(), Why> {
    let variable = tf::ReadVariableOp::wrap(read).resource(ir);
    // A replicate hands each replica the variables of its own device.
    let is_local = tf_device::Replicate::parent_of(ir, execute.outermost).is_some()
        || device_of(ir, variable)
            .is_some_and(|device| Some(device) == ir.attr(execute.launch, DEVICE) || is_composite(device));
    is_local
        .then_some(())
        .ok_or_else(|| OTHER_DEVICE.of((read, variable, execute.op)).seeing(Evidence::DefiningOp(variable)))
}

fn find_updates(rw: &mut Rewriter, execute: Execute, merges: &mut IndexMap<Value, Merge>) -> Result<(), Why> {
    for (index, number) in execute.outputs(rw).enumerate() {
        let output = rw.result(execute.outermost, number);
        for assign in rw.users(output).filter_map(|user| tf::AssignVariableOp::cast(rw, user)).collect::<Vec<_>>() {
            let (assign, variable) = (assign.op(), assign.resource(rw));
            let mut obstacles = Vec::from_iter(check_block(rw, assign, execute).err());
            if !rw.has_one_use(output) {
                obstacles.push(OTHER_USES.of((assign, output)).seeing(Evidence::Uses(output)));
            }
            match merges.get_mut(&variable) {
                None => obstacles.push(NOT_READ.of((assign, variable, execute.op)).seeing(Evidence::Users(variable))),
                Some(_) if !obstacles.is_empty() => {}
                Some(Merge { update: Some(_), .. }) => return Err(WRITTEN_TWICE.of((execute.op, variable))),
                Some(merge) => merge.update = Some((index, assign)),
            }
            refuse_all(rw, obstacles);
        }
    }
    Ok(())
}
