//! Moves a `tf.TPUCopyWithDynamicShape` from the end of a host launch into a launch on the TPU.

use super::IndexMap;
use super::IndexSet;
use super::attributes::DEVICE;
use super::devices::{DeviceName, Devices, FIRST_CORE_ALIAS, FIRST_HOST_ALIAS};
use super::region_ops::{
    body_terminator, bypass_results, enclose, inputs_from_siblings, new_launch, return_instead, returned,
    use_results_outside,
};
use crate::dialects::{builtin, tf, tf_device};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, Value, View, Why};
use crate::passes::tf::why_not::{ONLY_IF, refuse_all};
use crate::rewrite::{At, Edit, Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-extract-tpu-copy-with-dynamic-shape-op",
    "Moves a copy with a dynamic shape from the end of a host launch into a launch on the TPU.",
    run,
)
.on_functions()
.looking_at("tf.TPUCopyWithDynamicShape", tf::TPUCopyWithDynamicShape::is)
.explaining(|rw, _, op, _| {
    if tf_device::Launch::is(rw, op) {
        rw.refuse(ONLY_IF.of((op, "a tf.TPUCopyWithDynamicShape leaves it")));
    }
});

static LIFTED: Reason = Reason::new("left-host-launch", "{1} only returns what {0} gives, so the copy can follow it");
static LAUNCHED: Reason = Reason::new("launched-on-tpu", "{0} runs on {1}, the TPU that it copies to");
static USED_ON_HOST: Reason = Reason::new("used-on-host", "{0} cannot leave the launch, where {1} uses it");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let copies = rw.collect_named(function, tf::TPUCopyWithDynamicShape::NAME);
    if copies.is_empty() {
        return Ok(());
    }
    let first_tpu = first_tpu(rw, function)?;
    let mut by_launch = IndexMap::<Op, Vec<Op>>::default();
    for copy in copies {
        let launch =
            tf_device::Launch::parent_of(rw, copy).ok_or_else(|| rw.op_error(copy, "is not in a launch"))?.op();
        let device = rw.str_attr(launch, DEVICE).unwrap_or_default();
        let is_first_host = device == FIRST_HOST_ALIAS || device == first_tpu.host().to_string();
        rw.require(copy, is_first_host, format_args!("is on a device that is not a recognized host 0: {device}"))?;
        let obstacles = uses_in_launch(rw, copy, launch);
        if obstacles.is_empty() {
            by_launch.entry(launch).or_default().push(copy);
        }
        refuse_all(rw, obstacles);
    }
    for (launch, copies) in by_launch {
        let host = rw.str_attr(launch, DEVICE).unwrap_or_default();
        let tpu = if host == FIRST_HOST_ALIAS { Attr::string(FIRST_CORE_ALIAS) } else { first_tpu.to_attr() };
        let why = LIFTED.of((copies[0], launch)).seeing(Evidence::ParentRegionOfOp(copies[0]));
        rw.rewrite(why, |edit| lift_out(edit, launch, &copies, Attr::string(host)))?;
        for copy in copies {
            rw.rewrite(LAUNCHED.of((copy, tpu)), |edit| {
                let results: Vec<Value> = edit.results(copy).collect();
                let launch = enclose(edit, At::Before(copy), new_launch(tpu), &[copy], &results);
                use_results_outside(edit, launch);
            })?;
        }
    }
    Ok(())
}

fn first_tpu(ir: &Ir, function: Op) -> PassResult<DeviceName> {
    let module = ir.enclosing(function, builtin::Module::NAME).unwrap_or(function);
    let first = Devices::of(ir, module)?.first_tpu();
    first.map_err(|cause| ir.op_error(module, format_args!("has an error in fetching its TPU devices: {cause}")))
}

fn uses_in_launch(ir: &Ir, copy: Op, launch: Op) -> Vec<Why> {
    let uses = ir.results(copy).flat_map(|result| ir.users(result).map(move |user| (result, user)));
    let on_host = uses.filter(|&(_, user)| Some(user) != body_terminator(ir, launch));
    on_host.map(|(value, user)| USED_ON_HOST.of((copy, user)).seeing(Evidence::Users(value))).collect()
}

/// The launch returns the copies' inputs in place of their results.
fn lift_out(edit: &mut Edit, launch: Op, copies: &[Op], host: Attr) {
    let mut values: IndexSet<Value> = returned(edit, launch).into_iter().collect();
    values.extend(copies.iter().flat_map(|&copy| inputs_from_siblings(edit, copy)).map(|(value, _)| value));
    let copied: IndexSet<Value> = copies.iter().flat_map(|&copy| edit.results(copy)).collect();
    let values: Vec<Value> = values.difference(&copied).copied().collect();
    bypass_results(edit, launch);
    copies.iter().for_each(|&copy| edit.move_op(copy, At::After(launch)));
    return_instead(edit, launch, new_launch(host), &values);
}
