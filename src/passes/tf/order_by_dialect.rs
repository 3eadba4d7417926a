//! Reorders each block so that ops of one dialect stand together, as far as values and side effects allow.

use super::why_not::{TERMINATOR, entered_function};
use crate::analysis::tf::SideEffects;
use crate::dialects::func;
use crate::ir::{Block, Evidence, Ir, Op, PassResult, Reason, Trait, Value, View, Why};
use crate::rewrite::{At, Options, Pass, Rewriter};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub static PASS: Pass =
    Pass::new("tf-order-by-dialect", "Reorders ops so that those of one dialect stand together.", run)
        .on_modules()
        .looking_at("ops inside functions", |ir, op| func::Func::enclosing(ir, op).is_some())
        .explaining(obstacles);

static JOINED: Reason = Reason::new("joined-dialect", "{0} needs nothing in between, so it moves up to follow {1}");
static READY: Reason = Reason::new("ready-first", "{0} moves in front of {1}, which still waits");
static NEEDS_VALUE: Reason = Reason::new("needs-value", "{0} cannot follow {2} directly: it needs {1}");
static AFTER_EFFECT: Reason = Reason::new("effect-order", "{0} cannot follow {2} directly: it must stay after {1}");

static IN_PLACE: Reason = Reason::new("already-joined", "{0} already follows {1}, which is of its own dialect");
static FIRST: Reason =
    Reason::new("first-of-dialect", "{0} is the first {1} op of its block, so there is none for it to follow");

const IGNORE_EFFECTS: &str = "ignore_side_effects_for_testing";

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let (known, ignored) = (SideEffects::of(rw, module), SideEffects::default());
    for function in rw.children(module).filter(|&op| func::Func::is(rw, op)).collect::<Vec<_>>() {
        let effects = if rw.has_attr(function, IGNORE_EFFECTS) { &ignored } else { &known };
        let regions = rw.walk_post_order(function).flat_map(|op| rw.regions(op));
        for block in regions.flat_map(|&region| rw.blocks(region)).collect::<Vec<_>>() {
            Schedule::new(rw, block, effects).apply(rw)?;
        }
    }
    Ok(())
}

fn is_pinned(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::Terminator) || ir.successor_count(op) > 0
}

/// What stands between the op and the last one of its dialect, and has to.
fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    let Some((function, block)) = entered_function(rw, module, op).zip(rw.parent_block(op)) else { return };
    if is_pinned(rw, op) {
        return rw.refuse(TERMINATOR.of(op));
    }
    let mut earlier = std::iter::successors(rw.previous_op(op), |&op| rw.previous_op(op));
    let Some(previous) = earlier.find(|&other| rw.dialect(other) == rw.dialect(op)) else {
        return rw.refuse(FIRST.of((op, rw.dialect(op))));
    };
    if rw.next_op(previous) == Some(op) {
        return rw.refuse(IN_PLACE.of((op, previous)));
    }
    let effects =
        if rw.has_attr(function, IGNORE_EFFECTS) { SideEffects::default() } else { SideEffects::of(rw, function) };
    let nodes = Schedule::new(rw, block, &effects).nodes;
    for &(source, value) in nodes.iter().filter(|node| node.op == op).flat_map(|node| &node.needs) {
        if rw.is_before(previous, nodes[source].op) {
            rw.refuse(waits(rw, op, nodes[source].op, value, previous));
        }
    }
}

fn waits(ir: &Ir, op: Op, source: Op, value: Option<Value>, previous: Op) -> Why {
    match value {
        Some(value) => NEEDS_VALUE.of((op, source, previous)).seeing(Evidence::DefiningOp(value)),
        None => AFTER_EFFECT.of((op, source, previous)).not_knowing(ir, op).not_knowing(ir, source),
    }
}

struct Node {
    op: Op,
    /// Each op that this one waits for, with the value that it needs of it; none for a side effect.
    needs: Vec<(usize, Option<Value>)>,
    followers: Vec<usize>,
    unmet: usize,
    is_placed: bool,
}

/// Ops are known by their first position, which also breaks ties.
#[derive(Default)]
struct Schedule {
    nodes: Vec<Node>,
    ready: BTreeSet<usize>,
    ready_by_dialect: FxHashMap<&'static str, BTreeSet<usize>>,
    /// Those not placed whose wait has not been explained.
    unexplained: FxHashMap<&'static str, BTreeSet<usize>>,
}

impl Schedule {
    fn new(ir: &Ir, block: Block, effects: &SideEffects) -> Self {
        let ops: Vec<Op> = ir.ops(block).filter(|&op| !is_pinned(ir, op)).collect();
        let positions: FxHashMap<Op, usize> = ops.iter().copied().zip(0..).collect();
        let mut schedule = Self::default();
        for &op in &ops {
            let operands = ir.walk(op).flat_map(|inner| ir.operands(inner));
            let values = operands.filter_map(|value| Some((*positions.get(&ir.defining_op(value)?)?, Some(value))));
            let orders = effects.predecessors(op).iter().filter_map(|earlier| Some((*positions.get(earlier)?, None)));
            let needs: Vec<_> = values.chain(orders).collect();
            schedule.nodes.push(Node { op, unmet: needs.len(), needs, followers: Vec::new(), is_placed: false });
        }
        for (index, &op) in ops.iter().enumerate() {
            for need in 0..schedule.nodes[index].needs.len() {
                let source = schedule.nodes[index].needs[need].0;
                schedule.nodes[source].followers.push(index);
            }
            schedule.unexplained.entry(ir.dialect(op)).or_default().insert(index);
            schedule.mark_if_ready(ir, index);
        }
        schedule
    }

    fn mark_if_ready(&mut self, ir: &Ir, index: usize) {
        if self.nodes[index].unmet == 0 {
            self.ready.insert(index);
            self.ready_by_dialect.entry(ir.dialect(self.nodes[index].op)).or_default().insert(index);
        }
    }

    fn apply(mut self, rw: &mut Rewriter) -> PassResult {
        let (mut previous, mut first_unplaced) = (None, 0);
        loop {
            let same = previous.and_then(|previous| self.ready_by_dialect.get(rw.dialect(previous))?.first().copied());
            let Some(index) = same.or(self.ready.first().copied()) else { return Ok(()) };
            if same.is_none()
                && let Some(why) = previous.and_then(|previous| self.explain_gap(rw, previous))
            {
                rw.refuse(why);
            }
            first_unplaced += self.nodes[first_unplaced..].iter().take_while(|node| node.is_placed).count();
            let (op, front) = (self.nodes[index].op, self.nodes[first_unplaced].op);
            if op != front {
                let why = same.and(previous).map_or(READY.of((op, front)), |previous| JOINED.of((op, previous)));
                let why = rw.operands(op).map(Evidence::DefiningOp).fold(why, Why::seeing);
                rw.rewrite(why, |edit| edit.move_op(op, At::Before(front)))?;
            }
            self.place(rw, index);
            previous = Some(op);
        }
    }

    fn place(&mut self, ir: &Ir, index: usize) {
        let dialect = ir.dialect(self.nodes[index].op);
        self.nodes[index].is_placed = true;
        self.ready.remove(&index);
        self.ready_by_dialect.entry(dialect).or_default().remove(&index);
        self.unexplained.entry(dialect).or_default().remove(&index);
        for follower in std::mem::take(&mut self.nodes[index].followers) {
            self.nodes[follower].unmet -= 1;
            self.mark_if_ready(ir, follower);
        }
    }

    /// Why the next op of `previous`'s dialect cannot come now.
    fn explain_gap(&mut self, ir: &Ir, previous: Op) -> Option<Why> {
        let node = &self.nodes[self.unexplained.get_mut(ir.dialect(previous))?.pop_first()?];
        let &(source, value) = node.needs.iter().find(|need| !self.nodes[need.0].is_placed)?;
        Some(waits(ir, node.op, self.nodes[source].op, value, previous))
    }
}
