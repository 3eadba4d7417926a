//! Copies a program's inputs from an iterator on the CPU to the TPU in the layout that the compiler picks.

use super::attributes::DEVICE;
use super::devices::DeviceName;
use super::protos::{CompileMetadata, warn_malformed};
use super::region_ops::{devices_behind, is_argument_of, own_launch, replica_operands};
use super::variables::device_of;
use crate::analysis::tf::{Resource, ResourceAliases, SideEffects, holds_resource};
use crate::dialects::{func, tf, tf_device};
use crate::ir::{Attr, DYNAMIC, Evidence, Ir, Op, PassResult, Reason, Type, Use, Value, View, Why};
use crate::passes::tf::why_not::{Checked, STAYS_ITSELF, both, or_refuse, unless};
use crate::rewrite::{At, Edit, NewOp, Options, Pass, Rewriter};
use prost::Message;
use rustc_hash::{FxHashMap, FxHashSet};

pub static PASS: Pass = Pass::new(
    "tf-tpu-dynamic-layout-pass",
    "Copies a program's inputs from an iterator on the CPU to the TPU in the layout that the compiler picks.",
    run,
)
.on_modules().looking_at("tf._TPUCompileMlir and tf.TPUExecute ops in functions", |ir, op| { (tf::TPUCompileMlir::is(ir, op) || tf::TPUExecute::is(ir, op)) && func::Func::enclosing(ir, op).is_some() })
.explaining(|rw, _, op, _| if tf::IteratorGetNext::is(rw, op) { rw.refuse(STAYS_ITSELF.of((op, "copies its results on their way to a tf.TPUExecute"))); })
.differing("Compile metadata that is malformed, or does not match the execute ops, gets a warning or a refusal; TensorFlow ignores it or crashes.");

static COPIED: Reason = Reason::new(
    "copied-with-layout",
    "the execute op {0} takes {1} from an iterator on the CPU, so that is copied in the program's layout",
);
static UNRESTRICTED: Reason =
    Reason::new("layouts-unrestricted", "the compile op {0} may now pick the layout of {1} of its arguments");
static NOT_ALONE: Reason =
    Reason::new("not-alone-in-launch", "{0} is left alone, as {1} does not have a launch to itself");
static OTHER_USES: Reason =
    Reason::new("other-uses", "{0} makes the program {1}, which is not used by just one tf.TPUExecute");
static NOT_ITERATOR: Reason = Reason::new("not-from-iterator", "{0} takes {1}, which no tf.IteratorGetNext gives");
static UNKNOWN_ITERATOR: Reason = Reason::new("unknown-iterator", "{0} takes data from {1}, which may be any resource");
static NOT_ON_CPU: Reason =
    Reason::new("not-on-cpu", "{0} takes data from an iterator that may be {1}, which is not known to be on a CPU");
static IN_REPLICATE: Reason =
    Reason::new("inside-replicate", "{0} takes {1}, which is made inside the replicate and so not on the host");
static NO_DEVICES: Reason = Reason::new("no-devices", "{0} is in {1}, which does not list the devices to copy to");
static NO_METADATA: Reason =
    Reason::new("not-in-metadata", "{0} takes {1}, which the compile metadata does not describe");

static MALFORMED: Reason =
    Reason::new("bad-metadata", "{0} has compile metadata that is malformed, or does not fit its programs");
static NOTHING_FREED: Reason =
    Reason::new("no-layout-freed", "{0} has no argument that is copied in the program's layout").routine();
static NO_PROGRAM: Reason = Reason::new(
    "no-compile-op",
    "{0} does not take its program from the launch of a compile op whose layouts the pass can free",
);

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let analysis = SideEffects::of(rw, module);
    for function in rw.collect_named(module, func::Func::NAME) {
        let iterators = Iterators::of(rw, function, analysis.aliases());
        let mut planned = FxHashSet::default();
        for compile in rw.collect_named(function, tf::TPUCompileMlir::NAME) {
            let found = find_executes(rw, compile);
            if let Some((launch, executes)) = or_refuse(rw, found)
                && free_layouts(rw, &iterators, (compile, launch), &executes)?
            {
                planned.extend(executes.into_iter().map(|(execute, _)| execute));
            }
        }
        for execute in tf::TPUExecute::collect(rw, function) {
            rw.refuse(if planned.contains(&execute.op()) {
                STAYS_ITSELF.of((execute, "copies its inputs"))
            } else {
                NO_PROGRAM.of(execute).seeing(Evidence::DefiningOp(execute.key(rw)))
            });
        }
    }
    Ok(())
}

/// Knows which of a function's resources are surely on a CPU.
struct Iterators<'a> {
    aliases: &'a ResourceAliases,
    /// For each resource, an argument or handle op that stands for it and is not placed on a CPU.
    off_cpu: FxHashMap<Resource, Value>,
}

impl<'a> Iterators<'a> {
    fn of(ir: &Ir, function: Op, aliases: &'a ResourceAliases) -> Self {
        let blocks = ir.walk(function).flat_map(|op| ir.regions(op)).flat_map(|&region| ir.blocks(region));
        let arguments = blocks.flat_map(|block| ir.arguments(block)).copied();
        let makers = ir.walk(function).filter(|&op| ir.operand_count(op) == 0 && ir.result_count(op) == 1);
        let sources =
            arguments.chain(makers.flat_map(|op| ir.results(op))).filter(|&value| holds_resource(ir.ty(value)));
        let is_on_cpu = |value| device_of(ir, value).and_then(DeviceName::from_attr).is_some_and(|name| name.is("CPU"));
        let off_cpu = sources.filter(|&value| !is_on_cpu(value));
        let off_cpu = off_cpu.flat_map(|value| aliases.resources(value).iter().map(move |&resource| (resource, value)));
        Self { aliases, off_cpu: off_cpu.collect() }
    }

    fn check(&self, ir: &Ir, execute: Op, input: Value) -> Result<(), Why> {
        let not_from_iterator = || NOT_ITERATOR.of((execute, input)).seeing(Evidence::DefiningOp(input));
        let iterator = tf::IteratorGetNext::defining(ir, input).ok_or_else(not_from_iterator)?.iterator(ir);
        let resources = self.aliases.resources(iterator);
        if resources == [Resource::Unknown] {
            return Err(UNKNOWN_ITERATOR
                .of((execute, iterator))
                .seeing(Evidence::DefiningOp(iterator))
                .not_knowing_source(ir, iterator));
        }
        let alias = resources.iter().chain([&Resource::Unknown]).find_map(|resource| self.off_cpu.get(resource));
        alias.map_or(Ok(()), |&alias| Err(NOT_ON_CPU.of((execute, alias)).seeing(Evidence::DefiningOp(alias))))
    }
}

/// An op, and the launch that holds only it.
type Launched = (Op, Op);

/// The compile op's launch, and the op that executes each core's program.
fn find_executes(ir: &Ir, compile: Op) -> Checked<(Op, Vec<Launched>)> {
    let launch_of =
        |op| own_launch(ir, op).ok_or_else(|| NOT_ALONE.of((compile, op)).seeing(Evidence::ParentRegionOfOp(op)));
    let launch = launch_of(compile).map_err(|why| vec![why])?;
    let execute_of = |program: Value| {
        let execute = ir.only_use(program).map(|key| ir.owner(key)).filter(|&user| tf::TPUExecute::is(ir, user));
        let execute = execute.ok_or_else(|| OTHER_USES.of((compile, program)).seeing(Evidence::Users(program)))?;
        Ok((execute, launch_of(execute)?))
    };
    let (mut executes, mut obstacles) = (Vec::new(), Vec::new());
    for program in ir.results(launch).skip(1) {
        match execute_of(program) {
            Ok(execute) => executes.push(execute),
            Err(why) => obstacles.push(why),
        }
    }
    unless(obstacles, (launch, executes))
}

/// Says whether the metadata could be read.
fn free_layouts(
    rw: &mut Rewriter,
    iterators: &Iterators,
    (compile, launch): Launched,
    executes: &[Launched],
) -> PassResult<bool> {
    let metadata =
        tf::TPUCompileMlir::wrap(compile).metadata(rw).and_then(|attr| CompileMetadata::decode(attr.as_bytes()?).ok());
    let decoded = metadata.and_then(|metadata| Some((metadata.arguments_by_core(executes.len())?, metadata)));
    let Some((arguments_by_core, mut metadata)) = decoded else {
        warn_malformed(rw, compile, "compile metadata");
        rw.refuse(MALFORMED.of(compile));
        return Ok(false);
    };
    let mut freed = 0usize;
    for (&(execute, execute_launch), arguments) in executes.iter().zip(arguments_by_core) {
        let program = tf::TPUExecute::wrap(execute);
        for (index, operand) in program.uses(rw).args().enumerate() {
            let input = rw.used_value(operand);
            let argument = arguments.get(index).copied().ok_or_else(|| vec![NO_METADATA.of((execute, input))]);
            let planned = both(plan_copies(rw, iterators, execute_launch, operand).map_err(|why| vec![why]), argument);
            let Some((copies, argument)) = or_refuse(rw, planned) else { continue };
            rw.rewrite(COPIED.of((execute, input)).seeing(Evidence::DefiningOp(input)), |edit| {
                let layout = edit.create_value(At::After(launch), new_get_layout(program.key(edit), index));
                copies.iter().for_each(|copy| copy.insert(edit, layout));
            })?;
            metadata.arguments[argument].unrestricted_layout = true;
            freed += 1;
        }
    }
    if freed == 0 {
        rw.refuse(NOTHING_FREED.of(compile));
        return Ok(true);
    }
    rw.rewrite(UNRESTRICTED.of((compile, freed)), |edit| {
        edit.set_attr(compile, tf::TPUCompileMlir::ATTR.metadata, Attr::bytes(&metadata.encode_to_vec()))
    })?;
    Ok(true)
}

struct PlannedCopy {
    operand: Use,
    before: Op,
    device: Attr,
}

impl PlannedCopy {
    fn insert(&self, edit: &mut Edit, layout: Value) {
        let input = edit.used_value(self.operand);
        let copy = NewOp::new(tf::TPUCopyWithLayout::NAME).operands([input, layout]).results([edit.ty(input)]);
        let copy = edit.create_value(At::Before(self.before), copy.attr(DEVICE, self.device));
        edit.set_use(self.operand, copy);
    }
}

/// One copy, or one for each replica if the operand is an argument of the replicate.
fn plan_copies(ir: &Ir, iterators: &Iterators, launch: Op, operand: Use) -> Result<Vec<PlannedCopy>, Why> {
    let (execute, input) = (ir.owner(operand), ir.used_value(operand));
    let device = ir.str_attr(launch, DEVICE).unwrap_or_default();
    let Some(replicate) =
        ir.enclosing(launch, tf_device::Replicate::NAME).filter(|&replicate| ir.is_defined_in(input, replicate))
    else {
        iterators.check(ir, execute, input)?;
        return Ok(vec![PlannedCopy { operand, before: launch, device: Attr::string(device) }]);
    };
    if !is_argument_of(ir, replicate, input) {
        return Err(IN_REPLICATE.of((execute, input)).seeing(Evidence::ParentRegion(input)));
    }
    let devices = devices_behind(ir, replicate, device).ok_or_else(|| NO_DEVICES.of((execute, replicate)))?;
    let operands = replica_operands(ir, replicate, input).filter_map(|index| ir.operand_uses(replicate).nth(index));
    let plan = |(operand, &device)| {
        iterators.check(ir, execute, ir.used_value(operand)).map(|()| PlannedCopy {
            operand,
            before: replicate,
            device,
        })
    };
    operands.zip(devices).map(plan).collect()
}

fn new_get_layout(key: Value, index: usize) -> NewOp {
    let new = NewOp::new(tf::TPUGetLayoutOp::NAME).operands([key]).results([Type::tensor(&[DYNAMIC], Type::i64())]);
    new.attr(tf::TPUGetLayoutOp::ATTR.index, Attr::i64(index as i64))
        .attr(tf::TPUGetLayoutOp::ATTR.is_output, Attr::bool(false))
}
