//! Orders the ops of graph regions so that each comes after those whose results it uses.
//!
//! The order is that of repeated sweeps which each take every op that has become ready.

use crate::ir::{Block, Evidence, Ir, Op, PassResult, Reason, Trait, Value, Why};
use crate::rewrite::{At, Options, Pass, Rewriter};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub static PASS: Pass =
    Pass::new("topological-sort", "Orders the ops of graph regions so that definitions come before uses.", run)
        .looking_at("the ops directly in a graph region, other than its terminator", |ir, op| {
            ir.parent_op(op).is_some_and(|holder| ir.might_have_trait(holder, Trait::GraphRegions))
                && !ir.has_trait(op, Trait::Terminator)
        })
        .explaining(|rw, _, op, _| {
            if let Some(holder) = rw.parent_op(op).filter(|&holder| rw.def(holder).is_none()) {
                rw.refuse(IN_UNKNOWN.of((op, holder)).not_knowing(rw, holder));
            }
        });

static OVERTAKES: Reason =
    Reason::new("overtakes", "{0} has all that it needs, so it goes ahead of {1}, which waits for {2}");
static SWEPT: Reason =
    Reason::new("same-sweep", "{0} is ready, so it goes ahead of {1}, which this sweep has already passed");
static IN_ORDER: Reason = Reason::new("in-order", "{0} already comes after all that it uses");
static CYCLE: Reason = Reason::new("cycle", "{0} comes before {1}, which it uses, because a cycle leaves no op ready");
static NOT_A_GRAPH: Reason =
    Reason::new("not-a-graph", "{0} is not known to hold graph regions, so their order may matter");
static IN_UNKNOWN: Reason = Reason::new("not-a-graph", "{0} lies in {1}, which is not known to hold graph regions");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    let holders: Vec<Op> = rw.walk_post_order(root).filter(|&op| rw.body(op).is_some()).collect();
    for holder in holders {
        if !rw.has_trait(holder, Trait::GraphRegions) {
            rw.refuse(NOT_A_GRAPH.of(holder).not_knowing(rw, holder));
            continue;
        }
        for block in rw.regions(holder).iter().flat_map(|&region| rw.blocks(region)).collect::<Vec<_>>() {
            Sorter::new(rw, block).sort(rw)?;
        }
    }
    Ok(())
}

/// Ops go by their first position in the block.
struct Sorter {
    ops: Vec<Op>,
    /// What each op uses from the others, less some that are already placed.
    needs: Vec<Vec<(usize, Value)>>,
    waiting_for: Vec<usize>,
    users: Vec<Vec<usize>>,
    is_placed: Vec<bool>,
}

impl Sorter {
    fn new(ir: &Ir, block: Block) -> Self {
        let ops: Vec<Op> = ir.ops(block).filter(|&op| !ir.has_trait(op, Trait::Terminator)).collect();
        let positions: FxHashMap<Op, usize> = ops.iter().copied().zip(0..).collect();
        let needs_of = |&op: &Op| {
            let used = ir.walk(op).flat_map(|inner| ir.operands(inner));
            let producer = |value| positions.get(&ir.defining_op(value).filter(|&producer| producer != op)?);
            used.filter_map(|value| Some((*producer(value)?, value))).collect()
        };
        let needs: Vec<Vec<(usize, Value)>> = ops.iter().map(needs_of).collect();
        let mut users = vec![Vec::new(); ops.len()];
        for (user, needs) in needs.iter().enumerate() {
            needs.iter().for_each(|&(producer, _)| users[producer].push(user));
        }
        Self { waiting_for: needs.iter().map(Vec::len).collect(), is_placed: vec![false; ops.len()], ops, needs, users }
    }

    fn sort(mut self, rw: &mut Rewriter) -> PassResult {
        let is_ready = |&position: &usize| self.waiting_for[position] == 0;
        let mut ready: BinaryHeap<_> =
            (0..self.ops.len()).filter(is_ready).map(|position| Reverse((0, position))).collect();
        let mut first_unplaced = 0;
        while first_unplaced < self.ops.len() {
            let Reverse((sweep, position)) = ready.pop().unwrap_or(Reverse((0usize, first_unplaced)));
            let (op, waiter) = (self.ops[position], self.ops[first_unplaced]);
            match self.missing_value(first_unplaced) {
                Some(value) if op == waiter => rw.refuse(waiting(CYCLE.of((op, value)), value)),
                Some(value) => {
                    let why = waiting(OVERTAKES.of((op, waiter, value)), value);
                    rw.rewrite(why, |edit| edit.move_op(op, At::Before(waiter)))?;
                }
                None if op == waiter => rw.refuse(IN_ORDER.of(op)),
                None => rw.rewrite(SWEPT.of((op, waiter)), |edit| edit.move_op(op, At::Before(waiter)))?,
            }
            self.is_placed[position] = true;
            for user in std::mem::take(&mut self.users[position]) {
                self.waiting_for[user] -= 1;
                if self.waiting_for[user] == 0 && !self.is_placed[user] {
                    ready.push(Reverse((sweep + usize::from(user < position), user)));
                }
            }
            first_unplaced += self.is_placed[first_unplaced..].iter().take_while(|&&is_placed| is_placed).count();
        }
        Ok(())
    }

    fn missing_value(&mut self, position: usize) -> Option<Value> {
        let needs = &mut self.needs[position];
        while needs.pop_if(|&mut (producer, _)| self.is_placed[producer]).is_some() {}
        needs.last().map(|&(_, value)| value)
    }
}

fn waiting(why: Why, value: Value) -> Why {
    why.seeing(Evidence::DefiningOp(value))
}
