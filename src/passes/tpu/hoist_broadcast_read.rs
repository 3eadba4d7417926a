//! Reads a variable on the CPU once, in front of a replicate, rather than once in each replica.

use super::devices::DeviceName;
use super::region_ops::{body_ops, is_argument_of, operands_within};
use super::variables::device_of;
use crate::dialects::{tf, tf_device};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Value, View};
use crate::passes::tf::why_not::{or_refuse, unless};
use crate::rewrite::{At, Options, Pass, Rewriter};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass::new(
    "tf-hoist-broadcast-read",
    "Reads a variable on the CPU once, in front of a replicate, rather than once in each replica.",
    run,
)
.on_functions()
.looking_at("tf.ReadVariableOp ops directly in a tf_device.replicate", |ir, op| {
    tf::ReadVariableOp::is(ir, op) && tf_device::Replicate::parent_of(ir, op).is_some()
});

static HOISTED: Reason = Reason::new("hoisted", "{0} reads {1} on the CPU, and nothing earlier in {2} may change it");
static NOT_ON_CPU: Reason =
    Reason::new("not-on-cpu", "{0} reads {1}, which is not a function argument placed on a CPU");
static MAY_BE_WRITTEN: Reason = Reason::new(
    "may-be-written",
    "{0} comes after {1}, which also takes {2}, and the pass counts any use but a read as a write",
);

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    for replicate in rw.collect_named(function, tf_device::Replicate::NAME) {
        let mut last_user = FxHashMap::<Value, Op>::default();
        for op in body_ops(rw, replicate) {
            let Some(read) = tf::ReadVariableOp::cast(rw, op) else {
                last_user.extend(operands_within(rw, op).map(|value| (value, op)));
                continue;
            };
            let variable = read.resource(rw);
            let mut obstacles = Vec::new();
            if !is_cpu_argument(rw, function, read)? {
                obstacles.push(NOT_ON_CPU.of((op, variable)).seeing(Evidence::ParentRegion(variable)));
            }
            if let Some(&user) = last_user.get(&variable) {
                obstacles.push(MAY_BE_WRITTEN.of((op, user, variable)).seeing(Evidence::Users(variable)));
            }
            if or_refuse(rw, unless(obstacles, ())).is_some() {
                let why = HOISTED.of((op, variable, replicate)).seeing(Evidence::Users(variable));
                rw.rewrite(why, |edit| edit.move_op(op, At::Before(replicate)))?;
            }
        }
    }
    Ok(())
}

fn is_cpu_argument(ir: &Ir, function: Op, read: tf::ReadVariableOp) -> PassResult<bool> {
    let variable = read.resource(ir);
    if !is_argument_of(ir, function, variable) {
        return Ok(false);
    }
    let Some(text) = device_of(ir, variable).and_then(|device| device.as_str()) else { return Ok(false) };
    let invalid = || ir.op_error(read.op(), format_args!("reads a variable on the invalid device '{text}'"));
    Ok(DeviceName::parse(text).ok_or_else(invalid)?.is("CPU"))
}
