//! What is recorded of an execution.
//!
//! An execution is a sequence of moments: a block is entered, a call is made, or an op is done. There may be a billion,
//! so a tape has only a stretch of them, with the latest visit to each op before that stretch and at the end. Executions
//! are deterministic, so any other stretch is had by running again.

use super::summary::Seen;
use crate::ir::{Block, Ir, Op, Trait, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    Block(Block),
    /// The op is about to call.
    Call(Op),
    Done(Op),
}

impl Site {
    pub fn defining(ir: &Ir, value: Value) -> Option<Self> {
        ir.defining_op(value).map(Self::Done).or_else(|| ir.argument_owner(value).map(Self::Block))
    }

    pub fn op(self, ir: &Ir) -> Option<Op> {
        match self {
            Self::Block(block) => ir.block_op(block),
            Self::Call(op) | Self::Done(op) => Some(op),
        }
    }
}

pub type Values = SmallVec<[(Value, Seen); 1]>;

/// One call of a function: the function, and the moment at which it was entered.
pub type Activation = (Op, u32);

#[derive(Clone)]
pub struct Visit {
    pub moment: u32,
    pub activation: Activation,
    pub values: Values,
}

#[derive(Clone)]
pub struct Visits {
    pub count: u32,
    pub first: u32,
    pub latest: Visit,
}

/// A function, a call or an op with regions that is at work.
#[derive(Clone, Copy)]
pub struct Scope {
    pub op: Op,
    /// How often its first region has been entered, and when last.
    pub round: u32,
    pub start: u32,
    /// The index of the scope around it.
    pub outer: Option<u32>,
}

pub struct Moment {
    pub site: Site,
    pub visit: Visit,
    pub scope: Option<u32>,
    /// The moments before and after it at the same site.
    pub rounds: [Option<u32>; 2],
}

#[derive(Default)]
pub struct Tape {
    /// How many moments the whole execution has.
    pub length: u32,
    pub start: u32,
    pub moments: Vec<Moment>,
    pub scopes: Vec<Scope>,
    pub at_start: FxHashMap<Site, Visits>,
    pub at_end: FxHashMap<Site, Visits>,
    /// Of an execution that stopped half-way.
    pub last_scope: Option<u32>,
    /// Where an op first made a NaN out of operands that had none.
    pub made_nan: Option<(u32, Site)>,
    /// Where one was first seen, be it in a constant or an argument.
    pub seen_nan: Option<(u32, Site)>,
}

impl Tape {
    pub fn stretch(&self) -> Range<u32> {
        self.start..self.start + self.moments.len() as u32
    }

    pub fn moment(&self, number: u32) -> Option<&Moment> {
        self.moments.get(number.checked_sub(self.start)? as usize)
    }

    /// Innermost first.
    pub fn scopes_at(&self, moment: Option<u32>) -> impl Iterator<Item = &Scope> {
        let scope = |index: Option<u32>| self.scopes.get(index? as usize);
        let innermost = moment.and_then(|number| self.moment(number)).map_or(self.last_scope, |moment| moment.scope);
        std::iter::successors(scope(innermost), move |inner| scope(inner.outer))
    }
}

/// Which values hold at one moment of a tape's stretch, or at the end.
#[derive(Default)]
pub struct Cursor {
    pub moment: Option<u32>,
    /// When each op that is at work began its round. Of a recursion, the innermost counts.
    starts: FxHashMap<Op, u32>,
    /// The latest moment of the stretch at each site.
    latest: FxHashMap<Site, u32>,
}

impl Cursor {
    pub fn new(tape: &Tape, moment: Option<u32>) -> Self {
        let mut cursor = Self { moment: moment.filter(|number| tape.stretch().contains(number)), ..Self::default() };
        for scope in tape.scopes_at(cursor.moment) {
            cursor.starts.entry(scope.op).or_insert(scope.start);
        }
        let passed = cursor.moment.map_or(0, |number| number + 1 - tape.start);
        for Moment { site, visit, .. } in &tape.moments[..passed as usize] {
            if cursor.is_in_sight(visit.activation) {
                cursor.latest.insert(*site, visit.moment);
            }
        }
        cursor
    }

    /// A function that is at work shows the values of its innermost call only.
    fn is_in_sight(&self, (function, start): Activation) -> bool {
        self.starts.get(&function).is_none_or(|&innermost| innermost == start)
    }

    /// The latest visit, unless a loop or a call around the site has begun anew since.
    pub fn visit<'a>(&self, ir: &Ir, tape: &'a Tape, site: Site) -> Option<&'a Visit> {
        let visit = match (self.moment, self.latest.get(&site)) {
            (None, _) => &tape.at_end.get(&site)?.latest,
            (_, Some(&number)) => &tape.moment(number)?.visit,
            (_, None) => &tape.at_start.get(&site)?.latest,
        };
        let op = site.op(ir)?;
        let is_current = |op: Op| self.starts.get(&op).is_none_or(|&start| start <= visit.moment);
        (self.is_in_sight(visit.activation) && is_current(op) && ir.ancestors(op).all(is_current)).then_some(visit)
    }
}

/// Whether the op's regions are stepped through. Those that run for each element of a tensor are part of their op.
pub fn is_followed(ir: &Ir, op: Op) -> bool {
    let has_dimensions = |value: Value| ir.ty(value).is_shaped() && ir.ty(value).rank() != Some(0);
    let arguments = ir.body(op).map_or(&[][..], |body| ir.arguments(body));
    let is_on_elements = !arguments.is_empty()
        && !arguments.iter().copied().any(has_dimensions)
        && ir.operands(op).chain(ir.results(op)).any(has_dimensions);
    !is_on_elements || ir.has_trait(op, Trait::LoopLike)
}
