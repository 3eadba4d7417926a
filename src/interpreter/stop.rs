//! Why a run ends without results.

use crate::ir::{Ir, Op};
use std::fmt::Display;

pub type Outcome<T> = Result<T, Box<Stop>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    /// The program's behaviour is undefined, or an assertion of its own failed.
    Trap,
    /// The interpreter lacks an op, a type or a function. This says nothing about the program.
    CannotRun,
    /// Fuel, memory or the depth of calls ran out.
    Limit,
    Cancelled,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub kind: StopKind,
    /// What the op does or lacks, without its name: "divides 7 by zero".
    pub message: String,
    /// The machine fills this in, and `calls`.
    pub op: Option<Op>,
    /// The calls in progress, innermost first.
    pub calls: Vec<Op>,
}

impl Stop {
    #[cold]
    pub fn new(kind: StopKind, message: impl Display) -> Box<Self> {
        Box::new(Self { kind, message: message.to_string(), op: None, calls: Vec::new() })
    }

    pub fn describe(&self, ir: &Ir) -> String {
        let (name, message) = (self.op.map_or("the program", |op| ir.written_name(op)), &self.message);
        match self.kind {
            StopKind::Trap => format!("{name} {message}"),
            StopKind::CannotRun => format!("cannot run {name}: it {message}"),
            StopKind::Limit | StopKind::Cancelled => format!("stopped at {name}: {message}"),
        }
    }
}

pub fn trap(message: impl Display) -> Box<Stop> {
    Stop::new(StopKind::Trap, message)
}

pub fn cannot_run(message: impl Display) -> Box<Stop> {
    Stop::new(StopKind::CannotRun, message)
}

pub fn malformed() -> Box<Stop> {
    cannot_run("has operands, results or attributes of a form that the interpreter does not know")
}

/// For what an op must have or be, where the verifier may not have checked it.
pub trait OrMalformed<T> {
    fn or_malformed(self) -> Outcome<T>;
}

impl<T> OrMalformed<T> for Option<T> {
    fn or_malformed(self) -> Outcome<T> {
        self.ok_or_else(malformed)
    }
}

impl OrMalformed<()> for bool {
    fn or_malformed(self) -> Outcome<()> {
        if self { Ok(()) } else { Err(malformed()) }
    }
}
