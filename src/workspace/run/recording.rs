//! Runs a pipeline to its end and keeps all that is needed to stand at any point of it.

use super::history;
use crate::ir::{Change, Diagnostic, Ir, Op, OpError, Value, Why};
use crate::rewrite::{
    Event, EventKind, Journal, Stage, is_about_no_interest, run_stage, subject, unmatched_anchor, why_not,
};
use crate::syntax::Names;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::rc::Rc;

/// A pass that changes the module may get a table of names of its own.
const BYTES_PER_NAME: usize = 12;

pub struct PassRecord {
    pub stage: Stage,
    pub changes: Range<usize>,
    /// Positions in the journal's events.
    pub rewrites: Vec<usize>,
    pub refusals: Vec<usize>,
    /// Those that the timeline lists: all but the routine ones.
    pub notable_refusals: Vec<usize>,
    pub diagnostics: Vec<Diagnostic>,
    pub error: Option<Box<OpError>>,
    /// Its anchor matches no op, as the first diagnostic says.
    pub ran_on_nothing: bool,
    pub op_count: usize,
    /// Good for every moment of this pass.
    pub names: Rc<Names>,
}

pub struct Recording {
    pub journal: Journal,
    /// It ends with the first pass that fails.
    pub passes: Vec<PassRecord>,
    pub input_op_count: usize,
    pub input_names: Rc<Names>,
}

impl Recording {
    /// Leaves the module as it found it, though its tables now hold all that the passes made.
    pub fn record(ir: &mut Ir, stages: Vec<Stage>, on_pass: &mut dyn FnMut(usize, &Stage)) -> Self {
        let input_names = Rc::new(Names::kept(ir));
        let mut recording = Self {
            journal: Journal::recording(),
            passes: Vec::new(),
            input_op_count: ir.walk(ir.root()).count(),
            input_names,
        };
        for (index, stage) in stages.into_iter().enumerate() {
            on_pass(index, &stage);
            let record = recording.run_pass(ir, stage);
            recording.passes.push(record);
            if recording.passes[index].error.is_some() {
                break;
            }
        }
        recording.journal.seek(ir, recording.journal.changes.len(), 0);
        // Sentences about late passes can be shown at step 0, so its table must name their values too.
        if let Some(last) = recording.passes.last() {
            Rc::make_mut(&mut recording.input_names).complete_from(&last.names);
        }
        recording
    }

    fn run_pass(&mut self, ir: &mut Ir, stage: Stage) -> PassRecord {
        let journal = &mut self.journal;
        let (first_change, first_event) = (journal.changes.len(), journal.events.len());
        let unmatched = unmatched_anchor(ir, &stage);
        let ran_on_nothing = unmatched.is_some();
        journal.diagnostics.extend(unmatched);
        let error = run_stage(ir, journal, &stage).err();
        if journal.changes.len() > first_change {
            journal.charge(ir.value_count() * BYTES_PER_NAME);
        }
        let changes = &journal.changes[first_change..];
        let of_kind =
            |kind| (first_event..journal.events.len()).filter(|&index| journal.events[index].kind == kind).collect();
        let (mut op_count, names) =
            self.passes.last().map_or((self.input_op_count, &self.input_names), |last| (last.op_count, &last.names));
        op_count += changes.iter().filter(|change| matches!(change, Change::Create(_))).count();
        op_count -= changes.iter().filter(|change| matches!(change, Change::Erase(_))).count().min(op_count);
        let refusals: Vec<usize> = of_kind(EventKind::Refusal);
        let is_notable = |index: &usize| !journal.events[*index].why.reason.is_routine;
        PassRecord {
            stage,
            changes: first_change..journal.changes.len(),
            rewrites: of_kind(EventKind::Rewrite),
            notable_refusals: refusals.iter().copied().filter(is_notable).collect(),
            refusals,
            error,
            ran_on_nothing,
            op_count,
            names: names_after(ir, names, changes),
            diagnostics: std::mem::take(&mut journal.diagnostics),
        }
    }

    /// Every reason why the pass left the op alone; none if it moved it, or left no such op.
    /// `ir` is the module as the pass left it.
    pub fn why_not(&self, ir: &Ir, pass: &PassRecord, op: Op) -> Vec<Why> {
        if ir.is_erased(op) {
            return Vec::new();
        }
        let changes = &self.journal.changes[pass.changes.clone()];
        let moved = changes
            .iter()
            .rposition(|change| matches!(*change, Change::PlaceOp { op: placed, from: Some(_), .. } if placed == op));
        let refusals = pass.refusals.iter().map(|&index| self.event(index));
        let standing = refusals.filter(|event| moved.is_none_or(|at| event.changes.start > pass.changes.start + at));
        let recorded: Vec<&Why> = standing.map(|event| &event.why).filter(|why| subject(ir, why) == Some(op)).collect();
        if pass.error.is_some() || (moved.is_some() && recorded.is_empty()) {
            return recorded.into_iter().cloned().collect();
        }
        let mut reasons = why_not(ir, &pass.stage, op, &recorded);
        if pass.rewrites.iter().any(|&index| self.concerns(ir, index, op)) {
            reasons.retain(|why| !is_about_no_interest(why));
        }
        reasons
    }

    /// Whether the rewrite is about the op, or makes, moves, edits or erases it.
    pub fn concerns(&self, ir: &Ir, rewrite: usize, op: Op) -> bool {
        let Event { why, changes, .. } = self.event(rewrite);
        let mut fates = self.journal.changes[changes.clone()].iter().filter_map(|&change| history::fate_in(ir, change));
        subject(ir, why) == Some(op) || fates.any(|(touched, _)| touched == op)
    }

    pub fn event(&self, index: usize) -> &Event {
        &self.journal.events[index]
    }
}

/// Names what the pass made, and tells apart namesakes that it brought together.
fn names_after(ir: &Ir, earlier: &Rc<Names>, changes: &[Change]) -> Rc<Names> {
    let mut moved = FxHashSet::<Op>::default();
    let mut has_arrivals = false;
    for change in changes {
        match *change {
            Change::PlaceOp { op, from, to: Some(_) } => {
                moved.extend(from.map(|_| op));
                has_arrivals = true;
            }
            Change::PlaceBlock { to: Some(_), .. } | Change::Arguments { .. } => has_arrivals = true,
            _ => {}
        }
    }
    if !has_arrivals {
        return earlier.clone();
    }
    let mut names = Names::clone(earlier);
    names.name_new_values(ir);
    let is_newcomer = |value: Value| !earlier.has(value) || ir.defining_op(value).is_some_and(|op| moved.contains(&op));
    names.separate(ir, &is_newcomer);
    Rc::new(names)
}
