//! The rewrites that replace a region's slots with values.

use super::flow::{Cfg, Content, Slot};
use crate::dialects::memref;
use crate::ir::{Block, Evidence, Op, PassResult, Reason, Value, View};
use crate::passes::core::branches::poison;
use crate::rewrite::{At, Edit, Rewriter};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

static JOINED: Reason =
    Reason::new("joined", "what {0} holds at {1} depends on the path taken, so the branches pass it as an argument");
static ALL_JOINED: Reason = Reason::new(
    "several-joined",
    "what {0} holds at {1} depends on the path taken, so the branches pass it as an argument; {2} blocks and slots need one",
);
static FORWARDED: Reason = Reason::new("load-forwarded", "{0} can only read {1}, which {2} stored");
static FROM_JOIN: Reason = Reason::new("load-from-argument", "{0} reads what the branches pass to {1}");
static UNSET: Reason = Reason::new("load-of-nothing", "{0} reads {1} before anything is stored, so it is poison");
static DROPPED: Reason = Reason::new("slot-erased", "nothing reads {0} any more, so it goes, with its stores");

/// The values made to stand for the slots' contents, by slot number.
#[derive(Default)]
struct StandIns {
    arguments: FxHashMap<(usize, Block), Value>,
    poisons: FxHashMap<usize, Value>,
}

impl StandIns {
    fn value(&mut self, edit: &mut Edit, (number, alloca): (usize, Op), content: Content) -> Value {
        match content {
            Content::StoredBy(store) => memref::Store::wrap(store).value(edit),
            Content::JoinedAt(join) => self.arguments[&(number, join)],
            Content::Unset => *self.poisons.entry(number).or_insert_with(|| {
                let at = edit.parent_block(alloca).map_or(At::Before(alloca), At::Start);
                edit.create_value(at, poison(edit.ty(edit.result(alloca, 0)).element_or_self()))
            }),
        }
    }
}

pub fn promote(rw: &mut Rewriter, cfg: &Cfg, slots: &[Slot]) -> PassResult {
    let mut stand_ins = StandIns::default();
    // One rewrite serves all slots, so that no branch is rebuilt once for each.
    let count: usize = slots.iter().map(|slot| slot.joins.len()).sum();
    if let Some((alloca, join)) = slots.iter().find_map(|slot| Some((slot.alloca, *slot.joins.first()?))) {
        let why = if count == 1 { JOINED.of((alloca, join)) } else { ALL_JOINED.of((alloca, join, count)) };
        rw.rewrite(why.seeing(Evidence::Users(rw.result(alloca, 0))), |edit| {
            pass_to_joins(edit, cfg, slots, &mut stand_ins)
        })?;
    }

    let mut loads = Vec::new();
    for (number, slot) in slots.iter().enumerate() {
        loads.extend(slot.loads.iter().map(|&(load, content)| (load, (number, slot.alloca), content)));
    }
    // In this order a stored value is final by the time it is forwarded, so no use moves twice.
    loads.sort_by_cached_key(|&(load, ..)| cfg.position(rw, load));
    for (load, slot, content) in loads {
        let pointer = rw.result(slot.1, 0);
        let why = match content {
            Content::StoredBy(store) => FORWARDED.of((load, memref::Store::wrap(store).value(rw), store)),
            Content::JoinedAt(join) => FROM_JOIN.of((load, join)),
            Content::Unset => UNSET.of((load, pointer)),
        };
        rw.rewrite(why.seeing(Evidence::Users(pointer)), |edit| {
            // Only in unreachable code can a load feed the store that it reads.
            let is_circular =
                matches!(content, Content::StoredBy(store) if memref::Store::wrap(store).value(edit) == edit.result(load, 0));
            let is_needed = edit.has_used_results(load);
            let value =
                is_needed.then(|| stand_ins.value(edit, slot, if is_circular { Content::Unset } else { content }));
            edit.replace_op(load, value.as_slice());
        })?;
    }

    for (number, slot) in slots.iter().enumerate() {
        rw.rewrite(DROPPED.of(slot.alloca).seeing(Evidence::Users(rw.result(slot.alloca, 0))), |edit| {
            slot.accesses.iter().chain([&slot.alloca]).for_each(|&op| edit.erase(op));
            let unused = stand_ins.poisons.get(&number).filter(|&&poison| !edit.is_used(poison));
            unused.and_then(|&poison| edit.defining_op(poison)).into_iter().for_each(|poison| edit.erase(poison));
        })?;
    }
    Ok(())
}

fn pass_to_joins(edit: &mut Edit, cfg: &Cfg, slots: &[Slot], stand_ins: &mut StandIns) {
    let mut joins = IndexMap::<Block, Vec<usize>, FxBuildHasher>::default();
    for (number, slot) in slots.iter().enumerate() {
        let ty = edit.ty(edit.result(slot.alloca, 0)).element_or_self();
        for &join in &slot.joins {
            stand_ins.arguments.insert((number, join), edit.add_argument(join, ty));
            joins.entry(join).or_default().push(number);
        }
    }
    let mut branches = IndexMap::<Op, FxHashMap<usize, Vec<Value>>, FxBuildHasher>::default();
    for (join, numbers) in joins {
        for (branch, successor) in edit.incoming_edges(join).collect::<Vec<_>>() {
            let Some(block) = edit.parent_block(branch) else { continue };
            let passed = numbers.iter().map(|&number| {
                let content = slots[number].content_leaving(cfg, block);
                stand_ins.value(edit, (number, slots[number].alloca), content)
            });
            branches.entry(branch).or_default().insert(successor, passed.collect());
        }
    }
    for (branch, mut added) in branches {
        edit.edit_successor_operands(branch, |successor, passed| {
            passed.extend(added.remove(&successor).into_iter().flatten())
        });
    }
}
