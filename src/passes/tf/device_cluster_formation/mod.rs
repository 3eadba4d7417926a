//! Gathers the ops of each device into as few `tf_device.launch` regions as their dependences allow.

mod cycles;

use super::clusters::{live_outs, sink_early_users, wrap_ops};
use super::dependents::{Budget, Dependents};
use super::why_not::{ONLY_IF, TERMINATOR, entered_function};
use crate::analysis::tf::SideEffects;
use crate::dialects::{func, tf_device, tf_executor};
use crate::ir::{Attr, Block, Evidence, Ir, Op, PassResult, Reason, Trait, View, Why};
use crate::rewrite::{At, NewOp, Options, Pass, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};

pub static PASS: Pass =
    Pass::new("tf-device-cluster-formation", "Wraps the ops of each device in tf_device.launch regions.", run)
        .on_modules().looking_at("ops directly in a function or a tf_executor.island", is_candidate).explaining(obstacles)
        .differing(
            "Launches are built in the order of their last ops, where TensorFlow takes the devices in the order of a \
             hash table. A value that a region captures counts as needed, and launches that would wait for each other are \
             split. TensorFlow can emit invalid IR in all three cases.",
        );

static ALONE: Reason = Reason::new("launched-alone", "{0} runs on {1}, and gets a launch of its own");
static LAUNCHED: Reason =
    Reason::new("launched", "The {2} ops on {1} from {0} on need nothing that waits for them, so they share a launch");
static AFTER_EFFECT: Reason =
    Reason::new("effect-between", "{0} starts a new launch: it must stay after {1}, which follows the launch of {2}");
static CYCLE: Reason =
    Reason::new("dependence-cycle", "{0} starts a new launch: it needs {1}, which in turn waits for the launch of {2}");
static LAUNCH_CYCLE: Reason = Reason::new(
    "launch-cycle",
    "{0} starts a new launch: it needs {1}, whose device already waits for the launch of {2}",
);
static NO_DEVICE: Reason = Reason::new("no-device", "{0} has no device");
static HIDDEN_DEVICE: Reason = Reason::new("no-device", "{0} has no device that can be read");

struct Cluster {
    device: Attr,
    ops: Vec<Op>,
}

/// The latest cluster of a device, which may still grow.
struct Open<'a> {
    index: usize,
    dependents: Dependents<'a>,
    waiting_devices: FxHashSet<Attr>,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let (effects, mut budget) = (SideEffects::of(rw, module), Budget::default());
    for function in rw.children(module).filter(|&op| func::Func::is(rw, op)).collect::<Vec<_>>() {
        let own = rw.regions(function).iter().flat_map(|&body| rw.blocks(body));
        let islands =
            rw.collect_named(function, tf_executor::Island::NAME).into_iter().filter_map(|island| rw.body(island));
        for block in own.chain(islands).collect::<Vec<_>>() {
            let (clusters, refusals) = plan(rw, block, &effects, &mut budget)?;
            refusals.into_iter().for_each(|why| rw.refuse(why));
            clusters.into_iter().try_for_each(|cluster| launch(rw, cluster))?;
        }
    }
    Ok(())
}

fn is_candidate(ir: &Ir, op: Op) -> bool {
    ir.parent_op(op).is_some_and(|parent| func::Func::is(ir, parent) || tf_executor::Island::is(ir, parent))
}

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    if !is_candidate(rw, op) {
        return;
    }
    if let Some(function) = entered_function(rw, module, op)
        && let Some(inner) = func::Func::parent_of(rw, op)
        && inner.op() != function
    {
        rw.refuse(ONLY_IF.of((op, "its function lies directly in the module")));
    }
    if rw.has_trait(op, Trait::Terminator) {
        rw.refuse(TERMINATOR.of(op));
    } else if device_of(rw, op).is_none() {
        rw.refuse(if rw.inferred_syntax(op).is_some() {
            HIDDEN_DEVICE.of(op).not_knowing(rw, op)
        } else {
            NO_DEVICE.of(op)
        });
    }
}

fn device_of(ir: &Ir, op: Op) -> Option<Attr> {
    ir.attr(op, "device").filter(|device| device.as_bytes().is_some_and(|name| !name.is_empty()))
}

fn plan(ir: &Ir, block: Block, effects: &SideEffects, budget: &mut Budget) -> PassResult<(Vec<Cluster>, Vec<Why>)> {
    let (mut clusters, mut refusals) = (Vec::<Cluster>::new(), Vec::new());
    let mut open = FxHashMap::<Attr, Open>::default();
    let mut cluster_of = FxHashMap::default();
    for op in ir.ops(block).filter(|&op| !ir.has_trait(op, Trait::Terminator)) {
        let Some(device) = device_of(ir, op) else {
            refusals.extend((ir.dialect(op) == "tf").then(|| NO_DEVICE.of(op)));
            continue;
        };
        if let Some(latest) = open.get_mut(&device) {
            let reached = latest.dependents.advance_to(op, budget)?;
            latest.waiting_devices.extend(reached.into_iter().filter_map(|dependent| device_of(ir, dependent)));
        }
        let open_device = |other| {
            device_of(ir, other).filter(|device| open.get(device).map(|it| &it.index) == cluster_of.get(&other))
        };
        let obstacles =
            open.get(&device).map(|it| join_obstacles(ir, op, it, &clusters[it.index].ops, effects, &open_device));
        if let Some(obstacles) = obstacles
            && !obstacles.is_empty()
        {
            refusals.extend(obstacles);
            open.remove(&device);
        }
        let latest = open.entry(device).or_insert_with(|| {
            clusters.push(Cluster { device, ops: Vec::new() });
            let dependents = Dependents::new(ir, block, None);
            Open { index: clusters.len() - 1, dependents, waiting_devices: FxHashSet::default() }
        });
        latest.dependents.add_member(op);
        clusters[latest.index].ops.push(op);
        cluster_of.insert(op, latest.index);
    }
    let mut clusters = cycles::split_cycles(ir, block, clusters, &mut refusals);
    // Building a launch moves only ops in front of its end, so the later ones keep their places.
    clusters.sort_by_key(|cluster| cluster.ops.last().map(|&last| ir.order(last)));
    Ok((clusters, refusals))
}

/// `open_device` gives the device of an op that lies in a cluster which may still grow.
fn join_obstacles(
    ir: &Ir,
    op: Op,
    cluster: &Open,
    members: &[Op],
    effects: &SideEffects,
    open_device: &dyn Fn(Op) -> Option<Attr>,
) -> Vec<Why> {
    let (Some(&first), Some(&last)) = (members.first(), members.last()) else { return Vec::new() };
    let is_between = |&&earlier: &&Op| ir.parent_block(earlier) == ir.parent_block(last) && ir.is_before(last, earlier);
    let ordered = |&effect: &Op| AFTER_EFFECT.of((op, effect, first)).not_knowing(ir, op).not_knowing(ir, effect);
    let mut obstacles: Vec<Why> = effects.predecessors(op).iter().filter(is_between).map(ordered).collect();
    let mut named = FxHashSet::default();
    for (index, value) in ir.free_values(op).enumerate() {
        let Some(source) = ir.defining_op(value) else { continue };
        let is_operand = index < ir.operand_count(op);
        let reason = match open_device(source) {
            _ if cluster.dependents.contains(source) => &CYCLE,
            Some(device) if is_operand && cluster.waiting_devices.contains(&device) => &LAUNCH_CYCLE,
            _ => continue,
        };
        if named.insert(source) {
            obstacles.push(reason.of((op, source, first)).seeing(Evidence::DefiningOp(value)));
        }
    }
    obstacles
}

fn launch(rw: &mut Rewriter, Cluster { device, ops }: Cluster) -> PassResult {
    let Some(&last) = ops.last() else { return Ok(()) };
    let why = if ops.len() == 1 { ALONE.of((last, device)) } else { LAUNCHED.of((ops[0], device, ops.len())) };
    let why = live_outs(rw, &ops).into_iter().map(Evidence::Users).fold(why, Why::seeing);
    rw.rewrite(why, |edit| {
        for &op in &ops {
            // A launch that is wrapped in another still needs its own device.
            if !tf_device::Launch::is(edit, op) {
                edit.remove_attr(op, "device");
            }
        }
        let launch = wrap_ops(
            edit,
            &ops,
            At::After(last),
            NewOp::new(tf_device::Launch::NAME).attr(tf_device::Launch::ATTR.device, device),
        );
        sink_early_users(edit, launch);
    })
}
