//! Moves an op that is the same in every replica in front of its replicate.

use super::IndexSet;
use super::attributes::DEVICE;
use super::region_ops::{body_ops, devices_behind, is_argument_of, is_body_op, replica_operands};
use crate::dialects::{tf, tf_device};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Value, View, Why};
use crate::passes::tf::why_not::refuse_all;
use crate::rewrite::{At, NewOp, Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-replicate-invariant-op-hoisting",
    "Moves an op that is the same in every replica in front of its replicate.",
    run,
)
.on_functions()
.looking_at(
    "the ops directly in a tf_device.replicate but for its return, and tf.Shape at any depth in it",
    |ir, op| {
        is_body_op::<tf_device::Replicate>(ir, op)
            || (tf::Shape::is(ir, op) && tf_device::Replicate::enclosing(ir, op).is_some())
    },
);

static HOISTED: Reason = Reason::new("hoisted", "{0} needs nothing from inside {1}");
static FIRST_SHAPE: Reason =
    Reason::new("first-replica-shape", "all replicas of {1} have one shape, so {0} can ask the first, {2}");
static VARIABLE_SHAPE: Reason =
    Reason::new("variable-shape", "all replicas of the variable {1} have one shape, so {0} can ask the first, {2}");
static VARIES: Reason = Reason::new("varies", "{0} needs {1}, which the replicate defines");
static VIRTUAL_DEVICE: Reason =
    Reason::new("virtual-device", "{0} runs, wholly or in part, on {1}, which is another device in each replica");
static NESTED_SHAPE: Reason = Reason::new(
    "nested",
    "{0} lies too deep in {1} to move, and measures {2}, which is no argument of it nor a read of one",
);
static ORDINAL: Reason = Reason::new("device-ordinal", "{0} stands for the replica's own device number");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    for replicate in rw.collect_named(function, tf_device::Replicate::NAME) {
        for shape in tf::Shape::collect(rw, replicate) {
            take_shape_of_first_replica(rw, replicate, shape)?;
        }
        // Definitions precede their uses, so a single sweep frees a whole chain.
        for op in body_ops(rw, replicate) {
            let obstacles = obstacles(rw, op, replicate);
            if obstacles.is_empty() {
                let why =
                    rw.operands(op).take(2).map(Evidence::ParentRegion).fold(HOISTED.of((op, replicate)), Why::seeing);
                rw.rewrite(why, |edit| edit.move_op(op, At::Before(replicate)))?;
            }
            refuse_all(rw, obstacles);
        }
    }
    Ok(())
}

fn virtual_device(ir: &Ir, replicate: Op, op: Op) -> Option<&'static str> {
    ir.str_attr(op, DEVICE).filter(|alias| devices_behind(ir, replicate, alias).is_some())
}

fn take_shape_of_first_replica(rw: &mut Rewriter, replicate: Op, measure: tf::Shape) -> PassResult {
    let (shape, input) = (measure.op(), measure.input(rw));
    let read = tf::ReadVariableOp::defining(rw, input);
    let argument = read.map_or(input, |read| read.resource(rw));
    if !is_argument_of(rw, replicate, argument) {
        if rw.parent_op(shape) != Some(replicate) {
            rw.refuse(NESTED_SHAPE.of((shape, replicate, input)).seeing(Evidence::DefiningOp(input)));
        }
        return Ok(());
    }
    let around = std::iter::once(shape).chain(rw.ancestors(shape));
    let device =
        around.take_while(|&op| !tf_device::Replicate::is(rw, op)).find_map(|op| virtual_device(rw, replicate, op));
    if let Some(device) = device {
        // An op directly in the replicate gets this refusal from the sweep.
        if rw.parent_op(shape) != Some(replicate) {
            rw.refuse(VIRTUAL_DEVICE.of((shape, device)).seeing(Evidence::ParentRegionOfOp(shape)));
        }
        return Ok(());
    }
    let first = rw.operand(replicate, replica_operands(rw, replicate, argument).start);
    let reason = if read.is_some() { &VARIABLE_SHAPE } else { &FIRST_SHAPE };
    rw.rewrite(reason.of((shape, argument, first)).seeing(Evidence::ParentRegion(argument)), |edit| {
        if read.is_some() {
            let new = NewOp::new(tf::VariableShape::NAME).operands([first]).results(edit.result_types(shape));
            edit.replace_with_new(shape, new);
        } else {
            edit.set_use(measure.uses(edit).input(), first);
        }
    })
}

fn obstacles(ir: &Ir, op: Op, replicate: Op) -> Vec<Why> {
    let device = ir.walk(op).find_map(|inner| virtual_device(ir, replicate, inner));
    let mut obstacles = Vec::from_iter(device.map(|device| VIRTUAL_DEVICE.of((op, device))));
    if tf::TPUDeviceOrdinalPlaceholder::is(ir, op) {
        obstacles.push(ORDINAL.of(op));
    }
    let varying: IndexSet<Value> = ir.free_values(op).filter(|&value| ir.is_defined_in(value, replicate)).collect();
    obstacles.extend(varying.into_iter().map(|value| VARIES.of((op, value)).seeing(Evidence::ParentRegion(value))));
    obstacles
}
