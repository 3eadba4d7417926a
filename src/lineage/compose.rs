//! Composes parentage over the steps of a log. Only the dumps that change something are read, each once.

use super::{Basis, Parentage, PerOp, parentage};
use crate::dialects::read_tolerantly;
use crate::diff::compare;
use crate::dumps::{Effect, Log};
use crate::ir::{Ir, Op};
use std::rc::Rc;

pub struct Ancestry {
    pub first: Ir,
    pub last: Ir,
    /// For each op of `last`, the ops of `first` that it came from. The many heirs of one op share an entry.
    pub of: PerOp<Rc<Parentage>>,
}

fn combine(step: &Parentage, so_far: &PerOp<Rc<Parentage>>) -> Rc<Parentage> {
    if let ([only], []) = (&step.origins[..], &step.absorbed[..])
        && so_far[*only].basis >= step.basis
    {
        return so_far[*only].clone();
    }
    let set = |mut ops: Vec<Op>| {
        ops.sort_unstable_by_key(|op| op.number());
        ops.dedup();
        ops
    };
    let origins_of = |ops: &[Op]| ops.iter().flat_map(|&op| so_far[op].origins.iter().copied()).collect::<Vec<_>>();
    let origins = set(origins_of(&step.origins));
    let inherited = step.origins.iter().chain(&step.absorbed).flat_map(|&op| so_far[op].absorbed.iter().copied());
    let mut absorbed = set(inherited.chain(origins_of(&step.absorbed)).collect());
    absorbed.retain(|op| origins.binary_search_by_key(&op.number(), |op| op.number()).is_err());
    let basis = step.origins.iter().map(|&op| so_far[op].basis).fold(step.basis, Basis::max);
    Rc::new(Parentage { origins, absorbed, basis })
}

impl Ancestry {
    /// With `is_unveiling`, the new ops are those that the log had not shown yet, and come from nothing.
    fn advance(&mut self, text: String, is_unveiling: bool) {
        if text == **self.last.source() {
            return;
        }
        let next = read_tolerantly(text).0;
        let diff = compare(&self.last, &next);
        let (step, mut of) = (parentage(&self.last, &next, &diff), PerOp::new(&next));
        for op in next.walk(next.root()).filter(|&op| !is_unveiling || diff.op_before(op).is_some()) {
            of[op] = combine(&step[op], &self.of);
        }
        (self.last, self.of) = (next, of);
    }
}

/// Both steps must be of one compilation, and in order.
pub fn follow(log: &Log, from: usize, to: usize) -> Ancestry {
    let first = read_tolerantly(log.module_at(from)).0;
    let mut of = PerOp::new(&first);
    for op in first.walk(first.root()) {
        of[op] = Rc::new(Parentage { origins: vec![op], ..Parentage::default() });
    }
    let mut ancestry = Ancestry { last: first.clone(), first, of };
    for step in from + 1..=to {
        let is_news = log.has_ir(step) && !log.is_cut_off(step) && log.effect(step) != Effect::Unchanged;
        if !log.knows_whole_module(step - 1) {
            ancestry.advance(log.module_before(step), true);
        }
        if is_news || step == to {
            ancestry.advance(log.module_at(step), false);
        }
    }
    ancestry
}
