//! A pass gives the ops that it makes the location of the op that they replace, so a location names an origin.
//!
//! Once an op has been lowered, many ops share its location. Structure then chooses among those, and only among those.

use super::{Basis, Order, Parentage, PerOp};
use crate::diff::Diff;
use crate::ir::{Attr, Location, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// The old ops at one location, each list in text order.
#[derive(Default)]
struct Bearers {
    lost: Vec<Op>,
    surviving: Vec<Op>,
}

/// The locations that a pass may have made this one from.
fn ingredients(location: Attr) -> Vec<Attr> {
    match location.as_location() {
        Some(Location::Fused { parts, .. }) => parts.to_vec(),
        Some(Location::CallSite { callee, .. }) => vec![*callee],
        Some(Location::Name { child, .. }) => vec![*child],
        _ => Vec::new(),
    }
}

impl Bearers {
    /// Those of the guesses that are here; or else the op nearest to the first guess, a lost one if there is any.
    fn choose(&self, old: &Order, guesses: &[Op]) -> Vec<Op> {
        let search = |ops: &[Op], op: Op| ops.binary_search_by_key(&old.rank[op], |&other| old.rank[other]);
        let is_here = |&guess: &Op| search(&self.lost, guess).is_ok() || search(&self.surviving, guess).is_ok();
        let confirmed: Vec<Op> = guesses.iter().copied().filter(is_here).collect();
        if !confirmed.is_empty() {
            return confirmed;
        }
        let pool = if self.lost.is_empty() { &self.surviving } else { &self.lost };
        let Some(&guess) = guesses.first() else { return vec![pool[0]] };
        let (Ok(at) | Err(at)) = search(pool, guess);
        let around = pool[at.saturating_sub(1)..].iter().take(2).copied();
        around.min_by_key(|&op| old.rank[op].abs_diff(old.rank[guess])).into_iter().collect()
    }
}

pub fn overrule(old: &Order, new: &Order, diff: &Diff, found: &mut PerOp<Parentage>) {
    let mut bearers = FxHashMap::<Attr, Bearers>::default();
    for &op in &old.ops {
        let Some(location) = old.ir.location(op) else { continue };
        if location.as_location() != Some(&Location::Unknown) && old.ir.offset(op).is_some() {
            let Bearers { lost, surviving } = bearers.entry(location).or_default();
            if diff.op_after(op).is_some() { surviving } else { lost }.push(op);
        }
    }
    if bearers.is_empty() {
        return;
    }
    for &op in &new.ops {
        let (mut origins, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = Vec::from_iter(new.ir.location(op));
        while let Some(location) = pending.pop() {
            match bearers.get(&location) {
                Some(bearers) => origins.extend(bearers.choose(old, &found[op].origins)),
                None => pending.extend(ingredients(location).into_iter().filter(|&part| seen.insert(part))),
            }
        }
        if !origins.is_empty() {
            (found[op].origins, found[op].basis) = (origins, Basis::Locations);
        }
    }
}
