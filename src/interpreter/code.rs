//! A compiled function.

use super::scalar::{Format, Scalar};
use super::{Datum, Machine, Outcome, Stop};
use crate::ir::{Block, Op, Value};
use rustc_hash::FxHashMap;

/// A place in a call's frame. The results of an op have consecutive slots, and so do the arguments of a block.
pub type Slot = u32;

/// While a function is compiled, the number of a label; afterwards, of the instruction that it stands at.
pub type Label = u32;

#[derive(Clone, Copy)]
pub struct Source {
    pub slot: Slot,
    /// Whether the value is dead afterwards, and so is moved out and may be updated in place.
    pub is_last: bool,
}

impl From<Slot> for Source {
    fn from(slot: Slot) -> Self {
        Self { slot, is_last: false }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Slots {
    pub first: Slot,
    pub count: u32,
}

impl Slots {
    pub fn iter(self) -> std::ops::Range<Slot> {
        self.first..self.first + self.count
    }
}

/// A region that a kernel runs, in the frame of the function around it.
#[derive(Clone, Copy)]
pub struct Body {
    pub(super) start: u32,
    pub(super) arguments: Slots,
}

pub enum Callee {
    Direct(Op),
    Indirect(Slot),
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Source>,
    pub results: Slots,
}

#[derive(Clone, Copy)]
pub enum Note {
    Start(Op),
    Block(Block, Slots),
    Done(Op, Slots),
}

pub type Step = Box<dyn Fn(&mut Machine) -> Outcome<()>>;

pub enum Instr {
    /// A function of fewer than three operands gets its first one again.
    Scalar {
        function: Scalar,
        format: Format,
        operands: [Slot; 3],
        to: Slot,
    },
    Set {
        value: Datum,
        to: Slot,
    },
    Copy {
        from: Source,
        to: Slot,
    },
    Select {
        condition: Slot,
        choices: [Slot; 2],
        to: Slot,
    },
    Jump(Label),
    Branch {
        condition: Slot,
        then: Label,
        otherwise: Label,
    },
    /// The cases are sorted.
    Switch {
        selector: Slot,
        cases: Box<[(u64, Label)]>,
        default: Label,
    },
    Call(Box<Call>),
    /// Ends a function, or a body that a kernel runs.
    Return(Box<[Source]>),
    Step(Step),
    Observe(Note),
    Stop(Box<Stop>),
}

#[derive(Default)]
pub struct Code {
    pub instrs: Vec<Instr>,
    /// The op of each instruction.
    pub ops: Vec<Op>,
    pub slots: FxHashMap<Value, Slot>,
    pub slot_count: u32,
    pub arguments: Slots,
}
