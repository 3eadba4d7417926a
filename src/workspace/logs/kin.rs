//! Goes on where an op's life ends: forwards to what it became, and backwards to what it came from.
//!
//! The relatives at one step are a set of ops, which each dump that touches them maps to the next set.

use super::life::{Life, Walk};
use crate::diff::{Diff, compare};
use crate::ir::{Ir, Op, Trait};
use crate::lineage::{Basis, Parentage, PerOp, parentage};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What is read for the relatives in each direction, beyond what the op's own life has left over.
const BUDGET_BYTES: usize = 6 << 20;
/// The kinships that are kept for the next selection hold at most this many ops.
const MAX_CACHED_OPS: usize = 1 << 20;

/// The relatives of an op at one step.
pub struct Kin {
    /// The one that the selection follows. `None` once there are none.
    pub lead: Option<Op>,
    /// With their names, those that are not just a relative from the step read before.
    pub news: Vec<(Op, &'static str)>,
    /// Whether all the news are so by fusion or as duplicates.
    pub is_merge: bool,
    /// Of the whole way from the op.
    pub basis: Basis,
}

/// What is kept of an op once its module is dropped.
#[derive(Clone, Default)]
struct Sketch {
    name: &'static str,
    symbol: Option<&'static str>,
    parent: Option<Op>,
    is_constant_or_terminator: bool,
    has_regions: bool,
}

struct Kinship {
    diff: Diff,
    parentage: PerOp<Parentage>,
    /// Both are of the older module, then of the newer.
    ops: [Vec<Op>; 2],
    sketches: [PerOp<Sketch>; 2],
}

#[derive(Default)]
pub struct Kinships {
    by_steps: FxHashMap<(usize, usize), Rc<Kinship>>,
    cached_ops: usize,
}

struct Relative {
    op: Op,
    is_news: bool,
    is_merge: bool,
    is_of_lead: bool,
    basis: Basis,
}

fn sketch(ir: &Ir) -> PerOp<Sketch> {
    let mut sketches = PerOp::new(ir);
    for op in ir.walk(ir.root()) {
        sketches[op] = Sketch {
            name: ir.written_name(op),
            symbol: ir.symbol_name(op),
            parent: ir.parent_op(op),
            is_constant_or_terminator: ir.has_trait(op, Trait::ConstantLike) || ir.has_trait(op, Trait::Terminator),
            has_regions: !ir.regions(op).is_empty(),
        };
    }
    sketches
}

impl Kinship {
    /// The relatives on the other side, in text order.
    fn cross(&self, family: &FxHashSet<Op>, lead: Op, is_forward: bool) -> Vec<Relative> {
        let mut found = FxHashMap::<Op, Relative>::default();
        for &new in &self.ops[1] {
            let Parentage { origins, absorbed, basis } = &self.parentage[new];
            let origins = origins.iter().map(|&old| (old, false, *basis));
            for (old, is_merge, basis) in origins.chain(absorbed.iter().map(|&old| (old, true, Basis::Structure))) {
                let (near, op, partner) =
                    if is_forward { (old, new, self.diff.op_before(new)) } else { (new, old, self.diff.op_after(old)) };
                if family.contains(&near) {
                    let is_news = partner.is_none_or(|partner| !family.contains(&partner));
                    let relative = Relative { op, is_news, is_merge, is_of_lead: false, basis };
                    found.entry(op).or_insert(relative).is_of_lead |= near == lead;
                }
            }
        }
        self.ops[usize::from(is_forward)].iter().filter_map(|op| found.remove(op)).collect()
    }
}

/// The lead's own relative if it has one: itself, or else the outermost of a nest, or the last op of an expansion.
fn choose_lead(relatives: &[Relative], sketches: &PerOp<Sketch>) -> Option<Op> {
    let merit = |(index, relative): &(usize, &Relative)| {
        let Sketch { is_constant_or_terminator, has_regions, .. } = sketches[relative.op];
        let place = if has_regions { usize::MAX - index } else { *index };
        (relative.is_of_lead, !relative.is_merge, !relative.is_news, !is_constant_or_terminator, place)
    };
    relatives.iter().enumerate().max_by_key(merit).map(|(_, relative)| relative.op)
}

fn symbols_around(family: &FxHashSet<Op>, sketches: &PerOp<Sketch>) -> Vec<String> {
    let around = family.iter().flat_map(|&op| std::iter::successors(Some(op), |&inner| sketches[inner].parent));
    let symbols: FxHashSet<&str> = around.filter_map(|op| sketches[op].symbol).collect();
    symbols.into_iter().map(|symbol| format!("@{symbol}")).collect()
}

impl Kinships {
    fn between(&mut self, walk: &mut Walk, from: usize, to: usize) -> Rc<Kinship> {
        let steps = (from.min(to), from.max(to));
        if let Some(kinship) = self.by_steps.get(&steps) {
            return kinship.clone();
        }
        let (near, far) = (walk.read(from), walk.read(to));
        let [before, after] = if from < to { [&*near, &*far] } else { [&*far, &*near] };
        if self.cached_ops > MAX_CACHED_OPS {
            *self = Self::default();
        }
        self.cached_ops += after.op_count();
        let diff = compare(before, after);
        let kinship = Rc::new(Kinship {
            parentage: parentage(before, after, &diff),
            diff,
            ops: [before, after].map(|ir| ir.walk(ir.root()).collect()),
            sketches: [before, after].map(sketch),
        });
        self.by_steps.insert(steps, kinship.clone());
        kinship
    }

    /// Starts from the op at the last step that has it, and goes through `steps`, which all lie on one side of that.
    pub fn trace(
        &mut self,
        walk: &mut Walk,
        (mut step, mut lead): (usize, Op),
        steps: &mut dyn Iterator<Item = usize>,
        life: &mut Life,
    ) {
        walk.budget += BUDGET_BYTES;
        let (mut family, mut basis) = (FxHashSet::from_iter([lead]), Basis::Locations);
        for next in steps {
            let is_forward = next > step;
            if walk.budget == 0 {
                life.unread[usize::from(is_forward)] = Some(next);
                return;
            } else if walk.log.is_cut_off(next) || !walk.is_relevant(next) {
                continue;
            }
            let kinship = self.between(walk, step, next);
            let (relatives, sketches) =
                (kinship.cross(&family, lead, is_forward), &kinship.sketches[usize::from(is_forward)]);
            let news = || relatives.iter().filter(|relative| relative.is_news);
            basis = news().map(|relative| relative.basis).fold(basis, Basis::max);
            let kin = Kin {
                lead: choose_lead(&relatives, sketches),
                news: news().map(|relative| (relative.op, sketches[relative.op].name)).collect(),
                is_merge: news().all(|relative| relative.is_merge),
                basis,
            };
            let Some(next_lead) = kin.lead else {
                // Before the first relative, the history has already said "erased" or "created".
                if life.kin.contains_key(&step) {
                    life.kin.insert(next, kin);
                }
                return;
            };
            life.kin.insert(next, kin);
            (step, lead, family) = (next, next_lead, relatives.iter().map(|relative| relative.op).collect());
            walk.home = Some(symbols_around(&family, sketches));
        }
    }
}
