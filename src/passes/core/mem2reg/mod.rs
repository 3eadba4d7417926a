//! Replaces a one-element `memref.alloca` that is only loaded and stored with the values that it would hold.

mod flow;
mod promote;

use crate::dialects::memref;
use crate::ir::{Block, Branch, Evidence, Ir, Op, PassResult, Reason, Region, Trait, Value, View, Why};
use crate::rewrite::{OptionDef, OptionKind, Options, Pass, Rewriter};
use flow::{Cfg, Slot};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub static PASS: Pass =
    Pass::new("mem2reg", "Replaces one-element stack slots with the values that they would hold.", run)
        .with_options(&[OptionDef::new(
            "region-simplify",
            OptionKind::Bool,
            "true",
            "Accepted, and changes nothing, as in MLIR.",
        )])
        .looking_at("memref.alloca ops, and their loads and stores", |ir, op| slot_of(ir, op).is_some())
        .explaining(obstacles)
        .differing("Only `memref.alloca` is promoted, not `llvm.alloca`.");

static NOT_SCALAR: Reason =
    Reason::new("not-one-element", "{0} is a {1}, and only a slot of exactly one element can become a value");
static UNUSED: Reason = Reason::new("never-accessed", "{0} is never loaded or stored, so there is nothing to promote");
static ESCAPES: Reason =
    Reason::new("escapes", "{0} is used by {1}, which is neither a memref.load from it nor a memref.store to it");
static OTHER_REGION: Reason =
    Reason::new("used-in-region", "{0} is used by {1}, in another region, and values are followed only between blocks");
static UNORDERED: Reason =
    Reason::new("graph-region", "{0} lies in a graph region, where loads and stores have no order");
static UNKNOWN_BRANCH: Reason =
    Reason::new("unknown-branch", "{0} would have to be passed to {1} by {2}, which is not a known branch");
static SLOT_STAYS: Reason = Reason::new("slot-stays", "{0} uses {1}, which is not promoted");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    let mut regions = IndexMap::<Region, Vec<Op>, FxBuildHasher>::default();
    for alloca in memref::Alloca::collect(rw, root).map(View::op) {
        rw.parent_region(alloca).into_iter().for_each(|region| regions.entry(region).or_default().push(alloca));
    }
    let mut cfgs = FxHashMap::default();
    let mut refusals = IndexMap::<Op, Why, FxBuildHasher>::default();
    while !regions.is_empty() {
        // A slot that was stored in a promoted one gets another chance.
        let mut freed = IndexSet::<Op, FxBuildHasher>::default();
        for (region, allocas) in std::mem::take(&mut regions) {
            let cfg = cfgs.entry(region).or_insert_with(|| Cfg::new(rw, region));
            let mut slots = Vec::new();
            for alloca in allocas {
                match plan(rw, cfg, alloca) {
                    Ok(slot) => slots.push(slot),
                    Err(why) => drop(refusals.insert(alloca, why)),
                }
            }
            let stores = slots.iter().flat_map(|slot| &slot.accesses).filter(|&&access| is_store(rw, access));
            freed.extend(
                stores.filter_map(|&store| rw.defined_by(memref::Store::wrap(store).value(rw), memref::Alloca::NAME)),
            );
            promote::promote(rw, cfg, &slots)?;
        }
        for alloca in freed.into_iter().filter(|&op| refusals.contains_key(&op) && !rw.is_erased(op)) {
            rw.parent_region(alloca).into_iter().for_each(|region| regions.entry(region).or_default().push(alloca));
        }
    }
    refusals.retain(|&alloca, _| !rw.is_erased(alloca));
    refusals.into_values().for_each(|why| rw.refuse(why));
    Ok(())
}

fn is_store(ir: &Ir, op: Op) -> bool {
    memref::Store::is(ir, op)
}

/// The op itself if it makes a slot, or else the slot that it uses.
fn slot_of(ir: &Ir, op: Op) -> Option<Op> {
    let mut related = std::iter::once(op).chain(ir.operands(op).filter_map(|operand| ir.defining_op(operand)));
    related.find(|&other| memref::Alloca::is(ir, other))
}

fn obstacles(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    let all: Vec<Why> = match slot_of(rw, op) {
        Some(alloca) if alloca == op => local_obstacles(rw, op).collect(),
        slot => slot.map(|alloca| SLOT_STAYS.of((op, alloca))).into_iter().collect(),
    };
    all.into_iter().for_each(|why| rw.refuse(why));
}

/// All that can be told without the control-flow graph.
fn local_obstacles(ir: &Ir, alloca: Op) -> impl Iterator<Item = Why> {
    let pointer = ir.result(alloca, 0);
    let is_unordered = ir.parent_op(alloca).is_some_and(|parent| ir.has_trait(parent, Trait::GraphRegions));
    let own = [
        (ir.ty(pointer).element_count() != Some(1)).then(|| NOT_SCALAR.of((alloca, ir.ty(pointer)))),
        (!ir.is_used(pointer)).then(|| UNUSED.of(alloca).seeing(Evidence::Uses(pointer))),
        is_unordered.then(|| UNORDERED.of(alloca).seeing(Evidence::ParentRegion(pointer))),
    ];
    own.into_iter()
        .flatten()
        .chain(ir.users(pointer).filter_map(move |user| check_access(ir, alloca, pointer, user).err()))
}

fn plan(ir: &Ir, cfg: &Cfg, alloca: Op) -> Result<Slot, Why> {
    if let Some(why) = local_obstacles(ir, alloca).next() {
        return Err(why);
    }
    let slot = Slot::new(ir, cfg, alloca);
    let unknown_branch = |&join: &Block| {
        let mut edges = ir.incoming_edges(join);
        edges.find(|&(branch, _)| ir.interface::<Branch>(branch).is_none()).map(|(branch, _)| (join, branch))
    };
    match slot.joins.iter().find_map(unknown_branch) {
        Some((join, branch)) => Err(UNKNOWN_BRANCH.of((alloca, join, branch)).not_knowing(ir, branch)),
        None => Ok(slot),
    }
}

fn check_access(ir: &Ir, alloca: Op, pointer: Value, user: Op) -> Result<(), Why> {
    let is_access = memref::Load::is(ir, user) || (is_store(ir, user) && ir.operands(user).next() != Some(pointer));
    if !is_access || ir.def(user).is_none() {
        return Err(ESCAPES.of((alloca, user)).seeing(Evidence::Users(pointer)).not_knowing(ir, user));
    }
    if ir.parent_region(user) != ir.parent_region(alloca) {
        return Err(OTHER_REGION.of((alloca, user)).seeing(Evidence::ParentRegionOfOp(user)));
    }
    Ok(())
}
