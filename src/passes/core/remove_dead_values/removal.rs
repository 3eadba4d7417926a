//! Carries out the removals, each once nothing uses what it removes, so that every rewrite leaves valid IR.

use crate::dialects::ub;
use crate::ir::{Block, Evidence, Ir, Op, PassResult, Reason, Trait, Value, Why};
use crate::passes::core::branches::poison;
use crate::rewrite::{At, Edit, NewOp, Rewriter};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

static HANDED_TO_DEAD: Reason =
    Reason::new("handed-to-dead-value", "{0} hands {1} only to dead values, so it hands on poison instead");
static DEAD_OP: Reason = Reason::new("dead-op", "{0} has no effect that could be seen, and nothing live needs it");
static DEAD_READ: Reason = Reason::new("dead-operand", "nothing live needs {0}, and {1}, which it uses, is dead");
static NEVER_RUNS: Reason = Reason::new("never-runs", "{0} can never run");
static BLOCK_ARGUMENT: Reason =
    Reason::new("dead-block-argument", "nothing live needs {0}, so the branches to {1} stop passing it");
static ARGUMENT: Reason = Reason::new("dead-argument", "nothing live in {0} needs {1}, so its calls stop passing it");
static RESULT: Reason = Reason::new("dead-result", "no caller of {0} needs its result {1}");
static SPARE_POISON: Reason = Reason::new("spare-poison", "{0} stood in for a dead value whose users have now gone");

/// Operands of a structured op or of its terminators that only dead values receive.
pub struct Handover {
    pub from: Op,
    pub operands: Vec<usize>,
}

pub enum Removal {
    Op {
        op: Op,
        can_run: bool,
        dead_operand: Option<Value>,
    },
    /// A branch that never runs, and whose condition goes.
    Branch(Op),
    BlockArguments(Vec<(Block, Vec<bool>)>),
    /// A function, what goes, and its calls.
    Arguments(Op, Vec<bool>, Vec<Op>),
    Results(Op, Vec<bool>, Vec<Op>),
}

fn marked(values: impl IntoIterator<Item = Value>, marks: &[bool]) -> impl Iterator<Item = Value> {
    values.into_iter().zip(marks).filter_map(|(value, &is_marked)| is_marked.then_some(value))
}

impl Removal {
    /// The values that cease to exist.
    fn values(&self, ir: &Ir) -> Vec<Value> {
        let arguments = |block: Option<Block>, marks| {
            block.into_iter().flat_map(move |block| marked(ir.arguments(block).iter().copied(), marks))
        };
        match self {
            Self::Op { op, .. } | Self::Branch(op) => ir.results(*op).collect(),
            Self::BlockArguments(blocks) => {
                blocks.iter().flat_map(|(block, marks)| arguments(Some(*block), marks)).collect()
            }
            Self::Arguments(function, marks, _) => arguments(ir.body(*function), marks).collect(),
            Self::Results(_, marks, calls) => calls.iter().flat_map(|&call| marked(ir.results(call), marks)).collect(),
        }
    }

    /// The values that may lose a use.
    fn released(&self, ir: &Ir, renewed: &FxHashMap<Op, Op>) -> Vec<Value> {
        let users: Vec<Op> = match self {
            Self::Op { op, .. } | Self::Branch(op) => ir.walk(*op).collect(),
            Self::BlockArguments(blocks) => branches_to(ir, blocks).into_iter().collect(),
            Self::Arguments(_, _, calls) => calls.iter().map(|call| *renewed.get(call).unwrap_or(call)).collect(),
            Self::Results(function, ..) => {
                ir.children(*function).filter(|&op| ir.has_trait(op, Trait::ReturnLike)).collect()
            }
        };
        users.into_iter().flat_map(|user| ir.operands(user)).collect()
    }

    fn why(&self, values: &[Value]) -> Why {
        let why = match *self {
            Self::Op { op, can_run: false, .. } | Self::Branch(op) => NEVER_RUNS.of(op),
            Self::Op { op, dead_operand: Some(operand), .. } => DEAD_READ.of((op, operand)),
            Self::Op { op, .. } => DEAD_OP.of(op),
            Self::BlockArguments(ref blocks) => BLOCK_ARGUMENT.of((values[0], blocks[0].0)),
            Self::Arguments(function, ..) => ARGUMENT.of((function, values[0])),
            Self::Results(function, ref marks, _) => {
                RESULT.of((function, marks.iter().take_while(|&&is_marked| !is_marked).count()))
            }
        };
        values.iter().copied().map(Evidence::Uses).fold(why, Why::seeing)
    }

    /// `renewed` leads from each call that lost results to the one that took its place.
    fn apply(&self, edit: &mut Edit, renewed: &mut FxHashMap<Op, Op>) {
        match self {
            Self::Op { op, .. } => edit.erase(*op),
            Self::Branch(branch) => drop(edit.replace_with_new(*branch, NewOp::new(ub::UNREACHABLE))),
            Self::BlockArguments(blocks) => edit.erase_forwarded_arguments(blocks),
            Self::Arguments(function, marks, calls) => {
                edit.erase_function_arguments(*function, marks);
                calls.iter().for_each(|call| edit.erase_operands(*renewed.get(call).unwrap_or(call), marks));
            }
            Self::Results(function, marks, calls) => {
                edit.erase_function_results(*function, marks);
                for &call in calls {
                    if !edit.is_erased(call) {
                        renewed.insert(call, edit.erase_results(call, marks));
                    }
                }
            }
        }
    }
}

fn branches_to(ir: &Ir, blocks: &[(Block, Vec<bool>)]) -> IndexSet<Op, FxBuildHasher> {
    blocks.iter().flat_map(|&(block, _)| ir.incoming_edges(block)).map(|(branch, _)| branch).collect()
}

pub fn carry_out(rw: &mut Rewriter, handovers: Vec<Handover>, removals: Vec<Removal>) -> PassResult {
    for Handover { from, operands } in handovers {
        let first = rw.operand(from, operands[0]);
        rw.rewrite(HANDED_TO_DEAD.of((from, first)), |edit| {
            for index in operands {
                let stand_in = edit.create_value(At::Before(from), poison(edit.ty(edit.operand(from, index))));
                edit.set_operand(from, index, stand_in);
            }
        })?;
    }

    let mut schedule = Schedule::new(rw, &removals);
    let (mut renewed, mut stand_ins) = (FxHashMap::default(), Vec::new());
    while let Some(removal) = schedule.next().map(|number| &removals[number]) {
        let (values, released) = (removal.values(rw), removal.released(rw, &renewed));
        rw.rewrite(removal.why(&values), |edit| {
            // A cycle of dead values, or a user that has to stay.
            for value in values {
                if edit.is_used(value) {
                    stand_ins.extend(stand_in_for(edit, value));
                }
            }
            removal.apply(edit, &mut renewed);
        })?;
        released.into_iter().filter(|&value| !rw.is_used(value)).for_each(|value| schedule.note_unused(value));
    }
    for op in stand_ins {
        if !rw.is_erased(op) && !rw.has_used_results(op) {
            rw.rewrite(SPARE_POISON.of(op), |edit| edit.erase(op))?;
        }
    }
    Ok(())
}

fn stand_in_for(edit: &mut Edit, value: Value) -> Option<Op> {
    let at = edit.defining_op(value).map(At::Before).or(edit.value_block(value).map(At::Start))?;
    let stand_in = edit.create(at, poison(edit.ty(value)));
    edit.replace_value(value, edit.result(stand_in, 0));
    Some(stand_in)
}

struct Schedule {
    /// The removal that waits for each value to lose its last use.
    waiters: FxHashMap<Value, usize>,
    used_counts: Vec<usize>,
    ready: Vec<usize>,
    is_done: Vec<bool>,
    /// The order in which removals are forced when none is ready: signatures first, as cycles run through them.
    forced: std::vec::IntoIter<usize>,
}

impl Schedule {
    fn new(ir: &Ir, removals: &[Removal]) -> Self {
        let (mut waiters, mut used_counts) = (FxHashMap::default(), Vec::new());
        for (number, removal) in removals.iter().enumerate() {
            let before = waiters.len();
            waiters
                .extend(removal.values(ir).into_iter().filter(|&value| ir.is_used(value)).map(|value| (value, number)));
            used_counts.push(waiters.len() - before);
        }
        let mut forced: Vec<usize> = (0..removals.len()).rev().collect();
        forced.sort_by_key(|&number| matches!(removals[number], Removal::Op { .. }));
        let ready = (0..removals.len()).filter(|&number| used_counts[number] == 0).collect();
        Self { waiters, used_counts, ready, is_done: vec![false; removals.len()], forced: forced.into_iter() }
    }

    fn next(&mut self) -> Option<usize> {
        loop {
            let number = self.ready.pop().or_else(|| self.forced.next())?;
            if !std::mem::replace(&mut self.is_done[number], true) {
                return Some(number);
            }
        }
    }

    fn note_unused(&mut self, value: Value) {
        if let Some(number) = self.waiters.remove(&value) {
            self.used_counts[number] -= 1;
            if self.used_counts[number] == 0 {
                self.ready.push(number);
            }
        }
    }
}
